"""A call on pandas' or xarray's arrays gives what their own arithmetic gives, or is refused."""

import itertools

import hotexpr
import numpy as np
import pandas as pd
import pytest
import xarray as xr
from numpy.testing import assert_array_equal

NUMBERS = np.array([[1.0, 2.0], [4.0, 8.0]])
SERIES = pd.Series([1.0, 2.0], ["a", "b"])
FRAME = pd.DataFrame(NUMBERS, ["a", "b"], ["c", "d"])
BARE = xr.DataArray(NUMBERS, dims=["i", "j"])
FIELD = BARE.assign_coords(i=[10, 20], j=[10, 20])
PANDAS = [SERIES, SERIES[::-1], FRAME, FRAME.T, FRAME[::-1], FRAME.loc["a"], NUMBERS[0]]
XARRAY = [BARE, BARE.T, BARE[0], BARE[:, 0], FIELD, FIELD.T, FIELD[::-1], FIELD[0]]
XARRAY += [BARE.variable.T, BARE[0].rename(j="k")]
ADD = hotexpr.compile("a + b")


def refused(call, *values, **named):
    with pytest.raises(hotexpr.Error, match=r"labels|dimensions") as caught:
        call(*values, **named)
    assert caught.value.status == hotexpr.Status.INVALID_ARGUMENT


@pytest.mark.parametrize(("arrays", "accepted"), [(PANDAS, 25), (XARRAY, 40)])
def test_every_pair_is_right_or_refused(arrays, accepted):
    count = 0
    for a, b in itertools.product(arrays, repeat=2):
        try:
            found = ADD(a, b)
        except hotexpr.Error:
            continue
        wanted = a + b
        if hasattr(wanted, "dims"):
            wanted = wanted.transpose(*max(a.dims, b.dims, key=len))
        assert_array_equal(found, np.asarray(wanted), strict=True)
        count += 1
    assert count == accepted


def test_a_single_label_is_not_repeated():
    refused(ADD, SERIES[:1], SERIES)
    refused(ADD, FIELD, FIELD[:1])


def test_the_hint_leads_to_the_right_value():
    assert_array_equal(ADD(*xr.broadcast(*xr.align(FIELD, FIELD.T[::-1]))), FIELD + FIELD.T)
    assert_array_equal(ADD(*SERIES.align(SERIES[::-1])), SERIES + SERIES[::-1])
    assert_array_equal(ADD(FIELD, np.asarray(FIELD.T)), NUMBERS + NUMBERS.T)
    assert xr.apply_ufunc(ADD, FIELD, FIELD.T).identical(FIELD + FIELD.T)


@pytest.mark.parametrize(("a", "b"), [(SERIES, SERIES[::-1]), (BARE, BARE.T)])
def test_every_kind_of_call_looks_at_the_labels(a, b):
    vector = hotexpr.compile("u[0] + u[1]", "u[2]")
    for call in ADD, ADD.checked, ADD.interval, hotexpr.compile_complex("a + b"), vector:
        refused(call, a, b)
        call(a, a)
    refused(ADD, b=b, a=a)
    refused(ADD, [a, b], 1)
    refused(ADD.interval, (a, b), 1)
    refused(vector, u=[a, b])
    refused(hotexpr.reduce, ADD, [a, b])


def test_arrays_of_the_formula():
    shuffled, other = SERIES[::-1], SERIES.set_axis(["x", "y"])
    for signature in "u[2], v[2]", "u[2]; v[2]", "; u[], v[]":
        dot = hotexpr.compile("dot(u, v)", signature)
        refused(dot, u=SERIES, v=shuffled)
        assert dot(u=SERIES, v=SERIES) == dot(u=SERIES, v=other) == 5
    scaled = hotexpr.compile("x*u[1]", "u[2], x")
    assert list(scaled(FRAME.T, SERIES)) == [2, 16]
    refused(scaled, FRAME, SERIES)


def test_rows_whose_labels_are_the_names():
    f, rows = hotexpr.compile("a - b", "a, b"), []
    table = pd.DataFrame({"b": [1.0], "a": [3.0]})
    refused(hotexpr.stream, f, [table], rows.append)
    assert hotexpr.stream(f, [table[["a", "b"]]], rows.append) == 1 and rows[0] == 2
    refused(hotexpr.prune, f, SERIES[::-1], SERIES)
    refused(hotexpr.Scatter(f, [0], 1), np.zeros(1), SERIES[::-1])
    line = hotexpr.compile("a*x + b", "x; a, b")
    refused(hotexpr.sweep, line, hotexpr.Space.values([1]), SERIES[::-1])
    refused(hotexpr.Space.zip, SERIES, SERIES[::-1])
    refused(hotexpr.Space.samples, "sobol", SERIES, SERIES[::-1] + 5, 4)
