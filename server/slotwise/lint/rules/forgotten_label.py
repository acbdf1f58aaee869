import re
from collections.abc import Iterator

import numpy as np

from slotwise.corpus.arrays import Ints
from slotwise.corpus.sample import Slot
from slotwise.formats.base import Part
from slotwise.lint.context import Context
from slotwise.lint.evidence.scopes import languages
from slotwise.lint.finding import Fix, Flags, Related, Report, Severity, no_evidence
from slotwise.lint.marked import MarkedRows
from slotwise.lint.ordinary import RECURRING, WIDESPREAD, is_ordinary
from slotwise.lint.phrasing import compare, quoted
from slotwise.lint.placeholders import asks_for_a_value, label_names
from slotwise.lint.rasa import is_rasa
from slotwise.lint.rule import rule

_NO_PEER = -1
# With a bracket after it, the markup is broken in another way, and the reader reports that.
_BRACKETED = re.compile(r"\[(?<![a-zA-Z0-9\]]\[)([^][\s](?:[^][]{0,80}[^][\s])?)\](?! ?[({\[])")


class _Rows(MarkedRows):
    pattern = _BRACKETED


@rule("forgotten-label", "files", Severity.WARNING)
def forgotten_label(context: Context) -> Iterator[Flags]:
    """In a Rasa file, words stand in square brackets with no label after them.

    Rasa makes no entity of them, and trains on the brackets. If the same words have one label everywhere else, the
    editor offers that label. Words that are no slot's value are left alone where brackets are common in the corpus,
    as with a transcriber's notes.

    Flagged:

    ```yaml
    nlu:
    - intent: order
      examples: |
        - a [large](size) cola
        - one [large] pizza
    ```

    Preferred:

    ```yaml
    nlu:
    - intent: order
      examples: |
        - a [large](size) cola
        - one [large](size) pizza
    ```
    """
    index, rows = context.index, context.evidence(_Rows).rows()
    if not len(rows):
        return
    labels = label_names(context)

    def bracketed(row: int) -> re.Match[str]:
        return next(_BRACKETED.finditer(index.texts[row]))

    def is_forgotten(row: int) -> bool:
        if not is_rasa(context.corpus, index.document_of(row)):
            return False
        found = bracketed(row)
        is_labelled = any(slot.start < found.end() and found.start() < slot.end for slot in index.sample(row).slots)
        return not is_labelled and not asks_for_a_value(found[0], labels)

    def describe(row: int, peer: int) -> Report:
        sample, found = index.sample(row), bracketed(row)
        message = f"{quoted(found[0])} has no label, so Rasa makes no entity and trains on the brackets."
        part = Part("text", *found.span())
        if peer == _NO_PEER:
            return Report(f"{message} Write its label after it, as in `{found[0]}(label)`.", part)
        peer_row = index.by_slot.row.item(peer)
        usual = index.sample(peer_row).slots[peer - index.by_row.slot_bounds.item(peer_row)]
        slot = Slot(usual.label, found.start(), found.start() + len(found[1]), value=usual.value)
        fixed = sample.with_text(*found.span(), found[1]).relabelled(slot.start, slot.end, [slot])
        fix = Fix(f"Label {quoted(found[1])} as `{slot.label}`", fixed, is_guess=True)
        return Report(message + compare(index, peer_row), part, (Related(peer_row, "the usual annotation"),), fix)

    def peers(chosen: Ints) -> Ints:
        return np.array([_peer(context, row, bracketed(row)[1]) for row in rows[chosen].tolist()])

    rows = rows[np.array(list(map(is_forgotten, rows.tolist())), bool)]
    ordinary = is_ordinary(context, rows, WIDESPREAD, RECURRING)
    if ordinary.any():
        in_use = (
            np.bincount(index.by_slot.value[index.by_row.alive[index.by_slot.row]], minlength=len(index.values)) > 0
        )
        values = [index.values.get(bracketed(row)[1]) for row in rows.tolist()]
        rows = rows[~ordinary | np.array([value is not None and in_use[value] for value in values], bool)]
    yield Flags(rows, Severity.WARNING, no_evidence(rows), describe, None, peers)


def _peer(context: Context, row: int, words: str) -> int:
    """The first slot in the row's language that has these words, if all such slots have one label."""
    index = context.index
    slots = np.flatnonzero(index.by_slot.value == index.values.get(words, -1))
    rows = index.by_slot.row[slots]
    slots = slots[index.by_row.alive[rows] & (languages(index, rows) == languages(index, np.array([row])))]
    if len(set(index.by_slot.label[slots].tolist())) != 1:
        return _NO_PEER
    return int(slots[index.order(index.by_slot.row[slots]).argmin()])
