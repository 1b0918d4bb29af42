"""The exception for whatever the library refuses."""

import enum
import sys
import threading
from typing import Any

from . import _c


class Status(enum.IntEnum):
    """The kind of an error."""

    UNDEFINED_VARIABLE = _c.HX_ERROR_UNDEFINED_VARIABLE
    TYPE_MISMATCH = _c.HX_ERROR_TYPE_MISMATCH
    DIVISION_BY_ZERO = _c.HX_ERROR_DIVISION_BY_ZERO
    FUNCTION_NOT_FOUND = _c.HX_ERROR_FUNCTION_NOT_FOUND
    WRONG_ARITY = _c.HX_ERROR_WRONG_ARITY
    JIT_COMPILATION = _c.HX_ERROR_JIT_COMPILATION
    UNSUPPORTED_OPERATION = _c.HX_ERROR_UNSUPPORTED_OPERATION
    SYNTAX = _c.HX_ERROR_SYNTAX
    DOMAIN = _c.HX_ERROR_DOMAIN
    LIMIT = _c.HX_ERROR_LIMIT
    INVALID_ARGUMENT = _c.HX_ERROR_INVALID_ARGUMENT
    INTERNAL = _c.HX_ERROR_INTERNAL


class Error(ValueError):
    """Why a call failed. It prints as the report: the message, the source line, a caret, a hint.

    `line` and `column` count from 1, and are 0 if the fault has no place in the formula.
    `point` is the flat index of the first point of a batch that failed, or None.
    """

    def __init__(
        self,
        status: Status,
        message: str,
        report: str = "",
        line: int = 0,
        column: int = 0,
        point: int | None = None,
    ) -> None:
        self.status, self.message, self.report = status, message, report or message
        self.line, self.column, self.point = line, column, point
        super().__init__(self.report)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (
            self.status,
            self.message,
            self.report,
            self.line,
            self.column,
            self.point,
        )


class _Raised(threading.local):
    exception: BaseException | None = None
    ends_calls = False
    """Whether the rest of the call's points fail at once."""
    depth = 0
    """How many host functions are under way. Their own calls must leave `last_raised` alone."""


raised_by_callback = _Raised()
"""What a host function raised on this thread, until the call that it failed raises it again."""

last_raised: dict[int, BaseException] = {}
"""The last that was raised in each thread's call, since a helper thread may have met it."""


def take_error(address: int) -> BaseException:
    """Frees an hx_error, and returns it, or the exception that caused it."""
    point = _c.hx_error_point(address)
    try:
        raised = raised_by_callback
        by_host = _c.hx_error_message(address).startswith(b"host function '")
        cause = raised.exception if raised.ends_calls or (by_host and raised.depth) else None
        raised.exception, raised.ends_calls = None, False
        if cause is None and by_host:
            cause = last_raised.pop(_c.hx_calling_thread(), None)
        elif not raised.depth:
            last_raised.pop(_c.hx_calling_thread(), None)
        if cause is not None and _c.hx_error_status(address) == Status.DOMAIN:
            return cause
        return Error(
            Status(_c.hx_error_status(address)),
            _c.hx_error_message(address).decode(),
            _c.hx_error_report(address).decode(),
            _c.hx_error_line(address),
            _c.hx_error_column(address),
            point if point <= sys.maxsize else None,
        )
    finally:
        _c.hx_error_free(address)
