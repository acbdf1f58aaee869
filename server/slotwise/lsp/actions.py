"""Code actions. An action is worked out once it is chosen, on the text as it is then."""

from collections import Counter
from collections.abc import Iterable

import msgspec
from lsprotocol import types

from slotwise.errors import SlotwiseError
from slotwise.ide.action import AcceptFinding, Action, ActionKind, PickLabel, ShowQuery
from slotwise.ide.code_actions import code_actions
from slotwise.ide.proposal import Proposal
from slotwise.lsp.client import PICK_LABEL, SHOW_QUERY
from slotwise.lsp.edits import Work, outdated
from slotwise.lsp.handlers import command, request
from slotwise.lsp.publisher import diagnostic
from slotwise.lsp.session import Session
from slotwise.lsp.wire import Json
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


class _Choice(msgspec.Struct, omit_defaults=True):
    """All that is needed to find an action again. The editor hands it back."""

    uri: str
    revision: int
    start: Position
    end: Position
    title: str
    number: int  # Among the actions with this title.
    is_wide: bool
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
    _, start, end = selection = session.wire.range(path, params.range.start, params.range.end)
    offers, titles = [], Counter[str]()
    for action in code_actions(session.workspace, selection, only):
        choice = _Choice(uri, revision, start, end, action.title, titles[action.title], action.is_wide, only)
        titles[action.title] += 1
        offers.append((action, choice))
    converted = [await _converted(session, *offer) for offer in offers]
    return list(filter(None, converted))


@request(types.CODE_ACTION_RESOLVE)
async def on_resolve(session: Session, action: types.CodeAction) -> Json:
    resolved: Json = session.client.protocol.converter.unstructure(action)
    if "data" not in resolved:
        return resolved
    try:
        choice = msgspec.convert(resolved.pop("data"), _Choice)
    except msgspec.ValidationError:
        raise outdated() from None
    return resolved | {"edit": await session.edits.workspace_edit(_work(session, choice))}


@command("applyAction", _Choice)
async def apply_action(session: Session, choice: _Choice) -> Json:
    return await session.edits.command(_work(session, choice), f"{choice.title}.")


async def _converted(session: Session, action: Action, choice: _Choice) -> Json | None:
    """An action in the safest form that the editor can take."""
    client, running = session.client, _running(session, action, choice)
    if not client.can("text_document.code_action.code_action_literal_support"):
        return running
    literal: Json = {"title": action.title, "kind": _KINDS[action.kind]}
    if client.can("text_document.code_action.is_preferred_support"):
        literal["isPreferred"] = action.preferred
    if action.finding:
        literal["diagnostics"] = [diagnostic(client, session.wire.places(), action.finding)]

    if not action.changes_text:
        return running and literal | {"command": running}
    if choice.only == ["fix all"]:  # An editor that asks for this alone is about to apply it, as on saving.
        return literal | {"edit": await session.edits.workspace_edit(_work(session, choice))}
    # An editor may resolve an action only to show it. One that can check an edit itself does so on a command.
    can_resolve = client.can("text_document.code_action.data_support") and client.resolves("code_action", "edit")
    if can_resolve and not (running and client.checks_edits):
        return literal | {"data": choice}
    if running:
        return literal | {"command": running}
    if not isinstance(action.effect, Proposal):  # It is too slow to work out each time that a menu opens.
        return None
    try:
        edit = await session.edits.offer(_work(session, choice))
    except SlotwiseError:
        return None
    return edit and literal | {"edit": edit}


def _running(session: Session, action: Action, choice: _Choice) -> Json | None:
    """The command that does an action, if this editor can run one."""
    effect, places, client = action.effect, session.wire.places(), session.client
    argument: object
    if isinstance(effect, AcceptFinding):
        name, argument, can_run = "slotwise.accept", places.location(effect.where) | {"rule": effect.rule}, True
    elif isinstance(effect, PickLabel):
        name, argument, can_run = PICK_LABEL, places.location(effect.selection), PICK_LABEL in client.commands
    elif isinstance(effect, ShowQuery):
        name, argument, can_run = SHOW_QUERY, {"query": effect.query, "uri": choice.uri}, SHOW_QUERY in client.commands
    else:
        name, argument, can_run = "slotwise.applyAction", choice, client.can("workspace.apply_edit")
    return {"title": action.title, "command": name, "arguments": [argument]} if can_run else None


def _work(session: Session, choice: _Choice) -> Work:
    workspace, path = session.workspace, session.wire.path(choice.uri)
    if path is None or workspace.revision_of(path) != choice.revision:
        raise outdated()

    def proposals() -> Iterable[Proposal]:
        found = code_actions(workspace, Range(path, choice.start, choice.end), choice.only)
        alike = [action for action in found if action.title == choice.title and action.changes_text]
        if choice.number >= len(alike):
            raise outdated()
        return alike[choice.number].proposals()

    return Work(proposals, path, choice.is_wide)
