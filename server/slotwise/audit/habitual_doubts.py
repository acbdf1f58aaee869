"""Which labels the taggers doubt all over the corpus.

Where nothing in the words tells a track from an album, they doubt every third one, and one more doubt means little.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable

import numpy as np

from slotwise.audit.edits import changed_spans
from slotwise.audit.phrasebook import Phrasebook
from slotwise.audit.rivals import Contest
from slotwise.model.labels import Example

_PRIOR_DOUBTS, _PRIOR_USES = 0.5, 20


class HabitualDoubts:
    def __init__(self, contests: Iterable[Contest]) -> None:
        self._doubts: dict[Hashable, float] = defaultdict(float)
        for contest in contests:
            for rival, chance in zip(contest.rivals, _chances(contest), strict=True):
                self._doubts[_subject(contest.given.example, rival.example)] += chance

    def shares(self, contest: Contest, book: Phrasebook) -> list[float]:
        """For each rival: the share of the label's other uses at which the taggers want the same change."""
        given, shares = contest.given.example, []
        for (rival, *_), chance in zip(contest.rivals, _chances(contest), strict=True):
            if given.intents == rival.intents:
                gone, new = changed_spans(given, rival)
                uses = min((book.kind_uses[span.kind] for span in gone or new), default=0)
            else:
                uses = book.intents[given.intents]
            shares.append((self._doubts[_subject(given, rival)] - chance + _PRIOR_DOUBTS) / (uses + _PRIOR_USES))
        return shares


def _subject(given: Example, rival: Example) -> Hashable:
    """The labels that go and those that come."""
    if given.intents != rival.intents:
        return given.intents, rival.intents
    return tuple(frozenset(span.kind for span in spans) for spans in changed_spans(given, rival))


def _chances(contest: Contest) -> list[float]:
    """How likely the taggers find each rival, among the rivals and the given annotation."""
    logs = np.array([reading.log_probability for reading in (contest.given, *contest.rivals)])
    chances: list[float] = np.exp(logs - np.logaddexp.reduce(logs))[1:].tolist()
    return chances
