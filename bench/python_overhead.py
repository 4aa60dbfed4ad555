"""Measures what the Python package adds to the C library, and the trip through a GPU.

A call's overhead is its time less that of the native call alone, on views made beforehand. On a
GPU, both are the time to queue the work on an idle stream.
"""

import importlib
import importlib.util
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

import pixelpair
from pixelpair import _arrays, _cache, _cameras, _layouts, _native

IMPORT_TIMER = """
import time, numpy
start = time.perf_counter()
import pixelpair
print(time.perf_counter() - start)
"""


def median_seconds(
    calls: list[Callable[[], object]], repeats: int, wait: Callable[[], object] = lambda: None
) -> list[float]:
    """Times the calls in turn, so that a busy machine slows them alike."""
    times: list[list[float]] = [[] for _ in calls]
    for _ in range(repeats):
        for call, samples in zip(calls, times, strict=True):
            wait()
            start = time.perf_counter()
            call()
            samples.append(time.perf_counter() - start)
    return [statistics.median(samples) for samples in times]


def report_overhead(name: str, convert: Callable[[Any], Any], wait: Callable[[], object]) -> None:
    first, second = map(convert, np.random.default_rng(0).integers(0, 256, (2, 16, 16), np.uint8))
    estimator = pixelpair.FlowEstimator()
    pixelpair.flow(first, second)
    worker = _cache.shared_cache.workers()[-1]
    call = _arrays.Call("first", first, None)
    views = [call.image("frame", frame, "rgb", False) for frame in (first, second)]
    _, result = call.result(None, _layouts.map_layout(first.shape, _native.Format.XY), "float32")
    maps = [result, *[None] * 6]
    native, plain, reused = median_seconds(
        [
            lambda: worker.compute(*views, None, maps),
            lambda: pixelpair.flow(first, second),
            lambda: estimator(first, second),
        ],
        3000,
        wait,
    )
    print(
        f"{name}: flow adds {(plain - native) * 1e6:.1f} us and FlowEstimator "
        f"{(reused - native) * 1e6:.1f} us to {native * 1e6:.1f} us"
    )
    report_geometry(name, convert, wait)


def report_geometry(name: str, convert: Callable[[Any], Any], wait: Callable[[], object]) -> None:
    depth, lens, turn, step, flow = (
        convert(np.ones(shape, np.float32))
        for shape in [(2, 8, 8), (2, 4), (2, 3), (2, 3), (2, 8, 8, 2)]
    )
    call = _cameras.CameraCall("depth", depth, "HW", None)
    cameras, worker = call.cameras((lens, None, turn, step), None), call.geometry()
    vectors, warped = call.write("HWC"), call.write()
    camera_options, warp_options = _native.camera_options(), _native.warp_options()
    seconds = median_seconds(
        [
            lambda: worker.depth_to_flow(call.lead, cameras, camera_options, vectors, None),
            lambda: pixelpair.depth_to_flow(depth, lens, turn, step),
            lambda: worker.warp(call.lead, vectors, warp_options, warped, None),
            lambda: pixelpair.warp(depth, flow),
        ],
        3000,
        wait,
    )
    for function, native, whole in [("depth_to_flow", *seconds[:2]), ("warp", *seconds[2:])]:
        print(f"{name}: {function} adds {(whole - native) * 1e6:.1f} us to {native * 1e6:.1f} us")


def report_round_trip() -> None:
    noise = np.random.default_rng(0).integers(0, 256, (1080, 1920), np.uint8)
    frames = [np.roll(noise, 2 * index, axis=1) for index in range(9)]
    calls: list[Callable[[], object]] = [
        lambda index=index: pixelpair.flow(frames[index], frames[index + 1], device="cuda")
        for index in range(8)
    ]
    seconds = statistics.median(median_seconds(calls, 15))
    print(f"1080p grey pair from NumPy through the GPU and back: {seconds * 1e3:.2f} ms")


def main() -> None:
    command = [sys.executable, "-c", IMPORT_TIMER]
    seconds = statistics.median(float(subprocess.check_output(command)) for _ in range(5))
    print(f"import, after NumPy: {seconds * 1e3:.1f} ms")
    report_overhead("NumPy", np.array, lambda: None)
    if not pixelpair.cuda_available():
        return
    print(pixelpair.cuda_devices()[0])
    report_round_trip()
    if importlib.util.find_spec("torch"):
        torch = importlib.import_module("torch")
        report_overhead("PyTorch", lambda a: torch.tensor(a).cuda(), torch.cuda.synchronize)
    if importlib.util.find_spec("cupy"):
        cupy = importlib.import_module("cupy")
        report_overhead("CuPy", cupy.asarray, cupy.cuda.runtime.deviceSynchronize)


if __name__ == "__main__":
    main()
