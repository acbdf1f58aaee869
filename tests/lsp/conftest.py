"""A real server process, driven by pytest-lsp with a real editor's capabilities."""

import asyncio
import re
import sys
from itertools import count

import pytest
from lsprotocol import types
from lsprotocol.converters import get_converter
from pygls.uris import to_fs_path
from pytest_lsp import ClientServerConfig, client_capabilities

from tests.support import write

CONVERTER = get_converter()
CLIENT_COMMANDS = ["slotwise.showQuery", "slotwise.pickLabel"]
LINE_END = re.compile(r"\r\n|\r|\n")


class Editor:
    """It keeps each open text as one string, and counts columns with no help from the server's code."""

    def __init__(self, client, folder):
        self.client, self.folder = client, folder
        self.texts, self.versions, self.published, self.statuses, self.refreshed = {}, {}, {}, [], []
        self.hidden = None  # If a dict, it takes the edits to closed files, and the server is not told of them.
        self._counter, self._news = count(1), asyncio.Event()
        # lsprotocol takes any code action that has a command for a bare command.
        client.protocol._converter.register_structure_hook(
            types.Command | types.CodeAction, lambda action, _: CONVERTER.structure(action, types.CodeAction)
        )
        features = client.protocol.fm.features
        features[types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS] = self._noting(self._take_diagnostics)
        features["slotwise/status"] = self._noting(self.statuses.append)
        features[types.WINDOW_SHOW_MESSAGE] = self._noting(client.messages.append)
        features[types.PROGRESS] = self._noting(features[types.PROGRESS])
        features[types.WORKSPACE_APPLY_EDIT] = self._apply_edit
        for method in (types.WORKSPACE_CODE_LENS_REFRESH, types.WORKSPACE_INLAY_HINT_REFRESH):
            features[method] = self._noting(lambda _, method=method: self.refreshed.append(method))

    async def initialize(self, profile, options):
        params = types.InitializeParams(
            capabilities=(
                client_capabilities(profile)
                if isinstance(profile, str)
                else CONVERTER.structure(profile, types.ClientCapabilities)
            ),
            workspace_folders=[types.WorkspaceFolder(self.folder.as_uri(), "project")],
            initialization_options={"settings": {"suggestions": False}, "commands": CLIENT_COMMANDS} | options,
        )
        encoding = (await self.client.initialize_session(params)).capabilities.position_encoding
        self.codec, self.unit = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2)}[encoding]

    def uri(self, name):
        return name if ":" in name else (self.folder / name).as_uri()

    def notify(self, method, **params):
        self.client.protocol.notify(method, CONVERTER.structure(params, types.METHOD_TO_TYPES[method][2]))

    async def request(self, method, name=None, id=None, **params):
        params |= {"textDocument": {"uri": self.uri(name)}} if name else {}
        typed = CONVERTER.structure(params, types.METHOD_TO_TYPES[method][2])
        result = await self.client.protocol.send_request_async(method, typed, id)
        return CONVERTER.unstructure(list(result) if isinstance(result, tuple) else result)

    async def command(self, name, **argument):
        return await self.request("workspace/executeCommand", command=f"slotwise.{name}", arguments=[argument])

    async def until(self, condition):
        async with asyncio.timeout(30):
            while not (result := condition()):
                self._news.clear()
                await self._news.wait()
        return result

    async def settle(self):
        """Wait until all that was sent is loaded and all diagnostics are in."""
        await self.command("query", query="*", limit=0)
        while (await self.command("status"))["linting"]:
            await asyncio.sleep(0.02)

    def open(self, name, text=None, language=None):
        self.texts[name] = (self.folder / name).read_bytes().decode() if text is None else text
        self.versions[name] = next(self._counter)
        document = {"uri": self.uri(name), "languageId": language or name.rpartition(".")[2], "text": self.texts[name]}
        self.notify("textDocument/didOpen", textDocument=document | {"version": self.versions[name]})

    def replace(self, name, start, end, new):
        """Offsets count code points in the whole text."""
        change = {"range": {"start": self.position(name, start), "end": self.position(name, end)}, "text": new}
        self.texts[name] = self.texts[name][:start] + new + self.texts[name][end:]
        self.versions[name] = next(self._counter)
        document = {"uri": self.uri(name), "version": self.versions[name]}
        self.notify("textDocument/didChange", textDocument=document, contentChanges=[change])

    def append(self, name, new):
        self.replace(name, len(self.texts[name]), len(self.texts[name]), new)

    def save(self, name):
        write(self.folder, {name: self.texts[name]})
        self.notify("textDocument/didSave", textDocument={"uri": self.uri(name)})

    def close(self, name):
        del self.texts[name], self.versions[name]
        self.notify("textDocument/didClose", textDocument={"uri": self.uri(name)})

    def position(self, name, offset):
        *above, line = LINE_END.split(self.texts[name][:offset])
        return {"line": len(above), "character": len(line.encode(self.codec)) // self.unit}

    def range_of(self, name, words):
        start = self.texts[name].index(words)
        return {"start": self.position(name, start), "end": self.position(name, start + len(words))}

    def offset(self, text, position):
        start = [0, *(end.end() for end in LINE_END.finditer(text))][position["line"]]
        return start + len(text[start:].encode(self.codec)[: position["character"] * self.unit].decode(self.codec))

    def text_at(self, name, where):
        text = self.texts[name] if name in self.texts else (self.folder / name).read_bytes().decode()
        return text[self.offset(text, where["start"]) : self.offset(text, where["end"])]

    async def diagnostics(self, name):
        """Those for the version that the file now has."""
        uri = self.uri(name)
        await self.until(
            lambda: uri in self.published and self.published[uri].get("version") == self.versions.get(name)
        )
        return self.published[uri]["diagnostics"]

    def codes(self, name):
        return [item["code"] for item in self.published.get(self.uri(name), {"diagnostics": []})["diagnostics"]]

    async def actions(self, name, where, **context):
        found = await self.request("textDocument/codeAction", name, range=where, context={"diagnostics": []} | context)
        return {action["title"]: action for action in found}

    async def run(self, action):
        if "edit" not in action and "command" not in action:
            action = await self.request("codeAction/resolve", **action)
        self.apply(action.get("edit", {}))
        if command := action.get("command"):
            await self.request("workspace/executeCommand", command=command["command"], arguments=command["arguments"])

    def apply(self, edit):
        versioned = {change["textDocument"]["uri"]: change["edits"] for change in edit.get("documentChanges", ())}
        for uri, edits in (edit.get("changes", {}) | versioned).items():
            name = to_fs_path(uri).removeprefix(f"{self.folder}/") if uri.startswith("file:") else uri
            if name not in self.texts and self.hidden is not None:
                self.hidden[name] = self.edited(self.hidden.get(name) or (self.folder / name).read_text(), edits)
                continue
            if name not in self.texts:
                self.open(name)
            self.apply_edits(name, edits)

    def edited(self, text, edits):
        for start, end, new in self._last_first(text, edits):
            text = text[:start] + new + text[end:]
        return text

    def apply_edits(self, name, edits):
        for edit in self._last_first(self.texts[name], edits):
            self.replace(name, *edit)

    def _last_first(self, text, edits):
        placed = [(*(self.offset(text, e["range"][edge]) for edge in ("start", "end")), e["newText"]) for e in edits]
        return sorted(placed, key=lambda edit: edit[:2])[::-1]

    def _apply_edit(self, params):
        self.apply(CONVERTER.unstructure(params.edit))
        return types.ApplyWorkspaceEditResult(applied=True)

    def _take_diagnostics(self, params):
        self.published[params.uri] = CONVERTER.unstructure(params)

    def _noting(self, take):
        def handler(params):
            take(params)
            self._news.set()

        return handler


@pytest.fixture(params=["visual-studio-code", "neovim@v0.11.0"])
def profile(request):
    return request.param


@pytest.fixture
async def start(folder, capfd):
    """Starts servers on the working folder. Each must end cleanly, having logged no fault."""
    editors = []

    async def start(files, profile="neovim@v0.11.0", **options):
        write(folder, files)
        client = await ClientServerConfig([sys.executable, "-P", "-m", "slotwise", "server", "--stdio"]).start()
        editors.append(Editor(client, folder))
        await editors[-1].initialize(profile, options)
        return editors[-1]

    yield start
    for client in (editor.client for editor in editors if editor.client._server.returncode is None):
        await client.shutdown_session()
        await client.stop()
        assert client._server.returncode == 0
    assert "Traceback" not in capfd.readouterr().err
