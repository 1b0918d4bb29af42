"""The wheel for this machine's system. On Linux it is a manylinux wheel."""

import platform
import sys
import zipfile
from pathlib import Path

from . import notices
from .glibc import OldGlibc
from .project import PROFILE, ROOT, cmake_values, host_target, run, scratch_folder, without_rust


def make(folder: Path, glibc: OldGlibc | None) -> Path:
    settings = {
        "HOTEXPR_CARGO_PROFILE": PROFILE,
        "HOTEXPR_CARGO_TARGET_DIR": ROOT / "target",
        "HOTEXPR_NOTICES": notices.collect(folder / "notices", host_target()),
        **(glibc.link_settings() if glibc else {}),
    }
    defines = [f"-Ccmake.define.{value}" for value in cmake_values(settings)]
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", folder, *defines)
    [wheel] = folder.glob("*.whl")
    if glibc:
        # auditwheel refuses a wheel that needs more than its tag promises.
        tag = f"manylinux_{glibc.version.replace('.', '_')}_{platform.machine()}"
        run("auditwheel", "repair", "--plat", tag, "--only-plat", "-w", folder / tag, wheel)
        [wheel] = (folder / tag).iterdir()
    return wheel


def check(wheel: Path) -> None:
    with zipfile.ZipFile(wheel) as files:
        if not any(name.endswith("/licenses/third-party/crates.txt") for name in files.namelist()):
            sys.exit(f"{wheel.name} lacks the licences of the crates")
    env = without_rust()
    with scratch_folder() as folder:
        run(sys.executable, "-m", "venv", "--without-pip", folder)
        python = folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
        pip = [sys.executable, "-m", "pip", "--python", python, "install", "--only-binary=:all:"]
        pins = ROOT / "scripts/requirements.txt"
        run(*pip, "--no-compile", "-c", pins, f"{wheel}[scipy]", "pytest", env=env)
        tests = ROOT / "tests/bindings/python"
        chosen = [tests / f"test_{name}.py" for name in ["programs", "arrays", "numbers"]]
        pytest = [python, "-m", "pytest", "-q", "-Werror", "--confcutdir", tests]
        print("pytest:", run(*pytest, *chosen, cwd=folder, env=env).splitlines()[-1])
