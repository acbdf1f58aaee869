"""Follow a rename in the settings: in each schema, and in each rule's `allow`."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from slotwise.changing.mentions.search import MentionSearch, Usage, names_in
from slotwise.changing.renaming import Rename
from slotwise.corpus.sample import LabelKind
from slotwise.loading.source import Source
from slotwise.settings.file import SCHEMA_LISTS, settings_document
from slotwise.settings.toml_document import TomlDocument
from slotwise.settings.toml_places import Keys
from slotwise.text.diff import edits_between


def follow_in_settings(search: MentionSearch) -> None:
    for path in dict.fromkeys(source.settings.path for source in search.renamed_sources):
        if path:
            file = search.read(path)
            document = settings_document(file)
            _follow(search, path, document)
            search.edits += edits_between(file, document.file)


def _follow(search: MentionSearch, path: Path, document: TomlDocument) -> None:
    change = search.change

    def usage(schema: Keys | None = None) -> Usage:
        return search.usage(
            path.parent, lambda source: source.settings.path == path and schema in (None, _schema_keys(source))
        )

    for schema in dict.fromkeys(_schema_keys(each) for each in search.renamed_sources if each.settings.path == path):
        if not document.get(schema):
            continue
        its_usage, by_intent = usage(schema), (*schema, "slots-by-intent")
        left = its_usage.names_left(change.kind)
        lists = [(*by_intent, intent) for intent in document.get(by_intent) or () if change.kind == "slot"]
        for keys in [(*schema, SCHEMA_LISTS[change.kind]), *lists]:
            for old, new in _listed(document, keys, change):
                _follow_in_list(document, keys, old, new, keep=old in left)
        if change.kind == "intent" and document.get(by_intent):
            _follow_in_keys(document, by_intent, change, its_usage)

    kinds: tuple[LabelKind, ...] = ("slot", "intent")  # `allow` does not say which a name is.
    for rule in document.get(("lint", "rules")) or ():
        keys = ("lint", "rules", rule, "allow")
        for old, new in _listed(document, keys, change):
            _follow_in_list(document, keys, old, new, keep=any(old in usage().names_left(kind) for kind in kinds))


def _schema_keys(source: Source) -> Keys:
    return source.settings.schema_keys(source.table)


def _listed(document: TomlDocument, keys: Keys, change: Rename) -> Iterator[tuple[str, str]]:
    return ((old, new) for old, new in change.names.items() if old in (document.get(keys) or ()))


def _follow_in_list(document: TomlDocument, keys: Keys, old: str, new: str, *, keep: bool) -> None:
    if keep:
        document.add_item(keys, new)
    else:
        document.rename_item(keys, old, new)


def _follow_in_keys(document: TomlDocument, table: Keys, change: Rename, usage: Usage) -> None:
    """After a merge, the intent may use the slots that either of the two could."""
    left = usage.names_left("intent")
    for old, new in change.names.items():
        old_keys, new_keys = (*table, old), (*table, new)
        slots = document.get(old_keys)
        if document.get(new_keys) is not None:
            used = (names_in(sample, "slot") for sample in usage.samples(renamed=True) if old in sample.intents)
            for slot in dict.fromkeys(chain.from_iterable(used) if slots is None else slots):
                document.add_item(new_keys, slot)
        elif slots is not None and new not in left:
            (document.copy_key if old in left else document.rename_key)(old_keys, new)
        if old not in left and document.get(old_keys) is not None:
            document.remove_key(old_keys)
