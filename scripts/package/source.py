"""The sources with every crate that they need, for a machine with Rust and no network."""

import os
import shutil
from pathlib import Path

from . import trial
from .project import NAME, ROOT, cmake_build, run, scratch_folder, unpacked


def make(folder: Path) -> Path:
    top = folder / NAME
    for name in run("git", "ls-files", "-z").split("\0")[:-1]:
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(ROOT / name, top / name)
    # It prints the settings that make cargo use the copies.
    settings = run("cargo", "vendor", "--locked", "--respect-source-config", cwd=top)
    (top / ".cargo").mkdir()
    (top / ".cargo/config.toml").write_text(settings)
    name = str(folder / f"{NAME}-source")
    return Path(shutil.make_archive(name, "gztar", folder, NAME, owner="root", group="root"))


def check(package: Path) -> None:
    with unpacked(package) as source, scratch_folder() as folder:
        env = os.environ | {
            "CARGO_HOME": str(folder / "empty"),
            "CARGO_NET_OFFLINE": "true",
            # Optimising needs no other file, and takes several times as long.
            "CARGO_PROFILE_DEV_OPT_LEVEL": "0",
        }
        settings = {"HOTEXPR_CARGO_PROFILE": "dev", "HOTEXPR_CARGO_TARGET_DIR": folder / "cargo"}
        cmake_build(source, folder / "build", settings, env)
        run("cmake", "--install", folder / "build", "--prefix", folder / "installed")
        trial.use(folder / "installed", {})
