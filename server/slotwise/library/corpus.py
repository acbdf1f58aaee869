"""The library's `Corpus`."""

import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self, TypeAlias, cast

import numpy as np

from slotwise.changing.plans import ChangePlan, plan_rename, plan_rewrite
from slotwise.corpus.arrays import Ints
from slotwise.corpus.sample import LabelKind
from slotwise.errors import SlotwiseError
from slotwise.formats.base import Fields
from slotwise.library import frames
from slotwise.library.sample import SampleHandle, as_record, number_in, unowned
from slotwise.library.selection import Selection
from slotwise.library.working_copy import WorkingCopy
from slotwise.lint.finding import Finding
from slotwise.loading import records
from slotwise.loading.dataset import Dataset
from slotwise.loading.discovery import ReadOptions, absolute, find_inputs
from slotwise.loading.files_read import FileRead, files_read, notes_on_reading
from slotwise.loading.skipped import Skipped
from slotwise.operations import convert
from slotwise.operations.checking import findings_on, linter_for
from slotwise.operations.outputs import require_page, write_outputs
from slotwise.query import functions
from slotwise.query.rewrite import parse_replacement
from slotwise.text.atomic import write_files
from slotwise.text.file import split_lines
from slotwise.text.parquet import with_class_names

if TYPE_CHECKING:
    from slotwise.library.review import Reviews
    from slotwise.library.tagger import Tagger

AnyPath: TypeAlias = str | os.PathLike[str]


class Corpus(Selection):
    """The samples of some files, folders or catalogue corpora, in any format.

    A query, a split or a slice gives another `Corpus` of the same samples, not of copies: a change
    made through one shows in all. No file changes until `save`.
    """

    def __init__(self, path: AnyPath, *more: AnyPath, format: str | None = None, **fields: str) -> None:
        """`fields` names the columns of a table whose names are unusual: `text="utterance"`."""
        dataset = Dataset.load(find_inputs([path, *more], ReadOptions(format, Fields(**fields))))
        if unreadable := dataset.first_unreadable():
            warnings.warn(f"Left out {unreadable}", stacklevel=2)
        for message in notes_on_reading((), dataset.skipped, dataset.restored):
            warnings.warn(message.replace("`--verbose`", "`skipped()`"), stacklevel=2)
        super().__init__(WorkingCopy(dataset))

    @classmethod
    def from_samples(cls, samples: Iterable[SampleHandle | str | Mapping[str, Any]] | str, **fields: str) -> Self:
        """A corpus of copies of samples, of `.nlu` lines, of dicts, or of the records of a Hugging Face `Dataset`.

        A dict is read like the same record in a JSON Lines file, and `fields` names its fields if they are unusual.
        """
        if isinstance(samples, str):
            samples = split_lines(samples)
        elif isinstance(samples, Mapping):
            raise SlotwiseError("Expected a list of samples, not one dict. For a dict of columns, use `from_pandas`.")
        elif hasattr(samples, "reset_index"):
            samples = frames.records_in(samples)
        elif hasattr(samples, "features"):
            samples = with_class_names(cast("Iterable[Any]", samples), samples.features.to_dict())
        dataset = records.dataset_of(filter(None, map(as_record, samples)), Fields(**fields))
        for problem in dataset.problems()[:1]:
            warnings.warn(f"Sample {problem.range.start.line + 1}: {problem.message}", stacklevel=2)
        return cls._view(WorkingCopy(dataset, on_disk=False))

    @classmethod
    def from_pandas(cls, frame: Any, **fields: str) -> Self:
        """Each row is read like a dict in `from_samples`."""
        return cls.from_samples(frames.records_in(frame), **fields)

    def files(self) -> list[FileRead]:
        """What was read: each file's format, its number of samples, and the fields and labels that were left unread."""
        return files_read(self._copy.loaded)

    def skipped(self) -> list[Skipped]:
        """The files and folders that were not read, each with the reason."""
        return list(self._copy.loaded.skipped)

    def report(self, path: AnyPath | None = None, *, title: str = "Corpus", audit: bool | None = None) -> str:
        """The page that `slotwise report` writes, with `--audit` or `--no-audit`. With a path, it is written too."""
        from slotwise.operations.reporting import report_on

        if path is not None:
            require_page(absolute(path))
        page = report_on(*self._as_saved(), title, audit=audit)
        if path is not None:
            write_files({absolute(path): page.encode()})
        return page

    def check(self) -> list[Finding]:
        """What `slotwise check` would find after `save`. For a query's result, the whole corpus is the evidence."""
        dataset, rows = self._as_saved()
        return findings_on(dataset, linter_for(dataset, read=self._copy.file), rows)

    def _as_saved(self) -> tuple[Dataset, Ints]:
        """The files as saving would leave them, and the rows of these samples there."""
        dataset = self._copy.dataset()
        if len(self) == len(dataset.index):
            return dataset, dataset.index.rows()
        return dataset, np.array(self._copy.rows_in(dataset, self._numbers), int)

    def audit(self, model: Literal["fast", "transformer"] = "fast", seed: int | None = None) -> "Reviews":
        """What `slotwise audit` would give after `save`. For a query's result, the whole corpus is the evidence."""
        from slotwise.library.review import reviews

        return reviews(self._copy, self._numbers, model, seed)

    def train(self, **options: Any) -> "Tagger":
        """What `slotwise train` would make of these samples. `options` win over `[model]` in the settings."""
        from slotwise.library.tagger import trained_on

        return trained_on(self._copy, self._numbers, options)

    def rewrite(self, query: str, replacement: str) -> Self:
        """Change the annotations that a query matches, as `slotwise rewrite` does. Gives the changed samples."""
        return self._changed(plan_rewrite(self._copy.loaded, self._search(query), parse_replacement(replacement)))

    def rename(self, kind: LabelKind, old: str, new: str) -> Self:
        """Rename a `"slot"` or an `"intent"`, or merge it into another. Gives the changed samples.

        In a Rasa project, the domain, stories and rules follow, and `save` writes them too.
        """
        if kind not in ("slot", "intent"):
            raise SlotwiseError(f"Expected `slot` or `intent` first, not `{kind}`.")
        return self._changed(plan_rename(self._copy.loaded, kind, old, new, self._copy.file, self._scope[1]))

    def _changed(self, plan: ChangePlan) -> Self:
        for note in plan.notes:
            warnings.warn(note, stacklevel=3)
        return self._view(self._copy, self._copy.apply(plan))

    def remove(self, samples: SampleHandle | Iterable[SampleHandle]) -> None:
        """Take samples out of the corpus: one, some, or a query's result."""
        numbers = [
            number_in(self._copy, each) for each in ([samples] if isinstance(samples, SampleHandle) else samples)
        ]
        self._copy.remove(numbers)

    def refresh(self) -> None:
        """Index the changes now. Queries, measures and `save` do so themselves."""
        self._copy.refresh()

    def diff(self) -> str:
        """What `save()` would change in the files."""
        return self._copy.draft().diff()

    def save(
        self, path: AnyPath | None = None, format: str | None = None, *, lossy: bool = False, force: bool = False
    ) -> list[Path]:
        """Write, and give the files written.

        With no path, all changes go into the files that were loaded, and every other byte stays. With
        one, these samples go into a new file; `lossy` accepts a format that cannot hold them all, and `force`
        replaces a file that holds something else.
        """
        if path is not None:
            return self._save_as(absolute(path), format, lossy, force)
        if format or not self._copy.on_disk:
            raise SlotwiseError("There is no file to save this into. Give a path: `save('corpus.nlu')`.")
        return self._copy.save()

    def _save_as(self, path: Path, format: str | None, lossy: bool, force: bool) -> list[Path]:
        output = convert.export(self._copy.loaded, {path: self._copy.rows(self._numbers)}, format, lossy=lossy)
        write_outputs(output.contents, self._copy.paths, force=force, option="force=True")
        if output.notes:
            warnings.warn("\n".join(output.notes), stacklevel=3)
        return list(output.contents)

    def to_pandas(self, per: Literal["sample", "slot"] = "sample") -> Any:
        """A data frame with a row for each sample, or for each slot."""
        return frames.slot_frame(self) if per == "slot" else frames.sample_frame(self)

    def to_dataset(self) -> Any:
        """A Hugging Face `Dataset`, with character spans and with words and their BIO tags."""
        return frames.hugging_face_dataset(self)


def register_sort(name: str, key: Callable[[SampleHandle], float | str]) -> None:
    """Make `sortby:name` sort by `key(sample)`: numbers largest first, text from A to Z."""
    functions.register_sort(name, lambda sample: key(unowned(sample)))
