"""Estimators, and the cache behind the plain functions."""

import pickle

import numpy as np
from python_support import assert_same_bits, shifted_pair

import pixelpair
from pixelpair._cache import CAPACITY, shared_cache


def test_an_estimator_gives_the_functions_bits_at_changing_sizes():
    estimator = pixelpair.FlowEstimator("fast", order="bgr", patch_size=12)
    for size in [(96, 128), (1, 1), (150, 33), (96, 128)]:
        pair = shifted_pair(*size)
        wanted = pixelpair.flow(*pair, "fast", order="bgr", patch_size=12)
        assert_same_bits(estimator(*pair), wanted)


def test_a_used_estimator_can_be_pickled(pair):
    planar = [np.moveaxis(image, -1, 0) for image in pair]
    estimator = pixelpair.FlowEstimator("fast", channels_first=True, value_range=(10, 200))
    wanted = estimator(*planar)
    copy = pickle.loads(pickle.dumps(estimator))
    assert copy.settings["value_range"] == (10, 200)
    assert repr(copy) == repr(estimator)
    assert_same_bits(copy(*planar), wanted)


def test_timings_come_on_request(pair, expected):
    plain, timed = pixelpair.FlowEstimator(), pixelpair.FlowEstimator(timing=True)
    assert_same_bits(plain(*pair), expected)
    assert_same_bits(timed(*pair), expected)
    assert plain.timings == []
    assert "search" in {timing.stage for timing in timed.timings}
    assert len({timing.level for timing in timed.timings}) > 1


def test_an_estimator_keeps_its_working_memory(pair):
    estimator = pixelpair.FlowEstimator()
    assert estimator.workspace_bytes == 0
    estimator(*pair)
    held = estimator.workspace_bytes
    estimator(*(image[:50] for image in pair))
    assert estimator.workspace_bytes == held > 0


def test_a_loop_of_plain_calls_uses_one_worker(pair):
    pixelpair.flow(*pair, patch_size=8)
    (worker,) = shared_cache.workers()
    for height in range(40, 60):
        pixelpair.flow(*(image[:height] for image in pair), patch_size=8)
    assert shared_cache.workers() == [worker]


def test_the_cache_is_bounded_and_keeps_what_is_in_use(pair):
    pixelpair.flow(*pair)
    (in_use,) = shared_cache.workers()
    for high in range(100, 100 + 3 * CAPACITY):
        pixelpair.flow(*pair, value_range=(0, high))
        pixelpair.flow(*pair)
    assert len(shared_cache.workers()) == CAPACITY
    assert in_use in shared_cache.workers()
    pixelpair.clear_cache()
    assert shared_cache.workers() == []
