"""Threads that share a program and its arguments. Without the GIL, they meet inside `_arrays.c`."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import hotexpr
import numpy as np

THREADS = 4


def together(work):
    start = Barrier(THREADS)

    def run(number):
        start.wait()
        work(number)

    with ThreadPoolExecutor(THREADS) as pool:
        list(pool.map(run, range(THREADS)))


def test_first_calls_at_once():
    x = np.arange(9.0)
    for n in range(30):
        f = hotexpr.compile(f"a*x + {n}", "x; a")
        together(lambda a, f=f, n=n: np.testing.assert_array_equal(f(x, a), a * x + n))


def test_each_point_call_has_its_own_parameters():
    f, u = hotexpr.compile("a*(u[0] + u[1])", "u[2]; a"), np.array([1.0, 2.0])

    def work(a):
        assert all(f(u, a) == 3 * a for _ in range(30_000))

    together(work)


def test_a_list_that_another_thread_changes():
    f, shared = hotexpr.compile("sum(u)", "u[50]"), [1.0] * 50

    def work(number):
        for turn in range(20_000):
            if number % 2:
                # New objects, so that the old ones are freed.
                shared[:] = [float(1 + turn % 2) for _ in shared]
            else:
                assert f(shared) in (50, 100)

    together(work)
