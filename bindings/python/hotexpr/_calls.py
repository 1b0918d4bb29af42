"""What every area needs to call the C API: statuses, handles, text and lists."""

import ctypes
import operator
from collections.abc import Iterable
from typing import Any

from . import _c
from .errors import Error, Status, take_error


class Handle:
    """Owns a C handle, and stands for it as an argument."""

    def __init__(self, address: int, free: Any) -> None:
        self._as_parameter_ = ctypes.c_void_p(address)
        self.address = address
        self._free = free

    def __del__(self) -> None:
        self._free(self.address)


def check(function: Any, *arguments: object) -> None:
    """Calls a C function whose last argument is the error, and raises that."""
    error = ctypes.c_void_p()
    function(*arguments, error)
    if error.value:
        raise take_error(error.value)


def make(function: Any, *arguments: object) -> Any:
    """`check` for a function whose result comes just before the error."""
    result = function.argtypes[-2]._type_()
    check(function, *arguments, ctypes.byref(result))
    return getattr(result, "value", result)


def make_text(function: Any, *arguments: object) -> str:
    """`make` for a function whose result is a string for `hx_string_free`."""
    address = make(function, *arguments)
    try:
        return ctypes.string_at(address).decode()
    finally:
        _c.hx_string_free(address)


def counted(function: Any, *arguments: object) -> list[Any]:
    """The items of a function whose last argument gets their count. They point into its handle."""
    count = ctypes.c_size_t()
    return list(function(*arguments, count)[: count.value])


def c_text(text: str) -> bytes:
    if not isinstance(text, str):
        raise TypeError(f"expected text, got {type(text).__name__}")
    if "\0" in text:
        raise Error(Status.INVALID_ARGUMENT, "invalid argument: the text holds a NUL character")
    # A lone surrogate goes through, for the library to refuse with its place.
    return text.encode(errors="surrogatepass")


def optional_text(text: str | None) -> bytes | None:
    return None if text is None else c_text(text)


def c_array(kind: Any, items: Iterable[Any]) -> tuple[Any, int]:
    values = list(items)
    return (kind * len(values))(*values), len(values)


def unsigned(name: str, value: int) -> int:
    """ctypes would wrap a number that does not fit."""
    if not 0 <= operator.index(value) < 2**64:
        raise ValueError(f"{name} must be from 0 to 2**64 - 1, not {value}")
    return operator.index(value)
