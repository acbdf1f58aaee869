"""What words and phrases were labelled as in training."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from msgspec import Struct

from slotwise.model.labels import Span

PLAIN = -1  # The kind of a word outside every slot.
_LONGEST_PHRASE = 8


class Lexicon(Struct):
    """Counts by slot kind, for folded words and for whole values."""

    samples: int = 0
    words: dict[str, dict[int, int]] = {}
    phrases: dict[str, dict[int, int]] = {}

    def count(self, words: Sequence[str], spans: Sequence[Span], change: int = 1) -> None:
        self.samples += change
        kinds = [PLAIN] * len(words)
        for kind, start, end in spans:
            assert kind is not None
            kinds[start:end] = [kind] * (end - start)
            if end - start <= _LONGEST_PHRASE:
                _add(self.phrases, " ".join(words[start:end]), kind, change)
        for word, kind in zip(words, kinds, strict=True):
            _add(self.words, word, kind, change)

    @contextmanager
    def without(self, words: Sequence[str], spans: Sequence[Span]) -> Iterator[None]:
        """Forget one sample for a while, so that it looks in training as a new one will."""
        self.count(words, spans, -1)
        yield
        self.count(words, spans)

    def matches(self, words: Sequence[str]) -> Iterator[tuple[int, int, dict[int, int]]]:
        """Every known value in a sentence: its start, its end and its counts."""
        for start in range(len(words)):
            phrase = ""
            for end in range(start, min(start + _LONGEST_PHRASE, len(words))):
                counts = self.words.get(words[end])
                if not counts or (len(counts) == 1 and PLAIN in counts):
                    break
                phrase = f"{phrase} {words[end]}" if phrase else words[end]
                if counts := self.phrases.get(phrase):
                    yield start, end + 1, counts


def _add(table: dict[str, dict[int, int]], text: str, kind: int, change: int) -> None:
    counts = table.setdefault(text, {})
    counts[kind] = counts.get(kind, 0) + change
    if not counts[kind]:
        del counts[kind]
