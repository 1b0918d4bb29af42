"""What a text asks of its host, before it is compiled."""

import itertools
from typing import Any, NamedTuple

from . import _c
from ._calls import Handle, c_text, make
from .options import Options


class Outline(NamedTuple):
    """The names that a text uses and does not define."""

    variables: tuple[str, ...]
    """The free names, as they would be the inputs without a signature. Constants are left out."""
    functions: tuple[str, ...]
    """The functions that it calls, in lower case."""
    unknown_functions: tuple[str, ...]
    """Those of them that are neither built in nor in the options."""


def outline(source: str, options: Options | None = None) -> Outline:
    """Reads a text. It raises for bad syntax, but not for an unknown name."""
    address = make(_c.hx_outline_new, c_text(source), options and options._handle)
    handle = Handle(address, _c.hx_outline_free)

    def names(name_at: Any) -> tuple[str, ...]:
        found = (name_at(handle, index) for index in itertools.count())
        return tuple(name.decode() for name in itertools.takewhile(bool, found))

    lists = _c.hx_outline_variable, _c.hx_outline_function, _c.hx_outline_unknown_function
    return Outline(*map(names, lists))
