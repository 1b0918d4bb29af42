"""The formulas to time: speed.jsonl, and the corpus that HOTEXPR_CORPUS names."""

import json
import os
import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .report import note

LARGE_DEFAULTS = ("prospero", "ten_tusscher_2006")


@dataclass(frozen=True)
class Workload:
    name: str
    source: str
    inputs: dict[str, Sequence[float]]  # the range of each
    params: dict[str, float]
    outputs: Sequence[str] = ()  # none: the text's bare expression

    @property
    def output_count(self) -> int:
        return len(self.outputs) or 1

    @property
    def signature(self) -> str:
        outputs = ", ".join(self.outputs) or "1"
        return f"{', '.join(self.inputs)}; {', '.join(self.params)} -> {outputs}"


def read_formulas(path: Path) -> list[Workload]:
    records = map(json.loads, path.read_text("utf-8").splitlines())
    return [Workload(r["name"], r["source"], r["inputs"], r["params"]) for r in records]


def read_model(path: Path) -> Workload:
    """A shape, or an ODE model, whose states then vary by 10% around their initial values."""
    model = json.loads(path.read_text("utf-8"))
    ranges = model.get("ranges") or {
        name: (0.9 * value, 1.1 * value)
        for name, value in zip(model["inputs"], model["initial"], strict=True)
    }
    source = path.with_suffix(".txt").read_text("utf-8")
    return Workload(path.stem, source, ranges, model["params"], model["outputs"])


def read_models(folder: str) -> list[Workload]:
    """The corpus's "shapes" or "odes"; none without a corpus."""
    corpus = os.environ.get("HOTEXPR_CORPUS")
    return list(map(read_model, sorted(Path(corpus, folder).glob("*.json")))) if corpus else []


def select(names: Sequence[str], all_models: bool, sample: int, seed: int) -> list[Workload]:
    """What was asked for. Without names or a sample: speed.jsonl and two large models."""
    speed = read_formulas(Path(__file__).with_name("speed.jsonl"))
    models = read_models("shapes") + read_models("odes")
    formulas: list[Workload] = []
    if corpus := os.environ.get("HOTEXPR_CORPUS"):
        for path in sorted(Path(corpus, "formulas").glob("*.jsonl")):
            formulas += read_formulas(path)
        if not models or not formulas:
            raise SystemExit(f"bench: HOTEXPR_CORPUS names no corpus: {corpus}")
    elif all_models or sample:
        raise SystemExit("bench: --all and --sample need HOTEXPR_CORPUS")

    known = {workload.name: workload for workload in formulas + models + speed}
    if unknown := [name for name in names if name not in known]:
        choices = ", ".join(workload.name for workload in speed + models)
        raise SystemExit(f"bench: no workload '{unknown[0]}'; there are {choices}")
    chosen = [known[name] for name in names]
    if all_models:
        chosen += speed + models
    elif not names and not sample:
        chosen += speed + [model for model in models if model.name in LARGE_DEFAULTS]
        if not corpus:
            note(f"Skipped {' and '.join(LARGE_DEFAULTS)}: HOTEXPR_CORPUS is not set.")
    return chosen + random.Random(seed).sample(formulas, min(sample, len(formulas)))
