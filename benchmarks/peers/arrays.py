"""NumPy, numexpr, numba and JAX, which take arrays from Python."""

import math
import os
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import scipy

from ..points import COUNT, Points
from ..timing import Contender, timed
from ..translate import Dialect, Translation

Array = np.ndarray[Any, Any]
# Given the input and output columns, the work to time. It returns the outputs.
Preparer = Callable[[Sequence[Array], Sequence[Array]], Callable[[], Sequence[Any]]]

# A short formula also runs on this many times the points, which hides the cost of a Python call.
REPEATS, SHORT = 16, 300
# Past this many operations, the compilers take minutes.
LONGEST_COMPILED = 3000

POWERS = {"powi": "({}**{})", "pow": "({}**{})", "fabs": "abs({})"}
ARRAY_FORMS = POWERS | {"number": "where({}, 1.0, 0.0)", "if": "where({}, {}, {})", "!": "(~{})"}
ARRAY_FORMS |= {"min": "minimum({}, {})", "max": "maximum({}, {})"}
ARRAY_FORMS |= {f"a{name}": f"arc{name}({{}})" for name in "sin cos tan sinh cosh tanh".split()}
ARRAY_FORMS |= {"atan2": "arctan2({}, {})", "truth": "(0 != {})"}
SCALAR_FORMS = POWERS | {"number": "(1.0 if {} else 0.0)", "if": "({1} if {0} else {2})"}
SCALAR_FORMS |= {"!": "(not {})", "floor": "np.floor({})", "fmod": "np.fmod({}, {})"}

os.environ |= {"JAX_ENABLE_X64": "1", "XLA_FLAGS": "--xla_cpu_multi_thread_eigen=false"}
np.seterr(all="ignore")


def at_two_sizes(
    name: str, columns: Points, code: Translation, prepare: Preparer
) -> dict[str, Contender]:
    inputs, outputs = (
        [*map(np.asarray, views)] for views in (columns.input_views, columns.output_views)
    )
    work = prepare(inputs, outputs)
    if any(np.ndim(result) == 0 for result in work()):
        raise ValueError("it gives a constant as one number, and fills no column")

    def keep() -> None:
        for output, result in zip(outputs, work(), strict=True):
            output[:] = result

    entrants = {name: Contender(timed(work, COUNT).run, columns, COUNT, keep)}
    if code.operation_count <= SHORT:
        large = ([np.tile(column, REPEATS) for column in each] for each in (inputs, outputs))
        entrants[f"{name}/large"] = timed(prepare(*large), REPEATS * COUNT)
    return entrants


def define(header: str, lines: Sequence[str], names: dict[str, Any]) -> Any:
    scope = dict(names)
    exec("\n ".join([f"def f({header}):", *lines]), scope)
    return scope["f"]


def assignments(code: Translation) -> list[str]:
    return [f"{name} = {value.code}" for name, value in code.statements.items()]


def on_arrays(code: Translation, module: object, special: Any) -> Any:
    lines = [*assignments(code), f"return [{', '.join(code.outputs)}]"]
    names = vars(module) | {"erf": special.erf, "erfc": special.erfc}
    return define(", ".join(code.inputs + code.params), lines, names)


def compiled(columns: Points, dialect: Dialect) -> Translation:
    code = Translation(columns.workload, dialect)
    if code.operation_count > LONGEST_COMPILED:
        raise ValueError("too slow to compile")
    return code


def numpy(columns: Points) -> dict[str, Contender]:
    code = Translation(columns.workload, Dialect(ARRAY_FORMS))
    f, params = on_arrays(code, np, scipy.special), np.array(columns.params)
    return at_two_sizes("NumPy", columns, code, lambda inputs, _: partial(f, *inputs, *params))


def numexpr(columns: Points) -> dict[str, Contender]:
    import numexpr

    numexpr.set_num_threads(1)
    code = Translation(columns.workload, Dialect(ARRAY_FORMS))
    texts = {name: value.code for name, value in code.statements.items()}

    def prepare(inputs: Sequence[Array], outputs: Sequence[Array]) -> Callable[[], Sequence[Array]]:
        values = dict(
            zip(code.inputs + code.params, [*inputs, *map(np.array, columns.params)], strict=True)
        )
        calls = []
        for name, text in [*texts.items(), *enumerate(code.outputs)]:
            names = numexpr.necompiler.getExprNames(text, {})[0]
            signature = [(each, numexpr.necompiler.getType(values[each])) for each in names]
            f = numexpr.NumExpr(text, signature, optimization="aggressive")
            call = partial(f, *map(values.get, names), ex_uses_vml=False)
            values[str(name)] = call()
            calls.append(partial(call, out=values[str(name)]) if values[str(name)].ndim else call)
        return lambda: [call() for call in calls][len(texts) :]

    return at_two_sizes("numexpr", columns, code, prepare)


def numba(columns: Points) -> dict[str, Contender]:
    import numba

    code = compiled(columns, Dialect(SCALAR_FORMS))
    outputs = [f"o{i}" for i in range(len(code.outputs))]
    body = [f"{name} = c{name}[i]" for name in code.inputs] + assignments(code)
    body += [f"{name}[i] = {text}" for name, text in zip(outputs, code.outputs, strict=True)]
    header = ", ".join([*(f"c{name}" for name in code.inputs), *outputs, *code.params])
    lines = ["for i in range(o0.size):", *(f" {line}" for line in body)]
    f = numba.njit(fastmath=True, error_model="numpy")(
        define(header, lines, vars(math) | {"np": np})
    )

    def prepare(inputs: Sequence[Array], outputs: Sequence[Array]) -> Callable[[], Sequence[Array]]:
        call = partial(f, *inputs, *outputs, *columns.params)
        call()
        return lambda: call() or outputs

    return at_two_sizes("numba", columns, code, prepare)


def jax(columns: Points) -> dict[str, Contender]:
    import jax

    code = compiled(columns, Dialect(ARRAY_FORMS))
    f = jax.jit(on_arrays(code, jax.numpy, jax.scipy.special))

    def prepare(inputs: Sequence[Array], _: object) -> Callable[[], Sequence[Array]]:
        arguments = [jax.numpy.array(each) for each in (*inputs, *columns.params)]
        call = partial(f.lower(*arguments).compile(), *arguments)
        return lambda: [result.block_until_ready() for result in call()]

    return at_two_sizes("JAX", columns, code, prepare)
