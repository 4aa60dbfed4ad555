"""The manual's commands run, and its C compiles, with what is installed."""

import os
import re
import shutil

import pytest
from package_support import ROOT, run

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])

# The inputs that the manual's commands name, and the demo's files that stand for them.
INPUTS = {
    "first.png": "first.png a.png left.png left0.png photo.png frames/1.png",
    "second.png": "second.png b.png left1.png frames/2.png",
    "right.png": "right.png right0.png right1.png",
    "truth.flo": "truth.flo",
    "disparity-truth.pfm": "a.pfm",
}
VIDEOS = ["clip.mp4", "videos/a.mp4", "kinetics/a.mp4"]
CAMERA = "[144 0 79.5; 0 144 47.5; 0 0 1]"
SLURM = {"SLURM_ARRAY_TASK_ID": 1, "SLURM_CPUS_PER_TASK": 2}

# What the manual's C takes as given.
C_PREAMBLE = """
#include <pixelpair/io.h>
#include <pixelpair/pixelpair.h>
#include <stdio.h>
pxp_context *context;
pxp_error error;
pxp_geometry *geometry;
pxp_stereo *matcher;
pxp_stereo_result matches;
pxp_image first, second, left, right, raw_left, map, points, normals;
void *pixels, *mask, *disparities, *depths, *vectors, *intrinsics, *rotation, *translation;
int width, height;
"""


def examples(language):
    pattern = re.compile(rf"^```{language}\n(.*?)^```", re.DOTALL | re.MULTILINE)
    found = [(page, enumerate(pattern.findall(page.read_text()))) for page in PAGES]
    return {f"{page.name}-{number}": code for page, blocks in found for number, code in blocks}


def commands(code):
    """The lines that run pixelpair. Those for a GPU run on the CPU."""
    lines = re.findall(r"^pixelpair .*", code.replace("\\\n", ""), re.MULTILINE)
    return [re.sub(r"--device cuda\S*", "--device cpu", line) for line in lines]


SCRIPTS = {name: lines for name, code in examples("sh").items() if (lines := commands(code))}
FRAGMENTS = examples("c")


@pytest.fixture(scope="module")
def inputs(demo, program, tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    for source, names in INPUTS.items():
        for name in names.split():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(demo / source, folder / name)
    run(program, "convert", "truth.flo", "truth.png", cwd=folder)
    for name in VIDEOS:
        (folder / name).parent.mkdir(exist_ok=True)
    run("ffmpeg", "-i", "frames/%d.png", *VIDEOS, cwd=folder)
    (folder / "list.txt").write_text("clip.mp4\nframes\n")
    (folder / "calib.txt").write_text(f"cam0={CAMERA}\ncam1={CAMERA}\nbaseline=0.2\n")
    return folder


@pytest.mark.parametrize("name", SCRIPTS)
def test_the_commands_run(name, inputs, program, tmp_path):
    shutil.copytree(inputs, tmp_path, dirs_exist_ok=True)
    for line in SCRIPTS[name]:
        run(
            "bash",
            "-uc",
            line,
            cwd=tmp_path,
            PATH=f"{program.parent}:{os.environ['PATH']}",
            **SLURM,
        )


@pytest.mark.parametrize("name", FRAGMENTS)
def test_the_c_compiles(name, prefix, tmp_path):
    (tmp_path / "example.c").write_text(f"{C_PREAMBLE}void example(void) {{\n{FRAGMENTS[name]}}}\n")
    run("cc", "-fsyntax-only", "-Werror", "-I", prefix / "include", tmp_path / "example.c")
