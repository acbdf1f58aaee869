"""The one model that every format is read into."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any, Literal, NamedTuple, TypeAlias

ATTRIBUTES = ("role", "group", "value")
MAX_TEXT_LENGTH = 100_000

LabelKind: TypeAlias = Literal["slot", "intent"]
Split: TypeAlias = Literal["train", "dev", "test"]


class Slot(NamedTuple):
    """A labelled range of a sample's text, in code points. The end is exclusive."""

    label: str
    start: int
    end: int
    role: str | None = None
    group: str | None = None
    value: str | None = None

    @property
    def attributes(self) -> dict[str, str]:
        return {name: value for name, value in zip(ATTRIBUTES, self[3:], strict=True) if value is not None}


class Scope(NamedTuple):
    """When a sample applies. The same words may rightly have other labels in another scope."""

    language: str = ""  # In lower case and without a region: `de`. Empty if it is not known.
    dialogue_states: tuple[str, ...] = ()  # What must hold in the dialogue, such as Dialogflow's input contexts.


class Sample(NamedTuple):
    """A text with its intents and its slots, which are in order and never overlap."""

    text: str
    intents: tuple[str, ...] = ()
    slots: tuple[Slot, ...] = ()

    def slot_text(self, slot: Slot) -> str:
        return self.text[slot.start : slot.end]

    def with_slots(self, slots: Iterable[Slot]) -> "Sample":
        return self._replace(slots=tuple(sorted(slots, key=lambda slot: (slot.start, slot.end))))

    def relabelled(self, start: int, end: int, slots: Iterable[Slot] = ()) -> "Sample":
        """The sample with `slots` in place of all that overlaps the range."""
        kept = (slot for slot in self.slots if slot.end <= start or slot.start >= end)
        return self.with_slots([*kept, *slots])

    def renamed(self, kind: LabelKind, old: str, new: str) -> "Sample":
        if kind == "slot":
            return self.with_slots(slot._replace(label=new) if slot.label == old else slot for slot in self.slots)
        return self._replace(intents=tuple(dict.fromkeys(new if name == old else name for name in self.intents)))

    def with_text(self, start: int, end: int, text: str) -> "Sample":
        """The sample with a range of its text replaced. Slots keep what is left of their words."""

        def moved(edge: int) -> int:
            return edge if edge <= start else max(edge, end) - end + start + len(text)

        slots = tuple(slot._replace(start=moved(slot.start), end=moved(slot.end)) for slot in self.slots)
        return Sample(self.text[:start] + text + self.text[end:], self.intents, slots)

    def slots_are_flat(self) -> bool:
        """Whether the slots lie inside the text, in order, with no overlap."""
        edges = [0, *(edge for slot in self.slots for edge in (slot.start, slot.end)), len(self.text)]
        return all(before <= after for before, after in pairwise(edges))

    def to_json(self) -> dict[str, Any]:
        slots = [{"label": s.label, "start": s.start, "end": s.end, **s.attributes} for s in self.slots]
        return {"text": self.text, "intents": list(self.intents), "slots": slots}
