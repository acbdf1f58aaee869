"""Counts of outcomes in the contexts of one kind."""

import numpy as np

from slotwise.corpus.arrays import Ints, Mask, appended, distinct, is_in, no_ints
from slotwise.lint.evidence.keys import KeyIds

NONE = -1
# An outcome is outvoted where a majority outnumbers it this many times. Nothing else can become a finding.
OUTVOTED = 3
_BULK = 1000


class Level:
    """A *site* is a place with an outcome. A *group* is one context, and a *cell* is one outcome in one group."""

    def __init__(self) -> None:
        # Most groups only ever have one cell. So a group has the number of its first, and only later ones need a key.
        self._groups, self._later_cells = KeyIds(), KeyIds()
        self.cell = no_ints()  # By site. `Tally.cells` knows which levels have other cells for their sites.
        self.total = no_ints()  # By group.
        self.count, self.group, self.outcome = no_ints(), no_ints(), no_ints()  # By cell.
        self._contested: Mask = np.zeros(0, bool)  # By cell.
        # The cells whose sites have been asked for, and those sites. Asking again then needs no scan.
        self._listed: Mask = np.zeros(0, bool)
        self._listed_sites, self._listed_cells = no_ints(), no_ints()
        # How many there were after the last large addition. A newer cell has only newer sites.
        self._bulk_cells = self._bulk_sites = 0

    def add(self, contexts: Ints, outcomes: Ints) -> Ints:
        """Add sites without counting them yet. Returns, for each new cell in turn, which of them founded it."""
        if not len(contexts):
            return no_ints()
        cells, founders = self._groups.add(contexts.astype(np.int64), len(self.count))
        self._new_cells(cells[founders], outcomes[founders])
        if len(others := np.flatnonzero(self.outcome.take(cells) != outcomes)):
            groups, outcomes = cells[others], outcomes[others]
            cells[others], new = self._later_cells.add(_keys(groups, outcomes), len(self.count))
            self._new_cells(groups[new], outcomes[new])
            founders = np.concatenate([founders, others[new]])
        first = len(self.cell)
        self.cell = appended(self.cell, cells)
        if len(cells) > _BULK:
            self._bulk_cells, self._bulk_sites = len(self.count), len(self.cell)
        if len(self._listed_sites):
            self._list(first + np.flatnonzero(self._listed[cells]))
        return founders

    def _new_cells(self, groups: Ints, outcomes: Ints) -> None:
        if not len(groups):
            return
        zeros = np.zeros(len(groups), bool)
        self.group, self.outcome = appended(self.group, groups), appended(self.outcome, outcomes)
        self.count, self.total = appended(self.count, zeros), appended(self.total, zeros)
        self._contested, self._listed = appended(self._contested, zeros), appended(self._listed, zeros)

    def vote(self, cells: Ints, weight: int) -> Ints:
        """Count sites in (1) or out (-1). Returns the outvoted cells of their groups."""
        groups = self.group[cells]
        np.add.at(self.count, cells, np.int32(weight))
        np.add.at(self.total, groups, np.int32(weight))
        rivals = self.cells_in(distinct(groups))
        counts = self.count[rivals]
        self._contested[rivals] = contested = (counts > 0) & (counts < self.total[self.group[rivals]])
        if not len(rivals := rivals[contested]):
            return rivals
        leaders = self._leaders_among(rivals, self.group[rivals])
        return np.compress((leaders != NONE) & (self.count[leaders] >= OUTVOTED * counts[contested]), rivals)

    def leaders(self, groups: Ints) -> Ints:
        """For each group, the cell with more than half of its sites, or `NONE`."""
        return self._leaders_among(self.cells_in(distinct(groups)), groups)

    def _leaders_among(self, cells: Ints, groups: Ints) -> Ints:
        cells = cells[2 * self.count[cells] > self.total[self.group[cells]]]
        leader = np.empty(len(self.total), np.int32)
        leader[groups] = NONE
        leader[self.group[cells]] = cells
        return leader[groups]

    def groups_of(self, contexts: Ints) -> Ints:
        return self._groups.find(contexts.astype(np.int64))

    def contested_cells(self) -> Ints:
        """The cells that have sites and share their group with others that do, sorted by group."""
        cells = np.flatnonzero(self._contested)
        return np.sort(_keys(self.group.take(cells), cells)) & 0xFFFFFFFF

    def cells_in(self, groups: Ints) -> Ints:
        return np.concatenate([groups, self._later_cells.between(_keys(groups, 0), _keys(groups + 1, 0))])

    def counts_of(self, groups: Ints, outcomes: Ints) -> Ints:
        """How many sites have each outcome in each group. Either may be `NONE`."""
        later = self._later_cells.find(_keys(groups, outcomes))
        return _at(self.count, np.where(_at(self.outcome, groups, NONE) == outcomes, groups, later), 0)

    def totals_of(self, groups: Ints) -> Ints:
        return _at(self.total, groups, 0)

    def scan_for(self, cells: Ints) -> Ints:
        """The sites in some cells, in ascending order. Retired sites are among them."""
        if not len(cells):
            return no_ints()
        first = self._bulk_sites if cells.min() >= self._bulk_cells else 0
        return first + np.flatnonzero(is_in(self.cell[first:], cells, len(self.count)))

    def sites_in(self, cells: Ints) -> Ints:
        """Like `scan_for`, in no order, for small cells that are asked for again and again."""
        new = cells[~self._listed[cells]]
        self._listed[new] = True
        self._list(self.scan_for(new))
        return self._listed_sites[is_in(self._listed_cells, cells, len(self.count))]

    def _list(self, sites: Ints) -> None:
        if len(sites):
            self._listed_sites = appended(self._listed_sites, sites)
            self._listed_cells = appended(self._listed_cells, self.cell[sites])


def _keys(groups: Ints, lower: Ints | int) -> Ints:
    return (groups.astype(np.int64) << 32) | lower


def _at(column: Ints, ids: Ints, missing: int) -> Ints:
    return np.where(ids == NONE, missing, column[ids]) if len(column) else np.full(len(ids), missing)
