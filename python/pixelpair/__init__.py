"""Dense correspondence on CPUs and CUDA, with the same bits on both.

Operations take NumPy, PyTorch, CuPy and JAX arrays without a copy, and return the same kind of
array on the same device.
"""

from ._cache import clear_cache
from ._calibration import Calibration, RawCamera, read_calibration
from ._depth import (
    CAMERA_SETTINGS,
    DepthGradients,
    depth_to_flow,
    depth_to_flow_backward,
    flow_to_depth,
)
from ._devices import cuda_available, cuda_devices, get_threads, instruction_set, set_threads
from ._estimator import Timing
from ._files import (
    read,
    read_flow,
    read_image,
    read_map,
    read_video,
    write,
    write_cloud,
    write_video,
)
from ._flow import FLOW_PRESETS, FLOW_SETTINGS, FlowEstimator, flow, flow_sequence
from ._flow_maps import FLOW_MAPS
from ._jpeg import chroma_subsample, jpeg_distort
from ._metrics import Score, error_map, error_picture, evaluate, flow_picture, map_picture
from ._native import SCENE_CUT as _SCENE_CUT
from ._native import VERSION as _VERSION
from ._nvof import NvofInfo, nvof_info
from ._render import RenderedScene, render_scene
from ._rig import disparity_to_depth, disparity_to_points, rectification_maps, rectify
from ._scene import (
    SCENE_SETTINGS,
    OwnMotion,
    Pose,
    Scene,
    find_moving,
    fit_pose,
    scene,
    scene_flow,
    stereo_scene,
)
from ._settings import Setting
from ._stereo import STEREO_PRESETS, STEREO_SETTINGS, StereoMatcher, stereo
from ._stereo_result import StereoResult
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
    "SCENE_SETTINGS",
    "STEREO_PRESETS",
    "STEREO_SETTINGS",
    "WARP_SETTINGS",
    "Calibration",
    "DepthGradients",
    "FlowEstimator",
    "NvofInfo",
    "OwnMotion",
    "Pose",
    "RawCamera",
    "RenderedScene",
    "Scene",
    "Score",
    "Setting",
    "StereoMatcher",
    "StereoResult",
    "Timing",
    "WarpGradients",
    "chroma_subsample",
    "clear_cache",
    "cuda_available",
    "cuda_devices",
    "depth_to_flow",
    "depth_to_flow_backward",
    "disparity_to_depth",
    "disparity_to_points",
    "error_map",
    "error_picture",
    "evaluate",
    "find_moving",
    "fit_pose",
    "flow",
    "flow_picture",
    "flow_sequence",
    "flow_to_depth",
    "get_threads",
    "instruction_set",
    "jpeg_distort",
    "map_picture",
    "nvof_info",
    "read",
    "read_calibration",
    "read_flow",
    "read_image",
    "read_map",
    "read_video",
    "rectification_maps",
    "rectify",
    "render_scene",
    "scene",
    "scene_flow",
    "set_threads",
    "stereo",
    "stereo_scene",
    "warp",
    "warp_backward",
    "write",
    "write_cloud",
    "write_video",
]
