"""Tell when the files that matter have changed on disk. Not every editor says so."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import TypeAlias

from slotwise.changing.accepted_file import accepted_paths
from slotwise.errors import SlotwiseError
from slotwise.formats.registry import all_formats, suffix_of
from slotwise.ide.workspace import Workspace
from slotwise.loading.grouping import declared_corpus
from slotwise.loading.rasa_layout import domain_path
from slotwise.loading.walk import walk
from slotwise.settings.file import SETTINGS_NAMES, Settings

# For each file, a value that changes when it does; `None` if it is missing or does not matter.
Stamps: TypeAlias = dict[Path, Hashable]

_SETTLED_LINES = 200
_QUICK_FILES = 200
_LISTED = "listed"  # So that a file's stamp also changes when it comes to be ignored.


def stamps_under(folders: Sequence[Path]) -> Iterator[tuple[Path, Hashable]]:
    """One step for each file, so that the walk through a large folder can be paused."""
    suffixes = {suffix for format in all_formats().values() for suffix in format.suffixes}
    for folder in folders:
        try:
            for path, settings in walk(folder):
                matters = suffix_of(path) in suffixes or path.name in SETTINGS_NAMES or _is_named(path, settings)
                yield path, (_LISTED, _stamp(path)) if matters else None
        except SlotwiseError as error:
            yield folder, str(error)


def stamps_in_use(workspace: Workspace) -> Stamps:
    """Of the loaded files and all that governs them, which may lie outside the folders."""
    folders = [*workspace.folders, *(path.parent for path in workspace.buffers if path in workspace.by_path)]
    paths = {above / name for folder in folders for above in (folder, *folder.parents) for name in SETTINGS_NAMES}
    for corpus in workspace.corpora:
        project = corpus.sources[0].rasa_project
        paths.update(corpus.dataset.by_path, accepted_paths(corpus.dataset))
        paths.update(filter(None, [project and domain_path(project)]))
    return {path: _stamp(path) for path in paths}


def quick_stamps(workspace: Workspace) -> Stamps:
    """Of the loaded files and their folders: enough to see most changes, in about a millisecond."""
    paths = list(islice(workspace.by_path, _QUICK_FILES))
    return {path: _stamp(path) for path in {*paths, *(path.parent for path in paths), *workspace.folders}}


def changed_between(workspace: Workspace, old: Stamps, new: Stamps) -> set[Path]:
    paths = old.keys() | new.keys()
    return {path for path in paths if old.get(path) != new.get(path) and not _is_followed(workspace, path)}


def _is_followed(workspace: Workspace, path: Path) -> bool:
    """Whether saving a file tells nothing new: it is open, and too long or too well placed to change corpus."""
    if path not in workspace.buffers or path not in workspace.by_path:
        return False
    is_long = len(workspace.buffers[path].file.lines) > _SETTLED_LINES
    return is_long or declared_corpus(workspace.by_path[path].sources[0]) is not None


def _is_named(path: Path, settings: Settings) -> bool:
    tables = settings.values.corpus
    return any(glob.endswith(path.suffix) for table in tables for globs, _ in table.globs() for glob in globs)


def _stamp(path: Path) -> Hashable:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino
