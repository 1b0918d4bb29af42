"""An array in the signature is one argument or result."""

import gc
import itertools
import pickle
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import hotexpr
import numpy as np
import pytest
from test_arrays import random_view, same

SPRING = hotexpr.compile("dy = [y[1], t - k*y[0]]", "t, y[2]; k -> dy[2]")


def weighted(n, options=None):
    text = "d = q*reverse(y) + t; s = y[0] - k"
    return hotexpr.compile(text, f"t, y[{n}]; q[{n}], k = 2 -> d[{n}], s", options)


def by_numpy(t, y, q, dtype="d"):
    """`weighted`, with the points along the first axes."""
    y, t = np.moveaxis(np.asarray(y, dtype), 0, -1), np.asarray(t, dtype)
    d = np.asarray(q, dtype) * y[..., ::-1] + t[..., None]
    return np.moveaxis(d, -1, 0), np.broadcast_to(y[..., 0] - np.dtype(dtype).type(2), d.shape[:-1])


def all_same(got, expected):
    assert type(got) is tuple
    for pair in zip(got, expected, strict=True):
        same(*pair)


@pytest.mark.parametrize("dtype", ["d", "f"])
@pytest.mark.parametrize("n", [1, 3, 40])
def test_any_layout_and_overlap_agrees_with_numpy(n, dtype):
    rng, f = np.random.default_rng(n), weighted(n)
    for _ in range(300):
        shape = [rng.choice([1, 1, 2, 3, 17]) for _ in range(rng.integers(3))]
        memory = rng.random(16 * n * int(np.prod(shape)) + 2).astype(dtype)
        own = [[it if rng.random() < 0.7 else 1 for it in shape[rng.integers(2) :]], shape]
        t_shape, y_shape = (own[i] for i in rng.permutation(2))
        t, y = random_view(rng, memory, t_shape), random_view(rng, memory, [n, *y_shape])
        q = random_view(rng, rng.random(4 * n + 2), [n])
        y.flags.writeable = q.flags.writeable = False
        expected = by_numpy(t, y, q, dtype)
        all_same(f(t, y, q), expected)
        all_same(f(q=q, y=y, t=t), expected)
        all_same(f.checked(t, y, q), expected)
        out, before = (random_view(rng, memory, [n, *shape]), np.empty(shape, dtype)), memory.copy()
        saved = out[0].copy()
        assert f(t, y, q, out=out) is out
        all_same(out, expected)
        out[0][...] = saved
        same(memory, before)


@pytest.mark.parametrize("points", [(), (1,), (5,)])
def test_one_result_may_overwrite_its_input_or_be_unaligned(points):
    y = np.arange(2.0 * np.prod(points, dtype=int)).reshape(2, *points) + 1
    expected = np.array([y[1], 7 - 3 * y[0]])
    odd = np.zeros(y.nbytes + 1, "u1")[1:].view("d").reshape(y.shape)
    for out in [odd, np.zeros(y.shape, "f"), np.zeros(y.shape)[::-1], y]:
        assert SPRING(7, y, 3, out=out) is out
        assert np.array_equal(out, expected)


def test_out_may_have_more_points_or_an_array_for_each_element():
    same(SPRING(0, [1, 2], 3, out=np.zeros((2, 2))), np.array([[2.0, 2], [-3, -3]]))
    out = np.zeros(1), np.zeros(1)
    SPRING(t=0, y=[1, 2], k=3, out=out)
    assert out == (2, -3)
    same(SPRING(0, 1, 2, 3, out=np.zeros(2)), np.array([2.0, -3]))


@pytest.mark.parametrize(
    "given",
    [
        *(list, tuple, iter, np.array, np.float32, np.float16),
        lambda it: np.array(it, object),
        lambda it: np.array(it, ">f8"),
        lambda it: range(1, 4),
        lambda it: list(np.int8(it)),
    ],
)
def test_other_sequences_and_types(given):
    for call in weighted(3), weighted(3).checked:
        d, s = call(1, given([1, 2, 3]), given([1, 2, 3]))
        assert (*d, s) == (4, 5, 4, -1)
        assert d.dtype == s.dtype == ("f" if given in (np.float32, np.float16) else "d")


@pytest.mark.parametrize("call", [SPRING, SPRING.checked])
def test_precision_follows_the_vectors(call):
    narrow = np.ones(2, "f")
    assert call(0.1, narrow, 1).dtype == call(narrow, [1, 0.1], 1).dtype == "f"
    assert call(narrow, np.ones(2), 1).dtype == call(np.ones(2), narrow, 1).dtype == "d"
    f = hotexpr.compile("(q[0] - 1)/q[1]*y[0]", "y[2]; q[2]")
    same(f(narrow, np.array([1 + 2**-40, 2**-41])), np.float32(2))


def test_the_items_of_a_list_broadcast():
    rows, columns = np.arange(3.0)[:, None], np.arange(4.0)
    expected = np.array(np.broadcast_arrays(columns, -2 * rows))
    for call in SPRING, SPRING.checked:
        same(call(0, [rows, columns], 2), expected)
        same(call(0, y=(1, np.ones(1, "f")), k=2), np.float32([[1], [-2]]))
        assert call(0, np.ones((2, 0)), 1).shape == (2, 0)


def test_elements_one_by_one_give_elements():
    f, x = weighted(2), np.array([1.0, 2.0])
    for call in f, f.checked:
        assert call(0, 1, 2, 3, 4) == call(0, 1, 2, 3, 4, 2) == (6, 4, -1)
        assert call(**{"t": 0, "y[0]": 1, "y[1]": 2, "q[0]": 3, "q[1]": 4}) == (6, 4, -1)
        all_same(call(0, x, 2 * x, 3, 4, 2), (6 * x, 4 * x, x - 2))
        all_same(call(0, x, 2 * x, 3, 4), (6 * x, 4 * x, x - 2))
        # Any array that comes whole makes the results whole.
        for results in call(0, x, 3, 4), call(0, x, 3, 4, 2), call(0, 1, 2, q=[3, 4]):
            all_same(results, (np.array([6.0, 4]), np.float64(-1)))


def test_a_call_with_two_readings_takes_the_array_whole():
    f = hotexpr.compile("u[0] + 10*u[1] + 100*k", "u[2]; k = 0")
    assert f(np.array([1.0, 2.0]), 3) == f([1, 2], 3) == f(np.array([1, 2]), 3) == 321
    same(f(np.array([1.0, 2.0, 3.0]), 3), np.array([31.0, 32, 33]))
    assert f.interval((1, 2), 3) == (31, 32, False)


def test_wrong_lengths_and_shapes():
    f, y = weighted(3), np.ones(3)
    for values, named, words in [
        ((0, np.ones(4), y), {}, r"'y' takes a sequence of 3, but got the shape \(4,\)"),
        ((0, np.ones((5, 3)), y), {}, r"'y' takes a sequence of 3, but got the shape \(5, 3\)"),
        ((0, y, [1, 2]), {}, "'q' takes a sequence of 3, but got 2"),
        ((0, y, 1, 2), {}, "'q' takes a sequence of 3, but got 2"),
        ((0,), {"y": 1, "q": y}, "'y' takes a sequence of 3, not one int"),
        ((0, y, np.ones((3, 2))), {}, "parameter 'q' takes 3 numbers"),
        ((0, y, [1, 2, y]), {}, "parameter 'q' takes 3 numbers"),
        ((0, y), {}, "missing a value for 'q'"),
        ((0, 1, 2), {}, r"missing a value for 'y\[2\]'"),
        ((0, y, y), {"y": y}, "two values for 'y'"),
        ((0, y, y), {"z": 1}, r"unknown name 'z': the call takes t, y\[3\], q\[3\], k$"),
        ((0, y * 1j, y), {}, "'y' must hold real numbers"),
        ((0, np.ma.array(y), y), {}, "'y' is masked"),
        ((0, [1, 2, "3"], y), {}, r"'y\[2\]' must hold real numbers"),
        ((0, y, y), {"out": y}, "out must hold an array for each of the 2"),
    ]:
        with pytest.raises(TypeError, match=words):
            f(*values, **named)
    for t, points, out, words in [
        (np.ones(4), (5,), None, r"'y', input 2: each element of shape \[5\] does not fit"),
        (0, (), (np.ones(4), np.ones(())), r"out: shape \[4\] does not fit the result's \[3, "),
        (0, (), (np.ones(()), np.ones(())), r"out: shape \[\] does not fit"),
        (0, (5,), (np.ones(3), np.ones(())), "does not fit"),
        (0, (), (y, y[2, ...]), "overlaps"),
    ]:
        with pytest.raises(hotexpr.Error, match=words):
            f(t, np.ones((3, *points)), np.ones(3), out=out)
    with pytest.raises(OverflowError):
        f(0, [1, 2, 10**400], y)


def test_a_change_of_parameters_in_place_counts():
    f, q = hotexpr.compile("x/q[0] + sum(q)", "x; q[2]"), np.array([0.0, 1.0])
    assert f(1, q) == np.inf
    q[0] = -0.0
    assert f(1, q) == -np.inf
    q[:] = 1, 5
    assert f(1, q) == f(1, q) == 7


def test_failures_and_host_functions():
    f = hotexpr.compile('d = require(y[0] > 0, 2*y, "low")', "y[50] -> d[50]")
    y, out = np.ones((50, 3)), np.zeros(50)
    y[0, 2] = 0
    with pytest.raises(hotexpr.Error, match="low") as caught:
        f(y)
    assert caught.value.point == 2
    with pytest.raises(hotexpr.Error, match="low"):
        f(y[:, 2], out=out)
    assert np.isnan(out).all() and (f(y[:, 0]) == 2).all()

    def down(x):
        return g([x - 1, 0], [x]) if x else 0

    inverse = hotexpr.HostFunction(lambda x: 1 / x, pure=True)
    options = hotexpr.Options(functions={"down": down, "inverse": inverse})
    g = hotexpr.compile("down(u[0]) + p[0]*u[0] + 0*inverse(p[0])", "u[2]; p[1]", options)
    assert g([3, 0], [10]) == 30 + 3 * 2 + 2 * 1
    for _ in range(2):
        with pytest.raises(ZeroDivisionError):
            g([0, 0], [0])


def test_threads_with_parameters_of_their_own():
    f, y = weighted(500), np.arange(500.0)

    def work(seed):
        for q in np.random.default_rng(seed).random((100, 500)):
            for _ in range(3):
                assert np.array_equal(f(1, y, q)[0], q * y[::-1] + 1)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))


def test_no_python_runs_for_each_element():
    def python_calls(n):
        f, y, events = weighted(n), np.ones(n), []
        values = [(y, y), (np.ones((n, 50)), y), ([1] * n, (1,) * n), (y.astype(int), np.int8(y))]
        for profile in None, lambda *_: events.append(1):
            sys.setprofile(profile)
            for call, pair in itertools.product([f, f.checked], values):
                call(0, *pair)
            sys.setprofile(None)
        return len(events)

    assert python_calls(300) == python_calls(3)


def test_calls_leak_nothing():
    f, y, rows = weighted(300), np.ones(300), np.ones((300, 20))

    def calls():
        for _ in range(200):
            f(0, y, y), f(0, rows, y), f(0, rows[:, :3], list(y))
            f(0, y, y, out=(y, rows[0, 0, ...]))
            with pytest.raises(hotexpr.Error):
                f(y, rows, y)
        gc.collect()
        return tracemalloc.get_traced_memory()[0], sys.getrefcount(y)

    tracemalloc.start()
    calls()  # Free-threaded Python allocates a few kB of its own in the second round.
    before, after = calls(), calls()
    tracemalloc.stop()
    assert after[0] - before[0] < 2000 and after[1] == before[1]


SYSTEM = hotexpr.compile(
    "d = [a*y[0]*y[1], y[2]^2]; e = p[0]*p[1]*y[0]", "y[3]; a, p[2] -> d[2], e"
)
D, E = SYSTEM.select("d"), SYSTEM.select("e")


@pytest.mark.parametrize("points", [(), (1,), (4,), (2, 5)])
@pytest.mark.parametrize(
    ("program", "shapes"),
    [
        (SYSTEM, "2 ..., ..."),
        (SYSTEM.select("e, d[1]"), "..., ..."),
        (SYSTEM.select("d[0]"), "..."),
        (SYSTEM.select_indices([0, 1]), "..., ..."),
        (SYSTEM.scatter([0, 1, 3], 5), "5 ..."),
        (hotexpr.merge(D, E, D), "2 ..., ..., 2 ..."),
        (hotexpr.merge(D, D).select("d"), "4 ..."),
        (SYSTEM.jacobian(), "3 3 ..."),
        (D.jacobian("y"), "2 3 ..."),
        (D.jacobian("y[1]"), "2 ..."),
        (D.jacobian(["y", "a"]), "2 4 ..."),
        (D.jacobian("p, a"), "2 ... 3"),
        (D.jacobian().jacobian("p"), "2 3 ... 2"),
        (E.jacobian(), "3 ..."),
        (E.jacobian("y[0], y[1]"), "..., ..."),
        (E.jacobian("p"), "... 2"),
        (E.jacobian("p").jacobian("y"), "2 3 ..."),
        (E.hessian("p"), "... 2 2"),
        (D.hessian(), "2 3 3 ..."),
        (E.value_and_gradient(), "..., 3 ..."),
        (SYSTEM.value_and_gradient("p"), "2 ..., ..., 3 ... 2"),
        (D.sparse_jacobian()[0], "3 ..."),
        (D.jacobian().substitute("a", "2*a"), "2 3 ..."),
    ],
)
def test_results_of_derived_programs_hold_the_outputs_in_order(program, shapes, points):
    y, params = np.random.default_rng(1).random((3, *points)), (2, 3, 5)
    outputs = program(*y, *params)
    outputs = outputs if isinstance(outputs, tuple) else (outputs,)
    for call in program, program.checked, pickle.loads(pickle.dumps(program)):
        results, rest = call(y, 2, [3, 5]), iter(outputs)
        results = results if isinstance(results, tuple) else (results,)
        for result, shape in zip(results, shapes.split(","), strict=True):
            before, after = (tuple(map(int, side.split())) for side in shape.split("..."))
            assert result.shape == before + points + after
            for first, last in itertools.product(np.ndindex(before), np.ndindex(after)):
                same(result[(*first, ..., *last)], next(rest))
        assert next(rest, None) is None


def test_products_with_a_jacobian_take_and_give_vectors():
    y, v, w = np.array([1.0, 2, 3]), np.array([1.0, 10, 100]), np.array([1.0, 10])
    jacobian = np.array([[4.0, 2, 0], [0, 0, 6]])
    same(D.jacobian()(y, 2, [0, 0]), jacobian)
    same(D.jvp()(y, v, 2, [0, 0]), jacobian @ v)
    same(D.vjp()(y, w, 2, [0, 0]), w @ jacobian)


def test_an_array_that_lost_an_element_comes_apart():
    f = hotexpr.compile("d = 2*u", "u[3] -> d[3]").bind({"u[1]": 5})
    same(f(1, 3), np.array([2.0, 10, 6]))
    assert hotexpr.part(f, 0, 1)[0](1, 3) == (2, 10, 6)


def test_other_calls_take_vectors():
    f, q = hotexpr.compile("dot(u, q)", "u[2]; q[2]"), np.array([1.0, 10.0])
    assert f.interval([(1, 2), (3, 4)], q) == f.interval((1, 2), (3, 4), 1, 10) == (31, 42, False)
    assert f.double_double(np.array([1.0, 2.0]), ["1", "10"]) == f.double_double(1, 2, *q) == 21
    for params in q, [q], {"q": q}:
        assert hotexpr.sweep(f, hotexpr.Space.zip([1], [2]), params) == 21


@pytest.mark.parametrize("dtype", ["D", "F"])
@pytest.mark.parametrize("points", [(), (1,), (3, 2), (0,)])
def test_complex_vectors(points, dtype):
    f = hotexpr.compile_complex("w = a[1]*z + t; s = z[0]", "t, z[2]; a[2] = [0, 2] -> w[2], s")
    z = (np.arange(2 * np.prod(points)) * (1 + 2j) + 1j).astype(dtype).reshape(2, *points)
    all_same(f(1j, z), (2 * z + 1j, z[0]))
    all_same(f(z=list(z[:, None]), t=0, a=[0, 1j]), (1j * z[:, None], z[:1]))
    all_same(f(0, z, np.array([0, 1j])), (1j * z, z[0]))
    assert f(0, 1j, 2) == f(t=0, z_0=1j, z_1=2) == (2j, 4, 1j)


def test_complex_scalars_with_the_names_of_elements_stay_scalars():
    f = hotexpr.compile_complex("w_0 = z_1; w_1 = z_0")
    assert f(1j, 2) == (2, 1j)
    same(hotexpr.compile_complex("w = [i, 2]")(), np.array([1j, 2]))
