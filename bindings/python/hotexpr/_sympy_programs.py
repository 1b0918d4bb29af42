"""Reads the arguments and the results of `lambdify`, and builds the program."""

import itertools
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import sympy
from sympy.utilities.iterables import iterable

from ._sympy_terms import CONSTANTS, Translator, is_truth, not_an_argument
from .builder import Builder
from .errors import Error, Status
from .lambdified import Argument
from .names import Shape, declaration, element_names, spelling
from .options import Options
from .program import Program
from .symbolic import Vector

_SEQUENCES: Any = list, tuple, sympy.Tuple, np.ndarray, sympy.MatrixBase, sympy.NDimArray


class Built(NamedTuple):
    program: Program
    shapes: list[Shape]
    """Of each result."""
    results: Any
    """The lists and tuples that they come in. A leaf is `bool` for a truth value, `list` or
    `tuple` for a vector that comes as one, and else None."""
    arguments: dict[str, Argument]
    """The lists that are more than plain, with None for each leaf, and arrays without a shape."""
    symbols: dict[str, str]
    """The input for each symbol, by its `srepr`, and also by its name if no other has that."""


class _Argument(NamedTuple):
    name: str
    shape: Shape
    elements: list[Any]
    tree: Any = None
    is_shapeless: bool = False


def build(args: Any, expr: Any, options: Options) -> Built:
    shapes: list[Shape] = []
    outputs: list[Any] = []
    results = _read_results(expr, shapes, outputs)
    if isinstance(args, str):
        args = args.replace(",", " ").split()
    listed = list(args) if _is_list(args) else [args]
    arguments = [_read_argument(arg, at, outputs) for at, arg in enumerate(listed)]
    names = _distinct_names([argument.name for argument in arguments])
    named = list(zip(names, arguments, strict=True))

    builder = Builder(", ".join(declaration(name, it.shape) for name, it in named), options)
    variables: dict[Any, str] = {}
    for name, argument in named:
        own = element_names(name, argument.shape)
        for element, variable in zip(argument.elements, own, strict=False):
            if variables.setdefault(element, variable) != variable:
                message = f"invalid argument: '{element}' is among the arguments twice"
                raise Error(Status.INVALID_ARGUMENT, message)
    translator = Translator(builder, variables, options)
    program = builder.program(*map(translator.translate, outputs))
    loose = {
        name: Argument(it.shape, it.tree)
        for name, it in named
        if it.tree is not None or it.is_shapeless
    }
    arrays = {arg: name for arg, name in zip(listed, names, strict=True) if _is_array(arg)}
    return Built(program, shapes, results, loose, _by_keys(variables | arrays))


def _by_keys(inputs: Mapping[Any, str]) -> dict[str, str]:
    plain = [symbol for symbol in inputs if type(symbol) is sympy.Symbol]
    counts = Counter(symbol.name for symbol in plain)
    by_name = {symbol.name: inputs[symbol] for symbol in plain if counts[symbol.name] == 1}
    return by_name | {sympy.srepr(symbol): name for symbol, name in inputs.items()}


def inputs_for(names: Any, symbols: Mapping[str, str], for_text: Callable[[str], str]) -> str:
    """The input that a symbol became, or those of a list as one vector."""
    if isinstance(names, str):
        return for_text(names)
    if _is_list(names):
        return Vector(", ".join(inputs_for(item, symbols, for_text) for item in names))
    symbol = names if _is_array(names) else _variable(names)
    found = symbols.get(sympy.srepr(symbol))
    if found is None and type(symbol) is sympy.Symbol:
        found = symbols.get(symbol.name)
    if found is None:
        raise not_an_argument(symbol)
    return found


def _read_results(expr: Any, shapes: list[Shape], outputs: list[Any]) -> Any:
    if isinstance(expr, list | tuple | sympy.Tuple):
        kind, first = list if isinstance(expr, list) else tuple, len(shapes)
        branches = [_read_results(branch, shapes, outputs) for branch in expr]
        if not branches or any(it is not None for it in branches) or any(shapes[first:]):
            return kind(branches)
        # Numbers make one vector, which is far quicker to return, and is an axis of derivatives.
        shapes[first:] = [(len(branches),)]
        return kind
    if isinstance(expr, sympy.MatrixExpr) and not isinstance(expr, sympy.MatrixBase):
        expr = expr.as_explicit()
    shape = tuple(map(int, expr.shape)) if isinstance(expr, _SEQUENCES) else None
    if shape is None:
        elements = [_expression(expr)]
    else:
        elements = [_expression(expr[at]) for at in itertools.product(*map(range, shape))]
    if not elements:
        raise Error(Status.UNSUPPORTED_OPERATION, "unsupported operation: an empty matrix")
    shapes.append(shape or ())
    outputs += elements
    return bool if all(map(is_truth, elements)) else None


def _expression(value: Any) -> Any:
    if isinstance(value, sympy.Basic):
        return value
    if isinstance(value, int | float | complex | np.number) or hasattr(value, "denominator"):
        return sympy.sympify(value, strict=True)
    hint = ": for a formula's text, use hotexpr.compile" * isinstance(value, str)
    raise TypeError(f"expected an expression of SymPy, got {type(value).__name__}{hint}")


def _read_argument(arg: Any, position: int, outputs: Sequence[Any]) -> _Argument:
    if _is_list(arg):
        elements: list[Any] = []
        tree = _read_list(arg, elements)
        is_plain = bool(tree) and all(leaf is None for leaf in tree)
        shape: Shape = (len(elements),) if elements else ()
        return _Argument(f"arg{position}", shape, elements, None if is_plain else tree)
    if not _is_array(arg):
        variable = _variable(arg)
        return _Argument(getattr(variable, "name", f"arg{position}"), (), [variable])
    declared = getattr(arg, "shape", None)
    lengths = declared or _used_shape(arg, outputs)
    if not all(sympy.sympify(length).is_Integer for length in lengths):
        raise TypeError(f"the shape of '{arg}' must be numbers, not {lengths}")
    shape = tuple(map(int, lengths))
    places = itertools.product(*map(range, shape))
    elements = [arg[at if len(at) > 1 else at[0]] for at in places]
    return _Argument(arg.name, shape, elements, is_shapeless=not declared)


def _is_list(arg: Any) -> bool:
    """A set has no order."""
    return isinstance(arg, _SEQUENCES) or (iterable(arg) and not isinstance(arg, set | frozenset))


def _is_array(arg: Any) -> bool:
    return isinstance(arg, sympy.MatrixSymbol | sympy.IndexedBase | sympy.DeferredVector)


def _read_list(arg: Any, elements: list[Any]) -> Any:
    if _is_list(arg):
        return [_read_list(item, elements) for item in arg]
    if _is_array(arg):
        raise TypeError(f"the array '{arg}' must be an argument by itself, not in a nested list")
    elements.append(_variable(arg))
    return None


def _variable(arg: Any) -> Any:
    if isinstance(arg, str):
        return sympy.Symbol(arg)
    if not isinstance(arg, sympy.Expr) or arg.is_Number:
        raise TypeError(f"an argument must be a symbol or a list of them, not {type(arg).__name__}")
    return arg


def _used_shape(array: Any, outputs: Sequence[Any]) -> Shape:
    """An array without a shape ends at the last element that is used."""
    places = []
    for node in _nodes(outputs):
        if isinstance(node, sympy.Indexed) and node.base == array:
            if all(index.is_Integer and index >= 0 for index in node.indices):
                places.append(tuple(map(int, node.indices)))
        elif isinstance(node, sympy.Symbol) and node.name.startswith(f"{array.name}["):
            if (index := node.name[len(array.name) + 1 : -1]).isdecimal():
                places.append((int(index),))
    return tuple(max(axis) + 1 for axis in zip(*places, strict=False)) or (1,)


def _nodes(roots: Sequence[Any]) -> Iterator[Any]:
    """Each once. SymPy's own walks visit a shared part once for each path to it."""
    seen, pending = {}, list(roots)
    while pending:
        if id(node := pending.pop()) not in seen:
            seen[id(node)] = node
            pending += node.args
            yield node


def _distinct_names(wanted: Sequence[str]) -> list[str]:
    """Names that both Python and a signature can spell. One that is fine as it is comes first."""
    names = [_identifier(name) for name in wanted]
    taken = set(CONSTANTS.values())
    for at in sorted(range(len(names)), key=lambda at: names[at] != wanted[at]):
        plain = names[at]
        # SymPy's dummies may all have one name, so the position tells them apart.
        tries = itertools.chain([plain], (f"{plain}_{at}" + "_" * n for n in itertools.count()))
        names[at] = next(name for name in tries if spelling(name) not in taken)
        taken.add(spelling(names[at]))
    return names


def _identifier(name: str) -> str:
    letters = unicodedata.normalize("NFKC", name)
    # A formula reads the middle dot as a product.
    kept = "".join(c if f"_{c}".isidentifier() and c != "\N{MIDDLE DOT}" else " " for c in letters)
    joined = "_".join(word.strip("_") if " " in kept else word for word in kept.split())
    return joined if joined.isidentifier() else f"_{joined}"
