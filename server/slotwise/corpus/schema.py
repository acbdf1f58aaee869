"""The labels that a corpus may use."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from slotwise.corpus.sample import LabelKind
from slotwise.text.ranges import TextEdit


@dataclass(frozen=True)
class Schema:
    """`None` allows anything. `origin` names the file that says so, for messages."""

    origin: str
    intents: frozenset[str] | None = None
    slots: frozenset[str] | None = None
    slots_by_intent: Mapping[str, frozenset[str]] = field(default_factory=dict)
    # Whether listing `faq` allows `faq/hours`, as with Rasa's retrieval intents.
    allows_subintents: bool = False
    # The edits that add a name to the schema's file as that is now. There are none if it cannot be edited.
    declare: Callable[[LabelKind, str], Sequence[TextEdit]] = field(default=lambda _kind, _name: (), compare=False)

    def names(self, kind: LabelKind) -> frozenset[str] | None:
        return self.slots if kind == "slot" else self.intents

    def allows(self, kind: LabelKind, name: str) -> bool:
        names = self.names(kind)
        family = name.partition("/")[0] if kind == "intent" and self.allows_subintents else name
        return names is None or name in names or family in names
