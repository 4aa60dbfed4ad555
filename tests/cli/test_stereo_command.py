"""pixelpair stereo, on a real pair with its truth and on a slanted plane seen by raw cameras."""

import json
from pathlib import Path

import cv2
import numpy as np
import pytest
from cli_support import assert_same, launch, read_rgb, refused, report, run, write_rgb
from skimage import data

PAIR = ("left.png", "right.png")
WIDTH, HEIGHT = 370, 250
FOCAL, CX, CY, DOFFS, BASELINE = 497.5, 155.6, 127.4, 15.5, 193.0
CALIB = f"""cam0=[{FOCAL} 0 {CX}; 0 {FOCAL} {CY}; 0 0 1]
cam1=[{FOCAL} 0 {CX + DOFFS}; 0 {FOCAL} {CY}; 0 0 1]
doffs={DOFFS}
baseline={BASELINE}
width={WIDTH}
height={HEIGHT}
ndisp=35
"""
VERTEX = [("point", "<f4", 3), ("normal", "<f4", 3), ("color", "u1", 3)]


@pytest.fixture(autouse=True)
def truth(empty_working_folder):
    """Middlebury's motorcycle, at half of scikit-image's size."""
    left, right, disparity = data.stereo_motorcycle()
    for name, image in zip(PAIR, (left, right), strict=True):
        write_rgb(name, cv2.resize(image[:, :740], (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA))
    Path("calib.txt").write_text(CALIB)
    return disparity[::2, :740:2] / 2


def read_cloud(path):
    header, _, body = Path(path).read_bytes().partition(b"end_header\n")
    vertices = np.frombuffer(body, VERTEX)
    assert f"element vertex {len(vertices)}\n" in header.decode()
    return vertices


def warning_of(*arguments):
    result = launch("stereo", *arguments, "-o", "d.npy", "--json")
    printed = json.loads(result.stdout)
    assert result.returncode == 0
    assert result.stderr.decode() == f"pixelpair: warning: {printed['warning']}\n"
    return printed["warning"], printed["valid"]


def test_disparity_is_right_in_every_format(truth):
    np.save("truth.npy", truth)
    for name in ["d.npy", "d.pfm", "d.png"]:
        run("stereo", *PAIR, "-o", name, "--picture", "picture.png")
        assert report("eval", name, "truth.npy")["bad2"] < 12
    disparity = np.load("d.npy")
    assert_same(cv2.imread("d.pfm", cv2.IMREAD_UNCHANGED), disparity)
    np.testing.assert_allclose(cv2.imread("d.png", -1) / 256, disparity, atol=1 / 256)
    run("show", "d.pfm", "-o", "shown.png")
    assert_same(read_rgb("picture.png"), read_rgb("shown.png"))


def test_the_other_results_of_matching_belong_together():
    outputs = ["--valid", "valid.png", "--confidence", "c.npy", "--right-disparity", "r.npy"]
    printed = report("stereo", *PAIR, "-o", "d.npy", "--slopes", "s.npy", *outputs)
    disparity, valid = np.load("d.npy"), cv2.imread("valid.png", -1) == 255
    assert printed["valid"] == pytest.approx(100 * valid.mean())
    assert (printed["min"], printed["max"]) == (disparity.min(), disparity.max())
    assert 0.6 < valid.mean() < 0.98
    assert_same(np.load("c.npy") > 0, valid)
    y, x = np.nonzero(valid)
    landing = np.rint(x - disparity[valid]).astype(int).clip(0, WIDTH - 1)
    assert np.median(abs(np.load("r.npy")[y, landing] - disparity[valid])) < 0.2
    floor = np.s_[-30:-5, 100:300]
    rise = np.diff(disparity[floor], axis=0).mean()
    assert np.load("s.npy")[floor][..., 1].mean() == pytest.approx(rise, rel=0.3)
    run("stereo", *PAIR, "-o", "sparse.npy", "--dense", "off")
    assert_same(np.isfinite(np.load("sparse.npy")), valid)


def test_depth_and_cloud_hold_the_measured_pixels():
    outputs = ["--valid", "v.npy", "--depth", "z.npy", "--normals", "n.npy", "--cloud", "c.ply"]
    printed = report("stereo", *PAIR, "--calib", "calib.txt", "-o", "d.npy", *outputs)
    valid, cloud = np.load("v.npy") > 0, read_cloud("c.ply")
    depth = FOCAL * BASELINE / (np.load("d.npy") + DOFFS)
    np.testing.assert_allclose(np.load("z.npy"), np.where(valid, depth, np.nan), rtol=1e-6)
    y, x = np.nonzero(valid)
    rays = np.stack([(x - CX) / FOCAL, (y - CY) / FOCAL, np.ones(len(x))], axis=1)
    np.testing.assert_allclose(cloud["point"], rays * depth[valid][:, None], atol=0.01)
    assert_same(cloud["color"], read_rgb("left.png")[valid])
    assert_same(cloud["normal"], np.load("n.npy")[valid])
    assert ((cloud["normal"] * rays).sum(axis=1) < 0).all()
    assert printed["points"] == len(cloud)
    assert printed["max"] <= 35  # ndisp


def test_auto_sets_aside_the_calibrations_range():
    Path("calib.txt").write_text(CALIB.replace("ndisp=35", "ndisp=12"))
    run("stereo", *PAIR, "-o", "found.npy")
    run("stereo", *PAIR, "--calib", "calib.txt", "--max-disparity", "auto", "-o", "auto.npy")
    assert_same(np.load("auto.npy"), np.load("found.npy"))
    assert np.load("auto.npy").max() > 25
    assert "whole number or auto" in refused(
        "stereo", *PAIR, "--max-disparity", "all", "-o", "d.npy"
    )


def test_options_add_filled_pixels_and_drop_far_ones():
    common = ("stereo", *PAIR, "--calib", "calib.txt", "--keep-filled", "--cloud", "c.ply")
    assert report(*common, "--depth", "z.npy")["points"] == WIDTH * HEIGHT
    assert report(*common, "--max-depth", 3000)["points"] == (np.load("z.npy") <= 3000).sum()


def test_typed_numbers_equal_the_file():
    run("stereo", *PAIR, "--calib", "calib.txt", "--cloud", "file.ply")
    numbers = ("--focal", FOCAL, "--baseline", BASELINE, "--doffs", DOFFS, "--max-disparity", 35)
    run("stereo", *PAIR, *numbers, "--cx", CX, "--cy", CY, "--cloud", "typed.ply")
    assert Path("typed.ply").read_bytes() == Path("file.ply").read_bytes()
    centred = report("stereo", *PAIR, *numbers, "--depth", "z.pfm")
    assert (centred["cx"], centred["cy"]) == (184.5, 124.5)


NORMAL, DISTANCE = np.array([0.36, 0.48, -0.8]), 1.6  # of the plane NORMAL . X = -DISTANCE


def photograph_plane(matrix, distortion, rotation, translation):
    """What a camera at X' = R X + t sees of a textured plane, by OpenCV's lens model."""
    pixels = np.dstack(np.mgrid[:HEIGHT, :WIDTH][::-1]).reshape(-1, 1, 2).astype(float)
    rays = cv2.undistortPoints(pixels, matrix, distortion).reshape(-1, 2)
    rays, origin = np.c_[rays, np.ones(len(rays))] @ rotation, -translation @ rotation
    points = origin - rays * ((DISTANCE + origin @ NORMAL) / (rays @ NORMAL))[:, None]
    places = (256 + 110 * points[:, :2]).astype(np.float32).reshape(HEIGHT, WIDTH, 2)
    return cv2.remap(data.gravel(), places, None, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REFLECT)


def write_raw_rig(alpha=None):
    """Returns the rotation from the raw left camera to the rectified one."""
    rig = {
        "M1": np.array([[400.0, 0, 180], [0, 404, 128], [0, 0, 1]]),
        "D1": np.array([[-0.2, 0.05, 1e-3, -2e-3, 0]]),
        "M2": np.array([[392.0, 0, 190], [0, 395, 119], [0, 0, 1]]),
        "D2": np.array([[-0.17, 0.03, -1e-3, 1e-3, 0]]),
    }
    rotation, shift = (
        cv2.Rodrigues(np.array([0.01, 0.02, -0.015]))[0],
        np.array([-0.12, 3e-3, 4e-3]),
    )
    write_rgb(PAIR[0], photograph_plane(rig["M1"], rig["D1"], np.eye(3), np.zeros(3)))
    write_rgb(PAIR[1], photograph_plane(rig["M2"], rig["D2"], rotation, shift))
    size, pose = (WIDTH, HEIGHT), (rotation, shift[:, None])
    rectified = cv2.stereoRectify(*rig.values(), size, *pose, alpha=alpha or 0)
    rig |= zip(["R", "T"], pose, strict=True)
    if alpha:
        rig |= zip(["R1", "R2", "P1", "P2"], rectified, strict=False)
    storage = cv2.FileStorage("rig.yml", cv2.FILE_STORAGE_WRITE)
    for name, matrix in rig.items():
        storage.write(name, matrix)
    storage.release()
    if b"without libyaml" in launch("stereo", "", "", "--calib", "rig.yml", "-o", "d.npy").stderr:
        pytest.skip("built without libyaml")
    return rectified[0]


@pytest.mark.parametrize("alpha", [None, 1])
def test_a_raw_pair_gives_the_plane_in_metres(alpha):
    normal = write_raw_rig(alpha) @ NORMAL
    run("stereo", *PAIR, "--calib", "rig.yml", "--cloud", "c.ply")
    cloud = read_cloud("c.ply")
    heights = abs(cloud["point"] @ normal + DISTANCE)
    assert len(cloud) > 0.6 * WIDTH * HEIGHT
    assert np.median(heights) < 0.004  # a twentieth of a pixel is 0.003
    assert np.mean(heights > 0.05) < 0.01
    assert np.degrees(np.arccos(np.median(cloud["normal"] @ normal))) < 3


def test_pixels_that_the_camera_did_not_see_are_never_measured():
    write_raw_rig(alpha=1)
    outputs = ["--rectified-left", "l.npy", "--valid", "v.npy", "--depth", "z.npy"]
    run("stereo", *PAIR, "--calib", "rig.yml", "--keep-filled", *outputs)
    unseen = np.load("l.npy") == 0
    assert unseen.mean() > 0.05
    assert np.load("v.npy")[unseen].mean() < 0.1
    assert np.isnan(np.load("z.npy")[unseen]).mean() > 0.999


def test_saved_rectified_images_give_the_same_result():
    write_raw_rig()
    saving = ["--rectified-left", "l.png", "--rectified-right", "r.png"]
    run("stereo", *PAIR, "--calib", "rig.yml", "-o", "raw.npy", *saving)
    run("stereo", "l.png", "r.png", "--calib", "rig.yml", "--rectified", "-o", "again.npy")
    assert_same(np.load("again.npy"), np.load("raw.npy"))
    assert "give --rectified" in warning_of("l.png", "r.png", "--calib", "rig.yml")[0]
    assert "not to be rectified" in warning_of(*PAIR)[0]


def test_a_swapped_pair_is_named():
    warning, valid = warning_of(*PAIR[::-1])
    assert "seem to be swapped" in warning
    assert valid < 30
    run("stereo", *PAIR[::-1], "-o", "d.npy", "--min-disparity", -40)


def test_rows_that_the_matcher_aligns_get_no_warning():
    write_rgb("right.png", np.roll(read_rgb("right.png"), 2, axis=0))
    assert report("stereo", *PAIR, "-o", "d.npy")["valid"] > 75


@pytest.mark.parametrize(("rows", "align"), [(2, "off"), (4, "on"), (15, "on")])
def test_an_unrectified_pair_is_named_with_its_offset(rows, align):
    write_rgb("right.png", np.roll(read_rgb("right.png"), rows, axis=0))
    warning, valid = warning_of(*PAIR, "--align-rows", align)
    assert "not to be rectified" in warning
    assert float(warning.split("about ")[1].split()[0]) == pytest.approx(rows, abs=0.5)
    assert valid < 55


def test_other_mistakes_are_named():
    assert "raise --max-disparity from 8" in warning_of(*PAIR, "--max-disparity", 8)[0]
    assert "lower --min-disparity from 25" in warning_of(*PAIR, "--min-disparity", 25)[0]
    assert "no parallax" in warning_of("left.png", "left.png")[0]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "--output is missing"),
        ("--depth z.pfm", "--depth needs a calibration"),
        ("--cloud c.ply --focal 500", "both --focal and --baseline"),
        ("--cloud c.ply --focal 500 --baseline 0", "baseline must be positive"),
        ("--cloud c.ply --focal 500 --baseline 1 --cx 3", "both --cx and --cy"),
        ("--cloud c.ply --calib calib.txt --focal 500", "not both"),
        ("--cloud c.pcd --calib calib.txt", "end it in .ply"),
        ("--cloud c.ply --calib absent.txt", "No such file"),
        ("--cloud c.ply --calib left.png", "not a calibration"),
        ("--cloud c.ply --calib calib.txt --depth z.png", "z.png"),  # millimetres do not fit
        ("--cloud no/c.ply --calib calib.txt -o d.pfm", "no/c.ply"),
        ("-o d.pfm --max-depth 3", "only to --cloud"),
        ("-o d.pfm --keep-filled --dense off", "contradicts"),
        ("-o d.pfm --preset ultrafast", "fast, balanced"),
        ("-o left.png", "left.png"),
    ],
)
def test_wrong_arguments_write_nothing(arguments, cause):
    assert cause in refused("stereo", *PAIR, *arguments.split())


def test_a_calibration_for_another_size_is_refused():
    Path("calib.txt").write_text(CALIB.replace("=370", "=741"))
    message = refused("stereo", *PAIR, "--calib", "calib.txt", "-o", "d.pfm", status=2)
    assert "741x250, but these are 370x250" in message


def test_a_single_pixel_works():
    np.save("dot.npy", np.zeros((1, 1), np.uint8))
    numbers = ("--focal", 1, "--baseline", 1)
    assert launch("stereo", "dot.npy", "dot.npy", *numbers, "--cloud", "c.ply").returncode == 0
    assert len(read_cloud("c.ply")) == 0


def test_the_demo_reports_the_stereo_files_that_it_leaves():
    printed = report("demo", ".", "--width", 320, "--height", 180)
    assert printed["bad2"] == report("eval", "disparity.pfm", "disparity-truth.pfm")["bad2"] < 10
    run("stereo", "first.png", "right.png", "--focal", 288, "--baseline", 0.2, "--cloud", "c.ply")
    np.testing.assert_allclose(read_cloud("c.ply")["point"], read_cloud("cloud.ply")["point"], 1e-6)
    assert read_rgb("disparity-error.png").shape == (180, 320, 3)
