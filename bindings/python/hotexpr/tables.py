"""Data that formulas interpolate."""

import ctypes
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _c
from ._calls import Handle, c_array, c_text, check
from .operands import real_array


class Table:
    """`Table(x, values)`, `Table(x, y, values)` or `Table(x, y, z, values)`, for `Options`.

    The knots increase, and `values[i, j]` is the value at `x[i]`, `y[j]`. All are copied.
    """

    def __init__(
        self,
        *arrays: ArrayLike,
        interpolation: Literal["previous", "nearest", "linear", "cubic", "monotone"] = "linear",
        outside: Literal["nan", "clamp", "extrapolate", "periodic"] = "nan",
    ) -> None:
        copies = [np.array(real_array("table", each), np.double, order="C") for each in arrays]
        shapes = [each.shape for each in copies]
        if len(shapes) < 2 or [(count,) for count in shapes[-1]] != shapes[:-1]:
            raise TypeError(f"a table takes knots for each axis, then values; got shapes {shapes}")
        self._knots, self._values = np.concatenate(copies[:-1]), copies[-1]
        self._modes = c_text(interpolation), c_text(outside)

    def _add_to(self, options: Handle, name: str) -> None:
        knots, values, numbers = self._knots, self._values, ctypes.POINTER(ctypes.c_double)
        check(
            _c.hx_options_set_table,
            options,
            c_text(name),
            *c_array(ctypes.c_size_t, values.shape),
            *(knots.ctypes.data_as(numbers), knots.size),
            *(values.ctypes.data_as(numbers), values.size),
            *self._modes,
        )
