from collections.abc import Iterator

import numpy as np

from slotwise.corpus.arrays import Ints
from slotwise.formats.base import Part
from slotwise.lint.context import Context
from slotwise.lint.evidence.disputes import Kind
from slotwise.lint.evidence.phrases import Phrases
from slotwise.lint.finding import Fix, Flags, Related, Report, Severity
from slotwise.lint.phrasing import compare, quoted, setting, share
from slotwise.lint.rule import rule
from slotwise.lint.slot_disputes import disputes_of, severities


@rule("swapped-labels", "slots", Severity.WARNING)
def swapped_labels(context: Context) -> Iterator[Flags]:
    """Two slots of one sample each have the label that the other usually has.

    Each doubt supports the other, so this needs less evidence than `wrong-label`, and it also
    tells roles apart.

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
    index, phrases, found = context.index, context.evidence(Phrases), disputes_of(context, Kind.SWAPPED)
    rows, slots = index.token_row[found.start], index.token_slot[found.start]
    # Each slot is paired with the next disputed one of its sample that has the label it should get.
    waiting: dict[tuple[int, int, int], int] = {}
    pairs = []
    for number, (row, own, usual) in enumerate(np.column_stack([rows, found.label, found.usual_label]).tolist()):
        if (row, usual, own) in waiting:
            pairs.append((waiting.pop((row, usual, own)), number))
        else:
            waiting.setdefault((row, own, usual), number)
    first, second = np.array(pairs, np.int64).reshape(-1, 2).T
    one = found.only(first)

    def describe(row: int, slot: int, partner: int, level: int, votes: int, others: int, model: int) -> Report:
        sample, model_row = index.sample(row), index.token_row.item(model)
        numbers = [number - index.slot_bounds.item(row) for number in (slot, partner)]
        a, b = (sample.slots[number] for number in numbers)
        where = setting(index, index.slot_start.item(slot), index.slot_end.item(slot), level)
        swapped = {a: a._replace(label=b.label), b: b._replace(label=a.label)}
        return Report(
            f"The labels of {quoted(sample.slot_text(a))} and {quoted(sample.slot_text(b))} look swapped: the first is"
            f" `{b.label}` in {share(votes, others)}{where}.{compare(index, model_row, model)}",
            Part("slot", numbers[0]),
            (Related(model_row, "the usual annotation"),),
            Fix(f"Swap `{a.label}` and `{b.label}`", sample.with_slots(swapped.get(s, s) for s in sample.slots)),
            (a.label, b.label),
        )

    def models(chosen: Ints) -> Ints:
        return phrases.start[phrases.tally.examples(one.level[chosen], one.cell[chosen])]

    evidence = np.column_stack([slots[first], slots[second], one.level, one.votes, one.others])
    chance = np.maximum(one.chance, found.chance[second])
    yield Flags(rows[first], severities(context, chance), evidence, describe, one.label, models)
