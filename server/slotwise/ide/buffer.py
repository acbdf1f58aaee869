"""A document that is open in the editor."""

from dataclasses import dataclass
from pathlib import Path

from slotwise.text.file import TextFile

SAMPLES, QUERIES = "nlu", "nluq"
# A document with no file gets a path in this folder, which does not exist.
UNTITLED = Path("/.slotwise-untitled").absolute()

_SELF_SUFFICIENT = frozenset({".yml", ".yaml", ".json", ".jsonl", ".ndjson", ".csv", ".tsv", ".md"})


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
        return self.language is None and self.file.path.suffix.lower() in _SELF_SUFFICIENT


def is_untitled(path: Path) -> bool:
    return path.parent == UNTITLED
