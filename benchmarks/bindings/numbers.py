"""Complex batches beside NumPy, and what checking a batch costs."""

import functools
from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np

from .. import report
from .loops import GYROID
from .models import COUNT, nanoseconds

# Each in the language, then for NumPy.
COMPLEX: dict[str, tuple[str, Callable[[Any], Any]]] = {
    "rational": (
        "(z^3 - 2*z + 1)/(z^2 + 3*i*z + 2)",
        lambda z: (z * z * z - 2 * z + 1) / (z * z + 3j * z + 2),
    ),
    "with exp": ("exp(i*z)/(1 + z^2)", lambda z: np.exp(1j * z) / (1 + z * z)),
}
CHECKED = {
    "sphere": "sqrt(x^2 + y^2 + z^2) - 1",
    "gyroid": GYROID,
    "guarded": "if(x > y, exp(-1/(1 + z^2)), log(5 + x)/(3 + y))",
}


def compare_complex(hotexpr: ModuleType) -> None:
    rows = []
    for name, (text, peer) in COMPLEX.items():
        f = hotexpr.compile_complex(text)
        for count in (COUNT, 16 * COUNT):
            z = np.random.default_rng(1).uniform(-2, 2, 2 * count).view(complex)
            np.testing.assert_allclose(f(z), peer(z), rtol=1e-11)
            calls = {"ours": functools.partial(f, z), "NumPy": functools.partial(peer, z)}
            ours, theirs = nanoseconds(calls, count)
            rows.append(
                [
                    f"{name}, {count:,}",
                    *map(report.figure, (ours, theirs)),
                    report.ratio(theirs / ours),
                ]
            )
    report.note(f"Complex double, with a new result each call, beside NumPy {np.__version__}.")
    report.table(["ns a point", "hotexpr", "NumPy", "our speed"], rows)


def compare_checked(hotexpr: ModuleType) -> None:
    point, rows = np.random.default_rng(1).uniform(-2, 2, (3, 4 * COUNT)), []
    for name, text in CHECKED.items():
        f = hotexpr.compile(text)
        np.testing.assert_array_equal(f.checked(*point), f(*point))
        calls = {
            "plain": functools.partial(f, *point),
            "checked": functools.partial(f.checked, *point),
        }
        plain, checked = nanoseconds(calls, 4 * COUNT)
        rows.append([name, *map(report.figure, (plain, checked)), report.ratio(checked / plain)])
    report.table(["ns a point", "batch", "checked batch", "cost"], rows)
