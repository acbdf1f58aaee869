"""How each phrase that is a slot's value somewhere is annotated wherever it occurs."""

import numpy as np

from slotwise.corpus.arrays import Ints, Mask, appended, distinct, is_in, no_ints, ranges
from slotwise.corpus.columns import NO_SLOT
from slotwise.corpus.index import Index
from slotwise.lint.evidence.counts import NONE
from slotwise.lint.evidence.keys import KeyIds, mixed, salted, sequence_keys
from slotwise.lint.evidence.outliers import OutlierCounts
from slotwise.lint.evidence.positions import languages_at, local_labels, neighbour, scopes

MAX_TOKENS = 10

# Levels: the phrase; with the intent; then with what is on its left, on its right, and on both sides.
ANYWHERE, IN_INTENT, LEFT, RIGHT, BOTH = range(5)
PHRASE_LEVELS = ((), (ANYWHERE,), (IN_INTENT,), (IN_INTENT,), (LEFT, RIGHT))
PLAIN = 0  # The annotation of a phrase that is in no slot.


class Phrases(OutlierCounts):
    """A place is an occurrence that cuts through no slot, and its annotation is the sequence of its tags.

    A phrase stays known after its last slot is gone. Its places then agree that it is no value,
    and it is left out of findings, as it would be after a fresh start.
    """

    def __init__(self, index: Index) -> None:
        super().__init__(index, len(PHRASE_LEVELS), dict.fromkeys((ANYWHERE, IN_INTENT, LEFT, RIGHT), BOTH))
        self.length: Ints = np.zeros(0, np.int8)  # By place, whose position is its start.
        self._phrase = no_ints()  # By cell of the widest level.
        self.place_of_slot = no_ints()
        # By annotation: how many slots it has, and the label if it is one slot over the whole phrase.
        self.slots_in, self.label = np.zeros(1, np.int32), np.full(1, NONE, np.int32)
        self._annotations = KeyIds()
        self._annotations.add(np.zeros(1, np.int64))
        # For each language, a trie of its known phrases. A node's key is its parent and its last token.
        self._nodes = KeyIds()
        self._is_phrase: Mask = np.zeros(0, bool)
        self._language = no_ints()  # By node.
        self.slots_with = no_ints()  # By node: how many live slots have it as their value.
        self._tokens_seen = 0  # No row that was searched has a newer token.

    def catch_up(self) -> None:
        """Learn all new values before any new row is searched, so that older rows are searched only once."""
        index = self.index
        slots = np.arange(len(self.place_of_slot), len(index.by_slot.row))
        self.place_of_slot = appended(self.place_of_slot, np.full(len(slots), NONE))
        starts, ends = index.by_slot.start[slots], index.by_slot.end[slots]
        usable = (starts < ends) & (ends - starts <= MAX_TOKENS)
        starts, ends = starts[usable], ends[usable]
        nodes = self._insert(starts, ends)
        np.add.at(self.slots_with, nodes, np.int32(1))
        fresh = np.flatnonzero(~self._is_phrase[nodes])
        self._is_phrase[nodes] = True
        if len(fresh) and self._rows_seen:
            self._search_old_rows(starts[fresh], ends[fresh], nodes[fresh])
        self._tokens_seen = len(index.vocabulary)
        super().catch_up()

    def add(self, rows: Ints) -> None:
        self._add_occurrences(*self._occurrences(self.index.positions_of(rows)))

    def retire(self, rows: Ints) -> None:
        super().retire(rows)
        places = self.place_of_slot[self.index.slots_of(rows)]
        np.subtract.at(self.slots_with, self.phrases(places[places != NONE]), np.int32(1))

    def phrases(self, places: Ints) -> Ints:
        return self._phrase[self.cells(ANYWHERE, places)]

    def annotations_of(self, places: Ints) -> Ints:
        return self.levels[BOTH].annotation[self.cells(BOTH, places)]

    def distinct_values(self) -> Ints:
        """By local label: how many different values it has."""
        level = self.levels[ANYWHERE]
        cells = np.flatnonzero((level.count > 0) & (self.label.take(level.annotation) != NONE))
        return np.bincount(self.local_labels_of(cells), minlength=len(self.index.scopes) * len(self.index.labels))

    def local_labels_of(self, cells: Ints) -> Ints:
        """For cells of the widest level whose annotation is one whole slot."""
        labels = self.label.take(self.levels[ANYWHERE].annotation.take(cells))
        return local_labels(self.index, self._language.take(self._phrase.take(cells)), labels)

    def times_as_labelled(self, slots: Ints) -> Ints:
        """How many slots have the same value and label as each of some slots. A very long value counts as lone."""
        places, times = self.place_of_slot[slots], np.ones_like(slots)
        times[places != NONE] = self.levels[ANYWHERE].count[self.cells(ANYWHERE, places[places != NONE])]
        return times

    def times_labelled(self, starts: Ints, ends: Ints, labels: Ints) -> Ints:
        """How many slots have each label and, as their value, the tokens between some positions."""
        nodes = self._roots(starts)
        known = ends - starts <= MAX_TOKENS
        for depth in range(int((ends - starts)[known].max(initial=0))):
            growing = np.flatnonzero(known & (starts + depth < ends))
            nodes[growing] = self._nodes.find((nodes[growing] << 32) | self.index.by_token.id[starts[growing] + depth])
            known[growing] = nodes[growing] != NONE
        level = self.levels[ANYWHERE]
        annotations = self._annotations.find(labels.astype(np.int64) + 1)
        return np.where(known, level.counts_of(level.groups_of(nodes), annotations), 0)

    def _roots(self, starts: Ints) -> Ints:
        return NONE - languages_at(self.index, starts).astype(np.int64)

    def _insert(self, starts: Ints, ends: Ints) -> Ints:
        nodes = self._roots(starts)
        for depth in range(int((ends - starts).max(initial=0))):
            growing = np.flatnonzero(starts + depth < ends)
            nodes[growing], _ = self._nodes.add(
                (nodes[growing] << 32) | self.index.by_token.id[starts[growing] + depth]
            )
        added = len(self._nodes) - len(self._is_phrase)
        self._is_phrase = appended(self._is_phrase, np.zeros(added, bool))
        self.slots_with = appended(self.slots_with, np.zeros(added))
        self._language = appended(self._language, np.zeros(added))
        self._language[nodes] = languages_at(self.index, starts)
        return nodes

    def _search_old_rows(self, starts: Ints, ends: Ints, nodes: Ints) -> None:
        index = self.index
        old_tokens = index.by_token.id[: index.by_row.token_bounds[self._rows_seen]]
        # Look for each phrase's newest token, likely its rarest, and then around it.
        rarest = np.maximum.reduceat(
            index.by_token.id[ranges(starts, ends)], np.cumsum(ends - starts) - (ends - starts)
        )
        if not len(rarest := distinct(rarest[rarest < self._tokens_seen])):
            return
        hits = np.flatnonzero(is_in(old_tokens, rarest, len(index.vocabulary)))
        around = np.maximum(hits[:, None] - np.arange((ends - starts).max()), 1).ravel()
        around = distinct(around[is_in(old_tokens.take(around), index.by_token.id[starts], len(index.vocabulary))])
        found = self._occurrences(around[~np.isin(index.by_token.row[around], index.retired[: self._retired_seen])])
        wanted = np.isin(found[2], nodes)
        self._add_occurrences(*(column[wanted] for column in found))

    def _occurrences(self, starts: Ints) -> tuple[Ints, Ints, Ints]:
        """The start, end and node of each known phrase that begins at one of some positions, in order."""
        index = self.index
        starts = starts[self._is_edge(starts)]
        nodes = self._roots(starts)
        found = [(no_ints(), no_ints(), no_ints())]
        for depth in range(MAX_TOKENS):
            next_nodes = self._nodes.find((nodes << 32) | index.by_token.id[starts + depth])
            starts, nodes = starts[next_nodes != NONE], next_nodes[next_nodes != NONE].astype(np.int64)
            if not len(starts):
                break
            whole = self._is_phrase[nodes] & self._is_edge(starts + depth + 1)
            found.append((starts[whole], starts[whole] + depth + 1, nodes[whole]))
        starts, ends, nodes = (np.concatenate(column) for column in zip(*found, strict=True))
        order = np.argsort(starts, kind="stable")
        return starts[order], ends[order], nodes[order]

    def _is_edge(self, positions: Ints) -> Mask:
        """Whether no slot spans the edge before each position."""
        slots = self.index.by_token.slot
        after = slots[positions]
        is_edge: Mask = (after == NO_SLOT) | (after != slots[positions - 1])
        return is_edge

    def _add_occurrences(self, starts: Ints, ends: Ints, nodes: Ints) -> None:
        if not len(starts):
            return
        index = self.index
        first_slots = index.by_token.slot[starts]
        exact = (first_slots != NO_SLOT) & (first_slots == index.by_token.slot[ends - 1])
        places = len(self.length) + np.arange(len(starts))
        self.place_of_slot[first_slots[exact]] = places[exact]
        self.length = appended(self.length, ends - starts)
        rows = index.by_token.row[starts]
        in_intent = salted(mixed(nodes, index.by_row.intent_set[rows]), scopes(index, rows))
        left, right = neighbour(index, starts, -1), neighbour(index, ends, 1)
        contexts = [nodes, in_intent, mixed(in_intent, left), mixed(in_intent, right), mixed(in_intent, left, right)]
        self.add_places(starts, contexts, self._tag_annotations(starts, ends, exact))
        self._phrase = appended(self._phrase, np.zeros(len(self.levels[ANYWHERE].count) - len(self._phrase)))
        self._phrase[self.cells(ANYWHERE, places)] = nodes

    def _tag_annotations(self, starts: Ints, ends: Ints, exact: Mask) -> Ints:
        index = self.index
        positions, lengths = ranges(starts, ends), ends - starts
        slots = index.by_token.slot[positions]
        opens = (slots != NO_SLOT) & self._is_edge(positions)
        tags = np.where(slots == NO_SLOT, 0, 2 * index.by_slot.label[slots] + 1 + opens)
        slot_counts = np.add.reduceat(opens.astype(np.int32), np.cumsum(lengths) - lengths)
        labels = np.where(exact, index.by_slot.label[index.by_token.slot[starts]], NONE)
        keys = np.where(exact, labels + 1, np.where(slot_counts, sequence_keys(tags, lengths), 0))
        annotations, new = self._annotations.add(keys)
        self.slots_in, self.label = appended(self.slots_in, slot_counts[new]), appended(self.label, labels[new])
        return annotations
