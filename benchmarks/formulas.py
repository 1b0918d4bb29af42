"""Times whole formulas, beside the same formulas in C and in other libraries."""

import os
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, replace

from . import gcc, report, timing
from .c_source import EAGER, LAZY, batch_source, point_source
from .library import Library, Program, RefusedError
from .points import Points, agree, identical
from .syntax import UnsupportedError
from .timing import Contender
from .translate import Translation
from .workloads import Workload

TOLERANCE, FLOAT_TOLERANCE = 1e-9, 1e-2

# What each part of the benchmark times.
PARTS = {
    "batch": ("gcc's best", "gcc, strict", "batch"),
    "point": ("gcc -O2", "point", "prepared"),
    "float": ("float batch",),
    "small": ("batch of 8", "point", "checked point"),
    "strided": ("strided batch", "batch"),
    "portable": ("portable batch",),
    "interpreter": ("interpreter",),
    "compile": ("to program", "to jit", "to batch"),
    "peers": (),
}


@dataclass(frozen=True)
class Compiled:
    """A workload as gcc built it."""

    workload: Workload
    is_math: bool
    point: gcc.Built
    batch: gcc.Built
    strict: gcc.Built | None  # for a formula without math functions


@dataclass(frozen=True)
class Row:
    compiled: Compiled
    times: dict[str, float]  # in nanoseconds


def is_compilation(column: str) -> bool:
    return column in PARTS["compile"] or column.endswith(" compile")


def compile_c(workload: Workload, best: Sequence[str]) -> Compiled:
    lazy, eager = Translation(workload, LAZY), Translation(workload, EAGER)
    name = workload.name if workload.name.isidentifier() else "formula"
    point = gcc.build(f"{name}-point", point_source(workload, lazy), gcc.PLAIN)
    batch = gcc.build(f"{name}-batch", batch_source(workload, eager), best)
    if not batch.vectorised:  # gcc may have moved a call back under its condition
        again = gcc.build(f"{name}-batch", batch_source(workload, eager), [*best, "-fno-tree-sink"])
        batch = again if again.vectorised else batch
    strict = None
    if not lazy.math_calls:
        strict = gcc.build(f"{name}-strict", batch_source(workload, eager), gcc.strict(best))
    return Compiled(workload, bool(lazy.math_calls), point, batch, strict)


def contenders(
    compiled: Compiled, library: Library, parts: Collection[str], handles: ExitStack
) -> dict[str, Contender]:
    """Those of `parts`, after a check of their values against those of `gcc -O2`."""
    workload, wanted = compiled.workload, [column for part in parts for column in PARTS[part]]
    program = handles.enter_context(Program(library, workload))
    portable = handles.enter_context(Program(replace(library, isa="portable"), workload))
    rows, columns = Points(workload, "double", "rows"), Points(workload, "double", "columns")
    theirs = {
        "gcc -O2": timing.kernel(compiled.point.library.point, rows),
        "gcc's best": timing.batch(compiled.batch.library.batch, None, columns),
    }
    if compiled.strict:
        theirs["gcc, strict"] = timing.batch(compiled.strict.library.batch, None, columns)
    reference = theirs["gcc -O2"].results()
    if not agree(theirs["gcc's best"].results(), reference, TOLERANCE):
        raise UnsupportedError("gcc's two builds do not agree on finite values")

    makers: dict[str, Callable[[], Contender]] = {
        "batch": lambda: program.batch(columns),
        "point": lambda: program.point(rows),
        "checked point": lambda: program.checked_point(rows),
        "prepared": lambda: program.prepared(rows),
        "interpreter": lambda: program.interpreter(rows),
        "strided batch": lambda: program.strided(rows),
        "portable batch": lambda: portable.batch(columns),
        "batch of 8": lambda: program.batch(columns, 8),
    }
    ours = {name: make() for name, make in makers.items() if name in wanted}
    first = None
    for name, contender in ours.items():
        results = contender.results()
        if first and not library.fast_math:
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
    entrants = {name: each for name, each in (theirs | ours).items() if name in wanted}
    if "peers" in parts:
        from . import peers  # the other parts need no package

        entrants |= peers.contenders(columns, reference, (TOLERANCE, FLOAT_TOLERANCE))
    return entrants


def measure(
    library: Library, workloads: Sequence[Workload], parts: Collection[str], rounds: int
) -> tuple[list[Row], bool]:
    """Also whether hotexpr took every formula, and gave the right values."""
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        builds = [pool.submit(compile_c, each, gcc.best(library.isa)) for each in workloads]

    rows, passed = [], True
    for workload, build in zip(workloads, builds, strict=True):
        try:
            with ExitStack() as handles, timing.on_one_core():
                entrants = contenders(build.result(), library, parts, handles)
                # Apart, since compiling would evict the others' code and data from the caches.
                compilers = {n: entrants.pop(n) for n in list(entrants) if is_compilation(n)}
                times = timing.race(entrants, rounds) | timing.race(compilers, 1 + rounds // 4)
                rows.append(Row(build.result(), times))
        except UnsupportedError as error:
            report.note(f"Skipped {workload.name}: {error}.")
        except RefusedError as error:
            report.note(f"FAILED {workload.name}: {error}.")
            passed = False
    return rows, passed
