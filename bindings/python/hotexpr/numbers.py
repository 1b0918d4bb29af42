"""A program in other kinds of number: checked, intervals, complex and double-double."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import isfinite
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _c
from ._calls import Handle, check, make
from .arguments import Arguments, real_array
from .symbolic import c_array


class Enclosure(NamedTuple):
    """For each box, an interval that holds every number that an output takes there."""

    lo: Any
    hi: Any
    maybe_nan: Any
    """Whether the output may also be NaN there."""


def _pointer(function: Any, position: int, array: NDArray[Any]) -> Any:
    return array.ctypes.data_as(function.argtypes[position])


def _is_single(values: Sequence[Any]) -> bool:
    """Whether there are arrays, and all hold floats or their complex kind."""
    kinds = [value.dtype.char for value in values if isinstance(value, np.ndarray | np.generic)]
    return bool(kinds) and set(kinds) <= set("efF")


def _one_or_all(results: Sequence[Any]) -> Any:
    return results[0] if len(results) == 1 else tuple(results)


def _over_columns(
    function: Any, handle: Handle, inputs: Sequence[NDArray[Any]], params: NDArray[Any], count: int
) -> Any:
    """Calls a function with the arguments of hx_batch_eval, in the type of `params`."""
    shape = np.broadcast_shapes(*(array.shape for array in inputs))
    spread = (array if array.shape == shape else np.broadcast_to(array, shape) for array in inputs)
    sources = [np.require(array, params.dtype, ["C", "A"]) for array in spread]
    results = [np.empty(shape, params.dtype) for _ in range(count)]
    given, wanted = (
        c_array(function.argtypes[4], (_pointer(function, 4, array) for array in arrays))
        for arrays in (sources, results)
    )
    check(
        function,
        handle,
        results[0].size,
        *given,
        _pointer(function, 4, params),
        len(params),
        *wanted,
    )
    return _one_or_all([result[()] if not shape else result for result in results])


def checked(program: Handle, arguments: Arguments, values: Sequence[Any], count: int) -> Any:
    split, single = len(arguments.inputs), _is_single(values[: len(arguments.inputs)])
    inputs = list(map(real_array, arguments.inputs, values))
    function = _c.hx_eval_checked_batch_f32 if single else _c.hx_eval_checked_batch
    params = np.array(values[split:], "f" if single else "d")
    return _over_columns(function, program, inputs, params, count)


def interval(program: Handle, arguments: Arguments, values: Sequence[Any], count: int) -> Any:
    split, bounds = len(arguments.inputs), []
    for name, value in zip(arguments.inputs, values, strict=False):
        pair = value if isinstance(value, tuple) else (value, value)
        if len(pair) != 2 or isinstance(value, list):
            raise TypeError(f"'{name}' takes a tuple (lo, hi), or a number or array of points")
        bounds += [real_array(name, bound) for bound in pair]
    letter = "f" if _is_single(bounds) else "d"
    function = _c.hx_eval_intervals_f32 if letter == "f" else _c.hx_eval_intervals
    shape = np.broadcast_shapes(*(bound.shape for bound in bounds))
    boxes, ranges = np.empty((*shape, 2 * split), letter), np.empty((*shape, count, 2), letter)
    for index, bound in enumerate(bounds):
        boxes[..., index] = bound
    params, flags = np.array(values[split:], letter), np.empty((*shape, count), bool)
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


class ComplexEvaluator:
    """Evaluates the real program of a complex formula over complex arrays."""

    def __init__(
        self, program: Handle, names: Sequence[Sequence[str]], defaults: Mapping[str, float]
    ) -> None:
        self.inputs, self.params, self.outputs = (
            tuple(name.removesuffix("_re") for name in group[::2]) for group in names
        )
        given = {name: defaults[f"{name}_re"] for name in self.params if f"{name}_re" in defaults}
        self._arguments = Arguments(self.inputs + self.params, (), given, takes_out=False)
        self._program = program
        self._batches: dict[str, Handle] = {}

    def __call__(self, /, *given: Any, **named: Any) -> Any:
        """Takes the inputs, broadcast as NumPy does, then the parameters, by position or name."""
        values, split = self._arguments.bind(given, named)[0], len(self.inputs)
        if any(isinstance(value, np.ma.MaskedArray) for value in values):
            raise TypeError("an array is masked, and the mask would be lost: use filled(numpy.nan)")
        kind, letter = ("hx_batch_f32", "F") if _is_single(values[:split]) else ("hx_batch", "D")
        if kind not in self._batches:
            address = make(getattr(_c, f"{kind}_new"), self._program)
            self._batches[kind] = Handle(address, getattr(_c, f"{kind}_free"))
        inputs = [np.asarray(value, letter) for value in values[:split]]
        params = np.array([complex(value) for value in values[split:]], letter)
        function = getattr(_c, f"{kind}_eval_complex")
        return _over_columns(function, self._batches[kind], inputs, params, len(self.outputs))
