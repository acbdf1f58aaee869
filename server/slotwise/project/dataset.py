"""A loaded corpus: its documents and their shared index."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

from slotwise.corpus.housekeeping import collector_paused
from slotwise.corpus.index import Index
from slotwise.corpus.sample import Sample
from slotwise.errors import SlotwiseError
from slotwise.formats.base import Change, Layout, Part, Problem, Synonym
from slotwise.project.document import Document
from slotwise.project.source import OpenSource, Source
from slotwise.text.file import TextFile
from slotwise.text.ranges import Position, Range, TextEdit, shown_path


class Dataset:
    def __init__(self, sources: Iterable[OpenSource]) -> None:
        self.index = Index()
        with collector_paused():
            self.documents = [Document(opened, self.index, number) for number, opened in enumerate(sources)]
        self.by_path = {path: document for document in self.documents for path in document.source.paths}

    @classmethod
    def load(cls, sources: Iterable[Source]) -> "Dataset":
        """All the sources as one corpus, read from disk."""
        return cls(map(OpenSource, sources))

    @property
    def sources(self) -> list[Source]:
        return [document.source for document in self.documents]

    def file(self, path: Path) -> TextFile:
        return self.by_path[path].file(path)

    def document_of(self, row: int) -> Document:
        return self.documents[self.index.document.item(row)]

    def place(self, row: int) -> tuple[Path, int]:
        """The file and the line, from 0, on which a row's sample starts."""
        return self.document_of(row).source.path, self.index.line.item(row)

    def layout(self, row: int) -> Layout:
        return self.document_of(row).layout(row)

    def locate(self, row: int, part: Part) -> Range:
        return self.document_of(row).locate(row, part)

    def problems(self) -> list[Problem]:
        return [problem for document in self.documents for problem in document.problems()]

    def unreadable(self) -> list[Problem]:
        """The problems that cost a sample."""
        return [problem for document in self.documents for problem in document.problems(only_fatal=True)]

    def first_unreadable(self) -> str | None:
        """The place and the cause of the first problem that cost a sample. Raises it if no sample is left."""
        if not (unreadable := self.unreadable()):
            return None
        (path, start, _), more = unreadable[0].range, len(unreadable) - 1
        message = f"{shown_path(path)}:{start.line + 1}: {unreadable[0].message}"
        message += f" ({more:,} more; `slotwise check` lists them)" * bool(more)
        if not len(self.index):
            raise SlotwiseError(message)
        return message

    def synonyms(self) -> list[Synonym]:
        return [synonym for document in self.documents for synonym in document.reader.synonyms()]

    def edits(self, changes: Mapping[int, Sample | None]) -> list[TextEdit]:
        """The edits that give some rows new samples, or remove them. Nothing is changed yet."""
        by_document: dict[Document, list[Change]] = defaultdict(list)
        for row, new in changes.items():
            if new != (old := self.index.sample(row)):
                document = self.document_of(row)
                by_document[document].append(Change(document.position(row), old, new))
        return [
            edit
            for document, its_changes in by_document.items()
            for edit in document.reader.edits(sorted(its_changes, key=lambda change: change.position))
        ]

    def edit(self, path: Path, start: Position, end: Position, text: str) -> None:
        """Make one edit in memory, as a keystroke does."""
        file = self.file(path)
        self.by_path[path].follow(file, file.replace(start, end, text))

    def set_file(self, new: TextFile) -> None:
        """Give a file new content in memory."""
        self.by_path[new.path].revise(new)
