"""What pixelpair flow takes as clips: videos, folders, trees and lists, as people have them."""

import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from cli_support import launch, refused, report, run, write_rgb
from clip_support import (
    MOVES,
    assert_moves,
    contents,
    finished,
    flows,
    make_frames,
    manifest,
    write_folder,
    write_video,
)


def test_a_folder_gives_the_bits_of_its_pairs_in_natural_order():
    names = ["1.png", "2.PNG", "9.png", "010.JPG", "11.jpeg", "100.png"]
    Path("in").mkdir()
    for name, frame in zip(names, make_frames(6), strict=True):
        write_rgb(f"in/{name}", frame[..., 1] if name == "9.png" else frame)
    for stray in ["notes.txt", "Thumbs.db", "._2.PNG", "labels.npy"]:
        Path("in", stray).write_text("stray")
    run("flow", "in", "-o", "out")
    assert_moves(flows(), MOVES[:5])
    for number, pair in enumerate(manifest()["pairs"]):
        assert (pair["frames"], pair["files"]) == ([number, number + 1], names[number : number + 2])
        run("flow", *(f"in/{name}" for name in pair["files"]), "-o", "pair.flo")
        assert Path("pair.flo").read_bytes() == Path(f"out/flow_{number:06}.flo").read_bytes()


@pytest.mark.parametrize(
    ("name", "options", "size"),
    [
        ("a.mp4", "-c:v libx264 -crf 10 -bf 2 -pix_fmt yuv420p", (96, 64)),
        ("a.MKV", "-c:v libx264 -crf 10 -pix_fmt yuv420p10le", (96, 64)),
        ("odd.avi", "-c:v ffv1", (95, 63)),
        ("wrong.dat", "-c:v ffv1 -pix_fmt gray -f matroska", (96, 64)),
    ],
)
def test_videos(name, options, size):
    write_video(name, make_frames(8, *size), options)
    run("flow", name, "-o", "out")
    assert_moves(flows(), MOVES[:7])
    assert flows()[0].shape[1::-1] == (manifest()["width"], manifest()["height"]) == size
    times = [pair["seconds"] for pair in manifest()["pairs"]]
    assert times == [[n / 10, (n + 1) / 10] for n in range(7)]


def test_a_variable_frame_rate_doubles_and_drops_nothing():
    write_video("a.mkv", make_frames(6), "-vf setpts=N*N*N -c:v ffv1")
    run("flow", "a.mkv", "-o", "out")
    assert_moves(flows(), MOVES[:5])
    assert [pair["seconds"][1] for pair in manifest()["pairs"]] == [0.1, 0.8, 2.7, 6.4, 12.5]


def test_a_time_lapse_repeats_no_frame():
    write_video("a.mp4", make_frames(4), "-vf setpts=N*600 -r 1/60 -c:v libx264 -crf 10")
    run("flow", "a.mp4", "-o", "out")
    assert_moves(flows(), MOVES[:3])


def test_a_phone_clip_is_turned_upright():
    write_video("a.mp4")
    identity = np.array([1 << 16, 0, 0, 0, 1 << 16, 0, 0, 0, 1 << 30], ">i4").tobytes()
    clockwise = np.array([0, 1 << 16, 0, -1 << 16, 0, 0, 0, 0, 1 << 30], ">i4").tobytes()
    before, _, after = Path("a.mp4").read_bytes().rpartition(identity)  # the track's matrix
    Path("a.mp4").write_bytes(before + clockwise + after)
    run("flow", "a.mp4", "-o", "out")
    assert flows()[0].shape == (96, 64, 2)
    assert_moves(flows(), MOVES[:4, ::-1] * (-1, 1))


@pytest.mark.parametrize(("name", "write"), [("a.mp4", write_video), ("a", write_folder)])
def test_range_step_and_resizing(name, write):
    write(name, make_frames(9, 192, 128))
    run("flow", name, "-o", "out", "--frames", "2:7", "--step", 2, "--resize", "96x0")
    assert [pair["frames"] for pair in manifest()["pairs"]] == [[2, 4], [3, 5], [4, 6]]
    assert min(contents("out")) == "flow_000002.flo"
    assert flows()[0].shape == (64, 96, 2)
    assert_moves(flows(), (MOVES[2:5] + MOVES[3:6]) / 2)
    run("flow", name, "-o", "tail", "--frames", "6:", "--short-side", 64)
    assert_moves(flows("tail"), MOVES[6:8] / 2)
    assert "in the range" in refused("flow", name, "-o", "none", "--frames", "8:")


def test_a_tree_keeps_its_structure_and_no_two_clips_share_a_folder():
    write_video("in/cats/a.mp4")
    for name in ["cats/a.mov", "cats/b.v2.mp4", "c.mp4"]:
        shutil.copy("in/cats/a.mp4", f"in/{name}")
    write_folder("in/dogs/c")
    for thumbnail in ["cats/a.jpg", "cats/b.v2.jpg", "dogs/cover.png"]:
        write_rgb(f"in/{thumbnail}", make_frames()[0])
    Path("in/dogs/loop").symlink_to("..")
    options = ["-o", "in/out", "--format", "png", "--picture", "mp4", "--jobs", 2]
    assert report("flow", "in", *options)["computed"] == 20
    assert finished("in/out") == ["c", "cats/a.mov", "cats/a.mp4", "cats/b.v2", "dogs/c"]
    again = report("flow", "in", *options)
    assert (len(again["clips"]), again["computed"]) == (5, 0), "results were taken for inputs"


def test_odd_names_stay_names():
    names = ["-i x", "a'b\"c", "%d", "concat:a|b", "$(touch x)", "日本語", "new\nline", "\udcff"]
    write_video("a.mp4")
    run("flow", "a.mp4", "-o", "plain")
    Path("in").mkdir()
    for name in names:
        shutil.copy("a.mp4", f"in/{name}.mp4")
    clips = report("flow", "in", "-o", "-%s:")["clips"]
    assert {clip["output"] for clip in clips} == {f"-%s:/{name}" for name in names}
    for name in names:
        assert manifest(f"-%s:/{name}")["video"] == f"{name}.mp4"
        assert contents(f"-%s:/{name}")["flow_000003.flo"] == contents("plain")["flow_000003.flo"]


@pytest.mark.parametrize(
    "text",
    [
        "a\nsub/b c\n#d\n",
        "\ufeffa\r\nsub/b c\r\n#d",
        "a\rsub/b c\r#d\r",
        '# clips\n\n  a/ \t\n"./sub/b c"\n \n#d\na\n',
        "{here}/data/a\n{here}/data/sub/b c\n{here}/data/#d\n",
    ],
)
def test_lists_as_people_save_them(text):
    for name in ["a", "sub/b c", "#d"]:
        write_folder(f"data/{name}", make_frames(2))
    Path("data/clips").write_bytes(text.format(here=Path.cwd()).encode())
    assert report("flow", "data/clips", "-o", "out")["pairs"] == 3
    assert finished() == ["#d", "a", "sub/b c"]


def test_a_list_from_a_pipe_and_a_list_of_frames():
    write_folder("in")
    run("flow", "/dev/stdin", "-o", "out", input=b"in/3.png\nin/2.png\nin/1.png\n")
    assert_moves(flows(), -MOVES[1::-1])


def test_lists_that_are_refused():
    for folder in ["a", "lists/a"]:
        write_folder(folder, make_frames(2))
    Path("lists/either.txt").write_text("a\n")
    assert 'could mean "lists/a" or "a"' in refused("flow", "lists/either.txt", "-o", "out")
    Path("lists/both.txt").write_text("a\n../a\n")
    assert "would both go to" in refused("flow", "both.txt", "-o", "out", cwd="lists")
    Path("wide.txt").write_text("a\n", encoding="utf-16")
    assert "UTF-16" in refused("flow", "wide.txt", "-o", "out")
    Path("blank.txt").write_text("\n")
    assert "no videos or frames" in refused("flow", "blank.txt", "-o", "out")


def test_shards_make_up_the_whole():
    for number in range(5):
        write_folder(f"in/{number}", make_frames(2 + number))
    run("flow", "in", "-o", "whole", "--jobs", 3)
    shards = [report("flow", "in", "-o", "out", "--shard", f"{i}/3")["clips"] for i in range(3)]
    inputs = [sorted(clip["input"][3:] for clip in clips) for clips in shards]
    assert inputs == [["0", "3"], ["1", "4"], ["2"]]
    assert contents("out") == contents("whole")
    assert report("flow", "in", "-o", "out", "--shard", "7/8")["clips"] == []


def test_broken_clips_are_reported_and_the_rest_go_on():
    write_video("cut.mp4", options="-movflags faststart")
    os.truncate("cut.mp4", Path("cut.mp4").stat().st_size - 50)
    write_video("single.mp4", make_frames(1))
    Path("text.mp4").write_text("not a video")
    Path("empty").mkdir()
    for folder in ["good", "half", "sizes", "depths", "twice"]:
        write_folder(folder)
    os.truncate("half/4.png", 500)
    write_rgb("sizes/3.png", make_frames(1, 50, 40)[0])
    write_rgb("depths/3.png", make_frames(1)[0].astype(np.uint16))
    write_rgb("twice/3.jpg", make_frames(1)[0])
    causes = {
        "absent.mp4": "No such file",
        "cut.mp4": "truncated",
        "depths": '"depths/3.png" has 16 bits',
        "empty": "fewer than 2 frames",
        "half": '"half/4.png"',
        "single.mp4": "fewer than 2 frames",
        "sizes": '"sizes/3.png" is 50x40',
        "text.mp4": "ffmpeg reports",
        "twice": "one frame twice",
    }
    Path("list.txt").write_text("\n".join([*causes, "good"]))
    result = launch("flow", "list.txt", "-o", "out", "--json")
    errors = {clip["input"]: clip.get("error") for clip in json.loads(result.stdout)["clips"]}
    for name, cause in causes.items():
        assert cause in errors[name]
        assert errors[name] in result.stderr.decode()
    assert (result.returncode, finished()) == (1, ["good"])
    assert result.stderr.endswith(b"9 of 10 clips failed\n")
    assert {path.name for path in Path("out").iterdir()} == {"good", "half", "sizes", "depths"}
    assert_moves(flows("out/half"), MOVES[:2])


def test_damage_is_an_error_unless_it_is_allowed():
    write_video("a.mkv", make_frames(30), "-c:v ffv1")
    os.truncate("a.mkv", Path("a.mkv").stat().st_size // 2)
    assert launch("flow", "a.mkv", "-o", "out").returncode == 1
    assert finished() == []
    assert 10 < report("flow", "a.mkv", "-o", "rest", "--allow-damage")["pairs"] < 16


def test_without_ffmpeg_a_message_says_so():
    write_video("a.mp4")
    assert "install ffmpeg" in refused("flow", "a.mp4", "-o", "out", env={"PATH": "/absent"})


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("in", "--output is missing"),
        ("in -o out.flo", "--output names a folder"),
        ("in -o in/", 'could overwrite the input "in"'),
        ("in/1.png -o out", "is one image"),
        ("in in -o out.flo", "is a clip"),
        ("in/1.png in/2.png -o a.flo --frames 1:5", "not for a pair"),
        ("in -o out --hint a.flo", "--hint is for a pair"),
        ("in -o out --format jpg", "--format must be flo, png"),
        ("in -o out --format none", "nothing to write"),
        ("in -o out --picture a.mp4", "--picture must be png, jpg, mp4"),
        ("in -o out --float16", "--float16 needs"),
        ("in -o out --bound 20", "--bound needs"),
        ("in -o out --frames 3:4", "--frames must be"),
        ("in -o out --frames 3", "--frames must be"),
        ("in -o out --shard 2/2", "from 0 to N-1"),
        ("in -o out --resize 0x0", "--resize must be"),
        ("in -o out --resize 9x9 --short-side 9", "not both"),
        ("in -o out --grid 3", "grid must be"),
        ("in -o out --engine nvof --device cpu", "CUDA"),
    ],
)
def test_mistakes_name_their_cause(arguments, cause):
    write_folder("in", make_frames(2))
    assert cause in refused("flow", *arguments.split())
