"""Run a query: which samples match, in what order, and where in their text."""

import operator
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from slotwise.corpus.arrays import Ints, Mask, mask_of
from slotwise.corpus.index import Index
from slotwise.corpus.tokens import sample_tokens
from slotwise.query.functions import SORT_KEYS, sorted_rows
from slotwise.query.logic import leaves, subjects, truth
from slotwise.query.names import name_matches
from slotwise.query.spans import Matcher, Spans
from slotwise.syntax.query import parse_query
from slotwise.syntax.query_errors import QueryError
from slotwise.syntax.query_tree import ANYTHING, Count, Name, Pattern, Phrase, Query, Regex, Remark, SlotPattern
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
        self._chosen = truth(query.match, self._holds) & index.alive
        if query.intents:
            self._chosen &= truth(query.intents, self._sets_with).take(index.intent_set)

    def __len__(self) -> int:
        total = int(np.count_nonzero(self._chosen if self._within is None else self._chosen[self._within]))
        return total if self.query.limit is None else min(total, self.query.limit)

    @cached_property
    def rows(self) -> Ints:
        within, sort = self._within, self.query.sort
        rows = self.index.rows(self._chosen) if within is None else within[self._chosen[within]]
        if sort:
            rows = sorted_rows(self.index, rows, sort.key.parts[0], sort.descending)
        return rows[: self.query.limit]

    def highlights(self, row: int) -> list[TextRange]:
        """The ranges of a row's text that the query asked for, in order and without overlaps."""
        return self._ranges(row, list(leaves(self.query.match, negated_too=False)))

    def subjects(self, row: int) -> list[TextRange]:
        """Like `highlights`, without what follows an `and`: that only filters."""
        return self._ranges(row, subjects(self.query.match))

    def _ranges(self, row: int, conditions: list[Pattern | Count]) -> list[TextRange]:
        found = (where for condition in conditions for where in self._pattern_ranges(row, pattern_of(condition)))
        ranges: list[TextRange] = []
        for start, end in sorted(found, key=lambda where: (where[0], -where[1])):
            if not ranges or start >= ranges[-1][1]:
                ranges.append((start, end))
        return ranges

    def _pattern_ranges(self, row: int, pattern: Pattern) -> list[TextRange]:
        index = self.index
        if pattern == ANYTHING:
            return []
        if isinstance(pattern, Regex):
            from slotwise.query.regexes import match_ranges

            return match_ranges(index.texts[row], pattern.source)
        sample = index.sample(row)
        if isinstance(pattern, SlotPattern):
            slots = self._slots_of(pattern)
            numbers = slots[_between(slots, index.slot_bounds, row)] - index.slot_bounds[row]
            return [(sample.slots[number].start, sample.slots[number].end) for number in numbers.tolist()]
        spans, tokens, first = self._spans_of(pattern), sample_tokens(sample), index.token_bounds[row]
        starts, ends = ((edges[_between(spans.start, index.token_bounds, row)] - first).tolist() for edges in spans)
        return [
            (tokens[start].start, tokens[end - 1].end) for start, end in zip(starts, ends, strict=True) if start < end
        ]

    def _holds(self, condition: Pattern | Count) -> Mask:
        size = len(self.index.texts)
        if condition == ANYTHING:
            return np.ones(size, bool)
        if isinstance(condition, Regex):
            from slotwise.query.regexes import matching_texts

            return matching_texts(self.index, condition.source)
        if isinstance(condition, Count):
            holds: Mask = _COMPARISONS[condition.operator](self._counts(condition.pattern), condition.number)
            return holds
        if isinstance(condition, SlotPattern):
            return mask_of(self.index.slot_row.take(self._slots_of(condition)), size)
        return mask_of(self.index.token_row.take(self._spans_of(condition).start), size)

    def _counts(self, pattern: Pattern) -> Ints:
        index = self.index
        if isinstance(pattern, Regex):
            from slotwise.query.regexes import match_counts

            return match_counts(index, pattern.source)
        if isinstance(pattern, SlotPattern):
            rows = index.slot_row.take(self._slots_of(pattern))
        else:
            rows = index.token_row.take(self._matcher.without_overlaps(self._spans_of(pattern)).start)
        return np.bincount(rows, minlength=len(index.texts))

    def _slots_of(self, pattern: SlotPattern) -> Ints:
        if pattern not in self._slots:
            self._slots[pattern] = self._matcher.slots(pattern)
        return self._slots[pattern]

    def _spans_of(self, phrase: Phrase) -> Spans:
        if phrase not in self._spans:
            self._spans[phrase] = self._matcher.phrase(phrase)
        return self._spans[phrase]

    def _sets_with(self, name: Name) -> Mask:
        sets = self.index.intent_sets.by_id
        return np.array([any(name_matches(name, intent) for intent in intents) for intents in sets])


def pattern_of(condition: Pattern | Count) -> Pattern:
    return condition.pattern if isinstance(condition, Count) else condition


def slot_patterns(condition: Pattern | Count) -> Iterator[SlotPattern]:
    pattern = pattern_of(condition)
    elements = [element for run in pattern.runs for element in run] if isinstance(pattern, Phrase) else [pattern]
    return (element for element in elements if isinstance(element, SlotPattern))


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
        Remark(f"No sample has the {kind} `{name.text}`.{did_you_mean(name.text, known)}", name.columns)
        for kind, name, known in named
        if name.text != "*" and not any(name_matches(name, candidate) for candidate in known)
    ]
    return [*query.remarks, *unknown]


def _between(ordered: Ints, bounds: Ints, row: int) -> slice:
    """The part of sorted slots or positions that belongs to a row."""
    return slice(*ordered.searchsorted(bounds[row : row + 2].astype(ordered.dtype)).tolist())
