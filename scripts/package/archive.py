"""The archive of CMake's install tree: headers, libraries, Fortran sources and licences."""

import shutil
import sys
from pathlib import Path

from . import notices, trial
from .glibc import OldGlibc
from .project import NAME, PROFILE, ROOT, WORK, cmake_build, host_target, run, unpacked


def make(folder: Path, toolchain: Path | None, glibc: OldGlibc | None, notice: Path | None) -> Path:
    target = toolchain.stem if toolchain else host_target()
    settings = {
        "CMAKE_TOOLCHAIN_FILE": toolchain,
        "CMAKE_INSTALL_LIBDIR": "lib",
        "HOTEXPR_CARGO_PROFILE": PROFILE,
        # The host's build is shared with the wheel and the tests. Cross builds have another rustc.
        "HOTEXPR_CARGO_TARGET_DIR": WORK / "cross" if toolchain else ROOT / "target",
        "HOTEXPR_NOTICES": notices.collect(folder / "notices", target, notice),
        **(glibc.link_settings() if glibc else {}),
    }
    build = folder / "build"
    cmake_build(ROOT, build, settings)
    form, suffix = ("ZIP", "zip") if "windows" in target else ("TGZ", "tar.gz")
    name = f"{NAME}-{target}"
    run("cpack", "-C", "Release", "-G", form, "-D", f"CPACK_PACKAGE_FILE_NAME={name}", cwd=build)
    package = (build / f"{name}.{suffix}").rename(folder / f"{name}.{suffix}")
    shutil.rmtree(build)  # so that the trial cannot lean on it
    return package


def check(package: Path, toolchain: Path | None, glibc: OldGlibc | None) -> None:
    with unpacked(package) as prefix:
        for path in [*prefix.rglob("*.cmake"), *prefix.rglob("*.pc")]:
            if ROOT.as_posix() + "/" in path.read_text(encoding="utf-8"):
                sys.exit(f"{path.name} names a folder of the checkout")
        if not (prefix / "share/doc/hotexpr/third-party/crates.txt").is_file():
            sys.exit(f"{package.name} lacks the licences of the crates")
        settings = {"CMAKE_TOOLCHAIN_FILE": toolchain}
        trial.use(prefix, settings | {"BINDINGS": "ON"})
        if glibc:
            glibc.check(prefix / "lib/libhotexpr.so")
            launcher = ";".join(glibc.launcher())
            trial.use(prefix, {**settings, **glibc.link_settings(), "LAUNCHER": launcher})
