"""The benchmarks still run. Nothing here depends on a time."""

import csv
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import pixelpair

BENCH = Path(__file__).parents[2] / "bench"

pytest.importorskip("cv2")


def test_every_case_of_the_matrix_runs_through_every_interface(tmp_path):
    if not shutil.which(os.environ.get("PIXELPAIR_CLI", "pixelpair")):
        pytest.skip("PIXELPAIR_CLI names no program")
    table = tmp_path / "matrix.tsv"
    command = [
        sys.executable,
        BENCH / "matrix.py",
        "--at",
        "65x48",
        "--devices",
        "cpu1",
        "-o",
        table,
    ]
    subprocess.run(command, check=True)
    rows = list(csv.DictReader(table.read_text().splitlines(), delimiter="\t"))
    for row in rows:
        distance = float(row["ms"]) / float(row["goal_ms"])
        assert float(row["distance"]) == pytest.approx(distance, rel=0.01)
    found = {(row["case"], row["interface"]): row for row in rows}
    for interface in ("c", "python", "cli"):
        assert found["flow colour matching", interface]["peer"] == "DIS medium"
        assert found["flow-to-depth", interface]["basis"] == "floor"
    stereo = found["stereo fast", "c"]
    assert float(stereo["goal_ms"]) == pytest.approx(float(stereo["peer_ms"]) / 2, rel=0.01)


@pytest.mark.parametrize("suite", sorted(path.stem for path in BENCH.glob("suites/[a-z]*.py")))
def test_every_suite_imports(suite):
    if suite == "geometry":
        pytest.importorskip("torch")
    subprocess.run([sys.executable, "-c", f"import suites.{suite}"], cwd=BENCH, check=True)


@pytest.mark.parametrize("suite", ["flow", "confidence"])
def test_the_suites_of_flow_report_every_preset(suite, tmp_path):
    scene, pair = pixelpair.render_scene(160, 96), tmp_path / "rendered-0"
    pair.mkdir()
    for name, array in [("frame0", scene.first), ("frame1", scene.second), ("flow", scene.flow)]:
        pixelpair.write(pair / f"{name}.png", array)
    printed = subprocess.check_output(
        [sys.executable, BENCH / "compare.py", suite, tmp_path], text=True
    )
    for preset in ("ultrafast", "fast", "balanced", "best"):
        assert re.search(rf"^\| (dis )?{preset} +\| +\d", printed, re.MULTILINE)
