"""What a rule is given."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, TypeVar, TypeVarTuple

import numpy as np

from slotwise.corpus.arrays import BATCH_ROWS, Ints
from slotwise.corpus.index import Index
from slotwise.corpus.large import give_back_free_memory
from slotwise.corpus.schema import Schema
from slotwise.formats.base import Format, Part, Problem, ProblemRule, Synonym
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


class IncrementalCounts:
    """Counts that follow the edits of a corpus, so that a run of the rules costs only what has changed."""

    def __init__(self, index: Index) -> None:
        self.index = index
        self._rows_seen = 0
        self._retired_seen = 0

    def add(self, rows: Ints) -> None:
        """Take in rows. They come in ascending order, with none left out."""

    def retire(self, rows: Ints) -> None:
        """Forget rows that `add` was given."""

    def catch_up(self) -> None:
        while new_rows := min(self.rows_behind, BATCH_ROWS):
            self.add(np.arange(self._rows_seen, self._rows_seen + new_rows))
            self._rows_seen += new_rows
        if len(gone := self.index.retired[self._retired_seen :]):
            self.retire(gone)
            self._retired_seen += len(gone)

    @property
    def is_behind(self) -> bool:
        return self.index.version != (self._rows_seen, self._retired_seen)

    @property
    def rows_behind(self) -> int:
        return self.index.row_count - self._rows_seen


_Counts = TypeVar("_Counts", bound=IncrementalCounts)
_Result = TypeVar("_Result")
_Arguments = TypeVarTuple("_Arguments")


@dataclass(frozen=True)
class RuleContext:
    corpus: Lintable
    schema: Schema | None
    sensitivity: float
    kept: dict[Hashable, Any]  # From run to run.
    computed: dict[Hashable, Any]  # For this run.

    @property
    def index(self) -> Index:
        return self.corpus.index

    def evidence(self, kind: Callable[[Index, *_Arguments], _Counts], *arguments: *_Arguments) -> _Counts:
        """Counts that are up to date. They are made when they are first asked for with these arguments."""
        key = (kind, *arguments)
        if key not in self.kept:
            self.kept[key] = kind(self.index, *arguments)
        evidence: _Counts = self.kept[key]
        if evidence.is_behind:
            is_large_step = evidence.rows_behind > BATCH_ROWS
            evidence.catch_up()
            if is_large_step:
                give_back_free_memory()
        return evidence

    def shared(self, analysis: Callable[["RuleContext"], _Result]) -> _Result:
        """The result of an analysis that several rules use. It must not depend on `sensitivity`."""
        if analysis not in self.computed:
            self.computed[analysis] = analysis(self)
        result: _Result = self.computed[analysis]
        return result

    def problems(self, rule: ProblemRule) -> list[Problem]:
        """The faults of one kind that the formats' readers found."""
        return [problem for problem in self.shared(_all_problems) if problem.rule == rule]


def _all_problems(context: RuleContext) -> list[Problem]:
    return context.corpus.problems()


def is_rasa(corpus: Lintable, document: int) -> bool:
    """Whether a document is in one of Rasa's formats."""
    return corpus.documents[document].source.format.name.partition("-")[0] == "rasa"
