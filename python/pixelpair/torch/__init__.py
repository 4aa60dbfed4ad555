"""PyTorch operators with gradients, which work under `torch.compile`, CUDA graphs and autocast.

As elsewhere in PyTorch, channels come first by default. Half-precision tensors are widened to
float32, and so is the result.
"""

from ._depth import depth_to_flow
from ._jpeg import RandomJPEG, jpeg_distort
from ._warp import warp

__all__ = ["RandomJPEG", "depth_to_flow", "jpeg_distort", "warp"]
