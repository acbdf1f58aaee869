"""Which samples of a corpus to train on, and which to evaluate on."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate, chain

import numpy as np

from slotwise.corpus.arrays import Ints, no_ints, run_starts
from slotwise.corpus.index import Index
from slotwise.corpus.sample import Sample, Split
from slotwise.model.options import ModelOptions

# More text than this adds time and memory, and next to nothing else.
MAX_CHARACTERS = {"fast": 1_500_000, "transformer": 15_000_000}
_UNANNOTATED_RUN = 50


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
    samples = list(samples)
    return [samples[place] for place in annotated_places(samples).tolist()]


def annotated_places(samples: Iterable[Sample]) -> Ints:
    """Which samples teach something. One with no annotation may be waiting for it, or may have none to get."""
    traits = ((bool(sample.text.strip()), bool(sample.intents), bool(sample.slots)) for sample in samples)
    has_text, has_intents, has_slots = np.fromiter(chain.from_iterable(traits), bool).reshape(-1, 3).T
    places = np.flatnonzero(has_text)
    has_intents, has_slots = has_intents[places], has_slots[places]
    intents_are_usual = 2 * np.count_nonzero(has_intents & has_slots) >= np.count_nonzero(has_slots)
    is_annotated = has_intents | has_slots
    runs = np.cumsum(run_starts(is_annotated))
    has_none_to_get = (np.bincount(runs)[runs] < _UNANNOTATED_RUN) & (not intents_are_usual)
    return np.compress(is_annotated | has_none_to_get, places)


def capped(samples: Sequence[Sample], options: ModelOptions) -> list[Sample]:
    return [samples[place] for place in capped_places(samples, options).tolist()]


def capped_places(samples: Sequence[Sample], options: ModelOptions) -> Ints:
    """All of a corpus or, of a huge one, a random part in which rare labels keep all of their samples."""
    limit = MAX_CHARACTERS[options.kind]
    if all(size <= limit for size in accumulate(len(sample.text) for sample in samples)):
        return np.arange(len(samples))
    seen: Counter[object] = Counter()
    # A sample's rank is how many with its rarest label were drawn before it.
    ranks, lengths = np.zeros((2, len(samples)), np.int64)
    for place in map(int, np.random.default_rng(options.seed).permutation(len(samples))):
        sample = samples[place]
        names = [sample.intents, *(slot.label for slot in sample.slots)]
        ranks[place], lengths[place] = min(map(seen.__getitem__, names)), len(sample.text)
        seen.update(names)
    order = np.argsort(ranks, kind="stable")
    return np.sort(order[np.cumsum(lengths[order]) <= limit])


def _rows_in(index: Index, rows: Ints | None, *splits: Split | None) -> Ints:
    rows = index.rows() if rows is None else rows
    return rows[index.are_in_split(rows, *splits)]
