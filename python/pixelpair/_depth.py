"""From depth and camera motion to flow, and back."""

from collections.abc import Collection, Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from . import _native
from ._batches import check_wanted
from ._cameras import NAMES, CameraCall, RotationFormat
from ._frameworks import differentiable, untraced
from ._layouts import vector_dimensions
from ._settings import Setting, Table, Value

_TABLE = Table.without_presets(_native.camera_options)

CAMERA_SETTINGS: Mapping[str, Setting] = MappingProxyType(_TABLE.describe())
"""The keyword arguments that say what depth, flow and intrinsics hold, by name."""


class DepthGradients(NamedTuple):
    """The gradient for each argument of `depth_to_flow`, in its shape, or None if not wanted."""

    depth: Any = None
    intrinsics: Any = None
    rotation: Any = None
    translation: Any = None
    second_intrinsics: Any = None


@differentiable
def depth_to_flow(
    depth: Any,
    intrinsics: Any,
    rotation: Any,
    translation: Any,
    *,
    second_intrinsics: Any = None,
    rotation_format: RotationFormat | None = None,
    return_valid: bool = False,
    channels_first: bool = False,
    device: object = None,
    out: Any = None,
    **settings: Value,
) -> Any:
    """Predicts the flow of a still scene when the camera moves by `X₂ = R·X₁ + t`.

    Each camera parameter is a sequence of numbers, a host array, or an array beside `depth`. It is
    given once for all samples, or after the batch's axes, any of which may have size 1.

    Args:
        depth: z in the first camera: (..., H, W) of float32 or float64.
        intrinsics: (fx, fy, cx, cy) or a 3x3 matrix, in pixels, as in OpenCV.
        rotation: A 3x3 matrix, a quaternion (w, x, y, z) of any length, or an angle-axis vector.
        translation: Three numbers, in the unit of the depth.
        second_intrinsics: Those of the second camera, if they differ.
        rotation_format: Needed only where the rotation's shape could be read two ways.
        return_valid: Whether to return a mask too, and to give invalid pixels 0 instead of NaN.
        channels_first: Whether flow is (..., 2, H, W).
        device: As for `flow`.
        out: An array to write the flow to.
        **settings: `inverse_depth`, `normalized_flow` and `normalized_intrinsics`, which
            `CAMERA_SETTINGS` describes.

    Returns:
        The flow, (..., H, W, 2), in an array like `depth`; with `return_valid`, also a (..., H, W)
        array of bool. A pixel is invalid if its depth is not positive and finite, or if it lands
        behind the second camera.

    Raises:
        TypeError: An argument is of the wrong type, or names no setting.
        ValueError: A shape or a device is wrong, or a camera in host memory is impossible. Such a
            camera in GPU memory makes its sample invalid.
    """
    options = _TABLE.resolve("", settings)
    call = CameraCall("depth", depth, "HW", device)
    cameras = call.cameras((intrinsics, second_intrinsics, rotation, translation), rotation_format)
    flow = call.write(vector_dimensions(channels_first), out=out)
    valid = call.write_mask() if return_valid else None
    call.geometry().depth_to_flow(call.lead, cameras, options, flow, valid)
    return call.one_or_all()


@untraced
def flow_to_depth(
    flow: Any,
    intrinsics: Any,
    rotation: Any,
    translation: Any,
    *,
    second_intrinsics: Any = None,
    rotation_format: RotationFormat | None = None,
    return_valid: bool = False,
    channels_first: bool = False,
    device: object = None,
    out: Any = None,
    **settings: Value,
) -> Any:
    """Triangulates the depth whose flow is nearest to each vector.

    It takes the arguments of `depth_to_flow`, and the setting `min_parallax`. A pixel is invalid if
    it has no parallax, or if its point would lie behind either camera.
    """
    options = _TABLE.resolve("", settings)
    call = CameraCall("flow", flow, vector_dimensions(channels_first), device)
    cameras = call.cameras((intrinsics, second_intrinsics, rotation, translation), rotation_format)
    depth = call.write(out=out)
    valid = call.write_mask() if return_valid else None
    call.geometry().flow_to_depth(call.lead, cameras, options, depth, valid)
    return call.one_or_all()


@untraced
def depth_to_flow_backward(
    flow_gradient: Any,
    depth: Any,
    intrinsics: Any,
    rotation: Any,
    translation: Any,
    *,
    second_intrinsics: Any = None,
    wanted: Collection[str] = DepthGradients._fields,
    rotation_format: RotationFormat | None = None,
    channels_first: bool = False,
    device: object = None,
    **settings: Value,
) -> DepthGradients:
    """Takes the gradient of a loss with respect to the flow back through `depth_to_flow`.

    The other arguments are those of the forward call. `wanted` names the gradients to compute. All
    have the library, device and type of `depth`. Invalid pixels pass nothing on.
    """
    check_wanted(wanted, DepthGradients._fields)
    options = _TABLE.resolve("", settings)
    call = CameraCall("depth", depth, "HW", device)
    cameras = call.cameras((intrinsics, second_intrinsics, rotation, translation), rotation_format)
    incoming = call.read("flow_gradient", flow_gradient, vector_dimensions(channels_first))
    views = {name: call.write_gradient(name) for name in call.readings if name in wanted}
    if "depth" in wanted:
        views["depth"] = call.write()
    call.geometry().depth_to_flow_backward(
        call.lead, cameras, options, incoming, views.get("depth"), [views.get(n) for n in NAMES]
    )
    return DepthGradients(
        **{
            name: gradient if name == "depth" else call.sum_shared(name, gradient)
            for name, gradient in zip(views, call.results(), strict=True)
        }
    )
