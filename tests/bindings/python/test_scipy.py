"""SciPy's solvers take programs and their derivatives as they are."""

import inspect

import hotexpr
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, linalg, optimize, sparse

MATRIX = np.array([[-1.0, 40.0], [0.5, -90.0]])
LINEAR = "dy = [-y[0] + k[0]*y[1], y[0]/2 - k[1]*y[1]]"
TIGHT = {"rtol": 1e-8, "atol": 1e-11}


@pytest.mark.parametrize("vectorized", [False, True])
@pytest.mark.parametrize("method", ["RK45", "Radau", "BDF", "LSODA"])
@pytest.mark.parametrize("args", [None, (40, 90), ([40, 90],), (np.array([40.0, 90.0]),)])
def test_solve_ivp(args, method, vectorized):
    defaults = "[40, 90]" if args is None else "[0, 0]"
    f = hotexpr.compile(LINEAR, f"t, y[2]; k[2] = {defaults} -> dy[2]")
    settings = TIGHT | ({} if method == "RK45" or vectorized else {"jac": f.jacobian("y")})
    found = integrate.solve_ivp(
        f, (0, 1), [1, 2], method, args=args, vectorized=vectorized, **settings
    )
    assert_allclose(found.y[:, -1], linalg.expm(MATRIX) @ [1, 2], rtol=1e-6)


def test_one_state_and_an_event():
    f, half = (hotexpr.compile(text, "t, y[1]; k") for text in ["dy = -k*y", "y[0] - 0.5"])
    settings = {"args": (2,), "events": half, "jac": f.jacobian("y")}
    found = integrate.solve_ivp(f, (0, 1), [1], "Radau", **settings, **TIGHT)
    assert_allclose(found.t_events[0], np.log(2) / 2, rtol=1e-6)


def test_a_large_sparse_system():
    n = 100
    text = f"dy = [y[(j + 1) % {n}] - 2*y[j] + y[(j + {n - 1}) % {n}] for j in range({n})]"
    f = hotexpr.compile(text, f"t, y[{n}]")
    entries, pattern = f.sparse_jacobian("y", "csc")

    def jacobian(t, y):
        return sparse.csc_array((entries(t, y), pattern.indices, pattern.indptr), pattern.shape)

    wave = np.sin(2 * np.pi * np.arange(n) / n)
    expected = wave * np.exp(50 * (2 * np.cos(2 * np.pi / n) - 2))
    for settings in {"jac": jacobian}, {"jac_sparsity": jacobian(0, wave), "vectorized": True}:
        found = integrate.solve_ivp(f, (0, 50), wave, "BDF", **settings, **TIGHT)
        assert_allclose(found.y[:, -1], expected, atol=1e-6)


def test_odeint_and_a_complex_system():
    f = hotexpr.compile(LINEAR, "y[2], t; k[2]")
    found = integrate.odeint(f, [1, 2], [0, 1], ([40, 90],), f.jacobian("y"))
    assert_allclose(found[-1], linalg.expm(MATRIX) @ [1, 2], rtol=1e-5)
    spin = hotexpr.compile_complex("d = -i*w*reverse(y)", "t, y[2]; w")
    found = integrate.solve_ivp(spin, (0, 1), [1 + 0j, 0], args=(2,), **TIGHT)
    assert_allclose(found.y[:, -1], [np.cos(2), -1j * np.sin(2)], rtol=1e-6)


@pytest.mark.parametrize("count", [3, 40])
@pytest.mark.parametrize("settings", [{}, {"method": "trf"}, {"bounds": (0, 9), "sigma": True}])
@pytest.mark.parametrize(
    ("text", "params", "names"),
    [("a*exp(-b*x) + c", "a, b, c", "a, b, c"), ("p[0]*exp(-p[1]*x) + p[2]", "p[3]", "p")],
)
def test_curve_fit(text, params, names, settings, count):
    f, x = hotexpr.compile(text, f"x; {params}"), np.linspace(0, 3, count)
    y = 2 * np.exp(-1.5 * x) + 0.5 + np.random.default_rng(1).normal(0, 0.01, count)
    settings = settings | {"sigma": 1 + x if "sigma" in settings else None, "absolute_sigma": True}
    ours = optimize.curve_fit(f, x, y, [1, 1, 1], jac=f.jacobian(names), **settings)
    theirs = optimize.curve_fit(
        lambda x, a, b, c: a * np.exp(-b * x) + c, x, y, [1, 1, 1], **settings
    )
    for found, expected in zip(ours, theirs, strict=True):
        assert_allclose(found, expected, rtol=1e-4)


def test_curve_fit_with_two_inputs_one_parameter_or_no_guess():
    x = np.random.default_rng(1).random((2, 9))
    plane = hotexpr.compile("a*x[0] + lambda*x[1]", "x[2]; a, lambda = 1")
    assert str(inspect.signature(plane)) == "(x, a, lambda_=1.0, *, out=None)"
    found, _ = optimize.curve_fit(plane, x, [2, 3] @ x, jac=plane.jacobian("a, lambda"))
    assert_allclose(found, [2, 3])
    for text, params, method in [("a*x", "a", "lm"), ("a[0]*x", "a[1]", "trf")]:
        line = hotexpr.compile(text, f"x; {params}")
        found, _ = optimize.curve_fit(line, x[0], 2 * x[0], jac=line.jacobian("a"), method=method)
        assert_allclose(found, [2])


def test_every_program_has_a_signature():
    line = hotexpr.compile("p[0]*x + p[1] + p[2]*x^2 + c", "x; p[3], c = 0").bind({"p[1]": 1})
    assert str(inspect.signature(line)) == "(x, p_0, p_2, /, c=0.0, *, out=None)"
    x = np.arange(5.0)
    found, _ = optimize.curve_fit(line, x, 2 * x + 4 + 3 * x**2)
    assert_allclose(found, [2, 3, 3])
    assert str(inspect.signature(hotexpr.compile("lambda + lambda_"))) == (
        "(lambda__, /, lambda_, *, out=None)"
    )
    wave = hotexpr.compile_complex("a*u[0]*q[0]", "u[2]; a = 2, q[]")
    assert str(inspect.signature(wave)) == "(u, a=2.0, *, q)"


def test_derivatives_by_parameters_still_unpack():
    x = np.arange(2.0)
    jacobian = hotexpr.compile("a*x + b", "x; a, b").jacobian("a, b")
    for call in jacobian, jacobian.checked:
        by_a, by_b = call(x, 5, 7)
        assert (list(by_a), list(by_b)) == ([0, 1], [1, 1])
        assert call(3, 5, 7) == (3, 1)
        assert np.asarray(call(x + 2, 5, 7)).tolist() == [[2, 1], [3, 1]]


def test_minimize_root_and_least_squares():
    text = "sum([100*(x[j + 1] - x[j]^2)^2 + (1 - x[j])^2 for j in range(4)])"
    f, start = hotexpr.compile(text, "x[5]"), np.array([1.3, 0.7, 0.8, 1.9, 1.2])
    assert_allclose(f.jacobian()(start), optimize.rosen_der(start))
    assert_allclose(f.hessian()(start), optimize.rosen_hess(start))
    both = f.value_and_gradient()
    found = optimize.minimize(
        both, start, jac=True, hess=f.hessian(), method="trust-exact", tol=1e-9
    )
    assert_allclose(found.x, 1)
    residuals = hotexpr.compile("r = [x[0]*x[1] - c, x[0] - 2]", "x[2]; c")
    for solve in optimize.root, optimize.least_squares:
        assert_allclose(solve(residuals, [1, 1], args=(6,), jac=residuals.jacobian()).x, [2, 3])
