"""Whole formulas beside the same formulas in C."""

import os
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from . import gcc, report, timing
from .library import Library, Program, RefusedError
from .points import COUNT, Points, agree, identical
from .syntax import UnsupportedError
from .timing import Contender
from .translate import Translation, batch_source, point_source
from .workloads import Workload

TOLERANCE, FLOAT_TOLERANCE = 1e-9, 1e-2

# What each part of the benchmark times. The first two have gcc as their first column.
PARTS = {
    "batch": ("gcc's best", "batch"),
    "point": ("gcc -O2", "point", "prepared"),
    "float": ("float batch",),
    "small": ("batch of 8",),
    "interpreter": ("interpreter",),
    "compile": ("to program", "to jit", "to batch"),
}
RIVALS = {"batch": "gcc's best", "point": "gcc -O2", "prepared": "gcc -O2"}


@dataclass(frozen=True)
class Compiled:
    """A workload as gcc built it."""

    workload: Workload
    is_math: bool
    point: gcc.Built
    batch: gcc.Built


@dataclass(frozen=True)
class Row:
    compiled: Compiled
    times: dict[str, float]  # in nanoseconds

    def speed(self, column: str) -> float:
        return self.times[RIVALS[column]] / self.times[column]


def compile_c(workload: Workload, best: Sequence[str]) -> Compiled:
    lazy, eager = Translation(workload, eager=False), Translation(workload, eager=True)
    name = workload.name if workload.name.isidentifier() else "formula"
    point = gcc.build(f"{name}-point", point_source(workload, lazy), gcc.PLAIN)
    batch = gcc.build(f"{name}-batch", batch_source(workload, eager), best)
    if not batch.vectorised:  # gcc may have moved a call back under its condition
        again = gcc.build(f"{name}-batch", batch_source(workload, eager), [*best, "-fno-tree-sink"])
        batch = again if again.vectorised else batch
    return Compiled(workload, bool(lazy.math_calls), point, batch)


def contenders(
    compiled: Compiled, program: Program, wanted: Collection[str]
) -> dict[str, Contender]:
    """The wanted columns, after a check of their values against those of `gcc -O2`."""
    workload = compiled.workload
    rows, columns = Points(workload, "double", "rows"), Points(workload, "double", "columns")
    theirs = {
        "gcc -O2": timing.kernel(compiled.point.library.point, rows),
        "gcc's best": timing.batch(compiled.batch.library.batch, None, columns),
    }
    reference = theirs["gcc -O2"].results()
    if not agree(theirs["gcc's best"].results(), reference, TOLERANCE):
        raise UnsupportedError("gcc's two builds do not agree on finite values")

    makers: dict[str, Callable[[], Contender]] = {
        "batch": lambda: program.batch(columns),
        "point": lambda: program.point(rows),
        "prepared": lambda: program.prepared(rows),
        "interpreter": lambda: program.interpreter(rows),
        "batch of 8": lambda: program.batch(columns, 8),
    }
    ours = {name: make() for name, make in makers.items() if name in wanted}
    first = None
    for name, contender in ours.items():
        results = contender.results()
        if first and not program.library.fast_math:
            right = identical(results, first)
        else:
            right, first = agree(results, reference, TOLERANCE), results
        if not right:
            raise RefusedError(f"'{name}' gives other values")

    if "float batch" in wanted:
        try:
            single = program.batch(Points(workload, "float", "columns"))
            if agree(single.results(), reference, FLOAT_TOLERANCE):
                ours["float batch"] = single
        except RefusedError:
            pass  # a constant that float cannot hold
    ours |= {name: program.compilation(name.removeprefix("to ")) for name in PARTS["compile"]}
    return {name: each for name, each in (theirs | ours).items() if name in wanted}


def print_comparison(rows: Sequence[Row], columns: Sequence[str]) -> None:
    header, cells = ["ns a point"], []
    for column in columns:
        header += [column, "speed"] if column in RIVALS else [column]
    for row in rows:
        cells.append([row.compiled.workload.name + " (math)" * row.compiled.is_math])
        for column in columns:
            scalar = column == "gcc's best" and not row.compiled.batch.vectorised
            cells[-1].append("not vectorised: " * scalar + report.figure(row.times[column]))
            if column in RIVALS:
                cells[-1].append(report.ratio(row.speed(column)))
    report.table(header, cells)
    report.summary(
        {
            f"{column} against {RIVALS[column]}, {group}": {
                row.compiled.workload.name: row.speed(column)
                for row in rows
                if row.compiled.is_math in kinds
            }
            for column in columns
            if column in RIVALS
            for group, kinds in (("all", (True, False)), ("math", (True,)), ("other", (False,)))
        }
    )


def print_information(rows: Sequence[Row], columns: Sequence[str]) -> None:
    report.note(
        "Evaluation in ns a point, and compilation from the text in µs. "
        "n/a: float lacks the range or the precision for this formula."
    )
    cells = [[row.compiled.workload.name] for row in rows]
    for column in columns:
        unit = 1000 if column in PARTS["compile"] else 1
        for line, row in zip(cells, rows, strict=True):
            line.append(report.figure(row.times[column] / unit if column in row.times else None))
    report.table(["", *columns], cells)


def run(
    library: Library, workloads: Sequence[Workload], parts: Collection[str], rounds: int
) -> bool:
    """Prints the tables. Returns whether hotexpr took every formula, and gave the right values."""
    best = [*gcc.BEST, *["-mno-avx512f"] * (library.isa == "avx2")]
    wanted = [column for part in PARTS if part in parts for column in PARTS[part]]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        builds = [pool.submit(compile_c, workload, best) for workload in workloads]

    rows, engine, passed = [], "", True
    for workload, build in zip(workloads, builds, strict=True):
        try:
            with Program(library, workload) as program:
                compiled, engine = build.result(), engine or program.engine()
                entrants = contenders(compiled, program, wanted)
                # Apart, since compiling would evict the others' code and data from the caches.
                compilers = {n: entrants.pop(n) for n in PARTS["compile"] if n in entrants}
                times = timing.race(entrants, rounds) | timing.race(compilers, 1 + rounds // 8)
                rows.append(Row(compiled, times))
        except UnsupportedError as error:
            report.note(f"Skipped {workload.name}: {error}.")
        except RefusedError as error:
            report.note(f"FAILED {workload.name}: {error}.")
            passed = False

    report.note(
        f"## Formulas\n\n{COUNT:,} random points in double, batch engine {engine}. "
        f"gcc's best is `{' '.join(best)}` with glibc's vector math. "
        "Speed is gcc's time over ours."
    )
    compared = [column for column in wanted if column in PARTS["batch"] + PARTS["point"]]
    if compared:
        print_comparison(rows, compared)
    if others := [column for column in wanted if column not in compared]:
        print_information(rows, others)
    return passed
