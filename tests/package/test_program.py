"""The installed program: its manual page, its completion, and what it says of an old driver."""

import json
import re
import subprocess

import pytest
from package_support import run

# What the CUDA runtime asks of a driver before it gives up on it.
OLD_DRIVER = """
int cuDriverGetVersion(int *version) { *version = 11040; return 0; }
int cuInit(unsigned flags) { return 0; }
"""


def test_the_manual_page_has_all_of_the_help(prefix, program):
    page = (prefix / "share/man/man1/pixelpair.1").read_text().replace("\\-", "-")
    words = " ".join(re.sub(r"^\.\w+|\\&", "", page, flags=re.MULTILINE).lower().split())
    commands = re.findall(r"^  (\S+)", run(program, "--help"), re.MULTILINE)
    assert {"flow", "stereo"} < set(commands)
    for command in commands:
        text = re.sub(r"^(usage|options):", "", run(program, command, "--help"), flags=re.MULTILINE)
        assert " ".join(text.lower().split()) in words
    assert ".TP\n.B -p, --preset NAME\n" in page


@pytest.mark.parametrize(
    ("line", "offers"),
    [
        ("ste", ["stereo"]),
        ("help con", ["convert"]),
        ("flow a.png --patch-s", ["--patch-size"]),
        ("flow --engine ", ["dis", "nvof"]),
        ("stereo --device c", ["cpu", "cuda"]),
        ("flow -o ", []),
        ("flow ", []),
        ("nonsense --", []),
    ],
)
def test_completion(line, offers, prefix, program):
    script = """source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
                _pixelpair "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}" """
    completion = prefix / "share/bash-completion/completions/pixelpair"
    assert run("bash", "-c", script, "-", completion, program, *line.split(" ")).split() == offers


def test_an_old_driver_is_named_as_the_cause(program, demo, tmp_path, monkeypatch):
    if "built without" in run(program, "info"):
        pytest.skip("needs a build with CUDA")
    (tmp_path / "driver.c").write_text(OLD_DRIVER)
    run("cc", "-shared", "-fPIC", "driver.c", "-o", "libcuda.so.1", cwd=tmp_path)
    monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path))
    cause = "the NVIDIA driver is too old: it supports CUDA 11.4"

    assert cause in json.loads(run(program, "info", "--json"))["cuda"]
    flow = [program, "flow", demo / "first.png", demo / "second.png", "-o", tmp_path / "flow.flo"]
    refusal = subprocess.run([*flow, "--device", "cuda"], capture_output=True, text=True)
    assert refusal.returncode == 1
    assert cause in refusal.stderr
    run(*flow)
    assert (tmp_path / "flow.flo").read_bytes() == (demo / "flow.flo").read_bytes()
