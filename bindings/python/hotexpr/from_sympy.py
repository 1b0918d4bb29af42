"""`lambdify`: a program made from SymPy's expressions, whose results come as SymPy's do.

Pickles name `_arrange`, and open without SymPy.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from . import _c
from ._calls import make
from .lambdified import Argument, Lambdified, Tree
from .names import Shape
from .options import Options
from .program import Program
from .results import Pack, Results


def lambdify(
    args: Any,
    expr: Any,
    modules: str | Sequence[str] | None = None,
    *,
    cse: bool = False,
    options: Options | None = None,
) -> Program:
    """Compiles SymPy's expressions, as `sympy.lambdify` does, over real numbers.

    `args` is a symbol or a list of them, in which a nested list is one argument. `expr` is an
    expression or a matrix, or lists and tuples of those. `modules` and `cse` change nothing, and
    are there for calls that were written for SymPy.
    """
    from ._sympy_programs import build  # which imports SymPy

    names = [modules] if isinstance(modules, str | Mapping) else modules or []
    if not all(name in ("numpy", "scipy", "math") for name in names):
        raise TypeError(
            "modules can only be 'numpy', 'scipy' and 'math': "
            "give your own functions in options=hotexpr.Options(functions=...)"
        )
    return _arrange(*build(args, expr, options or Options()))


def _arrange(
    program: Program,
    shapes: Sequence[Shape],
    tree: Tree,
    arguments: Mapping[str, Argument],
    symbols: Mapping[str, str],
) -> Program:
    nesting: Pack | None = Nesting(tree)
    # The usual cases walk no tree.
    if tree is None:
        nesting = None
    elif tree is list or tree is tuple:
        nesting = partial(_only_items, tree)
    elif isinstance(tree, list | tuple) and all(leaf is None for leaf in tree):
        nesting = type(tree)
    results = Results.of_shapes(shapes)._replace(nesting=nesting)
    recipe = _arrange, (program, shapes, tree, arguments, symbols)
    arranged = Lambdified(make(_c.hx_program_clone, program._handle), recipe, results)
    arranged._arguments, arranged._symbols = arguments, symbols
    return arranged


def _only_items(kind: Any, results: Sequence[Any]) -> Any:
    vector = results[0]
    # An array's own iterator ends by raising an error, which takes longer than a small call.
    return kind(vector.flat if type(vector) is np.ndarray and vector.ndim == 1 else vector)


@dataclass(frozen=True)
class Nesting:
    """Puts results in the places of a tree's leaves: as truth values where a leaf is `bool`, and
    as a vector's items where it is `list` or `tuple`."""

    tree: Tree

    def __call__(self, results: Sequence[Any]) -> Any:
        return _filled(self.tree, iter(results))


def _filled(tree: Tree, results: Iterator[Any]) -> Any:
    if isinstance(tree, list | tuple):
        return type(tree)([_filled(branch, results) for branch in tree])
    result = next(results)
    return result if tree is None else result != 0 if tree is bool else _only_items(tree, [result])
