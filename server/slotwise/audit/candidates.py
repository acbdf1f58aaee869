"""Candidates: the corrections that a sample's annotation is compared with."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from slotwise.model.labels import OUTSIDE, EncodedExample, Scores, Span

_SURE = 0.97
_OTHER_KINDS = 2
_MOST_UNCERTAIN = 12  # Words in one sample, however long, around which changes are tried.


class OutOfFoldScore(NamedTuple):
    """The log probabilities of an annotation, from taggers that have not trained on its sample."""

    intents: float
    slots: float  # Given those intents.

    @property
    def total(self) -> float:
        return self.intents + self.slots


class Candidate(NamedTuple):
    """One possible correction of one sample."""

    row: int
    given: EncodedExample  # The sample as it is.
    corrected: EncodedExample  # The same words, with other intents or slots.
    removed: list[Span]  # The slots that only `given` has.
    added: list[Span]  # The slots that only `corrected` has.
    given_score: OutOfFoldScore
    score: OutOfFoldScore
    probability: float  # By those scores, among the given annotation and all of its candidates.

    @property
    def changes_intents(self) -> bool:
        return self.given.intents != self.corrected.intents

    @property
    def edit(self) -> Literal["add", "remove", "relabel", "edge", "slots", "intent", "both"]:
        """`slots` is any other change of slots alone. `both` is a change of intents and of slots."""
        if self.changes_intents:
            return "both" if self.removed or self.added else "intent"
        match self.removed, self.added:
            case [], [_]:
                return "add"
            case [_], []:
                return "remove"
            case [old], [new] if (old.start, old.end) == (new.start, new.end):
                return "relabel"
            case [old], [new] if old.kind == new.kind and (old.start == new.start or old.end == new.end):
                return "edge"
        return "slots"


def slot_edits(example: EncodedExample, marginals: Scores, predicted: tuple[Span, ...]) -> Iterator[EncodedExample]:
    """The tagger's whole prediction, and changes of one slot where the tagger is unsure of the given tags."""
    tags = example.tags()
    certainties = marginals[np.arange(len(tags)), tags]
    uncertain = {at for at in np.argsort(certainties)[:_MOST_UNCERTAIN].tolist() if certainties[at] < _SURE}
    yield example._replace(spans=predicted)
    wanted = [span for span in predicted if not uncertain.isdisjoint(range(span.start, span.end))]
    for span in example.spans:
        if not uncertain.isdisjoint(range(span.start - 1, span.end + 1)):
            yield example._replace(spans=tuple(other for other in example.spans if other != span))
            wanted += _variants(span, marginals)
    for at in sorted(uncertain):
        if tags[at] == OUTSIDE:
            wanted += _starting_at(at, marginals, tags)
    for span in dict.fromkeys(wanted):
        kept = (other for other in example.spans if not other.overlaps(span))
        yield example._replace(spans=tuple(sorted([*kept, span], key=lambda each: each.start)))


def _variants(span: Span, marginals: Scores) -> list[Span]:
    kind, start, end = span
    support = marginals[start:end, 1:].sum(axis=0).reshape(-1, 2).sum(axis=1)
    kinds = [other for other in np.argsort(-support)[: _OTHER_KINDS + 1].tolist() if other != kind]
    edges = (start - 1, end), (start + 1, end), (start, end - 1), (start, end + 1)
    moved = [Span(kind, first, last) for first, last in edges if 0 <= first < last <= len(marginals)]
    return moved + [Span(other, start, end) for other in kinds[:_OTHER_KINDS]]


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
