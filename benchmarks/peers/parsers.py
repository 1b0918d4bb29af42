"""muParser and ExprTk, which evaluate one point a call."""

import ctypes
import functools
import json
import subprocess
from ctypes import c_char_p, c_double, c_size_t, c_void_p
from pathlib import Path

from .. import gcc, timing
from ..library import INTERPRETED_POINTS
from ..points import Points
from ..timing import Contender
from ..translate import Dialect, Translation

HERE = Path(__file__).parent
FORMS = {"number": "{}", "fabs": "abs({})", "powi": "({}^{})", "pow": "({}^{})", "!": "({} == 0)"}
MUPARSER = Dialect(
    FORMS | {"if": "({} ? {} : {})", "&": "({} && {})", "|": "({} || {})", "log": "ln({})"}
)
EXPRTK = Dialect(FORMS | {"if": "if({}, {}, {})", "fmod": "({} % {})"})
MUPARSER_LONGEST_TEXT = 19_000


def exprtk_folder() -> Path:
    """The crate exprtk_sys has the header."""
    command = ["cargo", "metadata", "--all-features", "--format-version=1"]
    packages = json.loads(subprocess.check_output(command, cwd=HERE / "fidget"))["packages"]
    manifest = next(each["manifest_path"] for each in packages if each["name"] == "exprtk_sys")
    return Path(manifest).parent / "cpp" / "exprtk"


@functools.cache
def shim(peer: str) -> ctypes.CDLL:
    flags = ["-xc++", "-O3", "-march=native", f"-D{peer.upper()}"]
    flags += [f"-I{exprtk_folder()}"] if peer == "exprtk" else []
    libraries = ["-lstdc++", *["-lmuparser"] * (peer == "muparser")]
    library = gcc.build(peer, (HERE / "parsers.cpp").read_text(), flags, libraries).library
    library.create.restype, library.time_compile.restype = c_void_p, c_double
    return library


def contenders(
    name: str, columns: Points, code: Translation, texts: list[str]
) -> dict[str, Contender]:
    library, rows = shim(name.lower()), Points(columns.workload, "double", "rows")
    names = [*code.inputs, *code.params, *code.statements]
    names += [f"o{i}" for i in range(len(code.outputs))]
    strings = [(c_char_p * (len(each) + 1))(*map(str.encode, each)) for each in (names, texts)]
    counts = map(c_size_t, (len(code.inputs), len(code.params), len(code.outputs)))
    handle = c_void_p(library.create(*strings, c_void_p(rows.params.buffer_info()[0]), *counts))
    if not handle:
        raise ValueError("refused")
    return {
        name: timing.over("time_kernel", library.point, handle, rows, INTERPRETED_POINTS),
        f"{name} compile": Contender(lambda n: library.time_compile(handle, c_size_t(n))),
    }


def statements(code: Translation, assign: str) -> list[str]:
    """The last output is the value of the text."""
    named = {name: value.code for name, value in code.statements.items()}
    named |= {f"o{i}": output for i, output in enumerate(code.outputs[:-1])}
    return [f"{name}{assign}{text}" for name, text in named.items()] + code.outputs[-1:]


def muparser(columns: Points) -> dict[str, Contender]:
    code, texts = Translation(columns.workload, MUPARSER), [""]
    for statement in statements(code, "="):
        if texts[-1] and len(texts[-1]) + len(statement) > MUPARSER_LONGEST_TEXT:
            texts.append("")
        texts[-1] += "," * bool(texts[-1]) + statement
    return contenders("muParser", columns, code, texts)


def exprtk(columns: Points) -> dict[str, Contender]:
    code = Translation(columns.workload, EXPRTK)
    return contenders("ExprTk", columns, code, [";".join(statements(code, ":="))])
