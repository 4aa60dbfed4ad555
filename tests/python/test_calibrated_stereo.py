"""pixelpair.stereo with a calibration. tests/cli compares a raw pair's cloud with the truth."""

import pickle

import numpy as np
import pytest
from calibration_support import MIDDLEBURY, SIZE, opencv_rectification, raw_rig, read_text, yaml_of
from python_support import assert_same_bits, texture

import pixelpair


@pytest.fixture(scope="module")
def plane():
    return pixelpair.render_scene(240, 160, plane=True)


def test_a_slanted_plane_comes_back_in_metres(library, plane, tmp_path):
    pair = (library.from_numpy(image.transpose(2, 0, 1)) for image in (plane.first, plane.right))
    result = pixelpair.stereo(*pair, calibration=plane.calibration, channels_first=True)
    depth, valid, points, normals = map(
        library.to_numpy, (result.depth, result.valid, *result.points())
    )
    np.testing.assert_array_equal(np.isfinite(depth), valid)
    assert np.nanmedian(abs(depth / plane.depth - 1)) < 0.01
    assert_same_bits(points[2], depth)
    normal = np.array([0.4, 0.25, -1]) / np.linalg.norm([0.4, 0.25, -1])
    assert np.degrees(np.arccos(np.median(normal @ normals[:, valid]))) < 5

    assert result.write_cloud(tmp_path / "c.ply") == valid.sum()
    body = (tmp_path / "c.ply").read_bytes().partition(b"end_header\n")[2]
    np.testing.assert_array_equal(np.frombuffer(body, "6<f4, 3u1")["f1"], plane.first[valid])
    assert result.write_cloud(tmp_path / "c.ply", keep_filled=True) == valid.size


@pytest.mark.parametrize("dense", [True, False])
def test_a_raw_pair_is_rectified_and_its_empty_border_is_not_valid(library, tmp_path, dense):
    rig = raw_rig() | {"R": np.eye(3), "T": np.array([[-0.1], [0], [0]])}
    rig |= {"M2": rig["M1"], "D2": rig["D1"]}
    calibration = read_text(tmp_path, yaml_of(rig | opencv_rectification(rig, alpha=1)))
    raw = [texture(*SIZE[::-1], shift=(shift, 0)) for shift in (0, -2)]
    *rectified, left_seen, right_seen = pixelpair.rectify(*raw, calibration, return_valid=True)
    options = {"preset": "fast", "both_views": True, "dense": dense}
    plain = pixelpair.stereo(*rectified, **options)
    assert (plain.valid & ~left_seen).any()

    result = pixelpair.stereo(*map(library.from_numpy, raw), calibration=calibration, **options)
    np.testing.assert_array_equal(library.to_numpy(result.image), rectified[0])
    for view, expected, seen in [
        (result, plain, left_seen),
        (result.right, plain.right, right_seen),
    ]:
        np.testing.assert_array_equal(library.to_numpy(view.valid), expected.valid & seen)
        disparity = np.where(seen | dense, expected.disparity, np.nan)
        np.testing.assert_array_equal(library.to_numpy(view.disparity), disparity)
    assert np.isnan(library.to_numpy(result.points(keep_filled=True)[0])[~left_seen]).all()


def test_a_matcher_keeps_its_calibration_and_reuses_results(plane):
    matcher = pickle.loads(pickle.dumps(pixelpair.StereoMatcher(calibration=plane.calibration)))
    earlier = matcher(plane.right, plane.first)
    result = matcher(plane.first, plane.right, out=earlier)
    assert result.disparity is earlier.disparity
    assert_same_bits(result.depth, matcher(plane.first, plane.right).depth)
    batch = matcher(*(np.stack([image] * 2) for image in (plane.first, plane.right)))
    assert_same_bits(batch.depth[1], result.depth)


def test_the_files_bound_ends_the_range(tmp_path):
    calibration = read_text(tmp_path, MIDDLEBURY)
    assert pixelpair.StereoMatcher(calibration=calibration).settings["max_disparity"] == 70
    matcher = pixelpair.StereoMatcher(calibration=calibration, max_disparity=9)
    assert matcher.settings["max_disparity"] == 9


def test_mistakes_are_named(plane):
    pair = plane.first, plane.right
    with pytest.raises(ValueError, match="with calibration="):
        _ = pixelpair.stereo(*pair).depth
    with pytest.raises(TypeError, match="as from read_calibration"):
        pixelpair.stereo(*pair, calibration="calib.txt")
    with pytest.raises(ValueError, match="for images of 640x480, but these are 240x160"):
        pixelpair.stereo(*pair, calibration=pixelpair.Calibration(500, 1, size=SIZE))
