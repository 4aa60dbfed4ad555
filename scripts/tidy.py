"""Runs clang-tidy, on every core, over the C and C++ that a build compiles.

A file of kernels is compiled once plainly and once for each instruction set, and only lanes.h
differs between the copies. So every plain one is checked, and one copy for each instruction set,
without the static analyser.
"""

import argparse
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
KERNEL_COPY = re.compile(r"/kernels/.*\.(?P<isa>\w+)\.c$")


def list_jobs(build: Path) -> list[list[str]]:
    """Returns the arguments of each run of clang-tidy."""
    commands = json.loads((build / "compile_commands.json").read_text())
    files = {Path(command["file"]).resolve() for command in commands}
    sources, copies = [], {}
    for file in sorted(file for file in files if file.suffix in (".c", ".cpp")):
        if file.is_relative_to(build.resolve()):
            if copy := KERNEL_COPY.search(str(file)):
                copies[copy["isa"]] = ["--checks=-clang-analyzer-*", str(file)]
        elif file.is_relative_to(ROOT) and "site-packages" not in file.parts:
            sources.append([str(file)])
    return [*copies.values(), *sources]


def main() -> int:
    """Prints what clang-tidy finds, and returns the exit status."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="clang-tidy")
    parser.add_argument("build", type=Path, help="a folder with compile_commands.json")
    arguments = parser.parse_args()

    def passes(job: list[str]) -> bool:
        command = [arguments.program, "--quiet", f"--config-file={ROOT / '.clang-tidy'}"]
        result = subprocess.run(
            [*command, "-p", arguments.build, *job], capture_output=True, text=True
        )
        if result.returncode:
            print(result.stdout, result.stderr, flush=True)
        return result.returncode == 0

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        outcomes = list(pool.map(passes, list_jobs(arguments.build)))
    print(f"clang-tidy: {sum(outcomes)} of {len(outcomes)} files pass")
    return 0 if outcomes and all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
