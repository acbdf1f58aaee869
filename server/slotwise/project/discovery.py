"""From the paths that a user gives to the sources that they hold."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import islice
from pathlib import Path

from pathspec import GitIgnoreSpec

from slotwise.corpus.sample import Split
from slotwise.errors import SlotwiseError
from slotwise.formats.base import Fields
from slotwise.formats.registry import all_formats, detect, format_named, suffix_of
from slotwise.project.settings import CorpusTable, Settings, settings_for
from slotwise.project.source import Source
from slotwise.project.splits import split_of
from slotwise.project.walk import ignored_under, walk
from slotwise.text.file import STDIN
from slotwise.text.ranges import shown_path

OnError = Callable[[SlotwiseError], None]


def raise_error(error: SlotwiseError) -> None:
    raise error


@dataclass(frozen=True)
class ReadOptions:
    """What flags say of the input. They win over the settings."""

    format: str | None = None
    fields: Fields = field(default_factory=Fields)


_NO_OPTIONS = ReadOptions()


def absolute(path: str | os.PathLike[str]) -> Path:
    """Without `..`, and without following links, so that messages name what the user named."""
    return Path(os.path.normpath(Path(path).expanduser().absolute()))


def find_sources(paths: Iterable[str | os.PathLike[str]], options: ReadOptions = _NO_OPTIONS) -> list[Source]:
    """The sources in some files, folders and catalogue corpora. Each path must have one."""
    found: dict[tuple[Path, Split | None], Source] = {}
    for given in paths:
        path = STDIN if given == "-" else absolute(given)
        if path == STDIN:
            sources = [_standard_input(options)]
        elif path.is_dir():
            sources = list(sources_under(path, options))
            if not sources:
                raise _nothing_in(path)
        elif path.exists():
            if not path.is_file() and not options.format:
                raise SlotwiseError(f"{given}: name the format of a pipe with `--from`, such as `--from nlu`.")
            source = source_at(path, settings_for(path.parent), options, named=True)
            if source is None and holds_queries(path):
                raise SlotwiseError(f"{shown_path(path)}: this holds queries, not samples. `slotwise query` runs one.")
            if source is None:
                raise SlotwiseError(
                    f"{shown_path(path)}: cannot tell its format. Name one with `--from`:"
                    f" {', '.join(sorted(all_formats()))}."
                )
            sources = [source]
        else:
            # Imported here because it may download, and most runs never need it.
            from slotwise.project.catalogue import catalogue_sources

            sources = catalogue_sources(os.fspath(given))
        for source in sources:
            found.setdefault((source.path.resolve(), source.only_split), source)
    return list(found.values())


def holds_queries(path: str | os.PathLike[str]) -> bool:
    return Path(path).suffix.lower() == ".nluq"


def _standard_input(options: ReadOptions) -> Source:
    if not options.format:
        raise SlotwiseError("-: name the format of a pipe with `--from`, such as `--from nlu`.")
    return Source((STDIN,), format_named(options.format), options.fields, settings_for(Path.cwd()))


def _nothing_in(folder: Path) -> SlotwiseError:
    settings = settings_for(folder)
    named = f" that {shown_path(settings.path)} names" if settings.path and settings.values.corpus else ""
    message = f"{shown_path(folder)}: found no corpus files{named} in this folder."
    if ignored := ", ".join(map(shown_path, islice(ignored_under(folder), 3))):
        message += f" `.gitignore` or `exclude` hides paths such as {ignored}. One that you name is read anyway."
    return SlotwiseError(message)


def sources_under(
    folder: Path, options: ReadOptions = _NO_OPTIONS, on_error: OnError = raise_error
) -> Iterator[Source]:
    """The sources in a folder, by path. Where the settings name corpora, they are all that is read."""
    found: dict[Path, Source] = {}
    for path, settings in walk(folder):
        if settings.values.corpus and _table_for(path, settings)[0] is None:
            continue
        try:
            if source := source_at(path, settings, options, named=False):
                found.setdefault(source.path.resolve(), source)
        except SlotwiseError as error:
            on_error(error)
    return iter(sorted(found.values(), key=lambda source: source.path))


def source_at(
    path: Path,
    settings: Settings,
    options: ReadOptions = _NO_OPTIONS,
    *,
    named: bool,
    head: str | None = None,
) -> Source | None:
    """The source that a file is part of, if any. `head` stands in for the start of an unsaved file."""
    table, split = _table_for(path, settings)
    fields = table.fields if table else Fields()
    fields = replace(fields, **{name: value for name, value in vars(options.fields).items() if value})
    if name := options.format or (table and table.format):
        format = format_named(name)
        if not named and suffix_of(path) not in format.suffixes and not _is_listed(path, table):
            return None
        if not named and not suffix_of(path) and path not in format.files(path):
            return None
    elif detected := detect(path, fields, named=named or _is_listed(path, table), head=head):
        format = detected
    else:
        return None
    source = Source(format.files(path), format, fields, settings, table, split)
    return replace(source, named_split=split_of(source.location))


def _table_for(path: Path, settings: Settings) -> tuple[CorpusTable | None, Split | None]:
    if settings.path and path.is_relative_to(settings.path.parent):
        relative = path.relative_to(settings.path.parent).as_posix()
        for table in settings.values.corpus:
            for globs, split in table.globs():
                if _matcher(globs).match_file(relative):
                    return table, split
    return None, None


def _is_listed(path: Path, table: CorpusTable | None) -> bool:
    """Whether a glob names the file's kind, as `*.data` does and a bare folder does not."""
    globs = [glob for group, _ in table.globs() for glob in group] if table else []
    return any(glob.endswith(path.suffix or path.name) for glob in globs)


@cache
def _matcher(globs: tuple[str, ...]) -> GitIgnoreSpec:
    return GitIgnoreSpec.from_lines(glob.removeprefix(".") if glob.startswith("./") else glob for glob in globs)
