"""Builds C into shared libraries, which stay under target/bench for the next run."""

import ctypes
import functools
import hashlib
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PLAIN = ("-O2",)
BEST = ("-O3", "-march=native", "-mprefer-vector-width=512", "-ffast-math", "-fno-thread-jumps")


@dataclass(frozen=True)
class Built:
    library: ctypes.CDLL
    vectorised: bool


def best(isa: str | None) -> list[str]:
    return [*BEST, *["-mno-avx512f"] * (isa == "avx2")]


def strict(flags: Sequence[str]) -> list[str]:
    """The same with hotexpr's arithmetic: operations round as written, and set no errno."""
    kept = [flag for flag in flags if flag != "-ffast-math"]
    return [*kept, "-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math"]


def run(*args: str | Path) -> str:
    return subprocess.run(["gcc", *args], check=True, stdout=subprocess.PIPE, text=True).stdout


@functools.cache
def version() -> str:
    return run("--version").splitlines()[0]


@functools.cache
def native_target() -> str:
    return run("-march=native", "-Q", "--help=target")


def build(name: str, source: str, flags: Sequence[str], libraries: Sequence[str] = ()) -> Built:
    key = hashlib.sha256(repr((source, flags, version(), native_target())).encode()).hexdigest()
    stem = ROOT / "target" / "bench" / f"{name}-{key[:16]}"
    c, o, so, log = (stem.with_suffix(suffix) for suffix in (".c", ".o", ".so", ".log"))
    if not so.exists():
        stem.parent.mkdir(parents=True, exist_ok=True)
        c.write_text(source + "\n")
        log.write_text("")
        run(*flags, "-fPIC", f"-fopt-info-vec-optimized={log}", "-c", c, "-o", o)
        # Linking with -ffast-math would turn on flush-to-zero for the whole process.
        run("-shared", o, *libraries, "-lm", "-o", stem)
        stem.rename(so)
    return Built(ctypes.CDLL(str(so)), "loop vectorized" in log.read_text())
