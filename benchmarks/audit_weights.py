"""Fit the audit's weights on corpora with planted errors, and write them to `slotwise/audit/weights.toml`."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from benchmarks.audit_trials import Trial, careless, evidence_about, misread, remembered
from slotwise.audit import weighing
from slotwise.audit.folds import divide
from slotwise.audit.hearing import cases
from slotwise.audit.signals import NAMES, signals
from slotwise.model.options import ModelOptions
from slotwise.model.scorer import ignore_progress

# Training splits only. A size stands for a random part.
CORPORA = (
    ("snips/train", 9000),
    ("snips/train", 800),
    ("atis/train", None),
    ("mit-movie/engtrain.bio", 4000),
    ("hwu64/trainset", 4000),
    ("clinc150/data_full.json.gz", 5000),
    ("clinc150/data_full.json.gz", 1500),
)
_SEED = 1
_PENALTY = 3.0
# For each planted error, how many like it a corpus had already. To call those right would teach false modesty.
_OWN_ERRORS = 0.2


class Table(NamedTuple):
    """A row for each rival of each sample."""

    signals: np.ndarray
    sample: np.ndarray
    is_original: np.ndarray
    is_wrong: np.ndarray  # By sample.


def table(trial: Trial) -> Table:
    samples, rows, numbers, originals = trial.samples, [], [], []
    folds = divide(samples, _SEED)
    for case in cases(samples, folds, evidence_about(samples), ModelOptions(seed=_SEED), ignore_progress):
        original = folds.labels.example(trial.originals.get(case.number, samples[case.number]))
        rows += signals(case.contest, case.book, case.proposed)
        numbers += [case.number] * len(case.contest.rivals)
        originals += [rival.example == original for rival in case.contest.rivals]
    is_wrong = np.isin(np.arange(len(samples)), list(trial.originals))
    return Table(np.array(rows), np.array(numbers), np.array(originals), is_wrong)


def fitted(tables: Sequence[Table]) -> np.ndarray:
    """A softmax over each sample's rivals and the sample as it stands. Small corpora count for more than their size."""

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total, gradient = _PENALTY / 2 * weights @ weights, _PENALTY * weights
        for rows, sample, is_original, is_wrong in tables:
            size = len(is_wrong)
            # If the original is not among a wrong sample's rivals, any of them will do.
            wanted = is_wrong[sample] & (is_original | (np.bincount(sample, is_original, size) == 0)[sample])
            odds = np.exp(np.clip(rows @ weights, -50, 50))
            wanted = wanted + _OWN_ERRORS * ~is_wrong[sample]
            all_odds = 1 + (1 + _OWN_ERRORS) * np.bincount(sample, odds, size)
            is_clear = ~is_wrong | (np.bincount(sample, minlength=size) == 0)
            wanted_odds = np.bincount(sample, odds * wanted, size) + is_clear
            weight = np.sqrt(5000 / size)
            total += weight * np.log(all_odds / wanted_odds).sum()
            gradient += weight * rows.T @ (odds * ((1 + _OWN_ERRORS) / all_odds[sample] - wanted / wanted_odds[sample]))
        return total, gradient

    return minimize(loss, np.zeros(len(NAMES)), jac=True, method="L-BFGS-B").x


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, help="A folder that keeps the signals between runs.")
    cache = parser.parse_args().cache
    columns = []
    for spoil in (careless, misread):
        trials = (spoil(name, _SEED, size) for name, size in CORPORA)
        tables = [remembered(cache, "signals", t.samples, lambda t=t: tuple(table(t))) for t in trials]
        columns.append(fitted([Table(*each) for each in tables]))
    lines = ["# Written by `python -m benchmarks.audit_weights`: each signal's weight for slips and for misreadings."]
    lines += [f"{name} = [{slip:.2f}, {other:.2f}]" for name, slip, other in zip(NAMES, *columns, strict=True)]
    Path(weighing.__file__).with_name("weights.toml").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
