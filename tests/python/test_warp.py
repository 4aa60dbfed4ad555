"""Warping, against SciPy's interpolation in float64."""

import numpy as np
import pytest
from geometry_support import pixel_grid, random, true_warp
from numpy.testing import assert_allclose, assert_array_equal

from pixelpair import warp

IMAGE = random(0, 255, 11, 37, 3)
FLOW = random(-4, 4, 11, 37, 2).astype(np.float32)


@pytest.mark.parametrize("border", ["clamp", "constant"])
@pytest.mark.parametrize(
    ("dtype", "tolerance"),
    [("uint8", 0.501), ("uint16", 0.501), ("float32", 1e-4), ("float64", 1e-11)],
)
def test_warp_matches_scipy(border, dtype, tolerance):
    image, flow = IMAGE.astype(dtype), FLOW.astype(dtype if dtype == "float64" else "float32")
    warped, valid = warp(image, flow, border=border, border_value=9, return_valid=True)
    assert warped.dtype == dtype
    assert_allclose(warped, true_warp(image, flow, border, 9), atol=tolerance, rtol=0)
    places = pixel_grid(11, 37) + flow
    assert_array_equal(valid, ((places >= 0) & (places <= (36, 10))).all(-1), strict=True)


def test_every_layout_and_library_gives_the_same_bits(library):
    images = random(0, 1, 2, 3, 11, 37, 5).astype(np.float32)
    flows = random(-4, 4, 2, 3, 11, 37, 2).astype(np.float32)

    def run(image, flow, **options):
        return library.to_numpy(warp(*map(library.from_numpy, (image, flow)), **options))

    expected = run(images, flows)
    assert_array_equal(expected[1, 2], warp(images[1, 2], flows[1, 2]))
    assert_array_equal(run(images[0, ..., 4], flows[0]), expected[0, ..., 4])
    planar = (np.moveaxis(array, -1, -3).copy() for array in (images, flows))
    assert_array_equal(np.moveaxis(run(*planar, channels_first=True), -3, -1), expected)


def test_other_kinds_of_vectors():
    flow = FLOW.astype(float)
    expected = true_warp(IMAGE, flow)
    assert_allclose(warp(IMAGE, flow / (37, 11), vectors="normalized"), expected)
    places = (pixel_grid(11, 37) + flow)[2:5, :9]
    assert_allclose(warp(IMAGE, places, vectors="positions"), expected[2:5, :9])


@pytest.mark.parametrize(
    ("image", "error", "cause"),
    [
        (IMAGE, TypeError, "flow is float32, but must be float64"),
        (IMAGE.astype(int), TypeError, "uint8, uint16, float32 or float64"),
        (IMAGE.tolist(), TypeError, "image must be a NumPy"),
        (np.float32(IMAGE)[None], ValueError, "batch axes"),
        (np.float32(IMAGE)[1:], ValueError, "37x10"),
        (np.float32(IMAGE)[..., :0], ValueError, "channels"),
    ],
)
def test_mistakes_name_their_cause(image, error, cause):
    with pytest.raises(error, match=cause):
        warp(image, FLOW)


def test_warping_in_place_is_refused():
    image = np.float32(IMAGE)
    for out in (image, image[::-1]):
        with pytest.raises(ValueError, match="share memory"):
            warp(image, FLOW, out=out)


def test_an_image_laid_out_unlike_its_flow_is_named():
    with pytest.raises(ValueError, match="looks channels-first"):
        warp(np.zeros((3, 8, 9)), np.zeros((8, 9, 2)))
    with pytest.raises(ValueError, match="looks channels-last"):
        warp(np.zeros((8, 9, 3)), np.zeros((2, 8, 9)), channels_first=True)
