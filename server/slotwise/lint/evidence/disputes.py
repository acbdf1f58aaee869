"""Places where the rest of the corpus disagrees with a sample's slots.

The rules on slots share this analysis, so that one mistake gives one finding: the clearest.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from slotwise.corpus.arrays import Floats, Ints, Mask, is_in
from slotwise.corpus.index import Index
from slotwise.lint.context import Context
from slotwise.lint.evidence import edges, frames, phrases
from slotwise.lint.evidence.backoff import CANDIDATE_BELOW, Weighed
from slotwise.lint.evidence.census import Census
from slotwise.lint.evidence.edges import Edges
from slotwise.lint.evidence.frames import Frames
from slotwise.lint.evidence.level import NONE
from slotwise.lint.evidence.phrases import PLAIN, Phrases
from slotwise.lint.evidence.roles import are_roles
from slotwise.lint.evidence.scopes import languages, languages_at, local_labels

# Bounds on the chance that an annotation is right as it stands.
WARNING_BELOW, INFO_BELOW = 0.035, 0.1

# What multiplies that chance when the evidence comes from contexts unlike this one.
_NEW_NEIGHBOURS = 4  # The phrase has never stood beside these words, so it may have another sense here.
_NEW_INTENT = 25  # It has never occurred in this intent.
_UNKNOWN_VALUE = 20  # Moving the edge would give a value that no sample has.
# What is added when something speaks for the annotation. It leaves room for `info`, but not for a warning.
_SPOKEN_FOR = 0.07

_MUTUAL_SUPPORT = 4  # What divides that chance for each of two labels that look swapped.
_DISSENT = 3  # A chosen label's chance is at least the share of dissent, divided by this.

_UNANIMOUS = 15  # Votes from which a phrase is plain wherever it stands.
_CONVENTION = 100  # Slots that must leave a word out before that holds for every value.
_UNIT = 20  # Likewise, slots that must take a word in.
_OPEN_CLASS = 0.2  # A label with this many different values for each slot takes names and titles.
_COMPOUND = 5  # Two words that are in one slot this often belong together.
_ESTABLISHED = 10  # A role with fewer slots than this has not shown where it belongs.
_DECISIVE = 0.95  # The share of the slots after a word that must have one role, for the word to decide.
_ROLE_DISSENT = 5  # What multiplies the share that has this role there, before it is added to the chance.
_USUAL_HERE = 4  # A label is usual after a word unless its rival is this many times as common there.
_PLAIN_AS_RIVAL = 0.2  # Where the rival is no slot at all, this share of the slots after the word stands for it.
_HABIT = 3  # Occurrences before the same word that outweigh a label's never having stood in this place.


class Kind(IntEnum):
    EDGE = 0  # One word on the unusual side of a slot's edge.
    EXTENT = 1  # A phrase of which more or less is usually in the slot.
    MISSING = 2
    SPURIOUS = 3
    LABEL = 4
    SWAPPED = 5
    CHOPPED = 6
    JOINED = 7


class Disputes(NamedTuple):
    """`start` and `end` are token positions. `level` and `cell` say where the majority's samples are."""

    kind: Ints
    chance: Floats
    start: Ints
    end: Ints
    label: Ints
    usual_label: Ints  # `NONE` unless the majority has one whole slot there.
    site: Ints
    level: Ints
    cell: Ints
    votes: Ints
    others: Ints

    def only(self, chosen: Ints | Mask) -> "Disputes":
        numbers = np.flatnonzero(chosen) if chosen.dtype == bool else chosen
        return Disputes._make(column.take(numbers) for column in self)


def disputes(context: Context) -> Disputes:
    found = [*_about_edges(context), _about_phrases(context)]
    joined = Disputes(*map(np.concatenate, zip(*found, strict=True)))
    return _clearest(joined.only(joined.chance < CANDIDATE_BELOW))


def _about_edges(context: Context) -> list[Disputes]:
    index, evidence, phrase_evidence = context.index, context.evidence(Edges), context.evidence(Phrases)
    general = evidence.tally.outvoted(edges.WIDER[:1])
    general = general.only(_holds_for_any_value(context, general))
    local = evidence.tally.outvoted(edges.WIDER)
    local = local.only(~is_in(local.site, general.site, len(evidence.tally.position)))
    moved, (starts, ends) = _moved_edges(index, evidence, local)
    chance = moved.chance * np.where(phrase_evidence.times_labelled(starts, ends, moved.label), 1, _UNKNOWN_VALUE)
    # Titles and names hold common words too. Ask for the same pair of words, inwards or outwards.
    familiar = (local.seen[edges.INNER] > 0) | ((local.seen[edges.OUTER] > 1) & (local.rival == edges.OUTSIDE))
    return [_moved_edges(index, evidence, general)[0], moved._replace(chance=chance + _SPOKEN_FOR * ~familiar)]


def _holds_for_any_value(context: Context, weighed: Weighed) -> Mask:
    """Whether a word's usual side is a convention of its label, so that the value next to it does not matter."""
    index, evidence, values = context.index, context.evidence(Edges), context.evidence(Phrases)
    slots, inner = evidence.slots(weighed.site), evidence.tally.levels[edges.INNER]
    labels = local_labels(index, languages(index, index.by_slot.row[slots]), index.by_slot.label[slots])
    # Hundreds of slots leave the word out, and the label is not one for names and titles.
    variety = values.distinct_values()[labels] / context.evidence(Census).slots_by_language.ravel()[labels]
    left_out = (
        (weighed.votes >= _CONVENTION) & (variety < _OPEN_CLASS) & (inner.count[inner.cell[weighed.site]] < _COMPOUND)
    )
    # Every other slot takes the word in, as with a unit, and no other slot has this value without it.
    taken_in = (weighed.votes >= _UNIT) & (weighed.votes == weighed.others)
    taken_in &= values.times_as_labelled(slots) == 1
    return np.where(weighed.chance < WARNING_BELOW, np.where(weighed.rival == edges.OUTSIDE, left_out, taken_in), False)


def _moved_edges(index: Index, evidence: Edges, weighed: Weighed) -> tuple[Disputes, tuple[Ints, Ints]]:
    """The disputes, and where each slot would start and end if the majority had its way."""
    slots, positions = evidence.slots(weighed.site), evidence.tally.position[weighed.site]
    starts, ends, labels = index.by_slot.start[slots], index.by_slot.end[slots], index.by_slot.label[slots]
    at_start, inwards = positions <= starts, np.where(weighed.rival == edges.OUTSIDE, 1, -1)
    moved = starts + inwards * at_start, ends - inwards * ~at_start
    extent = np.minimum(starts, moved[0]), np.maximum(ends, moved[1])
    kinds = np.full(len(slots), Kind.EDGE)
    return Disputes(kinds, weighed.chance, *extent, labels, labels, weighed.site, *weighed.majority), moved


def _about_phrases(context: Context) -> Disputes:
    evidence = context.evidence(Phrases)
    weighed = evidence.tally.outvoted(phrases.WIDER)
    weighed = weighed.only(evidence.slots_with[evidence.phrases(weighed.site)] > 0)
    own, rival = evidence.outcomes(weighed.site), weighed.rival
    kinds, label, usual = _kinds(evidence, own, rival), evidence.label[own], evidence.label[rival]
    starts = evidence.tally.position[weighed.site]
    ends = starts + evidence.length[weighed.site]

    chance = weighed.chance * np.where(weighed.seen[phrases.LEFT] + weighed.seen[phrases.RIGHT], 1, _NEW_NEIGHBOURS)
    chance *= np.where(weighed.seen[phrases.IN_INTENT], 1, _NEW_INTENT)
    # Someone chose this label, which is rarely a slip unless the others are all but unanimous.
    chance += _SPOKEN_FOR * (
        (kinds == Kind.SPURIOUS) & (weighed.seen[phrases.LEFT] == 0) & (weighed.votes < _UNANIMOUS)
    )
    chance = np.maximum(chance, (label != NONE) * (1 - weighed.votes / weighed.others) / _DISSENT)
    uses = context.evidence(Frames).uses(starts, label, usual)
    chance += _SPOKEN_FOR * _frame_speaks_for(weighed, uses, label != NONE, usual != NONE)

    relabel = np.flatnonzero(kinds == Kind.LABEL)
    language = languages_at(context.index, starts[relabel])
    own_role, usual_role = (local_labels(context.index, language, labels[relabel]) for labels in (label, usual))
    chance[relabel] += _chance_as_role(context, own_role, usual_role, uses[frames.IN_INTENT][:, relabel])
    pairs = _swapped(context.index, starts[relabel], label[relabel], usual[relabel], weighed.chance[relabel])
    kinds[relabel[pairs]], chance[relabel[pairs]] = Kind.SWAPPED, weighed.chance[relabel[pairs]] / _MUTUAL_SUPPORT

    about = np.where(label != NONE, label, usual)
    return Disputes(kinds, chance, starts, ends, about, usual, weighed.site, *weighed.majority).only(kinds != NONE)


def _chance_as_role(context: Context, label: Ints, usual: Ints, uses: Ints) -> Floats:
    """Between roles only the word before can decide, and it must be all but unanimous. Zero for other labels."""
    sizes = context.evidence(Census).slots_by_language.ravel()
    everything, mine, theirs = uses
    decided = (theirs > _DECISIVE * everything) & (sizes[label] > _ESTABLISHED)
    chance = np.where(decided, _ROLE_DISSENT * mine / everything, 1)
    return np.where(are_roles(context.evidence(Phrases), sizes, label, usual), chance, 0)


def _kinds(evidence: Phrases, own: Ints, rival: Ints) -> Ints:
    """Where neither side is one whole slot the kind is `NONE`: a shorter phrase inside has the dispute."""
    is_slot, should_be_slot = evidence.label[own] != NONE, evidence.label[rival] != NONE
    cases = {
        Kind.LABEL: is_slot & should_be_slot,
        Kind.SPURIOUS: is_slot & (rival == PLAIN),
        Kind.MISSING: should_be_slot & (own == PLAIN),
        Kind.JOINED: is_slot & (evidence.slots_in[rival] > 1),
        Kind.CHOPPED: should_be_slot & (evidence.slots_in[own] > 1),
        Kind.EXTENT: is_slot | should_be_slot,
    }
    return np.select(list(cases.values()), list(cases), NONE)


def _frame_speaks_for(weighed: Weighed, uses: Ints, is_slot: Mask, should_be_slot: Mask) -> Mask:
    """The word before a place says which labels belong there, even if it has never met this phrase."""
    everything, mine, theirs = uses.swapaxes(0, 1)
    mine = mine - is_slot
    rivals = np.where(should_be_slot, theirs, _PLAIN_AS_RIVAL * everything)
    vouched = ((mine > 1) & (_USUAL_HERE * mine > rivals)).any(axis=0)
    _, _, after_same, before_same, between_same = weighed.seen
    seen_here = (between_same > 0) | ((after_same > 1) & (before_same > 0))
    out_of_place = should_be_slot & (theirs[frames.IN_INTENT] == 0) & (before_same < _HABIT)
    speaks: Mask = (vouched & ~seen_here) | (out_of_place & (~is_slot | (mine[frames.IN_INTENT] > 0)))
    return speaks


def _swapped(index: Index, starts: Ints, own: Ints, rival: Ints, chance: Floats) -> Mask:
    """Whether the same sample has a slot that should get this one's label, and has the label that this should get."""
    rows, doubted = index.by_token.row[starts].astype(np.int64), chance < INFO_BELOW
    size = len(index.labels)
    return doubted & np.isin((rows * size + rival) * size + own, ((rows * size + own) * size + rival)[doubted])


def _clearest(found: Disputes) -> Disputes:
    """Of disputes that overlap, keep the surest; then one about an edge; then the longest."""
    found = found.only(np.argsort((found.start.astype(np.int64) << 32) | ((found.end - found.start) << 4) | found.kind))
    tier = np.digitize(found.chance, [WARNING_BELOW, INFO_BELOW])
    # One number that sorts by all of these, as no phrase has a million tokens and a chance is below 1.
    rank = (2 * tier + (found.kind != Kind.EDGE)) * 1e6 + (found.start - found.end) + found.chance
    kept = np.ones(len(rank), bool)
    for gap in range(1, len(rank)):
        first = np.flatnonzero(found.start[gap:] < found.end[:-gap])
        if not len(first):
            break
        kept[np.where(rank[first] > rank[first + gap], first, first + gap)] = False
    return found.only(kept)
