"""What each of SymPy's expressions means, in calls of a `Builder`."""

import math
import operator
from collections.abc import Callable, Mapping, Sequence
from functools import partial, reduce
from typing import Any

import sympy
from sympy.codegen import cfunctions, numpy_nodes
from sympy.core.function import AppliedUndef
from sympy.logic import boolalg
from sympy.matrices.expressions.matexpr import MatrixElement

from .builder import Builder, Expr
from .errors import Error, Status
from .options import Options

# By name they stay exact in intervals and exports. No argument gets these spellings.
CONSTANTS = {sympy.pi: "M_PI", sympy.E: "_e"}
# The nodes whose values are needed, and what makes the node's own of them.
Rule = tuple[Sequence[Any], Callable[..., Expr]]

_SAME = """sin cos tan sec csc cot asin acos atan atan2 sinh cosh tanh sech csch coth asinh acosh
    atanh asec acsc acoth asech acsch exp erf erfc erfinv gamma sinc sign floor"""
_SAME_AS_IN_C = "expm1 log1p exp2 log2 log10 hypot fma"
_BUILT_IN = {
    **{getattr(sympy, name): name for name in _SAME.split()},
    **{getattr(cfunctions, name): name for name in _SAME_AS_IN_C.split()},
    sympy.Add: "+",
    sympy.Abs: "abs",
    sympy.ceiling: "ceil",
    sympy.frac: "fract",
    sympy.Mod: "modulo",
    sympy.Max: "max",
    sympy.Min: "min",
    sympy.elliptic_k: "ellipk",
    numpy_nodes.logaddexp: "logaddexp",
    sympy.Eq: "==",
    sympy.Ne: "!=",
    sympy.Lt: "<",
    sympy.Le: "<=",
    sympy.Gt: ">",
    sympy.Ge: ">=",
    sympy.And: "and",
    sympy.Or: "or",
    sympy.Not: "not",
    sympy.ITE: "?",
}
_OF_WHOLE_ORDER = {sympy.besselj: "jn", sympy.bessely: "yn", sympy.polygamma: "polygamma"}
_MODIFIED_BESSEL = {sympy.besseli: "i", sympy.besselk: "k"}
_LAST_POLYGAMMA = 170
_UNEVALUATED = sympy.Sum, sympy.Product, sympy.Integral, sympy.Derivative, sympy.Subs, sympy.Limit


def _call(name: str, *operands: Any) -> Expr:
    builder: Builder = next(it.builder for it in operands if isinstance(it, Expr))
    return builder.apply(name, *operands)


def _unless_nan(x: Expr, value: Expr | float) -> Expr:
    return _call("isnan", x).where(x, value)


# SymPy has one zero, and `x + 0` turns -0 into it.
_FORMULAS: dict[Any, Callable[..., Expr]] = {
    sympy.log: lambda x, *base: reduce(operator.truediv, (_call("log", it) for it in (x, *base))),
    sympy.acot: lambda x: _call("acot", x + 0),
    sympy.factorial: lambda x: _call("gamma", x + 1),
    sympy.loggamma: lambda x: (x < 0).where(math.nan, _call("lgamma", x)),
    sympy.Heaviside: lambda x, at_zero: _unless_nan(x, _call("heaviside", x, at_zero)),
    sympy.KroneckerDelta: lambda i, j, *_: i == j,
    sympy.re: operator.pos,
    sympy.conjugate: operator.pos,
    sympy.im: lambda x: _unless_nan(x, 0),
    sympy.arg: lambda x: _call("atan2", 0, x + 0),
    sympy.UnevaluatedExpr: operator.pos,
    sympy.Xor: lambda *truths: reduce(operator.ne, (~~it for it in truths)),
    sympy.Implies: lambda a, b: ~a | b,
    sympy.Equivalent: lambda *truths: _call("and", *truths) | ~_call("or", *truths),
}


def is_truth(node: Any) -> bool:
    kinds = sympy.Rel, boolalg.BooleanFunction, boolalg.BooleanAtom
    return isinstance(node, kinds)


def not_an_argument(node: Any) -> Error:
    message = f"undefined variable '{node}': it is not among the arguments"
    return Error(Status.UNDEFINED_VARIABLE, message)


class Translator:
    """Takes time in proportion to the count of distinct nodes, and no stack for their depth."""

    def __init__(self, builder: Builder, variables: Mapping[Any, str], options: Options) -> None:
        self._builder, self._variables = builder, variables
        self._variable_types = set(map(type, variables))
        self._own_functions = {*options.functions, *options.tables}
        # By identity, since comparing two nodes walks their trees. An entry keeps its node alive.
        self._values: dict[int, tuple[Any, Expr]] = {}
        # SymPy's lambdify goes by a symbol's name, whatever its assumptions.
        self._by_name: dict[str, list[str]] = {}
        for symbol, variable in variables.items():
            if type(symbol) is sympy.Symbol:
                self._by_name.setdefault(symbol.name, []).append(variable)

    def translate(self, root: Any) -> Expr:
        pending: list[tuple[Any, Rule | None]] = [(root, None)]
        while pending:
            node, rule = pending.pop()
            if id(node) in self._values:
                continue
            if rule is None:
                rule = self._rule(node)
                pending += [(node, rule), *((operand, None) for operand in reversed(rule[0]))]
            else:
                self._values[id(node)] = node, rule[1](*(self._values[id(it)][1] for it in rule[0]))
        return self._values[id(root)][1]

    def _rule(self, node: Any) -> Rule:
        builder, kind = self._builder, type(node)
        if self._is_variable(node):
            return (), partial(builder.variable, self._variables[node])
        if isinstance(node, sympy.Symbol | sympy.Indexed | MatrixElement):
            return (), partial(builder.variable, self._namesake(node))
        if node.is_Atom:
            return (), partial(self._constant, node)
        if kind in (sympy.Mul, sympy.Pow):
            return self._product(node.args if kind is sympy.Mul else [node])
        if kind is sympy.Piecewise:
            return [part for pair in node.args for part in pair.args], self._piecewise
        if kind in _MODIFIED_BESSEL:
            order = node.args[0]
            if not order.is_Integer or order not in (0, 1):
                hint = "its order must be 0 or 1; expand_func() lowers a whole one"
                raise _lacking(kind.__name__, hint)
            return node.args[1:], partial(builder.apply, f"{_MODIFIED_BESSEL[kind]}{order}")
        if kind is sympy.LambertW:
            if node.args[1:] not in ((), (0,)):
                raise _lacking("LambertW", "only the principal branch is built in")
            return node.args[:1], partial(builder.apply, "lambertw")
        if kind in _FORMULAS:
            return node.args, _FORMULAS[kind]
        return node.args, partial(builder.apply, self._function(node))

    def _namesake(self, node: Any) -> str:
        found = self._by_name.get(node.name, []) if type(node) is sympy.Symbol else []
        if len(found) != 1:
            raise not_an_argument(node)
        return found[0]

    def _constant(self, node: Any) -> Expr:
        number = self._builder.number
        if node in CONSTANTS:
            return self._builder.parse(CONSTANTS[node])
        if _is_small_fraction(node):
            return number(node.p) / number(node.q)
        if node.is_Number or node.is_NumberSymbol:
            return number(float(node))
        if is_truth(node):
            return number(bool(node))
        if node is sympy.zoo:
            return number(math.nan)
        hint = "numbers are real here; hotexpr.compile_complex takes a complex formula's text"
        raise _lacking(str(node), hint if node is sympy.I else "")

    def _product(self, factors: Sequence[Any]) -> Rule:
        """SymPy has no quotients, but `x*(1/49)` would be below 1 at 49."""
        above: list[tuple[Any, Any]] = []
        below: list[tuple[Any, Any]] = []
        one = sympy.S.One
        for factor in factors:
            if _is_small_fraction(factor):
                above += [(sympy.Integer(factor.p), one)] * (factor.p != 1)
                below.append((sympy.Integer(factor.q), one))
            elif not factor.is_Pow or (len(factors) > 1 and self._is_variable(factor)):
                above.append((factor, one))
            elif factor.exp.is_Rational and factor.exp.is_negative:
                below.append((factor.base, -factor.exp))
            else:
                above.append((factor.base, factor.exp))

        def combine(*values: Expr) -> Expr:
            triples = zip(above + below, values[::2], values[1::2], strict=True)
            powers = [_power(base, exponent, written) for (_, written), base, exponent in triples]
            top = self._builder.apply("*", *powers[: len(above)])
            return top / _call("*", *powers[len(above) :]) if below else top

        return [part for pair in above + below for part in pair], combine

    def _is_variable(self, node: Any) -> bool:
        return type(node) in self._variable_types and node in self._variables

    def _piecewise(self, *parts: Expr) -> Expr:
        value = self._builder.number(math.nan)
        for piece, condition in zip(parts[-2::-2], parts[::-2], strict=True):
            value = condition.where(piece, value)
        return value

    def _function(self, node: Any) -> str:
        kind, name = type(node), type(node).__name__
        if kind in _BUILT_IN:
            return _BUILT_IN[kind]
        if kind in _OF_WHOLE_ORDER:
            order = node.args[0]
            if not order.is_integer:
                raise _lacking(name, "its order must be whole, as a symbol with integer=True is")
            if kind is sympy.polygamma and order.is_Integer and not 0 <= order <= _LAST_POLYGAMMA:
                raise _lacking(name, f"its order must be from 0 to {_LAST_POLYGAMMA}")
            return _OF_WHOLE_ORDER[kind]
        if kind is sympy.elliptic_e:
            if len(node.args) > 1:
                raise _lacking(name, "only the complete integral, of one argument, is built in")
            return "ellipe"
        if kind is sympy.Derivative and isinstance(node.expr, sympy.re | sympy.im | sympy.sign):
            raise _lacking(name, "make the symbols with real=True, or use the program's jacobian()")
        if isinstance(node, _UNEVALUATED):
            raise _lacking(name, "call doit() on the expression first")
        if isinstance(node, sympy.Function) and name in self._own_functions:
            return name
        if isinstance(node, sympy.Function):
            place = ", or list the call among the arguments" * isinstance(node, AppliedUndef)
            raise _lacking(name, f"give it in options=hotexpr.Options(functions=...){place}")
        raise _lacking(name, "")


def _is_small_fraction(node: Any) -> bool:
    """Whether a double holds both of its parts."""
    return bool(node.is_Rational and node.q > 1 and max(abs(node.p), node.q) <= 2**53)


def _power(base: Expr, exponent: Expr, written: Any) -> Expr:
    if written is sympy.S.One:
        return base
    return _call("sqrt", base) if written is sympy.S.Half else base**exponent


def _lacking(name: str, hint: str) -> Error:
    message = f"unsupported operation: SymPy's '{name}'"
    return Error(Status.UNSUPPORTED_OPERATION, message, f"{message}\nhint: {hint}" * bool(hint))
