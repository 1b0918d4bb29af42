"""How a program from `lambdify`, and each that is made from it, takes arguments and symbols."""

import operator
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple, Self

from .arguments import Bound, Signature, is_sequence
from .evaluation import Plan
from .host_arrays import Arrays
from .names import Shape, array_shapes, spelling, stem, variables_of
from .operands import plain_array
from .program import Program
from .results import Results, listed
from .symbolic import Names, Recipe, Vector

# Lists and tuples in one another, with anything else as a leaf.
Tree = Any
Call = tuple[list[Any], dict[str, Any]]


class Argument(NamedTuple):
    """One that may come in another shape than the program's input has."""

    shape: Shape
    tree: Tree = None
    """Of a nested list. Without one, it is an array that may go on past the elements in use."""


class WholeSignature(Signature):
    """As in SymPy, an array comes whole. Else a long one could pass for an element's points."""

    def bind(self, values: Sequence[Any], named: Mapping[str, Any]) -> Bound:
        return Bound(self.whole, *self.whole.bind(values, named), False)


class Lambdified(Program):
    _signature_type = WholeSignature
    _arguments: Mapping[str, Argument]
    # The input for each key of a symbol. Keys are text, so that a pickle opens without SymPy.
    _symbols: Mapping[str, str]
    # The arrays for which the results have an axis. A longer one would need a longer axis.
    _differentiated: frozenset[str] = frozenset()

    def _like(self, address: int, recipe: Recipe, results: Results | None = None) -> Self:
        program = super()._like(address, recipe, results)
        program._arguments, program._symbols = self._arguments, self._symbols
        program._differentiated = self._differentiated
        return program

    def _by_names(
        self, method: str, names: Names, results: Callable[[str | None], Results]
    ) -> Self:
        text = self._joined(names)
        program = super()._by_names(method, text, results)
        if method not in ("jvp", "select"):
            program._differentiated |= frozenset(self._arguments if text is None else listed(text))
        return program

    def _joined(self, names: Any) -> str | None:
        if names is None or isinstance(names, Vector):
            return names
        if isinstance(names, list | tuple) and all(isinstance(it, str) for it in names):
            names = ", ".join(names)
        if isinstance(names, str):
            return re.sub(r"[^,;\s]+", lambda found: self._input_for(found[0]), names)
        from ._sympy_programs import inputs_for  # which imports SymPy

        return inputs_for(names, self._symbols, self._input_for)

    @cached_property
    def _stems(self) -> set[str]:
        return set(map(stem, self.inputs))

    def _input_for(self, name: str) -> str:
        return name if stem(name) in self._stems else self._symbols.get(name, name)

    @cached_property
    def _intact(self) -> dict[str, tuple[int, Argument]]:
        """The arguments that have lost no element, as by `bind`, each with its position."""
        shapes = array_shapes(self.inputs)
        return {
            name: (position, self._arguments[name])
            for position, (name, _) in enumerate(variables_of(self.inputs))
            if name in self._arguments and self._arguments[name].shape == shapes.get(name, ())
        }

    @cached_property
    def _plans(self) -> list[Plan]:
        has_trees = any(argument.tree is not None for _, argument in self._intact.values())
        return [] if has_trees else self._evaluator.plans[:1]

    def _convert_and_evaluate(self, values: tuple[Any, ...], named: dict[str, Any]) -> Any:
        # A solver passes the same long array at each step, and its front is a plain case.
        if self._plans and (call := self._fitted(values, named)):
            return self(*call[0], **call[1])
        return super()._convert_and_evaluate(values, named)

    def _take_arrays(
        self, values: Sequence[Any], named: Mapping[str, Any], after_inputs: bool = True
    ) -> tuple[Sequence[Any], Mapping[str, Any], Arrays]:
        call = self._fitted(values, named) if after_inputs else None
        return super()._take_arrays(*(call or (values, named)), after_inputs)

    def _fitted(self, values: Sequence[Any], named: Mapping[str, Any]) -> Call | None:
        """The call with each argument in the shape of its input; None if that changes nothing."""
        call: Call = list(values), dict(named)
        is_changed = False
        for name, (position, argument) in self._intact.items():
            is_named = position >= len(values)
            given: Any = call[is_named]
            key = position if not is_named else name if name in named else spelling(name)
            if not is_named or key in named:
                value = self._fit(name, argument, given[key])
                is_changed |= value is not given[key]
                given[key] = value
        return call if is_changed else None

    def _fit(self, name: str, argument: Argument, value: Any) -> Any:
        if argument.tree is not None:
            # The library has no empty arrays, so a number that nothing reads stands for one.
            return list(_leaves(name, argument.tree, value)) or 0.0
        front = _front(value, argument.shape)
        if front is not value and name in self._differentiated:
            raise TypeError(
                f"'{name}' has no shape, so a derivative by it ends at the last element in use, "
                "and this array is longer: give lambdify an IndexedBase with shape="
            )
        return front


def _front(value: Any, shape: Shape) -> Any:
    """The same object, unless it is longer than `shape` along an axis."""
    if getattr(value, "ndim", 0) >= len(shape):
        if any(map(operator.gt, value.shape, shape)):
            return getattr(value, "iloc", value)[tuple(map(slice, shape))]
    elif isinstance(value, list | tuple | range):
        rows = value[: shape[0]]
        fronts = [_front(row, shape[1:]) for row in rows] if len(shape) > 1 else rows
        if len(rows) < len(value) or (len(shape) > 1 and any(map(operator.is_not, fronts, rows))):
            return fronts
    return value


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
