"""The life of a session, and following the editor's documents, folders and settings."""

import logging
from pathlib import Path

import msgspec
from lsprotocol import types
from pygls.capabilities import ServerCapabilitiesBuilder

from slotwise.corpus.large import give_back_free_memory
from slotwise.ide.loading import needs_loading
from slotwise.ide.workspace import QUERIES, Buffer
from slotwise.loading.discovery import absolute
from slotwise.lsp.conversion import UNITS, Converter
from slotwise.lsp.handlers import notification
from slotwise.lsp.session import Session
from slotwise.text.file import TextFile

_SECTION = "slotwise"
_logger = logging.getLogger(__name__)


class _Options(msgspec.Struct, rename="camel"):
    settings: object = None
    commands: frozenset[str] = frozenset()
    trusted: bool = True
    checks_edits: bool = False


@notification(types.INITIALIZE)
def initialize(session: Session, params: types.InitializeParams) -> None:
    client, converter = session.client, session.converter
    try:
        options = msgspec.convert(params.initialization_options or {}, _Options)
    except msgspec.ValidationError as error:
        client.log(f"The initialization options are ignored: {error}.")
        options = _Options()
    client.capabilities, client.commands = params.capabilities, options.commands
    client.trusts_workspace, client.checks_edits = options.trusted, options.checks_edits
    if not client.can("text_document.code_action.code_action_literal_support"):
        del client.protocol.fm.feature_options[types.TEXT_DOCUMENT_CODE_ACTION]  # Such a client may get only `true`.
    converter.units = UNITS[ServerCapabilitiesBuilder.choose_position_encoding(params.capabilities)]
    converter.versioned_edits = bool(client.can("workspace.workspace_edit.document_changes"))
    uris = [folder.uri for folder in params.workspace_folders or ()] or [params.root_uri or ""]
    fallback = [absolute(params.root_path)] if params.root_path else []
    session.workspace.folders = _folders(converter, uris) or fallback
    session.configure(options.settings)


@notification(types.INITIALIZED)
def initialized(session: Session, _: types.InitializedParams) -> None:
    session.start()


@notification(types.SHUTDOWN)
def shutdown(session: Session, _: None) -> None:
    session.stop()


@notification(types.TEXT_DOCUMENT_DID_OPEN)
def did_open(session: Session, params: types.DidOpenTextDocumentParams) -> None:
    document = params.text_document
    if path := session.converter.path(document.uri):
        if session.converter.is_alias(path, document.uri):
            session.publisher.withdraw(path)
        session.converter.uris[path] = document.uri
        session.workspace.open(Buffer(TextFile.of(path, document.text), document.language_id, document.version))
        give_back_free_memory()
        _load_or_publish(session, path)
        session.follow_unsaved(path)
        session.trainer.wake()


@notification(types.TEXT_DOCUMENT_DID_CHANGE)
def did_change(session: Session, params: types.DidChangeTextDocumentParams) -> None:
    workspace, converter = session.workspace, session.converter
    path = converter.path(params.text_document.uri)
    if path is None or path not in workspace.buffers:
        return
    for change in params.content_changes:
        try:
            if isinstance(change, types.TextDocumentContentChangePartial):
                workspace.edit(*converter.range(path, change.range.start, change.range.end), change.text)
            else:
                workspace.set_text(path, change.text)
        except Exception:
            # The buffer has the change. A corpus that may not have would give edits for the wrong places.
            _logger.exception("A corpus could not follow an edit, and is loaded again")
            workspace.keep(corpus for corpus in workspace.corpora if path not in corpus.dataset.by_path)
            session.loader.check_disk(reload=True)
    workspace.buffers[path].version = params.text_document.version
    session.edited(path)


@notification(types.TEXT_DOCUMENT_DID_SAVE)
def did_save(session: Session, params: types.DidSaveTextDocumentParams) -> None:
    path = session.converter.path(params.text_document.uri)
    if path and path in session.workspace.buffers:
        session.workspace.buffers[path].is_saved = True
        _load_or_publish(session, path)
    if path not in session.workspace.by_path:  # Perhaps settings, a domain or the accepted findings.
        session.loader.check_disk()


@notification(types.TEXT_DOCUMENT_DID_CLOSE)
def did_close(session: Session, params: types.DidCloseTextDocumentParams) -> None:
    if path := session.converter.path(params.text_document.uri):
        session.workspace.close(path)
        session.follow_unsaved(path)
        session.publisher.refresh([path])
        if path in session.workspace.by_path or session.loader.is_loading:
            session.publisher.edited(path)
            session.loader.check_disk(reload=True)  # It may have been loaded only because it was open.


@notification(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def did_change_files(session: Session, _: types.DidChangeWatchedFilesParams) -> None:
    session.loader.check_disk()


@notification(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
def did_change_folders(session: Session, params: types.DidChangeWorkspaceFoldersParams) -> None:
    event, workspace = params.event, session.workspace
    added, removed = (_folders(session.converter, [f.uri for f in folders]) for folders in (event.added, event.removed))
    workspace.folders = [folder for folder in dict.fromkeys([*workspace.folders, *added]) if folder not in removed]
    session.loader.check_disk(reload=True)


@notification(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
async def did_change_configuration(session: Session, params: types.DidChangeConfigurationParams) -> None:
    if isinstance(params.settings, dict) and _SECTION in params.settings:
        session.configure(params.settings[_SECTION])
    elif session.client.can("workspace.configuration"):
        sections = await session.client.ask(types.WORKSPACE_CONFIGURATION, {"items": [{"section": _SECTION}]})
        if sections and sections[0] is not None:
            session.configure(sections[0])


def _load_or_publish(session: Session, path: Path) -> None:
    if needs_loading(session.workspace, path):
        session.loader.check_disk(reload=True)
    # The names in queries are judged against the corpora, which will bring them up when they are loaded.
    elif not (session.workspace.language(path) == QUERIES and session.loader.is_nearly_done):
        session.publisher.resend(path)


def _folders(converter: Converter, uris: list[str]) -> list[Path]:
    return [path for uri in uris if uri.startswith("file:") and (path := converter.path(uri))]
