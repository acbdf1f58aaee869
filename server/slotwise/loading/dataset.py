"""A loaded corpus: its documents and their shared index."""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from slotwise.corpus.index import Index
from slotwise.corpus.large import collector_paused
from slotwise.corpus.sample import Sample
from slotwise.errors import SlotwiseError
from slotwise.formats.base import Change, Layout, Part, Problem, Synonym
from slotwise.formats.merge_conflict import ConflictReader
from slotwise.loading.document import Document
from slotwise.loading.languages import assign_languages
from slotwise.loading.skipped import Importance, Skipped
from slotwise.loading.source import Inputs, OpenSource, ReadFile, Source
from slotwise.settings.file import Settings, settings_for
from slotwise.text.file import TextFile
from slotwise.text.ranges import Position, Range, TextEdit, shown_path, shown_place


class Dataset:
    def __init__(
        self, sources: Iterable[OpenSource], skipped: Sequence[Skipped] = (), restored: Sequence[Path] = ()
    ) -> None:
        self.index, self.skipped, self.restored = Index(), skipped, restored
        with collector_paused():
            assign_languages(sources := list(sources))
            self.documents = [Document(opened, self.index, number) for number, opened in enumerate(sources)]
        self.by_path = {path: document for document in self.documents for path in document.source.paths}

    @classmethod
    def load(cls, inputs: Inputs, read: ReadFile = TextFile.read) -> "Dataset":
        """All the sources as one corpus."""
        return cls((OpenSource(source, read) for source in inputs.sources), inputs.skipped, inputs.restored)

    @cached_property
    def settings(self) -> Settings:
        """If its files come from projects with settings of their own, these are those of the folder above them all."""
        own = {source.settings.path: source.settings for source in self.sources}
        if len(own) > 1:
            return settings_for(Path(os.path.commonpath([source.path for source in self.sources])))
        return next(iter(own.values()), Settings())

    @property
    def sources(self) -> list[Source]:
        return [document.source for document in self.documents]

    def file(self, path: Path) -> TextFile:
        return self.by_path[path].file(path)

    def document_of(self, row: int) -> Document:
        return self.documents[self.index.document_of(row)]

    def place(self, row: int) -> tuple[Path, int]:
        """The file and the line, from 0, on which a row's sample starts."""
        return self.document_of(row).source.path, self.index.line_of(row)

    def shown_place(self, row: int) -> str:
        path, line = self.place(row)
        return f"{shown_path(path)}:{line + 1}"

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
        message = f"{shown_place(unreadable[0].range)}: {unreadable[0].message}"
        if more := len(unreadable) - 1:
            message += f" ({more:,} more; `slotwise check` lists them)"
        if not len(self.index):
            raise SlotwiseError(message)
        return message

    def require_all_open(self) -> None:
        """Call it before writing. A change or a copy would miss what stands in a place that could not be opened."""
        for skipped in self.skipped:
            if skipped.importance is Importance.UNREADABLE:
                raise SlotwiseError(f"{skipped} Nothing was written. Correct that, or list it under `exclude`.")
        for document in self.documents:
            if isinstance(document.reader, ConflictReader):
                problem = document.reader.problem
                raise SlotwiseError(f"{shown_place(problem.range)}: {problem.message} Nothing was written.")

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
