"""JPEG distortion beside Pillow, whose codec is libjpeg-turbo, and chroma subsampling."""

import io

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image
from python_support import texture
from skimage import data

from pixelpair import chroma_subsample, jpeg_distort


def round_trip(image, quality=50, subsampling="420", **options):
    file = io.BytesIO()
    if image.ndim == 3:
        options["subsampling"] = ":".join(subsampling)
    Image.fromarray(image).save(file, "JPEG", quality=int(quality), **options)
    return np.asarray(Image.open(file))


def noise(*shape, seed=0):
    return np.random.default_rng(seed).integers(0, 256, shape, np.uint8)


@pytest.mark.parametrize("subsampling", ["444", "422", "420"])
@pytest.mark.parametrize("photo", [data.astronaut, data.chelsea, data.coins])
def test_photos_equal_pillows(photo, subsampling):
    image = photo()
    for quality in (0, 1, 10, 50, 75, 95, 100):
        expected = round_trip(image, quality, subsampling)
        assert_array_equal(jpeg_distort(image, quality, subsampling), expected, strict=True)


def test_bgr_and_440_equal_opencvs():
    cv2 = pytest.importorskip("cv2")
    image = data.chelsea()
    sampling = [cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_440]
    _, file = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, 30, *sampling])
    expected = cv2.imdecode(file, cv2.IMREAD_COLOR)
    assert_array_equal(jpeg_distort(image, 30, "440", order="bgr"), expected)


def test_each_image_takes_its_quality_in_every_library(library):
    batch, qualities = noise(3, 37, 50, 3), np.array([5, 60, 95], np.int32)
    expected = np.stack(list(map(round_trip, batch, qualities)))
    images = library.from_numpy(batch)
    for quality in (qualities.tolist(), qualities.astype(np.uint8), library.from_numpy(qualities)):
        result = jpeg_distort(images, quality)
        assert type(result) is type(images)
        assert_array_equal(library.to_numpy(result), expected, strict=True)
    one_for_all = jpeg_distort(images, library.from_numpy(np.array(60, np.int32)))
    assert_array_equal(library.to_numpy(one_for_all), [round_trip(one, 60) for one in batch])


def test_planar_floats_are_rounded_as_saving_would(library):
    floats = np.random.default_rng(0).random((2, 3, 21, 40), np.float32)
    levels = np.floor(floats * np.float32(255) + np.float32(0.5)).astype(np.uint8)
    expected = np.stack([round_trip(one.transpose(1, 2, 0)).transpose(2, 0, 1) for one in levels])
    result = jpeg_distort(library.from_numpy(floats), channels_first=True)
    assert_array_equal(library.to_numpy(result), expected / np.float32(255), strict=True)


def test_a_list_mixes_sizes_and_sequences(library):
    entries, qualities = [noise(1, 1, 3), noise(2, 20, 131, 3), noise(33, 17, 3)], [90, 20, 40]
    given = library.from_numpy(np.array(qualities, np.int32))
    same = library.from_numpy(np.array(20, np.int32))
    for quality, wanted in [(qualities, qualities), (given, qualities), (same, [20] * 3)]:
        results = jpeg_distort([library.from_numpy(entry) for entry in entries], quality)
        for entry, result, value in zip(entries, results, wanted, strict=True):
            frames = entry.reshape(-1, *entry.shape[-3:])
            expected = np.reshape([round_trip(frame, value) for frame in frames], entry.shape)
            assert_array_equal(library.to_numpy(result), expected, strict=True)


def test_a_sequence_shares_its_quality(mutable_library):
    clips = noise(2, 4, 18, 25, 3)
    expected = [[round_trip(frame, q) for frame in clips[i, :3]] for i, q in enumerate((15, 80))]
    whole = mutable_library.from_numpy(clips)
    view = whole[:, :3]  # cannot be reshaped without a copy
    assert_array_equal(mutable_library.to_numpy(jpeg_distort(view, [15, 80])), expected)
    assert jpeg_distort(view, [15, 80], out=view) is view
    assert_array_equal(mutable_library.to_numpy(whole)[:, :3], expected)
    assert_array_equal(mutable_library.to_numpy(whole)[:, 3], clips[:, 3])


def test_only_a_strided_output_is_written_and_alpha_is_kept(mutable_library):
    canvas = noise(60, 300, 4)
    expected = canvas.copy()
    expected[5:50:2, 7:270, :3] = round_trip(canvas[5:50:2, 7:270, :3].copy())
    whole = mutable_library.from_numpy(canvas)
    jpeg_distort(whole[5:50:2, 7:270], out=whole[5:50:2, 7:270])
    assert_array_equal(mutable_library.to_numpy(whole), expected)


def test_custom_tables_equal_pillows():
    image, tables = texture(40, 56), noise(2, 64) // 4 + 1
    expected = round_trip(image, qtables=tables.tolist())
    assert_array_equal(jpeg_distort(image, tables=tables.reshape(2, 8, 8)), expected)
    expected = round_trip(image, 80, qtables=[tables[0].tolist()] * 2)
    assert_array_equal(jpeg_distort(image, 80, tables=tables[0].tolist()), expected)


def test_empty_batches_give_empty_results():
    assert jpeg_distort([]) == chroma_subsample([]) == jpeg_distort([], []) == []
    for shape in [(0, 8, 8, 3), (0, 2, 8, 8, 3), (2, 0, 8, 8, 3)]:
        assert jpeg_distort(np.empty(shape, np.uint8), [7] * shape[0]).shape == shape
        assert chroma_subsample(np.empty(shape, np.uint8)).shape == shape


@pytest.mark.parametrize(("subsampling", "cell"), [("422", (1, 2)), ("440", (2, 1)), ("420", 2)])
def test_chroma_is_constant_over_a_cell_and_luma_stays(library, subsampling, cell):
    image = noise(20, 30, 3) // 4 + 96  # no result is clamped
    result = library.to_numpy(chroma_subsample(library.from_numpy(image), subsampling))
    before, after = (
        np.asarray(Image.fromarray(x).convert("YCbCr"), float) for x in (image, result)
    )
    height, width = np.broadcast_to(cell, 2)
    means = before.reshape(20 // height, height, 30 // width, width, 3).mean(axis=(1, 3))
    assert np.abs(after - before)[..., 0].max() <= 1
    assert np.abs(after - means.repeat(height, 0).repeat(width, 1))[..., 1:].max() <= 2


def test_value_range_settles_what_floats_mean():
    image = noise(16, 16, 3)
    floats = image.astype(np.float32)
    with pytest.raises(ValueError, match="set value_range"):
        jpeg_distort(floats, out=floats)
    assert_array_equal(floats, image)
    assert_array_equal(jpeg_distort(floats, value_range=(0, 255)), round_trip(image))


IMAGE, BATCH = noise(8, 8, 3), noise(2, 8, 8, 3)


@pytest.mark.parametrize(
    ("images", "arguments", "error", "cause"),
    [
        (IMAGE, {"quality": 101}, ValueError, "quality must be from 0 to 100, not 101"),
        (IMAGE, {"quality": -1}, ValueError, "not -1"),
        (IMAGE, {"quality": 0.5}, TypeError, "quality must be made of integers"),
        (IMAGE, {"quality": True}, TypeError, "integers"),
        (IMAGE, {"quality": "high"}, TypeError, "integers"),
        (BATCH, {"quality": [50, 200]}, ValueError, "not 200"),
        (BATCH, {"quality": [50]}, ValueError, "or 2 in a row"),
        (IMAGE, {"subsampling": "411"}, ValueError, "444.*420"),
        (IMAGE, {"subsampling": 420}, TypeError, "subsampling must be a string"),
        (IMAGE, {"tables": np.zeros((8, 8), int)}, ValueError, "tables must be from 1 to 255"),
        (IMAGE, {"tables": [1] * 63}, ValueError, "8x8"),
        (IMAGE.astype(np.uint16), {}, TypeError, "uint8 or float32"),
        (IMAGE.astype(np.float64), {}, TypeError, "uint8 or float32"),
        (IMAGE, {"out": IMAGE[::-1]}, ValueError, "the input itself"),
        ([IMAGE, IMAGE[..., 0]], {}, ValueError, "entry 1"),
        ([IMAGE, None], {}, TypeError, r"images\[1\] must be"),
        ([IMAGE], {"out": IMAGE}, TypeError, "out must be one"),
        ([IMAGE], {"out": []}, ValueError, "out has 0"),
        (BATCH[None], {"out": BATCH}, ValueError, "out must be an array of shape"),
    ],
)
def test_bad_arguments_name_their_cause(images, arguments, error, cause):
    with pytest.raises(error, match=cause):
        jpeg_distort(images, **arguments)


@pytest.mark.usefixtures("gpu")
def test_host_arrays_go_through_the_gpu():
    images = [texture(50, 70), texture(31, 200)]
    results = jpeg_distort(images, [10, 90], device="cuda")
    for result, expected in zip(results, map(round_trip, images, [10, 90]), strict=True):
        assert_array_equal(result, expected)


def test_a_graph_reads_its_qualities_when_it_is_replayed(torch_on_gpu):
    torch, batch = torch_on_gpu, noise(2, 32, 48, 3)
    images, qualities = torch.tensor(batch, device="cuda"), torch.tensor([1, 1], device="cuda")
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        result = jpeg_distort(images, qualities)
    qualities.copy_(torch.tensor([35, 1000]))
    graph.replay()
    assert_array_equal(result.cpu(), [round_trip(batch[0], 35), round_trip(batch[1], 100)])
    with pytest.raises(TypeError, match="int32 or int64"):
        jpeg_distort(images, qualities.float())
