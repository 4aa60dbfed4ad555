"""Scenes with known flow, array libraries behind one face, and fresh interpreters."""

import os
import subprocess
import sys
import textwrap
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

import pixelpair

SHIFT = (3.0, -2.0)


def texture(height, width, shift=(0, 0), seed=0):
    """An RGB sum of waves, moved by exactly `shift`."""
    random = np.random.default_rng(seed)
    y, x = np.mgrid[:height, :width]
    image = np.zeros((height, width, 3))
    for wavelength in np.geomspace(9, 120, 24):
        angle, phase = random.uniform(0, 2 * np.pi, 2)
        along = (x - shift[0]) * np.cos(angle) + (y - shift[1]) * np.sin(angle)
        image += np.sin(2 * np.pi * along / wavelength + phase)[..., None] * random.uniform(0, 1, 3)
    return np.clip(128 + 20 * image, 0, 255).round().astype(np.uint8)


def shifted_pair(height=96, width=128, shift=SHIFT, seed=0):
    return texture(height, width, seed=seed), texture(height, width, shift, seed)


def median_error(flow, shift=SHIFT):
    return np.median(np.linalg.norm(flow - np.array(shift), axis=-1))


def assert_same_bits(actual, expected):
    assert actual.dtype == expected.dtype == np.float32
    np.testing.assert_array_equal(actual.view(np.uint32), expected.view(np.uint32), strict=True)


def require_gpu():
    try:
        pixelpair.cuda_devices()
    except RuntimeError as reason:
        pytest.skip(f"needs a GPU: {reason}")


def require_torch_on_gpu():
    require_gpu()
    torch = pytest.importorskip("torch")
    if not torch.cuda.is_available():
        pytest.skip("this PyTorch has no CUDA")
    return torch


class Library(NamedTuple):
    """One array library on one device."""

    name: str
    from_numpy: Callable
    to_numpy: Callable


def load_library(name, device):
    if device == "cuda":
        require_torch_on_gpu() if name == "torch" else require_gpu()
    module = pytest.importorskip(name)
    if name == "torch":
        return Library(name, lambda a: module.tensor(a, device=device), lambda a: a.cpu().numpy())
    if name == "jax":
        if device == "cuda" and module.default_backend() == "cpu":
            pytest.skip("this JAX has no CUDA")
        return Library(name, lambda a: module.device_put(a, module.devices(device)[0]), np.asarray)
    return Library(name, module.array, module.asnumpy if name == "cupy" else np.asarray)


def run_python(code, **environment):
    """Runs `code` in a new interpreter that can import this file, and returns what it prints."""
    preamble = f"import sys; sys.path.append({str(Path(__file__).parent)!r})\n"
    result = subprocess.run(
        [sys.executable, "-c", preamble + textwrap.dedent(code)],
        env=os.environ | environment,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert result.returncode == 0, result.stderr
    return result.stdout.strip()
