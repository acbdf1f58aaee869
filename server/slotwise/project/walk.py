"""List the files under a folder, as git and the settings would have it."""

import os
from collections.abc import Iterator
from pathlib import Path

from pathspec import GitIgnoreSpec

from slotwise.project.settings import Settings, settings_for, settings_in

_TOOL_FOLDERS = frozenset({"node_modules", "__pycache__", "site-packages"})
_Ignores = list[tuple[Path, GitIgnoreSpec]]


def walk(root: Path) -> Iterator[tuple[Path, Settings]]:
    """Each file that is not hidden, ignored or our own, with the settings that govern it."""
    settings = settings_for(root)
    ignores = [rule for folder in _folders_above_in_repository(root) for rule in _gitignore(folder)]
    ignores += _excludes(settings)
    # A folder that the user named is read even if it is ignored itself.
    ignores = [rule for rule in ignores if rule[0] == root or not _is_ignored(root, True, [rule])]
    pending = [(root, settings, ignores)]
    while pending:
        folder, settings, ignores = pending.pop()
        if not os.access(folder, os.R_OK | os.X_OK):
            continue
        if folder != root and (own := settings_in(folder)):
            settings, ignores = own, ignores + _excludes(own)
        ignores = ignores + _gitignore(folder)
        for child in sorted(os.scandir(folder), key=lambda child: child.name):
            path, is_folder = Path(child.path), child.is_dir(follow_symlinks=False)
            if child.name.startswith((".", "slotwise-")) or _is_ignored(path, is_folder, ignores):
                continue
            if is_folder and child.name not in _TOOL_FOLDERS and not os.access(path / "pyvenv.cfg", os.F_OK):
                pending.append((path, settings, ignores))
            elif child.is_file():
                yield path, settings


def _folders_above_in_repository(root: Path) -> list[Path]:
    chain = [root, *root.parents]
    top = next((depth for depth, folder in enumerate(chain) if (folder / ".git").exists()), 0)
    return chain[top:0:-1]


def _gitignore(folder: Path) -> _Ignores:
    path = folder / ".gitignore"
    if not path.is_file():
        return []
    return [(folder, GitIgnoreSpec.from_lines(path.read_text("utf-8-sig", "replace").splitlines()))]


def _excludes(settings: Settings) -> _Ignores:
    patterns = settings.values.exclude
    return [(settings.path.parent, GitIgnoreSpec.from_lines(patterns))] if settings.path and patterns else []


def _is_ignored(path: Path, is_folder: bool, ignores: _Ignores) -> bool:
    """The deepest rule with an opinion decides."""
    for base, spec in reversed(ignores):
        verdict = spec.check_file(path.relative_to(base).as_posix() + "/" * is_folder).include
        if verdict is not None:
            return verdict
    return False
