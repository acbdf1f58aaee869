"""Run a query: which samples match, in what order, and where in their text."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import starmap
from typing import NamedTuple

import numpy as np

from slotwise.corpus.arrays import Ints, Mask, mask_of
from slotwise.corpus.index import Index
from slotwise.corpus.sample import Slot
from slotwise.corpus.tokens import fold, sample_tokens
from slotwise.errors import SlotwiseError
from slotwise.query.checks import validate
from slotwise.query.fields import matching_rows, unknown_field, values_of
from slotwise.query.functions import sort_order
from slotwise.query.regexes import match_counts, match_ranges, matching_texts
from slotwise.query.spans import Matcher, Spans, truth
from slotwise.syntax.query import parse_field_name, parse_query
from slotwise.syntax.query_tree import (
    ANYTHING,
    COMPARISONS,
    Condition,
    Count,
    FieldFilter,
    NamePattern,
    Pattern,
    Phrase,
    Query,
    Regex,
    SlotPattern,
    leaves,
    pattern_of,
    slot_patterns,
    subjects,
)
from slotwise.text.wording import did_you_mean

_NONE = "(none)"

TextRange = tuple[int, int]


class Hit(NamedTuple):
    """One match in a sample's text. `slots` are those that the query names, and not those that a `*` passes over."""

    start: int
    end: int
    slots: tuple[Slot, ...] = ()


def search(index: Index, query: str | Query, within: Ints | None = None) -> "Matches":
    """Run a query over an index, or over some of its rows, whose order is then the default order."""
    return Matches(index, parse_query(query) if isinstance(query, str) else query, within)


class Matches:
    """A query's result. It describes the index as it was, so use it before the next edit."""

    def __init__(self, index: Index, query: Query, within: Ints | None) -> None:
        validate(query)
        self.index, self.query, self._within = index, query, within
        self._matcher = Matcher(index)
        self._slots: dict[SlotPattern, Ints] = {}
        self._spans: dict[Phrase, Spans] = {}
        self._chosen = truth(query.match, self._holds) & index.by_row.alive
        if query.intents:
            self._chosen &= truth(query.intents, self._sets_with).take(index.by_row.intent_set)

    def __len__(self) -> int:
        total = int(np.count_nonzero(self._chosen if self._within is None else self._chosen[self._within]))
        return total if self.query.limit is None else min(total, self.query.limit)

    @cached_property
    def rows(self) -> Ints:
        within, sort = self._within, self.query.sort
        rows = self.index.rows(self._chosen) if within is None else within[self._chosen[within]]
        if sort:
            rows = rows[sort_order(sort, [(self.index, rows)])]
        return rows[: self.query.limit]

    def highlights(self, row: int) -> list[TextRange]:
        """The ranges of a row's text that the query asked for, in order and without overlaps."""
        return [hit[:2] for hit in self._hits(row, leaves(self.query.match, negated_too=False))]

    def subjects(self, row: int) -> list[TextRange]:
        """Like `highlights`, without what follows an `and`: that only filters."""
        return [hit[:2] for hit in self.hits(row)]

    def hits(self, row: int) -> list[Hit]:
        """The `subjects`, each with its slots."""
        return self._hits(row, subjects(self.query.match))

    def _hits(self, row: int, conditions: Iterable[Condition]) -> list[Hit]:
        found = (hit for condition in conditions for hit in self._hits_of(row, pattern_of(condition)))
        hits: list[Hit] = []
        for hit in sorted(found, key=lambda hit: (hit.start, -hit.end, -len(hit.slots))):
            if not hits or hit.start >= hits[-1].end:
                hits.append(hit)
        return hits

    def _hits_of(self, row: int, pattern: Pattern) -> Iterator[Hit]:
        index = self.index
        if isinstance(pattern, Regex):
            yield from starmap(Hit, match_ranges(index.texts[row], pattern.source))
        elif isinstance(pattern, SlotPattern):
            slots, sample = self._slots_of(pattern), index.sample(row)
            numbers = slots[_between(slots, index.by_row.slot_bounds, row)] - index.by_row.slot_bounds[row]
            yield from (Hit(slot.start, slot.end, (slot,)) for slot in map(sample.slots.__getitem__, numbers.tolist()))
        elif pattern != ANYTHING:
            yield from self._hits_of_phrase(row, pattern)

    def _hits_of_phrase(self, row: int, phrase: Phrase) -> Iterator[Hit]:
        index, spans = self.index, self._spans_of(phrase)
        sample, own = index.sample(row), _between(spans.start, index.by_row.token_bounds, row)
        tokens = sample_tokens(sample)
        first_token, first_slot = index.by_row.token_bounds.item(row), index.by_row.slot_bounds.item(row)
        has_slots = any(slot_patterns(phrase))
        for start, end in zip(spans.start[own].tolist(), spans.end[own].tolist(), strict=True):
            if start < end:
                slots = self._matcher.slots_in(phrase, start, end) if has_slots else ()
                named = tuple(sample.slots[slot - first_slot] for slot in slots)
                yield Hit(tokens[start - first_token].start, tokens[end - first_token - 1].end, named)

    def _holds(self, condition: Condition) -> Mask:
        size = self.index.row_count
        if condition == ANYTHING:
            return np.ones(size, bool)
        if isinstance(condition, Regex):
            return matching_texts(self.index, condition.source)
        if isinstance(condition, FieldFilter):
            return matching_rows(self.index, condition)
        if isinstance(condition, Count):
            holds: Mask = COMPARISONS[condition.operator](self._counts(condition.pattern), condition.number)
            return holds
        if isinstance(condition, SlotPattern):
            return mask_of(self.index.by_slot.row.take(self._slots_of(condition)), size)
        return mask_of(self.index.by_token.row.take(self._spans_of(condition).start), size)

    def _counts(self, pattern: Pattern) -> Ints:
        index = self.index
        if isinstance(pattern, Regex):
            return match_counts(index, pattern.source)
        if isinstance(pattern, SlotPattern):
            rows = index.by_slot.row.take(self._slots_of(pattern))
        else:
            rows = index.by_token.row.take(self._matcher.without_overlaps(self._spans_of(pattern)).start)
        return np.bincount(rows, minlength=index.row_count)

    def _slots_of(self, pattern: SlotPattern) -> Ints:
        if pattern not in self._slots:
            self._slots[pattern] = self._matcher.slots(pattern)
        return self._slots[pattern]

    def _spans_of(self, phrase: Phrase) -> Spans:
        if phrase not in self._spans:
            self._spans[phrase] = self._matcher.phrase(phrase)
        return self._spans[phrase]

    def _sets_with(self, name: NamePattern) -> Mask:
        sets = self.index.intent_sets.by_id
        return np.array([any(name.matches(intent) for intent in intents) for intents in sets])


def group_counts(matches: Matches, by: str) -> Counter[str]:
    """Count the matches by `intent`, by `match`, by `@field` or by `slot:LABEL`."""
    index, rows = matches.index, matches.rows.tolist()
    if by == "intent":
        return Counter(intent for row in rows for intent in index.intents_of(row) or [_NONE])
    if by == "match":
        return Counter(fold(index.texts[row][start:end]) for row in rows for start, end in matches.subjects(row))
    if by.startswith("@") and (field := parse_field_name(by)):
        if message := unknown_field([index], field):
            raise SlotwiseError(message)
        return Counter(value for row in rows for value in values_of(index, row, field) or [_NONE])
    label, known = by.removeprefix("slot:"), index.name_counts("slot")
    ids = [index.labels[candidate] for candidate in known if fold(candidate) == fold(label)]
    if not ids:
        hint = did_you_mean(label, ["intent", "match", *known]) or f" To count by a field, write `@{label}`."
        raise SlotwiseError(f"Cannot group by `{by}`: no sample has that slot.{hint}")
    slots = index.slots_of(matches.rows)
    values = index.by_slot.value[slots[np.isin(index.by_slot.label[slots], ids)]]
    return Counter(fold(index.values.by_id[value]) for value in values.tolist())


def _between(ordered: Ints, bounds: Ints, row: int) -> slice:
    """The part of sorted slots or positions that belongs to a row."""
    return slice(*ordered.searchsorted(bounds[row : row + 2].astype(ordered.dtype)).tolist())
