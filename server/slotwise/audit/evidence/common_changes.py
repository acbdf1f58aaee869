"""How often the taggers want the same change of labels in other samples.

Where nothing in the words tells a track from an album, they want to change every third one. One more means little.
"""

import math
from collections import defaultdict
from collections.abc import Hashable
from functools import cached_property

from slotwise.audit.candidates import Candidate
from slotwise.audit.source import EvidenceSource

_PRIOR_CHANGES, _PRIOR_USES = 0.5, 20


class CommonChanges(EvidenceSource):
    def features(self, candidate: Candidate) -> dict[str, float]:
        """The log of the percentage of the label's other uses at which the taggers want this change."""
        counts = self.corpus.counts
        if candidate.changes_intents:
            uses = counts.intent_sets[candidate.given.intents]
        else:
            uses = min((counts.kinds[span.kind] for span in candidate.removed or candidate.added), default=0)
        elsewhere = self._expected_counts[_change(candidate)] - candidate.probability
        return {"share": math.log(100 * (elsewhere + _PRIOR_CHANGES) / (uses + _PRIOR_USES))}

    @cached_property
    def _expected_counts(self) -> dict[Hashable, float]:
        counts: dict[Hashable, float] = defaultdict(float)
        for candidate in self.corpus.candidates:
            counts[_change(candidate)] += candidate.probability
        return counts


def _change(candidate: Candidate) -> Hashable:
    """The labels that go and those that come."""
    if candidate.changes_intents:
        return candidate.given.intents, candidate.corrected.intents
    return frozenset(span.kind for span in candidate.removed), frozenset(span.kind for span in candidate.added)
