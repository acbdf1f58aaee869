"""A corpus that stays loaded while it is edited."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from slotwise.corpus.index import Index
from slotwise.corpus.sample import LabelKind, Sample
from slotwise.formats.base import CannotEditError
from slotwise.ide.model_state import ModelState
from slotwise.lint.linter import Linter, Results
from slotwise.loading.dataset import Dataset
from slotwise.settings.file import SettingsFile
from slotwise.text.file import TextFile
from slotwise.text.ranges import Position, shown_path

_TOLERATED_RETIRED = 5_000


class LiveCorpus:
    def __init__(self, name: str, dataset: Dataset, linter: Linter) -> None:
        self.name, self.dataset, self.linter = name, dataset, linter
        self.sources = tuple(document.source for document in dataset.documents)
        self.buffered: set[Path] = set()  # The files whose content came from the editor and not from disk.
        self.model = ModelState()
        self._results: Results | None = None
        self._counts: dict[LabelKind, dict[str, int]] = {}

    @property
    def index(self) -> Index:
        return self.dataset.index

    @property
    def settings(self) -> SettingsFile:
        return self.sources[0].settings.values

    @property
    def id(self) -> str:
        return self.sources[0].path.as_posix()

    @property
    def is_worn(self) -> bool:
        """Whether edits have left so many dead rows that it should be loaded afresh."""
        return len(self.index.retired) > _TOLERATED_RETIRED + len(self.index) // 4

    def results(self) -> Results:
        if self._results is None:
            self._results = self.linter.run()
        return self._results

    def counts(self, kind: LabelKind) -> dict[str, int]:
        """The spans of each slot label, or the samples of each intent, largest first."""
        if kind not in self._counts:
            counts = self.index.name_counts(kind)
            self._counts[kind] = dict(sorted(counts.items(), key=lambda pair: (-pair[1], pair[0])))
        return self._counts[kind]

    def require_editable(self, rows: Iterable[int]) -> None:
        for document in set(map(self.dataset.document_of, rows)):
            if not document.source.is_editable:
                name = shown_path(document.source.path)
                raise CannotEditError(f"{name} is read-only. Make a copy to edit with `slotwise convert`.")

    def can_change(self, row: int, sample: Sample | None) -> bool:
        """Whether it is a change, and one that the row's format can write. This is quick, and reads nothing back."""
        try:
            self.require_editable([row])
            return bool(self.dataset.edits({row: sample}))
        except CannotEditError:
            return False

    def edit(self, path: Path, start: Position, end: Position, text: str) -> None:
        self.dataset.edit(path, start, end, text)
        self.forget()

    def set_file(self, new: TextFile) -> None:
        if not self.dataset.file(new.path).share_lines(new):
            self.dataset.set_file(new)
            self.forget()

    @contextmanager
    def trying(self, path: Path, at: Position, text: str) -> Iterator[None]:
        """For the length of the block, the corpus is as if some text had been typed within one line."""
        self.dataset.edit(path, at, at, text)
        try:
            yield
        finally:
            self.dataset.edit(path, at, Position(at.line, at.column + len(text)), "")
            self.forget()

    def forget(self) -> None:
        """Drop what was worked out from the samples as they were."""
        self._results = None
        self._counts.clear()
