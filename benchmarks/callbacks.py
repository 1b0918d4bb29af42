"""What a call of a host function costs in point code, beside the same call from C."""

from ctypes import c_void_p
from pathlib import Path

from . import gcc, report, timing
from .library import Library, Program
from .points import Points
from .workloads import Workload


def run(library: Library, _names: object, rounds: int) -> bool:
    source = Path(__file__).with_name("callbacks.c").read_text()
    peer = gcc.build("callbacks", source, (*gcc.PLAIN, f"-I{gcc.ROOT / 'include'}")).library
    peer.description.restype = c_void_p
    workload = Workload("callback", "f(x, y)*x + 1", {"x": (0.1, 2), "y": (0.1, 2)}, {})
    rows = Points(workload, "double", "rows")
    with Program(library, workload, c_void_p(peer.description())) as program:
        contenders = {"C": timing.kernel(peer.kernel, rows), "hotexpr": program.point(rows)}
        if contenders["C"].results() != contenders["hotexpr"].results():
            report.note("The callback's values differ.")
            return False
        times = timing.race(contenders, rounds)
    report.note(f"## Callbacks\n\nOne point of `{workload.source}`, where `f` is a C function.")
    report.table(
        ["Caller", "ns a point"], [[name, report.figure(time)] for name, time in times.items()]
    )
    return True
