"""Every operation on arrays, for the tests of what all of them promise."""

import functools
import inspect

import numpy as np

import pixelpair as pp

SIZE = (80, 56)
SCENES = [pp.render_scene(*SIZE, seed=seed) for seed in (1, 2)]
RECTIFIED = SCENES[0].calibration
LENS = RECTIFIED.intrinsics
CAMERA = (LENS, (0.01, 0, 0.02))
_MATRIX = np.array([[70, 0, 40], [0, 70, 28], [0, 0, 1]])
_TERMS = [-0.1, 0.01, 0, 0]
RAW = pp.Calibration.from_cameras(*(_MATRIX, _TERMS) * 2, np.eye(3), (-0.2, 0, 0), size=SIZE)


def _inputs():
    fields = ["first", "second", "right", "flow", "depth", "disparity", "translation"]
    arrays = {name: np.stack([getattr(scene, name) for scene in SCENES]) for name in fields}
    return arrays | {
        "translation": np.float32(arrays["translation"]),
        "picture": arrays["second"] / np.float32(255),
        "valid": np.stack([~scene.occluded for scene in SCENES]),
        "quality": np.int32([20, 90]),
    }


# Batches of two. Those with four dimensions have their channels last.
INPUTS = _inputs()


def _pushed(first, second, **layout):
    _estimator(**layout).reset()
    return [_estimator(**layout).push(frames) for frames in (first, second)]


@functools.cache
def _estimator(**layout):
    return pp.FlowEstimator(**layout)


def _stereo(first, right, **layout):
    result = pp.stereo(first, right, planes=True, both_views=True, **layout)
    return result.disparity, result.valid, result.normals, result.right.disparity


def _raw_stereo(first, right, **layout):
    result = pp.stereo(first, right, 16, calibration=RAW, dense=False, **layout)
    return result.depth, result.points()


# Each takes those of INPUTS that it names, and perhaps `channels_first`.
OPERATIONS = {
    "flow": lambda first, second, flow, **k: pp.flow(
        first, second, hint=flow, maps=("flow", "confidence", "occlusion", "match"), **k
    ),
    "flow_sequence": lambda picture, **k: pp.flow_sequence(picture, **k),
    "push": _pushed,
    "stereo": _stereo,
    "raw_stereo": _raw_stereo,
    "rectify": lambda picture, **k: pp.rectify(picture, picture, RAW, return_valid=True, **k),
    "disparity_to_depth": lambda disparity, valid, **_: pp.disparity_to_depth(
        disparity, RECTIFIED, valid
    ),
    "disparity_to_points": lambda disparity, flow, valid, **k: pp.disparity_to_points(
        disparity, RECTIFIED, valid, slopes=flow, return_normals=True, **k
    ),
    "jpeg_distort": lambda picture, quality, **k: pp.jpeg_distort(picture, quality, **k),
    "chroma_subsample": lambda picture, **k: pp.chroma_subsample(picture, **k),
    "depth_to_flow": lambda depth, translation, **k: pp.depth_to_flow(
        depth, *CAMERA, translation, return_valid=True, **k
    ),
    "depth_to_flow_backward": lambda flow, depth, translation, **k: pp.depth_to_flow_backward(
        flow, depth, *CAMERA, translation, **k
    ),
    "flow_to_depth": lambda flow, translation, **k: pp.flow_to_depth(
        flow, *CAMERA, translation, return_valid=True, **k
    ),
    "warp": lambda picture, flow, **k: pp.warp(picture, flow, return_valid=True, **k),
    "warp_backward": lambda picture, flow, **k: pp.warp_backward(picture, picture, flow, **k),
    "fit_pose": lambda flow, depth, valid, **k: pp.fit_pose(flow, depth, LENS, mask=valid, **k),
    "find_moving": lambda flow, depth, first, second, **k: pp.find_moving(
        flow, flow * 0, depth, first, second, **k
    ),
    "scene_flow": lambda flow, depth, translation, **k: pp.scene_flow(
        flow, depth, depth, *CAMERA, translation, **k
    ),
    "scene": lambda first, second, depth, **k: pp.scene(
        first, second, depth, LENS, second_depth=depth, **k
    ),
    "stereo_scene": lambda first, second, right, **k: pp.stereo_scene(
        (first, right), (second, right), RAW, **k
    ),
}


def inputs_of(name):
    return [INPUTS[key] for key in inspect.signature(OPERATIONS[name]).parameters if key in INPUTS]


def run(name, inputs, **layout):
    """Returns all the arrays that an operation gives, in one list."""
    return _flatten(OPERATIONS[name](*inputs, **layout))


@functools.cache
def expected_of(name):
    """What NumPy arrays get. Each operation's own tests compare that with the truth."""
    return run(name, inputs_of(name))


def _flatten(result):
    if isinstance(result, tuple | list):
        return [array for part in result for array in _flatten(part)]
    return [] if result is None else [result]
