"""Rename a slot label or an intent. Renaming to a name that exists merges the two."""

from collections.abc import Iterable

import numpy as np

from slotwise.corpus.arrays import distinct
from slotwise.corpus.index import Index
from slotwise.corpus.sample import LabelKind, Sample
from slotwise.corpus.tokens import fold
from slotwise.errors import SlotwiseError
from slotwise.text.wording import did_you_mean


def rename(index: Index, kind: LabelKind, old: str, new: str) -> dict[int, Sample]:
    """The new samples, by row."""
    if not new.strip():
        raise SlotwiseError(f"The new name of the {kind} is empty.")
    old = _spelling(old, index.label_counts() if kind == "slot" else index.intent_counts(), kind)
    if kind == "slot":
        rows = distinct(index.slot_row[index.slot_label == index.labels[old]])
    else:
        rows = np.flatnonzero(np.array([old in intents for intents in index.intent_sets.by_id])[index.intent_set])
    return {row: index.sample(row).renamed(kind, old, new) for row in rows[index.alive[rows]].tolist()}


def _spelling(name: str, known: Iterable[str], kind: LabelKind) -> str:
    """The exact spelling wins, so that one of two case twins can be merged into the other."""
    twins = [candidate for candidate in known if fold(candidate) == fold(name)]
    if name in twins:
        return name
    if not twins:
        raise SlotwiseError(f"No sample has the {kind} `{name}`.{did_you_mean(name, known)}")
    if len(twins) > 1:
        raise SlotwiseError(f"`{name}` could be {' or '.join(f'`{twin}`' for twin in twins)}. Spell it exactly.")
    return twins[0]
