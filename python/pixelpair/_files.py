"""Reading and writing images, flow, maps, point clouds and videos."""

import itertools
import os
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import Any

from . import _native
from ._host import HostArray, Path, existing, host_array, host_image
from ._layouts import Order
from ._native import Content


def read(path: Path) -> HostArray:
    """Reads flow or a map if the file looks like one, and otherwise an image.

    A 16-bit grey PNG looks like a map, so prefer the reader of the content that you expect.
    """
    return _native.read(existing(path), Content.ANY)


def read_image(path: Path) -> HostArray:
    """Reads a PNG, JPEG, PPM, PFM or .npy; or, through ffmpeg, a BMP, TIFF or WebP.

    Returns:
        An upright (H, W) grey, (H, W, 3) RGB or (H, W, 4) RGBA array of uint8, uint16 or float32.

    Raises:
        OSError: The file cannot be read.
        ValueError: It is damaged, or holds something else.
    """
    return _native.read(existing(path), Content.IMAGE)


def read_flow(path: Path) -> HostArray:
    """Reads a .flo, KITTI PNG, PFM or .npy as (H, W, 2) float32, with NaN where it is unknown."""
    return _native.read(existing(path), Content.FLOW)


def read_map(path: Path) -> HostArray:
    """Reads disparity or depth, from a PFM, KITTI PNG or .npy, as (H, W) float32 with NaN."""
    return _native.read(existing(path), Content.MAP)


def write(
    path: Path,
    array: Any,
    *,
    order: Order = "rgb",
    channels_first: bool = False,
    jpeg_quality: int = 95,
    float16: bool = False,
) -> None:
    """Writes an image, flow or a map in the format of the path's extension.

    The file appears whole or not at all.

    Args:
        path: Ends in .png, .jpg, .flo, .pfm or .npy. Flow and maps in PNG are KITTI's.
        array: Of any array library, on any device. (H, W, 2) is flow, one channel of floats is a
            map, and the rest are images. Floats are written as float32, and True as 255.
        order: The order of an image's colour channels.
        channels_first: Whether the array is (C, H, W).
        jpeg_quality: From 1 to 100.
        float16: Whether to halve the size of floats, which only .npy can.

    Raises:
        OSError: The file cannot be written.
        ValueError: The format cannot hold this kind of array, or one of its values.
    """
    view = host_image("array", array, order, channels_first)
    _native.write(os.fsencode(path), view, jpeg_quality, bool(float16))


def write_cloud(
    path: Path,
    points: Any,
    *,
    normals: Any = None,
    colors: Any = None,
    max_depth: float | None = None,
    order: Order = "rgb",
    channels_first: bool = False,
) -> int:
    """Writes a binary PLY that MeshLab and Open3D open, and returns how many points it has.

    Args:
        path: Ends in .ply.
        points: (H, W, 3) floats, as from `disparity_to_points`. Those with a NaN are left out.
        normals: The same shape.
        colors: A grey or colour image of the same size, such as the rectified left one.
        max_depth: Leaves out points with a greater z.
        order: The order of the colour channels.
        channels_first: Whether the arrays are (C, H, W).
    """
    if max_depth is not None and not max_depth > 0:
        raise ValueError(f"max_depth must be positive or None, not {max_depth}")
    return _native.write_cloud(
        os.fsencode(path),
        host_image("points", points, "rgb", channels_first),
        None if normals is None else host_image("normals", normals, "rgb", channels_first),
        None if colors is None else host_image("colors", colors, order, channels_first),
        max_depth or 0,
    )


def read_video(
    path: Path,
    *,
    start: int = 0,
    count: int | None = None,
    size: tuple[int, int] | None = None,
    allow_damage: bool = False,
) -> Iterator[HostArray]:
    """Yields each frame of a video, as `read_image` would give it. It needs ffmpeg on the PATH.

    Args:
        path: The video.
        start: The first frame, from 0.
        count: At most how many frames to give.
        size: A new (width, height), of which one may be 0 to keep the proportions.
        allow_damage: Whether to take what ffmpeg can make of a damaged or truncated file, which
            otherwise raises `ValueError`.
    """
    if count is not None and count < 1:
        raise ValueError(f"count must be positive or None, not {count}")
    return _frames(
        _native.open_video(existing(path), start, count or 0, size or (0, 0), bool(allow_damage))
    )


def _frames(reader: _native.VideoReader) -> Iterator[HostArray]:
    with closing(reader):
        while (frame := reader.read()) is not None:
            yield frame


def write_video(path: Path, frames: Iterable[Any], rate: float = 25) -> None:
    """Writes (H, W, 3) RGB frames of uint8 as an H.264 MP4, at `rate` frames a second.

    It needs ffmpeg on the PATH. The file appears whole or not at all.
    """
    if not os.fsdecode(path).lower().endswith(".mp4"):
        raise ValueError(f"a video's name must end in .mp4, unlike {os.fsdecode(path)!r}")
    pictures = (host_array("a frame", frame).copy() for frame in frames)
    first = next(pictures, None)
    if first is None or first.ndim != 3:
        raise ValueError("frames must give at least one array of shape (H, W, 3)")
    height, width = first.shape[:2]
    with closing(_native.create_video(os.fsencode(path), width, height, rate)) as writer:
        for picture in itertools.chain([first], pictures):
            writer.write(host_image("a frame", picture))
        writer.commit()
