"""Depth to flow and back, against formulas in float64."""

import itertools

import numpy as np
import pytest
from geometry_support import (
    ANGLE_AXIS,
    CAMERA,
    INTRINSICS,
    TRANSLATION,
    camera_matrix,
    random,
    rotation_in,
    true_flow,
)
from numpy.testing import assert_allclose, assert_array_equal

from pixelpair import depth_to_flow, flow_to_depth

FORMS = ["matrix", "quaternion", "angle_axis"]
DEPTH = random(5, 10, 13, 141)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float32, 2e-5), (np.float64, 1e-12)])
def test_flow_matches_the_formula(form, dtype, tolerance):
    second = [[50, 1.5, 22], [0, 47, 6], [0, 0, 1]]
    depth = DEPTH.astype(dtype)
    for other in (None, second):
        flow = depth_to_flow(
            depth, INTRINSICS, rotation_in(form), TRANSLATION, second_intrinsics=other
        )
        assert flow.dtype == dtype
        assert_allclose(flow, true_flow(depth, *CAMERA, other), atol=tolerance, rtol=0)


@pytest.mark.parametrize("angle", [0, 1e-12, 1e-7, 1e-3, 1, 3.1, 7, 100])
def test_a_roll_of_any_angle_is_accurate(angle):
    flow = depth_to_flow(np.ones((1, 2)), (1, 1, 0, 0), (0, 0, angle), (0, 0, 0))
    assert_allclose(
        flow[0, 1],
        (np.cos(angle) - 1, np.sin(angle)),
        rtol=1e-13,
        atol=0 if angle < 1e-9 else 2e-16,
    )


def test_normalised_units_are_those_of_lmbspecialops():
    height, width = DEPTH.shape
    normalized = np.array([0.9, 1.2, 0.5, 0.4])
    in_pixels = normalized * (width, height, width, height) - (0, 0, 0.5, 0.5)
    expected = true_flow(DEPTH, in_pixels, ANGLE_AXIS, TRANSLATION) / (width, height)
    settings = {"inverse_depth": True, "normalized_flow": True, "normalized_intrinsics": True}
    for intrinsics in (normalized, camera_matrix(normalized)):
        flow = depth_to_flow(1 / DEPTH, intrinsics, ANGLE_AXIS, TRANSLATION, **settings)
        assert_allclose(flow, expected, atol=1e-13)


def test_invalid_pixels_are_nan_or_masked():
    depth = np.float32([[3, 0, -1, np.nan, np.inf, 1, 0.5, 3e38]])
    camera = (INTRINSICS, (0, 0, 0), (0.1, 0, -1))
    expected = np.array([[1, 0, 0, 0, 0, 0, 0, 1]], bool)
    plain = depth_to_flow(depth, *camera)
    flow, valid = depth_to_flow(depth, *camera, return_valid=True)
    assert_array_equal(valid, expected, strict=True)
    assert_array_equal(np.isnan(plain), np.dstack([~expected] * 2))
    assert_array_equal(flow, np.nan_to_num(plain))


def test_a_point_at_infinity_has_the_flow_of_the_rotation():
    flow = depth_to_flow(np.zeros_like(DEPTH), *CAMERA, inverse_depth=True)
    assert_allclose(flow, true_flow(DEPTH, INTRINSICS, ANGLE_AXIS, 0), atol=1e-12)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_depth_comes_back(form, dtype):
    depth = random(5, 10, 7, 6, 12).astype(dtype)
    rotations = np.array([rotation_in(form, turn) for turn in random(0, 0.05, 7, 3)])
    camera = ((1, 1, 0.5, 0.5), rotations, random(-0.2, 0.2, 7, 3) + np.eye(3)[0])
    for inverse, normalized in itertools.product([False, True], repeat=2):
        settings = {"inverse_depth": inverse, "normalized_flow": normalized}
        given = 1 / depth if inverse else depth
        flow = depth_to_flow(given, *camera, normalized_intrinsics=True, **settings)
        again = flow_to_depth(flow, *camera, normalized_intrinsics=True, **settings)
        assert_allclose(again, given, rtol=1e-5)


def test_flow_off_the_epipolar_line_gives_the_nearest_depth():
    flow = true_flow(DEPTH, *CAMERA)
    along = true_flow(2 * DEPTH, *CAMERA) - flow
    assert_allclose(flow_to_depth(flow + 0.3 * along[..., ::-1] * (1, -1), *CAMERA), DEPTH)


def test_no_parallax_or_a_point_behind_gives_no_depth():
    turned = true_flow(DEPTH, INTRINSICS, ANGLE_AXIS, 0)
    assert np.isnan(flow_to_depth(turned, INTRINSICS, ANGLE_AXIS, (0, 0, 0))).all()
    assert np.isnan(flow_to_depth(turned, *CAMERA)).all()
    assert np.isnan(flow_to_depth(true_flow(-DEPTH, *CAMERA), *CAMERA)).all()
    depth, valid = flow_to_depth(
        true_flow(DEPTH, *CAMERA), *CAMERA, min_parallax=100, return_valid=True
    )
    assert not depth.any()
    assert not valid.any()


@pytest.mark.parametrize("channels_first", [False, True])
def test_any_batch_axes_with_shared_and_separate_cameras(library, channels_first):
    depth = random(5, 10, 4, 2, 5, 9).astype(np.float32).swapaxes(0, 1)
    intrinsics = (INTRINSICS * random(0.9, 1.1, 2, 1, 4)).astype(np.float32)
    translations = random(0.5, 1, 2, 4, 3).astype(np.float32)
    camera = (library.from_numpy(intrinsics), ANGLE_AXIS, library.from_numpy(translations))
    flow = depth_to_flow(library.from_numpy(depth), *camera, channels_first=channels_first)
    again, valid = flow_to_depth(flow, *camera, channels_first=channels_first, return_valid=True)
    assert_allclose(library.to_numpy(again), depth, rtol=1e-4)
    assert library.to_numpy(valid).all()
    flow = np.moveaxis(library.to_numpy(flow), -3 if channels_first else -1, -1)
    for i, j in np.ndindex(2, 4):
        alone = depth_to_flow(depth[i, j], intrinsics[i, 0], ANGLE_AXIS, translations[i, j])
        assert_array_equal(flow[i, j], alone)


@pytest.mark.parametrize("batch", [(), (0,), (2,), (2, 3)])
def test_out_may_have_any_strides(batch):
    depth = random(5, 10, *batch, 5, 9)
    out = np.zeros((2, 9, 5, *batch[::-1])).T
    assert depth_to_flow(depth, *CAMERA, out=out) is out
    assert_array_equal(out, depth_to_flow(depth, *CAMERA))


def test_opencv_columns_and_integer_matrices_are_taken():
    expected = depth_to_flow(DEPTH, INTRINSICS, (0, 0, 0), TRANSLATION)
    for rotation in (np.zeros((3, 1)), np.eye(3, dtype=int), [[1, 0, 0, 0]]):
        flow = depth_to_flow(DEPTH, INTRINSICS, rotation, TRANSLATION[:, None])
        assert_array_equal(flow, expected)


def test_an_ambiguous_rotation_names_the_option_that_settles_it():
    depth, matrix = np.stack([DEPTH] * 3), rotation_in("matrix")
    with pytest.raises(ValueError, match="rotation_format"):
        depth_to_flow(depth, INTRINSICS, matrix, TRANSLATION)
    for form, turn in [("matrix", ANGLE_AXIS), ("angle_axis", matrix[2])]:
        flow = depth_to_flow(depth, INTRINSICS, matrix, TRANSLATION, rotation_format=form)
        assert_allclose(flow[2], true_flow(DEPTH, INTRINSICS, turn, TRANSLATION), atol=1e-11)


@pytest.mark.parametrize(
    ("change", "error", "cause"),
    [
        ({"depth": np.ones(4)}, ValueError, r"must be \(\.\.\., H, W\)"),
        ({"depth": np.ones((4, 4), np.uint8)}, TypeError, "float32 or float64"),
        ({"depth": np.ones((0, 4))}, ValueError, "the depth"),
        ({"translation": np.ones((5, 3))}, ValueError, r"translation has shape \(5, 3\).*\(2,\)"),
        ({"translation": (0, np.inf, 0)}, ValueError, "translation, a value is not finite"),
        ({"translation": None}, TypeError, "translation must hold numbers"),
        ({"intrinsics": [(1, 1, 0, 0), (1, 0, 0, 0)]}, ValueError, "sample 1, a focal length"),
        ({"intrinsics": camera_matrix(INTRINSICS).T}, ValueError, "transposed"),
        ({"rotation": (0, 0, 0, 0)}, ValueError, "quaternion is zero"),
        ({"rotation": -np.eye(3)}, ValueError, "determinant"),
        ({"rotation_format": "matrix"}, ValueError, r"must be \(3, 3\)"),
        ({"rotation_format": "euler"}, ValueError, "rotation_format must be"),
        ({"inverse": True}, TypeError, "inverse_depth"),
        ({"out": np.ones((2, 4, 4, 2), np.float32)}, TypeError, "must be float64"),
    ],
)
def test_mistakes_name_their_cause(change, error, cause):
    arguments = dict(zip(["intrinsics", "rotation", "translation"], CAMERA, strict=True))
    with pytest.raises(error, match=cause):
        depth_to_flow(**{"depth": np.ones((2, 4, 4)), **arguments, **change})


def test_flow_in_the_other_order_names_the_option():
    with pytest.raises(ValueError, match="channels_first=True"):
        flow_to_depth(np.ones((2, 5, 9)), *CAMERA)


def test_an_impossible_camera_on_the_gpu_spoils_only_its_sample(torch_on_gpu):
    depth = np.stack([DEPTH] * 3)
    intrinsics = [INTRINSICS, (0, 1, 0, 0), INTRINSICS]
    rotations = [rotation_in("quaternion")] * 2 + [(0, 0, 0, 0)]
    on_gpu = (torch_on_gpu.tensor(np.array(a)).cuda() for a in (depth, intrinsics, rotations))
    flow = depth_to_flow(*on_gpu, TRANSLATION).cpu().numpy()
    assert_array_equal(flow[0], depth_to_flow(DEPTH, INTRINSICS, rotations[0], TRANSLATION))
    assert np.isnan(flow[1:]).all()


@pytest.mark.usefixtures("gpu")
def test_host_arrays_go_through_the_gpu():
    arguments = (np.stack([DEPTH] * 2), INTRINSICS, random(0, 0.1, 2, 3), TRANSLATION)
    assert_array_equal(depth_to_flow(*arguments, device="cuda"), depth_to_flow(*arguments))
