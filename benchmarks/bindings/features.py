"""Each feature through C, C++, Fortran and Python, on a small input and a large one."""

import ctypes
import functools
import timeit
from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np

from .. import report
from ..timing import Contender, race
from .loops import GYROID, LANGUAGES, Table, compiled_loop

# In the order of the enums in features.cpp and features.f90. A text to export has `count` terms.
FEATURES = {
    "gradient": GYROID,
    "table": "t(x)*y + z",
    "callback": "g(x)*y + z",
    "complex": "exp(i*z)/(1 + z^2)",
    "intervals": "sqrt(x^2 + y^2 + z^2) - 1",
    "grid": GYROID,
    "export": "",
}
COUNTS = 2**3, 32**3


def python_call(hotexpr: ModuleType, feature: str, source: str, given: Table) -> Callable[[], Any]:
    count = len(given) // 6
    if feature == "complex":
        return functools.partial(hotexpr.compile_complex(source), given[: 2 * count].view(complex))
    options = hotexpr.Options(
        tables={"t": hotexpr.Table([-2, -1, 0.5, 2], [3, 1, 4, 1])}, functions={"g": np.square}
    )
    f = hotexpr.compile(source, "x, y, z", options)
    if feature == "intervals":
        return functools.partial(f.interval, *((given[k::6], given[k + 1 :: 6]) for k in (0, 2, 4)))
    if feature == "grid":
        axis = hotexpr.Space.range(0, 0.25, round(count ** (1 / 3)))
        return functools.partial(hotexpr.sweep, f, hotexpr.Space.product(axis, axis, axis))
    if feature == "export":
        return lambda: len(f.export("c"))
    f = f.value_and_gradient() if feature == "gradient" else f
    return functools.partial(f, *given.reshape(6, count)[:3])


def laid_out_as_in_c(feature: str, result: Table) -> Table:
    numbers = np.ravel(np.transpose(result[:2]) if feature == "intervals" else result)
    return numbers.view(float) if feature == "complex" else numbers


def measure(loops: ctypes.CDLL, hotexpr: ModuleType, feature: str, count: int) -> list[str]:
    source = FEATURES[feature] or " + ".join(f"sin({k}*x)" for k in range(count))
    which, text = list(FEATURES).index(feature), source.encode()
    loops.cpp_prepare(which, text, ctypes.c_size_t(count))
    loops.fortran_prepare(which, text, len(text), count)
    # In rising pairs, so that they serve as boxes too.
    given = np.sort(np.random.default_rng(1).uniform(-2, 2, (3 * count, 2))).ravel()
    call, out = python_call(hotexpr, feature, source, given), np.empty(4 * count)
    expected, runs = laid_out_as_in_c(feature, call()), {}
    for language in ["c", "cpp", "fortran"]:
        runs[language] = compiled_loop(loops[f"{language}_feature"], count, given, out)
        out[:] = np.nan
        runs[language](1)
        if not np.array_equal(out[: len(expected)], expected):
            raise SystemExit(f"bench: {language} and Python disagree on {feature}")
    runs["python"] = timeit.Timer(call).timeit
    times = race({name: Contender(run) for name, run in runs.items()}, 100)
    ratios = (report.ratio(times[name] / times["c"]) for name in LANGUAGES)
    return [f"{feature}, {count:,}", report.figure(times["c"] / 1000), *ratios]


def compare_with_c(loops: ctypes.CDLL, hotexpr: ModuleType) -> None:
    rows = [measure(loops, hotexpr, feature, count) for feature in FEATURES for count in COUNTS]
    report.note("The same for each feature. Python also makes a new result each call.")
    report.table(["Feature, points or terms", "C, µs a call", *LANGUAGES.values()], rows)
