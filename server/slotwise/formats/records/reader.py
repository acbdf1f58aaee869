"""What readers of files of records share. They say where records stand and how to rewrite one."""

from abc import abstractmethod
from collections import deque
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from itertools import islice, takewhile

from slotwise.corpus.sample import Sample
from slotwise.formats.base import Change, Entry, Fields, Layout, Leftovers, Problem, Reader, TextFix, error_entry
from slotwise.formats.editing import refusals_at
from slotwise.formats.records.parser import RecordParser
from slotwise.formats.records.parts import Keys, Locate, RecordFault, Updates
from slotwise.formats.records.shape import Record
from slotwise.text.file import TextFile
from slotwise.text.ranges import Position, Range, TextEdit

PROBED_LINES = 100

Rows = Iterator[tuple[int, Record | Problem]]  # Each record with its first line, or why it cannot be parsed.


class RecordReader(Reader):
    is_table = False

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

    def _learn_conventions(self, fields: Fields) -> bool:
        """Look at the first records again. Says whether the others still read as they did."""
        first = takewhile(lambda row: row[0] < PROBED_LINES, islice(self._rows(), PROBED_LINES))
        before, records = self._parser, [record for _, record in first if not isinstance(record, Problem)]
        self._parser = RecordParser(fields, records, is_table=self.is_table)
        return (
            before.conventions.reads_like(self._parser.conventions) and not self._parser.refusal and not before.refusal
        )

    def _all_entries(self, rows: Rows) -> Iterator[Entry]:
        """The entries of the whole file. Its leftovers are noted on the way, which spares a second pass."""
        leftovers = Leftovers()
        yield from self._entries(rows, leftovers)
        self.leftovers = leftovers

    def _entries(self, rows: Rows, leftovers: Leftovers | None = None) -> Iterator[Entry]:
        vars(self).pop("leftovers", None)  # The file may have changed since they were found.
        if self._parser.refusal:
            line = next(self._rows())[0]
            yield error_entry(self._parser.refusal, self.file.line_range(line))
            return
        read = self._parser.read
        for line, record in rows:
            if isinstance(record, Problem):
                yield Entry(Position(line, 0), None, (record,))
                continue
            reading = sample, faults, split, scope = read(record)
            if leftovers is not None:
                self._parser.note_leftovers(record, reading, leftovers, partial(self._place, line))
            if faults or sample:
                problems = tuple(self._problem(line, fault) for fault in faults) if faults else ()
                yield Entry(Position(line, 0), sample, problems, split, False, scope)

    def _problem(self, line: int, fault: RecordFault) -> Problem:
        fix = None
        if repair := fault.repair:
            fix = TextFix(repair.title, tuple(self._updated(line, repair.updates)), repair.safe, repair.is_guess)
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

    @cached_property
    def leftovers(self) -> Leftovers:
        leftovers = Leftovers()
        deque(self._entries(self._rows(), leftovers), maxlen=0)
        return leftovers

    def _place(self, line: int, keys: Keys) -> Range:
        return self._locator(line)(keys)
