import hotexpr
import pytest


def test_a_formula_compiles_again():
    text = hotexpr.compile("(λ)*(x + 1)", "x; λ").export("formula")
    assert text == "λ*(x + 1)"
    assert hotexpr.compile(text, "x; λ")(2.0, 3.0) == 9


def test_each_option_arrives():
    program = hotexpr.compile("-k*x*s", "x, s; k")
    text = program.export("c", "rhs", precision="float", form="ode", arguments="y, q", time="s")
    assert "void rhs(float *du, const float *y, const float *q, float t)" in text
    assert "du[0] = -k*x*t;" in text


def test_errors_have_their_place():
    with pytest.raises(hotexpr.Error, match="GLSL has no function 'erf'") as caught:
        hotexpr.compile("1 + erf(x)").export("glsl")
    assert caught.value.column == 5
    with pytest.raises(hotexpr.Error, match="choose from kernel, ode, scalar"):
        hotexpr.compile("x").export("c", form="pde")
