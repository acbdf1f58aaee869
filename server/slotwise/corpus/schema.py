"""The labels that a corpus may use."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Schema:
    """`None` allows anything. `origin` names the file that says so, for messages."""

    origin: str
    intents: frozenset[str] | None = None
    slots: frozenset[str] | None = None
    slots_by_intent: Mapping[str, frozenset[str]] = field(default_factory=dict)
    # Whether listing `faq` allows `faq/hours`, as with Rasa's retrieval intents.
    allows_subintents: bool = False
