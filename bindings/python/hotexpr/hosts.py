"""Python callables that formulas may call."""

import ctypes
import inspect
import itertools
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from . import _c
from ._calls import Handle, c_text, check
from .errors import last_raised, raised_by_callback

_ANY_NUMBER = ctypes.c_size_t(-1).value


@dataclass(frozen=True)
class HostFunction:
    """A callable for `Options.functions`. What it raises comes out of the call that evaluates."""

    function: Callable[..., Any]
    _: KW_ONLY
    arity: int | tuple[int, int | None] | None = None
    """A count, or the fewest and the most (None for any). By default, as its signature says."""
    result_count: int = 1
    """Several results are returned as a sequence, and are an array in the formula."""
    aliases: Sequence[str] = ()
    pure: bool = False
    """Whether equal arguments give equal results, with no other effect."""
    vectorized: bool = False
    """Whether it takes arrays, as a NumPy ufunc does. It is then called once for many points."""
    derivative: Callable[..., Any] | None = None
    """Returns d result[i] / d argument[j], row by row."""
    interval_form: Callable[..., Any] | None = None
    """Takes and returns pairs (lo, hi), which must hold every value that the function takes."""
    complex_form: Callable[..., Any] | None = None
    """What complex programs call."""

    def _arities(self) -> tuple[int, int | None]:
        if self.arity is not None:
            return (self.arity, self.arity) if isinstance(self.arity, int) else self.arity
        if isinstance(self.function, np.ufunc):
            return self.function.nin, self.function.nin
        parameters = inspect.signature(self.function).parameters.values()
        listed = [p for p in parameters if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)]
        takes_any = any(p.kind == p.VAR_POSITIONAL for p in parameters)
        return sum(p.default is p.empty for p in listed), None if takes_any else len(listed)

    def _guarded(
        self, adapter: Callable[..., None], function: Callable[..., Any]
    ) -> Callable[..., int]:
        # A pure function may be called ahead of a loop, and its failure then count for nothing.
        harmless = Exception if self.pure else ()

        def callback(*arguments: Any) -> int:
            if not raised_by_callback.ends_calls:
                depth = raised_by_callback.depth
                try:
                    raised_by_callback.depth = depth + 1
                    adapter(function, *arguments[:-1])
                    return 0
                except BaseException as exception:
                    raised_by_callback.exception = exception
                    raised_by_callback.ends_calls = not isinstance(exception, harmless)
                    if not depth:
                        last_raised[_c.hx_calling_thread()] = exception
                finally:
                    raised_by_callback.depth = depth
            return 1

        return callback

    def _add_to(self, options: Handle, name: str) -> None:
        fewest, most = self._arities()
        info = _c.hx_host_function(
            name=c_text(name),
            aliases=c_text(",".join(self.aliases)),
            arity=fewest,
            max_arity=_ANY_NUMBER if most is None else most,
            result_count=self.result_count,
            is_pure=self.pure,
            callback=_c.hx_callback(self._guarded(_on_numbers, self.function)),
            data=next(_keys),
            destructor=_release,
        )
        if self.vectorized or isinstance(self.function, np.ufunc):
            info.array_callback = _c.hx_array_callback(self._guarded(_on_arrays, self.function))
        if self.derivative is not None:
            info.derivative = _c.hx_callback(self._guarded(_on_numbers, self.derivative))
        if self.interval_form is not None:
            on_intervals = self._guarded(_on_intervals, self.interval_form)
            info.interval_callback = _c.hx_interval_callback(on_intervals)
        if self.complex_form is not None:
            info.complex_callback = _c.hx_callback(self._guarded(_on_complex, self.complex_form))
        _registered[info.data] = info
        check(_c.hx_options_add_function, options, ctypes.byref(info))


# The library says when it no longer needs a function's thunks, perhaps while Python shuts down.
_registered: dict[int, object] = {}
_keys = itertools.count(1)
_release = _c.hx_destructor(_registered.pop)
ctypes.pythonapi.Py_IncRef(ctypes.py_object(_release))


def _on_numbers(
    function: Callable[..., Any], arguments: Any, count: int, results: Any, result_count: int
) -> None:
    values = function(*arguments[:count])
    flat = [values] if isinstance(values, float) else np.ravel(values)
    for index, value in zip(range(result_count), flat, strict=True):
        results[index] = value


def _on_intervals(
    function: Callable[..., Any], arguments: Any, count: int, results: Any, result_count: int
) -> None:
    values = function(*((argument.lo, argument.hi) for argument in arguments[:count]))
    for index, (lo, hi) in enumerate(np.reshape(values, (result_count, 2))):
        results[index] = _c.hx_interval(lo, hi)


def _on_complex(
    function: Callable[..., Any], arguments: Any, count: int, results: Any, result_count: int
) -> None:
    values = function(*np.array(arguments[: 2 * count]).view(complex).tolist())
    np.ctypeslib.as_array(results, (2 * result_count,)).view(complex)[:] = np.reshape(
        values, result_count
    )


def _on_arrays(
    function: Callable[..., Any],
    points: int,
    arguments: Any,
    count: int,
    results: Any,
    result_count: int,
) -> None:
    # The function may keep its arguments, so they are copies.
    values = function(*(np.ctypeslib.as_array(at, (points,)).copy() for at in arguments[:count]))
    columns = [values] if result_count == 1 else values
    for at, column in zip(results[:result_count], columns, strict=True):
        np.copyto(np.ctypeslib.as_array(at, (points,)), column)
