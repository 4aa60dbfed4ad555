"""What stereo matching returns, and its way on to depth and points."""

from dataclasses import dataclass, field, replace
from typing import Any, Generic, NamedTuple

from ._arrays import Array, locate
from ._calibration import Calibration
from ._files import write_cloud
from ._host import Path
from ._layouts import Order
from ._rig import disparity_to_depth, disparity_to_points


class Origin(NamedTuple):
    """How the images came, and after rectifying, the mask of the pixels that the camera saw."""

    order: Order = "rgb"
    channels_first: bool = False
    seen: Any = None


@dataclass(frozen=True, eq=False)
class StereoResult(Generic[Array]):
    """What was found for each pixel of one view, in float32 arrays like the input's.

    Attributes:
        disparity: In pixels, of shape (H, W) or (N, H, W): `x_right = x_left - disparity`.
        confidence: Up to 1 where the disparity was measured, and 0 where it was filled in.
        slopes: With `planes=True`, the change of disparity per pixel along x and y, as 2 channels.
        normals: With `planes=True`, the plane's unit normal in (x, y, disparity), as 3 channels.
        right: With `both_views=True`, the same for the pixels of the right image.
        calibration: The one that was given, fitted to the images' size. It gives the left view
            `slopes`, `image`, `depth`, `points` and `write_cloud`.
        image: With a calibration, the left image as it was matched: rectified if it was raw, and
            otherwise the caller's own array.
    """

    disparity: Array
    confidence: Array
    slopes: Array | None = None
    normals: Array | None = None
    right: "StereoResult[Array] | None" = None
    calibration: Calibration | None = None
    image: Array | None = None
    _origin: Origin = field(default=Origin(), repr=False)

    @property
    def valid(self) -> Array:
        """A new boolean array that tells measured pixels from filled ones."""
        confidence: Any = self.confidence
        valid: Array = confidence > 0
        return valid

    @property
    def depth(self) -> Array:
        """A new array of z in the baseline's unit, with NaN where the disparity was filled in."""
        depth: Array = disparity_to_depth(self.disparity, self._calibrated(), self.valid)
        return depth

    def points(self, *, keep_filled: bool = False) -> tuple[Array, Array]:
        """Returns each pixel's point and unit normal, in the rectified left camera's frame.

        Both have 3 channels, and are NaN at filled pixels unless `keep_filled` is set.
        """
        points, normals = disparity_to_points(
            self.disparity,
            self._calibrated(),
            self._origin.seen if keep_filled else self.valid,
            slopes=self.slopes,
            return_normals=True,
            channels_first=self._origin.channels_first,
        )
        return points, normals

    def write_cloud(
        self, path: Path, *, keep_filled: bool = False, max_depth: float | None = None
    ) -> int:
        """Writes one pair's coloured points with normals as a PLY, and returns their count."""
        points, normals = self.points(keep_filled=keep_filled)
        return write_cloud(
            path,
            points,
            normals=normals,
            colors=self.image,
            max_depth=max_depth,
            order=self._origin.order,
            channels_first=self._origin.channels_first,
        )

    def _calibrated(self) -> Calibration:
        if self.calibration is None:
            raise ValueError("depth and points are for the left view of a call with calibration=")
        return self.calibration


def reject_unseen(
    result: StereoResult[Any], seen: Any, dense: bool, channels_first: bool
) -> StereoResult[Any]:
    """Makes one view's results say that nothing was measured where its camera saw nothing."""
    fill = locate("the mask", seen)[0].fill_outside
    changes = {"confidence": fill(result.confidence, seen, 0)}
    vectors = seen[..., None, :, :] if channels_first else seen[..., None]
    for name, mask in [("disparity", seen), ("slopes", vectors), ("normals", vectors)]:
        if not dense and getattr(result, name) is not None:
            changes[name] = fill(getattr(result, name), mask, float("nan"))
    return replace(result, **changes)
