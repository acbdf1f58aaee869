"""The candidates of the rules on slots. `start`, `end`, `word` and `example` are token positions."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from slotwise.corpus.arrays import Ints, Mask, run_starts
from slotwise.corpus.columns import NO_SLOT
from slotwise.corpus.index import Index
from slotwise.corpus.sample import Slot
from slotwise.lint.candidates import Candidates
from slotwise.lint.context import RuleContext
from slotwise.lint.evidence.counts import NONE, AnnotationCounts
from slotwise.lint.evidence.outliers import CONVENTION_SHARE, Outliers
from slotwise.lint.evidence.phrases import BOTH, IN_INTENT, PLAIN, Phrases
from slotwise.lint.evidence.positions import slot_numbers
from slotwise.lint.evidence.slot_scores import INFO_BELOW, Mistake, ScoredSpans, scored_spans
from slotwise.lint.evidence.slots import AFTER_WORD_LEVELS, INNER, WORD, Attributes, Edges, LabelsAfterWord

_CLEAR_EDGE_SHARE = 0.9  # From this majority on, a message gives the counts for a word wherever it stands.
_CLEAR_LABEL_SHARE = 0.85  # The share of the slots after a word that must agree, to show a swap.
_RARE_VALUE = 2  # With more slots than this, a value itself speaks for its label.
_CLASHING_SHARE = 3  # One in so many samples of the rarer convention must clash, or else contexts explain it.


class UnusualPhrase(NamedTuple):
    row: int
    start: int
    end: int
    score: float
    level: int  # How much of its surroundings the other samples share.
    votes: int  # How many of them have the usual annotation.
    others: int
    example: int  # Where the phrase starts in one of those.
    attributes_agree: bool  # Whether the example's slots have the attributes that such slots always have.


class UnusualEdge(NamedTuple):
    row: int
    slot: int
    word: int
    is_inside: bool
    is_at_start: bool
    score: float
    votes: int  # How many other samples have the word on the other side of the edge.
    others: int
    same_neighbours: bool  # Whether only samples with the same words around it were counted.
    example: int


class Swap(NamedTuple):
    """Two slots of one sample. The fields after `score` are about the first, as in `UnusualPhrase`."""

    row: int
    slot: int
    partner: int
    score: float
    start: int
    end: int
    level: int
    votes: int
    others: int
    example: int


class MixedConvention(NamedTuple):
    """The first place with the rarer of two annotations."""

    row: int
    start: int
    end: int
    label: int  # The id of the label that one annotation has, and the other has not.
    is_labelled: bool  # Whether the words have that label here.
    samples: int
    other_samples: int  # How many have the commoner annotation.
    clashes: int  # How many samples contradict another that has the very same neighbours.
    example: int


def unusual_phrases(context: RuleContext, mistake: Mistake) -> Candidates[UnusualPhrase]:
    index, phrases, spans = context.index, context.evidence(Phrases), _spans_with(context, mistake)

    def examples(chosen: Ints) -> Ints:
        return phrases.position[phrases.examples(spans.level[chosen], spans.cell[chosen])]

    def attributes_agree(chosen: Ints) -> Mask:
        if len(index.attribute_sets) == 1:
            return np.ones(len(chosen), bool)
        starts = examples(chosen)
        return context.evidence(Attributes).are_unanimous(starts, starts + (spans.end - spans.start)[chosen])

    rows = index.by_token.row[spans.start]
    return Candidates(UnusualPhrase, row=rows, example=examples, attributes_agree=attributes_agree, **spans._asdict())


def usual_slots(index: Index, phrase: UnusualPhrase) -> list[Slot]:
    """The slots of a phrase's example, moved to the phrase."""
    tokens, example, slots = index.tokens_between(phrase.start, phrase.end), phrase.example, []
    for slot in dict.fromkeys(index.by_token.slot[example : example + len(tokens)].tolist()):
        if slot != NO_SLOT:
            first, last = tokens[index.by_slot.start[slot] - example], tokens[index.by_slot.end[slot] - example - 1]
            attributes = index.attribute_sets.by_id[index.by_slot.attributes[slot]] if phrase.attributes_agree else ()
            slots.append(Slot(index.label_of(slot), first.start, last.end, *attributes))
    return slots


def unusual_edges(context: RuleContext) -> Candidates[UnusualEdge]:
    index, edges, spans = context.index, context.evidence(Edges), _spans_with(context, Mistake.EDGE)
    slots, words = edges.slots(spans.place), edges.position[spans.place]
    level, cells = edges.levels[WORD], edges.cells(WORD, spans.place)
    others = level.total[level.group[cells]] - 1
    votes = others + 1 - level.count[cells]
    is_clear = votes >= _CLEAR_EDGE_SHARE * others
    return Candidates(
        UnusualEdge,
        row=index.by_slot.row[slots],
        slot=slot_numbers(index, slots),
        word=words,
        is_inside=index.by_token.slot[words] == slots,
        is_at_start=words <= index.by_slot.start[slots],
        score=spans.score,
        votes=np.where(is_clear, votes, spans.votes),
        others=np.where(is_clear, others, spans.others),
        same_neighbours=~is_clear & (spans.level != WORD),
        example=lambda chosen: edges.position[edges.examples(spans.level[chosen], spans.cell[chosen])],
        label=spans.label,
    )


def _spans_with(context: RuleContext, mistake: Mistake) -> ScoredSpans:
    spans = context.shared(scored_spans)
    return spans.only((spans.mistake == mistake) & (spans.score < INFO_BELOW * context.sensitivity))


def swaps(context: RuleContext) -> tuple[Candidates[Swap], Candidates[Swap]]:
    """Those that the slots' values show; and for rare values, those that the words before the slots show."""
    index, phrases, after_word = context.index, context.evidence(Phrases), context.evidence(LabelsAfterWord)
    spans = _spans_with(context, Mistake.SWAPPED)
    slots = index.by_token.slot[spans.start]
    by_values = _swaps(phrases, spans, slots, _pairs(index, slots, spans.usual_label))

    found = after_word.outliers(AFTER_WORD_LEVELS)
    found = found.only((found.score < INFO_BELOW) & (found.votes > _CLEAR_LABEL_SHARE * found.others))
    pairs = _pairs(index, found.place, found.rival)
    are_rare = np.maximum(*map(phrases.times_as_labelled, found.place[pairs])) <= _RARE_VALUE
    are_new = ~np.isin(index.by_slot.row[found.place[pairs[0]]], by_values.rows)
    return by_values, _swaps(after_word, found, found.place, pairs[:, are_rare & are_new])


def _pairs(index: Index, slots: Ints, usual: Ints) -> Ints:
    """Among some slots, pairs in one sample of which each has the label that the other should get: two arrays."""
    rows, own, size = index.by_slot.row[slots].astype(np.int64), index.by_slot.label[slots], len(index.labels)
    has, wants = (rows * size + own) * size + usual, (rows * size + usual) * size + own
    candidates = np.flatnonzero(np.isin(wants, has))
    waiting: dict[int, int] = {}
    pairs = []
    for number in candidates[np.argsort(slots[candidates])].tolist():
        if wants.item(number) in waiting:
            pairs.append((waiting.pop(wants.item(number)), number))
        else:
            waiting.setdefault(has.item(number), number)
    return np.array(pairs, np.int64).reshape(-1, 2).T


def _swaps(counts: AnnotationCounts, found: ScoredSpans | Outliers, slots: Ints, pairs: Ints) -> Candidates[Swap]:
    index, (first, second) = counts.index, pairs
    return Candidates(
        Swap,
        row=index.by_slot.row[slots[first]],
        slot=slot_numbers(index, slots[first]),
        partner=slot_numbers(index, slots[second]),
        score=np.maximum(found.score[first], found.score[second]),
        start=index.by_slot.start[slots[first]],
        end=index.by_slot.end[slots[first]],
        level=found.level[first],
        votes=found.votes[first],
        others=found.others[first],
        example=lambda chosen: counts.position[counts.examples(found.level[first[chosen]], found.cell[first[chosen]])],
        label=index.by_slot.label[slots[first]],
    )


def mixed_edges(context: RuleContext, least_clashes: float) -> Candidates[MixedConvention]:
    """Words that are often inside a slot and often just outside it."""
    index, edges = context.index, context.evidence(Edges)
    places, _, columns = _mixed(edges, WORD, INNER, np.not_equal, least_clashes)
    slots, words = edges.slots(places), edges.position[places]
    labels, is_inside = index.by_slot.label[slots], index.by_token.slot[words] == slots
    return Candidates(MixedConvention, end=words + 1, label=labels, is_labelled=is_inside, **columns)


def mixed_phrases(context: RuleContext, least_clashes: float) -> Candidates[MixedConvention]:
    """Phrases that are often a slot and often in none."""
    phrases = context.evidence(Phrases)

    def slot_or_none(one: Ints, other: Ints) -> Mask:
        """Two labels for one value are too often roles, and partial slots are a matter of edges."""
        return np.where(np.minimum(one, other) == PLAIN, phrases.label[np.maximum(one, other)] != NONE, False)

    places, examples, columns = _mixed(phrases, IN_INTENT, BOTH, slot_or_none, least_clashes)
    own, other = phrases.label[phrases.annotations_of(places)], phrases.label[phrases.annotations_of(examples)]
    ends = phrases.position[places] + phrases.length[places]
    return Candidates(MixedConvention, end=ends, label=np.maximum(own, other), is_labelled=own != NONE, **columns)


def _mixed(
    counts: AnnotationCounts, wide: int, narrow: int, are_rivals: Callable[[Ints, Ints], Mask], least_clashes: float
) -> tuple[Ints, Ints, dict[str, Any]]:
    """The groups on the `wide` level whose samples clash within groups on the `narrow` level, which must imply it.

    Returns a place of the rarer annotation, one of the commoner, and columns for `MixedConvention`.
    """
    outer, inner = counts.levels[wide], counts.levels[narrow]
    cells = inner.contested_cells()
    one, other = (cells[side] for side in inner.pairs_among(cells))
    rival = are_rivals(inner.annotation[one], inner.annotation[other])
    one, other = one[rival], other[rival]
    count, other_count = outer.count[outer.cell[one]], outer.count[outer.cell[other]]
    # In a tie, words outside a slot (annotation 0) count as the rarer convention.
    rarer = (count < other_count) | ((count == other_count) & (inner.annotation[one] == 0))
    rarer &= count >= CONVENTION_SHARE * (count + other_count)
    one, other, count, other_count = one[rarer], other[rarer], count[rarer], other_count[rarer]
    _, pair = np.unique((outer.cell[one].astype(np.int64) << 32) | outer.cell[other], return_inverse=True)
    clashes = np.bincount(pair, np.minimum(inner.count[one], inner.count[other])).astype(np.int64)[pair]
    kept = np.flatnonzero((clashes >= least_clashes) & (_CLASHING_SHARE * clashes >= count))

    places = counts.examples(narrow, one[kept])
    order = np.lexsort((places, counts.index.order(counts.rows(places)), pair[kept]))
    firsts = order[run_starts(pair[kept][order])]
    places, kept = places[firsts], kept[firsts]
    examples = counts.examples(narrow, other[kept])
    columns = {
        "row": counts.rows(places),
        "start": counts.position[places],
        "samples": count[kept],
        "other_samples": other_count[kept],
        "clashes": clashes[kept],
        "example": counts.position[examples],
    }
    return places, examples, columns
