"""Bad arguments raise an error that names the cause."""

import numpy as np
import pytest
from python_support import assert_same_bits

import pixelpair

GREY = np.zeros((20, 30), np.uint8)
FIELD = np.zeros((20, 30, 2), np.float32)


def zeros(*shape, dtype=np.uint8):
    return np.zeros(shape, dtype)


def both(array):
    return {"first": array, "second": array}


CASES = {
    "list": ({"first": [[0]]}, TypeError, "first must be a NumPy, .* array, not list"),
    "none": ({"second": None}, TypeError, "second must be .* not NoneType"),
    "float64": (both(zeros(20, 30, dtype=float)), TypeError, "float64.*uint8, uint16 or float32"),
    "objects": (both(zeros(20, 30, dtype=object)), TypeError, "first, an array of object"),
    "big-endian": (both(zeros(20, 30, dtype=">u2")), TypeError, "byte order"),
    "mixed-types": ({"second": zeros(20, 30, dtype=np.uint16)}, ValueError, "uint8.*uint16"),
    "sizes": ({"second": zeros(21, 30)}, ValueError, "30x20.*30x21"),
    "batches": ({"second": zeros(2, 20, 30, 1)}, ValueError, "batch sizes differ"),
    "no-pixels": (both(zeros(0, 30)), ValueError, "at least 1x1"),
    "too-wide": (both(zeros(1, 40000)), ValueError, "past the limit"),
    "vector": (both(zeros(30)), ValueError, r"\(H, W\), \(H, W, C\) or \(N, H, W, C\)"),
    "grey-batch": (both(zeros(8, 20, 30)), ValueError, "batch of grey images"),
    "channels-first": (both(zeros(2, 3, 20, 30)), ValueError, "pass channels_first=True"),
    "channels-last": (
        {**both(zeros(20, 30, 3)), "channels_first": True},
        ValueError,
        "pass channels_first=False",
    ),
    "hint-shape": ({"hint": FIELD[1:]}, ValueError, r"hint has shape .* must be \(20, 30, 2\)"),
    "hint-type": ({"hint": FIELD.astype(np.uint8)}, TypeError, "hint .*uint8.*float32"),
    "out-shape": ({"out": FIELD[1:]}, ValueError, r"out has shape .* must be \(20, 30, 2\)"),
    "out-type": ({"out": FIELD.astype(np.uint8)}, TypeError, "out .*uint8.*float32"),
    "out-read-only": ({"out": np.broadcast_to(FIELD, FIELD.shape)}, ValueError, "read-only"),
    "preset": ({"preset": "medium"}, ValueError, 'balanced.*not "medium"'),
    "preset-type": ({"preset": 2}, TypeError, "preset must be a string"),
    "order": ({"order": "gbr"}, ValueError, "order must be"),
    "device": ({"device": "gpu"}, ValueError, "device must be"),
    "setting-name": ({"patchsize": 8}, TypeError, "unknown setting 'patchsize'.*patch_size"),
    "setting-type": ({"patch_size": 8.5}, TypeError, "patch_size must be an integer"),
    "setting-value": ({"patch_size": 1000}, ValueError, "patch_size must be"),
    "range": ({"value_range": (1, 0)}, ValueError, "value_range must be"),
}


@pytest.mark.parametrize(("changes", "error", "message"), CASES.values(), ids=CASES)
def test_a_bad_argument_is_named(changes, error, message):
    with pytest.raises(error, match=message):
        pixelpair.flow(**(both(GREY) | changes))


@pytest.mark.parametrize(
    "arguments", [{"preset": "medium"}, {"device": "gpu"}, {"order": "gbr"}, {"patch_size": 9}]
)
def test_an_estimator_checks_its_arguments_before_its_first_call(arguments):
    with pytest.raises(ValueError, match=next(iter(arguments))):
        pixelpair.FlowEstimator(**arguments)


def test_a_failed_call_writes_nothing_and_spoils_no_later_call(pair, expected):
    out = np.full_like(expected, 7)
    with pytest.raises(ValueError, match="sizes differ"):
        pixelpair.flow(pair[0], pair[1][1:], out=out)
    assert (out == 7).all()
    assert_same_bits(pixelpair.flow(*pair, out=out), expected)


def test_a_missing_gpu_is_explained(pair):
    with pytest.raises(RuntimeError, match="CUDA"):
        pixelpair.flow(*pair, device="cuda:99")


@pytest.mark.parametrize(
    ("count", "error"), [(-1, ValueError), (257, ValueError), ("2", TypeError)]
)
def test_a_bad_thread_count_is_refused(count, error):
    with pytest.raises(error, match="thread count"):
        pixelpair.set_threads(count)
