"""The arrays that optical flow gives for some pairs, and the hint that it takes."""

import functools
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, get_args

from ._arrays import Call
from ._layouts import Layout, dimension_names, named_layout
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


def _layout(name: str, sizes: dict[str, int], grid: int, channels_first: bool) -> Layout:
    sizes = sizes | {"H": -(-sizes["H"] // grid), "W": -(-sizes["W"] // grid), "C": 2}
    batch = "N" if "N" in sizes else ""
    if name == "match":
        return named_layout(batch, sizes, Format.GRAY)
    if name.endswith("flow"):
        return named_layout(batch + ("CHW" if channels_first else "HWC"), sizes, Format.XY)
    is_mask = name.endswith("occlusion")
    return named_layout(batch + "HW", sizes, Format.MASK if is_mask else Format.GRAY)


@functools.lru_cache(maxsize=256)
def _layouts(
    request: Request, shape: tuple[int, ...], pairs: int | None
) -> tuple[Layout, list[tuple[int, Layout, str]]]:
    """Returns the hint's layout, and each result's place in FLOW_MAPS, layout and type."""
    sizes = dict(zip(dimension_names(shape, request.channels_first), shape, strict=True))
    if pairs is not None:
        sizes["N"] = pairs
    results = []
    for name in request.names:
        layout = _layout(name, sizes, request.grid, request.channels_first)
        dtype = "bool" if layout.format is Format.MASK else "float32"
        results.append((FLOW_MAPS.index(name), layout, dtype))
    return _layout(
        "flow", sizes, request.hint_grid or request.grid, request.channels_first
    ), results


def view_maps(
    call: Call, request: Request, shape: tuple[int, ...], pairs: int | None, hint: Any, out: Any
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
