"""The arrays of an `Index`, for code that counts or searches with NumPy. The index hands them out read-only.

Names and words are stored as numbers, which the index's vocabularies translate.
"""

from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from slotwise.corpus.arrays import Ints, Mask, appended
from slotwise.corpus.sample import Split

BOUNDARY = 0  # The token before and after every sample.
NO_SLOT = -1
NO_INTENTS = 0
SPLITS: tuple[Split | None, ...] = (None, "train", "dev", "test")


class RowColumns(NamedTuple):
    """One element for each row. The two kinds of bounds have one more."""

    alive: Mask
    intent_set: Ints
    document: Ints
    line: Ints
    split: Ints  # A position in `SPLITS`.
    scope: Ints
    token_bounds: Ints  # Row r has the tokens from `token_bounds[r]` to `token_bounds[r + 1]`. The last is a boundary.
    slot_bounds: Ints  # Row r has the slots from `slot_bounds[r]` to `slot_bounds[r + 1]`.


class TokenColumns(NamedTuple):
    """One element for each token position."""

    id: Ints
    row: Ints  # A boundary belongs to the row before it.
    slot: Ints


class SlotColumns(NamedTuple):
    """One element for each slot."""

    row: Ints
    label: Ints
    value: Ints
    attributes: Ints
    start: Ints  # A token position, like `end`.
    end: Ints
    offset: Ints  # Where the value starts in the text.


_Columns = TypeVar("_Columns", RowColumns, TokenColumns, SlotColumns)


def empty_columns() -> tuple[RowColumns, TokenColumns, SlotColumns]:
    def ints(*values: int) -> Ints:
        return np.array(values, np.int32)

    rows = RowColumns(np.zeros(0, bool), ints(), ints(), ints(), np.zeros(0, np.int8), ints(), ints(1), ints(0))
    return (
        rows,
        TokenColumns(ints(BOUNDARY), ints(0), ints(NO_SLOT)),
        SlotColumns._make(ints() for _ in SlotColumns._fields),
    )


def extended(columns: _Columns, more: _Columns) -> _Columns:
    grown: list[Any] = list(map(appended, columns, more))
    return type(columns)(*grown)


def read_only(columns: _Columns) -> _Columns:
    return type(columns)(*map(read_only_view, columns))


def read_only_view(column: NDArray[Any]) -> NDArray[Any]:
    view = column.view()
    view.flags.writeable = False
    return view
