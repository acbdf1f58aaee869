"""How often each outcome occurs in each context, on several levels at once."""

from collections.abc import Mapping, Sequence

import numpy as np

from slotwise.corpus.arrays import Ints, Mask, appended, distinct, first_in_groups, is_in, no_ints, ranges
from slotwise.corpus.index import Index
from slotwise.lint.evidence.level import Level


class Tally:
    """A site is a place in a sample with an outcome, such as a phrase and its label, and a context on each level.

    `implied_by` maps a level to a narrower one whose context includes its own. Such a level takes the narrower
    one's cells for its sites, as they are far fewer.
    """

    def __init__(self, index: Index, levels: int, implied_by: Mapping[int, int] | None = None) -> None:
        self.index, self._implied_by = index, implied_by or {}
        self.levels = [Level() for _ in range(levels)]
        self.position = no_ints()  # By site: one of its row's token positions.
        self.counted: Mask = np.zeros(0, bool)  # By site: whether its row is alive.
        self._in_order = 0  # Up to this site, rows ascend.
        self._examples: list[dict[int, int]] = [{} for _ in range(levels)]
        self._reorderings = 0

    def rows(self, sites: Ints) -> Ints:
        return self.index.by_token.row.take(self.position.take(sites))

    def cells(self, level: int, sites: Ints) -> Ints:
        narrower = self._implied_by.get(level)
        return self.levels[level].cell.take(sites if narrower is None else self.cells(narrower, sites))

    def add(self, positions: Ints, contexts: Sequence[Ints], outcomes: Ints) -> None:
        """Add sites. It is fastest if their rows ascend."""
        if not len(positions):
            return
        first = len(self.position)
        self.position = appended(self.position, positions)
        if (
            self._in_order == first
            and (np.diff(self.index.by_token.row[self.position[max(first - 1, 0) :]]) >= 0).all()
        ):
            self._in_order = len(self.position)
        self.counted = appended(self.counted, np.ones(len(positions), bool))
        founders = {
            number: level.add(contexts[number], outcomes)
            for number, level in enumerate(self.levels)
            if number not in self._implied_by
        }
        for wider, narrower in self._implied_by.items():
            self.levels[wider].add(contexts[wider][founders[narrower]], outcomes[founders[narrower]])
        sites = np.arange(first, len(self.position))
        for number, examples in enumerate(self._examples):
            for site, cell in enumerate(self.cells(number, sites).tolist(), first) if examples else ():
                if cell in examples and self._precedes(site, examples[cell]):
                    del examples[cell]
        self._vote(sites, 1)

    def retire(self, rows: Ints) -> None:
        index, ordered = self.index, self.position[: self._in_order]
        rest = index.by_token.row.take(self.position[self._in_order :])
        sites = ranges(*(ordered.searchsorted(index.by_row.token_bounds[edges]) for edges in (rows, rows + 1)))
        sites = np.concatenate([sites, self._in_order + np.flatnonzero(is_in(rest, rows, index.row_count))])
        if len(sites):
            self.counted[sites] = False
            self._vote(sites, -1)

    def _vote(self, sites: Ints, weight: int) -> None:
        for number, level in enumerate(self.levels):
            level.vote(self.cells(number, sites), weight)

    def _scan_for(self, level: int, cells: Ints) -> Ints:
        narrower, found = self._implied_by.get(level), self.levels[level].scan_for(cells)
        return found if narrower is None else self._scan_for(narrower, found)

    def live_sites_in(self, level: int, cells: Ints) -> Ints:
        """On a level that no other implies. In ascending order, which within one sample is the order of the text."""
        sites = self.levels[level].sites_in(cells)
        return np.sort(sites[self.counted.take(sites)])

    def examples(self, levels: Ints, cells: Ints) -> Ints:
        """For cells that have live sites, the first in file order. Answers are kept until they may be wrong."""
        if self._reorderings != self.index.reorderings:
            self._reorderings, self._examples = self.index.reorderings, [{} for _ in self.levels]
        found = np.zeros(len(cells), np.int64)
        for level in distinct(levels).tolist():
            known, wanted = self._examples[level], cells[levels == level].tolist()
            missing = [cell for cell in set(wanted) if cell not in known or not self.counted.item(known[cell])]
            if missing:
                known.update(self._first_sites(level, np.array(missing)))
            found[levels == level] = [known[cell] for cell in wanted]
        return found

    def ranked(self, level: int, cells: Ints) -> tuple[Ints, Ints]:
        """Cells by group, in each the largest first and then the earliest; and the row of each one's example."""
        rows = self.rows(self.examples(np.full(len(cells), level), cells))
        counts, groups = self.levels[level].count[cells], self.levels[level].group[cells]
        order = np.lexsort((self.index.order(rows), -counts, groups))
        return cells[order], rows[order]

    def _first_sites(self, level: int, cells: Ints) -> dict[int, int]:
        sites = self._scan_for(level, cells)
        sites = sites[self.counted[sites]]
        cells = self.cells(level, sites)
        firsts = first_in_groups(cells, self.index.order(self.rows(sites)), len(self.levels[level].count))
        return dict(zip(cells[firsts].tolist(), sites[firsts].tolist(), strict=True))

    def _precedes(self, site: int, other: int) -> bool:
        one, two = self.index.order(self.rows(np.array([site, other]))).tolist()
        return bool(one <= two)
