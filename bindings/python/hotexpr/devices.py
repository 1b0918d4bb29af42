"""Calls on the arrays of CuPy, PyTorch and JAX, where they lie on a CUDA device."""

import ctypes
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from typing import Any

import numpy as np

from . import _c
from ._calls import Handle, c_array, check
from ._dlpack import Resident, is_on_cuda
from .arguments import Signature
from .errors import Error, Status
from .host_arrays import Arrays
from .operands import broadcast_shape, real_array
from .results import Results, one_or_all


def wrapped(value: Any) -> Any:
    """`value`, with a `Resident` for an array on a device, also as an item of a list or tuple."""
    if type(value) in (list, tuple) and any(map(is_on_cuda, value)):
        return type(value)(map(wrapped, value))
    return Resident.of(value) if is_on_cuda(value) else value


def first_among(values: Iterable[Any]) -> Any:
    """The first of the values, or of their items, that is an array on a device; or None."""
    for value in values:
        # A list that starts with a number may be long, and is seldom anything else.
        is_list = type(value) in (list, tuple) and (len(value) < 64 or is_on_cuda(value[0]))
        for item in value if is_list else (value,):
            if is_on_cuda(item):
                return item
    return None


class _Library:
    """Makes arrays of the same kind as `example`, on its device."""

    def __init__(self, example: Any, letter: str) -> None:
        self.letter, self._device = letter, example.device
        standard = getattr(example, "__array_namespace__", None)
        roots = (kind.__module__.partition(".")[0] for kind in type(example).__mro__)
        names = (sys.modules[root] for root in roots if hasattr(sys.modules[root], "asarray"))
        self.namespace: Any = standard() if standard else next(names)

    def make(self, function: Any, value: Any) -> Resident:
        dtype = self.namespace.float32 if self.letter == "f" else self.namespace.float64
        with ExitStack() as stack:
            # CuPy's functions take no device.
            if hasattr(self._device, "__enter__"):
                stack.enter_context(self._device)
            place = (
                {} if type(self._device).__module__.startswith("cupy") else {"device": self._device}
            )
            made = Resident.of(function(value, dtype=dtype, **place))
        if made.letter != self.letter:
            raise TypeError("the call needs float64, which this library has turned off")
        return made

    def convert(self, name: str, value: Any) -> Resident:
        if not isinstance(value, Resident):
            return self.make(self.namespace.asarray, np.array(real_array(name, value), self.letter))
        if not value.letter:
            raise TypeError(f"'{name}' must hold real numbers")
        if value.letter == self.letter:
            return value
        return self.make(self.namespace.asarray, value.source[value.indices])


def _views(arrays: Sequence[Resident]) -> tuple[Any, int]:
    views = (_c.hx_device_array * len(arrays))()
    for view, array in zip(views, arrays, strict=True):
        view.memory, view.rank = array.address, len(array.shape)
        view.shape = (ctypes.c_size_t * view.rank)(*array.shape)
        view.strides = (ctypes.c_ssize_t * view.rank)(*array.strides)
    return views, len(arrays)


def _elements(array: Resident, axes: Sequence[int]) -> Iterator[Resident]:
    """Row by row along `axes`, of which those that are negative count from the last."""
    if not axes:
        yield array
        return
    for index in range(array.shape[axes[0]]):
        yield from _elements(array.at(index, axes[0]), axes[1:])


def _destinations(out: Any, results: Results, letter: str) -> list[Resident]:
    targets, columns = out if isinstance(out, tuple | list) else [out], list[Resident]()
    parts = results.parts if len(targets) == len(results.parts) else results.by_elements().parts
    fits = len(targets) == len(parts) and all(isinstance(it, Resident) for it in targets)
    if not fits or any(target.letter != letter for target in targets):
        kind = np.dtype(letter)
        raise TypeError(f"out must hold an array of {kind} on the device for each of the results")
    for target, (before, after) in zip(targets, parts, strict=True):
        if hasattr(target.source, "block_until_ready"):
            raise TypeError("JAX's arrays cannot be written, so leave out `out`")
        ends = target.shape[: len(before)], target.shape[len(before) :][::-1][: len(after)][::-1]
        if ends != (before, after):
            raise Error(
                Status.WRONG_ARITY, f"wrong arity for out: shape {list(target.shape)} does not fit"
            )
        columns += _elements(target, [*[0] * len(before), *range(-len(after), 0)])
    return columns


def evaluate(
    program: Handle,
    signature: Signature,
    results: Results,
    example: Any,
    call: tuple[Sequence[Any], Mapping[str, Any], Arrays],
) -> Any:
    """The call's values are `wrapped`, and its arrays in the order of the signature."""
    values, named, arrays = call
    bound = signature.bind(values, named)
    names, elements = signature.elements.names, bound.elements()
    split = len(signature.elements.inputs)
    given = (it for it in elements[:split] if not isinstance(it, float | int))
    letters = {it.letter if isinstance(it, Resident) else np.asarray(it).dtype.char for it in given}
    library = _Library(example, "f" if letters and letters.issubset("ef") else "d")
    inputs = list(map(library.convert, names, elements[:split]))
    tables = list(map(library.convert, arrays, arrays.values()))
    results = results.by_elements() if bound.by_elements else results
    if bound.out is None:
        shape = broadcast_shape(names, [it.shape for it in inputs])
        whole = library.make(library.namespace.empty, (results.size, *shape))
        outputs = list(whole)
    else:
        outputs = _destinations(bound.out, results, library.letter)

    params = c_array(ctypes.c_double, elements[split:])
    size = np.dtype(library.letter).itemsize
    # On the default stream, which each array has been made ready for. The call waits for it.
    arguments = *_views(inputs), *params, *_views(tables), *_views(outputs)
    check(_c.hx_program_eval_on_device, program, None, size, *arguments)
    if bound.out is None:
        return results.split(whole.source, library.namespace.moveaxis)
    targets = bound.out if isinstance(bound.out, tuple | list) else [bound.out]
    return one_or_all([target.source for target in targets])
