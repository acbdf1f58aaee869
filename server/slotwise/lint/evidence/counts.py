"""How often each annotation occurs in each context. docs/writing-rules.md explains the terms with an example."""

from collections.abc import Mapping, Sequence

import numpy as np

from slotwise.corpus.arrays import Ints, Mask, appended, distinct, first_in_groups, is_in, no_ints, ranges
from slotwise.corpus.index import Index
from slotwise.lint.context import IncrementalCounts
from slotwise.lint.evidence.keys import KeyIds

NONE = -1
# An annotation is outvoted where a majority outnumbers it this many times. Nothing else can become a finding.
OUTVOTED = 3
_BULK = 1000  # An addition of more places than this is a load, and no edit.


class AnnotationCounts(IncrementalCounts):
    """Counts of places, such as the occurrences of phrases. Each has an annotation, and a context on each level.

    `implied_by` maps a level to a narrower one whose context includes its own. Such a level takes the narrower
    one's cells for its places, as they are far fewer.
    """

    def __init__(self, index: Index, levels: int = 1, implied_by: Mapping[int, int] | None = None) -> None:
        super().__init__(index)
        self._implied_by = implied_by or {}
        self.levels = [CountTable() for _ in range(levels)]
        self.position = no_ints()  # By place: one of its row's token positions.
        self.counted: Mask = np.zeros(0, bool)  # By place: whether its row is alive.
        self._in_order = 0  # Up to this place, rows ascend.
        self._examples: list[dict[int, int]] = [{} for _ in range(levels)]
        self._reorderings = 0

    def rows(self, places: Ints) -> Ints:
        return self.index.by_token.row.take(self.position.take(places))

    def cells(self, level: int, places: Ints) -> Ints:
        narrower = self._implied_by.get(level)
        return self.levels[level].cell.take(places if narrower is None else self.cells(narrower, places))

    def add_places(self, positions: Ints, contexts: Sequence[Ints], annotations: Ints) -> None:
        """For a subclass's `add`. It is fastest if the rows ascend."""
        if not len(positions):
            return
        first = len(self.position)
        self.position = appended(self.position, positions)
        new_rows = self.index.by_token.row[self.position[max(first - 1, 0) :]]
        if self._in_order == first and (np.diff(new_rows) >= 0).all():
            self._in_order = len(self.position)
        self.counted = appended(self.counted, np.ones(len(positions), bool))
        founders = {
            number: level.add(contexts[number], annotations)
            for number, level in enumerate(self.levels)
            if number not in self._implied_by
        }
        for wider, narrower in self._implied_by.items():
            self.levels[wider].add(contexts[wider][founders[narrower]], annotations[founders[narrower]])
        places = np.arange(first, len(self.position))
        for number, examples in enumerate(self._examples):
            for place, cell in enumerate(self.cells(number, places).tolist(), first) if examples else ():
                if cell in examples and self._precedes(place, examples[cell]):
                    del examples[cell]
        self._vote(places, 1)

    def retire(self, rows: Ints) -> None:
        index, ordered = self.index, self.position[: self._in_order]
        rest = index.by_token.row.take(self.position[self._in_order :])
        places = ranges(*(ordered.searchsorted(index.by_row.token_bounds[edges]) for edges in (rows, rows + 1)))
        places = np.concatenate([places, self._in_order + np.flatnonzero(is_in(rest, rows, index.row_count))])
        if len(places):
            self.counted[places] = False
            self._vote(places, -1)

    def _vote(self, places: Ints, weight: int) -> None:
        for number, level in enumerate(self.levels):
            level.vote(self.cells(number, places), weight)

    def _scan_for(self, level: int, cells: Ints) -> Ints:
        narrower, found = self._implied_by.get(level), self.levels[level].scan_for(cells)
        return found if narrower is None else self._scan_for(narrower, found)

    def live_places_in(self, level: int, cells: Ints) -> Ints:
        """On a level that no other implies. In ascending order, which within one sample is the order of the text."""
        places = self.levels[level].places_in(cells)
        return np.sort(places[self.counted.take(places)])

    def examples(self, levels: Ints | int, cells: Ints) -> Ints:
        """For cells that have live places, the first in file order. Answers are kept until they may be wrong."""
        if self._reorderings != self.index.reorderings:
            self._reorderings, self._examples = self.index.reorderings, [{} for _ in self.levels]
        found, levels = np.zeros(len(cells), np.int64), np.full(len(cells), levels)
        for level in distinct(levels).tolist():
            known, wanted = self._examples[level], cells[levels == level].tolist()
            missing = [cell for cell in set(wanted) if cell not in known or not self.counted.item(known[cell])]
            if missing:
                known.update(self._first_places(level, np.array(missing)))
            found[levels == level] = [known[cell] for cell in wanted]
        return found

    def ranked(self, level: int, cells: Ints) -> tuple[Ints, Ints]:
        """Cells by group, in each the largest first and then the earliest; and the row of each one's example."""
        rows = self.rows(self.examples(level, cells))
        counts, groups = self.levels[level].count[cells], self.levels[level].group[cells]
        order = np.lexsort((self.index.order(rows), -counts, groups))
        return cells[order], rows[order]

    def _first_places(self, level: int, cells: Ints) -> dict[int, int]:
        places = self._scan_for(level, cells)
        places = places[self.counted[places]]
        cells = self.cells(level, places)
        firsts = first_in_groups(cells, self.index.order(self.rows(places)), len(self.levels[level].count))
        return dict(zip(cells[firsts].tolist(), places[firsts].tolist(), strict=True))

    def _precedes(self, place: int, other: int) -> bool:
        one, two = self.index.order(self.rows(np.array([place, other]))).tolist()
        return bool(one <= two)


class CountTable:
    """One level. A *group* is the places that share a context, and a *cell* is those of them with one annotation."""

    def __init__(self) -> None:
        # Most groups only ever have one cell. So a group has the number of its first, and only later ones need a key.
        self._groups, self._later_cells = KeyIds(), KeyIds()
        self.cell = no_ints()  # By place; or on an implied level, by cell of the narrower level.
        self.total = no_ints()  # By group.
        self.count, self.group, self.annotation = no_ints(), no_ints(), no_ints()  # By cell.
        self._contested: Mask = np.zeros(0, bool)  # By cell.
        # The cells whose places have been asked for, and those places. Asking again then needs no scan.
        self._listed: Mask = np.zeros(0, bool)
        self._listed_places, self._listed_cells = no_ints(), no_ints()
        # How many there were after the last large addition. A newer cell has only newer places.
        self._bulk_cells = self._bulk_places = 0

    def add(self, contexts: Ints, annotations: Ints) -> Ints:
        """Add places without counting them yet. Returns, for each new cell in turn, which of them founded it."""
        if not len(contexts):
            return no_ints()
        cells, founders = self._groups.add(contexts.astype(np.int64), len(self.count))
        self._new_cells(cells[founders], annotations[founders])
        if len(others := np.flatnonzero(self.annotation.take(cells) != annotations)):
            groups, annotations = cells[others], annotations[others]
            cells[others], new = self._later_cells.add(_keys(groups, annotations), len(self.count))
            self._new_cells(groups[new], annotations[new])
            founders = np.concatenate([founders, others[new]])
        first = len(self.cell)
        self.cell = appended(self.cell, cells)
        if len(cells) > _BULK:
            self._bulk_cells, self._bulk_places = len(self.count), len(self.cell)
        if len(self._listed_places):
            self._list(first + np.flatnonzero(self._listed[cells]))
        return founders

    def _new_cells(self, groups: Ints, annotations: Ints) -> None:
        if not len(groups):
            return
        zeros = np.zeros(len(groups), bool)
        self.group, self.annotation = appended(self.group, groups), appended(self.annotation, annotations)
        self.count, self.total = appended(self.count, zeros), appended(self.total, zeros)
        self._contested, self._listed = appended(self._contested, zeros), appended(self._listed, zeros)

    def vote(self, cells: Ints, weight: int) -> Ints:
        """Count places in (1) or out (-1). Returns the outvoted cells of their groups."""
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
        """For each group, the cell with more than half of its places, or `NONE`."""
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
        """The cells that have places and share their group with others that do, sorted by group."""
        cells = np.flatnonzero(self._contested)
        return np.sort(_keys(self.group.take(cells), cells)) & 0xFFFFFFFF

    def cells_in(self, groups: Ints) -> Ints:
        return np.concatenate([groups, self._later_cells.between(_keys(groups, 0), _keys(groups + 1, 0))])

    def counts_of(self, groups: Ints, annotations: Ints) -> Ints:
        """How many places have each annotation in each group. Either may be `NONE`."""
        later = self._later_cells.find(_keys(groups, annotations))
        return _at(self.count, np.where(_at(self.annotation, groups, NONE) == annotations, groups, later), 0)

    def pairs_among(self, cells: Ints) -> tuple[Ints, Ints]:
        """Each pair of some cells that are in one group, as positions in `cells`. They must be sorted by group."""
        groups = self.group[cells]
        firsts, ends = groups.searchsorted(groups), groups.searchsorted(groups, "right")
        return np.repeat(np.arange(len(cells)), ends - firsts), ranges(firsts, ends)

    def totals_of(self, groups: Ints) -> Ints:
        return _at(self.total, groups, 0)

    def scan_for(self, cells: Ints) -> Ints:
        """The places in some cells, in ascending order. Retired places are among them."""
        if not len(cells):
            return no_ints()
        first = self._bulk_places if cells.min() >= self._bulk_cells else 0
        return first + np.flatnonzero(is_in(self.cell[first:], cells, len(self.count)))

    def places_in(self, cells: Ints) -> Ints:
        """Like `scan_for`, in no order, for small cells that are asked for again and again."""
        new = cells[~self._listed[cells]]
        self._listed[new] = True
        self._list(self.scan_for(new))
        return self._listed_places[is_in(self._listed_cells, cells, len(self.count))]

    def _list(self, places: Ints) -> None:
        if len(places):
            self._listed_places = appended(self._listed_places, places)
            self._listed_cells = appended(self._listed_cells, self.cell[places])


def _keys(groups: Ints, lower: Ints | int) -> Ints:
    return (groups.astype(np.int64) << 32) | lower


def _at(column: Ints, ids: Ints, missing: int) -> Ints:
    return np.where(ids == NONE, missing, column[ids]) if len(column) else np.full(len(ids), missing)
