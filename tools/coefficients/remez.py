"""Weighted minimax fits by Remez's exchange on a grid, rounded to a floating-point format."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby

from mpmath import cospi, fdot, lu_solve, matrix, mp, mpf, polyval

mp.prec = 400
GRID_POINTS = 400
MAX_EXCHANGES = 40

Function = Callable[[mpf], mpf]


@dataclass(frozen=True)
class Sample:
    x: mpf
    target: mpf
    weight: mpf


def rounded(value: mpf, bits: int, direction: str = "n") -> mpf:
    return mpf(value, prec=bits, rounding=direction)


def evaluate(coefficients: list[mpf], x: mpf) -> mpf:
    return polyval(coefficients[::-1], x)


def grid(low: mpf, high: mpf, crowding: int) -> list[mpf]:
    """Chebyshev's nodes, which avoid the ends and the middle, crowded toward `low`."""
    nodes = ((1 - cospi((i + mpf(0.5)) / GRID_POINTS)) / 2 for i in range(GRID_POINTS))
    return [low + (high - low) * t / (crowding - (crowding - 1) * t) for t in nodes]


@dataclass(frozen=True)
class Problem:
    """A numerator of `terms` coefficients over a denominator of degree `poles` that starts at 1.

    A solution lists the numerator's coefficients, then the denominator's from the second on.
    """

    samples: list[Sample]
    terms: int
    poles: int

    def parts(self, solution: list[mpf]) -> tuple[list[mpf], list[mpf]]:
        return solution[: self.terms], [mpf(1), *solution[self.terms :]]

    def errors(self, solution: list[mpf]) -> list[mpf]:
        top, bottom = self.parts(solution)
        return [
            s.weight * (evaluate(top, s.x) / evaluate(bottom, s.x) - s.target) for s in self.samples
        ]

    def equation(self, s: Sample, guess: list[mpf]) -> list[mpf]:
        """The weighted error as a linear form in the solution, then its constant term."""
        scale = s.weight / abs(evaluate(self.parts(guess)[1], s.x))
        top = [scale * s.x**j for j in range(self.terms)]
        bottom = [-scale * s.target * s.x**j for j in range(1, self.poles + 1)]
        return [*top, *bottom, scale * s.target]

    def gram(self, guess: list[mpf]) -> matrix:
        columns = list(zip(*(self.equation(s, guess) for s in self.samples), strict=True))
        return matrix([[fdot(a, b) for b in columns] for a in columns[:-1]])

    def least_squares(self) -> list[mpf]:
        solution = [mpf(0)] * (self.terms + self.poles)
        for _ in range(4 if self.poles else 1):
            gram = self.gram(solution)
            solution = list(lu_solve(gram[:, : gram.rows], gram[:, gram.rows]))
        return solution

    def minimax(self) -> list[mpf]:
        solution = self.least_squares()
        height = mpf(0)
        for _ in range(MAX_EXCHANGES):
            error = self.errors(solution)
            if max(map(abs, error)) < abs(height) * 1.01:
                return solution
            peaks = alternating_peaks(error, len(solution) + 1)
            rows = [self.equation(self.samples[i], solution) for i in peaks]
            levelled = matrix([[*row[:-1], (-1) ** i] for i, row in enumerate(rows)])
            *solution, height = lu_solve(levelled, matrix([row[-1] for row in rows]))
        raise ArithmeticError("the exchange does not converge")

    def solve(self, bits: int) -> list[mpf]:
        """Rounds from the lowest power up, while the higher ones make up for each change."""
        solution = self.minimax()
        gram = self.gram(solution)
        degrees = [*range(self.terms), *range(1, self.poles + 1)]
        free = sorted(range(len(solution)), key=degrees.__getitem__)
        while free:
            fixed = free.pop(0)
            change = rounded(solution[fixed], bits) - solution[fixed]
            solution[fixed] = rounded(solution[fixed], bits)
            if free:
                rest = matrix([[gram[i, j] for j in free] for i in free])
                amends = lu_solve(rest, matrix([gram[i, fixed] for i in free]))
                for i, amend in zip(free, amends, strict=True):
                    solution[i] -= change * amend
        return solution


def alternating_peaks(error: list[mpf], count: int) -> list[int]:
    runs = groupby(range(len(error)), key=lambda i: error[i] > 0)
    peaks = [max(run, key=lambda i: abs(error[i])) for _, run in runs]
    while len(peaks) > count:
        peaks.pop(0 if abs(error[peaks[0]]) < abs(error[peaks[-1]]) else -1)
    return peaks
