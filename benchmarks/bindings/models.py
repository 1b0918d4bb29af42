"""What functions and arrays cost over scalars, and tables beside numpy.interp."""

import functools
import timeit
from collections.abc import Callable, Mapping
from types import ModuleType

import numpy as np

from .. import report
from ..timing import Contender, race

COUNT = 65536
# Each with functions and arrays, then written out.
PAIRS = {
    "function": (
        "bump(s, w) = exp(-(s/w)^2); bump(x - 1, 0.5) + bump(y + z, 2)",
        "exp(-((x - 1)/0.5)^2) + exp(-((y + z)/2)^2)",
    ),
    "comprehension": (
        "sum([sin(k*x + y)/k for k in range(1, 5)])",
        "sin(x + y) + sin(2*x + y)/2 + sin(3*x + y)/3 + sin(4*x + y)/4",
    ),
    "vectors": (
        "p = [x, y, z]; norm(cross(p, [2, 3, 5]))",
        "sqrt((y*5 - z*3)^2 + (z*2 - x*5)^2 + (x*3 - y*2)^2)",
    ),
    "module": (
        "sd_box([x, y, z], [1, 2, 3])",
        "a = abs(x) - 1; b = abs(y) - 2; c = abs(z) - 3\n"
        "sqrt(max(a, 0)^2 + max(b, 0)^2 + max(c, 0)^2) + min(max(a, b, c), 0)",
    ),
}


def nanoseconds(calls: Mapping[str, Callable[[], object]], count: int = COUNT) -> list[float]:
    runs = {name: Contender(timeit.Timer(call).timeit, count=count) for name, call in calls.items()}
    return list(race(runs, 60).values())


def compare_with_scalars(hotexpr: ModuleType) -> None:
    *point, out = np.random.default_rng(1).uniform(-2, 2, (4, COUNT))
    rows = []
    for name, texts in PAIRS.items():
        compilers = {text: functools.partial(hotexpr.compile, text, "x, y, z") for text in texts}
        programs = {text: compiler() for text, compiler in compilers.items()}
        np.testing.assert_array_equal(*(program(*point) for program in programs.values()))
        compact, plain = nanoseconds(
            {text: functools.partial(f, *point, out=out) for text, f in programs.items()}
        )
        figures = [compact, plain, *(time / 1000 for time in nanoseconds(compilers, 1))]
        rows.append([name, report.ratio(compact / plain), *map(report.figure, figures)])
    report.note("Functions and arrays, beside the same formula written out in scalars.")
    header = ["Feature", "its time", "ns a point", "written out", "µs to compile", "written out"]
    report.table(header, rows)


def compare_with_numpy(hotexpr: ModuleType) -> None:
    rng, rows = np.random.default_rng(1), []
    for count in [16, 1000]:
        spacings = {
            "even": np.linspace(0, 1, count),
            "uneven": np.cumsum(rng.uniform(0.2, 1, count)),
            "geometric": np.geomspace(1e-3, 1, count),
        }
        for spacing, knots in spacings.items():
            values = rng.random(count)
            tables = {"table": hotexpr.Table(knots, values, outside="clamp")}
            f = hotexpr.compile("table(x)", options=hotexpr.Options(tables=tables))
            shuffled = np.interp(rng.uniform(0, count - 1, COUNT), np.arange(count), knots)
            for order, x in [("random", shuffled), ("sorted", np.sort(shuffled))]:
                peer = functools.partial(np.interp, x, knots, values)
                np.testing.assert_allclose(f(x), peer(), rtol=0, atol=1e-14)
                ours, theirs = nanoseconds({"ours": functools.partial(f, x), "theirs": peer})
                figures = report.figure(ours), report.figure(theirs), report.ratio(theirs / ours)
                rows.append([f"{count:,} {spacing}, {order}", *figures])
    report.note(f"Linear interpolation at {COUNT:,} points, in ns a point: NumPy {np.__version__}.")
    report.table(["Knots, points", "hotexpr", "numpy.interp", "our speed"], rows)
