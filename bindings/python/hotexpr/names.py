"""The library has a name for each element, such as `m[0][2]`, and Python one for each array."""

import itertools
import keyword
import math
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

Shape = tuple[int, ...]


class Variable(NamedTuple):
    name: str
    length: int | None = None
    """That of an array, whose elements the library knows as `name[0]` and so on."""


def stem(name: str) -> str:
    return name.partition("[")[0]


def array_shapes(names: Sequence[str]) -> dict[str, Shape]:
    """A matrix that has lost elements counts as a vector of those that are left."""
    counts = Counter(stem(name) for name in names if "[" in name)
    shapes: dict[str, Shape] = {name: (count,) for name, count in counts.items()}
    for name, last in {stem(name): name for name in names if "][" in name}.items():
        shape = tuple(int(index) + 1 for index in last[len(name) + 1 : -1].split("]["))
        if math.prod(shape) == counts[name]:
            shapes[name] = shape
    return shapes


def _subscript(indices: Iterable[int]) -> str:
    return "".join(f"[{index}]" for index in indices)


def declaration(name: str, shape: Shape) -> str:
    return name + _subscript(shape)


def element_names(name: str, shape: Shape) -> list[str]:
    """Row by row."""
    return [name + _subscript(indices) for indices in itertools.product(*map(range, shape))]


def variables_of(names: Sequence[str]) -> list[Variable]:
    """Joins each array's elements. Those of one that has lost some, or its order, stay apart."""
    shapes, found = array_shapes(names), []
    for name, group in itertools.groupby(names, stem):
        run = list(group)
        if name in shapes and run == element_names(name, shapes[name]):
            found.append(Variable(name, len(run)))
        else:
            found += map(Variable, run)
    return found


def spelling(name: str) -> str:
    """Python cannot spell `lambda=`, and reads some letters in a keyword as others."""
    return name + "_" if keyword.iskeyword(name) else unicodedata.normalize("NFKC", name)
