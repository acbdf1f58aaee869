"""List the files under a folder, as git and the settings would have it."""

import os
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from itertools import accumulate, takewhile
from pathlib import Path
from typing import NamedTuple

from pathspec import GitIgnoreSpec

from slotwise.lint.options import LintOptions
from slotwise.settings.file import Settings, is_pattern, settings_for, settings_in

_TOOL_FOLDERS = frozenset({"node_modules", "__pycache__", "site-packages"})
_MODEL_MANIFEST = "slotwise-model.json"
_ACCEPTED = LintOptions().accepted
_Ignores = list[tuple[Path, GitIgnoreSpec]]


class Obstacle(Enum):
    """Why a file or a folder is not entered."""

    EXCLUDED = auto()
    GIT_IGNORED = auto()
    LINKED_FOLDER = auto()
    UNREADABLE = auto()


class Visit(NamedTuple):
    path: Path
    settings: Settings  # Those that govern it.
    obstacle: Obstacle | None = None


def walk(root: Path) -> Iterator[tuple[Path, Settings]]:
    """Each file that is not hidden, ignored or our own, with the settings that govern it."""
    return ((path, settings) for path, settings, obstacle in visit(root) if obstacle is None)


def visit(root: Path) -> Iterator[Visit]:
    """The files of `walk`, and the files and folders that it passes over, but for hidden ones and those of tools."""
    settings = settings_for(root)
    ignores = [rule for folder in _folders_above_in_repository(root) for rule in _gitignore(folder)]
    ignores += _excludes(settings)
    # A folder that the user named is read even if it is ignored itself.
    ignores = [rule for rule in ignores if rule[0] == root or not _is_ignored(root, True, [rule])]
    pending = [(root, settings, ignores)]
    while pending:
        folder, settings, ignores = pending.pop()
        if (children := _children(folder)) is None:
            yield Visit(folder, settings, Obstacle.UNREADABLE)
            continue
        if folder != root and (own := settings_in(folder)):
            settings, ignores = own, ignores + _excludes(own)
        ignores = ignores + _gitignore(folder)
        holds_model = any(child.name == _MODEL_MANIFEST for child in children)
        accepted, named = Path(settings.values.lint.accepted).name, _spelled_out(settings)
        for child in children:
            path, is_folder = Path(child.path), os.path.isdir(child)  # noqa: PTH112 - It never raises.
            is_ours = child.name in (_ACCEPTED, accepted) or (holds_model and child.name.startswith("slotwise-"))
            is_a_tools = child.name in _TOOL_FOLDERS or (is_folder and os.access(path / "pyvenv.cfg", os.F_OK))
            if is_ours or is_a_tools or child.name.startswith("."):
                continue
            rules = _sparing(path, is_folder, ignores, settings) if path in named else ignores
            if _is_ignored(path, is_folder, rules):
                is_excluded = _is_ignored(path, is_folder, _excludes(settings))
                yield Visit(path, settings, Obstacle.EXCLUDED if is_excluded else Obstacle.GIT_IGNORED)
            elif is_folder and child.is_symlink():
                yield Visit(path, settings, Obstacle.LINKED_FOLDER)
            elif is_folder:
                pending.append((path, settings, rules))
            elif os.path.isfile(child):  # noqa: PTH113
                yield Visit(path, settings)
            elif child.is_symlink():
                yield Visit(path, settings, Obstacle.UNREADABLE)


def is_excluded(path: Path) -> bool:
    """Whether the settings that govern a path list it under `exclude`."""
    return _is_ignored(path, path.is_dir(), _excludes(settings_for(path.parent)))


def _children(folder: Path) -> list[os.DirEntry[str]] | None:
    try:
        return sorted(os.scandir(folder), key=lambda child: child.name) if os.access(folder, os.X_OK) else None
    except OSError:
        return None


def _spelled_out(settings: Settings) -> set[Path]:
    """The files and folders that a corpus's patterns name before any wildcard. Data is often kept out of git."""
    globs = (glob for table in settings.values.corpus for group, _ in table.globs() for glob in group)
    names = (takewhile(lambda name: not set(name) & set("*?[!"), glob.split("/")) for glob in globs)
    home = settings.path and settings.path.parent
    return {path for each in names if home for path in accumulate(each, Path.joinpath, initial=home)}


def _sparing(path: Path, is_folder: bool, ignores: _Ignores, settings: Settings) -> _Ignores:
    """The rules without each `.gitignore` that hides the path."""
    return [rule for rule in ignores if rule in _excludes(settings) or not _is_ignored(path, is_folder, [rule])]


def _folders_above_in_repository(root: Path) -> list[Path]:
    chain = [root, *root.parents]
    top = next((depth for depth, folder in enumerate(chain) if (folder / ".git").exists()), 0)
    return chain[top:0:-1]


def _gitignore(folder: Path) -> _Ignores:
    path = folder / ".gitignore"
    if not path.is_file():
        return []
    lines = path.read_text("utf-8-sig", "replace").splitlines()
    return [(folder, GitIgnoreSpec.from_lines(filter(is_pattern, lines)))]  # Git passes over the others too.


def _excludes(settings: Settings) -> _Ignores:
    patterns = settings.values.exclude
    return [(settings.path.parent, matcher(patterns))] if settings.path and patterns else []


@lru_cache(256)
def matcher(globs: tuple[str, ...]) -> GitIgnoreSpec:
    """For patterns from the settings."""
    return GitIgnoreSpec.from_lines(glob.removeprefix(".") if glob.startswith("./") else glob for glob in globs)


def _is_ignored(path: Path, is_folder: bool, ignores: _Ignores) -> bool:
    """The deepest rule with an opinion decides."""
    for base, spec in reversed(ignores):
        verdict = spec.check_file(path.relative_to(base).as_posix() + "/" * is_folder).include
        if verdict is not None:
            return verdict
    return False
