"""A workload's sparse Jacobian in CasADi's virtual machine."""

import ctypes
import functools
import operator
import time
from array import array
from typing import Any

import casadi

from .points import Points, Results
from .syntax import Apply, Expression, parse
from .timing import Contender
from .translate import ALIASES, ARITHMETIC, CONSTANTS
from .workloads import Workload

VERSION = casadi.__version__
POINTS = 256  # in one call, so that Python's share of the time vanishes
OPERATIONS: dict[str, Any] = ARITHMETIC | {
    "negate": operator.neg,
    "pow": operator.pow,
    "<": casadi.lt,
    "<=": casadi.le,
    ">": casadi.gt,
    ">=": casadi.ge,
    "==": casadi.eq,
    "!=": casadi.ne,
    "&": casadi.logic_and,
    "|": casadi.logic_or,
    "if": casadi.if_else,
}


def function(workload: Workload) -> casadi.Function:
    definitions, _ = parse(workload.source)
    x, p = casadi.SX.sym("x", len(workload.inputs)), casadi.SX.sym("p", len(workload.params))
    variables = dict(
        zip(
            [*workload.inputs, *workload.params],
            casadi.vertsplit(casadi.vertcat(x, p)),
            strict=True,
        )
    )

    @functools.cache
    def named(name: str) -> casadi.SX:
        if name in definitions:
            return value(definitions[name])
        return variables[name] if name in variables else casadi.SX(CONSTANTS[name])

    def value(expression: Expression) -> casadi.SX:
        if not isinstance(expression, Apply):
            return named(expression) if isinstance(expression, str) else casadi.SX(expression)
        name = ALIASES.get(expression.name, expression.name)
        return (OPERATIONS.get(name) or getattr(casadi, name))(*map(value, expression.args))

    rates = casadi.cse(casadi.vertcat(*map(named, workload.outputs)))
    return casadi.Function("jacobian", [x, p], [casadi.jacobian(rates, x)], {"cse": True})


def jacobian(workload: Workload, rows: Points) -> tuple[Contender, Results]:
    """The contender on the first of these points, and its entries there, column by column."""
    single = function(workload)
    entries = single.nnz_out(0)
    inputs = array("d", ctypes.string_at(rows.inputs, 8 * POINTS * len(workload.inputs)))
    params, outputs = rows.params * POINTS, array("d", [0.0]) * (POINTS * entries)
    buffer, evaluate = single.map(POINTS).buffer()

    def run(repeats: int) -> float:
        buffer.set_arg(0, memoryview(inputs))
        buffer.set_arg(1, memoryview(params))
        buffer.set_res(0, memoryview(outputs))
        start = time.perf_counter()
        for _ in range(repeats):
            evaluate()
        return time.perf_counter() - start

    run(1)
    return Contender(run, None, POINTS), [list(outputs[at::entries]) for at in range(entries)]
