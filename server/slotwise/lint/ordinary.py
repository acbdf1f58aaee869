"""Whether a pattern is so common in a corpus that it belongs there."""

from typing import NamedTuple

import numpy as np

from slotwise.corpus.arrays import Ints, Mask
from slotwise.lint.context import Context
from slotwise.lint.evidence.census import Census
from slotwise.lint.evidence.scopes import languages


class Common(NamedTuple):
    """A pattern is common from this many samples on, if they are also this share of their language."""

    samples: int
    share: float


WIDESPREAD = Common(5, 0.2)
RECURRING = Common(25, 0.02)


def is_ordinary(context: Context, rows: Ints, *levels: Common) -> Mask:
    """Given all rows that have a pattern: whether it reaches one of the levels in each row's language."""
    return common_languages(context, rows, *levels)[languages(context.index, rows)]


def common_languages(context: Context, rows: Ints, *levels: Common) -> Mask:
    """The same, by the number of a language."""
    sizes = context.evidence(Census).samples_by_language
    counts = np.bincount(languages(context.index, rows), minlength=len(sizes)) / context.sensitivity
    is_common = np.zeros(len(sizes), bool)
    for level in levels:
        is_common |= (counts >= level.samples) & (counts >= level.share * sizes)
    return is_common
