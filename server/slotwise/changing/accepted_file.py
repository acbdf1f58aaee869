"""The file of accepted findings: JSON Lines, sorted, for users to commit."""

import heapq
import json
from collections.abc import Container, Iterable, Mapping
from pathlib import Path

from slotwise.errors import SlotwiseError
from slotwise.formats.merge_conflict import read_without_conflict
from slotwise.lint.accepted import Acceptance
from slotwise.loading.dataset import Dataset
from slotwise.loading.source import ReadFile
from slotwise.text.atomic import write_files
from slotwise.text.file import STDIN, TextFile
from slotwise.text.ranges import TextEdit, shown_path


def accepted_paths(dataset: Dataset) -> list[Path]:
    """The files that hold a corpus's accepted findings. New ones go to the first, which may not exist yet."""
    sources, settings = dataset.sources, dataset.settings
    name = settings.values.lint.accepted
    if settings.path:
        return [settings.path.parent / name]
    # With no settings to say where the project is, any such file above the data counts.
    folders = dict.fromkeys(folder for source in sources for folder in source.path.parents)
    existing = [folder / name for folder in folders if (folder / name).is_file()]
    if sources[0].from_catalogue or sources[0].path == STDIN:
        return [Path.cwd() / name]
    home = min((source.home for source in sources), key=lambda folder: len(folder.parts))
    shared = [path for path in existing if all(source.path.is_relative_to(path.parent) for source in sources)]
    return list(dict.fromkeys([*shared[:1], home / name, *existing]))


def read_acceptances(paths: Iterable[Path], read: ReadFile = read_without_conflict) -> list[Acceptance]:
    return [acceptance for path in paths if path.is_file() for acceptance in acceptances_in(read(path))]


def acceptances_in(file: TextFile) -> list[Acceptance]:
    return [_parsed(file, number) for number, line in enumerate(file.lines) if line.strip()]


def add_acceptances(path: Path, acceptances: Iterable[Acceptance]) -> int:
    """Add to the file, leaving its other lines as they are. Returns how many were new."""
    exists = path.is_file()
    file = read_without_conflict(path) if exists else TextFile.of(path, "")
    if new := set(acceptances) - set(acceptances_in(file)):
        write_files({path: revised(file, dict.fromkeys(new)).to_bytes()}, {path: file.to_bytes() if exists else None})
    return len(new)


def revised(
    file: TextFile, added: Mapping[Acceptance, Acceptance | None], removed: Container[Acceptance] = ()
) -> TextFile:
    """The file with some records more and some fewer. A record that it has already is not added again.

    `added` may give a new record an old one, whose other fields it takes, such as a reason that someone wrote.
    """
    records = {number: _parsed(file, number) for number, line in enumerate(file.lines) if line.strip()}
    gone = {number for number, record in records.items() if record in removed}
    new = set(added) - {record for number, record in records.items() if number not in gone}
    if not (new or gone):
        return file
    lines = [line for number, line in enumerate(file.ended_lines(0, file.line_count)) if number not in gone]
    if lines and not lines[-1].endswith(("\n", "\r")):
        lines[-1] += file.newline
    written: dict[Acceptance | None, str] = {record: file.lines[number] for number, record in records.items()}
    fields = (
        json.loads(written.get(added[record], "{}"))
        | {name: value for name, value in record._asdict().items() if value is not None}
        for record in new
    )
    # In sorted order, so that two branches that both accept something rarely conflict.
    merged = heapq.merge(lines, sorted(json.dumps(each, ensure_ascii=False) + file.newline for each in fields))
    return file.edited([TextEdit(file.whole_lines(0, len(file.lines)), "".join(merged))])


def _parsed(file: TextFile, line: int) -> Acceptance:
    try:
        record = json.loads(file.lines[line])
        acceptance = Acceptance(record["rule"], record.get("sample"), record.get("markup"))
    except (ValueError, TypeError, KeyError, RecursionError):
        acceptance = None
    if acceptance is None or sum(isinstance(field, str) for field in acceptance) != 2 or None not in acceptance[1:]:
        example = '{"rule": "...", "sample": "..."}'
        raise SlotwiseError(f"{shown_path(file.path)}:{line + 1}: expected an accepted finding, such as {example}.")
    return acceptance
