"""Samples and slots that a rule asks for by a pattern or by a name. Each is looked at once, however often rules run."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from functools import lru_cache
from itertools import compress
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from slotwise.corpus.arrays import Ints, Mask, appended, distinct, is_in, no_ints, run_starts
from slotwise.corpus.index import Index
from slotwise.corpus.sample import LabelKind, Sample, Slot
from slotwise.corpus.tokens import tokenize
from slotwise.formats.base import Part
from slotwise.lint.candidates import Candidates
from slotwise.lint.context import IncrementalCounts, Lintable, RuleContext, is_rasa
from slotwise.lint.evidence.keys import mixed
from slotwise.lint.evidence.labels import LabelCounts
from slotwise.lint.evidence.positions import languages, slot_numbers

_Found = TypeVar("_Found", bound=Hashable)


class SamplePlace(NamedTuple):
    row: int


class SlotPlace(NamedTuple):
    row: int
    slot: int  # Its number in the sample.


class TextMatch(NamedTuple, Generic[_Found]):
    """The samples of one language in which a rule found the same thing."""

    found: _Found
    language: str
    is_rasa: bool
    places: Candidates[SamplePlace]


class Frequency(NamedTuple):
    """A pattern is common from this many samples on, if they are also this share of their language."""

    samples: int
    share: float


WIDESPREAD = Frequency(5, 0.2)
RECURRING = Frequency(25, 0.02)


def matching_samples(
    context: RuleContext, pattern: re.Pattern[str], read: Callable[[Sample], _Found | None]
) -> list[TextMatch[_Found]]:
    """The samples whose text contains a pattern, grouped by what `read` finds in them. `None` leaves a sample out."""
    groups = context.evidence(_MatchingSamples, context.corpus, pattern, read).groups()
    return [TextMatch(found, language, in_rasa, places) for (found, language, in_rasa), places in groups]


def matching_slots(
    context: RuleContext, pattern: re.Pattern[str], read: Callable[[Sample, Slot], _Found | None]
) -> list[tuple[_Found, Candidates[SlotPlace]]]:
    """The slots whose words contain a pattern, grouped by what `read` finds in them. `None` leaves a slot out."""
    return context.evidence(_MatchingSlots, pattern, read).groups()


def slots_inside_words(context: RuleContext) -> list[tuple[str, Candidates[SlotPlace]]]:
    """For each language, the slots that start or end in the middle of a word."""
    return context.evidence(_SlotsInsideWords).groups()


def uses_of(context: RuleContext, kind: LabelKind, name: str) -> Candidates[Any]:
    """The `SlotPlace`s that have a label, or the `SamplePlace`s that have an intent."""
    return context.evidence(_SlotsByLabel if kind == "slot" else _SamplesByIntent).places(name)


def first_of(index: Index, places: Candidates[_Found]) -> Candidates[_Found]:
    """Only the first in file order."""
    return places if len(places) == 1 else places.only(index.order(places.rows).argmin(axis=0, keepdims=True))


def common_languages(context: RuleContext, matches: Iterable[TextMatch[Any]], *frequencies: Frequency) -> set[str]:
    """The languages in which all the matches together reach one of the frequencies."""
    counts, totals = Counter[str](), context.evidence(LabelCounts)
    for match in matches:
        counts[match.language] += len(match.places)
    return {
        language
        for language, count in counts.items()
        for samples, share in frequencies
        if count / context.sensitivity >= max(samples, share * totals.samples_in(language))
    }


def with_sound_offsets(context: RuleContext, places: Candidates[SlotPlace]) -> Candidates[SlotPlace]:
    """Without the slots of records that have an `offset-mismatch`. Those hold the wrong words."""
    shifted = {(problem.range.path, problem.range.start.line) for problem in context.problems("offset-mismatch")}

    def is_sound(row: int) -> bool:
        path, start, end = context.corpus.locate(row, Part())
        return shifted.isdisjoint((path, line) for line in range(start.line, end.line + 1))

    return places.only(np.flatnonzero(list(map(is_sound, places.rows.tolist())))) if shifted else places


def slots_by_intents(index: Index, labels_for: Callable[[tuple[str, ...]], Iterable[str]]) -> Candidates[SlotPlace]:
    """The slots whose label is one of those that `labels_for` gives for their sample's intents."""
    is_wanted = np.zeros((len(index.intent_sets), len(index.labels)), bool)
    for number, intents in enumerate(index.intent_sets.by_id):
        is_wanted[number, [index.labels[label] for label in labels_for(intents)]] = True
    slots = np.flatnonzero(is_wanted[index.by_row.intent_set[index.by_slot.row], index.by_slot.label])
    return _slot_places(index, slots)


def slots_with_words(index: Index, texts: Collection[str]) -> list[SlotPlace]:
    """In file order, the first slot that holds one of some texts, for each text, label and language."""
    values = [index.values[text] for text in texts if text in index.values]
    slots = np.flatnonzero(is_in(index.by_slot.value, values, len(index.values))) if values else no_ints()
    return _first_slots(index, slots, index.by_slot.label)


def rasa_slots_with_attributes(context: RuleContext) -> list[SlotPlace]:
    """In file order, the first slot of a Rasa file for each text, set of attributes and language."""
    index = context.index
    if len(index.attribute_sets) == 1:
        return []
    slots = np.flatnonzero(index.by_slot.attributes)
    documents = index.by_row.document[index.by_slot.row[slots]]
    in_rasa = np.isin(documents, [each for each in distinct(documents).tolist() if is_rasa(context.corpus, each)])
    return _first_slots(index, slots[in_rasa], index.by_slot.attributes)


def _first_slots(index: Index, slots: Ints, column: Ints) -> list[SlotPlace]:
    """Of the live slots that agree in their text, their language and one more column, the first."""
    slots = slots[index.are_alive(index.by_slot.row[slots])]
    slots = slots[np.argsort(index.order(index.by_slot.row[slots]), kind="stable")]
    keys = mixed(index.by_slot.value[slots], column[slots], languages(index, index.by_slot.row[slots]))
    slots = slots[np.sort(np.unique(keys, return_index=True)[1])]
    return list(map(SlotPlace, index.by_slot.row[slots].tolist(), slot_numbers(index, slots).tolist()))


def _slot_places(index: Index, slots: Ints) -> Candidates[SlotPlace]:
    slots = slots[index.are_alive(index.by_slot.row[slots])]
    rows, labels = index.by_slot.row[slots], index.by_slot.label[slots]
    return Candidates(SlotPlace, row=rows, slot=slot_numbers(index, slots), label=labels)


class _Groups(IncrementalCounts):
    """Rows or slots, grouped by a key."""

    holds_slots = False

    def __init__(self, index: Index) -> None:
        super().__init__(index)
        self._members: dict[Any, Ints] = {}
        self._places: dict[Any, Candidates[Any]] = {}  # The live members, until an edit touches the group.

    def find(self, rows: Ints) -> Iterable[tuple[Any, Ints | list[int]]]:
        """The keys that some rows have, each with its rows or slots among them."""
        raise NotImplementedError

    def add(self, rows: Ints) -> None:
        for key, members in self.find(rows):
            self._members[key] = appended(self._members.get(key, no_ints()), members)
            self._places.pop(key, None)

    def retire(self, rows: Ints) -> None:
        for key, _ in self.find(rows):
            self._places.pop(key, None)

    def groups(self) -> list[tuple[Any, Candidates[Any]]]:
        return [(key, places) for key in self._members if (places := self.places(key)).rows.size]

    def places(self, key: Hashable) -> Candidates[Any]:
        if key not in self._places:
            members = self._members.get(key, no_ints())
            if self.holds_slots:
                self._places[key] = _slot_places(self.index, members)
            else:
                self._places[key] = Candidates(SamplePlace, row=members[self.index.are_alive(members)])
        return self._places[key]


class _MatchingSamples(_Groups):
    def __init__(self, index: Index, corpus: Lintable, pattern: re.Pattern[str], read: Callable[[Sample], Any]) -> None:
        super().__init__(index)
        self._corpus, self._pattern, self._read = corpus, pattern, read

    def find(self, rows: Ints) -> Iterable[tuple[Any, list[int]]]:
        index, numbers, groups = self.index, rows.tolist(), defaultdict(list)
        for row in compress(numbers, map(self._pattern.search, map(index.texts.__getitem__, numbers))):
            if (found := self._read(index.sample(row))) is not None:
                groups[found, index.scope_of(row).language, is_rasa(self._corpus, index.document_of(row))].append(row)
        return groups.items()


class _MatchingSlots(_Groups):
    holds_slots = True

    def __init__(self, index: Index, pattern: re.Pattern[str], read: Callable[[Sample, Slot], Any]) -> None:
        super().__init__(index)
        self._pattern, self._read = pattern, read
        self._value_matches: Mask = np.zeros(0, bool)

    def find(self, rows: Ints) -> Iterable[tuple[Any, list[int]]]:
        index, slots, groups = self.index, self.index.slots_of(rows), defaultdict(list)
        new_values = index.values.by_id[len(self._value_matches) :]
        self._value_matches = appended(self._value_matches, list(map(bool, map(self._pattern.search, new_values))))
        for slot in slots[self._value_matches[index.by_slot.value[slots]]].tolist():
            row = index.by_slot.row.item(slot)
            sample = index.sample(row)
            if (found := self._read(sample, sample.slots[slot - index.by_row.slot_bounds.item(row)])) is not None:
                groups[found].append(slot)
        return groups.items()


class _SlotsInsideWords(_Groups):
    holds_slots = True

    def find(self, rows: Ints) -> Iterable[tuple[str, list[int]]]:
        index, slots, groups = self.index, self.index.slots_of(rows), defaultdict(list)
        columns = (column[slots].tolist() for column in (index.by_slot.row, index.by_slot.offset, index.by_slot.value))
        texts, values = index.texts, index.values.by_id
        for slot, row, start, value in zip(slots.tolist(), *columns, strict=True):
            text, end = texts[row], start + len(values[value])
            if start < end and (_is_one_word(text[start - 1 : start + 1]) or _is_one_word(text[end - 1 : end + 1])):
                groups[index.scope_of(row).language].append(slot)
        return groups.items()


@lru_cache(1 << 16)
def _is_one_word(pair: str) -> bool:
    return (pair.isalpha() or pair.isdigit()) and len(pair) == 2 and len(tokenize(pair)) == 1


class _SlotsByLabel(_Groups):
    holds_slots = True

    def find(self, rows: Ints) -> Iterator[tuple[str, Ints]]:
        slots = self.index.slots_of(rows)
        for label, members in _grouped(slots, self.index.by_slot.label[slots]):
            yield self.index.labels.by_id[label], members


class _SamplesByIntent(_Groups):
    def find(self, rows: Ints) -> Iterator[tuple[str, Ints]]:
        for intent_set, members in _grouped(rows, self.index.by_row.intent_set[rows]):
            for intent in set(self.index.intent_sets.by_id[intent_set]):
                yield intent, members


def _grouped(members: Ints, keys: Ints) -> Iterator[tuple[int, Ints]]:
    order = np.argsort(keys, kind="stable")
    starts = np.flatnonzero(run_starts(keys[order]))
    return zip(keys[order[starts]].tolist(), np.split(members[order], starts[1:]), strict=False)
