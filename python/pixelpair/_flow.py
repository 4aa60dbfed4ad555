"""Dense optical flow."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

from . import _native
from ._arrays import Array, Call
from ._cache import Cache, shared_cache
from ._estimator import Estimator
from ._frameworks import untraced
from ._layouts import Order, check_order, field_layout
from ._settings import Setting, Table, Value

FLOW_PRESETS: tuple[str, ...] = _native.FLOW_PRESETS
"""The names that `preset` takes."""

_TABLE = Table(_native.flow_options, FLOW_PRESETS[0])

FLOW_SETTINGS: Mapping[str, Setting] = MappingProxyType(_TABLE.describe())
"""The keyword arguments that override a preset's settings, by name."""


def _estimate(
    cache: Cache,
    options: _native.Options,
    timing: bool,
    order: Order,
    channels_first: bool,
    device: object,
    first: Any,
    second: Any,
    hint: Any,
    out: Any,
) -> Any:
    call = Call("first", first, device)
    first_view = call.image("first", first, order, channels_first)
    second_view = call.image("second", second, order, channels_first)
    layout = field_layout(first.shape, channels_first)
    hint_view = None if hint is None else call.shaped("hint", hint, layout, "float32")
    result, result_view = call.result(out, layout, "float32")
    worker = call.worker(cache, _native.create_flow, options, timing)
    worker.compute(first_view, second_view, hint_view, result_view)
    call.finish()
    return result


@untraced
def flow(
    first: Array,
    second: Array,
    preset: str = "balanced",
    *,
    hint: Array | None = None,
    order: Order = "rgb",
    channels_first: bool = False,
    device: object = None,
    out: Array | None = None,
    **settings: Value,
) -> Array:
    """Estimates where each pixel of `first` went.

    The flow is forward: `first(p) ≈ second(p + flow(p))`.

    Args:
        first: A NumPy, PyTorch, CuPy or JAX array of uint8, uint16 or float32, with any strides.
            Its shape is (H, W), (H, W, C) or (N, H, W, C), with 1, 3 or 4 channels.
        second: The next frame or frames, of the same size, type and device.
        preset: One of `FLOW_PRESETS`.
        hint: A flow to start from, shaped like the result. Non-finite vectors mean "unknown".
        order: The order of the colour channels. Alpha comes last.
        channels_first: Whether images and flows are (C, H, W) or (N, C, H, W).
        device: "cpu", "cuda" or "cuda:N", or a `torch.device`. By default, the work runs where
            the arrays are. Host arrays can be sent through a GPU.
        out: An array to write the result to. It may be `hint`.
        **settings: Changes to the preset; `FLOW_SETTINGS` describes them.

    Returns:
        The float32 flow in pixels, x then y, of shape (H, W, 2) or (N, H, W, 2), in an array of
        the type and on the device of `first`. Work on PyTorch and CuPy arrays in GPU memory is
        queued on the current stream, and not waited for.

    Raises:
        TypeError: An argument is of the wrong type, or names no setting.
        ValueError: A shape, a device or a value is wrong.
        MemoryError: The working memory could not be had.
        RuntimeError: There is no such GPU, or it failed.
    """
    check_order(order)
    options = _TABLE.resolve(preset, settings)
    result: Array = _estimate(
        shared_cache, options, False, order, bool(channels_first), device, first, second, hint, out
    )
    return result


class FlowEstimator(Estimator):
    """Estimates flow with fixed arguments, and keeps its working memory between calls.

    It can be pickled, and shared between threads, each of which gets its own working memory and
    timings. It starts no GPU until it is called.

    Args:
        preset: As for `flow`, like `order`, `channels_first`, `device` and the settings.
        timing: Whether to fill `timings`. That is slower, and makes each call wait for the GPU.
    """

    def __init__(
        self,
        preset: str = "balanced",
        *,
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
            settings,
            order=order,
            channels_first=channels_first,
            device=device,
            timing=timing,
        )
        self._fixed = (self._options, bool(timing), order, bool(channels_first), device)
        # Settings that contradict each other fail here, not at the first call.
        _native.create_flow(_native.Context(None, 0, 1), self._options, False)

    @untraced
    def __call__(
        self, first: Array, second: Array, *, hint: Array | None = None, out: Array | None = None
    ) -> Array:
        """Returns the flow from `first` to `second`, as `flow` does."""
        result: Array = _estimate(self._cache, *self._fixed, first, second, hint, out)
        return result
