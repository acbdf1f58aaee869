"""Follow a rename in saved queries."""

from collections.abc import Iterator
from pathlib import Path

from slotwise.changing.mentions.search import MentionSearch
from slotwise.errors import SlotwiseError
from slotwise.loading.discovery import holds_queries
from slotwise.loading.source import Source
from slotwise.loading.walk import walk
from slotwise.query.renaming import renamed_query
from slotwise.text.ranges import TextEdit, shown_path


def follow_in_queries(search: MentionSearch) -> None:
    try:
        files = {path: root for root in {*map(_root, search.renamed_sources)} for path in _query_files(root)}
    except SlotwiseError as error:
        search.notes.append(f"Saved queries could not be searched for the old name. {error}")
        return
    for path, root in sorted(files.items()):
        usage = search.usage(_searched_folder(search, path, root))
        if not usage.is_renamed:
            continue
        file, left = search.read(path), usage.names_left(search.change.kind)
        for number, line in enumerate(file.lines):
            new, notes = renamed_query(line, search.change.kind, search.change.names, left)
            search.notes += [f"{shown_path(path)}:{number + 1}: {note}" for note in notes]
            if new != line:
                search.edits.append(TextEdit(file.line_range(number), new))


def _root(source: Source) -> Path:
    """The project's folder: that of the settings, of Rasa or of Git, or else the working folder."""
    if source.settings.path:
        return source.settings.path.parent
    above = [folder for folder in source.path.parents if not Path.home().is_relative_to(folder)]
    repository = next((folder for folder in above if (folder / ".git").exists()), None)
    return source.rasa_project or repository or (Path.cwd() if Path.cwd() in above else source.home)


def _query_files(root: Path) -> Iterator[Path]:
    return (path for path, _ in walk(root) if holds_queries(path))


def _searched_folder(search: MentionSearch, path: Path, root: Path) -> Path:
    """A query is about the data beside or below it. If there is none, it is about the nearest data above."""
    sources = [*search.dataset.sources, *search.sources_under(root)]
    folders = (folder for folder in path.parents if folder.is_relative_to(root))
    return next((folder for folder in folders if any(each.path.is_relative_to(folder) for each in sources)), root)
