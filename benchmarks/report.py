"""Markdown output."""

import io
import math
import re
import statistics
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

PAGE = Path(__file__).parents[1] / "docs" / "performance.md"


@contextmanager
def section(name: str, write: bool) -> Iterator[None]:
    """With `write`, what is printed meanwhile also replaces any part `name` of the page."""
    if not write:
        yield
        return
    with redirect_stdout(io.StringIO()) as printed:
        yield
    print(printed.getvalue(), end="")
    part = re.compile(f"(?<=<!-- {name} -->\n).*?(?=<!-- end -->)", re.DOTALL)
    PAGE.write_text(part.sub(lambda _: f"\n{printed.getvalue()}", PAGE.read_text(), count=1))


def note(text: str) -> None:
    print(f"{text}\n", flush=True)


def check_names(kind: str, names: Sequence[str], known: Collection[str]) -> None:
    if unknown := [name for name in names if name not in known]:
        raise SystemExit(f"bench: no {kind} '{unknown[0]}'; there are {', '.join(known)}")


def figure(value: float | None) -> str:
    """Three significant digits, without an exponent."""
    if value is None:
        return "n/a"
    return f"{value:,.{max(0, 2 - math.floor(math.log10(value)))}f}"


def ratio(value: float | None) -> str:
    return "n/a" if value is None else f"{value:.2f}x"


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Names to the left, figures to the right, padded to be read in a terminal too."""
    widths = [max(3, *map(len, column)) for column in zip(header, *rows, strict=True)]
    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
    for row in (header, rule, *rows):
        cells = [row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]
        print(f"| {' | '.join(cells)} |")
    print(flush=True)


def summary(groups: Mapping[str, Mapping[str, float]]) -> None:
    """The geometric mean and the minimum of each group of named ratios."""
    rows = []
    for title, ratios in groups.items():
        if ratios:
            worst = min(ratios, key=ratios.__getitem__)
            mean = statistics.geometric_mean(ratios.values())
            rows.append([title, str(len(ratios)), ratio(mean), ratio(ratios[worst]), worst])
    if rows:
        table(["Our speed", "count", "geometric mean", "minimum", "at"], rows)
