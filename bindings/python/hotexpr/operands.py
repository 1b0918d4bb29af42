"""The precision and the shape of a call. Every kind of call that takes arrays gets them here."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _arrays
from .errors import Error, Status


class Operands(NamedTuple):
    values: list[Any]
    """Python's numbers, and arrays of the types that they were given in."""
    letter: str
    """NumPy's letter for the call's type of number."""
    shape: tuple[int, ...]
    """What the values broadcast to."""

    def converted(self) -> list[Any]:
        """The values, with the arrays in the call's precision."""
        return [
            value.astype(self.letter, copy=False) if isinstance(value, np.ndarray) else value
            for value in self.values
        ]

    def spread(self, index: int, length: int | None) -> NDArray[Any]:
        """A value as contiguous columns in the call's type: one, or one for each element."""
        value, shape = self.values[index], (length, *self.shape) if length else self.shape
        if isinstance(value, np.ndarray) and value.shape == shape:
            return np.require(value, self.letter, ["C", "A"])
        if length:
            missing = range(1, 1 + len(shape) - np.ndim(value))
            value = np.expand_dims(np.asarray(value), tuple(missing))
        columns = np.empty(shape, self.letter)
        with np.errstate(over="ignore"):
            columns[...] = value
        return columns


def operands(
    names: Sequence[str],
    given: Sequence[Any],
    *,
    vectors: Collection[str] = (),
    is_complex: bool = False,
) -> Operands:
    """A call works in float32 if it has arrays, and all hold float32, float16 or complex64.

    Python's numbers, of which np.float64 is one, follow the arrays. Each of `vectors` is a list of
    such numbers, or an array whose first axis is that of its elements and is not broadcast.
    """
    number: Any = complex if is_complex else float
    convert = _complex_array if is_complex else real_array
    values, shapes, letters = [], [], set()
    for name, value in zip(names, given, strict=True):
        if isinstance(value, (float, int, number)):
            value = number(value)
        elif not (name in vectors and isinstance(value, list)):
            value = convert(name, value)
        is_array = isinstance(value, np.ndarray)
        if is_array:
            letters.add(value.dtype.char)
        values.append(value)
        shapes.append(value.shape[name in vectors :] if is_array else ())
    letter = "f" if letters and letters.issubset("efF") else "d"
    shape = broadcast_shape(names, shapes, vectors)
    return Operands(values, letter.upper() if is_complex else letter, shape)


def broadcast_shape(
    names: Sequence[str], shapes: list[tuple[int, ...]], vectors: Collection[str] = ()
) -> tuple[int, ...]:
    shape, fitting = _arrays.broadcast(shapes)
    if fitting < len(shapes):
        name = names[fitting]
        message = (
            f"wrong arity for '{name}', input {list(dict.fromkeys(names)).index(name) + 1}: "
            f"{'each element of ' * (name in vectors)}shape {list(shapes[fitting])} "
            f"does not fit the result's {list(shape)}"
        )
        raise Error(Status.WRONG_ARITY, message)
    return shape


def real_array(name: str, value: Any) -> NDArray[Any]:
    return _array(name, value, "biuf", "real numbers")


def _complex_array(name: str, value: Any) -> NDArray[Any]:
    return _array(name, value, "biufc", "numbers")


def plain_array(name: str, value: Any) -> NDArray[Any]:
    if type(value) is np.ndarray:
        return value
    if isinstance(value, np.ma.MaskedArray):
        raise TypeError(f"'{name}' is masked, and the mask would be lost: use filled(numpy.nan)")
    return np.asarray(float(value) if isinstance(value, int) else value)


def _array(name: str, value: Any, kinds: str, wanted: str) -> NDArray[Any]:
    array = plain_array(name, value)
    if array.dtype.kind not in kinds:
        raise TypeError(f"'{name}' must hold {wanted}, not {array.dtype}")
    return array
