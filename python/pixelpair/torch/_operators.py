"""What the custom operators share. Each takes tensors by position, and the rest by keyword."""

from typing import Any

import numpy
import torch
from torch import Tensor


def widened(name: str, tensor: Tensor) -> Tensor:
    """Returns a tensor as it is, or as float32 if it has half precision."""
    if not isinstance(tensor, Tensor):
        raise TypeError(f"{name} must be a tensor, not {type(tensor).__name__}")
    if torch.autograd.forward_ad.unpack_dual(tensor).tangent is not None:
        raise TypeError(f"{name} has a forward-mode gradient, which would be lost")
    return tensor.float() if tensor.dtype in (torch.float16, torch.bfloat16) else tensor


def as_tensor(name: str, value: Any, dtype: torch.dtype | None = None) -> Tensor:
    """Returns a tensor of floats widened, or else one of `dtype`. Plain numbers go to the host."""
    if isinstance(value, Tensor):
        return widened(name, value) if value.is_floating_point() else value.to(dtype=dtype)
    if _holds_gradient(value):
        raise TypeError(f"{name} holds a tensor that requires a gradient; join it with torch.stack")
    if isinstance(value, numpy.ndarray):
        value = value.copy()  # PyTorch takes no negative strides, and nothing read-only
    return torch.as_tensor(value, dtype=dtype, device="cpu")


def _holds_gradient(value: object) -> bool:
    if isinstance(value, list | tuple):
        return any(_holds_gradient(entry) for entry in value)
    return isinstance(value, Tensor) and value.requires_grad


def with_mask(result: Tensor | tuple[Tensor, Tensor]) -> tuple[Tensor, Tensor]:
    """Adds an empty mask to a result that has none, as an operator's outputs are fixed."""
    return result if isinstance(result, tuple) else (result, result.new_empty(0, dtype=torch.bool))


def register_gradients(forward: Any, backward: Any) -> None:
    """Makes `backward` the gradient of `forward`, which returns a result and a mask.

    `backward` takes the result's gradient, the tensors of `forward`, whether each needs a gradient,
    and the keywords of `forward` but `return_valid`. It lists the gradients that are needed, with
    the type and device of the result's.
    """

    def save(ctx: Any, inputs: Any, keyword_only_inputs: dict[str, Any], output: Any) -> None:
        ctx.save_for_backward(*inputs)
        ctx.set_materialize_grads(False)  # or the mask would get an array of zeros
        ctx.keywords = {k: v for k, v in keyword_only_inputs.items() if k != "return_valid"}

    def differentiate(ctx: Any, incoming: Tensor | None, _: None) -> tuple[Tensor | None, ...]:
        inputs, needed = ctx.saved_tensors, list(ctx.needs_input_grad)
        if incoming is None:
            return (None,) * len(inputs)
        found = iter(backward(incoming, *inputs, needed, **ctx.keywords))
        return tuple(
            next(found).to(tensor) if need else None
            for tensor, need in zip(inputs, needed, strict=True)
        )

    def fake_backward(incoming: Tensor, *arguments: Any, **_: object) -> list[Tensor]:
        *inputs, needed = arguments
        return [incoming.new_empty(t.shape) for t, need in zip(inputs, needed, strict=True) if need]

    forward.register_autograd(differentiate, setup_context=save)
    backward.register_fake(fake_backward)
