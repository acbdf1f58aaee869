"""Fit the audit's weights on corpora with planted and real errors, and write them to `slotwise/audit/weights.toml`."""

import argparse
import tomllib
from collections.abc import Sequence
from itertools import chain, groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from benchmarks.audit_trials import Trial, cached, careless, findings_about, misread
from benchmarks.corpora import public
from slotwise.audit import weights as weights_module
from slotwise.audit.ranking import candidates_by_sample
from slotwise.audit.source import AuditedCorpus, AuditOptions, all_sources
from slotwise.audit.weights import rare_label_discount
from slotwise.corpus.arrays import mask_of
from slotwise.corpus.index import Index
from slotwise.model.options import ModelOptions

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
# For each planted error, how many like it a corpus had already. Calling those right would lower all scores.
_OWN_ERRORS = 0.2
_KNOWN_RATE, _UNKNOWN_RATE = 1e4, 1.0  # Penalties on a corpus's own bias.
_UNREAD_CREDIT = 0.5  # For a candidate of a sample that has no verdict.


class Table(NamedTuple):
    """What the fit needs of one corpus."""

    # One element, or row, for each candidate of each sample.
    features: np.ndarray  # Dictionaries, by source and name.
    sample: np.ndarray
    scale: np.ndarray  # Of its odds.
    credit: np.ndarray  # From 0 to 1: how right it is to prefer it.
    # One element for each sample.
    may_be_right: np.ndarray
    weight: np.ndarray
    bias_penalty: float


def _candidates(trial: Trial) -> tuple[np.ndarray, ...]:
    """For each candidate: its features, its sample, its discount, and whether it is the original annotation."""
    index, rows = Index.of(trial.samples), []
    corpus = AuditedCorpus(index, index.rows(), findings_about(trial.samples), AuditOptions(ModelOptions(seed=_SEED)))
    sources = [source(corpus) for source in all_sources()]
    for candidate in chain.from_iterable(candidates_by_sample(corpus, sources)):
        original = corpus.labels.example(trial.originals.get(candidate.row, trial.samples[candidate.row]))
        features = {(s.name(), name): value for s in sources for name, value in s.features(candidate).items() if value}
        discount = rare_label_discount(candidate, corpus.counts)
        rows.append((features, candidate.row, discount, candidate.corrected == original))
    return tuple(map(np.array, zip(*rows, strict=True)))


def planted(trial: Trial, cache: Path | None) -> Table:
    """Small corpora count for more than their size."""
    rows, sample, _, is_original = cached(cache, "features", trial.samples, lambda: _candidates(trial))
    size = len(trial.samples)
    is_wrong = mask_of(list(trial.originals), size)
    # If the original is not among a wrong sample's candidates, any of them will do.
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
    rows, sample, discount, _ = cached(cache, "features", samples, lambda: _candidates(Trial(samples, {})))
    wrong, right, arguable = (mask_of(verdicts[name], len(samples)) for name in ("wrong", "right", "arguable"))
    credit = np.select([wrong, right], [1, 0], _UNREAD_CREDIT)[sample]
    return Table(rows, sample, discount, credit, ~wrong, verdicts["weight"] * ~arguable, _UNKNOWN_RATE)


def fitted(tables: Sequence[Table], names: list[tuple[str, str]]) -> np.ndarray:
    """A softmax over each sample's candidates and given annotation. Each corpus has a bias, for its error rate."""
    matrices = [np.array([[each.get(name, 0) for name in names] for each in table.features]) for table in tables]
    penalties = np.array([_PENALTY] * len(names) + [table.bias_penalty for table in tables])

    def loss(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        weights, gradient = parameters[: len(names)], penalties * parameters
        total = gradient @ parameters / 2
        for bias, (_, sample, scale, credit, may_be_right, weight, _) in enumerate(tables, len(names)):
            rows, size = matrices[bias - len(names)], len(weight)
            odds = scale * np.exp(np.clip(rows @ weights + parameters[bias], -50, 50))
            all_odds = 1 + np.bincount(sample, odds, size)
            wanted_odds = np.bincount(sample, odds * credit, size) + (may_be_right | ~mask_of(sample, size))
            total += weight @ np.log(all_odds / wanted_odds)
            slopes = weight[sample] * odds * (1 / all_odds[sample] - credit / wanted_odds[sample])
            gradient[: len(names)] += rows.T @ slopes
            gradient[bias] += slopes.sum()
        return total, gradient

    return minimize(loss, np.zeros(len(penalties)), jac=True, method="L-BFGS-B").x[: len(names)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--cache", type=Path, help="A folder that keeps the features. Empty it after changing a source."
    )
    cache = parser.parse_args().cache
    slips, plausible = (
        [planted(spoil(name, _SEED, size), cache) for name, size in CORPORA] for spoil in (careless, misread)
    )
    verdicts = tomllib.loads(Path(__file__).with_name("audit_verdicts.toml").read_text("utf-8"))
    plausible += [real(each, cache) for each in verdicts.values()]
    names = sorted({name for table in slips + plausible for features in table.features for name in features})
    lines = ["# Written by `python -m benchmarks.audit_weights`: weights for slips and for plausible errors."]
    rows = zip(names, fitted(slips, names), fitted(plausible, names), strict=True)
    for source, its_rows in groupby(rows, lambda row: row[0][0]):
        lines += ["", f"[{source}]"]
        lines += [f'"{name}" = [{slip:.2f}, {other:.2f}]' for (_, name), slip, other in its_rows]
    Path(weights_module.__file__).with_name("weights.toml").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
