"""Times one program against both headers, by its thread's CPU time, and prints the ratios."""

import argparse
import ctypes
import math
import os
import random
import re
import subprocess
from ctypes import POINTER, c_char_p, c_double, c_size_t
from pathlib import Path

from .. import gcc, report, workloads
from ..workloads import Workload

# In the order of timer.cpp.
TASKS = ["A point", "Bulk", "DefineVar and Eval", "SetExpr and Eval", "A new parser and Eval"]
TASKS += ["The header's evaluator"]
POINTS, TURNS = 4096, 5


class Job(ctypes.Structure):
    _fields_ = (
        ("text", c_char_p),
        ("names", POINTER(c_char_p)),
        *((name, c_size_t) for name in ["variable_count", "constant_count", "point_count"]),
        *((name, POINTER(c_double)) for name in ["columns", "constants", "results"]),
    )


def build(name: str, *flags: str | Path) -> ctypes.CDLL:
    path = gcc.ROOT / "target" / "bench" / f"muparser-timer-{name}.so"
    path.parent.mkdir(parents=True, exist_ok=True)
    shared = ["-std=c++17", "-O2", "-shared", "-fPIC", "-fvisibility=hidden", "-o", str(path)]
    subprocess.run(["g++", *shared, Path(__file__).with_name("timer.cpp"), *flags], check=True)
    library = ctypes.CDLL(str(path))
    library.time_job.restype = c_double
    return library


def job_of(workload: Workload) -> Job:
    rng = random.Random(1)
    named = {"pi": math.pi, "e": math.e} | workload.params
    constants = {name: value for name, value in named.items() if name not in workload.inputs}
    names = [name.encode() for name in [*workload.inputs, *constants]]
    columns = [rng.uniform(*ends) for ends in workload.inputs.values() for _ in range(POINTS)]
    arrays = [columns, list(constants.values()), [0.0] * POINTS]
    return Job(
        workload.source.replace("**", "^").encode(),
        (c_char_p * len(names))(*names),
        len(workload.inputs),
        len(constants),
        POINTS,
        *((c_double * len(array))(*array) for array in arrays),
    )


def speed(theirs: ctypes.CDLL, ours: ctypes.CDLL, job: Job, task: int) -> float | None:
    """None if muParser refuses the formula."""
    least, values = [math.inf, math.inf], [[0.0], [0.0]]
    for _ in range(TURNS):
        for side, library in enumerate([theirs, ours]):
            least[side] = min(least[side], library.time_job(ctypes.byref(job), task))
            values[side] = job.results[:20]
    if not least[0]:
        return None
    pairs = (pair for pair in zip(*values, strict=True) if not all(map(math.isnan, pair)))
    if not least[1] or not all(math.isclose(a, b, rel_tol=1e-9, abs_tol=1e-12) for a, b in pairs):
        raise SystemExit(f"bench: the values differ for {job.text.decode()}")
    return least[0] / least[1]


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench muparser", description=__doc__)
    parser.add_argument("--sample", type=int, default=100, help="formulas from HOTEXPR_CORPUS")
    parser.add_argument("--seed", type=int, default=3141)
    parser.add_argument("--archive", type=Path, default=gcc.ROOT / "target/release/libhotexpr.a")
    arguments = parser.parse_args()
    os.environ["OMP_NUM_THREADS"] = "1"  # muParser's bulk mode would use every core
    theirs = build("theirs", "-lmuparser")
    folders = (f"-I{gcc.ROOT}/include{folder}" for folder in ["/hotexpr/muparser", ""])
    ours = build("ours", "-DOURS", *folders, arguments.archive)
    chosen = workloads.read_formulas(gcc.ROOT / "benchmarks" / "speed.jsonl")
    chosen += workloads.draw(arguments.sample if workloads.corpus() else 0, arguments.seed)
    groups: dict[str, dict[str, float]] = {}
    for workload in (each for each in chosen if each.inputs):
        job = job_of(workload)
        kind = ", with callbacks" if re.search(r"\bif\(|[&|]", workload.source) else ""
        for task, title in enumerate(TASKS):
            if found := speed(theirs, ours, job, task):
                groups.setdefault(title + kind, {})[workload.name[-40:]] = found
    report.note(f"Of {len(chosen)} formulas, those that muParser takes:")
    report.summary(groups)


main()
