"""The formulas to time: speed.jsonl, and the corpus that HOTEXPR_CORPUS names."""

import json
import os
import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .report import note

# Those that the tables list one by one.
SHOWN = "sphere barth_sextic csg prospero gyroid arrhenius laser_pulse ten_tusscher_2006".split()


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


def corpus() -> Path | None:
    folder = os.environ.get("HOTEXPR_CORPUS")
    if folder and not Path(folder, "formulas").is_dir():
        raise SystemExit(f"bench: HOTEXPR_CORPUS names no corpus: {folder}")
    return Path(folder) if folder else None


def in_corpus(pattern: str) -> list[Path]:
    folder = corpus()
    return sorted(folder.glob(pattern)) if folder else []


def read_models(folder: str) -> list[Workload]:
    """The corpus's "shapes" or "odes"; none without a corpus."""
    return list(map(read_model, in_corpus(f"{folder}/*.json")))


def corpus_formulas() -> list[Workload]:
    return [each for path in in_corpus("formulas/*.jsonl") for each in read_formulas(path)]


def select(names: Sequence[str]) -> list[Workload]:
    """Without names: speed.jsonl, and the corpus's shapes and ODE models."""
    models = read_formulas(Path(__file__).with_name("speed.jsonl"))
    models += read_models("shapes") + read_models("odes")
    if not names:
        if not corpus():
            note("Skipped the corpus's shapes and ODE models: HOTEXPR_CORPUS is not set.")
        return models
    known = {workload.name: workload for workload in corpus_formulas() + models}
    if unknown := [name for name in names if name not in known]:
        choices = ", ".join(workload.name for workload in models)
        raise SystemExit(f"bench: no workload '{unknown[0]}'; there are {choices}")
    return [known[name] for name in names]


def draw(count: int, seed: int) -> list[Workload]:
    if count and not corpus():
        raise SystemExit("bench: --sample needs HOTEXPR_CORPUS")
    formulas = corpus_formulas() if count else []
    return random.Random(seed).sample(formulas, min(count, len(formulas)))
