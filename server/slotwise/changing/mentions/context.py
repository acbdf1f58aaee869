"""What each kind of file needs to know of a rename: where it applies, and where the old name stays in use."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from slotwise.changing.draft import Draft
from slotwise.changing.renaming import Rename
from slotwise.corpus.arrays import Ints, no_ints
from slotwise.corpus.sample import LabelKind, Sample
from slotwise.errors import SlotwiseError
from slotwise.formats.rasa.further_labels import further_label_edits, further_labels
from slotwise.loading.dataset import Dataset
from slotwise.loading.discovery import sources_under
from slotwise.loading.document import Document
from slotwise.loading.source import OpenSource, ReadFile, Source
from slotwise.text.ranges import TextEdit, shown_path


@dataclass
class References:
    """What a rename changes besides the samples that it was asked for, and what is left for the user to do."""

    edits: list[TextEdit] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    further_labels: set[tuple[Path, int]] = field(default_factory=set)  # The lines on which one is renamed.
    is_complete: bool = True  # False if a line that could not be read may hold the old name.


@dataclass
class Loaded:
    """A dataset, and what is renamed in it."""

    dataset: Dataset
    change: Rename
    renames_further_labels: bool = False


class Context:
    def __init__(self, dataset: Dataset, change: Rename, read: ReadFile) -> None:
        self.dataset, self.change, self.read = dataset, change, read
        self.found = References()
        self.loaded = [Loaded(dataset, change)]  # Then each other source that was looked at.
        self.renamed_sources: list[Source] = []  # Only those that can be saved, as other files follow those.
        self._seen = {path.resolve() for path in dataset.by_path}
        self._listed: dict[Path, list[Source]] = {}
        names = (name.partition("/")[0] for pair in change.names.items() for name in pair)
        # JSON may spell any name with escapes.
        self._may_matter = re.compile("|".join([*map(re.escape, names), r"\\u"]), re.IGNORECASE)
        self._start(self.loaded[0])

    @property
    def renamed_datasets(self) -> list[Dataset]:
        return [each.dataset for each in self.loaded if each.dataset is self.dataset or len(each.change.rows)]

    def usage(self, folder: Path | None, counts: Callable[[Source], bool] = lambda _: True) -> "Usage":
        """The labels in those sources that count, among the ones under a folder, or else among those loaded."""
        self.load(filter(counts, self.sources_under(folder) if folder else ()))
        return Usage(self, lambda source: (not folder or source.path.is_relative_to(folder)) and counts(source))

    def sources_under(self, folder: Path) -> list[Source]:
        if folder not in self._listed:
            self._listed[folder] = sources_under(folder)
        return self._listed[folder]

    def load(self, sources: Iterable[Source]) -> None:
        """Take in other sources, if they may have one of the names."""
        for source in sources:
            if source.path.resolve() in self._seen:
                continue
            self._seen.add(source.path.resolve())
            try:
                if any(self._may_matter.search(f"{path}\n{self.read(path).text}") for path in source.paths):
                    dataset = Dataset([OpenSource(source, self.read)])
                    self.loaded.append(Loaded(dataset, replace(self.change, index=dataset.index, rows=no_ints())))
            except SlotwiseError as error:
                self.found.notes.append(f"This file could not be searched for the old name. {error}")

    def rename_too(self, other: Loaded, names: Iterable[str]) -> None:
        """Rename some of the names in a source that the user did not name."""
        chosen = {name: self.change.names[name] for name in names}
        other.change = Rename.everywhere(other.dataset.index, self.change.kind, chosen)
        changes = other.change.changes()
        # On a copy, only to be sure that the file reads back as it should.
        copies = (OpenSource(source, lambda path: self.read(path).copy()) for source in other.dataset.sources)
        Draft(Dataset(copies)).change(changes)
        self.found.edits += other.dataset.edits(changes)
        self._start(other)

    def _start(self, loaded: Loaded) -> None:
        change, documents = loaded.change, loaded.dataset.documents
        numbers = set(change.index.by_row.document[change.rows].tolist())
        # A query cannot choose further labels, so they follow only if all samples do.
        loaded.renames_further_labels = change.kind == "slot" and change.is_everywhere
        for document in filter(_is_rasa, documents) if loaded.renames_further_labels else ():
            if edits := further_label_edits(self.read(document.source.path), change.names):
                numbers.add(document.number)
                self.found.edits += edits
                self.found.further_labels.update((edit.range.path, edit.range.start.line) for edit in edits)
        sources = (documents[number].source for number in sorted(numbers))
        self.renamed_sources += [source for source in sources if source.is_editable and source.path.is_file()]


class Usage:
    """How some sources use labels, and which of those uses the rename reaches."""

    def __init__(self, context: Context, counts: Callable[[Source], bool]) -> None:
        self._context, self._counts = context, counts

    @property
    def is_renamed(self) -> bool:
        return any(map(self._counts, self._context.renamed_sources))

    def names_left(self, kind: LabelKind) -> dict[str, str]:
        """The names that stay in use, each with a place. Only those like the old and new names are sure to be here."""
        places: dict[str, str] = {}
        for loaded, documents, rows in self._parts():
            change, index = loaded.change, loaded.dataset.index
            renamed = change.names if kind == change.kind else {}
            # A renamed row keeps its other names.
            for its_rows, gone in (
                (rows[~np.isin(rows, change.rows)], {}),
                (rows[np.isin(rows, change.rows)], renamed),
            ):
                if kind == "slot":
                    slots = index.slots_of(its_rows)
                    its_rows = index.by_slot.row[slots[np.unique(index.by_slot.label[slots], return_index=True)[1]]]
                else:
                    its_rows = its_rows[np.unique(index.by_row.intent_set[its_rows], return_index=True)[1]]
                for row in its_rows.tolist():
                    for name in set(names_in(index.sample(row), kind)).difference(gone):
                        places.setdefault(name, _place(*loaded.dataset.place(row)))
            for document in filter(_is_rasa, documents) if kind == "slot" else ():
                for name, where in further_labels(self._context.read(document.source.path)):
                    if not (loaded.renames_further_labels and name in renamed):
                        places.setdefault(name, _place(where.path, where.start.line))
        return places

    def samples(self, *, renamed: bool) -> Iterator[Sample]:
        """The samples, as they are now, that have an old name and are renamed, or that keep it."""
        change = self._context.change
        for loaded, _, rows in self._parts():
            index = loaded.dataset.index
            rows = rows[np.isin(rows, Rename.everywhere(index, change.kind, change.names).rows)]
            yield from index.samples(rows[np.isin(rows, loaded.change.rows) == renamed])

    def _parts(self) -> Iterator[tuple[Loaded, list[Document], Ints]]:
        for loaded in self._context.loaded:
            index = loaded.dataset.index
            if documents := [document for document in loaded.dataset.documents if self._counts(document.source)]:
                yield loaded, documents, index.rows(np.isin(index.by_row.document, [each.number for each in documents]))


def names_in(sample: Sample, kind: LabelKind) -> list[str]:
    return [slot.label for slot in sample.slots] if kind == "slot" else list(sample.intents)


def _is_rasa(document: Document) -> bool:
    return document.source.format.name == "rasa" and document.source.is_editable


def _place(path: Path, line: int) -> str:
    return f"{shown_path(path)}:{line + 1}"
