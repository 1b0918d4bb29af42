"""One point that changes a little at a time."""

import threading
from typing import Any

from . import _c
from ._calls import Handle, c_text, check, make, unsigned
from .program import Program


class State:
    """Values for a program's inputs and parameters, and what has been computed from them.

    `state["x"] = 2` sets a value, and `state["area"]` gets an output, computing only what that
    needs and does not have. A number in place of a name is a position. `state["q"] = array` sets
    a parameter such as `q[]`.
    """

    def __init__(self, program: Program) -> None:
        self._program = program._handle.own_copy({})
        self._handle = Handle(make(_c.hx_state_new, self._program), _c.hx_state_free)
        # The calls run without the GIL.
        self._lock = threading.Lock()

    def __setitem__(self, key: str | int, value: Any) -> None:
        with self._lock:
            if isinstance(key, str) and key in self._program.shapes:
                self._program.bind({key: value}, "d")
            elif isinstance(key, str):
                check(_c.hx_state_set, self._handle, c_text(key), float(value))
            else:
                check(_c.hx_state_set_at, self._handle, unsigned("index", key), float(value))

    def __getitem__(self, key: str | int) -> float:
        with self._lock:
            if isinstance(key, str):
                return float(make(_c.hx_state_get, self._handle, c_text(key)))
            return float(make(_c.hx_state_get_at, self._handle, unsigned("index", key)))
