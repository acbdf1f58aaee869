"""A parsed query as plain data, and the ways to walk it."""

import fnmatch
import glob
import operator
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeAlias, TypeVar

from slotwise.corpus.sample import LabelKind
from slotwise.corpus.tokens import fold

_Leaf = TypeVar("_Leaf", covariant=True)

COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}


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
    """A label, an intent or a value, in which `*` is any characters. `parts` is its folded text, cut at each `*`."""

    text: str
    parts: tuple[str, ...]
    columns: tuple[int, int]

    @cached_property
    def _regex(self) -> re.Pattern[str]:
        return re.compile(fnmatch.translate("*".join(map(glob.escape, self.parts))))

    def matches(self, name: str) -> bool:
        return bool(self._regex.match(fold(name)))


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
class FieldFilter:
    """`@field = value`, or `@field` alone. The parser turns `!=` into `not` and `=`."""

    field: str
    columns: tuple[int, int]  # Of the field's name.
    operator: str = "="
    value: NamePattern | Regex | None = None
    is_quoted: bool = False  # A quoted value is text, even if it looks like a number.


Condition: TypeAlias = Pattern | Count | FieldFilter


@dataclass(frozen=True)
class Sort:
    key: NamePattern
    descending: bool | None  # `None` leaves it to the key.


@dataclass(frozen=True)
class Remark:
    """An error or a warning, and the columns of the query that it is about."""

    message: str
    columns: tuple[int, int]


@dataclass(frozen=True)
class Query:
    source: str
    match: Boolean[Condition]
    intents: Boolean[NamePattern] | None = None
    sort: Sort | None = None
    limit: int | None = None
    remarks: tuple[Remark, ...] = ()

    def names(self, kind: LabelKind) -> list[NamePattern]:
        """The slot labels or the intents that the query mentions."""
        if kind == "intent":
            return list(leaves(self.intents)) if self.intents else []
        return [slot.label for condition in leaves(self.match) for slot in slot_patterns(condition)]


def leaves(tree: Boolean[_Leaf], *, negated_too: bool = True) -> Iterator[_Leaf]:
    if isinstance(tree, Not):
        yield from leaves(tree.operand) if negated_too else ()
    elif isinstance(tree, And | Or):
        for operand in tree.operands:
            yield from leaves(operand, negated_too=negated_too)
    else:
        yield tree.value


def subjects(tree: Boolean[_Leaf]) -> list[_Leaf]:
    """The leaves that a query is about: the first of an `and`, and each side of an `or`. Fields only filter."""
    if isinstance(tree, Not):
        return []
    if isinstance(tree, And):
        return next((found for operand in tree.operands if (found := subjects(operand))), [])
    if isinstance(tree, Or):
        return [leaf for operand in tree.operands for leaf in subjects(operand)]
    return [] if isinstance(tree.value, FieldFilter) else [tree.value]


def pattern_of(condition: Condition) -> Pattern:
    if isinstance(condition, FieldFilter):
        return ANYTHING
    return condition.pattern if isinstance(condition, Count) else condition


def slot_patterns(condition: Condition) -> Iterator[SlotPattern]:
    pattern = pattern_of(condition)
    elements = [element for run in pattern.runs for element in run] if isinstance(pattern, Phrase) else [pattern]
    return (element for element in elements if isinstance(element, SlotPattern))
