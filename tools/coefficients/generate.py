"""Writes src/math/coefficients.rs. Needs mpmath and rustfmt, and takes about a minute."""

import subprocess
from functools import cache
from pathlib import Path

from mpmath import mpf, nint, pi, workprec
from remez import Problem, Sample, grid, rounded
from targets import ERFC_SLOPE, SPLITS, TABLES, Split, Table

OUTPUT = Path(__file__).parents[2] / "src/math/coefficients.rs"
BITS = (53, 24)
VARIANTS = ("double", "float", "fast_double", "fast_float")
HEADER = """\
//! Written by tools/coefficients/generate.py: do not edit.
//!
//! Coefficients run from the lowest power up, and each literal reads back as the exact value. The
//! comments give each fit's error in the kernel's result, in units of 2^-53 or 2^-24.

#![allow(clippy::approx_constant)]

use super::polynomial::{Split, Table};
"""


def literals(values: list[mpf]) -> str:
    return "[" + ", ".join(repr(float(value)) for value in values) + "]"


@cache
def solve(table: Table, precision: int, terms: int, poles: int) -> tuple[str, str, float]:
    points = grid(*table.ends[precision], table.crowding)
    samples = [Sample(x, table.target(x), table.weight(x)) for x in points]
    problem = Problem(samples, terms, poles)
    solution = problem.solve(BITS[precision])
    top, bottom = problem.parts(solution)
    worst = max(map(abs, problem.errors(solution)))
    return literals(top), literals(bottom), float(worst * 2 ** BITS[precision])


def table_item(name: str, doc: str, rows: list[str]) -> str:
    fields = "".join(f"{variant}: &{row},\n" for variant, row in zip(VARIANTS, rows, strict=True))
    return f"/// {doc}\npub(super) const {name}: Table = Table {{\n{fields}}};\n"


def table_items(table: Table) -> str:
    fits = [solve(table, i % 2, table.terms[i], table.poles[i]) for i in range(len(VARIANTS))]
    worst = ", ".join(f"{error:.3f}" for _, _, error in fits)
    text = table_item(table.name, f"{table.doc}\n/// Errors: {worst}.", [f[0] for f in fits])
    if any(table.poles):
        doc = f"The denominator of [`{table.name}`]."
        text += "\n" + table_item(f"{table.name}_DIVISOR", doc, [f[1] for f in fits])
    return text


def split_value(split: Split) -> str:
    rows = []
    for bits, spare in zip(BITS, split.spare_bits, strict=True):
        parts = [rounded(split.value, bits - spare, split.direction)]
        while len(parts) < split.parts:
            parts.append(rounded(split.value - sum(parts), bits, split.direction))
        rows.append(literals(parts))
    return f"Split {{ double: {rows[0]}, float: {rows[1]} }}"


def split_item(split: Split) -> str:
    name = f"{split.name}: Split<{split.parts}>"
    return f"/// {split.doc}\npub(super) const {name} = {split_value(split)};\n"


def digits_item() -> str:
    rows = []
    for bits, count in zip(BITS, (25, 10), strict=True):
        with workprec(1500):
            rest, digits = 1 / (2 * pi), []
            for _ in range(count):
                digits.append(nint(rest))
                rest = (rest - digits[-1]) * 2 ** (bits - 3)
        rows.append(literals(digits))
    return (
        "/// The signed digits of `1/(2*pi)`, in base 2^50 and in base 2^21.\n"
        f"pub(super) const TURN_DIGITS: [&[f64]; 2] = [&{rows[0]}, &{rows[1]}];\n"
    )


def main() -> None:
    slope = f"/// About `sqrt(pi)`.\npub(super) const ERFC_SLOPE: f64 = {float(ERFC_SLOPE)!r};\n"
    items = [HEADER, *map(split_item, SPLITS), slope, digits_item(), *map(table_items, TABLES)]
    OUTPUT.write_text("\n".join(items), encoding="utf-8")
    subprocess.run(["rustfmt", "--edition=2024", OUTPUT], check=True)


if __name__ == "__main__":
    main()
