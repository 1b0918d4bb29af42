"""Writes a formula as the C that a careful programmer would write for speed."""

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass, replace

from .syntax import COMPARISONS, Apply, Expression, UnsupportedError, parse
from .workloads import Workload

CONSTANTS = dict.fromkeys(("pi", "PI", "Pi", "_pi", "M_PI", "π"), math.pi)
CONSTANTS |= {"e": math.e, "_e": math.e, "true": 1.0, "false": 0.0}
ARITHMETIC: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
}
ALIASES = {"ln": "log", "abs": "fabs", "%": "fmod", "^": "pow", "select": "if", "ifelse": "if"}
TRANSCENDENTAL = """sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh
    exp exp2 exp10 expm1 log log2 log10 log1p cbrt pow erf erfc tgamma lgamma""".split()
ALGEBRAIC = """sqrt fabs floor ceil trunc rint round fmod fmin fmax fma hypot copysign
    min max step heaviside delta""".split()

# min and max are one instruction each: unlike ours, they do not take care of NaN.
PRELUDE = """#define _GNU_SOURCE
#include <math.h>
#include <stddef.h>
#define INLINE static inline __attribute__((always_inline)) double
#ifdef __FAST_MATH__
#define min fmin
#define max fmax
#else
INLINE min(double a, double b) { return a < b ? a : b; }
INLINE max(double a, double b) { return a > b ? a : b; }
#endif
INLINE step(double x) { return x >= 0 ? 1.0 : 0.0; }
INLINE delta(double x) { return x == 0 ? 1.0 : 0.0; }
INLINE heaviside(double x, double at_zero) { return x == 0 ? at_zero : step(x); }
"""

# gcc fuses sin and cos into a sincos that it cannot vectorise, unless it does not recognise cos.
UNFUSED_COS = """double unfused_cos(double) __asm__("cos")
    __attribute__((const, nothrow, simd("notinbranch")));
#define cos unfused_cos
"""


@dataclass(frozen=True)
class Value:
    code: str
    varies: bool = False  # depends on an input
    is_truth: bool = False  # an int in C
    constant: float | None = None

    @property
    def number(self) -> str:
        return f"({self.code} ? 1.0 : 0.0)" if self.is_truth else self.code

    @property
    def truth(self) -> str:
        return self.code if self.is_truth else f"({self.code} != 0)"


def literal(number: float) -> Value:
    return Value(f"({number!r})", constant=number)


class Translation:
    """C statements over the inputs `xN` and parameters `pN`, and an expression for each output.

    With `eager`, no call stands under a condition, where gcc would not vectorise it.
    """

    def __init__(self, workload: Workload, eager: bool) -> None:
        self.eager = eager
        self.statements: list[str] = []
        self.math_calls: set[str] = set()  # the transcendental functions of inputs
        self.definitions, bare = parse(workload.source)
        self.values = {name: Value(f"x{i}", True) for i, name in enumerate(workload.inputs)}
        self.values |= {name: Value(f"p{i}") for i, name in enumerate(workload.params)}
        for name in self.definitions:  # in order, which keeps the recursion shallow
            self.value(name)
        self.outputs = [self.value(output).number for output in workload.outputs or bare]
        if len(self.outputs) != workload.output_count:
            raise UnsupportedError(f"{len(self.outputs)} outputs")

    def store(self, value: Value) -> Value:
        name = f"t{len(self.statements)}"
        self.statements.append(
            f"const {'int' if value.is_truth else 'double'} {name} = {value.code};"
        )
        return replace(value, code=name)

    def value(self, expression: Expression) -> Value:
        if isinstance(expression, Apply):
            args = [self.value(arg) for arg in expression.args]
            return self.apply(ALIASES.get(expression.name, expression.name), args)
        if not isinstance(expression, str):
            return literal(expression)
        if expression not in self.values:
            if expression in self.definitions:
                self.values[expression] = self.store(self.value(self.definitions[expression]))
            elif expression in CONSTANTS:
                return literal(CONSTANTS[expression])
            else:
                raise UnsupportedError(f"unknown name '{expression}'")
        return self.values[expression]

    def apply(self, name: str, args: list[Value]) -> Value:
        varies = any(arg.varies for arg in args)
        a, b = args[0], args[-1]
        if name == "negate":
            return Value(f"(-{a.number})", varies) if a.constant is None else literal(-a.constant)
        if name in ARITHMETIC:
            if a.constant is not None and b.constant:
                return literal(ARITHMETIC[name](a.constant, b.constant))
            return Value(f"({a.number} {name} {b.number})", varies)
        if name in COMPARISONS:
            return Value(f"({a.number} {name} {b.number})", varies, is_truth=True)
        if name in ("&", "|"):
            symbol = name if self.eager else 2 * name
            return Value(f"({a.truth} {symbol} {b.truth})", varies, is_truth=True)
        if name == "!":
            return Value(f"(!{a.truth})", varies, is_truth=True)
        if name == "if":
            choice = Value(f"({a.truth} ? {args[1].number} : {b.number})", varies)
            return self.store(choice) if self.eager else choice
        if name == "pow":
            if a.constant is not None and b.constant is not None and a.constant > 0:
                return literal(a.constant**b.constant)
            if a.constant == math.e:
                return self.apply("exp", [b])
            if b.constant == 0.5:
                return self.apply("sqrt", [a])
            if b.constant in range(-32, 33):
                return Value(f"__builtin_powi({a.number}, {b.constant:.0f})", varies)
        if name in ("min", "max") and len(args) > 2:
            return self.apply(name, [self.apply(name, args[:-1]), b])
        if name == "step" and len(args) == 2:
            return self.apply(">=", [b, a])
        if name == "atan" and len(args) == 2:
            return self.apply("atan2", args)
        return self.call(name, args, varies)

    def call(self, name: str, args: list[Value], varies: bool) -> Value:
        if name not in TRANSCENDENTAL + ALGEBRAIC:
            raise UnsupportedError(f"unknown function '{name}'")
        if name in TRANSCENDENTAL and varies:
            self.math_calls.add(name)
        call = Value(f"{name}({', '.join(arg.number for arg in args)})", varies)
        return self.store(call) if self.eager else call


def load(variable: str, count: int, source: str) -> list[str]:
    return [f"const double {variable}{i} = {source.format(i)};" for i in range(count)]


def point_source(workload: Workload, code: Translation) -> str:
    """Defines `point`, an hx_kernel."""
    lines = [
        "void point(const double *inputs, const double *params, double *restrict outputs) {",
        *load("x", len(workload.inputs), "inputs[{}]"),
        *load("p", len(workload.params), "params[{}]"),
        *code.statements,
        *(f"outputs[{i}] = {output};" for i, output in enumerate(code.outputs)),
        "}",
    ]
    return PRELUDE + "\n".join(lines)


def batch_source(workload: Workload, code: Translation) -> str:
    """Defines `batch`, with the arguments of hx_batch_eval."""
    lines = [
        UNFUSED_COS if {"sin", "cos"} <= code.math_calls else "",
        "int batch(const void *self, size_t count, const double *const *inputs,",
        "          size_t input_count, const double *params, size_t param_count,",
        "          double *const *outputs, size_t output_count, void *error) {",
        *load("*in", len(workload.inputs), "inputs[{}]"),
        *load("p", len(workload.params), "params[{}]"),
        *(f"double *out{i} = outputs[{i}];" for i in range(workload.output_count)),
        "#pragma GCC ivdep",
        "for (size_t i = 0; i < count; i++) {",
        *load("x", len(workload.inputs), "in{}[i]"),
        *code.statements,
        *(f"out{i}[i] = {output};" for i, output in enumerate(code.outputs)),
        "}",
        "return 0;",
        "}",
    ]
    return PRELUDE + "\n".join(lines)
