"""JPEG distortion at quality 50 beside OpenCV's `imencode` and `imdecode`, on BGR uint8 batches.

FOLDER holds PNG images, in any subfolders, which are resized to make the batches. OpenCV's codec
has one thread, so a pool of threads shares each batch.
"""

import argparse
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import cycle, islice

import cv2
import numpy as np
from measure import median_milliseconds, print_table

import pixelpair

QUALITY = 50

# Images, height, width, and a subsampling or "grey".
BATCHES = [
    (1, 600, 800, "420"),
    (1, 1080, 1920, "420"),
    (64, 600, 800, "420"),
    (256, 224, 224, "420"),
    (64, 375, 499, "420"),
    (1024, 32, 32, "420"),
    (64, 600, 800, "444"),
    (64, 600, 800, "grey"),
]


def round_trip(subsampling: str, image: np.ndarray) -> np.ndarray:
    sampling = getattr(cv2, f"IMWRITE_JPEG_SAMPLING_FACTOR_{subsampling}")
    settings = [cv2.IMWRITE_JPEG_QUALITY, QUALITY, cv2.IMWRITE_JPEG_SAMPLING_FACTOR, sampling]
    return cv2.imdecode(cv2.imencode(".jpg", image, settings)[1], cv2.IMREAD_UNCHANGED)


def compare(batch: np.ndarray, subsampling: str, options: argparse.Namespace) -> list[str]:
    ours = partial(
        pixelpair.jpeg_distort, batch, QUALITY, subsampling, order="bgr", device=options.device
    )
    with ThreadPoolExecutor(options.threads) as pool:
        apply = pool.map if min(options.threads, len(batch)) > 1 else map

        def theirs() -> list[np.ndarray]:
            return list(apply(partial(round_trip, subsampling), batch))

        differing = np.count_nonzero(ours() != np.reshape(theirs(), batch.shape))
        mine, rival = median_milliseconds({"ours": ours, "theirs": theirs}).values()
    return [f"{mine:.3f}", f"{rival:.3f}", f"{rival / mine:.2f}", str(differing)]


def run(options: argparse.Namespace) -> None:
    paths = sorted(options.folder.rglob("*.png")) if options.folder else []
    photos = [cv2.imread(str(path)) for path in paths if path.stem != "flow"]
    if not photos:
        raise SystemExit(__doc__)
    rows = []
    for count, height, width, mode in BATCHES:
        resized = [cv2.resize(photo, (width, height)) for photo in photos[:count]]
        batch = np.stack(list(islice(cycle(resized), count)))
        if mode == "grey":
            batch = batch[..., 1:2].copy()
        results = compare(batch, "444" if mode == "grey" else mode, options)
        rows.append([f"{count} x {height}x{width}, {mode}", *results])
    print_table(["images", "ms", "OpenCV ms", "speed-up", "differing bytes"], rows)
