"""Say where a query goes wrong, and what was expected there."""

import re

from tree_sitter import LogType, Parser

from slotwise.errors import SlotwiseError
from slotwise.syntax.grammars import NLUQ
from slotwise.syntax.query_tree import Remark
from slotwise.text.display import underlined

_EXPECTED = {
    '"': 'a "string"',
    "{": "a { SLOT * }",
    "field_name": "a @field",
    "field_value": "a value",
    "regex": "an r'regex'",
    "word": "`*`, a word",
    "label": "a slot label",
    "quoted_name": "an intent",
    "attribute_name": "`role`, `group` or `value`",
    "attribute_value": "a value",
    "=": "`=`",
    "number": "a number",
    "sort_key": "a sort key such as `length`",
    "comparison": "a comparison such as `> 1`",
    "direction": "`:asc`, `:desc`",
    "wildcard": "`*`",
    **{literal: f"`{literal}`" for literal in ("not", "and", "or", "->", "sortby:", "limit:", ")", "}")},
}
_RASA_ENTITY = re.compile(r"\[([^][]+)\]\(([\w.-]+)\)")
_FIELD_WITHOUT_AT = re.compile(r"([\w.]+) *[<>!=]")
_IN_FIELD_VALUE = re.compile(r"@[^<>=]+[<>=]=? *[^\s\"“”]* *\Z")
_STEP = re.compile(r"state:(\d+), row:\d+, col:(\d+)")


class QueryError(SlotwiseError):
    """A query cannot run. As text, it shows the query with a caret."""

    def __init__(self, source: str, message: str, columns: tuple[int, int]) -> None:
        self.remark = Remark(message, columns)
        super().__init__(*with_caret(source, self.remark).rsplit("\n", 2))


def with_caret(source: str, remark: Remark) -> str:
    line, caret = underlined(source, *remark.columns)
    return f"{remark.message}\n  {line}\n  {caret}"


def first_error(source: str) -> QueryError:
    """The error in a query that does not parse.

    A tree shows only how the parser recovered. Its log has the state in which it first got stuck,
    and that state knows what may come next.
    """
    log: list[str] = []
    parser = Parser(NLUQ, logger=lambda kind, line: log.append(line) if kind == LogType.PARSE else None)
    data = source.encode("utf-8", "replace")
    parser.parse(data)
    stuck = next((number for number, line in enumerate(log) if line.startswith("detect_error")), len(log))
    state, offset = map(int, next(filter(None, map(_STEP.search, reversed(log[:stuck])))).groups())
    lookahead = NLUQ.lookahead_iterator(state)
    possible = set(lookahead.names() if lookahead else ())
    rest = source[len(data[:offset].decode()) :].lstrip(" \t")
    start = len(source) - len(rest)
    found = rest.split(maxsplit=1)[0] if rest.strip() else rest
    if '"' in possible and "regex" not in possible:
        expected = ['a closing `"`' if "{" in possible else '`"`']
    else:
        possible -= {"quoted_name"} if "attribute_value" in possible else set()
        expected = [text for name, text in _EXPECTED.items() if name in possible]
    listed = " or ".join(filter(None, [", ".join(expected[:-1]), *expected[-1:]])) or "the end of the query"
    message = f"Expected {listed}, but " + (f"found `{found}`." if found else "the query ends.")
    if marked := _RASA_ENTITY.search(rest):
        message += f' Write a slot as {{ {marked[2]} "{marked[1]}" }}.'
    elif rest.startswith("r'") and "regex" in possible:
        message += " A regular expression ends with `'`."
    elif "wildcard" in possible and (field := _FIELD_WITHOUT_AT.match(rest)):
        message += f" To filter on a field, write `@{field[1]}`."
    elif "wildcard" in possible and rest[:1].isalnum():
        message += " Words go in double quotes."
    elif found[:1] not in '@{"“”()' and _IN_FIELD_VALUE.search(source, 0, start):
        message += " A value with spaces or punctuation goes in double quotes."
    return QueryError(source, message, (start, start + len(found)))
