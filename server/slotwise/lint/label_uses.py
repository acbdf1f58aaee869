"""For rules that judge a label or an intent as a whole: findings where it is used."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from slotwise.corpus.arrays import Ints, Vocabulary, distinct, first_in_groups, is_in, no_ints, ranges
from slotwise.corpus.index import Index
from slotwise.corpus.sample import LabelKind
from slotwise.formats.base import Part
from slotwise.lint.context import Context, Evidence
from slotwise.lint.finding import Fix, Flags, Related, Report, Severity

KINDS: dict[LabelKind, str] = {"slot": "slot label", "intent": "intent"}


class Remark(NamedTuple):
    """What a rule says wherever one name is used."""

    message: str
    severity: Severity
    better: str | None = None  # The name that the fix gives.
    compare: bool = False  # Whether to point at a use of that name.
    is_guess: bool = False  # Whether the two names may differ on purpose.


class _Remarks(Evidence):
    """Numbers for remarks, because the evidence of a finding is integers."""

    def __init__(self, index: Index) -> None:
        super().__init__(index)
        self.ids = Vocabulary[tuple[LabelKind, Remark]]()


def label_flags(context: Context, kind: LabelKind, remarks: Mapping[str, Remark], *, once: bool = False) -> Flags:
    """Findings at every use of some names, or `once` for each, at its first use."""
    index, ids = context.index, context.evidence(_Remarks).ids
    rows, places, names = (_first_uses if once else _uses)(index, kind, list(remarks))
    said = list(remarks.values())

    def describe(row: int, place: int, remark_id: int, model: int) -> Report:
        (kind, remark), sample = ids.by_id[remark_id], index.sample(row)
        old, new = sample.slots[place].label if kind == "slot" else sample.intents[place], remark.better
        return Report(
            remark.message,
            Part("label" if kind == "slot" else "intent", place),
            (Related(model, f"`{new}` in use"),) if model >= 0 else (),
            Fix(f"Change `{old}` to `{new}`", sample.renamed(kind, old, new), is_guess=remark.is_guess)
            if new
            else None,
            (kind, old),
        )

    def models(chosen: Ints) -> Ints:
        wanted = list({remark.better: 0 for remark in said if remark.better and remark.compare})
        first_rows, _, numbers = _first_uses(index, kind, wanted)
        first = dict(zip((wanted[number] for number in numbers.tolist()), first_rows.tolist(), strict=True))
        return np.array([first.get(remark.better or "", -1) for remark in said])[names[chosen]]

    evidence = np.column_stack([places, ids.ids((kind, remark) for remark in said)[names]])
    labels = index.by_slot.label[index.by_row.slot_bounds[rows] + places] if kind == "slot" else None
    severities = np.array([remark.severity for remark in said], np.int32)[names]
    return Flags(rows, severities, evidence, describe, labels, models)


def _uses(index: Index, kind: LabelKind, names: list[str]) -> tuple[Ints, Ints, Ints]:
    """For each use of some names: its row, its number among the row's slots or intents, and the name's number."""
    if not names:
        return no_ints(), no_ints(), no_ints()
    if kind == "slot":
        ids = [index.labels[name] for name in names]
        slots = np.flatnonzero(is_in(index.by_slot.label, ids, len(index.labels)))
        slots = slots[index.by_row.alive[index.by_slot.row[slots]]]
        number_of = np.zeros(len(index.labels), np.int64)
        number_of[ids] = range(len(ids))
        rows = index.by_slot.row[slots]
        return rows, slots - index.by_row.slot_bounds[rows], number_of[index.by_slot.label[slots]]
    numbers = {name: number for number, name in enumerate(names)}
    found = [
        (intent_set, place, numbers[name])
        for intent_set, intents in enumerate(index.intent_sets.by_id)
        for place, name in enumerate(intents)
        if name in numbers
    ]
    sets, places, name_numbers = np.array(found).T
    rows = np.flatnonzero(is_in(index.by_row.intent_set, distinct(sets), len(index.intent_sets)) & index.by_row.alive)
    firsts, lasts = (sets.searchsorted(index.by_row.intent_set[rows], side) for side in ("left", "right"))
    uses = ranges(firsts, lasts)
    return np.repeat(rows, lasts - firsts), places[uses], name_numbers[uses]


def _first_uses(index: Index, kind: LabelKind, names: list[str]) -> tuple[Ints, Ints, Ints]:
    rows, places, numbers = _uses(index, kind, names)
    firsts = first_in_groups(numbers, index.order(rows), len(names))
    return rows[firsts], places[firsts], numbers[firsts]
