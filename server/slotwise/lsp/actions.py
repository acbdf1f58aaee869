"""Code actions. Those that take long to work out are only worked out once they are chosen."""

import uuid

import msgspec
from lsprotocol import types

from slotwise.ide.action import AcceptFinding, Action, ActionKind, PickLabel, ShowQuery
from slotwise.ide.code_actions import code_actions
from slotwise.lsp.client import PICK_LABEL, SHOW_QUERY
from slotwise.lsp.handlers import command, request
from slotwise.lsp.publisher import diagnostic
from slotwise.lsp.session import Session
from slotwise.lsp.wire import Json
from slotwise.text.ranges import TextEdit

_MOST_DEFERRED = 100
_KINDS: dict[ActionKind, str] = {
    "fix": "quickfix",
    "fix all": "source.fixAll.slotwise",
    "label": "refactor.rewrite.slotwise.label",
    "grow": "refactor.rewrite.slotwise.grow",
    "shrink": "refactor.rewrite.slotwise.shrink",
    "suggestion": "refactor.rewrite.slotwise.suggestion",
    "similar": "refactor.slotwise.similar",
}


class _Chosen(msgspec.Struct):
    title: str
    key: str


@request(
    types.TEXT_DOCUMENT_CODE_ACTION,
    types.CodeActionOptions(code_action_kinds=list(_KINDS.values()), resolve_provider=True),
)
async def on_code_actions(session: Session, params: types.CodeActionParams) -> list[Json] | None:
    uri, prefixes = params.text_document.uri, params.context.only or ()
    path = await session.document(uri)
    if path is None:
        return None
    only = [ours for ours, kind in _KINDS.items() if any(f"{kind}.".startswith(p + ".") for p in prefixes)]
    selection = session.wire.range(path, params.range.start, params.range.end)
    found = code_actions(session.workspace, selection, only if prefixes else None)
    converted = [action for action in (_converted(session, uri, action) for action in found) if action]
    # An editor that asks for this alone is about to apply it, as on saving.
    if only == ["fix all"]:
        converted = [await _resolved(session, action) for action in converted]
    return converted


@request(types.CODE_ACTION_RESOLVE)
async def on_resolve(session: Session, action: types.CodeAction) -> Json:
    return await _resolved(session, session.client.protocol._converter.unstructure(action))


@command("applyAction", _Chosen)
async def apply_action(session: Session, chosen: _Chosen) -> Json:
    if edits := await _edits(session, chosen.key):
        await session.apply(chosen.title, edits)
    return {"message": f"{chosen.title}." if edits else "There was nothing to change."}


def _converted(session: Session, uri: str, action: Action) -> Json | None:
    wire, effect = session.wire, action.effect
    places = wire.places()
    converted: Json = {"title": action.title, "kind": _KINDS[action.kind], "isPreferred": action.preferred}
    if action.finding:
        converted["diagnostics"] = [diagnostic(places, action.finding)]

    def running(name: str, argument: Json) -> Json:
        return converted | {"command": {"title": action.title, "command": name, "arguments": [argument]}}

    if isinstance(effect, list):
        return converted | {"edit": wire.workspace_edit(effect)}
    if isinstance(effect, AcceptFinding):
        return running("slotwise.accept", places.location(effect.where) | {"rule": effect.rule})
    if isinstance(effect, PickLabel):
        return running(PICK_LABEL, places.location(effect.selection)) if PICK_LABEL in session.client.commands else None
    if isinstance(effect, ShowQuery):
        offered = SHOW_QUERY in session.client.commands
        return running(SHOW_QUERY, {"query": effect.query, "uri": uri}) if offered else None
    key, revision = uuid.uuid4().hex, session.workspace.revision
    current = [pair for pair in session.deferred.items() if pair[1][0] == revision]
    session.deferred = dict(current[-_MOST_DEFERRED:]) | {key: (revision, effect)}
    resolves = session.client.can("text_document.code_action.resolve_support")
    if resolves and "edit" in resolves.properties:
        return converted | {"data": key}
    return running("slotwise.applyAction", {"title": action.title, "key": key}) | {"data": key}


async def _resolved(session: Session, action: Json) -> Json:
    if "data" not in action:
        return action
    edit = session.wire.workspace_edit(await _edits(session, str(action["data"])))
    return {name: value for name, value in action.items() if name not in ("data", "command")} | {"edit": edit}


async def _edits(session: Session, key: str) -> list[TextEdit]:
    revision, work = session.deferred.get(key, (-1, list))
    return await session.edits(work, revision)
