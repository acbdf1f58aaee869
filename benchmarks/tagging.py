"""The taggers' accuracy and cost, as the tables of docs/measurements.md.

`python -m benchmarks.tagging [TABLE...] [--cache DIR]`. Without a table, those that need no torch.
"""

import argparse
import statistics
import tempfile
from collections.abc import Callable
from functools import reduce
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from benchmarks.tagging_runs import CORPORA, Run
from slotwise.model.options import ModelOptions, TransformerOptions

COLUMNS = {
    "Slot F1": "slot_f1",
    "seqeval": "seqeval_f1",
    "Intent": "intent_accuracy",
    "Frame": "frame_accuracy",
    "Encoder F1": "alone.slot_f1",
    "Encoder frame": "alone.frame_accuracy",
    "Dev F1": "dev_f1",
    "OOV F1": "oov.slot_f1",
    "OOD F1": "ood.slot_f1",
    "Suggested": "suggested_slots.coverage",
    "Right": "suggested_slots.precision",
    "ECE": "calibration_error",
    "CPU s": "cpu_seconds",
    "Wall s": "wall_seconds",
    "ms a line": "line_ms",
}
_FEW_EPOCHS = 3  # Where many variants are compared.

Table = dict[str, list[Run]]  # A row is the mean of its runs.


def transformer(epochs: int | None = None, **options: Any) -> ModelOptions:
    return ModelOptions(kind="transformer", epochs=epochs, transformer=TransformerOptions(**options))


def subsets(options: ModelOptions, size: int, count: int) -> Table:
    return {
        f"Snips, {size} lines": [
            Run("Snips", replace(options, seed=seed), size, gets_dev=False) for seed in range(count)
        ]
    }


def on_and_off(options: ModelOptions) -> Table:
    return {
        f"{corpus}, {mode}": [Run(corpus, replace(options, robust=mode))]
        for corpus in ("Snips", "WNUT-17")
        for mode in ("off", "on")
    }


def ablation() -> Table:
    variants = {"no intent": {"intent_feature": "none"}, "intent text alone": {"intent_feature": "text"}}
    for join in ("concatenate", "add", "transform"):
        variants |= {f"{join}, {way}": {"intent_feature": join, "pooling": way} for way in ("sum", "mean")}
    return {name: [Run("Snips", transformer(_FEW_EPOCHS, fast_weight=0, **each))] for name, each in variants.items()}


TABLES: dict[str, Callable[[], Table]] = {
    "fast": lambda: (
        {corpus: [Run(corpus)] for corpus in CORPORA}
        | subsets(ModelOptions(), 100, 5)
        | subsets(ModelOptions(), 500, 5)
    ),
    "fast-robust": lambda: on_and_off(ModelOptions()),
    "small": lambda: {"Snips": [Run("Snips", transformer())]},
    "small-500": lambda: subsets(transformer(), 500, 3),
    "small-robust": lambda: on_and_off(transformer(_FEW_EPOCHS, fast_weight=0)),
    "ablation": ablation,
    "base": lambda: {"Snips": [Run("Snips", transformer(10, encoder="base"))]},
}


def cell(results: list[dict[str, Any]], path: str) -> str:
    values = [reduce(dict.__getitem__, path.split("."), result) for result in results]
    if None in values:
        return "–"
    mean = statistics.fmean(values)
    return f"{mean:,.1f}" if path.endswith(("_seconds", "_ms")) else f"{100 * mean:.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=", ".join(TABLES))
    parser.add_argument("--cache", type=Path, help="keep the models here, and train none twice")
    arguments = parser.parse_args()
    if unknown := set(arguments.tables) - set(TABLES):
        parser.error(f"no such table: {', '.join(unknown)}")
    with tempfile.TemporaryDirectory() as scratch:
        for name in arguments.tables or ["fast", "fast-robust"]:
            print(f"\n| {name} | {' | '.join(COLUMNS)} |\n|---|{'--:|' * len(COLUMNS)}")
            for row, runs in TABLES[name]().items():
                results = [run.figures(arguments.cache or Path(scratch)) for run in runs]
                print(f"| {row} | {' | '.join(cell(results, path) for path in COLUMNS.values())} |", flush=True)


if __name__ == "__main__":
    main()
