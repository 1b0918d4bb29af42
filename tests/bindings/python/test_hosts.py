import gc
import itertools
import math
import pickle
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import hotexpr
import numpy as np
import pytest
from hotexpr import HostFunction, Options


def compiled(source, **functions):
    return hotexpr.compile(source, "x", Options(functions=functions))


def test_a_callable_runs_once_for_each_point_that_reaches_it():
    counter = itertools.count(1)
    program = compiled("if(x > 0, next(), 0)", next=lambda: next(counter))
    assert program(np.array([1, 0, 1, 1], np.float32)).tolist() == [1, 0, 2, 3]


def test_arities_results_aliases_and_derivatives():
    pair = HostFunction(lambda *x: (len(x), sum(x)), result_count=2, aliases=["both"])
    cubed = HostFunction(lambda x: x**3, pure=True, derivative=lambda x: 3 * x * x)
    assert compiled("Both(x, 1, 2); diff(cubed(x), x)", pair=pair, cubed=cubed)(2) == (3, 5, 12)
    with pytest.raises(hotexpr.Error, match="wrong arity for 'f'"):
        compiled("f(1, 2, 3)", f=lambda a, b=1: a)


def test_vectorized_functions_get_many_points():
    seen = []
    keep = HostFunction(lambda x: seen.append(x) or x, vectorized=True)
    x = np.arange(3000.0)
    program = compiled("keep(x) + add(x, 1)", keep=keep, add=np.add)
    assert np.array_equal(program(x), 2 * x + 1)
    assert len(seen) == 3
    assert np.array_equal(np.concatenate(seen), x)


@pytest.mark.parametrize("kind", [ZeroDivisionError, KeyboardInterrupt])
def test_an_exception_reaches_the_caller_and_ends_the_calls(kind):
    calls = []

    def picky(x):
        calls.append(x)
        if x == 2:
            raise kind
        return x

    program = compiled("picky(x)", picky=picky)
    with pytest.raises(kind):
        program(np.arange(100.0))
    assert calls == [0, 1, 2]
    assert program(5) == 5


@pytest.mark.parametrize("result", [None, "1", 1j, (1, 2)])
def test_a_result_that_is_not_a_number_is_an_error(result):
    with pytest.raises((TypeError, ValueError, np.exceptions.ComplexWarning)):
        compiled("f(x)", f=lambda x: result)(1)


def test_a_program_keeps_its_functions_alive_and_no_longer():
    def double(x):
        return 2 * x

    alive = weakref.ref(double)
    program = compiled("double(x)", double=double)
    del double
    gc.collect()
    assert program(2) == 4
    del program
    gc.collect()
    assert alive() is None


def test_pickling():
    assert pickle.loads(pickle.dumps(compiled("root(x)", root=math.sqrt)))(9) == 3


def test_making_an_integrand_calls_nothing():
    calls = []
    options = hotexpr.Options(functions={"note": lambda x: calls.append(x) or x})
    hotexpr.compile("note(x) + require(x > 0, x, 'positive')", "x", options).low_level_callable()
    assert not calls


def test_an_exception_on_a_helper_thread_reaches_its_own_caller():
    caller, far_calls, is_kept = threading.current_thread(), itertools.count(), threading.Event()
    beside = []

    def elsewhere(x):
        if threading.current_thread() is not caller:
            if next(far_calls) == 0:
                raise KeyError("far")
            is_kept.set()
        elif not beside:
            assert is_kept.wait(60)
            # Neither another thread's failed call nor this function's own may take it.
            inverse = compiled("f(x)", f=lambda x: 1 / x)
            with ThreadPoolExecutor() as pool:
                beside.append(pool.submit(inverse, 0).exception())
            try:
                inverse(0)
            except Exception as raised:
                beside.append(raised)
        return x

    function = hotexpr.HostFunction(elsewhere, pure=True, vectorized=True)
    options = hotexpr.Options(threads=2, functions={"elsewhere": function})
    with pytest.raises(KeyError, match="far"):
        hotexpr.compile("sin(elsewhere(x))", "x", options)(np.zeros(1 << 19))
    assert all(isinstance(raised, ZeroDivisionError) for raised in beside)


def test_an_exception_ahead_of_a_loop_that_skips_the_call_fails_nothing():
    root = HostFunction(lambda x: x**0.5 if x >= 0 else 1 / 0, pure=True)
    looped = "{ s = 0; for k in range(n) { if x >= k { s += root(x) } }; s + root(n) }"
    program = hotexpr.compile(looped, "x; n", Options(functions={"root": root}))
    assert program(np.array([-1.0, 1.0]), n=4).tolist() == [2, 4]
    assert compiled("f(x)", f=lambda x: x)(3) == 3
    with pytest.raises(hotexpr.Error, match="requirement"):
        compiled("require(x > 0, x, 'no')")(-1)
    with pytest.raises(ZeroDivisionError):
        program(1, n=-1)
