"""The time and the peak memory of each stage, for each operation of ever larger programs."""

import multiprocessing
import re
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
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


def cost(work: Callable[[], object], size: int) -> str:
    """Measured in a child, whose peak memory starts afresh."""
    context = multiprocessing.get_context("fork")
    queue = context.SimpleQueue()

    def measure() -> None:
        before, start = memory_kib("VmRSS"), time.perf_counter()
        work()
        micros, grown = 1e6 * (time.perf_counter() - start), memory_kib("VmHWM") - before
        queue.put(f"{micros / size:.2f} / {grown / size:.2f}")

    child = context.Process(target=measure)
    child.start()
    child.join()
    return "failed" if queue.empty() else str(queue.get())


def run(library: Library, names: Sequence[str], _rounds: int) -> bool:
    rows: dict[str, list[str]] = {}
    for shape in names or SHAPES:
        for size in SIZES:
            workload = Workload(shape, SHAPES[shape](size), dict.fromkeys("xy", (0, 1)), {})
            compiling = cost(partial(Program, library, workload), size)
            rows.setdefault(f"{shape}: compile", []).append(compiling)
            with ExitStack() as handles:
                works = stages(handles.enter_context(Program(library, workload)))
                portable = handles.enter_context(
                    Program(replace(library, isa="portable"), workload)
                )
                works["portable point code"] = stages(portable)["point code"]
                for stage, work in works.items():
                    rows.setdefault(f"{shape}: {stage}", []).append(cost(work, size))
    header = ["µs / KiB for each operation", *(f"{size:,}" for size in SIZES)]
    report.table(header, [[name, *cells] for name, cells in rows.items()])
    return not any("failed" in cells for cells in rows.values())
