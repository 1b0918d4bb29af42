"""Pruning, and the signs of a shape over a grid."""

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from . import _c
from ._calls import check, make
from .program import Program
from .spaces import Array, Params, Space, c_numbers, c_params
from .sweeps import twin_suffix


def prune(program: Program, lower: ArrayLike, upper: ArrayLike, params: Params = ()) -> Program:
    """The program without the sides of `min`, `max` and branches that intervals rule out, for
    these parameters and while the inputs stay between two corners."""
    corners = *c_numbers("lower", lower), *c_numbers("upper", upper)
    arguments = program._handle, *corners, *c_params(program, params)
    recipe = prune, (program, lower, upper, params)
    return Program(make(_c.hx_program_prune, *arguments), recipe, program._results)


def signs(program: Program, grid: Space, params: Params = (), dtype: DTypeLike = float) -> Array:
    """The sign of the one output at each point, in `dtype`: -1, 1, or 0 for zero and NaN."""
    function = _c.hx_program_signs_f32_mixed if twin_suffix(dtype) else _c.hx_program_signs
    found = np.empty(len(grid), "i1")
    arrays = *c_params(program, params), *c_numbers("signs", found, np.int8)
    check(function, program._handle, grid._handle, *arrays)
    return found.reshape(grid.shape)
