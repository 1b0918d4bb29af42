"""What derivatives cost: beside the value, beside CasADi, and in compiling."""

import itertools
import statistics
import time
from ctypes import byref, c_void_p
from dataclasses import replace

from . import report, timing, workloads
from .library import Library, Program
from .points import Points, agree
from .timing import Contender
from .workloads import Workload

WIDE_INPUTS, CELLS = 1000, 5000
HX_CSC = 1


def rosenbrock() -> Workload:
    terms = (f"100*(x{i + 1} - x{i}^2)^2 + (1 - x{i})^2" for i in range(WIDE_INPUTS - 1))
    inputs = {f"x{i}": (-2.0, 2.0) for i in range(WIDE_INPUTS)}
    return Workload("1,000 inputs", " + ".join(terms), dict(inputs), {})


def brusselator() -> Workload:
    """Two species that react and diffuse on a ring."""
    lines = []
    for i in range(CELLS):
        u, v = (f"d*({s}{(i - 1) % CELLS} - 2*{s}{i} + {s}{(i + 1) % CELLS})" for s in "uv")
        lines += [f"du{i} = a + u{i}^2*v{i} - (b + 1)*u{i} + {u}"]
        lines += [f"dv{i} = b*u{i} - u{i}^2*v{i} + {v}"]
    states = {f"{s}{i}": (0.5, 3.0) for i in range(CELLS) for s in "uv"}
    params = {"a": 1.0, "b": 3.0, "d": 50.0}
    return Workload(
        "brusselator", "\n".join(lines), dict(states), params, [f"d{s}" for s in states]
    )


def differentiate(program: Program, kind: str, workload: Workload) -> Workload:
    """Turns the program into its derivative, and returns the workload with as many outputs."""
    derived, pattern = c_void_p(), c_void_p()
    results = (HX_CSC, byref(derived), byref(pattern)) if "sparse" in kind else (byref(derived),)
    program.library.call(f"hx_program_{kind}", program.program, None, *results)
    program.dll.hx_pattern_free(pattern)
    program.callback(program.dll.hx_program_free, derived)
    program.program = derived
    return replace(workload, outputs=[""] * program.dll.hx_program_output_count(derived))


def engines(program: Program, workload: Workload, label: str) -> dict[str, Contender]:
    return {
        f"batch {label}": program.batch(Points(workload, "double", "columns")),
        f"point {label}": program.point(Points(workload, "double", "rows")),
    }


def gradients(library: Library, chosen: list[Workload], rounds: int) -> None:
    rows = []
    costs: dict[str, list[float]] = {"batch": [], "point": []}
    for workload in chosen:
        with Program(library, workload) as program:
            entrants = engines(program, workload, "value")
            entrants |= engines(
                program, differentiate(program, "value_and_gradient", workload), "both"
            )
            times = timing.race(entrants, rounds)
        rows.append([workload.name])
        for engine, ratios in costs.items():
            value, both = times[f"{engine} value"], times[f"{engine} both"]
            ratios.append(both / value)
            rows[-1] += [report.figure(value), report.figure(both), report.ratio(both / value)]
    means = [statistics.geometric_mean(ratios) for ratios in costs.values()]
    rows.append(
        ["geometric mean", *(cell for mean in means for cell in ("", "", report.ratio(mean)))]
    )
    columns = [name for engine in costs for name in (f"{engine} value", "with gradient", "cost")]
    report.table(["ns a point", *columns], rows)


def jacobians(library: Library, models: list[Workload], rounds: int) -> bool:
    from . import casadi_peer  # only this table needs CasADi

    rows, passed = [], True
    for model in models:
        with Program(library, model) as program:
            points = Points(differentiate(program, "sparse_jacobian", model), "double", "rows")
            entrants = {"point": program.point(points), "prepared": program.prepared(points)}
            entrants["CasADi"], expected = casadi_peer.jacobian(model, points)
            ours = entrants["point"].results()
            if len(ours) != len(expected) or not agree(ours, expected, 1e-7):
                report.note(f"FAILED {model.name}: the Jacobians differ.")
                passed = False
            times = timing.race(entrants, rounds)
        rows.append([model.name, str(len(ours)), report.figure(times["CasADi"])])
        for ours_name in ("point", "prepared"):
            speed = times["CasADi"] / times[ours_name]
            rows[-1] += [report.figure(times[ours_name]), report.ratio(speed)]
    report.note(f"Sparse Jacobians beside the virtual machine of CasADi {casadi_peer.VERSION}.")
    report.table(["ns a point", "entries", "CasADi", "point", "speed", "prepared", "speed"], rows)
    return passed


def compilation(library: Library) -> None:
    workload, runs = brusselator(), []
    for _ in range(3):
        marks = [time.perf_counter()]
        with Program(library, workload) as program:
            marks.append(time.perf_counter())
            entries = differentiate(program, "sparse_jacobian", workload).output_count
            marks.append(time.perf_counter())
            program.new("jit", program.program)
            marks.append(time.perf_counter())
        runs.append([1000 * (b - a) for a, b in itertools.pairwise(marks)])
    best = min(runs, key=sum)
    name = f"reaction-diffusion, {2 * CELLS:,} states, {entries:,} entries"
    header = ["ms", "program", "sparse Jacobian", "native code", "in all"]
    report.table(header, [[name, *map(report.figure, [*best, sum(best)])]])


def run(library: Library, _names: object, rounds: int) -> bool:
    """Prints the tables. Returns whether the values agree with CasADi's."""
    report.note("## Derivatives")
    shapes, models = workloads.read_models("shapes"), workloads.read_models("odes")
    if not models:
        report.note("Skipped the shapes and the ODE models: HOTEXPR_CORPUS is not set.")
    gradients(library, [*shapes, rosenbrock()], rounds)
    compilation(library)
    return not models or jacobians(library, models, rounds)
