"""Evaluation over NumPy arrays: what `_arrays.evaluate` needs, and the calls that it hands back."""

import ctypes
import struct
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from . import _arrays, _c
from ._calls import Handle, make
from .arguments import Arguments, Signature
from .errors import Error, Status, take_error
from .host_arrays import Arrays, ProgramHandle, apart_from
from .operands import operands, real_array
from .results import Result, Results, one_or_all

# These and the plan are tuples, in the order of the enums in _arrays.c.
Engine = tuple[Any, ...]
Plan = tuple[Any, ...]

# A batch takes about as long to line up an element's column as point code does for a dozen points.
_FEW_POINTS, _MANY_ELEMENTS = 12, 64


def _address(function: Any) -> int | None:
    return ctypes.cast(function, ctypes.c_void_p).value


class Engines:
    """A program's compiled code in each precision, made at first use."""

    def __init__(self, program: Handle) -> None:
        self._program = program
        self._compiled: dict[str, Handle] = {}
        # _arrays.c keeps what `new` gives here: batches, then idle point functions, by precision.
        self.lists: tuple[list[Engine], ...] = [], [], [], []

    def new(self, is_point: bool, is_single: bool) -> Engine:
        kind = ("hx_prepared" if is_point else "hx_batch") + ("_f32" if is_single else "")

        def function(verb: str) -> Any:
            return getattr(_c, f"{kind}_{verb}")

        if kind not in self._compiled:
            address = make(function("new_unbound" if is_point else "new"), self._program)
            self._compiled.setdefault(kind, Handle(address, function("free")))
        handle, mixed = self._compiled[kind], "_mixed" if is_single else ""
        if not is_point:
            return handle, handle.address, _address(function(f"eval_arrays{mixed}"))
        # A point function holds its parameters, so calls that run at once each need a copy.
        copy = Handle(make(function("clone"), handle), function("free"))
        entries = map(_address, [function("call"), function(f"set_params{mixed}")])
        last_params = bytearray(8 * _c.hx_program_param_count(self._program) + 1)
        return copy, copy.address, *entries, last_params


class Evaluator:
    def __init__(self, program: ProgramHandle, signature: Signature, results: Results) -> None:
        self._program, self._signature = program, signature
        # For the program's handle, or for each that it lends to calls with the host's arrays.
        self._engines: dict[Handle, Engines] = {}
        self._results, self._by_elements = results, results.by_elements()
        self._plans: dict[tuple[Handle, Arguments, bool], Plan] = {}
        whole, elements = signature.whole, signature.elements
        has_many = len(elements.inputs) + len(self._by_elements.parts) >= _MANY_ELEMENTS
        # Only a batch says which point failed.
        self._few_points = _FEW_POINTS if has_many and not _c.hx_program_can_fail(program) else -1
        # What `_arrays.Callable` tries, in order.
        self.plans: list[Plan] = []
        if program.shapes or signature.has_matrices:
            return
        self.plans.append(self._plan(program, whole, by_elements=False))
        # A call that gives every element has no other reading, unless an array of one could be
        # whole beside parameters that come one by one.
        has_array_of_one = any(length == 1 for _, length in whole.variables)
        if whole.vectors and not (has_array_of_one and any(it.length for it in whole.params)):
            self.plans.append(self._plan(program, elements, by_elements=True))

    def _plan(self, program: Handle, arguments: Arguments, by_elements: bool) -> Plan:
        if (program, arguments, by_elements) not in self._plans:
            engines = self._engines.setdefault(program, Engines(program))
            results = self._by_elements if by_elements else self._results
            has_arrays = bool(arguments.vectors) or results.has_arrays
            is_first_reading = arguments is self._signature.whole
            lengths = tuple(length for _, length in arguments.variables)
            slots = len(arguments.inputs), len(arguments.params), len(results.parts)
            elements = len(self._signature.elements.names)
            self._plans[program, arguments, by_elements] = (
                struct.pack("5n", *slots, elements, self._few_points),
                arguments.slots,
                (lengths, results.parts) if has_arrays else None,
                arguments.defaults if is_first_reading else None,
                results.pack,
                engines.lists,
                engines.new,
                np.ndarray,
                np.empty,
                take_error,
                *map(np.dtype, "df"),
            )
        return self._plans[program, arguments, by_elements]

    def convert_and_evaluate(
        self, given: Sequence[Any], named: Mapping[str, Any], host_arrays: Arrays
    ) -> Any:
        """Any call: it says what is wrong, or converts the arguments to one precision."""
        arguments, values, out, by_elements = self._signature.bind_plainly(given, named)
        split = len(arguments.inputs)
        inputs = operands(arguments.names[:split], values[:split], vectors=arguments.vectors)
        converted = *inputs.converted(), *values[split:]

        def evaluate(host_arrays: Arrays, named: dict[str, Any]) -> Any:
            if not host_arrays:
                plan = self._plan(self._program, arguments, by_elements)
                return _arrays.evaluate(plan, converted, named)
            with self._program.bound(host_arrays, inputs.letter) as own:
                return _arrays.evaluate(self._plan(own, arguments, by_elements), converted, named)

        if out is None:
            return evaluate(host_arrays, {})
        targets = tuple(out) if isinstance(out, tuple | list) else (out,)
        # There is an array for each result, or else for each of their elements.
        if len(self._results.parts) != len(self._by_elements.parts):
            by_elements = len(targets) == len(self._by_elements.parts)
        arrays = _destinations(targets, (self._by_elements if by_elements else self._results).parts)
        letter = inputs.letter
        written = tuple(it if it.dtype == letter else np.empty_like(it, letter) for it in arrays)
        evaluate(host_arrays and apart_from(host_arrays, written), {arguments.destination: written})
        for array, result in zip(arrays, written, strict=True):
            if array is not result:
                array[...] = result
        return one_or_all(targets)


def _destinations(targets: Sequence[Any], parts: Sequence[Result]) -> list[Any]:
    if len(targets) != len(parts) or not all(isinstance(it, np.ndarray) for it in targets):
        raise TypeError(f"out must hold an array for each of the {len(parts)} outputs")
    arrays = [real_array("out", target) for target in targets]
    if not all(array.flags.writeable and array.dtype.kind == "f" for array in arrays):
        raise TypeError("out must be writable, and hold floats")
    for array, (before, after) in zip(arrays, parts, strict=True):
        points = array.shape[len(before) : array.ndim - len(after)]
        if array.shape != before + points + after:
            wanted = ", ".join(map(str, [*before, "...", *after]))
            message = f"shape {list(array.shape)} does not fit the result's [{wanted}]"
            raise Error(Status.WRONG_ARITY, f"wrong arity for out: {message}")
    return arrays
