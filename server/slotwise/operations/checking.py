"""Lint loaded corpora with their settings. The editor, the command line and the library all start here."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from slotwise.changing.accepted_file import accepted_paths, add_acceptances, read_acceptances
from slotwise.changing.draft import Draft
from slotwise.changing.fixing import fix_all, is_fixable
from slotwise.corpus.arrays import Ints
from slotwise.corpus.schema import Schema
from slotwise.errors import SlotwiseError
from slotwise.formats.merge_conflict import read_without_conflict
from slotwise.formats.rasa.domain import read_domain
from slotwise.lint.accepted import Acceptance, Accepted, acceptance_of
from slotwise.lint.finding import Finding, Severity
from slotwise.lint.linter import Linter, in_order
from slotwise.lint.options import LintOptions
from slotwise.lint.rules.unread_file import unread_file
from slotwise.loading.dataset import Dataset
from slotwise.loading.discovery import ReadOptions, SourceFinder, absolute, find_inputs
from slotwise.loading.grouping import declared_corpus, group_sources
from slotwise.loading.rasa_layout import domain_path
from slotwise.loading.skipped import Importance, Skipped
from slotwise.loading.source import OpenSource, ReadFile, Source
from slotwise.text.ranges import Range, shown_path

OnError = Callable[[SlotwiseError], None]


def _raise(error: SlotwiseError) -> None:
    raise error


def linter_for(
    dataset: Dataset,
    options: LintOptions | None = None,
    read: ReadFile = read_without_conflict,
    on_error: OnError = _raise,
) -> Linter:
    """A linter with the corpus's own settings, schema and accepted findings. With `on_error`, it does without them."""
    linter = Linter(dataset, options or dataset.settings.values.lint, None, Accepted(dataset))
    if dataset.documents:
        try:
            linter.schema = shared_schema(dataset.sources, read)
        except SlotwiseError as error:
            on_error(error)
        try:
            linter.accepted = accepted_in(dataset, read)
        except SlotwiseError as error:
            on_error(error)
    return linter


def accepted_in(dataset: Dataset, read: ReadFile = read_without_conflict) -> Accepted:
    return Accepted(dataset, read_acceptances(accepted_paths(dataset), read))


def accept(dataset: Dataset, findings: Iterable[Finding]) -> tuple[Path, int]:
    """Record findings as intended. Returns the file, and how many records are new in it."""
    path = accepted_paths(dataset)[0]
    acceptances = (
        _unread_acceptance(finding.range.path, path)
        if finding.rule == unread_file.name
        else acceptance_of(dataset, finding)
        for finding in findings
    )
    return path, add_acceptances(path, acceptances)


def shared_schema(sources: Sequence[Source], read: ReadFile = read_without_conflict) -> Schema | None:
    """The schema that all the sources share. That of one corpus must not judge another's samples."""
    if len({(source.settings.path, declared_corpus(source)) for source in sources if declared_corpus(source)}) > 1:
        return None
    return schema_of(max(sources, key=lambda source: bool(declared_corpus(source))), read)


def schema_of(source: Source, read: ReadFile = read_without_conflict) -> Schema | None:
    if schema := source.settings.schema(source.table, read):
        return schema
    domain = source.rasa_project and domain_path(source.rasa_project)
    return read_domain(domain, read) if domain else None


def findings_on(dataset: Dataset, linter: Linter, rows: Ints, weakest: Severity = Severity.HINT) -> list[Finding]:
    """The findings about some samples. For all samples, also those about markup and about files that were not read."""
    results = linter.run()
    found = results.about(rows, weakest)
    if len(rows) == len(dataset.index):
        found += [f for f in (*results.markup, *unread_findings(dataset, linter.options)) if f.severity <= weakest]
    return in_order(found)


def unread_findings(dataset: Dataset, options: LintOptions) -> Iterator[Finding]:
    """For the skipped files that look like training data."""
    unread = [skipped for skipped in dataset.skipped if skipped.importance >= Importance.DATA]
    if not unread or unread_file not in options.enabled():
        return
    paths = accepted_paths(dataset)
    accepted, severity = set(read_acceptances(paths)), options.of(unread_file).severity
    for path, _, reason in unread:
        if not any(_unread_acceptance(path, accepted_path) in accepted for accepted_path in paths):
            message = (
                f"This was not read. {reason} If it is not training data, list it under `exclude` in the settings."
            )
            level = Severity[severity.upper()] if severity else unread_file.severity
            yield Finding(unread_file.name, level, Range.on_line(path, 0, 0, 0), message)


def _unread_acceptance(path: Path, accepted_path: Path) -> Acceptance:
    return Acceptance(unread_file.name, markup=Path(os.path.relpath(path, accepted_path.parent)).as_posix())


@dataclass(frozen=True)
class CheckRequest:
    select: tuple[str, ...] = ()  # In place of the rules that the settings choose.
    ignore: tuple[str, ...] = ()
    fix: bool = False
    unsafe: bool = False


@dataclass(frozen=True)
class CheckResult:
    """What is left after any fixes. They are in the draft, and not yet written."""

    draft: Draft
    findings: list[Finding]
    fixed: int
    fixable: Counter[bool]  # By whether the fix is safe.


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

    def check(self, request: CheckRequest) -> CheckResult:
        dataset, options = self.dataset, self.dataset.settings.values.lint
        if request.select:
            options = replace(options, select=request.select, ignore=())
        linter, draft = linter_for(dataset, replace(options, ignore=options.ignore + request.ignore)), Draft(dataset)
        documents = [document.number for document in dataset.documents if document.source.path in self.asked]

        def findings() -> list[Finding]:
            return [finding for finding in linter.run().all(documents) if finding.range.path in self.asked]

        def fixable(found: list[Finding], unsafe: bool) -> list[Finding]:
            return [each for each in found if is_fixable(dataset, each, unsafe=unsafe, named_rules=request.select)]

        fixed = fix_all(draft, lambda: fixable(findings(), request.unsafe)) if request.fix else 0
        left = findings()
        offers = Counter(finding.fix.safe for finding in fixable(left, True) if finding.fix)
        return CheckResult(draft, [*unread_findings(dataset, linter.options), *left], fixed, offers)


def corpora_to_check(paths: Iterable[str | os.PathLike[str]], reading: ReadOptions) -> Iterator[CheckedCorpus]:
    """The corpora that hold some paths, loaded one at a time.

    Where settings or a Rasa project say what a file belongs to, all of that is read, so that
    checking one changed file gives what the editor shows for it.
    """
    paths = list(paths)
    inputs, named = find_inputs(paths, reading), set(map(absolute, paths))
    asked = frozenset(path for source in inputs.sources for path in source.paths)
    sources = {(source.path, source.only_split): source for source in inputs.sources}
    for source in _rest_of_declared_corpora(inputs.sources, reading):
        sources.setdefault((source.path, None), source)
    for source in _beside_held_out(inputs.sources, named, reading):
        if sources.setdefault((source.path, None), source) is source:
            named.add(source.location)
    groups = group_sources(map(OpenSource, sources.values()), named)
    groups = [group for group in groups if any(opened.source.path in asked for opened in group)]
    skipped, restored = by_nearest_home(inputs.skipped, [group[0].source.home for group in groups]), inputs.restored
    while groups:
        yield CheckedCorpus(Dataset(groups.pop(0), skipped.pop(0), restored), asked)
        restored = []


def _rest_of_declared_corpora(sources: Sequence[Source], reading: ReadOptions) -> Iterator[Source]:
    """A file that Rasa does not train on is checked with the project's domain, but without its examples."""
    asked = {source.path for source in sources}
    declared = set(filter(None, map(declared_corpus, sources)))
    for root in sorted({root for root, _ in declared}):
        found = SourceFinder(ReadOptions(tracked_only=reading.tracked_only)).under(root).sources
        reached = {declared_corpus(source) for source in found if source.path in asked or source.table}
        yield from (source for source in found if declared_corpus(source) in declared & reached)


def _beside_held_out(sources: Sequence[Source], named: set[Path], reading: ReadOptions) -> Iterator[Source]:
    """Held-out data can only be judged against the other splits."""
    loose = (source for source in sources if not (source.from_catalogue or source.table))
    searched = (
        source for source in loose if source.is_held_out and named.isdisjoint([source.home, *source.home.parents])
    )
    finder = SourceFinder(reading)
    for source in {source.home: source for source in searched}.values():
        named.add(source.location)
        for other in finder.beside(source):
            if other.named_split != source.named_split and declared_corpus(other) == declared_corpus(source):
                yield other


def by_nearest_home(skipped: Iterable[Skipped], homes: Sequence[Path]) -> list[list[Skipped]]:
    """Each skipped path goes to the corpus that is nearest to it."""
    shares: list[list[Skipped]] = [[] for _ in homes]
    nearest = {folder: number for number, home in reversed(list(enumerate(homes))) for folder in (home, *home.parents)}
    for each in skipped:
        shares[next((nearest[folder] for folder in each.path.parents if folder in nearest), 0)].append(each)
    return shares
