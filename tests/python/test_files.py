"""Files, scores and pictures from Python. tests/cli tries the formats themselves in depth."""

import shutil

import numpy as np
import pytest

import pixelpair

cv2 = pytest.importorskip("cv2")
needs_ffmpeg = pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs ffmpeg")


@pytest.fixture(scope="module")
def scene():
    return pixelpair.render_scene(96, 64)


@pytest.fixture(autouse=True)
def _empty_working_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def assert_same(actual, expected):
    np.testing.assert_array_equal(actual, expected, strict=True)


def test_opencv_reads_what_every_library_writes(library, scene):
    pixelpair.write("image.png", library.from_numpy(scene.first), order="bgr")
    assert_same(cv2.imread("image.png"), scene.first)
    pixelpair.write("f.flo", library.from_numpy(scene.flow.transpose(2, 0, 1)), channels_first=True)
    assert_same(cv2.readOpticalFlow("f.flo"), scene.flow)
    pixelpair.write("mask.png", library.from_numpy(scene.moving))
    assert_same(cv2.imread("mask.png", cv2.IMREAD_UNCHANGED) == 255, scene.moving)


def test_what_opencv_writes_is_read(scene, tmp_path):
    deep = (scene.disparity * 256).astype(np.uint16)
    deep[3, 4] = 0
    cv2.imwrite("image.png", scene.first)
    cv2.imwrite("deep.png", deep)
    cv2.writeOpticalFlow("f.flo", scene.flow)
    assert_same(pixelpair.read_image(tmp_path / "image.png"), scene.first[..., ::-1])
    assert_same(pixelpair.read_image(b"deep.png"), deep)
    assert_same(pixelpair.read_map("deep.png"), np.where(deep, deep / np.float32(256), np.nan))
    assert_same(pixelpair.read("deep.png"), pixelpair.read_map("deep.png"))
    flow = pixelpair.read_flow("f.flo")
    assert_same(flow, scene.flow)
    assert flow.flags.writeable


def test_options_strides_and_odd_names(scene):
    name = "-\udcff $(é).npy"
    pixelpair.write(name, scene.depth.astype(float)[::-1, ::2], float16=True)
    assert_same(np.load(name), scene.depth[::-1, ::2].astype(np.float16))
    pixelpair.write("image.jpg", scene.first, jpeg_quality=30)
    _, encoded = cv2.imencode(".jpg", scene.first[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 30])
    assert_same(cv2.imread("image.jpg"), cv2.imdecode(encoded, cv2.IMREAD_COLOR))


@pytest.mark.parametrize(
    ("name", "array", "error", "cause"),
    [
        ("a.png", np.full((5, 6), 300.0), ValueError, "300"),
        ("a.pfm", np.full((5, 6), 1e300), ValueError, "too large for float32"),
        ("a.flo", np.zeros((2, 5, 6), np.float32), ValueError, "channels_first=True"),
        ("a.flo", np.zeros((1, 5, 6, 2), np.float32), ValueError, r"must be \(H, W\)"),
        ("a.gif", np.zeros((5, 6), np.uint8), ValueError, "end it in"),
        ("a.png", np.zeros((0, 6), np.uint8), ValueError, "image to write"),
        ("a.png", np.zeros((5, 6), int), TypeError, "int64"),
        ("a.png", [[1]], TypeError, "not list"),
        ("a.png\0.txt", np.zeros((5, 6), np.uint8), ValueError, "null"),
        ("no/a.png", np.zeros((5, 6), np.uint8), OSError, "No such file"),
    ],
)
def test_a_failed_write_names_the_cause_and_leaves_nothing(tmp_path, name, array, error, cause):
    with pytest.raises(error, match=cause):
        pixelpair.write(name, array)
    assert not list(tmp_path.iterdir())


def test_a_failed_read_names_the_cause(scene, tmp_path):
    with pytest.raises(FileNotFoundError):
        pixelpair.read("absent.png")
    pixelpair.write("f.flo", scene.flow)
    with pytest.raises(ValueError, match="flow"):
        pixelpair.read_map("f.flo")
    (tmp_path / "cut.flo").write_bytes((tmp_path / "f.flo").read_bytes()[:-1])
    with pytest.raises(ValueError, match="truncated"):
        pixelpair.read_flow("cut.flo")


def test_scores_are_numpys(library, scene):
    estimate = scene.flow + np.random.default_rng(0).normal(0, 2, scene.flow.shape).astype("f")
    estimate[0, 0] = np.nan
    mask = ~scene.occluded
    mask[0, 0] = True
    errors = np.linalg.norm(estimate - scene.flow, axis=2)
    score = pixelpair.evaluate(*map(library.from_numpy, (estimate, scene.flow, mask)))
    assert (score.pixels, score.missing) == (mask.sum(), 1)
    assert score.mean_error == pytest.approx(np.nanmean(errors[mask]))
    percentages = [100 - 100 * np.mean(errors[mask] <= limit) for limit in (3, 0.5, 1, 2, 4)]
    assert score[1:6] == pytest.approx(percentages)
    np.testing.assert_allclose(pixelpair.error_map(estimate, scene.flow), errors, rtol=1e-6)


def test_pictures():
    flow = np.array([[(0, 0), (4, 0), (np.nan, 0)]])
    assert pixelpair.flow_picture(flow).tolist() == [[[255] * 3, [255, 0, 0], [0] * 3]]
    assert pixelpair.flow_picture(flow, 8)[0, 1].tolist() == [255, 127, 127]
    values = np.array([[1.0, 2, 3, 6]])
    assert (np.diff(pixelpair.map_picture(values).sum(axis=2, dtype=int)) > 0).all()
    assert_same(pixelpair.map_picture(values, (1, 3))[:, :3], pixelpair.map_picture(values[:, :3]))
    (small, _, _, _), (_, _, _, large) = (
        pixelpair.error_picture(values * k, values)[0] for k in (1, 99)
    )
    assert (small.argmax(), large.argmax()) == (2, 0)


def read_cloud(path, fields):
    header, _, body = path.read_bytes().partition(b"end_header\n")
    return header.decode().splitlines(), np.frombuffer(body, fields)


def test_a_cloud_holds_its_known_points_in_order(scene, tmp_path):
    given = scene.disparity, scene.calibration, ~scene.moving
    points, normals = pixelpair.disparity_to_points(*given, return_normals=True)
    kept = points[..., 2] <= 9
    count = pixelpair.write_cloud(
        "c.ply", points, normals=normals, colors=scene.first, order="bgr", max_depth=9
    )
    header, vertices = read_cloud(tmp_path / "c.ply", "3<f4, 3<f4, 3u1")
    assert header == [
        "ply",
        "format binary_little_endian 1.0",
        f"element vertex {count}",
        *(f"property float {name}" for name in ["x", "y", "z", "nx", "ny", "nz"]),
        *(f"property uchar {name}" for name in ["red", "green", "blue"]),
    ]
    for field, image in [("f0", points), ("f1", normals), ("f2", scene.first[..., ::-1])]:
        assert_same(vertices[field], image[kept])
    with pytest.raises(ValueError, match="the colours are 96x63"):
        pixelpair.write_cloud("c.ply", points, colors=scene.first[1:])


@pytest.mark.parametrize(
    ("black", "white", "dtype"),
    [(0, 4095, "u2"), (0, 65535, "u2"), (0, 1, "f"), (-1, 1, "f"), (0, 255, "f")],
)
def test_colours_of_any_range_become_bytes(tmp_path, black, white, dtype):
    levels = np.tile(np.arange(240), (2, 20))  # a row is longer than the writer's buffer
    colors = (black + levels / 255 * (white - black)).astype(dtype)
    pixelpair.write_cloud("c.ply", np.ones((*levels.shape, 3)), colors=colors)
    _, vertices = read_cloud(tmp_path / "c.ply", "3<f4, 3u1")
    np.testing.assert_array_equal(vertices["f1"], levels.reshape(-1, 1).repeat(3, axis=1))


@needs_ffmpeg
def test_a_video_comes_back():
    frames = [np.full((48, 64, 3), (40 * i, 100, 200), np.uint8) for i in range(5)]
    pixelpair.write_video("v.mp4", iter(frames))
    np.testing.assert_allclose(np.array(list(pixelpair.read_video("v.mp4")), int), frames, atol=4)
    part = np.array(list(pixelpair.read_video("v.mp4", start=2, count=2, size=(32, 0))), int)
    np.testing.assert_allclose(part, np.array(frames)[2:4, :24, :32], atol=4)


@needs_ffmpeg
def test_a_failed_video_leaves_nothing(tmp_path, scene):
    with pytest.raises(ValueError, match="the video's size"):
        pixelpair.write_video("v.mp4", [scene.first, scene.first[1:]])
    assert not list(tmp_path.iterdir())


def test_a_rendered_scene_agrees_with_itself(scene):
    pose = scene.calibration.intrinsics, scene.rotation, scene.translation
    still = pixelpair.depth_to_flow(scene.depth, *pose)
    assert pixelpair.evaluate(still, scene.flow, ~scene.moving).mean_error < 1e-4
    assert_same(pixelpair.render_scene(96, 64, frame=1).first, scene.second)
    assert not pixelpair.render_scene(96, 64, plane=True).moving.any()
