"""Intents and slot labels as symbols, each at its first use."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

from slotwise.corpus.arrays import Ints
from slotwise.corpus.sample import LabelKind
from slotwise.corpus.tokens import fold
from slotwise.formats.base import Part
from slotwise.ide.live import LiveCorpus
from slotwise.ide.workspace import Workspace
from slotwise.stats.places import FirstUse, first_uses_of_intents, first_uses_of_slots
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

    def wanted(uses: Iterable[FirstUse]) -> Iterable[FirstUse]:
        return islice((use for use in uses if LCSseq.similarity(typed, fold(use.name)) == len(typed)), _MOST)

    for use in wanted(first_uses_of_intents(index, rows)):
        whole = first = locate(use.row, Part("intent", use.number))
        if use.last_row is not None and first.path == (sample := locate(use.row, Part())).path:
            whole = Range(first.path, sample.start, max(locate(use.last_row, Part()).end, first.end))
        yield Symbol("intent", use.name, counted(use.uses, "sample"), whole, first)
    for use in wanted(first_uses_of_slots(index, rows)):
        first = locate(use.row, Part("label", use.number))
        yield Symbol("slot", use.name, counted(use.uses, "span"), first, first)
