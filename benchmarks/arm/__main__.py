"""The command line, and the tables."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from .. import report, workloads
from ..c_source import EAGER, batch_source
from ..kernels import RANGES, SLEEF_ACCURACY, TOLERANCES, one_call
from ..points import COUNT, Number, Points, agree, identical
from ..syntax import UnsupportedError
from ..translate import Translation
from ..workloads import Workload
from .traces import Trace, cycles, trace

CPUS = {"V2": "neoverse-v2", "N1": "neoverse-n1"}
ISAS = ("neon", "portable")
KERNEL_POINTS = 1024
# The points of a formula are about so many over its operations, which bounds the models' work.
OPERATIONS = 150_000
WORK_OF_MATH = 8
FEWEST_POINTS = 256
TOLERANCE = 1e-9

# By name: the traces of the peer, of NEON and of the portable engine, and the count of points.
Runs = dict[str, tuple[list[Trace], int]]


def sleef_source(name: str, number: Number) -> str:
    lanes, arity = 2 if number == "double" else 4, len(RANGES[name])
    function = f"Sleef_{name}{number[0]}{lanes}_{SLEEF_ACCURACY.get(name, 'u10')}advsimd"
    return f"""#include <stddef.h>
        typedef {number} vector __attribute__((vector_size(16), aligned(4)));
        vector {function}({", ".join(["vector"] * arity)});
        int batch(void *self, size_t count, vector **inputs, size_t input_count, void *params,
                  size_t param_count, vector **outputs) {{
          vector *x = inputs[0], *y = inputs[{arity - 1}], *out = outputs[0];
          for (size_t i = 0; i < count / {lanes}; i++)
            out[i] = {function}({", ".join(["x[i]", "y[i]"][:arity])});
          return 0;
        }}"""


def print_table(title: str, peer: str, runs: Runs, tolerance: float) -> bool:
    """Returns whether the values agreed."""
    rows, passed = [], True
    groups = [f"{title}, {cpu}, against {peer}" for cpu in CPUS]
    groups += [f"{title}, instructions, against the portable engine"]
    speeds: dict[str, dict[str, float]] = {group: {} for group in groups}
    for name, ([theirs, ours, portable], count) in runs.items():
        is_close = agree(ours.results, theirs.results, tolerance)
        if not is_close or not identical(ours.results, portable.results):
            report.note(f"FAILED {name}: the values differ.")
            passed = False
        costs = [(cycles(ours, cpu), cycles(theirs, cpu)) for cpu in CPUS.values()]
        costs.append((len(ours.instructions), len(portable.instructions)))
        rows.append([name])
        for group, (own, other) in zip(groups, costs, strict=True):
            speeds[group][name] = other / own
            rows[-1] += report.figure(own / count), report.ratio(other / own)
    if rows:
        header = [cell for cpu in CPUS for cell in (f"{cpu} cycles", f"against {peer}")]
        report.table([title, *header, "instructions", "against portable"], rows)
    report.summary(speeds)
    return passed


def formula_runs(libraries: Sequence[Path], chosen: Sequence[Workload], has_math: bool) -> Runs:
    runs = {}
    for workload in chosen:
        try:
            code = Translation(workload, EAGER)
        except UnsupportedError:
            continue
        work = (code.operation_count + 1) * (WORK_OF_MATH if has_math else 1)
        count = min(COUNT, OPERATIONS // work)
        if bool(code.math_calls) == has_math and workload.inputs and count >= FEWEST_POINTS:
            columns, peer = Points(workload, "double", "columns"), batch_source(workload, code)
            runs[workload.name] = trace(libraries, peer, columns, count, ISAS), count
    return runs


def kernel_runs(libraries: Sequence[Path], names: Sequence[str], number: Number) -> Runs:
    def run(name: str) -> list[Trace]:
        columns, peer = Points(one_call(name), number, "columns"), sleef_source(name, number)
        return trace(libraries, peer, columns, KERNEL_POINTS, ISAS)

    return {name: (run(name), KERNEL_POINTS) for name in names}


def main() -> bool:
    parser = argparse.ArgumentParser(
        prog="./dev bench arm",
        description="Estimates the speed of NEON batches from llvm-mca's models. Nothing is timed.",
    )
    add = parser.add_argument
    add("names", nargs="*", help="math functions or formulas; by default, all")
    add("--sample", type=int, default=0, metavar="N", help="also draw N formulas from the corpus")
    add("--seed", type=int, default=1, help="of that sample")
    add("--library", type=Path, required=True, metavar="PATH", help="libhotexpr.so for aarch64")
    add("--sleef", type=Path, required=True, metavar="PATH", help="libsleef.so for aarch64")
    args = parser.parse_intermixed_args()
    libraries = [args.library.resolve(), args.sleef.resolve()]
    kernels = [name for name in args.names or RANGES if name in RANGES]
    formulas = [name for name in args.names if name not in RANGES]
    named = workloads.select(formulas) if formulas or not args.names else []

    report.note("Estimates, for each point. A ratio is the other's cost over ours.")
    chosen, passed = named + workloads.draw(args.sample, args.seed), True
    for title, has_math in ("Without math", False), ("With math", True):
        passed &= print_table(title, "clang", formula_runs(libraries, chosen, has_math), TOLERANCE)
    for number, tolerance in TOLERANCES.items():
        runs = kernel_runs(libraries, kernels, number)
        passed &= print_table(f"Kernels in {number}", "SLEEF", runs, tolerance)
    return passed


sys.exit(0 if main() else 1)
