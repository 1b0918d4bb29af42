import itertools
import sys

import hotexpr
import numpy as np
import pytest
from numpy.testing import assert_array_equal

F = hotexpr.compile("a*x + y", "x, y; a")
PAIR = hotexpr.compile("s = x + y; d = x - y", "x, y -> s, d")
PRODUCT = hotexpr.compile("x*y")
KINDS = {
    "call": PRODUCT,
    "checked": PRODUCT.checked,
    "interval": lambda x, y: PRODUCT.interval(x, (y, y)).lo,
    "complex": hotexpr.compile_complex("x*y"),
}


def same(got, expected):
    assert_array_equal(got, expected, strict=True)


def random_view(rng, memory, shape):
    """A view with axes in any order, gaps and reversals, anywhere in `memory`."""
    order, steps = rng.permutation(len(shape)), rng.choice([1, 1, 1, 2, -1], len(shape))
    outer = [shape[axis] * abs(steps[axis]) for axis in order]
    start = rng.choice([0, 1, rng.integers(memory.size - int(np.prod(outer)))])
    block = memory[start : start + int(np.prod(outer))].reshape(outer)
    return block.transpose(np.argsort(order))[(*(slice(None, None, step) for step in steps), ...)]


@pytest.mark.parametrize("dtype", ["d", "f"])
def test_any_layout_and_overlap_agrees_with_numpy(dtype):
    rng = np.random.default_rng(1)
    for _ in range(1500):
        shape = [rng.choice([1, 2, 3, 17]) for _ in range(rng.integers(4))]
        memory = rng.random(2 * 2 ** len(shape) * int(np.prod(shape)) + 2).astype(dtype)
        shapes = [[n if rng.random() < 0.8 else 1 for n in shape[rng.integers(2) :]], shape]
        x, y = (random_view(rng, memory, shapes[i]) for i in rng.permutation(2))
        expected = x + x + y
        same(F(x, y, 2), expected)
        out, before = random_view(rng, memory, shape), memory.copy()
        saved = out.copy()
        assert F(x, y, 2, out=out) is out
        same(out, expected)
        out[...] = saved
        same(memory, before)


def test_overlap_across_tiles_and_outputs():
    x = np.arange(1000.0)
    same(F(x[::-1], x[0:1], 1, out=x), np.arange(1000.0)[::-1])
    x, y = np.arange(1000.0), np.ones(1000)
    PAIR(x, y, out=(y, x))
    same(np.stack([y, x]), np.arange(1000.0) + np.array([[1], [-1]]))
    with pytest.raises(hotexpr.Error, match="overlaps"):
        PAIR(1.0, 2.0, out=(x[1:], x[:-1]))


@pytest.mark.parametrize("dtype", ["?", "i1", "u8", "i8", ">i4", ">f8", "<f8", "g", "f2", ">f4"])
def test_other_number_types(dtype):
    x = np.array([0, 1, 1], np.dtype(dtype).newbyteorder().newbyteorder())
    expected = np.array([1, 1.5, 1.5], "f" if dtype in ("f2", ">f4") else "d")
    same(F(x, 1, 0.5), expected)


def test_precision_follows_the_arrays():
    narrow = np.ones(2, "f")
    assert F(narrow, 0.1, np.float64(2)).dtype == "f"
    assert F(narrow, np.ones(2), np.float32(2)).dtype == "d"
    same(F([1, 2], (3, 4), 1), np.array([4.0, 6.0]))
    for out in [np.zeros(2, "d"), np.zeros(2, ">f4")]:
        assert F(narrow, 1, 2, out=out) is out
        assert list(out) == [3, 3]


@pytest.mark.parametrize(
    ("other", "letter"),
    [(number, "f") for number in [1, True, 0.5, np.float64(2), np.float32(2), np.ones(2, "e")]]
    + [(np.ones(2, ">f4"), "f"), (np.array(2.0), "d"), (np.int32(2), "d"), ([1.0, 2.0], "d")]
    + [(np.ones(2, "i2"), "d"), (np.ones(2), "d")],
)
def test_every_kind_of_call_chooses_one_precision(other, letter):
    for call in KINDS.values():
        assert call(np.ones(2, "f"), other).dtype.char.lower() == letter


@pytest.mark.parametrize("call", KINDS.values(), ids=KINDS)
def test_every_kind_of_call_broadcasts_and_refuses_alike(call):
    shapes = [(), (1,), (0,), (2,), (3,), (1, 1), (2, 1), (1, 3), (2, 3), (0, 1), (4, 1, 1)]
    for first, second in itertools.product(shapes, repeat=2):
        x, y = (np.arange(np.prod(shape), dtype="d").reshape(shape) for shape in (first, second))
        try:
            expected = x * y
        except ValueError:
            with pytest.raises(hotexpr.Error, match=r"'y', input 2: shape .* does not fit"):
                call(x, y)
        else:
            same(call(x, y).real, expected)
    for bad in ["1", None, np.ma.ones(2)]:
        with pytest.raises(TypeError, match="'y'"):
            call(1, bad)


@pytest.mark.parametrize("kind", ["call", "checked", "complex"])
def test_a_number_too_large_for_float_arrays_is_infinite_without_a_warning(kind):
    assert KINDS[kind](np.float32(1), 1e60).real == np.inf


def test_bounds_that_follow_float_arrays_are_rounded_outwards():
    second = hotexpr.compile("y", "x, y")
    for number in [0.1, 0.7, -0.1, 1e-60, 1e60, 2**24 + 1]:
        found = second.interval(np.float32(1), number)
        assert float(found.lo) < number < float(found.hi)


def test_a_converted_call_keeps_its_references():
    """None is not immortal before Python 3.12, whatever the headers that built the wheel say."""
    F([1], 1, 1)
    before = sys.getrefcount(None)
    for _ in range(1000):
        F([1], 1, 1)
    assert abs(sys.getrefcount(None) - before) < 100


def test_unaligned_fields():
    records = np.zeros(300, [("tag", "i1"), ("x", "d"), ("y", "d")])
    records["x"] = np.arange(300)
    F(records["x"], 1, 2, out=records["y"])
    same(records["y"], np.arange(300.0) * 2 + 1)


def test_numbers_and_empty_arrays():
    for x, y in itertools.product([1, 1.0, np.array(1.0), np.int32(1)], repeat=2):
        assert isinstance(F(x, y, 2), float) and F(x, y, 2) == 3
    assert PAIR(3, 1) == (4, 2) and hotexpr.compile("2^3")() == 8
    assert F(np.ones((0, 3)), np.ones(3), 1).shape == (0, 3)
    same(F(1, 1, 2, out=np.zeros(3)), np.full(3, 3.0))
    assert F(np.ones((3, 4), order="F"), np.ones(4), 1).flags.f_contiguous


def test_refusals():
    x = np.ones(3)
    with pytest.raises(hotexpr.Error, match=r"input 2: shape \[4\] does not fit"):
        F(x, np.ones(4), 1)
    with pytest.raises(hotexpr.Error, match="does not fit"):
        F(x, x, 1, out=np.ones(1))
    for bad in [x * 1j, "1", None, np.ma.array(x), x.astype("M8[s]")]:
        with pytest.raises(TypeError, match="'x'"):
            F(bad, x, 1)
    for bad in [np.broadcast_to(1.0, 3), np.ones(3, int), [0.0] * 3, (x, x), np.ma.array(x)]:
        with pytest.raises(TypeError, match="out"):
            F(x, x, 1, out=bad)
    with pytest.raises(TypeError, match="make it an input"):
        F(x, x, x)
    with pytest.raises(OverflowError):
        F(10**400, x, 1)


def test_many_inputs_and_outputs():
    names = [f"x{i}" for i in range(300)]
    table = np.arange(900.0).reshape(3, 300)
    expected = 2 * table[:, ::-1]
    f = hotexpr.compile("; ".join(f"2*{name}" for name in names))
    f(*table.T, out=tuple(table.T[::-1]))
    same(table, expected)


def test_a_failed_point_is_counted_in_the_order_of_the_result():
    f = hotexpr.compile('require(x + y != 21, x, "unlucky")')
    with pytest.raises(hotexpr.Error, match=r"index 7\b"):
        f(10 * np.arange(40.0)[:, None], np.arange(3.0))
