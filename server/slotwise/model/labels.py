"""The intents and BIO tags that a model knows, and samples in those terms."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from slotwise.corpus.sample import Sample, Slot
from slotwise.corpus.tokens import Token, tokenize

OUTSIDE = 0  # Slot kind k begins with tag 2k + 1 and goes on with tag 2k + 2.
UNKNOWN_WORD = "<unk>"  # No token of a text can look like this.

Scores: TypeAlias = NDArray[np.floating]
Words: TypeAlias = tuple[str, ...]  # A text's tokens, as written.
Intents: TypeAlias = tuple[int, ...]


class Span(NamedTuple):
    """A slot over tokens. `kind` is a position in `Labels.kinds`, or None for a label that the model lacks."""

    kind: int | None
    start: int
    end: int

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end


class EncodedExample(NamedTuple):
    """A sample as models see it."""

    words: Words
    intents: Intents = ()
    spans: tuple[Span, ...] = ()

    def tags(self) -> list[int]:
        tags = [OUTSIDE] * len(self.words)
        for kind, start, end in self.spans:
            if kind is not None:
                tags[start:end] = span_tags(kind, end - start)
        return tags

    def word_kinds(self) -> list[int | None]:
        """For each word, the kind of slot that it is in, or None."""
        kinds: list[int | None] = [None] * len(self.words)
        for kind, start, end in self.spans:
            kinds[start:end] = [kind] * (end - start)
        return kinds


class Labels(Struct, frozen=True, dict=True):
    intents: tuple[str, ...]
    kinds: tuple[tuple[str, str | None], ...]  # A slot's label and its role, which is predicted with it.
    several_intents: bool
    further_intent_threshold: float = 0.5  # The rarer several intents are in a corpus, the surer a second must be.

    @classmethod
    def of(cls, samples: Sequence[Sample]) -> "Labels":
        kinds = {(slot.label, slot.role) for sample in samples for slot in sample.slots}
        several = sum(len(set(sample.intents)) > 1 for sample in samples) / max(len(samples), 1)
        return cls(
            tuple(sorted({intent for sample in samples for intent in sample.intents})),
            tuple(sorted(kinds, key=repr)),
            several > 0,
            max(1 - 10 * several, 0.5),
        )

    @property
    def tag_count(self) -> int:
        return 2 * len(self.kinds) + 1

    @cached_property
    def intent_ids(self) -> dict[str, int]:
        return {intent: number for number, intent in enumerate(self.intents)}

    @cached_property
    def kind_ids(self) -> dict[tuple[str, str | None], int]:
        return {kind: number for number, kind in enumerate(self.kinds)}

    @cached_property
    def forbidden_transitions(self) -> Scores:
        """Minus infinity from each tag to the tags that may not follow it, and else zero."""
        before, after = np.indices((self.tag_count, self.tag_count))
        allowed = (after == OUTSIDE) | (after % 2 == 1) | (before == after) | (before == after - 1)
        return np.where(allowed, 0, -np.inf).astype(np.float32)

    def example(self, sample: Sample, tokens: Sequence[Token] | None = None) -> EncodedExample:
        """The words depend on the text alone, so a slot whose edge is inside a token takes all of the token."""
        tokens = tokenize(sample.text) if tokens is None else tokens
        starts, ends = [token.start for token in tokens], [token.end for token in tokens]
        spans: list[Span] = []
        for slot in sample.slots:
            start = max(bisect_right(ends, slot.start), spans[-1].end if spans else 0)
            end = bisect_left(starts, slot.end)
            if start < end and slot.start < slot.end:
                spans.append(Span(self.kind_ids.get((slot.label, slot.role)), start, end))
        intents = sorted({self.intent_ids[intent] for intent in sample.intents if intent in self.intent_ids})
        return EncodedExample(
            tuple(sample.text[token.start : token.end] for token in tokens), tuple(intents), tuple(spans)
        )

    def slot(self, span: Span, tokens: Sequence[Token]) -> Slot:
        assert span.kind is not None
        label, role = self.kinds[span.kind]
        return Slot(label, tokens[span.start].start, tokens[span.end - 1].end, role)

    def intent_names(self, intents: Intents) -> tuple[str, ...]:
        return tuple(self.intents[intent] for intent in intents)

    def kind_name(self, kind: int | None) -> str:
        assert kind is not None
        label, role = self.kinds[kind]
        return label if role is None else f"{label}(role={role})"

    def intent_targets(self, examples: Sequence[EncodedExample]) -> Scores:
        targets = np.zeros((len(examples), len(self.intents)), np.float32)
        for row, example in enumerate(examples):
            targets[row, example.intents] = 1
        return targets

    def intent_probabilities(self, logits: Scores) -> Scores:
        """Intents compete, unless a sample may have several. Either way, minus the targets is the loss's gradient."""
        if self.several_intents:
            return 0.5 + 0.5 * np.tanh(logits / 2)
        odds: Scores = np.exp(logits - logits.max(axis=1, keepdims=True, initial=-np.inf))
        odds /= odds.sum(axis=1, keepdims=True)
        return odds

    def best_intents(self, probabilities: Scores) -> Intents:
        chosen = probabilities > self.further_intent_threshold
        if self.intents:
            chosen[probabilities.argmax()] = True
        return tuple(np.flatnonzero(chosen).tolist())


def span_tags(kind: int, length: int) -> list[int]:
    return [2 * kind + 1] + [2 * kind + 2] * (length - 1)


def spans_of(tags: Iterable[int]) -> tuple[Span, ...]:
    """The spans of a well-formed sequence of tags."""
    spans: list[Span] = []
    for position, tag in enumerate(tags):
        if tag % 2:
            spans.append(Span(tag // 2, position, position + 1))
        elif tag != OUTSIDE:
            spans[-1] = spans[-1]._replace(end=position + 1)
    return tuple(spans)
