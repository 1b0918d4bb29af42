"""Other libraries that evaluate formulas given at run time, each under its best settings."""

import sys

from ..points import Points, Results, agree
from ..timing import Contender
from . import arrays, parsers, shapes, symbolic

# Each makes the contenders of one peer. That under the peer's own name gives values to check.
MAKERS = {
    "muParser": parsers.muparser,
    "ExprTk": parsers.exprtk,
    "NumPy": arrays.numpy,
    "numexpr": arrays.numexpr,
    "numba": arrays.numba,
    "JAX": arrays.jax,
    "SymEngine": symbolic.symengine,
    "symjit": symbolic.symjit,
    "fidget": shapes.fidget,
}


def contenders(
    columns: Points, reference: Results, tolerances: tuple[float, float]
) -> dict[str, Contender]:
    """Those of the peers that take the formula and agree on its values, in double or float."""
    entrants: dict[str, Contender] = {}
    for peer, make in MAKERS.items():
        try:
            made = make(columns)
            if not agree(made[peer].results(), reference, tolerances[peer == "fidget"]):
                raise ValueError("other values")
            entrants |= made
        except Exception as error:  # each peer refuses in its own way
            print(f"{peer} is left out of {columns.workload.name}: {error!r:.100}", file=sys.stderr)
    return entrants
