"""Writes src/math/special_coefficients.rs and src/graph/builtins/fitted.rs.

Needs mpmath and rustfmt, and takes a few minutes.
"""

import subprocess
import textwrap

from generate import BITS, OUTPUT, literals, solve, split_item, split_value
from mpmath import fdot, log, mpf
from remez import Problem, Sample, grid
from special_targets import ERFCX_FALL, LOGARITHMIC, POLYNOMIALS, RATIOS, SERIES, SPLITS, Series
from targets import Split, Table

HEADER = """\
//! Written by tools/coefficients/generate_special.py: do not edit.
//!
//! Coefficients run from the lowest power up. The comments give each fit's weighted error, in units
//! of 2^-53 and of 2^-24.

#![allow(clippy::approx_constant)]

use super::polynomial::Split;
use super::series::{Polynomial, Ratio, Series};
"""
# They let Horner's rule add a coefficient exactly to a product that is 64 times as large.
SPARE_BITS = (6, 6)


class LogarithmicProblem(Problem):
    """The coefficients alternate between those of `p` and of `q` in `p(u) - log(u)*q(u)`."""

    def basis(self, u: mpf) -> list[mpf]:
        factors = 1, -log(u)
        return [u ** (j // 2) * factors[j % 2] for j in range(self.terms)]

    def errors(self, solution: list[mpf]) -> list[mpf]:
        return [s.weight * (fdot(solution, self.basis(s.x)) - s.target) for s in self.samples]

    def equation(self, s: Sample, guess: list[mpf]) -> list[mpf]:
        return [s.weight * term for term in (*self.basis(s.x), s.target)]


def solve_logarithmic(table: Table, precision: int) -> tuple[str, str, float]:
    points = grid(*table.ends[precision], table.crowding)
    samples = [Sample(u, table.target(u), table.weight(u)) for u in points]
    problem = LogarithmicProblem(samples, table.terms[precision], 0)
    solution = problem.solve(BITS[precision])
    worst = max(map(abs, problem.errors(solution))) * 2 ** BITS[precision]
    return literals(solution[::2]), literals(solution[1::2]), float(worst)


def polynomial(fits: list[tuple[str, str, float]], part: int) -> str:
    return f"Polynomial {{ double: &{fits[0][part]}, float: &{fits[1][part]} }}"


def item(table: Table, fits: list[tuple[str, str, float]], kind: str, value: str) -> str:
    worst = ", ".join(f"{error:.3f}" for _, _, error in fits)
    doc = f"/// {table.doc}\n/// Errors: {worst}.\n"
    return f"{doc}pub(super) const {table.name}: {kind} = {value};\n"


def solve_both(table: Table) -> list[tuple[str, str, float]]:
    return [solve(table, i, table.terms[i], table.poles[i]) for i in range(2)]


def series_item(series: Series) -> str:
    tail = series.tail()
    fits = solve_both(tail)
    cancelling = series.cancelling()
    head = ", ".join(
        split_value(
            Split("", "", series.coefficient(k), 2, SPARE_BITS if k < cancelling else (0, 0))
        )
        for k in range(series.head)
    )
    fields = f"head: &[{head}], cancelling: {cancelling}, tail: {polynomial(fits, 0)}"
    return item(tail, fits, "Series", f"Series {{ {fields} }}")


def polynomial_item(table: Table) -> str:
    fits = solve_both(table)
    return item(table, fits, "Polynomial", polynomial(fits, 0))


def ratio_item(table: Table) -> str:
    fits = solve_both(table)
    fields = f"top: {polynomial(fits, 0)}, bottom: {polynomial(fits, 1)}"
    return item(table, fits, "Ratio", f"Ratio {{ {fields} }}")


def logarithmic_item(table: Table) -> str:
    fits = [solve_logarithmic(table, i) for i in range(2)]
    return item(table, fits, "[Polynomial; 2]", f"[{polynomial(fits, 0)}, {polynomial(fits, 1)}]")


def formula_file(table: Table) -> str:
    """A macro, so that `concat!` can take the text."""

    def horner(row: str) -> str:
        terms = row.strip("[]").split(", ")
        return "(" + " + u*(".join(terms) + ")" * len(terms)

    top, bottom, error = solve(table, 0, table.terms[0], table.poles[0])
    text = textwrap.fill(f'"{horner(top)}/{horner(bottom)}"', 92, break_on_hyphens=False)
    body = textwrap.indent(text, " " * 8)
    return (
        f"{HEADER.splitlines()[0]}\n\n/// {table.doc}\n/// Error: {error:.3f}, in units of 2^-53.\n"
        f"macro_rules! {table.name} {{\n    () => {{\n{body}\n    }};\n}}\n"
        f"pub(super) use {table.name};\n"
    )


def main() -> None:
    items = [HEADER, *map(split_item, SPLITS), *map(series_item, SERIES)]
    items += [*map(polynomial_item, POLYNOMIALS), *map(ratio_item, RATIOS)]
    output = OUTPUT.with_name("special_coefficients.rs")
    output.write_text("\n".join([*items, *map(logarithmic_item, LOGARITHMIC)]), encoding="utf-8")
    subprocess.run(["rustfmt", "--edition=2024", output], check=True)
    formulas = OUTPUT.parents[1] / "graph/builtins/fitted.rs"
    formulas.write_text(formula_file(ERFCX_FALL), encoding="utf-8")


if __name__ == "__main__":
    main()
