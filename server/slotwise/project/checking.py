"""Lint loaded corpora with their settings. The editor, the command line and the library all start here."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from slotwise.corpus.schema import Schema
from slotwise.formats.rasa.domain import read_domain
from slotwise.lint.accepted import Accepted, acceptance_of
from slotwise.lint.finding import Finding
from slotwise.lint.linter import Linter
from slotwise.lint.options import LintOptions
from slotwise.project.accepted_file import accepted_paths, add_acceptances, read_acceptances
from slotwise.project.dataset import Dataset
from slotwise.project.discovery import ReadOptions, absolute, find_sources, source_at, sources_under
from slotwise.project.grouping import declared_corpus, domain_path, group_sources, home_of, rasa_project
from slotwise.project.settings import settings_for
from slotwise.project.source import OpenSource, ReadFile, Source
from slotwise.project.splits import split_of
from slotwise.text.file import TextFile
from slotwise.text.ranges import shown_path


def linter_for(dataset: Dataset, options: LintOptions | None = None, read: ReadFile = TextFile.read) -> Linter:
    """A linter with the corpus's own settings, schema and accepted findings."""
    if not dataset.documents:
        return Linter(dataset, options or LintOptions(), None, Accepted(dataset))
    source = dataset.documents[0].source
    return Linter(dataset, options or source.settings.values.lint, schema_of(source, read), accepted_in(dataset))


def accepted_in(dataset: Dataset) -> Accepted:
    return Accepted(dataset, read_acceptances(accepted_paths(dataset)))


def accept(dataset: Dataset, findings: Iterable[Finding]) -> tuple[Path, int]:
    """Record findings as intended. Returns the file, and how many records are new in it."""
    path = accepted_paths(dataset)[0]
    return path, add_acceptances(path, (acceptance_of(dataset, finding) for finding in findings))


def schema_of(source: Source, read: ReadFile = TextFile.read) -> Schema | None:
    if schema := source.settings.schema(source.table):
        return schema
    project = rasa_project(source)
    domain = project and domain_path(project)
    return read_domain(domain, read) if domain else None


@dataclass(frozen=True)
class CheckedCorpus:
    """A corpus, and the files in it that the user asked about. The others are only evidence."""

    dataset: Dataset
    asked: frozenset[Path]

    @property
    def name(self) -> str:
        sources = self.dataset.sources
        table = sources[0].table
        home = Path(os.path.commonpath([source.location for source in sources]))
        return (table and table.name) or (home == Path.cwd() and home.name) or shown_path(home)

    def findings(self, linter: Linter) -> list[Finding]:
        documents = [doc.number for doc in self.dataset.documents if doc.source.path in self.asked]
        return [finding for finding in linter.run().all(documents) if finding.range.path in self.asked]


def corpora_to_check(paths: Iterable[str | os.PathLike[str]], reading: ReadOptions) -> Iterator[CheckedCorpus]:
    """The corpora that hold some paths, loaded one at a time.

    Where settings or a Rasa project say what a file belongs to, all of that is read, so that
    checking one changed file gives what the editor shows for it.
    """
    paths = list(paths)
    asked = find_sources(paths, reading)
    sources = {(source.path, source.only_split): source for source in asked}
    declared = set(filter(None, map(declared_corpus, asked)))
    for root in sorted({root for root, _ in declared}):
        for source in sources_under(root):
            if declared_corpus(source) in declared:
                sources.setdefault((source.path, None), source)
    # Held-out data can only be judged against its training data.
    loose = (source for source in asked if not (source.from_catalogue or declared_corpus(source)))
    homes = {home_of(source) for source in loose if source.named_split in ("dev", "test")}
    training = [source for home in sorted(homes) for source in _training_sources(home, reading)]
    sources = {(source.path, None): source for source in training} | sources
    asked_paths = frozenset(path for source in asked for path in source.paths)
    named = set(map(absolute, paths))
    named |= {source.location for source in training if not named & {*source.path.parents}}
    groups = group_sources(map(OpenSource, sources.values()), named)
    while groups:
        group = groups.pop(0)
        if any(opened.source.path in asked_paths for opened in group):
            yield CheckedCorpus(Dataset(group), asked_paths)


def _training_sources(home: Path, reading: ReadOptions) -> Iterator[Source]:
    for path in sorted(home.iterdir()):
        if split_of(path) == "train":
            found = (
                sources_under(path, reading)
                if path.is_dir()
                else [source_at(path, settings_for(home), reading, named=False)]
            )
            yield from filter(None, found)
