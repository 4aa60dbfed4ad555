"""Help, mistakes in the arguments, and info."""

import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from cli_support import launch, photo, random_field, refused, report, run, write_rgb


def commands():
    return re.findall(r"^  ([a-z-]+) ", run("--help"), re.MULTILINE)


def test_every_command_has_help_that_fits_and_a_place_in_the_manual():
    manual = (Path(__file__).parents[2] / "docs/cli.md").read_text()
    assert {"eval", "show", "convert", "info"} <= set(commands())
    for command in commands():
        text = run(command, "--help")
        assert text.startswith(f"usage: pixelpair {command} ")
        assert text == run("help", command)
        assert max(map(len, text.splitlines())) <= 100
        assert f"pixelpair {command}" in manual


def test_help_gives_defaults_and_limits_that_mean_something():
    text = " ".join(run("stereo", "--help").split())
    assert "N|auto the greatest disparity to search (default: auto)" in text
    assert "least disparity to search (default: 0)" in text


def test_no_arguments_print_the_overview_as_an_error():
    result = launch()
    assert (result.returncode, result.stderr.decode()) == (2, run("--help"))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("flwo", 'no command "flwo"'),
        ("show a.flo --colour", "no option --colour"),
        ("show -x.flo", "put -- before names"),
        ("show a.flo -o", "--output needs a value"),
        ("show a.flo", "--output is missing"),
        ("show a.flo -o a.gif", "end it in .png"),
        ("show a.flo -o a.png --max-length far", '--max-length must be a number, not "far"'),
        ("info --json=yes", "--json takes no value"),
        ("eval a.flo", "too few names"),
        ("eval a b c", "too many names"),
        ("convert a.png", "give one output"),
        ("convert a.png b.jpg --quality 101", "--quality must be from 1 to 100"),
        ("convert a.png b.png --as depth", "--as must be image, flow or map"),
    ],
)
def test_mistakes_name_their_cause(arguments, cause):
    assert cause in refused(*arguments.split(), status=2)


def test_info_on_the_machine(monkeypatch):
    monkeypatch.setenv("PIXELPAIR_ISA", "baseline")
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    info = report("info")
    assert run("--version") == f"pixelpair {info['version']}\n"
    assert (info["cpu"], info["gpus"]) == ("baseline", 0)
    assert "CUDA" in info["cuda"]


def test_info_on_files():
    disparity = random_field()
    np.save("map.npy", disparity)
    write_rgb("deep.png", photo().astype(np.uint16) * 257)
    assert report("info", "map.npy") == {
        "file": "map.npy",
        "content": "map",
        "width": 31,
        "height": 23,
        "channels": 1,
        "known": pytest.approx(100 * np.isfinite(disparity).mean()),
        "min": np.nanmin(disparity),
        "max": np.nanmax(disparity),
    }
    info = report("info", "deep.png")
    assert (info["content"], info["channels"], info["type"]) == ("image", 3, "uint16")


def test_info_on_a_video():
    source = ["-f", "lavfi", "-i", "testsrc=size=48x32:rate=12.5:duration=0.4"]
    subprocess.run(["ffmpeg", "-nostdin", "-loglevel", "error", *source, "a.MKV"], check=True)
    expected = {"content": "video", "width": 48, "height": 32, "frames": 5, "rate": 12.5}
    assert report("info", "a.MKV") == {"file": "a.MKV", **expected}
