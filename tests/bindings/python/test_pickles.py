"""What a release pickled opens in every later one. The files are never written again."""

import pickle
import types
from pathlib import Path

import hotexpr
import pytest

STORED = Path(__file__).with_name("pickles") / "0.1.0.pickle"


@pytest.mark.parametrize("stored_again", [False, True])
def test_the_first_release(stored_again):
    programs = pickle.loads(STORED.read_bytes())
    if stored_again:
        programs = pickle.loads(pickle.dumps(programs))
    assert programs["array output"].outputs == ("du[0]", "du[1]", "energy")
    assert programs["array output"](0.5, 3) == (3, -1, 9.25)
    a, b, c = programs["commented signature"](0.5)
    assert (*a, *b, c) == (0.5, 1, -0.5, -1, 5)
    assert programs["jacobian"](0.5, 3) == (0, 1, -2, 0, 1, 6)
    assert programs["jacobian"]([0.5, 3]).tolist() == [[0, 1], [-2, 0], [1, 6]]
    assert programs["merged"](0.5, 3) == (3, -1, 9.25, 1.5, 9)
    assert tuple(programs["complex"](1 + 2j)) == (1 + 2j, -2 + 1j)
    assert tuple(programs["options"](0.5)) == (10, 1, 2)
    assert programs["each"](0.5) == (1.5, 1)
    assert programs["built"](0.5) == 1.5
    assert repr(programs["plain"]) == "hotexpr.compile('x^2')"


def test_the_first_release_had_powers_of_conditions():
    stored = b"chotexpr.program\ncompile\n(Vd = [(x > 1) ^ (x > 2), (x)^2]\nVx -> d\ntR."
    assert tuple(pickle.loads(stored)(0.5)) == (1, 0.25)


@pytest.mark.parametrize("compile", [hotexpr.compile, hotexpr.compile_complex])
def test_new_text_must_say_that_an_output_is_an_array(compile):
    with pytest.raises(hotexpr.Error, match=r"du\[2\]"):
        compile("du = [x, -x]", "x -> du")
    assert tuple(compile("du = [x, -x]", "x -> du[]")(1)) == (1, -1)


@pytest.mark.parametrize(("dialect", "value"), [("muparser", 3), ("fparser", 12), ("hotexpr", 2)])
def test_a_dialect_is_kept(dialect, value):
    options = pickle.loads(pickle.dumps(hotexpr.Options(dialect=dialect)))
    program = hotexpr.compile("x*(rint(x) + 10*(x + 1e-13 <= x))", "x", options)
    program, slope = pickle.loads(pickle.dumps([program, program.jacobian()]))
    assert program(2.5) == 2.5 * value
    assert slope(2.5) == value


def test_an_unknown_dialect():
    with pytest.raises(hotexpr.Error, match="muparser"):
        hotexpr.compile("x", "x", hotexpr.Options(dialect="basic"))


def test_a_pruned_program_keeps_its_box():
    lower, upper, params = [0.0], [1.0], {"a": 5.0}
    program = hotexpr.compile("min(x, a)", "x; a")
    pruned = hotexpr.prune(program, lower, upper, types.MappingProxyType(params))
    lower[0], upper[0], params["a"] = 8.0, 9.0, -1.0
    assert pickle.loads(pickle.dumps(pruned))(0.5, 5) == 0.5
