"""A sample on each line: `BOS to oslo EOS`, and a tag for each of those words. The last tag is the intent."""

import re
from collections.abc import Iterator
from pathlib import Path

from slotwise.corpus.sample import Sample
from slotwise.formats.base import Entry, Fields, Format, Match, Problem, Reader, error_entry
from slotwise.formats.joined_intents import split_intents
from slotwise.formats.tagged.tags import IOB2, OUTSIDE, Words, count_fault, read_tags
from slotwise.text.ranges import Position

_LINE = re.compile(r"\s*+BOS (.*?)\bEOS\s++O\s++(\S.*)")


class BosEosReader(Reader):
    def entries(self) -> Iterator[Entry]:
        return (self._entry(number, line) for number, line in enumerate(self.file.lines) if line.strip())

    def _entry(self, number: int, line: str) -> Entry:
        position, where, found = Position(number, 0), self.file.line_range(number), _LINE.fullmatch(line)
        if found is None:
            message = "Expected words between `BOS` and `EOS`, and then their tags."
            return error_entry(message, where)
        words, (*tags, intent) = Words.joined(found[1].split()), found[2].split()
        if len(tags) != len(words.words):
            return Entry(position, None, (Problem("tag-count", count_fault(len(words.words), tags)[0], where),))
        spans, faults = read_tags(tags, IOB2)
        intents = () if intent in OUTSIDE else split_intents(intent)
        sample = None if spans is None else Sample(words.text, intents, words.slots(spans))
        return Entry(position, sample, tuple(Problem(fault.rule, fault.message, where) for fault in faults))


def _recognise(_path: Path, head: str, _fields: Fields) -> Match:
    return Match.CERTAIN if _LINE.fullmatch(head.lstrip().partition("\n")[0]) else Match.NO


FORMAT = Format("bos-eos", "Words between BOS and EOS, and their tags", (".iob", ".txt"), _recognise, BosEosReader)
