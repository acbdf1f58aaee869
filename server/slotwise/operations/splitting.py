"""Stratified splits in which the `leak` and `unseen-label` rules find nothing."""

import random
from collections import defaultdict
from collections.abc import Collection, Mapping

import numpy as np

from slotwise.corpus.arrays import Ints, in_batches
from slotwise.corpus.index import Index
from slotwise.corpus.sample import Split
from slotwise.lint.evidence.copies import copy_groups
from slotwise.lint.evidence.words import TextKeys


def split_samples(
    index: Index, shares: Mapping[Split, float], seed: int, kept_splits: Collection[Split] = ()
) -> dict[Split, Ints]:
    """The rows of each split, in file order. `shares` includes `train` and adds up to 1.

    The samples of `kept_splits` stay where they are, and are joined by other samples that have the same words.
    """
    rows, words = index.rows(), TextKeys(index)
    keys = np.concatenate([words.keys(batch) for batch in in_batches(rows)])
    result: dict[Split, Ints] = {}
    is_free = ~index.are_in_split(rows, *kept_splits)
    for split in kept_splits:
        is_own = index.are_in_split(rows, split)
        is_copy = is_free & np.isin(keys, keys[is_own])
        result[split] = rows[is_own | is_copy]
        is_free &= ~is_copy
    dealt = _dealt(index, rows[is_free], shares, seed) if is_free.any() else dict.fromkeys(shares, rows[:0])
    return dealt | result


def _dealt(index: Index, rows: Ints, shares: Mapping[Split, float], seed: int) -> dict[Split, Ints]:
    families: dict[int, list[int]] = defaultdict(list)
    for number, family in enumerate(copy_groups(index, rows).tolist()):
        families[family].append(number)
    uses = index.name_counts("slot")

    def labels_of(member: int) -> tuple[tuple[str, ...], list[str]]:
        sample = index.sample(rows.item(member))
        return sample.intents, [slot.label for slot in sample.slots]

    def stratum(members: list[int]) -> tuple[tuple[str, ...], tuple[int, str]]:
        """Its intents, and its rarest slot label."""
        intents, labels = labels_of(members[0])
        return intents, min(((uses[label], label) for label in labels), default=(0, ""))

    # Dealing out a shuffled list that is sorted by stratum gives each stratum the same shares.
    order = list(families.values())
    random.Random(seed).shuffle(order)
    dealt: dict[Split, list[int]] = {split: [] for split in shares}
    trained: set[object] = set()  # Intents by name, and slot labels in a tuple.
    total = 0
    for members in sorted(order, key=stratum):
        total += len(members)
        labels = {label for intents, slots in map(labels_of, members) for label in (*intents, *zip(slots))}
        shortfall = {split: share * total - len(dealt[split]) for split, share in shares.items() if share}
        # A large family would swamp a small split, and starve the strata after it.
        shortfall = {split: gap for split, gap in shortfall.items() if 2 * gap >= len(members) - 1 or split == "train"}
        split = max(shortfall, key=shortfall.__getitem__) if labels <= trained else "train"
        trained |= labels
        dealt[split] += members
    return {split: rows[sorted(members)] for split, members in dealt.items()}
