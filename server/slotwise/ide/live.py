"""A corpus that stays loaded while it is edited, and its tagger."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeAlias

from cachetools import LRUCache

from slotwise.corpus.index import Index
from slotwise.corpus.sample import LabelKind, Sample
from slotwise.formats.base import CannotEditError
from slotwise.lint.linter import Linter, Results
from slotwise.loading.dataset import Dataset
from slotwise.model.suggestion import Suggestion
from slotwise.settings.file import SettingsFile
from slotwise.text.file import TextFile
from slotwise.text.ranges import Position, shown_path

if TYPE_CHECKING:  # It brings in SciPy, which the first diagnostics need not wait for.
    from slotwise.model.trained import TrainedModel

Stage: TypeAlias = Literal["off", "too-small", "training", "ready", "failed"]

_MOST_REMEMBERED = 5_000
_TOLERATED_RETIRED = 5_000


@dataclass(eq=False)
class ModelState:
    stage: Stage = "off"
    message: str = ""
    tagger: "TrainedModel | None" = None
    _guesses: LRUCache[Sample, Suggestion] = field(default_factory=lambda: LRUCache(_MOST_REMEMBERED))

    def guesses(self, samples: Sequence[Sample]) -> list[Suggestion]:
        """Editors ask about all the lines in view after each keystroke, so answers are kept."""
        assert self.tagger
        new = [sample for sample in samples if self._guesses.get(sample) is None]
        self._guesses.update(zip(new, self.tagger.predict(new), strict=True))
        return [replace(self._guesses[sample], given=sample) for sample in samples]  # Equal samples may differ in id.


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
    def needs_rebuilding(self) -> bool:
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
                raise CannotEditError(f"{name} is read-only. Use `slotwise convert` to make a copy that you can edit.")

    def can_change(self, row: int, sample: Sample | None) -> bool:
        """Whether it is a change, and one that the row's format can write. This is quick, and reads nothing back."""
        try:
            self.require_editable([row])
            return bool(self.dataset.edits({row: sample}))
        except CannotEditError:
            return False

    def edit(self, path: Path, start: Position, end: Position, text: str) -> None:
        self.dataset.edit(path, start, end, text)
        self.invalidate()

    def set_file(self, new: TextFile) -> None:
        if not self.dataset.file(new.path).share_lines(new):
            self.dataset.set_file(new)
            self.invalidate()

    @contextmanager
    def trying(self, path: Path, at: Position, text: str) -> Iterator[None]:
        """For the length of the block, the corpus is as if some text had been typed within one line."""
        self.dataset.edit(path, at, at, text)
        try:
            yield
        finally:
            self.dataset.edit(path, at, Position(at.line, at.column + len(text)), "")
            self.invalidate()

    def invalidate(self) -> None:
        """Drop what was worked out from the samples as they were."""
        self._results = None
        self._counts.clear()
