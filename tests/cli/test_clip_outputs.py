"""What pixelpair flow writes about clips, read back with NumPy, OpenCV and ffmpeg."""

import contextlib
import os
import pty
import re
import subprocess
from pathlib import Path

import cv2
import numpy as np
import pytest
from cli_support import PROGRAM, assert_same, read_rgb, refused, report, run
from clip_support import (
    MOVES,
    assert_moves,
    contents,
    ffmpeg,
    flows,
    make_frames,
    manifest,
    write_folder,
    write_video,
)
from skimage import data


@pytest.fixture
def expected():
    write_folder("in")
    run("flow", "in", "-o", "plain")
    assert_moves(flows("plain"), MOVES[:4])
    return np.stack(flows("plain"))


def load_all(pattern, load=np.load):
    return np.stack([load(str(path)) for path in sorted(Path().glob(pattern))])


def read_grey(path):
    return cv2.imread(path, cv2.IMREAD_UNCHANGED)


@pytest.mark.parametrize(("options", "kind"), [([], np.float32), (["--float16"], np.float16)])
def test_npy_for_each_pair_and_for_the_clip(expected, options, kind):
    run("flow", "in", "-o", "each", "--format", "npy", *options)
    run("flow", "in", "-o", "one", "--format", "stack", *options)
    assert_same(load_all("each/flow_*.npy"), expected.astype(kind))
    assert_same(np.load("one/flow.npy"), expected.astype(kind))
    assert sorted(contents("one")) == ["flow.npy", "manifest.json"]


def test_kitti(expected):
    run("flow", "in", "-o", "out", "--format", "png")
    stored = load_all("out/flow_*.png", read_rgb)
    np.testing.assert_allclose((stored[..., :2] - 32768.0) / 64, expected, atol=1 / 128)


def test_denseflow_clips_and_says_how_much(expected):
    result = report("flow", "in", "-o", "out", "--format", "denseflow-png", "--bound", 2.5)
    run("flow", "in", "-o", "lossy", "--format", "denseflow")
    for axis, name in enumerate("xy"):
        values = expected[..., axis].astype(float)
        codes = np.rint(255 * (values.clip(-2.5, 2.5) + 2.5) / 5).astype(np.uint8)
        assert_same(load_all(f"out/flow_{name}_0000?.png", read_grey), codes)
        lossy = load_all(f"lossy/flow_{name}_0000?.jpg", read_grey)
        assert np.abs(lossy - 255 * (values + 32) / 64).mean() < 0.5
    clipped = 100 * (np.abs(expected) > 2.5).any(axis=3).mean(axis=(1, 2))
    assert [pair["clipped"] for pair in manifest()["pairs"]] == pytest.approx(clipped)
    assert result["clipped"] == manifest()["clipped"] == pytest.approx(clipped.mean())
    assert result["clipped"] > 40


def test_pictures_and_their_video_have_one_scale(expected):
    run("flow", "in", "-o", "out", "--picture", "png")
    run("flow", "in", "-o", "film", "--picture", "mp4", "--format", "none")
    pictures = load_all("out/picture_*.png", read_rgb)
    for number, picture in enumerate(pictures):
        scale = manifest()["max_length"]
        run("show", f"plain/flow_{number:06}.flo", "-o", "shown.png", "--max-length", scale)
        assert_same(picture, read_rgb("shown.png"))
    film = ffmpeg("-i", "film/picture.mp4", "-f", "rawvideo", "-pix_fmt", "rgb24", "-")
    assert np.abs(np.frombuffer(film, np.uint8) - pictures.ravel().astype(int)).mean() < 4


def test_the_picture_video_keeps_the_frame_rate():
    write_video("a.mp4")
    run("flow", "a.mp4", "-o", "out", "--picture", "mp4")
    assert cv2.VideoCapture("out/picture.mp4").get(cv2.CAP_PROP_FPS) == 10


def test_both_directions_and_their_maps_on_a_grid_are_those_of_the_pair():
    write_folder("in")
    common = ["--direction", "both", "--grid", 4]
    run("flow", "in", "-o", "out", *common, "--confidence", "stack", "--occlusion", "png")
    assert_moves(flows(), MOVES[:4])
    assert_moves(flows(pattern="backward_flow_*.flo"), -MOVES[:4])
    maps = ["--confidence", "c.npy", "--occlusion", "o.npy"]
    run("flow", "in/2.png", "in/3.png", "-o", "f.flo", *common, *maps)
    for prefix, suffix in [("", ""), ("backward_", "_backward")]:
        assert contents("out")[f"{prefix}flow_000001.flo"] == Path(f"f{suffix}.flo").read_bytes()
        assert np.load(f"out/{prefix}confidence.npy").shape == (4, 16, 24)
        assert_same(np.load(f"out/{prefix}confidence.npy")[1], np.load(f"c{suffix}.npy"))
        assert_same(read_grey(f"out/{prefix}occlusion_000001.png"), 255 * np.load(f"o{suffix}.npy"))


@pytest.mark.parametrize("hints", ["off", "on"])
def test_the_manifest_has_the_settings_and_the_scene_cuts(hints):
    write_folder("in", make_frames(3, 200, 150) + make_frames(3, 200, 150, data.coffee()))
    result = report("flow", "in", "-o", "out", "--patch-size", 12, "--temporal-hints", hints)
    assert (manifest()["scene_cuts"], result["scene_cuts"]) == ([2], 1)
    assert [pair["scene_cut"] for pair in manifest()["pairs"]] == [False, False, True, False, False]
    assert (manifest()["pixelpair_manifest"], manifest()["settings"]["patch_size"]) == (1, 12)
    assert_moves(flows()[3:], MOVES[:2])


def test_output_that_cannot_fit_is_refused_up_front():
    write_folder("in", make_frames(2))
    Path("list.txt").write_text("in/1.png\n" * 200_001)
    message = refused("flow", "list.txt", "-o", "new/out", "--resize", "20000x20000")
    assert "need about 640.0 TB" in message


def test_a_short_job_stays_on_the_cpu_and_shows_progress_on_a_terminal():
    write_folder("in")
    assert report("flow", "in", "-o", "quiet")["device"] == report("info")["cpu"]
    ours, theirs = pty.openpty()
    subprocess.run([PROGRAM, "flow", "in", "-o", "out"], stderr=theirs, check=True, timeout=60)
    os.close(theirs)
    shown = b""
    with contextlib.suppress(OSError):  # how a terminal ends
        while chunk := os.read(ours, 4096):
            shown += chunk
    os.close(ours)
    assert re.match(rb"\r1 pairs, [\d.]+ a second, 25%, \d:\d\d:\d\d left", shown)
    assert shown.endswith(b"\r\x1b[K")


def test_cuda_changes_no_byte_and_the_hardware_engine_finds_the_moves():
    info = report("info")
    if info["gpus"] == 0:
        pytest.skip("there is no GPU")
    for name in "abc":
        write_folder(f"in/{name}", make_frames(8, 256, 192))
    options = ["--direction", "both", "--confidence", "npy", "--temporal-hints", "on", "--jobs", 2]
    for device in ["cpu", "cuda"]:
        run("flow", "in", "-o", device, "--device", device, *options)
    assert contents("cuda") == contents("cpu")
    if "grids" not in info["nvof:0"]:
        pytest.skip(info["nvof:0"])
    assert report("flow", "in", "-o", "nvof", "--engine", "nvof", *options)["device"] == "cuda"
    assert_moves(flows("nvof/c"), MOVES[:7])
    whole = contents("nvof")
    Path("nvof/c/flow_000004.flo").unlink()
    run("flow", "in", "-o", "nvof", "--engine", "nvof", *options)
    assert contents("nvof") == whole
