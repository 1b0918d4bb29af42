"""The C calls that the tables time."""

from collections.abc import Sequence
from contextlib import ExitStack
from ctypes import byref, c_double, c_size_t, c_void_p
from typing import Any

import numpy as np

from ..library import ArrayView, Library
from ..timing import Contender, timed

Array = np.ndarray[Any, Any]
# The start, the step and the count.
Axis = tuple[float, float, int]


def address(array: Array) -> c_void_p:
    return c_void_p(array.ctypes.data)


class Handles(ExitStack):
    """Makes handles, which are freed on leaving its `with` block."""

    def __init__(self, library: Library) -> None:
        super().__init__()
        self.library, self.call = library, library.call

    def new(self, kind: str, function: str, *args: object) -> c_void_p:
        handle = c_void_p()
        self.call(function, *args, byref(handle))
        self.callback(self.library.dll[f"hx_{kind}_free"], handle)
        return handle

    def program(self, source: str, threads: int = 1) -> c_void_p:
        options = self.library.pointer("hx_options_new")
        self.callback(self.library.dll.hx_options_free, options)
        self.library.dll.hx_options_set_threads(options, c_size_t(threads))
        return self.new("program", "hx_compile", source.encode(), b"x, y, z -> 1", options)

    def prepared(self, source: str, threads: int = 1) -> c_void_p:
        program = self.program(source, threads)
        return self.new("prepared", "hx_prepared_new", program, None, c_size_t(0))

    def grid(self, axes: Sequence[Axis]) -> c_void_p:
        made = [
            self.new("space", "hx_space_range", c_double(start), c_double(step), c_size_t(count))
            for start, step, count in axes
        ]
        handles = (c_void_p * len(made))(*made)
        return self.new("space", "hx_space_product", handles, c_size_t(len(made)))

    def sweep(self, source: str, grid: c_void_p, out: Array) -> Contender:
        f, layout = self.prepared(source), np.array([out.size, out.itemsize])

        def work() -> None:
            view = ArrayView(address(out), 1, address(layout), address(layout[1:]))
            self.call("hx_prepared_sweep", f, grid, byref(view), c_size_t(1))

        return timed(work, out.size)

    def reduce(self, source: str, grid: c_void_p, count: int) -> Contender:
        arguments = self.prepared(source), grid, (c_double * 6)(), c_size_t(1)
        return timed(lambda: self.call("hx_prepared_reduce", *arguments), count)

    def batch(self, source: str, columns: Array, out: Array, threads: int = 1) -> Contender:
        batch = self.new("batch", "hx_batch_new", self.program(source, threads))
        inputs = (c_void_p * 3)(*map(address, columns)), c_size_t(3), None, c_size_t(0)
        arguments = batch, c_size_t(out.size), *inputs, byref(address(out)), c_size_t(1)
        return timed(lambda: self.call("hx_batch_eval", *arguments), out.size)
