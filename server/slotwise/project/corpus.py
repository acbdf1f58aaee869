"""The library's `Corpus`."""

import os
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self, TypeAlias

import numpy as np

from slotwise.corpus import sample as model
from slotwise.corpus.sample import LabelKind
from slotwise.errors import SlotwiseError
from slotwise.formats.base import Fields
from slotwise.lint.finding import Finding
from slotwise.project import convert, frames
from slotwise.project.checking import linter_for
from slotwise.project.dataset import Dataset
from slotwise.project.discovery import ReadOptions, absolute, find_sources
from slotwise.project.handles import Sample, as_sample, content, number_in, unowned
from slotwise.project.outputs import require_page, write_outputs
from slotwise.project.renaming import Rename
from slotwise.project.selection import Selection
from slotwise.project.working_copy import WorkingCopy
from slotwise.query import functions
from slotwise.query.rewrite import parse_replacement, rewrite
from slotwise.text.atomic import write_files
from slotwise.text.file import split_lines
from slotwise.text.wording import counted

if TYPE_CHECKING:
    from slotwise.project.review import Reviews
    from slotwise.project.tagger import Tagger

AnyPath: TypeAlias = str | os.PathLike[str]


class Corpus(Selection):
    """The samples of some files, folders or catalogue corpora, in any format.

    A query, a split or a slice gives another `Corpus` of the same samples, not of copies: a change
    made through one shows in all. No file changes until `save`.
    """

    def __init__(self, path: AnyPath, *more: AnyPath, format: str | None = None, **fields: str) -> None:
        """`fields` names the columns of a table whose names are unusual: `text="utterance"`."""
        dataset = Dataset.load(find_sources([path, *more], ReadOptions(format, Fields(**fields))))
        if unreadable := dataset.first_unreadable():
            warnings.warn(f"Left out {unreadable}", stacklevel=2)
        super().__init__(WorkingCopy(dataset))

    @classmethod
    def from_samples(cls, samples: Iterable[Sample | str | Mapping[str, Any]] | str) -> Self:
        """A corpus of copies of samples, of `.nlu` lines, or of dicts with `text`, `intents` and `slots`."""
        given = list(filter(None, map(as_sample, split_lines(samples) if isinstance(samples, str) else samples)))
        return cls._view(WorkingCopy.of(list(map(content, given)), [each.split for each in given]))

    @classmethod
    def from_pandas(cls, frame: Any) -> Self:
        """From the columns `text`, and any of `intents` or `intent`, `slots` and `split`."""
        return cls.from_samples(frame.to_dict("records"))

    def report(self, path: AnyPath | None = None, *, title: str = "Corpus", audit: bool | None = None) -> str:
        """The page that `slotwise report` writes, with `--audit` or `--no-audit`. With a path, it is written too."""
        from slotwise.project.auditing import doubts_about
        from slotwise.stats.report.page import report_page

        if path is not None:
            require_page(absolute(path))
        doubts = None
        if audit is not False:
            dataset = self._copy.dataset()
            doubts = doubts_about(dataset, np.array(self._copy.rows_in(dataset, self._numbers), int), whole=bool(audit))
        page = report_page(*self._scope, title=title, doubts=doubts)
        if path is not None:
            write_files({absolute(path): page.encode()})
        return page

    def check(self) -> list[Finding]:
        """What `slotwise check` would find after `save`. For a query's result, the whole corpus is the evidence."""
        dataset = self._copy.dataset()
        findings = linter_for(dataset, read=self._copy.file).run().all()
        if len(self) == len(dataset.index):
            return findings
        rows = set(self._copy.rows_in(dataset, self._numbers))
        return [finding for finding in findings if finding.row in rows]

    def audit(self, model: Literal["fast", "transformer"] = "fast", seed: int | None = None) -> "Reviews":
        """What `slotwise audit` would give after `save`. For a query's result, the whole corpus is the evidence."""
        from slotwise.project.review import reviews

        return reviews(self._copy, self._numbers, model, seed)

    def train(self, **options: Any) -> "Tagger":
        """What `slotwise train` would make of these samples. `options` win over `[model]` in the settings."""
        from slotwise.project.tagger import trained_on

        return trained_on(self._copy, self._numbers, options)

    def rewrite(self, query: str, replacement: str) -> Self:
        """Change the annotations that a query matches, as `slotwise rewrite` does. Gives the changed samples."""
        result = rewrite(self._search(query), parse_replacement(replacement))
        for reason, count in Counter(result.skipped.values()).items():
            warnings.warn(f"Left {counted(count, 'sample')} alone because {reason}.", stacklevel=2)
        return self._changed(result.changes)

    def rename(self, kind: LabelKind, old: str, new: str) -> Self:
        """Rename a `"slot"` or an `"intent"`, or merge it into another. Gives the changed samples.

        In a Rasa project, the domain, stories and rules follow, and `save` writes them too.
        """
        if kind not in ("slot", "intent"):
            raise SlotwiseError(f"Expected `slot` or `intent` first, not `{kind}`.")
        index, rows = self._scope
        whole = Rename.of(index, kind, old, new)
        change = replace(whole, rows=rows[np.isin(rows, whole.rows)])
        for note in self._copy.rename_references(change):
            warnings.warn(note, stacklevel=2)
        return self._changed(change.changes())

    def _changed(self, changes: Mapping[int, model.Sample]) -> Self:
        numbers = self._copy.numbers(changes)
        for number, sample in zip(numbers.tolist(), changes.values(), strict=True):
            self._copy.change(number, sample)
        return self._view(self._copy, numbers)

    def remove(self, samples: Sample | Iterable[Sample]) -> None:
        """Take samples out of the corpus: one, some, or a query's result."""
        numbers = [number_in(self._copy, each) for each in ([samples] if isinstance(samples, Sample) else samples)]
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
        samples = list(self)
        splits = [sample.split for sample in samples]
        output = convert.prepare(list(map(content, samples)), path, format, lossy=lossy, splits=splits)
        write_outputs(output.contents, self._copy.paths, force=force, option="force=True")
        for note in output.notes:
            warnings.warn(note, stacklevel=3)
        return list(output.contents)

    def to_pandas(self, per: Literal["sample", "slot"] = "sample") -> Any:
        """A data frame with a row for each sample, or for each slot."""
        return frames.slot_frame(self) if per == "slot" else frames.sample_frame(self)

    def to_dataset(self) -> Any:
        """A Hugging Face `Dataset`, with character spans and with words and their BIO tags."""
        return frames.hugging_face_dataset(self)


def register_sort(name: str, key: Callable[[Sample], float | str]) -> None:
    """Make `sortby:name` sort by `key(sample)`: numbers largest first, text from A to Z."""
    functions.register_sort(name, lambda sample: key(unowned(sample)))
