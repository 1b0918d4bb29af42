"""Loads the library that lies beside this file."""

import ctypes
import sys
from pathlib import Path
from typing import Any

VERSION = "0.1.0"

_NAMES = {"win32": "hotexpr.dll", "darwin": "libhotexpr.dylib"}
_library = ctypes.CDLL(str(Path(__file__).with_name(_NAMES.get(sys.platform, "libhotexpr.so"))))


def declare(name: str, result: Any, *arguments: Any) -> Any:
    """A function of the library. It releases the GIL while it runs."""
    function = _library[name]
    function.restype, function.argtypes = result, arguments
    return function


if (_found := declare("hx_version", ctypes.c_char_p)().decode()) != VERSION:
    raise ImportError(f"hotexpr {VERSION} cannot use version {_found} of its library")
