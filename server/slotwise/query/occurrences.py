"""Where else some words stand in a corpus, and how they are labelled there."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from slotwise.corpus.arrays import Ints
from slotwise.corpus.columns import NO_SLOT
from slotwise.corpus.index import Index
from slotwise.corpus.tokens import sample_tokens
from slotwise.query.spans import Matcher
from slotwise.syntax.query_tree import Phrase, Word

# A phrase is all of a slot, lies inside a longer one, or reaches out of one.
FITS = ("as", "inside", "partly in")
_PARTLY = FITS.index("partly in")


class PhraseUse(NamedTuple):
    """One way to label a phrase. In no slot, it has no `label`."""

    label: str | None
    fit: str = ""


@dataclass(frozen=True)
class Occurrences:
    index: Index
    starts: Ints  # Token positions.
    length: int

    def uses(self) -> Counter[PhraseUse]:
        index, slots = self.index, self._slots()
        labelled = slots != NO_SLOT
        slots, starts = slots[labelled], self.starts[labelled]
        before, after = starts - index.by_slot.start[slots], index.by_slot.end[slots] - starts - self.length
        fits = np.where((before < 0) | (after < 0), _PARTLY, before + after > 0)
        counts = np.bincount(len(FITS) * index.by_slot.label[slots] + fits).tolist()
        found = ((*divmod(key, len(FITS)), count) for key, count in enumerate(counts) if count)
        uses = Counter({PhraseUse(index.labels.by_id[label], FITS[fit]): count for label, fit, count in found})
        return uses + Counter({PhraseUse(None): len(labelled) - len(slots)})

    def unlabelled(self) -> "Occurrences":
        return Occurrences(self.index, self.starts[self._slots() == NO_SLOT], self.length)

    def rows(self) -> Ints:
        return self.index.by_token.row[self.starts]

    def span(self, start: int) -> tuple[int, int]:
        """Where the occurrence at a token position starts and ends in its sample's text."""
        tokens = self.index.tokens_between(start, start + self.length)
        return tokens[0].start, tokens[-1].end

    def _slots(self) -> Ints:
        """For each occurrence, a slot that it overlaps."""
        slots = self.index.by_token.slot[self.starts]
        for offset in range(1, self.length):
            slots = np.maximum(slots, self.index.by_token.slot[self.starts + offset])
        return slots


def occurrences(index: Index, row: int, start: int, end: int) -> Occurrences:
    """All places of the tokens in a part of a sample's text, that part included."""
    words = tuple(Word(token.text) for token in sample_tokens(index.sample(row)) if start <= token.start < end)
    starts = Matcher(index).phrase(Phrase(((), words, ()))).start if words else index.by_token.id[:0]
    return Occurrences(index, starts[index.by_row.alive[index.by_token.row[starts]]], len(words))
