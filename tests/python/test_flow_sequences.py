"""Maps, grids, sequences and the hardware engine."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from python_support import SHIFT, assert_same_bits, median_error, texture

import pixelpair


def clip(count=5, height=64, width=96, seed=0):
    shifts = np.outer(range(count), SHIFT)
    return np.stack([texture(height, width, shift, seed) for shift in shifts])


def require_engine():
    try:
        return pixelpair.nvof_info()
    except RuntimeError as reason:
        pytest.skip(f"needs the hardware engine: {reason}")


def test_every_map_has_its_shape_type_and_meaning(library):
    first, second = texture(90, 131), texture(90, 131, (12, 0))
    arrays = map(library.from_numpy, (first, second))
    results = pixelpair.flow(*arrays, grid=2, maps=pixelpair.FLOW_MAPS)
    maps = dict(zip(pixelpair.FLOW_MAPS, map(library.to_numpy, results), strict=True))

    assert maps["flow"].shape == maps["backward_flow"].shape == (45, 66, 2)
    assert median_error(maps["flow"], (12, 0)) < 0.1
    assert median_error(maps["backward_flow"], (-12, 0)) < 0.1
    assert maps["occlusion"].dtype == bool
    assert maps["occlusion"][:, -5:].all()
    assert maps["backward_occlusion"][:, :5].all()
    assert maps["occlusion"][:, :55].mean() < 0.05
    assert maps["confidence"].shape == (45, 66)
    assert np.median(maps["backward_confidence"]) > 0.5
    assert maps["match"].shape == ()
    assert maps["match"] > 0.9


def test_maps_go_to_out_in_channels_first_order():
    frames = clip().transpose(0, 3, 1, 2)
    out = np.empty((4, 2, 16, 24), np.float32), np.empty((4, 16, 24), bool)
    hint = np.zeros((4, 2, 8, 12), np.float32)
    results = pixelpair.flow_sequence(
        frames,
        grid=4,
        hint=hint,
        hint_grid=8,
        maps=["flow", "occlusion"],
        channels_first=True,
        out=out,
    )
    assert all(result is given for result, given in zip(results, out, strict=True))
    assert median_error(out[0].transpose(0, 2, 3, 1)) < 0.2


@pytest.mark.parametrize("step", [1, 2])
def test_sequences_and_pushes_equal_pairs(library, step):
    frames = clip()
    expected = pixelpair.flow(frames[:-step], frames[step:])
    assert median_error(expected, np.multiply(SHIFT, step)) < 0.2
    whole = pixelpair.flow_sequence(library.from_numpy(frames), step=step)
    assert_same_bits(library.to_numpy(whole), expected)

    estimator = pixelpair.FlowEstimator(step=step)
    pushed = [estimator.push(library.from_numpy(frame)) for frame in frames[:3]]
    assert all(result is None for result in pushed[:step])
    assert_same_bits(library.to_numpy(pushed[2]), expected[2 - step])
    assert_same_bits(
        library.to_numpy(estimator.push(library.from_numpy(frames[3:]))), expected[-2:]
    )


def test_a_list_of_sequences_gives_a_list():
    clips = [clip(3), clip(1, 40, 50), clip(4, 70, 60)]
    flows = pixelpair.flow_sequence(clips, maps="backward_flow")
    assert [flow.shape for flow in flows] == [(2, 64, 96, 2), (0, 40, 50, 2), (3, 70, 60, 2)]
    assert_same_bits(flows[2], pixelpair.flow(clips[2][1:], clips[2][:-1]))


def test_a_sequence_survives_reused_memory_other_threads_and_other_calls():
    frames = clip(2)
    estimator = pixelpair.FlowEstimator(timing=True)
    buffer = frames[0].copy()
    estimator.push(buffer)
    buffer[:] = frames[1]
    estimator.sequence(clip(3, 30, 30))
    pixelpair.set_threads(1)
    with ThreadPoolExecutor(1) as pool:
        assert_same_bits(pool.submit(estimator.push, buffer).result(), pixelpair.flow(*frames))
    assert "search" in {timing.stage for timing in estimator.timings}
    assert pickle.loads(pickle.dumps(estimator)).push(buffer) is None


def test_another_size_needs_a_reset():
    estimator = pixelpair.FlowEstimator()
    estimator.push(texture(40, 40))
    with pytest.raises(ValueError, match=r"50x40 uint8 .* 40x40 uint8; reset"):
        estimator.push(texture(40, 50))
    estimator.reset()
    assert estimator.push(texture(40, 50)) is None


def test_the_match_finds_a_scene_cut():
    frames = np.concatenate([clip(2, 200, 300), clip(2, 200, 300, seed=1)])
    cuts = pixelpair.flow_sequence(frames, maps="match") < pixelpair.SCENE_CUT
    assert cuts.tolist() == [False, True, False]


@pytest.mark.parametrize(
    ("keywords", "error", "cause"),
    [
        ({"maps": "flows"}, ValueError, "backward_flow"),
        ({"maps": ()}, ValueError, "some of"),
        ({"maps": None}, TypeError, "tuple of names"),
        ({"maps": ("flow",), "out": np.empty((96, 128, 2))}, TypeError, "tuple of 1"),
        ({"maps": "occlusion", "out": np.empty((96, 128), np.uint8)}, TypeError, "bool"),
        ({"grid": 3}, ValueError, "1, 2, 4 or 8"),
        ({"grid": True}, TypeError, "integer"),
        ({"step": 2}, TypeError, "flow_sequence"),
        ({"engine": "nvof"}, ValueError, "needs a CUDA device"),
    ],
)
def test_bad_arguments_name_their_cause(pair, keywords, error, cause):
    with pytest.raises(error, match=cause):
        pixelpair.flow(*pair, **keywords)


def test_one_image_is_no_sequence(pair):
    with pytest.raises(ValueError, match="4 dimensions"):
        pixelpair.flow_sequence(pair[0])


def test_the_hardware_engine_takes_host_arrays():
    assert 4 in require_engine().grids
    flows = pixelpair.flow_sequence(clip(), engine="nvof", device="cuda", grid=4)
    assert flows.shape == (4, 16, 24, 2)
    assert median_error(flows) < 0.5


def test_the_hardware_engine_keeps_to_the_stream(torch_on_gpu):
    require_engine()
    torch = torch_on_gpu
    frames = torch.tensor(clip(3), device="cuda")
    expected = pixelpair.flow_sequence(frames, engine="nvof").cpu()
    estimator = pixelpair.FlowEstimator(engine="nvof")
    estimator.push(frames[:2])
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(100_000_000)
        assert torch.equal(estimator.push(frames[2].clone()).cpu(), expected[1])


@pytest.mark.parametrize("engine", ["dis", "nvof"])
def test_what_cannot_be_captured_is_refused(torch_on_gpu, engine):
    require_engine()
    torch = torch_on_gpu
    frames = torch.tensor(clip(2), device="cuda")
    estimator = pixelpair.FlowEstimator(engine=engine)
    with torch.cuda.graph(torch.cuda.CUDAGraph()), pytest.raises(ValueError, match="captured"):
        estimator.push(frames) if engine == "dis" else estimator(*frames)
