"""`hotexpr.lambdify` against SymPy's own `lambdify` and `evalf`."""

import inspect
import math
import pickle
import random
import subprocess
import sys
from fractions import Fraction

import hotexpr
import numpy as np
import pandas as pd
import pytest
import sympy as sp
from numpy.testing import assert_allclose, assert_array_equal
from scipy import integrate, optimize
from scipy.sparse import csr_array
from sympy.abc import t, w, x, y, z
from sympy.codegen import cfunctions, numpy_nodes

UNARY = """sin cos tan sec csc cot asin acos atan acot asec acsc sinh cosh tanh sech csch coth asinh
    acosh atanh acoth asech acsch exp log sqrt cbrt Abs sign floor ceiling frac erf erfc erfinv
    gamma loggamma digamma trigamma factorial sinc Heaviside elliptic_k elliptic_e re im arg
    conjugate LambertW"""
TERMS = [
    *(getattr(sp, name)(x) for name in UNARY.split()),
    *(getattr(cfunctions, name)(x) for name in ["expm1", "log1p", "exp2", "log2", "log10"]),
    *(kind(order, x) for kind in (sp.besselj, sp.bessely) for order in (0, 1, 5)),
    *(kind(order, x) for kind in (sp.besseli, sp.besselk) for order in (-1, 0, 1)),
    sp.expand_func(sp.besselk(3, x)),
    numpy_nodes.logaddexp(x, y),
    *(kind(x, y) for kind in (sp.atan2, sp.Mod, sp.Max, sp.Min, sp.Pow, sp.KroneckerDelta)),
    *(x**power for power in (-3, -1, 7, 40, -sp.S.Half, sp.Rational(3, 2), 2.5)),
    cfunctions.hypot(x, y),
    cfunctions.fma(x, y, 3),
    sp.log(x, 3, evaluate=False),
    sp.Heaviside(x, y),
    sp.Max(x, y, 1),
    sp.floor(49 * x / 49 + sp.Rational(1, 3)),
    -3 * x / (7 * y**2),
    sp.Piecewise((x, x < y), (y, sp.Eq(x, y) | (x >= 2)), (-x, True)),
    sp.Piecewise((1, x > 0), (2, sp.Ne(y, 2))),
    sp.pi * x + sp.E * y + sp.EulerGamma + sp.Catalan * sp.GoldenRatio,
    x * sp.Rational(10**30 + 1, 3**60) + 10**20,
]
POINTS = [-3, -2.5, -1, -0.375, -0.0, 0.0, 0.625, 1, 2, 7.25]


def exact(expr, point):
    """SymPy's value: NaN if it is complex, and None if it has none, as at a pole."""
    try:
        values = {symbol: sp.Rational(value) for symbol, value in point.items()}
        value = expr.expand(func=True).subs(values).evalf(30)
    except (ValueError, ZeroDivisionError):
        return None
    if value.is_Number and value.is_finite:
        return float(value)
    return math.nan if value.is_finite and sp.im(value) != 0 else None


@pytest.mark.parametrize("expr", TERMS, ids=str)
def test_each_function_has_the_value_of_evalf(expr):
    f, compared = hotexpr.lambdify((x, y), expr), 0
    for a in POINTS:
        for b in (-2.5, 0.625, 2) if expr.has(y) else [0]:
            # IEEE 754 has a side of the cut for -0.
            if (wanted := exact(expr, {x: a, y: b})) is None or (a == 0 and expr.has(sp.atan2)):
                continue
            assert_allclose(f(a, b), wanted, rtol=2e-14, atol=1e-25, err_msg=f"at {a}, {b}")
            compared += 1
    assert compared >= 3


def test_values_that_must_be_exact():
    assert hotexpr.lambdify(x, sp.floor(x / 49))(49) == 1
    assert hotexpr.lambdify(x, sp.Rational(1, 3))(0) == 1 / 3
    assert list(hotexpr.lambdify(x, sp.factorial(x))(range(19))) == [
        *map(math.factorial, range(19))
    ]
    ends = hotexpr.lambdify(x, (sp.oo, -sp.oo, sp.nan, sp.zoo, sp.Integer(10) ** 400))(0)
    assert_array_equal(ends, [math.inf, -math.inf, math.nan, math.nan, math.inf])
    for expr in sp.Piecewise((1, x > 0)), sp.Heaviside(sp.log(x)), sp.im(sp.asin(2 * x)):
        assert math.isnan(hotexpr.lambdify(x, expr)(-1))
    error = hotexpr.lambdify(x, sp.pi / 3 + sp.E).double_double(0) - Fraction(
        str((sp.pi / 3 + sp.E).evalf(40))
    )
    assert abs(error) < 1e-29


def random_expression(rng, depth):
    def part():
        return random_expression(rng, depth - 1)

    def condition():
        compare = rng.choice([sp.Lt, sp.Le, sp.Gt, sp.Ge, sp.Ne])
        return compare(rng.choice([x, y, z]), rng.choice([x * y, y + z, sp.Rational(1, 3)]))

    if depth == 0:
        fraction = sp.Rational(rng.randint(-9, 9) or 1, rng.randint(1, 7))
        return rng.choice([x, y, z]) * rng.choice([1, -1, fraction, sp.pi, 0.3]) + rng.choice(
            [0, 1]
        )
    smooth = [sp.sin, sp.cos, sp.atan, sp.tanh, sp.erf, sp.sinc, sp.asinh, sp.acot]
    rough = [sp.Abs, sp.sign, sp.floor, sp.ceiling, sp.Heaviside]
    return rng.choice(
        [
            lambda: part() + part() - part(),
            lambda: part() * part(),
            lambda: part() / (2 + part() ** 2),
            lambda: (1 + part() ** 2) ** rng.choice([-2, -sp.S.Half, sp.Rational(2, 3), x / 4]),
            lambda: sp.log(1 + part() ** 2) * sp.exp(-(part() ** 2)),
            lambda: rng.choice(smooth)(part()),
            lambda: rng.choice(rough)(part() + x / 7, evaluate=False),
            lambda: rng.choice([sp.Max, sp.Min])(part(), part(), evaluate=False),
            lambda: sp.Mod(part() + y / 7, rng.choice([2, -1.5]), evaluate=False),
            lambda: sp.Piecewise(
                (part(), condition() & condition()), (part(), condition()), (part(), True)
            ),
        ]
    )()


@pytest.mark.parametrize("seed", range(60))
def test_random_expressions(seed):
    expr = random_expression(random.Random(seed), 3)
    points = np.random.default_rng(seed).uniform(-2, 2, (3, 200))
    ours = hotexpr.lambdify((x, y, z), expr)(*points)
    assert np.isfinite(ours).all()
    assert_allclose(ours, sp.lambdify((x, y, z), expr)(*points), rtol=1e-11, atol=1e-12)
    for at in range(2):
        point = dict(zip((x, y, z), (sp.Float(it, 40) for it in points[:, at]), strict=True))
        assert_allclose(ours[at], float(expr.xreplace(point).evalf(30)), rtol=1e-11, atol=1e-12)


def assert_same(ours, theirs):
    if isinstance(theirs, list | tuple):
        assert type(ours) is type(theirs)
        for pair in zip(ours, theirs, strict=True):
            assert_same(*pair)
    else:
        assert not isinstance(ours, list | tuple) and np.shape(ours) == np.shape(theirs)
        assert np.asarray(ours).dtype == np.asarray(theirs).dtype
        assert_allclose(ours, theirs, rtol=1e-15)


@pytest.mark.parametrize("values", [(2.0, 3.0), (np.arange(4.0), np.linspace(3, 0, 4))])
@pytest.mark.parametrize(
    "expr",
    [
        x + y,
        [x],
        (x,),
        [x, y],
        (x, y),
        sp.Tuple(x, [y, x * y]),
        [[x, y], [x * y], []],
        [[x, y]],
        ([x], (y, x), x, [sp.Matrix([y])]),
        sp.Matrix([x]),
        sp.Matrix([x, y]),
        sp.ImmutableMatrix([[x, y, x * y], [-x, -y, x + y]]),
        sp.Array([[[x, y]], [[-x, -y]]]),
        [sp.Matrix([[x, y]]), (x, [y])],
        x < y,
        [x, sp.Eq(x, 2) | ~(y > 1)],
    ],
    ids=str,
)
def test_results_have_sympys_shapes(expr, values):
    f = hotexpr.lambdify([x, y], expr)
    for call in f, f.checked, pickle.loads(pickle.dumps(f)):
        assert_same(call(*values), sp.lambdify([x, y], expr)(*values))


def test_results_are_broadcast_and_follow_the_precision():
    points = np.arange(3, dtype="f")
    found = hotexpr.lambdify(x, sp.Matrix([[x, 1]]))(points)
    assert found.dtype == "f" and found.tolist() == [[[0, 1, 2], [1, 1, 1]]]
    assert hotexpr.lambdify(x, 2)(points).tolist() == [2, 2, 2]
    assert hotexpr.lambdify([], [sp.sqrt(4), 0.5, Fraction(1, 4)])() == [2, 0.5, 0.25]


@pytest.mark.parametrize("kind", [sp.Xor, sp.Equivalent, sp.Nand, sp.Nor, sp.ITE])
def test_logic(kind):
    for expr in kind(x, y, z), sp.Implies(x, kind(x, y, z)):
        f = hotexpr.lambdify((x, y, z), expr)
        for bits in np.ndindex(2, 2, 2):
            truths = dict(zip((x, y, z), map(bool, bits), strict=True))
            assert f(*map(bool, bits)) == bool(expr.subs(truths))


A, U = sp.MatrixSymbol("A", 2, 2), sp.IndexedBase("u")
V, Q = sp.DeferredVector("v"), sp.Function("q")(t)
SQUARE = np.array([[1.0, 2.0], [3.0, 5.0]])


@pytest.mark.parametrize(
    ("args", "expr", "values"),
    [
        (x, 2 * x, [3.0]),
        ("x, y", x - y, [3.0, 1.0]),
        (["y", x], x - y, [3.0, 1.0]),
        (sp.Matrix([x, y]), x - y, [3.0, 1.0]),
        ({y: 1, x: 2}.keys(), x - y, [3.0, 1.0]),
        ([[x]], 2 * x, [[3.0]]),
        ([t, (x, y)], [t * y, -x], [2.0, [3.0, 5.0]]),
        ([(x, y)], x - y, [SQUARE]),
        ([sp.Matrix([x, y])], sp.Matrix([y, x]), [np.array([[1.0], [2.0]])]),
        ([[(w, x), (y, z)]], w * z - x * y, [SQUARE]),
        ((w, (x, (y, z))), w + 2 * x + 4 * y + 8 * z, [1.0, (2.0, (3.0, np.arange(2.0)))]),
        ([x, []], 2 * x, [3.0, np.array([])]),
        ([A, x], A[1, 0] * x, [SQUARE, 2.0]),
        (A, A * A.T + 2 * A, [SQUARE]),
        (U, U[0] - U[2], [np.array([1.0, 2.0, 4.0])]),
        ([U[1], U[0]], U[0] - U[1], [1.0, 4.0]),
        (V, V[0] - V[1], [[1.0, 4.0]]),
        *(
            ([t, array], t * array[at], [2.0, longer])
            for array in (U, V)
            for at in (0, 1)
            for longer in ([1.0, 4.0, 6.0], (1.0, 4.0, 6.0), np.arange(1.0, 4), np.eye(3) + 1)
        ),
        (U, 2 * U[0, 0], [SQUARE]),
        (U, U[1, 0] - U[0, 0], [SQUARE]),
        ([U, V], [U[0], V[0]], [np.arange(1.0, 4), np.arange(5.0, 7)]),
        ([U, (x, (y,))], U[0] * x - y, [np.arange(2.0, 4), (2.0, (3.0,))]),
        ([x, U], 2 * x, [3.0, np.ones(5)]),
        ([Q, Q.diff(t)], Q**2 - Q.diff(t), [3.0, 1.0]),
        (sp.Symbol("x", positive=True), 2 * x, [3.0]),
    ],
    ids=str,
)
def test_arguments_are_taken_as_sympy_takes_them(args, expr, values):
    f = hotexpr.lambdify(args, expr)
    for call in f, f.checked, pickle.loads(pickle.dumps(f)):
        assert_same(call(*values), sp.lambdify(args, expr)(*values))


def test_nested_arguments_are_checked_and_derivatives_keep_them():
    f = hotexpr.lambdify((w, (x, (y, z))), w * x * y * z)
    assert f(w=1, arg1=(2, (3, 4))) == 24
    assert list(f.jacobian("arg1")(1, (2, (3, 4)))) == [12, 8, 6]
    for wrong in (2, 3, 4), (2, (3,)), (2, 3), 2:
        with pytest.raises(TypeError, match="takes a sequence of 2"):
            f(1, wrong)


def test_a_longer_array_reaches_every_kind_of_call():
    f, longer = hotexpr.lambdify([t, U], t * U[0] ** 2), np.array([3.0, 5.0])
    for program in f, hotexpr.prune(f, [0, 0], [9, 9]):
        assert_same(program(u=longer, t=2), 18.0)
    assert_same(f(2, pd.Series(longer)), 18.0)
    assert f.double_double(2, longer) == 18
    assert_same(f.bind({t: 2})(longer), 18.0)
    assert_same(f.jacobian(t)(2, longer), 9.0)
    assert_same(f.jacobian([U[0]])(2, longer), np.array([12.0]))
    assert hotexpr.lambdify(U, U[1, 0])([[1, 2], [3, 4], [5, 6]]) == 3
    for derivative in f.jacobian(U), f.hessian(), f.value_and_gradient([t, U]).bind(t=2):
        with pytest.raises(TypeError, match=r"'u' has no shape.*shape="):
            derivative(**{"t": 2} if "t" in derivative.inputs else {}, u=longer)


@pytest.mark.parametrize("array", [[x], sp.IndexedBase("u", shape=1), sp.MatrixSymbol("B", 1, 1)])
def test_an_array_of_another_length_is_not_taken_for_points(array):
    f = hotexpr.lambdify([array], 2)
    for call in f, f.checked:
        with pytest.raises(TypeError, match="takes a sequence of 1"):
            call(np.array([1.0, 5.0]))
    with pytest.raises(TypeError, match="takes a sequence of 2"):
        hotexpr.lambdify(U, U[1])(np.ones(1))


DUMMIES = sp.Dummy("d"), sp.Dummy("d")
ODD, SHAPED = sp.Symbol(r"\alpha_{1}", positive=True), sp.IndexedBase("s", shape=2)
VARIABLES = [t, x, y, Q, *DUMMIES, ODD, SHAPED[0], SHAPED[1]]
ARGS, VALUES = [t, (x, (y, Q)), DUMMIES, ODD, SHAPED], [1, (2, (3, 4)), (5, 6), 7, [8, 9]]
PRODUCT = x * sp.Mul(*(symbol**power for power, symbol in enumerate(VARIABLES[1:], 1)))


@pytest.mark.parametrize(
    "by",
    [[x], [y, x], (Q, ODD), DUMMIES[::-1], sp.Matrix([x, ODD]), [SHAPED[1]], VARIABLES[1:]],
    ids=str,
)
@pytest.mark.parametrize("exprs", [[PRODUCT], [PRODUCT, x * ODD]], ids=["one", "two"])
def test_derivatives_by_symbols_are_sympys(exprs, by):
    def value(matrix):
        return np.array(matrix.xreplace(dict(zip(VARIABLES, range(1, 10), strict=True))), float)

    f, wanted = hotexpr.lambdify(ARGS, exprs), value(sp.Matrix(exprs).jacobian(list(by)))
    for jacobian in f.jacobian(by), pickle.loads(pickle.dumps(f.jacobian(by))):
        assert_same(jacobian(*VALUES), wanted)
    assert_same(pickle.loads(pickle.dumps(f)).value_and_gradient(by)(*VALUES)[1], wanted)
    entries, at = f.sparse_jacobian(by)
    assert_same(csr_array((entries(*VALUES), at.indices, at.indptr), at.shape).toarray(), wanted)
    assert_array_equal(f.dependencies(by).indices, at.indices)

    g, second = hotexpr.lambdify(ARGS, PRODUCT), value(sp.hessian(PRODUCT, list(by)))
    assert_same(g.hessian(by)(*VALUES), second)
    assert_allclose(g.sparse_hessian(by)[0](*VALUES), second[second != 0])


def test_symbols_serve_wherever_names_do():
    f = hotexpr.lambdify([t, (x, y), (w, z), SHAPED], [w * x * y + t, z * SHAPED[1]])
    point = 1, [2, 3], [4, 5], [6, 7]
    for by in x, sp.Symbol("x", real=True), "x", ["x"], "arg1[0]":
        assert f.jacobian(by)(*point).tolist() == [12, 0]
    for by in "x, y", "arg1", [x, "y"], (symbol for symbol in (x, y)):
        assert f.jacobian(by)(*point).tolist() == [[12, 8], [0, 0]]
    assert f.jacobian(SHAPED).jacobian(z)(*point).tolist() == [[0, 0], [0, 1]]
    assert f.jvp([x, y])(*point, [1, 10]) == [92, 0]
    assert f.vjp([x, z])(*point, [1, 10]).tolist() == [12, 70]
    for given in {w: 4, z: sp.Integer(5)}, {(z, w): (5, 4)}, {"w": 4, "z": 5}:
        assert f.bind(given).bind({SHAPED: [6, 7]})(1, [2, 3]) == [25, 35]
    assert f.substitute(t, "0")(*point[1:]) == [24, 35]
    g = hotexpr.lambdify([ODD, (x, y)], [ODD * y, x])
    assert g.export("c", form="ode", time=ODD) == g.export("c", form="ode", time="alpha_1")
    assert hotexpr.lambdify([(x, (y, z))], x * y * z).bind({z: 2})([3, 4]) == 24
    for stranger in ODD, [x, Q], sp.Dummy("x"), x + y:
        with pytest.raises(hotexpr.Error, match="not among the arguments"):
            f.jacobian(stranger)
    with pytest.raises(TypeError, match="not set"):
        f.jacobian({x, y})


def test_any_name_will_do():
    names = ["lambda", "lambda_", r"\alpha_{1}", "alpha_1", "x'", "x", "2", "", "a b;c", "u[0]"]
    names += ["pi", "e", "M_PI", "_e", "sin", "not", "out", "nan", "x\N{SUPERSCRIPT TWO}", "x2"]
    names += ["\N{MICRO SIGN}", "\N{GREEK SMALL LETTER MU}", "a\N{MIDDLE DOT}b", "#", "\0"]
    symbols = [*map(sp.Symbol, names), sp.Dummy("x"), sp.Dummy("x"), sp.Symbol("x", real=True)]
    f = hotexpr.lambdify(symbols, [*symbols, sp.pi, sp.E])
    assert f(*range(len(symbols))) == [*range(len(symbols)), math.pi, math.e]
    spelled = list(inspect.signature(f).parameters)[:-1]
    assert f(**{name: at for at, name in enumerate(spelled)})[:-2] == [*range(len(symbols))]
    assert {"lambda_", "alpha_1", "x", "pi", "e", "out", "x2"} <= {*spelled}
    assert (spelled.index("alpha_1"), spelled.index("x")) == (3, 5)


def test_shared_parts_stay_shared_and_depth_takes_no_stack():
    expr, value = x, 0.3
    for _ in range(3000):
        # Written out, this doubles in each round.
        expr = sp.Add(sp.sin(expr, evaluate=False), sp.cos(expr, evaluate=False), evaluate=False)
        value = math.sin(value) + math.cos(value)
    f = hotexpr.lambdify([x, U], expr)
    assert f.tape().operation_counts["sin"] == 3000
    assert f.checked(0.3, [0]) == pytest.approx(value, rel=1e-14)


@pytest.mark.parametrize(
    ("expr", "words"),
    [
        (sp.zeta(x), "'zeta'"),
        (sp.jn(2, x), "'jn'"),
        (sp.DiracDelta(x), "'DiracDelta'"),
        (sp.Function("sin")(x), "'sin'.*\n.*functions="),
        (sp.besselj(sp.S.Half, x), "'besselj'.*\n.*whole"),
        (sp.bessely(x, 2), "'bessely'.*\n.*whole"),
        (sp.besseli(2, x), "'besseli'.*\n.*expand_func"),
        (sp.LambertW(x, -1), "'LambertW'.*\n.*principal"),
        (sp.polygamma(200, x), "'polygamma'.*\n.*0 to 170"),
        (sp.elliptic_e(x, x), "'elliptic_e'"),
        (sp.Sum(x**y, (y, 1, 3)), "'Sum'.*\n.*doit"),
        (sp.Derivative(x**2, x), "'Derivative'.*\n.*doit"),
        (sp.Abs(x).diff(x), "'Derivative'.*\n.*real=True"),
        (x + sp.I, "'I'.*\n.*compile_complex"),
        (sp.zeros(0, 2), "empty matrix"),
        (x + y, "undefined variable 'y'"),
        (U[x], r"undefined variable 'u\[x\]'"),
    ],
    ids=str,
)
def test_what_is_lacking_is_refused_by_name(expr, words):
    with pytest.raises(hotexpr.Error, match=words):
        hotexpr.lambdify(x, expr)


def test_wrong_calls():
    with pytest.raises(hotexpr.Error, match="'x' is among the arguments twice"):
        hotexpr.lambdify([x, (y, x)], x)
    for arguments, words in [
        ((x, "x + 1"), "use hotexpr.compile"),
        ((x, {x: x}), "got dict"),
        (({x, y}, x), "not set"),
        ((sp.MatrixSymbol("B", x, 2), x), "must be numbers"),
        ((x, x, "mpmath"), "modules"),
        ((x, x, [{"sin": math.cos}, "numpy"]), "functions="),
    ]:
        with pytest.raises(TypeError, match=words):
            hotexpr.lambdify(*arguments)
    assert hotexpr.lambdify(x, x + 1, ["scipy", "numpy"], cse=True)(1) == 2


def test_functions_of_the_options():
    table = hotexpr.Table([0, 2], [0, 8])
    options = hotexpr.Options(functions={"zeta": lambda s: -s}, tables={"rho": table})
    assert hotexpr.lambdify(x, sp.zeta(x) + sp.Function("rho")(x), options=options)(0.5) == 1.5


def test_scipy_takes_the_result():
    f = hotexpr.lambdify((t, (x, y), w), [y, -(w**2) * x])
    settings = {"args": (2,), "jac": f.jacobian("arg1"), "rtol": 1e-8, "atol": 1e-10}
    found = integrate.solve_ivp(f, (0, 1), [1, 0], "Radau", **settings)
    assert_allclose(found.y[0, -1], math.cos(2), rtol=1e-6)
    model, points = hotexpr.lambdify((t, x, y), x * sp.exp(-y * t)), np.linspace(0, 2, 9)
    assert_allclose(optimize.curve_fit(model, points, 3 * np.exp(-points / 2))[0], [3, 0.5])


@pytest.mark.parametrize("method", ["BDF", "Radau", "LSODA"])
@pytest.mark.parametrize("by", ["arg1", [x]], ids=str)
def test_one_equation_has_a_matrix_for_its_jacobian(method, by):
    f = hotexpr.lambdify([t, [x]], [-(x**2)])
    assert f.jacobian(by)(0, [3]).tolist() == [[-6]]
    found = integrate.solve_ivp(f, (0, 1), [1], method, jac=f.jacobian(by), rtol=1e-8, atol=1e-10)
    assert_allclose(found.y[0, -1], 0.5, rtol=1e-6)


def test_a_system_and_its_event_need_not_use_the_last_element():
    f, half = hotexpr.lambdify([t, U], [-U[0], U[0]]), hotexpr.lambdify([t, U], U[0] - 0.5)
    found = integrate.solve_ivp(f, (0, 1), [1, 0], events=half, rtol=1e-8, atol=1e-10)
    assert_allclose(found.t_events[0], [math.log(2)], rtol=1e-6)


def test_sympy_is_imported_only_by_a_call():
    f = hotexpr.lambdify((x, [(y,), z]), [x > y, z])
    stored = pickle.dumps((f, f.jacobian([z])))
    script = """import hotexpr, pickle, sys
f, by_z = pickle.load(sys.stdin.buffer)
print(*f(2, [[1], 5]), by_z(2, [[1], 5]).shape == (2, 1), f.jacobian(["z"])(2, [[1], 5])[1])
print({"sympy", "pandas", "xarray"} & {*sys.modules})"""
    printed = subprocess.check_output([sys.executable, "-c", script], input=stored)
    assert printed.split() == [b"True", b"5.0", b"True", b"1.0", b"set()"]
