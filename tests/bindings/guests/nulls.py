"""Calls every function of the header with NULL for its arrays and texts, with NULL handles and with
good ones. None may crash, and those that give a status must fail."""

import ctypes
import sys
from ctypes import byref, c_double, c_size_t, c_void_p
from pathlib import Path

from bindings.generator.header import parse

library = ctypes.CDLL(sys.argv[1])
header = (Path(__file__).parents[3] / "include/hotexpr.h").read_text()
api = parse(header)
OK, INTERNAL = 0, 12


def new(function, *arguments):
    handle = c_void_p()
    assert library[function](*arguments, byref(handle), None) == OK, function
    return handle


def made(function):
    (maker := library[function]).restype = c_void_p
    return c_void_p(maker())


program, one = new("hx_compile", b"a*x", b"x; a", None), c_size_t(1)
handles = {"hx_program": program} | {
    name: made(f"{name}_new") for name in ["hx_options", "hx_export_options"]
}
for name in ["hx_jit", "hx_jit_f32", "hx_batch", "hx_batch_f32", "hx_state", "hx_tape"]:
    handles[name] = new(f"{name}_new", program)
for name in ["hx_prepared", "hx_prepared_f32"]:
    handles[name] = new(f"{name}_new", program, byref(c_double(1)), one)
handles["hx_space"] = new("hx_space_values", byref(c_double(1)), one)
handles["hx_builder"] = new("hx_builder_new", b"x", None)
handles["hx_outline"] = new("hx_outline_new", b"x", None)
handles["hx_token_list"] = new("hx_token_list_new", b"x", None)
handles["hx_catalog"] = new("hx_catalog_new", None)
handles["hx_scatter"] = new("hx_scatter_new", program, byref(c_size_t(0)), one, one, False)


def argument(kind, known):
    if kind.pointers or kind.base in api.callbacks:
        return known.get(kind.base) if len(kind.pointers) == 1 else None
    return {"double": c_double, "float": ctypes.c_float}.get(kind.base, c_size_t)(1)


refusals = 0
for name, function in api.functions.items():
    for known in [{}] if name.endswith("_free") else [{}, handles]:
        status = library[name](*(argument(kind, known) for kind in function.arguments.values()))
        if function.arguments.get("error", function.result).pointers == (False, False):
            has_all = known and name in ["hx_state_set_at", "hx_state_f32_set_at"]
            assert status != INTERNAL and (status != OK or has_all), (name, status)
            refusals += status != OK
assert refusals > len(api.functions), refusals
