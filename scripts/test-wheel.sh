#!/usr/bin/env bash
# Usage: test-wheel.sh BUILD, after `make python` has filled that folder.
# Packs a wheel from the objects there, so no kernel is compiled again. Runs the main job on it
# outside the checkout with only NumPy, and then the Python tests beside PyTorch, JAX and Ray.
set -euo pipefail
cd "$(dirname "$0")/.."
build=$1
venv=$PWD/build/wheel-venv
scratch=$(mktemp -d)

# The wheel's build leaves its own settings in the cache.
cp "$build/CMakeCache.txt" "$scratch"
trap 'cp "$scratch/CMakeCache.txt" "$build"; rm -rf "$scratch"' EXIT
.venv/bin/python -m build --wheel --no-isolation --outdir "$scratch" -Cbuild-dir="$build"

python3 -m venv "$venv"
install=("$venv/bin/python" -m pip install --quiet --no-compile)
"${install[@]}" --force-reinstall "$scratch"/pixelpair-*.whl
(
    cd "$scratch"
    "$venv/bin/pixelpair" demo .
    "$venv/bin/python" - <<'PYTHON'
import pixelpair

flow = pixelpair.flow(pixelpair.read_image("first.png"), pixelpair.read_image("second.png"))
assert (flow == pixelpair.read_flow("flow.flo")).all()
assert pixelpair.evaluate(flow, pixelpair.read_flow("truth.flo")).mean_error < 2
PYTHON
)

"${install[@]}" --requirement scripts/requirements-frameworks.txt
# Without cached bytecode, each of the many processes that the tests start compiles its imports.
env -u PYTHONDONTWRITEBYTECODE "$venv/bin/python" -m pytest tests/python
