"""Recovers depth and camera motion from two views, by making one from the other.

Depth and pose give a flow, the flow warps the second view, and the loss compares that with the
first. Each step compresses the synthesised view at a random JPEG quality.

    python examples/view_synthesis.py [cpu|cuda]
"""

import sys

import torch
from torch.nn.functional import interpolate

import pixelpair
from pixelpair.torch import RandomJPEG, depth_to_flow, warp

STEPS = 300
SIZE = (72, 128)
GRIDS = [(2, 3), (5, 8), (18, 32)]  # depth is their sum: the coarse ones guide the fine ones

device = sys.argv[1] if len(sys.argv) > 1 else "cpu"
torch.manual_seed(0)

truth = pixelpair.render_scene(*SIZE[::-1])
first, second = (
    torch.tensor(image, device=device).permute(2, 0, 1) / 255
    for image in (truth.first, truth.right)
)

grids = [torch.zeros(1, 1, *grid, device=device, requires_grad=True) for grid in GRIDS]
# In truth the camera steps to the right and does not turn. This guess is 1 degree off.
rotation = torch.full((3,), 0.01, device=device, requires_grad=True)
translation = torch.zeros(3, device=device, requires_grad=True)
rates = [(grids, 2e-2), ([translation], 2e-3), ([rotation], 5e-4)]
optimizer = torch.optim.Adam([{"params": tensors, "lr": rate} for tensors, rate in rates])
schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, STEPS)
compress = RandomJPEG(quality=(60, 95))

for step in range(STEPS + 1):
    depth = sum(interpolate(grid, SIZE, mode="bilinear") for grid in grids)[0, 0].exp()
    flow, _ = depth_to_flow(
        depth, truth.calibration.intrinsics, rotation, translation, return_valid=True
    )
    warped, inside = warp(second, flow, return_valid=True)
    loss = ((compress(warped) - first).abs() * inside).mean()
    if step % 50 == 0:
        print(f"step {step}: loss {loss.item():.4f}")
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    schedule.step()

# Two views tell nothing of the scale, so the errors leave it out.
ratio = depth.detach().cpu() / torch.tensor(truth.depth)
heading = (-translation[0] / translation.norm()).acos()
print(f"median error of depth: {100 * (ratio / ratio.median() - 1).abs().median():.1f}%")
print(f"error of the heading: {heading.rad2deg().item():.1f} degrees")
print(f"error of the rotation: {rotation.norm().rad2deg().item():.2f} degrees")
