"""Programs from Python expressions, from several texts, and from other programs."""

import ctypes
from collections.abc import Callable, Iterable
from typing import Any, NoReturn, Union

from . import _c
from ._calls import Handle, c_array, c_text, make, optional_text
from .options import Options, c_options
from .program import Program
from .results import Results

Operand = Union["Expr", float]
# A method of the builder, its number or text, and the handles of its operands.
Step = tuple[str, Any, list[int]]


def _operator(sign: str, reflected: bool = False) -> Callable[["Expr", Operand], "Expr"]:
    def method(self: "Expr", other: Operand) -> "Expr":
        return self.builder.apply(sign, *((other, self) if reflected else (self, other)))

    return method


class Expr:
    """A value in a `Builder`. `&`, `|` and `~` are logical, and `%` is Python's."""

    __array_ufunc__ = None  # so that a NumPy number on the left defers to us

    def __init__(self, builder: "Builder", handle: int) -> None:
        self.builder, self._handle = builder, handle

    __add__, __radd__ = _operator("+"), _operator("+", True)
    __sub__, __rsub__ = _operator("-"), _operator("-", True)
    __mul__, __rmul__ = _operator("*"), _operator("*", True)
    __truediv__, __rtruediv__ = _operator("/"), _operator("/", True)
    __mod__, __rmod__ = _operator("modulo"), _operator("modulo", True)
    __pow__, __rpow__ = _operator("^"), _operator("^", True)
    __and__, __rand__ = _operator("and"), _operator("and", True)
    __or__, __ror__ = _operator("or"), _operator("or", True)
    __lt__, __le__, __gt__, __ge__ = (
        _operator("<"),
        _operator("<="),
        _operator(">"),
        _operator(">="),
    )
    __eq__, __ne__ = _operator("=="), _operator("!=")  # type: ignore[assignment]
    diff = _operator("diff")

    def __neg__(self) -> "Expr":
        return self.builder.apply("-", self)

    def __pos__(self) -> "Expr":
        return self

    def __invert__(self) -> "Expr":
        return self.builder.apply("not", self)

    def __abs__(self) -> "Expr":
        return self.builder.apply("abs", self)

    def __bool__(self) -> NoReturn:
        raise TypeError("an expression has no value yet: use where(), &, | and ~")

    def where(self, yes: Operand, no: Operand) -> "Expr":
        """`yes` where this is not zero, else `no`. Only that one is computed."""
        return self.builder.apply("?", self, yes, no)


class Builder:
    """Makes programs without text.

    The signature is that of `compile`. Without one, each name that is used becomes an input.
    """

    def __init__(self, signature: str | None = None, options: Options | None = None) -> None:
        address = make(_c.hx_builder_new, optional_text(signature), c_options(options))
        self._handle = Handle(address, _c.hx_builder_free)
        self._settings = signature, options
        # What made each handle, for pickling.
        self._steps: dict[int, Step] = {}

    def _make(self, step: Step, *arguments: object) -> Expr:
        handle = make(getattr(_c, f"hx_builder_{step[0]}"), self._handle, *arguments)
        self._steps.setdefault(handle, step)
        return Expr(self, handle)

    def _handles(self, operands: Iterable[Operand]) -> list[int]:
        return [(x if isinstance(x, Expr) else self.number(x))._handle for x in operands]

    def number(self, value: float) -> Expr:
        """A constant."""
        return self._make(("number", value, []), ctypes.c_double(value))

    def variable(self, name: str) -> Expr:
        """An input or parameter, such as "x" or "u[2]"."""
        return self._make(("variable", name, []), c_text(name))

    def parse(self, text: str) -> Expr:
        """The one output of a text over the builder's variables."""
        return self._make(("parse", text, []), c_text(text))

    def apply(self, name: str, *operands: Operand) -> Expr:
        """A function by its name, or an operator by its sign. "+" and "*" take any number."""
        handles = self._handles(operands)
        return self._make(
            ("apply", name, handles), c_text(name), *c_array(ctypes.c_uint64, handles)
        )

    def program(self, *outputs: Operand) -> Program:
        """The program with these outputs. The builder can go on to make others."""
        handles = self._handles(outputs)
        address = make(_c.hx_builder_program, self._handle, *c_array(ctypes.c_uint64, handles))
        return Program(address, (_rebuild, (*self._settings, self._steps.copy(), handles)))


def _rebuild(
    signature: str | None, options: Options | None, steps: dict[int, Step], outputs: list[int]
) -> Program:
    builder = Builder(signature, options)
    made: dict[int, Expr] = {}
    for handle, (method, argument, operands) in steps.items():
        made[handle] = getattr(builder, method)(argument, *(made[old] for old in operands))
    return builder.program(*(made[old] for old in outputs))


def compile_each(
    sources: Iterable[str], signature: str | None = None, options: Options | None = None
) -> Program:
    """Several texts as one program, with an output for each. An error says which text it is in."""
    if isinstance(sources, str):
        raise TypeError("expected a list of texts, got one text")
    texts = list(sources)
    arguments = *c_array(ctypes.c_char_p, map(c_text, texts)), optional_text(signature)
    address = make(_c.hx_compile_each, *arguments, c_options(options))
    return Program(address, (compile_each, (texts, signature, options)))


def merge(*programs: Program) -> Program:
    """The outputs of all, with variables matched by name, and common work done once."""
    handles = c_array(ctypes.c_void_p, (program._handle.address for program in programs))
    results = Results(tuple(part for program in programs for part in program._results.parts))
    return Program(make(_c.hx_program_merge, *handles), (merge, programs), results)
