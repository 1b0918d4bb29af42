"""A program's outputs, written into chosen places of a larger array."""

import ctypes
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _c, labels
from ._calls import Handle, c_array, check, make
from .host_arrays import apart_from, take_arrays
from .symbolic import Symbolic, checked_sizes


class Scatter:
    """Evaluates one point into chosen places of an array of doubles, and leaves the rest alone."""

    def __init__(
        self, program: Symbolic, indices: Iterable[int], length: int, *, skip_zeros: bool = False
    ) -> None:
        """Output `i` goes to `indices[i]`; with `skip_zeros`, not if it is always zero."""
        *sizes, length = checked_sizes([*indices, length])
        self._program, self._settings = program._handle, (sizes, length, skip_zeros)
        self._inputs, self._params = program.inputs, program.params
        self._handles: dict[Handle, Handle] = {}
        with self._program.bound({}, "d") as own:
            self._handle_for(own)

    def _handle_for(self, program: Handle) -> Handle:
        if program not in self._handles:
            sizes, *rest = self._settings
            address = make(_c.hx_scatter_new, program, *c_array(ctypes.c_size_t, sizes), *rest)
            self._handles[program] = Handle(address, _c.hx_scatter_free)
        return self._handles[program]

    def __call__(
        self, out: NDArray[np.float64], inputs: ArrayLike, params: ArrayLike = (), **named: Any
    ) -> None:
        """`out` is contiguous, and the indices count through its memory. The host's arrays come by
        name."""
        _, unknown, arrays = take_arrays(list(self._program.shapes), (), named, None)
        for name in unknown:
            raise TypeError(f"unknown name '{name}': the program has no such array")
        if out.dtype != np.float64 or not (out.flags.forc and out.flags.writeable):
            raise TypeError("out must be a writable, contiguous array of float64")
        labels.check_order("inputs", inputs, self._inputs)
        labels.check_order("params", params, self._params)
        start = out.ctypes.data_as(ctypes.POINTER(ctypes.c_double))
        point = (
            item for row in (inputs, params) for item in c_array(ctypes.c_double, np.ravel(row))
        )
        with self._program.bound(apart_from(arrays, [out]), "d") as own:
            check(_c.hx_scatter_call, self._handle_for(own), *point, start, out.size)
