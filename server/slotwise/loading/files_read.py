"""What a run has read, what it has skipped, and what it has left unread inside files."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from slotwise.loading.dataset import Dataset
from slotwise.loading.skipped import Skipped
from slotwise.text.ranges import shown_path
from slotwise.text.wording import counted, listed

_MOST_LISTED = 5
_MOST_FIELDS = 12


class FileRead(NamedTuple):
    """One source: a file, or a folder whose files make one table."""

    path: Path
    format: str
    files: int
    samples: int
    unreadable: int  # Places with a fault that cost a sample.
    unread_fields: tuple[str, ...]
    unread_labels: int  # Labels that no sample can hold, such as the outer one of two nested labels.
    split: str | None
    language: str


def files_read(dataset: Dataset) -> list[FileRead]:
    return [
        FileRead(
            document.source.location,
            "parquet" if document.source.path.suffix == ".parquet" else document.source.format.name,
            len(document.source.paths),
            len(document.rows),
            sum(1 for _ in document.problems(only_fatal=True)),
            tuple(document.reader.unread_fields()),
            len(document.reader.unread_labels()),
            document.source.forced_split or document.source.named_split,
            document.language,
        )
        for document in dataset.documents
    ]


def summary(files: Sequence[FileRead]) -> str:
    """`5,120 samples in 6 rasa files`."""
    formats = Counter[str]()
    for file in files:
        formats[file.format] += file.files
    kinds = ", ".join(counted(number, f"{name} file") for name, number in formats.items())
    return f"{counted(sum(file.samples for file in files), 'sample')} in {kinds}"


def notes_on_reading(files: Sequence[FileRead], skipped: Sequence[Skipped], restored: Sequence[Path]) -> Iterator[str]:
    """What a user should know about any run, in a few lines."""
    if restored:
        names = listed(list(map(shown_path, restored)), 3)
        yield f"An earlier change was interrupted, so it has been undone in {names}. You can now make it again."
    languages = sorted({file.language for file in files})
    if len(languages) > 1:
        yield f"The files are in different languages ({listed(languages, 8)}). Each is compared only with itself."
    by_fields = defaultdict(set)
    for file in files:
        by_fields[file.unread_fields].add(shown_path(file.path))
    for fields, paths in [item for item in by_fields.items() if item[0]][:_MOST_LISTED]:
        names = listed([f"`{field}`" for field in fields], _MOST_FIELDS)
        yield f"No text or label was read from these fields of {listed(sorted(paths), 3)}: {names}."
    if labels := sum(file.unread_labels for file in files):
        names = listed([shown_path(file.path) for file in files if file.unread_labels], 3)
        yield f"Slotwise cannot read {counted(labels, 'label')} in {names}, such as a nested label or a second one."
    noted = sorted((each for each in skipped if each.importance), key=lambda each: -each.importance)
    yield from map(str, noted[:_MOST_LISTED])
    if more := noted[_MOST_LISTED:]:
        yield f"{counted(len(more), 'more path was', 'more paths were')} not read. `--verbose` lists them."


def full_listing(files: Sequence[FileRead], skipped: Sequence[Skipped]) -> Iterator[str]:
    for file in files:
        facts = [counted(file.samples, "sample"), f"format {file.format}"]
        facts += [f"{name} {value}" for name, value in (("split", file.split), ("language", file.language)) if value]
        if file.unreadable:
            facts.append(counted(file.unreadable, "unreadable place"))
        if file.unread_fields:
            facts.append(f"no text or label from {', '.join(f'`{name}`' for name in file.unread_fields)}")
        yield f"  {shown_path(file.path)} was read: {'; '.join(facts)}."
    yield from (f"  {each}" for each in skipped)
