import itertools
import math
import pickle

import hotexpr
import numpy as np
import pytest
from hotexpr import Space
from scipy.stats import qmc


def unit_samples(sequence, dimension, count, seed=0):
    return Space.samples(sequence, np.zeros(dimension), np.ones(dimension), count, seed)


@pytest.mark.parametrize("dimension", [1, 7, 100, 101, 1000])
def test_sequences_are_scipys(dimension):
    sobol = qmc.Sobol(dimension, scramble=False).random(2048)
    assert np.array_equal(unit_samples("sobol", dimension, 2048).points(), sobol)
    halton = qmc.Halton(dimension, scramble=False).random(300)
    assert np.allclose(unit_samples("halton", dimension, 300).points(), halton, 1e-15, 0)


def test_far_sobol_points_are_scipys():
    engine = qmc.Sobol(40, scramble=False).fast_forward(2**22 + 12345)
    far = unit_samples("sobol", 40, 2**40).points(2**22 + 12345, 4)
    assert np.array_equal(far, engine.random(4))


def test_a_latin_hypercube_is_as_even_as_scipys():
    ours = [qmc.discrepancy(unit_samples("latin_hypercube", 3, 64, s).points()) for s in range(99)]
    theirs = [qmc.discrepancy(qmc.LatinHypercube(3, seed=s).random(64)) for s in range(99)]
    assert np.mean(ours) == pytest.approx(np.mean(theirs), rel=0.15)


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_grids_and_reductions(dtype):
    f = hotexpr.compile("a*sin(x)*cos(y); x - y", "x, y; a", hotexpr.Options(threads=2))
    x, y = np.arange(300, dtype=dtype), np.linspace(0, 1, 200, dtype=dtype)
    expected = f(*np.meshgrid(x, y, indexing="ij"), 2)
    grid = Space.product(Space.range(0, 1, 300), y)
    assert np.array_equal(hotexpr.sweep(f, grid, {"a": 2}, dtype), expected)
    assert np.array_equal(f(x[:, None], y, 2), expected)
    for points in [grid, [x[:, None], y]]:
        for summary, values in zip(hotexpr.reduce(f, points, [2], dtype), expected, strict=True):
            extremes = values.min(), values.max(), values.argmin(), values.argmax()
            assert summary == (math.fsum(values.flat), *extremes, np.count_nonzero(values))


def test_spaces():
    space = Space.union(Space.zip([1, 2], [3, 4]), Space.product([5], [6, 7]))
    kept = space.filter(hotexpr.compile("y > a", "x, y; a"), [3]).ordered("reverse")
    assert [list(point) for point in kept] == [[5, 7], [5, 6], [2, 4]]
    assert (kept.shape, kept.dimension, list(kept.part(1, 2)[-1])) == ((3,), 2, [2, 4])
    with pytest.raises(ValueError, match="count must be"):
        Space.range(0, 1, -1)
    with pytest.raises(hotexpr.Error, match="points to zip"):
        Space.zip([1], [1, 2])


def test_streams():
    f, rows, seen = hotexpr.compile("x + y"), np.arange(60_000.0).reshape(-1, 2), []
    assert hotexpr.stream(f, [rows, rows[:0], [1, 2]], seen.append) == 30_001
    assert np.array_equal(np.concatenate(seen)[:, 0], [*rows.sum(axis=1), 3])
    assert hotexpr.stream(f, itertools.repeat(rows), lambda _: 5) == 5
    with pytest.raises(ZeroDivisionError):
        hotexpr.stream(f, [rows], lambda _: 1 // 0)
    with pytest.raises(TypeError, match="rows of 2"):
        hotexpr.stream(f, [[1, 2, 3]], seen.append)


def test_parts_and_state():
    f = hotexpr.compile("p = x*y; s = x + 1", "x, y -> p, s")
    part, first = hotexpr.part(f, 1, 2)
    assert (pickle.loads(pickle.dumps(part)).outputs, first) == (("s",), 1)
    state = hotexpr.State(f)
    state["x"] = 2
    assert state["s"] == 3
    with pytest.raises(hotexpr.Error, match="'y' has no value"):
        state["p"]
    state[1] = 4
    assert state[0] == 8


def test_shapes():
    shape = hotexpr.compile("min(hypot(x, y) - r, 9 - x)", "x, y; r")
    x = np.linspace(-10, 10, 301)
    expected = np.sign(shape(x[:, None], x[:200], 3))
    assert np.array_equal(hotexpr.signs(shape, Space.product(x, x[:200]), [3]), expected)
    assert hotexpr.prune(shape, [0, 0], [1, 1], {"r": 3})(20, 0, 3) == 17
