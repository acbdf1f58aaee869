from collections.abc import Iterator

import numpy as np

from slotwise.corpus.arrays import Ints, appended, first_in_groups
from slotwise.corpus.index import Index
from slotwise.lint.context import Context, Evidence
from slotwise.lint.evidence.keys import mixed, sequence_keys
from slotwise.lint.evidence.scopes import scopes
from slotwise.lint.evidence.wordings import repeated_rows
from slotwise.lint.finding import Fix, Flags, Related, Report, Severity
from slotwise.lint.rule import rule


class _Keys(Evidence):
    """By row: a key that samples share if they are of one split and one scope, and equal in everything."""

    def __init__(self, index: Index) -> None:
        super().__init__(index)
        self.keys: Ints = np.zeros(0, np.int64)

    def add(self, rows: Ints) -> None:
        index, slots = self.index, self.index.slots_of(rows)
        texts = np.fromiter(map(hash, index.texts[rows[0] : rows[-1] + 1]), np.int64)
        columns = (index.by_slot.label, index.by_slot.offset, index.by_slot.value, index.by_slot.attributes)
        slot_keys = mixed(0, *(column[slots] for column in columns))
        annotation = sequence_keys(slot_keys, index.slot_counts(rows))
        self.keys = appended(
            self.keys,
            mixed(texts, annotation, index.by_row.intent_set[rows], index.by_row.split[rows], scopes(index, rows)),
        )


@rule("duplicate", "hygiene", Severity.INFO)
def duplicate(context: Context) -> Iterator[Flags]:
    """A sample repeats an earlier one of the same split, to the letter.

    Repeats add weight and no variety. They may also be how often people really say this, so the finding
    is only `info`, and `--unsafe-fixes` removes them only with `--select duplicate`. It removes a copy of
    another file's sample only if the settings or a Rasa project say that both files form one corpus.
    The same words in another language or another dialogue state are no repeat.

    Flagged:

    ```nlu
    hello -> greet
    hello -> greet
    ```

    Preferred:

    ```nlu
    hello -> greet
    ```
    """
    index, rows = context.index, context.shared(repeated_rows)
    _, groups, sizes = np.unique(context.evidence(_Keys).keys.take(rows), return_inverse=True, return_counts=True)
    is_first = first_in_groups(groups, index.order(rows), len(sizes))
    firsts = np.empty(len(sizes), np.int64)
    firsts[groups[is_first]] = rows[is_first]

    def describe(row: int, copies: int, first: int) -> Report:
        times = "twice" if copies == 2 else f"{copies:,} times"
        return Report(
            f"This sample repeats an earlier one: it is there {times}.",
            related=(Related(first, "the first copy"),),
            fix=Fix("Remove this copy", None),
            pattern=first,
        )

    later = groups[~is_first]
    yield Flags(rows[~is_first], Severity.INFO, np.column_stack([sizes[later], firsts[later]]), describe)
