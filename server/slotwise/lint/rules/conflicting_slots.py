from collections.abc import Iterator

import numpy as np

from slotwise.corpus.arrays import Floats, Ints, appended, first_in_groups, is_in, run_starts
from slotwise.corpus.index import Index
from slotwise.corpus.sample import Sample, Slot
from slotwise.corpus.tokens import Token, sample_tokens
from slotwise.formats.base import Part
from slotwise.lint.attributes import with_attributes
from slotwise.lint.context import Context, Evidence
from slotwise.lint.evidence import frames, phrases
from slotwise.lint.evidence.disputes import WARNING_BELOW, disputes
from slotwise.lint.evidence.frames import Frames
from slotwise.lint.evidence.keys import mixed
from slotwise.lint.evidence.level import NONE
from slotwise.lint.evidence.phrases import Phrases
from slotwise.lint.evidence.wordings import TEXT, IntentsByWording, repeated_rows
from slotwise.lint.evidence.words import Words, is_word
from slotwise.lint.finding import Fix, Flags, Related, Report, Severity
from slotwise.lint.phrasing import compare, quoted, share
from slotwise.lint.rule import rule

_WORD_BEFORE_WEIGHT = 0.25  # Beside the value's own record.


class _SlotKeys(Evidence):
    """By row: a key for its slots. Only repeated texts need one, so it is worked out when it is first asked for."""

    def __init__(self, index: Index) -> None:
        super().__init__(index)
        self._words = Words(index)
        self._keys: Ints = np.zeros(0, np.int64)
        self._is_known = np.zeros(0, bool)

    def add(self, rows: Ints) -> None:
        self._keys = appended(self._keys, np.zeros(len(rows)))
        self._is_known = appended(self._is_known, np.zeros(len(rows), bool))

    def of(self, rows: Ints) -> Ints:
        if len(new := rows[~self._is_known.take(rows)]):
            self._keys[new], self._is_known[new] = self._words.slot_keys(new), True
        return self._keys.take(rows)


@rule("conflicting-slots", "slots", Severity.WARNING)
def conflicting_slots(context: Context) -> Iterator[Flags]:
    """The same text, with the same intent, has different slots in two samples.

    No model can get both right, so two samples are enough. Case, spacing and sentence punctuation are set aside.
    Samples of different languages or dialogue states are not compared.

    A pair has one warning, which names both places. It stands on the sample that agrees less with the rest of the
    corpus. `--unsafe-fixes` applies the fix only where one annotation has a majority. If another rule on slots warns
    about one of the samples, this rule adds nothing.

    Flagged:

    ```nlu
    fly to { city Oslo } -> book
    Fly to Oslo! -> book
    ```

    Preferred:

    ```nlu
    Fly to { city Oslo }! -> book
    ```
    """
    index = context.index
    rows, texts, keys = _conflicting_rows(context)
    if not len(rows):
        return
    # A variant is one way to annotate one text.
    _, variants, variant_sizes = np.unique(mixed(texts, keys), return_inverse=True, return_counts=True)
    _, texts, text_sizes = np.unique(texts, return_inverse=True, return_counts=True)
    examples = np.flatnonzero(first_in_groups(variants, index.order(rows), len(variant_sizes)))
    found = context.shared(disputes)
    is_warned = is_in(rows, index.by_token.row[found.start[found.chance < WARNING_BELOW]], index.row_count)

    # For each text, the example of its best variant. The last of these keys counts most.
    example_rows, copies = rows[examples], variant_sizes[variants]
    slot_counts = index.slot_counts(example_rows)
    merits = (index.order(example_rows), -slot_counts, -_support(context, example_rows), -copies[examples])
    examples = examples[np.lexsort((*merits, is_warned[examples], texts[examples]))]
    best = examples[run_starts(texts[examples])][texts]

    losing = np.flatnonzero((variants != variants[best]) & ~is_warned)
    votes, others, models = copies[best[losing]], text_sizes[texts[losing]] - 1, rows[best[losing]]

    def describe(row: int, votes: int, others: int, model: int) -> Report:
        return _report(index, row, model, votes, others)

    ties = np.where(votes <= copies[losing], models, NONE)
    evidence = np.column_stack([votes, others, models])
    yield Flags(
        rows[losing], Severity.WARNING, evidence, describe, _labels(index, rows[losing], models), tied_with=ties
    )


def _conflicting_rows(context: Context) -> tuple[Ints, Ints, Ints]:
    """The rows whose text is annotated in several ways, with a number for the text and a key for the slots."""
    rows, level = context.shared(repeated_rows), context.evidence(IntentsByWording).tally.levels[TEXT]
    if not len(context.index.by_slot.row):
        rows = rows[:0]
    texts, keys = level.cell.take(rows), context.evidence(_SlotKeys).of(rows)
    any_key = np.empty(len(level.count), np.int64)
    any_key[texts] = keys
    conflicting = is_in(texts, texts[keys != any_key[texts]], len(level.count))
    return rows[conflicting], texts[conflicting], keys[conflicting]


def _support(context: Context, rows: Ints) -> Floats:
    """Each slot adds to a row's support if its words are mostly labelled so, and takes from it if they are not."""
    index, by_phrase = context.index, context.evidence(Phrases)
    slots = index.slots_of(rows)
    owners = np.repeat(np.arange(len(rows)), index.slot_counts(rows))
    is_counted = by_phrase.site_of_slot[slots] != NONE
    slots, owners = slots[is_counted], owners[is_counted]
    level = by_phrase.tally.levels[phrases.ANYWHERE]
    cells = by_phrase.tally.cells(phrases.ANYWHERE, by_phrase.site_of_slot[slots])
    by_value = level.count[cells] / level.total[level.group[cells]] - 0.5
    # The word before a slot decides between labels that the value leaves open.
    place = context.evidence(Frames).tally.levels[frames.IN_INTENT]
    by_place = (place.count[place.cell[slots]] - 1) / place.total[place.group[place.cell[slots]]]
    return np.bincount(owners, by_value + _WORD_BEFORE_WEIGHT * by_place, len(rows)).astype(np.float64)


def _labels(index: Index, rows: Ints, models: Ints) -> Ints:
    """For the `allow` setting: the label of the first slot in which each row differs from its model."""
    labels = np.full(len(rows), NONE)
    # Going backwards through the slots leaves the first difference.
    for place in reversed(range(int(np.diff(index.by_row.slot_bounds)[np.append(rows, models)].max(initial=0)))):
        own, usual = (_label_and_length(index, each, place) for each in (rows, models))
        differs = (own != usual).any(axis=0)
        labels[differs] = np.where(own[0] == NONE, usual[0], own[0])[differs]
    return labels


def _label_and_length(index: Index, rows: Ints, place: int) -> Ints:
    slots = index.by_row.slot_bounds[rows] + place
    exists = slots < index.by_row.slot_bounds[rows + 1]
    slots = np.where(exists, slots, 0)
    return np.where(exists, [index.by_slot.label[slots], index.by_slot.end[slots] - index.by_slot.start[slots]], NONE)


def _report(index: Index, row: int, model: int, votes: int, others: int) -> Report:
    sample, related = index.sample(row), (Related(model, "the same text with other slots"),)
    usual, where = _moved_slots(index.sample(model), sample), f"in {share(votes, others)}"
    if usual is None:
        return Report(f"This text has other slots {where}.{compare(index, model)}", related=related)
    own_places, usual_places = {slot.bare for slot in sample.slots}, {slot.bare for slot in usual}
    gone = [slot for slot in sample.slots if slot.bare not in usual_places]
    new = [slot for slot in usual if slot.bare not in own_places]
    fixed = sample.with_slots([*(slot for slot in sample.slots if slot not in gone), *with_attributes(new, gone)])
    first = min([*gone, *new], key=lambda slot: slot.start)
    words = quoted(sample.slot_text(first))
    match gone, new:
        case [], [slot]:
            claim = f"{words} has no slot here, but is `{slot.label}` {where} with the same text."
        case [slot], []:
            claim = f"{words} is `{slot.label}` here, but has no slot {where} with the same text."
        case [old], [slot] if (old.start, old.end) == (slot.start, slot.end):
            claim = f"{words} is `{old.label}` here, but `{slot.label}` {where} with the same text."
        case _:
            claim = f"This text has other slots {where}."
    fix = Fix("Use the slots of the other sample", fixed, is_guess=2 * votes <= others + 1)
    return Report(claim + compare(index, model), Part("text", first.start, first.end), related, fix)


def _moved_slots(model: Sample, sample: Sample) -> list[Slot] | None:
    """The model's slots on the same words of a sample, or `None` if one would end inside a token there."""
    if model.text == sample.text:
        return list(model.slots)
    own = _words_by_letters(sample)
    starts = {first: token.start for (first, _), token in own.items()}
    ends = {last: token.end for (_, last), token in own.items()}
    slots, words = [], _words_by_letters(model)
    for slot in model.slots:
        inside = [letters for letters, token in words.items() if slot.start <= token.start and token.end <= slot.end]
        if not inside:
            continue
        first, last = inside[0][0], inside[-1][1]
        if first not in starts or last not in ends:
            return None
        slots.append(slot._replace(start=starts[first], end=ends[last]))
    return slots


def _words_by_letters(sample: Sample) -> dict[tuple[int, int], Token]:
    """Each word by its range among the letters of the text, which spaces and punctuation do not shift."""
    words, letters = {}, 0
    for token in sample_tokens(sample):
        if is_word(token.text):
            words[letters, letters + len(token.text)] = token
            letters += len(token.text)
    return words
