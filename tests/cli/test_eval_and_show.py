"""Scores and pictures, against their formulas in float64."""

import numpy as np
import pytest
from cli_support import assert_same, photo, random_field, read_rgb, refused, report, run, write_rgb

FLOW = random_field(2)
MAP = random_field(low=5, high=250)


def lengths(field):
    return np.linalg.norm(np.atleast_3d(field).astype(float), axis=2)


def wheel_picture(flow, scale):
    corners = np.array(
        [[1, 0, 0], [1, 1, 0], [0, 1, 0], [0, 1, 1], [0, 0, 1], [1, 0, 1], [1, 0, 0]]
    )
    wheel = [
        255 * start + (end - start) * (255 * step // steps)
        for start, end, steps in zip(corners, corners[1:], [15, 6, 4, 11, 13, 6], strict=False)
        for step in range(steps)
    ]
    place = 27 * (np.arctan2(-flow[..., 1], -flow[..., 0]) / np.pi + 1)
    colour = np.dstack([np.interp(place, range(55), channel) for channel in np.transpose(wheel)])
    radius = lengths(flow)[..., None] / scale
    return np.nan_to_num(
        np.floor(np.where(radius > 1, 0.75 * colour, 255 - radius * (255 - colour)))
    )


@pytest.mark.parametrize(("truth", "mean", "outliers"), [(FLOW, "epe", "fl"), (MAP, "mae", "d1")])
@pytest.mark.parametrize("masked", [False, True])
def test_scores(truth, mean, outliers, masked):
    random = np.random.default_rng(2)
    estimate = np.nan_to_num(truth) + random.normal(0, 3, truth.shape).astype(np.float32)
    estimate[10, :7] = np.nan
    mask = random.choice(np.uint8([0, 128, 255]), MAP.shape)
    np.save("estimate.npy", estimate)
    np.save("truth.npy", truth)
    write_rgb("mask.png", mask)

    scored = np.isfinite(lengths(truth)) & ((mask == 255) | (not masked))
    error = lengths(estimate.astype(float) - truth)[scored]
    right = (error <= 3) | (error <= 0.05 * lengths(truth)[scored])
    expected = {f"bad{limit}": 100 - 100 * np.mean(error <= limit) for limit in [0.5, 1, 2, 4]}
    expected |= {mean: np.nanmean(error), outliers: 100 - 100 * right.mean()}
    expected |= {"pixels": scored.sum(), "missing": np.isnan(error).sum()}
    options = ["--mask", "mask.png"] if masked else []
    assert report("eval", "estimate.npy", "truth.npy", *options) == pytest.approx(expected)
    lines = run("eval", "estimate.npy", "truth.npy", *options).splitlines()
    assert lines[0].split() == [mean, f"{expected[mean]:.4f}", "px"]


def test_what_cannot_be_scored():
    for name, array in {"flow": FLOW, "map": MAP, "small": FLOW[1:], "void": FLOW * np.nan}.items():
        np.save(name, array)
    write_rgb("photo.png", photo())
    assert '31x23 but "small.npy" is 31x22' in refused("eval", "flow.npy", "small.npy")
    assert "not flow" in refused("eval", "flow.npy", "map.npy")
    assert "no known pixel" in refused("eval", "flow.npy", "void.npy")
    assert "holds an image" in refused("eval", "photo.png", "flow.npy")
    assert "sizes differ" in refused("eval", "flow.npy", "flow.npy", "--mask", "photo.png")
    score = report("eval", "void.npy", "flow.npy")
    assert (score["epe"], score["fl"]) == (None, pytest.approx(100))


@pytest.mark.parametrize("scale", [None, 60])
def test_colour_wheel(scale):
    flow = np.tile(FLOW, (1, 10, 1))
    np.save("flow.npy", flow)
    run("show", "flow.npy", "-o", "a.png", *(["--max-length", scale] if scale else []))
    difference = read_rgb("a.png") - wheel_picture(flow, scale or np.nanmax(lengths(flow)))
    assert np.abs(difference).max() <= 1
    assert np.mean(difference != 0) < 0.02


@pytest.mark.parametrize("length", [1e-30, 1, 1e30])
def test_still_is_white_rightward_red_and_unknown_black(length):
    np.save("flow.npy", np.float32([[[0, 0], [length, 0], [np.nan, 0]]]))
    run("show", "flow.npy", "-o", "a.png")
    assert read_rgb("a.png").tolist() == [[[255, 255, 255], [255, 0, 0], [0, 0, 0]]]


def test_zero_flow_is_white():
    np.save("flow.npy", np.zeros((5, 5, 2)))
    run("show", "flow.npy", "-o", "a.png")
    assert (read_rgb("a.png") == 255).all()


def test_a_map_brightens_across_its_range():
    np.save("map.npy", np.float32([[np.nan, *range(-10, 31)]]))
    run("show", "map.npy", "-o", "own.png")
    run("show", "map.npy", "-o", "given.png", "--range", "0,20")
    own, given = read_rgb("own.png")[0], read_rgb("given.png")[0]
    assert (np.diff(own @ [0.3, 0.59, 0.11]) > 0).all()
    assert not own[0].any()
    assert_same(given[1:], own[1::2][np.clip(range(-10, 31), 0, 20)])


def test_error_picture():
    np.save("truth.npy", np.zeros((1, 6, 2)))
    np.save("flow.npy", [[[0, 0], [0.1, 0], [0, 3], [48, 0], [0, 500], [np.nan, 0]]])
    run("show", "flow.npy", "--truth", "truth.npy", "-o", "a.png")
    zero, small, three, large, huge, unknown = read_rgb("a.png")[0].tolist()
    assert zero == small
    assert large == huge
    assert (np.argmax(small), np.argmax(large)) == (2, 0)
    assert min(three) > 240
    assert unknown == [0, 0, 0]


def test_a_scale_of_the_wrong_kind_is_refused():
    np.save("flow.npy", FLOW)
    assert "use --max-length" in refused("show", "flow.npy", "-o", "a.png", "--range", "0,1")
