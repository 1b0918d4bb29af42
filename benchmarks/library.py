"""hotexpr's C API, as contenders."""

import ctypes
import subprocess
from contextlib import ExitStack
from ctypes import byref, c_bool, c_char_p, c_size_t, c_void_p
from dataclasses import dataclass
from pathlib import Path

from . import gcc, timing
from .points import COUNT, Points
from .timing import Contender
from .workloads import Workload

INTERPRETED_POINTS = 256  # fewer, since a large formula takes long


class RefusedError(Exception):
    """The library returned an error."""


class ArrayView(ctypes.Structure):
    """An hx_array."""

    _fields_ = (("data", c_void_p), ("rank", c_size_t), ("shape", c_void_p), ("strides", c_void_p))


def load(path: Path | None) -> ctypes.CDLL:
    """Without a path, it builds the library first."""
    if not path:
        subprocess.run(["cargo", "build", "--release"], cwd=gcc.ROOT, check=True)
    return ctypes.CDLL(str((path or gcc.ROOT / "target/release/libhotexpr.so").resolve()))


@dataclass(frozen=True)
class Library:
    dll: ctypes.CDLL
    isa: str | None
    fast_math: bool

    def pointer(self, name: str, *args: object) -> c_void_p:
        function = self.dll[name]
        function.restype = c_void_p
        return c_void_p(function(*args))

    def text(self, name: str, *args: object) -> str:
        return ctypes.string_at(self.pointer(name, *args)).decode()

    def call(self, name: str, *args: object) -> None:
        error = c_void_p()
        if self.dll[name](*args, byref(error)):
            message = self.text("hx_error_message", error)
            self.dll.hx_error_free(error)
            raise RefusedError(message)


class Program(ExitStack):
    """A compiled workload. Leaving its `with` block frees it, and the engines made from it."""

    def __init__(
        self, library: Library, workload: Workload, function: c_void_p | None = None
    ) -> None:
        super().__init__()
        self.library, self.dll = library, library.dll
        self.options = library.pointer("hx_options_new")
        self.callback(self.dll.hx_options_free, self.options)
        self.dll.hx_options_set_fast_math(self.options, c_bool(library.fast_math))
        if library.isa:
            library.call("hx_options_set_max_isa", self.options, library.isa.encode())
        if function:
            library.call("hx_options_add_function", self.options, function)
        self.texts = c_char_p(workload.source.encode()), c_char_p(workload.signature.encode())
        self.program = self.new("program", *self.texts, self.options)

    def new(self, kind: str, *args: object) -> c_void_p:
        handle = c_void_p()
        name = "hx_compile" if kind == "program" else f"hx_{kind}_new"
        self.library.call(name, *args, byref(handle))
        self.callback(self.dll[f"hx_{kind}_free"], handle)
        return handle

    def engine(self) -> str:
        return self.library.text("hx_batch_engine", self.new("batch", self.program))

    def batch(self, columns: Points, count: int = COUNT) -> Contender:
        kind = "batch" if columns.code == "d" else "batch_f32"
        handle = self.new(kind, self.program)
        return timing.batch(self.dll[f"hx_{kind}_eval"], handle, columns, count)

    def strided(self, rows: Points) -> Contender:
        """The inputs are the fields of structs."""
        handle = self.new("batch", self.program)
        return timing.over("time_strided", self.dll.hx_batch_eval_strided, handle, rows, COUNT)

    def point(self, rows: Points) -> Contender:
        jit = self.new("jit", self.program)
        return timing.kernel(self.library.pointer("hx_jit_kernel", jit), rows)

    def checked_point(self, rows: Points) -> Contender:
        return timing.over(
            "time_eval", self.dll.hx_jit_call, self.new("jit", self.program), rows, COUNT
        )

    def prepared(self, rows: Points) -> Contender:
        params, count = rows.params.buffer_info()
        prepared = self.new("prepared", self.program, c_void_p(params), c_size_t(count))
        kernel = self.library.pointer("hx_prepared_kernel", prepared)
        return timing.kernel(kernel, rows, self.library.pointer("hx_prepared_context", prepared))

    def interpreter(self, rows: Points) -> Contender:
        return timing.over("time_eval", self.dll.hx_eval, self.program, rows, INTERPRETED_POINTS)

    def compilation(self, kind: str) -> Contender:
        """From the text to a "program", a "jit" or a "batch"."""
        program = self.dll.hx_compile, self.dll.hx_program_free, *self.texts, self.options
        engine = [
            self.dll[f"hx_{kind}_{v}"] if kind != "program" else None for v in ("new", "free")
        ]
        return Contender(timing.timed_loop("time_compile", *program, *engine))
