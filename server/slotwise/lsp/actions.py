"""Code actions. An action is worked out once it is chosen, on the text as it is then."""

from collections import Counter
from collections.abc import Iterable

import msgspec
from lsprotocol import types

from slotwise.errors import SlotwiseError
from slotwise.ide.code_actions import code_actions
from slotwise.ide.proposal import AcceptFinding, Action, ActionKind, PickLabel, Proposal, ShowQuery
from slotwise.lsp.client import PICK_LABEL, SHOW_QUERY
from slotwise.lsp.conversion import Json
from slotwise.lsp.edits import PendingChange
from slotwise.lsp.handlers import command, request
from slotwise.lsp.publisher import diagnostic
from slotwise.lsp.scheduler import outdated
from slotwise.lsp.session import Session
from slotwise.text.ranges import Position, Range

_KINDS: dict[ActionKind, str] = {
    "fix": "quickfix",
    "fix all": "source.fixAll.slotwise",
    "label": "refactor.rewrite.slotwise.label",
    "grow": "refactor.rewrite.slotwise.grow",
    "shrink": "refactor.rewrite.slotwise.shrink",
    "suggestion": "refactor.rewrite.slotwise.suggestion",
    "similar": "refactor.slotwise.similar",
}


class _ActionId(msgspec.Struct, omit_defaults=True):
    """All that is needed to find an action again. The editor hands it back."""

    uri: str
    revision: int
    start: Position
    end: Position
    title: str
    number: int  # Among the actions with this title.
    spans_files: bool
    only: list[ActionKind] | None = None


@request(
    types.TEXT_DOCUMENT_CODE_ACTION,
    types.CodeActionOptions(code_action_kinds=list(_KINDS.values()), resolve_provider=True),
)
async def on_code_actions(session: Session, params: types.CodeActionParams) -> list[Json] | None:
    uri, prefixes = params.text_document.uri, params.context.only or ()
    path = await session.document(uri)
    if path is None:
        return None
    kinds = [ours for ours, kind in _KINDS.items() if any(f"{kind}.".startswith(p + ".") for p in prefixes)]
    only, revision = kinds if prefixes else None, session.workspace.revision_of(path)
    _, start, end = selection = session.converter.range(path, params.range.start, params.range.end)
    offers, titles = [], Counter[str]()
    for action in code_actions(session.workspace, selection, only):
        action_id = _ActionId(uri, revision, start, end, action.title, titles[action.title], action.spans_files, only)
        titles[action.title] += 1
        offers.append((action, action_id))
    converted = [await _converted(session, *offer) for offer in offers]
    return list(filter(None, converted))


@request(types.CODE_ACTION_RESOLVE)
async def on_resolve(session: Session, action: types.CodeAction) -> Json:
    resolved: Json = session.client.protocol.converter.unstructure(action)
    if "data" not in resolved:
        return resolved
    try:
        action_id = msgspec.convert(resolved.pop("data"), _ActionId)
    except msgspec.ValidationError:
        raise outdated() from None
    return resolved | {"edit": await session.edits.workspace_edit(_change_for(session, action_id))}


@command("applyAction", _ActionId)
async def apply_action(session: Session, action_id: _ActionId) -> Json:
    return await session.edits.command(_change_for(session, action_id), f"{action_id.title}.")


async def _converted(session: Session, action: Action, action_id: _ActionId) -> Json | None:
    """An action in the safest form that the editor can take."""
    client, running = session.client, _running(session, action, action_id)
    if not client.can("text_document.code_action.code_action_literal_support"):
        return running
    literal: Json = {"title": action.title, "kind": _KINDS[action.kind]}
    if client.can("text_document.code_action.is_preferred_support"):
        literal["isPreferred"] = action.preferred
    if action.finding:
        literal["diagnostics"] = [diagnostic(client, session.converter.encoder(), action.finding)]

    if not action.changes_text:
        return running and literal | {"command": running}
    if action_id.only == ["fix all"]:  # An editor that asks for this alone is about to apply it, as on saving.
        return literal | {"edit": await session.edits.workspace_edit(_change_for(session, action_id))}
    # An editor may resolve an action only to show it. One that can check an edit itself does so on a command.
    can_resolve = client.can("text_document.code_action.data_support") and client.resolves("code_action", "edit")
    if can_resolve and not (running and client.checks_edits):
        return literal | {"data": action_id}
    if running:
        return literal | {"command": running}
    if not isinstance(action.effect, Proposal):  # It is too slow to work out each time that a menu opens.
        return None
    try:
        edit = await session.edits.offer(_change_for(session, action_id))
    except SlotwiseError:
        return None
    return edit and literal | {"edit": edit}


def _running(session: Session, action: Action, action_id: _ActionId) -> Json | None:
    """The command that does an action, if this editor can run one."""
    effect, encoder, client = action.effect, session.converter.encoder(), session.client
    argument: object
    if isinstance(effect, AcceptFinding):
        name, argument, can_run = "slotwise.accept", encoder.location(effect.where) | {"rule": effect.rule}, True
    elif isinstance(effect, PickLabel):
        name, argument, can_run = PICK_LABEL, encoder.location(effect.selection), PICK_LABEL in client.commands
    elif isinstance(effect, ShowQuery):
        name, argument, can_run = (
            SHOW_QUERY,
            {"query": effect.query, "uri": action_id.uri},
            SHOW_QUERY in client.commands,
        )
    else:
        name, argument, can_run = "slotwise.applyAction", action_id, client.can("workspace.apply_edit")
    return {"title": action.title, "command": name, "arguments": [argument]} if can_run else None


def _change_for(session: Session, action_id: _ActionId) -> PendingChange:
    workspace, path = session.workspace, session.converter.path(action_id.uri)
    if path is None or workspace.revision_of(path) != action_id.revision:
        raise outdated()

    def proposals() -> Iterable[Proposal]:
        found = code_actions(workspace, Range(path, action_id.start, action_id.end), action_id.only)
        alike = [action for action in found if action.title == action_id.title and action.changes_text]
        if action_id.number >= len(alike):
            raise outdated()
        return alike[action_id.number].proposals()

    return PendingChange(proposals, path, action_id.spans_files)
