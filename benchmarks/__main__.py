"""The command line."""

import argparse
import importlib
import platform
import re
import sys
from pathlib import Path

from . import formulas, gcc, report, standings, workloads
from .library import Library, Program, load
from .points import COUNT

TABLES = (
    "formulas",
    "kernels",
    "cliffs",
    "special",
    "memory",
    "derivatives",
    "callbacks",
    "loops",
    "scaling",
)
EXAMPLES = """examples:
  ./dev bench quick                     formulas beside gcc, and nothing to install
  ./dev bench                           every table, with the peers
  ./dev bench formulas --write          and rewrite that part of docs/performance.md
  ./dev bench gyroid csg --only batch   one part, for two formulas
  ./dev bench quick --sample 100        formulas drawn from the corpus
  ./dev bench kernels exp log           two functions beside SLEEF and glibc

HOTEXPR_CORPUS names the corpus. The C that gcc compiled is kept in target/bench."""


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="./dev bench",
        description="Times hotexpr beside gcc and other libraries, after checking their values.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("names", nargs="*", help=f"quick, or one of {', '.join(TABLES)}; then what to time in it")
    add("--sample", type=int, metavar="N", help="draw N formulas from the corpus (default 100)")
    add("--seed", type=int, default=1, help="of that sample")
    add("--only", metavar="PARTS", help=f"some of {','.join(formulas.PARTS)}")
    add("--isa", choices=("avx512", "avx2", "portable"), help="cap hotexpr; avx2 caps gcc too")
    add("--fast-math", action="store_true", help="turn on hotexpr's fast_math")
    add("--rounds", type=int, default=40, help="turns of each contender (default 40)")
    add("--library", type=Path, metavar="PATH", help="time this libhotexpr.so, and build none")
    add("--write", action="store_true", help="put the figures and the chart in docs/")
    args = parser.parse_intermixed_args()
    first = args.names.pop(0) if args.names and args.names[0] in (*TABLES, "quick") else None
    is_quick = first == "quick"
    if is_quick or (not first and (args.names or args.sample or args.only)):
        first = "formulas"
    args.tables = [first] if first else TABLES
    parts = [part for part in formulas.PARTS if not is_quick or part != "peers"]
    args.parts = args.only.split(",") if args.only else parts
    if not set(args.parts) <= set(parts):
        parser.error(f"--only takes some of {','.join(parts)}")
    if args.sample is None:
        args.sample = 100 if workloads.corpus() and not is_quick and not args.names else 0
    if args.rounds < 1 or args.sample < 0:
        parser.error("--rounds and --sample take positive counts")
    if args.library and not args.library.is_file():
        parser.error(f"no file {args.library}")
    return args


def cpu_name() -> str:
    fields = dict(re.findall(r"(.*?)\s*: (.*)", Path("/proc/cpuinfo").read_text()))
    if "model name" not in fields:
        return platform.machine()
    return (
        f"{fields['model name']} (family {fields.get('cpu family')}, model {fields.get('model')})"
    )


def run_formulas(library: Library, args: argparse.Namespace) -> bool:
    named, drawn = workloads.select(args.names), workloads.draw(args.sample, args.seed)
    rows, passed = formulas.measure(library, named + drawn, args.parts, args.rounds)
    models = [row for row in rows if row.compiled.workload in named]
    sample = rows[len(models) :]
    with Program(library, named[0]) as program:
        machine = f"{cpu_name()} with {program.engine()}"
    if sample:
        standings.print_times(sample)
    with report.section("formulas", args.write):
        version = library.text("hx_version") + " with fast_math" * args.fast_math
        report.note(
            f"hotexpr {version} on {machine}; {gcc.version()}, {' '.join(platform.libc_ver())}.\n"
            f"A batch is {COUNT:,} random points.\n"
            f"gcc's best is `{' '.join(gcc.best(library.isa))}`."
        )
        standings.print_summary(
            {"Models": models} | ({f"Sample, seed {args.seed}": sample} if sample else {})
        )
        standings.print_times(
            [row for row in models if args.names or row.compiled.workload.name in workloads.SHOWN]
        )
    if args.write:
        caption = f"Geometric means over {len(rows)} formulas in double, on one thread of {machine}"
        chart = importlib.import_module(".chart", __package__)
        chart.draw(rows, caption, report.PAGE.with_name("speed.svg"))
    return passed


def run_table(table: str, library: Library, args: argparse.Namespace) -> bool:
    if table == "formulas":
        return run_formulas(library, args)
    # Each is imported only if it is wanted, with the packages that it needs.
    run = importlib.import_module(f".{table}", __package__).run
    with report.section(table, args.write):
        return bool(run(library, args.names, args.rounds))


def main() -> bool:
    args = parse_arguments()
    library = Library(load(args.library), args.isa, args.fast_math)
    failed = [table for table in args.tables if not run_table(table, library, args)]
    return not failed


sys.exit(0 if main() else 1)
