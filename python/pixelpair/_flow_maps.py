"""The arrays that optical flow gives for some pairs, and the hint that it takes."""

import functools
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, get_args

from ._arrays import Call
from ._layouts import Layout, Shape, image_layout, map_layout, named_layout, pixels_of
from ._native import Format, Image

Map = Literal[
    "flow",
    "confidence",
    "occlusion",
    "backward_flow",
    "backward_confidence",
    "backward_occlusion",
    "match",
]

FLOW_MAPS: tuple[str, ...] = get_args(Map)
"""The names that `maps` takes."""

_FORMATS = {"flow": Format.XY, "confidence": Format.GRAY, "occlusion": Format.MASK}


class Request(NamedTuple):
    """What decides the arrays of a call, beside the frames' shape."""

    names: tuple[str, ...]
    as_tuple: bool
    channels_first: bool
    grid: int
    hint_grid: int


def checked_names(maps: object) -> tuple[str, ...]:
    """Reads the argument `maps`: one name, or several."""
    if not isinstance(maps, Sequence):
        raise TypeError(f"maps must be a name or a tuple of names, not {maps!r}")
    names = (maps,) if isinstance(maps, str) else tuple(maps)
    if not names or any(name not in FLOW_MAPS or names.count(name) > 1 for name in names):
        raise ValueError(f"maps must name some of {', '.join(FLOW_MAPS)} once each, not {maps!r}")
    return names


def _layout(name: str, pixels: Shape, grid: int, channels_first: bool) -> Layout:
    batch = pixels[:-2]
    if name == "match":
        return named_layout(batch, "N" * len(batch), Format.GRAY)
    cells = (*batch, *(-(-size // grid) for size in pixels[-2:]))
    return map_layout(cells, _FORMATS[name.removeprefix("backward_")], channels_first)


@functools.lru_cache(maxsize=256)
def _layouts(
    request: Request, shape: Shape, pairs: int | None
) -> tuple[Layout, list[tuple[int, Layout, str]]]:
    """Returns the hint's layout, and each result's place in FLOW_MAPS, layout and type."""
    pixels = pixels_of(image_layout("frames", shape, "rgb", request.channels_first))
    if pairs is not None:
        pixels = (pairs, *pixels[1:])
    results = []
    for name in request.names:
        layout = _layout(name, pixels, request.grid, request.channels_first)
        dtype = "bool" if layout.format is Format.MASK else "float32"
        results.append((FLOW_MAPS.index(name), layout, dtype))
    hint_grid = request.hint_grid or request.grid
    return _layout("flow", pixels, hint_grid, request.channels_first), results


def view_maps(
    call: Call, request: Request, shape: Shape, pairs: int | None, hint: Any, out: Any
) -> tuple[Any, Image | None, list[Image | None]]:
    """Returns what the caller gets, a view of the hint, and a view or None for each of FLOW_MAPS.

    `shape` is that of the frames. If they are a sequence, `pairs` is how many they make.
    """
    hint_layout, results = _layouts(request, shape, pairs)
    hint_view = None if hint is None else call.shaped("hint", hint, hint_layout, "float32")
    views: list[Image | None] = [None] * len(FLOW_MAPS)
    if not request.as_tuple:
        index, layout, dtype = results[0]
        array, views[index] = call.result(out, layout, dtype)
        return array, hint_view, views

    if out is not None and not (isinstance(out, tuple | list) and len(out) == len(results)):
        raise TypeError(f"out must be a tuple of {len(results)} arrays, one for each of maps")
    arrays = []
    for place, (index, layout, dtype) in enumerate(results):
        array, views[index] = call.result(None if out is None else out[place], layout, dtype)
        arrays.append(array)
    return tuple(arrays), hint_view, views
