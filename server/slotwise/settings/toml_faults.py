"""Say where a TOML file departs from the type that it should hold, and why."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec
from msgspec import inspect

from slotwise.settings.toml_places import Keys
from slotwise.text.wording import did_you_mean, shortened

_TABLES = (inspect.StructType, inspect.DataclassType)
_BOUNDS = {"ge": "at least", "gt": "above", "le": "at most", "lt": "below"}
_NOUNS = {inspect.BoolType: "`true` or `false`", inspect.IntType: "a whole number", inspect.FloatType: "a number"}


class TomlFault(NamedTuple):
    keys: Keys
    message: str


def type_faults(table: object, wanted: type) -> Iterator[TomlFault]:
    """Every field of `wanted` must have a default, so that each value can be judged alone."""
    root = inspect.type_info(wanted)

    def faults(value: Any, kind: inspect.Type, keys: Keys) -> Iterator[TomlFault]:
        kind = _bare(kind)
        if isinstance(value, dict) and isinstance(kind, _TABLES):
            fields = {field.encode_name: field.type for field in kind.fields}
            for key, inner in value.items():
                if key in fields:
                    yield from faults(inner, fields[key], (*keys, key))
                else:
                    yield TomlFault((*keys, key), f"Unknown key `{_dotted((*keys, key))}`.{_hint(key, fields, root)}")
        elif isinstance(value, dict) and isinstance(kind, inspect.DictType):
            for key, inner in value.items():
                yield from faults(inner, kind.value_type, (*keys, key))
        elif isinstance(value, list) and isinstance(kind, inspect.CollectionType):
            for number, inner in enumerate(value):
                yield from faults(inner, kind.item_type, (*keys, number))
        elif not _fits(value, keys, wanted):
            yield TomlFault(keys, _mismatch(value, kind, keys))

    return faults(table, root, ())


def _fits(value: object, keys: Keys, wanted: type) -> bool:
    for key in reversed(keys):
        value = [value] if isinstance(key, int) else {key: value}
    try:
        msgspec.convert(value, wanted)
    except msgspec.ValidationError:
        return False
    return True


def _bare(kind: inspect.Type) -> inspect.Type:
    """Without its description, and without `None`, which TOML cannot write."""
    if isinstance(kind, inspect.UnionType):
        return _bare(next(each for each in kind.types if not isinstance(each, inspect.NoneType)))
    return _bare(kind.type) if isinstance(kind, inspect.Metadata) else kind


def _hint(key: str, fields: dict[str, inspect.Type], root: inspect.Type) -> str:
    if hint := did_you_mean(key, fields, 80):
        return hint
    if home := next((keys[:-1] for keys in _all_keys(root, ()) if keys[-1] == key), None):
        return f" It belongs in `{_dotted(home)}`."
    if key in (keys[0] for keys in _all_keys(root, ())):
        return " It belongs at the top, above any table."
    return did_you_mean(key, fields) or f" The keys here are {', '.join(fields)}."


def _all_keys(kind: inspect.Type, keys: Keys) -> Iterator[Keys]:
    kind = _bare(kind)
    if isinstance(kind, _TABLES):
        yield from ((*keys, field.encode_name) for field in kind.fields)
        for field in kind.fields:
            yield from _all_keys(field.type, (*keys, field.encode_name))
    elif isinstance(kind, inspect.DictType):
        yield from _all_keys(kind.value_type, (*keys, "NAME"))
    elif isinstance(kind, inspect.CollectionType):
        yield from _all_keys(kind.item_type, keys)


def _mismatch(value: object, kind: inspect.Type, keys: Keys) -> str:
    name = f"`{_dotted(keys)}`"
    if isinstance(kind, inspect.CollectionType) and isinstance(_bare(kind.item_type), _TABLES):
        return f"{name} is a list of tables. Start each with a heading in double brackets, `[[ ]]`."
    written = (
        "a table"
        if isinstance(value, dict)
        else f"`{shortened(json.dumps(value, ensure_ascii=False, default=str), 40)}`"
    )
    hint = did_you_mean(str(value), map(str, kind.values)) if isinstance(kind, inspect.LiteralType) else ""
    subject = f"Each item of {name}" if keys and isinstance(keys[-1], int) else name
    return f"{subject} must be {_described(kind)}, not {written}.{hint}"


def _described(kind: inspect.Type) -> str:
    if isinstance(kind, inspect.LiteralType):
        return f"one of {', '.join(map(json.dumps, kind.values))}"
    if isinstance(kind, inspect.StrType):
        return "a string" + " that is not empty" * bool(kind.min_length)
    if isinstance(kind, inspect.CollectionType):
        return "a list in `[ ]`"
    bounds = [f"{words} {limit}" for name, words in _BOUNDS.items() if (limit := getattr(kind, name, None)) is not None]
    return " that is ".join(filter(None, [_NOUNS.get(type(kind), "a table"), " and ".join(bounds)]))


def _dotted(keys: Keys) -> str:
    return ".".join(key for key in keys if isinstance(key, str))
