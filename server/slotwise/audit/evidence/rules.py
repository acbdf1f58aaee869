"""The fixes that the rules of `slotwise check` offer."""

from collections.abc import Iterable

from slotwise.audit.candidates import Candidate
from slotwise.audit.source import EvidenceSource
from slotwise.model.labels import EncodedExample


class RuleFixes(EvidenceSource):
    def propose(self, row: int, given: EncodedExample) -> Iterable[EncodedExample]:
        return self.corpus.fixes(row).keys()

    def features(self, candidate: Candidate) -> dict[str, float]:
        finding = self.corpus.fixes(candidate.row).get(candidate.corrected)
        return {"warned" if finding.is_warning else "noted": 1} if finding else {}
