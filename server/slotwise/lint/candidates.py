"""Places that a rule may flag. They are held as arrays, and a rule sees them one at a time, as named records."""

from collections.abc import Callable, Hashable
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar, TypeVarTuple

import numpy as np
from numpy.typing import NDArray

from slotwise.corpus.arrays import Ints
from slotwise.corpus.index import Index
from slotwise.formats.base import TextFix
from slotwise.lint.finding import Report, Severity

_Record = TypeVar("_Record")
_Facts = TypeVarTuple("_Facts")
Judge: TypeAlias = Callable[[Any, float], Severity | None]
# A column that is costly to fill, such as one of examples, is a function of the numbers of the wanted candidates.
_Column: TypeAlias = NDArray[Any] | Callable[[Ints], NDArray[Any]]


class Candidates(Generic[_Record]):
    """One column for each field of a named tuple, of which one is `row`.

    The linter also reads two optional columns. `label` is the id of the slot label that a candidate is about, for the
    `allow` setting. `tied_with` is the other row of a conflict that has no majority, or -1.
    """

    def __init__(self, record: type[_Record], row: Ints, **columns: _Column) -> None:
        self.rows = row
        self._record: Any = record
        self.columns: dict[str, Any] = {"row": row, **columns}

    def __len__(self) -> int:
        return len(self.rows)

    def flag(
        self,
        severity: Severity | Callable[[_Record, float], Severity | None],
        describe: Callable[[Index, _Record, *_Facts], Report],
        *facts: *_Facts,
    ) -> "Flagged":
        """Make findings of these candidates.

        `severity` may be a function of a record and the rule's sensitivity, which returns `None` for no finding.
        `describe` runs only for findings that are shown. The answers of both are remembered, so they must depend on
        nothing but their arguments, and `describe` must not read a record's scores (its floats).
        """
        return Flagged(self, severity, describe, facts)

    def only(self, numbers: Ints) -> "Candidates[_Record]":
        """Some of them, with all columns filled."""
        columns = {name: each(numbers) if callable(each) else each[numbers] for name, each in self.columns.items()}
        return Candidates(self._record, **columns)

    def record(self, number: int) -> _Record:
        record: _Record = self._record._make([self.columns[name].item(number) for name in self._record._fields])
        return record

    def keys(self, *, with_scores: bool) -> list[bytes]:
        """A key for each record, which is much faster to make than the record. Unfilled columns are left out."""
        columns = [self.columns[name] for name in self._record._fields]
        columns = [each for each in columns if not callable(each) and (with_scores or each.dtype.kind != "f")]
        table = np.array(columns, np.float64).T.copy()
        keys: list[bytes] = table.view(f"V{table.itemsize * len(columns)}").ravel().tolist()
        return keys


class Flagged(NamedTuple):
    """Findings that are not yet put into words. `Candidates.flag` makes them."""

    candidates: Candidates[Any]
    severity: Severity | Judge
    describe: Callable[..., Report]
    facts: tuple[Hashable, ...]
    # Gives a fix in another file, to use in place of the report's. It is not remembered, as that file may change.
    text_fix: Callable[[], TextFix | None] | None = None
