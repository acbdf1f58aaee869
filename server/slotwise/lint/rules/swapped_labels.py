from collections.abc import Iterator

import numpy as np

from slotwise.corpus.arrays import Ints
from slotwise.corpus.index import Index
from slotwise.formats.base import Part
from slotwise.lint.context import Context
from slotwise.lint.evidence.disputes import INFO_BELOW, Kind
from slotwise.lint.evidence.frames import WIDER as FRAME_LEVELS
from slotwise.lint.evidence.frames import Frames
from slotwise.lint.evidence.phrases import Phrases
from slotwise.lint.finding import Fix, Flags, Related, Report, Severity
from slotwise.lint.phrasing import beside, compare, quoted, setting, share
from slotwise.lint.rule import rule
from slotwise.lint.slot_disputes import disputes_of, severities

_CLEAR_MAJORITY = 0.85
_UNATTESTED = 2  # With more slots than this, a value vouches for its label.


@rule("swapped-labels", "slots", Severity.WARNING)
def swapped_labels(context: Context) -> Iterator[Flags]:
    """Two slots of one sample each have the label that the other usually has.

    Each doubt supports the other, so this needs less evidence than `wrong-label`, and it also
    tells roles apart. For values that occur nowhere else, it goes by the words before the slots.

    Flagged:

    ```nlu
    move it from { SRC checking } to { DST savings } -> transfer
    send it from { SRC checking } to { DST savings } -> transfer
    pay from { SRC checking } to { DST savings } now -> transfer
    wire from { DST checking } to { SRC savings } -> transfer
    ```

    Preferred:

    ```nlu
    wire from { SRC checking } to { DST savings } -> transfer
    ```
    """
    by_values = _by_values(context)
    yield by_values
    yield _by_places(context, by_values.rows)


def _by_values(context: Context) -> Flags:
    index, phrases = context.index, context.evidence(Phrases)
    found = disputes_of(context, Kind.SWAPPED)
    slots = index.by_token.slot[found.start]
    first, second = _pairs(index, slots, found.usual_label)
    by_value, value_slots = found.only(first), slots[first]

    def describe_values(row: int, slot: int, partner: int, level: int, votes: int, others: int, model: int) -> Report:
        where = setting(index, index.by_slot.start.item(slot), index.by_slot.end.item(slot), level)
        return _report(index, slot, partner, f"in {share(votes, others)}{where}", model)

    def value_models(chosen: Ints) -> Ints:
        return phrases.tally.position[phrases.tally.examples(by_value.level[chosen], by_value.cell[chosen])]

    evidence = np.column_stack([value_slots, slots[second], by_value.level, by_value.votes, by_value.others])
    strength = severities(context, np.maximum(by_value.chance, found.chance[second]))
    return Flags(index.by_slot.row[value_slots], strength, evidence, describe_values, by_value.label, value_models)


def _by_places(context: Context, reported: Ints) -> Flags:
    """Values that occur nowhere else say nothing, but the words before them still do."""
    index, phrases, frames = context.index, context.evidence(Phrases), context.evidence(Frames)
    weighed = frames.tally.outvoted(FRAME_LEVELS)
    weighed = weighed.only((weighed.chance < INFO_BELOW) & (weighed.votes > _CLEAR_MAJORITY * weighed.others))
    first, second = _pairs(index, weighed.site, weighed.rival)
    new = ~np.isin(index.by_slot.row[weighed.site[first]], reported)
    new &= np.maximum(*(phrases.times_as_labelled(weighed.site[side]) for side in (first, second))) <= _UNATTESTED
    first, second = first[new], second[new]
    slots = weighed.site[first]

    def describe_places(row: int, slot: int, partner: int, votes: int, others: int, model: int) -> Report:
        where = beside(index, index.by_slot.start.item(slot) - 1, "after", "at the start")
        return _report(index, slot, partner, f"for {share(votes, others, 'other slot')}{where}", model)

    def place_models(chosen: Ints) -> Ints:
        return index.by_slot.start[frames.tally.examples(weighed.level[first[chosen]], weighed.cell[first[chosen]])]

    evidence = np.column_stack([slots, weighed.site[second], weighed.votes[first], weighed.others[first]])
    strength = severities(context, np.maximum(weighed.chance[first], weighed.chance[second]))
    return Flags(
        index.by_slot.row[slots], strength, evidence, describe_places, index.by_slot.label[slots], place_models
    )


def _pairs(index: Index, slots: Ints, usual: Ints) -> tuple[Ints, Ints]:
    """Among doubted slots, pairs in one sample of which each has the label that the other should get."""
    rows, own, size = index.by_slot.row[slots].astype(np.int64), index.by_slot.label[slots], len(index.labels)
    has, wants = (rows * size + own) * size + usual, (rows * size + usual) * size + own
    candidates = np.flatnonzero(np.isin(wants, has))
    waiting: dict[int, int] = {}
    pairs = []
    for number in candidates[np.argsort(slots[candidates])].tolist():
        if wants.item(number) in waiting:
            pairs.append((waiting.pop(wants.item(number)), number))
        else:
            waiting.setdefault(has.item(number), number)
    first, second = np.array(pairs, np.int64).reshape(-1, 2).T
    return first, second


def _report(index: Index, slot: int, partner: int, evidence: str, model: int) -> Report:
    row, model_row = index.by_slot.row.item(slot), index.by_token.row.item(model)
    sample, first = index.sample(row), index.by_row.slot_bounds.item(row)
    a, b = sample.slots[slot - first], sample.slots[partner - first]
    swapped = {a: a._replace(label=b.label), b: b._replace(label=a.label)}
    return Report(
        f"The labels of {quoted(sample.slot_text(a))} and {quoted(sample.slot_text(b))} look swapped: the first is"
        f" `{b.label}` {evidence}.{compare(index, model_row, model)}",
        Part("slot", slot - first),
        (Related(model_row, "the usual annotation"),),
        Fix(f"Swap `{a.label}` and `{b.label}`", sample.with_slots(swapped.get(s, s) for s in sample.slots)),
        (a.label, b.label),
    )
