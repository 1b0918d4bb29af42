"""Writes the C API as ctypes declarations."""

from .header import NUMBERS, Api, Function, Type


def _type(api: Api, kind: Type) -> str:
    depth = len(kind.pointers)
    if depth == 0 and kind.base == "void":
        return "None"
    if kind.base == "char" and kind.pointers[-1:] == (True,):
        text, depth = "ct.c_char_p", depth - 1
    elif depth and (kind.base == "char" or not api.is_value(kind.base)):
        # Text that the caller must free stays an address, as a handle does.
        text, depth = "ct.c_void_p", depth - 1
    else:
        text = f"ct.{NUMBERS[kind.base][1]}" if kind.base in NUMBERS else kind.base
    text = "ct.POINTER(" * depth + text + ")" * depth
    return text if kind.length is None else f"{text} * {kind.length}"


def _signature(api: Api, function: Function) -> str:
    return ", ".join(_type(api, kind) for kind in [function.result, *function.arguments.values()])


def module(api: Api) -> str:
    lines = [
        '"""The C API. Generated from hotexpr.h by `./dev generate`: do not edit."""',
        "# fmt: off\n# ruff: noqa: E501\n",
        "import ctypes as ct\n\nfrom ._library import declare\n",
    ]
    lines += [f"{name} = {value}" for name, value in api.constants.items()]
    # Structs and callbacks may name each other, so the fields come last.
    lines += [f"\nclass {name}(ct.Structure):\n    pass\n" for name in api.structs]
    for name, callback in api.callbacks.items():
        lines.append(f"{name} = ct.CFUNCTYPE({_signature(api, callback)})")
    for name, members in api.structs.items():
        fields = ", ".join(f'("{member}", {_type(api, kind)})' for member, kind in members.items())
        lines.append(f"{name}._fields_ = [{fields}]")
    lines.append("")
    for name, function in api.functions.items():
        lines.append(f'{name} = declare("{name}", {_signature(api, function)})')
    return "\n".join(lines) + "\n"
