"""How many other samples are annotated as this one is, and how many as the candidate is."""

from math import log1p
from statistics import fmean

from slotwise.audit.candidates import Candidate
from slotwise.audit.counts import normalised
from slotwise.audit.source import EvidenceSource
from slotwise.model.labels import EncodedExample
from slotwise.text.wording import counted


class LabelFrequencies(EvidenceSource):
    def features(self, candidate: Candidate) -> dict[str, float]:
        counts, given, corrected = self.corpus.counts, candidate.given, candidate.corrected
        old_values = [counts.of_value(given, span) for span in candidate.removed]
        new_values = [counts.of_value(corrected, span) for span in candidate.added]
        old_kinds, new_kinds = self._kind_counts(given), self._kind_counts(corrected)
        return self._word_features(candidate) | {
            "given_frame": log1p(counts.of_frame(given)),
            "candidate_frame": log1p(counts.of_frame(corrected)),
            "given_value": log1p(min(old_values, default=0)),
            "candidate_value": log1p(min(new_values, default=0)),
            "candidate_best_value": log1p(max(new_values, default=0)),
            "candidate_new_value": 0 in new_values,
            "given_kind": log1p(min(old_kinds, default=counts.intent_sets[given.intents])),
            "candidate_kind": log1p(min(new_kinds, default=counts.intent_sets[corrected.intents])),
            # How many fewer slots the candidate has that no other sample of its intent has.
            "foreign_slots": log1p(old_kinds.count(0)) - log1p(new_kinds.count(0)),
        }

    def reason(self, candidate: Candidate) -> str | None:
        counts, given, corrected = self.corpus.counts, candidate.given, candidate.corrected
        new_values = [counts.of_value(corrected, span) for span in candidate.added]
        if candidate.edit in ("relabel", "edge"):
            as_given = counts.of_value(given, candidate.removed[0])
            if new_values[0] > as_given:
                return _compared("The value is labelled", new_values[0], as_given)
        if counts.of_frame(corrected) > counts.of_frame(given):
            return _compared("This wording is annotated", counts.of_frame(corrected), counts.of_frame(given))
        if not candidate.removed and any(new_values):
            return f"It has this label in {counted(next(filter(None, new_values)), 'other sample')}."
        for kind, _, _ in given.spans:
            if not counts.of_kind_under(given.intents, kind) and counts.of_kind_under(corrected.intents, kind):
                return f"No other sample with this intent has `{self.corpus.labels.kind_name(kind)}`."
        return None

    def _kind_counts(self, example: EncodedExample) -> list[int]:
        """For each slot, how often its intent has such a slot."""
        return [self.corpus.counts.of_kind_under(example.intents, span.kind) for span in example.spans]

    def _word_features(self, candidate: Candidate) -> dict[str, float]:
        """Of the words whose label changes."""
        counts, given, corrected = self.corpus.counts, candidate.given, candidate.corrected
        as_given, as_corrected, totals = [], [], []
        for word, old, new in zip(normalised(given.words), given.word_kinds(), corrected.word_kinds(), strict=True):
            if old != new:
                as_given.append(counts.word_kinds[word, old])
                as_corrected.append(counts.word_kinds[word, new])
                totals.append(counts.words[word])
        if not totals:
            return {}
        # From -1, if a word is always labelled as given, to 1, if it is always labelled as in the candidate.
        leans = [(new - old) / (total + 1) for old, new, total in zip(as_given, as_corrected, totals, strict=True)]
        return {
            "given_word": log1p(min(as_given)),
            "candidate_word": log1p(min(as_corrected)),
            "word_lean": fmean(leans),
            "unknown_words": totals.count(0) / len(totals),
        }


def _compared(what: str, as_suggested: int, as_given: int) -> str:
    return f"{what} as suggested in {counted(as_suggested, 'other sample')}, and as here in {as_given or 'none'}."
