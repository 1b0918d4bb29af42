"""The README's chart: each contender's mean time over ours."""

import statistics
from collections.abc import Sequence
from pathlib import Path

import matplotlib.pyplot as plt

from .formulas import Row
from .standings import DOUBLE_PEERS, Comparison

PANELS = {
    "Batches": ("batch", ("gcc's best", *DOUBLE_PEERS)),
    "One point a call": ("point", ("gcc -O2", "ExprTk", "muParser")),
}


def draw(rows: Sequence[Row], caption: str, path: Path) -> None:
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "hotexpr"})
    heights = [len(rivals) + 1 for _, rivals in PANELS.values()]
    figure, panels = plt.subplots(2, figsize=(7, 5), height_ratios=heights, layout="constrained")
    for panel, (title, (ours, rivals)) in zip(panels, PANELS.items(), strict=True):
        times = {"hotexpr": 1.0}
        for rival in rivals:
            if speeds := Comparison(title, ours, [rival]).speeds(rows):
                times[rival] = statistics.geometric_mean(speeds.values())
        names = sorted(times, key=times.__getitem__, reverse=True)
        colours = ["#d9541e" if name == "hotexpr" else "#8a97a5" for name in names]
        panel.bar_label(
            panel.barh(names, [times[name] for name in names], color=colours), fmt=" %.1f"
        )
        panel.set_title(f"{title}: time relative to hotexpr", loc="left")
        panel.spines[["top", "right", "bottom"]].set_visible(False)
        panel.set_xticks([])
    figure.supxlabel(caption, fontsize="small")
    figure.savefig(path, metadata={"Date": None})
