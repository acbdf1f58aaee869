"""Three files whose lines belong together: `seq.in` has the words, `seq.out` their tags, `label` the intents."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from slotwise.corpus.sample import Sample
from slotwise.corpus.tokens import WORD
from slotwise.formats.base import (
    CannotEditError,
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
)
from slotwise.formats.editing import narrowed_edit, refusals_at
from slotwise.formats.joined_intents import join_intents, rejoined, split_intents
from slotwise.formats.tagged import tags as tagging
from slotwise.formats.tagged.places import intent_ranges, plain_layout, respaced, tag_problem
from slotwise.formats.tagged.tags import Scheme, Words, read_tags
from slotwise.text.file import LineChange, TextFile
from slotwise.text.ranges import Position, Range, TextEdit
from slotwise.text.wording import counted

_NAMES = ("seq.in", "seq.out", "label")
# The names that a file of intents may have. Of several, the first is read.
_INTENT_NAMES = (
    "label", "seq.label", "label.txt", "intent", "seq.intent", "intent.txt",
    "labels", "labels.txt", "intents", "intents.txt",
)  # fmt: skip
_NAME = re.compile(rf"(.+?[._-])??(?:{'|'.join(map(re.escape, _NAMES + _INTENT_NAMES))})(\.gz)?")
_PROBED_LINES = 300
_LAST_LINE = 1 << 30


class SeqReader(Reader):
    def __init__(self, files: Sequence[TextFile], fields: Fields) -> None:
        super().__init__(files, fields)
        self._tags = next((file for file in files[1:] if ".out" in file.path.suffixes), None)
        self._labels = next((file for file in files[1:] if file is not self._tags), None)
        self._scheme = tagging.IOB2
        self._drift: int | None = None

    def entries(self) -> Iterator[Entry]:
        self._scheme, self._drift = self._probe(), self._find_drift(0)
        return self._entries_from(0)

    def reread(self, file: TextFile, change: LineChange) -> Reread | None:
        if file is self._tags and change.start < _PROBED_LINES and self._probe() != self._scheme:
            return None
        before = self._drift
        self._drift = self._find_drift(min(before or 0, change.start))
        drifts = [line for line in (before, self._drift) if line is not None]
        if before == self._drift and not change.shift and change.new_end < (before or 0):
            drifts.clear()  # The edit is well above where the files part, and leaves that as it was.
        if drifts or (change.shift and len(self.files) > 1):  # All later lines pair up anew.
            start = min([change.start, *drifts])
            return Reread(start, _LAST_LINE, list(self._entries_from(start)))
        return Reread(change.start, change.old_end, list(self._entries(change.start, change.new_end)))

    def _probe(self) -> Scheme:
        return tagging.scheme_of(map(str.split, self._tags.lines[:_PROBED_LINES] if self._tags else ()))

    def _find_drift(self, agreed: int) -> int | None:
        """If the files differ in length, the first line that may have another's labels. None before `agreed` has."""
        if min(file.line_count for file in self.files) >= max(map(_used_lines, self.files)):
            return None
        if self._tags is None or _used_lines(self._tags) == _used_lines(self.file):
            return 0  # Nothing shows where `label` has a line too many or too few.
        texts, tags, end = self.file.lines, self._tags.lines, min(map(_used_lines, self.files))
        return next((at for at in range(agreed, end) if len(texts[at].split()) != len(tags[at].split())), end)

    def _entries_from(self, start: int) -> Iterator[Entry]:
        if self._drift is None:
            yield from self._entries(start, max(map(_used_lines, self.files)))
            return
        yield from self._entries(start, self._drift)
        lengths = ", ".join(f"`{file.path.name}` has {counted(_used_lines(file), 'line')}" for file in self.files)
        message = f"{lengths}. The files must have the same number of lines. Nothing is read from here on."
        where = self.file.line_range(min(self._drift, len(self.file.lines) - 1))
        yield Entry(Position(self._drift, 0), None, (Problem("tag-count", message, where),))

    def _entries(self, start: int, end: int) -> Iterator[Entry]:
        columns = (_lines(file, start, end) for file in (self.file, self._tags, self._labels))
        for line, (text, written_tags, label) in enumerate(zip(*columns, strict=True), start):
            words, tags, intents = text.split(), written_tags.split(), split_intents(label)
            if self._tags and len(words) != len(tags):
                yield Entry(Position(line, 0), None, (self._miscounted(self._tags, line, len(words), tags),))
            elif words or intents:
                spans, faults = read_tags(tags, self._scheme)
                joined = Words.joined(words)
                sample = None if spans is None else Sample(joined.text, intents, joined.slots(spans))
                problems = [tag_problem(fault, _word_ranges(self._tags, line)[fault.word]) for fault in faults]
                yield Entry(Position(line, 0), sample, tuple(problems))

    def _miscounted(self, file: TextFile, line: int, words: int, tags: list[str]) -> Problem:
        message, title, wanted = tagging.count_fault(words, tags)
        written = file.lines[line]
        fix = TextFix(
            title, tuple(narrowed_edit(file.path, line, 0, written, respaced(written, wanted))), is_guess=True
        )
        return Problem("tag-count", message, file.line_range(line), fix if wanted else None)

    def layout(self, position: Position, sample: Sample) -> Layout:
        line = position.line
        places, tags = _word_ranges(self.file, line), _word_ranges(self._tags, line)
        whole = places[0]._replace(end=places[-1].end) if places else self.file.line_range(line)
        intents = intent_ranges(self._labels.path, position, self._labels.lines[line]) if self._labels else []
        return plain_layout(whole, sample, Words.joined(sample.text.split()), places, tags)._replace(intents=intents)

    def edits(self, changes: Sequence[Change]) -> list[TextEdit]:
        edits = []
        for (line, _), old, new in changes:
            if new is None:
                edits += [TextEdit(file.whole_lines(line, line + 1), "") for file in self.files]
                continue
            with refusals_at(self.file, line):
                for file, text in self._rewritten(line, old, new):
                    # A last line that is empty exists only if it has a line end.
                    ending = file.newline if not text and not file.line_ends[line] and file.lines[line] else ""
                    edits += narrowed_edit(file.path, line, 0, file.lines[line], text + ending)
        return edits

    def _rewritten(self, line: int, old: Sample, new: Sample) -> Iterator[tuple[TextFile, str]]:
        if (new.slots and not self._tags) or (new.intents and not self._labels):
            raise CannotEditError(f"there is no `{'seq.out' if new.slots and not self._tags else 'label'}` file")
        if not (new.text or new.intents):
            raise CannotEditError("an empty line is no sample")
        old_words = Words.joined(old.text.split())
        old_tags = self._tags.lines[line].split() if self._tags else ["O"] * len(old_words.words)
        words, tags = tagging.retagged(old_words, old_tags, new, self._scheme)
        tagging.require_spaced(words, new.text)
        tagging.require_unspaced(tags)
        yield self.file, respaced(self.file.lines[line], words)
        if self._tags:
            yield self._tags, respaced(self._tags.lines[line], tags)
        if self._labels:
            yield self._labels, rejoined(self._labels.lines[line], new.intents)


def _lines(file: TextFile | None, start: int, end: int) -> list[str]:
    lines = file.lines[start:end] if file else []
    return lines + [""] * (end - start - len(lines))


def _used_lines(file: TextFile) -> int:
    """How many lines there are before the blank ones at the end."""
    return len(file.lines) - next((at for at, line in enumerate(reversed(file.lines)) if line.strip()), len(file.lines))


def _word_ranges(file: TextFile | None, line: int) -> list[Range]:
    return [Range.on_line(file.path, line, *word.span()) for word in WORD.finditer(file.lines[line])] if file else []


def _siblings(path: Path, names: Sequence[str] = _NAMES) -> list[Path]:
    """The paths of the files with these names, from any one of them. They may share a stem, as in `train.seq.in`."""
    found = _NAME.fullmatch(path.name)
    stem, packed = found.groups("") if found else ("", "")
    return [path.with_name(stem + name + packed) for name in names]


def _files(path: Path) -> tuple[Path, ...]:
    texts, tags, labels = _siblings(path)
    if not texts.is_file():
        return texts, tags, labels
    labels = next(filter(Path.is_file, _siblings(path, _INTENT_NAMES)), labels)
    return tuple(filter(Path.is_file, (texts, tags, labels)))


def _recognise(path: Path, _head: str, _fields: Fields) -> Match:
    if not _NAME.fullmatch(path.name) or path not in (*_siblings(path), *_files(path)):
        return Match.NO
    return Match.CERTAIN if _siblings(path)[0].is_file() else Match.POSSIBLE


def _fit(sample: Sample) -> Sample | None:
    fitted = tagging.fit_to_words(sample)
    return fitted if fitted.text or fitted.intents else None


def _write(samples: Sequence[Sample], path: Path) -> dict[Path, str]:
    texts, tags, labels = _siblings(path if _NAME.fullmatch(path.name) and not path.is_dir() else path / _NAMES[0])
    tag_rows = (tagging.write_tags(spans, len(words)) for words, spans in map(tagging.tagged, samples))
    return {
        texts: "".join(sample.text + "\n" for sample in samples),
        tags: "".join(" ".join(row) + "\n" for row in tag_rows),
        labels: "".join(join_intents(sample.intents) + "\n" for sample in samples),
    }


FORMAT = Format(
    "seq",
    "A folder of seq.in, seq.out and label",
    ("", ".in", ".out", ".label", ".intent", ".labels", ".intents", ".txt"),
    _recognise,
    SeqReader,
    Writer(_write, _fit, ("",)),
    _files,
)
