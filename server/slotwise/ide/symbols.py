"""Intents and slot labels as symbols, each at its first use."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import LCSseq

from slotwise.corpus.arrays import Ints
from slotwise.corpus.sample import LabelKind
from slotwise.corpus.tokens import fold
from slotwise.formats.base import Part
from slotwise.ide.live import LiveCorpus
from slotwise.ide.workspace import Workspace
from slotwise.text.ranges import Range
from slotwise.text.wording import counted

_MOST = 2_000


class Symbol(NamedTuple):
    kind: LabelKind
    name: str
    detail: str
    range: Range  # For an intent whose samples stand together, all of them.
    first: Range


def document_symbols(workspace: Workspace, path: Path) -> Iterable[Symbol]:
    corpus, buffer = workspace.by_path.get(path), workspace.buffers.get(path)
    if corpus is None or (buffer and buffer.has_own_support):
        return []
    rows = corpus.dataset.by_path[path].rows
    return (symbol for symbol in _symbols(corpus, rows, "") if symbol.first.path == path)


def workspace_symbols(workspace: Workspace, typed: str) -> Iterator[tuple[LiveCorpus, Symbol]]:
    """Those whose names have the typed letters in order."""
    for corpus in workspace.corpora:
        yield from ((corpus, symbol) for symbol in _symbols(corpus, corpus.index.rows(), fold(typed)))


def _symbols(corpus: LiveCorpus, rows: Ints, typed: str) -> Iterator[Symbol]:
    index, locate = corpus.index, corpus.dataset.locate

    def wanted(name: str) -> bool:
        return LCSseq.similarity(typed, fold(name)) == len(typed)

    intents: dict[str, list[_Run]] = {}
    for run in _runs(index.by_row.intent_set[rows]):
        for intent in filter(wanted, dict.fromkeys(index.intent_sets.by_id[run.id])):
            intents.setdefault(intent, []).append(run)
    for intent, runs in list(intents.items())[:_MOST]:
        size, row, last = sum(run.size for run in runs), rows.item(runs[0].first), max(run.last for run in runs)
        first = locate(row, Part("intent", index.intent_sets.by_id[runs[0].id].index(intent)))
        whole = first
        if last - runs[0].first + 1 == size and first.path == locate(row, Part()).path:
            whole = Range(first.path, locate(row, Part()).start, max(locate(rows.item(last), Part()).end, first.end))
        yield Symbol("intent", intent, counted(size, "sample"), whole, first)

    slots = index.slots_of(rows)
    for run in [run for run in _runs(index.by_slot.label[slots]) if wanted(index.labels.by_id[run.id])][:_MOST]:
        slot = slots.item(run.first)
        row = index.by_slot.row.item(slot)
        first = locate(row, Part("label", slot - index.by_row.slot_bounds.item(row)))
        yield Symbol("slot", index.labels.by_id[run.id], counted(run.size, "span"), first, first)


class _Run(NamedTuple):
    first: int
    last: int
    size: int
    id: int


def _runs(ids: Ints) -> list[_Run]:
    """For each id, where it first and last occurs and how often, in order of appearance."""
    sizes, places = np.bincount(ids), np.arange(len(ids))
    first, last = np.full(len(sizes), len(ids)), np.zeros(len(sizes), np.intp)
    np.minimum.at(first, ids, places)
    np.maximum.at(last, ids, places)
    return sorted(_Run(first.item(id), last.item(id), sizes.item(id), id) for id in np.flatnonzero(sizes).tolist())
