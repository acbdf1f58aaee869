"""From the paths that a user gives to the sources that they hold, with an account of all that is left out."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import islice
from pathlib import Path

from slotwise.corpus.sample import Split
from slotwise.errors import SlotwiseError
from slotwise.formats.base import Fields, Format
from slotwise.formats.merge_conflict import read_without_conflict, without_markers
from slotwise.formats.registry import all_formats, detect, format_named, suffix_of
from slotwise.loading import rasa_layout
from slotwise.loading.skipped import DATA_SUFFIXES, Importance, Skipped, unrecognised
from slotwise.loading.source import Inputs, Source
from slotwise.loading.splits import SplitFinder
from slotwise.loading.walk import Obstacle, Visit, matcher, visit
from slotwise.settings.file import CorpusTable, Settings, settings_for
from slotwise.text.atomic import undo_interrupted_writes
from slotwise.text.file import STDIN, read_head
from slotwise.text.ranges import shown_path
from slotwise.text.wording import did_you_mean

_MOST_PEEKED_FILES = 500  # In a folder that is not read, to tell whether it holds training data.
_MOST_LISTED = 5


@dataclass(frozen=True)
class ReadOptions:
    """What flags say of the input. They win over the settings."""

    format: str | None = None
    fields: Fields = field(default_factory=Fields)
    tracked_only: bool = False  # In folders, pass over the files that Git does not track.
    verbose: bool = False  # Whether the user wants each file listed.


_NO_OPTIONS = ReadOptions()


def absolute(path: str | os.PathLike[str]) -> Path:
    """Without `..`, and without following links, so that messages name what the user named."""
    return Path(os.path.normpath(Path(path).expanduser().absolute()))


def holds_queries(path: str | os.PathLike[str]) -> bool:
    return Path(path).suffix.lower() == ".nluq"


def find_inputs(paths: Iterable[str | os.PathLike[str]], options: ReadOptions = _NO_OPTIONS) -> Inputs:
    """The sources in some files, folders and catalogue corpora. Each path must have one."""
    finder = SourceFinder(options)
    found: dict[tuple[Path, Split | None], Source] = {}
    skipped: list[Skipped] = []
    for given in paths:
        inputs = finder.at(given)
        skipped += inputs.skipped
        for source in inputs.sources:
            found.setdefault((source.path.resolve(), source.only_split), source)
    read_folders = {path.parent for path, _ in found}
    read_folders |= {above for folder in read_folders for above in folder.parents}
    read = {path for path, _ in found} | read_folders
    skipped = [each for each in dict.fromkeys(skipped) if Path(os.path.realpath(each.path)) not in read]
    return Inputs(list(found.values()), skipped, undo_interrupted_writes(read_folders))


def sources_under(folder: Path) -> list[Source]:
    """Also those of a Rasa project that it does not train on, but none of Rasa's results."""
    sources = SourceFinder().all_under(folder).sources
    return [source for source in sources if not rasa_layout.is_output(source.path, folder)]


class SourceFinder:
    """One search. It remembers what it learns about folders, so that its time grows only with the number of files."""

    def __init__(self, options: ReadOptions = _NO_OPTIONS) -> None:
        self._options = options
        self._splits = SplitFinder()
        self._projects = rasa_layout.ProjectFinder()
        self._settings_for = cache(settings_for)

    def at(self, given: str | os.PathLike[str]) -> Inputs:
        """What one path of a command stands for."""
        path, format = absolute(given), self._options.format
        if given == "-" or (path.exists() and not (path.is_dir() or path.is_file())):
            if not format:
                raise SlotwiseError(f"{given}: name the format of a pipe with `--from`, such as `--from nlu`.")
            if given == "-":
                return Inputs([Source((STDIN,), format_named(format), self._options.fields, settings_for(Path.cwd()))])
        if path.is_dir():
            inputs = self.under(path)
            if not inputs.sources:
                raise _nothing_in(path, inputs.skipped)
            return inputs
        if not path.exists():
            return Inputs(_catalogue_sources(os.fspath(given)))
        if source := self.source_at(path, self._settings_for(path.parent), named=True):
            return Inputs([source])
        if holds_queries(path):
            raise SlotwiseError(f"{shown_path(path)}: this holds queries, not samples. `slotwise query` runs one.")
        if suffix_of(path) in (*DATA_SUFFIXES, ".json"):
            skipped = unrecognised(path, self._options.fields, names_a_split=True)
            if "--from" not in skipped.reason and skipped.importance:
                raise SlotwiseError(f"{shown_path(path)}: cannot tell its format. {skipped.reason}")
        read_without_conflict(path)
        formats = ", ".join(sorted(all_formats()))
        raise SlotwiseError(f"{shown_path(path)}: cannot tell its format. Name one with `--from`: {formats}.")

    def under(self, folder: Path) -> Inputs:
        """The sources in a folder, by path. Where the settings name corpora, they are all that is read."""
        return self._projects.as_rasa_reads(self.all_under(folder), folder)

    def all_under(self, folder: Path) -> Inputs:
        found: dict[Path, Source] = {}
        others: list[Visit] = []
        skipped: list[Skipped] = []
        tracked = _tracked_under(folder) if self._options.tracked_only else None
        for each in visit(folder):
            path, settings, obstacle = each
            if tracked is not None and path not in tracked:
                skipped.append(Skipped(path, Importance.NONE, "Git does not track it."))
                continue
            try:
                if not obstacle and _is_allowed(path, settings) and (source := self.source_at(path, settings)):
                    found.setdefault(source.path.resolve(), source)
                else:
                    others.append(each)
            except SlotwiseError as error:
                cause = str(error).removeprefix(f"{shown_path(path)}: ")
                skipped.append(Skipped(path, Importance.UNREADABLE, f"It cannot be opened: {cause}"))
        sources = sorted(found.values(), key=lambda source: source.path)
        homes = {source.home for source in sources}
        parts = {path for source in sources for path in source.paths}
        skipped += [self._why_skipped(each, homes) for each in others if each.path not in parts]
        return Inputs(sources, sorted(skipped))

    def source_at(
        self, path: Path, settings: Settings, *, named: bool = False, head: str | None = None
    ) -> Source | None:
        """The source that a file is part of, if any. `head` stands in for the start of an unsaved file."""
        table, split = _table_for(path, settings)
        fields = self._fields(table)
        if name := self._options.format or (table and table.format):
            format: Format | None = _if_it_fits(format_named(name), path, named or _is_listed(path, table), named)
        else:
            format = _detected(path, fields, named or _is_listed(path, table), head)
        if format is None:
            return None
        source = Source(format.files(path), format, fields, settings, table, split)
        project = self._projects.project_of(path) if format.name.startswith("rasa") else None
        named_split = self._splits.split_of(source.location)
        if named_split is None and project and rasa_layout.is_test(path, project):
            named_split = "test"
        folder = self._splits.split_folder(source.location)
        return replace(source, named_split=named_split, split_folder=folder, rasa_project=project)

    def beside(self, source: Source) -> Iterator[Source]:
        """The sources in a source's home folder, and in the folders there that are named after splits."""
        for path in sorted(source.home.iterdir()):
            if path.name.startswith("."):
                continue
            if path.is_dir() and self._splits.split_of(path):
                yield from self.under(path).sources
            elif path.is_file() and (other := self.source_at(path, source.settings)):
                yield other

    def _fields(self, table: CorpusTable | None) -> Fields:
        given = {name: value for name, value in vars(self._options.fields).items() if value}
        return replace(table.fields if table else Fields(), **given)

    def _why_skipped(self, visited: Visit, homes: set[Path]) -> Skipped:
        path, settings, obstacle = visited
        is_folder = os.path.isdir(path)  # noqa: PTH112 - It never raises.
        if obstacle is Obstacle.EXCLUDED:
            return Skipped(path, Importance.NONE, "The settings list it under `exclude`.")
        if not is_folder and not _is_allowed(path, settings):
            return Skipped(path, Importance.NONE, "The settings name the corpus files, and this is not one of them.")
        if obstacle is Obstacle.UNREADABLE:
            cause = "You do not have permission to open it." if is_folder else "It is a link to a missing file."
            matters = is_folder or suffix_of(path) in (*DATA_SUFFIXES, ".yml", ".yaml", ".json")
            return Skipped(path, Importance.UNREADABLE if matters else Importance.NONE, cause)
        names_a_split = self._splits.split_of(path) is not None
        if obstacle is None:
            if self._options.format:
                return Skipped(path, Importance.NONE, f"It is not a {self._options.format} file.")
            if path.parent.name == "entities" and path.parent.with_name("intents").is_dir():  # A Dialogflow agent.
                return Skipped(path, Importance.NONE, "It lists the values of an entity, and holds no samples.")
            fields = self._fields(_table_for(path, settings)[0])
            return unrecognised(path, fields, names_a_split=names_a_split)
        cause = "`.gitignore` hides it." if obstacle is Obstacle.GIT_IGNORED else "It is a link to a folder."
        if not self._holds_data(path, settings):
            return Skipped(path, Importance.NONE, cause)
        # Ignored folders mostly hold what programs have made.
        is_part = obstacle is Obstacle.LINKED_FOLDER or (path.parent in homes and (names_a_split or not is_folder))
        importance = Importance.DATA if is_part else Importance.NOTE
        return Skipped(path, importance, f"{cause} To read it, give its path or name it in the settings.")

    def _holds_data(self, path: Path, settings: Settings) -> bool:
        inside = (Path(folder, name) for folder, _, names in os.walk(path) for name in names)
        for file in islice(inside, _MOST_PEEKED_FILES) if path.is_dir() else [path]:
            try:
                if file.is_file() and _is_allowed(file, settings) and self.source_at(file, settings):
                    return True
            except SlotwiseError:
                continue
        return False


def _catalogue_sources(name: str) -> list[Source]:
    """The sources for a name that is no path."""
    # Imported here because it may download, and most runs never need it.
    from slotwise.catalogue.listing import catalogue_names, fetched, look_up

    choice = look_up(name)
    if choice is None:
        path = Path(name)
        neighbours = [str(path.with_name(each.name)) for each in path.parent.glob("*")] if path.name else []
        hint = did_you_mean(name, neighbours + (catalogue_names() if name == path.name else []))
        raise SlotwiseError(f"{name}: no such file or folder.{hint}")
    sources: dict[Path, Source] = {}
    for file, path in zip(choice.files, fetched(choice), strict=True):
        if format := detect(path, Fields(), named=True):
            source = Source(
                format.files(path), format, forced_split=file.split, only_split=choice.split, from_catalogue=True
            )
            sources.setdefault(source.path, source)
    return list(sources.values())


def _detected(path: Path, fields: Fields, named: bool, head: str | None) -> Format | None:
    """A file with a merge conflict still has its format, so that the conflict is reported as that corpus's error."""
    if head is None and (named or any(suffix_of(path) in format.suffixes for format in all_formats().values())):
        head = read_head(path)
    return detect(path, fields, named=named, head=head and without_markers(head))


def _if_it_fits(format: Format, path: Path, is_listed: bool, named: bool) -> Format | None:
    """A format that is given for a whole folder applies to the files that are named like its own."""
    if not is_listed and suffix_of(path) not in format.suffixes:
        return None
    return format if named or suffix_of(path) or path in format.files(path) else None


def _nothing_in(folder: Path, skipped: list[Skipped]) -> SlotwiseError:
    settings = settings_for(folder)
    named = f" that {shown_path(settings.path)} names" if settings.path and settings.values.corpus else ""
    nearest = sorted(skipped, key=lambda each: -each.importance)[:_MOST_LISTED]
    lines = [f"{shown_path(folder)}: found no corpus files{named} in this folder.", *(f"  {each}" for each in nearest)]
    return SlotwiseError(*lines)


def _tracked_under(folder: Path) -> set[Path]:
    import subprocess

    listing = subprocess.run(["git", "-c", "core.fsmonitor=false", "ls-files", "-z"], cwd=folder, capture_output=True)
    if listing.returncode:
        raise SlotwiseError(f"{shown_path(folder)}: `--tracked` needs a Git repository, and this is not in one.")
    return {folder / os.fsdecode(name) for name in listing.stdout.split(b"\0") if name}


def _is_allowed(path: Path, settings: Settings) -> bool:
    return not settings.values.corpus or _table_for(path, settings)[0] is not None


def _table_for(path: Path, settings: Settings) -> tuple[CorpusTable | None, Split | None]:
    if settings.path and path.is_relative_to(settings.path.parent):
        relative = path.relative_to(settings.path.parent).as_posix()
        for table in settings.values.corpus:
            for globs, split in table.globs():
                if matcher(globs).match_file(relative):
                    return table, split
    return None, None


def _is_listed(path: Path, table: CorpusTable | None) -> bool:
    """Whether a glob names the file's kind, as `*.data` does and a bare folder does not."""
    globs = [glob for group, _ in table.globs() for glob in group] if table else []
    return any(glob.endswith(path.suffix or path.name) for glob in globs)
