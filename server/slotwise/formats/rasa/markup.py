"""Rasa's inline entities, read as Rasa reads them: `to [Oslo](city)`, `to [Oslo]{"entity": "city"}`."""

import json
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from slotwise.corpus.sample import ATTRIBUTES, Sample, Slot
from slotwise.formats.rasa.yaml_text import Patch, patched

KEYS = ("entity", *ATTRIBUTES)
TRIMMED = " \r\n"  # From both ends of an example. Tabs and no-break spaces stay.

# The tail is optional so that a run of `[` with none is passed over once, not once for each bracket.
_ENTITY = re.compile(r"\[([^\]]++)(?:\](\([^:)]++(?::[^)]++)?\)|\{[^}]++\}|\[[^\]\n]*+\]))?")
_OBJECT = re.compile(r"\{[^}]++\}")
_MEMBER = re.compile(r'\s*"((?:[^"\\]|\\.)*+)"\s*:\s*("(?:[^"\\]|\\.)*+"|[^\s,}]++)')


class Tail(NamedTuple):
    """What follows `[text]`. Without a label or a fault, Rasa drops it and makes no entity."""

    written: str
    label: str | None = None
    attributes: tuple[str | None, ...] = ()
    label_at: tuple[int, int] = (0, 0)
    further: tuple["FurtherLabel", ...] = ()
    fault: str | None = None  # Why Rasa would refuse the file.

    @property
    def unknown_keys(self) -> list[str]:
        """Rasa drops them."""
        return [key for key in members(self.written) if key not in KEYS] if self.written[0] != "(" else []


class FurtherLabel(NamedTuple):
    """An object after the first in a tail that is a list."""

    tail: Tail  # The object, read as if it stood alone.
    after: int  # Where the object before it ends.
    start: int


class Mark(NamedTuple):
    """One `[text]tail` in an example."""

    start: int
    text: str
    tail: Tail

    @property
    def tail_start(self) -> int:
        return self.start + len(self.text) + 2

    @property
    def end(self) -> int:
        return self.tail_start + len(self.tail.written)


class MarkedText(NamedTuple):
    text: str
    slots: tuple[Slot, ...] = ()
    marks: Sequence[Mark] = ()

    @property
    def labelled(self) -> list[Mark]:
        """The mark of each slot."""
        return [mark for mark in self.marks if mark.tail.label is not None]

    def offset(self, at: int) -> int:
        """Where a character of the text stands in the example."""
        for mark in self.marks:
            if at < mark.start:
                break
            if at < mark.start + len(mark.text):
                return at + 1
            at += len(mark.tail.written) + 2
        return at


def read_markup(example: str) -> MarkedText:
    if "[" not in example:
        return MarkedText(example)
    text, slots, marks, done = "", [], [], 0
    for match in _ENTITY.finditer(example):
        words, written = match.groups()
        if written:
            tail, (start, end) = read_tail(written), match.span()
            text += example[done:start]
            if tail.label is not None:
                slots.append(Slot(tail.label, len(text), len(text) + len(words), *tail.attributes))
            marks.append(Mark(start, words, tail))
            text += words
            done = end
    return MarkedText(text + example[done:], tuple(slots), marks)


@lru_cache(maxsize=4096)
def read_tail(written: str) -> Tail:
    if written[0] == "(":
        label, _, value = written[1:-1].partition(":")
        return Tail(written, label, (None, None, value or None), (1, 1 + len(label)))
    objects = list(_OBJECT.finditer(written))
    if not objects:
        return Tail(written)
    if fault := next(filter(None, (_fault_in(match[0]) for match in objects)), None):
        return Tail(written, fault=fault)
    first = json.loads(objects[0][0])
    attributes = tuple(str(first[name]) if name in first else None for name in ATTRIBUTES)
    start, end = members(written)["entity"].span(2) if "entity" in members(written) else (0, 2)
    further = tuple(
        FurtherLabel(read_tail(found[0]), before.end(), found.start()) for before, found in pairwise(objects)
    )
    return Tail(written, first["entity"], attributes, (start + 1, end - 1), further)


def further_label_patches(example: str, names: Mapping[str, str]) -> list[Patch]:
    """Rename the labels after each entity's first. One that a merge makes a repeat is removed."""
    patches = []
    for mark in read_markup(example).labelled:
        seen: set[object] = set()
        for tail, after, start in [FurtherLabel(mark.tail, 0, 0), *mark.tail.further]:
            label = names.get(tail.label or "", tail.label)
            at = mark.tail_start + start
            if (label, tail.attributes) in seen and label in names.values():
                patches.append(Patch(mark.tail_start + after, at + len(tail.written), ""))
            elif seen and label and label != tail.label:
                patches.append(Patch(at + tail.label_at[0], at + tail.label_at[1], _json_string(label)[1:-1]))
            seen.add((label, tail.attributes))
    return patches


def members(written: str) -> dict[str, re.Match[str]]:
    """Where the members of a tail's first JSON object stand. Group 1 is the key and group 2 the value."""
    return {match[1]: match for match in _MEMBER.finditer(written, 0, written.index("}"))}


def print_markup(text: str, slots: Sequence[Slot], models: Sequence[Tail | None] = ()) -> str:
    """An example. Each slot takes the style of its model, if it has one."""
    parts, done = [], 0
    for number, slot in enumerate(slots):
        tail = print_tail(slot, models[number] if models else None)
        parts.append(f"{text[done : slot.start]}[{text[slot.start : slot.end]}]{tail}")
        done = slot.end
    return "".join(parts) + text[done:]


def print_tail(slot: Slot, model: Tail | None = None) -> str:
    if model and model.written[0] != "(":
        return _with_members(model, slot)
    short = f"({slot.label})" if slot.value is None else f"({slot.label}:{slot.value})"
    # Rasa still reads `(label:value)`, but no longer writes it.
    keeps_short = slot.value is None or (model is not None and slot.value)
    if keeps_short and slot.role is None and slot.group is None and _fits_short(slot):
        return short
    pairs = {"entity": slot.label, **slot.attributes}
    return "{" + ", ".join(f'"{name}": {_json_string(value)}' for name, value in pairs.items()) + "}"


def _fits_short(slot: Slot) -> bool:
    return not re.search(r"[:()\[]|^[\s\"']|[\s\"']$|^$", slot.label) and not re.search(r"[()]", slot.value or "")


def _with_members(model: Tail, slot: Slot) -> str:
    """The model's JSON with only those members changed that differ."""
    written = model.written
    old, new = (model.label, *model.attributes), (slot.label, slot.role, slot.group, slot.value)
    for name, before, after in zip(KEYS, old, new, strict=True):
        if before == after:
            continue
        found = members(written)
        if name not in found:
            end, space = written.index("}"), " " * (": " in written)
            member = "" if after is None else f',{space}"{name}":{space}{_json_string(after)}'
            written = written[:end] + member + written[end:]
        elif after is not None:
            written = written[: found[name].start(2)] + _json_string(after) + written[found[name].end(2) :]
        else:
            head, rest = written[: found[name].start()], written[found[name].end() :]
            written = head[:-1] + rest if head.endswith(",") else head + rest.lstrip().removeprefix(",").lstrip()
    return written


def _json_string(text: str) -> str:
    # Rasa ends an object at the first `}`, even inside a string.
    return json.dumps(text, ensure_ascii=False).replace("}", "\\u007d")


def _fault_in(written: str) -> str | None:
    try:
        found = json.loads(written)
    except (ValueError, RecursionError) as error:
        return f"This entity is not valid JSON: {getattr(error, 'msg', 'too large').removesuffix(' at').lower()}."
    if "entity" not in found:
        return 'This entity has no `"entity"`, which Rasa requires.'
    for name in KEYS:
        if type(found.get(name, "")) not in ((str, int, float) if name == "value" else (str,)):
            return f'Rasa requires a string for `"{name}"`.'
    return None if found["entity"] else 'The `"entity"` is empty.'


def markup_patches(example: str, new: Sample) -> list[Patch] | None:
    """What makes an example hold another text and slots. `None` if Rasa's markup cannot hold them."""
    old = read_markup(example)
    if old.text == new.text:
        patches = _merged(_slot_patches(old, new))
    else:
        by_label = {mark.tail.label: mark.tail for mark in old.labelled}
        own = [mark.tail for mark in old.labelled]
        same_labels = [slot.label for slot in old.slots] == [slot.label for slot in new.slots]
        models = own if same_labels else [by_label.get(slot.label) for slot in new.slots]
        patches = [Patch(0, len(example), print_markup(new.text, new.slots, models))]
    return patches if reads_as(patched(example, patches), new) else None


def reads_as(example: str, sample: Sample) -> bool:
    markup = read_markup(example.strip(TRIMMED))
    return (markup.text, markup.slots) == (sample.text, sample.slots)


def _slot_patches(old: MarkedText, new: Sample) -> list[Patch]:
    patches: list[Patch] = []
    remaining = {(slot.start, slot.end): slot for slot in new.slots}
    for slot, mark in zip(old.slots, old.labelled, strict=True):
        kept = remaining.pop((slot.start, slot.end), None)
        if kept is None:
            patches += Patch(mark.start, mark.start + 1, ""), Patch(mark.tail_start - 1, mark.end, "")
        elif kept != slot:
            patches.append(Patch(mark.tail_start, mark.end, print_tail(kept, mark.tail)))
    for slot in remaining.values():
        start, end = old.offset(slot.start), old.offset(slot.end - 1) + 1
        patches += Patch(start, start, "["), Patch(end, end, "]" + _tail_for(slot, old))
    return sorted(patches, key=lambda patch: (patch.start, patch.end))


def _tail_for(slot: Slot, old: MarkedText) -> str:
    """A slot whose edge moved is written as it was before."""
    overlapping: list[Tail] = [
        mark.tail
        for before, mark in zip(old.slots, old.labelled, strict=True)
        if before.start < slot.end and slot.start < before.end
    ]
    model = next((tail for tail in overlapping if tail.label == slot.label), overlapping[0] if overlapping else None)
    return print_tail(slot, model)


def _merged(patches: list[Patch]) -> list[Patch]:
    merged: list[Patch] = []
    for patch in patches:
        if merged and merged[-1].end == patch.start:
            merged[-1] = Patch(merged[-1].start, patch.end, merged[-1].text + patch.text)
        else:
            merged.append(patch)
    return merged
