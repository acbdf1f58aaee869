from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from slotwise.corpus.arrays import Ints, appended, distinct, no_ints
from slotwise.corpus.index import Index
from slotwise.corpus.tokens import tokenize
from slotwise.formats.base import Part
from slotwise.lint.context import Context, Evidence
from slotwise.lint.evidence.census import Census
from slotwise.lint.evidence.scopes import languages
from slotwise.lint.finding import Fix, Flags, Report, Severity
from slotwise.lint.marked import slot_flags
from slotwise.lint.phrasing import quoted, share
from slotwise.lint.rule import rule

# The share of slots that may cut a word before it is the way of the language.
_WARNING_BELOW, _INFO_BELOW = 0.002, 0.02
_FEW = 3  # In a small corpus, so many cuts are above those shares and still no habit.


@lru_cache(1 << 16)
def _is_inside_word(pair: str) -> bool:
    return (pair.isalpha() or pair.isdigit()) and len(pair) == 2 and len(tokenize(pair)) == 1


class _Cuts(Evidence):
    def __init__(self, index: Index) -> None:
        super().__init__(index)
        self.slots = no_ints()

    def add(self, rows: Ints) -> None:
        index, slots = self.index, self.index.slots_of(rows)
        columns = (column[slots].tolist() for column in (index.by_slot.row, index.by_slot.offset, index.by_slot.value))
        texts, values, cuts = index.texts, index.values.by_id, []
        for slot, row, start, value in zip(slots.tolist(), *columns, strict=True):
            text, end = texts[row], start + len(values[value])
            if start < end and (
                _is_inside_word(text[start - 1 : start + 1]) or _is_inside_word(text[end - 1 : end + 1])
            ):
                cuts.append(slot)
        self.slots = appended(self.slots, cuts)


@rule("cut-word", "slots", Severity.WARNING)
def cut_word(context: Context) -> Iterator[Flags]:
    """A slot starts or ends in the middle of a word, although hardly any other slot does.

    The usual causes are a slipped selection and an end offset that was meant to be inclusive. Where it is
    common in a language, as with compounds and particles, the rule says nothing.

    Flagged:

    ```nlu
    fly to { CITY Oslo } -> book
    fly to { CITY Rom }e -> book
    ```

    Preferred:

    ```nlu
    fly to { CITY Rome } -> book
    ```
    """
    index, slots = context.index, context.evidence(_Cuts).slots
    slots = slots[index.by_row.alive[index.by_slot.row[slots]]]
    language, sizes = languages(index, index.by_slot.row[slots]), context.evidence(Census).slots_by_language.sum(axis=1)

    def describe(row: int, number: int, whole: int, others: int) -> Report:
        sample = index.sample(row)
        slot = sample.slots[number]
        touched = [token for token in tokenize(sample.text) if token.end > slot.start and token.start < slot.end]
        start, end = min(touched[0].start, slot.start), max(touched[-1].end, slot.end)
        words = quoted(sample.text[start:end])
        grown = sample.with_slots(
            each._replace(start=start, end=end) if each is slot else each for each in sample.slots
        )
        return Report(
            f"This `{slot.label}` slot holds only part of {words}, unlike {share(whole, others, 'other slot')}.",
            Part("slot", number),
            fix=Fix(f"Label all of {words}", grown) if grown.slots_are_flat() else None,
        )

    for number in distinct(language).tolist():
        cuts, others = slots[language == number], sizes.item(number) - 1
        rate = (len(cuts) - 1) / max(others, 1) / context.sensitivity
        are_few = len(cuts) <= min(_FEW, others / 4)
        if others and (rate <= _INFO_BELOW or are_few):
            severity = Severity.WARNING if rate <= _WARNING_BELOW else Severity.INFO
            whole = others + 1 - len(cuts)
            yield slot_flags(index, cuts, severity, describe, np.full(len(cuts), whole), np.full(len(cuts), others))
