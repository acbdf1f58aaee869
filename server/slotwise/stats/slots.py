"""What fills a slot, and what stands on either side of it."""

from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import numpy as np

from slotwise.corpus.arrays import Ints, offsets, ranges, run_starts
from slotwise.corpus.columns import BOUNDARY
from slotwise.corpus.index import Index
from slotwise.stats.counts import Frequencies, intent_frequencies

Side: TypeAlias = Literal["left", "right"]

# What stands for the edge of the sample in a context. No token looks like these.
EDGES: dict[Side, str] = {"left": "(start)", "right": "(end)"}


@dataclass(frozen=True)
class SlotProfile:
    label: str
    spans: int
    samples: int
    values: Frequencies
    left: Frequencies
    right: Frequencies
    intents: Frequencies  # In samples.
    n: int  # The length of the contexts, in tokens.

    def cut_to(self, top: int | None) -> "SlotProfile":
        values, left, right, intents = (each.cut_to(top) for each in (self.values, self.left, self.right, self.intents))
        return replace(self, values=values, left=left, right=right, intents=intents)


def slot_profile(
    index: Index, label: str, rows: Ints | None = None, *, top: int | None = 10, n: int = 1
) -> SlotProfile:
    """`label` is spelled as in the corpus; `Index.spelling_of` gives that spelling."""
    slots = index.slots_labelled(label, rows)
    owners = index.by_slot.row[slots]
    owners = owners[run_starts(owners)]
    left, right = (contexts(index, slots, side, n, top) for side in EDGES)
    return SlotProfile(
        label,
        len(slots),
        len(owners),
        values(index, slots, top),
        left,
        right,
        intent_frequencies(index, owners, top),
        n,
    )


def values(index: Index, slots: Ints, top: int | None = None) -> Frequencies:
    """Values with the same tokens count as one, under their commonest spelling."""
    written = index.by_slot.value[slots]
    counts = np.bincount(written)
    example = np.zeros(len(counts), np.intp)
    example[written] = slots
    spellings = np.flatnonzero(counts)
    spellings = spellings[np.argsort(-counts[spellings], kind="stable")]
    first = _first_alike(index, index.by_slot.start[example[spellings]], index.by_slot.end[example[spellings]])
    totals = np.bincount(first, counts[spellings]).astype(np.int64)
    return Frequencies.of(totals, lambda place: index.values.by_id[spellings[place]].strip(), top)


def contexts(index: Index, slots: Ints, side: Side, n: int = 1, top: int | None = None) -> Frequencies:
    """The `n` tokens on one side of each slot, or those up to the edge of the sample and that edge."""

    def token_text(token: int) -> str:
        return EDGES[side] if token == BOUNDARY else index.vocabulary.by_id[token]

    nearest = index.by_slot.start[slots] - 1 if side == "left" else index.by_slot.end[slots]
    if n == 1:
        return Frequencies.of(np.bincount(index.by_token.id[nearest]), token_text, top)
    rows, reach = index.by_slot.row[slots], min(n, len(index.by_token.id))
    if side == "left":
        starts, ends = np.maximum(nearest + 1 - reach, index.by_row.token_bounds[rows] - 1), nearest + 1
    else:
        starts, ends = nearest, np.minimum(nearest + reach, index.by_row.token_bounds[rows + 1])

    def context_text(place: int) -> str:
        return " ".join(map(token_text, index.by_token.id[starts[place] : ends[place]].tolist()))

    return Frequencies.of(np.bincount(_first_alike(index, starts, ends)), context_text, top)


def _first_alike(index: Index, starts: Ints, ends: Ints) -> Ints:
    """For each run of tokens, the first run that has the same tokens, going by a 64-bit hash."""
    lengths, positions = ends - starts, ranges(starts, ends)
    factors = np.random.default_rng(0).bit_generator.random_raw(lengths.max(initial=0))
    terms = (index.by_token.id[positions] + 1).astype(np.uint64) * factors[positions - np.repeat(starts, lengths)]
    hashes = np.diff(offsets(terms.view(np.int64))[offsets(lengths)])
    _, first, group = np.unique(hashes, return_index=True, return_inverse=True)
    return first[group]
