"""Contenders, which are calls of harness.c's loops, and the race between them."""

import ctypes
import functools
import itertools
import math
import random
import shutil
import tempfile
from collections.abc import Callable, Mapping
from ctypes import byref, c_size_t, c_void_p
from dataclasses import dataclass
from pathlib import Path

from . import gcc
from .points import COUNT, Points, Results

SAMPLE_SECONDS = 0.0005
HARNESS_COPIES = itertools.cycle(range(256))


@functools.cache
def harness_copy(index: int) -> ctypes.CDLL:
    source = Path(__file__).with_name("harness.c").read_text()
    flags = (*gcc.PLAIN, "-falign-loops=64", "-Wall", "-Wextra", "-Werror")
    built = gcc.build("harness", source, flags).library._name
    with tempfile.TemporaryDirectory(dir=Path(built).parent) as folder:
        return ctypes.CDLL(shutil.copy(built, f"{folder}/harness-{index}.so"))


def harness() -> ctypes.CDLL:
    """Another copy each time. A call instruction that has had several targets is predicted more
    slowly, and not equally so for all of them: a nanosecond on Zen 3, enough to decide a race."""
    return harness_copy(next(HARNESS_COPIES))


@dataclass(frozen=True)
class Contender:
    run: Callable[[int], float]  # the seconds that so many passes take
    points: Points | None = None
    count: int = 1  # of points in a pass

    def results(self) -> Results:
        assert self.points
        self.points.clear()
        self.run(1)
        return self.points.results(self.count)


def timed_loop(name: str, *args: object) -> Callable[[int], float]:
    loop = harness()[name]
    loop.restype = ctypes.c_double

    def run(repeats: int) -> float:
        seconds: float = loop(c_size_t(repeats), *args)
        if seconds < 0:
            raise SystemExit(f"bench: a call failed in {name}")
        return seconds

    return run


def over(loop: str, function: object, handle: object, points: Points, count: int) -> Contender:
    return Contender(timed_loop(loop, function, handle, byref(points.arrays(count))), points, count)


def batch(function: object, handle: object, columns: Points, count: int = COUNT) -> Contender:
    """A function with the arguments of hx_batch_eval."""
    return over("time_batch", function, handle, columns, count)


def kernel(function: object, rows: Points, context: c_void_p | None = None) -> Contender:
    """An hx_kernel, which gets the parameters unless it has a context."""
    params = c_void_p(rows.params.buffer_info()[0])
    return over("time_kernel", function, params if context is None else context, rows, COUNT)


def race(contenders: Mapping[str, Contender], rounds: int) -> dict[str, float]:
    """The least nanoseconds a point, for each. They take short turns, so noise hits them alike."""
    repeats = {
        name: math.ceil(SAMPLE_SECONDS / max(min(contender.run(1), contender.run(1)), 1e-8))
        for name, contender in contenders.items()
    }
    best = dict.fromkeys(contenders, math.inf)
    for _ in range(rounds):
        # In a fixed order, the scheduler's ticks could keep falling on the same contender.
        for name, contender in random.sample(list(contenders.items()), len(contenders)):
            seconds = contender.run(repeats[name]) / repeats[name]
            best[name] = min(best[name], 1e9 * seconds / contender.count)
    return best
