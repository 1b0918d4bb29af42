"""The command line."""

import argparse
from pathlib import Path

from ..library import Library, load
from .calls import Handles
from .grids import grids, streams, threads
from .shapes import shapes

# Streams come first, while the process's peak memory is still low.
TABLES = {table.__name__: table for table in (streams, grids, threads, shapes)}


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench sweeps")
    parser.add_argument("tables", nargs="*", help=f"some of {', '.join(TABLES)}")
    parser.add_argument("--rounds", type=int, default=10, help="turns of each contender")
    parser.add_argument("--library", type=Path, help="time this libhotexpr.so, and build none")
    args = parser.parse_args()
    if not set(args.tables) <= set(TABLES) or args.rounds < 1:
        parser.error(f"the tables are {', '.join(TABLES)}, and --rounds is positive")
    library = Library(load(args.library), None, False)
    for name, table in TABLES.items():
        if name in (args.tables or TABLES):
            with Handles(library) as handles:
                table(handles, args.rounds)


main()
