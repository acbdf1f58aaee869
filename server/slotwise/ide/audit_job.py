"""An audit for the worker, which loads the corpus for itself so that the server has nothing to do meanwhile."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from slotwise.corpus.sample import Sample
from slotwise.formats.registry import format_named
from slotwise.ide.live import LiveCorpus
from slotwise.ide.workspace import is_untitled
from slotwise.loading.dataset import Dataset
from slotwise.loading.discovery import ReadOptions, SourceFinder
from slotwise.loading.source import OpenSource, Source
from slotwise.settings.file import settings_for
from slotwise.stats.audit_result import AuditResult, ScoredSample
from slotwise.text.file import TextFile

if TYPE_CHECKING:
    from slotwise.model.scorer import OnProgress


def request_for(corpus: LiveCorpus, top: int) -> bytes:
    sources = [(str(source.path), source.format.name) for source in corpus.sources]
    unsaved = {str(path): corpus.dataset.file(path).text for path in corpus.buffered}
    return json.dumps({"sources": sources, "unsaved": unsaved, "top": top}).encode()


def work(request: dict[str, Any], report: "OnProgress") -> AuditResult:
    from slotwise.operations.auditing import audit_dataset

    def read(path: Path) -> TextFile:
        text = request["unsaved"].get(str(path))
        return TextFile.read(path) if text is None else TextFile.of(path, text)

    dataset = Dataset(OpenSource(_source(Path(path), format), read) for path, format in request["sources"])
    result = audit_dataset(dataset, on_progress=report)
    suspects: dict[Sample, ScoredSample] = {}
    for suspect in result.suspects():
        suspects.setdefault(suspect.sample, suspect)  # The queue finds a sample's copies by itself.
    return result._replace(ranking=list(suspects.values())[: request["top"]])


def _source(path: Path, format: str) -> Source:
    finder = SourceFinder(ReadOptions(format))
    governed = not is_untitled(path) and finder.source_at(path, settings_for(path.parent), named=True)
    return governed or Source((path,), format_named(format))
