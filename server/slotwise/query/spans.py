"""Find where phrases and slots match, for all samples at once."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import reduce
from operator import and_, or_
from typing import NamedTuple, TypeVar

import numpy as np

from slotwise.corpus.arrays import Ints, Mask, is_in, mask_of, run_starts
from slotwise.corpus.columns import NO_SLOT
from slotwise.corpus.index import Index
from slotwise.corpus.sample import ATTRIBUTES
from slotwise.query.functions import similar_tokens
from slotwise.query.regexes import matching_whole
from slotwise.syntax.query_tree import ANYTHING, And, Boolean, Not, Or, Phrase, Regex, Run, SlotPattern, Word

_Leaf = TypeVar("_Leaf")


class Spans(NamedTuple):
    """Matches as token positions, sorted by their start. Retired rows may be among them."""

    start: Ints
    end: Ints

    def only(self, chosen: Mask) -> "Spans":
        return Spans(self.start[chosen], self.end[chosen])


class Matcher:
    """Matches the parts of one query. A `*` takes as few tokens as it can, so nothing backtracks."""

    def __init__(self, index: Index) -> None:
        self.index = index
        self._word_ids: dict[Word, list[int]] = {}
        self._runs: dict[Run, Spans] = {}

    def slots(self, pattern: SlotPattern) -> Ints:
        """The slots that fit a pattern."""
        slots = np.flatnonzero(self._has_label(pattern, self.index.by_slot.label))
        return slots if pattern.takes_any_value else slots[self._has_value(pattern, slots)]

    def phrase(self, phrase: Phrase) -> Spans:
        """A phrase's matches, which may overlap. A `*` at either end is not part of the match."""
        index, runs = self.index, phrase.runs
        if runs[0] or len(runs) <= 2:
            starts, ends = index.by_row.token_bounds[:-1], index.by_row.token_bounds[1:] - 1
            fitting, matched_ends = self._fit(runs, starts, ends)
            if len(runs) == 2 and not runs[0] and runs[1]:  # Only the end is anchored.
                return Spans(self._grow(runs[1], matched_ends, -1)[1], matched_ends)
            return Spans(starts[fitting], ends[fitting] if phrase == ANYTHING else matched_ends)
        first = self._occurrences(runs[1])
        if runs[2:] == ((),):
            return first
        fitting, ends = self._fit(
            ((), *runs[2:]), first.end, index.by_row.token_bounds[index.by_token.row[first.start] + 1] - 1
        )
        return Spans(first.start[fitting], ends)

    def slots_in(self, phrase: Phrase, start: int, end: int) -> Iterator[int]:
        """The slot that each of a phrase's slot patterns stands for, in one of its matches."""
        at, last = start, len(phrase.runs) - 1
        for number, run in enumerate(phrase.runs):
            if run:
                found = self._occurrences(run)
                at = found.start.item(bisect_left(found.end, end) if number == last else bisect_left(found.start, at))
            for element in run:
                if isinstance(element, Word):
                    at += 1
                else:
                    yield (slot := self.index.by_token.slot.item(at))
                    at = self.index.by_slot.end.item(slot)

    def without_overlaps(self, spans: Spans) -> Spans:
        """The matches that a reader going left to right would count."""
        if (spans.end[:-1] <= spans.start[1:]).all():
            return spans
        first_of_row = run_starts(self.index.by_token.row[spans.start])
        following = np.searchsorted(spans.start, np.maximum(spans.end, spans.start + 1))
        stop = np.append(first_of_row, True)
        kept = np.zeros(len(spans.start), bool)
        reached = np.flatnonzero(first_of_row)
        while len(reached):
            kept[reached] = True
            reached = following[reached]
            reached = reached[~stop[reached]]
        return spans.only(kept)

    def _fit(self, runs: tuple[Run, ...], starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
        """Which ranges the runs cover exactly, and where the last run that is not empty ends in each."""
        fitting, at = self._grow(runs[0], starts, 1)
        if len(runs) == 1:
            exact = at == ends[fitting]
            return fitting[exact], at[exact]
        for run in runs[1:-1]:
            found = self._occurrences(run)
            at = np.append(found.end, len(self.index.by_token.id))[np.searchsorted(found.start, at)]
            inside = at <= ends[fitting]
            fitting, at = fitting[inside], at[inside]
        closing, last_start = self._grow(runs[-1], ends[fitting], -1)
        closing = closing[at[closing] <= last_start]
        return fitting[closing], ends[fitting[closing]] if runs[-1] else at[closing]

    def _occurrences(self, run: Run) -> Spans:
        if run not in self._runs:
            # Start from a slot, as there are fewer; else from the word that the corpus met last, likely the rarest.
            pivot = max(range(len(run)), key=lambda at: self._rarity(run[at]))
            element = run[pivot]
            if isinstance(element, Word):
                starts = np.flatnonzero(self._is_word(element, self.index.by_token.id))
                spans = Spans(starts, starts + 1)
            else:
                slots = self.slots(element)
                spans = Spans(self.index.by_slot.start[slots], self.index.by_slot.end[slots])
                spans = spans.only(spans.start < spans.end)
            kept, starts = self._grow(run[:pivot], spans.start, -1)
            still_kept, ends = self._grow(run[pivot + 1 :], spans.end[kept], 1)
            self._runs[run] = Spans(starts[still_kept], ends)
        return self._runs[run]

    def _grow(self, run: Run, edges: Ints, direction: int) -> tuple[Ints, Ints]:
        """At which edges the run starts (direction 1) or ends (-1), and where its other edge then is."""
        index = self.index
        near, far = (index.by_slot.start, index.by_slot.end)[::direction]
        kept: Ints = np.arange(len(edges))
        for element in run[::direction]:
            if not len(edges):
                break
            positions = edges if direction == 1 else edges - 1
            if isinstance(element, Word):
                fits = np.flatnonzero(self._is_word(element, index.by_token.id.take(positions)))
                edges = edges.take(fits) + direction
            else:
                slots = index.by_token.slot.take(positions)
                fits = np.flatnonzero(slots != NO_SLOT)
                fits = fits[self._has_label(element, index.by_slot.label.take(slots.take(fits)))]
                fits = fits[near.take(slots.take(fits)) == edges.take(fits)]
                if not element.takes_any_value:
                    fits = fits[self._has_value(element, slots.take(fits))]
                edges = far.take(slots.take(fits))
            kept = kept.take(fits)
        return kept, edges

    def _rarity(self, element: Word | SlotPattern) -> float:
        if isinstance(element, SlotPattern):
            return len(self.index.vocabulary)
        return min(self._ids(element), default=np.inf)

    def _ids(self, word: Word) -> list[int]:
        if word not in self._word_ids:
            vocabulary = self.index.vocabulary
            exact = [vocabulary[word.token]] if word.token in vocabulary else []
            self._word_ids[word] = similar_tokens(word.token, vocabulary.by_id) if word.similar else exact
        return self._word_ids[word]

    def _is_word(self, word: Word, tokens: Ints) -> Mask:
        return is_in(tokens, self._ids(word), len(self.index.vocabulary))

    def _has_label(self, pattern: SlotPattern, labels: Ints) -> Mask:
        wanted = [id for label, id in self.index.labels.items() if pattern.label.matches(label)]
        return is_in(labels, wanted, len(self.index.labels))

    def _has_value(self, pattern: SlotPattern, slots: Ints) -> Mask:
        index = self.index

        def fits(leaf: Phrase | Regex) -> Mask:
            if isinstance(leaf, Regex):
                matching = matching_whole(index, "values", index.values.by_id, leaf.source)
                return matching.take(index.by_slot.value.take(slots))
            return mask_of(self._fit(leaf.runs, index.by_slot.start[slots], index.by_slot.end[slots])[0], len(slots))

        fitting = truth(pattern.value, fits)
        for name, wanted in pattern.attributes:
            values = (attributes[ATTRIBUTES.index(name)] for attributes in index.attribute_sets.by_id)
            has_it = np.array([value is not None and wanted.matches(value) for value in values])
            fitting &= has_it[index.by_slot.attributes[slots]]
        return fitting


def truth(tree: Boolean[_Leaf], of_leaf: Callable[[_Leaf], Mask]) -> Mask:
    """Evaluate `not`, `and` and `or`, given a mask for each leaf."""
    if isinstance(tree, Not):
        return ~truth(tree.operand, of_leaf)
    if isinstance(tree, And | Or):
        masks = (truth(operand, of_leaf) for operand in tree.operands)
        return reduce(and_ if isinstance(tree, And) else or_, masks)
    return of_leaf(tree.value)
