"""OpenCV's counterparts of the operations, on NumPy arrays."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache, partial
from pathlib import Path

import cv2
import numpy as np

import pixelpair

JPEG_QUALITY = 50
# The preset of DIS that each of pixelpair's is compared with.
DIS_RIVALS = {"ultrafast": "ultrafast", "fast": "fast", "balanced": "medium", "best": "medium"}
SGBM_UNITS = 16  # of its disparities to a pixel, and the multiple that its range must be

Method = Callable[[np.ndarray, np.ndarray], np.ndarray]

_pool = cache(ThreadPoolExecutor)


def read(path: Path, conversion: int) -> np.ndarray:
    """Ends the program if it cannot. `conversion` is a code of `cvtColor`, from BGR."""
    image = cv2.imread(str(path))
    if image is None:
        raise SystemExit(f"cannot read {path}")
    return cv2.cvtColor(image, conversion)


def as_bytes(image: np.ndarray) -> np.ndarray:
    """DIS and SGBM take only interleaved uint8 without gaps."""
    if image.ndim == 3 and image.shape[-1] > len("RGBA"):
        image = cv2.merge(list(image))
    if image.dtype == np.uint8:
        return np.ascontiguousarray(image)
    return cv2.convertScaleAbs(image, alpha=255 if image.dtype == np.float32 else 1 / 257)


def dis(preset: str) -> Method:
    """Make one for each size, since a small image changes the settings of OpenCV's object."""
    method = cv2.DISOpticalFlow.create(getattr(cv2, f"DISOPTICAL_FLOW_PRESET_{preset.upper()}"))
    return lambda first, second: method.calc(first, second, None)


def sgbm(max_disparity: int) -> Method:
    block, channels = 3, 3
    return cv2.StereoSGBM.create(
        numDisparities=-(-max_disparity // SGBM_UNITS) * SGBM_UNITS,
        blockSize=block,
        P1=8 * channels * block**2,
        P2=32 * channels * block**2,
        disp12MaxDiff=1,
        preFilterCap=63,
        uniquenessRatio=10,
        speckleWindowSize=100,
        speckleRange=2,
        mode=cv2.STEREO_SGBM_MODE_SGBM_3WAY,
    ).compute


def jpeg(image: np.ndarray, subsampling: str = "420") -> np.ndarray:
    sampling = getattr(cv2, f"IMWRITE_JPEG_SAMPLING_FACTOR_{subsampling}")
    settings = [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY, cv2.IMWRITE_JPEG_SAMPLING_FACTOR, sampling]
    return cv2.imdecode(cv2.imencode(".jpg", image, settings)[1], cv2.IMREAD_UNCHANGED)


def jpeg_batch(images: Sequence[np.ndarray], subsampling: str = "420") -> list[np.ndarray]:
    """The codec has one thread, so a pool of threads shares the batch."""
    threads = min(cv2.getNumThreads(), len(images))
    apply = _pool(threads).map if threads > 1 else map
    return list(apply(partial(jpeg, subsampling=subsampling), images))


@lru_cache(maxsize=1)
def _pixel_grid(height: int, width: int) -> np.ndarray:
    return np.dstack(np.meshgrid(np.arange(width), np.arange(height))).astype(np.float32)


def warp(image: np.ndarray, flow: np.ndarray) -> np.ndarray:
    places = _pixel_grid(*flow.shape[:2]) + flow
    return cv2.remap(image, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def camera_matrix(intrinsics: Sequence[float]) -> np.ndarray:
    fx, fy, cx, cy = intrinsics
    return np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]])


def rectification_maps(rig: pixelpair.Calibration, *size: int) -> list[np.ndarray]:
    view = camera_matrix(rig.intrinsics)
    return [cv2.initUndistortRectifyMap(*raw, view, size, cv2.CV_32FC2)[0] for raw in rig.cameras]


def rectify(left: np.ndarray, right: np.ndarray, rig: pixelpair.Calibration) -> list[np.ndarray]:
    views = zip((left, right), rectification_maps(rig, *rig.size), strict=True)
    return [cv2.remap(image, places, None, cv2.INTER_LINEAR) for image, places in views]


def disparity_to_points(disparity: np.ndarray, rig: pixelpair.Calibration) -> np.ndarray:
    focal, _, cx, cy = rig.intrinsics
    q = np.array([[1, 0, 0, -cx], [0, 1, 0, -cy], [0, 0, 0, focal], [0, 0, 1 / rig.baseline, 0]])
    return cv2.reprojectImageTo3D(disparity, q)


def fit_pose(flow: np.ndarray, depth: np.ndarray, intrinsics: Sequence[float]) -> tuple:
    """From 4096 points, with a threshold of one pixel."""
    fx, fy, cx, cy = intrinsics
    y, x = np.meshgrid(*(np.linspace(0, side - 1, 64, dtype=int) for side in depth.shape))
    points = np.dstack([(x - cx) / fx, (y - cy) / fy, np.ones(x.shape)]) * depth[y, x, None]
    seen = np.dstack([x, y]) + flow[y, x]
    matches = points.reshape(-1, 3), seen.reshape(-1, 2)
    _, turn, step, _ = cv2.solvePnPRansac(
        *matches, camera_matrix(intrinsics), None, reprojectionError=1
    )
    return cv2.Rodrigues(turn)[0], step[:, 0]
