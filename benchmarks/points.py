"""The points that all contenders of a workload share, and the comparison of their results."""

import ctypes
import math
import mmap
import random
from array import array
from collections.abc import Sequence
from ctypes import c_size_t, c_void_p
from typing import Literal

from .workloads import Workload

COUNT = 4096
# Columns start on cache lines, at different places in their pages, so that none aliases another.
COLUMN_GAP_BYTES = 320

Number = Literal["double", "float"]
Results = list[list[float]]  # for each output, its value at each point


class Arrays(ctypes.Structure):
    """harness.c's `arrays`."""

    _fields_ = (
        ("point_count", c_size_t),
        ("inputs", c_void_p),
        ("input_count", c_size_t),
        ("params", c_void_p),
        ("param_count", c_size_t),
        ("outputs", c_void_p),
        ("output_count", c_size_t),
    )


class Points:
    """Seeded random inputs, the parameters, and room for the outputs, in columns or in rows."""

    def __init__(
        self, workload: Workload, number: Number, layout: Literal["columns", "rows"]
    ) -> None:
        self.workload = workload
        self.code: Literal["d", "f"] = "d" if number == "double" else "f"
        self.params = array(self.code, workload.params.values())
        size = self.params.itemsize
        input_count, output_count = len(workload.inputs), workload.output_count
        stride = COUNT + COLUMN_GAP_BYTES // size
        memory = mmap.mmap(-1, (input_count + output_count) * stride * size, mmap.MAP_PRIVATE)
        base = ctypes.addressof(ctypes.c_char.from_buffer(memory))
        numbers = memoryview(memory).cast(self.code)

        starts = [i * stride for i in range(input_count + output_count)]
        if layout == "columns":
            views = [numbers[start:][:COUNT] for start in starts]
            self.pointers = (c_void_p * len(starts))(*(base + start * size for start in starts))
            self.inputs = ctypes.addressof(self.pointers)
            self.outputs = self.inputs + input_count * ctypes.sizeof(c_void_p)
        else:
            views = [
                numbers[start + i :: count][:COUNT]
                for start, count in ((0, input_count), (starts[input_count], output_count))
                for i in range(count)
            ]
            self.inputs, self.outputs = base, base + starts[input_count] * size
        self.input_views, self.output_views = views[:input_count], views[input_count:]
        uniform = random.Random(1).uniform
        for view, (low, high) in zip(views, workload.inputs.values(), strict=False):
            view[:] = array(self.code, [uniform(low, high) for _ in range(COUNT)])

    def arrays(self, count: int) -> Arrays:
        inputs, outputs = len(self.workload.inputs), self.workload.output_count
        return Arrays(count, self.inputs, inputs, *self.params.buffer_info(), self.outputs, outputs)

    def clear(self) -> None:
        for view in self.output_views:
            view[:] = array(self.code, [math.nan]) * COUNT

    def results(self, count: int) -> Results:
        return [list(view[:count]) for view in self.output_views]


def identical(results: Results, reference: Results) -> bool:
    """Whether the values are the same, as far as both go. All NaNs are alike."""
    return all(
        a == b or (math.isnan(a) and math.isnan(b))
        for column, expected in zip(results, reference, strict=True)
        for a, b in zip(column, expected, strict=False)
    )


def agree(results: Results, reference: Results, tolerance: float, cancels: bool = True) -> bool:
    """Whether each output is close to its finite reference values.

    Where terms may cancel, a difference counts against the value plus the output's larger values.
    One point in a hundred may be further off, since random points fall next to poles and steps.
    """

    def close(column: Sequence[float], expected: Sequence[float]) -> bool:
        pairs = [(a, b) for a, b in zip(column, expected, strict=False) if math.isfinite(b)]
        if not pairs:
            return False
        large = sorted(abs(b) for _, b in pairs)[len(pairs) * 95 // 100] if cancels else 0.0
        near = sum(abs(a - b) <= tolerance * (abs(b) + large) for a, b in pairs)
        return near >= 0.99 * len(pairs)

    return all(close(*columns) for columns in zip(results, reference, strict=True))
