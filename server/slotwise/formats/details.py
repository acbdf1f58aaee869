"""A sample's id, metadata, context and calls as named fields: a record's keys, a table's columns or comments."""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

from slotwise.corpus.sample import Sample

# A field with this prefix is metadata, whatever the rest of its name. pandas flattens a `meta` object in this way.
META_PREFIX = "meta."

_GROUPS = ("meta", "metadata")
_ITEMS: dict[str, dict[str, type]] = {"context": {"role": str, "text": str}, "calls": {"name": str, "arguments": dict}}
_ID_NAMES = ("id", "ID", "Id")
_OWN_NAMES = frozenset({*_ID_NAMES, *_GROUPS, *_ITEMS})


def with_details(sample: Sample, fields: Mapping[str, Any]) -> Sample:
    """`id`, `context` and `calls` are those details if they have the right shape. All other fields are metadata."""
    details: dict[str, Any] = {}
    meta = dict(fields)
    for name in _special_names(tuple(fields)):
        value = fields[name]
        if name in _ID_NAMES and type(value) in (str, int) and "id" not in details:
            details["id"] = meta.pop(name)
        elif name in _ITEMS and (items := items_in(name, value)) is not None:
            details[name] = items
            del meta[name]
        elif name in _GROUPS and isinstance(value, dict) and (meta.keys() - {name}).isdisjoint(value):
            del meta[name]
            meta |= value
        elif name.startswith(META_PREFIX):
            meta[name.removeprefix(META_PREFIX)] = meta.pop(name)
    return Sample(sample.text, sample.intents, sample.slots, meta=meta or None, **details)


@lru_cache(maxsize=256)
def _special_names(names: tuple[str, ...]) -> list[str]:
    """Shorter names come first, so that `meta.id` does not take the place of `id` before that is read."""
    return sorted(filter(_is_special, names), key=len)


def _is_special(name: str) -> bool:
    return name in _OWN_NAMES or name.startswith(META_PREFIX)


def items_in(name: str, value: Any) -> list[Any] | None:
    """The turns of a `context`, or the `calls`, if the value is such a list. A cell or a comment holds it as JSON."""
    if isinstance(value, str) and value.startswith("[{"):
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        return None
    are_whole = all(isinstance(item.get(key), kind) for item in value for key, kind in _ITEMS[name].items())
    return value if are_whole else None


def detail_fields(sample: Sample, is_taken: Callable[[str], bool] = lambda _name: False) -> dict[str, Any]:
    """The fields that `with_details` reads. Metadata gets a prefix if its name `is_taken` by something else."""
    if not sample.has_details:
        return {}
    fields: dict[str, Any] = {"id": sample.id}
    for name, value in (sample.meta or {}).items():
        fields[META_PREFIX + name if _is_special(name) or is_taken(name) else name] = value
    fields |= {"context": sample.context or None, "calls": sample.calls or None}
    return {name: value for name, value in fields.items() if value not in (None, "")}


def as_text(value: Any) -> str:
    """A value for a cell or a comment, which hold only text."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
