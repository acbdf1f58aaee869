"""Stratified splits in which the `leak` and `unseen-label` rules find nothing."""

import random
from collections import defaultdict
from collections.abc import Mapping

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from slotwise.corpus.arrays import Ints
from slotwise.corpus.index import Index
from slotwise.corpus.sample import Sample, Split
from slotwise.lint.evidence.words import Words

_Label = tuple[str, str]  # Whether it is a slot's or an intent, and its name.


def split_samples(index: Index, shares: Mapping[Split, float], seed: int) -> dict[Split, Ints]:
    """The rows of each split, in file order. `shares` includes `train` and adds up to 1."""
    rows = index.rows()
    families: dict[int, list[int]] = defaultdict(list)
    for number, family in enumerate(_families(index, rows).tolist()):
        families[family].append(number)
    samples = list(index.samples(rows))
    uses = {("slot", label): count for label, count in index.label_counts().items()}

    def stratum(members: list[int]) -> tuple[tuple[str, ...], tuple[int, str]]:
        sample = samples[members[0]]
        return sample.intents, min(((uses["slot", slot.label], slot.label) for slot in sample.slots), default=(0, ""))

    # Dealing out a shuffled list that is sorted by stratum gives each stratum the same shares.
    order = list(families.values())
    random.Random(seed).shuffle(order)
    dealt: dict[Split, list[int]] = {split: [] for split in shares}
    trained: set[_Label] = set()
    total = 0
    for members in sorted(order, key=stratum):
        total += len(members)
        labels = {label for member in members for label in _labels(samples[member])}
        shortfall = {split: share * total - len(dealt[split]) for split, share in shares.items() if share}
        # A large family would swamp a small split, and starve the strata after it.
        shortfall = {split: gap for split, gap in shortfall.items() if 2 * gap >= len(members) - 1 or split == "train"}
        split = max(shortfall, key=shortfall.__getitem__) if labels <= trained else "train"
        trained |= labels
        dealt[split] += members
    return {split: rows[sorted(members)] for split, members in dealt.items()}


def _labels(sample: Sample) -> list[_Label]:
    return [*(("intent", intent) for intent in sample.intents), *(("slot", slot.label) for slot in sample.slots)]


def _families(index: Index, rows: Ints) -> Ints:
    """A number for each row, shared by rows that would leak into each other, directly or through others."""
    words = Words(index)
    known, firsts, same = np.unique(words.keys(rows), return_index=True, return_inverse=True)
    longer, shortened = words.keys_less_one_word(rows)
    places = np.minimum(known.searchsorted(shortened), len(known) - 1)
    found = known[places] == shortened
    ends = np.concatenate([np.arange(len(rows)), longer[found]]), firsts[np.concatenate([same, places[found]])]
    graph = coo_array((np.ones(len(ends[0]), bool), ends), shape=(len(rows), len(rows)))
    return connected_components(graph, directed=False)[1]
