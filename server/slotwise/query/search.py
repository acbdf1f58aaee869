"""Run a query: which samples match, in what order, and where in their text."""

import operator
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import starmap
from typing import NamedTuple

import numpy as np

from slotwise.corpus.arrays import Ints, Mask, mask_of
from slotwise.corpus.index import Index
from slotwise.corpus.sample import Slot
from slotwise.corpus.tokens import fold, sample_tokens
from slotwise.query.functions import SORT_KEYS, sort_order
from slotwise.query.spans import Matcher, Spans, truth
from slotwise.syntax.query import parse_query
from slotwise.syntax.query_errors import QueryError
from slotwise.syntax.query_tree import (
    ANYTHING,
    Count,
    NamePattern,
    Pattern,
    Phrase,
    Query,
    Regex,
    Remark,
    SlotPattern,
    leaves,
    pattern_of,
    slot_patterns,
    subjects,
)
from slotwise.text.wording import did_you_mean

_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}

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

    def _hits(self, row: int, conditions: Iterable[Pattern | Count]) -> list[Hit]:
        found = (hit for condition in conditions for hit in self._hits_of(row, pattern_of(condition)))
        hits: list[Hit] = []
        for hit in sorted(found, key=lambda hit: (hit.start, -hit.end, -len(hit.slots))):
            if not hits or hit.start >= hits[-1].end:
                hits.append(hit)
        return hits

    def _hits_of(self, row: int, pattern: Pattern) -> Iterator[Hit]:
        index = self.index
        if isinstance(pattern, Regex):
            from slotwise.query.regexes import match_ranges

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

    def _holds(self, condition: Pattern | Count) -> Mask:
        size = self.index.row_count
        if condition == ANYTHING:
            return np.ones(size, bool)
        if isinstance(condition, Regex):
            from slotwise.query.regexes import matching_texts

            return matching_texts(self.index, condition.source)
        if isinstance(condition, Count):
            holds: Mask = _COMPARISONS[condition.operator](self._counts(condition.pattern), condition.number)
            return holds
        if isinstance(condition, SlotPattern):
            return mask_of(self.index.by_slot.row.take(self._slots_of(condition)), size)
        return mask_of(self.index.by_token.row.take(self._spans_of(condition).start), size)

    def _counts(self, pattern: Pattern) -> Ints:
        index = self.index
        if isinstance(pattern, Regex):
            from slotwise.query.regexes import match_counts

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


def validate(query: Query) -> None:
    """Raise `QueryError` for what parses but cannot run."""
    if query.sort and query.sort.key.parts[0] not in SORT_KEYS:
        key = query.sort.key
        hint = did_you_mean(key.text, SORT_KEYS) or f" The keys are {', '.join(SORT_KEYS)}."
        raise QueryError(query.source, f"Unknown sort key `{key.text}`.{hint}", key.columns)
    for condition in leaves(query.match):
        values = (leaf for slot in slot_patterns(condition) for leaf in leaves(slot.value))
        for regex in (part for part in (pattern_of(condition), *values) if isinstance(part, Regex)):
            from slotwise.query.regexes import regex_fault

            if fault := regex_fault(regex.source):
                raise QueryError(query.source, f"Bad regular expression: {fault}.", regex.columns)


def query_warnings(query: Query, labels: list[str], intents: list[str]) -> list[Remark]:
    """What may surprise the author, given the labels and intents that exist."""
    named = [("slot label", slot.label, labels) for leaf in leaves(query.match) for slot in slot_patterns(leaf)]
    named += [("intent", name, intents) for name in (leaves(query.intents) if query.intents else ())]
    unknown = [
        Remark(f"No sample has the {kind} `{name.text}`.{_hint(name, known)}", name.columns)
        for kind, name, known in named
        if name.text != "*" and not any(name.matches(candidate) for candidate in known)
    ]
    return [*query.remarks, *unknown]


def _hint(name: NamePattern, known: list[str]) -> str:
    """For `faq` where there is `faq/hours`, the whole family."""
    for separator in "/.":
        if any(fold(candidate).startswith(fold(name.text) + separator) for candidate in known):
            return f" Did you mean `{name.text}{separator}*`?"
    return did_you_mean(name.text, known)


def _between(ordered: Ints, bounds: Ints, row: int) -> slice:
    """The part of sorted slots or positions that belongs to a row."""
    return slice(*ordered.searchsorted(bounds[row : row + 2].astype(ordered.dtype)).tolist())
