"""The one-line format: `please transfer { AMOUNT 40 bucks } -> transfer`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from slotwise.corpus.sample import Sample
from slotwise.formats.base import (
    Change,
    Entry,
    Fields,
    Format,
    Layout,
    Match,
    Problem,
    Reader,
    Reread,
    TextFix,
    Writer,
    error_entry,
)
from slotwise.formats.editing import narrowed_edit, text_locator
from slotwise.syntax.grammars import SPACES
from slotwise.syntax.line import Fault, line_columns, parse_lines
from slotwise.syntax.printer import COMMENT_HASH, print_line, reprint_line
from slotwise.text.file import ALL_LINES, LineChange, TextFile, split_lines
from slotwise.text.ranges import Position, Range, TextEdit
from slotwise.text.wording import shortened


class NluReader(Reader):
    def entries(self) -> Iterator[Entry]:
        return self._entries(0, self.file.lines)

    def reread(self, file: TextFile, change: LineChange) -> Reread:
        entries = self._entries(change.start, file.lines[change.start : change.new_end])
        return Reread(change.start, change.old_end, list(entries))

    def _entries(self, first: int, lines: Sequence[str]) -> Iterator[Entry]:
        for number, parsed in parse_lines(lines):
            position = Position(first + number, 0)
            if isinstance(parsed, Fault):
                where = Range.on_line(self.file.path, position.line, parsed.start, parsed.end)
                yield error_entry(parsed.message, where, position)
            elif parsed.intents and "#" in lines[number]:
                yield Entry(position, parsed, tuple(self._trailing_comment(position.line)))
            else:
                yield Entry(position, parsed)

    def _trailing_comment(self, number: int) -> Iterator[Problem]:
        path, line = self.file.path, self.file.lines[number]
        columns = line_columns(line)
        kept = columns.body[1]
        for start, end in columns.intents:
            if found := COMMENT_HASH.search(line[start:end]):
                at = start + found.start()
                kept = len(line[:at].rstrip(SPACES)) if at > start else kept
                lines = f"# {line[at + 1 :].lstrip(SPACES)}".rstrip(SPACES) + self.file.newline + line[:kept]
                fix = TextFix("Move the comment to a line of its own", (TextEdit(self.file.line_range(number), lines),))
                message = (
                    f"A comment needs a line of its own. Here it is read as part of the intent"
                    f" `{shortened(line[start:end], 60)}`. If the `#` belongs to the name, write `\\#`."
                )
                yield Problem("misread-markup", message, Range.on_line(path, number, at, len(line)), fix)
                return
            kept = end

    def layout(self, position: Position, sample: Sample) -> Layout:
        path, line = self.file.path, position.line
        columns = line_columns(self.file.lines[line])
        return Layout(
            Range.on_line(path, line, *columns.whole),
            text_locator(path, line, columns.starts, columns.ends, columns.whole[0]),
            [Range.on_line(path, line, *slot.whole) for slot in columns.slots],
            [[Range.on_line(path, line, *slot.label)] for slot in columns.slots],
            [Range.on_line(path, line, *intent) for intent in columns.intents],
        )

    def edits(self, changes: Sequence[Change]) -> list[TextEdit]:
        edits = []
        for (line, _), old, new in changes:
            if new is None:
                edits.append(TextEdit(self.file.whole_lines(line, line + 1), ""))
            else:
                edits += self._rewritten(line, reprint_line(self.file.lines[line], old, new))
        return edits

    def formatting(self, lines: range = ALL_LINES) -> list[TextEdit]:
        entries = self._entries(lines.start, self.file.lines[lines.start : lines.stop])
        samples = ((line, sample) for (line, _), sample, faults, *_ in entries if sample and not faults)
        return [edit for line, sample in samples for edit in self._rewritten(line, print_line(sample))]

    def _rewritten(self, line: int, text: str) -> list[TextEdit]:
        return narrowed_edit(self.file.path, line, 0, self.file.lines[line], text)

    def left_behind(self) -> Counter[str]:
        hashed = [line for line in self.file.lines if line.startswith("#")]
        return +Counter(comment=len(hashed) - sum(1 for _ in parse_lines(hashed)))


def _recognise(path: Path, head: str, _fields: Fields) -> Match:
    if ".nlu" in map(str.lower, path.suffixes[-2:]):
        return Match.CERTAIN
    # Any text file parses, so in a `.txt` file most lines must have a slot or an intent.
    parsed = [line for _, line in parse_lines(split_lines(head)[:200])]
    annotated = sum(isinstance(line, Sample) and bool(line.slots or line.intents) for line in parsed)
    return Match.LIKELY if annotated > max(4, 0.8 * len(parsed)) else Match.POSSIBLE if annotated else Match.NO


def _write(samples: Sequence[Sample], path: Path) -> dict[Path, str]:
    return {path: "".join(print_line(sample) + "\n" for sample in samples)}


FORMAT = Format("nlu", "One sample on each line", (".nlu", ".txt"), _recognise, NluReader, Writer(_write))
