"""Bilinear warping."""

from collections.abc import Collection, Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from . import _native
from ._batches import BatchCall, check_wanted
from ._frameworks import differentiable, untraced
from ._layouts import Shape, vector_dimensions
from ._native import Image
from ._settings import Setting, Table, Value

_TABLE = Table.without_presets(_native.warp_options)

WARP_SETTINGS: Mapping[str, Setting] = MappingProxyType(_TABLE.describe())
"""The keyword arguments of `warp`, by name."""


class WarpGradients(NamedTuple):
    """The gradient for each argument of `warp`, in its shape, or None if not wanted."""

    image: Any = None
    flow: Any = None


def _check_channel_axis(shape: Shape, size: Shape, channels_first: bool) -> None:
    """Raises if an image has the flow's size only with its channels at the other end."""
    as_given, as_other = shape[-3:-1], shape[-2:]
    if channels_first:
        as_given, as_other = as_other, as_given
    if as_given != size and as_other == size:
        looks = "channels-last" if channels_first else "channels-first"
        raise ValueError(f"image has shape {tuple(shape)}, which looks {looks}, unlike the flow")


def _read_image(
    call: BatchCall, image: Any, vectors: str, settings: Mapping[str, Value]
) -> tuple[Image, str, int]:
    view, dimensions, channels = call.read_images("image", image, vectors)
    if "C" in dimensions and settings.get("vectors") != "positions":
        _check_channel_axis(image.shape, (call.height, call.width), vectors[0] == "C")
    needed = "float64" if view.dtype == "float64" else "float32"
    if call.dtype != needed:
        raise TypeError(f"flow is {call.dtype}, but must be {needed} for an image of {view.dtype}")
    return view, dimensions, channels


@differentiable
def warp(
    image: Any,
    flow: Any,
    *,
    return_valid: bool = False,
    channels_first: bool = False,
    device: object = None,
    out: Any = None,
    **settings: Value,
) -> Any:
    """Samples `image` bilinearly at the end of each vector: `warped(p) = image(p + flow(p))`.

    Warping the second frame by the flow from the first gives a picture of the first.

    Args:
        image: (..., H, W) or (..., H, W, C) of uint8, uint16, float32 or float64.
        flow: (..., H, W, 2) of float32, or of float64 if the image is.
        return_valid: Whether to return a mask too, of the samples that lie within the image.
        channels_first: Whether the arrays are (..., C, H, W).
        device: As for `flow`.
        out: An array to write the result to.
        **settings: `border`, `border_value` and `vectors`, which `WARP_SETTINGS` describes.

    Returns:
        An array like `image`; with `return_valid`, also a (..., H, W) array of bool. A vector that
        is not finite gives NaN, or `border_value` for integers or with `return_valid`.

    Raises:
        TypeError: An argument is of the wrong type, or names no setting.
        ValueError: A shape, a device or a value is wrong.
    """
    options, vectors = _TABLE.resolve("", settings), vector_dimensions(channels_first)
    call = BatchCall("flow", flow, vectors, device)
    view, dimensions, channels = _read_image(call, image, vectors, settings)
    warped = call.write(dimensions, channels, view.dtype, out)
    valid = call.write_mask() if return_valid else None
    call.geometry().warp(view, call.lead, options, warped, valid)
    return call.one_or_all()


@untraced
def warp_backward(
    warped_gradient: Any,
    image: Any,
    flow: Any,
    *,
    wanted: Collection[str] = WarpGradients._fields,
    channels_first: bool = False,
    device: object = None,
    **settings: Value,
) -> WarpGradients:
    """Takes the gradient of a loss with respect to the warped image back through `warp`.

    The other arguments are those of the forward call, on a float image. `wanted` names the
    gradients to compute. They are the same on every run.
    """
    check_wanted(wanted, WarpGradients._fields)
    options, vectors = _TABLE.resolve("", settings), vector_dimensions(channels_first)
    call = BatchCall("flow", flow, vectors, device)
    view, dimensions, channels = _read_image(call, image, vectors, settings)
    incoming = call.read("warped_gradient", warped_gradient, dimensions, channels)
    views = {}
    if "image" in wanted:
        views["image"] = call.write_any_size(tuple(image.shape[len(call.batch) :]), dimensions)
    if "flow" in wanted:
        views["flow"] = call.write(vectors)
    call.geometry().warp_backward(
        view, call.lead, options, incoming, views.get("image"), views.get("flow")
    )
    return WarpGradients(**dict(zip(views, call.results(), strict=True)))
