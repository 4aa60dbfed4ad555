"""Dense correspondence on CPUs and CUDA, with the same bits on both.

Operations take NumPy, PyTorch, CuPy and JAX arrays without a copy, and return the same kind of
array on the same device.
"""

from ._cache import clear_cache
from ._devices import cuda_available, cuda_devices, get_threads, instruction_set, set_threads
from ._estimator import Timing
from ._flow import FLOW_PRESETS, FLOW_SETTINGS, FlowEstimator, flow
from ._native import VERSION as _VERSION
from ._settings import Setting

__version__: str = _VERSION

__all__ = [
    "FLOW_PRESETS",
    "FLOW_SETTINGS",
    "FlowEstimator",
    "Setting",
    "Timing",
    "clear_cache",
    "cuda_available",
    "cuda_devices",
    "flow",
    "get_threads",
    "instruction_set",
    "set_threads",
]
