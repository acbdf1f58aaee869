"""Errors and warnings about a query that parses."""

from collections.abc import Iterator, Sequence

from slotwise.corpus.index import Index
from slotwise.corpus.sample import LabelKind
from slotwise.corpus.tokens import fold
from slotwise.query.fields import field_values, matching_rows, unknown_field
from slotwise.query.functions import SORT_KEYS
from slotwise.query.regexes import regex_fault
from slotwise.syntax.query_errors import QueryError
from slotwise.syntax.query_tree import FieldFilter, NamePattern, Query, Regex, Remark, leaves, pattern_of, slot_patterns
from slotwise.text.wording import did_you_mean

_MOST_VALUES_TO_SUGGEST = 1000  # A field with more is an id or free text.


def validate(query: Query) -> None:
    """Raise `QueryError` if the query cannot run on any corpus."""
    if query.sort and query.sort.key.parts[0] not in SORT_KEYS:
        key = query.sort.key
        hint = did_you_mean(key.text, SORT_KEYS) or f" The keys are {', '.join(SORT_KEYS)}."
        raise QueryError(query.source, f"Unknown sort key `{key.text}`.{hint}", key.columns)
    for condition in leaves(query.match):
        own = condition.value if isinstance(condition, FieldFilter) else pattern_of(condition)
        in_slots = (leaf for slot in slot_patterns(condition) for leaf in leaves(slot.value))
        for part in (own, *in_slots):
            if isinstance(part, Regex) and (fault := regex_fault(part.source)):
                raise QueryError(query.source, f"The regular expression is not valid: {fault}.", part.columns)


def query_warnings(query: Query, labels: list[str], intents: list[str], indexes: Sequence[Index]) -> list[Remark]:
    """What may surprise the author, given the labels, intents and samples that exist."""
    warnings = [*query.remarks, *_unknown_names(query, "slot", labels), *_unknown_names(query, "intent", intents)]
    for condition in leaves(query.match):
        if isinstance(condition, FieldFilter):
            warnings += _field_warnings(condition, indexes)
    return warnings


def _unknown_names(query: Query, kind: LabelKind, known: list[str]) -> Iterator[Remark]:
    what = "slot label" if kind == "slot" else "intent"
    for name in query.names(kind):
        if name.text != "*" and not any(map(name.matches, known)):
            is_field = kind == "intent" and name.text.startswith("@")
            hint = " To filter on a field, put it before the `->`." if is_field else _hint(name, known)
            yield Remark(f"No sample has the {what} `{name.text}`.{hint}", name.columns)


def _hint(name: NamePattern, known: list[str]) -> str:
    """For `faq` where there is `faq/hours`, suggest `faq/*`."""
    for separator in "/.":
        if any(fold(candidate).startswith(fold(name.text) + separator) for candidate in known):
            return f" Did you mean `{name.text}{separator}*`?"
    return did_you_mean(name.text, known)


def _field_warnings(condition: FieldFilter, indexes: Sequence[Index]) -> Iterator[Remark]:
    wanted = condition.value
    if message := unknown_field(indexes, condition.field):
        yield Remark(message, condition.columns)
    elif isinstance(wanted, NamePattern) and condition.operator == "=":
        if any((matching_rows(index, condition) & index.by_row.alive).any() for index in indexes):
            return
        values = [value for index in indexes for value in field_values(index, condition.field)]
        hint = did_you_mean(wanted.text, values) if len(values) <= _MOST_VALUES_TO_SUGGEST else ""
        yield Remark(f"No sample has the value `{wanted.text}` in this field.{hint}", wanted.columns)
