"""`lambdify`: the arguments and results of a program made from SymPy's expressions.

Pickles name `_arrange`, and open without SymPy.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from . import _c
from ._calls import make
from .arguments import is_sequence
from .evaluation import Plan
from .host_arrays import Arrays
from .names import variables_of
from .operands import plain_array
from .options import Options
from .program import Program
from .results import Results

# Lists and tuples in one another, with anything else as a leaf.
Tree = Any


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
    built = build(args, expr, options or Options())
    return _arrange(built.program, built.shapes, built.results, built.nested_arguments)


def _arrange(
    program: Program, shapes: Sequence[tuple[int, ...]], tree: Tree, nested: Mapping[str, Tree]
) -> Program:
    nesting: Any = Nesting(tree)
    # The usual cases enter no Python code.
    if tree is None:
        nesting = None
    elif isinstance(tree, list | tuple) and all(leaf is None for leaf in tree):
        nesting = type(tree)
    results = Results.of_shapes(shapes)._replace(nesting=nesting)
    kind = _taking(nested) if nested else Program
    recipe = _arrange, (program, shapes, tree, nested)
    return kind(make(_c.hx_program_clone, program._handle), recipe, results)


@dataclass(frozen=True)
class Nesting:
    """Puts results in the places of a tree's leaves: as truth values where a leaf is `bool`."""

    tree: Tree

    def __call__(self, results: Sequence[Any]) -> Any:
        return _filled(self.tree, iter(results))


def _filled(tree: Tree, results: Iterator[Any]) -> Any:
    if isinstance(tree, list | tuple):
        return type(tree)([_filled(branch, results) for branch in tree])
    return next(results) != 0 if tree is bool else next(results)


def _taking(nested: Mapping[str, Tree]) -> type[Program]:
    """The class of programs that take these inputs as nested lists. Derivatives keep the class."""

    class NestedProgram(Program):
        @cached_property
        def _plans(self) -> list[Plan]:
            return []

        @cached_property
        def _input_names(self) -> list[str]:
            return [name for name, _ in variables_of(self.inputs)]

        def _take_arrays(
            self, values: Sequence[Any], named: Mapping[str, Any], after_inputs: bool = True
        ) -> tuple[Sequence[Any], Mapping[str, Any], Arrays]:
            names = self._input_names if after_inputs else []
            flat = [*map(flattened, names, values), *values[len(names) :]]
            return flat, {name: flattened(name, value) for name, value in named.items()}, {}

    def flattened(name: str, value: Any) -> Any:
        if name not in nested:
            return value
        # The library has no empty arrays, so a number that nothing reads stands for one.
        return list(_leaves(name, nested[name], value)) or 0.0

    return NestedProgram


def _leaves(name: str, tree: Tree, value: Any) -> Iterator[Any]:
    if not isinstance(tree, list):
        yield value
        return
    # Iterating over a DataFrame would give its labels.
    rows = plain_array(name, value) if hasattr(value, "__array__") else value
    items = list(rows) if is_sequence(rows) else None
    if items is None or len(items) != len(tree):
        got = f"one {type(value).__name__}" if items is None else len(items)
        raise TypeError(f"'{name}' takes a sequence of {len(tree)}, but got {got}")
    for index, (branch, item) in enumerate(zip(tree, items, strict=True)):
        yield from _leaves(f"{name}[{index}]", branch, item)
