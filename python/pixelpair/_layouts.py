"""How the dimensions of an array map to images, rows, columns and channels."""

import functools
from typing import Literal, NamedTuple

from ._native import Format

Order = Literal["rgb", "bgr"]
Shape = tuple[int, ...]

_FORMATS = {
    "rgb": {1: Format.GRAY, 3: Format.RGB, 4: Format.RGBA},
    "bgr": {1: Format.GRAY, 3: Format.BGR, 4: Format.BGRA},
}

# The names of an array's dimensions, by channels_first and by their number.
_DIMENSIONS = {False: {2: "HW", 3: "HWC", 4: "NHWC"}, True: {2: "HW", 3: "CHW", 4: "NCHW"}}

_MAP_CHANNELS = {Format.XY: 2, Format.RGB: 3}


class Layout(NamedTuple):
    """An array read as a batch of images."""

    shape: Shape
    format: Format
    axes: tuple[int, ...]  # the dimension of N, H, W and C, or -1 where there is none


def check_order(order: object) -> None:
    """Raises unless `order` names an order of colour channels."""
    if order not in ("rgb", "bgr"):
        raise ValueError(f'order must be "rgb" or "bgr", not {order!r}')


@functools.lru_cache(maxsize=256)
def image_layout(name: str, shape: Shape, order: str, channels_first: bool) -> Layout:
    """Reads the shape of the argument called `name` as grey or colour images."""
    shape = tuple(shape)
    dimensions = _DIMENSIONS[channels_first].get(len(shape))
    if dimensions is None:
        raise ValueError(f"{name} has shape {shape}, but {_accepted_shapes(channels_first)}")

    formats = _FORMATS[order]
    channels = dict(zip(dimensions, shape, strict=True)).get("C", 1)
    if channels in formats:
        return named_layout(shape, dimensions, formats[channels])

    if shape[-1 if channels_first else -3] in formats:
        looks = "channels-last" if channels_first else "channels-first"
        raise ValueError(
            f"{name} has shape {shape}, which looks {looks}: "
            f"pass channels_first={not channels_first}"
        )
    raise ValueError(
        f"{name} has shape {shape}, but {_accepted_shapes(channels_first)} with C of 1, 3 or 4; "
        "a batch of grey images needs its C too"
    )


def vector_dimensions(channels_first: bool) -> str:
    """Names the dimensions of one sample that has channels."""
    return _DIMENSIONS[bool(channels_first)][3]


def named_layout(shape: Shape, dimensions: str, pixel_format: Format) -> Layout:
    """Lays out an array whose `dimensions` are named by N, H, W and C."""
    return Layout(shape, pixel_format, tuple(dimensions.find(axis) for axis in "NHWC"))


def pixels_of(images: Layout) -> Shape:
    """Returns (H, W), or (N, H, W) for a batch."""
    return tuple(images.shape[axis] for axis in images.axes[:3] if axis >= 0)


@functools.lru_cache(maxsize=256)
def map_layout(pixels: Shape, pixel_format: Format, channels_first: bool = False) -> Layout:
    """Lays out a value for each of (H, W) or (N, H, W) pixels. Only vectors have channels."""
    sizes = dict(zip("NHW"[-len(pixels) :], pixels, strict=True))
    dimensions = "".join(sizes)
    if pixel_format in _MAP_CHANNELS:
        sizes["C"] = _MAP_CHANNELS[pixel_format]
        dimensions = _DIMENSIONS[channels_first][len(sizes)]
    return named_layout(tuple(sizes[axis] for axis in dimensions), dimensions, pixel_format)


def wrong_shape(name: str, shape: Shape, needed: Shape) -> ValueError:
    """Makes the error for an array of another shape, which may only have its channels elsewhere."""
    shape = tuple(shape)
    message = f"{name} has shape {shape}, but must be {needed}"
    for first, last, channels_first in [(shape, needed, True), (needed, shape, False)]:
        if len(first) > 2 and first[-3] <= 4 and (*first[:-3], *first[-2:], first[-3]) == last:
            return ValueError(f"{message}; or pass channels_first={channels_first}")
    return ValueError(message)


def single_layout(name: str, shape: Shape, order: str, channels_first: bool) -> Layout:
    """Reads a shape as one image or map or, if it has two channels, as one flow."""
    if len(shape) not in (2, 3):
        dimensions = ", ".join(_DIMENSIONS[channels_first][3])
        raise ValueError(f"{name} has shape {shape}, but must be (H, W) or ({dimensions})")
    channels, opposite = (shape[0], shape[-1]) if channels_first else (shape[-1], shape[0])
    if len(shape) == 3 and channels == 2:
        pixels = shape[1:] if channels_first else shape[:2]
        return map_layout(pixels, Format.XY, channels_first)
    if len(shape) == 3 and opposite == 2 and channels not in _FORMATS[order]:
        raise ValueError(f"{name} has shape {shape}: pass channels_first={not channels_first}")
    return image_layout(name, shape, order, channels_first)


def _accepted_shapes(channels_first: bool) -> str:
    *others, last = (f"({', '.join(names)})" for names in _DIMENSIONS[channels_first].values())
    return f"images are {', '.join(others)} or {last}"
