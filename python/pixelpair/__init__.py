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
from ._flow import FLOW_PRESETS, FLOW_SETTINGS, FlowEstimator, flow, flow_sequence
from ._flow_maps import FLOW_MAPS
from ._jpeg import chroma_subsample, jpeg_distort
from ._native import SCENE_CUT as _SCENE_CUT
from ._native import VERSION as _VERSION
from ._nvof import NvofInfo, nvof_info
from ._settings import Setting
from ._warp import WARP_SETTINGS, WarpGradients, warp, warp_backward

__version__: str = _VERSION

SCENE_CUT: float = _SCENE_CUT
"""Unrelated frames have a "match" below this."""

__all__ = [
    "CAMERA_SETTINGS",
    "FLOW_MAPS",
    "FLOW_PRESETS",
    "FLOW_SETTINGS",
    "SCENE_CUT",
    "WARP_SETTINGS",
    "DepthGradients",
    "FlowEstimator",
    "NvofInfo",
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
    "flow_sequence",
    "flow_to_depth",
    "get_threads",
    "instruction_set",
    "jpeg_distort",
    "nvof_info",
    "set_threads",
    "warp",
    "warp_backward",
]
