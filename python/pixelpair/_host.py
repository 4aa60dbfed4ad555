"""The arguments of the file library, which works on single images in host memory."""

import os
from typing import Any

import numpy

from ._arrays import locate, unusable
from ._layouts import check_order, single_layout
from ._native import Image

HostArray = numpy.ndarray[Any, numpy.dtype[Any]]
Path = str | bytes | os.PathLike[str] | os.PathLike[bytes]


def existing(path: Path) -> bytes:
    """Encodes the path of an input, and raises Python's usual error if there is no such file."""
    encoded = os.fsencode(path)
    os.stat(path)  # noqa: PTH116, since pathlib takes no bytes
    return encoded


def host_array(name: str, array: Any) -> HostArray:
    """Returns any library's array in NumPy, with floats as float32 and True as 255."""
    framework, _ = locate(name, array)
    host: HostArray = framework.to_numpy(array)
    if host.dtype == bool:
        return host * numpy.uint8(255)
    if host.dtype.kind != "f":
        return host
    try:
        with numpy.errstate(over="raise"):
            return host.astype(numpy.float32, copy=False)
    except FloatingPointError:
        raise ValueError(f"{name} holds a value that is too large for float32") from None


def host_image(name: str, array: Any, order: str = "rgb", channels_first: bool = False) -> Image:
    """Views one image, flow or map, after copying it to the host if need be."""
    check_order(order)
    host = host_array(name, array)
    layout = single_layout(name, host.shape, order, bool(channels_first))
    try:
        return Image(host, layout.format, layout.axes)
    except TypeError as refusal:
        raise unusable(name, host, refusal) from None
