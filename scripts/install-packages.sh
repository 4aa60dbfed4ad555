#!/usr/bin/env bash
# Usage: install-packages.sh PACKAGE...
# Installs those of the Debian or Ubuntu packages that are missing.
set -euo pipefail

missing=()
for package in "$@"; do
    status=$(dpkg-query --show --showformat='${Status}' "$package" 2>/dev/null || true)
    [[ $status == *"ok installed"* ]] || missing+=("$package")
done
((${#missing[@]})) || exit 0

echo "Installing ${missing[*]}"
apt_get=(env DEBIAN_FRONTEND=noninteractive apt-get --quiet --yes)
((EUID == 0)) || apt_get=(sudo "${apt_get[@]}")
"${apt_get[@]}" update
"${apt_get[@]}" install --no-install-recommends "${missing[@]}"
