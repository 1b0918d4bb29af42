"""Builds the bindings as their users do, checks their values, and prints the tables.

With the argument "vectors" or "layouts", it prints only that table.
"""

import ctypes
import importlib
import os
import subprocess
import sys
from types import ModuleType

from .. import gcc, report
from . import features, layouts, loops, models, numbers, vectors

WORK = gcc.ROOT / "target" / "bench" / "bindings"


def build() -> tuple[ctypes.CDLL, ModuleType]:
    """The compiled loops, and the Python package."""
    pip = [sys.executable, "-m", "pip", "install", "--no-build-isolation", "--no-deps", "--upgrade"]
    for command in [
        ["cmake", "-GNinja", "-Sbenchmarks/bindings", f"-B{WORK}", "-DCMAKE_BUILD_TYPE=Release"],
        ["cmake", "--build", str(WORK)],
        [*pip, "--disable-pip-version-check", f"--target={WORK / 'python'}", "."],
    ]:
        env = os.environ | {"CARGO_TARGET_DIR": str(gcc.ROOT / "target")}
        subprocess.run(command, cwd=gcc.ROOT, env=env, stdout=sys.stderr, check=True)
    sys.path.insert(0, str(WORK / "python"))
    return ctypes.CDLL(str(WORK / "libloops.so")), importlib.import_module("hotexpr")


def main() -> None:
    compiled, hotexpr = build()
    if "vectors" not in sys.argv:
        layouts.compare_with_plain_data(compiled)
    if "layouts" not in sys.argv:
        vectors.compare_with_numpy(hotexpr)
    if {"vectors", "layouts"} & set(sys.argv):
        return
    with report.section("bindings", "--write" in sys.argv):
        loops.compare_with_c(compiled, hotexpr)
        features.compare_with_c(compiled, hotexpr)
    loops.compare_with_numexpr(hotexpr)
    models.compare_with_scalars(hotexpr)
    models.compare_with_numpy(hotexpr)
    numbers.compare_complex(hotexpr)
    numbers.compare_checked(hotexpr)


main()
