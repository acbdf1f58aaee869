"""A parsed query as plain data, and the ways to walk it."""

import fnmatch
import glob
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Generic, TypeAlias, TypeVar

from slotwise.corpus.tokens import fold

_Leaf = TypeVar("_Leaf", covariant=True)


@dataclass(frozen=True)
class Leaf(Generic[_Leaf]):
    value: _Leaf


@dataclass(frozen=True)
class Not(Generic[_Leaf]):
    operand: "Boolean[_Leaf]"


@dataclass(frozen=True)
class And(Generic[_Leaf]):
    operands: "tuple[Boolean[_Leaf], ...]"


@dataclass(frozen=True)
class Or(Generic[_Leaf]):
    operands: "tuple[Boolean[_Leaf], ...]"


Boolean: TypeAlias = Leaf[_Leaf] | Not[_Leaf] | And[_Leaf] | Or[_Leaf]


@dataclass(frozen=True)
class NamePattern:
    """A label or an intent. `parts` is the folded name, cut at each `*`."""

    text: str
    parts: tuple[str, ...]
    columns: tuple[int, int]

    def matches(self, name: str) -> bool:
        if len(self.parts) == 1:
            return fold(name) == self.parts[0]
        return fnmatch.fnmatchcase(fold(name), "*".join(map(glob.escape, self.parts)))


@dataclass(frozen=True)
class Word:
    token: str
    similar: bool = False


@dataclass(frozen=True)
class Regex:
    source: str
    columns: tuple[int, int]


@dataclass(frozen=True)
class SlotPattern:
    label: NamePattern
    value: "Boolean[Phrase | Regex]"
    attributes: tuple[tuple[str, NamePattern], ...] = ()

    @property
    def takes_any_value(self) -> bool:
        return self.value == Leaf(ANYTHING) and not self.attributes


Run: TypeAlias = tuple[Word | SlotPattern, ...]


@dataclass(frozen=True)
class Phrase:
    """Runs of neighbouring words and slots, with a `*` between each two.

    A phrase must cover its whole sample or value, so one that may stand anywhere begins and ends
    with an empty run.
    """

    runs: tuple[Run, ...]


Pattern: TypeAlias = Phrase | SlotPattern | Regex
ANYTHING = Phrase(((), ()))


@dataclass(frozen=True)
class Count:
    pattern: Pattern
    operator: str
    number: int


@dataclass(frozen=True)
class Sort:
    key: NamePattern
    descending: bool | None  # `None` leaves it to the key.


@dataclass(frozen=True)
class Remark:
    """Something about a query that is worth saying, and the columns that it is about."""

    message: str
    columns: tuple[int, int]


@dataclass(frozen=True)
class Query:
    source: str
    match: Boolean[Pattern | Count]
    intents: Boolean[NamePattern] | None = None
    sort: Sort | None = None
    limit: int | None = None
    remarks: tuple[Remark, ...] = ()


def leaves(tree: Boolean[_Leaf], *, negated_too: bool = True) -> Iterator[_Leaf]:
    if isinstance(tree, Not):
        yield from leaves(tree.operand) if negated_too else ()
    elif isinstance(tree, And | Or):
        for operand in tree.operands:
            yield from leaves(operand, negated_too=negated_too)
    else:
        yield tree.value


def subjects(tree: Boolean[_Leaf]) -> list[_Leaf]:
    """The leaves that a query is about: the first of an `and`, and each side of an `or`."""
    if isinstance(tree, Not):
        return []
    if isinstance(tree, And):
        return next((found for operand in tree.operands if (found := subjects(operand))), [])
    if isinstance(tree, Or):
        return [leaf for operand in tree.operands for leaf in subjects(operand)]
    return [tree.value]


def pattern_of(condition: Pattern | Count) -> Pattern:
    return condition.pattern if isinstance(condition, Count) else condition


def slot_patterns(condition: Pattern | Count) -> Iterator[SlotPattern]:
    pattern = pattern_of(condition)
    elements = [element for run in pattern.runs for element in run] if isinstance(pattern, Phrase) else [pattern]
    return (element for element in elements if isinstance(element, SlotPattern))
