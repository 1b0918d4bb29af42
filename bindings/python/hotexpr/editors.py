"""For editors: what a text asks of its host, its tokens, and the functions that there are."""

import itertools
from collections.abc import Iterator
from typing import Any, NamedTuple

from . import _c
from ._calls import Handle, c_text, counted, make
from .options import Options, c_options


class Token(NamedTuple):
    """A piece of a text, which is `source[start:start + len(text)]`."""

    kind: str
    """Such as "number", "variable", "function" or "comment"."""
    text: str
    start: int
    line: int
    """From 1, as is the column."""
    column: int


class NameUse(NamedTuple):
    """A place where a text uses a name that it does not define."""

    kind: str
    """One of "variable", "constant" and "function"."""
    name: str
    start: int
    line: int
    column: int
    shape: tuple[int, ...]
    """For a variable that the text treats as an array, the least length of each axis, or 0."""


class CatalogEntry(NamedTuple):
    """One way to call a function."""

    name: str
    arguments: str
    help: str


class _Names(NamedTuple):
    variables: tuple[str, ...]
    """The free names, as they would be the inputs without a signature. Constants are left out."""
    functions: tuple[str, ...]
    """The functions that it calls, in lower case."""
    unknown_functions: tuple[str, ...]
    """Those of them that are neither built in nor in the options."""


class Outline(_Names):
    """The names that a text uses and does not define. It unpacks into the first three lists."""

    constants: tuple[str, ...] = ()
    """The built-in constants that it uses, such as "e"."""
    uses: tuple[NameUse, ...] = ()
    """Each place where such a name stands, in the order of the text."""


def _tokens(source: bytes, spans: list[Any]) -> Iterator[Token]:
    """C counts bytes, and Python characters."""
    offset = start = 0
    for span in spans:
        start += len(source[offset : span.offset].decode())
        offset = span.offset
        text = source[offset : offset + span.length].decode()
        yield Token(span.kind.decode(), text, start, span.line, span.column)


def outline(source: str, options: Options | None = None) -> Outline:
    """Reads a text. It raises for bad syntax, but not for an unknown name."""
    text = c_text(source)
    handle = Handle(make(_c.hx_outline_new, text, c_options(options)), _c.hx_outline_free)

    def names(name_at: Any) -> tuple[str, ...]:
        found = (name_at(handle, index) for index in itertools.count())
        return tuple(name.decode() for name in itertools.takewhile(bool, found))

    lists = _c.hx_outline_variable, _c.hx_outline_function, _c.hx_outline_unknown_function
    result, uses = Outline(*map(names, lists)), counted(_c.hx_outline_uses, handle)
    result.constants = names(_c.hx_outline_constant)
    places = zip(_tokens(text, [use.span for use in uses]), uses, strict=True)
    result.uses = tuple(NameUse(*token, tuple(use.shape[: use.rank])) for token, use in places)
    return result


def tokens(source: str, options: Options | None = None) -> list[Token]:
    """The tokens of any text, also an unfinished one."""
    text = c_text(source)
    address = make(_c.hx_token_list_new, text, c_options(options))
    handle = Handle(address, _c.hx_token_list_free)
    return list(_tokens(text, counted(_c.hx_token_list_spans, handle)))


def catalog(options: Options | None = None) -> list[CatalogEntry]:
    """The built-in functions and those of the options, in alphabetical order."""
    handle = Handle(make(_c.hx_catalog_new, c_options(options)), _c.hx_catalog_free)
    return [
        CatalogEntry(entry.name.decode(), entry.arguments.decode(), entry.help.decode())
        for entry in counted(_c.hx_catalog_entries, handle)
    ]
