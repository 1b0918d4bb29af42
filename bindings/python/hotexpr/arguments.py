"""Matches a call's arguments with a program's names."""

import inspect
import math
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from . import labels
from .names import (
    Shape,
    Variable,
    array_shapes,
    declaration,
    element_names,
    spelling,
    variables_of,
)
from .operands import plain_array, real_array


class Arguments:
    """The slots of a call: the inputs, then the parameters, then the destination."""

    def __init__(
        self,
        inputs: Sequence[Variable],
        params: Sequence[Variable],
        defaults: Mapping[str, float],
        shapes: Mapping[str, Shape],
        destination: str | None,
    ) -> None:
        self.inputs, self.params, self.variables = inputs, params, (*inputs, *params)
        self.names = [variable.name for variable in self.variables]
        self.vectors = {name for name, length in self.variables if length}
        # Of the arrays in the signature. Once it is bound, a matrix is a vector, row by row.
        self.shapes = shapes
        self.defaults = tuple(_default(variable, shapes, defaults) for variable in self.variables)
        # The arrays whose elements each have a slot.
        self.apart = array_shapes(self.names)
        self.slots = {name: slot for slot, name in enumerate(self.names)}
        for slot, name in enumerate(self.names):
            self.slots.setdefault(spelling(name), slot)
        self.destination = destination or "out"
        while self.destination in self.slots or self.destination in self.apart:
            self.destination += "_"
        if destination:
            self.slots[self.destination] = len(self.names)

    def bind(self, values: Sequence[Any], named: Mapping[str, Any]) -> tuple[list[Any], Any]:
        """The inputs as given and the parameters in double, in order; and the destination."""
        bound = self._match(values, named)
        if labels.may_be_among(values, named.values()):
            given = *zip(self.names, values, strict=False), *named.items()
            labels.check_aligned((name, value, self._rank(name)) for name, value in given)
        return bound

    def _rank(self, key: str) -> int:
        slot = self.slots.get(key, len(self.names))
        return len(self.shapes.get(self.names[slot] if slot < len(self.names) else key, ()))

    def _match(self, values: Sequence[Any], named: Mapping[str, Any]) -> tuple[list[Any], Any]:
        if not (named or self.params or self.vectors) and len(values) == len(self.names):
            return list(values), None
        if len(values) > len(self.names):
            raise TypeError(f"got {len(values)} values, but {self._expected()}")
        given = dict(enumerate(values))
        for name, value in self._taken_apart(named):
            if name not in self.slots:
                raise TypeError(f"unknown name '{name}': {self._expected()}")
            if self.slots[name] in given:
                raise TypeError(f"got two values for '{name}'")
            given[self.slots[name]] = value
        for slot, (name, length) in enumerate(self.variables):
            if slot not in given:
                if self.defaults[slot] is None:
                    raise TypeError(f"missing a value for '{name}'")
                given[slot] = self.defaults[slot]
                continue
            if length:
                given[slot] = _vector(name, self.shapes[name], given[slot])
            if slot >= len(self.inputs):
                given[slot] = _parameter(name, length, given[slot])
        return [given[slot] for slot in range(len(self.names))], given.get(len(self.names))

    def _taken_apart(self, named: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
        for name, value in named.items():
            if name in self.apart:
                items = _items(_vector(name, self.apart[name], value))
                yield from zip(element_names(name, self.apart[name]), items, strict=True)
            else:
                yield name, value

    def _expected(self) -> str:
        variables = self.variables if self.vectors else variables_of(self.names)
        listed = (declaration(name, self.shapes.get(name, ())) for name, _ in variables)
        return f"the call takes {', '.join(listed) or 'none'}"

    def for_inspect(self, host_arrays: Iterable[str]) -> inspect.Signature:
        """A name that Python cannot spell, such as `p[2]`, goes by position, as do earlier ones."""
        kinds = inspect.Parameter
        parameters = [kinds(spelling(name), kinds.KEYWORD_ONLY) for name in host_arrays]
        if self.destination in self.slots:
            parameters.append(kinds(self.destination, kinds.KEYWORD_ONLY, default=None))
        taken, backwards = {it.name for it in parameters}, []
        may_be_left_out = by_name = True
        for slot, name in reversed(list(enumerate(self.names))):
            spelled = spelling(name)
            by_name &= spelled.isidentifier() and self.slots[spelled] == slot
            if not by_name:
                spelled = re.sub(r"\W", "_", spelled.replace("]", ""))
                while spelled in taken:
                    spelled += "_"
            taken.add(spelled)
            may_be_left_out &= self.defaults[slot] is not None
            default = self.defaults[slot] if may_be_left_out else kinds.empty
            kind = kinds.POSITIONAL_OR_KEYWORD if by_name else kinds.POSITIONAL_ONLY
            backwards.append(kinds(spelled, kind, default=default))
        return inspect.Signature([*backwards[::-1], *parameters])


class Inspected:
    """A `__signature__`, from which `curve_fit` counts parameters. The class itself has none."""

    def __get__(self, program: Any, _: type) -> inspect.Signature | None:
        if program is None:
            return None
        arguments: Arguments = program._call_signature.whole
        return arguments.for_inspect(program.arrays)


class Bound(NamedTuple):
    arguments: Arguments
    values: list[Any]
    """One for each of its variables. An array's is a list, or has the elements' axis first."""
    out: Any
    by_elements: bool
    """Whether the call gave some array's elements one by one, and no array whole."""

    def elements(self) -> list[Any]:
        """A value for each of the library's inputs and parameters."""
        if not self.arguments.vectors:
            return self.values
        found, split = [], len(self.arguments.inputs)
        for slot, (variable, value) in enumerate(
            zip(self.arguments.variables, self.values, strict=True)
        ):
            if not variable.length:
                found.append(value)
            else:
                found += _items(value) if slot < split else value.tolist()
        return found


class Signature:
    """The two readings of a call: with each array as one argument, or else with its elements."""

    def __init__(
        self,
        inputs: Sequence[str],
        params: Sequence[str],
        defaults: Mapping[str, float],
        takes_out: bool = False,
        host_arrays: Collection[str] = (),
    ) -> None:
        out, shapes = "out" if takes_out else None, array_shapes([*inputs, *params])
        while out and out in host_arrays:
            out += "_"
        self.has_matrices = any(len(shape) > 1 for shape in shapes.values())
        apart = [list(map(Variable, names)) for names in (inputs, params)]
        joined = [variables_of(names) for names in (inputs, params)]
        self.elements = self.whole = Arguments(apart[0], apart[1], defaults, shapes, out)
        if joined != apart:
            self.whole = Arguments(joined[0], joined[1], defaults, shapes, out)

    def bind(self, values: Sequence[Any], named: Mapping[str, Any]) -> Bound:
        if self.whole is self.elements:
            return Bound(self.whole, *self.whole.bind(values, named), False)
        names_an_array = not self.whole.vectors.isdisjoint(named)
        try:
            joined, by_elements = self._join_params(values)
            bound = self.whole.bind(joined, named)
            return Bound(self.whole, *bound, by_elements and not names_an_array)
        except TypeError as error:
            meant = error if self._looks_whole(values) else None
        try:
            return Bound(self.elements, *self.elements.bind(values, named), not names_an_array)
        except TypeError as error:
            raise meant or error from None

    def bind_plainly(self, values: Sequence[Any], named: Mapping[str, Any]) -> Bound:
        """`bind`, after which any list holds only Python's numbers. The items of another may each
        have a shape and a type of their own, so they become arguments of their own."""
        bound = self.bind(values, named)
        if bound.arguments.vectors:
            pairs = zip(bound.arguments.inputs, bound.values, strict=False)
            if any(variable.length and _holds_arrays(value) for variable, value in pairs):
                return bound._replace(arguments=self.elements, values=bound.elements())
        return bound

    def _join_params(self, values: Sequence[Any]) -> tuple[list[Any], bool]:
        """The values with one for each array of parameters, which SciPy passes as `*p`; and
        whether all the arrays came in that way."""
        joined, used, apart, whole = [], 0, False, False
        for slot, (name, length) in enumerate(self.whole.variables):
            if used >= len(values):
                break
            if length and slot >= len(self.whole.inputs) and not is_sequence(values[used]):
                joined.append(_nested(values[used : used + length], self.whole.shapes[name]))
                used, apart = used + length, apart or length > 1
            else:
                joined.append(values[used])
                used, whole = used + 1, whole or bool(length)
        return [*joined, *values[used:]], apart and not whole

    def _looks_whole(self, values: Sequence[Any]) -> bool:
        """Which reading's error to report, for a call that fits neither."""
        pairs = zip(self.whole.variables, values, strict=False)
        first = next((value for variable, value in pairs if variable.length), None)
        return is_sequence(first) and len(values) <= len(self.elements.names)


def _nested(items: Sequence[Any], shape: Shape) -> Sequence[Any]:
    """The rows of a matrix; the items themselves for a vector."""
    if len(shape) == 1:
        return items
    step = math.prod(shape[1:])
    return [_nested(items[at : at + step], shape[1:]) for at in range(0, len(items), step)]


def _default(variable: Variable, shapes: Mapping[str, Shape], defaults: Mapping[str, float]) -> Any:
    name, length = variable
    if not length:
        return defaults.get(name)
    if not defaults or any(each not in defaults for each in element_names(name, shapes[name])):
        return None
    numbers = np.array([defaults[each] for each in element_names(name, shapes[name])])
    numbers.flags.writeable = False
    return numbers


def is_sequence(value: Any) -> bool:
    return not isinstance(value, float | int | str) and np.iterable(value)


def _vector(name: str, shape: Shape, value: Any) -> Any:
    """The elements, row by row: an array, or a list if they may differ in shape or type."""
    wanted = f"'{name}' takes a sequence of {' by '.join(map(str, shape))}"
    if not is_sequence(value):
        raise TypeError(f"{wanted}, not one {type(value).__name__}")
    if hasattr(value, "__array__") and getattr(value, "dtype", None) != np.dtype(object):
        array = plain_array(name, value)
        if array.shape[: len(shape)] != shape:
            raise TypeError(f"{wanted}, but got the shape {array.shape}")
        return array.reshape(math.prod(shape), *array.shape[len(shape) :])
    items = list(value)
    if len(items) != shape[0]:
        raise TypeError(f"{wanted}, but got {len(items)}")
    if len(shape) == 1:
        return items
    rows = (_vector(f"{name}[{index}]", shape[1:], row) for index, row in enumerate(items))
    return [item for row in rows for item in _items(row)]


def _holds_arrays(vector: Any) -> bool:
    kinds = set(map(type, vector)) if isinstance(vector, list) else ()
    return not all(issubclass(kind, float | int) for kind in kinds)


def _items(vector: Any) -> list[Any]:
    """An array's elements stay arrays, since numbers would have no say in the precision."""
    if isinstance(vector, list):
        return vector
    return [vector[index, ...] for index in range(len(vector))]


def _parameter(name: str, length: int | None, value: Any) -> Any:
    if isinstance(value, (float, int)):
        return float(value)
    wanted = f"{length} numbers" if length else "one number"
    try:
        array = real_array(name, value)
    except ValueError:  # a list of unequal shapes
        array = None
    if array is None or array.ndim != bool(length):
        raise TypeError(f"parameter '{name}' takes {wanted}: for more, make it an input")
    return array.astype("d", copy=False) if length else float(array)
