"""Writes a formula in another language, which a dialect describes."""

import math
import operator
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping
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
ALGEBRAIC = (
    "sqrt fabs floor ceil trunc rint round fmod fmin fmax fma hypot copysign min max".split()
)
LOGIC = (*COMPARISONS, "&", "|", "!", "truth")
# An inlined definition stays under this many characters, for parsers that recurse.
LONGEST_INLINED = 500

# The forms that most languages have. "truth" and "number" convert to a truth value and back.
COMMON = {name: f"({{}} {name} {{}})" for name in (*ARITHMETIC, *COMPARISONS, "&", "|")}
COMMON |= {"negate": "(-{})", "literal": "({})", "truth": "({} != 0)"}


@dataclass(frozen=True)
class Dialect:
    forms: Mapping[str, str]  # for str.format; a function without one is called by its C name
    stored: Collection[str] = ()  # the operations that get a statement of their own
    inlines: bool = True  # whether a definition with one use is written there


@dataclass(frozen=True)
class Value:
    code: str
    varies: bool = False  # depends on an input
    is_truth: bool = False
    constant: float | None = None


def names_in(expression: Expression) -> Iterator[str]:
    if isinstance(expression, Apply):
        for arg in expression.args:
            yield from names_in(arg)
    elif isinstance(expression, str):
        yield expression


class Translation:
    """Values `tN` over the inputs `xN` and parameters `pN`, and an expression for each output."""

    def __init__(self, workload: Workload, dialect: Dialect) -> None:
        self.dialect, self.forms = dialect, {**COMMON, **dialect.forms}
        self.statements: dict[str, Value] = {}
        self.operation_count = 0
        self.math_calls: set[str] = set()  # the transcendental functions of inputs
        self.definitions, bare = parse(workload.source)
        outputs = workload.outputs or bare
        uses = (name for each in (*self.definitions.values(), *outputs) for name in names_in(each))
        self.uses = Counter(uses)
        self.inputs = [f"x{i}" for i in range(len(workload.inputs))]
        self.params = [f"p{i}" for i in range(len(workload.params))]
        variables = [Value(name, name in self.inputs) for name in self.inputs + self.params]
        self.values = dict(zip([*workload.inputs, *workload.params], variables, strict=True))
        for name in self.definitions:  # in order, which keeps the recursion shallow
            self.value(name)
        self.outputs = [self.number(self.value(output)).code for output in outputs]
        if len(self.outputs) != workload.output_count:
            raise UnsupportedError(f"{len(self.outputs)} outputs")

    def literal(self, number: float) -> Value:
        return Value(self.forms["literal"].format(repr(float(number))), constant=number)

    def store(self, value: Value) -> Value:
        name = f"t{len(self.statements)}"
        self.statements[name] = value
        return replace(value, code=name)

    def write(self, name: str, *args: Value) -> Value:
        codes = [arg.code for arg in args]
        form = self.forms.get(name, f"{name}({', '.join(['{}'] * len(args))})")
        value = Value(form.format(*codes), any(arg.varies for arg in args), name in LOGIC)
        self.operation_count += 1
        return self.store(value) if name in self.dialect.stored else value

    def number(self, value: Value) -> Value:
        return self.write("number", value) if value.is_truth else value

    def truth(self, value: Value) -> Value:
        return value if value.is_truth else self.write("truth", value)

    def value(self, expression: Expression) -> Value:
        if isinstance(expression, Apply):
            args = [self.value(arg) for arg in expression.args]
            return self.apply(ALIASES.get(expression.name, expression.name), args)
        if not isinstance(expression, str):
            return self.literal(expression)
        if expression not in self.values:
            if expression in self.definitions:
                self.values[expression] = self.define(expression)
            elif expression in CONSTANTS:
                return self.literal(CONSTANTS[expression])
            else:
                raise UnsupportedError(f"unknown name '{expression}'")
        return self.values[expression]

    def define(self, name: str) -> Value:
        value = self.value(self.definitions[name])
        is_brief = self.uses[name] <= 1 and len(value.code) < LONGEST_INLINED
        is_leaf = value.code.isidentifier() or value.constant is not None
        return value if is_leaf or (self.dialect.inlines and is_brief) else self.store(value)

    def apply(self, name: str, args: list[Value]) -> Value:
        if name in ("&", "|", "!"):
            return self.write(name, *map(self.truth, args))
        if name == "if":
            return self.write(name, self.truth(args[0]), *map(self.number, args[1:]))
        args = list(map(self.number, args))
        a, b, zero = args[0], args[-1], self.literal(0)
        if name == "negate" and a.constant is not None:
            return self.literal(-a.constant)
        if name in ARITHMETIC and a.constant is not None and b.constant:
            return self.literal(ARITHMETIC[name](a.constant, b.constant))
        if name == "pow":
            if a.constant is not None and b.constant is not None and a.constant > 0:
                return self.literal(a.constant**b.constant)
            if a.constant == math.e:
                return self.apply("exp", [b])
            if b.constant == 0.5:
                return self.apply("sqrt", [a])
            if b.constant in range(-32, 33):
                return self.write("powi", a, Value(f"{b.constant:.0f}"))
        if name in ("min", "max") and len(args) > 2:
            return self.apply(name, [self.apply(name, args[:-1]), b])
        if name == "step":
            return self.apply(">=", [b, a if len(args) == 2 else zero])
        if name == "delta":
            return self.apply("==", [a, zero])
        if name == "heaviside":
            return self.apply("if", [self.apply("delta", [a]), b, self.apply("step", [a])])
        if name == "atan" and len(args) == 2:
            return self.apply("atan2", args)
        if name not in (*TRANSCENDENTAL, *ALGEBRAIC, *ARITHMETIC, *COMPARISONS, "negate"):
            raise UnsupportedError(f"unknown function '{name}'")
        if name in TRANSCENDENTAL and any(arg.varies for arg in args):
            self.math_calls.add(name)
        return self.write(name, *args)
