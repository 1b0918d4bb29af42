"""Each vector math function, as a formula of one call, beside SLEEF's and glibc's."""

import ctypes
import ctypes.util
from collections.abc import Mapping, Sequence
from dataclasses import replace

from . import report, timing
from .library import Library, Program, RefusedError
from .points import Number, Points, agree
from .timing import Contender
from .workloads import Workload

# The range of each argument: everyday values, which keep every library on its main path.
RANGES: dict[str, list[Sequence[float]]] = {
    **{name: [(-10, 10)] for name in "exp exp2 exp10 expm1".split()},
    **{name: [(0.01, 100)] for name in "log log2 log10 log1p cbrt".split()},
    "pow": [(0.1, 10), (-5, 5)],
    **{name: [(-10, 10)] for name in "sin cos tan atan".split()},
    **{name: [(-10, 10), (-10, 10)] for name in ("atan2", "hypot")},
    **{name: [(-0.99, 0.99)] for name in "asin acos atanh".split()},
    **{name: [(-5, 5)] for name in "sinh cosh tanh asinh erf erfc".split()},
    "acosh": [(1, 10)],
}
SLEEF_ACCURACY = {"erfc": "u15", "hypot": "u05"}  # these have no 1-ULP form
TOLERANCES: dict[Number, float] = {"double": 2e-15, "float": 1e-6}
# The bytes of a vector, SLEEF's suffix, and the letter in glibc's vector names.
ISAS = {"avx512": (64, "avx512f", "e"), "avx2": (32, "avx2", "d")}
PEERS = ("SLEEF", "glibc vector", "glibc scalar")


def one_call(name: str, ranges: Mapping[str, list[Sequence[float]]] = RANGES) -> Workload:
    inputs = dict(zip("xy", ranges[name], strict=False))
    return Workload(name, f"{name}({', '.join(inputs)})", inputs, {})


def peers(
    libraries: Sequence[ctypes.CDLL], isa: str, number: Number, columns: Points
) -> dict[str, Contender]:
    name, arity = columns.workload.name, len(columns.workload.inputs)
    vector_bytes, sleef_isa, glibc_isa = ISAS[isa]
    lanes = vector_bytes // columns.params.itemsize
    c_name = name + "f" * (number == "float")
    symbols = (
        (f"Sleef_{name}{columns.code}{lanes}_{SLEEF_ACCURACY.get(name, 'u10')}{sleef_isa}", isa),
        (f"_ZGV{glibc_isa}N{lanes}{'v' * arity}_{c_name}", isa),
        (c_name, "scalar"),
    )
    return {
        peer: timing.batch(timing.harness()[f"map_{width}_{number}"], library[symbol], columns)
        for peer, library, (symbol, width) in zip(PEERS, libraries, symbols, strict=True)
        if hasattr(library, symbol)
    }


def open_library(name: str) -> ctypes.CDLL:
    if path := ctypes.util.find_library(name):
        return ctypes.CDLL(path)
    raise SystemExit(f"bench: the kernels' table needs lib{name}")


def has_isa(library: Library) -> bool:
    with Program(library, one_call("exp")) as program:
        return program.engine() == library.isa


def run_table(
    library: Library,
    libraries: Sequence[ctypes.CDLL],
    number: Number,
    names: Sequence[str],
    rounds: int,
) -> bool:
    assert library.isa
    rows = []
    speeds: dict[str, dict[str, float]] = {peer: {} for peer in PEERS}
    for name in names:
        columns = Points(one_call(name), number, "columns")
        try:
            with Program(library, columns.workload) as program:
                entrants = peers(libraries, library.isa, number, columns)
                reference = entrants["glibc scalar"].results()
                entrants["hotexpr"] = program.batch(columns)
                for entrant, contender in entrants.items():
                    if not agree(contender.results(), reference, TOLERANCES[number], cancels=False):
                        raise RefusedError(f"{entrant} gives other values than glibc")
                times = timing.race(entrants, rounds)
        except RefusedError as error:
            report.note(f"FAILED {name}: {error}.")
            continue
        rows.append([name, report.figure(times["hotexpr"])])
        for peer in PEERS:
            if peer in times:
                speeds[peer][name] = times[peer] / times["hotexpr"]
            rows[-1] += report.figure(times.get(peer)), report.ratio(speeds[peer].get(name))
    title = f"{library.isa}, {number}"
    report.table([title, "hotexpr", *(cell for peer in PEERS for cell in (peer, "speed"))], rows)
    report.summary({f"{title}, against {peer}": ratios for peer, ratios in speeds.items()})
    return len(rows) == len(names)


def run(library: Library, names: Sequence[str], rounds: int) -> bool:
    """Prints a table for each instruction set and number type. Returns whether values agreed."""
    report.check_names("kernel", names, RANGES)
    report.note(
        "## Kernels\n\nns a point. SLEEF's functions are its 1-ULP ones (erfc 1.5, hypot 0.5); "
        "glibc's vector ones allow 4 ULP. Speed is the peer's time over ours."
    )
    passed = True
    for isa in [library.isa] if library.isa else ISAS:
        capped = replace(library, isa=isa)
        if isa not in ISAS or not has_isa(capped):
            report.note(f"Skipped {isa}: no vector code for it runs here.")
            continue
        libraries = [open_library(name) for name in ("sleef", "mvec", "m")]
        for number in TOLERANCES:
            passed &= run_table(capped, libraries, number, names or list(RANGES), rounds)
    return passed
