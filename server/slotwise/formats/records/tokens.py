"""Slots as one tag for each token of a record. Either may be a list, or one string with spaces."""

from collections.abc import Sequence
from typing import Any

from slotwise.corpus.sample import Sample
from slotwise.corpus.tokens import WORD
from slotwise.formats.base import CannotEditError, Layout
from slotwise.formats.records.parts import Locate, RecordFault, Repair, SlotEncoding, UnreadableError, Updates, text_of
from slotwise.formats.records.shape import Record, Shape
from slotwise.formats.tagged import tags as tagging
from slotwise.formats.tagged.places import respaced, words_layout
from slotwise.formats.tagged.tags import NUMBERED, TagFault, Words
from slotwise.text.ranges import Position, Range


class TaggedTokens(SlotEncoding):
    def read(self, record: Record, shape: Shape) -> tuple[Sample | None, Sequence[RecordFault]]:
        words = _words(record, shape)
        if (key := shape.tags) is None:
            return Sample(words.text), ()
        tags = strings_of(record, key)
        if len(tags) != len(words.words):
            message, title, wanted = tagging.count_fault(len(words.words), tags)
            repair = Repair(title, {key: _like(record[key], wanted)}, is_guess=True) if wanted else None
            return None, [RecordFault("tag-count", message, (key,), None, repair)]
        spans, faults = tagging.read_tags(tags, self.conventions.scheme)
        sample = None if spans is None else Sample(words.text, (), words.slots(spans))
        return sample, [_placed(fault, record, key, tags) for fault in faults]

    def layout(self, record: Record, shape: Shape, sample: Sample, locate: Locate) -> Layout:
        words = _words(record, shape)

        def word_part(word: int, offset: int) -> Position:
            keys, start, _ = _item(record, _words_key(record, shape), word)
            return locate(keys, (start + offset, start + offset)).start

        def tag_end(word: int, length: int) -> Range:
            keys, _, end = _item(record, shape.tags or "", word)
            return locate(keys, (end - length, end))

        return words_layout(locate(()), sample, words, word_part, tag_end)

    def updates(self, record: Record, shape: Shape, old: Sample, new: Sample) -> Updates:
        if new.slots and shape.tags is None:
            raise CannotEditError("the record has no field for tags")
        old_words, key = _words(record, shape), _words_key(record, shape)
        old_tags = strings_of(record, shape.tags) if shape.tags else ["O"] * len(old_words.words)
        words, tags = tagging.retagged(old_words, old_tags, new, self.conventions.scheme)
        updates = {key: _like(record[key], words)}
        if shape.text and record[shape.text] == old.text and key != shape.text:
            updates[shape.text] = new.text
        elif list(words) != list(old_words.words) or old.text != new.text:
            tagging.require_spaced(words, new.text)
            updates[key] = new.text if key == shape.text else updates[key]
        if shape.tags:
            updates[shape.tags] = _like(record[shape.tags], tags)
        return updates


def strings_of(record: Record, key: str) -> list[str]:
    value = record[key]
    if isinstance(value, str):
        return value.split()
    if isinstance(value, list) and set(map(type, value)) <= {str}:
        return value
    if isinstance(value, list) and set(map(type, value)) <= {int, float}:
        raise UnreadableError(f"`{key}` must be a list of strings. {NUMBERED}", key)
    raise UnreadableError(f"`{key}` must be a list of strings.", key)


def _words_key(record: Record, shape: Shape) -> str:
    return shape.tokens or text_of(record, shape)[0]


def _words(record: Record, shape: Shape) -> Words:
    """The tokens, in the record's own text if it has one that they spell."""
    key = _words_key(record, shape)
    words = strings_of(record, key)
    if "" in words:
        raise UnreadableError("A token is empty.", key, words.index(""))
    text = record[shape.text] if shape.text else None
    return (Words.within(text, words) if isinstance(text, str) else None) or Words.joined(words)


def _item(record: Record, key: str, number: int) -> tuple[tuple[str | int, ...], int, int]:
    """The string that holds one token or tag, and where in that string it starts and ends."""
    value = record[key]
    if isinstance(value, list):
        return (key, number), 0, len(value[number])
    start, end = list(WORD.finditer(value))[number].span()
    return (key,), start, end


def _like(value: Any, items: Sequence[str]) -> Any:
    if isinstance(value, list):
        return list(items)
    tagging.require_unspaced(items)
    return respaced(value, items)


def _placed(fault: TagFault, record: Record, key: str, tags: list[str]) -> RecordFault:
    keys, start, end = _item(record, key, fault.word)
    repair = None
    if fault.repair:
        repaired = [*tags[: fault.word], fault.repair, *tags[fault.word + 1 :]]
        repair = Repair(fault.title, {key: _like(record[key], repaired)}, fault.safe, fault.is_guess)
    return RecordFault(fault.rule, fault.message, keys, (start, end), repair)
