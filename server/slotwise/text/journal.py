"""The record of a change in progress, from which the next process can undo it if this one is killed.

Each folder that the change reaches has a hidden work folder, with the new files, copies of the old ones and a
journal. The first folder's journal lists the others, and the change is complete once that one is marked as done.
"""

import hashlib
import os
import shutil
import sys
import time
import uuid
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

import msgspec

from slotwise.errors import SlotwiseError
from slotwise.text.ranges import shown_path

_WORK_FOLDER = ".slotwise-change"
_JOURNAL, _DONE = "journal.json", "done"
_SECONDS_TO_WRITE = 60


class _Journal(msgspec.Struct):
    """Paths are relative, so that a project can be moved."""

    change: str
    first_folder: bytes
    other_folders: list[bytes]
    new_digests: dict[bytes, str]  # By the file's name.
    created: set[bytes]  # The names of the files that did not exist.


class Transaction:
    def __init__(self, contents: Mapping[Path, bytes]) -> None:
        self.needs_backups = len(contents) > 1  # One file is replaced in one step.
        self._contents = contents
        self.folders = list(dict.fromkeys(target.parent for target in contents))

    def new_file(self, target: Path) -> Path:
        return _work_file(target, "new")

    def backup(self, target: Path) -> Path:
        return _work_file(target, "old")

    def begin(self) -> None:
        """Call it when all new files and backups are written, and before any target is replaced."""
        if not self.needs_backups:
            return
        digests: dict[Path, dict[bytes, str]] = defaultdict(dict)
        for target, data in self._contents.items():
            digests[target.parent][os.fsencode(target.name)] = _digest(data)
        change, first = uuid.uuid4().hex, self.folders[0]
        for folder in self.folders:
            others = [_relative(other, first) for other in self.folders[1:]] if folder == first else []
            created = {name for name in digests[folder] if not (folder / os.fsdecode(name)).exists()}
            journal = _Journal(change, _relative(first, folder), others, digests[folder], created)
            with (folder / _WORK_FOLDER / _JOURNAL).open("xb") as stream:
                stream.write(msgspec.json.encode(journal))
                stream.flush()
                os.fsync(stream.fileno())

    def commit(self) -> None:
        (self.folders[0] / _WORK_FOLDER / _DONE).touch()


def is_in(folder: Path) -> bool:
    return os.path.lexists(folder / _WORK_FOLDER)


def roll_back(folders: Iterable[Path]) -> list[Path]:
    """Undo the unfinished changes that reach some folders, and clean up after all. Returns the restored files."""
    restored = []
    for folder in filter(is_in, folders):
        _require_abandoned(folder)
        journals = _journals_of_change(folder)
        first = next(iter(journals), folder)
        if not (first / _WORK_FOLDER / _DONE).exists():
            restored += [path for place, journal in journals.items() for path in _restore(place, journal)]
        for place in reversed(dict.fromkeys([*journals, folder])):
            # The journal goes first, as without the mark it would call a finished change unfinished.
            (place / _WORK_FOLDER / _JOURNAL).unlink(missing_ok=True)
            shutil.rmtree(place / _WORK_FOLDER, ignore_errors=True)
    return restored


def _require_abandoned(folder: Path) -> None:
    """The write lock keeps out only the same user's other processes."""
    work = folder / _WORK_FOLDER
    if work.is_symlink() or not work.is_dir():
        raise SlotwiseError(f"{shown_path(work)}: Slotwise needs this name for itself. Remove it.")
    is_recent = time.time() - work.stat().st_mtime < _SECONDS_TO_WRITE
    if sys.platform != "win32" and is_recent and work.stat().st_uid not in (os.getuid(), folder.stat().st_uid):
        raise SlotwiseError(f"{shown_path(folder)}: another user is changing files here. Try again in a minute.")


def _journals_of_change(folder: Path) -> dict[Path, _Journal]:
    """By folder, starting with the first. A journal may come with a download, so each rules only its own folder."""
    own = _read(folder)
    first = own and (folder / os.fsdecode(own.first_folder)).resolve()
    head = _read(first) if first else None
    if not (own and first and head and head.change == own.change):
        return {}
    places = [first, *((first / os.fsdecode(other)).resolve() for other in head.other_folders)]
    return {place: journal for place in places if (journal := _read(place)) and journal.change == own.change}


def _read(folder: Path) -> _Journal | None:
    """A journal that is cut short was still being written, so no file had been replaced."""
    try:
        return msgspec.json.decode((folder / _WORK_FOLDER / _JOURNAL).read_bytes(), type=_Journal)
    except (OSError, msgspec.DecodeError):
        return None


def _restore(folder: Path, journal: _Journal) -> list[Path]:
    """A file that someone has edited since stays as it is."""
    restored = []
    for name, digest in journal.new_digests.items():
        target = folder / Path(os.fsdecode(name)).name
        was_replaced = not _work_file(target, "new").exists()
        if not (was_replaced and target.is_file() and _digest(target.read_bytes()) == digest):
            continue
        if name in journal.created:
            target.unlink()
        elif _work_file(target, "old").exists():
            _work_file(target, "old").replace(target)
        restored.append(target)
    return restored


def _work_file(target: Path, ending: str) -> Path:
    return target.parent / _WORK_FOLDER / f"{_digest(os.fsencode(target.name))[:32]}.{ending}"


def _relative(path: Path, start: Path) -> bytes:
    return os.fsencode(os.path.relpath(path, start) if path.anchor == start.anchor else path)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
