"""The small changes that might mend an annotation."""

from collections.abc import Iterator
from enum import IntEnum

import numpy as np

from slotwise.model.labels import OUTSIDE, Example, Scores, Span

_SURE = 0.97
_RIVAL_KINDS = 2
_MOST_DOUBTS = 12  # Places in one sample, however long, that are looked into.


class Edit(IntEnum):
    ADD = 0
    REMOVE = 1
    EDGE = 2
    RELABEL = 3
    INTENT = 4
    SLOTS = 5  # Any other change of slots alone.
    BOTH = 6  # Of the intent and of slots.


def edit_between(given: Example, other: Example) -> Edit:
    if given.intents != other.intents:
        return Edit.INTENT if given.spans == other.spans else Edit.BOTH
    match changed_spans(given, other):
        case [], [_]:
            return Edit.ADD
        case [_], []:
            return Edit.REMOVE
        case [old], [new] if old[1:] == new[1:]:
            return Edit.RELABEL
        case [old], [new] if old.kind == new.kind and (old.start == new.start or old.end == new.end):
            return Edit.EDGE
    return Edit.SLOTS


def changed_spans(given: Example, other: Example) -> tuple[list[Span], list[Span]]:
    """The spans that go, and those that come."""
    kept = set(given.spans).intersection(other.spans)
    return [span for span in given.spans if span not in kept], [span for span in other.spans if span not in kept]


def slot_edits(example: Example, marginals: Scores, favourite: tuple[Span, ...]) -> Iterator[Example]:
    """Changes of one slot where the tagger has doubts, and all of its own reading."""
    tags = example.tags()
    certainties = marginals[np.arange(len(tags)), tags]
    doubted = {at for at in np.argsort(certainties)[:_MOST_DOUBTS].tolist() if certainties[at] < _SURE}
    yield example._replace(spans=favourite)
    wanted = [span for span in favourite if not doubted.isdisjoint(range(span.start, span.end))]
    for span in example.spans:
        if not doubted.isdisjoint(range(span.start - 1, span.end + 1)):
            yield example._replace(spans=tuple(other for other in example.spans if other != span))
            wanted += _variants(span, marginals)
    for at in sorted(doubted):
        if tags[at] == OUTSIDE:
            wanted += _starting_at(at, marginals, tags)
    for span in dict.fromkeys(wanted):
        kept = (other for other in example.spans if other.end <= span.start or other.start >= span.end)
        yield example._replace(spans=tuple(sorted([*kept, span], key=lambda each: each.start)))


def _variants(span: Span, marginals: Scores) -> list[Span]:
    kind, start, end = span
    support = marginals[start:end, 1:].sum(axis=0).reshape(-1, 2).sum(axis=1)
    kinds = [other for other in np.argsort(-support)[: _RIVAL_KINDS + 1].tolist() if other != kind]
    edges = (start - 1, end), (start + 1, end), (start, end - 1), (start, end + 1)
    moved = [Span(kind, first, last) for first, last in edges if 0 <= first < last <= len(marginals)]
    return moved + [Span(other, start, end) for other in kinds[:_RIVAL_KINDS]]


def _starting_at(start: int, marginals: Scores, tags: list[int]) -> Iterator[Span]:
    """Spans of the likeliest kind over plain words, for as long as it may go on."""
    kind = int(marginals[start, 1::2].argmax())
    opening = marginals[start, 2 * kind + 1]
    for end in range(start + 1, len(tags) + 1) if opening > 1 - _SURE else ():
        goes_on = marginals[end, 2 * kind + 2] / opening if end < len(tags) and tags[end] == OUTSIDE else 0
        if goes_on < 0.9:
            yield Span(kind, start, end)
        if goes_on < 0.1:
            return
