"""Importing, threads and forks."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from python_support import assert_same_bits, run_python, shifted_pair

import pixelpair


def test_work_on_the_cpu_loads_no_framework_and_no_driver():
    printed = run_python("""
        import numpy, pixelpair
        pixelpair.FlowEstimator(device="cuda")
        pixelpair.flow(*numpy.zeros((2, 20, 30), numpy.uint8))
        print({"torch", "cupy", "jax"} & sys.modules.keys())
        print("libcuda" in open("/proc/self/maps").read())
    """)
    assert printed.split() == ["set()", "False"]


def test_the_thread_count_changes_no_bit():
    pair = shifted_pair(240, 320)
    assert pixelpair.get_threads() == min(len(os.sched_getaffinity(0)), 256)
    wanted = pixelpair.flow(*pair)
    for count in (1, 3, 8):
        pixelpair.set_threads(count)
        assert pixelpair.get_threads() == count
        assert_same_bits(pixelpair.flow(*pair), wanted)


def test_the_baseline_instruction_set_changes_no_bit(expected):
    code = """
        import pixelpair, python_support
        flow = pixelpair.flow(*python_support.shifted_pair())
        print(pixelpair.instruction_set(), flow.tobytes().hex())
    """
    assert run_python(code, PIXELPAIR_ISA="baseline") == f"baseline {expected.tobytes().hex()}"


def test_threads_can_share_an_estimator_and_the_function():
    pairs = [shifted_pair(60 + 9 * seed, 100, seed=seed) for seed in range(4)] * 8
    wanted = [pixelpair.flow(*pair) for pair in pairs]
    for estimate in (pixelpair.flow, pixelpair.FlowEstimator()):
        with ThreadPoolExecutor(4) as pool:
            flows = pool.map(estimate, *zip(*pairs, strict=True))
        for flow, serial in zip(flows, wanted, strict=True):
            assert_same_bits(flow, serial)


@pytest.mark.parametrize("parent_device", ["cpu", "cuda"])
def test_forked_children_work_after_the_parent_has(parent_device, request):
    if parent_device == "cuda":
        request.getfixturevalue("gpu")
    printed = run_python(f"""
        import multiprocessing, pixelpair, python_support
        pair = python_support.shifted_pair(240, 320)
        pixelpair.set_threads(4)
        estimator = pixelpair.FlowEstimator()
        estimator(*pair)
        wanted = pixelpair.flow(*pair, device="{parent_device}")

        def child(_):
            at_first = pixelpair.get_threads()
            flows = [pixelpair.flow(*pair), estimator(*pair)]
            pixelpair.set_threads(4)  # finds the parent's pool, whose threads are gone
            flows += [pixelpair.flow(*pair), estimator(*pair)]
            pixelpair.clear_cache()
            return at_first, all((flow == wanted).all() for flow in flows)

        with multiprocessing.get_context("fork").Pool(2) as pool:
            print(pool.map(child, range(1)), pixelpair.get_threads())
    """)
    assert printed == "[(1, True)] 4"


def test_data_loader_workers_use_one_thread_each():
    pytest.importorskip("torch")
    printed = run_python("""
        import pixelpair, python_support, torch
        pair = [torch.tensor(image) for image in python_support.shifted_pair(240, 320)]
        estimator = pixelpair.FlowEstimator()
        wanted = estimator(*pair)
        loader = torch.utils.data.DataLoader(
            [pair] * 4, batch_size=None, num_workers=2, multiprocessing_context="fork",
            collate_fn=lambda pair: (pixelpair.get_threads(), estimator(*pair)))
        print([(threads, torch.equal(flow, wanted)) for threads, flow in loader])
    """)
    assert printed == str([(1, True)] * 4)
