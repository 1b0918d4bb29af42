"""Programs as C functions that SciPy's integrators call without Python."""

import ctypes
from collections.abc import Sequence
from ctypes import CFUNCTYPE, POINTER, c_double, c_int, c_void_p
from typing import Any

from . import _c
from ._calls import Handle, c_array, check, make


def low_level_callable(program: Handle, params: Sequence[float]) -> Any:
    from scipy import LowLevelCallable

    numbers = c_array(c_double, params)
    prepared = Handle(make(_c.hx_prepared_new, program, *numbers), _c.hx_prepared_free)
    count = _c.hx_program_input_count(program)
    # SciPy cannot hear of an error, so a call now refuses a program with several outputs.
    if _c.hx_program_output_count(program) != 1:
        check(_c.hx_prepared_call, prepared, (c_double * count)(), count, c_double(), 1)
    # This form is told how many variables SciPy passes, and gives NaN for a wrong count.
    # It is made from the address, since ctypes would tie a cast, and its owner, to the library.
    address = ctypes.cast(_c.hx_prepared_value, c_void_p).value or 0
    function: Any = CFUNCTYPE(c_double, c_int, POINTER(c_double), c_void_p)(address)
    function.owner = prepared, program
    return LowLevelCallable(function, c_void_p(prepared.address))
