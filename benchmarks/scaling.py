"""The time and the peak memory of each stage, for each operation of ever larger programs."""

import multiprocessing
import re
import time
from collections.abc import Callable, Sequence
from ctypes import byref, c_char_p, c_double, c_size_t, c_void_p
from dataclasses import replace
from functools import partial
from pathlib import Path

from . import report
from .library import Library, Program
from .workloads import Workload

SIZES = (10**4, 10**5, 10**6)
# Each makes the text of about so many operations.
SHAPES: dict[str, Callable[[int], str]] = {
    "sum": lambda n: " + ".join(f"x*{k}.5" for k in range(n // 2)),
    "calls": lambda n: " + ".join(f"sin(x*{k}.5)*exp(y - {k})" for k in range(n // 6)),
    "branches": lambda n: " : ".join(f"x < {k} ? y/{k}.5" for k in range(n // 3)) + " : 0",
    "definitions": lambda n: (
        "d0 = x; " + "".join(f"d{k + 1} = d{k}*y + d{k // 2};" for k in range(n // 2))
    ),
}


def stages(program: Program) -> dict[str, Callable[[], object]]:
    call, handle = program.library.call, program.program
    numbers = (c_double * 8)(0.25, 0.5, 0.5, 0.75)
    point = handle, numbers, c_size_t(2), None, c_size_t(0), byref(numbers, 32), c_size_t(1)
    return {
        "evaluate": lambda: call("hx_eval", *point),
        "intervals": lambda: call("hx_eval_interval", *point),
        "point code": lambda: program.new("jit", handle),
        "batch code": lambda: program.new("batch", handle),
        "gradient": lambda: call("hx_program_jacobian", handle, None, byref(c_void_p())),
        "print": lambda: call("hx_program_export", handle, b"formula", b"f", byref(c_char_p())),
    }


def memory_kib(field: str) -> int:
    return int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def cost(work: Callable[[], object], size: int) -> tuple[float, float]:
    """Microseconds and KiB for each operation, in a child, whose peak memory starts afresh."""
    context = multiprocessing.get_context("fork")
    queue = context.SimpleQueue()

    def measure() -> None:
        before, start = memory_kib("VmRSS"), time.perf_counter()
        work()
        queue.put((1e6 * (time.perf_counter() - start), memory_kib("VmHWM") - before))

    child = context.Process(target=measure)
    child.start()
    child.join()
    if queue.empty():
        raise SystemExit("bench: a stage failed")
    micros, grown = queue.get()
    return micros / size, grown / size


def costs(library: Library, shape: str, size: int) -> dict[str, tuple[float, float]]:
    workload = Workload(shape, SHAPES[shape](size), dict.fromkeys("xy", (0, 1)), {})
    found = {"compile": cost(partial(Program, library, workload), size)}
    with (
        Program(library, workload) as program,
        Program(replace(library, isa="portable"), workload) as portable,
    ):
        works = stages(program) | {"portable point code": stages(portable)["point code"]}
        return found | {stage: cost(work, size) for stage, work in works.items()}


def run(library: Library, names: Sequence[str], _rounds: int) -> bool:
    rows: dict[str, list[str]] = {}
    for size in SIZES:
        found = [costs(library, shape, size) for shape in names or SHAPES]
        for stage in found[0]:
            micros, kib = map(max, zip(*(each[stage] for each in found), strict=True))
            rows.setdefault(stage, []).append(f"{micros:.2f} / {kib:.2f}")
    report.note(f"The most that a stage takes, over these programs: {', '.join(names or SHAPES)}.")
    header = ["µs / KiB for each operation, of", *(f"{size:,}" for size in SIZES)]
    report.table(header, [[name, *cells] for name, cells in rows.items()])
    return True
