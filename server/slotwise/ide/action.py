"""Something that the user can choose to do."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from slotwise.lint.finding import Finding
from slotwise.text.ranges import Range, TextEdit

ActionKind: TypeAlias = Literal["fix", "fix all", "label", "grow", "shrink", "suggestion", "similar"]
# Edits that take a while to work out. They come in batches, between which the work can be paused or dropped.
Deferred: TypeAlias = Callable[[], Iterable[Sequence[TextEdit]]]


class AcceptFinding(NamedTuple):
    where: Range
    rule: str


class PickLabel(NamedTuple):
    selection: Range


class ShowQuery(NamedTuple):
    query: str


@dataclass(frozen=True)
class Action:
    title: str
    kind: ActionKind
    effect: list[TextEdit] | Deferred | AcceptFinding | PickLabel | ShowQuery
    finding: Finding | None = None
    preferred: bool = False
