"""Loops and the host's arrays, beside the same work in C, ExprTk and NumPy."""

import ctypes
import mmap
from collections.abc import Callable, Mapping, Sequence
from ctypes import byref, c_char_p, c_size_t, c_ssize_t, c_void_p
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from . import gcc, report, timing
from .library import ArrayView, Library, Program
from .peers.parsers import shim
from .points import Arrays
from .timing import Contender
from .workloads import Workload

Numbers = NDArray[np.float64]
# What was timed, the other's name, and the nanoseconds for ours and theirs.
Row = tuple[str, str, float, float]

MANDELBROT = """{
  x = 0; y = 0; n = 0
  while n < 1000 and x^2 + y^2 <= 4 { x, y = x^2 - y^2 + cx, 2*x*y + cy; n += 1 }
  n
}"""
MANDELBROT_FOR_EXPRTK = """var x := 0; var y := 0; var n := 0; var next := 0;
while (n < 1000 and x^2 + y^2 <= 4) { next := x^2 - y^2 + cx; y := 2*x*y + cy; x := next; n += 1 };
n"""
# The volume of a mole of a van der Waals gas.
NEWTON = """{
  v = R*T/p; step = v
  while abs(step) > 1e-13*v {
    u = 1/(v - b); w = 1/v
    step = (R*T*u - a*w^2 - p)/(2*a*(w*w*w) - R*T*u^2)
    v -= step
  }
  v
}"""
POTENTIAL = "sum([s[3]/sqrt((x - s[0])^2 + (y - s[1])^2 + (z - s[2])^2) for s in sources])"


class Job:
    """Points, both as columns and as rows, with the parameters and room for one output."""

    def __init__(self, columns: Sequence[Numbers], params: Sequence[float] = ()) -> None:
        self.count = columns[0].size
        # Each column starts on a cache line, at another place in its page.
        pitch = self.count + 40
        memory = np.frombuffer(mmap.mmap(-1, 8 * pitch * (len(columns) + 1)))
        *self.columns, self.output = memory.reshape(-1, pitch)[:, : self.count]
        for column, numbers in zip(self.columns, columns, strict=True):
            column[:] = numbers.ravel()
        self.rows, self.params = np.stack(self.columns, axis=1), np.array(params, float)
        self.starts = np.array([it.ctypes.data for it in (*self.columns, self.output)], np.uintp)

    def contender(self, loop: str, function: object, handle: object, params: int) -> Contender:
        starts = self.starts.ctypes.data
        inputs, outputs = starts, starts + 8 * len(self.columns)
        if loop == "time_kernel":
            inputs, outputs = self.rows.ctypes.data, self.output.ctypes.data
        given = Arrays(
            self.count, inputs, len(self.columns), self.params.ctypes.data, params, outputs, 1
        )
        return Contender(timing.timed_loop(loop, function, handle, byref(given)), count=self.count)

    def batch(self, function: object, handle: object = None) -> Contender:
        return self.contender("time_batch", function, handle, self.params.size)

    def point(self, kernel: object, context: c_void_p | None = None) -> Contender:
        return self.contender("time_kernel", kernel, context or pointer_to(self.params), 0)

    def our_batch(self, program: Program) -> Contender:
        params = program.dll.hx_program_param_count(program.program)
        handle = program.new("batch", program.program)
        return self.contender("time_batch", program.dll.hx_batch_eval, handle, params)

    def our_point(self, program: Program) -> Contender:
        jit = program.new("jit", program.program)
        return self.point(program.library.pointer("hx_jit_kernel", jit))

    def race(self, title: str, contenders: Mapping[str, Contender], rounds: int) -> list[Row]:
        """The first is ours. The others must give its values, but for a few chaotic points."""
        expected = None
        for name, contender in contenders.items():
            self.output[:] = np.nan
            contender.run(1)
            expected = self.output.copy() if expected is None else expected
            if np.isclose(self.output, expected, rtol=1e-10, atol=0).mean() < 0.99:
                raise SystemExit(f"bench: {name} gives other values for {title}")
        (_, ours), *others = timing.race(contenders, rounds).items()
        return [(title, name, ours, theirs) for name, theirs in others]


def pointer_to(numbers: Numbers) -> c_void_p:
    return c_void_p(numbers.ctypes.data)


def compiled(library: Library, source: str, inputs: str, params: str = "") -> Program:
    ranges: dict[str, Sequence[float]] = dict.fromkeys(inputs.split(), ())
    return Program(library, Workload("", source, ranges, dict.fromkeys(params.split(), 0.0)))


def bind(program: Program, name: bytes, numbers: Numbers) -> None:
    shape = (c_size_t * numbers.ndim)(*numbers.shape)
    strides = (c_ssize_t * numbers.ndim)(*numbers.strides)
    axes = ctypes.addressof(shape), ctypes.addressof(strides)
    array = ArrayView(numbers.ctypes.data, numbers.ndim, *axes)
    program.library.call("hx_program_bind_array", program.program, name, byref(array), c_size_t(8))


def in_c(flags: Sequence[str]) -> ctypes.CDLL:
    source = Path(__file__).with_name("loops.c").read_text()
    return gcc.build("loops", source, (*flags, "-Wall", "-Werror")).library


def mandelbrot(library: Library, rounds: int) -> list[Row]:
    job = Job(np.meshgrid(np.linspace(-2, 0.6, 512), np.linspace(-1.3, 1.3, 512)))
    strict, exprtk = in_c(gcc.strict(gcc.best(library.isa))), shim("exprtk")
    texts = (["cx", "cy", "o0"], [MANDELBROT_FOR_EXPRTK])
    strings = [(c_char_p * (len(each) + 1))(*map(str.encode, each)) for each in texts]
    parser = c_void_p(exprtk.create(*strings, None, *map(c_size_t, (2, 0, 1))))
    with compiled(library, MANDELBROT, "cx cy") as program:
        batches = {"": job.our_batch(program), "`gcc -O3`": job.batch(strict.mandelbrot_batch)}
        for ways in (1, 2, 4) if hasattr(strict, "intrinsics_1") else ():
            batches[f"the best of 1, 2 and 4 vectors of intrinsics/{ways}"] = job.batch(
                strict[f"intrinsics_{ways}"]
            )
        batches["ExprTk"] = job.point(exprtk.point, parser)
        plain = job.point(in_c(gcc.PLAIN).mandelbrot_point)
        points = {"": job.our_point(program), "`gcc -O2`": plain}
        title = "Mandelbrot, 512 by 512, up to 1,000 turns"
        return job.race(title, batches, rounds) + job.race("The same, by points", points, rounds)


def newton(library: Library, rounds: int) -> list[Row]:
    random = np.random.default_rng(1)
    states = random.uniform(1e5, 8e6, 4096), random.uniform(320, 900, 4096)
    job = Job(states, (0.364, 4.267e-5, 8.314))
    best, plain = in_c(gcc.strict(gcc.best(library.isa))), in_c(gcc.PLAIN)
    with compiled(library, NEWTON, "p T", "a b R") as program:
        batches = {"": job.our_batch(program), "`gcc -O3`": job.batch(best.newton_batch)}
        points = {"": job.our_point(program), "`gcc -O2`": job.point(plain.newton_point)}
        title = "Newton on van der Waals's equation"
        return job.race(title, batches, rounds) + job.race("The same, by points", points, rounds)


def sources(library: Library, rounds: int) -> list[Row]:
    random = np.random.default_rng(2)
    charges = random.uniform(0, 1, (10_000, 4))
    job, best = Job(list(random.uniform(0, 1, (3, 256))), [len(charges)]), gcc.best(library.isa)
    with compiled(library, POTENTIAL, "x y z", "sources[][4]") as program:
        bind(program, b"sources", charges)
        contenders = {"": job.our_batch(program)}
        for loop in ("over_sources", "over_points"):
            contenders[f"gcc's best/{loop}"] = job.batch(in_c(best)[loop], pointer_to(charges))
        return job.race("A potential of 10,000 sources in a host's array", contenders, rounds)


def fourier(library: Library, rounds: int) -> list[Row]:
    series = "sum([sin(k*x)/k for k in range(1, {} + 1)])".format
    written_out = " + ".join(f"sin({k}*x)/{k}" for k in range(1, 30_001))
    job, title = Job([np.linspace(0.1, 3, 256)]), "A Fourier series of 30,000 terms"
    with (
        compiled(library, series(30_000), "x") as long,
        compiled(library, series(300), "x") as short,
        compiled(library, written_out, "x") as flat,
    ):
        runs = {"": job.our_batch(long), "the terms written out": job.our_batch(flat)}
        compiling = {"long": long.compilation("batch"), "short": short.compilation("batch")}
        times = timing.race(compiling, rounds)
        return [
            *job.race(title, runs, rounds),
            ("Compiling it", "300 terms", times["long"], times["short"]),
        ]


def take(library: Library, rounds: int) -> list[Row]:
    random, rows = np.random.default_rng(3), []
    for length in (1_000, 1_000_000):
        entries, places = random.uniform(0, 1, length), random.integers(0, length, 65_536)
        job = Job([places.astype(float)])
        with compiled(library, "q[i]", "i", "q[]") as program:
            bind(program, b"q", entries)
            modes = {
                f"NumPy's `take`/{mode}": timing.timed(
                    partial(entries.take, places, None, job.output, mode), job.count
                )
                for mode in ("raise", "clip")
            }
            title = f"`q[i]` at random among {length:,}"
            rows += job.race(title, {"": job.our_batch(program)} | modes, rounds)
    return rows


CASES: dict[str, Callable[[Library, int], list[Row]]] = {
    case.__name__: case for case in (mandelbrot, newton, sources, fourier, take)
}


def run(library: Library, names: Sequence[str], rounds: int) -> bool:
    report.check_names("loop", names, CASES)
    rows = [row for name in names or CASES for row in CASES[name](library, rounds)]
    report.table(
        ["Loops", "ns a point", "Beside", "ns", "Our speed"],
        [
            [title, report.figure(ours), name, report.figure(theirs), report.ratio(theirs / ours)]
            for title, name, ours, theirs in rows
        ],
    )
    return True
