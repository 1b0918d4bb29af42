"""A program as a formula, as code in another language, or as a picture."""

from . import _c
from ._calls import Handle, c_text, check, make_text


def export(program: Handle, target: str, name: str, settings: dict[str, str | None]) -> str:
    options = Handle(_c.hx_export_options_new(), _c.hx_export_options_free)
    for option, value in settings.items():
        if value is not None:
            check(_c.hx_export_options_set, options, c_text(option), c_text(value))
    return make_text(_c.hx_program_export_with, program, c_text(target), c_text(name), options)
