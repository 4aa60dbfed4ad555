"""Follows the motion in a video, and writes it as a video of colours.

    python video_to_flow.py clip.mp4 flow.mp4

`pixelpair flow clip.mp4 -o out` stores the vectors themselves; this is the loop to build on.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import pixelpair

FULL_COLOUR = 0.02  # of the frame's diagonal


def pictures(video: Path, device: str) -> Iterator[np.ndarray]:
    """Prints the median motion of each pair of frames, and yields its picture."""
    estimator = pixelpair.FlowEstimator(maps=("flow", "match"), device=device)
    for number, frame in enumerate(pixelpair.read_video(video)):
        if (result := estimator.push(frame)) is None:
            continue
        flow, match = result
        x, y = np.median(flow, axis=(0, 1))
        motion = "a scene cut" if match < pixelpair.SCENE_CUT else f"({x:.1f}, {y:.1f})"
        print(f"frame {number - 1} to {number}: {motion}")
        yield pixelpair.flow_picture(flow, max_length=FULL_COLOUR * np.hypot(*flow.shape[:2]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("video", type=Path)
    parser.add_argument("output", type=Path, help="an .mp4")
    parser.add_argument("--device", default="cpu", help="cpu or cuda")
    arguments = parser.parse_args()
    if arguments.output.exists() and arguments.output.samefile(arguments.video):
        parser.error("the output would replace the video")
    pixelpair.write_video(arguments.output, pictures(arguments.video, arguments.device))


if __name__ == "__main__":
    main()
