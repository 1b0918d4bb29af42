"""Parameters such as q[], and matrices."""

import ctypes
import gc
import inspect
import mmap
import pickle
import weakref
from concurrent.futures import ThreadPoolExecutor

import hotexpr
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import integrate, interpolate

Q = np.array([1.0, 2.0, 4.0])
precisions = pytest.mark.parametrize("dtype", [np.float64, np.float32])


@pytest.fixture
def scaled():
    return hotexpr.compile("y = a*x*sum(q)", "x; q[], a -> y")


def test_what_an_array_may_be():
    f = hotexpr.compile("q[i]", "i; q[]")
    frozen = Q.copy()
    frozen.flags.writeable = False
    unaligned = np.frombuffer(b"\0" + Q.tobytes(), offset=1)
    others = [Q.astype(it) for it in ["f", "e", "i1", ">d"]]
    views = np.array([4.0, 0, 2, 0, 1])[::-2], np.tile(Q, (2, 1)).T[:, 1]
    for q in [Q, [1, 2, 4], (1, 2, 4), frozen, unaligned, *others, *views]:
        assert_array_equal(f([2, 0, 1, 3], q=q), [4, 1, 2, np.nan])
        assert f(np.float32(1), q).dtype == np.float32 and f(1, q) == 2
    assert f(7, q=np.broadcast_to(3.0, 10**9)) == 3
    assert f.arrays == {"q": (None,)} and f.params == ()


def test_arguments(scaled):
    assert scaled(1, Q, 2) == scaled(1, 2, Q) == scaled(a=2, q=Q, x=1) == 14
    assert str(inspect.signature(scaled)) == "(x, a, *, q, out=None)"
    with pytest.raises(TypeError, match="missing the array 'q'"):
        scaled(Q, 2)
    with pytest.raises(TypeError, match="real numbers"):
        scaled(1, 2, q=1j * Q)
    with pytest.raises(hotexpr.Error, match=r"'q\[\]' cannot take the shape \[3, 1\]"):
        scaled(1, 2, q=Q[:, None])
    both = hotexpr.compile("p[0] - q[0]", "; q[], p[3]")
    with pytest.raises(TypeError, match="by name"):
        both(Q, 2 * Q)
    assert both(2 * Q, q=Q) == 1
    odd = hotexpr.compile("out[x] + lambda[x]", "x; out[], lambda[]")
    assert odd([1, 2], out=Q, lambda_=Q, out_=np.empty(2)).tolist() == [4, 8]


def test_an_output_may_be_the_array():
    q = np.arange(1000.0)
    hotexpr.compile("q[999 - i]", "i; q[]")(np.arange(1000), q=q, out=q)
    assert_array_equal(q, np.arange(1000)[::-1])


@precisions
def test_no_index_reads_outside(dtype):
    size = mmap.PAGESIZE
    pages = np.frombuffer(mmap.mmap(-1, 3 * size), np.uint8)
    protect = ctypes.CDLL(None).mprotect
    for offset in 0, 2 * size:
        assert protect(ctypes.c_void_p(pages.ctypes.data + offset), ctypes.c_size_t(size), 0) == 0
    page = pages[size:-size].view(dtype)
    page[:] = np.arange(len(page))
    odd = np.array(
        [-1, 0.5, len(page), 2**31, -(2**31), 2**32, 1e30, np.inf, -np.inf, np.nan], dtype
    )
    f = hotexpr.compile("q[i]", "i; q[]")
    for q in page, page[::-1], page[:0], page[-1:]:
        assert np.isnan(f(odd, q=q)).all() and np.isnan([f(i, q=q) for i in odd]).all()
        assert_array_equal(f(np.arange(len(q), dtype=dtype), q=q), q)
        found = f.interval((odd[:-1], dtype(np.inf)), q=q)
        assert found.maybe_nan.all() and not (found.hi >= len(page)).any()


def test_every_kind_of_call(scaled):
    grid, given = hotexpr.Space.values([-1, 2]), {"a": 2, "q": Q}
    assert scaled.checked([1, 2], **given).tolist() == [14, 28]
    assert scaled.checked(np.float32(1), **given) == 14
    assert scaled.interval((1, 2), **given)[:2] == pytest.approx((14, 28))
    assert scaled.double_double(1, Q, 2) == 14
    assert scaled.jacobian()(5, **given) == 14 and scaled.bind(a=3)(1, q=Q) == 21
    assert scaled.dual()(1, 10, **given) == (14, 140)
    assert scaled.substitute("x", "q[2]")(**given) == 56
    assert hotexpr.merge(scaled, hotexpr.compile("size(q)", "; q[]"))(1, **given) == (14, 3)
    assert hotexpr.compile_each(["q[0]", "q[1]"], "; q[]")(Q) == (1, 2)
    assert hotexpr.part(scaled, 0, 1)[0](1, **given) == 14
    for dtype in np.float64, np.float32:
        assert hotexpr.sweep(scaled, grid, given, dtype).tolist() == [-14, 28]
        assert hotexpr.reduce(scaled, [[1, 2]], [Q, 2], dtype).sum == 42
        assert hotexpr.signs(scaled, grid, {"a": 1, "q": -Q}, dtype).tolist() == [1, -1]
    rows = []
    assert hotexpr.stream(scaled, [[[1]]], rows.append, given) == 1 and rows[0] == 14
    assert len(grid.filter(hotexpr.compile("x > q[0]", "x; q[]"), [Q])) == 1
    assert hotexpr.prune(scaled, [0], [1], given)(1, a=1, q=[5]) == 5
    out = np.zeros(2)
    hotexpr.Scatter(scaled, [1], 2)(out, [1], [2], q=Q)
    assert out.tolist() == [0, 14]
    assert hotexpr.compile_complex("z*q[1]", "z; q[]")(1j, q=Q) == 2j
    assert hotexpr.compile_complex("z[1]*q[1]", "z[2]; q[]")([0, 1j], Q) == 2j


def test_a_state(scaled):
    state, q = hotexpr.State(scaled), Q.copy()
    state["x"], state["a"] = 1, 2
    with pytest.raises(hotexpr.Error, match="not bound"):
        state["y"]
    state["q"] = q
    assert state["y"] == 14 and scaled(1, 1, q=[5]) == 5
    q[0] = 2
    assert state["y"] == 16
    state["q"] = [3]
    assert state["y"] == 6


def test_a_call_keeps_nothing_and_an_integrand_keeps_its_array(scaled):
    q = Q.copy()
    alive = weakref.ref(q)
    scaled(1, 2, q=q)
    with pytest.raises(hotexpr.Error):
        hotexpr.compile("require(x > 0, q[0], 'no')", "x; q[]")(0, q=q)
    integrand = scaled.low_level_callable(a=2, q=q)
    del q
    gc.collect()
    assert scaled(1, 1, q=[5]) == 5 and integrate.quad(integrand, 0, 1)[0] == pytest.approx(7)
    del integrand
    gc.collect()
    assert alive() is None


def test_threads_and_nested_calls(scaled):
    slope, x = scaled.jacobian(), np.ones(2000)

    def work(count):
        q = np.ones(count)
        return (scaled(x, 1, q=q) == count).all() and (slope(x, 1, q=q) == count).all()

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(work, range(300)))
    options = hotexpr.Options(functions={"inner": lambda x: f(0, q=[100]) if x else 0})
    f = hotexpr.compile("q[inner(x) > 0] + inner(x)", "x; q[]", options)
    assert f(1, q=Q) == 102


def test_pickles_hold_no_data_and_keep_the_budget(scaled):
    scaled(1, 2, q=np.ones(10**5))
    stored = pickle.dumps(scaled.jacobian())
    assert len(stored) < 1000 and pickle.loads(stored)(0, 2, q=Q) == 14
    options = hotexpr.Options(max_iterations=10)
    count = hotexpr.compile("{ n = 0; while n < x { n += 1 }; n }", "x", options)
    count = pickle.loads(pickle.dumps(count))
    assert count(10) == 10
    with pytest.raises(hotexpr.Error) as caught:
        count(11)
    assert caught.value.status == hotexpr.Status.LIMIT


def test_matrices():
    f = hotexpr.compile("C = A @ B", "A[2][3]; B[3][1] -> C[2][1]")
    a, b = np.arange(6.0).reshape(2, 3), Q[:, None]
    for result in f(a, b), f(a.tolist(), B=b.tolist()), f(a.T.copy().T, *Q), f.checked(a, b):
        assert_array_equal(result, a @ b, strict=True)
    assert f(*a.ravel(), *Q) == (10, 31)
    many = np.random.default_rng(1).random((2, 3, 5)).astype("f")
    assert_allclose(
        f(many, b, out=np.empty((2, 1, 5), "f")), np.einsum("ijn,jk->ikn", many, b), 1e-6
    )
    assert_array_equal(f.jacobian("B")(a, b), a.reshape(2, 1, 3, 1))
    assert_array_equal(f.select("C[1]").jacobian("A[1]")(a, b), b.T, strict=True)
    assert_array_equal(f.bind(B=b)(a), a @ b)
    assert_array_equal(f.substitute("B", "A[0]")(a), a @ a[:1].T)
    for wrong in a.T, a.ravel(), [[1, 2, 3], [4, 5]]:
        with pytest.raises(TypeError, match="takes a sequence of"):
            f(wrong, b)
    transpose = hotexpr.compile_complex("T = transpose(Z)", "Z[2][3] -> T[3][2]")
    assert_array_equal(transpose(1j * a), 1j * a.T)


def test_tables_agree_with_scipy():
    rng = np.random.default_rng(2)
    knots, values = np.cumsum(rng.random(30)), rng.integers(0, 5, 30).astype(float)
    x = rng.uniform(knots[0], knots[-1], 500)
    pchip = interpolate.PchipInterpolator(knots, values)
    tables = {"t": hotexpr.Table(knots, values, interpolation="monotone")}
    stored = hotexpr.compile("t(x); diff(t(x), x)", "x", hotexpr.Options(tables=tables))
    live = hotexpr.compile("t = interp(x, k, v, 'monotone'); t; diff(t, x)", "x; k[], v[]")
    for found in stored(x), live(x, knots, values):
        assert_allclose(found, [pchip(x), pchip(x, 1)], rtol=1e-10, atol=1e-12)


def test_a_large_map_in_float():
    heights = np.random.default_rng(3).random((4096, 4096), np.float32)
    f = hotexpr.compile("interp(x, y, [0, 4095], [0, 4095], h)", "x, y; h[][]")
    i = np.arange(4096)
    x = i.astype("f")
    assert_array_equal(f(x, x[::-1], h=heights), heights[i, i[::-1]], strict=True)
    between = (heights[-1, :-1] + heights[-1, 1:]) / 2
    assert_allclose(f(4095, x[:-1] + 0.5, h=heights), between, rtol=1e-6)
