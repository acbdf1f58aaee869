"""What training saw, to tell which words (OOV) and patterns (OOD) of a text are new."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from msgspec import Struct

from slotwise.corpus.sample import Sample
from slotwise.corpus.tokens import bare_text, fold
from slotwise.errors import SlotwiseError
from slotwise.model.labels import EncodedExample, Labels, Span
from slotwise.text.wording import did_you_mean

_DIGEST_BYTES = 6
_FREE_TEXT_WORDS = 2.5
_FREE_TEXT_NOVELTY = 0.5


class Run(NamedTuple):
    """Some tokens in a row."""

    start: int
    end: int


class Memory(Struct, frozen=True):
    words: frozenset[str]
    pairs: frozenset[str]  # Neighbours, where a slot stands as its label.
    free_text_kinds: frozenset[int]
    free_text_values: dict[str, int]  # With the usual kind of each.

    @classmethod
    def of(
        cls, examples: Sequence[EncodedExample], labels: Labels, free_text_slots: Collection[str] | None
    ) -> "Memory":
        values: dict[int, Counter[str]] = defaultdict(Counter)
        words: set[str] = set()
        pairs: set[str] = set()
        for example in examples:
            folded = list(map(fold, example.words))
            words.update(folded)
            pairs.update(pair for pair, _ in _pairs(folded, example.spans))
            for kind, start, end in example.spans:
                assert kind is not None
                values[kind][" ".join(folded[start:end])] += 1
        if free_text_slots is None:
            kinds = {kind for kind, counts in values.items() if _is_free_text(counts)}
        else:
            kinds = _kinds_named(free_text_slots, labels)
        by_count = sorted((count, kind, value) for kind in kinds for value, count in values[kind].items())
        return cls(frozenset(words), frozenset(pairs), frozenset(kinds), {value: kind for _, kind, value in by_count})

    def unknown(self, words: Sequence[str]) -> list[bool]:
        return [fold(word) not in self.words for word in words]

    def new_patterns(self, words: Sequence[str], spans: Sequence[Span]) -> list[Run]:
        """New values of free-text slots, and known words and slots that were never neighbours."""
        folded = list(map(fold, words))
        found = [run for pair, run in _pairs(folded, spans, self.words) if pair not in self.pairs]
        found += [
            Run(start, end)
            for kind, start, end in spans
            if kind in self.free_text_kinds and " ".join(folded[start:end]) not in self.free_text_values
        ]
        merged: list[Run] = []
        for run in sorted(found):
            if merged and run.start < merged[-1].end:
                merged[-1] = Run(merged[-1].start, max(run.end, merged[-1].end))
            else:
                merged.append(run)
        return merged


def text_digests(samples: Iterable[Sample]) -> bytes:
    """Enough to recognise the samples' texts again, but not to read them."""
    return b"".join(sorted(set(map(_digest, samples))))


def are_among(samples: Iterable[Sample], digests: bytes) -> list[bool]:
    known = {digests[start : start + _DIGEST_BYTES] for start in range(0, len(digests), _DIGEST_BYTES)}
    return [_digest(sample) in known for sample in samples]


def _digest(sample: Sample) -> bytes:
    key = bare_text(sample.text).encode("utf-8", "surrogatepass")
    return hashlib.blake2b(key, digest_size=_DIGEST_BYTES).digest()


def _pairs(words: list[str], spans: Sequence[Span], known: Collection[str] | None = None) -> Iterator[tuple[str, Run]]:
    """Each two neighbours, but for those with a word that is not `known`."""
    parts: list[tuple[str | None, int, int]] = [
        (word if known is None or word in known else None, at, at + 1) for at, word in enumerate(words)
    ]
    for kind, start, end in reversed(spans):
        parts[start:end] = [(f"<{kind}>", start, end)]
    for (first, start, _), (second, _, end) in pairwise(parts):
        if first is not None and second is not None:
            yield f"{first} {second}", Run(start, end)


def _is_free_text(counts: Counter[str]) -> bool:
    """Long values, most of which are said once: by Good and Turing, the next one is probably new."""
    total = counts.total()
    words = sum(count * (value.count(" ") + 1) for value, count in counts.items())
    said_once = sum(count == 1 for count in counts.values())
    return words >= _FREE_TEXT_WORDS * total and said_once >= _FREE_TEXT_NOVELTY * total


def _kinds_named(names: Collection[str], labels: Labels) -> set[int]:
    known = {label for label, _ in labels.kinds}
    for name in names:
        if name not in known:
            raise SlotwiseError(f"The free-text slot `{name}` is not in the corpus.{did_you_mean(name, known)}")
    return {kind for kind, (label, _) in enumerate(labels.kinds) if label in names}
