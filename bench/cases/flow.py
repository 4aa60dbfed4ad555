"""Optical flow, beside OpenCV's DIS on the CPU and NVIDIA's hardware engine on a GPU."""

from dataclasses import replace
from functools import cache, partial
from typing import Any

import cv2
import numpy as np
from peers import opencv

import pixelpair

from . import inputs
from .case import CUDA, FULL_HD, MEDIUM, SIZES, SMALL, TINY, Case, Peer, Size

SINTEL = Size(1024, 436)
COMMAND = "flow {0} {1} -o flow.flo"
BATCH = 64

# Each preset's target over OpenCV, and the hardware engine's level that it is compared with.
# Then its target in milliseconds on an H100, at 1024x436 and 1920x1080.
PRESETS = {
    "ultrafast": (3, "fast", 0.08, 0.12),
    "fast": (3, "fast", 0.12, 0.20),
    "balanced": (4, "medium", 0.25, 0.50),
    "best": (0.5, "slow", 0.58, 2.4),
}
PAIRS_A_SECOND = {"fast": 40_000, "balanced": 12_000}
# What the engine takes without this library, at the same two sizes.
ENGINE_LEVELS = {"fast": (0.35, 1.17), "medium": (0.51, 1.93), "slow": (1.16, 4.95)}

# One object for each shape, as `opencv.dis` asks.
dis_for = cache(lambda preset, shape: opencv.dis(preset))


def as_grey_bytes(frame: np.ndarray) -> np.ndarray:
    frame = opencv.as_bytes(frame)
    is_colour = frame.ndim == 3 and frame.shape[-1] > 1
    return cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY) if is_colour else frame


@cache
def dis(preset: str, directions: int = 1) -> Any:
    def call(first: np.ndarray, second: np.ndarray, *_: object) -> Any:
        if first.ndim == len("NHWC"):
            return list(map(call, first, second))
        pair, method = (as_grey_bytes(first), as_grey_bytes(second)), dis_for(preset, first.shape)
        return [method(*pair[::step]) for step in (1, -1)[:directions]]

    return call


@cache
def engine(level: str, **keywords: Any) -> Any:
    return partial(pixelpair.flow, engine="nvof", nvof_level=level, **keywords)


def peers(preset: str, target: float | None = None, **keywords: Any) -> tuple[Peer, ...]:
    """Every map but the flow needs both directions."""
    rival, level = opencv.DIS_RIVALS[preset], PRESETS[preset][1]
    return (
        Peer(f"DIS {rival}", dis(rival, 2 if "maps" in keywords else 1), target),
        Peer(f"nvof {level}", engine(level, **keywords), devices=(CUDA,)),
    )


def preset_case(preset: str) -> Case:
    target, _, *figures = PRESETS[preset]
    return Case(
        f"flow {preset}",
        partial(pixelpair.flow, preset=preset),
        "first second",
        peers(preset, target),
        f"{COMMAND} --preset {preset}",
        inputs.grey,
        sizes=SIZES,
        figures=dict(zip((SINTEL, FULL_HD), figures, strict=True)),
        process_figures={TINY: 30, SMALL: 30},
    )


def batch_cases(preset: str) -> list[Case]:
    few = replace(preset_case(preset), command=None, figures={})
    figures = {SINTEL: 1e3 * BATCH / PAIRS_A_SECOND[preset]}
    return [
        replace(few, name=f"flow {preset}, batch", count=16, sizes=(TINY, SMALL)),
        replace(few, name=f"flow {preset}, big batch", count=BATCH, sizes=(), figures=figures),
    ]


def engine_case(level: str) -> Case:
    return Case(
        f"flow nvof {level}",
        engine(level),
        "first second",
        command=f"{COMMAND} --engine nvof --nvof-level {level}",
        form=inputs.grey,
        sizes=SIZES if level == "medium" else (),
        devices=(CUDA,),
        figures=dict(zip((SINTEL, FULL_HD), ENGINE_LEVELS[level], strict=True)),
    )


def option(
    name: str, flags: str | None, keywords: dict[str, Any] | None = None, **fields: Any
) -> Case:
    """A variant of `balanced`, with the program's flags for it, if it has any."""
    keywords = keywords or {}
    shared = {key: keywords[key] for key in ("maps", "channels_first", "grid") if key in keywords}
    command = None if flags is None else f"{COMMAND} {flags}"
    call = partial(pixelpair.flow, **keywords)
    case = Case(f"flow {name}", call, "first second", peers("balanced", **shared), command)
    return replace(case, **{"form": inputs.grey, **fields})


def hinted(first: Any, second: Any, hint: Any, call: Any = pixelpair.flow) -> Any:
    return call(first, second, hint=hint)


def dis_along(clip: np.ndarray) -> Any:
    return dis("medium")(clip[:-1], clip[1:])


def sequence(name: str, call: Any, flags: str | None) -> Case:
    hardware = Peer("nvof medium", partial(pixelpair.flow_sequence, engine="nvof"), devices=(CUDA,))
    command = None if flags is None else f"flow {{0}} -o flows {flags}"
    rivals = Peer("DIS medium", dis_along), hardware
    return Case(f"flow {name}", call, "clip", rivals, command, sizes=(SMALL, MEDIUM))


def pushed(estimator: pixelpair.FlowEstimator, clip: Any) -> list[Any]:
    estimator.reset()
    return [estimator.push(frame) for frame in clip]


CASES = [
    *map(preset_case, PRESETS),
    *(case for preset in PAIRS_A_SECOND for case in batch_cases(preset)),
    *map(engine_case, ENGINE_LEVELS),
    option("RGB", "", form=None),
    option("RGBA", "", form=inputs.rgba),
    option("uint16", "", form=inputs.uint16),
    option("float32", "", form=inputs.float32),
    option("planar", None, {"channels_first": True}, form=inputs.planar),
    option("planar float32", None, {"channels_first": True}, form=inputs.planar_float32),
    option("strided", None, **inputs.STRIDED),
    option("colour matching", "--color on", {"color": True}, form=None),
    option("both directions", "--direction both", {"maps": ("flow", "backward_flow")}),
    option("confidence", "--confidence confidence.npy", {"maps": ("flow", "confidence")}),
    option("occlusion", "--occlusion occlusion.npy", {"maps": ("flow", "occlusion")}),
    option("grid 4", "--grid 4", {"grid": 4}),
    option("patches of 12", "--patch-size 12", {"patch_size": 12}),
    option(
        "hint",
        "--hint {2}",
        call=hinted,
        inputs="first second rigid_flow",
        peers=(
            Peer("DIS medium", dis("medium")),
            Peer("nvof medium", partial(hinted, call=engine("medium")), devices=(CUDA,)),
        ),
    ),
    option(
        "from and to the host",
        None,
        {"device": "cuda"},
        peers=(),
        sizes=(),
        devices=(CUDA,),
        library="numpy",
        figures={FULL_HD: 2},
    ),
    sequence("sequence", pixelpair.flow_sequence, ""),
    sequence(
        "temporal hints",
        partial(pixelpair.flow_sequence, temporal_hints=True),
        "--temporal-hints on",
    ),
    sequence("pushed frames", partial(pushed, pixelpair.FlowEstimator()), None),
]
