"""Give the labels or the intents in a saved query new names."""

from collections.abc import Collection, Iterator, Mapping
from itertools import pairwise

from slotwise.corpus.sample import LabelKind
from slotwise.corpus.tokens import fold
from slotwise.syntax.printer import query_intent, query_label
from slotwise.syntax.query import QUOTES, parse_query_line
from slotwise.syntax.query_errors import QueryError
from slotwise.syntax.query_tree import (
    And,
    Boolean,
    Leaf,
    NamePattern,
    Not,
    Or,
)


def renamed_query(line: str, kind: LabelKind, names: Mapping[str, str], left: Collection[str]) -> tuple[str, list[str]]:
    """A line of a `.nluq` file after a rename, and what its author should know. `left` has the names still in use."""
    try:
        query = parse_query_line(line)
    except QueryError:
        is_named = any(fold(old) in fold(line) for old in names)
        return line, ["this query is not valid, so it keeps the old name."] if is_named else []
    notes, before = [], line
    for name in sorted(query.names(kind) if query else (), key=lambda name: name.columns, reverse=True):
        matched = [old for old in names if name.matches(old)]
        missed = [names[old] for old in matched if not name.matches(names[old])]
        if not missed:
            continue
        start, end = name.columns
        is_needed = any(name.matches(other) for other in left)
        if new := not is_needed and _respelled(line[start:end], name, kind, matched[0], names):
            line = line[:start] + new + line[end:]
        else:
            why = "other samples still match it" if is_needed else "it is a pattern"
            notes.append(f"`{name.text}` does not match the new name `{missed[0]}`. It was not changed, because {why}.")
    return (_without_repeats(line) if line != before else line), notes[::-1]


def _respelled(written: str, name: NamePattern, kind: LabelKind, old: str, names: Mapping[str, str]) -> str | None:
    new = names[old]
    if len(name.parts) == 1:
        if kind == "slot":
            return query_label(new)
        spelled = query_intent(new)
        return f'"{spelled}"' if written.startswith(QUOTES) and spelled[0] != '"' else spelled
    # `faq/*` follows when all of `faq/…` gets another start.
    family, _, rest = written.partition("/")
    new_family, slash, _ = new.partition("/")
    is_family = all(
        fold(before).startswith(f"{fold(family)}/") and after == f"{new_family}/{before.partition('/')[2]}"
        for before, after in names.items()
    )
    return f"{new_family}/{rest}" if is_family and slash and query_intent(new_family) == new_family else None


def _without_repeats(line: str) -> str:
    """After a merge, `-> a or a` becomes `-> a`."""
    query = parse_query_line(line)
    for start, end in sorted(_repeats(query.intents, line) if query and query.intents else (), reverse=True):
        line = line[:start] + line[end:]
    return line


def _repeats(tree: Boolean[NamePattern], line: str) -> Iterator[tuple[int, int]]:
    if isinstance(tree, Not):
        yield from _repeats(tree.operand, line)
    elif isinstance(tree, And | Or):
        seen = set()
        for before, after in pairwise(tree.operands):
            if isinstance(before, Leaf) and isinstance(after, Leaf):
                seen.add(before.value.parts)
                start, end = before.value.columns[1], after.value.columns[1]
                if after.value.parts in seen and not set(line[start:end]) & set("()"):
                    yield start, end
        for operand in tree.operands:
            yield from _repeats(operand, line)
