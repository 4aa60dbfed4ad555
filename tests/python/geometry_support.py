"""The formulas of geometry in float64, written without the library."""

import numpy as np
from scipy.ndimage import map_coordinates
from scipy.spatial.transform import Rotation

INTRINSICS = np.array([40.0, 44.0, 19.5, 7.25])
ANGLE_AXIS = np.array([0.02, -0.05, 0.03])
TRANSLATION = np.array([0.9, -0.15, 0.2])
CAMERA = (INTRINSICS, ANGLE_AXIS, TRANSLATION)


def random(low, high, *shape, seed=0):
    return np.random.default_rng(seed).uniform(low, high, shape)


def rotation_in(form, angle_axis=ANGLE_AXIS):
    rotation = Rotation.from_rotvec(angle_axis)
    if form == "quaternion":
        return -2.5 * np.roll(rotation.as_quat(), 1)
    return rotation.as_matrix() if form == "matrix" else np.array(angle_axis, float)


def camera_matrix(intrinsics):
    if np.shape(intrinsics) == (3, 3):
        return np.asarray(intrinsics)
    fx, fy, cx, cy = intrinsics
    return np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]])


def pixel_grid(height, width):
    return np.dstack(np.meshgrid(np.arange(width), np.arange(height))).astype(float)


def points_of(depth, intrinsics, pixels=None):
    pixels = pixel_grid(*depth.shape) if pixels is None else pixels
    rays = np.dstack([pixels, np.ones(depth.shape)]) @ np.linalg.inv(camera_matrix(intrinsics)).T
    return rays * depth[..., None]


def true_flow(depth, intrinsics, angle_axis, translation, second_intrinsics=None):
    moved = points_of(depth, intrinsics) @ rotation_in("matrix", angle_axis).T + translation
    seen = moved @ camera_matrix(intrinsics if second_intrinsics is None else second_intrinsics).T
    return seen[..., :2] / seen[..., 2:] - pixel_grid(*depth.shape)


def true_warp(image, flow, border="clamp", border_value=0):
    places = (pixel_grid(*flow.shape[:2]) + flow).transpose(2, 0, 1)[::-1]
    mode = {"clamp": "nearest", "constant": "grid-constant"}[border]
    planes = image.astype(float).transpose(2, 0, 1)
    return np.dstack(
        [map_coordinates(p, places, order=1, mode=mode, cval=border_value) for p in planes]
    )


def finite_differences(loss, array, step=1e-6):
    gradient = np.zeros(array.shape)
    for index in np.ndindex(array.shape):
        change = np.zeros(array.shape)
        change[index] = step
        gradient[index] = (loss(array + change) - loss(array - change)) / (2 * step)
    return gradient
