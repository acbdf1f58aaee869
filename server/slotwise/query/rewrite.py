"""Apply a replacement to what a query matched. Only annotations change, never the words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum
from itertools import pairwise

from slotwise.corpus.sample import Sample, Slot
from slotwise.corpus.tokens import Token, pieces, tokenize
from slotwise.query.search import Hit, Matches
from slotwise.syntax.line import Fault, line_columns, parse_line
from slotwise.syntax.query_errors import QueryError
from slotwise.syntax.query_tree import (
    ANYTHING,
    Boolean,
    Condition,
    Count,
    Or,
    Phrase,
    Query,
    Word,
    pattern_of,
    slot_patterns,
    subjects,
)


class _Step(Enum):
    ANY = "*"
    ONE = "_"
    OPEN = "{"
    CLOSE = "}"


@dataclass(frozen=True)
class Replacement:
    """A `.nlu` line in which a lone `*` is any tokens, a lone `_` is one, and the label `*` is the old one."""

    steps: tuple[_Step | str, ...]
    slots: tuple[Slot, ...]
    intents: tuple[str, ...] | None


@dataclass
class Rewritten:
    changes: dict[int, Sample] = field(default_factory=dict)
    skipped: dict[int, str] = field(default_factory=dict)  # Rows that were left alone, and why.


class _DoesNotFitError(Exception):
    pass


def parse_replacement(source: str) -> Replacement:
    source = source.replace("\r", " ").replace("\n", " ")
    parsed = parse_line(source)
    if isinstance(parsed, Fault):
        raise QueryError(source, parsed.message, (parsed.start, parsed.end))
    if parsed is None or parsed == Sample(""):
        raise QueryError(source, "The replacement is empty. Write `*` to remove the matched slots.", (0, 0))
    columns = line_columns(source)
    steps: list[_Step | str] = []
    for number, (start, end) in enumerate(pieces(parsed)):
        words: list[_Step | str] = []
        for token in tokenize(parsed.text, start, end):
            special = token.text in ("*", "_") and source[columns.starts[token.start]] != "\\"
            words.append(_Step(token.text) if special else token.text)
        if number % 2 and not words:
            raise QueryError(source, "Expected words, `*` or `_` in this slot.", columns.slots[number // 2].whole)
        steps += [_Step.OPEN, *words, _Step.CLOSE] if number % 2 else words
    return Replacement(tuple(steps), parsed.slots, parsed.intents or None)


def rewrite(matches: Matches, replacement: Replacement) -> Rewritten:
    """The new samples. A sample is changed at every match or, if one does not fit, not at all."""
    whole_text = all(pattern_of(condition) == ANYTHING for condition in subjects(matches.query.match))
    result = Rewritten()
    for row in matches.rows.tolist():
        old = new = matches.index.sample(row)
        hits = [Hit(0, len(old.text))] if whole_text else matches.hits(row)
        try:
            for hit in hits if replacement.steps else ():
                new = _applied(new, hit, replacement)
        except _DoesNotFitError as error:
            result.skipped[row] = str(error)
            continue
        if replacement.intents:
            intents = (old.intents if intent == "*" else (intent,) for intent in replacement.intents)
            new = new.replace(intents=tuple(dict.fromkeys(name for group in intents for name in group)))
        if new != old:
            result.changes[row] = new
    return result


def literals(query: Query) -> list[str]:
    """Words or names, one of which each match has. There are none if that cannot be said, as of `*`."""
    found = [_literal(condition) for condition in subjects(query.match)]
    if not (found and all(found)) and query.intents:
        found = [name.text if len(name.parts) == 1 else "" for name in subjects(query.intents)]
    return found if all(found) and not _has_free_negation(query) else []


def _literal(condition: Condition) -> str:
    if isinstance(condition, Count):
        return ""
    labels = [slot.label.text for slot in slot_patterns(condition) if len(slot.label.parts) == 1]
    parts = [part for run in condition.runs for part in run] if isinstance(condition, Phrase) else []
    words = [part.token for part in parts if isinstance(part, Word) and not part.similar]
    # In a script without spaces, a token is no word that could be looked for.
    return max(labels or filter(str.isascii, filter(str.isalnum, words)), key=len, default="")


def _has_free_negation(query: Query) -> bool:
    """With `a or not b`, a match need not have any word of the query."""
    trees: list[Boolean[object] | None] = [query.match, query.intents]
    return any(not subjects(operand) for tree in trees if isinstance(tree, Or) for operand in tree.operands)


def _applied(sample: Sample, hit: Hit, replacement: Replacement) -> Sample:
    """The slots that the query names are replaced. Those that a `*` only passes over stay."""
    start, end, named = hit
    inside = []
    for slot in sample.slots:
        # Space at a slot's edge is in no token, so a phrase's match ends short of it.
        if not (sample.text[slot.start : start] + sample.text[end : slot.end]).strip():
            inside += [slot] if slot.start <= end and slot.end >= start else []
        elif slot.start < end and slot.end > start:
            raise _DoesNotFitError(f"the match is only part of a `{slot.label}` slot")
    tokens = [token for a, b in pieces(sample) for token in tokenize(sample.text, max(a, start), min(b, end))]
    marks = _align(replacement.steps, tokens, named)
    result = sample.with_slots(slot for slot in sample.slots if slot not in named)
    for wanted, first, last in zip(replacement.slots, marks[::2], marks[1::2], strict=True):
        slot = _inherit(wanted._replace(start=tokens[first].start, end=tokens[last - 1].end), named or inside)
        result = result.relabelled(slot.start, slot.end, [slot])
    return result


def _inherit(slot: Slot, old_slots: Sequence[Slot]) -> Slot:
    """Fill in what the replacement leaves open from the slot that stood there."""
    old = next((old for old in old_slots if old.start < slot.end and old.end > slot.start), None)
    if old is None:
        if slot.label == "*":
            raise _DoesNotFitError("the label `*` means the old label, and these words had no slot")
        return slot
    label = old.label if slot.label == "*" else slot.label
    same_words = (old.start, old.end) == (slot.start, slot.end)
    kept = old.attributes if same_words or label == old.label else {}
    return Slot(label, slot.start, slot.end, **(kept | slot.attributes))


# The best score so far, and up to two of the ways to it: the tokens at which slots open and close.
_Ways = tuple[int, frozenset[tuple[int, ...]]]


def _align(steps: tuple[_Step | str, ...], tokens: list[Token], old_slots: Sequence[Slot]) -> tuple[int, ...]:
    """Where each new slot opens and closes. Where there is a choice, old edges stay."""
    opening = {at for at, token in enumerate(tokens) if any(token.start == slot.start for slot in old_slots)}
    closing = {at + 1 for at, token in enumerate(tokens) if any(token.end == slot.end for slot in old_slots)}
    # A state is how many tokens are used, and whether the open slot is still empty.
    states: dict[tuple[int, bool], _Ways] = {(0, False): (0, frozenset({()}))}
    for step in steps:
        if step is _Step.ANY:
            for at, after in pairwise(range(len(tokens) + 1)):
                for ways in filter(None, [states.get((at, False)), states.get((at, True))]):
                    states[after, False] = _better(states.get((after, False)), ways)
            continue
        previous, states = states, {}
        for state, ways in _advance(previous, step, tokens, opening if step is _Step.OPEN else closing):
            states[state] = _better(states.get(state), ways)
    _, best = states.get((len(tokens), False), (0, frozenset()))
    if len(best) != 1:
        raise _DoesNotFitError("the replacement fits in more than one way" if best else "the replacement does not fit")
    return next(iter(best))


def _advance(
    states: dict[tuple[int, bool], _Ways], step: _Step | str, tokens: list[Token], old_edges: set[int]
) -> Iterator[tuple[tuple[int, bool], _Ways]]:
    for (at, empty), (score, marks) in states.items():
        if step in (_Step.OPEN, _Step.CLOSE):
            if not empty:
                yield (at, step is _Step.OPEN), (score + (at in old_edges), frozenset((*way, at) for way in marks))
        elif at < len(tokens) and step in (_Step.ONE, tokens[at].text):
            yield (at + 1, False), (score, marks)


def _better(one: _Ways | None, other: _Ways) -> _Ways:
    if one is None or one[0] < other[0]:
        return other
    return one if one[0] > other[0] else (one[0], frozenset(sorted(one[1] | other[1])[:2]))
