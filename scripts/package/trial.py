"""Builds and runs the programs of tests/package against an install tree, with no Rust."""

import re
import shutil
from pathlib import Path

from .project import ROOT, Settings, cmake_build, run, scratch_folder, without_rust


def use(prefix: Path, settings: Settings) -> None:
    env = without_rust()
    with scratch_folder() as folder:
        source, build = shutil.copytree(ROOT / "tests/package", folder / "user"), folder / "build"
        cmake_build(source, build, {"CMAKE_PREFIX_PATH": prefix, **settings}, env)
        flags = ["-C", "Release", "--output-on-failure", "--no-tests=error"]
        report = run("ctest", *flags, cwd=build, env=env)
    where = " on the old glibc" if "LAUNCHER" in settings else ""
    print(f"ran{where}:", *re.findall(r"Test +#\d+: (\S+) .* Passed", report), flush=True)
