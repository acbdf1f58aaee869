"""All that the editor has open, and the corpora that are loaded."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct

from slotwise.errors import SlotwiseError
from slotwise.ide.live import LiveCorpus
from slotwise.ide.review import ReviewQueue
from slotwise.lint.finding import Finding
from slotwise.settings.file import EditorTable
from slotwise.stats.audit_result import ScoredSample
from slotwise.text.file import TextFile
from slotwise.text.ranges import Position, shown_path
from slotwise.text.wording import listed

SAMPLES, QUERIES = "nlu", "nluq"
# A document with no file gets a path in this folder, which does not exist.
UNTITLED = Path("/.slotwise-untitled").absolute()

_SUPPORTED_BY_EDITORS = frozenset({".yml", ".yaml", ".json", ".jsonl", ".ndjson", ".csv", ".tsv", ".md"})
_LARGE_EDIT = 1000  # Lines. An editor that reloads a file sends all from its first change to its last.


@dataclass(eq=False)
class Buffer:
    file: TextFile
    language_id: str
    version: int = 0
    edited_line: int | None = None
    revision: int = 0  # Unlike a version, it is never used again, also after the file is closed and opened.
    is_saved: bool = False  # Whether the editor has saved it since it last reported its text.

    @property
    def language(self) -> str | None:
        """`SAMPLES` or `QUERIES` if it is in one of our own two languages."""
        names = (self.language_id, self.file.path.suffix.lower().removeprefix("."))
        return next((name for name in names if name in (SAMPLES, QUERIES)), None)

    @property
    def has_own_support(self) -> bool:
        """Whether editors have a formatter and an outline for it, with which ours would compete."""
        return self.language is None and self.file.path.suffix.lower() in _SUPPORTED_BY_EDITORS


def is_untitled(path: Path) -> bool:
    return path.parent == UNTITLED


class UnseenChanges:
    """The closed files that an editor was told to change.

    Some editors make such a change in a hidden buffer and never report it. The text of that buffer is then unknown,
    as the user may type in it or undo the change. It is known again when the editor opens the file or saves it.
    """

    def __init__(self) -> None:
        self._last_saved: dict[Path, int | None] = {}

    def add(self, paths: Iterable[Path]) -> None:
        self._last_saved |= {path: _time_of_saving(path) for path in paths}

    def forget(self, paths: Iterable[Path]) -> None:
        for path in paths:
            self._last_saved.pop(path, None)

    def refuse(self, paths: Iterable[Path]) -> None:
        """Raise an error if the text of any of these files is unknown."""
        self._last_saved = {path: time for path, time in self._last_saved.items() if time == _time_of_saving(path)}
        if unknown := sorted(shown_path(path) for path in self._last_saved.keys() & set(paths)):
            raise SlotwiseError(
                f"Nothing was changed, because an earlier change to {listed(unknown, 5)} is not saved, and Slotwise"
                " cannot see that text. Save all files and try again. Save them even if you have undone that change."
            )


def _time_of_saving(path: Path) -> int | None:
    with suppress(OSError):
        return path.stat().st_mtime_ns
    return None


class Preferences(Struct, frozen=True, rename="camel"):
    """One user's choices in their editor. `None` leaves it to the project's settings."""

    lint_on: Literal["type", "save"] | None = None
    max_diagnostics: Annotated[int, Meta(ge=1)] | None = None
    suggestions: bool | None = None


class Workspace:
    """An open buffer stands in for its file. Loading is left to `loading.Reload`, as it may take long."""

    def __init__(self, folders: Iterable[Path] = ()) -> None:
        self.folders = list(folders)
        self.preferences = Preferences()
        self.buffers: dict[Path, Buffer] = {}
        self.corpora: list[LiveCorpus] = []
        self.by_path: dict[Path, LiveCorpus] = {}
        self.unread: dict[Path, Finding] = {}  # For files that look like training data, but are not loaded.
        self.review: ReviewQueue | None = None
        self.revision = 0  # Grows whenever samples or their places may have changed.
        self.unseen = UnseenChanges()
        self._touched: Path | None = None
        self._buffer_revisions = count(1)

    def file(self, path: Path) -> TextFile | None:
        if buffer := self.buffers.get(path):
            return buffer.file
        return self.by_path[path].dataset.file(path) if path in self.by_path else None

    def text_to_edit(self, path: Path) -> TextFile:
        """A file as the editor would find it now. Raises an error if that cannot be known."""
        if buffer := self.buffers.get(path):
            return buffer.file.copy()
        self.unseen.refuse([path])
        return TextFile.read(path)

    def unsaved_text(self, path: Path) -> TextFile | None:
        """The editor's text of a file, if that is ahead of the disk."""
        buffer = self.buffers.get(path)
        if buffer is None or buffer.is_saved or (path.is_file() and TextFile.read(path).lines == buffer.file.lines):
            return None
        return buffer.file.copy()

    def revision_of(self, path: Path | None) -> int:
        """A number that changes whenever the file's text may have."""
        if path in self.buffers:
            return self.buffers[path].revision
        return -self.revision if path else 0

    def language(self, path: Path) -> str | None:
        return self.buffers[path].language if path in self.buffers else None

    def editor_settings(self, path: Path) -> EditorTable:
        project = self.by_path[path].settings.editor if path in self.by_path else EditorTable()
        own = self.preferences
        return EditorTable(own.lint_on or project.lint_on, own.max_diagnostics or project.max_diagnostics)

    def open(self, buffer: Buffer) -> None:
        self.buffers[buffer.file.path] = buffer
        self.unseen.forget([buffer.file.path])
        self._follow(buffer.file.path)
        self._touch(buffer.file.path)

    def edit(self, path: Path, start: Position, end: Position, text: str) -> None:
        buffer = self.buffers[path]
        change = buffer.file.replace(start, end, text)
        buffer.edited_line = change.new_end - 1
        self._touch(path)
        if len(change.old_lines) > _LARGE_EDIT:
            self._follow(path)
        elif corpus := self.by_path.get(path):
            corpus.edit(path, start, end, text)

    def set_text(self, path: Path, text: str) -> None:
        buffer = self.buffers[path]
        buffer.edited_line = buffer.file.become(TextFile.of(path, text)).start
        self._follow(path)
        self._touch(path)

    def close(self, path: Path) -> None:
        self.revision += self.language(path) is not None
        self.buffers.pop(path, None)
        self._follow(path)

    def install(self, corpus: LiveCorpus) -> None:
        """Take a corpus in, in place of any that shares a file with it."""
        displaced = {self.by_path.get(path) for path in corpus.dataset.by_path}
        corpus.model = next((old.model for old in self.corpora if old.id == corpus.id), corpus.model)
        self.keep([*(other for other in self.corpora if other not in displaced), corpus])
        for path in corpus.dataset.by_path:
            self._follow(path)  # Buffers may have changed while it loaded.

    def keep(self, corpora: Iterable[LiveCorpus]) -> None:
        corpora = sorted(corpora, key=lambda corpus: corpus.id)
        if corpora != self.corpora:
            self.corpora = corpora
            self.by_path = {path: corpus for corpus in corpora for path in corpus.dataset.by_path}
            self.revision += 1

    def read_from_disk(self, path: Path) -> None:
        corpus = self.by_path[path]
        try:
            corpus.set_file(TextFile.read(path))
        except SlotwiseError:  # It is gone or unreadable; the next load drops it and says why.
            corpus.set_file(TextFile.of(path, ""))
        self.revision += 1

    def searched(self, path: Path | None) -> list[LiveCorpus]:
        """The corpora that a query from a document is about: its own, those beside or below it, or all."""
        if path in self.by_path:
            return [self.by_path[path]]
        below = [c for c in self.corpora if path and c.sources[0].path.is_relative_to(path.parent)]
        return below or self.corpora

    def current(self, path: Path | None = None) -> LiveCorpus | None:
        """A document's corpus; else the one that was last worked on; else the largest."""
        known = next((self.by_path[choice] for choice in (path, self._touched) if choice in self.by_path), None)
        return known or max(self.corpora, key=lambda corpus: len(corpus.index), default=None)

    def corpus_with_id(self, corpus_id: str) -> LiveCorpus:
        for corpus in self.corpora:
            if corpus.id == corpus_id:
                return corpus
        raise SlotwiseError("That corpus is no longer loaded.")

    def reviewed(self) -> LiveCorpus | None:
        """The corpus that the review queue is about."""
        return next((corpus for corpus in self.corpora if self.review and corpus.id == self.review.corpus_id), None)

    def waiting(self) -> dict[int, ScoredSample]:
        corpus = self.reviewed()
        return self.review.waiting(corpus) if self.review and corpus else {}

    def _touch(self, path: Path) -> None:
        self.buffers[path].revision, self.buffers[path].is_saved = next(self._buffer_revisions), False
        if path in self.by_path or self.language(path):
            self.revision += 1
        if path in self.by_path or self._touched not in self.by_path or self.language(path) == SAMPLES:
            self._touched = path

    def _follow(self, path: Path) -> None:
        """Make a corpus's file what the editor shows, or else what is on disk."""
        corpus, buffer = self.by_path.get(path), self.buffers.get(path)
        if corpus and buffer:
            corpus.buffered.add(path)
            corpus.set_file(buffer.file)
        elif corpus and path in corpus.buffered:
            corpus.buffered.remove(path)
            self.read_from_disk(path)
