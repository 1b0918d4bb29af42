"""From text to programs. Pickles name these functions, so they keep their place and meaning."""

from typing import Any

from . import _c
from ._calls import c_text, make, optional_text
from .options import Options, c_options
from .program import ComplexProgram, Program


def compile(source: str, signature: str | None = None, options: Options | None = None) -> Program:
    """Compiles a formula.

    The signature names the inputs, parameters and outputs: "x, y; a -> d". Without one, the free
    names are the inputs, sorted.
    """
    address = _compile(_c.hx_compile, source, signature, options)
    return Program(address, (compile, (source, signature, options)))


def _compile(function: Any, source: str, signature: str | None, options: Options | None) -> Any:
    return make(function, c_text(source), optional_text(signature), c_options(options))


def _compile_parts(source: str, signature: str | None, options: Options | None) -> Program:
    address = _compile(_c.hx_compile_complex, source, signature, options)
    return Program(address, (_compile_parts, (source, signature, options)))


def compile_complex(
    source: str, signature: str | None = None, options: Options | None = None
) -> ComplexProgram:
    """`compile` for a formula over complex numbers, which knows i, re, im, conj and arg."""
    return ComplexProgram(_compile_parts(source, signature, options))
