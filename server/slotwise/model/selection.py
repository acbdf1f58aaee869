"""Which samples of a corpus to train on, and which to evaluate on."""

from collections import Counter
from collections.abc import Iterable
from itertools import groupby

import numpy as np

from slotwise.corpus.arrays import Ints, no_ints
from slotwise.corpus.index import SPLITS, Index
from slotwise.corpus.sample import Sample, Split
from slotwise.model.options import ModelOptions

# More text than this adds time and memory, and next to nothing else.
MAX_CHARACTERS = {"fast": 1_500_000, "transformer": 15_000_000}
_UNANNOTATED_RUN = 50


def training_samples(index: Index, rows: Ints | None = None) -> tuple[list[Sample], list[Sample]]:
    learned, dev = training_rows(index, rows)
    return list(index.samples(learned)), list(index.samples(dev))


def training_rows(index: Index, rows: Ints | None = None) -> tuple[Ints, Ints]:
    """The rows to learn from, and the dev split. Dev or test data is learned only if there is nothing else."""
    learned, dev = _rows_in(index, rows, None, "train"), _rows_in(index, rows, "dev")
    if len(learned):
        return learned, dev
    return dev if len(dev) else _rows_in(index, rows, "test"), no_ints()


def evaluation_samples(index: Index, rows: Ints | None = None) -> list[Sample]:
    """The annotated samples of the test split, or of all splits if there is none."""
    return annotated(list(index.samples(_rows_in(index, rows, "test"))) or index.samples(rows))


def annotated(samples: Iterable[Sample]) -> list[Sample]:
    """The samples that teach something. One with no annotation may be waiting for it, or may have none to get."""
    samples = [sample for sample in samples if sample.text.strip()]
    with_slots = [sample for sample in samples if sample.slots]
    intents_are_usual = 2 * sum(bool(sample.intents) for sample in with_slots) >= len(with_slots)
    kept = []
    for is_annotated, group in groupby(samples, lambda sample: bool(sample.intents or sample.slots)):
        run = list(group)
        if is_annotated or (not intents_are_usual and len(run) < _UNANNOTATED_RUN):
            kept += run
    return kept


def capped(samples: list[Sample], options: ModelOptions) -> list[Sample]:
    """All of a corpus or, of a huge one, a random part in which rare labels keep all of their samples."""
    limit = MAX_CHARACTERS[options.kind]
    if sum(len(sample.text) for sample in samples) <= limit:
        return samples
    seen: Counter[object] = Counter()
    ranks = np.zeros(len(samples), np.int64)  # How many samples with its rarest label were drawn before each.
    for row in np.random.default_rng(options.seed).permutation(len(samples)).tolist():
        names = [samples[row].intents, *(slot.label for slot in samples[row].slots)]
        ranks[row] = min(map(seen.__getitem__, names))
        seen.update(names)
    order = np.argsort(ranks, kind="stable")
    fits = np.cumsum([len(samples[row].text) for row in order.tolist()]) <= limit
    return [samples[row] for row in np.sort(order[fits]).tolist()]


def _rows_in(index: Index, rows: Ints | None, *splits: Split | None) -> Ints:
    rows = index.rows() if rows is None else rows
    return rows[np.isin(index.split[rows], list(map(SPLITS.index, splits)))]
