"""Pruning, and the signs of a shape over a grid."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from . import _c, labels
from ._calls import check, make
from .program import Program
from .spaces import Array, Params, Space, c_numbers, c_params
from .sweeps import twin_suffix


def prune(program: Program, lower: ArrayLike, upper: ArrayLike, params: Params = ()) -> Program:
    """The program without the sides of `min`, `max` and branches that intervals rule out, for
    these parameters and while the inputs stay between two corners."""
    labels.check_order("lower", lower, program.inputs)
    labels.check_order("upper", upper, program.inputs)
    corners = *c_numbers("lower", lower), *c_numbers("upper", upper)
    numbers, arrays = c_params(program, params)
    # The result shares this handle's arrays, so no call may borrow it later.
    own = program._handle.own_copy(arrays)
    try:
        address = make(_c.hx_program_prune, own, *corners, *numbers)
    finally:
        own.unbind()

    # A pickle prunes again, by when the caller may have reused its box and its parameters.
    def kept(value: Any) -> Any:
        return value if any(value is it for it in arrays.values()) else np.array(value)

    if isinstance(params, Mapping):
        params = {name: kept(value) for name, value in params.items()}
    else:
        params = [kept(value) for value in params]
    recipe = prune, (program, kept(lower), kept(upper), params)
    return program._like(address, recipe, program._results)


def signs(program: Program, grid: Space, params: Params = (), dtype: DTypeLike = float) -> Array:
    """The sign of the one output at each point, in `dtype`: -1, 1, or 0 for zero and NaN."""
    function = _c.hx_program_signs_f32_mixed if twin_suffix(dtype) else _c.hx_program_signs
    found = np.empty(len(grid), "i1")
    numbers, arrays = c_params(program, params)
    with program._handle.bound(arrays, np.dtype(dtype).char) as own:
        check(function, own, grid._handle, *numbers, *c_numbers("signs", found, np.int8))
    return found.reshape(grid.shape)
