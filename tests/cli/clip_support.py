"""Clips whose motion is known: a window that moves over a photograph."""

import json
import subprocess
from pathlib import Path

import cv2
import numpy as np
from cli_support import write_rgb
from skimage import data

CLOSE = 0.3  # pixels
PHOTO = data.astronaut()
# Each pair moves differently, so a frame that is dropped, doubled or misplaced shows.
MOVES = np.array([(1, 0), (3, -2), (-2, 1), (0, 3), (4, 1), (-3, -3), (2, 2), (-1, -2), (5, 0)])
MOVES = np.vstack([MOVES, [(-4, 2), (-5, -2)]])


def make_frames(count=5, width=96, height=64, photo=PHOTO):
    """The flow from frame i to the next is MOVES[i]; the moves add up to zero, and repeat."""
    corners = (180, 90) - np.cumsum([(0, 0), *np.resize(MOVES, (count - 1, 2))], axis=0)
    return [photo[y : y + height, x : x + width] for x, y in corners]


def write_folder(folder, frames=None):
    Path(folder).mkdir(parents=True, exist_ok=True)
    for number, frame in enumerate(frames or make_frames(), 1):
        write_rgb(f"{folder}/{number}.png", frame)


def ffmpeg(*arguments, **options):
    command = ["ffmpeg", "-loglevel", "error", "-y", *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, **options).stdout


def write_video(path, frames=None, options="-c:v libx264 -crf 10 -pix_fmt yuv420p"):
    frames = frames or make_frames()
    height, width = frames[0].shape[:2]
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    source = f"-f rawvideo -pix_fmt rgb24 -s {width}x{height} -r 10 -i -"
    ffmpeg(*source.split(), *options.split(), f"file:{path}", input=np.stack(frames).tobytes())


def manifest(folder="out"):
    return json.loads(Path(folder, "manifest.json").read_text())


def flows(folder="out", pattern="flow_*.flo"):
    return [cv2.readOpticalFlow(str(path)) for path in sorted(Path(folder).glob(pattern))]


def assert_moves(fields, moves):
    medians = [np.median(field, axis=(0, 1)) for field in fields]
    np.testing.assert_allclose(medians, moves, atol=CLOSE)


def contents(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def finished(folder="out"):
    return sorted(str(path.parent.relative_to(folder)) for path in Path(folder).rglob("*.json"))
