#!/usr/bin/env bash
# Runs the Python tests on what `pip install .` gives, in an environment that also has PyTorch and
# JAX. The wheel is built without CUDA, which tries the build that a machine with no nvcc gets.
set -euo pipefail
cd "$(dirname "$0")/.."

venv=build/wheel-venv
python3 -m venv "$venv"
install=("$venv/bin/python" -m pip install --quiet --no-compile)
"${install[@]}" --requirement scripts/requirements-frameworks.txt
"${install[@]}" --force-reinstall --no-deps --config-settings cmake.define.PIXELPAIR_CUDA=OFF .
"$venv/bin/python" -m pytest tests/python
