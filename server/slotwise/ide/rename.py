"""Rename a slot label or an intent in all of a corpus's files. A name that exists is merged with."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from slotwise.corpus.sample import LabelKind
from slotwise.ide.live import LiveCorpus
from slotwise.project.references import references
from slotwise.project.renaming import Rename
from slotwise.text.file import TextFile
from slotwise.text.ranges import TextEdit

_BATCH = 100


@dataclass(frozen=True)
class Renaming:
    corpus: LiveCorpus
    kind: LabelKind
    old: str
    new: str
    shown_file: Callable[[Path], TextFile | None] = lambda _: None  # What the editor has in place of a file.
    notes: list[str] = field(default_factory=list)  # After `edits`, what is left for the user to do.

    @property
    def merges(self) -> bool:
        return self.new != self.old and self.new in self.corpus.counts(self.kind)

    @property
    def summary(self) -> str:
        if self.merges:
            return f"Merged the {self.kind} `{self.old}` into `{self.new}`, which already existed."
        return f"Renamed the {self.kind} `{self.old}` to `{self.new}`."

    def edits(self) -> Iterator[list[TextEdit]]:
        change = Rename.of(self.corpus.index, self.kind, self.old, self.new)
        # A heading is only renamed if all the samples under it change at once.
        is_heading = self.kind == "intent" and any(source.format.reader.has_headings for source in self.corpus.sources)
        size = max(len(change.rows) * is_heading, _BATCH)
        for first in range(0, len(change.rows), size):
            yield self.corpus.edits_for(change.changes(change.rows[first : first + size]))
        found = references(self.corpus.dataset, change, self._file)
        self.notes[:] = found.notes
        if found.edits:
            yield found.edits

    def _file(self, path: Path) -> TextFile:
        dataset = self.corpus.dataset
        return dataset.file(path) if path in dataset.by_path else self.shown_file(path) or TextFile.read(path)
