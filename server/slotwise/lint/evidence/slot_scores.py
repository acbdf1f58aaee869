"""Scores for the spans whose slots the rest of the corpus disagrees with.

A score starts as the smoothed share of similar places that are annotated in the same way. The constants below then
raise or lower it, so it is no probability: lower only means more surely wrong. They were set by hand, and
`benchmarks.lint_accuracy` measures their effect. The rules on slots share the scores, so one mistake gives one finding.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from slotwise.corpus.arrays import Floats, Ints, Mask, distinct, is_in
from slotwise.corpus.index import Index
from slotwise.lint.context import RuleContext
from slotwise.lint.evidence.counts import NONE
from slotwise.lint.evidence.labels import LabelCounts
from slotwise.lint.evidence.outliers import CANDIDATE_BELOW, Outliers
from slotwise.lint.evidence.phrases import ANYWHERE, IN_INTENT, LEFT, PHRASE_LEVELS, PLAIN, RIGHT, Phrases
from slotwise.lint.evidence.positions import languages, languages_at, local_labels
from slotwise.lint.evidence.slots import (
    AFTER_WORD_IN_INTENT,
    EDGE_LEVELS,
    INNER,
    OUTER,
    OUTSIDE,
    Edges,
    LabelsAfterWord,
)

WARNING_BELOW, INFO_BELOW = 0.035, 0.1  # The scores that make a finding, at the default sensitivity.
_PLAUSIBLE_BONUS = 0.07  # Added when something speaks for the annotation. It allows `info`, but no warning.

# Phrases.
_NEW_NEIGHBOURS_FACTOR = 4  # The phrase has never stood beside these words, so it may have another sense here.
_NEW_INTENT_FACTOR = 25  # It has never occurred in this intent, so another sense is likelier still.
_SWAP_DIVISOR = 4  # Two labels look swapped, so each doubt supports the other.
_DISSENT_DIVISOR = 3  # Someone chose a label, so it scores at least the share outside the majority, divided by this.
_VOTES_FOR_NO_SLOT = 15  # With so many votes, a phrase is in no slot whatever word stands before it.
_USUAL_LABEL_RATIO = 4  # A label is usual after a word unless its rival is this many times as common there.
_NO_SLOT_SHARE = 0.2  # Only slots are counted after a word. Where the rival is no slot, this share stands for it.
_HABIT_USES = 3  # So many uses before the same word outweigh that the usual label never follows this word.

# Edges.
_UNKNOWN_VALUE_FACTOR = 20  # Moving the edge would give a value that no sample has.
_VOTES_TO_LEAVE_OUT = 100  # So many slots must leave a word out before that holds for every value.
_VOTES_TO_TAKE_IN = 20  # Fewer are enough to take a word in, as with a unit, because these must be unanimous.
_OPEN_CLASS_VARIETY = 0.2  # A label with so many different values per slot takes names, which can hold any word.
_COMPOUND_USES = 5  # Two words that are in one slot this often belong together.

# Roles, which are labels that take the same values.
_ROLE_SHARED_SLOTS = 0.12  # If more of a label's slots have values of another label, that is no accident.
_ROLE_CLAIM_RATIO = 4  # A value belongs to a label too, unless the other label has it this many times as often.
_ROLE_SMOOTHING = 0.2  # Added to the shared slots, so that a label with one use counts as a role.
_ROLE_SLIPS = 2  # So many shared slots of the usual label may be mistakes themselves.
_ROLE_MIN_SLOTS = 10  # A role with no more slots than this has not shown where it belongs.
_ROLE_DECISIVE_SHARE = 0.95  # A word decides the role only if more than this share of the slots after it agree.
_ROLE_DISSENT_FACTOR = 5  # Even a few slots with this role after the word make it plausible, so their share is raised.


class Mistake(IntEnum):
    EDGE = 0  # One word is on the unusual side of a slot's edge.
    EXTENT = 1  # More or less of a phrase is usually in the slot.
    MISSING = 2
    SPURIOUS = 3
    LABEL = 4
    SWAPPED = 5
    CHOPPED = 6
    JOINED = 7


class ScoredSpans(NamedTuple):
    """`start` and `end` are token positions. The columns after `usual_label` are those of `Outliers`."""

    mistake: Ints
    score: Floats
    start: Ints
    end: Ints
    label: Ints
    usual_label: Ints  # `NONE` unless the majority has one whole slot there.
    place: Ints
    level: Ints
    cell: Ints
    votes: Ints
    others: Ints

    def only(self, chosen: Ints | Mask) -> "ScoredSpans":
        numbers = np.flatnonzero(chosen) if chosen.dtype == bool else chosen
        return ScoredSpans._make(column.take(numbers) for column in self)


def scored_spans(context: RuleContext) -> ScoredSpans:
    found = [*_scored_edges(context), _scored_phrases(context)]
    joined = ScoredSpans(*map(np.concatenate, zip(*found, strict=True)))
    return _clearest(joined.only(joined.score < CANDIDATE_BELOW))


def _scored_edges(context: RuleContext) -> list[ScoredSpans]:
    index, evidence, phrase_evidence = context.index, context.evidence(Edges), context.evidence(Phrases)
    general = evidence.outliers(EDGE_LEVELS[:1])
    general = general.only(_holds_for_any_value(context, general))
    local = evidence.outliers(EDGE_LEVELS)
    local = local.only(~is_in(local.place, general.place, len(evidence.position)))
    moved, (starts, ends) = _moved_edges(index, evidence, local)
    score = moved.score * np.where(phrase_evidence.times_labelled(starts, ends, moved.label), 1, _UNKNOWN_VALUE_FACTOR)
    # Titles and names hold common words too. Ask for the same pair of words, inwards or outwards.
    familiar = (local.seen[INNER] > 0) | ((local.seen[OUTER] > 1) & (local.rival == OUTSIDE))
    return [_moved_edges(index, evidence, general)[0], moved._replace(score=score + _PLAUSIBLE_BONUS * ~familiar)]


def _holds_for_any_value(context: RuleContext, outliers: Outliers) -> Mask:
    """Whether a word's usual side is a convention of its label, so that the value next to it does not matter."""
    index, evidence, values = context.index, context.evidence(Edges), context.evidence(Phrases)
    slots, inner = evidence.slots(outliers.place), evidence.levels[INNER]
    labels = local_labels(index, languages(index, index.by_slot.row[slots]), index.by_slot.label[slots])
    # Hundreds of slots leave the word out, and the label is not one for names and titles.
    variety = values.distinct_values()[labels] / context.evidence(LabelCounts).slots_by_language.ravel()[labels]
    is_compound = inner.count[inner.cell[outliers.place]] >= _COMPOUND_USES
    left_out = (outliers.votes >= _VOTES_TO_LEAVE_OUT) & (variety < _OPEN_CLASS_VARIETY) & ~is_compound
    # Every other slot takes the word in, as with a unit, and no other slot has this value without it.
    taken_in = (outliers.votes >= _VOTES_TO_TAKE_IN) & (outliers.votes == outliers.others)
    taken_in &= values.times_as_labelled(slots) == 1
    return np.where(outliers.score < WARNING_BELOW, np.where(outliers.rival == OUTSIDE, left_out, taken_in), False)


def _moved_edges(index: Index, evidence: Edges, outliers: Outliers) -> tuple[ScoredSpans, tuple[Ints, Ints]]:
    """The spans, and where each slot would start and end if the majority had its way."""
    slots, positions = evidence.slots(outliers.place), evidence.position[outliers.place]
    starts, ends, labels = index.by_slot.start[slots], index.by_slot.end[slots], index.by_slot.label[slots]
    at_start, inwards = positions <= starts, np.where(outliers.rival == OUTSIDE, 1, -1)
    moved = starts + inwards * at_start, ends - inwards * ~at_start
    extent = np.minimum(starts, moved[0]), np.maximum(ends, moved[1])
    mistakes = np.full(len(slots), Mistake.EDGE)
    return ScoredSpans(mistakes, outliers.score, *extent, labels, labels, *outliers.majority), moved


def _scored_phrases(context: RuleContext) -> ScoredSpans:
    evidence = context.evidence(Phrases)
    outliers = evidence.outliers(PHRASE_LEVELS)
    own = evidence.annotations_of(outliers.place)
    mistakes, label = _mistakes(evidence, own, outliers.rival), evidence.label[own]
    score = _score_by_phrase(outliers, mistakes, label != NONE)
    # From here on a score only rises, unless labels turn out to be swapped.
    kept = (mistakes == Mistake.LABEL) | ((mistakes != NONE) & (score < CANDIDATE_BELOW))
    kept &= evidence.slots_with[evidence.phrases(outliers.place)] > 0
    outliers, mistakes, label, score = outliers.only(kept), mistakes[kept], label[kept], score[kept]

    starts, usual = evidence.position[outliers.place], evidence.label[outliers.rival]
    uses = context.evidence(LabelsAfterWord).uses(starts, label, usual)
    score += _PLAUSIBLE_BONUS * _word_before_speaks_for(outliers, uses, label != NONE, usual != NONE)

    relabel = np.flatnonzero(mistakes == Mistake.LABEL)
    language = languages_at(context.index, starts[relabel])
    own_role, usual_role = (local_labels(context.index, language, labels[relabel]) for labels in (label, usual))
    score[relabel] += _score_as_role(context, own_role, usual_role, uses[AFTER_WORD_IN_INTENT][:, relabel])
    pairs = _swapped(context.index, starts[relabel], label[relabel], usual[relabel], outliers.score[relabel])
    mistakes[relabel[pairs]], score[relabel[pairs]] = Mistake.SWAPPED, outliers.score[relabel[pairs]] / _SWAP_DIVISOR

    ends, about = starts + evidence.length[outliers.place], np.where(label != NONE, label, usual)
    return ScoredSpans(mistakes, score, starts, ends, about, usual, *outliers.majority)


def _score_by_phrase(outliers: Outliers, mistakes: Ints, is_slot: Mask) -> Floats:
    score = outliers.score * np.where(outliers.seen[LEFT] + outliers.seen[RIGHT], 1, _NEW_NEIGHBOURS_FACTOR)
    score *= np.where(outliers.seen[IN_INTENT], 1, _NEW_INTENT_FACTOR)
    is_new_slot = (mistakes == Mistake.SPURIOUS) & (outliers.seen[LEFT] == 0)
    score += _PLAUSIBLE_BONUS * (is_new_slot & (outliers.votes < _VOTES_FOR_NO_SLOT))
    # Someone chose this label, which is rarely a slip unless the others are all but unanimous.
    return np.maximum(score, is_slot * (1 - outliers.votes / outliers.others) / _DISSENT_DIVISOR)


def _score_as_role(context: RuleContext, label: Ints, usual: Ints, uses: Ints) -> Floats:
    """Between roles only the word before can decide, and it must be all but unanimous. Zero for other labels."""
    sizes = context.evidence(LabelCounts).slots_by_language.ravel()
    everything, mine, theirs = uses
    decided = (theirs > _ROLE_DECISIVE_SHARE * everything) & (sizes[label] > _ROLE_MIN_SLOTS)
    score = np.where(decided, _ROLE_DISSENT_FACTOR * mine / everything, 1)
    return np.where(_are_roles(context.evidence(Phrases), sizes, label, usual), score, 0)


def _are_roles(phrases: Phrases, label_sizes: Ints, own: Ints, rival: Ints) -> Mask:
    """Whether the local labels of some slots and their rivals take the same values, as origins and destinations do.

    A value cannot tell such labels apart, and the word that does may be far away. So the rarer one is most often right.
    """
    if not len(own):
        return np.zeros(0, bool)
    level = phrases.levels[ANYWHERE]
    cells = level.contested_cells()
    cells = cells[phrases.label[level.annotation[cells]] != NONE]
    labels, counts = phrases.local_labels_of(cells), level.count[cells]
    one, other = level.pairs_among(cells)
    # One use against several is what a slip looks like, so it is no claim.
    claimed = (_ROLE_CLAIM_RATIO * counts[other] >= counts[one]) & (counts[other] >= np.minimum(counts[one], 2))
    one, other = one[claimed], other[claimed]
    pairs = (labels[one] << 32) | labels[other]
    known = np.append(distinct(pairs), np.iinfo(np.int64).max)
    shared = np.bincount(known.searchsorted(pairs), counts[one], len(known))

    def shared_slots(first: Ints, second: Ints) -> Ints:
        wanted = (first.astype(np.int64) << 32) | second
        places = known.searchsorted(wanted)
        return np.where(known[places] == wanted, shared[places], 0)

    # The slot in question itself is left out. A label with no other use could be a role of anything.
    forwards = (np.maximum(shared_slots(own, rival) - 1, 0) + _ROLE_SMOOTHING) / label_sizes[own]
    backwards = shared_slots(rival, own) > _ROLE_SLIPS + _ROLE_SHARED_SLOTS * label_sizes[rival]
    return np.logical_or(forwards > _ROLE_SHARED_SLOTS, backwards)


def _mistakes(evidence: Phrases, own: Ints, rival: Ints) -> Ints:
    """Where neither side is one whole slot the answer is `NONE`: a shorter phrase inside shows the mistake."""
    is_slot, should_be_slot = evidence.label[own] != NONE, evidence.label[rival] != NONE
    cases = {
        Mistake.LABEL: is_slot & should_be_slot,
        Mistake.SPURIOUS: is_slot & (rival == PLAIN),
        Mistake.MISSING: should_be_slot & (own == PLAIN),
        Mistake.JOINED: is_slot & (evidence.slots_in[rival] > 1),
        Mistake.CHOPPED: should_be_slot & (evidence.slots_in[own] > 1),
        Mistake.EXTENT: is_slot | should_be_slot,
    }
    return np.select(list(cases.values()), list(cases), NONE)


def _word_before_speaks_for(outliers: Outliers, uses: Ints, is_slot: Mask, should_be_slot: Mask) -> Mask:
    """The word before a place says which labels belong there, even if it has never met this phrase."""
    everything, mine, theirs = uses.swapaxes(0, 1)
    mine = mine - is_slot
    rivals = np.where(should_be_slot, theirs, _NO_SLOT_SHARE * everything)
    vouched = ((mine > 1) & (_USUAL_LABEL_RATIO * mine > rivals)).any(axis=0)
    _, _, after_same, before_same, between_same = outliers.seen
    seen_here = (between_same > 0) | ((after_same > 1) & (before_same > 0))
    out_of_place = should_be_slot & (theirs[AFTER_WORD_IN_INTENT] == 0) & (before_same < _HABIT_USES)
    speaks: Mask = (vouched & ~seen_here) | (out_of_place & (~is_slot | (mine[AFTER_WORD_IN_INTENT] > 0)))
    return speaks


def _swapped(index: Index, starts: Ints, own: Ints, rival: Ints, score: Floats) -> Mask:
    """Whether the same sample has a slot that should get this one's label, and has the label that this should get."""
    rows, doubted = index.by_token.row[starts].astype(np.int64), score < INFO_BELOW
    size = len(index.labels)
    return doubted & np.isin((rows * size + rival) * size + own, ((rows * size + own) * size + rival)[doubted])


def _clearest(spans: ScoredSpans) -> ScoredSpans:
    """Of spans that overlap, keep the most severe; then one about an edge; then the longest; then the lowest score."""
    spans = spans.only(np.lexsort((spans.mistake, spans.end, spans.start)))
    severity = np.digitize(spans.score, [WARNING_BELOW, INFO_BELOW])
    best_first = np.lexsort((spans.score, spans.start - spans.end, spans.mistake != Mistake.EDGE, severity))
    rank, kept = np.argsort(best_first), np.ones(len(best_first), bool)
    # Compare each span with the next one, then with the one after that, for as long as any overlap.
    for gap in range(1, len(rank)):
        first = np.flatnonzero(spans.start[gap:] < spans.end[:-gap])
        if not len(first):
            break
        kept[np.where(rank[first] > rank[first + gap], first, first + gap)] = False
    return spans.only(kept)
