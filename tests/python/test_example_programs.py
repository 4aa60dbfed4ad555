"""The programs in examples/ give the known answers."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from python_support import SHIFT, texture

import pixelpair

EXAMPLES = Path(__file__).parents[2] / "examples"


def run(name, *arguments):
    command = [sys.executable, EXAMPLES / name, *arguments]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def test_video_to_flow(tmp_path):
    pan = [texture(96, 128, np.multiply(SHIFT, i)) for i in range(3)]
    pixelpair.write_video(tmp_path / "in.mp4", [*pan, pixelpair.render_scene(128, 96).first])
    assert run("video_to_flow.py", tmp_path / "in.mp4", tmp_path / "out.mp4").splitlines() == [
        "frame 0 to 1: (3.0, -2.0)",
        "frame 1 to 2: (3.0, -2.0)",
        "frame 2 to 3: a scene cut",
    ]
    assert len(list(pixelpair.read_video(tmp_path / "out.mp4"))) == 3


def test_stereo_to_cloud(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    scene = pixelpair.render_scene(640, 360)
    words = run("stereo_to_cloud.py", "room.ply").split()
    assert int(words[0]) > 0.7 * scene.depth.size
    assert float(words[-1]) == pytest.approx(np.median(scene.depth), rel=0.05)
    assert f"element vertex {words[0]}\n".encode() in Path("room.ply").read_bytes()

    pixelpair.write("left.png", scene.first)
    pixelpair.write("right.png", scene.right)
    camera = "[576 0 319.5; 0 576 179.5; 0 0 1]"
    Path("calib.txt").write_text(f"cam0={camera}\ncam1={camera}\nbaseline=0.2\n")
    run("stereo_to_cloud.py", "files.ply", "--pair", "left.png", "right.png", "calib.txt")
    assert Path("files.ply").read_bytes() == Path("room.ply").read_bytes()
