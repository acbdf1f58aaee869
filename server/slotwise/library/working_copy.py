"""A corpus as the library's users change it. Files are involved again only when they save."""

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from slotwise.changing.draft import Draft, edited_files, write_drafts
from slotwise.changing.plans import ChangePlan
from slotwise.corpus.arrays import Ints, distinct
from slotwise.corpus.index import Index
from slotwise.corpus.sample import Sample, Split
from slotwise.errors import SlotwiseError
from slotwise.formats.merge_conflict import read_without_conflict
from slotwise.loading.dataset import Dataset
from slotwise.loading.source import Inputs
from slotwise.text.file import TextFile

_GONE = -1


class WorkingCopy:
    """A sample's *number* is its row as loaded. Edits give it new rows, but it keeps that number.

    Any change is allowed here, whatever the files can hold, so that it can be saved in another format.
    """

    def __init__(self, dataset: Dataset, *, on_disk: bool = True) -> None:
        self.on_disk = on_disk
        self.removed = 0
        self._loaded = dataset
        self._files = {path: dataset.file(path) for path in dataset.by_path}  # As last read or saved.
        self._revised: dict[Path, tuple[TextFile, TextFile]] = {}  # Before and after edits that change no sample.
        self._rows: Ints = np.arange(len(dataset.index))  # By number.
        self._saved_rows = self._rows.copy()
        self._numbers = self._rows.copy()  # By row.
        self._pending: dict[int, Sample] = {}  # Indexing one sample costs as much as a hundred.

    @property
    def loaded(self) -> Dataset:
        """The files as they were loaded, with an index that has all changes."""
        self.refresh()
        return self._loaded

    @property
    def index(self) -> Index:
        self.refresh()
        return self._loaded.index

    @property
    def paths(self) -> list[Path]:
        return list(self._files) if self.on_disk else []

    def present(self, numbers: Ints | None = None) -> Ints:
        """Those of some numbers, or of all, whose samples have not been removed."""
        if numbers is None:
            return np.flatnonzero(self._rows != _GONE)
        return np.compress(self._rows[numbers] != _GONE, numbers)

    def rows(self, numbers: Ints) -> Ints:
        self.refresh()
        return self._rows[numbers]

    def numbers(self, rows: Iterable[int] | Ints) -> Ints:
        return self._numbers[rows if isinstance(rows, np.ndarray) else list(rows)]

    def sample(self, number: int) -> Sample:
        if self._rows[number] == _GONE:
            raise SlotwiseError("This sample has been removed from its corpus.")
        return self._pending.get(number) or self._loaded.index.sample(self._rows.item(number))

    def split(self, number: int) -> Split | None:
        return self._loaded.index.split_of(number)

    def place(self, number: int) -> tuple[Path, int] | None:
        """Where the sample stood when it was loaded. Lines count from 0."""
        return self._loaded.place(number) if self.on_disk else None

    def known_labels(self) -> list[str]:
        return self._loaded.index.labels.by_id

    def change(self, number: int, sample: Sample) -> None:
        self._pending[number] = sample

    def apply(self, plan: ChangePlan) -> Ints:
        """Gives the numbers of the changed samples."""
        for old, new in edited_files(plan.edits, self.file):
            self._revised[old.path] = self._revised.get(old.path, [old])[0], new
        numbers = self.numbers(plan.samples)
        self._pending.update(zip(numbers.tolist(), plan.samples.values(), strict=True))
        return numbers

    def file(self, path: Path) -> TextFile:
        """Without the changes to samples."""
        return self._revised[path][1] if path in self._revised else self._files.get(path) or read_without_conflict(path)

    def remove(self, numbers: Sequence[int]) -> None:
        going = self.present(distinct(np.array(numbers, np.int64)))
        self.index.retire(self.rows(going))
        self._rows[going] = _GONE
        self.removed += len(going)

    def refresh(self) -> None:
        """Bring the index up to date with the changed samples."""
        if not self._pending:
            return
        numbers = np.array(list(self._pending))
        self._rows[numbers] = self._loaded.index.replace(self._rows[numbers], list(self._pending.values()))
        self._numbers = np.concatenate([self._numbers, numbers])
        self._pending.clear()

    def dataset(self) -> Dataset:
        """The files as saving would leave them. It is for reading only."""
        return self.draft().dataset if len(self.index.retired) else self._loaded

    def draft(self) -> Draft:
        index = self.index
        inputs = Inputs(self._loaded.sources, list(self._loaded.skipped))
        draft = Draft(Dataset.load(inputs, lambda path: self._files[path].copy()))
        for old, new in self._revised.values():
            draft.revise(old, new)
        changed = np.flatnonzero(self._rows != self._saved_rows)
        samples = (None if row == _GONE else index.sample(row) for row in self._rows[changed].tolist())
        places = self._found(draft.dataset.index, self._saved_rows, changed)
        draft.change(dict(zip(places, samples, strict=True)))
        return draft

    def rows_in(self, dataset: Dataset, numbers: Ints) -> list[int]:
        """Where some samples are in what `dataset()` gave."""
        return self._found(dataset.index, self._rows, numbers)

    def _found(self, other: Index, rows: Ints, numbers: Ints) -> list[int]:
        """Where some samples are in another index of the same content, given our `rows` for that content.

        Saving can move a sample, as from one Rasa intent to another, so they are found by what they hold.
        """
        index = self._loaded.index
        texts = {index.texts[row] for row in rows[numbers].tolist()}
        alike: dict[Sample, deque[int]] = defaultdict(deque)
        for row in other.rows().tolist():
            if other.texts[row] in texts:
                alike[other.sample(row)].append(row)
        found = {
            number: alike[index.sample(row)].popleft()
            for number, row in enumerate(rows.tolist())
            if row != _GONE and index.texts[row] in texts
        }
        return [found[number] for number in numbers.tolist()]

    def save(self) -> list[Path]:
        draft = self.draft()
        files = {new.path: new for _, new in draft.changed_files()}
        write_drafts([draft])
        self._files |= {path: file for path, file in files.items() if path in self._files}
        self._revised.clear()
        self._saved_rows = self._rows.copy()
        return list(files)
