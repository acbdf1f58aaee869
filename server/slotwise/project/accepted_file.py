"""The file of accepted findings: JSON Lines, sorted, for users to commit."""

import json
from collections.abc import Iterable
from pathlib import Path

from slotwise.errors import SlotwiseError
from slotwise.lint.accepted import Acceptance
from slotwise.project.dataset import Dataset
from slotwise.project.grouping import home_of
from slotwise.text.atomic import write_files
from slotwise.text.file import STDIN, TextFile
from slotwise.text.ranges import Position, shown_path


def accepted_paths(dataset: Dataset) -> list[Path]:
    """The files that hold a corpus's accepted findings. New ones go to the first, which may not exist yet."""
    sources = dataset.sources
    settings = sources[0].settings
    name = settings.values.lint.accepted
    if settings.path:
        return [settings.path.parent / name]
    # With no settings to say where the project is, any such file above the data counts.
    folders = dict.fromkeys(folder for source in sources for folder in source.path.parents)
    existing = [folder / name for folder in folders if (folder / name).is_file()]
    if sources[0].from_catalogue or sources[0].path == STDIN:
        return [Path.cwd() / name]
    home = min(map(home_of, sources), key=lambda folder: len(folder.parts))
    shared = [path for path in existing if all(source.path.is_relative_to(path.parent) for source in sources)]
    return list(dict.fromkeys([*shared[:1], home / name, *existing]))


def read_acceptances(paths: Iterable[Path]) -> list[Acceptance]:
    files = (TextFile.read(path) for path in paths if path.is_file())
    return [_parsed(file, number) for file in files for number, line in enumerate(file.lines) if line.strip()]


def add_acceptances(path: Path, acceptances: Iterable[Acceptance]) -> int:
    """Add to the file, leaving its other lines as they are. Returns how many were new."""
    new = set(acceptances) - set(read_acceptances([path]))
    if not new:
        return 0
    file = TextFile.read(path) if path.is_file() else TextFile.of(path, "")
    records = ({name: value for name, value in item._asdict().items() if value is not None} for item in new)
    lines = [*filter(str.strip, file.lines), *(json.dumps(record, ensure_ascii=False) for record in records)]
    # Sorted, so that two branches that both accept something rarely conflict.
    file.replace(Position(0, 0), file.end, "".join(line + file.newline for line in sorted(lines)))
    write_files({path: file.to_bytes()})
    return len(new)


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
