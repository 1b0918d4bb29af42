"""Points and batches through each binding beside C, and through Python beside numexpr."""

import ctypes
import time
import timeit
from collections.abc import Callable, Mapping
from types import ModuleType
from typing import Any

import numexpr
import numpy as np

from .. import report
from ..timing import Contender, race

GYROID = "sin(x)*cos(y) + sin(y)*cos(z) + sin(z)*cos(x)"
# The cheapest shows a binding's own cost most clearly. numexpr reads these texts too.
FORMULAS = {"sphere": "x**2 + y**2 + z**2 - 1", "gyroid": GYROID}
LANGUAGES = {"cpp": "C++", "fortran": "Fortran", "python": "Python"}
Table = np.ndarray[Any, np.dtype[np.float64]]
Run = Callable[[int], float]


def new_table(count: int) -> Table:
    """The rows x, y, z and the output, from the start of a cache line."""
    room = np.random.default_rng(1).uniform(-2, 2, 4 * count + 8)
    return room[-room.ctypes.data % 64 // 8 :][: 4 * count].reshape(4, count)


def compiled_loop(loop: Callable[..., object], count: int, *tables: Table) -> Run:
    arguments = ctypes.c_size_t(count), *(ctypes.c_void_p(each.ctypes.data) for each in tables)

    def run(repeats: int) -> float:
        start = time.perf_counter()
        loop(ctypes.c_size_t(repeats), *arguments)
        return time.perf_counter() - start

    return run


def python_loop(statement: str, table: Table, **names: object) -> Run:
    names |= dict(zip(["x", "y", "z", "out"], table, strict=True))
    return timeit.Timer(statement, globals=names).timeit


def beside_c(title: str, runs: Mapping[str, Run], table: Table) -> list[str]:
    """A row of the first table: nanoseconds a point in C, and each binding's time over that."""
    results = []
    for run in runs.values():
        table[3] = np.nan
        run(1)
        results.append(table[3].copy())
    if not all(np.array_equal(result, results[0]) for result in results):
        raise SystemExit(f"bench: the bindings disagree on {title}")
    times = race({name: Contender(run, count=table.shape[1]) for name, run in runs.items()}, 300)
    ratios = [times[name] / times["c"] if name in times else None for name in LANGUAGES]
    return [title, report.figure(times["c"]), *map(report.ratio, ratios)]


def compare_with_c(loops: ctypes.CDLL, hotexpr: ModuleType) -> None:
    rows = []
    for name, text in FORMULAS.items():
        loops.cpp_compile(text.encode())
        loops.fortran_compile(text.encode(), len(text))
        for form, count in [("point", 4096), ("batch", 4096), ("batch", 65536)]:
            table = new_table(count)
            runs = {
                language: compiled_loop(loops[f"{language}_{form}"], count, table)
                for language in ["c", "cpp", "fortran"]
            }
            if form == "batch":
                runs["python"] = python_loop("f(x, y, z, out=out)", table, f=hotexpr.compile(text))
            rows.append(beside_c(f"{name}, {form}, {count:,}", runs, table))
    report.note("Each binding's time, as a multiple of the C call's on the same arrays.")
    report.table(["Formula, call, points", "C, ns a point", *LANGUAGES.values()], rows)


def compare_with_numexpr(hotexpr: ModuleType) -> None:
    numexpr.set_num_threads(1)
    statements = {
        "hotexpr": "f(x, y, z)",
        "numexpr.NumExpr": "peer(x, y, z)",
        "numexpr.evaluate": "numexpr.evaluate(text, {'x': x, 'y': y, 'z': z})",
    }
    rows = []
    for name, text in FORMULAS.items():
        f, peer = hotexpr.compile(text), numexpr.NumExpr(text, [(v, np.double) for v in "xyz"])
        for power in range(8):
            table = new_table(10**power)
            np.testing.assert_allclose(f(*table[:3]), peer(*table[:3]), rtol=0, atol=1e-14)
            contenders = {
                who: Contender(python_loop(call, table, f=f, peer=peer, numexpr=numexpr, text=text))
                for who, call in statements.items()
            }
            times = race(contenders, 40 if power < 6 else 3)
            ours, *theirs = times.values()
            figures = [report.figure(each / 1000) for each in times.values()]
            rows.append([f"{name}, 10^{power}", *figures, report.ratio(min(theirs) / ours)])
    report.note(f"Microseconds a call with a new result, beside numexpr {numexpr.__version__}.")
    report.table(["Formula, points", *statements, "our speed"], rows)
