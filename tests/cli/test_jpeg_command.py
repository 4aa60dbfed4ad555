"""pixelpair jpeg beside OpenCV's libjpeg-turbo, and pixelpair eval --jpeg."""

from pathlib import Path

import cv2
import numpy as np
import pytest
from cli_support import assert_same, launch, photo, read_rgb, refused, report, run, write_rgb
from PIL import Image


def round_trip(image, quality=50, subsampling="420"):
    sampling = getattr(cv2, f"IMWRITE_JPEG_SAMPLING_FACTOR_{subsampling}")
    settings = [cv2.IMWRITE_JPEG_QUALITY, quality, cv2.IMWRITE_JPEG_SAMPLING_FACTOR, sampling]
    return cv2.imdecode(cv2.imencode(".jpg", image[..., ::-1], settings)[1], -1)[..., ::-1]


@pytest.fixture(autouse=True)
def _input(empty_working_folder):
    write_rgb("in.png", photo())


@pytest.mark.parametrize("subsampling", ["444", "422", "440", "420"])
def test_a_file_equals_a_round_trip(subsampling):
    run("jpeg", "in.png", "-o", "out.png", "--quality", 23, "--subsampling", subsampling)
    assert_same(read_rgb("out.png"), round_trip(photo(), 23, subsampling))


def test_floats_need_their_range_and_an_array():
    np.save("in.npy", photo().astype(np.float32))
    assert '"in.npy"' in refused("jpeg", "in.npy", "-o", "out.npy", status=2)
    assert "need .npy" in refused("jpeg", "in.npy", "-o", "out.png", status=2)
    run("jpeg", "in.npy", "-o", "out.npy", "--value-range", "0,255")
    assert_same(np.load("out.npy"), round_trip(photo()).astype(np.float32))


def test_chroma_only_keeps_the_luma():
    run("jpeg", "in.png", "-o", "out.png", "--chroma-only")
    change = read_rgb("out.png").astype(float) - photo()
    assert np.abs(change).max() > 3
    assert np.quantile(np.abs(change @ [0.299, 0.587, 0.114]), 0.95) < 1


@pytest.mark.parametrize("count", [1, 2])
@pytest.mark.parametrize(("start", "gap", "end"), [("", " ", "\n"), ("\ufeff", ", ", " # 9\r\n")])
def test_tables_come_from_text(count, start, gap, end):
    tables = np.random.default_rng(0).integers(1, 99, (count, 64))
    rows = (gap.join(map(str, row)) + end for row in tables.reshape(-1, 8))
    Path("tables.txt").write_bytes((start + "".join(rows)).encode())
    run("jpeg", "in.png", "-o", "out.png", "--tables", "tables.txt")
    Image.fromarray(photo()).save("truth.jpg", qtables=tables[[0, -1]].tolist(), subsampling=2)
    assert_same(read_rgb("out.png"), read_rgb("truth.jpg"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [(b"9 " * 129, "129 steps"), (b"9 256", '"256"'), (b"1.5", '"1.5"'), (b"9\0 \0", "UTF-8")],
)
def test_bad_tables_are_refused(text, cause):
    Path("tables.txt").write_bytes(text)
    assert cause in refused("jpeg", "in.png", "-o", "out.png", "--tables", "tables.txt")


def test_a_folder_keeps_its_names():
    Path("from").mkdir()
    Path("from/notes.txt").touch()
    for i in range(12):
        write_rgb(f"from/my {i}.{'jpg' if i % 2 else 'png'}", photo(20 + i, 40 - i))
    run("jpeg", "from", "-o", "to/here", "-q", 15, "--threads", 3)
    assert len(list(Path("to/here").iterdir())) == 12
    for path in Path("from").glob("my*"):
        assert_same(read_rgb(f"to/here/{path.stem}.png"), round_trip(read_rgb(path), 15))


def test_a_folder_loses_nothing():
    Path("from").mkdir()
    assert "no images" in refused("jpeg", "from", "-o", "to", status=2)
    write_rgb("from/a.png", photo())
    assert "another one" in refused("jpeg", "from", "-o", "./from/", status=2)
    write_rgb("from/a.jpg", photo())
    assert "both become" in refused("jpeg", "from", "-o", "to", status=2)
    Path("from/a.jpg").unlink()
    Path("from/b.png").write_text("broken")
    result = launch("jpeg", "from", "-o", "to")
    assert (result.returncode, b"from/b.png" in result.stderr) == (1, True)
    assert list(Path("to").iterdir()) == [Path("to/a.png")]
    Path("to/b.png").symlink_to("../from/b.png")
    assert "from/b.png" in refused("jpeg", "from", "-o", "to", status=2)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("jpeg in.png", "--output is missing"),
        ("jpeg in.png -o in.png", "in.png"),
        ("jpeg in.png -o out.jpg", "keep the pixels"),
        ("jpeg in.png -o out.png -q 101", "--quality must be from 0 to 100"),
        ("jpeg in.png -o out.png -q 9 --chroma-only", "takes no --quality"),
        ("jpeg in.png -o out.png --subsampling 411", "444"),
        ("jpeg deep.png -o out.png", "JPEG has 8 bits"),
        ("eval flow.npy flow.npy --jpeg 50", "FIRST SECOND TRUTH"),
        ("eval flow.npy flow.npy --preset fast", "--preset needs --jpeg"),
        ("eval in.png in.png flow.npy --jpeg 50,", 'not "50,"'),
        ("eval in.png in.png flow.npy --jpeg 101", "from 1 to 100"),
        ("eval in.png deep.png flow.npy --jpeg 50", "JPEG has 8"),
        ("eval in.png in.png flow.npy --jpeg 50 --max-disparity 9", "no disparities"),
    ],
)
def test_mistakes_name_their_cause(arguments, cause):
    write_rgb("deep.png", photo().astype(np.uint16) * 257)
    np.save("flow.npy", np.zeros((45, 67, 2), np.float32))
    assert cause in refused(*arguments.split(), status=2)


def shifted_pair():
    """Each pixel of the first image lies 5 to the left in the second."""
    scene = photo(120, 165)
    pair = scene[:, :-5], scene[:, 5:]
    for name, image in zip("ab", pair, strict=True):
        write_rgb(f"{name}.png", image)
        write_rgb(f"{name}8.png", round_trip(image, 8, "422"))


def test_a_sweep_scores_flow_as_the_separate_commands_do():
    shifted_pair()
    np.save("truth.npy", np.full((120, 160, 2), (-5, 0), np.float32))
    sweep = [
        "eval",
        "a.png",
        "b.png",
        "truth.npy",
        "--jpeg",
        "90,8",
        "--subsampling",
        "422",
        "-p",
        "fast",
    ]
    scores = report(*sweep)["scores"]
    assert [score.pop("quality") for score in scores] == [None, 90, 8]
    for score, suffix in [(scores[0], ""), (scores[2], "8")]:
        run("flow", f"a{suffix}.png", f"b{suffix}.png", "-o", "flow.flo", "-p", "fast")
        assert score == report("eval", "flow.flo", "truth.npy")
    last_row = run(*sweep).splitlines()[-1].split()
    assert last_row[:2] == ["8", f"{scores[2]['epe']:.4f}"]


def test_a_sweep_scores_stereo_inside_a_mask():
    shifted_pair()
    np.save("truth.npy", np.full((120, 160), 5, np.float32))
    write_rgb("mask.png", np.pad(np.full((120, 150), 255, np.uint8), [(0, 0), (10, 0)]))
    options = [
        "truth.npy",
        "--jpeg",
        "8",
        "--subsampling",
        "422",
        "--mask",
        "mask.png",
        "--max-disparity",
        "16",
    ]
    clean, rough = report("eval", "a.png", "b.png", *options)["scores"]
    assert clean["pixels"] == 120 * 150
    assert clean["mae"] < 0.2 < rough["mae"]
    assert report("eval", "a8.png", "b8.png", *options)["scores"][0] == rough | {"quality": None}
