"""A record's intents: a name, names joined by `#`, a number, a list, or spaCy's scores by name."""

import math
from collections.abc import Sequence
from typing import Any

from slotwise.formats.base import CannotEditError
from slotwise.formats.joined_intents import intent_offsets, rejoined, split_intents
from slotwise.formats.records.parts import Locate, UnreadableError, Updates
from slotwise.formats.records.shape import Record, Shape
from slotwise.formats.records.unread import flag_of
from slotwise.text.ranges import Range


def read_intents(record: Record, shape: Shape) -> tuple[str, ...]:
    if shape.intent is None or (value := record[shape.intent]) is None:
        return ()
    if isinstance(value, str):
        return split_intents(_scoped(record, shape, value) if shape.scope else value)
    if isinstance(value, dict):
        if isinstance(value.get("name"), str):
            return split_intents(value["name"])
        if all(isinstance(score, int | float) for score in value.values()):
            return tuple(name for name, score in value.items() if score >= 0.5 and name)
    if isinstance(value, float) and math.isnan(value):  # How pandas writes an empty cell.
        return ()
    names = [_whole(name) for name in (value if isinstance(value, list) else [value])]
    if len(names) > 2 and all(name in (0, 1) for name in names):
        message = f"`{shape.intent}` has a 0 or 1 for each intent, but no names. Replace it by a list of the names."
        raise UnreadableError(message, shape.intent)
    if not set(map(type, names)) <= {str, int} or "" in names:
        raise UnreadableError(f"`{shape.intent}` must be a name or a list of names.", shape.intent)
    return tuple(map(str, names))


def _whole(name: object) -> object:
    """A column of numbers with an empty cell has 3.0 for 3."""
    return int(name) if isinstance(name, float) and name.is_integer() else name


def flagged_intents(record: Record, keys: Sequence[str]) -> tuple[str, ...]:
    """From fields that are named after an intent."""
    flags = {key: flag_of(record.get(key)) for key in keys}
    for key, flag in flags.items():
        if flag is None:
            raise UnreadableError(f"`{key}` names an intent, so it must be 0 or 1.", key)
    return tuple(key for key, flag in flags.items() if flag)


def flag_updates(record: Record, keys: Sequence[str], intents: tuple[str, ...]) -> Updates:
    if intents != tuple(key for key in keys if key in intents):
        raise CannotEditError("each intent is a column of 0 and 1 here, so add, rename or move the column by hand")
    changed = (key for key in keys if flag_of(record.get(key)) != (key in intents))
    return {key: _flag_like(record.get(key), key in intents) for key in changed}


def _flag_like(model: object, flag: bool) -> object:
    if isinstance(model, str):
        return str(flag) if model.strip().isalpha() else str(int(flag))
    return type(model)(flag) if isinstance(model, int | float) else int(flag)


def _scoped(record: Record, shape: Shape, action: str) -> str:
    return "_".join(filter(None, (str(record[shape.scope or ""] or "").strip(), action.strip())))


def intent_places(record: Record, shape: Shape, intents: tuple[str, ...], locate: Locate) -> list[Range]:
    if not intents or (key := shape.intent) is None:
        return []
    value = record[key]
    if isinstance(value, list):
        return [locate((key, at), (0, len(name))) for at, name in enumerate(intents)]
    if shape.scope:
        parts = [locate((name,), (0, len(str(record[name])))) for name in (shape.scope, key)]
        return [Range(parts[0].path, min(parts).start, max(parts).end)] * len(intents)
    if isinstance(value, str):
        return [locate((key,), part) for part in intent_offsets(value)]
    return [locate((key,))] * len(intents)


def intent_updates(record: Record, shape: Shape, intents: tuple[str, ...], usual_key: str) -> Updates:
    key = shape.intent or usual_key
    value = record.get(key)
    if shape.scope:
        name, scope = rejoined("", intents), str(record[shape.scope]).strip()
        if not name.startswith(scope + "_") or not scope:
            scope = name.partition("_")[0]
        action = name[len(scope) + 1 :]
        return {shape.scope: scope, key: action} if scope and action else {shape.scope: "", key: name}
    if isinstance(value, dict):
        named = isinstance(value.get("name"), str)
        return {key: value | {"name": rejoined(value["name"], intents)} if named else _rescored(value, intents)}
    if isinstance(value, list) or (value is None and key == "intents"):
        return {key: [_number_like(value[0] if value else "", name) for name in intents]}
    return {key: _number_like(value, rejoined(value if isinstance(value, str) else "", intents))}


def _number_like(model: object, name: str) -> str | int:
    return (
        int(name)
        if type(model) in (int, float) and name.isascii() and name.isdigit() and name == str(int(name[:18]))
        else name
    )


def _rescored(scores: dict[str, Any], intents: tuple[str, ...]) -> dict[str, Any]:
    """A name that is new takes the place of one that goes; names that are there already swap their scores."""
    kind = type(next(iter(scores.values()), 1.0))
    fresh = iter([name for name in intents if name not in scores])
    result = {}
    for name, score in scores.items():
        if (score >= 0.5) == (name in intents):
            result[name] = score
        elif score >= 0.5 and (successor := next(fresh, None)):
            result[successor] = score
        else:
            result[name] = kind(name in intents)
    result.update(dict.fromkeys(fresh, kind(True)))
    if tuple(name for name, score in result.items() if score >= 0.5) != intents:
        raise CannotEditError("this record has a score for each intent, so the order of the intents cannot change")
    return result
