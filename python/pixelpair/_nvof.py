"""What NVIDIA's hardware flow engine supports."""

from typing import NamedTuple

from . import _native
from ._devices import requested_gpu


class NvofInfo(NamedTuple):
    """The grids that the engine has, and the least and greatest (width, height) that it takes."""

    grids: tuple[int, ...]
    hint_grids: tuple[int, ...]
    min_size: tuple[int, int]
    max_size: tuple[int, int]


def nvof_info(device: object = "cuda") -> NvofInfo:
    """Describes the hardware flow engine of a GPU.

    Raises:
        RuntimeError: There is no such GPU, or it has no engine. The message says why.
    """
    found = _native.describe_nvof(_native.Context(requested_gpu(device), 0, 1))
    grids, hint_grids = (tuple(g for g in (1, 2, 4, 8) if g & total) for total in found[:2])
    return NvofInfo(grids, hint_grids, found[2:4], found[4:6])
