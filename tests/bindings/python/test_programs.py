import gc
import math
import pickle
import sys
import threading
import tracemalloc

import hotexpr
import numpy as np
import pytest
from scipy import integrate


def test_first_line():
    assert list(hotexpr.compile("a*x^2", "x; a")(x=np.arange(3.0), a=2)) == [0, 2, 8]
    assert hotexpr.constant("2^10") == 1024


def test_names():
    f = hotexpr.compile("r = x10 - x2")
    assert (f.inputs, f.params, f.outputs) == (("x2", "x10"), (), ("r",))
    assert f(1, x10=3) == f(x10=3, x2=1) == 2
    for values, named, words in [
        ((1,), {}, "missing a value for 'x10'"),
        ((1, 2, 3), {}, "got 3 values"),
        ((1,), {"x2": 1}, "two values"),
        ((1, 2), {"y": 1}, "unknown name 'y'"),
    ]:
        with pytest.raises(TypeError, match=words):
            f(*values, **named)


def test_names_that_python_cannot_spell():
    f = hotexpr.compile("lambda + 2*self + 4*out + 8*\N{MICRO SIGN}")
    target = np.zeros(1)
    assert eval("f(lambda_=1, self=1, out=1, \N{MICRO SIGN}=1, out_=target)") is target
    assert target[0] == f(**dict.fromkeys(f.inputs, 1)) == 15


def test_errors():
    with pytest.raises(hotexpr.Error, match="did you mean 'y'") as caught:
        hotexpr.compile("1 +\n  yy", "y")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.status, error.line, error.column) == (hotexpr.Status.UNDEFINED_VARIABLE, 2, 3)
    assert str(error) == error.report and error.message == "undefined variable 'yy'"
    for text in ["x\0 + 1", "x + \udc80"]:
        with pytest.raises(hotexpr.Error, match="invalid argument"):
            hotexpr.compile(text)
    with pytest.raises(hotexpr.Error) as caught:
        hotexpr.compile("x + 1", options=hotexpr.Options(max_text_bytes=3))
    assert caught.value.status == hotexpr.Status.LIMIT


def test_pickling():
    f = hotexpr.compile("a*x", "x; a", hotexpr.Options(max_isa="portable"))
    assert f(2, 3) == 6
    copy = pickle.loads(pickle.dumps(f))
    assert copy(2, 3) == 6 and repr(copy) == repr(f) and "portable" in repr(f)


def test_low_level_callable():
    line = hotexpr.compile("exp(-a*x)", "x; a").low_level_callable(a=2)
    plane = hotexpr.compile("x*y^2", "y, x").low_level_callable()
    gc.collect()
    assert integrate.quad(line, 0, math.inf)[0] == pytest.approx(0.5)
    assert integrate.dblquad(plane, 0, 1, 0, 3)[0] == pytest.approx(4.5)
    with pytest.raises(hotexpr.Error, match="outputs"):
        hotexpr.compile("x; 2*x").low_level_callable()


def test_other_threads_run_during_a_call():
    f, x, out = hotexpr.compile("sin(x)"), np.ones(1 << 20), np.zeros(1 << 20)
    f(x)
    seen = threading.Event()

    def work():
        for _ in range(1000):
            if seen.is_set():
                return
            f(x, out=out)

    # No thread is made to yield, so this one wakes only if a call lets go of the GIL.
    interval, worker = sys.getswitchinterval(), threading.Thread(target=work)
    sys.setswitchinterval(1000)
    try:
        worker.start()
        assert worker.is_alive()
        seen.set()
        worker.join()
    finally:
        sys.setswitchinterval(interval)


def test_calls_leak_nothing():
    f, x, y = hotexpr.compile("x + y; x - y"), np.ones(3), np.ones(4)

    def calls():
        for _ in range(1000):
            f(x, x), f(1, 2), f([1], x), f(y, y, out=(np.ones(4), np.ones(4, "f")))
            with pytest.raises(hotexpr.Error):
                f(x, y)
        gc.collect()
        return tracemalloc.get_traced_memory()[0], sys.getrefcount(x)

    tracemalloc.start()
    before, after = calls(), calls()
    tracemalloc.stop()
    assert after[0] - before[0] < 8000 and after[1] == before[1]
