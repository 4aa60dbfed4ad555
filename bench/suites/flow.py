"""Optical flow beside OpenCV's DIS, on grey uint8 pairs.

FOLDER has a folder for each pair, with `frame0.png`, `frame1.png` and, for errors, `flow.png` in
KITTI's format. What stands before the first dash of a pair's name is its set.
"""

import argparse
from collections import defaultdict
from functools import partial
from pathlib import Path
from statistics import fmean

import cv2
import numpy as np
from measure import median_milliseconds, print_table
from peers.opencv import DIS_RIVALS, Method, dis, read

import pixelpair


def read_pair(folder: Path) -> list[np.ndarray]:
    return [read(folder / f"frame{index}.png", cv2.COLOR_BGR2GRAY) for index in range(2)]


def errors(flow: np.ndarray, truth_path: Path) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Where the truth is known, and there the end-point errors and the true lengths."""
    encoded = cv2.imread(str(truth_path), cv2.IMREAD_UNCHANGED)
    known = encoded[..., 0] > 0
    truth = (encoded[known][:, [2, 1]] - 32768.0) / 64
    return known, np.linalg.norm(flow[known] - truth, axis=1), np.linalg.norm(truth, axis=1)


def score(flow: np.ndarray, truth_path: Path) -> tuple[float, float]:
    """The mean end-point error, and the percentage wrong by over 3 px and 5% of the length."""
    _, error, length = errors(flow, truth_path)
    return float(error.mean()), 100 * float(((error > 3) & (error > 0.05 * length)).mean())


def hardware_methods(device: str) -> dict[str, Method]:
    if device != "cuda":
        return {}
    nvof = partial(pixelpair.FlowEstimator, engine="nvof", device=device)
    levels = {f"nvof {level}": nvof(nvof_level=level) for level in ("fast", "medium", "slow")}
    return {**levels, "nvof medium, refined": nvof(nvof_refine=True)}


def make_methods(device: str) -> dict[str, Method]:
    """Made anew for each pair, since a small image changes the settings of OpenCV's object."""
    ours: dict[str, Method] = {p: pixelpair.FlowEstimator(p, device=device) for p in DIS_RIVALS}
    return ours | hardware_methods(device) | {f"OpenCV {p}": dis(p) for p in DIS_RIVALS.values()}


def report(times: dict[str, list[float]], scores: dict[str, dict[str, list]]) -> None:
    sets = sorted({name for by_set in scores.values() for name in by_set})
    rows = []
    for name, milliseconds in times.items():
        rival = times.get(f"OpenCV {DIS_RIVALS.get(name)}")
        row = [name, f"{fmean(milliseconds):.2f}"]
        row.append(f"{sum(rival) / sum(milliseconds):.2f}" if rival else "")
        everything = [case for cases in scores[name].values() for case in cases]
        for cases in [everything, *(scores[name][key] for key in sets)] if sets else []:
            row.append("{:.2f} / {:.2f}".format(*np.mean(cases, axis=0)))
        rows.append(row)
    print_table(["method", "ms", "speed-up", *(["EPE / Fl", *sets] if sets else [])], rows)


def run(options: argparse.Namespace) -> None:
    firsts = sorted(options.folder.glob("*/frame0.png")) if options.folder else []
    if not firsts:
        raise SystemExit(__doc__)
    times: dict[str, list[float]] = defaultdict(list)
    scores: dict[str, dict[str, list]] = defaultdict(lambda: defaultdict(list))
    for folder in (path.parent for path in firsts):
        pair = read_pair(folder)
        calls = {name: partial(run, *pair) for name, run in make_methods(options.device).items()}
        for name, milliseconds in median_milliseconds(calls, rounds=1).items():
            times[name].append(milliseconds)
            if (folder / "flow.png").exists():
                found = score(calls[name](), folder / "flow.png")
                scores[name][folder.name.partition("-")[0]].append(found)
    report(times, scores)
