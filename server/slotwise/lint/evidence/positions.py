"""Small questions about rows and token positions, which need the index's columns.

Keys include the numbers of languages and scopes, so that samples are evidence only for their own kind.
"""

from collections.abc import Hashable, Iterable

import numpy as np

from slotwise.corpus.arrays import Ints, Mask, Vocabulary, distinct
from slotwise.corpus.columns import NO_SLOT
from slotwise.corpus.index import Index


def row_at(index: Index, position: int) -> int:
    return index.by_token.row.item(position)


def token_at(index: Index, position: int) -> str:
    """The folded token. It is empty before and after a sample."""
    return index.vocabulary.by_id[index.by_token.id.item(position)]


def label_at(index: Index, position: int) -> str | None:
    slot = index.by_token.slot.item(position)
    return None if slot == NO_SLOT else index.label_of(slot)


def slot_numbers(index: Index, slots: Ints) -> Ints:
    """Where each slot stands among those of its sample."""
    numbers: Ints = slots - index.by_row.slot_bounds[index.by_slot.row[slots]]
    return numbers


def have_any_intent(index: Index, rows: Ints, names: frozenset[str]) -> Mask:
    by_set: Mask = np.array([not names.isdisjoint(intents) for intents in index.intent_sets.by_id])
    return by_set[index.by_row.intent_set[rows]]


def first_words(index: Index, language: str) -> set[str]:
    """The folded tokens that the samples of a language start with."""
    rows = np.flatnonzero(index.by_row.alive)
    rows = rows[languages(index, rows) == language_names(index).index(language)]
    tokens = distinct(index.by_token.id[index.by_row.token_bounds[rows]])
    return {index.vocabulary.by_id[token] for token in tokens.tolist()}


def neighbour(index: Index, edges: Ints, direction: int) -> Ints:
    """What stands after (1) or before (-1) some token edges.

    A slot counts as one thing and is known by its label, so that contexts carry over between values.
    The result is a token's id, or a label's id as a negative number.
    """
    positions = edges if direction == 1 else edges - 1
    things, slots = index.by_token.id[positions], index.by_token.slot[positions]
    inside = np.flatnonzero(slots != NO_SLOT)
    things[inside] = -1 - index.by_slot.label[slots[inside]]
    return things


def language_names(index: Index) -> list[str]:
    """By the numbers that `languages` gives."""
    return list(dict.fromkeys(scope.language for scope in index.scopes.by_id))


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
