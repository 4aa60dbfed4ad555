"""Rectification, depth and points for a 1920x1080 image, beside OpenCV. It needs no FOLDER.

Each method starts from the same NumPy arrays, works on the CPU and allocates its result.
"""

import argparse
from collections.abc import Callable
from typing import Any

import cv2
import numpy as np
from measure import median_milliseconds, print_table

import pixelpair

SIZE = (1920, 1080)
MATRIX = np.array([[1500.0, 0, 950], [0, 1500, 545], [0, 0, 1]])
DISTORTION = np.array([-0.28, 0.07, 1e-3, -2e-3, 0.01])


def compare(name: str, ours: Callable[[], Any], peer: str, theirs: Callable[[], Any]) -> list[str]:
    difference = np.abs(np.subtract(ours(), theirs(), dtype=float)).mean()
    our_time, their_time = median_milliseconds({"ours": ours, "theirs": theirs}, 7).values()
    times = [f"{our_time:.2f}", peer, f"{their_time:.2f}", f"{their_time / our_time:.1f}"]
    return [name, *times, f"{difference:.1g}"]


def run(options: argparse.Namespace) -> None:
    scene = pixelpair.render_scene(*SIZE)
    pose = cv2.Rodrigues(np.array([0.02, -0.04, 0.015]))[0], (-0.12, 0.004, -0.006)
    rig = pixelpair.Calibration.from_cameras(*(MATRIX, DISTORTION) * 2, *pose, size=SIZE)
    focal, _, cx, cy = rig.intrinsics
    view = np.array([[focal, 0, cx], [0, focal, cy], [0, 0, 1]])
    q = np.array([[1, 0, 0, -cx], [0, 1, 0, -cy], [0, 0, 0, focal], [0, 0, 1 / rig.baseline, 0]])
    pair, disparity = (scene.first, scene.right), scene.disparity

    def opencv_maps() -> list[Any]:
        return [cv2.initUndistortRectifyMap(*c, view, SIZE, cv2.CV_32FC2)[0] for c in rig.cameras]

    def opencv_pair() -> list[Any]:
        return [
            cv2.remap(image, places, None, cv2.INTER_LINEAR)
            for image, places in zip(pair, opencv_maps(), strict=True)
        ]

    cases = [
        (
            "both maps",
            lambda: pixelpair.rectification_maps(rig, *SIZE),
            "initUndistortRectifyMap",
            opencv_maps,
        ),
        (
            "an RGB pair, maps included",
            lambda: pixelpair.rectify(*pair, rig),
            "the same and remap",
            opencv_pair,
        ),
        (
            "points",
            lambda: pixelpair.disparity_to_points(disparity, rig),
            "reprojectImageTo3D",
            lambda: cv2.reprojectImageTo3D(disparity, q),
        ),
    ]
    header = ["work", "ms", "peer", "its ms", "speed-up", "mean difference"]
    print_table(header, [compare(*case) for case in cases])
