"""A tally that knows which of its sites are outvoted, and weighs only those again that an edit concerns."""

from collections.abc import Mapping

import numpy as np

from slotwise.corpus.arrays import Ints, Mask, appended, distinct, is_in, no_ints
from slotwise.corpus.index import Index
from slotwise.lint.evidence.backoff import Weighed, Wider, weigh
from slotwise.lint.evidence.tally import Tally


class Ballot(Tally):
    """A *suspect* is a site in a cell that has ever been outvoted. There are far fewer of them than sites."""

    def __init__(self, index: Index, levels: int, implied_by: Mapping[int, int]) -> None:
        super().__init__(index, levels, implied_by)
        self._watched: list[Mask] = [np.zeros(0, bool) for _ in self.levels]  # By cell.
        self._is_suspect: Mask = np.zeros(0, bool)  # By site.
        self._suspects = no_ints()
        self._suspect_groups = [no_ints() for _ in self.levels]
        # The votes since the last weighing, and how many suspects there were then.
        self._votes: list[tuple[Ints, int]] = []
        self._suspects_weighed = 0
        self._weighed: dict[Wider, Weighed] = {}

    def outvoted(self, wider: Wider) -> Weighed:
        """The live sites that are outvoted and unlikely, by the first levels or by all of them."""
        if self._votes:
            stale = self._stale_suspects()
            for known, weighed in self._weighed.items():
                kept = self.counted.take(weighed.site) & ~is_in(weighed.site, stale, len(self.position))
                self._weighed[known] = weighed.only(kept).joined(weigh(self, known, stale))
        self._votes, self._suspects_weighed = [], len(self._suspects)
        if wider not in self._weighed:
            self._weighed[wider] = weigh(self, wider, self._suspects[self.counted[self._suspects]])
        return self._weighed[wider]

    def _stale_suspects(self) -> Ints:
        """New suspects, and those in a group whose counts differ. Most of an edit's votes cancel out."""
        sites = np.concatenate([sites for sites, _ in self._votes])
        weights = np.concatenate([np.full(len(sites), weight) for sites, weight in self._votes])
        stale = np.arange(len(self._suspects)) >= self._suspects_weighed
        for number, (level, groups) in enumerate(zip(self.levels, self._suspect_groups, strict=True)):
            cells, which = np.unique(self.cells(number, sites), return_inverse=True)
            stale |= is_in(groups, level.group[cells[np.bincount(which, weights) != 0]], len(level.total))
        suspects = self._suspects[stale]
        return suspects[self.counted[suspects]]

    def _vote(self, sites: Ints, weight: int) -> None:
        if self._weighed:
            self._votes.append((sites, weight))
        self._is_suspect = appended(self._is_suspect, np.zeros(len(self.position) - len(self._is_suspect), bool))
        for number, level in enumerate(self.levels):
            cells = self.cells(number, sites)
            outvoted = level.vote(cells, weight)
            watched = self._watched[number]
            watched = self._watched[number] = appended(watched, np.zeros(len(level.count) - len(watched), bool))
            outvoted = outvoted[~watched[outvoted]]
            watched[outvoted] = True
            self._suspect(np.concatenate([self._scan_for(number, outvoted), sites[watched[cells]]]))

    def _suspect(self, sites: Ints) -> None:
        if len(sites := sites[~self._is_suspect[sites]]):
            sites = distinct(sites)
            self._is_suspect[sites] = True
            self._suspects = appended(self._suspects, sites)
            for number, level in enumerate(self.levels):
                groups = level.group[self.cells(number, sites)]
                self._suspect_groups[number] = appended(self._suspect_groups[number], groups)
