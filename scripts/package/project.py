"""What all the packages share: the project's folders and settings, and running its tools."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WORK = ROOT / "target/package"
NAME = "hotexpr-" + tomllib.loads((ROOT / "Cargo.toml").read_text())["package"]["version"]
# HOTEXPR_PROFILE=dev builds sooner. Its packages must not be taken for the real ones.
PROFILE = os.environ.get("HOTEXPR_PROFILE", "release")
OUT = ROOT / "out" / ("packages" if PROFILE == "release" else f"packages-{PROFILE}")
RUSTC = os.environ.get("RUSTC", "rustc")

Settings = Mapping[str, object]


def run(*command: object, cwd: Path = ROOT, env: Mapping[str, str] | None = None) -> str:
    """What the command printed. If it fails, so does this program."""
    words = [str(word) for word in command]
    done = subprocess.run(
        words, cwd=cwd, env=env, capture_output=True, encoding="utf-8", errors="replace"
    )
    if done.returncode:
        sys.exit(f"{done.stdout}{done.stderr}failed: {shlex.join(words)}")
    return done.stdout


def host_target() -> str:
    return run(RUSTC, "--print", "host-tuple").strip()


def cmake_values(settings: Settings) -> list[str]:
    """NAME=VALUE for each setting that has a value."""
    return [
        f"{name}={value.as_posix() if isinstance(value, Path) else value}"
        for name, value in settings.items()
        if value is not None
    ]


def cmake_build(
    source: Path, build: Path, settings: Settings, env: Mapping[str, str] | None = None
) -> None:
    values = cmake_values({"CMAKE_BUILD_TYPE": "Release", **settings})
    run("cmake", "-S", source, "-B", build, *(f"-D{value}" for value in values), env=env)
    run("cmake", "--build", build, "--config", "Release", "--parallel", env=env)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """An empty folder outside the checkout."""
    with tempfile.TemporaryDirectory(prefix="hotexpr-") as name:
        yield Path(name).resolve()


@contextmanager
def unpacked(package: Path) -> Iterator[Path]:
    """The package's one folder, in a new place with a space in its name."""
    with scratch_folder() as folder:
        shutil.unpack_archive(package, folder)
        [top] = folder.iterdir()
        yield top.rename(folder / "moved here")


def without_rust() -> dict[str, str]:
    """A user's environment: no Rust, and no path to libraries of the builder's."""
    ours = ("CARGO", "RUST", "LD_LIBRARY_PATH", "DYLD_", "PYTHONPATH", "WINEPATH")
    env = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    # The system's own folders stay even so, since they hold the C compiler.
    system = os.defpath.split(os.pathsep)
    folders = [f for f in os.get_exec_path() if f in system or not shutil.which("cargo", path=f)]
    return env | {"PATH": os.pathsep.join(folders)}
