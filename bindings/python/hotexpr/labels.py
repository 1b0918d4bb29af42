"""Refuses pandas' and xarray's arrays where reading them by position would go against their labels.

Neither package is imported here. xarray needs pandas, so without that there are no such arrays.
"""

import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from .errors import Error, Status

_PLAIN = {np.ndarray, np.float64, float, int}
_ALIGN = "align them first, with a.align(b) in pandas or xarray.broadcast(*xarray.align(a, b))"


class _Axis(NamedTuple):
    owner: str
    place: int
    """From 0 for the axes of a formula's array, and from -1 backwards for those of the points."""
    name: Any
    """None in pandas, which matches axes by place."""
    labels: Any
    """An index of pandas, or None."""


def may_be_among(values: Iterable[Any], more: Iterable[Any] = ()) -> bool:
    """A quick test, so that other calls pay next to nothing."""
    return "pandas" in sys.modules and not _PLAIN.issuperset(map(type, (*values, *more)))


def check_aligned(given: Iterable[tuple[str, Any, int]]) -> None:
    """Each value comes with its name, and with how many of its first axes are not the points'."""
    if "pandas" not in sys.modules:
        return
    kinds = _labelled_kinds()
    distinct: list[_Axis] = []
    for owner, value, own_rank in given:
        for axis in _axes(owner, value, own_rank, kinds):
            if not any(_are_same(axis, other) for other in distinct):
                for other in distinct:
                    _check_pair(other, axis)
                distinct.append(axis)


def check_order(owner: str, value: Any, names: Sequence[str]) -> None:
    """For a row, or rows, with a number for each of `names`."""
    if not (may_be_among([value]) and isinstance(value, _labelled_kinds())):
        return
    for axis in _axes(owner, value, 0, _labelled_kinds()):
        if axis.place == -1 and axis.labels is not None and _is_shuffled(axis.labels, names):
            raise _refusal(f"the labels of '{owner}' are not in the order {', '.join(names)}")


def _labelled_kinds() -> tuple[type, ...]:
    names = {"pandas": ["Series", "DataFrame"], "xarray": ["DataArray", "Variable"]}
    # A package that another thread is importing may not have them yet.
    found = (getattr(sys.modules.get(it), name, None) for it in names for name in names[it])
    return tuple(filter(None, found))


def _axes(owner: str, value: Any, own_rank: int, kinds: tuple[type, ...]) -> Iterator[_Axis]:
    if isinstance(value, list | tuple):
        if any(issubclass(kind, (list, tuple, *kinds)) for kind in set(map(type, value))):
            for item in value:
                yield from _axes(owner, item, max(own_rank - 1, 0), kinds)
    elif isinstance(value, kinds):
        array: Any = value
        # On the class, since a column's name is an attribute too.
        if hasattr(type(array), "dims"):
            coords = getattr(array, "coords", {})
            axes = [(dim, coords[dim].to_index() if dim in coords else None) for dim in array.dims]
        else:
            axes = [(None, labels) for labels in array.axes]
        for at, (name, labels) in enumerate(axes):
            yield _Axis(owner, at if at < own_rank else at - len(axes), name, labels)


def _are_same(one: _Axis, other: _Axis) -> bool:
    if (one.place, one.name) != (other.place, other.name):
        return False
    if one.labels is None or other.labels is None:
        return one.labels is other.labels
    return bool(one.labels.equals(other.labels))


def _check_pair(one: _Axis, other: _Axis) -> None:
    both = f"'{one.owner}' and '{other.owner}'"
    if one.owner == other.owner:
        both = f"the items of '{one.owner}'"
    have_names = one.name is not None and other.name is not None
    have_labels = one.labels is not None and other.labels is not None
    if one.place < 0 and other.place < 0:
        if have_names and (one.place == other.place) != (one.name == other.name):
            raise _refusal(f"{both} have other dimensions, or another order of them: {_ALIGN}")
        if one.place == other.place and have_labels and not one.labels.equals(other.labels):
            raise _refusal(f"{both} have other labels, or another order of them: {_ALIGN}")
    # A formula's arrays may have nothing to do with each other, so only a shuffle shows a mistake.
    elif one.place == other.place and have_labels and _is_shuffled(one.labels, other.labels):
        raise _refusal(f"{both} have their labels in another order: {_ALIGN}")


def _is_shuffled(one: Any, other: Any) -> bool:
    return len(one) == len(other) and list(one) != list(other) and set(one) == set(other)


def _refusal(reason: str) -> Error:
    hint = "to pair the numbers by position, pass numpy.asarray of each"
    message = f"invalid argument: {reason}"
    return Error(Status.INVALID_ARGUMENT, message, f"{message}\nhint: {hint}")
