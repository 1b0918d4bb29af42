"""Formulas typed at run time, as SIMD machine code over NumPy arrays.

>>> hotexpr.compile("a*x^2", "x; a")(x=numpy.arange(3.0), a=2)
array([0., 2., 8.])
"""

from ._library import VERSION as __version__
from .builder import Builder, Expr, compile_each, merge
from .compiling import compile, compile_complex
from .editors import CatalogEntry, NameUse, Outline, Token, catalog, outline, tokens
from .errors import Error, Status
from .from_sympy import lambdify
from .hosts import HostFunction
from .numbers import Enclosure
from .options import Options
from .program import ComplexProgram, Program, constant
from .scatter import Scatter
from .shapes import prune, signs
from .spaces import Space
from .state import State
from .sweeps import Summary, part, reduce, stream, sweep
from .symbolic import Pattern
from .tables import Table
from .tape import Instruction, Tape

__all__ = [
    "Builder",
    "CatalogEntry",
    "ComplexProgram",
    "Enclosure",
    "Error",
    "Expr",
    "HostFunction",
    "Instruction",
    "NameUse",
    "Options",
    "Outline",
    "Pattern",
    "Program",
    "Scatter",
    "Space",
    "State",
    "Status",
    "Summary",
    "Table",
    "Tape",
    "Token",
    "__version__",
    "catalog",
    "compile",
    "compile_complex",
    "compile_each",
    "constant",
    "lambdify",
    "merge",
    "outline",
    "part",
    "prune",
    "reduce",
    "signs",
    "stream",
    "sweep",
    "tokens",
]
