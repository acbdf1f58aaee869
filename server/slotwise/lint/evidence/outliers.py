"""Places whose annotation is unlikely, judged by all other places, from wide contexts to narrow ones.

Each level's rate is smoothed towards the estimate from its wider levels, so a narrow context with
few samples says little, and one with many overrules the wide ones. A place never counts for itself.
"""

from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

import numpy as np

from slotwise.corpus.arrays import Floats, Ints, Mask, appended, distinct, is_in, no_ints
from slotwise.corpus.index import Index
from slotwise.lint.evidence.counts import NONE, OUTVOTED, AnnotationCounts

# How many samples of its own a level needs to weigh as much as what it backs off to.
_WIDER_WEIGHT = 2.0
# With no evidence at all, an annotation is taken to be as likely as not.
_PRIOR, _PRIOR_WEIGHT = 0.5, 0.5
# Nested levels share samples, so together they can claim more than any of them has seen. A score is therefore at
# least this part of the rate on the clearest level. A little agreement is added, so that the rate is never 0.
_LEAST_OF_LEVEL, _UNSEEN_AGREEMENT = 0.5, 0.1
# What this share of the places does, and at least this many, is a convention and no slip.
CONVENTION_SHARE, _CONVENTION_PLACES = 0.07, 4
CANDIDATE_BELOW = 0.2  # No rule looks at a place with a higher score.
_MIN_RIVAL_RATE = 0.7  # Below this, no other annotation is clearly the usual one.

Wider: TypeAlias = tuple[tuple[int, ...], ...]  # For each level, the levels that it backs off to.


class Outliers(NamedTuple):
    """For each place: a score from 0 to 1 for its annotation, and the level that speaks most clearly for another."""

    place: Ints
    score: Floats
    rival: Ints  # That other annotation.
    level: Ints
    cell: Ints  # The rival's, on that level.
    votes: Ints  # For the rival, on that level.
    others: Ints  # All other places on that level.
    seen: Ints  # By level and place: how many other places share its context.

    @property
    def majority(self) -> tuple[Ints, Ints, Ints, Ints, Ints]:
        """The places, and the majority against each."""
        return self.place, self.level, self.cell, self.votes, self.others

    def only(self, chosen: Mask) -> "Outliers":
        numbers = np.flatnonzero(chosen)
        return Outliers._make(column.take(numbers, axis=-1) for column in self)

    def joined(self, other: "Outliers") -> "Outliers":
        return Outliers._make(np.concatenate(columns, axis=-1) for columns in zip(self, other, strict=True))


class OutlierCounts(AnnotationCounts):
    """Counts that know their outliers, and score only those again that an edit concerns.

    A *suspect* is a place in a cell that has ever been outvoted. There are far fewer of them than places.
    """

    def __init__(self, index: Index, levels: int, implied_by: Mapping[int, int]) -> None:
        super().__init__(index, levels, implied_by)
        self._watched: list[Mask] = [np.zeros(0, bool) for _ in self.levels]  # By cell.
        self._is_suspect: Mask = np.zeros(0, bool)  # By place.
        self._suspects = no_ints()
        self._suspect_groups = [no_ints() for _ in self.levels]
        # The votes since the last scoring, and how many suspects there were then.
        self._votes: list[tuple[Ints, int]] = []
        self._suspects_scored = 0
        self._outliers: dict[Wider, Outliers] = {}

    def outliers(self, wider: Wider) -> Outliers:
        """The live places that are outvoted and unlikely, by the first levels or by all of them."""
        if self._votes:
            stale = self._stale_suspects()
            for known, outliers in self._outliers.items():
                kept = self.counted.take(outliers.place) & ~is_in(outliers.place, stale, len(self.position))
                self._outliers[known] = outliers.only(kept).joined(_outliers_among(self, known, stale))
        self._votes, self._suspects_scored = [], len(self._suspects)
        if wider not in self._outliers:
            self._outliers[wider] = _outliers_among(self, wider, self._suspects[self.counted[self._suspects]])
        return self._outliers[wider]

    def _stale_suspects(self) -> Ints:
        """New suspects, and those in a group whose counts differ. Most of an edit's votes cancel out."""
        places = np.concatenate([places for places, _ in self._votes])
        weights = np.concatenate([np.full(len(places), weight) for places, weight in self._votes])
        stale = np.arange(len(self._suspects)) >= self._suspects_scored
        for number, (level, groups) in enumerate(zip(self.levels, self._suspect_groups, strict=True)):
            cells, which = np.unique(self.cells(number, places), return_inverse=True)
            stale |= is_in(groups, level.group[cells[np.bincount(which, weights) != 0]], len(level.total))
        suspects = self._suspects[stale]
        return suspects[self.counted[suspects]]

    def _vote(self, places: Ints, weight: int) -> None:
        if self._outliers:
            self._votes.append((places, weight))
        self._is_suspect = appended(self._is_suspect, np.zeros(len(self.position) - len(self._is_suspect), bool))
        for number, level in enumerate(self.levels):
            cells = self.cells(number, places)
            outvoted = level.vote(cells, weight)
            watched = self._watched[number]
            watched = self._watched[number] = appended(watched, np.zeros(len(level.count) - len(watched), bool))
            outvoted = outvoted[~watched[outvoted]]
            watched[outvoted] = True
            self._suspect(np.concatenate([self._scan_for(number, outvoted), places[watched[cells]]]))

    def _suspect(self, places: Ints) -> None:
        if len(places := places[~self._is_suspect[places]]):
            places = distinct(places)
            self._is_suspect[places] = True
            self._suspects = appended(self._suspects, places)
            for number, level in enumerate(self.levels):
                groups = level.group[self.cells(number, places)]
                self._suspect_groups[number] = appended(self._suspect_groups[number], groups)


def _outliers_among(counts: AnnotationCounts, wider: Wider, places: Ints) -> Outliers:
    """Those of some places that a likely rival outvotes."""
    levels = counts.levels[: len(wider)]
    cells = [counts.cells(level, places) for level in range(len(levels))]
    groups = [level.group.take(cell) for level, cell in zip(levels, cells, strict=True)]
    agreeing = np.array([level.count.take(cell) - 1 for level, cell in zip(levels, cells, strict=True)])
    seen = np.array([level.total.take(group) - 1 for level, group in zip(levels, groups, strict=True)])
    score = _backed_off(agreeing, seen, wider)
    kept = np.flatnonzero(score < CANDIDATE_BELOW)
    places, agreeing, seen, score = places[kept], agreeing[:, kept], seen[:, kept], score[kept]

    leaders = np.array([level.leaders(group[kept]) for level, group in zip(levels, groups, strict=True)])
    annotations = np.array([level.annotation[leader] for level, leader in zip(levels, leaders, strict=True)])
    votes = np.array([level.count[leader] for level, leader in zip(levels, leaders, strict=True)])
    votes[(leaders == NONE) | (annotations == levels[0].annotation[cells[0][kept]])] = 0
    level = np.argmax(votes / (seen + _WIDER_WEIGHT), axis=0)
    at = level, np.arange(len(places))
    rival = np.where(votes[at] > 0, annotations[at], NONE)
    rival_rate = _backed_off(np.where(annotations == rival, votes, 0), seen, wider)
    score = np.maximum(score, (agreeing[at] + _UNSEEN_AGREEMENT) / (seen[at] + 1) * _LEAST_OF_LEVEL)
    # `mixed-convention` reports a convention, once.
    score[(agreeing[at] >= _CONVENTION_PLACES) & (agreeing[at] >= CONVENTION_SHARE * seen[at])] = 1
    outvoted = np.logical_or.reduce(votes >= OUTVOTED * (agreeing + 1))
    outliers = Outliers(places, score, rival, level, leaders[at], votes[at], seen[at], seen)
    return outliers.only(outvoted & (score < CANDIDATE_BELOW) & (rival_rate > _MIN_RIVAL_RATE))


def _backed_off(hits: Ints, seen: Ints, wider: Wider) -> Floats:
    rates: list[Floats] = []
    for level, parents in enumerate(wider):
        prior = sum(rates[parent] for parent in parents) / len(parents) if parents else _PRIOR
        weight = _WIDER_WEIGHT if parents else _PRIOR_WEIGHT
        rates.append((hits[level] + weight * prior) / (seen[level] + weight))
    narrowest = [rate for level, rate in enumerate(rates) if not any(level in parents for parents in wider)]
    return np.asarray(np.mean(narrowest, axis=0))
