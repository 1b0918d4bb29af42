"""Calls on scalars, structs, rows that alias and NaNs, beside the same work on plain data."""

import ctypes
import functools
import itertools
import time

from .. import report
from ..timing import Contender, race


def seconds(loops: ctypes.CDLL, row: int, is_ours: bool, repeats: int) -> float:
    start = time.perf_counter()
    loops.layout_run(ctypes.c_size_t(row), is_ours, ctypes.c_size_t(repeats))
    return time.perf_counter() - start


def compare_with_plain_data(loops: ctypes.CDLL) -> None:
    loops.layout_title.restype = ctypes.c_char_p
    titles = (loops.layout_title(ctypes.c_size_t(row)) for row in itertools.count())
    rows = []
    for row, title in enumerate(itertools.takewhile(bool, titles)):
        runs = {str(side): functools.partial(seconds, loops, row, side) for side in (True, False)}
        ours, reference = race({name: Contender(run) for name, run in runs.items()}, 200).values()
        cells = report.figure(ours), report.figure(reference), report.ratio(ours / reference)
        rows.append([title.decode(), *cells])
    report.table(["The call: its reference", "ns a call", "reference", "times as long"], rows)
