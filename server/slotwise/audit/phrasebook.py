"""How likely the corpus is to say a sentence with some annotation: a second opinion beside the taggers'.

A tagger asks which labels suit the words. This asks which words suit the labels, so a new name costs little
inside a slot and much outside one. It is all counts, so a sample and its copies can be taken out exactly.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from slotwise.corpus.tokens import fold
from slotwise.model.labels import Example, Intents, Words

Frame: TypeAlias = tuple[str | int | None, ...]  # A sentence with each slot's kind in place of its words.
_Event: TypeAlias = tuple[tuple[Hashable, ...], Hashable]  # Contexts, the most telling first, and what follows them.

_EDGE = ""
_DISCOUNT = 0.75
_UNSEEN_WORD = 1e-5


class Fluency(NamedTuple):
    """Log probabilities."""

    frame_in_intent: float
    frame: float
    values: float


class Phrasebook:
    """Kneser-Ney models of frames and of values. All examples that it is given are `folded`."""

    def __init__(self, examples: Iterable[Example]) -> None:
        self._next: dict[Hashable, dict[Hashable, int]] = defaultdict(dict)
        self._totals: dict[Hashable, int] = defaultdict(int)
        self._intent_kinds: Counter[tuple[int | None, int | None]] = Counter()
        self.frames: Counter[tuple[Intents, Frame]] = Counter()
        self.values: Counter[tuple[int | None, Words]] = Counter()
        self.words: Counter[str] = Counter()
        self.word_kinds: Counter[tuple[str, int | None]] = Counter()
        self.intents: Counter[Intents] = Counter()
        self.intent_uses: Counter[int] = Counter()
        self.kind_uses: Counter[int | None] = Counter()
        for example in examples:
            self._count(example, 1)

    @contextmanager
    def without(self, examples: Sequence[Example]) -> Iterator[None]:
        for example in examples:
            self._count(example, -1)
        yield
        for example in examples:
            self._count(example, 1)

    def uses_under(self, intents: Intents, kind: int | None) -> int:
        """How often a kind of slot occurs with whichever of the intents has it most."""
        return max(self._intent_kinds[intent, kind] for intent in intents or [None])

    def novelty(self, kind: int | None) -> float:
        """About the share of a slot's values that are new when they are said."""
        return (len(self._next[kind]) + 0.5) / (self.kind_uses[kind] + 1)

    def fluency(self, example: Example) -> Fluency:
        in_intent, anywhere = map(self._log_probability, _frame_events(example.intents, frame_of(example)))
        values = sum(self._value_log_probability(kind, example.words[start:end]) for kind, start, end in example.spans)
        return Fluency(in_intent + math.log(self.intents[example.intents] + 0.5), anywhere, values)

    def _value_log_probability(self, kind: int | None, value: Words) -> float:
        """A value is one that the slot has had, or else a new one, made word by word."""
        made = math.log(_DISCOUNT * len(self._next[kind]) + 1) + self._log_probability(_value_events(kind, value))
        seen = self.values[kind, value]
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

    def _count(self, example: Example, change: int) -> None:
        (words, intents, spans), frame = example, frame_of(example)
        self.intents[intents] += change
        self.frames[intents, frame] += change
        for intent in intents:
            self.intent_uses[intent] += change
        for word, kind in zip(words, kinds_of(example), strict=True):
            self.words[word] += change
            self.word_kinds[word, kind] += change
        for events in _frame_events(intents, frame):
            self._observe(events, change)
        for kind, start, end in spans:
            value = words[start:end]
            self.kind_uses[kind] += change
            for owner in intents or [None]:
                self._intent_kinds[owner, kind] += change
            self.values[kind, value] += change
            self._observe([((kind,), value)], change)
            if self.values[kind, value] in (0, change):
                self._observe(_value_events(kind, value), change)

    def _observe(self, events: Iterable[_Event], change: int) -> None:
        """A vaguer context counts a word once for each more telling one that has it."""
        for contexts, word in events:
            for context in contexts:
                counts = self._next[context]
                self._totals[context] += change
                count = counts[word] = counts.get(word, 0) + change
                if not count:
                    del counts[word]
                elif count != change:
                    break


def folded(example: Example) -> Example:
    return example._replace(words=tuple(map(_folded, example.words)))


def frame_of(example: Example) -> Frame:
    frame: list[str | int | None] = list(example.words)
    for kind, start, end in reversed(example.spans):
        frame[start:end] = [kind]
    return tuple(frame)


def kinds_of(example: Example) -> list[int | None]:
    """The kind of slot that each word is in."""
    kinds: list[int | None] = [None] * len(example.words)
    for kind, start, end in example.spans:
        kinds[start:end] = [kind] * (end - start)
    return kinds


@lru_cache(1 << 16)
def _folded(word: str) -> str:
    """Numbers of one shape are one word."""
    return "".join("0" if character.isdigit() else character for character in fold(word))


def _frame_events(intents: Intents, frame: Frame) -> tuple[list[_Event], list[_Event]]:
    """Each element of the frame with its contexts: within the intent, and across intents."""
    padded = (_EDGE, _EDGE, *frame, _EDGE)
    triples = list(zip(padded, padded[1:], padded[2:], strict=False))
    return (
        [(((intents, a, b), (intents, b), (intents,), "in intents"), word) for a, b, word in triples],
        [((("frame", a, b), ("frame", b), "in frames"), word) for a, b, word in triples],
    )


def _value_events(kind: int | None, value: Words) -> list[_Event]:
    pairs = zip((_EDGE, *value), (*value, _EDGE), strict=True)
    return [((("value", kind, before), ("value", kind), "in values"), word) for before, word in pairs]
