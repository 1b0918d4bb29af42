"""How a program's outputs, which the library gives one by one, make up the results of a call."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from .names import array_shapes, stem, variables_of


class Result(NamedTuple):
    """Outputs that lie in one array, row by row. With no axes of its own, it is one output."""

    before: tuple[int, ...] = ()
    """Its axes before those of the points."""
    after: tuple[int, ...] = ()
    """Those after them: derivatives by parameters, which all the points share."""

    @property
    def size(self) -> int:
        return math.prod(self.before + self.after)


SCALAR = Result()
# Makes what a call returns from the tuple of its results.
Pack = Callable[[Sequence[Any]], Any]


class Columns(tuple[Any, ...]):
    """The derivatives of one output by each parameter. NumPy reads them as a matrix's columns."""

    __slots__ = ()

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("the columns lie apart, so a matrix of them is a copy")
        matrix = np.empty((*self[0].shape, len(self)), self[0].dtype if dtype is None else dtype)
        for index, column in enumerate(self):
            matrix[..., index] = column
        return matrix


class Results(NamedTuple):
    parts: tuple[Result, ...]
    are_columns: bool = False
    """Whether the outputs, when they come one by one, are `Columns`."""
    nesting: Pack | None = None
    """For results that do not come in a plain tuple."""

    @classmethod
    def scalars(cls, count: int) -> "Results":
        return cls((SCALAR,) * count)

    @classmethod
    def of_shapes(cls, shapes: Iterable[tuple[int, ...]]) -> "Results":
        return cls(tuple(Result(shape) if shape else SCALAR for shape in shapes))

    @classmethod
    def of_outputs(cls, names: Sequence[str]) -> "Results":
        shapes = array_shapes(names)
        return cls.of_shapes(shapes[name] if length else () for name, length in variables_of(names))

    @classmethod
    def of_list(cls, text: str, known: Sequence[str]) -> "Results":
        """One for each name in a list that the library has accepted, such as "x, u, p[2]"."""
        shapes, repeats = array_shapes(known), Counter(known)
        return cls.of_shapes(
            () if repeats[name] else shapes.get(stem(name), ())[name.count("[") :]
            for name in listed(text)
            for _ in range(repeats[name] or 1)
        )

    @property
    def size(self) -> int:
        return sum(part.size for part in self.parts) if self.has_arrays else len(self.parts)

    @property
    def has_arrays(self) -> bool:
        return self.parts.count(SCALAR) < len(self.parts)

    @property
    def pack(self) -> Pack | None:
        """Without one, a call returns its one result, or else the tuple."""
        return Columns if self.are_columns and len(self.parts) > 1 else self.nesting

    def by_elements(self) -> "Results":
        return Results((SCALAR,) * self.size, self.are_columns) if self.has_arrays else self

    def derivative(self, names: "Results", by_params: bool, order: int = 1) -> "Results":
        """One array if the outputs or the names have one. It has an axis for the outputs and one
        for the names, except where that is a lone scalar."""
        are_columns = by_params and order == 1 and self.parts == (SCALAR,) and names.size > 1
        if not (self.has_arrays or names.has_arrays):
            return Results((SCALAR,) * (self.size * names.size**order), are_columns)
        before, after = self._as_one()
        columns = names._as_one().before * order
        part = Result(before, after + columns) if by_params else Result(before + after + columns)
        return Results((part,), are_columns)

    def _as_one(self) -> Result:
        return self.parts[0] if len(self.parts) == 1 else Result((self.size,))

    def split(self, outputs: NDArray[Any], moveaxis: Callable[..., Any] = np.moveaxis) -> Any:
        """What a call returns, from an array with the outputs along its first axis."""
        if not self.has_arrays:
            results = list(outputs)
        else:
            results, first = [], 0
            for part in self.parts:
                axes = part.before + part.after
                own = outputs[first : first + part.size].reshape((*axes, *outputs.shape[1:]))
                last = tuple(range(len(part.before), len(axes)))
                results.append(moveaxis(own, last, tuple(range(-len(last), 0)))[()])
                first += part.size
        return (self.pack or one_or_all)(results)


def one_or_all(results: Sequence[Any]) -> Any:
    return results[0] if len(results) == 1 else tuple(results)


def listed(text: str) -> list[str]:
    return re.split("[,;]", "".join(text.split()))


def are_params(text: str, params: Sequence[str]) -> bool:
    return set(map(stem, listed(text))) <= set(map(stem, params))
