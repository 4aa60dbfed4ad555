"""What differs between array libraries. None is imported until one of its arrays turns up."""

import functools
import importlib
import sys
from collections.abc import Callable
from typing import Any, NamedTuple, ParamSpec, TypeVar

import numpy

from ._native import Context, advise_huge_pages

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")

_DLPACK_DEFAULT_STREAM = 1


class Framework:
    """An array library. The base class serves NumPy."""

    name = "NumPy"

    def gpu(self, array: Any) -> int | None:
        """Returns the index of the CUDA device that holds `array`, or None for host memory."""
        return None

    def stream(self, gpu: int) -> int:
        """Returns the CUDA stream to queue work on."""
        return 0

    def export(self, array: Any) -> object:
        """Returns a DLPack capsule, or an object that gives one, ready to use on that stream."""
        return array

    def prepare_output(self, array: Any) -> None:
        """Checks that the caller's array may be overwritten."""
        if not array.flags.writeable:
            raise ValueError("out is read-only")

    def empty(self, like: Any, shape: tuple[int, ...], dtype: str) -> Any:
        """Allocates an array on the device of `like`."""
        return numpy.empty(shape, dtype)

    def broadcast(self, array: Any, shape: tuple[int, ...]) -> Any:
        """Repeats `array` along its axes of size 1. NumPy hands CuPy's arrays on to CuPy."""
        return numpy.broadcast_to(array, shape)

    def fill_outside(self, array: Any, mask: Any, value: float) -> Any:
        """Returns `array` with `value` where `mask` is False: in place, if the library can."""
        numpy.copyto(array, value, where=~mask)
        return array

    def to_numpy(self, array: Any) -> Any:
        """Returns the array's values in host memory, once they are ready."""
        return numpy.asarray(array)

    def finish(self, results: Result, like: Any, context: Context) -> Result:
        """Returns `results`, arrays that `context` is still writing, safe for the library's use."""
        return results


class _Torch(Framework):
    name = "PyTorch"

    def __init__(self) -> None:
        self._torch = importlib.import_module("torch")
        self._to_dlpack = self._torch.utils.dlpack.to_dlpack
        self._forward_mode = self._torch.autograd.forward_ad

    def gpu(self, array: Any) -> int | None:
        index: int | None = array.get_device() if array.is_cuda else None
        return index

    def stream(self, gpu: int) -> int:
        # What Triton and torch.compile use; torch.cuda.current_stream takes microseconds.
        stream: int = self._torch._C._cuda_getCurrentRawStream(gpu)
        return stream

    def export(self, array: Any) -> object:
        if array.requires_grad and self._torch.is_grad_enabled():
            raise TypeError("it requires a gradient, which would be lost; detach() it first")
        forward = self._forward_mode
        if forward._current_level >= 0 and forward.unpack_dual(array).tangent is not None:
            raise TypeError("it has a forward-mode gradient, which would be lost")
        if array.is_neg():
            raise TypeError("DLPack would lose its sign; resolve_neg() it first")
        # Unlike __dlpack__, this takes tensors on any device, not only the current one.
        return self._to_dlpack(array)

    def prepare_output(self, array: Any) -> None:
        # Lets autograd notice that a tensor which it saved has changed.
        self._torch.autograd.graph.increment_version(array)

    def empty(self, like: Any, shape: tuple[int, ...], dtype: str) -> Any:
        # PyTorch parses the size sooner as a keyword.
        array = like.new_empty(size=shape, dtype=getattr(self._torch, dtype))
        if array.is_cpu:
            advise_huge_pages(array.data_ptr(), array.nbytes)
        return array

    def broadcast(self, array: Any, shape: tuple[int, ...]) -> Any:
        return array.expand(shape)

    def fill_outside(self, array: Any, mask: Any, value: float) -> Any:
        return array.masked_fill_(~mask, value)

    def to_numpy(self, array: Any) -> Any:
        return (array.float() if array.dtype == self._torch.bfloat16 else array).numpy(force=True)


class _CuPy(Framework):
    name = "CuPy"

    def __init__(self) -> None:
        self._cupy = importlib.import_module("cupy")

    def gpu(self, array: Any) -> int | None:
        return int(array.device.id)

    def stream(self, gpu: int) -> int:
        return int(self._cupy.cuda.get_current_stream(gpu).ptr)

    def export(self, array: Any) -> object:
        return array.__dlpack__(stream=-1)  # the work stays on its stream: nothing to order

    def prepare_output(self, array: Any) -> None:
        pass

    def empty(self, like: Any, shape: tuple[int, ...], dtype: str) -> Any:
        with like.device:
            return self._cupy.empty(shape, dtype)

    def to_numpy(self, array: Any) -> Any:
        return array.get()


class _Queued(NamedTuple):
    """An array that is ready after the work of `context`. It tells the stream that takes it so."""

    array: Any
    context: Context

    def __dlpack__(self, *, stream: int) -> object:
        self.context.hand_over(stream)
        return self.array.__dlpack__(stream=stream)

    def __dlpack_device__(self) -> object:
        return self.array.__dlpack_device__()


class _Jax(Framework):
    """JAX lends no stream, so work goes on CUDA's default one, and DLPack orders the two."""

    name = "JAX"

    def __init__(self) -> None:
        self._jax = importlib.import_module("jax")
        self._zeros_on = functools.cache(self._compile_zeros)
        self._token_on = functools.cache(lambda device: self._zeros_on(device)((1,), "uint8"))
        self._copy = self._jax.jit(functools.partial(self._jax.tree.map, self._jax.numpy.copy))

    def _compile_zeros(self, device: Any) -> Any:
        """Uncompiled, it would take several of the few computations that JAX lets be in flight."""
        place = self._jax.sharding.SingleDeviceSharding(device)
        return self._jax.jit(self._jax.numpy.zeros, static_argnums=(0, 1), out_shardings=place)

    def gpu(self, array: Any) -> int | None:
        if isinstance(array, self._jax.core.Tracer):
            raise TypeError("it is being traced; inside jax.jit, use jax.pure_callback")
        device_type, index = array.__dlpack_device__()
        return int(index) if device_type.name == "kDLCUDA" else None

    def export(self, array: Any) -> object:
        if self.gpu(array) is None:
            return array.block_until_ready().__dlpack__()
        return array.__dlpack__(stream=_DLPACK_DEFAULT_STREAM)

    def prepare_output(self, array: Any) -> None:
        raise TypeError("out cannot be a JAX array, as those are immutable")

    def empty(self, like: Any, shape: tuple[int, ...], dtype: str) -> Any:
        (device,) = like.devices()
        with self._jax.core.eval_context():  # a real array, even while jax.jit traces
            return self._zeros_on(device)(shape, dtype)

    def broadcast(self, array: Any, shape: tuple[int, ...]) -> Any:
        return self._jax.numpy.broadcast_to(array, shape)

    def fill_outside(self, array: Any, mask: Any, value: float) -> Any:
        return self._jax.numpy.where(mask, array, value)

    def finish(self, results: Result, like: Any, context: Context) -> Result:
        """Has JAX copy the results, along with a token that is ready only after the call.

        That puts all its later work behind the call, so the inputs may be dropped or donated.
        """
        if self.gpu(like) is None:
            return results
        (device,) = like.devices()
        with self._jax.core.eval_context():
            token = self._jax.dlpack.from_dlpack(_Queued(self._token_on(device), context))
            copies: Result = self._copy((results, token))[0]
        return copies


_BY_PACKAGE = {"numpy": Framework, "torch": _Torch, "cupy": _CuPy, "jax": _Jax, "jaxlib": _Jax}


@functools.lru_cache(maxsize=64)
def framework_of(array_type: type) -> Framework | None:
    """Finds the library of an array type, which may be a subclass of the library's own."""
    for base in array_type.__mro__:
        framework = _BY_PACKAGE.get(base.__module__.partition(".")[0])
        if framework and hasattr(base, "__dlpack__"):
            return framework()
    return None


def untraced(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """Keeps torch.compile out of an operation, whose streams and pointers it cannot follow."""

    @functools.wraps(function)
    def wrapper(*args: Parameters.args, **kwargs: Parameters.kwargs) -> Result:
        compiler = sys.modules.get("torch.compiler")
        chosen = compiler.disable(function) if compiler and compiler.is_compiling() else function
        return chosen(*args, **kwargs)

    return wrapper


def differentiable(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """Is `untraced`, and hands tensors in training to the namesake in `pixelpair.torch`."""

    @untraced
    @functools.wraps(function)
    def route(*args: Parameters.args, **kwargs: Parameters.kwargs) -> Result:
        torch = sys.modules.get("torch")
        if not (torch and _in_training(torch, (*args, *kwargs.values()))):
            return function(*args, **kwargs)
        for name in ("out", "device"):
            if kwargs.pop(name, None) is not None:
                raise TypeError(
                    f"{name} cannot be given with a tensor that requires a gradient or has half "
                    "precision"
                )
        operators = importlib.import_module(".torch", __package__)
        operator: Callable[..., Result] = getattr(operators, function.__name__)
        return operator(*args, **{"channels_first": False, **kwargs})

    return route


def _in_training(torch: Any, values: tuple[Any, ...]) -> bool:
    """Whether any is a tensor that needs a gradient, or has the half precision of autocast."""
    tensor = torch.Tensor
    for value in values:
        if isinstance(value, tensor) and (
            (value.requires_grad and torch.is_grad_enabled())
            or (value.itemsize == 2 and value.is_floating_point())
        ):
            return True
    return False
