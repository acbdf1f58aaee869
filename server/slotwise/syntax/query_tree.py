"""A parsed query, as plain data."""

from dataclasses import dataclass
from typing import Generic, TypeAlias, TypeVar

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
class Name:
    """A label or an intent. `parts` is the folded name, cut at each `*`."""

    text: str
    parts: tuple[str, ...]
    columns: tuple[int, int]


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
    label: Name
    value: "Boolean[Phrase | Regex]"
    attributes: tuple[tuple[str, Name], ...] = ()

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
    key: Name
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
    intents: Boolean[Name] | None = None
    sort: Sort | None = None
    limit: int | None = None
    remarks: tuple[Remark, ...] = ()
