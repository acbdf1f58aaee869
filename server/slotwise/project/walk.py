"""List the files under a folder, as git and the settings would have it."""

import os
from collections.abc import Iterator
from itertools import accumulate, takewhile
from pathlib import Path

from pathspec import GitIgnoreSpec

from slotwise.lint.options import LintOptions
from slotwise.project.settings import Settings, is_pattern, settings_for, settings_in

_TOOL_FOLDERS = frozenset({"node_modules", "__pycache__", "site-packages"})
_MODEL_MANIFEST = "slotwise-model.json"
_ACCEPTED = LintOptions().accepted
_Ignores = list[tuple[Path, GitIgnoreSpec]]


def walk(root: Path) -> Iterator[tuple[Path, Settings]]:
    """Each file that is not hidden, ignored or our own, with the settings that govern it."""
    return ((path, settings) for path, settings, is_ignored in _visit(root) if not is_ignored)


def ignored_under(root: Path) -> Iterator[Path]:
    """The files and folders that `.gitignore` or `exclude` keeps out of `walk`."""
    return (path for path, _, is_ignored in _visit(root) if is_ignored)


def _visit(root: Path) -> Iterator[tuple[Path, Settings, bool]]:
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
        children = sorted(os.scandir(folder), key=lambda child: child.name)
        holds_model = any(child.name == _MODEL_MANIFEST for child in children)
        named = _spelled_out(settings)
        for child in children:
            path, is_folder = Path(child.path), child.is_dir(follow_symlinks=False)
            is_ours = child.name == _ACCEPTED or (holds_model and child.name.startswith("slotwise-"))
            if is_ours or child.name.startswith(".") or child.name in _TOOL_FOLDERS:
                continue
            rules = _sparing(path, is_folder, ignores, settings) if path in named else ignores
            if _is_ignored(path, is_folder, rules):
                yield path, settings, True
            elif is_folder and not os.access(path / "pyvenv.cfg", os.F_OK):
                pending.append((path, settings, rules))
            elif child.is_file():
                yield path, settings, False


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
    return [(settings.path.parent, GitIgnoreSpec.from_lines(patterns))] if settings.path and patterns else []


def _is_ignored(path: Path, is_folder: bool, ignores: _Ignores) -> bool:
    """The deepest rule with an opinion decides."""
    for base, spec in reversed(ignores):
        verdict = spec.check_file(path.relative_to(base).as_posix() + "/" * is_folder).include
        if verdict is not None:
            return verdict
    return False
