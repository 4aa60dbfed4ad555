"""The gradients of geometry, against finite differences in float64."""

import numpy as np
import pytest
from geometry_support import (
    ANGLE_AXIS,
    CAMERA,
    INTRINSICS,
    TRANSLATION,
    camera_matrix,
    finite_differences,
    random,
    rotation_in,
)
from numpy.testing import assert_allclose, assert_array_equal

from pixelpair import depth_to_flow, depth_to_flow_backward, warp, warp_backward

NORMALIZED = {"normalized_flow": True, "normalized_intrinsics": True}


def compare_with_differences(forward, backward, arguments, settings):
    incoming = random(-1, 1, *forward(**arguments, **settings).shape, seed=5)
    gradients = backward(incoming, **arguments, **settings)
    for name, value in arguments.items():

        def loss(changed, name=name):
            return np.nansum(forward(**arguments | {name: changed}, **settings) * incoming)

        expected = finite_differences(loss, value)
        assert getattr(gradients, name).shape == value.shape
        assert_allclose(getattr(gradients, name), expected, rtol=1e-6, atol=1e-6, err_msg=name)


@pytest.mark.parametrize(
    "rotation",
    [rotation_in("matrix"), rotation_in("quaternion"), ANGLE_AXIS, np.zeros(3), (0.1, 0, 2.5)],
)
@pytest.mark.parametrize("settings", [{}, {"inverse_depth": True}, NORMALIZED])
@pytest.mark.parametrize("second", [{}, {"second_intrinsics": camera_matrix(INTRINSICS + 3)}])
def test_depth_to_flow(rotation, settings, second):
    depth = random(1, 3, 2, 2, 3, 11)
    depth[0, 0, 0, :2] = -1, np.nan
    arguments = {
        "depth": depth,
        "intrinsics": INTRINSICS * random(0.9, 1.1, 2, 1, 4),
        "rotation": np.array(rotation),
        "translation": TRANSLATION * random(0.5, 1, 2, 2, 3),
    }
    compare_with_differences(depth_to_flow, depth_to_flow_backward, arguments | second, settings)


@pytest.mark.parametrize("border", ["clamp", "constant"])
@pytest.mark.parametrize(
    ("vectors", "reach", "width"), [("flow", 3, 9), ("normalized", 0.4, 9), ("positions", 9, 13)]
)
def test_warp(border, vectors, reach, width):
    arguments = {"image": random(0, 1, 2, 4, 9, 3), "flow": random(-reach, reach, 2, 4, width, 2)}
    arguments["flow"][0, 1, 2] = np.nan
    settings = {"border": border, "border_value": 0.5, "vectors": vectors}
    compare_with_differences(warp, warp_backward, arguments, settings)


def test_float32_follows_float64_in_every_library(library):
    depth, image = random(2, 9, 2, 60, 150), random(0, 1, 2, 3, 60, 150)
    flow = random(-5, 5, 2, 2, 60, 150)
    for backward, arrays, rest in [
        (depth_to_flow_backward, (flow, depth), CAMERA),
        (warp_backward, (image, image[::-1], flow), ()),
    ]:
        narrow = [array.astype(np.float32) for array in arrays]
        expected = backward(*(array.astype(float) for array in narrow), *rest, channels_first=True)
        actual = backward(*map(library.from_numpy, narrow), *rest, channels_first=True)
        for ours, exact in zip(actual[:4], expected, strict=False):
            assert_allclose(library.to_numpy(ours), exact, atol=1e-5 * abs(exact).max())


@pytest.mark.parametrize("value", [np.inf, np.nan])
def test_an_overflow_is_passed_on_but_not_from_an_invalid_pixel(value):
    depth, incoming = np.float32(random(2, 9, 5, 9)), np.ones((5, 9, 2), np.float32)
    flow = incoming / 3
    incoming[2, 3, 0] = value

    def gradients():
        return depth_to_flow_backward(incoming, depth, *CAMERA)[:4] + warp_backward(
            incoming, np.dstack([depth] * 2).clip(1), flow
        )

    assert not any(np.isfinite(gradient).all() for gradient in gradients())
    depth[2, 3], flow[2, 3] = 0, np.nan
    assert all(np.isfinite(gradient).all() for gradient in gradients())
    assert gradients()[0][2, 3] == 0


def test_only_what_is_wanted_is_computed():
    depth, incoming = random(2, 9, 5, 9), random(-1, 1, 5, 9, 2)
    everything = depth_to_flow_backward(incoming, depth, *CAMERA)
    for index, name in enumerate(everything._fields[:4]):
        gradients = depth_to_flow_backward(incoming, depth, *CAMERA, wanted=[name])
        assert_array_equal(gradients[index], everything[index])
        assert sum(gradient is not None for gradient in gradients) == 1
    assert warp_backward(depth, depth, incoming, wanted=["flow"]).image is None
    with pytest.raises(ValueError, match="wanted must list"):
        warp_backward(depth, depth, incoming, wanted=["depth"])
