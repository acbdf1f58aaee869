"""What is under the cursor: a sample, and in it a name, a slot or some words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from slotwise.corpus.sample import LabelKind, Sample, Slot
from slotwise.corpus.tokens import Token, fold, sample_tokens
from slotwise.formats.base import Layout
from slotwise.ide.live import LiveCorpus
from slotwise.ide.workspace import QUERIES, Workspace
from slotwise.query.occurrences import Occurrences, occurrences
from slotwise.syntax.grammars import unescape
from slotwise.syntax.highlighting import query_pieces
from slotwise.text.ranges import Position, Range


class WrittenName(NamedTuple):
    """A slot label or an intent as a corpus spells it, and one place where it is written."""

    corpus: LiveCorpus
    kind: LabelKind
    text: str
    range: Range


class CharSpan(NamedTuple):
    """A range of a sample's text."""

    start: int
    end: int


@dataclass(frozen=True)
class LocatedSample:
    """A sample, and where its parts stand."""

    corpus: LiveCorpus
    row: int

    @cached_property
    def sample(self) -> Sample:
        return self.corpus.index.sample(self.row)

    @cached_property
    def layout(self) -> Layout:
        return self.corpus.dataset.layout(self.row)

    @cached_property
    def tokens(self) -> Sequence[Token]:
        return sample_tokens(self.sample)

    def names(self) -> Iterator[WrittenName]:
        whole = self.layout.whole
        for slot, places in zip(self.sample.slots, self.layout.labels, strict=True):
            yield from (WrittenName(self.corpus, "slot", slot.label, where) for where in places)
        for intent, where in zip(self.sample.intents, self.layout.intents, strict=False):
            if where != whole:  # An intent that a file's name gives is written nowhere.
                yield WrittenName(self.corpus, "intent", intent, where)

    def holds(self, path: Path, position: Position) -> bool:
        places = (self.layout.whole, *(name.range for name in self.names()))
        return any(where.contains(path, position) for where in places)

    def slot_at(self, path: Path, position: Position) -> Slot | None:
        places = zip(self.sample.slots, self.layout.slots, self.layout.labels, strict=True)
        found = [slot for slot, whole, labels in places if any(r.contains(path, position) for r in (whole, *labels))]
        return found[-1] if found else None

    def slot_over(self, span: CharSpan) -> Slot | None:
        """The slot that has exactly these words."""
        return next((slot for slot in self.sample.slots if (slot.start, slot.end) == span), None)

    def occurrences(self, span: CharSpan) -> Occurrences:
        return occurrences(self.corpus.index, self.row, *span)

    def selected(self, selection: Range) -> CharSpan | None:
        """The whole tokens in a selection. A bare cursor selects its slot, or else its word."""
        path, start, end = selection
        if start == end and (slot := self.slot_at(path, start)):
            return CharSpan(slot.start, slot.end)
        if path != self.layout.whole.path:
            return None
        places = [(token, self.layout.text(token.start, token.end)) for token in self.tokens]
        if start == end:
            chosen = [token for token, where in places if where.contains(path, start)][-1:]
        else:
            chosen = [token for token, where in places if where.start < end and where.end > start]
        return CharSpan(chosen[0].start, chosen[-1].end) if chosen else None


def sample_at(workspace: Workspace, path: Path, position: Position) -> LocatedSample | None:
    corpus = workspace.by_path.get(path)
    if corpus is None:
        return None
    near = [LocatedSample(corpus, row) for row in corpus.dataset.by_path[path].rows_around(position)]
    on_line = (located for located in near if corpus.index.line_of(located.row) == position.line)
    return next((located for located in near if located.holds(path, position)), None) or next(on_line, None)


def rows_in(workspace: Workspace, selection: Range) -> list[int]:
    """The rows of the samples that a selection reaches into."""
    path, start, end = selection
    corpus = workspace.by_path.get(path)
    if corpus is None:
        return []
    document, first = corpus.dataset.by_path[path], sample_at(workspace, path, start)
    rows = document.rows_from(start, end).tolist()
    return list(dict.fromkeys([first.row, *rows] if first else rows))


def name_at(workspace: Workspace, path: Path, position: Position) -> WrittenName | None:
    if workspace.language(path) == QUERIES:
        return _name_in_query(workspace, path, position)
    located = sample_at(workspace, path, position)
    return next((name for name in located.names() if name.range.contains(path, position)), None) if located else None


def _name_in_query(workspace: Workspace, path: Path, position: Position) -> WrittenName | None:
    line = workspace.buffers[path].file.lines[position.line]
    for role, start, end in query_pieces(line):
        if role in ("label", "intent") and start <= position.column <= end:
            kind: LabelKind = "slot" if role == "label" else "intent"
            typed = fold(unescape(line[start:end].strip('"“”')))
            where = Range.on_line(path, position.line, start, end)
            known = ((corpus, name) for corpus in workspace.searched(path) for name in corpus.counts(kind))
            return next((WrittenName(corpus, kind, name, where) for corpus, name in known if fold(name) == typed), None)
    return None
