"""Samples that say the same thing: to the letter, in the same words, or in the same words around their slots."""

import numpy as np

from slotwise.corpus.arrays import Ints, Mask, appended, offsets
from slotwise.corpus.index import NO_SLOT, Index
from slotwise.lint.context import Evidence
from slotwise.lint.evidence.keys import mixed, placed, run_sums, sequence_keys
from slotwise.lint.evidence.tally import Tally

_SAME_SENTENCE_WORDS = 6


class Words:
    """Samples as their words alone: without case, punctuation and symbols."""

    def __init__(self, index: Index) -> None:
        self.index = index
        self._is_word: Mask = np.zeros(0, bool)

    def of(self, rows: Ints, *, values: bool = True) -> tuple[Ints, Ints]:
        """The rows' words one after another, and how many each row has.

        Without `values`, a slot is one word: its label, as a negative number. A sample with no word
        at all keeps its symbols, so that two different emoji are not the same text.
        """
        index = self.index
        new_tokens = index.vocabulary.by_id[len(self._is_word) :]
        self._is_word = appended(self._is_word, [any(map(str.isalnum, token)) for token in new_tokens])
        positions, lengths = index.positions_of(rows), index.token_bounds[rows + 1] - index.token_bounds[rows] - 1
        words, bounds = index.tokens[positions], offsets(lengths)
        kept = self._is_word[words]
        kept |= np.repeat(run_sums(kept.astype(np.int32), bounds) == 0, lengths)
        if not values:
            slots = index.token_slot[positions]
            inside = np.flatnonzero(slots != NO_SLOT)
            words[inside] = -1 - index.slot_label[slots[inside]]
            kept[inside] = index.slot_start[slots[inside]] == positions[inside]
        return words[kept], run_sums(kept.astype(np.int32), bounds)

    def keys(self, rows: Ints, *, values: bool = True) -> Ints:
        return sequence_keys(*self.of(rows, values=values))

    def keys_less_one_word(self, rows: Ints) -> tuple[Ints, Ints]:
        """What `keys` would be with any one word left out, for samples long enough to stay the same sentence.

        The first array says which of the rows each key is for.
        """
        words, lengths = self.of(rows)
        bounds, owner = offsets(lengths), np.repeat(np.arange(len(rows)), lengths)
        at = np.arange(len(words))
        places = at - bounds[owner]
        before, after = offsets(placed(words, places)), offsets(placed(words, places - 1))
        keys = before[at] - before[bounds[owner]] + after[bounds[owner + 1]] - after[at + 1]
        long_enough = lengths[owner] > _SAME_SENTENCE_WORDS
        return owner[long_enough], keys[long_enough]


class _ByRow(Evidence):
    """A tally whose sites are the rows themselves."""

    def __init__(self, index: Index, levels: int = 1) -> None:
        super().__init__(index)
        self.words = Words(index)
        self.tally = Tally(index, levels)

    def retire(self, rows: Ints) -> None:
        self.tally.retire(rows)


TEMPLATE, TEXT = range(2)


class IntentsByWording(_ByRow):
    """The outcome is a sample's set of intents, in any order."""

    def __init__(self, index: Index) -> None:
        super().__init__(index, 2)
        self._sets: dict[frozenset[str], int] = {}
        self._outcome_of_set: list[int] = []

    def add(self, rows: Ints) -> None:
        for intents in self.index.intent_sets.by_id[len(self._outcome_of_set) :]:
            self._outcome_of_set.append(self._sets.setdefault(frozenset(intents), len(self._sets)))
        outcomes = np.array(self._outcome_of_set)[self.index.intent_set[rows]]
        self.tally.add(rows, [self.words.keys(rows, values=False), self.words.keys(rows)], outcomes)


class Copies(_ByRow):
    """One group for the samples of one split that are equal in everything."""

    def add(self, rows: Ints) -> None:
        index, slots = self.index, self.index.slots_of(rows)
        texts = np.fromiter(map(hash, index.texts[rows[0] : rows[-1] + 1]), np.int64)
        columns = (index.slot_label, index.slot_offset, index.slot_value, index.slot_attributes)
        slot_keys = mixed(0, *(column[slots] for column in columns))
        annotation = sequence_keys(slot_keys, index.slot_bounds[rows + 1] - index.slot_bounds[rows])
        keys = mixed(texts, annotation, index.intent_set[rows], index.split[rows])
        self.tally.add(rows, [keys], np.zeros(len(rows), np.int32))
