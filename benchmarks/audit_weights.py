"""Fit the audit's weights on corpora with planted and real errors, and write them to `slotwise/audit/weights.toml`."""

import argparse
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from benchmarks.audit_trials import Trial, careless, evidence_about, misread, remembered
from benchmarks.corpora import public
from slotwise.audit import weighing
from slotwise.audit.cases import cases
from slotwise.audit.folds import divide
from slotwise.audit.hearing import hearings
from slotwise.audit.signals import NAMES, familiarity, signals
from slotwise.corpus.arrays import mask_of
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
_KNOWN_RATE, _UNKNOWN_RATE = 1e4, 1.0  # Penalties on a corpus's own bias.
_UNREAD_DOUBT = 0.5  # How far a doubt about a sample that was not read is let stand.


class Table(NamedTuple):
    """What the fit needs of one corpus."""

    # One element, or row, for each rival of each sample.
    signals: np.ndarray
    sample: np.ndarray
    scale: np.ndarray  # Of its odds.
    credit: np.ndarray  # From 0 to 1: how right it is to prefer it.
    # One element for each sample.
    may_be_right: np.ndarray
    weight: np.ndarray
    bias_penalty: float


def _rivals(trial: Trial) -> tuple[np.ndarray, ...]:
    """For each rival: its signals, its sample, its familiarity, and whether it is the original annotation."""
    samples, rows = trial.samples, []
    folds = divide(samples, _SEED)
    heard = list(hearings(samples, folds, evidence_about(samples), ModelOptions(seed=_SEED), ignore_progress))
    for case in cases(heard, folds, ignore_progress):
        original = folds.labels.example(trial.originals.get(case.number, samples[case.number]))
        for (rival, *_), its_signals in zip(case.contest.rivals, signals(case), strict=True):
            known = familiarity(case.contest.given.example, rival, case.book)
            rows.append((its_signals, case.number, known, rival == original))
    return tuple(map(np.array, zip(*rows, strict=True)))


def planted(trial: Trial, cache: Path | None) -> Table:
    """Small corpora count for more than their size."""
    rows, sample, _, is_original = remembered(cache, "signals", trial.samples, lambda: _rivals(trial))
    size = len(trial.samples)
    is_wrong = mask_of(list(trial.originals), size)
    # If the original is not among a wrong sample's rivals, any of them will do.
    wanted = is_original | (np.bincount(sample, is_original, size) == 0)[sample]
    credit = np.where(is_wrong[sample], wanted, _OWN_ERRORS) / (1 + _OWN_ERRORS)
    return Table(
        rows,
        sample,
        np.full(len(rows), 1 + _OWN_ERRORS),
        credit,
        ~is_wrong,
        np.full(size, (5000 / size) ** 0.5),
        _KNOWN_RATE,
    )


def real(verdicts: dict, cache: Path | None) -> Table:
    """Samples that could be read either way do not count."""
    samples = [sample for name in verdicts["corpora"] for sample in public(name)]
    rows, sample, known, _ = remembered(cache, "signals", samples, lambda: _rivals(Trial(samples, {})))
    wrong, right, arguable = (mask_of(verdicts[name], len(samples)) for name in ("wrong", "right", "arguable"))
    credit = np.select([wrong, right], [1, 0], _UNREAD_DOUBT)[sample]
    return Table(rows, sample, known, credit, ~wrong, verdicts["weight"] * ~arguable, _UNKNOWN_RATE)


def fitted(tables: Sequence[Table]) -> np.ndarray:
    """A softmax over each sample's rivals and the sample as it stands. Each corpus has a bias, for its error rate."""
    penalties = np.array([_PENALTY] * len(NAMES) + [table.bias_penalty for table in tables])

    def loss(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        weights, gradient = parameters[: len(NAMES)], penalties * parameters
        total = gradient @ parameters / 2
        for bias, (rows, sample, scale, credit, may_be_right, weight, _) in enumerate(tables, len(NAMES)):
            size = len(weight)
            odds = scale * np.exp(np.clip(rows @ weights + parameters[bias], -50, 50))
            all_odds = 1 + np.bincount(sample, odds, size)
            wanted_odds = np.bincount(sample, odds * credit, size) + (may_be_right | ~mask_of(sample, size))
            total += weight @ np.log(all_odds / wanted_odds)
            slopes = weight[sample] * odds * (1 / all_odds[sample] - credit / wanted_odds[sample])
            gradient[: len(NAMES)] += rows.T @ slopes
            gradient[bias] += slopes.sum()
        return total, gradient

    return minimize(loss, np.zeros(len(penalties)), jac=True, method="L-BFGS-B").x[: len(NAMES)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, help="A folder that keeps the signals between runs.")
    cache = parser.parse_args().cache
    slips, misreadings = (
        [planted(spoil(name, _SEED, size), cache) for name, size in CORPORA] for spoil in (careless, misread)
    )
    verdicts = tomllib.loads(Path(__file__).with_name("audit_verdicts.toml").read_text("utf-8"))
    misreadings += [real(each, cache) for each in verdicts.values()]
    columns = fitted(slips), fitted(misreadings)
    lines = ["# Written by `python -m benchmarks.audit_weights`: each signal's weight for slips and for misreadings."]
    lines += [f"{name} = [{slip:.2f}, {other:.2f}]" for name, slip, other in zip(NAMES, *columns, strict=True)]
    Path(weighing.__file__).with_name("weights.toml").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
