import os

import pytest

pytest.register_assert_rewrite("package_support")

from package_support import ROOT, run  # noqa: E402


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """An installation of the build in PIXELPAIR_BUILD, which has been moved since."""
    folder = tmp_path_factory.mktemp("install")
    build = os.environ.get("PIXELPAIR_BUILD", ROOT / "build/release")
    run("cmake", "--install", build, "--prefix", folder / "before")
    return (folder / "before").rename(folder / "after")


@pytest.fixture(scope="session")
def libraries(prefix):
    return next(prefix.rglob("libpixelpair.a")).parent


@pytest.fixture(scope="session")
def program(prefix):
    return prefix / "bin/pixelpair"


@pytest.fixture(scope="session")
def demo(program, tmp_path_factory):
    """A folder with first.png, second.png, and the flow.flo that the program found."""
    folder = tmp_path_factory.mktemp("demo")
    run(program, "demo", folder, "--width", 160, "--height", 96)
    return folder
