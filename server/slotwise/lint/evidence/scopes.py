"""Numbers for languages and scopes. Keys include them, so that samples are evidence only for their own kind."""

from collections.abc import Hashable, Iterable

import numpy as np

from slotwise.corpus.arrays import Ints, Vocabulary
from slotwise.corpus.index import Index


def languages(index: Index, rows: Ints) -> Ints:
    """A number for each row's language. It never changes, and it is below the number of scopes."""
    return _numbers(index, rows, (scope.language for scope in index.scopes.by_id))


def languages_at(index: Index, positions: Ints) -> Ints:
    """The same for token positions."""
    if len(index.scopes) == 1:
        return np.zeros(len(positions), np.int32)
    return languages(index, index.by_token.row[positions])


def scopes(index: Index, rows: Ints) -> Ints:
    """A number for each row's language together with its dialogue states, in any order."""
    return _numbers(index, rows, ((scope.language, frozenset(scope.dialogue_states)) for scope in index.scopes.by_id))


def local_labels(index: Index, language: Ints, labels: Ints) -> Ints:
    """A number for each slot label within a language. It holds until the next edit."""
    return language.astype(np.int64) * len(index.labels) + labels


def _numbers(index: Index, rows: Ints, by_scope: Iterable[Hashable]) -> Ints:
    if len(index.scopes) == 1:
        return np.zeros(len(rows), np.int32)
    return Vocabulary[Hashable]().ids(by_scope)[index.by_row.scope[rows]]
