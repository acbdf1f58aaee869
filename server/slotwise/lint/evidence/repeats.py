"""Samples that say the same thing: exact copies, and the same words with other intents or other slots."""

import json
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from slotwise.corpus.arrays import Floats, Ints, Mask, appended, first_in_groups, is_in, no_ints, run_starts
from slotwise.corpus.columns import NO_INTENTS
from slotwise.corpus.index import Index
from slotwise.lint.candidates import Candidates
from slotwise.lint.context import IncrementalCounts, RuleContext
from slotwise.lint.evidence.counts import NONE, AnnotationCounts
from slotwise.lint.evidence.keys import KeyIds, mixed, salted, sequence_keys
from slotwise.lint.evidence.keywords import Keywords
from slotwise.lint.evidence.phrases import ANYWHERE, PLAIN, Phrases
from slotwise.lint.evidence.positions import scopes
from slotwise.lint.evidence.slot_scores import WARNING_BELOW, scored_spans
from slotwise.lint.evidence.slots import AFTER_WORD_IN_INTENT, LabelsAfterWord
from slotwise.lint.evidence.words import TextKeys

# Levels: the same words around the slots, and the same words throughout.
_TEMPLATE, _TEXT = range(2)
_WORD_BEFORE_WEIGHT = 0.25  # In a tie, beside the weight of 1 that a slot's own words have.


class Duplicate(NamedTuple):
    row: int
    first: int  # The row of the first copy.
    copies: int


class Conflict(NamedTuple):
    row: int
    example: int  # A row with the same words and the rival annotation.
    votes: int  # How many samples have the rival annotation.
    copies: int  # How many have this sample's, itself included.
    others: int  # How many other samples have these words.


class WithoutIntent(NamedTuple):
    row: int
    example: int  # A row with the intents that most samples with this wording have, or -1.


def duplicates(context: RuleContext) -> Candidates[Duplicate]:
    """The samples that are equal to an earlier one of their split and scope, in all but their id and metadata."""
    rows = context.shared(_repeated_rows)
    groups = context.evidence(_RowClasses, _sample_keys).of(rows)
    sizes = np.bincount(groups)
    is_first = first_in_groups(groups, context.index.order(rows), len(sizes))
    firsts = np.empty(len(sizes), np.int64)
    firsts[groups[is_first]] = rows[is_first]
    rows, groups = rows[~is_first], groups[~is_first]
    return Candidates(Duplicate, row=rows, first=lambda chosen: firsts[groups[chosen]], copies=sizes.take(groups))


def samples_without_intent(context: RuleContext) -> Candidates[WithoutIntent]:
    index, wordings = context.index, context.evidence(_IntentsByWording)
    rows, level = (
        np.flatnonzero((index.by_row.intent_set == NO_INTENTS) & index.by_row.alive),
        wordings.levels[_TEMPLATE],
    )

    def examples(chosen: Ints) -> Ints:
        leaders = level.leaders(level.group[level.cell[rows[chosen]]])
        known = (leaders != NONE) & (level.annotation[leaders] != NO_INTENTS)
        found = np.full(len(chosen), NONE)
        found[known] = wordings.examples(_TEMPLATE, leaders[known])
        return found

    return Candidates(WithoutIntent, row=rows, example=examples)


def intent_conflicts(context: RuleContext) -> Candidates[Conflict]:
    """The samples whose words have another intent at least as often. Of two sides that tie, only one is given."""
    found = context.shared(_text_conflicts)
    return found.only(np.flatnonzero(~_wins_its_tie(context, found)))


def template_conflicts(context: RuleContext, least_ratio: float) -> Candidates[Conflict]:
    """The other samples whose words around the slots have another intent `least_ratio` times as often."""
    return _intent_conflicts(context, _TEMPLATE, least_ratio, context.shared(_text_conflicts).rows)


def slot_conflicts(context: RuleContext) -> Candidates[Conflict]:
    """The samples whose words and intents have other slots elsewhere, unless another rule warns about them."""
    index = context.index
    rows, texts, keys = _rows_with_rival_slots(context)
    if not len(rows):
        return Candidates(Conflict, row=rows)
    # A variant is one way to annotate one text.
    _, variants, variant_sizes = np.unique(mixed(texts, keys), return_inverse=True, return_counts=True)
    _, texts, text_sizes = np.unique(texts, return_inverse=True, return_counts=True)
    examples = np.flatnonzero(first_in_groups(variants, index.order(rows), len(variant_sizes)))
    spans = context.shared(scored_spans)
    is_warned = np.isin(rows, index.by_token.row[spans.start[spans.score < WARNING_BELOW]])

    # For each text, the example of its best variant. The last of these keys counts most.
    example_rows, copies = rows[examples], variant_sizes[variants]
    slot_counts = index.slot_counts(example_rows)
    merits = (index.order(example_rows), -slot_counts, -_support(context, example_rows), -copies[examples])
    examples = examples[np.lexsort((*merits, is_warned[examples], texts[examples]))]
    best = examples[run_starts(texts[examples])][texts]

    losing = np.flatnonzero((variants != variants[best]) & ~is_warned)
    winning = best[losing]
    return Candidates(
        Conflict,
        row=rows[losing],
        example=rows[winning],
        votes=copies[winning],
        copies=copies[losing],
        others=text_sizes[texts[losing]] - 1,
        label=_first_differing_labels(index, rows[losing], rows[winning]),
        tied_with=np.where(copies[winning] <= copies[losing], rows[winning], NONE),
    )


class _IntentsByWording(AnnotationCounts):
    """A place is a row, with the same number, and its annotation is its set of intents, in any order.

    Samples of different scopes never say the same thing.
    """

    def __init__(self, index: Index) -> None:
        super().__init__(index, levels=2)
        self._words = TextKeys(index)
        self._sets: dict[frozenset[str], int] = {}
        self._annotation_of_set: list[int] = []

    def add(self, rows: Ints) -> None:
        for intents in self.index.intent_sets.by_id[len(self._annotation_of_set) :]:
            self._annotation_of_set.append(self._sets.setdefault(frozenset(intents), len(self._sets)))
        annotations = np.array(self._annotation_of_set)[self.index.by_row.intent_set[rows]]
        salts = scopes(self.index, rows).astype(np.int64) << 32  # Clear of the salt for the language.
        contexts = [salted(self._words.keys(rows, values=values), salts) for values in (False, True)]
        self.add_places(self.index.by_row.token_bounds[rows], contexts, annotations)


def _repeated_rows(context: RuleContext) -> Ints:
    """The rows, in ascending order, whose words and intents another row has too."""
    wordings = context.evidence(_IntentsByWording)
    rows = wordings.live_places_in(_TEXT, np.flatnonzero(wordings.levels[_TEXT].count > 1))
    return rows[(context.index.token_counts(rows) > 0)]


class _RowClasses(IncrementalCounts):
    """Small numbers that rows share if they share a key. Only repeated texts need one, so it is made when asked for."""

    def __init__(self, index: Index, keys_of: Callable[[TextKeys, Ints], Ints]) -> None:
        super().__init__(index)
        self._keys_of, self._words = keys_of, TextKeys(index)
        self._ids, self._classes = KeyIds(), no_ints()

    def add(self, rows: Ints) -> None:
        self._classes = appended(self._classes, np.full(len(rows), NONE))

    def of(self, rows: Ints) -> Ints:
        classes = self._classes.take(rows)
        if len(new := np.flatnonzero(classes == NONE)):
            classes[new], _ = self._ids.add(self._keys_of(self._words, rows[new]))
            self._classes[rows[new]] = classes[new]
        return classes


def _sample_keys(words: TextKeys, rows: Ints) -> Ints:
    index, slots = words.index, words.index.slots_of(rows)
    texts = np.array([hash(index.texts[row]) for row in rows.tolist()])
    columns = (index.by_slot.label, index.by_slot.offset, index.by_slot.value, index.by_slot.attributes)
    slot_keys = sequence_keys(mixed(0, *(column[slots] for column in columns)), index.slot_counts(rows))
    keys = mixed(texts, slot_keys, index.by_row.intent_set[rows], index.by_row.split[rows], scopes(index, rows))
    return mixed(keys, np.array([_conversation_key(index, row) for row in rows.tolist()]))


def _conversation_key(index: Index, row: int) -> int:
    """A key for the earlier turns and the calls. The order of a call's arguments does not matter."""
    details = index.details_of(row)
    if "context" not in details and "calls" not in details:
        return 0
    return hash(json.dumps([details.get("context"), details.get("calls")], sort_keys=True))


def _text_conflicts(context: RuleContext) -> Candidates[Conflict]:
    return _intent_conflicts(context, _TEXT, 1, no_ints())


def _intent_conflicts(context: RuleContext, number: int, least_ratio: float, skipped: Ints) -> Candidates[Conflict]:
    index, wordings = context.index, context.evidence(_IntentsByWording)
    level = wordings.levels[number]
    cells = level.contested_cells()
    cells, examples = wordings.ranked(number, cells[level.annotation[cells] != NO_INTENTS])
    groups, counts, ranks = level.group[cells], level.count[cells], np.arange(len(cells))
    # A cell's rival is the first of its group, or for that one the second.
    firsts, ends = groups.searchsorted(groups), groups.searchsorted(groups, "right")
    rivals = np.minimum(firsts + (firsts == ranks), ends - 1)
    losing = np.flatnonzero((rivals != ranks) & (counts[rivals] >= least_ratio * counts))
    losing = losing[np.argsort(cells[losing])]

    rows = wordings.live_places_in(number, cells[losing])
    rows = rows[~np.isin(rows, skipped) & (index.token_counts(rows) > 0)]
    own = losing[cells[losing].searchsorted(level.cell[rows])]
    return Candidates(
        Conflict,
        row=rows,
        example=examples[rivals[own]],
        votes=counts[rivals[own]],
        copies=counts[own],
        others=level.total[groups[own]] - 1,
        first_copy=examples[own],
        tied_with=np.where((counts[rivals[own]] == counts[own]) & (number == _TEXT), examples[rivals[own]], NONE),
    )


def _wins_its_tie(context: RuleContext, found: Candidates[Conflict]) -> Mask:
    """Of two sides that name each other, the one whose intent fits the words better wins, or else the first."""
    first_copy, tied_with = found.columns["first_copy"], found.columns["tied_with"]
    tied, wins = np.flatnonzero(np.isin(first_copy, tied_with) & (tied_with != NONE)), np.zeros(len(found), bool)
    if len(tied):
        index = context.index
        one, other = first_copy[tied], tied_with[tied]
        sides, firsts = np.unique(one, return_index=True)
        odds = _odds_against(context, sides, other[firsts])
        lead = odds[sides.searchsorted(other)] - odds[sides.searchsorted(one)]
        is_first = (index.order(one) < index.order(other)) | ((index.order(one) == index.order(other)) & (one < other))
        wins[tied] = np.where(lead == 0, is_first, lead > 0)
    return wins


def _odds_against(context: RuleContext, rows: Ints, rivals: Ints) -> Floats:
    """How well each row fits the intents of its rival, which has the same text. A larger intent is likelier."""
    keywords, intents = context.evidence(Keywords), context.index.by_row.intent_set
    by_words = keywords.log_odds(rows, intents[rivals], rivals_have_copy=True)
    return by_words + np.log(keywords.sizes(rows, intents[rivals]))


def _rows_with_rival_slots(context: RuleContext) -> tuple[Ints, Ints, Ints]:
    """The rows whose text is annotated in several ways, with a number for the text and one for the slots."""
    rows, level = context.shared(_repeated_rows), context.evidence(_IntentsByWording).levels[_TEXT]
    if not len(context.index.by_slot.row):
        rows = rows[:0]
    texts, keys = level.cell.take(rows), context.evidence(_RowClasses, TextKeys.slot_keys).of(rows)
    any_key = np.empty(len(level.count), np.int32)
    any_key[texts] = keys
    conflicting = np.flatnonzero(is_in(texts, texts[keys != any_key.take(texts)], len(level.count)))
    return rows[conflicting], texts[conflicting], keys[conflicting]


def _support(context: RuleContext, rows: Ints) -> Floats:
    """A slot adds to its row's support if its words have its label more often than no slot, and else takes from it."""
    index, by_phrase = context.index, context.evidence(Phrases)
    slots = index.slots_of(rows)
    owners = np.repeat(np.arange(len(rows)), index.slot_counts(rows))
    is_counted = by_phrase.place_of_slot[slots] != NONE
    slots, owners = slots[is_counted], owners[is_counted]
    level = by_phrase.levels[ANYWHERE]
    cells = by_phrase.cells(ANYWHERE, by_phrase.place_of_slot[slots])
    groups = level.group[cells]
    by_value = (level.count[cells] - level.counts_of(groups, np.full(len(groups), PLAIN))) / level.total[groups] / 2
    # The word before a slot decides between labels that the value leaves open.
    after = context.evidence(LabelsAfterWord).levels[AFTER_WORD_IN_INTENT]
    by_word_before = (after.count[after.cell[slots]] - 1) / after.total[after.group[after.cell[slots]]]
    return np.bincount(owners, by_value + _WORD_BEFORE_WEIGHT * by_word_before, len(rows)).astype(np.float64)


def _first_differing_labels(index: Index, rows: Ints, examples: Ints) -> Ints:
    """For the `allow` setting: the label of the first slot in which each row differs from its example."""
    labels = np.full(len(rows), NONE)
    # Going backwards through the slots leaves the first difference.
    for number in reversed(range(int(index.slot_counts(np.append(rows, examples)).max(initial=0)))):
        own, usual = (_label_and_length(index, each, number) for each in (rows, examples))
        differs = (own != usual).any(axis=0)
        labels[differs] = np.where(own[0] == NONE, usual[0], own[0])[differs]
    return labels


def _label_and_length(index: Index, rows: Ints, number: int) -> Ints:
    slots = index.by_row.slot_bounds[rows] + number
    exists = slots < index.by_row.slot_bounds[rows + 1]
    slots = np.where(exists, slots, 0)
    return np.where(exists, [index.by_slot.label[slots], index.by_slot.end[slots] - index.by_slot.start[slots]], NONE)
