"""The precision and the shape of a call. Every kind of call that takes arrays gets them here."""

from collections.abc import Sequence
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


def operands(names: Sequence[str], given: Sequence[Any], is_complex: bool = False) -> Operands:
    """A call works in float32 if it has arrays, and all hold float32, float16 or complex64.

    Python's numbers, of which np.float64 is one, follow the arrays.
    """
    number: Any = complex if is_complex else float
    convert = _complex_array if is_complex else real_array
    values: list[Any] = [
        number(value) if isinstance(value, (int, float, number)) else convert(name, value)
        for name, value in zip(names, given, strict=True)
    ]
    letters = {value.dtype.char for value in values if isinstance(value, np.ndarray)}
    letter = "f" if letters and letters <= {"e", "f", "F"} else "d"
    shapes = [getattr(value, "shape", ()) for value in values]
    shape, fitting = _arrays.broadcast(shapes)
    if fitting < len(shapes):
        name = names[fitting]
        message = (
            f"wrong arity for '{name}', input {list(dict.fromkeys(names)).index(name) + 1}: "
            f"shape {list(shapes[fitting])} does not fit the result's {list(shape)}"
        )
        raise Error(Status.WRONG_ARITY, message)
    return Operands(values, letter.upper() if is_complex else letter, shape)


def real_array(name: str, value: Any) -> NDArray[Any]:
    return _array(name, value, "biuf", "real numbers")


def _complex_array(name: str, value: Any) -> NDArray[Any]:
    return _array(name, value, "biufc", "numbers")


def _array(name: str, value: Any, kinds: str, wanted: str) -> NDArray[Any]:
    if isinstance(value, np.ma.MaskedArray):
        raise TypeError(f"'{name}' is masked, and the mask would be lost: use filled(numpy.nan)")
    array = np.asarray(float(value) if isinstance(value, int) else value)
    if array.dtype.kind not in kinds:
        raise TypeError(f"'{name}' must hold {wanted}, not {array.dtype}")
    return array
