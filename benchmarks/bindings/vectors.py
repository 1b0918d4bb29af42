"""Calls from a vector to a vector, alone and inside SciPy's solvers, beside NumPy."""

import functools
from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np
from scipy import integrate, optimize

from .. import report
from .loops import Table
from .models import nanoseconds

Function = Callable[..., Any]


def ring(y: Table) -> Table:
    """With two states repeated before and one after. Slices of it are quicker than `numpy.roll`."""
    return np.concatenate((y[-2:], y, y[:1]))


def fisher(t: float, y: Table, a: float) -> Table:
    u = ring(y)
    return a * (u[3:] - 2 * y + u[1:-2]) + y * (1 - y)


def fisher_by_roll(t: float, y: Table, a: float) -> Table:
    return a * (np.roll(y, -1) - 2 * y + np.roll(y, 1)) + y * (1 - y)


def lorenz96(t: float, y: Table, a: float) -> Table:
    u = ring(y)
    return (u[3:] - u[:-3]) * u[1:-2] - y + a


def kuramoto(t: float, y: Table, a: float) -> Table:
    u = ring(y)
    rates: Table = 1 + a * (np.sin(u[3:] - y) + np.sin(u[1:-2] - y))
    return rates


# One state's rate in the language, then all of them for NumPy.
SYSTEMS = {
    "Fisher": ("a*(y[at(j + 1)] - 2*y[j] + y[at(j - 1)]) + y[j]*(1 - y[j])", fisher),
    "Lorenz 96": ("(y[at(j + 1)] - y[at(j - 2)])*y[at(j - 1)] - y[j] + a", lorenz96),
    "Kuramoto": ("1 + a*(sin(y[at(j + 1)] - y[j]) + sin(y[at(j - 1)] - y[j]))", kuramoto),
}


def system(hotexpr: ModuleType, name: str, n: int) -> Function:
    text = f"at(j) = (j + {n}) % {n}; dy = [{SYSTEMS[name][0]} for j in range({n})]"
    program: Function = hotexpr.compile(text, f"t, y[{n}]; a -> dy[{n}]")
    return program


def row(title: str, ours: Function, theirs: Function, *given: object) -> list[str]:
    np.testing.assert_allclose(ours(*given), theirs(*given), rtol=1e-7, atol=1e-12)
    calls = {"ours": functools.partial(ours, *given), "NumPy": functools.partial(theirs, *given)}
    our_time, their_time = nanoseconds(calls, 1)
    figures = (report.figure(time / 1000) for time in (our_time, their_time))
    return [title, *figures, report.ratio(their_time / our_time)]


def solved(f: Function, start: Table) -> object:
    return integrate.solve_ivp(f, (0, 1), start, args=(8.0,)).y[:, -1]


def decay(x: Table, a: float, b: float, c: float) -> Table:
    return a * np.exp(-b * x) + c


def decay_jacobian(x: Table, a: float, b: float, c: float) -> Table:
    falling = np.exp(-b * x)
    return np.column_stack((falling, -a * x * falling, np.ones_like(x)))


def fitted(f: Function, jacobian: Function, x: Table, y: Table) -> object:
    return optimize.curve_fit(f, x, y, [1, 1, 1], jac=jacobian)[0]


def compare_with_numpy(hotexpr: ModuleType) -> None:
    rng, rows = np.random.default_rng(1), []
    for name, (_, peer) in SYSTEMS.items():
        for n in 20, 2000, 20_000:
            f = system(hotexpr, name, n)
            rows.append(row(f"{name}, {n:,} states", f, peer, 0.0, rng.random(n), 0.5))
    f = system(hotexpr, "Fisher", 2000)
    title = "Fisher, 2,000 states, beside numpy.roll"
    rows.append(row(title, f, fisher_by_roll, 0.0, rng.random(2000), 0.5))
    for points in 4, 16, 256:
        y = rng.random((2000, points))
        rows.append(row(f"Fisher, 2,000 states at {points} points", f, fisher, 0.0, y, 0.5))
    for n in 10, 10_000:
        f = hotexpr.compile("x*sum(q)", f"x; q[{n}]")
        rows.append(
            row(f"x*sum(q), {n:,} parameters", f, lambda x, q: x * q.sum(), 2.0, rng.random(n))
        )
    for n in 20, 2000:
        ours, theirs = (
            functools.partial(solved, f) for f in (system(hotexpr, "Lorenz 96", n), lorenz96)
        )
        rows.append(row(f"solve_ivp, Lorenz 96, {n:,} states", ours, theirs, rng.random(n)))
    f = hotexpr.compile("a*exp(-b*x) + c", "x; a, b, c")
    ours = functools.partial(fitted, f, f.jacobian("a, b, c"))
    theirs = functools.partial(fitted, decay, decay_jacobian)
    for n in 50, 50_000:
        x = np.linspace(0, 3, n)
        y = decay(x, 2, 1.5, 0.5) + rng.normal(0, 0.01, n)
        rows.append(row(f"curve_fit, {n:,} points", ours, theirs, x, y))
    report.note(f"Vectors, with a new result each call, beside NumPy {np.__version__}.")
    report.table(["µs a call", "hotexpr", "NumPy", "our speed"], rows)
