"""The one interface between file formats and everything else."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeAlias

from slotwise.corpus.sample import Sample, Scope, Split
from slotwise.errors import SlotwiseError
from slotwise.text.file import ALL_LINES, LineChange, TextFile
from slotwise.text.ranges import Position, Range, TextEdit, shown_path

ProblemRule: TypeAlias = Literal[
    "syntax-error",  # The entry, or the file, cannot be read.
    "misread-markup",  # The format's own tools would silently read something else than was meant.
    "tag-sequence",  # `I-` without `B-`, and the like.
    "tag-count",  # Tokens and tags differ in number.
    "offset-mismatch",  # Offsets miss the text that they are said to hold.
]

NO_FIELD = "none"  # As the name of a field, it says that a file has no labels of that kind.


class TextFix(NamedTuple):
    """A repair of markup. It is safe only if the sample reads the same afterwards."""

    title: str
    edits: tuple[TextEdit, ...]
    safe: bool = False
    is_guess: bool = False  # Then it is offered for one place at a time, and never applied in bulk.


class Problem(NamedTuple):
    """A fault of the format itself."""

    rule: ProblemRule
    message: str
    range: Range
    fix: TextFix | None = None


class Entry(NamedTuple):
    """A sample, or the problems that stand in its place, or both."""

    position: Position  # Where it starts in the reader's first file. No two entries share one.
    sample: Sample | None
    problems: tuple[Problem, ...] = ()
    split: Split | None = None  # Only where the file's own data says so.
    harmless: bool = False  # It has no sample, but none was lost: its problems are about a heading, say.
    scope: Scope = Scope()  # As far as the file's own data says.


def error_entry(message: str, where: Range, position: Position | None = None) -> Entry:
    """A `syntax-error` in the place of a sample, which starts where the error does unless `position` says otherwise."""
    return Entry(position or where.start, None, (Problem("syntax-error", message, where),))


class Reread(NamedTuple):
    """The entries that started on lines `start` to `old_end` before an edit are now `entries`."""

    start: int
    old_end: int
    entries: Sequence[Entry]
    # Later lines whose samples are as they were but for their intents, and those intents: a heading was renamed.
    retitled: tuple[range, tuple[str, ...]] | None = None


class Part(NamedTuple):
    """A part of a sample, in no particular format."""

    kind: Literal["sample", "text", "slot", "label", "intent"] = "sample"
    start: int = 0  # For `text`, a range of the text; for a slot, its label or an intent, its number.
    end: int = 0


class Layout(NamedTuple):
    """Where the parts of one sample stand."""

    whole: Range
    text: Callable[[int, int], Range]  # From a range of the sample's text to where it is written.
    slots: Sequence[Range]  # Each slot, with its markup where that is inline.
    labels: Sequence[Sequence[Range]]  # Each slot's label, wherever it is spelled: BIO has one for each word.
    intents: Sequence[Range]

    def of(self, part: Part) -> Range:
        if part.kind == "text":
            return self.text(part.start, part.end)
        if part.kind in ("slot", "label"):
            spelled = self.labels[part.start] if part.kind == "label" else ()
            return spelled[0] if spelled else self.slots[part.start]
        if part.kind == "intent" and part.start < len(self.intents):
            intent = self.intents[part.start]
            # A heading speaks for many samples, so it would not show which one is meant.
            if intent.path == self.whole.path and self.whole.start.line <= intent.start.line <= self.whole.end.line:
                return intent
        return self.whole

    @classmethod
    def coarse(cls, whole: Range, sample: Sample) -> "Layout":
        """For a format that knows only where a sample stands, not its parts."""
        slots = len(sample.slots)
        return cls(whole, lambda _start, _end: whole, [whole] * slots, [()] * slots, [whole] * len(sample.intents))


class Change(NamedTuple):
    """What the sample at `position` should become. `None` removes it."""

    position: Position
    old: Sample
    new: Sample | None


class Synonym(NamedTuple):
    """The file declares that `text` means `value`."""

    text: str
    value: str
    range: Range


@dataclass(frozen=True)
class Fields:
    """The names of fields or columns, for files in which the usual names do not fit."""

    text: str | None = None
    intent: str | None = None
    slots: str | None = None
    tokens: str | None = None
    tags: str | None = None


@dataclass
class Leftovers:
    """What a source holds besides its samples. The methods of `Reader` say what each part is."""

    fields: dict[str, None] = field(default_factory=dict)  # In the order in which they first appear.
    labels: list[Range] = field(default_factory=list)
    things: Counter[str] = field(default_factory=Counter)

    def add_labels(self, noun: str, places: Sequence[Range]) -> None:
        self.labels += places
        self.things[noun] += len(places)


class CannotEditError(SlotwiseError):
    """A file cannot hold a change."""


class Reader(ABC):
    """Reads one source, which is one file or a few that belong together, and follows edits to it."""

    has_headings = False  # Whether one written intent stands for many samples.

    def __init__(self, files: Sequence[TextFile], fields: Fields) -> None:
        self.files = files
        self.file = files[0]
        self.fields = fields

    @abstractmethod
    def entries(self) -> Iterator[Entry]:
        """Read the files as they now are, in order. Bad input is a `Problem`; this never raises."""

    def reread(self, file: TextFile, change: LineChange) -> Reread | None:
        """Read again around an edit that `file` has just had. `None` asks for `entries` again.

        Entries from `old_end` on must be as they were, `change.shift` lines further down.
        """
        return None

    def layout(self, position: Position, sample: Sample) -> Layout:
        end = Position(position.line, len(self.file.lines[position.line]))
        return Layout.coarse(Range(self.file.path, position, end), sample)

    def edits(self, changes: Sequence[Change]) -> list[TextEdit]:
        """The smallest edits that make all the changes. They do not overlap."""
        raise CannotEditError(
            f"{shown_path(self.file.path)}: this format is read-only. Convert it with `slotwise convert`."
        )

    def formatting(self, lines: range = ALL_LINES) -> list[TextEdit]:
        """Edits that give the markup on some lines its canonical spacing, and change no sample."""
        return []

    def synonyms(self) -> Sequence[Synonym]:
        return ()

    def unread_fields(self) -> Sequence[str]:
        """The names of the fields or columns that no text or label comes from. Ask after `entries`."""
        return list(self.leftovers.fields)

    def unread_labels(self) -> Sequence[Range]:
        """Where the files have a label that no sample holds, such as the outer one of two nested labels."""
        return self.leftovers.labels

    def left_behind(self) -> Counter[str]:
        """What the files hold besides samples and their details, counted by a singular noun: `{"comment": 3}`."""
        return +self.leftovers.things

    @cached_property
    def leftovers(self) -> Leftovers:
        """For a reader that finds all three of the above in one pass over its source."""
        return Leftovers()


class Match(IntEnum):
    """How sure a format is that a file is its own."""

    NO = 0
    POSSIBLE = 1  # Enough for a file that the user named, but not for one found in a folder.
    LIKELY = 2
    CERTAIN = 3


@dataclass(frozen=True)
class Writer:
    """`write` gives the text of each file to create, for the path that the user named."""

    write: Callable[[Sequence[Sample], Path], Mapping[Path, str]]
    # The nearest sample that the format can hold, or `None`. `write` gets only such samples.
    fit: Callable[[Sample], Sample | None] = lambda sample: sample
    suffixes: tuple[str, ...] = ()  # The output names that ask for it, if fewer than the format reads.
    # Where the format can keep each sample's split.
    write_with_splits: Callable[[Sequence[Sample], Path, Sequence[Split | None]], Mapping[Path, str]] | None = None
    # What the user should know about how some samples are written, though they read back the same.
    notes: Callable[[Sequence[Sample]], Sequence[str]] = lambda _samples: ()
    # Whether it writes one of a sample's `detail_fields`, given the name and the value.
    holds: Callable[[str, Any], bool] = lambda _name, _value: False


@dataclass(frozen=True)
class Format:
    name: str
    description: str
    suffixes: tuple[str, ...]  # In lower case, without any `.gz`. Only such files are shown to `recognise`.
    recognise: Callable[[Path, str, Fields], Match]  # Gets the path and the start of the text.
    reader: type[Reader]
    writer: Writer | None = None
    files: Callable[[Path], tuple[Path, ...]] = lambda path: (path,)  # All files of the source that holds one.

    @property
    def in_place(self) -> bool:
        return self.reader.edits is not Reader.edits

    @property
    def has_spacing(self) -> bool:
        return self.reader.formatting is not Reader.formatting
