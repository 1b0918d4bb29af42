"""Each elementary function with half its lanes special, beside its time on everyday values."""

import math
import random
from collections.abc import Sequence

from . import report, timing
from .kernels import RANGES, one_call
from .library import Library, Program
from .points import COUNT, Number, Points

EVERYDAY: dict[str, list[Sequence[float]]] = {
    **RANGES,
    **{name: [(-10, 10)] for name in "sec csc cot sech csch coth sigmoid".split()},
}
SPECIAL = {"0": 0.0, "negative": -2.5, "NaN": math.nan, "infinite": math.inf, "large": 2e15}
NUMBERS: tuple[Number, ...] = ("double", "float")


def run(library: Library, names: Sequence[str], rounds: int) -> bool:
    report.note(
        "## Special lanes\n\nns a point on everyday values, then the times that it takes when the "
        "first argument is special in a random half of the points."
    )
    half = random.Random(1).sample(range(COUNT), COUNT // 2)
    for number in NUMBERS:
        rows = []
        for name in names or EVERYDAY:
            workload = one_call(name, EVERYDAY)
            with Program(library, workload) as program, timing.on_one_core():
                entrants = {"usual": program.batch(Points(workload, number, "columns"))}
                for kind, value in SPECIAL.items():
                    points = Points(workload, number, "columns")
                    for at in half:
                        points.input_views[0][at] = value
                    entrants[kind] = program.batch(points)
                times = timing.race(entrants, rounds)
            slowdowns = (report.ratio(times[kind] / times["usual"]) for kind in SPECIAL)
            rows.append([name, report.figure(times["usual"]), *slowdowns])
        report.table([number, "usual", *SPECIAL], rows)
    return True
