"""Scores and colour pictures of flow and of maps, such as disparity and depth.

Each function takes (H, W, 2) flow or (H, W) maps, of any array library and on any device, with NaN
where they are unknown. It works on the CPU and returns NumPy arrays.
"""

from typing import Any, NamedTuple

from . import _native
from ._host import HostArray, host_image
from ._native import Image


class Score(NamedTuple):
    """The error of flow or disparity. Percentages count a missing estimate as wrong.

    Attributes:
        mean_error: In pixels: EPE for flow, MAE for disparity. Missing estimates stay out of it.
        outliers: Fl or D1: the percentage wrong by more than 3 px and 5% of the true length.
        bad_half: The percentage wrong by more than 0.5 px.
        bad_1: The same for 1 px.
        bad_2: The same for 2 px.
        bad_4: The same for 4 px.
        pixels: How many have a known truth and lie in the mask.
        missing: How many of those have no estimate.
    """

    mean_error: float
    outliers: float
    bad_half: float
    bad_1: float
    bad_2: float
    bad_4: float
    pixels: int
    missing: int


def _views(estimate: Any, truth: Any, channels_first: bool) -> tuple[Image, Image]:
    return (
        host_image("estimate", estimate, channels_first=channels_first),
        host_image("truth", truth, channels_first=channels_first),
    )


def evaluate(estimate: Any, truth: Any, mask: Any = None, *, channels_first: bool = False) -> Score:
    """Scores flow or disparity on every pixel whose truth is known.

    Args:
        estimate: (H, W, 2) flow or an (H, W) map.
        truth: The same shape, with NaN or infinity where it is unknown.
        mask: Where to score: True in an array of bool, or 255 in one of uint8.
        channels_first: Whether flow is (2, H, W).

    Raises:
        ValueError: The shapes differ, or no pixel is left to score.
    """
    scored = None if mask is None else host_image("mask", mask, channels_first=channels_first)
    return Score(*_native.evaluate(*_views(estimate, truth, channels_first), scored))


def error_map(estimate: Any, truth: Any, *, channels_first: bool = False) -> HostArray:
    """Returns each pixel's distance from the truth, or NaN where either is unknown."""
    return _native.error_map(*_views(estimate, truth, channels_first))


def error_picture(estimate: Any, truth: Any, *, channels_first: bool = False) -> HostArray:
    """Draws the error in (H, W, 3) RGB: blue at 3/16 px, white at 3 px, red at 48 px."""
    return _native.error_picture(*_views(estimate, truth, channels_first))


def flow_picture(
    flow: Any, max_length: float | None = None, *, channels_first: bool = False
) -> HostArray:
    """Draws flow in (H, W, 3) RGB on Middlebury's wheel: white is still, and red is rightward.

    Colour is full at `max_length` pixels, by default the longest vector. Unknown is black.
    """
    view = host_image("flow", flow, channels_first=channels_first)
    return _native.flow_picture(view, max_length or 0)


def map_picture(values: Any, value_range: tuple[float, float] | None = None) -> HostArray:
    """Draws disparity or depth in (H, W, 3) RGB, from dark blue to pale yellow.

    `value_range` is the (low, high) of that scale, by default the map's own. Unknown is black.
    """
    low, high = (0, 0) if value_range is None else value_range
    return _native.map_picture(host_image("values", values), low, high)
