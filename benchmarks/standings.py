"""The tables that the times of whole formulas make."""

import statistics
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from . import report
from .formulas import Row, is_compilation

DOUBLE_PEERS = ("symjit", "numba", "JAX", "SymEngine", "numexpr", "NumPy", "ExprTk", "muParser")
TABLES = {
    "Batches, ns a point": ("batch", "gcc's best", *DOUBLE_PEERS[:-2], "float batch", "fidget"),
    "Points, ns": ("point", "prepared", "gcc -O2", "ExprTk", "muParser", "interpreter"),
    "Other calls, ns a point": ("strided batch", "portable batch", "batch of 8", "checked point"),
    "Compiling, µs": (
        *("to program", "ExprTk compile", "muParser compile"),
        *("to jit", "to batch", "symjit compile", "fidget compile"),
    ),
}


@dataclass(frozen=True)
class Comparison:
    title: str
    ours: str
    theirs: Sequence[str]  # the fastest of these counts
    includes: Callable[[Row], bool] = lambda _: True

    def speeds(self, rows: Sequence[Row]) -> dict[str, float]:
        speeds = {}
        for row in filter(self.includes, rows):
            rivals = [row.times[name] for name in self.theirs if name in row.times]
            if rivals and self.ours in row.times:
                speeds[row.compiled.workload.name] = min(rivals) / row.times[self.ours]
        return speeds


def is_math(row: Row) -> bool:
    return row.compiled.is_math


def is_plain(row: Row) -> bool:
    return not row.compiled.is_math


def named(name: str) -> Callable[[Row], bool]:
    return lambda row: row.compiled.workload.name == name


COMPARISONS = [
    Comparison("Batch: gcc's best, math", "batch", ["gcc's best"], is_math),
    Comparison("Batch: gcc's best, other", "batch", ["gcc's best"], is_plain),
    Comparison("Batch: gcc with our arithmetic", "batch", ["gcc, strict"], is_plain),
    *(Comparison(f"Batch: {peer}", "batch", [peer]) for peer in DOUBLE_PEERS),
    Comparison("Batch: the best of those", "batch", DOUBLE_PEERS),
    Comparison("Float batch: our double", "float batch", ["batch"]),
    Comparison("Float batch: fidget", "float batch", ["fidget"]),
    Comparison("Batch of 8: our raw kernel", "batch of 8", ["point"]),
    Comparison("Batch of 8: our `hx_jit_call`", "batch of 8", ["checked point"]),
    Comparison("Strided sphere: our columns", "strided batch", ["batch"], named("sphere")),
    Comparison("Portable batch: numexpr", "portable batch", ["numexpr"]),
    Comparison("Point: `gcc -O2`, math", "point", ["gcc -O2"], is_math),
    Comparison("Point: `gcc -O2`, other", "point", ["gcc -O2"], is_plain),
    Comparison("Point: ExprTk", "point", ["ExprTk"]),
    Comparison("Point: muParser", "point", ["muParser"]),
    Comparison("Interpreter: muParser", "interpreter", ["muParser"]),
    Comparison("Text to program: ExprTk", "to program", ["ExprTk compile"]),
    Comparison("Text to point code: symjit", "to jit", ["symjit compile"]),
    Comparison("Text to batch code: symjit", "to batch", ["symjit compile"]),
    Comparison(
        "Text to batch code: fidget, prospero",
        "to batch",
        ["fidget compile"],
        named("prospero"),
    ),
]


def cell(row: Row, column: str) -> str:
    if column not in row.times:
        return "n/a"
    scalar = column == "gcc's best" and not row.compiled.batch.vectorised
    return "scalar: " * scalar + report.figure(
        row.times[column] / (1000 if is_compilation(column) else 1)
    )


def print_times(rows: Sequence[Row]) -> None:
    for title, columns in TABLES.items():
        if shown := [column for column in columns if any(column in row.times for row in rows)]:
            names = [row.compiled.workload.name + " (math)" * is_math(row) for row in rows]
            cells = [
                [name, *(cell(row, column) for column in shown)]
                for name, row in zip(names, rows, strict=True)
            ]
            report.table([title, *(column.removesuffix(" compile") for column in shown)], cells)


def print_summary(sets: Mapping[str, Sequence[Row]]) -> None:
    def summary(speeds: Mapping[str, float]) -> str:
        if not speeds:
            return ""
        mean, least = statistics.geometric_mean(speeds.values()), min(speeds.values())
        return report.ratio(mean) + f" ({report.ratio(least)}) of {len(speeds)}" * (len(speeds) > 1)

    cells = [
        [each.title, *(summary(each.speeds(rows)) for rows in sets.values())]
        for each in COMPARISONS
    ]
    report.table(["Our speed: mean (least)", *sets], [row for row in cells if any(row[1:])])
