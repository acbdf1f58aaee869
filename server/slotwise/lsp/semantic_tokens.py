"""Semantic tokens, in the protocol's packed form."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import chain

from lsprotocol import types

from slotwise.ide.formatting import colourer
from slotwise.lsp.conversion import ColumnUnits, Json
from slotwise.lsp.handlers import request
from slotwise.lsp.session import Session
from slotwise.syntax.highlighting import Piece, Role

# Editors ask for all of a file again after each edit. Past this, their own grammars colour it.
_MOST_LINES = 20_000
_TYPES: dict[Role, str] = {
    "label": "type",
    "intent": "function",
    "value": "string",
    "attribute": "property",
    "mark": "operator",
    "comment": "comment",
    "keyword": "keyword",
    "number": "number",
    "regex": "regexp",
}
_NUMBERS = {role: number for number, role in enumerate(_TYPES)}
_LEGEND = types.SemanticTokensLegend(token_types=list(_TYPES.values()), token_modifiers=[])


@request(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, _LEGEND)
async def on_all_tokens(session: Session, params: types.SemanticTokensParams) -> Json | None:
    return await _tokens(session, params.text_document.uri, 0, None)


@request(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_RANGE, _LEGEND)
async def on_some_tokens(session: Session, params: types.SemanticTokensRangeParams) -> Json | None:
    return await _tokens(session, params.text_document.uri, params.range.start.line, params.range.end.line + 1)


async def _tokens(session: Session, uri: str, start: int, end: int | None) -> Json | None:
    path = session.converter.path(uri)
    pieces_of = path and colourer(session.workspace, path)
    if not path or not pieces_of or len(lines := session.workspace.buffers[path].file.lines[start:end]) > _MOST_LINES:
        return None

    def packed_lines() -> Iterator[tuple[int, ...]]:
        previous, units = 0, session.converter.units
        for number, line in enumerate(lines, start):
            if packed := _packed(pieces_of, units, line):
                yield (number - previous, *packed)
                previous = number

    # These lines are a copy, so an edit meanwhile does no harm: the editor will ask again.
    return {"data": list(chain.from_iterable(await session.scheduler.gather(packed_lines())))}


@lru_cache(maxsize=2 * _MOST_LINES)
def _packed(pieces_of: Callable[[str], list[Piece]], units: ColumnUnits, line: str) -> tuple[int, ...]:
    """A line's tokens, without the first number, which is the distance from the line before."""
    numbers, done = [], 0
    for role, start, end in pieces_of(line):
        numbers += [0, units.count(line[done:start]), units.count(line[start:end]), _NUMBERS[role], 0]
        done = start
    return tuple(numbers[1:])
