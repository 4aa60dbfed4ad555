"""Outside projects build against the installed libraries."""

import re
import shlex
from pathlib import Path

import pytest
from package_support import run

CONSUMER = Path(__file__).parent / "consumer"


def symbols(*arguments):
    rows = map(str.split, run("nm", "--defined-only", "--extern-only", *arguments).splitlines())
    return {row[2] for row in rows if len(row) == 3}


def check_consumer(consumer, demo, is_static):
    run(consumer, demo / "first.png", demo / "second.png", consumer.with_suffix(".flo"))
    assert consumer.with_suffix(".flo").read_bytes() == (demo / "flow.flo").read_bytes()
    assert ("libpixelpair" not in run("readelf", "--dynamic", consumer)) == is_static


def test_the_shared_libraries_export_exactly_what_the_headers_declare(prefix, libraries):
    headers = "".join(path.read_text() for path in prefix.rglob("*.h"))
    declared = set(re.findall(r"^PXP_API\b[^(;]*?(\w+)\(", headers, re.MULTILINE))
    shared = libraries / "libpixelpair.so", libraries / "libpixelpair_io.so"
    assert "pxp_flow_compute" in declared
    assert symbols("--dynamic", *shared) == declared


def test_the_static_libraries_define_only_their_own_names(libraries):
    defined = symbols(libraries / "libpixelpair.a", libraries / "libpixelpair_io.a")
    assert "pxp_flow_compute" in defined
    assert {name for name in defined if not name.startswith("pxp_")} == set()


def test_the_core_needs_only_the_c_library(libraries):
    dynamic = run("readelf", "--dynamic", libraries / "libpixelpair.so")
    needed = set(re.findall(r"\(NEEDED\).*\[(lib\w+)", dynamic))
    assert {"libc"} <= needed <= {"libc", "libm", "libpthread", "libdl", "librt"}


@pytest.mark.parametrize("compiler", ["cc -x c -std=c11", "c++ -x c++ -std=c++11"])
def test_each_header_compiles_alone(compiler, prefix):
    strict = ["-fsyntax-only", "-Wall", "-Wextra", "-Werror"]
    run(*compiler.split(), *strict, "-I", prefix / "include", *prefix.rglob("*.h"))


@pytest.mark.parametrize("is_static", [False, True])
@pytest.mark.parametrize("language", ["C", "CXX"])
def test_a_cmake_project(language, is_static, prefix, demo, tmp_path):
    options = [f"-DCMAKE_PREFIX_PATH={prefix}", f"-DLANGUAGE={language}"]
    if is_static:
        options += ["-DCOMPONENTS=static", "-DLIBRARY=pixelpair::io_static"]
    else:
        options += ["-DLIBRARY=pixelpair::io", "-DCMAKE_DISABLE_FIND_PACKAGE_CUDAToolkit=ON"]
    run("cmake", "-S", CONSUMER, "-B", tmp_path, *options)
    run("cmake", "--build", tmp_path)
    check_consumer(tmp_path / "consumer", demo, is_static)


@pytest.mark.parametrize("is_static", [False, True])
def test_pkg_config(is_static, libraries, demo, tmp_path):
    query = ["pkg-config", "--cflags", "--libs", "pixelpair_io", *["--static"] * is_static]
    flags = shlex.split(run(*query, PKG_CONFIG_PATH=libraries / "pkgconfig"))
    flags.append("-static" if is_static else f"-Wl,-rpath,{libraries}")
    run("cc", CONSUMER / "main.c", "-o", tmp_path / "consumer", *flags)
    check_consumer(tmp_path / "consumer", demo, is_static)
