"""Rename a slot label or an intent. Renaming to a name that exists merges the two."""

import numpy as np

from slotwise.corpus.arrays import distinct
from slotwise.corpus.index import Index
from slotwise.corpus.names import name_in
from slotwise.corpus.sample import LabelKind, Sample
from slotwise.errors import SlotwiseError


def rename(index: Index, kind: LabelKind, old: str, new: str) -> dict[int, Sample]:
    """The new samples, by row."""
    if not new.strip():
        raise SlotwiseError(f"The new name of the {kind} is empty.")
    old = name_in(index, kind, old)
    if kind == "slot":
        rows = distinct(index.slot_row[index.slot_label == index.labels[old]])
    else:
        rows = np.flatnonzero(np.array([old in intents for intents in index.intent_sets.by_id])[index.intent_set])
    return {row: index.sample(row).renamed(kind, old, new) for row in rows[index.alive[rows]].tolist()}
