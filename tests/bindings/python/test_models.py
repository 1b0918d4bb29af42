"""Defaults, arrays by name, constants, modules, tables and outlines."""

import pickle

import hotexpr
import numpy as np
import pytest
from scipy.interpolate import CubicSpline, RegularGridInterpolator


def test_defaults():
    f = hotexpr.compile("a*x + b", "x; a = 2, b")
    assert f.defaults == {"a": 2}
    assert (f(3, b=1), f(3, 5, 1), f(3, b=1, a=0)) == (7, 16, 1)
    with pytest.raises(TypeError, match="'b'"):
        f(3)


def test_an_array_by_name():
    f = hotexpr.compile("dot(u, p)", "u[2]; p[2] = [1, 10]")
    assert f(u=np.array([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]])).tolist() == [41, 52, 63]
    assert f(1, 2, p=(3, 4)) == 11
    for wrong in [1, [1, 2, 3]]:
        with pytest.raises(TypeError, match="sequence of 2"):
            f(u=wrong)


def test_constants_and_modules_are_pickled_with_the_program():
    constants = {"c": 3}
    options = hotexpr.Options(
        constants=constants,
        tables={"t": hotexpr.Table([0, 1], [0, 2])},
        modules={"m": "f(a) = c*t(a)"},
    )
    constants["c"] = 4
    f = hotexpr.compile("f(x)", options=options)
    assert f(0.5) == pickle.loads(pickle.dumps(f))(0.5) == 3
    assert hotexpr.outline("c*rho(y) + f(x)", options) == (("x", "y"), ("rho", "f"), ("rho",))
    with pytest.raises(hotexpr.Error, match="module 'm'"):
        hotexpr.compile("1", options=hotexpr.Options(modules={"m": "f(a) = b"}))


def interpolate(table, *point):
    call = f"t({', '.join('xyz'[: len(point)])})"
    return hotexpr.compile(call, options=hotexpr.Options(tables={"t": table}))(*point)


def test_tables_agree_with_numpy_and_scipy():
    rng = np.random.default_rng(1)
    x, y, z = (np.r_[0, np.sort(rng.random(count)), 1] for count in [500, 5, 3])
    values, point = np.asfortranarray(rng.random((502, 7, 5))), rng.random((3, 1000))
    line, wide = np.r_[values[:-1, 0, 0], values[0, 0, 0]], 3 * point[0] - 1
    for table, at, expected in [
        (hotexpr.Table(x, line, outside="clamp"), [wide], np.interp(wide, x, line)),
        (
            hotexpr.Table(x, line, interpolation="cubic"),
            point[:1],
            CubicSpline(x, line, bc_type="natural")(point[0]),
        ),
        (
            hotexpr.Table(x, line, interpolation="cubic", outside="periodic"),
            [wide],
            CubicSpline(x, line, bc_type="periodic")(wide),
        ),
        (
            hotexpr.Table(x, y, z, values),
            point,
            RegularGridInterpolator((x, y, z), values)(point.T),
        ),
    ]:
        np.testing.assert_allclose(interpolate(table, *at), expected, rtol=1e-9, atol=1e-9)


def test_bad_tables():
    with pytest.raises(TypeError, match="shapes"):
        hotexpr.Table([0, 1], [0, 1, 2], np.zeros((3, 2)))
    with pytest.raises(hotexpr.Error, match="unsorted"):
        interpolate(hotexpr.Table([1, 0], [0, 1]), 0.5)
