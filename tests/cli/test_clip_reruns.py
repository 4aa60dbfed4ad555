"""Runs of pixelpair flow that stop early, and reruns over what they leave."""

import fcntl
import os
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from cli_support import PROGRAM, launch, refused, report, run, write_rgb
from clip_support import contents, finished, make_frames, write_folder, write_video


def visible(files):
    return {name: body for name, body in files.items() if not name.startswith((".", "manifest"))}


def start_stalling(*arguments):
    """Starts the program in a group of its own, with an ffmpeg that stalls in its 11th frame."""
    stalling = Path("bin/ffmpeg").absolute()
    stalling.parent.mkdir()
    real = shutil.which("ffmpeg")
    stalling.write_text(f'#!/bin/sh\n"{real}" "$@" | {{ head -c 200000; sleep 60; }}\n')
    stalling.chmod(0o755)
    return subprocess.Popen(
        [PROGRAM, *arguments],
        stdout=subprocess.DEVNULL,
        env={**os.environ, "PATH": f"{stalling.parent}:{os.environ['PATH']}"},
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGINT])
@pytest.mark.parametrize(
    "options",
    ["--step 2", "--temporal-hints on", "--format denseflow --bound 2 --confidence stack"],
)
def test_a_stopped_run_leaves_whole_files_and_resumes_to_the_same_bytes(options, number):
    write_video("a.mp4", make_frames(20))
    command = ["flow", "a.mp4", "--threads", "2", *options.split(), "-o"]
    run(*command, "whole")
    process = start_stalling(*command, "out")
    while len(list(Path().glob("out/flow_*"))) < 8 and process.poll() is None:
        time.sleep(0.001)
    os.killpg(process.pid, number)
    assert (process.wait(60), finished()) == (-number, [])
    left, whole = contents("out"), contents("whole")
    assert visible(left).items() < whole.items()
    assert number == signal.SIGKILL or not any(name.startswith(".") for name in left)
    run(*command, "out")
    assert contents("out") == whole


@pytest.mark.parametrize(("hints", "computed"), [("off", 3), ("on", 7)])
@pytest.mark.parametrize("harm", [Path.unlink, lambda path: os.truncate(path, 100)])
def test_a_rerun_repairs_a_lost_file_and_leaves_earlier_ones(harm, hints, computed):
    write_video("a.mp4", make_frames(9))
    command = ["flow", "a.mp4", "-o", "out", "--frames", "1:", "--temporal-hints", hints]
    run(*command)
    whole, kept = contents("out"), Path("out/flow_000004.flo").stat()
    assert "7 pairs, done before" in run(*command)
    harm(Path("out/flow_000005.flo"))
    assert report(*command)["computed"] == computed
    assert contents("out") == whole
    assert Path("out/flow_000004.flo").stat().st_mtime_ns == kept.st_mtime_ns


def test_a_lost_stack_and_video_come_back():
    write_folder("in")
    command = ["flow", "in", "-o", "out", "--format", "stack", "--picture", "mp4"]
    run(*command)
    whole = contents("out")
    for name in ["flow.npy", "picture.mp4"]:
        Path("out", name).unlink()
        run(*command)
        assert contents("out") == whole


def test_a_manifest_that_ends_anywhere_resumes():
    write_folder("in", make_frames(3))
    Path("in/3.png").rename('in/3"bytes": 1}.png')
    run("flow", "in", "-o", "out")
    whole = contents("out")
    text = whole["manifest.json"]
    for end in [*range(text.index(b'"pairs": [') + 10, len(text), 7), len(text) - 1, len(text)]:
        Path("out/manifest.json").unlink()
        Path("out/manifest.unfinished").write_bytes(text[:end])
        run("flow", "in", "-o", "out")
        assert contents("out") == whole


@pytest.mark.parametrize(("options", "limit"), [("-f flo", 20_000), ("-f stack", 120_000)])
def test_a_full_disk_stops_the_run_and_leaves_no_partial_file(options, limit):
    for name in "ab":
        write_folder(f"in/{name}")
    command = ["flow", "in", "--jobs", 1, *options.split(), "-o"]
    result = launch(*command, "out", limits={resource.RLIMIT_FSIZE: limit})
    assert result.returncode == 1
    assert b"File too large" in result.stderr
    assert b"1 of 2 clips not started" in result.stderr
    assert set(contents("out")) <= {"a/manifest.unfinished"}
    run(*command, "out")
    run(*command, "whole")
    assert contents("out") == contents("whole")


@pytest.mark.parametrize(
    ("options", "difference"),
    [
        ("--patch-size 16", '"patch_size": 16'),
        ("--preset fast", '"stride": 8'),
        ("--format npy", '"flow": "flo", not "flow": "npy"'),
        ("--frames :3", '"end_frame": null, not "end_frame": 3'),
        ("--short-side 32", '"short_side": 32'),
    ],
)
def test_other_settings_are_never_mixed_in(options, difference):
    write_folder("in")
    run("flow", "in", "-o", "out")
    assert difference in refused("flow", "in", *options.split(), "-o", "out", status=2)
    run("flow", "in", *options.split(), "-o", "fresh")
    for folder in ["out", "fresh"]:
        Path(folder, "flow.png").write_text("someone's own")
    run("flow", "in", *options.split(), "-o", "out", "--overwrite")
    assert contents("out") == contents("fresh")


def test_the_device_and_the_spelling_of_paths_are_not_settings_but_the_input_is():
    write_folder("in")
    run("flow", "in", "-o", "out")
    again = ["flow", Path("in").resolve(), "-o", "./out/", "--threads", 3, "--device", "cpu"]
    assert report(*again)["computed"] == 0
    write_rgb("in/2.png", make_frames()[4])
    assert "one that has changed" in refused(*again)


@pytest.mark.parametrize("name", ["flow_x_00000.jpg", "manifest.json"])
def test_files_of_others_are_never_replaced(name):
    write_folder("in")
    Path("out").mkdir()
    Path("out", name).write_text("someone's own")
    assert "no run of pixelpair" in refused("flow", "in", "-o", "out", "--overwrite")


def test_earlier_results_that_are_now_inputs_are_never_replaced():
    write_folder("in")
    run("flow", "in", "-o", "out", "--picture", "mp4", "--confidence", "png")
    Path("links").mkdir()
    for number in range(2):
        Path(f"links/{number}.png").symlink_to(f"../out/confidence_00000{number}.png")
    for clip in ["out/picture.mp4", "links"]:
        assert "overwrite the input" in refused("flow", clip, "-o", "out", "--overwrite")


def test_two_runs_do_not_share_a_folder():
    write_folder("in")
    Path("out").mkdir()
    folder = os.open("out", os.O_RDONLY)
    fcntl.flock(folder, fcntl.LOCK_EX)
    assert "another process" in refused("flow", "in", "-o", "out")
    os.close(folder)
