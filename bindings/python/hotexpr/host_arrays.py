"""The host's own arrays, such as `q[]`, which each call binds for itself.

A binding holds for all that shares a program's arrays. So a `Program`'s own handle is never bound:
a call borrows a copy that has arrays of its own, and that no other call has meanwhile.
"""

import ctypes
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _arrays, _c, labels
from ._calls import Handle, c_text, check, make
from .arguments import is_sequence
from .names import spelling
from .operands import real_array

Arrays = Mapping[str, Any]
_MOST_AXES = 2


def c_views(arrays: Sequence[NDArray[Any]]) -> Any:
    """An hx_array for each. It does not keep them alive."""
    views = (_c.hx_array * len(arrays))()
    for view, array in zip(views, arrays, strict=True):
        view.data, view.rank = _arrays.address(array), array.ndim
        view.shape = (ctypes.c_size_t * array.ndim)(*array.shape)
        view.strides = (ctypes.c_ssize_t * array.ndim)(*array.strides)
    return views


def take_arrays(
    names: Sequence[str], values: Sequence[Any], named: Mapping[str, Any], first: int | None
) -> tuple[Sequence[Any], Mapping[str, Any], Arrays]:
    """A call's values without the arrays, and those. The arrays that it does not name are its last
    sequences from position `first` on; there are none such if that is None."""
    if not names:
        return values, named, {}
    rest, others, arrays = list(values), dict(named), {}
    places = range(len(rest) if first is None else first, len(rest))
    sequences = [place for place in places if is_sequence(rest[place])]
    for name in reversed(names):
        key = name if name in others else spelling(name)
        if key not in others and not sequences:
            how = "by name" if first is None else "as a sequence"
            raise TypeError(f"missing the array '{name}': give it {how}")
        arrays[name] = others.pop(key) if key in others else rest.pop(sequences.pop())
    labels.check_aligned((name, array, _MOST_AXES) for name, array in arrays.items())
    return rest, others, arrays


class ProgramHandle(Handle):
    def __init__(self, address: int) -> None:
        super().__init__(address, _c.hx_program_free)
        self._idle: list[ProgramHandle] = []
        self._bound: dict[str, NDArray[Any]] = {}

    @cached_property
    def shapes(self) -> dict[str, tuple[int | None, ...]]:
        return {
            _c.hx_program_array_name(self, index).decode(): tuple(
                _c.hx_program_array_length(self, index, axis) or None
                for axis in range(_c.hx_program_array_rank(self, index))
            )
            for index in range(_c.hx_program_array_count(self))
        }

    def own_copy(self, arrays: Arrays) -> "ProgramHandle":
        """A handle for one owner, who keeps it for as long as anything that is made of it."""
        if not self.shapes:
            return self
        copy = ProgramHandle(make(_c.hx_program_with_own_arrays, self))
        copy.bind(arrays, "d")
        return copy

    def bind(self, arrays: Arrays, letter: str) -> None:
        """Only for a copy. It keeps the arrays alive, and converts those that it cannot read."""
        for name, value in arrays.items():
            array = real_array(name, value)
            if array.dtype != letter or not array.flags.aligned:
                with np.errstate(over="ignore"):
                    array = array.astype(letter)
            check(_c.hx_program_bind_array, self, c_text(name), c_views([array]), array.itemsize)
            self._bound[name] = array

    def unbind(self) -> None:
        for name in self._bound:
            check(_c.hx_program_bind_array, self, c_text(name), None, 0)
        self._bound.clear()

    @contextmanager
    def bound(self, arrays: Arrays, letter: str) -> Iterator["ProgramHandle"]:
        """The handle for one call in this precision. The same few come again and again."""
        if not self.shapes:
            yield self
            return
        try:
            copy = self._idle.pop()
        except IndexError:
            copy = self.own_copy({})
        try:
            copy.bind(arrays, letter)
            yield copy
        finally:
            copy.unbind()
            self._idle.append(copy)


def apart_from(arrays: Arrays, written: Sequence[NDArray[Any]]) -> Arrays:
    """The arrays, with a copy for each that a call might overwrite."""
    given = {name: real_array(name, value) for name, value in arrays.items()}
    return {
        name: array.copy() if any(np.may_share_memory(array, it) for it in written) else array
        for name, array in given.items()
    }
