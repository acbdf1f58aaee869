"""Where else some words stand in a corpus, and how they are labelled there."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from slotwise.corpus.arrays import Ints, Mask
from slotwise.corpus.columns import NO_SLOT
from slotwise.corpus.index import Index
from slotwise.ide.cursor import Placed, Stretch
from slotwise.query.spans import Matcher
from slotwise.syntax.query_tree import Phrase, Word

# A phrase is all of a slot, lies inside a longer one, or reaches out of one.
FITS = ("as", "inside", "partly in")
_PARTLY = FITS.index("partly in")


class Use(NamedTuple):
    """One way to label a phrase. In no slot, it has no `label`."""

    label: str | None
    fit: str = ""


@dataclass(frozen=True)
class Occurrences:
    index: Index
    starts: Ints  # Token positions.
    length: int

    def uses(self) -> Counter[Use]:
        index, slots = self.index, self._slots()
        labelled = slots != NO_SLOT
        slots, starts = slots[labelled], self.starts[labelled]
        before, after = starts - index.by_slot.start[slots], index.by_slot.end[slots] - starts - self.length
        fits = np.where((before < 0) | (after < 0), _PARTLY, before + after > 0)
        counts = np.bincount(len(FITS) * index.by_slot.label[slots] + fits).tolist()
        found = ((*divmod(key, len(FITS)), count) for key, count in enumerate(counts) if count)
        uses = Counter({Use(index.labels.by_id[label], FITS[fit]): count for label, fit, count in found})
        return uses + Counter({Use(None): len(labelled) - len(slots)})

    def unlabelled(self) -> "Occurrences":
        return self.only(self._slots() == NO_SLOT)

    def only(self, chosen: Mask) -> "Occurrences":
        return Occurrences(self.index, self.starts[chosen], self.length)

    def rows(self) -> Ints:
        return self.index.by_token.row[self.starts]

    def stretch(self, start: int) -> Stretch:
        """The text of the occurrence at a token position."""
        tokens = self.index.tokens_between(start, start + self.length)
        return Stretch(tokens[0].start, tokens[-1].end)

    def _slots(self) -> Ints:
        """For each occurrence, a slot that it overlaps."""
        slots = self.index.by_token.slot[self.starts]
        for offset in range(1, self.length):
            slots = np.maximum(slots, self.index.by_token.slot[self.starts + offset])
        return slots


def occurrences(placed: Placed, stretch: Stretch) -> Occurrences:
    """Of the tokens in a part of a sample, that part included."""
    index = placed.corpus.index
    words = tuple(Word(token.text) for token in placed.tokens if stretch.start <= token.start < stretch.end)
    starts = Matcher(index).phrase(Phrase(((), words, ()))).start if words else index.by_token.id[:0]
    return Occurrences(index, starts[index.by_row.alive[index.by_token.row[starts]]], len(words))
