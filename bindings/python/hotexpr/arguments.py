"""Matches a call's arguments with a program's names."""

import keyword
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from .operands import real_array


class Arguments:
    """The slots of a call: the inputs, then the parameters, then the destination."""

    def __init__(
        self,
        inputs: Sequence[str],
        params: Sequence[str],
        defaults: Mapping[str, float],
        takes_out: bool = True,
    ) -> None:
        self.inputs, self.params, self.names = inputs, params, (*inputs, *params)
        self.defaults = defaults
        self.lengths = Counter(name.partition("[")[0] for name in self.names if "[" in name)
        self.slots = {name: slot for slot, name in enumerate(self.names)}
        for slot, name in enumerate(self.names):
            # Python cannot spell `lambda=`, and reads some letters in a keyword as others.
            spelling = (
                name + "_" if keyword.iskeyword(name) else unicodedata.normalize("NFKC", name)
            )
            self.slots.setdefault(spelling, slot)
        self.destination = "out"
        while self.destination in self.slots or self.destination in self.lengths:
            self.destination += "_"
        if takes_out:
            self.slots[self.destination] = len(self.names)

    def bind(self, values: Sequence[Any], named: Mapping[str, Any]) -> tuple[list[Any], Any]:
        """The inputs as given and the parameters as floats, in order; and the destination."""
        if not named and not self.params and len(values) == len(self.names):
            return list(values), None
        if len(values) > len(self.names):
            raise TypeError(f"got {len(values)} values, but {self._expected()}")
        given = dict(enumerate(values))
        for name, value in self._elements(named):
            if name not in self.slots:
                raise TypeError(f"unknown name '{name}': {self._expected()}")
            if self.slots[name] in given:
                raise TypeError(f"got two values for '{name}'")
            given[self.slots[name]] = value
        for slot, name in enumerate(self.names):
            if name in self.defaults:
                given.setdefault(slot, self.defaults[name])
            if slot not in given:
                raise TypeError(f"missing a value for '{name}'")
            if slot >= len(self.inputs):
                given[slot] = _parameter(name, given[slot])
        return [given[slot] for slot in range(len(self.names))], given.get(len(self.names))

    def _elements(self, named: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
        """The named values, with one for an array taken apart along its first axis."""
        for name, value in named.items():
            if name not in self.lengths:
                yield name, value
            elif np.iterable(value) and len(items := list(value)) == self.lengths[name]:
                yield from ((f"{name}[{index}]", item) for index, item in enumerate(items))
            else:
                raise TypeError(f"'{name}' takes a sequence of {self.lengths[name]}")

    def _expected(self) -> str:
        return f"the call takes {', '.join(self.names) or 'none'}"


def _parameter(name: str, value: Any) -> float:
    array = real_array(name, value)
    if array.ndim:
        raise TypeError(f"parameter '{name}' takes one number: for an array, make it an input")
    return float(array)
