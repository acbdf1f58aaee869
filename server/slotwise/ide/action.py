"""Something that the user can choose to do."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from slotwise.ide.proposal import Proposal
from slotwise.lint.finding import Finding
from slotwise.text.ranges import Range

ActionKind: TypeAlias = Literal["fix", "fix all", "label", "grow", "shrink", "suggestion", "similar"]
# A change that takes a while to work out. It comes in parts, between which the work can be paused or dropped.
Deferred: TypeAlias = Callable[[], Iterable[Proposal]]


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
    effect: Proposal | Deferred | AcceptFinding | PickLabel | ShowQuery
    finding: Finding | None = None
    preferred: bool = False

    @property
    def changes_text(self) -> bool:
        return not isinstance(self.effect, AcceptFinding | PickLabel | ShowQuery)

    @property
    def is_wide(self) -> bool:
        """Whether it may change other files than its sample's."""
        return callable(self.effect) and self.kind in ("fix", "label")

    def proposals(self) -> Iterable[Proposal]:
        if isinstance(self.effect, Proposal):
            return [self.effect]
        return self.effect() if callable(self.effect) else []
