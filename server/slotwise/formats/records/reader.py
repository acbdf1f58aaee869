"""What readers of files of records share. They say where records stand and how to rewrite one."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile

from slotwise.corpus.sample import Sample
from slotwise.formats.base import Change, Entry, Fields, Layout, Problem, Reader, TextFix
from slotwise.formats.records.parser import RecordParser
from slotwise.formats.records.parts import Locate, RecordFault, Updates
from slotwise.formats.records.shape import Record
from slotwise.formats.tagged.places import refusals_at
from slotwise.text.file import TextFile
from slotwise.text.ranges import Position, TextEdit

PROBED_LINES = 100

Rows = Iterator[tuple[int, Record | Problem]]  # Each record with its first line, or why it cannot be parsed.


class RecordReader(Reader):
    field_noun = "field"

    def __init__(self, files: Sequence[TextFile], fields: Fields) -> None:
        super().__init__(files, fields)
        self._parser = RecordParser(fields)

    @abstractmethod
    def _rows(self, start: int = 0) -> Rows:
        """The records from a line on, which is the first line of one."""

    @abstractmethod
    def _locator(self, line: int) -> Locate: ...

    @abstractmethod
    def _updated(self, line: int, updates: Updates) -> list[TextEdit]: ...

    def _learn_habits(self, fields: Fields) -> bool:
        """Look at the first records again. Says whether the others still read as they did."""
        first = takewhile(lambda row: row[0] < PROBED_LINES, islice(self._rows(), PROBED_LINES))
        before = self._parser.habits
        self._parser = RecordParser(fields, [record for _, record in first if not isinstance(record, Problem)])
        return before.reads_like(self._parser.habits)

    def _entries(self, rows: Rows) -> Iterator[Entry]:
        read = self._parser.read
        for line, record in rows:
            if isinstance(record, Problem):
                yield Entry(Position(line, 0), None, (record,))
                continue
            sample, faults, split = read(record)
            if faults:
                yield Entry(Position(line, 0), sample, tuple(self._problem(line, fault) for fault in faults), split)
            elif sample is not None:
                yield Entry(Position(line, 0), sample, (), split)

    def _problem(self, line: int, fault: RecordFault) -> Problem:
        repair = fault.repair
        fix = TextFix(repair.title, tuple(self._updated(line, repair.updates)), repair.safe) if repair else None
        return Problem(fault.rule, fault.message, self._locator(line)(fault.keys, fault.part), fix)

    def _record_at(self, line: int) -> Record:
        record = next(self._rows(line))[1]
        assert not isinstance(record, Problem)
        return record

    def layout(self, position: Position, sample: Sample) -> Layout:
        return self._parser.layout(self._record_at(position.line), sample, self._locator(position.line))

    def edits(self, changes: Sequence[Change]) -> list[TextEdit]:
        edits = []
        for (line, _), old, new in changes:
            if new is None:
                edits.append(TextEdit(self.file.whole_lines(line, self._locator(line)(()).end.line + 1), ""))
            else:
                with refusals_at(self.file, line):
                    edits += self._updated(line, self._parser.updates(self._record_at(line), old, new))
        return edits

    def left_behind(self) -> Counter[str]:
        keys, rejected = Counter[str](), 0
        for _, record in self._rows():
            if not isinstance(record, Problem):
                reading = self._parser.read(record)
                if reading.sample is not None:
                    keys.update(self._parser.unused_keys(record, reading))
                rejected += reading.sample is None and not reading.faults
        fields = {f"`{key}` {self.field_noun}": count for key, count in keys.items()}
        return +Counter({"rejected record": rejected, **fields})
