"""Grids beside our own batch and gcc's triple loop; streams; threads."""

import resource
import time
from ctypes import byref, c_size_t
from functools import partial

import numpy as np

from .. import gcc, report
from ..c_source import UNFUSED_COS
from ..timing import race, timed
from .calls import Handles, address

SIDE, START, STEP = 256, -4.0, 1 / 32
# C reads these texts too.
FORMULAS = {
    "gyroid": "sin(x)*cos(y) + sin(y)*cos(z) + sin(z)*cos(x)",
    "laser pulse": "exp(-(x*x + y*y)/(1 + z*z/4))/sqrt(1 + z*z/4)*exp(-z*z/9)"
    "*cos(20*z + (x*x + y*y)*z/(2*(z*z + 4)) - atan(z/2))",
    "pulse at its focus": "exp(-(x*x + y*y))*exp(-z*z/9)*cos(20*z)",
}
LOOP = """#include <math.h>
{prelude}
void fill(double *restrict out) {{
  for (int i = 0; i < {n}; i++)
    for (int j = 0; j < {n}; j++)
      for (int k = 0; k < {n}; k++) {{
        const double x = {start} + i*{step}, y = {start} + j*{step}, z = {start} + k*{step};
        out[(i*{n} + j)*{n} + k] = {formula};
      }}
}}"""
ENDS = """#include <stddef.h>
size_t source(double *rows, size_t capacity, size_t *left) {
  const size_t count = capacity < *left ? capacity : *left;
  for (int i = 0; i < 3*(int)count; i++) rows[i] = i*1e-3;
  *left -= count;
  return count;
}
size_t sink(const double *rows, size_t count, void *data) { return count; }"""


def grids(handles: Handles, rounds: int) -> None:
    axis = START + STEP * np.arange(SIDE)
    columns = np.stack(np.meshgrid(axis, axis, axis, indexing="ij")).reshape(3, -1)
    grid, rows = handles.grid([(START, STEP, SIDE)] * 3), []
    ours, batch, theirs = np.zeros((3, SIDE**3))
    for name, formula in FORMULAS.items():
        loop = partial(LOOP.format, n=SIDE, start=START, step=STEP, formula=formula)
        built = gcc.build("grid", loop(prelude=""), gcc.BEST)
        if not built.vectorised:  # that pass would carry the hidden cos from turn to turn
            built = gcc.build("grid", loop(prelude=UNFUSED_COS), (*gcc.BEST, "-fno-tree-pre"))
        contenders = {
            "grid": handles.sweep(formula, grid, ours),
            "reduction": handles.reduce(formula, grid, SIDE**3),
            "batch": handles.batch(formula, columns, batch),
            "gcc": timed(partial(built.library.fill, address(theirs)), SIDE**3),
        }
        best = race(contenders, rounds)
        if not np.array_equal(ours, batch) or not np.allclose(ours, theirs, 1e-9, 1e-9):
            raise SystemExit(f"bench: the values of {name} differ")
        ratios = [report.ratio(best[peer] / best["grid"]) for peer in ("batch", "gcc")]
        rows.append([name, *map(report.figure, best.values()), *ratios, str(built.vectorised)])
    report.note(f"A grid of {SIDE}^3 doubles on one thread, in ns a point.")
    report.table(["Formula", *contenders, "over batch", "over gcc", "gcc vectorised"], rows)


def streams(handles: Handles, _: int) -> None:
    ends, f = gcc.build("ends", ENDS, gcc.BEST).library, handles.prepared(FORMULAS["gyroid"])
    rows = []
    for count in (10**5, 10**8):
        left, done, start = c_size_t(count), c_size_t(), time.perf_counter()
        handles.call("hx_prepared_stream", f, ends.source, ends.sink, byref(left), byref(done))
        each = report.figure(1e9 * (time.perf_counter() - start) / count)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        rows.append([f"{done.value:,}", each, f"{peak:,}"])
    report.table(["Rows of the gyroid streamed", "ns a row", "peak KiB of the process"], rows)


def threads(handles: Handles, rounds: int) -> None:
    columns, formula = (
        np.random.default_rng(1).uniform(-4, 4, (3, 1 << 22)),
        FORMULAS["laser pulse"],
    )
    outs = np.zeros((2, columns.shape[1]))
    contenders = {str(n): handles.batch(formula, columns, outs[n - 1], n) for n in (1, 2)}
    one, two = race(contenders, rounds).values()
    if not np.array_equal(*outs):
        raise SystemExit("bench: the values on two threads differ")
    row = ["laser pulse", report.figure(one), report.figure(two), report.ratio(one / two)]
    report.table(["Batch of 2^22, ns a point", "1 thread", "2 threads", "gain"], [row])
