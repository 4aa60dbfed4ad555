# Sets up a Debian or Ubuntu machine and drives CMake.
#
#   make demo               build, run the main job, and leave pictures in build/demo
#   make test               run the C, command-line, installation and Python tests
#   make test-wheel         run the Python tests on a wheel, beside PyTorch, JAX and Ray
#   make dist               build an sdist, and a wheel from it, in dist
#   make lint, make format  check or format all code
#   make bench DATA=folder  compare error and time with OpenCV on a folder; OPERATION picks the job
#
# PRESET=cpu leaves CUDA out. On another system, INSTALL_PACKAGES=true skips apt.

PRESET ?= release
CMAKE_FLAGS ?=
OPERATION ?= flow
INSTALL_PACKAGES ?= scripts/install-packages.sh
# Each version of these tools formats and warns a little differently.
LLVM ?= 14

BUILD := build/$(PRESET)
VENV := .venv
PYTHON := $(VENV)/bin/python
SITE_PACKAGES = $(shell $(PYTHON) -c 'import sysconfig; print(sysconfig.get_path("platlib"))')
C_FILES = $(wildcard $(shell git ls-files --cached --others --exclude-standard \
                             '*.c' '*.h' '*.cu' '*.cuh' '*.cpp'))

# NVIDIA's installers leave nvcc off the PATH.
export PATH := $(PATH):/usr/local/cuda/bin

.PHONY: cli demo python test test-wheel dist lint format bench clean c-packages lint-packages
# Ninja is parallel by itself, and two targets would configure one build folder at once.
.NOTPARALLEL:

cli: c-packages
	cmake --preset $(PRESET) -DPIXELPAIR_PYTHON=OFF $(CMAKE_FLAGS)
	cmake --build --preset $(PRESET) --target pixelpair_cli

demo: cli
	$(BUILD)/bin/pixelpair demo build/demo

# The binding joins the same build, so the kernels are compiled once, and goes into the venv.
python: c-packages $(VENV)/installed
	cmake --preset $(PRESET) -DPIXELPAIR_PYTHON=ON -DPython_EXECUTABLE="$(CURDIR)/$(PYTHON)" \
	    $(CMAKE_FLAGS)
	cmake --build --preset $(PRESET)
	cmake --install $(BUILD) --component python --prefix "$(SITE_PACKAGES)"

test: python
	ctest --preset $(PRESET)
	PIXELPAIR_BUILD="$(CURDIR)/$(BUILD)" PIXELPAIR_CLI="$(CURDIR)/$(BUILD)/bin/pixelpair" \
	    $(PYTHON) -m pytest

test-wheel: python
	scripts/test-wheel.sh $(BUILD)

dist: c-packages $(VENV)/installed
	$(PYTHON) -m build

lint: lint-packages python
	@clang-format-$(LLVM) --dry-run --Werror $(C_FILES)
	$(PYTHON) -m ruff format --check
	$(PYTHON) -m ruff check
	$(PYTHON) -m mypy
	$(PYTHON) scripts/tidy.py clang-tidy-$(LLVM) $(BUILD)

format: lint-packages $(VENV)/installed
	@clang-format-$(LLVM) -i $(C_FILES)
	$(PYTHON) -m ruff check --select I --fix
	$(PYTHON) -m ruff format

bench: python
	$(PYTHON) bench/compare.py $(OPERATION) $(if $(DATA),"$(DATA)")

clean:
	rm -rf build dist $(VENV)

c-packages:
	@$(INSTALL_PACKAGES) build-essential cmake ninja-build pkg-config libcmocka-dev libjpeg-dev \
	    libpng-dev libyaml-dev ffmpeg

lint-packages:
	@$(INSTALL_PACKAGES) clang-format-$(LLVM) clang-tidy-$(LLVM) git

$(VENV)/installed: scripts/requirements.txt
	@$(INSTALL_PACKAGES) python3-dev python3-venv
	python3 -m venv $(VENV)
	$(PYTHON) -m pip install --quiet --requirement $<
	touch $@
