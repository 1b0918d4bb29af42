"""Settings for compiling."""

from dataclasses import dataclass

from . import _c
from ._calls import Handle, c_text, check


@dataclass(frozen=True, kw_only=True)
class Options:
    """Settings for a program and all that is made from it. None keeps the library's default."""

    fast_math: bool = False
    """Allows rewrites that change values, and math functions within 4 ULP."""
    max_isa: str | None = None
    """Caps the instruction set at "avx512", "avx2" or "portable"."""
    max_text_bytes: int | None = None
    """The longest formula accepted."""
    max_operations: int | None = None
    """The most operations that a program may have."""

    def _make_handle(self) -> Handle:
        handle = Handle(_c.hx_options_new(), _c.hx_options_free)
        _c.hx_options_set_fast_math(handle, self.fast_math)
        if self.max_isa is not None:
            check(_c.hx_options_set_max_isa, handle, c_text(self.max_isa))
        if self.max_text_bytes is not None:
            _c.hx_options_set_max_text_bytes(handle, max(self.max_text_bytes, 0))
        if self.max_operations is not None:
            _c.hx_options_set_max_operations(handle, max(self.max_operations, 0))
        return handle
