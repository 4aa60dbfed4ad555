"""The source archive holds all that a build needs."""

import sys
import tarfile

from package_support import ROOT, run


def test_the_sdist_holds_the_sources_and_configures(tmp_path):
    run(sys.executable, "-m", "build", "--sdist", "--no-isolation", "--outdir", tmp_path, ROOT)
    (archive,) = tmp_path.glob("pixelpair-*.tar.gz")
    with tarfile.open(archive) as tar:
        held = {name.partition("/")[2] for name in tar.getnames()}
    known = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    sources = {name for name in known.split("\0") if (ROOT / name).is_file()}
    assert held == sources | {"PKG-INFO"}

    run("tar", "-xf", archive, "--strip-components=1", cwd=tmp_path)
    options = ["-DPIXELPAIR_CUDA=OFF", "-DPIXELPAIR_PYTHON=ON"]
    run("cmake", "-B", "build", *options, f"-DPython_EXECUTABLE={sys.executable}", cwd=tmp_path)
