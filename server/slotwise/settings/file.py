"""`slotwise.toml`, or `[tool.slotwise]` in `pyproject.toml`. Settings are data and run nothing."""

import re
import tomllib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct
from pathspec import GitIgnoreSpec

from slotwise.corpus.sample import LabelKind, Split
from slotwise.corpus.schema import Schema
from slotwise.errors import SlotwiseError
from slotwise.formats.base import Fields
from slotwise.formats.merge_conflict import read_without_conflict
from slotwise.formats.registry import format_named
from slotwise.lint.options import LintOptions
from slotwise.lint.rule import rules_named
from slotwise.model.options import ModelOptions
from slotwise.settings.toml_document import TomlDocument
from slotwise.settings.toml_faults import TomlFault, type_faults
from slotwise.settings.toml_places import Keys, toml_places
from slotwise.text.diff import edits_between
from slotwise.text.file import TextFile
from slotwise.text.ranges import TextEdit, shown_path

SETTINGS_NAMES = ("slotwise.toml", "pyproject.toml")
SCHEMA_LISTS: dict[LabelKind, str] = {"intent": "intents", "slot": "slots"}


class _Table(Struct, frozen=True, rename="kebab", forbid_unknown_fields=True):
    pass


class SchemaTable(_Table, frozen=True):
    """The labels that samples may use. A list that is left out allows anything."""

    intents: Annotated[frozenset[str] | None, Meta(description="The allowed intents.")] = None
    slots: Annotated[frozenset[str] | None, Meta(description="The allowed slot labels.")] = None
    slots_by_intent: Annotated[
        dict[str, frozenset[str]],
        Meta(description="For some intents, the only slot labels that they may use."),
    ] = {}


class CorpusTable(_Table, frozen=True):
    """Files that are checked against each other. Globs are relative to the settings file."""

    name: Annotated[str, Meta(description="What messages call the corpus.")] = ""
    include: Annotated[tuple[str, ...], Meta(description="Globs, files or folders.")] = ()
    split: Annotated[Split | None, Meta(description="The split of every file in `include`.")] = None
    train: Annotated[tuple[str, ...], Meta(description="Like `include`, for the training split.")] = ()
    dev: Annotated[tuple[str, ...], Meta(description="Like `include`, for the development split.")] = ()
    test: Annotated[tuple[str, ...], Meta(description="Like `include`, for the test split.")] = ()
    format: Annotated[str | None, Meta(description="The files' format, if it is not detected.")] = None
    fields: Fields = Fields()
    schema: SchemaTable | None = None

    def globs(self) -> list[tuple[tuple[str, ...], Split | None]]:
        return [(self.train, "train"), (self.dev, "dev"), (self.test, "test"), (self.include, self.split)]


class EditorTable(_Table, frozen=True):
    """How the language server behaves."""

    lint_on: Annotated[Literal["type", "save"], Meta(description="When findings are refreshed.")] = "type"
    max_diagnostics: Annotated[int, Meta(ge=1, description="The most findings to show for one file.")] = 1000


class CatalogueTable(_Table, frozen=True):
    """Where public corpora come from."""

    mirror: Annotated[str | None, Meta(description="An address or a folder to use in place of upstream.")] = None


class SettingsFile(_Table, frozen=True):
    """Settings for Slotwise."""

    exclude: Annotated[tuple[str, ...], Meta(description="Patterns to skip, as in `.gitignore`.")] = ()
    corpus: tuple[CorpusTable, ...] = ()
    schema: SchemaTable | None = None
    lint: LintOptions = msgspec.field(default_factory=LintOptions)
    model: ModelOptions = msgspec.field(default_factory=ModelOptions)
    editor: EditorTable = EditorTable()
    catalogue: CatalogueTable = CatalogueTable()


@dataclass(frozen=True)
class Settings:
    """Settings, and the file that they came from, if any."""

    path: Path | None = None
    values: SettingsFile = field(default_factory=SettingsFile, hash=False)

    def schema(
        self, corpus: CorpusTable | None, read: Callable[[Path], TextFile] = read_without_conflict
    ) -> Schema | None:
        table = (corpus and corpus.schema) or self.values.schema
        if table is None or self.path is None:
            return None
        keys = self.schema_keys(corpus)
        with suppress(SlotwiseError):  # A rename may have changed it since the settings were loaded.
            table = msgspec.convert(settings_document(read(self.path)).get(keys) or {}, SchemaTable)
        declare = partial(_declaration, self.path, keys, read)
        return Schema(self.path.name, table.intents, table.slots, table.slots_by_intent, declare=declare)

    def schema_keys(self, corpus: CorpusTable | None) -> Keys:
        """Where the schema of a corpus stands in the settings."""
        return ("corpus", self.values.corpus.index(corpus), "schema") if corpus and corpus.schema else ("schema",)


def settings_document(file: TextFile) -> TomlDocument:
    """A settings file, ready to be changed. Raises if it is not valid."""
    if _parsed(file) is None:
        raise SlotwiseError(f"{shown_path(file.path)}: this file no longer has settings for Slotwise.")
    return TomlDocument(file, _home(file.path))


def settings_for(folder: Path) -> Settings:
    """The settings nearest above a folder, or the defaults."""
    return next(filter(None, map(settings_in, (folder, *folder.parents))), Settings())


def settings_in(folder: Path) -> Settings | None:
    return next(filter(None, (_read(folder / name) for name in SETTINGS_NAMES)), None)


@lru_cache(4096)
def is_pattern(line: str) -> bool:
    try:
        GitIgnoreSpec.from_lines([line])
    except (ValueError, re.error):
        return False
    return True


def _declaration(
    path: Path, schema: Keys, read: Callable[[Path], TextFile], kind: LabelKind, name: str
) -> list[TextEdit]:
    keys = (*schema, SCHEMA_LISTS[kind])
    try:
        file = read(path)
        document = settings_document(file)
    except SlotwiseError:
        return []
    if document.get(keys) is not None:
        document.add_item(keys, name)
    return edits_between(file, document.file)


def _home(path: Path) -> Keys:
    return ("tool", "slotwise") if path.name == "pyproject.toml" else ()


def _read(path: Path) -> Settings | None:
    return _parsed(read_without_conflict(path)) if path.is_file() else None


def _parsed(file: TextFile) -> Settings | None:
    path, text, home = file.path, file.text, _home(file.path)
    if home and "slotwise" not in text:
        return None
    name = shown_path(path)
    try:
        table: Any = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        cause, _, place = str(error).partition(" (at ")
        line = int(found[0]) if (found := re.search(r"\d+", place)) else text.rstrip().count("\n") + 1
        raise SlotwiseError(f"{name}:{line}: This is not valid TOML: {cause[:1].lower()}{cause[1:]}.") from None
    for key in home:
        if not isinstance(table, dict) or (table := table.get(key)) is None:
            return None
    for keys, message in _faults(table):
        line = toml_places(file)[*home, *keys].name.start.line + 1
        raise SlotwiseError(f"{name}:{line}: {message}")
    return Settings(path, msgspec.convert(table, SettingsFile))


def _faults(table: Any) -> Iterator[TomlFault]:
    """Only the first is sure to mean something."""
    if not isinstance(table, dict):
        yield TomlFault((), "`tool.slotwise` must be a table.")
    if "tool" in table:
        yield TomlFault(("tool",), "Only `pyproject.toml` has `tool.slotwise` before its tables. Leave that out here.")
    yield from type_faults(table, SettingsFile)
    for keys, check, value in _checks(msgspec.convert(table, SettingsFile)):
        try:
            check(value)
        except SlotwiseError as error:
            yield TomlFault(keys, str(error))


def _checks(values: SettingsFile) -> Iterator[tuple[Keys, Callable[[str], object], str]]:
    """The strings that must be more than strings."""
    lists: list[tuple[Keys, Callable[[str], object], Sequence[str]]] = [
        (("exclude",), _require_pattern, values.exclude),
        (("lint", "select"), _require_rule, values.lint.select),
        (("lint", "ignore"), _require_rule, values.lint.ignore),
    ]
    for number, corpus in enumerate(values.corpus):
        for key in ("include", "train", "dev", "test"):
            lists.append((("corpus", number, key), _require_pattern, getattr(corpus, key)))
        if corpus.format:
            yield ("corpus", number, "format"), format_named, corpus.format
    yield from (((*keys, at), check, item) for keys, check, items in lists for at, item in enumerate(items))
    yield from ((("lint", "rules", name), _require_rule, name) for name in values.lint.rules)


def _require_rule(name: str) -> None:
    rules_named([name])


def _require_pattern(glob: str) -> None:
    if not is_pattern(glob):
        raise SlotwiseError(f"`{glob}` is not a pattern as in `.gitignore`, where `/` parts folders.")
