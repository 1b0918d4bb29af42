"""A program over a space or a stream, stored or reduced."""

import ctypes
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from . import _c, labels
from ._calls import Handle, check, make, unsigned
from .host_arrays import c_views
from .operands import real_array
from .program import Program
from .results import Results, one_or_all
from .spaces import Array, Params, Space, c_params

# By program and precision, a handle whose copies share the compiled code.
_COMPILED: WeakKeyDictionary[Handle, dict[str, Handle]] = WeakKeyDictionary()


class Summary(NamedTuple):
    """What the values of one output come to. A NaN among them is the sum, minimum and maximum."""

    sum: float
    min: float
    max: float
    min_index: int
    max_index: int
    nonzero: int


def twin_suffix(dtype: DTypeLike) -> str:
    if np.dtype(dtype) not in (np.float64, np.float32):
        raise TypeError(f"dtype must be float64 or float32, not {np.dtype(dtype)}")
    return "_f32" if np.dtype(dtype) == np.float32 else ""


def _function(dtype: DTypeLike, verb: str) -> Any:
    return getattr(_c, f"hx_prepared{twin_suffix(dtype)}_{verb}")


@contextmanager
def _prepared(program: Program, params: Params, dtype: DTypeLike) -> Iterator[Handle]:
    """The program in a precision, with the parameters set."""
    suffix, free = twin_suffix(dtype), _function(dtype, "free")
    numbers, arrays = c_params(program, params) if _has_any(program, params) else (None, {})
    with program._handle.bound(arrays, np.dtype(dtype).char) as own:
        compiled = _COMPILED.setdefault(own, {})
        if suffix not in compiled:
            compiled.setdefault(suffix, Handle(make(_function(dtype, "new_unbound"), own), free))
        prepared = compiled[suffix]
        if numbers:
            prepared = Handle(make(_function(dtype, "clone"), prepared), free)
            set_params = _function(dtype, "set_params_mixed" if suffix else "set_params")
            check(set_params, prepared, *numbers)
        yield prepared


def _has_any(program: Program, params: Params) -> bool:
    return bool(program.params or len(params) or program._handle.shapes)


def sweep(program: Program, space: Space, params: Params = (), dtype: DTypeLike = float) -> Any:
    """An array of the space's shape, or a tuple of them for several outputs."""
    with _prepared(program, params, dtype) as prepared:
        outputs = tuple(np.empty(space.shape, dtype) for _ in program.outputs)
        check(_function(dtype, "sweep"), prepared, space._handle, c_views(outputs), len(outputs))
    return one_or_all(outputs)


def reduce(
    program: Program,
    points: Space | Sequence[ArrayLike],
    params: Params = (),
    dtype: DTypeLike = float,
) -> Any:
    """A `Summary`, or a tuple of them for several outputs, which are never stored.

    `points` is a space, or a list with an array for each input. Those are broadcast.
    """
    found = (_c.hx_summary * len(program.outputs))()
    with _prepared(program, params, dtype) as prepared:
        if isinstance(points, Space):
            check(_function(dtype, "reduce"), prepared, points._handle, found, len(found))
        else:
            labels.check_aligned([("points", points := list(points), 0)])
            arrays = [real_array("points", array).astype(dtype, copy=False) for array in points]
            views = c_views(arrays), len(arrays)
            check(_function(dtype, "reduce_arrays"), prepared, *views, found, len(found))
    summaries = [Summary(s.sum, s.min, s.max, s.min_index, s.max_index, s.count) for s in found]
    return one_or_all(summaries)


def stream(
    program: Program,
    source: Iterable[ArrayLike],
    sink: Callable[[Array], int | None],
    params: Params = (),
    dtype: DTypeLike = float,
) -> int:
    """Evaluates chunks of rows in constant memory, and returns how many rows the sink took.

    The sink gets chunks with a row of outputs for each row of inputs. It stops the stream by
    returning how many of them it took, if that is not all.
    """
    function = _function(dtype, "stream")
    chunks, width, height = iter(source), len(program.inputs), len(program.outputs)
    left: Array = np.empty((0, width))
    raised: list[BaseException] = []

    def pull(room: Any, capacity: int) -> int:
        nonlocal left
        while not len(left):
            if (chunk := next(chunks, None)) is None:
                return 0
            labels.check_order("source", chunk, program.inputs)
            left = np.atleast_2d(real_array("source", chunk))
            if left.shape[1:] != (width,):
                raise TypeError(f"expected rows of {width} numbers, got the shape {left.shape}")
        rows, left = left[:capacity], left[capacity:]
        np.ctypeslib.as_array(room, rows.shape)[...] = rows
        return len(rows)

    def push(rows: Any, count: int) -> int:
        taken = sink(np.ctypeslib.as_array(rows, (count, height)).copy())
        return count if taken is None else unsigned("the sink's result", taken)

    def guarded(side: Callable[[Any, int], int], position: int) -> Any:
        def call(rows: Any, count: int, _: object) -> int:
            try:
                return side(rows, count)
            except BaseException as error:
                raised.append(error)
                return 0

        return function.argtypes[position](call)

    with _prepared(program, params, dtype) as prepared:
        done = make(function, prepared, guarded(pull, 1), guarded(push, 2), None)
    if raised:
        raise raised.pop()
    return int(done)


def _part(program: Program, index: int, count: int, first: Any = None) -> Program:
    numbers = unsigned("index", index), unsigned("count", count)
    address = make(_c.hx_program_part, program._handle, *numbers, first)
    results = Results.scalars(_c.hx_program_output_count(address))
    return Program(address, (_part, (program, index, count)), results)


def part(program: Program, index: int, count: int) -> tuple[Program, int]:
    """Part `index`, from 0, of `count` programs that each give a run of the outputs for about
    equal work, and the index of its first output."""
    first = ctypes.c_size_t()
    return _part(program, index, count, first), first.value
