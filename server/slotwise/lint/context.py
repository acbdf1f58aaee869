"""What a rule is given."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, TypeVar

import numpy as np

from slotwise.corpus.arrays import BATCH_ROWS, Ints, in_batches
from slotwise.corpus.index import Index
from slotwise.corpus.large import give_back_free_memory
from slotwise.corpus.schema import Schema
from slotwise.formats.base import Format, Part, Problem, Synonym
from slotwise.text.file import TextFile
from slotwise.text.ranges import Range


class _Source(Protocol):
    @property
    def format(self) -> Format: ...
    @property
    def paths(self) -> tuple[Path, ...]: ...


class _Document(Protocol):
    @property
    def source(self) -> _Source: ...
    @property
    def language(self) -> str: ...


class Lintable(Protocol):
    """A loaded corpus, as far as linting needs one."""

    index: Index

    @property
    def documents(self) -> Sequence[_Document]: ...
    def file(self, path: Path) -> TextFile: ...
    def locate(self, row: int, part: Part) -> Range: ...
    def problems(self) -> list[Problem]: ...
    def synonyms(self) -> list[Synonym]: ...


class Evidence:
    """Counts that follow the index. They are all that lasts from one run of the rules to the next."""

    def __init__(self, index: Index) -> None:
        self.index = index
        self._rows_seen = 0
        self._retired_seen = 0

    def add(self, rows: Ints) -> None:
        """Take in rows. They come in ascending order, with none left out."""

    def retire(self, rows: Ints) -> None:
        """Forget rows that `add` was given."""

    @property
    def is_behind(self) -> bool:
        return self.rows_behind > 0 or self._retired_seen < len(self.index.retired)

    @property
    def rows_behind(self) -> int:
        return self.index.row_count - self._rows_seen

    def catch_up(self) -> None:
        for rows in self._new_rows():
            self.add(rows)
            self._rows_seen += len(rows)
        if len(gone := self.index.retired[self._retired_seen :]):
            self.retire(gone)
            self._retired_seen += len(gone)

    def _new_rows(self) -> list[Ints]:
        return in_batches(np.arange(self._rows_seen, self.index.row_count)) if self.rows_behind else []


_Evidence = TypeVar("_Evidence", bound=Evidence)
_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Context:
    corpus: Lintable
    schema: Schema | None
    sensitivity: float
    kept: dict[type[Evidence], Any]  # From run to run.
    computed: dict[Callable[..., Any], Any]  # For this run.

    @property
    def index(self) -> Index:
        return self.corpus.index

    def evidence(self, kind: type[_Evidence]) -> _Evidence:
        if kind not in self.kept:
            self.kept[kind] = kind(self.index)
        evidence: _Evidence = self.kept[kind]
        if evidence.is_behind:
            is_large_step = evidence.rows_behind > BATCH_ROWS
            evidence.catch_up()
            if is_large_step:
                give_back_free_memory()
        return evidence

    def shared(self, analysis: Callable[["Context"], _Result]) -> _Result:
        """The result of an analysis that several rules use. It must not depend on `sensitivity`."""
        if analysis not in self.computed:
            self.computed[analysis] = analysis(self)
        result: _Result = self.computed[analysis]
        return result
