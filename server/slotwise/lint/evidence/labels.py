"""How often each label and each intent is used, in training data and in held-out data."""

import numpy as np

from slotwise.corpus.arrays import Ints, Mask
from slotwise.corpus.columns import SPLITS
from slotwise.corpus.index import Index
from slotwise.corpus.sample import LabelKind
from slotwise.lint.context import IncrementalCounts, RuleContext
from slotwise.lint.evidence.positions import language_names, languages

TRAINING, HELD_OUT = range(2)


def label_counts(context: RuleContext, kind: LabelKind, side: int | None = None) -> dict[str, int]:
    """The uses of each `slot` label or each `intent`: in `TRAINING` data, in `HELD_OUT` data, or by default in both."""
    return context.evidence(LabelCounts).by_name(kind, side)


def is_held_out(index: Index, rows: Ints) -> Mask:
    """Samples of no split count as training data."""
    return index.by_row.split[rows] > SPLITS.index("train")


class LabelCounts(IncrementalCounts):
    def __init__(self, index: Index) -> None:
        super().__init__(index)
        # By TRAINING or HELD_OUT, and by id.
        self.slots: Ints = np.zeros((2, 0), np.int64)
        self.samples: Ints = np.zeros((2, 1), np.int64)
        # Of both sides: by language and label, and by language.
        self.slots_by_language: Ints = np.zeros((1, 0), np.int64)
        self.samples_by_language: Ints = np.zeros(1, np.int64)
        self._by_name: dict[tuple[LabelKind, int | None], dict[str, int]] = {}

    def add(self, rows: Ints) -> None:
        self._count(rows, 1)

    def retire(self, rows: Ints) -> None:
        self._count(rows, -1)

    def _count(self, rows: Ints, weight: int) -> None:
        index, slots = self.index, self.index.slots_of(rows)
        self.slots = _grown(self.slots, 2, len(index.labels))
        self.samples = _grown(self.samples, 2, len(index.intent_sets))
        self.slots_by_language = _grown(self.slots_by_language, len(index.scopes), len(index.labels))
        self.samples_by_language = _grown(self.samples_by_language, len(index.scopes))
        slot_rows, labels = index.by_slot.row[slots], index.by_slot.label[slots]
        np.add.at(self.slots_by_language, (languages(index, slot_rows), labels), weight)
        np.add.at(self.samples_by_language, languages(index, rows), weight)
        np.add.at(self.slots, (is_held_out(index, slot_rows).astype(int), labels), weight)
        np.add.at(self.samples, (is_held_out(index, rows).astype(int), index.by_row.intent_set[rows]), weight)
        self._by_name = {}

    def samples_in(self, language: str) -> int:
        return self.samples_by_language.item(language_names(self.index).index(language))

    def slots_in(self, language: str) -> int:
        return int(self.slots_by_language[language_names(self.index).index(language)].sum())

    def samples_with(self, intents: tuple[str, ...]) -> int:
        """How many samples have exactly these intents."""
        return int(self.samples[:, self.index.intent_sets[intents]].sum())

    def samples_on(self, side: int) -> int:
        return int(self.samples[side].sum())

    def by_name(self, kind: LabelKind, side: int | None = None) -> dict[str, int]:
        if (kind, side) not in self._by_name:
            table = self.slots if kind == "slot" else self.samples
            uses = table.sum(axis=0) if side is None else table[side]
            self._by_name[kind, side] = self._label_counts(uses) if kind == "slot" else self.index.intent_counts(uses)
        return self._by_name[kind, side]

    def _label_counts(self, uses: Ints) -> dict[str, int]:
        return {label: count for label, count in zip(self.index.labels.by_id, uses.tolist(), strict=False) if count}


def _grown(counts: Ints, *shape: int) -> Ints:
    if counts.shape == shape:
        return counts
    return np.pad(counts, [(0, new - old) for old, new in zip(counts.shape, shape, strict=True)])
