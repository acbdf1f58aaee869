"""A source is one file, or the few that make one table, with how to read it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

from slotwise.corpus.sample import Split
from slotwise.formats.base import Entry, Fields, Format
from slotwise.formats.merge_conflict import open_reader
from slotwise.loading.skipped import Skipped
from slotwise.settings.file import CorpusTable, Settings
from slotwise.text.file import STDIN, TextFile, is_packed

ReadFile = Callable[[Path], TextFile]

_PEEKED_ENTRIES = 2000


@dataclass(frozen=True)
class Source:
    paths: tuple[Path, ...]
    format: Format
    fields: Fields = field(default_factory=Fields)
    settings: Settings = field(default_factory=Settings)
    table: CorpusTable | None = field(default=None, hash=False)  # The corpus in the settings that names it.
    forced_split: Split | None = None  # From the settings; wins over the file's own data.
    named_split: Split | None = None  # From the file's name or folder; yields to its own data.
    only_split: Split | None = None  # Leave out the samples of other splits.
    from_catalogue: bool = False  # A download in the cache, which is never edited.
    split_folder: Path | None = None  # The folder above it that is named after its split.
    rasa_project: Path | None = None  # For a Rasa file, the nearest folder above it that has a domain.

    @property
    def path(self) -> Path:
        return self.paths[0]

    @property
    def is_editable(self) -> bool:
        is_stream = self.path == STDIN or self.path.is_fifo()
        return self.format.in_place and not (self.from_catalogue or is_packed(self.path) or is_stream)

    @property
    def location(self) -> Path:
        """The file, or the folder if the source is several files."""
        return self.path if len(self.paths) == 1 else self.path.parent

    @property
    def home(self) -> Path:
        """The folder of its data set: its own, or the one above `train/` and the like."""
        return (self.split_folder or self.location).parent

    @property
    def is_held_out(self) -> bool:
        return (self.forced_split or self.named_split) in ("dev", "test")


@dataclass
class Inputs:
    """All that some paths stand for."""

    sources: list[Source] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    restored: list[Path] = field(default_factory=list)  # Put back as they were before an interrupted change.


class OpenSource:
    """A source whose first entries are read, so that it can be placed before it is indexed."""

    def __init__(self, source: Source, read: ReadFile = TextFile.read) -> None:
        self.source = source
        self.language = ""  # Of the samples that do not state their own.
        self.reader = open_reader(source.format.reader, [read(path) for path in source.paths], source.fields)
        self._rest = self.reader.entries()
        self.head = list(islice(self._rest, _PEEKED_ENTRIES))

    @property
    def head_is_all(self) -> bool:
        return len(self.head) < _PEEKED_ENTRIES

    def read_apart(self) -> Iterator[Entry]:
        """All entries, from a reader of their own."""
        return open_reader(self.source.format.reader, self.reader.files, self.source.fields).entries()

    def entries(self) -> Iterator[Entry]:
        """All entries. They can be taken once."""
        head, self.head = self.head, []
        return chain(head, self._rest)
