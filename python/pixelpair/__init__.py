"""Dense correspondence on CPUs and CUDA, with the same bits on both.

Operations take NumPy, PyTorch, CuPy and JAX arrays without a copy, and return the same kind of
array on the same device.
"""

from ._cache import clear_cache
from ._depth import (
    CAMERA_SETTINGS,
    DepthGradients,
    depth_to_flow,
    depth_to_flow_backward,
    flow_to_depth,
)
from ._devices import cuda_available, cuda_devices, get_threads, instruction_set, set_threads
from ._estimator import Timing
from ._flow import FLOW_PRESETS, FLOW_SETTINGS, FlowEstimator, flow
from ._jpeg import chroma_subsample, jpeg_distort
from ._native import VERSION as _VERSION
from ._settings import Setting
from ._warp import WARP_SETTINGS, WarpGradients, warp, warp_backward

__version__: str = _VERSION

__all__ = [
    "CAMERA_SETTINGS",
    "FLOW_PRESETS",
    "FLOW_SETTINGS",
    "WARP_SETTINGS",
    "DepthGradients",
    "FlowEstimator",
    "Setting",
    "Timing",
    "WarpGradients",
    "chroma_subsample",
    "clear_cache",
    "cuda_available",
    "cuda_devices",
    "depth_to_flow",
    "depth_to_flow_backward",
    "flow",
    "flow_to_depth",
    "get_threads",
    "instruction_set",
    "jpeg_distort",
    "set_threads",
    "warp",
    "warp_backward",
]
