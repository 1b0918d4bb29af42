"""Each special function, as a formula of one call, beside SciPy's."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import scipy.special

from . import report, timing
from .library import Library, Program
from .points import COUNT, Number, Points, agree
from .timing import Contender
from .workloads import Workload

# Our name, SciPy's, the order if there is one, and the range of the argument.
CASES: list[tuple[str, str, list[int], tuple[float, float]]] = [
    ("gamma", "gamma", [], (0.1, 10)),
    ("gamma", "gamma", [], (-10, 30)),
    ("lgamma", "gammaln", [], (0.1, 100)),
    ("digamma", "digamma", [], (0.1, 100)),
    ("erfinv", "erfinv", [], (-1, 1)),
    *((name, name, [], (0.1, 20)) for name in ("j0", "j1", "y0", "y1")),
    ("j0", "j0", [], (0.1, 5)),
    *(("jn", "jv", [order], (0.1, 20)) for order in (2, 8, 20)),
    *((name, name, [], (0, 1)) for name in ("ellipk", "ellipe")),
    *((name, name, [], (0.1, 20)) for name in ("i0", "i1", "k0", "k1")),
    *((name, name, [], (-2, 20)) for name in ("erfcx", "exprel")),
]
TOLERANCES: dict[Number, float] = {"double": 1e-13, "float": 1e-6}


def scipy_contender(name: str, order: Sequence[int], columns: Points) -> Contender:
    x, out = np.asarray(columns.input_views[0]), np.asarray(columns.output_views[0])
    call = partial(getattr(scipy.special, name), *map(x.dtype.type, order), x, out=out)
    return replace(timing.timed(call, COUNT), points=columns)


def run(library: Library, names: Sequence[str], rounds: int) -> bool:
    """Prints one table for both number types. Returns whether the values agreed."""
    known = dict.fromkeys(case[0] for case in CASES)
    report.check_names("special function", names, known)
    report.note("## Special functions\n\nns a point. Speed is SciPy's time over ours.")
    rows, passed = [], True
    for name, theirs, order, (low, high) in (it for it in CASES if it[0] in (names or known)):
        call = f"{name}({', '.join([*map(str, order), 'x'])})"
        rows.append([f"`{call}`, {low} to {high}"])
        for number, tolerance in TOLERANCES.items():
            columns = Points(Workload(name, call, {"x": (low, high)}, {}), number, "columns")
            with Program(library, columns.workload) as program:
                ours, peer = program.batch(columns), scipy_contender(theirs, order, columns)
                if not agree(ours.results(), peer.results(), tolerance, cancels=name != "gamma"):
                    report.note(f"FAILED {call}: SciPy gives other values in {number}.")
                    passed = False
                times = timing.race({"hotexpr": ours, "SciPy": peer}, rounds)
            rows[-1] += map(report.figure, times.values())
            rows[-1].append(report.ratio(times["SciPy"] / times["hotexpr"]))
    header = (cell for number in TOLERANCES for cell in (f"hotexpr, {number}", "SciPy", "speed"))
    report.table(["Function", *header], rows)
    return passed
