import pickle

import hotexpr
import numpy as np
import pytest
from scipy import sparse

PROGRAM = hotexpr.compile("f = x*y; g = y^2")


def built():
    builder = hotexpr.Builder("x, y")
    x, y = builder.variable("x"), builder.variable("y")
    total = sum(x**k for k in range(1, 4))
    choice = ((x < y) & ~(x == 0)).where(np.float64(2) / -x, builder.apply("max", x, y, 7))
    return builder.program(total, total.diff(x), choice, -builder.parse("x*y") % 4, 1)


@pytest.mark.parametrize(
    ("program", "point", "values"),
    [
        (PROGRAM.jacobian(), (3, 5), (5, 3, 0, 10)),
        (PROGRAM.value_and_gradient(["y"]), (3, 5), (15, 25, 3, 10)),
        (PROGRAM.hessian("y"), (3, 5), (0, 2)),
        (PROGRAM.jvp(), (3, 5, 1, 10), (35, 100)),
        (PROGRAM.vjp(), (3, 5, 1, 10), (5, 103)),
        (PROGRAM.sparse_hessian()[0], (3, 5), (1, 1, 2)),
        (PROGRAM.substitute("y", "t + 1"), (3, 5), (18, 36)),
        (PROGRAM.bind(x=2), (5,), (10, 25)),
        (hotexpr.compile("a*x*p", "x; a, p[2]").bind(p=np.array([1, 2]), a=3), (5,), (15, 30)),
        (PROGRAM.scatter(np.array([2, 0]), 3), (3, 5), (25, 0, 15)),
        (hotexpr.merge(PROGRAM.select("g"), PROGRAM.select_indices([0])), (3, 5), (25, 15)),
        (hotexpr.compile_each(["x + 1", "2*x"]), (3,), (4, 6)),
        (built(), (2, 3), (14, 17, -1, 2, 1)),
    ],
)
def test_values_also_after_pickling(program, point, values):
    assert program(*point) == values
    assert pickle.loads(pickle.dumps(program))(*point) == values


@pytest.mark.parametrize(("layout", "kind"), [("csr", sparse.csr_array), ("csc", sparse.csc_array)])
def test_patterns_suit_scipy(layout, kind):
    values, pattern = PROGRAM.sparse_jacobian(layout=layout)
    matrix = kind((values(3, 5), pattern.indices, pattern.indptr), shape=pattern.shape)
    assert matrix.toarray().tolist() == [[5, 3], [0, 10]]
    assert PROGRAM.dependencies(layout=layout).indices.tolist() == pattern.indices.tolist()


def test_misuse():
    x = hotexpr.Builder().variable("x")
    with pytest.raises(hotexpr.Error, match="not from this builder"):
        x + hotexpr.Builder().variable("x")
    with pytest.raises(TypeError, match="where"):
        max(x, 1)
    with pytest.raises(hotexpr.Error, match="text 2"):
        hotexpr.compile_each(["x", "x +"])
    with pytest.raises(IndexError):
        PROGRAM.select_indices([-1])


def test_listings():
    tape = PROGRAM.tape()
    last = tape.instructions[tape.outputs[1]]
    assert (last.op, tape.instructions[last.operands[0]].name) == ("mul", "y")
    assert tape.operation_counts == {"mul": 2}
    assert "input y" in str(tape) and PROGRAM.disassemble()


@pytest.mark.parametrize(("skip_zeros", "expected"), [(True, [7, 7, 6]), (False, [0, 7, 6])])
def test_scatter_leaves_the_rest_alone(skip_zeros, expected):
    gradient = hotexpr.compile("a*x", "x, y; a").jacobian()
    scatter = hotexpr.Scatter(gradient, [2, 0], 3, skip_zeros=skip_zeros)
    out = np.full(3, 7.0)
    scatter(out, [1, 2], [6])
    assert out.tolist() == expected
    with pytest.raises(TypeError):
        scatter(np.zeros(6)[::2], [1, 2], [6])
