"""The one model that every format is read into."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any, Literal, NamedTuple, TypeAlias, TypedDict, final

from msgspec import Struct, structs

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
        attributes = {"role": self.role, "group": self.group, "value": self.value}
        return {name: value for name, value in attributes.items() if value is not None}

    @property
    def bare(self) -> "Slot":
        """Without its attributes."""
        return Slot(self.label, self.start, self.end)


class Scope(NamedTuple):
    """When a sample applies. The same words may rightly have other labels in another scope."""

    language: str = ""  # In lower case and without a region: `de`. Empty if it is not known.
    dialogue_states: tuple[str, ...] = ()  # What must hold in the dialogue, such as Dialogflow's input contexts.


class Turn(TypedDict):
    """An earlier message of a conversation."""

    role: str
    text: str


class Call(TypedDict):
    """A tool that the assistant calls."""

    name: str
    arguments: dict[str, Any]


@final
class Sample(Struct, frozen=True, eq=False, gc=False, omit_defaults=True):
    """A text with its intents and its slots, which are in order and never overlap.

    The other fields are its *details*. Samples are equal if their text and annotation are, whatever their details.
    """

    text: str
    intents: tuple[str, ...] = ()
    slots: tuple[Slot, ...] = ()
    id: str | int | None = None
    meta: dict[str, Any] | None = None  # The other fields of its record, as JSON values.
    context: Sequence[Turn] = ()
    calls: Sequence[Call] = ()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Sample):
            return NotImplemented
        return self.text == other.text and self.intents == other.intents and self.slots == other.slots

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash((self.text, self.intents, self.slots))

    @property
    def has_details(self) -> bool:
        return self.id is not None or bool(self.meta or self.context or self.calls)

    @property
    def details(self) -> dict[str, Any]:
        """Those that it has, by the names of their fields."""
        details = {
            "id": self.id,
            "meta": self.meta or None,
            "context": self.context or None,
            "calls": self.calls or None,
        }
        return {name: value for name, value in details.items() if value is not None}

    def replace(self, **fields: Any) -> "Sample":
        return structs.replace(self, **fields)

    def slot_text(self, slot: Slot) -> str:
        return self.text[slot.start : slot.end]

    def with_slots(self, slots: Iterable[Slot]) -> "Sample":
        return self.replace(slots=tuple(sorted(slots, key=lambda slot: (slot.start, slot.end))))

    def relabelled(self, start: int, end: int, slots: Iterable[Slot] = ()) -> "Sample":
        """The sample with `slots` in place of all that overlaps the range."""
        kept = (slot for slot in self.slots if slot.end <= start or slot.start >= end)
        return self.with_slots([*kept, *slots])

    def renamed(self, kind: LabelKind, old: str, new: str) -> "Sample":
        if kind == "slot":
            return self.with_slots(slot._replace(label=new) if slot.label == old else slot for slot in self.slots)
        return self.replace(intents=tuple(dict.fromkeys(new if name == old else name for name in self.intents)))

    def with_text(self, start: int, end: int, text: str) -> "Sample":
        """The sample with a range of its text replaced. Slots keep what is left of their words."""

        def moved(edge: int) -> int:
            return edge if edge <= start else max(edge, end) - end + start + len(text)

        slots = tuple(slot._replace(start=moved(slot.start), end=moved(slot.end)) for slot in self.slots)
        return self.replace(text=self.text[:start] + text + self.text[end:], slots=slots)

    def slots_are_flat(self) -> bool:
        """Whether the slots lie inside the text, in order, with no overlap."""
        edges = [0, *(edge for slot in self.slots for edge in (slot.start, slot.end)), len(self.text)]
        return all(before <= after for before, after in pairwise(edges))

    def to_json(self) -> dict[str, Any]:
        slots = [{"label": s.label, "start": s.start, "end": s.end, **s.attributes} for s in self.slots]
        return {"text": self.text, "intents": list(self.intents), "slots": slots, **self.details}
