"""Evaluation over NumPy arrays: what `_arrays.evaluate` needs, and the calls that it hands back."""

import ctypes
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from . import _arrays, _c
from ._calls import Handle, make
from .arguments import Arguments
from .errors import take_error
from .operands import operands, real_array

_BATCH_CALLS = {
    "d": (_c.hx_batch_new, _c.hx_batch_eval_arrays, _c.hx_batch_free),
    "f": (_c.hx_batch_f32_new, _c.hx_batch_f32_eval_arrays_mixed, _c.hx_batch_f32_free),
}


class Evaluator:
    def __init__(self, program: Handle, arguments: Arguments, output_count: int) -> None:
        self._program, self._arguments, self._output_count = program, arguments, output_count
        # By dtype, each compiled at first use.
        self._engines: dict[object, tuple[Any, ...]] = {}
        counts = len(arguments.inputs), len(arguments.params), output_count
        # In the order of the enum in _arrays.c.
        self.plan = (
            arguments.slots,
            *counts,
            self._engines,
            np.ndarray,
            np.empty,
            take_error,
            *map(np.dtype, "df"),
        )

    def _compile(self, letter: str) -> None:
        if np.dtype(letter) not in self._engines:
            new, evaluate, free = _BATCH_CALLS[letter]
            batch = Handle(make(new, self._program), free)
            entry = ctypes.cast(evaluate, ctypes.c_void_p).value
            # Another thread may be running the one that it made meanwhile, so that one stays.
            self._engines.setdefault(np.dtype(letter), (entry, batch.address, batch))

    def convert_and_evaluate(self, given: Sequence[Any], named: Mapping[str, Any]) -> Any:
        """Any call: it says what is wrong, or converts the arguments to one precision."""
        values, out = self._arguments.bind(given, named)
        names = self._arguments.inputs
        inputs = operands(names, values[: len(names)])
        values[: len(names)], letter = inputs.converted(), inputs.letter
        self._compile(letter)
        if out is None:
            return _arrays.evaluate(self.plan, tuple(values), {})
        return self._evaluate_into(out, tuple(values), letter)

    def _evaluate_into(self, out: Any, values: tuple[Any, ...], letter: str) -> Any:
        targets = tuple(out) if isinstance(out, tuple | list) else (out,)
        if len(targets) != self._output_count or not all(
            isinstance(t, np.ndarray) for t in targets
        ):
            raise TypeError(f"out must hold an array for each of the {self._output_count} outputs")
        arrays = [real_array("out", target) for target in targets]
        if not all(array.flags.writeable and array.dtype.kind == "f" for array in arrays):
            raise TypeError("out must be writable, and hold floats")
        results = tuple(
            array if array.dtype == letter else np.empty_like(array, letter) for array in arrays
        )
        _arrays.evaluate(self.plan, values, {self._arguments.destination: results})
        for array, result in zip(arrays, results, strict=True):
            if array.dtype != letter:
                array[...] = result
        return targets if len(targets) > 1 else targets[0]
