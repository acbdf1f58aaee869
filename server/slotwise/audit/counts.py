"""How often the corpus has each intent, slot, word, value and frame."""

from collections import Counter
from functools import lru_cache
from typing import TypeAlias

from slotwise.corpus.tokens import fold
from slotwise.model.labels import EncodedExample, Intents, Span, Words

Frame: TypeAlias = tuple[str | int | None, ...]  # A sentence with each slot's kind in place of its words.


class Counts:
    """While a sample is scored, these are the counts of the other samples. Words are `normalised`."""

    def __init__(self) -> None:
        self.intent_sets: Counter[Intents] = Counter()
        self.intents: Counter[int] = Counter()
        self.kinds: Counter[int | None] = Counter()
        self.words: Counter[str] = Counter()
        self.word_kinds: Counter[tuple[str, int | None]] = Counter()  # The kind is None outside slots.
        self._intent_kinds: Counter[tuple[int | None, int | None]] = Counter()
        self._values: Counter[tuple[int | None, Words]] = Counter()
        self._frames: Counter[tuple[Intents, Frame]] = Counter()

    def of_frame(self, example: EncodedExample) -> int:
        """The samples with the same intents, slots and words outside slots."""
        return self._frames[example.intents, frame_of(example)]

    def of_value(self, example: EncodedExample, span: Span) -> int:
        """The slots with the same kind and words."""
        return self._values[span.kind, value_of(example, span)]

    def of_kind_under(self, intents: Intents, kind: int | None) -> int:
        """How often a kind of slot occurs with whichever of the intents has it most."""
        return max(self._intent_kinds[intent, kind] for intent in intents or [None])

    def count(self, example: EncodedExample, change: int) -> None:
        self.intent_sets[example.intents] += change
        self._frames[example.intents, frame_of(example)] += change
        for intent in example.intents:
            self.intents[intent] += change
        for word, kind in zip(normalised(example.words), example.word_kinds(), strict=True):
            self.words[word] += change
            self.word_kinds[word, kind] += change
        for span in example.spans:
            self.kinds[span.kind] += change
            self._values[span.kind, value_of(example, span)] += change
            for owner in example.intents or [None]:
                self._intent_kinds[owner, span.kind] += change


def frame_of(example: EncodedExample) -> Frame:
    frame: list[str | int | None] = list(normalised(example.words))
    for kind, start, end in reversed(example.spans):
        frame[start:end] = [kind]
    return tuple(frame)


def value_of(example: EncodedExample, span: Span) -> Words:
    return normalised(example.words)[span.start : span.end]


@lru_cache(256)
def normalised(words: Words) -> Words:
    """In lower case, and with each digit as 0, so that numbers of one shape are one word."""
    return tuple(map(_normalised_word, words))


@lru_cache(1 << 16)
def _normalised_word(word: str) -> str:
    return "".join("0" if character.isdigit() else character for character in fold(word))
