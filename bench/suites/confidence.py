"""How well the confidence of optical flow ranks its errors.

FOLDER is as for `flow`, with truth. Each figure is the mean error of the best ranked half of a
pair's pixels as a share of that of all, averaged over the pairs.
"""

import argparse

import numpy as np
from measure import print_table
from peers.opencv import DIS_RIVALS

import pixelpair
from suites.flow import errors, read_pair


def best_half_share(error: np.ndarray, doubt: np.ndarray) -> float:
    return float(error[np.argsort(doubt)[: error.size // 2]].mean() / error.mean())


def run(options: argparse.Namespace) -> None:
    truths = sorted(options.folder.glob("*/flow.png")) if options.folder else []
    if not truths:
        raise SystemExit(__doc__)
    methods = [(preset, "dis") for preset in DIS_RIVALS]
    methods += [("balanced", "nvof")] if options.device == "cuda" else []
    rows = []
    for preset, engine in methods:
        estimator = pixelpair.FlowEstimator(
            preset, engine=engine, maps=("flow", "confidence"), device=options.device
        )
        shares = []
        for truth in truths:
            flow, confidence = estimator(*read_pair(truth.parent))
            known, error, _ = errors(flow, truth)
            doubts = -confidence[known], np.linalg.norm(flow[known], axis=1), error
            shares.append([best_half_share(error, doubt) for doubt in doubts])
        rows.append([f"{engine} {preset}", *(f"{share:.3f}" for share in np.mean(shares, axis=0))])
    print_table(["method", "by confidence", "by length", "by the true error"], rows)
