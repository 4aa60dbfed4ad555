"""Rectification against OpenCV, and depth, points and normals against rendered truth."""

import numpy as np
import pytest
from calibration_support import SIZE, cv2, opencv_rectification, raw_rig
from python_support import assert_same_bits, texture

import pixelpair
from pixelpair import Calibration

RAW = Calibration.from_cameras(*raw_rig().values(), size=SIZE)


@pytest.fixture(scope="module")
def scene():
    return pixelpair.render_scene(203, 120)


@pytest.fixture(scope="module")
def raw_pair():
    return texture(*SIZE[::-1]), texture(*SIZE[::-1], seed=1)


def opencv_maps(calibration):
    fx, fy, cx, cy = calibration.intrinsics
    view = np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]])
    return [
        cv2.initUndistortRectifyMap(*camera, view, SIZE, cv2.CV_32FC2)[0]
        for camera in calibration.cameras
    ]


@pytest.mark.parametrize("terms", [4, 5, 8, 12, 14])
def test_the_view_and_the_maps_are_opencvs(terms):
    rig = raw_rig(terms)
    calibration = Calibration.from_cameras(*rig.values(), size=SIZE)
    expected = opencv_rectification(rig, alpha=0)
    for camera, name in zip(calibration.cameras, ["R1", "R2"], strict=True):
        np.testing.assert_allclose(camera.rotation, expected[name], atol=1e-12)
    # OpenCV stops its inverse of the lens after five steps, and tries fewer points on the edges.
    view = expected["P1"][[0, 1, 0, 1], [0, 1, 2, 2]]
    np.testing.assert_allclose(calibration.intrinsics, view, rtol=3e-3)
    assert calibration.baseline == pytest.approx(-expected["P2"][0, 3] / view[0])

    maps = np.array(pixelpair.rectification_maps(calibration, *SIZE))
    np.testing.assert_allclose(maps, opencv_maps(calibration), atol=1e-3, rtol=0)
    margins = np.minimum(maps, np.subtract(SIZE, 1) - maps)
    assert abs(margins.min()) < 0.05  # no pixel is empty, and the view could be no wider


def test_a_lens_model_that_folds_before_the_corners_still_fills_the_view():
    rig = raw_rig() | {"D1": np.array([-0.3, 0.2, 0, 0, -0.4])}
    calibration = Calibration.from_cameras(*rig.values(), size=SIZE)
    left, _ = pixelpair.rectification_maps(calibration, *SIZE)
    assert (np.diff(left[..., 0], axis=1) > 0).mean() > 0.99
    assert (left > -0.05).all()
    assert (left < np.subtract(SIZE, 0.95)).all()
    assert calibration.intrinsics[0] < 1.25 * rig["M1"][0, 0]  # and does not zoom in wildly


def test_skew_shears_the_raw_image():
    rig = raw_rig()
    rig["M1"][0, 1] = 5
    calibration = Calibration.from_cameras(*rig.values(), size=SIZE)
    expected = opencv_maps(calibration)[0]  # which has no skew
    expected[..., 0] += 5 * (expected[..., 1] - 245) / 524
    left, _ = pixelpair.rectification_maps(calibration, *SIZE)
    np.testing.assert_allclose(left, expected, atol=1e-3)


def test_rectified_images_are_opencvs(raw_pair):
    *images, left_seen, right_seen = pixelpair.rectify(*raw_pair, RAW, return_valid=True)
    for image, raw, places in zip(images, raw_pair, opencv_maps(RAW), strict=True):
        difference = abs(image.astype(int) - cv2.remap(raw, places, None, cv2.INTER_LINEAR))
        assert difference.mean() < 0.1
        assert difference[1:-1, 1:-1].max() <= 1
    assert (left_seen & right_seen).mean() > 0.999


def test_rectifying_works_on_every_library_in_batches(library, raw_pair):
    expected = np.array(pixelpair.rectify(*raw_pair, RAW)).transpose(0, 3, 1, 2)
    batches = (library.from_numpy(np.stack([raw, raw]).transpose(0, 3, 1, 2)) for raw in raw_pair)
    results = pixelpair.rectify(*batches, RAW, channels_first=True, return_valid=True)
    left, right, seen, _ = map(library.to_numpy, results)
    np.testing.assert_array_equal([left[1], right[1]], expected)
    assert (seen.shape, seen.dtype) == ((2, 480, 640), bool)


def test_host_arrays_go_through_the_gpu(gpu, raw_pair, scene):
    batches = [np.stack([raw, raw]) for raw in raw_pair]
    on_gpu = pixelpair.rectify(*batches, RAW, device="cuda")
    np.testing.assert_array_equal(on_gpu, pixelpair.rectify(*batches, RAW))
    given = (scene.disparity, scene.calibration, ~scene.moving)
    on_gpu = pixelpair.disparity_to_points(*given, device="cuda")
    assert_same_bits(on_gpu, pixelpair.disparity_to_points(*given))


def test_a_rectified_calibration_copies(scene):
    left, right = pixelpair.rectify(scene.first, scene.right[..., 0], scene.calibration)
    np.testing.assert_array_equal(left, scene.first)
    np.testing.assert_array_equal(right, scene.right[..., 0])


def test_depth_and_points_are_the_scenes(library, scene):
    given = (
        library.from_numpy(scene.disparity),
        scene.calibration,
        library.from_numpy(~scene.moving),
    )
    depth = library.to_numpy(pixelpair.disparity_to_depth(*given))
    np.testing.assert_allclose(depth, np.where(scene.moving, np.nan, scene.depth), rtol=1e-6)
    fx, fy, cx, cy = scene.calibration.intrinsics
    y, x = np.indices(depth.shape)
    expected = depth * np.array([(x - cx) / fx, (y - cy) / fy, np.ones_like(x)])
    points = pixelpair.disparity_to_points(*given, channels_first=True)
    np.testing.assert_allclose(library.to_numpy(points), expected, atol=1e-5)


def two_planes():
    """Disparity, slopes and true normals of a slanted board before a slanted wall."""
    calibration = Calibration((300, 330), 0.2, (70, 35), disparity_offset=9, size=(150, 80))
    y, x = np.mgrid[:80, :150]
    board = (abs(x - 60) < 25) & (abs(y - 40) < 20)
    normals = np.where(board[..., None], (0.6, 0, -0.8), (-0.36, 0.48, -0.8))
    rays = np.dstack([(x - 70) / 300, (y - 35) / 330, np.ones_like(x)])
    gain = -300 * 0.2 / np.where(board, 1.0, 3.0)
    disparity = gain * (rays * normals).sum(axis=2) - 9
    slopes = gain[..., None] * normals[..., :2] / (300, 330)
    return calibration, disparity.astype(np.float32), slopes.astype(np.float32), normals


@pytest.mark.parametrize("with_slopes", [False, True])
def test_normals_are_right_up_to_edges_and_holes(with_slopes):
    calibration, disparity, slopes, expected = two_planes()
    valid = np.ones(disparity.shape, bool)
    valid[10, 10] = valid[40, 60] = False
    disparity[~valid] += 0.01  # nearer than any true neighbour, but not to be used
    expected[~valid] = np.nan
    _, normals = pixelpair.disparity_to_points(
        disparity, calibration, valid, slopes=slopes if with_slopes else None, return_normals=True
    )
    np.testing.assert_allclose(normals, expected, atol=2e-4)


def test_batches_strides_and_out(scene):
    batch = np.broadcast_to(scene.disparity, (2, 3, 120, 203))[..., ::-1]
    out = np.zeros(batch.shape, np.float32)
    assert pixelpair.disparity_to_depth(batch, scene.calibration, out=out) is out
    assert_same_bits(
        out[1, 2, :, ::-1], pixelpair.disparity_to_depth(scene.disparity, scene.calibration)
    )
    assert pixelpair.disparity_to_points(out[0, :0], scene.calibration).shape == (0, 120, 203, 3)


def test_wrong_arguments_are_named(scene):
    with pytest.raises(ValueError, match="for images of 640x480, but these are 203x120"):
        pixelpair.rectify(scene.first, scene.right, RAW)
    with pytest.raises(ValueError, match="the sizes differ"):
        pixelpair.rectify(scene.first, scene.right[1:], scene.calibration)
    with pytest.raises(TypeError, match="as from read_calibration"):
        pixelpair.disparity_to_depth(scene.disparity, "calib.txt")
    with pytest.raises(TypeError, match="must be float32"):
        pixelpair.disparity_to_depth(scene.disparity.astype(float), scene.calibration)
    with pytest.raises(ValueError, match="valid has shape"):
        pixelpair.disparity_to_depth(scene.disparity, scene.calibration, scene.moving[1:])
