"""What each kind of file needs to know of a rename: where it applies, and where the old name stays in use."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from slotwise.changing.draft import Draft
from slotwise.changing.renaming import Rename
from slotwise.corpus.arrays import Ints, no_ints
from slotwise.corpus.sample import LabelKind, Sample
from slotwise.errors import SlotwiseError
from slotwise.formats.rasa.mention_edits import further_label_edits, further_labels
from slotwise.loading.dataset import Dataset
from slotwise.loading.discovery import sources_under
from slotwise.loading.document import Document
from slotwise.loading.source import OpenSource, ReadFile, Source
from slotwise.text.ranges import TextEdit, shown_place


@dataclass
class Loaded:
    """A dataset, and what is renamed in it."""

    dataset: Dataset
    change: Rename
    renames_further_labels: bool = False


class MentionSearch:
    def __init__(self, dataset: Dataset, change: Rename, read: ReadFile) -> None:
        self.dataset, self.change, self.read = dataset, change, read
        self.edits: list[TextEdit] = []
        self.notes: list[str] = []  # What is left for the user to do.
        self.further_labels: set[tuple[Path, int]] = set()  # The lines on which an entity's second label is renamed.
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
                self.notes.append(f"This file could not be searched for the old name. {error}")

    def rename_too(self, other: Loaded, names: Iterable[str]) -> None:
        """Rename some of the names in a source that the user did not name."""
        chosen = {name: self.change.names[name] for name in names}
        other.change = Rename.everywhere(other.dataset.index, self.change.kind, chosen)
        changes = other.change.changes()
        # On a copy, only to be sure that the file reads back as it should.
        copies = (OpenSource(source, lambda path: self.read(path).copy()) for source in other.dataset.sources)
        Draft(Dataset(copies)).change(changes)
        self.edits += other.dataset.edits(changes)
        self._start(other)

    def _start(self, loaded: Loaded) -> None:
        change, documents = loaded.change, loaded.dataset.documents
        numbers = set(map(change.index.document_of, change.rows.tolist()))
        # A query cannot choose further labels, so they follow only if all samples do.
        loaded.renames_further_labels = change.kind == "slot" and change.is_everywhere
        for document in filter(_is_rasa, documents) if loaded.renames_further_labels else ():
            if edits := further_label_edits(self.read(document.source.path), change.names):
                numbers.add(document.number)
                self.edits += edits
                self.further_labels.update((edit.range.path, edit.range.start.line) for edit in edits)
        sources = (documents[number].source for number in sorted(numbers))
        self.renamed_sources += [source for source in sources if source.is_editable and source.path.is_file()]


class Usage:
    """How some sources use labels, and which of those uses the rename reaches."""

    def __init__(self, search: MentionSearch, counts: Callable[[Source], bool]) -> None:
        self._search, self._counts = search, counts

    @property
    def is_renamed(self) -> bool:
        return any(map(self._counts, self._search.renamed_sources))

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
                for name in index.name_counts(kind, its_rows).keys() - gone:
                    places.setdefault(name, loaded.dataset.shown_place(index.rows_with(kind, name, its_rows).item(0)))
            for document in filter(_is_rasa, documents) if kind == "slot" else ():
                for name, where in further_labels(self._search.read(document.source.path)):
                    if not (loaded.renames_further_labels and name in renamed):
                        places.setdefault(name, shown_place(where))
        return places

    def samples(self, *, renamed: bool) -> Iterator[Sample]:
        """The samples, as they are now, that have an old name and are renamed, or that keep it."""
        change = self._search.change
        for loaded, _, rows in self._parts():
            index = loaded.dataset.index
            rows = rows[np.isin(rows, Rename.everywhere(index, change.kind, change.names).rows)]
            yield from index.samples(rows[np.isin(rows, loaded.change.rows) == renamed])

    def _parts(self) -> Iterator[tuple[Loaded, list[Document], Ints]]:
        for loaded in self._search.loaded:
            index = loaded.dataset.index
            if documents := [document for document in loaded.dataset.documents if self._counts(document.source)]:
                rows = index.rows()
                yield loaded, documents, rows[index.are_in_documents(rows, (each.number for each in documents))]


def names_in(sample: Sample, kind: LabelKind) -> list[str]:
    return [slot.label for slot in sample.slots] if kind == "slot" else list(sample.intents)


def _is_rasa(document: Document) -> bool:
    return document.source.format.name == "rasa" and document.source.is_editable
