"""Bring the workspace's corpora in line with its folders, its buffers and the disk."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from itertools import accumulate, islice
from pathlib import Path

from slotwise.errors import SlotwiseError
from slotwise.formats.base import Entry
from slotwise.formats.merge_conflict import read_without_conflict
from slotwise.formats.registry import format_named
from slotwise.ide.live import LiveCorpus
from slotwise.ide.workspace import QUERIES, SAMPLES, Buffer, Workspace, is_untitled
from slotwise.loading.dataset import Dataset
from slotwise.loading.discovery import ReadOptions, SourceFinder
from slotwise.loading.grouping import declared_corpus, group_sources
from slotwise.loading.skipped import Importance, Skipped
from slotwise.loading.source import OpenSource, ReadFile, Source
from slotwise.operations.checking import accepted_in, by_nearest_home, linter_for, shared_schema, unread_findings
from slotwise.settings.file import Settings, settings_for
from slotwise.text.diff import blocks_to_reread
from slotwise.text.file import TextFile

_HEAD_LINES = 1000
_STRIDE = 250  # Entries between two calls of `on_step`.
_FOLLOWED_BYTES = 500_000  # Changes on disk up to this are followed like edits; larger ones load afresh.


class Reload:
    """One round of loading.

    `plan` and `build` use only copies, so they can run on another thread while the workspace is edited.
    `on_step` is called often from both, with the number of entries just read.
    """

    def __init__(
        self, workspace: Workspace, changed: Collection[Path] = (), on_step: Callable[[int], None] = lambda _: None
    ) -> None:
        self._workspace, self._changed, self._on_step = workspace, changed, on_step
        self._folders = list(workspace.folders)
        self._buffers = {path: Buffer(b.file.copy(), b.language_id) for path, b in workspace.buffers.items()}
        self._known = {corpus.sources: corpus for corpus in workspace.corpora}
        self._to_rebuild = {corpus for corpus in workspace.corpora if corpus.needs_rebuilding}
        self._opened: dict[Source, OpenSource] = {}
        self._kept: list[LiveCorpus] = []
        self._built: list[LiveCorpus] = []
        self._skipped: list[Skipped] = []
        self.problems: list[str] = []

    def run(self) -> None:
        """All the steps, on this thread."""
        for sources in self.by_urgency(self.plan()):
            self.install(self.build(sources))
        self.finish()

    def plan(self) -> list[tuple[Source, ...]]:
        """The corpora that must be built."""
        groups = self._groups(*self._sources())
        self._kept = [self._known[group] for group in groups if self._can_keep(group)]
        kept = {corpus.sources for corpus in self._kept}
        self._opened = {s: self._opened[s] for g in groups if g not in kept for s in g if s in self._opened}
        return [group for group in groups if group not in kept]

    def by_urgency(self, groups: Sequence[tuple[Source, ...]]) -> Iterator[tuple[Source, ...]]:
        """Those with an open file first, also if it is opened meanwhile."""
        left, buffers = list(groups), self._workspace.buffers
        while left:
            in_use = (at for at, group in enumerate(left) if any(p in buffers for s in group for p in s.paths))
            yield left.pop(next(in_use, 0))

    def size(self, sources: Sequence[Source]) -> int:
        """About how many bytes some sources have."""
        paths = [path for source in sources for path in source.paths]
        return sum(80 * len(self._buffers[p].file.lines) if p in self._buffers else _size_on_disk(p) for p in paths)

    def build(self, sources: Sequence[Source]) -> LiveCorpus | None:
        opened = list(filter(None, map(self._open, sources)))
        for source in sources:
            self._opened.pop(source, None)
        if not opened:
            return None
        dataset = Dataset(opened)
        linter = linter_for(dataset, read=partial(_as_shown, self._workspace), on_error=self._note)
        corpus = LiveCorpus(self._name(sources), dataset, linter)
        corpus.buffered = dataset.by_path.keys() & self._buffers.keys()
        corpus.results()
        return corpus

    def install(self, corpus: LiveCorpus | None) -> None:
        if corpus:
            self._built.append(corpus)
            self._workspace.install(corpus)

    def finish(self) -> None:
        """Drop the corpora that are gone, and update those that stay."""
        workspace = self._workspace
        workspace.keep([*self._kept, *self._built])
        self._report_unread_files()
        for corpus in self._kept:
            for path in self._changed_on_disk(corpus):
                if path not in workspace.buffers:
                    workspace.read_from_disk(path)
            with self._noting():
                _follow_schema(workspace, corpus)
            if not corpus.dataset.by_path.keys() >= set(self._changed):
                with self._noting():
                    follow_acceptances(workspace, corpus)

    def _report_unread_files(self) -> None:
        corpora, self._workspace.unread = self._workspace.corpora, {}
        shares = by_nearest_home(self._skipped, [corpus.sources[0].home for corpus in corpora]) if corpora else []
        for corpus, skipped in zip(corpora, shares, strict=True):
            corpus.dataset.skipped = skipped
            with self._noting():
                found = unread_findings(corpus.dataset, corpus.linter.options)
                self._workspace.unread |= {finding.range.path: finding for finding in found}

    def _name(self, sources: Sequence[Source]) -> str:
        """The one in the settings, or else the corpus's path from its workspace folder."""
        first, declared = sources[0], declared_corpus(sources[0])
        if first.table and first.table.name:
            return first.table.name
        place = Path(os.path.commonpath([source.home for source in sources])) if sources[1:] else first.location
        place = declared[0] if declared else place
        inside = (place.relative_to(folder).as_posix() for folder in self._folders if folder in place.parents)
        return next(inside, place.name)

    def _sources(self) -> tuple[list[Source], list[Source]]:
        """The sources that may belong together, and those that stand alone."""
        found: dict[Path, Source] = {}
        alone = []
        for folder in self._folders:
            found |= self._sources_under(folder)
        for path, buffer in self._buffers.items():
            if path in found or (source := self._source_of(buffer)) is None:
                continue
            left_out = path.exists() and any(map(path.is_relative_to, self._folders))
            if is_untitled(path) or left_out:
                alone.append(source)
                continue
            if declared := declared_corpus(source):
                project = self._sources_under(declared[0]).items()
                found = {file: other for file, other in project if declared_corpus(other) == declared} | found
            found |= dict.fromkeys(source.paths, source)
        return list(dict.fromkeys(found.values())), list(dict.fromkeys(alone))

    def _sources_under(self, folder: Path) -> dict[Path, Source]:
        # While the settings cannot be read, what was loaded stays.
        sources = [source for group in self._known for source in group if source.path.is_relative_to(folder)]
        with self._noting():
            inputs = SourceFinder().under(folder)
            sources = inputs.sources
            self.problems += [str(each) for each in inputs.skipped if each.importance is Importance.UNREADABLE]
            self._skipped += inputs.skipped
        return {path: source for source in sources for path in source.paths}

    def _source_of(self, buffer: Buffer) -> Source | None:
        settings = Settings()
        with self._noting():
            settings = settings if is_untitled(buffer.file.path) else settings_for(buffer.file.path.parent)
        return _source_of(buffer, settings)

    def _groups(self, sources: list[Source], alone: list[Source]) -> list[tuple[Source, ...]]:
        known = {source for group in self._known for source in group}
        same = known == {*sources, *alone} and all((source,) in self._known for source in alone)
        if same and not any(map(self._may_have_moved, sources)):
            return list(self._known)
        groups = group_sources(filter(None, map(self._open, sources)))
        return [*(tuple(opened.source for opened in group) for group in groups), *((source,) for source in alone)]

    def _may_have_moved(self, source: Source) -> bool:
        """Whether a source has changed in a way that could put it in another corpus."""
        return any(path in self._changed for path in source.paths) and not declared_corpus(source)

    def _can_keep(self, sources: tuple[Source, ...]) -> bool:
        corpus = self._known.get(sources)
        if corpus is None or corpus in self._to_rebuild:
            return False
        paths = self._changed_on_disk(corpus)
        if sum(map(_size_on_disk, paths)) <= _FOLLOWED_BYTES:
            return True
        changes = (_bytes_to_reread(corpus.dataset, path) for path in paths)
        return all(size <= _FOLLOWED_BYTES for size in accumulate(changes))

    def _changed_on_disk(self, corpus: LiveCorpus) -> list[Path]:
        return [path for path in corpus.dataset.by_path if path in self._changed and path not in self._buffers]

    def _open(self, source: Source) -> OpenSource | None:
        if source not in self._opened:
            self._on_step(0)
            with self._noting():
                self._opened[source] = _Stepped(source, self._read, self._on_step)
        return self._opened.get(source)

    def _read(self, path: Path) -> TextFile:
        return self._buffers[path].file if path in self._buffers else TextFile.read(path)

    @contextmanager
    def _noting(self) -> Iterator[None]:
        """Note a problem for the user, and go on without what it cost."""
        try:
            yield
        except SlotwiseError as error:
            self._note(error)

    def _note(self, error: SlotwiseError) -> None:
        self.problems.append(str(error))


def needs_loading(workspace: Workspace, path: Path) -> bool:
    """Whether an open document is a corpus file that no loaded corpus has."""
    try:
        buffer = workspace.buffers[path]
        return path not in workspace.by_path and _source_of(buffer, settings_for(path.parent)) is not None
    except SlotwiseError:
        return True  # Loading will say what is wrong.


def _as_shown(workspace: Workspace, path: Path) -> TextFile:
    """A file that holds no samples, as the editor has it now. A schema reads it again to declare a name."""
    buffer = workspace.buffers.get(path)
    return buffer.file.copy() if buffer else read_without_conflict(path)


def _source_of(buffer: Buffer, settings: Settings) -> Source | None:
    path, language = buffer.file.path, buffer.language
    if language == SAMPLES and is_untitled(path):
        return Source((path,), format_named(SAMPLES))
    if language == QUERIES or is_untitled(path):
        return None
    head = "\n".join(buffer.file.lines[:_HEAD_LINES])[: 1 << 16]
    return SourceFinder(ReadOptions(language)).source_at(path, settings, named=language is not None, head=head)


class _Stepped(OpenSource):
    def __init__(self, source: Source, read: ReadFile, on_step: Callable[[int], None]) -> None:
        super().__init__(source, read)
        self._on_step = on_step

    def entries(self) -> Iterator[Entry]:
        entries = super().entries()
        while batch := list(islice(entries, _STRIDE)):
            self._on_step(len(batch))
            yield from batch


def _bytes_to_reread(dataset: Dataset, path: Path) -> int:
    """For a file that has changed on disk. An export, or a file that pairs its lines with another's, is read whole."""
    source, old = dataset.by_path[path].source, dataset.file(path)
    if source.format.in_place and len(source.paths) == 1:
        with suppress(SlotwiseError):
            new = TextFile.read(path).lines
            return sum(sum(map(len, new[start:end])) for _, _, start, end in blocks_to_reread(old.lines, new))
    return _size_on_disk(path)


def _size_on_disk(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0


def follow_unsaved(workspace: Workspace, paths: Iterable[Path]) -> bool:
    """Lint against the unsaved text of the accepted findings and of a Rasa domain. Returns whether that changed.

    A rename changes these files together with the samples. Until all are saved, the disk does not fit the samples.
    """
    others = [path for path in paths if path not in workspace.by_path]
    has_changed = False
    for corpus in workspace.corpora if others else ():
        with suppress(SlotwiseError):  # While a line is half typed, the last good text holds.
            if any(path.name == Path(corpus.settings.lint.accepted).name for path in others):
                follow_acceptances(workspace, corpus)
                has_changed = True
            if any(path.suffix in (".yml", ".yaml") for path in others):
                has_changed |= _follow_schema(workspace, corpus)
    return has_changed


def follow_acceptances(workspace: Workspace, corpus: LiveCorpus) -> None:
    def read(path: Path) -> TextFile:
        return workspace.unsaved_text(path) or read_without_conflict(path)

    corpus.linter.accepted = accepted_in(corpus.dataset, read)
    corpus.invalidate()


def _follow_schema(workspace: Workspace, corpus: LiveCorpus) -> bool:
    schema = shared_schema(corpus.sources, partial(_as_shown, workspace))
    if is_new := schema != corpus.linter.schema:
        corpus.linter.schema = schema
        corpus.invalidate()
    return is_new
