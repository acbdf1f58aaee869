"""The taggers' out-of-fold scores. A gain is the candidate's log probability less that of the given annotation."""

from slotwise.audit.candidates import Candidate
from slotwise.audit.source import EvidenceSource, damped


class Taggers(EvidenceSource):
    def features(self, candidate: Candidate) -> dict[str, float]:
        given, score = candidate.given_score, candidate.score
        slot_gain = damped(score.slots - given.slots)
        return {
            "gain": damped(score.total - given.total),
            "intent_gain": damped(score.intents - given.intents),
            "slot_gain": slot_gain,
            "slot_gain_by_intent": slot_gain if candidate.changes_intents else 0,
            "candidate_intents": damped(score.intents),
            "candidate_slots": damped(score.slots),
        }
