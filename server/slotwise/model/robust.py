"""The pipeline of Wang and Jin, "A Robust Semantic Frame Parsing Pipeline", around any scorer.

Their taggers know whole words only, so they replace each new word by `<unk>`. Ours read its spelling, which is often
all the evidence there is. Here a new word counts as an `<unk>` when it comes to merging, and keeps its letters.
"""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from slotwise.corpus.tokens import fold
from slotwise.model.decoding import Parse, parse
from slotwise.model.labels import UNKNOWN_WORD, EncodedExample, Labels, Span
from slotwise.model.memory import Memory
from slotwise.model.scorer import Scorer

_EXPANSION_THRESHOLD = 0.9
_UNKNOWN_CHANCE = 0.5
_RARE = 2
_LONGEST_MATCH = 12
_MAX_ROUNDS = 8


def with_variants(
    examples: Sequence[EncodedExample], labels: Labels, memory: Memory, seed: int
) -> list[EncodedExample]:
    """The examples, and copies with a placeholder for a free-text value or with `<unk>` for rare words."""
    chance = random.Random(seed)
    counts = Counter(fold(word) for example in examples for word in example.words)
    variants = []
    for example in examples:
        for span in example.spans:
            if span.kind in memory.free_text_kinds:
                variants.append(_collapsed(example, _units(example.words, [span], labels)))
        words = tuple(
            UNKNOWN_WORD if counts[fold(word)] <= _RARE and chance.random() < _UNKNOWN_CHANCE else word
            for word in example.words
        )
        if words != example.words:
            variants.append(example._replace(words=words))
    return [*examples, *variants]


class _Unit(NamedTuple):
    """One word of the model's input, and the tokens that it stands for. A placeholder has a kind."""

    word: str
    start: int
    end: int
    kind: int | None = None


def robust_spans(scorer: Scorer, memory: Memory, examples: Sequence[EncodedExample]) -> list[dict[Span, float]]:
    """Replace the known values; then expand and merge the placeholders until nothing changes."""
    units = [_units(example.words, list(_known_values(example, memory)), scorer.labels) for example in examples]
    results: list[dict[Span, float]] = [{} for _ in examples]
    pending = list(range(len(examples)))
    for _ in range(_MAX_ROUNDS):
        parses = parse(scorer, [_collapsed(examples[number], units[number]) for number in pending])
        changed = []
        for number, parsed in zip(pending, parses, strict=True):
            row = units[number]
            results[number] = {
                Span(kind, row[start].start, row[end - 1].end): probability
                for (kind, start, end), probability in parsed.spans.items()
            }
            units[number] = _grown(row, parsed, _given_tokens(examples[number]), memory)
            if units[number] != row:
                changed.append(number)
        if not (pending := changed):
            break
    return results


def _known_values(example: EncodedExample, memory: Memory) -> Iterator[Span]:
    """The longest matches, from the left. One word is too often just a word."""
    folded, given = list(map(fold, example.words)), _given_tokens(example)
    done = 0
    for start in range(len(folded)):
        for end in range(min(start + _LONGEST_MATCH, len(folded)), start + 1, -1) if start >= done else ():
            kind = memory.free_text_values.get(" ".join(folded[start:end]))
            if kind is not None and given.isdisjoint(range(start, end)):
                yield Span(kind, start, done := end)
                break


def _grown(units: list[_Unit], parsed: Parse, given: set[int], memory: Memory) -> list[_Unit]:
    """A placeholder takes in each neighbour that the model is unsure of, or that is a new word with its label."""
    kinds = {at: span.kind for span in parsed.spans for at in range(span.start, span.end)}
    certainties, is_new = parsed.certainties, memory.unknown([unit.word for unit in units])

    def takes(at: int, neighbour: int) -> bool:
        if units[at].kind is None or units[neighbour].kind is not None or units[neighbour].start in given:
            return False
        merges = is_new[neighbour] and at in kinds and kinds.get(neighbour) == kinds[at]
        return merges or bool(certainties[neighbour] < min(certainties[at], _EXPANSION_THRESHOLD))

    grown = units[:1]
    for at in range(1, len(units)):
        if takes(at - 1, at):
            grown[-1] = grown[-1]._replace(end=units[at].end)
        elif grown[-1].kind is None and takes(at, at - 1):
            grown[-1] = units[at]._replace(start=grown[-1].start)
        else:
            grown.append(units[at])
    return grown


def _units(words: Sequence[str], values: Sequence[Span], labels: Labels) -> list[_Unit]:
    units = [_Unit(word, at, at + 1) for at, word in enumerate(words)]
    for kind, start, end in reversed(values):
        assert kind is not None
        units[start:end] = [_Unit(f"<{labels.kinds[kind][0]}>", start, end, kind)]
    return units


def _collapsed(example: EncodedExample, units: list[_Unit]) -> EncodedExample:
    starts = {unit.start: at for at, unit in enumerate(units)} | {len(example.words): len(units)}
    spans = tuple(Span(kind, starts[start], starts[end]) for kind, start, end in example.spans)
    return EncodedExample(tuple(unit.word for unit in units), example.intents, spans)


def _given_tokens(example: EncodedExample) -> set[int]:
    return {at for span in example.spans for at in range(span.start, span.end)}
