"""Settings for compiling."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any

from . import _c
from ._calls import Handle, c_text, check
from .hosts import HostFunction
from .tables import Table


@dataclass(frozen=True, kw_only=True)
class Options:
    """Settings for a program and all that is made from it. None keeps the library's default."""

    dialect: str = "hotexpr"
    """The language of formulas: "hotexpr", "muparser", "fparser" or "glsl"."""
    fast_math: bool = False
    """Allows rewrites that change values, and math functions within 4 ULP."""
    max_isa: str | None = None
    """Caps the instruction set at "avx512", "avx2", "neon", "portable" or "none" (no code)."""
    device: str = "cpu"
    """Where calls on arrays run: "cpu", "cuda" or "opencl"."""
    max_text_bytes: int | None = None
    """The longest formula accepted."""
    max_operations: int | None = None
    """The most operations that a program may have."""
    max_iterations: int | None = None
    """The most turns that the loops of one point may take."""
    constants: Mapping[str, float] = field(default_factory=dict, hash=False)
    """Named values for every program."""
    functions: Mapping[str, Callable[..., Any] | HostFunction] = field(
        default_factory=dict, hash=False
    )
    """Python callables that formulas may call, by name."""
    tables: Mapping[str, Table] = field(default_factory=dict, hash=False)
    """Functions that interpolate data, by name."""
    modules: Mapping[str, str] = field(default_factory=dict, hash=False)
    """Texts of definitions, by name. Each may use the earlier ones, and all the rest."""
    threads: int = 1
    """The most threads that a call on many points may use."""

    def __post_init__(self) -> None:
        # The handle is made once, so a later change to the caller's mapping must not count.
        for name in ["constants", "functions", "tables", "modules"]:
            object.__setattr__(self, name, dict(getattr(self, name)))

    def __getstate__(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @cached_property
    def _handle(self) -> Handle:
        handle = Handle(_c.hx_options_new(), _c.hx_options_free)
        check(_c.hx_options_set_dialect, handle, c_text(self.dialect))
        check(_c.hx_options_set_device, handle, c_text(self.device))
        _c.hx_options_set_fast_math(handle, self.fast_math)
        _c.hx_options_set_threads(handle, max(self.threads, 1))
        if self.max_isa is not None:
            check(_c.hx_options_set_max_isa, handle, c_text(self.max_isa))
        if self.max_text_bytes is not None:
            _c.hx_options_set_max_text_bytes(handle, max(self.max_text_bytes, 0))
        if self.max_operations is not None:
            _c.hx_options_set_max_operations(handle, max(self.max_operations, 0))
        if self.max_iterations is not None:
            turns = int(min(max(self.max_iterations, 0), 2**64 - 1))
            _c.hx_options_set_max_iterations(handle, turns)
        for name, value in self.constants.items():
            check(_c.hx_options_set_constant, handle, c_text(name), float(value))
        for name, given in self.functions.items():
            function = given if isinstance(given, HostFunction) else HostFunction(given)
            function._add_to(handle, name)
        for name, table in self.tables.items():
            table._add_to(handle, name)
        for name, source in self.modules.items():
            check(_c.hx_options_add_module, handle, c_text(name), c_text(source))
        return handle


def c_options(options: Options | None) -> Handle | None:
    return None if options is None else options._handle
