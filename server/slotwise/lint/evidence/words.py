"""Keys for what a sample says, apart from case, spacing and sentence punctuation. Languages share no key."""

import numpy as np

from slotwise.corpus.arrays import Ints, appended, offsets
from slotwise.corpus.columns import NO_SLOT
from slotwise.corpus.index import Index
from slotwise.corpus.tokens import PUNCTUATION
from slotwise.lint.evidence.keys import mixed, run_sums, salted, sequence_keys
from slotwise.lint.evidence.positions import languages

# With fewer words than these, one more at an end or in the middle makes another sentence.
_WORDS_BESIDE, _WORDS_AROUND = 3, 6
_BASE = 0x1E3779B97F4A7C15
_INVERSE = pow(_BASE, -1, 1 << 64)


class TextKeys:
    """A key is a polynomial in the characters, so `what's` and `whats` are equal although their tokens are not."""

    def __init__(self, index: Index) -> None:
        self.index = index
        # By token.
        self._key: Ints = np.zeros(0, np.int64)
        self._length: Ints = np.zeros(0, np.int32)
        self._is_word = np.zeros(0, bool)

    def of(self, rows: Ints, *, values: bool = True) -> tuple[Ints, Ints]:
        """The rows' words one after another, and how many each row has.

        Without `values`, a slot is one word: its label, as a negative number. A sample with no word
        at all keeps its punctuation.
        """
        index = self.index
        self._learn(index.vocabulary.by_id[len(self._key) :])
        positions, lengths = index.positions_of(rows), index.token_counts(rows)
        words, bounds = index.by_token.id[positions], offsets(lengths)
        kept = self._is_word[words]
        kept |= np.repeat(run_sums(kept.astype(np.int32), bounds) == 0, lengths)
        if not values:
            slots = index.by_token.slot[positions]
            inside = np.flatnonzero(slots != NO_SLOT)
            words[inside] = -1 - index.by_slot.label[slots[inside]]
            kept[inside] = index.by_slot.start[slots[inside]] == positions[inside]
        return words[kept], run_sums(kept.astype(np.int32), bounds)

    def keys(self, rows: Ints, *, values: bool = True) -> Ints:
        words, counts = self.of(rows, values=values)
        return salted(run_sums(self._terms(words, counts), offsets(counts)), languages(self.index, rows))

    def keys_less_one_word(self, rows: Ints) -> tuple[Ints, Ints]:
        """What `keys` would be with one word left out, in each way that leaves the same sentence.

        The first array says which of the rows each key is for.
        """
        words, counts = self.of(rows)
        bounds, owner, at = offsets(counts), np.repeat(np.arange(len(rows)), counts), np.arange(len(words))
        sums, first, end = offsets(self._terms(words, counts)), bounds[owner], bounds[owner + 1]
        keys = sums[at] - sums[first] + (sums[end] - sums[at + 1]) * _powers(_INVERSE, self._length[words])
        same = counts[owner] > np.where((at == first) | (at == end - 1), _WORDS_BESIDE, _WORDS_AROUND)
        return owner[same], salted(keys[same], languages(self.index, rows)[owner[same]])

    def slot_keys(self, rows: Ints) -> Ints:
        """Among rows with equal `keys`, these are equal if the same words have the same labels."""
        index = self.index
        self._learn(index.vocabulary.by_id[len(self._key) :])
        tokens = index.by_token.id[index.positions_of(rows)]
        letters_before = offsets(self._length[tokens] * self._is_word[tokens])
        firsts = offsets(index.token_counts(rows))[:-1]
        slots = index.slots_of(rows)
        owner = np.repeat(np.arange(len(rows)), index.slot_counts(rows))
        shift = (firsts - index.by_row.token_bounds[rows])[owner]
        starts, ends = (
            letters_before[edges[slots] + shift] - letters_before[firsts[owner]]
            for edges in (index.by_slot.start, index.by_slot.end)
        )
        has_words = starts < ends
        keys = mixed(index.by_slot.label[slots], starts, ends)[has_words]
        return sequence_keys(keys, np.bincount(owner[has_words], minlength=len(rows)))

    def _terms(self, words: Ints, counts: Ints) -> Ints:
        """Each word's share of its sample's key."""
        tokens = np.maximum(words, 0)
        starts = offsets(np.where(words < 0, 1, self._length[tokens]))
        places = starts[:-1] - np.repeat(starts[offsets(counts)[:-1]], counts)
        terms: Ints = np.where(words < 0, mixed(words, 0), self._key[tokens]) * _powers(_BASE, places)
        return terms

    def _learn(self, tokens: list[str]) -> None:
        if not tokens:
            return
        lengths = np.fromiter(map(len, tokens), np.int32)
        characters = np.frombuffer("".join(tokens).encode("utf-32-le", "surrogatepass"), np.int32)
        places = np.arange(len(characters)) - np.repeat(offsets(lengths)[:-1], lengths)
        self._key = appended(self._key, run_sums(mixed(characters, 1) * _powers(_BASE, places), offsets(lengths)))
        self._length = appended(self._length, lengths)
        self._is_word = appended(self._is_word, list(map(is_word, tokens)))


def is_word(token: str) -> bool:
    return not PUNCTUATION.fullmatch(token)


def _powers(base: int, exponents: Ints) -> Ints:
    """Modulo 2 to the 64th."""
    factors = np.full(int(exponents.max(initial=0)) + 1, base, np.uint64)
    factors[0] = 1
    return np.cumprod(factors).view(np.int64).take(exponents)
