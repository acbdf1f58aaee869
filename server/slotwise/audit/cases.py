"""Set what the taggers said of each sample beside what the rest of the corpus says."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from slotwise.audit.evidence import Objection
from slotwise.audit.folds import Folds
from slotwise.audit.habitual_doubts import HabitualDoubts
from slotwise.audit.hearing import Hearing
from slotwise.audit.phrasebook import Phrasebook, folded
from slotwise.audit.rivals import Contest
from slotwise.model.labels import Example
from slotwise.model.scorer import OnProgress, Progress


class Case(NamedTuple):
    """`book` lacks the sample and its copies, until the next case is asked for."""

    number: int
    contest: Contest
    proposed: dict[Example, Objection]
    book: Phrasebook
    doubt_shares: list[float]  # By rival; see `HabitualDoubts.shares`.


def cases(hearings: Sequence[Hearing], folds: Folds, report: OnProgress) -> Iterator[Case]:
    book = Phrasebook(map(folded, folds.training()))
    doubts = HabitualDoubts(hearing.contest for hearing in hearings)
    done = 0
    for group, copies in groupby(hearings, lambda hearing: folds.group_of.item(hearing.number)):
        with book.without(list(map(folded, folds.learned.get(group, ())))):
            for hearing in copies:
                report(Progress("weighing doubts", done := done + 1, len(hearings)))
                yield Case(*hearing, book, doubts.shares(hearing.contest, book))
