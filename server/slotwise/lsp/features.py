"""The protocol's requests about a document, each handed to its module in `ide`."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
from lsprotocol import types

from slotwise.errors import SlotwiseError
from slotwise.ide import completion, formatting, hover, queries, references, rename, suggestions, symbols
from slotwise.ide.cursor import WrittenName, name_at
from slotwise.ide.workspace import QUERIES, SAMPLES
from slotwise.lsp.client import SHOW_QUERY
from slotwise.lsp.conversion import Json, LspEdit, RangeEncoder
from slotwise.lsp.edits import PendingChange
from slotwise.lsp.handlers import STILL_LOADING, request
from slotwise.lsp.scheduler import in_background
from slotwise.lsp.session import Session
from slotwise.syntax.blanks import Wanted
from slotwise.text.display import printable
from slotwise.text.file import ALL_LINES
from slotwise.text.ranges import Position, Range

_Kind = types.CompletionItemKind
_ITEM_KINDS: dict[Wanted, _Kind] = {"label": _Kind.Class, "intent": _Kind.Function, "value": _Kind.Value}
_SYMBOL_KINDS = {"slot": types.SymbolKind.Class, "intent": types.SymbolKind.Function}


class _Hinted(msgspec.Struct):
    """All that is needed to find a hint again. The editor hands it back."""

    uri: str
    revision: int
    position: Position
    text: str


@request(types.TEXT_DOCUMENT_HOVER)
async def on_hover(session: Session, params: types.HoverParams) -> Json | None:
    cursor, workspace, markup = await _cursor(session, params), session.workspace, session.client.markup
    if cursor and (found := hover.hover(workspace, *cursor)):
        return {"contents": markup(found.markdown), "range": session.converter.encoder().range(found.range)}
    is_awaited = cursor and cursor[0] not in workspace.by_path and workspace.language(cursor[0]) == SAMPLES
    return {"contents": markup("The corpus is loading…")} if is_awaited and session.loader.is_loading else None


@request(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=list('{ >,("-@')))
async def on_completion(session: Session, params: types.CompletionParams) -> Json | None:
    cursor = await _cursor(session, params)
    found = cursor and completion.completions(session.workspace, *cursor)
    typed = params.context and params.context.trigger_character
    if not found or (typed and found.wanted == "keyword"):
        return None
    where = session.converter.encoder().range(found.range)
    items = [
        {
            "label": printable(item.name).strip() or item.written,
            "kind": _ITEM_KINDS.get(found.wanted, _Kind.Keyword),
            "detail": item.detail,
            "sortText": f"{rank:05}",
            "filterText": item.written.strip(),
            "textEdit": {"range": where, "newText": item.written},
        }
        for rank, item in enumerate(found.items)
    ]
    return {"isIncomplete": found.wanted == "value", "items": items}


@request(types.TEXT_DOCUMENT_REFERENCES)
async def on_references(session: Session, params: types.ReferenceParams) -> list[Json] | None:
    cursor = await _cursor(session, params)
    found = cursor and references.references(session.workspace, *cursor)
    if not found:
        return None
    if found.samples > references.MOST_REFERENCES:
        session.client.show(f"Listing the first {references.MOST_REFERENCES:,} of {found.samples:,} samples.")
    async with session.client.progress("Finding references"):
        return await session.gather(map(session.converter.encoder().location, found.places))


@request(types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT)
async def on_highlight(session: Session, params: types.DocumentHighlightParams) -> list[Json] | None:
    cursor, encoder = await _cursor(session, params), session.converter.encoder()
    found = await session.gather(references.highlights(session.workspace, *cursor)) if cursor else []
    return [{"range": encoder.range(where)} for where in found] or None


@request(types.TEXT_DOCUMENT_PREPARE_RENAME)
async def on_prepare_rename(session: Session, params: types.PrepareRenameParams) -> Json | None:
    name = await _renamed(session, params)
    return name and {"range": session.converter.encoder().range(name.range), "placeholder": name.text}


@request(types.TEXT_DOCUMENT_RENAME)
async def on_rename(session: Session, params: types.RenameParams) -> Json | None:
    name = await _renamed(session, params)
    if name is None and session.loader.is_loading:
        raise SlotwiseError(STILL_LOADING)
    if name is None:
        raise SlotwiseError("Put the cursor on a slot label or an intent. Nothing else can be renamed.")
    corpus = rename.corpus_to_rename(session.workspace, name.range.path, name.kind, name.text) or name.corpus
    renaming = partial(rename.rename, session.workspace, corpus.id, name.kind, name.text, params.new_name.strip())
    return await session.edits.workspace_edit(PendingChange(renaming, spans_files=True))


@request(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
async def on_document_symbols(session: Session, params: types.DocumentSymbolParams) -> list[Json] | None:
    path, encoder = await session.document(params.text_document.uri), session.converter.encoder()
    found = await session.gather(symbols.document_symbols(session.workspace, path)) if path else []
    if not session.client.can("text_document.document_symbol.hierarchical_document_symbol_support"):
        return [_symbol(symbol) | {"location": encoder.location(symbol.range)} for symbol in found] or None
    return [_outlined(encoder, symbol) for symbol in found] or None


@request(types.WORKSPACE_SYMBOL)
async def on_workspace_symbols(session: Session, params: types.WorkspaceSymbolParams) -> list[Json]:
    await session.loader.wait_if_brief()
    encoder = session.converter.encoder()
    return [
        _symbol(symbol)
        | {"location": encoder.location(symbol.first), "containerName": f"{corpus.name}: {symbol.detail}"}
        for corpus, symbol in await session.gather(symbols.workspace_symbols(session.workspace, params.query))
    ]


@request(types.TEXT_DOCUMENT_FORMATTING)
async def on_formatting(session: Session, params: types.DocumentFormattingParams) -> list[LspEdit] | None:
    return await _formatted(session, params.text_document.uri, ALL_LINES)


@request(types.TEXT_DOCUMENT_RANGE_FORMATTING)
async def on_range_formatting(session: Session, params: types.DocumentRangeFormattingParams) -> list[LspEdit] | None:
    start, end = params.range.start, params.range.end
    lines = range(start.line, max(end.line + bool(end.character), start.line + 1))
    return await _formatted(session, params.text_document.uri, lines)


@request(types.TEXT_DOCUMENT_CODE_LENS)
async def on_lenses(session: Session, params: types.CodeLensParams) -> list[Json] | None:
    uri = params.text_document.uri
    path, encoder = await session.document(uri), session.converter.encoder()
    if path is None or session.workspace.language(path) != QUERIES:
        return None
    # A lens with no command is a plain label; references list its matches.
    name = SHOW_QUERY if SHOW_QUERY in session.client.commands else ""
    so_far = " so far" * session.loader.is_loading
    return [
        {
            "range": encoder.range(lens.range),
            "command": {
                "title": lens.title + so_far,
                "command": name,
                "arguments": [{"query": lens.query, "uri": uri}],
            },
        }
        for lens in await session.gather(queries.lenses(session.workspace, path))
    ]


@request(types.TEXT_DOCUMENT_INLAY_HINT)
async def on_hints(session: Session, params: types.InlayHintParams) -> list[Json] | None:
    path, encoder = await session.document(params.text_document.uri), session.converter.encoder()
    if path is None:
        return None
    shown = session.converter.range(path, params.range.start, params.range.end)
    revision, hints = session.workspace.revision_of(path), []
    for batch in await session.gather(suggestions.hints(session.workspace, shown)):
        for hint in batch:
            position = encoder.range(Range(path, hint.position, hint.position)).start
            converted = {"position": position, "label": hint.text, "tooltip": session.client.markup(hint.tooltip)}
            if session.client.resolves("inlay_hint", "textEdits"):
                converted["data"] = _Hinted(params.text_document.uri, revision, hint.position, hint.text)
            hints.append(converted)
    return hints


@request(types.INLAY_HINT_RESOLVE)
async def on_resolve_hint(session: Session, hint: types.InlayHint) -> Json:
    """A hint whose text has changed stays without edits."""
    resolved: Json = session.client.protocol.converter.unstructure(hint)
    with suppress(msgspec.ValidationError, SlotwiseError):
        asked = msgspec.convert(hint.data, _Hinted)
        path = session.converter.path(asked.uri)
        if path and session.workspace.revision_of(path) == asked.revision:
            accept = partial(suggestions.accepting_hint, session.workspace, path, asked.position, asked.text)
            resolved["textEdits"] = await session.edits.text_edits(PendingChange(accept, path))
    return resolved


async def _cursor(session: Session, params: Any) -> tuple[Path, Position] | None:
    path = await session.document(params.text_document.uri)
    return (path, session.converter.position(path, params.position)) if path else None


async def _renamed(session: Session, params: types.PrepareRenameParams | types.RenameParams) -> WrittenName | None:
    cursor = await _cursor(session, params)
    return name_at(session.workspace, *cursor) if cursor and cursor[0] in session.workspace.by_path else None


async def _formatted(session: Session, uri: str, lines: range) -> list[LspEdit] | None:
    path = await session.document(uri)
    work = path and formatting.formatter(session.workspace, path, lines)
    if not (path and work):
        return None
    revision = session.workspace.revision
    async with session.client.progress("Formatting"):
        proposal = await in_background(work)
    session.scheduler.expect(revision)
    return await session.edits.text_edits(PendingChange(lambda: [proposal], path))


def _symbol(symbol: symbols.Symbol) -> Json:
    return {"name": printable(symbol.name).strip() or "(blank)", "kind": _SYMBOL_KINDS[symbol.kind]}


def _outlined(encoder: RangeEncoder, symbol: symbols.Symbol) -> Json:
    ranges = {"range": encoder.range(symbol.range), "selectionRange": encoder.range(symbol.first)}
    return _symbol(symbol) | ranges | {"detail": symbol.detail}
