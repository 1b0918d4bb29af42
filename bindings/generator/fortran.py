"""Writes the C API as Fortran interfaces, expands the templates, and writes the facade."""

import re
import textwrap
from pathlib import Path

import fypp

from .header import NUMBERS, Api, Function, Type


def _wrapped(statement: str, indent: str = "") -> str:
    lines = textwrap.wrap(statement, 98, initial_indent=indent, subsequent_indent=indent + "    ")
    return " &\n".join(lines) + "\n"


def _type(api: Api, kind: Type) -> str:
    if kind.pointers:
        return "type(c_ptr)"
    if kind.base in api.callbacks:
        return "type(c_funptr)"
    return NUMBERS[kind.base][0] if kind.base in NUMBERS else f"type({kind.base})"


def _argument(api: Api, name: str, kind: Type) -> str:
    """Handles and text go as addresses, which may be NULL; other pointers go by reference."""
    is_address = len(kind.pointers) == 1 and (kind.base == "char" or not api.is_value(kind.base))
    if not kind.pointers or is_address:
        return f"{_type(api, kind)}, value :: {name}"
    target = Type(kind.base, kind.pointers[1:])
    if kind.pointers[0]:
        return f"{_type(api, target)}, intent(in) :: {name}(*)"
    if target.pointers or kind.base in api.callbacks:
        return f"{_type(api, target)}, intent(out) :: {name}"
    return f"{_type(api, target)}, intent(inout) :: {name}(*)"


def _interface(api: Api, name: str, function: Function, binding: str) -> str:
    word = "subroutine" if function.result == Type("void") else "function"
    body = ["import", *(_argument(api, *argument) for argument in function.arguments.items())]
    if word == "function":
        body.append(f"{_type(api, function.result)} :: c_{name}")
    head = _wrapped(f"{word} c_{name}({', '.join(function.arguments)}) {binding}", "    ")
    return head + "".join(f"      {line}\n" for line in body) + f"    end {word}\n"


def _types(api: Api) -> str:
    text = "!> The constants and structs of the C API.\nmodule hotexpr_types\n"
    text += "  use, intrinsic :: iso_c_binding\n  implicit none\n  private\n"
    text += _wrapped(f"public :: {', '.join([*api.constants, *api.structs])}", "  ") + "\n"
    for name, value in api.constants.items():
        text += f"  integer(c_int32_t), parameter :: {name} = {value}\n"
    for name, members in api.structs.items():
        text += f"\n  type, bind(c) :: {name}\n"
        for member, kind in members.items():
            text += (
                f"    {_type(api, kind)} :: {member}{f'({kind.length})' if kind.length else ''}\n"
            )
        text += "  end type\n"
    return text + "end module\n"


def _functions(api: Api) -> str:
    text = "!> The functions and callbacks of the C API, each as c_NAME.\nmodule hotexpr_c\n"
    text += "  use, intrinsic :: iso_c_binding\n  use hotexpr_types\n  implicit none\n"
    text += "\n  abstract interface\n"
    text += "\n".join(_interface(api, *callback, "bind(c)") for callback in api.callbacks.items())
    text += "  end interface\n\n  interface\n"
    text += "\n".join(
        _interface(api, name, function, f"bind(c,name='{name}')")
        for name, function in api.functions.items()
    )
    return text + "  end interface\nend module\n"


def _facade(sources: list[str]) -> str:
    """Each public name that starts with hx_ is for users."""
    text = "!> Formulas typed at run time, as native and SIMD machine code.\nmodule hotexpr\n"
    for source in sources:
        lists = re.findall(r"^  public :: (.*)", source.replace("&\n", ""), flags=re.MULTILINE)
        names = re.findall(r"\bhx_\w+|\w+\(\S+?\)", " ".join(lists), flags=re.IGNORECASE)
        if names:
            module = re.findall(r"^module (\w+)", source, flags=re.MULTILINE)[0]
            text += _wrapped(f"use {module}, only: {', '.join(names)}", "  ")
    return text + "  implicit none\nend module\n"


def files(api: Api, folder: Path) -> dict[str, str]:
    """The text of each generated file of `folder`/src."""
    made = {"hotexpr_types.f90": _types(api), "hotexpr_c.f90": _functions(api)}
    origins = dict.fromkeys(made, "hotexpr.h") | {"hotexpr.f90": "the other modules"}
    for template in sorted(folder.glob("templates/hotexpr_*.fypp")):
        options = fypp.FyppOptions()
        options.includes = [str(template.parent)]
        made[f"{template.stem}.f90"] = fypp.Fypp(options).process_file(str(template))
        origins[f"{template.stem}.f90"] = f"templates/{template.name}"
    sources = {path.name: path.read_text() for path in folder.glob("src/hotexpr_*.f90")} | made
    made["hotexpr.f90"] = _facade([sources[name] for name in sorted(sources)])
    return {
        name: f"! Generated from {origins[name]} by `./dev generate`: do not edit.\n{text}"
        for name, text in made.items()
    }
