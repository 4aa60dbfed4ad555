"""The camera's motion, what moves, and scene flow, on analytic and rendered scenes."""

import functools

import numpy as np
import pytest
from geometry_support import camera_matrix, pixel_grid, points_of, random, rotation_in, true_flow
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.transform import Rotation

import pixelpair
from pixelpair import find_moving, fit_pose, scene, scene_flow

LENS = (150, 160, 80, 58)
TURN, STEP = (0.01, -0.02, 0.015), np.array([0.2, -0.05, -0.3])
DEPTH = random(3, 9, 120, 161).astype(np.float32)
FLOW = true_flow(DEPTH, LENS, TURN, STEP).astype(np.float32)


@functools.cache
def rendered(seed, frame=0, width=640):
    return pixelpair.render_scene(width, width * 9 // 16, seed=seed, frame=frame)


def assert_pose(found, rotation, translation, degrees, share):
    turn = Rotation.from_matrix(found.rotation @ rotation.T).magnitude()
    assert np.degrees(turn) < degrees
    assert np.linalg.norm(found.translation - translation) < share * np.linalg.norm(translation)


def assert_near_exact(found, turn=TURN, step=STEP):
    assert_pose(found, rotation_in("matrix", turn), step, 1e-4, 1e-4)


def overlap(mask, truth):
    return (mask & truth).sum() / (mask | truth).sum()


@pytest.mark.parametrize("turn", [(0, 0, 0), TURN, (0.1, 0.45, -0.2), (0, 0, 0.8)])
@pytest.mark.parametrize("unit", [1e-3, 1, 1e4])
def test_exact_flow_gives_the_exact_pose(turn, unit):
    second = [[170, 2, 70], [0, 165, 66], [0, 0, 1]]
    flow = true_flow(DEPTH, LENS, turn, STEP, second).astype(np.float32)
    found = fit_pose(flow, DEPTH * np.float32(unit), LENS, second_intrinsics=second)
    assert_near_exact(found, turn, STEP * unit)
    assert found.inliers == 1


@pytest.mark.parametrize("speed", [0.5, 3, 40])
def test_a_large_object_of_any_speed_is_ignored(speed):
    flow = FLOW.copy()
    flow[:, :64] += speed
    assert_near_exact(fit_pose(flow, DEPTH, LENS))


@pytest.mark.parametrize("noise", [0.1, 2])
def test_noise_and_half_of_the_vectors_wild(noise):
    generator = np.random.default_rng(1)
    flow = FLOW + generator.normal(0, noise, FLOW.shape).astype(np.float32)
    wild = generator.random(DEPTH.shape) < 0.5
    flow[wild] = generator.uniform(-60, 60, (wild.sum(), 2))
    found = fit_pose(flow, DEPTH, LENS, threshold=4 * noise, relative_threshold=0)
    assert_pose(found, rotation_in("matrix", TURN), STEP, 0.06 * noise, 0.02 * noise)
    assert found.inliers == pytest.approx(0.5, abs=0.03)


def test_a_still_camera_before_a_wall():
    found = fit_pose(np.zeros_like(FLOW), np.ones_like(DEPTH), LENS)
    assert_allclose(found.rotation, np.eye(3), atol=1e-7)
    assert_allclose(found.translation, 0, atol=1e-7)


def test_a_few_pixels_suffice_by_depth_or_by_mask():
    chosen = random(0, 1, *DEPTH.shape, seed=3) < 0.001
    assert 10 < chosen.sum() < 30
    flow = np.where(chosen[..., None], FLOW, np.float32(1))
    assert_near_exact(fit_pose(flow, DEPTH * chosen, LENS))
    assert_near_exact(fit_pose(flow, DEPTH, LENS, mask=chosen))


def test_a_sample_without_depth_has_no_pose_and_spoils_no_other():
    truth = rendered(1, width=160)
    frames = [np.stack([frame] * 2) for frame in (truth.first, truth.second)]
    depth = np.stack([np.zeros_like(truth.depth), truth.depth])
    depth[0, 5, :5] = 1
    lens = truth.calibration.intrinsics
    found = scene(*frames, depth, lens, second_depth=depth)
    for unknown in (found.rotation, found.translation, found.rigid_flow, found.scene_flow):
        assert np.isnan(unknown[0]).all()
    assert found.inliers[0] == 0
    assert not found.moving[0].any()
    alone = scene(truth.first, truth.second, truth.depth, lens, second_depth=truth.depth)
    for batched, single in zip(found, alone, strict=True):
        assert_array_equal(batched[1], single)


@pytest.mark.parametrize("seed", [1, 3, 4])
def test_a_rendered_scene(seed):
    truth = rendered(seed)
    assert truth.moving.mean() > 0.2
    darker = (truth.second * 0.9 + 5).astype(np.uint8)
    found = scene(truth.first, darker, truth.depth, truth.calibration.intrinsics)
    assert_pose(found, truth.rotation, truth.translation, 0.02, 0.015)
    assert overlap(found.moving, truth.moving) > 0.95
    assert found.scene_flow is None
    assert_array_equal(found.residual, found.flow - found.rigid_flow)
    assert abs(found.rigid_flow - truth.flow)[~truth.moving].mean() < 0.1


@pytest.mark.parametrize("raw", [False, True])
def test_two_stereo_frames(raw):
    truth = rendered(3)
    pairs = [(frame.first, frame.right) for frame in (truth, rendered(3, 1))]
    calibration, matrix = truth.calibration, camera_matrix(truth.calibration.intrinsics)
    if raw:  # the right camera's pixels lie three rows lower
        pairs = [(left, np.roll(right, 3, axis=0)) for left, right in pairs]
        lower = matrix + np.array([[0, 0, 0], [0, 0, 3], [0, 0, 0]])
        calibration = pixelpair.Calibration.from_cameras(
            matrix, np.zeros(5), lower, np.zeros(5), np.eye(3), (-0.2, 0, 0)
        )
    found = pixelpair.stereo_scene(*pairs, calibration)
    assert_pose(found, truth.rotation, truth.translation, 0.05, 0.02)
    assert overlap(found.moving, truth.moving) > 0.85
    speed = np.linalg.norm(found.scene_flow, axis=-1)
    assert np.nanmedian(speed[truth.moving]) == pytest.approx(0.11, abs=0.02)
    assert np.nanmedian(speed[~truth.moving]) < 0.04


def test_the_steps_give_the_same_bits_as_the_whole_in_every_library(library):
    truth, later = rendered(1, width=160), rendered(1, 1, 160)
    lens = truth.calibration.intrinsics
    expected = scene(
        truth.first, truth.second, truth.depth, lens, "fast", second_depth=later.depth, threshold=2
    )
    first, second = (
        library.from_numpy(np.moveaxis(frame[..., ::-1], -1, 0).copy())
        for frame in (truth.first, truth.second)
    )
    depth, second_depth = map(library.from_numpy, (truth.depth, later.depth))
    common = {"channels_first": True, "threshold": 2}
    flow = pixelpair.flow(first, second, "fast", order="bgr", channels_first=True)
    pose = fit_pose(flow, depth, lens, **common)
    rigid = pixelpair.depth_to_flow(depth, lens, *pose[:2], channels_first=True)
    own = find_moving(flow, rigid, depth, first, second, order="bgr", **common)
    lifted = scene_flow(flow, depth, second_depth, lens, *pose[:2], **common)
    whole = scene(
        first, second, depth, lens, "fast", second_depth=second_depth, order="bgr", **common
    )
    for results in (whole, (*pose, flow, rigid, *own, lifted)):
        for result, wanted in zip(map(library.to_numpy, results), expected, strict=True):
            assert_array_equal(np.moveaxis(result, 0, -1) if result.ndim == 3 else result, wanted)


def test_the_rigid_flow_is_a_hint_for_motion_beyond_the_search():
    truth = rendered(1, width=160)
    lens, narrow = truth.calibration.intrinsics, {"finest_level": 0, "coarsest_level": 0}
    pair = truth.first[:, :-30], truth.first[:, 30:]
    wall = np.ones(pair[0].shape[:2], np.float32)
    hint = pixelpair.depth_to_flow(wall, lens, (0, 0, 0), (-29.5 / lens[0], 0, 0))
    assert np.median(scene(*pair, wall, lens, **narrow).flow[..., 0]) > -20
    found = scene(*pair, wall, lens, hint=hint, **narrow)
    assert_pose(found, np.eye(3), (-30 / lens[0], 0, 0), 0.05, 0.01)


def test_without_frames_the_mask_follows_the_depth_and_drops_specks():
    depth, flow = np.full((60, 80), 9, np.float32), np.zeros((60, 80, 2), np.float32)
    depth[20:45, 30:61] = 4
    flow[18:47, 28:63] = flow[5, 5] = 3
    rigid = np.zeros_like(flow)
    assert_array_equal(find_moving(flow, rigid, depth).moving, depth == 4, strict=True)
    assert not find_moving(flow, rigid, depth, threshold=5).moving.any()
    assert not find_moving(flow + 100, rigid + 100, depth).moving.any()
    assert not find_moving(flow, rigid, depth * np.nan).moving.any()


def test_sparse_depth_gives_a_sparse_mask():
    truth = rendered(1)
    known = random(0, 1, *truth.depth.shape) < 0.05
    found = scene(truth.first, truth.second, truth.depth * known, truth.calibration.intrinsics)
    assert_pose(found, truth.rotation, truth.translation, 0.02, 0.015)
    assert overlap(found.moving, truth.moving & known) > 0.8


def test_scene_flow_of_a_plane_that_moves():
    normal, own, rotation = np.array([0.1, -0.2, 1]), (0.1, 0.2, -0.3), rotation_in("matrix", TURN)
    rays = points_of(np.ones((120, 161)), LENS)
    depth, shift = 5 / (rays @ normal), rotation @ own + STEP
    second_depth = (5 + (rotation @ normal) @ shift) / (rays @ (rotation @ normal))
    flow = true_flow(depth, LENS, TURN, shift)
    second_depth[:, 100:] = 2  # something in front
    arguments = (*map(np.float32, (flow, depth, second_depth)), LENS, TURN, STEP)

    found = scene_flow(*arguments)
    landing = pixel_grid(120, 161) + flow
    seen = ((landing >= 0) & (landing < (100, 119))).all(-1)
    assert_array_equal(np.isfinite(found).all(-1), seen)
    assert_allclose(found[seen] - own, 0, atol=0.01)  # a step of depth, beside the edge
    clear = seen & (landing[..., 0] < 99)
    points = points_of(depth, LENS)[clear]
    relative = scene_flow(*arguments, relative_to_camera=True)[clear]
    assert_allclose(relative, points @ rotation.T + shift - points, atol=2e-5)


@pytest.mark.parametrize(
    ("change", "error", "cause"),
    [
        ({"depth": DEPTH.astype(float)}, TypeError, "must be float32"),
        ({"depth": DEPTH[1:]}, ValueError, "161x119"),
        ({"second": np.zeros((*DEPTH.shape, 2), np.float32)}, ValueError, "1, 3 or 4"),
        ({"second": DEPTH.astype(np.uint8)}, ValueError, "uint8"),
        ({"second_depth": DEPTH.T}, ValueError, "second_depth has shape"),
        ({"intrinsics": (0, 1, 0, 0)}, ValueError, "focal length"),
        ({"threshold": -1}, ValueError, "threshold"),
        ({"treshold": 1}, TypeError, "threshold"),
    ],
)
def test_mistakes_name_their_cause(change, error, cause):
    with pytest.raises(error, match=cause):
        scene(**{"first": DEPTH, "second": DEPTH, "depth": DEPTH, "intrinsics": LENS} | change)


def test_a_scene_can_cross_to_the_gpu_or_be_captured_there(torch_on_gpu):
    torch, truth = torch_on_gpu, rendered(1)
    arrays, lens = (truth.first, truth.second, truth.depth), truth.calibration.intrinsics
    expected = scene(*arrays, lens, second_depth=truth.depth)
    crossed = scene(*arrays, lens, second_depth=truth.depth, device="cuda")
    tensors = [torch.tensor(array).cuda() for array in arrays]
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        captured = scene(*tensors, lens, second_depth=tensors[2])
    graph.replay()
    for wanted, host, device in zip(expected, crossed, captured, strict=True):
        assert_array_equal(host, wanted)
        assert_array_equal(device.cpu().numpy(), wanted)
