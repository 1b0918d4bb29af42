"""Complex arrays, as the real and imaginary parts that a complex formula's program takes."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .arguments import Bound, Signature
from .evaluation import Evaluator
from .host_arrays import Arrays, take_arrays
from .names import element_names, stem, variables_of
from .operands import Operands, operands
from .results import Results, one_or_all

if TYPE_CHECKING:
    from .program import Program


def _parts(numbers: Sequence[Any]) -> tuple[Any, ...]:
    return tuple([part for number in numbers for part in (number.real, number.imag)])


def _as_real_vector(rows: NDArray[Any]) -> NDArray[Any]:
    """A view with the parts of the numbers in each contiguous row along its first axis."""
    return np.moveaxis(rows.view(rows.dtype.char.lower()), -1, 0)


def _as_written(names: Sequence[str], parts: "Program") -> dict[str, str]:
    """`z[0]` for each `z_0` that is an element. The text spells out any such name that is not."""
    function, given = parts._recipe
    if function.__name__ != "_compile_parts":
        return {}
    words = set(re.findall(r"\w+", f"{given[0]} {given[1]}"))
    spelled = {match[1] for word in words if (match := re.fullmatch(r"(.+)_\d+", word))}
    written = {}
    for name in names:
        array, subscript = name, ""
        while array not in words and (match := re.fullmatch(r"(.+)_(\d+)", array)):
            array, subscript = match[1], f"[{match[2]}]{subscript}"
        if subscript and array not in spelled:
            written[name] = array + subscript
    return written


class ComplexEvaluator:
    """Evaluates the real program of a complex formula over complex arrays."""

    def __init__(self, parts: "Program") -> None:
        self.parts = parts
        """The program of the real and imaginary parts: z_re and z_im for each name z."""
        self.inputs, self.params, self.outputs = (
            tuple(name.removesuffix("_re") for name in group[::2])
            for group in (parts.inputs, parts.params, parts.outputs)
        )
        self.arrays = parts.arrays
        """The host's arrays, which hold real numbers."""
        self._written = written = _as_written(self.inputs + self.params + self.outputs, parts)
        defaults = {
            written.get(name[:-3], name[:-3]): value
            for name, value in parts.defaults.items()
            if name.endswith("_re")
        }
        # The parameters are complex too, so they are bound as inputs.
        names = [written.get(name, name) for name in self.inputs + self.params]
        self._call_signature = Signature(names, (), defaults)
        has_vectors = any("[" in name for name in names[len(self.inputs) :])
        self._first_array = None if has_vectors else len(variables_of(names[: len(self.inputs)]))
        self._param_names = {stem(name) for name in names[len(self.inputs) :]}
        self._results = Results.of_outputs([written.get(name, name) for name in self.outputs])

    def __call__(self, /, *given: Any, **named: Any) -> Any:
        """Takes the inputs, broadcast as NumPy does, then the parameters, by position or name."""
        if self._written:
            named = {self._written.get(name, name): value for name, value in named.items()}
        rest, others, arrays = take_arrays(list(self.arrays), given, named, self._first_array)
        bound = self._call_signature.bind_plainly(rest, others)
        if self._written and not bound.by_elements:
            return self._evaluate_vectors(bound, arrays)
        values, split = bound.elements(), len(self.inputs)
        inputs = operands(self.inputs, values[:split], is_complex=True)
        results = [np.empty(inputs.shape, inputs.letter) for _ in self.outputs]
        numbers = *inputs.converted(), *map(complex, values[split:])
        out = {self.parts._call_signature.whole.destination: _parts(results)}
        self.parts(*_parts(numbers), **arrays, **out)
        return one_or_all([result if inputs.shape else result[()] for result in results])

    @cached_property
    def _on_vectors(self) -> Evaluator:
        """The real program with one vector each for its inputs, parameters and outputs."""
        parts = self.parts
        names = element_names("x", (len(parts.inputs),)), element_names("p", (len(parts.params),))
        signature = Signature(*names, {}, takes_out=True)
        return Evaluator(parts._handle, signature, Results.of_shapes([(len(parts.outputs),)]))

    def _evaluate_vectors(self, bound: Bound, arrays: Arrays) -> Any:
        arguments = bound.arguments
        split = sum(stem(name) not in self._param_names for name in arguments.names)
        inputs, params = (
            operands(
                arguments.names[it], bound.values[it], vectors=arguments.vectors, is_complex=True
            )
            for it in (slice(split), slice(split, None))
        )
        if params.shape:
            raise TypeError("a parameter takes one number: for more, make it an input")
        lengths = [length for _, length in arguments.variables]
        vectors = [
            _as_real_vector(_rows(group, own))
            for group, own in [
                (inputs, lengths[:split]),
                (params._replace(letter="D"), lengths[split:]),
            ]
            if own
        ]
        outputs = np.empty((*inputs.shape, len(self.outputs)), inputs.letter)
        self._on_vectors.convert_and_evaluate(vectors, {"out": _as_real_vector(outputs)}, arrays)
        return self._results.split(np.moveaxis(outputs, -1, 0))


def _rows(given: Operands, lengths: Sequence[int | None]) -> NDArray[Any]:
    """For each point, a row of all the values' elements."""
    columns = [
        given.spread(index, length).reshape(length or 1, *given.shape)
        for index, length in enumerate(lengths)
    ]
    return np.ascontiguousarray(np.moveaxis(np.concatenate(columns), 0, -1))
