"""A compiled formula."""

import ctypes
import re
from collections.abc import Callable
from functools import cached_property
from typing import Any

from . import _arrays, _c, devices, numbers
from ._calls import c_text, make
from .arguments import Inspected, Signature
from .complexes import ComplexEvaluator
from .errors import Error, Status
from .evaluation import Evaluator, Plan
from .exporting import export
from .integrands import low_level_callable
from .options import Options
from .symbolic import Recipe, Symbol, Symbolic


class Program(_arrays.Callable, Symbolic):
    """A formula from `compile`. It is immutable, so threads may share it, and it can be pickled.

    Calling it evaluates over arrays, broadcast as NumPy does, without the GIL. Give the inputs,
    then the parameters, by position or by name. The result is an array, or a tuple of them for
    several outputs; `out=` takes the same, to be written in place. An array in the signature is one
    argument or result, with its elements along the first axis. A parameter such as `q[]` takes an
    array of any length, which is read where it lies if it has the call's precision.
    """

    __signature__ = Inspected()
    _signature_type = Signature

    def __reduce__(self) -> Recipe:
        return self._recipe

    def __repr__(self) -> str:
        function, arguments = self._recipe
        if function.__name__ != "compile":
            return f"<hotexpr.Program of {', '.join(self.inputs + self.params) or 'nothing'}>"
        given = (repr(argument) for argument in arguments if argument is not None)
        return f"hotexpr.compile({', '.join(given)})"

    @property
    def defaults(self) -> dict[str, float]:
        """The values that the signature gives parameters, for a call that leaves them out."""
        value = ctypes.c_double()
        return {
            name: value.value
            for index, name in enumerate(self.params)
            if _c.hx_program_param_default(self._handle, index, value)
        }

    @cached_property
    def _evaluator(self) -> Evaluator:
        return Evaluator(self._handle, self._call_signature, self._results)

    @cached_property
    def _call_signature(self) -> Signature:
        return self._signature_type(
            self.inputs, self.params, self.defaults, takes_out=True, host_arrays=self.arrays
        )

    @cached_property
    def _signature(self) -> Signature:
        return self._signature_type(self.inputs, self.params, self.defaults)

    @cached_property
    def _exact_signature(self) -> Signature:
        """With the parameters as inputs, so that they are not rounded to double."""
        return self._signature_type(self.inputs + self.params, (), self.defaults)

    @cached_property
    def _param_signature(self) -> Signature:
        return Signature((), self.params, self.defaults)

    @cached_property
    def _plans(self) -> list[Plan]:
        return self._evaluator.plans

    def _convert_and_evaluate(self, values: tuple[Any, ...], named: dict[str, Any]) -> Any:
        example = devices.first_among((*values, *named.values()))
        if example is None:
            return self._evaluator.convert_and_evaluate(*self._take_arrays(values, named))
        wrapped = {name: devices.wrapped(value) for name, value in named.items()}
        given, others, arrays = self._take_arrays(list(map(devices.wrapped, values)), wrapped)
        call = given, others, {name: arrays[name] for name in self.arrays}
        return devices.evaluate(self._handle, self._call_signature, self._results, example, call)

    def checked(self, /, *values: Any, **named: Any) -> Any:
        """A call that raises at the first operation that goes wrong, with its place and point."""
        given, others, arrays = self._take_arrays(values, named)
        bound = self._signature.bind_plainly(given, others)
        results = self._results.by_elements() if bound.by_elements else self._results
        return numbers.checked(self._handle, arrays, bound, results)

    def interval(self, /, *values: Any, **named: Any) -> Any:
        """An `Enclosure` for each output. Each input is a tuple (lo, hi) of numbers or arrays."""
        given, others, arrays = self._take_arrays(values, named)
        if any(isinstance(value, tuple) for value in given[: len(self.inputs)]):
            # By position, a tuple is one element's bounds, and never an array of two.
            bound, _ = self._signature.elements.bind(given, others)
        else:
            bound = self._signature.bind(given, others).elements()
        return numbers.interval(self._handle, arrays, self.inputs, bound, len(self.outputs))

    def double_double(self, /, *values: Any, **named: Any) -> Any:
        """One point to about 31 digits, from what `Fraction` takes to a `Fraction` for each output.
        An output that is not finite is a float."""
        given, others, arrays = self._take_arrays(values, named)
        bound = self._exact_signature.bind(given, others).elements()
        return numbers.double_double(
            self._handle, arrays, bound, len(self.inputs), len(self.outputs)
        )

    def export(
        self,
        target: str,
        name: str = "f",
        *,
        precision: str | None = None,
        form: str | None = None,
        math: str | None = None,
        arguments: str | None = None,
        time: str | Symbol | None = None,
    ) -> str:
        """The program as text for "formula", "c", "cuda", "hip", "opencl", "glsl", "fortran",
        "julia", "matlab", "stan", "latex", "dot" or "mermaid".

        Code defines a function called `name`, in "double" or "float", of the form "kernel", "ode"
        or "scalar". `arguments` names its inputs, parameters, outputs and time: "y, k, dydt, t".
        `time` is the variable that the form "ode" takes as time. With `math="exact"`, code in a
        dialect of C has our own math functions, and gives the same bits as a call does.
        """
        settings = {"precision": precision, "form": form, "arguments": arguments, "math": math}
        return export(self._handle, target, name, settings | {"time": self._joined(time)})

    def low_level_callable(self, /, *params: Any, **named: Any) -> Any:
        """A `scipy.LowLevelCallable` with these parameters, for `quad`, `dblquad` and `nquad`."""
        given, others, arrays = self._take_arrays(params, named, after_inputs=False)
        values = self._param_signature.bind(given, others).elements()
        return low_level_callable(self._handle.own_copy(arrays), values)


class ComplexProgram(ComplexEvaluator):
    """A formula from `compile_complex`. Calling it evaluates over complex arrays."""

    __signature__ = Inspected()

    def __reduce__(self) -> Recipe:
        return ComplexProgram, (self.parts,)


def constant(source: str) -> float:
    """The value of a formula without variables, such as "2*pi/3"."""
    return float(make(_c.hx_constant, c_text(source)))


# The first release's pickles call these two. There, a bare name after "->" could be an array,
# and "^" could join two conditions.
def compile(source: str, signature: str | None = None, options: Options | None = None) -> Program:
    return _as_first_released("compile", source, signature, options)


def _compile_parts(source: str, signature: str | None, options: Options | None) -> Program:
    return _as_first_released("_compile_parts", source, signature, options)


def _as_first_released(
    name: str, source: str, signature: str | None, options: Options | None
) -> Program:
    from . import compiling  # which imports this module

    function: Callable[..., Program] = getattr(compiling, name)
    try:
        return function(source, signature, options)
    except Error as error:
        starred = re.sub(r"(\)\s*)\^", r"\1**", source)
        if "between two conditions" in error.message and starred != source:
            return _as_first_released(name, starred, signature, options)
        text = "\n".join(line.partition("#")[0] for line in (signature or "").splitlines())
        variables, arrow, outputs = text.rpartition("->")
        if error.status != Status.TYPE_MISMATCH or not arrow:
            raise
    names = (
        each if "[" in each or not each.strip()[:1].isidentifier() else each + "[]"
        for each in outputs.split(",")
    )
    return function(source, variables + arrow + ",".join(names), options)
