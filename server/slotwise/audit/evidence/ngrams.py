"""N-gram models of frames and of slot values: how natural is the sentence under each annotation?

A tagger asks which labels suit the words. This asks which words suit the labels, so a new name costs little
inside a slot and much outside one. It is all counts, so a sample and its copies can be taken out exactly.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import TypeAlias

from slotwise.audit.candidates import Candidate
from slotwise.audit.counts import frame_of, value_of
from slotwise.audit.source import EvidenceSource, damped
from slotwise.model.labels import EncodedExample, Span, Words

_Event: TypeAlias = tuple[tuple[Hashable, ...], Hashable]  # Contexts, the longest first, and what follows them.

_EDGE = ""
_DISCOUNT = 0.75
_UNSEEN_WORD = 1e-5


class Ngrams(EvidenceSource):
    def prepare(self) -> None:
        self.model = NgramModel()
        self._row, self._given = -1, (0.0, 0.0, 0.0)  # A sample's candidates come one after another.

    def count(self, example: EncodedExample, change: int) -> None:
        self.model.count(example, change)

    def features(self, candidate: Candidate) -> dict[str, float]:
        if candidate.row != self._row:
            self._row, self._given = candidate.row, self._log_probabilities(candidate.given)
        pairs = zip(self._given, self._log_probabilities(candidate.corrected), strict=True)
        frame_in_intent, frame, values = (after - before for before, after in pairs)
        return {
            "gain": damped(frame_in_intent + values),
            "frame_in_intent_gain": damped(frame_in_intent),
            "frame_gain": damped(frame),
            "value_gain": damped(values),
            "given_novelty": max(map(self.model.novelty, candidate.removed), default=0),
            "candidate_novelty": max(map(self.model.novelty, candidate.added), default=0),
        }

    def _log_probabilities(self, example: EncodedExample) -> tuple[float, float, float]:
        frame_in_intent, frame, values = self.model.log_probabilities(example)
        return frame_in_intent + math.log(self.corpus.counts.intent_sets[example.intents] + 0.5), frame, values


class NgramModel:
    """With Kneser-Ney smoothing. A slot's kind is the context of its whole values."""

    def __init__(self) -> None:
        self._next: dict[Hashable, dict[Hashable, int]] = defaultdict(dict)
        self._totals: dict[Hashable, int] = defaultdict(int)

    def count(self, example: EncodedExample, change: int) -> None:
        for events in _frame_events(example):
            self._observe(events, change)
        for span in example.spans:
            value = value_of(example, span)
            self._observe([((span.kind,), value)], change)
            if self._next[span.kind].get(value, 0) in (0, change):  # The words of a value count only once.
                self._observe(_value_events(span.kind, value), change)

    def novelty(self, span: Span) -> float:
        """About the share of this slot's values that are new when they are said."""
        return (len(self._next[span.kind]) + 0.5) / (self._totals[span.kind] + 1)

    def log_probabilities(self, example: EncodedExample) -> tuple[float, float, float]:
        """Of the frame within its intents, of the frame in the whole corpus, and of the slots' values."""
        frame_in_intent, frame = map(self._log_probability, _frame_events(example))
        values = sum(self._value_log_probability(span.kind, value_of(example, span)) for span in example.spans)
        return frame_in_intent, frame, values

    def _value_log_probability(self, kind: int | None, value: Words) -> float:
        """A value is one that the slot has had, or else a new one, made word by word."""
        made = math.log(_DISCOUNT * len(self._next[kind]) + 1) + self._log_probability(_value_events(kind, value))
        seen = self._next[kind].get(value)
        return (math.log(seen - _DISCOUNT + math.exp(made)) if seen else made) - math.log(self._totals[kind] + 1)

    def _log_probability(self, events: Iterable[_Event]) -> float:
        result = 0.0
        for contexts, word in events:
            probability = _UNSEEN_WORD
            for context in reversed(contexts):
                if not (counts := self._next.get(context)):
                    break
                seen = counts.get(word)
                spare = (_DISCOUNT * len(counts) + 1) * probability
                probability = (spare + seen - _DISCOUNT if seen else spare) / (self._totals[context] + 1)
            result += math.log(probability)
        return result

    def _observe(self, events: Iterable[_Event], change: int) -> None:
        """A shorter context counts a word once for each longer one that has it."""
        for contexts, word in events:
            for context in contexts:
                counts = self._next[context]
                self._totals[context] += change
                count = counts[word] = counts.get(word, 0) + change
                if not count:
                    del counts[word]
                elif count != change:
                    break


def _frame_events(example: EncodedExample) -> tuple[list[_Event], list[_Event]]:
    """Each element of the frame with its contexts: within the intent, and across intents."""
    intents, padded = example.intents, (_EDGE, _EDGE, *frame_of(example), _EDGE)
    triples = list(zip(padded, padded[1:], padded[2:], strict=False))
    return (
        [(((intents, a, b), (intents, b), (intents,), "in intents"), word) for a, b, word in triples],
        [((("frame", a, b), ("frame", b), "in frames"), word) for a, b, word in triples],
    )


def _value_events(kind: int | None, value: Words) -> list[_Event]:
    pairs = zip((_EDGE, *value), (*value, _EDGE), strict=True)
    return [((("value", kind, before), ("value", kind), "in values"), word) for before, word in pairs]
