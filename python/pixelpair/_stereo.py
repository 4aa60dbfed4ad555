"""Dense stereo matching."""

import functools
from collections.abc import Mapping
from dataclasses import replace
from types import MappingProxyType
from typing import Any, NamedTuple

from . import _native
from ._arrays import Array, Call, locate
from ._cache import Cache, shared_cache
from ._calibration import Calibration, check_calibration
from ._estimator import Estimator
from ._frameworks import untraced
from ._layouts import Layout, Order, Shape, check_order, image_layout, map_layout, pixels_of
from ._native import Format, Image
from ._rig import rectify
from ._settings import Setting, Table, Value
from ._stereo_result import Origin, StereoResult, reject_unseen

STEREO_PRESETS: tuple[str, ...] = _native.STEREO_PRESETS
"""The names that `preset` takes."""

_TABLE = Table(_native.stereo_options, STEREO_PRESETS[0])

STEREO_SETTINGS: Mapping[str, Setting] = MappingProxyType(_TABLE.describe())
"""The keyword arguments that override a preset's settings, by name."""


class _Arguments(NamedTuple):
    """What stays the same from call to call of a matcher."""

    options: _native.Options
    timing: bool
    planes: bool
    both_views: bool
    order: Order
    channels_first: bool
    device: object
    calibration: Calibration | None


_ARRAYS = ("disparity", "confidence", "slopes", "normals")
_NO_VIEWS: tuple[Image | None, ...] = (None,) * len(_ARRAYS)


def _range_settings(
    max_disparity: int | None, min_disparity: int, calibration: Calibration | None
) -> dict[str, Value]:
    if calibration is not None:
        check_calibration(calibration)
        max_disparity = calibration.max_disparity if max_disparity is None else max_disparity
    if max_disparity is None:
        return {"min_disparity": min_disparity} if min_disparity != 0 else {}
    return {"min_disparity": min_disparity, "max_disparity": max_disparity}


@functools.lru_cache(maxsize=256)
def _result_layouts(shape: Shape, channels_first: bool) -> list[Layout]:
    """Returns a layout for each of `_ARRAYS`."""
    pixels = pixels_of(image_layout("left", shape, "rgb", channels_first))
    formats = (Format.GRAY, Format.GRAY, Format.XY, Format.RGB)
    return [map_layout(pixels, pixel_format, channels_first) for pixel_format in formats]


def _check_out(out: object, fixed: _Arguments) -> None:
    if not isinstance(out, StereoResult):
        raise TypeError(f"out must be a StereoResult, not {type(out).__name__}")
    held = [part is not None for part in (out.normals, out.right, out.calibration)]
    if held != [fixed.planes, fixed.both_views, fixed.calibration is not None]:
        raise ValueError(
            "out must come from a call with the same planes and both_views, and calibration"
        )


def _outputs(
    call: Call, layouts: list[Layout], out: object
) -> tuple[tuple[Any, ...], tuple[Image | None, ...]]:
    """Returns the arrays for one view's results, and a view or None for each of `_ARRAYS`."""
    arrays, views = zip(
        *[
            call.result(getattr(out, name, None), layout, "float32")
            for name, layout in zip(_ARRAYS, layouts, strict=False)
        ],
        strict=True,
    )
    return arrays, views + _NO_VIEWS[len(views) :]


def _match_rectified(cache: Cache, fixed: _Arguments, left: Any, right: Any, out: Any) -> Any:
    call = Call("left", left, fixed.device)
    left_view = call.image("left", left, fixed.order, fixed.channels_first)
    right_view = call.image("right", right, fixed.order, fixed.channels_first)
    if out is not None:
        _check_out(out, fixed)
    layouts = _result_layouts(left.shape, fixed.channels_first)
    count = len(_ARRAYS) if fixed.planes else 2
    with_slopes = fixed.calibration is not None and not fixed.planes  # for the cloud's normals
    arrays, views = _outputs(call, layouts[: count + with_slopes], out)
    right_arrays: tuple[Any, ...] = ()
    right_views: tuple[Image | None, ...] = _NO_VIEWS
    if fixed.both_views:
        right_arrays, right_views = _outputs(call, layouts[:count], out and out.right)
    worker = call.worker(cache, _native.create_stereo, fixed.options, fixed.timing)
    worker.compute(left_view, right_view, views, right_views)
    arrays, right_arrays = call.finish((arrays, right_arrays))
    of_right = StereoResult(*right_arrays) if right_arrays else None
    return out or StereoResult(**dict(zip(_ARRAYS, arrays, strict=False)), right=of_right)


def _match(cache: Cache, fixed: _Arguments, left: Any, right: Any, out: Any) -> Any:
    if fixed.calibration is None:
        return _match_rectified(cache, fixed, left, right, out)
    locate("left", left)
    height, width = _result_layouts(left.shape, fixed.channels_first)[0].shape[-2:]
    calibration, seen = fixed.calibration.fit(width, height), [None, None]
    if calibration.raw:
        left, right, *seen = rectify(
            left,
            right,
            fixed.calibration,
            return_valid=True,
            channels_first=fixed.channels_first,
            device=fixed.device,
        )
    result = _match_rectified(cache, fixed, left, right, out)
    if calibration.raw:
        manner = _is_dense(fixed.options), fixed.channels_first
        other = result.right and reject_unseen(result.right, seen[1], *manner)
        result = replace(reject_unseen(result, seen[0], *manner), right=other)
    origin = Origin(fixed.order, fixed.channels_first, seen[0])
    return replace(result, calibration=calibration, image=left, _origin=origin)


@functools.lru_cache(maxsize=64)
def _is_dense(options: _native.Options) -> bool:
    return bool(_TABLE.values(options)["dense"])


@untraced
def stereo(
    left: Array,
    right: Array,
    max_disparity: int | None = None,
    min_disparity: int = 0,
    preset: str = "balanced",
    *,
    calibration: Calibration | None = None,
    planes: bool = False,
    both_views: bool = False,
    order: Order = "rgb",
    channels_first: bool = False,
    device: object = None,
    out: StereoResult[Array] | None = None,
    **settings: Value,
) -> StereoResult[Array]:
    """Finds the disparity of each pixel of a pair, which must be rectified or calibrated.

    A swapped or unrectified pair raises no error, but few of its pixels are `valid`.

    Args:
        left: A NumPy, PyTorch, CuPy or JAX array of uint8, uint16 or float32, with any strides.
            Its shape is (H, W), (H, W, C) or (N, H, W, C), with 1, 3 or 4 channels.
        right: The right camera's image or images, of the same size, type and device.
        max_disparity: The greatest disparity to search. By default it is the calibration's
            bound, or else is found for each pair.
        min_disparity: The least, which may be negative.
        preset: One of `STEREO_PRESETS`.
        calibration: Gives the result its `depth`, `points` and `write_cloud`. If it is of raw
            cameras, the pair is rectified first.
        planes: Whether to return slopes and normals too.
        both_views: Whether to return the right view's results too.
        order: The order of the colour channels. Alpha comes last.
        channels_first: Whether images, slopes and normals are (C, H, W) or (N, C, H, W).
        device: "cpu", "cuda" or "cuda:N", or a `torch.device`. By default, the work runs where
            the arrays are. Host arrays can be sent through a GPU.
        out: An earlier result, whose arrays are written again.
        **settings: Changes to the preset; `STEREO_SETTINGS` describes them. With `dense=False`,
            pixels that are not valid are NaN.

    Returns:
        The results for the left image, in arrays of the type and on the device of `left`. Work on
        PyTorch and CuPy arrays in GPU memory is queued on the current stream, and not waited for.

    Raises:
        TypeError: An argument is of the wrong type, or names no setting.
        ValueError: A shape, a device or a value is wrong.
        MemoryError: The working memory could not be had.
        RuntimeError: There is no such GPU, or it failed.
    """
    check_order(order)
    options = _TABLE.resolve(
        preset, settings | _range_settings(max_disparity, min_disparity, calibration)
    )
    fixed = _Arguments(
        options,
        False,
        bool(planes),
        bool(both_views),
        order,
        bool(channels_first),
        device,
        calibration,
    )
    result: StereoResult[Array] = _match(shared_cache, fixed, left, right, out)
    return result


class StereoMatcher(Estimator):
    """Matches pairs with fixed arguments, and keeps its working memory between calls.

    It can be pickled, and shared between threads, each of which gets its own working memory and
    timings. It starts no GPU until it is called.

    Args:
        preset: As for `stereo`, like every other argument but the next.
        timing: Whether to fill `timings`. That is slower, and makes each call wait for the GPU.
    """

    def __init__(
        self,
        preset: str = "balanced",
        *,
        max_disparity: int | None = None,
        min_disparity: int = 0,
        calibration: Calibration | None = None,
        planes: bool = False,
        both_views: bool = False,
        order: Order = "rgb",
        channels_first: bool = False,
        device: object = None,
        timing: bool = False,
        **settings: Value,
    ) -> None:
        check_order(order)
        super().__init__(
            _TABLE,
            preset,
            settings | _range_settings(max_disparity, min_disparity, calibration),
            calibration=calibration,
            planes=planes,
            both_views=both_views,
            order=order,
            channels_first=channels_first,
            device=device,
            timing=timing,
        )
        switches = bool(timing), bool(planes), bool(both_views)
        self._fixed = _Arguments(
            self._options, *switches, order, bool(channels_first), device, calibration
        )
        # Settings that contradict each other fail here, not at the first call.
        _native.create_stereo(_native.Context(None, 0, 1), self._options, False)

    @untraced
    def __call__(
        self, left: Array, right: Array, *, out: StereoResult[Array] | None = None
    ) -> StereoResult[Array]:
        """Matches a pair or a batch, as `stereo` does."""
        result: StereoResult[Array] = _match(self._cache, self._fixed, left, right, out)
        return result
