"""Stereo matching: results, layouts, reuse and errors."""

import pickle

import numpy as np
import pytest
from python_support import assert_same_bits, shifted_pair

import pixelpair

DISPARITY = 6.5
ARRAYS = ("disparity", "confidence", "slopes", "normals")


@pytest.fixture
def views():
    return shifted_pair(shift=(-DISPARITY, 0))


def assert_same_results(actual, expected, to_numpy=np.asarray):
    for name in ARRAYS:
        assert_same_bits(to_numpy(getattr(actual, name)), getattr(expected, name))


@pytest.mark.parametrize("preset", ["fast", "balanced", "best"])
def test_a_shift_is_found_and_the_hidden_band_is_filled(views, preset):
    result = pixelpair.stereo(*views, preset=preset)
    assert result.disparity.shape == result.valid.shape == (96, 128)
    assert np.median(np.abs(result.disparity - DISPARITY)) < 0.1
    assert result.valid.dtype == bool
    assert result.valid[:, 12:].mean() > 0.95
    assert not result.valid[:, :6].any()
    assert np.isfinite(result.disparity).all()
    assert result.slopes is result.normals is result.right is None


def test_the_range_is_positional_and_signed(views):
    swapped = pixelpair.stereo(*views[::-1], 0, -20)
    assert np.median(swapped.disparity) == pytest.approx(-DISPARITY, abs=0.1)
    assert pixelpair.stereo(*views, 4).disparity.max() <= 4


def test_sparse_results_are_nan_where_not_valid(views):
    result = pixelpair.stereo(*views, dense=False)
    np.testing.assert_array_equal(np.isnan(result.disparity), ~result.valid)


def test_the_right_view_has_its_own_band(views):
    right = pixelpair.stereo(*views, both_views=True, planes=True).right
    assert np.median(right.disparity) == pytest.approx(DISPARITY, abs=0.1)
    assert right.valid[:, :6].mean() > 0.5
    assert not right.valid[:, -6:].any()
    assert np.median(right.normals, axis=(0, 1)) == pytest.approx((0, 0, 1), abs=0.02)


def test_every_library_gets_its_own_arrays_and_the_same_bits(library, views):
    expected = pixelpair.stereo(*views, planes=True, both_views=True)
    arrays = [library.from_numpy(view) for view in views]
    result = pixelpair.stereo(*arrays, planes=True, both_views=True)
    assert type(result.disparity) is type(result.valid) is type(arrays[0])
    assert_same_results(result, expected, library.to_numpy)
    assert_same_results(result.right, expected.right, library.to_numpy)
    np.testing.assert_array_equal(library.to_numpy(result.valid), expected.valid)


@pytest.mark.usefixtures("gpu")
@pytest.mark.parametrize("preset", pixelpair.STEREO_PRESETS)
def test_host_arrays_go_through_the_gpu(preset):
    small = shifted_pair(45, 83, shift=(-DISPARITY, 0))
    result = pixelpair.stereo(*small, preset=preset, planes=True, device="cuda")
    assert_same_results(result, pixelpair.stereo(*small, preset=preset, planes=True))


def test_a_channels_first_bgr_batch_equals_its_pairs(views):
    expected = pixelpair.stereo(*views, planes=True)
    batches = [np.stack([view[::-1], view])[..., ::-1].transpose(0, 3, 1, 2) for view in views]
    result = pixelpair.stereo(*batches, planes=True, order="bgr", channels_first=True)
    assert result.disparity.shape == (2, 96, 128)
    assert_same_bits(result.disparity[1], expected.disparity)
    assert_same_bits(result.slopes[1].transpose(1, 2, 0), expected.slopes)
    assert_same_bits(result.normals[1].transpose(1, 2, 0), expected.normals)


def test_a_matcher_writes_to_an_earlier_result_and_survives_pickling(views):
    keywords = {"max_disparity": 20, "planes": True, "both_views": True, "seed": 3}
    matcher = pickle.loads(pickle.dumps(pixelpair.StereoMatcher("fast", timing=True, **keywords)))
    earlier = matcher(*views[::-1])
    assert matcher(*views, out=earlier) is earlier
    expected = pixelpair.stereo(*views, preset="fast", **keywords)
    assert_same_results(earlier, expected)
    assert_same_results(earlier.right, expected.right)
    assert {"search", "median"} <= {timing.stage for timing in matcher.timings}
    assert matcher.workspace_bytes > 0


def test_a_matchers_settings_can_be_given_back():
    settings = pixelpair.StereoMatcher("best").settings
    assert settings["max_disparity"] is None
    assert settings.keys() == pixelpair.STEREO_SETTINGS.keys()
    assert pixelpair.StereoMatcher("fast", **settings).settings == settings


@pytest.mark.parametrize(
    ("keywords", "error", "cause"),
    [
        ({"max_disparity": 3, "min_disparity": 4}, ValueError, "must not exceed"),
        ({"max_disparity": 3.5}, TypeError, "max_disparity must be an integer"),
        ({"preset": "good"}, ValueError, "balanced"),
        ({"tile_size": 3}, ValueError, "1, 2, 4 or 8"),
        ({"patch_size": 8}, TypeError, "unknown setting"),
        ({"out": np.empty((96, 128), np.float32)}, TypeError, "StereoResult"),
    ],
)
def test_bad_arguments_name_their_cause(views, keywords, error, cause):
    with pytest.raises(error, match=cause):
        pixelpair.stereo(*views, **keywords)


def test_arrays_that_do_not_fit_are_refused(views):
    with pytest.raises(ValueError, match="right"):
        pixelpair.stereo(views[0], views[1][:, 1:])
    with pytest.raises(ValueError, match="same planes and both_views"):
        pixelpair.stereo(*views, planes=True, out=pixelpair.stereo(*views))
