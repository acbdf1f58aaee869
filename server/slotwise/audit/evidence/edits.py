"""The kind and the size of the change. Small changes of short samples are right more often."""

import math
import operator

from slotwise.audit.candidates import Candidate
from slotwise.audit.source import EvidenceSource

_SHORT_SAMPLE, _LONG_SAMPLE = 6, 30  # Words. The weights were fitted on few samples outside these.


class EditSize(EvidenceSource):
    def features(self, candidate: Candidate) -> dict[str, float]:
        given, corrected = candidate.given, candidate.corrected
        longest_removed = max((span.end - span.start for span in candidate.removed), default=0)
        changed_words = sum(map(operator.ne, given.word_kinds(), corrected.word_kinds()))
        return {
            f"edit_{candidate.edit}": 1,
            "words": math.log(min(max(len(given.words), _SHORT_SAMPLE), _LONG_SAMPLE)),
            "given_length": math.log1p(min(longest_removed, _LONG_SAMPLE)),
            "slots": math.log(len(corrected.spans) or 1),
            "changed_slots": math.log(len(candidate.removed) + len(candidate.added) or 1),
            "changed_words": math.log(changed_words or 1),
        }
