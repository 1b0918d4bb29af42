"""A program in other kinds of number: checked, intervals, complex and double-double."""

import ctypes
from collections.abc import Sequence
from fractions import Fraction
from math import inf, isfinite
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _arrays, _c
from ._calls import Handle, check
from .arguments import Arguments
from .operands import operands
from .symbolic import c_array

if TYPE_CHECKING:
    from .program import Program


class Enclosure(NamedTuple):
    """For each box, an interval that holds every number that an output takes there."""

    lo: Any
    hi: Any
    maybe_nan: Any
    """Whether the output may also be NaN there."""


def _pointer(function: Any, position: int, array: NDArray[Any]) -> Any:
    """The argument at that position. It does not keep the array alive."""
    return function.argtypes[position]._type_.from_address(_arrays.address(array))


def _outwards(bound: Any, letter: str, direction: float) -> Any:
    """The bound in a precision, rounded towards `direction` if that cannot hold it."""
    if letter == "d" or isinstance(bound, np.ndarray):
        return bound
    with np.errstate(over="ignore"):
        near = np.float32(bound)
        falls_short = float(near) < bound if direction > 0 else float(near) > bound
        return np.nextafter(near, np.float32(direction)) if falls_short else near


def _one_or_all(results: Sequence[Any]) -> Any:
    return results[0] if len(results) == 1 else tuple(results)


def checked(program: Handle, arguments: Arguments, values: Sequence[Any], count: int) -> Any:
    split = len(arguments.inputs)
    inputs, letter, shape = operands(arguments.inputs, values[:split])
    function = _c.hx_eval_checked_batch_f32_mixed if letter == "f" else _c.hx_eval_checked_batch
    params = np.array(values[split:], "d")
    spread = (it if np.shape(it) == shape else np.broadcast_to(it, shape) for it in inputs)
    with np.errstate(over="ignore"):
        sources = [np.require(array, letter, ["C", "A"]) for array in spread]
    results = [np.empty(shape, letter) for _ in range(count)]
    column = function.argtypes[2]._type_
    given, wanted = (
        c_array(column, (ctypes.cast(_arrays.address(array), column) for array in arrays))
        for arrays in (sources, results)
    )
    numbers = _pointer(function, 4, params), len(params)
    check(function, program, results[0].size, *given, *numbers, *wanted)
    return _one_or_all([result[()] if not shape else result for result in results])


def interval(program: Handle, arguments: Arguments, values: Sequence[Any], count: int) -> Any:
    split, names, given_bounds = len(arguments.inputs), [], []
    for name, value in zip(arguments.inputs, values, strict=False):
        pair = value if isinstance(value, tuple) else (value, value)
        if len(pair) != 2 or isinstance(value, list):
            raise TypeError(f"'{name}' takes a tuple (lo, hi), or a number or array of points")
        names += [name, name]
        given_bounds += list(pair)
    bounds, letter, shape = operands(names, given_bounds)
    function = _c.hx_eval_intervals_f32_mixed if letter == "f" else _c.hx_eval_intervals
    boxes, ranges = np.empty((*shape, 2 * split), letter), np.empty((*shape, count, 2), letter)
    for index, bound in enumerate(bounds):
        boxes[..., index] = _outwards(bound, letter, inf if index % 2 else -inf)
    params, flags = np.array(values[split:], "d"), np.empty((*shape, count), bool)
    given = _pointer(function, 2, boxes), split, _pointer(function, 4, params), len(params)
    wanted = _pointer(function, 6, ranges), count, _pointer(function, 8, flags)
    check(function, program, flags.size // count, *given, *wanted)
    parts = ranges[..., 0], ranges[..., 1], flags
    return _one_or_all([Enclosure(*(part[..., at][()] for part in parts)) for at in range(count)])


def _double_double(value: Any) -> Any:
    exact = float(value) if isinstance(value, float | np.floating) else Fraction(value)
    hi = float(exact)
    return _c.hx_double_double(hi, 0 if isinstance(exact, float) else float(exact - Fraction(hi)))


def double_double(program: Handle, values: Sequence[Any], split: int, count: int) -> Any:
    numbers, results = list(map(_double_double, values)), (_c.hx_double_double * count)()
    inputs, params = (
        c_array(_c.hx_double_double, part) for part in (numbers[:split], numbers[split:])
    )
    check(_c.hx_eval_double_double, program, *inputs, *params, results, count)
    return _one_or_all(
        [Fraction(x.hi) + Fraction(x.lo) if isfinite(x.hi) else x.hi for x in results]
    )


def _parts(numbers: Sequence[Any]) -> tuple[Any, ...]:
    return tuple([part for number in numbers for part in (number.real, number.imag)])


class ComplexEvaluator:
    """Evaluates the real program of a complex formula over complex arrays."""

    def __init__(self, parts: "Program") -> None:
        self.parts = parts
        """The program of the real and imaginary parts: z_re and z_im for each name z."""
        self.inputs, self.params, self.outputs = (
            tuple(name.removesuffix("_re") for name in group[::2])
            for group in (parts.inputs, parts.params, parts.outputs)
        )
        defaults = parts.defaults
        given = {name: defaults[f"{name}_re"] for name in self.params if f"{name}_re" in defaults}
        self._arguments = Arguments(self.inputs + self.params, (), given, takes_out=False)

    def __call__(self, /, *given: Any, **named: Any) -> Any:
        """Takes the inputs, broadcast as NumPy does, then the parameters, by position or name."""
        values, split = self._arguments.bind(given, named)[0], len(self.inputs)
        inputs = operands(self.inputs, values[:split], is_complex=True)
        results = [np.empty(inputs.shape, inputs.letter) for _ in self.outputs]
        numbers = *inputs.converted(), *map(complex, values[split:])
        self.parts(*_parts(numbers), out=_parts(results))
        return _one_or_all([result if inputs.shape else result[()] for result in results])
