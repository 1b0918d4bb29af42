"""Points in an order: grids, samples, and what is made of them."""

import ctypes
import operator
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _c, labels
from ._calls import Handle, c_array, check, make, unsigned
from .host_arrays import Arrays
from .operands import real_array
from .program import Program

Array = np.ndarray[Any, Any]
# By position or by name.
Params = Sequence[Any] | Mapping[str, Any]

_SEQUENCES = {
    "uniform": _c.HX_UNIFORM,
    "halton": _c.HX_HALTON,
    "sobol": _c.HX_SOBOL,
    "latin_hypercube": _c.HX_LATIN_HYPERCUBE,
}
_ORDERS = {
    "forward": _c.HX_FORWARD,
    "reverse": _c.HX_REVERSE,
    "diagonal": _c.HX_DIAGONAL,
    "shuffled": _c.HX_SHUFFLED,
}


def c_numbers(name: str, values: ArrayLike, dtype: Any = np.float64) -> tuple[Any, int]:
    """A pointer, which keeps its numbers alive, and their count."""
    array = np.ascontiguousarray(real_array(name, values), dtype)
    if array.ndim != 1:
        raise TypeError(f"'{name}' must have one axis, not {array.ndim}")
    return array.ctypes.data_as(ctypes.POINTER(np.ctypeslib.as_ctypes_type(dtype))), array.size


def c_params(program: Program, params: Params) -> tuple[tuple[Any, int], Arrays]:
    """The parameters for C, and the host's arrays among them."""
    labels.check_order("params", params, program.params)
    values, named = ((), params) if isinstance(params, Mapping) else (params, {})
    values, named, arrays = program._take_arrays(values, named, after_inputs=False)
    return c_numbers("params", program._param_signature.bind(values, named).elements()), arrays


def _choice(name: str, choices: Mapping[str, int]) -> int:
    if name not in choices:
        raise ValueError(f"expected one of {', '.join(choices)}, got {name!r}")
    return choices[name]


class Space:
    """Points, each a pure function of its index. It stores no more than its axes."""

    def __init__(self, function: Any, *arguments: object) -> None:
        self._handle = Handle(make(function, *arguments), _c.hx_space_free)

    @classmethod
    def range(cls, start: float, step: float, count: int) -> "Space":
        """An axis of `count` numbers, of which number `i` is `start + i*step`."""
        return cls(_c.hx_space_range, start, step, unsigned("count", count))

    @classmethod
    def values(cls, values: ArrayLike) -> "Space":
        """An axis of these numbers."""
        return cls(_c.hx_space_values, *c_numbers("values", values))

    @classmethod
    def samples(
        cls,
        sequence: Literal["uniform", "halton", "sobol", "latin_hypercube"],
        lower: ArrayLike,
        upper: ArrayLike,
        count: int,
        seed: int = 0,
    ) -> "Space":
        """Points between two corners. A seed other than 0 shifts Halton's and Sobol's."""
        labels.check_aligned([("lower", lower, 0), ("upper", upper, 0)])
        corners = *c_numbers("lower", lower), *c_numbers("upper", upper)
        numbers = unsigned("count", count), unsigned("seed", seed)
        return cls(_c.hx_space_samples, _choice(sequence, _SEQUENCES), *corners, *numbers)

    @classmethod
    def _of(cls, function: Any, members: Sequence["Space | ArrayLike"]) -> "Space":
        spaces = [it if isinstance(it, Space) else cls.values(it) for it in members]
        return cls(function, *c_array(ctypes.c_void_p, (space._handle.address for space in spaces)))

    @classmethod
    def product(cls, *spaces: "Space | ArrayLike") -> "Space":
        """Every combination of a point from each space or list. The last changes fastest."""
        return cls._of(_c.hx_space_product, spaces)

    @classmethod
    def zip(cls, *spaces: "Space | ArrayLike") -> "Space":
        """The points of equally large spaces, side by side."""
        labels.check_aligned([("spaces", spaces, 0)])
        return cls._of(_c.hx_space_zip, spaces)

    @classmethod
    def union(cls, *spaces: "Space | ArrayLike") -> "Space":
        """The points of one space after those of another."""
        return cls._of(_c.hx_space_union, spaces)

    def filter(self, condition: Program, params: Params = ()) -> "Space":
        """The points where `condition` is not 0."""
        numbers, arrays = c_params(condition, params)
        with condition._handle.bound(arrays, "d") as own:
            return Space(_c.hx_space_filter, self._handle, own, *numbers)

    def ordered(
        self, order: Literal["forward", "reverse", "diagonal", "shuffled"], seed: int = 0
    ) -> "Space":
        """The same points in another order."""
        return Space(
            _c.hx_space_ordered, self._handle, _choice(order, _ORDERS), unsigned("seed", seed)
        )

    def part(self, index: int, count: int) -> "Space":
        """Part `index`, from 0, of `count` that do not overlap."""
        return Space(
            _c.hx_space_part, self._handle, unsigned("index", index), unsigned("count", count)
        )

    def __len__(self) -> int:
        return int(_c.hx_space_size(self._handle))

    @property
    def dimension(self) -> int:
        """The number of coordinates in a point."""
        return int(_c.hx_space_dimension(self._handle))

    @cached_property
    def shape(self) -> tuple[int, ...]:
        """The size of each factor of a product; of any other space, its one size."""
        axes = range(_c.hx_space_rank(self._handle))
        return tuple(_c.hx_space_length(self._handle, axis) for axis in axes)

    def points(self, first: int = 0, count: int | None = None) -> Array:
        """A row for each of `count` points from index `first` on; by default, for all."""
        rows = np.empty((max(len(self) - first, 0) if count is None else count, self.dimension))
        numbers = c_numbers("rows", rows.reshape(-1))
        check(_c.hx_space_points, self._handle, unsigned("first", first), len(rows), *numbers)
        return rows

    def __getitem__(self, index: int) -> Array:
        point: Array = self.points(range(len(self))[operator.index(index)], 1)[0]
        return point
