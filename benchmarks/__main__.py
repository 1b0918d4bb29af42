"""The command line."""

import argparse
import ctypes
import platform
import re
import subprocess
import sys
from pathlib import Path

from . import callbacks, derivatives, formulas, gcc, kernels, report, workloads
from .library import Library

TABLES = ("formulas", "kernels", "derivatives", "callbacks")
EXAMPLES = """examples:
  ./dev bench                           every table
  ./dev bench formulas --all            with all the corpus's shapes and ODE models
  ./dev bench gyroid csg --only batch   one part, for two formulas
  ./dev bench --sample 100 --seed 7     formulas drawn from the corpus
  ./dev bench kernels exp log           two functions beside SLEEF and glibc
  ./dev bench derivatives               gradients, and Jacobians beside CasADi

HOTEXPR_CORPUS names the corpus. The C that gcc compiled is kept in target/bench."""


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="./dev bench",
        description="Times hotexpr beside gcc, SLEEF and glibc, after checking their values.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("names", nargs="*", help=f"one of {', '.join(TABLES)}; then what to time in it")
    add("--all", action="store_true", help="add every shape and ODE model of the corpus")
    add("--sample", type=int, default=0, metavar="N", help="draw N formulas from the corpus")
    add("--seed", type=int, default=1, help="of that sample")
    add("--only", metavar="PARTS", help=f"some of {','.join(formulas.PARTS)}")
    add("--isa", choices=("avx512", "avx2", "portable"), help="cap hotexpr; avx2 caps gcc too")
    add("--fast-math", action="store_true", help="turn on hotexpr's fast_math")
    add("--rounds", type=int, default=40, help="turns of each contender (default 40)")
    add("--library", type=Path, metavar="PATH", help="time this libhotexpr.so, and build none")
    args = parser.parse_intermixed_args()
    args.parts = args.only.split(",") if args.only else list(formulas.PARTS)
    if not set(args.parts) <= set(formulas.PARTS):
        parser.error(f"--only takes some of {','.join(formulas.PARTS)}")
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


def main() -> bool:
    args = parse_arguments()
    if args.names and args.names[0] in TABLES:
        tables = [args.names.pop(0)]
    elif args.names or args.all or args.sample or args.only:
        tables = ["formulas"]
    else:
        tables = list(TABLES)

    if not args.library:
        subprocess.run(["cargo", "build", "--release"], cwd=gcc.ROOT, check=True)
    path = args.library or gcc.ROOT / "target" / "release" / "libhotexpr.so"
    library = Library(ctypes.CDLL(str(path.resolve())), args.isa, args.fast_math)
    report.note(
        f"hotexpr {library.text('hx_version')}{' with fast_math' * args.fast_math} "
        f"on {cpu_name()}, one thread; {gcc.version()}, {' '.join(platform.libc_ver())}. "
        f"Each time is the least of {args.rounds} turns."
    )
    passed = True
    if "formulas" in tables:
        chosen = workloads.select(args.names, args.all, args.sample, args.seed)
        passed &= formulas.run(library, chosen, args.parts, args.rounds)
    if "kernels" in tables:
        passed &= kernels.run(library, args.names, args.rounds)
    if "derivatives" in tables:
        passed &= derivatives.run(library, args.rounds)
    if "callbacks" in tables:
        passed &= callbacks.run(library, args.rounds)
    return passed


sys.exit(0 if main() else 1)
