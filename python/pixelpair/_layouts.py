"""How the dimensions of an array map to images, rows, columns and channels."""

import functools
from typing import Literal, NamedTuple

from ._native import Format

Order = Literal["rgb", "bgr"]

_FORMATS = {
    "rgb": {1: Format.GRAY, 3: Format.RGB, 4: Format.RGBA},
    "bgr": {1: Format.GRAY, 3: Format.BGR, 4: Format.BGRA},
}

# The names of an array's dimensions, by channels_first and by their number.
_DIMENSIONS = {False: {2: "HW", 3: "HWC", 4: "NHWC"}, True: {2: "HW", 3: "CHW", 4: "NCHW"}}


class Layout(NamedTuple):
    """An array read as a batch of images."""

    shape: tuple[int, ...]
    format: Format
    axes: tuple[int, ...]  # the dimension of N, H, W and C, or -1 where there is none


def check_order(order: object) -> None:
    """Raises unless `order` names an order of colour channels."""
    if order not in ("rgb", "bgr"):
        raise ValueError(f'order must be "rgb" or "bgr", not {order!r}')


@functools.lru_cache(maxsize=256)
def image_layout(name: str, shape: tuple[int, ...], order: str, channels_first: bool) -> Layout:
    """Reads the shape of the argument called `name` as grey or colour images."""
    shape = tuple(shape)
    dimensions = _DIMENSIONS[channels_first].get(len(shape))
    if dimensions is None:
        raise ValueError(f"{name} has shape {shape}, but {_accepted_shapes(channels_first)}")

    formats = _FORMATS[order]
    channels = dict(zip(dimensions, shape, strict=True)).get("C", 1)
    if channels in formats:
        return Layout(shape, formats[channels], _axes(dimensions))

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


@functools.lru_cache(maxsize=256)
def field_layout(shape: tuple[int, ...], channels_first: bool) -> Layout:
    """Lays out a vector for each pixel of images whose shape `image_layout` accepts."""
    sizes = dict(zip(_DIMENSIONS[channels_first][len(shape)], shape, strict=True), C=2)
    dimensions = _DIMENSIONS[channels_first][len(sizes)]
    return Layout(tuple(sizes[axis] for axis in dimensions), Format.XY, _axes(dimensions))


def dimension_names(shape: tuple[int, ...], channels_first: bool) -> str:
    """Names the dimensions of a shape that `image_layout` accepts, from N, H, W and C."""
    return _DIMENSIONS[channels_first][len(shape)]


def named_layout(dimensions: str, sizes: dict[str, int], pixel_format: Format) -> Layout:
    """Lays out an array with these of the dimensions N, H, W and C."""
    return Layout(tuple(sizes[axis] for axis in dimensions), pixel_format, _axes(dimensions))


def mask_layout(images: Layout) -> Layout:
    """Lays out one value for each pixel of `images`, with no axis of channels."""
    shape = tuple(images.shape[axis] for axis in images.axes[:3] if axis >= 0)
    return Layout(shape, Format.GRAY, _axes("NHW"[-len(shape) :]))


def single_layout(name: str, shape: tuple[int, ...], order: str, channels_first: bool) -> Layout:
    """Reads a shape as one image or map or, if it has two channels, as one flow."""
    if len(shape) not in (2, 3):
        dimensions = ", ".join(_DIMENSIONS[channels_first][3])
        raise ValueError(f"{name} has shape {shape}, but must be (H, W) or ({dimensions})")
    channels, opposite = (shape[0], shape[-1]) if channels_first else (shape[-1], shape[0])
    if len(shape) == 3 and channels == 2:
        return field_layout(shape, channels_first)
    if len(shape) == 3 and opposite == 2 and channels not in _FORMATS[order]:
        raise ValueError(f"{name} has shape {shape}: pass channels_first={not channels_first}")
    return image_layout(name, shape, order, channels_first)


def _axes(dimensions: str) -> tuple[int, ...]:
    return tuple(dimensions.find(axis) for axis in "NHWC")


def _accepted_shapes(channels_first: bool) -> str:
    *others, last = (f"({', '.join(names)})" for names in _DIMENSIONS[channels_first].values())
    return f"images are {', '.join(others)} or {last}"
