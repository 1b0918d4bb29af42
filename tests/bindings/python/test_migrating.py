"""The manual's tables of differences from other parsers say what this one does."""

import re
from pathlib import Path

import hotexpr
import pytest
from numpy.testing import assert_equal

PAGE = (Path(__file__).parents[3] / "docs/migrating.md").read_text()


def rows(header):
    """Of each row, the code that each cell starts with, or None."""
    lines = PAGE[PAGE.index(header) :].split("\n\n")[0].splitlines()[2:]
    assert lines
    cells = (line[2:-2].split(" | ") for line in lines)
    return [[re.match("(?:`(.*?)`)?", cell)[1] for cell in row] for row in cells]


@pytest.mark.parametrize(("formula", "here", "there", "instead"), rows("| Formula | Here |"))
def test_values_that_change(formula, here, there, instead):
    assert_equal(hotexpr.constant(formula), float(here))
    assert instead is None or hotexpr.constant(instead) == float(there)


@pytest.mark.parametrize(("formula", "_", "instead"), rows("| Formula | From |"))
def test_refusals(formula, _, instead):
    with pytest.raises(hotexpr.Error):
        hotexpr.compile(formula, "x, y")
    hotexpr.compile(instead, "x, y")


def test_other_meanings():
    assert hotexpr.compile("x = y")(y=3) == 3
    with pytest.raises(hotexpr.Error):
        hotexpr.compile("x = y", "x, y")
    assert hotexpr.compile("[x + 1]*2", "x -> 1")(1) == 4
    assert hotexpr.compile("k*d^2; d = r - r0", "r; k, r0 -> 1")(3, k=2, r0=1) == 8
    assert hotexpr.constant("step(0) + delta(0) + select(0.1, 1, 0)") == 3
