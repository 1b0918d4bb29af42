"""Contenders, which are calls of harness.c's loops, and the race between them."""

import ctypes
import functools
import itertools
import math
import os
import random
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from ctypes import byref, c_size_t, c_void_p
from dataclasses import dataclass
from pathlib import Path

from . import gcc
from .points import COUNT, Points, Results

SAMPLE_SECONDS = 0.0005
# A slow contender drops out after so many turns and seconds.
LEAST_TURNS, LONG_RACE_SECONDS = 5, 0.05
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
    fill: Callable[[], object] | None = None  # a pass that leaves its values in `points`

    def results(self) -> Results:
        assert self.points
        self.points.clear()
        self.fill() if self.fill else self.run(1)
        return self.points.results(self.count)


def timed(work: Callable[[], object], count: int) -> Contender:
    """Work that Python calls, on `count` points."""

    def run(repeats: int) -> float:
        start = time.perf_counter()
        for _ in range(repeats):
            work()
        return time.perf_counter() - start

    return Contender(run, count=count)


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


@contextmanager
def on_one_core() -> Iterator[None]:
    """For the threads that peers start meanwhile, too."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def race(contenders: Mapping[str, Contender], rounds: int) -> dict[str, float]:
    """The least nanoseconds a point, for each. They take short turns, so noise hits them alike.

    A contender "name/variant" counts for "name", if it is the faster.
    """
    passes = {name: max(min(each.run(1), each.run(1)), 1e-8) for name, each in contenders.items()}
    best = {name.partition("/")[0]: math.inf for name in contenders}
    for turn in range(rounds):
        # In a fixed order, the scheduler's ticks could keep falling on the same contender.
        for name, contender in random.sample(list(contenders.items()), len(contenders)):
            if turn < LEAST_TURNS or turn * passes[name] < LONG_RACE_SECONDS:
                repeats, key = math.ceil(SAMPLE_SECONDS / passes[name]), name.partition("/")[0]
                best[key] = min(best[key], 1e9 * contender.run(repeats) / repeats / contender.count)
    return best
