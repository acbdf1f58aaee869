"""How often each outcome occurs in each context."""

from collections.abc import Sequence

import numpy as np

from slotwise.corpus.arrays import Ints, Mask, appended, distinct, is_in, no_ints, ranges
from slotwise.corpus.index import Index
from slotwise.lint.evidence.keys import KeyIds

NONE = -1
# An outcome is outvoted where a majority outnumbers it this many times. Nothing else can become a finding.
OUTVOTED = 3


class Level:
    """One way to tell contexts apart. A *group* is one context, and a *cell* is one outcome in one group."""

    def __init__(self) -> None:
        self._groups, self._cells = KeyIds(), KeyIds()
        self.cell = no_ints()  # By site.
        self.total, self.leader = no_ints(), no_ints()  # By group. The leader is the cell with more than half.
        self.count, self.group, self.outcome = no_ints(), no_ints(), no_ints()  # By cell.
        self.some_site = no_ints()  # By cell; perhaps retired. Through it, a cell finds its wider cells.
        self.watched: Mask = np.zeros(0, bool)  # By cell: whether it has ever been outvoted.

    def add(self, contexts: Ints, outcomes: Ints) -> Ints:
        """Add sites without counting them yet, and return their cells."""
        groups, new_groups = self._groups.add(contexts.astype(np.int64))
        cells, new = self._cells.add((groups.astype(np.int64) << 32) | outcomes)
        self.cell = appended(self.cell, cells)
        if len(new_groups):
            self.total = appended(self.total, np.zeros(len(new_groups)))
            self.leader = appended(self.leader, np.full(len(new_groups), NONE))
        if len(new):
            self.count = appended(self.count, np.zeros(len(new)))
            self.watched = appended(self.watched, np.zeros(len(new), bool))
            self.some_site = appended(self.some_site, len(self.cell) - len(cells) + new)
            self.group = appended(self.group, groups[new])
            self.outcome = appended(self.outcome, outcomes[new])
        return cells

    def vote(self, cells: Ints, weight: int) -> Ints:
        """Count sites in (1) or out (-1). Returns the cells that are outvoted for the first time."""
        groups = self.group[cells]
        np.add.at(self.count, cells, np.int32(weight))
        np.add.at(self.total, groups, np.int32(weight))
        groups = distinct(groups)
        rivals = self.cells_in(groups)
        counts, rival_groups = self.count[rivals], self.group[rivals]
        leading = 2 * counts > self.total[rival_groups]
        self.leader[groups] = NONE
        self.leader[rival_groups[leading]] = rivals[leading]
        leaders = self.leader[rival_groups]
        outvoted = (leaders != NONE) & (self.count[leaders] >= OUTVOTED * counts) & (counts > 0)
        newly: Ints = rivals[outvoted & ~self.watched[rivals]]
        self.watched[newly] = True
        return newly

    def groups_of(self, contexts: Ints) -> Ints:
        return self._groups.find(contexts.astype(np.int64))

    def contested_cells(self) -> Ints:
        """The cells that have sites and share their group with others that do, sorted by group."""
        cells = np.flatnonzero((self.count > 0) & (self.count < self.total.take(self.group)))
        return cells[np.argsort(self.group[cells], kind="stable")]

    def cells_in(self, groups: Ints) -> Ints:
        low = groups.astype(np.int64) << 32
        return self._cells.between(low, low + (1 << 32))

    def counts_of(self, groups: Ints, outcomes: Ints) -> Ints:
        """How many sites have each outcome in each group. Either may be `NONE`."""
        return _or_zero(self.count, self._cells.find((groups.astype(np.int64) << 32) | outcomes))

    def totals_of(self, groups: Ints) -> Ints:
        return _or_zero(self.total, groups)

    def sites_in(self, cells: Ints) -> Ints:
        """Retired sites are among them."""
        return np.flatnonzero(is_in(self.cell, cells.tolist(), len(self.count))) if len(cells) else no_ints()


def _or_zero(counts: Ints, ids: Ints) -> Ints:
    return np.where(ids == NONE, 0, counts[ids]) if len(counts) else np.zeros_like(ids)


class Tally:
    """A *site* is a place in a sample with an outcome, such as a phrase and its label, and a context on each level."""

    def __init__(self, index: Index, levels: int, *, watch: bool = True) -> None:
        self.index = index
        self._watch = watch  # Whether anyone asks for suspects.
        self.levels = [Level() for _ in range(levels)]
        self.row = no_ints()  # By site.
        self._suspects = no_ints()
        self._is_suspect: Mask = np.zeros(0, bool)
        self._counted: Mask = np.zeros(0, bool)
        self._in_order = 0  # Up to this site, rows ascend.
        self._examples: list[dict[int, int]] = [{} for _ in range(levels)]
        self._reorderings = 0

    def add(self, rows: Ints, contexts: Sequence[Ints], outcomes: Ints) -> None:
        """Add sites. It is fastest if their rows ascend."""
        if not len(rows):
            return
        first = len(self.row)
        self.row = appended(self.row, rows)
        if self._in_order == first and (np.diff(self.row[max(first - 1, 0) :]) >= 0).all():
            self._in_order = len(self.row)
        self._counted = appended(self._counted, np.ones(len(rows), bool))
        self._is_suspect = appended(self._is_suspect, np.zeros(len(rows), bool))
        for level, keys, examples in zip(self.levels, contexts, self._examples, strict=True):
            old_cells = len(level.count)
            cells = level.add(keys, outcomes)
            newly = level.vote(cells, 1)
            if self._watch:
                self._suspect(level.sites_in(newly[newly < old_cells]))
                self._suspect(first + np.flatnonzero(level.watched[cells]))
            for site, cell in enumerate(cells.tolist(), first) if examples else ():
                if cell in examples and self._precedes(site, examples[cell]):
                    del examples[cell]

    def retire(self, rows: Ints) -> None:
        ordered, rest = self.row[: self._in_order], self.row[self._in_order :]
        rows = rows.astype(np.int32)
        sites = ranges(ordered.searchsorted(rows), ordered.searchsorted(rows, "right"))
        sites = np.concatenate([sites, self._in_order + np.flatnonzero(np.isin(rest, rows))])
        if len(sites):
            self._counted[sites] = False
            for level in self.levels:
                newly = level.vote(level.cell[sites], -1)
                if self._watch:
                    self._suspect(level.sites_in(newly))

    def suspects(self) -> Ints:
        """Live sites, among them all that are outvoted on some level. There are far fewer of them than sites."""
        self._suspects = self._suspects[self._counted.take(self._suspects)]
        return self._suspects

    def live_sites_in(self, level: int, cells: Ints) -> Ints:
        sites = self.levels[level].sites_in(cells)
        return sites[self._counted[sites]]

    def examples(self, levels: Ints, cells: Ints) -> Ints:
        """For cells that have live sites, the first in file order. Answers are kept until they may be wrong."""
        if self._reorderings != self.index.reorderings:
            self._reorderings, self._examples = self.index.reorderings, [{} for _ in self.levels]
        found = np.zeros(len(cells), np.int64)
        for level in distinct(levels).tolist():
            known, wanted = self._examples[level], cells[levels == level].tolist()
            missing = [cell for cell in set(wanted) if cell not in known or not self._counted.item(known[cell])]
            if missing:
                known.update(self._first_sites(level, np.array(missing)))
            found[levels == level] = [known[cell] for cell in wanted]
        return found

    def _first_sites(self, level: int, cells: Ints) -> dict[int, int]:
        sites = self.live_sites_in(level, cells)
        cells = np.sort(cells)
        places, order = cells.searchsorted(self.levels[level].cell[sites]), self.index.order(self.row[sites])
        earliest = np.full(len(cells), np.iinfo(np.int64).max)
        np.minimum.at(earliest, places, order)
        # Of several sites in one sample the first is kept, as it is written last.
        firsts = np.flatnonzero(order == earliest[places])[::-1]
        return dict(zip(cells[places[firsts]].tolist(), sites[firsts].tolist(), strict=True))

    def _precedes(self, site: int, other: int) -> bool:
        one, two = self.index.order(self.row[[site, other]]).tolist()
        return bool(one <= two)

    def _suspect(self, sites: Ints) -> None:
        if len(sites := sites[~self._is_suspect[sites]]):
            self._is_suspect[sites] = True
            self._suspects = np.concatenate([self._suspects, sites])
