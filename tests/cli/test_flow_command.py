"""pixelpair flow and pixelpair demo, on a shifted photograph, a real pair and a rendered scene."""

import re
from pathlib import Path

import cv2
import numpy as np
import pytest
from cli_support import assert_same, photo, read_rgb, refused, report, run, write_rgb
from skimage import data

SHIFT = (5, -3)
CLOSE = 0.25  # pixels; the default preset matches at half size
PICTURE = photo(200, 260)
FIRST, SECOND = PICTURE[20:-20, 20:-20], PICTURE[23:-17, 15:-25]
PAIR = ["first.png", "second.png"]


@pytest.fixture(autouse=True)
def shifted_pair(empty_working_folder):
    write_rgb("first.png", FIRST)
    write_rgb("second.png", SECOND)


def flow_of(*arguments):
    assert run("flow", *arguments, "-o", "flow.npy") == ""
    return np.load("flow.npy")


def median_error(flow, truth=SHIFT):
    return np.median(np.linalg.norm(flow - truth, axis=2))


def grey(image):
    return cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)


def presets():
    listed = refused("flow", *PAIR, "-o", "a.flo", "--preset", "?").split("must be ")[1]
    return re.split(", | or ", listed.split(", not")[0])


def test_finds_a_shift_and_draws_it():
    run("flow", *PAIR, "-o", "a.flo", "--picture", "a.png")
    assert median_error(cv2.readOpticalFlow("a.flo")) < CLOSE
    run("show", "a.flo", "-o", "shown.png")
    assert_same(read_rgb("a.png"), read_rgb("shown.png"))


def test_motorcycle_beats_opencv():
    left, right, disparity = data.stereo_motorcycle()
    write_rgb("left.png", left)
    write_rgb("right.png", right)
    np.save("truth.npy", np.dstack([-disparity, np.zeros_like(disparity)]))
    peer = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
    np.save("peer.npy", peer.calc(grey(left), grey(right), None))
    run("flow", "left.png", "right.png", "-o", "ours.flo")
    assert (
        report("eval", "ours.flo", "truth.npy")["fl"]
        < report("eval", "peer.npy", "truth.npy")["fl"]
    )


def test_every_preset_is_in_the_help_and_gives_its_own_flow():
    flows = {name: flow_of(*PAIR, "--preset", name) for name in presets()}
    assert_same(flows["balanced"], flow_of(*PAIR))
    assert len({flow.tobytes() for flow in flows.values()}) == len(flows) >= 4
    assert all(name in run("flow", "--help") for name in flows)


def test_every_setting_is_an_option_that_takes_its_default():
    text = " ".join(run("flow", "--help").split("settings, which")[1].split())
    settings = re.findall(r"(--[a-z-]+) .*?default: ([^ )]+)\)", text)
    assert {"--patch-size", "--value-range"} <= dict(settings).keys()
    assert_same(flow_of(*PAIR, *[f"{name}={value}" for name, value in settings]), flow_of(*PAIR))


def test_a_setting_overrides_the_preset_in_either_order():
    before = flow_of(*PAIR, "--patch-size", 16, "--preset", "fast")
    assert_same(before, flow_of(*PAIR, "--preset", "fast", "--patch-size", 16))
    assert not np.array_equal(before, flow_of(*PAIR, "--preset", "fast"))


def test_threads_and_instruction_set_change_no_bit(monkeypatch):
    expected = flow_of(*PAIR, "--threads", 1, "--device", "cpu")
    assert_same(flow_of(*PAIR, "--threads", 3), expected)
    monkeypatch.setenv("PIXELPAIR_ISA", "baseline")
    assert_same(flow_of(*PAIR), expected)


def test_cuda_changes_no_bit():
    if report("info")["gpus"] == 0:
        pytest.skip("there is no GPU")
    assert_same(flow_of(*PAIR, "--device", "cuda:0"), flow_of(*PAIR, "--device", "cpu"))


@pytest.mark.parametrize("color", ["off", "on"])
def test_one_frame_grey_and_the_other_colour(color):
    write_rgb("grey.png", grey(SECOND))
    assert median_error(flow_of("first.png", "grey.png", "--color", color)) < CLOSE
    assert median_error(-flow_of("grey.png", "first.png", "--color", color)) < CLOSE


def test_one_frame_8_bit_and_the_other_16_bit():
    write_rgb("deep.png", SECOND.astype(np.uint16) * 257)
    assert median_error(flow_of("first.png", "deep.png"), flow_of(*PAIR)) < 0.01
    assert median_error(-flow_of("deep.png", "first.png")) < CLOSE


def test_float_frames():
    np.save("first.npy", FIRST / 255)
    np.save("second.npy", SECOND / 255)
    assert median_error(flow_of("first.npy", "second.npy")) < CLOSE
    assert "floats" in refused("flow", "first.png", "second.npy", "-o", "a.flo")


def test_a_hint_takes_effect():
    noise = cv2.GaussianBlur(
        np.random.default_rng(0).integers(0, 256, (64, 800), np.uint8), (5, 5), 1
    )
    write_rgb("first.png", noise[:, 200:])
    write_rgb("second.png", noise[:, :600])
    cv2.writeOpticalFlow("hint.flo", np.full((64, 600, 2), (200, 0), np.float32))
    assert median_error(flow_of(*PAIR)[:, :380], (200, 0)) > 50
    assert median_error(flow_of(*PAIR, "--hint", "hint.flo")[:, :380], (200, 0)) < CLOSE
    cv2.writeOpticalFlow("coarse.flo", np.full((16, 150, 2), (200, 0), np.float32))
    hinted = flow_of(*PAIR, "--hint", "coarse.flo", "--hint-grid", 4)
    assert median_error(hinted[:, :380], (200, 0)) < CLOSE


def test_directions():
    run("flow", *PAIR, "-o", "a.npy", "--picture", "a.png", "--direction", "both")
    assert median_error(np.load("a.npy")) < CLOSE
    assert median_error(-np.load("a_backward.npy")) < CLOSE
    assert read_rgb("a_backward.png").shape == FIRST.shape
    assert median_error(-flow_of(*PAIR, "--direction", "backward")) < CLOSE
    Path("second.png").rename("b_backward.png")
    arguments = ["first.png", "b_backward.png", "-o", "b.png", "--direction", "both"]
    assert "overwrite the input" in refused("flow", *arguments)


def test_a_grid_keeps_vectors_in_input_pixels_and_resizing_does_not():
    coarse, small = flow_of(*PAIR, "--grid", 8), flow_of(*PAIR, "--resize", "110x80")
    assert (coarse.shape, small.shape) == ((20, 28, 2), (80, 110, 2))
    assert median_error(coarse) < CLOSE
    assert median_error(small, np.divide(SHIFT, 2)) < CLOSE


def test_confidence_and_occlusion_mark_the_pixels_that_vanish():
    covered = SECOND.copy()
    covered[80:140, 130:190] = data.coffee()[200:260, 200:260]
    write_rgb("second.png", covered)
    for kind in ["npy", "png"]:
        run("flow", *PAIR, "--confidence", f"c.{kind}", "--occlusion", f"o.{kind}")
    confidence, occlusion = np.load("c.npy"), np.load("o.npy")
    leaving, hidden, staying = np.s_[:, -4:], np.s_[95:130, 135:175], np.s_[5:, :100]
    assert occlusion[leaving].mean() > 0.9
    assert occlusion[staying].mean() < 0.05
    assert 0 <= confidence[hidden].mean() < confidence[staying].mean() <= 1
    assert_same(cv2.imread("c.png", -1), np.rint(255 * confidence).astype(np.uint8))
    assert_same(cv2.imread("o.png", -1), 255 * occlusion)


def test_timings_add_up_and_a_small_job_stays_on_the_cpu():
    _, *stages, total = map(str.split, run("flow", *PAIR, "-o", "a.flo", "--timings").splitlines())
    assert float(total[1]) == pytest.approx(sum(float(stage[-1]) for stage in stages), abs=0.05)
    assert len(stages) > 3
    assert total[-1] == report("info")["cpu"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("first.png small.png", '"first.png" is 220x160 but "small.png" is 67x45'),
        ("first.png absent.png", '"absent.png": No such file'),
        ("small.flo second.png", "it holds flow, not an image"),
        ("first.png second.png --hint small.flo", '"small.flo" is 7x5'),
        ("first.png second.png --hint small.flo -o small.flo", "overwrite the input"),
        ("first.png second.png --picture second.png", "overwrite the input"),
        ("first.png second.png -o b.png --picture ./b.png", "also the output"),
        ("first.png second.png --picture absent/a.png", "No such file"),
        ("first.png second.png --picture a.pfm", "PFM cannot hold"),
        ("first.png second.png -o a.txt", "end it in .flo"),
        ("first.png second.png --patch-size 1000", "--patch-size must be"),
        ("first.png second.png --threads -1", "--threads must be"),
        ("first.png second.png --device gpu", "--device must be"),
        ("first.png second.png --device cuda:", "--device must be"),
        ("first.png second.png --device cuda", "CUDA"),
        ("first.png second.png --engine nvof", "CUDA"),
    ],
)
def test_failures_name_their_cause_and_leave_nothing(arguments, cause, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    write_rgb("small.png", photo())
    cv2.writeOpticalFlow("small.flo", np.zeros((5, 7, 2), np.float32))
    assert cause in refused("flow", "-o", "a.flo", *arguments.split())


def test_demo_reports_the_error_of_the_files_that_it_leaves():
    result = report("demo", "new/demo", "--width", 320, "--height", 180)
    demo = Path("new/demo")
    flow, truth = (cv2.readOpticalFlow(str(demo / name)) for name in ["flow.flo", "truth.flo"])
    assert result["epe"] == pytest.approx(np.linalg.norm(flow - truth, axis=2).mean(), rel=1e-4)
    assert result["epe"] < 0.25 * np.linalg.norm(truth, axis=2).mean()
    assert_same(flow_of(demo / "first.png", demo / "second.png"), flow)
    for name in ["flow.png", "truth.png", "error.png"]:
        assert read_rgb(demo / name).shape == (180, 320, 3)
