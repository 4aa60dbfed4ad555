"""Rendered scenes with exact truth."""

from typing import NamedTuple

import numpy

from . import _native
from ._arrays import as_bools
from ._calibration import Calibration
from ._host import HostArray


class RenderedScene(NamedTuple):
    """Three views of a scene, and the truth at the first one's pixels. Lengths are in metres.

    Attributes:
        first: (H, W, 3) RGB of uint8.
        second: The next frame.
        right: The right view at the time of `first`.
        flow: From `first` to `second`, at occluded pixels too.
        disparity: Between `first` and `right`.
        depth: Along z.
        occluded: True where the point is hidden in `second`, or outside it.
        occluded_right: The same for `right`.
        moving: True where the point moves by itself.
        calibration: Of the stereo pair. Its `intrinsics` are those of every view.
        rotation: R of `X₂ = R·X₁ + t`, from `first` to `second`.
        translation: t of the same.
    """

    first: HostArray
    second: HostArray
    right: HostArray
    flow: HostArray
    disparity: HostArray
    depth: HostArray
    occluded: HostArray
    occluded_right: HostArray
    moving: HostArray
    calibration: Calibration
    rotation: HostArray
    translation: HostArray


def render_scene(
    width: int = 640, height: int = 360, *, seed: int = 1, frame: int = 0, plane: bool = False
) -> RenderedScene:
    """Renders a textured room with still and moving objects, to try or test the library on.

    Args:
        width: Of the images.
        height: Of the images.
        seed: Picks the textures, the objects and the camera's motion.
        frame: The place in a sequence: `second` of one frame is `first` of the next.
        plane: Whether to render one slanted plane instead.
    """
    parts = _native.render(width, height, seed, frame, bool(plane))
    (fx, fy, cx, cy), rotation, translation, baseline = parts[9:]
    fields = [*parts[:6], *map(as_bools, parts[6:9])]
    fields.append(Calibration((fx, fy), baseline, (cx, cy), size=(width, height)))
    return RenderedScene._make([*fields, numpy.reshape(rotation, (3, 3)), numpy.array(translation)])
