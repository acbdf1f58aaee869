"""How likely a site's outcome is, judged by all other sites, from wide contexts to narrow ones.

Each level's rate is smoothed towards the estimate from its wider levels, so a narrow context with
few samples says little, and one with many overrules the wide ones. A site never counts for itself.
"""

from typing import NamedTuple, TypeAlias

import numpy as np

from slotwise.corpus.arrays import Floats, Ints, Mask
from slotwise.lint.evidence.level import NONE, OUTVOTED
from slotwise.lint.evidence.tally import Tally

# How many samples of its own a level needs to weigh as much as what it backs off to.
_WIDER_WEIGHT = 2.0
# With no evidence at all, an outcome is taken to be as likely as not.
_PRIOR, _PRIOR_WEIGHT = 0.5, 0.5
CONVENTION_SHARE, _CONVENTION_SITES = 0.07, 4
CANDIDATE_BELOW = 0.2
_MIN_RIVAL_CHANCE = 0.7

Wider: TypeAlias = tuple[tuple[int, ...], ...]  # For each level, the levels that it backs off to.


class Weighed(NamedTuple):
    """For each site: the chance of its own outcome, and the level that speaks most clearly for another."""

    site: Ints
    chance: Floats
    rival: Ints  # That other outcome.
    level: Ints
    cell: Ints  # The rival's, on that level.
    votes: Ints  # For the rival, on that level.
    others: Ints  # All other sites on that level.
    seen: Ints  # Level by site: how many other sites share its context.

    @property
    def majority(self) -> tuple[Ints, Ints, Ints, Ints]:
        return self.level, self.cell, self.votes, self.others

    def only(self, chosen: Mask) -> "Weighed":
        numbers = np.flatnonzero(chosen)
        return Weighed._make(column.take(numbers, axis=-1) for column in self)

    def joined(self, other: "Weighed") -> "Weighed":
        return Weighed._make(np.concatenate(columns, axis=-1) for columns in zip(self, other, strict=True))


def weigh(tally: Tally, wider: Wider, sites: Ints) -> Weighed:
    """Those of some sites that a likely rival outvotes."""
    levels = tally.levels[: len(wider)]
    cells = [tally.cells(level, sites) for level in range(len(levels))]
    groups = [level.group.take(cell) for level, cell in zip(levels, cells, strict=True)]
    agreeing = np.array([level.count.take(cell) - 1 for level, cell in zip(levels, cells, strict=True)])
    seen = np.array([level.total.take(group) - 1 for level, group in zip(levels, groups, strict=True)])
    chance = _backed_off(agreeing, seen, wider)
    kept = np.flatnonzero(chance < CANDIDATE_BELOW)
    sites, agreeing, seen, chance = sites[kept], agreeing[:, kept], seen[:, kept], chance[kept]

    leaders = np.array([level.leaders(group[kept]) for level, group in zip(levels, groups, strict=True)])
    outcomes = np.array([level.outcome[leader] for level, leader in zip(levels, leaders, strict=True)])
    votes = np.array([level.count[leader] for level, leader in zip(levels, leaders, strict=True)])
    votes[(leaders == NONE) | (outcomes == levels[0].outcome[cells[0][kept]])] = 0
    level = np.argmax(votes / (seen + _WIDER_WEIGHT), axis=0)
    at = level, np.arange(len(sites))
    rival = np.where(votes[at] > 0, outcomes[at], NONE)
    rival_chance = _backed_off(np.where(outcomes == rival, votes, 0), seen, wider)
    # Nested levels share samples, so their product can claim more than any one of them has seen.
    chance = np.maximum(chance, (agreeing[at] + 0.1) / (seen[at] + 1) / 2)
    # What many samples do is a convention, and `mixed-convention` reports it once.
    chance[(agreeing[at] >= _CONVENTION_SITES) & (agreeing[at] >= CONVENTION_SHARE * seen[at])] = 1
    outvoted = np.logical_or.reduce(votes >= OUTVOTED * (agreeing + 1))
    weighed = Weighed(sites, chance, rival, level, leaders[at], votes[at], seen[at], seen)
    return weighed.only(outvoted & (chance < CANDIDATE_BELOW) & (rival_chance > _MIN_RIVAL_CHANCE))


def _backed_off(hits: Ints, seen: Ints, wider: Wider) -> Floats:
    chances: list[Floats] = []
    for level, parents in enumerate(wider):
        prior = sum(chances[parent] for parent in parents) / len(parents) if parents else _PRIOR
        weight = _WIDER_WEIGHT if parents else _PRIOR_WEIGHT
        chances.append((hits[level] + weight * prior) / (seen[level] + weight))
    narrowest = [chance for level, chance in enumerate(chances) if not any(level in parents for parents in wider)]
    return np.asarray(np.mean(narrowest, axis=0))
