"""A program in other kinds of number: checked, intervals and double-double."""

from collections.abc import Sequence
from fractions import Fraction
from math import inf, isfinite
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _arrays, _c
from ._calls import c_array, check
from .arguments import Bound
from .host_arrays import Arrays, ProgramHandle
from .operands import operands
from .results import Results, one_or_all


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


def _column_starts(array: NDArray[Any], count: int) -> range:
    """The addresses of the `count` equal parts of a contiguous array."""
    start, step = _arrays.address(array), max(array.nbytes // count, array.itemsize)
    return range(start, start + count * step, step)


def checked(program: ProgramHandle, arrays: Arrays, bound: Bound, results: Results) -> Any:
    arguments, values, split = bound.arguments, bound.values, len(bound.arguments.inputs)
    inputs = operands(arguments.names[:split], values[:split], vectors=arguments.vectors)
    single = inputs.letter == "f"
    function = _c.hx_eval_checked_batch_f32_mixed if single else _c.hx_eval_checked_batch
    params = np.hstack(values[split:]) if arguments.vectors and arguments.params else values[split:]
    sources, starts = [], list[int]()
    for index, (_, length) in enumerate(arguments.inputs):
        sources.append(inputs.spread(index, length))
        starts += _column_starts(sources[-1], length or 1)
    outputs = np.empty((results.size, *inputs.shape), inputs.letter)
    lists = [
        np.array(starts, np.uintp),
        np.array(params, "d"),
        np.array(_column_starts(outputs, len(outputs)), np.uintp),
    ]
    given = (
        it for at, row in enumerate(lists, 1) for it in (_pointer(function, 2 * at, row), len(row))
    )
    with program.bound(arrays, inputs.letter) as own:
        check(function, own, outputs[0].size, *given)
    return results.split(outputs)


def interval(
    program: ProgramHandle, arrays: Arrays, inputs: Sequence[str], values: Sequence[Any], count: int
) -> Any:
    split, names, given_bounds = len(inputs), [], []
    for name, value in zip(inputs, values, strict=False):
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
    with program.bound(arrays, letter) as own:
        check(function, own, flags.size // count, *given, *wanted)
    parts = ranges[..., 0], ranges[..., 1], flags
    return one_or_all([Enclosure(*(part[..., at][()] for part in parts)) for at in range(count)])


def _double_double(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        value = value.item()
    exact = float(value) if isinstance(value, float | np.floating) else Fraction(value)
    hi = float(exact)
    return _c.hx_double_double(hi, 0 if isinstance(exact, float) else float(exact - Fraction(hi)))


def double_double(
    program: ProgramHandle, arrays: Arrays, values: Sequence[Any], split: int, count: int
) -> Any:
    numbers, results = list(map(_double_double, values)), (_c.hx_double_double * count)()
    inputs, params = (
        c_array(_c.hx_double_double, part) for part in (numbers[:split], numbers[split:])
    )
    with program.bound(arrays, "d") as own:
        check(_c.hx_eval_double_double, own, *inputs, *params, results, count)
    return one_or_all(
        [Fraction(x.hi) + Fraction(x.lo) if isfinite(x.hi) else x.hi for x in results]
    )
