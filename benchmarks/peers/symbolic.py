"""symjit and SymEngine, which compile expression trees."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from ..points import Points
from ..timing import Contender, timed
from ..translate import Dialect, Translation
from .arrays import POWERS, Array, at_two_sizes, compiled

NAMES = {
    "<": "Lt",
    "<=": "Le",
    ">": "Gt",
    ">=": "Ge",
    "==": "Eq",
    "!=": "Ne",
    "&": "And",
    "|": "Or",
}
NAMES |= {"min": "Min", "max": "Max"}
FORMS = POWERS | {name: f"{function}({{}}, {{}})" for name, function in NAMES.items()}
FORMS |= {"if": "Piecewise(({1}, {0}), ({2}, True))", "number": "Piecewise((1.0, {}), (0.0, True))"}
FORMS |= {"truth": "Ne({}, 0)", "!": "Not({})", "ceil": "ceiling({})", "literal": "S({})"}
# SymPy would compare each pair of arguments, which takes minutes for a shape.
SYMPY_FORMS = FORMS | {
    name: f"{NAMES[name]}({{}}, {{}}, evaluate=False)" for name in ("min", "max")
}


def symbols(code: Translation, module: Any) -> dict[str, Any]:
    # SymEngine calls its own common subexpressions x0, x1 and so on.
    names = code.inputs + code.params
    return dict(vars(module)) | {name: module.Symbol(f"in_{name}") for name in names}


def symjit(columns: Points) -> dict[str, Contender]:
    import symjit
    import sympy

    code = Translation(columns.workload, Dialect(SYMPY_FORMS))
    scope, hidden = symbols(code, sympy), {}
    for name, value in code.statements.items():
        scope[name] = eval(value.code, scope)
        if not value.is_truth:  # symjit keeps names that start so to itself
            hidden[sympy.Symbol(f"__{name}")], scope[name] = scope[name], sympy.Symbol(f"__{name}")
    named = hidden | {
        sympy.Symbol(f"o{i}"): eval(text, scope) for i, text in enumerate(code.outputs)
    }
    inputs, params = ([scope[name] for name in names] for names in (code.inputs, code.params))
    build = partial(symjit.compile_func, inputs, [*named.values()], params, [*named])
    build = partial(build, enable_simd512=True, use_threads=False, opt_level=3)
    compiler = build().compiler
    compiler.params[: len(params)] = columns.params

    def prepare(inputs: Sequence[Array], outputs: Sequence[Array]) -> Callable[[], Sequence[Array]]:
        def work() -> Sequence[Array]:
            # A run uses up its matrices, which only point to the columns.
            with symjit.engine.Matrix() as sources, symjit.engine.Matrix() as targets:
                for matrix, rows in ((sources, inputs), (targets, outputs)):
                    for row in rows:
                        matrix.add_row(row)
                compiler.execute_matrix(sources, targets)
            return outputs

        return work

    return at_two_sizes("symjit", columns, code, prepare) | {"symjit compile": timed(build, 1)}


def symengine(columns: Points) -> dict[str, Contender]:
    import symengine

    code = compiled(columns, Dialect(FORMS))
    scope = symbols(code, symengine)
    scope |= dict(zip(code.params, map(symengine.S, columns.params), strict=True))
    for name, value in code.statements.items():
        scope[name] = eval(value.code, scope)
    arguments, results = (
        [scope[name] for name in code.inputs],
        [eval(text, scope) for text in code.outputs],
    )
    f = symengine.Lambdify(arguments, results, backend="llvm", cse=True, opt_level=3)

    def prepare(inputs: Sequence[Array], outputs: Sequence[Array]) -> Callable[[], Sequence[Array]]:
        rows, out = np.column_stack(inputs), np.column_stack(outputs)
        return lambda: f(rows, out=out).reshape(out.shape).T

    return at_two_sizes("SymEngine", columns, code, prepare)
