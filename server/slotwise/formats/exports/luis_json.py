"""The nested labels in the JSON of LUIS. Slots are flat, so only the innermost are kept."""

from collections.abc import Iterator
from typing import Any

from slotwise.formats.records.shape import Record
from slotwise.formats.records.span_keys import keys_of


def without_outer_labels(record: Record) -> tuple[Record, int]:
    """The record, and how many labels were taken out of it. Any other tool's record stays as it is."""
    key = "entityLabels" if "entityLabels" in record else "entities"
    if not isinstance(record.get(key), list):
        return record, 0
    spans = list(_parents_first(record[key]))
    places = list(filter(None, map(_place, spans)))
    if not spans or len(places) < len(spans):
        return record, 0

    def is_outer(number: int) -> bool:
        start, end = places[number]
        inside = (at for at, (first, last) in enumerate(places) if start <= first and last <= end)
        # Of two labels on the same words, the later is the child.
        return any(at > number or places[at] != places[number] for at in inside)

    inner = [span | {"children": None} for number, span in enumerate(spans) if not is_outer(number)]
    return {**record, key: inner}, len(spans) - len(inner)


def _parents_first(spans: list[Any]) -> Iterator[Any]:
    waiting = spans[::-1]
    while waiting:
        yield (span := waiting.pop())
        if isinstance(span, dict) and isinstance(span.get("children"), list):
            waiting += span["children"][::-1]


def _place(span: Any) -> tuple[int, int] | None:
    keys = keys_of(span)
    if keys is None or keys.end_is != "last" or keys.end is None:
        return None
    start, end = span[keys.start], span[keys.end]
    return (start, end) if type(start) is int and type(end) is int else None
