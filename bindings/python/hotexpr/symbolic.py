"""New programs from old: derivatives, substitution, binding and selection."""

import ctypes
import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from . import _c
from ._calls import Handle, c_array, c_text, make, optional_text
from .host_arrays import Arrays, ProgramHandle, take_arrays
from .names import variables_of
from .results import Result, Results, are_params
from .tape import Tape, disassemble

# A function and its arguments, which make the same program again.
Recipe = tuple[Callable[..., Any], tuple[Any, ...]]
Layout = Literal["csr", "csc"]


class Symbol(Protocol):
    """One of SymPy's, which a program from `lambdify` takes for a name."""

    @property
    def free_symbols(self) -> Any: ...


# "x, y" or ["x", "y"]. An array's name means its elements, and None all the inputs.
Names = str | Symbol | Iterable[str | Symbol] | None


class Vector(str):
    """Names that make up one vector, so that a derivative has an axis even for one of them."""

    __slots__ = ()


@dataclass(frozen=True, eq=False)
class Pattern:
    """The places of a sparse matrix's entries, named as SciPy names them."""

    shape: tuple[int, int]
    layout: Layout
    indptr: NDArray[np.intp]
    """The first entry of each row (column, for "csc"), and then the count of entries."""
    indices: NDArray[np.intp]
    """The column (row, for "csc") of each entry."""


def checked_sizes(indices: Iterable[int]) -> tuple[int, ...]:
    sizes = tuple(map(operator.index, indices))
    if not all(0 <= size < 2**63 for size in sizes):
        raise IndexError("indices and lengths count from 0")
    return sizes


def _c_layout(layout: Layout) -> int:
    if layout not in ("csr", "csc"):
        raise ValueError(f"the layout is 'csr' or 'csc', not {layout!r}")
    return _c.HX_CSR if layout == "csr" else _c.HX_CSC


def _take_pattern(address: int, layout: Layout) -> Pattern:
    handle = Handle(address, _c.hx_pattern_free)
    shape = _c.hx_pattern_row_count(handle), _c.hx_pattern_column_count(handle)
    starts = _c.hx_pattern_starts(handle)[: shape[layout == "csc"] + 1]
    indices = _c.hx_pattern_indices(handle)[: _c.hx_pattern_entry_count(handle)]
    return Pattern(shape, layout, np.array(starts, np.intp), np.array(indices, np.intp))


class Symbolic:
    """The part of `Program` that has its names, and makes other programs and listings."""

    def __init__(self, address: int, recipe: Recipe, results: Results | None = None) -> None:
        self._handle = ProgramHandle(address)
        self._recipe = recipe
        if results is not None:
            self._results = results

    def _names(self, count: Any, name: Any) -> tuple[str, ...]:
        return tuple(name(self._handle, index).decode() for index in range(count(self._handle)))

    @cached_property
    def inputs(self) -> tuple[str, ...]:
        """The names of the inputs, in the order that a call takes them."""
        return self._names(_c.hx_program_input_count, _c.hx_program_input_name)

    @cached_property
    def params(self) -> tuple[str, ...]:
        """The names of the parameters, which follow the inputs in a call."""
        return self._names(_c.hx_program_param_count, _c.hx_program_param_name)

    @property
    def arrays(self) -> dict[str, tuple[int | None, ...]]:
        """The shape of each parameter such as `q[][3]`, with None for an axis of any length. These
        are not among `params`."""
        return dict(self._handle.shapes)

    @cached_property
    def _input_count(self) -> int:
        return len(variables_of(self.inputs))

    @cached_property
    def _has_vector_params(self) -> bool:
        return any("[" in name for name in self.params)

    def _take_arrays(
        self, values: Sequence[Any], named: Mapping[str, Any], after_inputs: bool = True
    ) -> tuple[Sequence[Any], Mapping[str, Any], Arrays]:
        """By position, an array of the host could be taken for a vector of parameters."""
        first = None if self._has_vector_params else self._input_count * after_inputs
        return take_arrays(list(self._handle.shapes), values, named, first)

    @cached_property
    def outputs(self) -> tuple[str, ...]:
        """The names of the outputs. That of a bare expression is empty."""
        return self._names(_c.hx_program_output_count, _c.hx_program_output_name)

    @cached_property
    def _results(self) -> Results:
        """Unless the program was made from another: its names may then not show its arrays."""
        return Results.of_outputs(self.outputs)

    def _joined(self, names: Any) -> str | None:
        return names if names is None or isinstance(names, str) else ", ".join(names)

    def _like(self, address: int, recipe: Recipe, results: Results | None = None) -> Self:
        """A program that is made from this one, and so takes its arguments in the same way."""
        return type(self)(address, recipe, results)

    def _derive(self, method: str, given: tuple[Any, ...], *arguments: object) -> Self:
        """A program with the same results as this one, until the caller says otherwise."""
        address = make(getattr(_c, f"hx_program_{method}"), self._handle, *arguments)
        return self._like(address, (getattr(Symbolic, method), (self, *given)), self._results)

    def _by_names(
        self, method: str, names: Names, results: Callable[[str | None], Results]
    ) -> Self:
        text = self._joined(names)
        program = self._derive(method, (text,), optional_text(text))
        program._results = results(text)
        return program

    def _variables(self, text: str | None) -> Results:
        if text is None:
            return Results.of_outputs(self.inputs)
        each = Results.of_list(text, self.inputs + self.params)
        return Results.of_shapes([(each.size,)]) if isinstance(text, Vector) else each

    def _derivative(self, text: str | None, order: int = 1) -> Results:
        by_params = text is not None and are_params(text, self.params)
        return self._results.derivative(self._variables(text), by_params, order)

    def _regroup(self, as_array: bool) -> Self:
        """Makes a new program's outputs one array, or else so many scalars."""
        count = _c.hx_program_output_count(self._handle)
        self._results = Results((Result((count,)),)) if as_array else Results.scalars(count)
        return self

    def _sparse(self, method: str, names: Names, layout: Layout) -> tuple[Self, Pattern]:
        text, values = self._joined(names), ctypes.c_void_p()
        function = getattr(_c, f"hx_program_{method}")
        pattern = make(function, self._handle, optional_text(text), _c_layout(layout), values)
        recipe = Symbolic._sparse_values, (self, method, text, layout)
        entries = self._like(values.value or 0, recipe)
        has_arrays = self._results.has_arrays or self._variables(text).has_arrays
        return entries._regroup(as_array=has_arrays), _take_pattern(pattern, layout)

    def _sparse_values(self, method: str, names: Names, layout: Layout) -> Self:
        return self._sparse(method, names, layout)[0]

    def jacobian(self, names: Names = None) -> Self:
        """d output[i] / d name[j], row by row: a matrix, if the outputs or names have an array."""
        return self._by_names("jacobian", names, self._derivative)

    def dual(self) -> Self:
        """The program over dual numbers: x_v and x_d1 for each input x, and two for each output."""
        return self._derive("dual", ())._regroup(as_array=False)

    def hyper_dual(self) -> Self:
        """The same with four for each: the value, two derivatives, and the mixed second one."""
        return self._derive("hyper_dual", ())._regroup(as_array=False)

    def value_and_gradient(self, names: Names = None) -> Self:
        """The outputs and then their Jacobian, sharing their work."""
        return self._by_names(
            "value_and_gradient",
            names,
            lambda text: Results(self._results.parts + self._derivative(text).parts),
        )

    def hessian(self, names: Names = None) -> Self:
        """For each output a symmetric matrix of second derivatives, row by row."""
        return self._by_names("hessian", names, lambda text: self._derivative(text, order=2))

    def jvp(self, names: Names = None) -> Self:
        """The Jacobian times a vector, which follows the inputs: `x_dot` for each name `x`."""
        return self._by_names("jvp", names, lambda _: self._results)

    def vjp(self, names: Names = None) -> Self:
        """A vector times the Jacobian. It follows the inputs: one more for each output."""
        return self._by_names("vjp", names, self._variables)

    def sparse_jacobian(self, names: Names = None, layout: Layout = "csr") -> tuple[Self, Pattern]:
        """A program for the Jacobian's entries, and their pattern."""
        return self._sparse("sparse_jacobian", names, layout)

    def sparse_hessian(self, names: Names = None, layout: Layout = "csr") -> tuple[Self, Pattern]:
        """The same for the Hessian, both triangles of it."""
        return self._sparse("sparse_hessian", names, layout)

    def dependencies(self, names: Names = None, layout: Layout = "csr") -> Pattern:
        """For each output, which of the names it reads, in conditions too."""
        arguments = self._handle, optional_text(self._joined(names)), _c_layout(layout)
        return _take_pattern(make(_c.hx_program_dependencies, *arguments), layout)

    def substitute(
        self,
        names: str | Symbol | Iterable[str | Symbol],
        formulas: str,
        signature: str | None = None,
    ) -> Self:
        """Replaces the names by the outputs of `formulas`, all at once."""
        texts = self._joined(names), formulas, signature
        return self._derive("substitute", texts, *map(optional_text, texts))

    def bind(self, values: Mapping[Any, Any] | None = None, /, **named: Any) -> Self:
        """Fixes parameters or inputs, so that work on them is folded: `bind(a=2, p=[1, 3])`."""
        pairs = dict(values or {}, **named).items()
        given = {self._joined(name) or "": value for name, value in pairs}
        arrays = {name: list(value) for name, value in given.items() if np.ndim(value)}
        scalars = {name: value for name, value in given.items() if name not in arrays}
        program = self
        # Each array goes alone, so that the library checks its length.
        for group in filter(None, [scalars, *({name: array} for name, array in arrays.items())]):
            numbers = c_array(ctypes.c_double, np.ravel(list(group.values())))
            program = program._derive("bind", (group,), c_text(", ".join(group)), *numbers)
        return program

    def select(self, names: str | Iterable[str]) -> Self:
        """Keeps these outputs, in this order."""
        return self._by_names(
            "select", names, lambda text: Results.of_list(text or "", self.outputs)
        )

    def select_indices(self, indices: Iterable[int]) -> Self:
        """`select` by position. An output may be repeated."""
        sizes = checked_sizes(indices)
        program = self._derive("select_indices", (sizes,), *c_array(ctypes.c_size_t, sizes))
        return program._regroup(as_array=False)

    def scatter(self, indices: Iterable[int], length: int) -> Self:
        """`length` outputs, of which number `indices[i]` is output `i`, and the rest are 0."""
        *sizes, length = checked_sizes([*indices, length])
        program = self._derive("scatter", (sizes, length), *c_array(ctypes.c_size_t, sizes), length)
        return program._regroup(as_array=self._results.has_arrays)

    def tape(self) -> Tape:
        """What the program computes, after folding and sharing."""
        return Tape(self._handle)

    def disassemble(self, *, batch: bool = False) -> str:
        """The machine code in double: for arrays with `batch`, else for one point."""
        return disassemble(self._handle, batch)
