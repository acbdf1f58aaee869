"""The protocol's own rules: starting, ending, and sending a client only what it has declared."""

import json
import re
import subprocess
import sys

import pytest
from pygls.exceptions import JsonRpcException

from tests.ide.corpora import MOVIES

WRONG = "get a { GENRE horror movie } -> find\n"
RIGHT = "get a { GENRE horror } movie -> find\n"
MOVE = "Move “movie” out of GENRE"
APPLIES = {"workspace": {"applyEdit": True}}
LITERALS = {"textDocument": {"codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}}}}

INITIALIZE = {"id": "start", "method": "initialize", "params": {"capabilities": {}}}
SYMBOLS = {"id": "asked", "method": "workspace/symbol", "params": {"query": ""}}
SHUTDOWN, EXIT = {"id": "end", "method": "shutdown"}, {"method": "exit"}


def exchange(*messages):
    """The answers by id, and the exit status."""
    bodies = [each if isinstance(each, str) else json.dumps({"jsonrpc": "2.0"} | each) for each in messages]
    sent = "".join(f"Content-Length: {len(body)}\r\n\r\n{body}" for body in bodies).encode()
    done = subprocess.run([sys.executable, "-m", "slotwise", "server"], input=sent, capture_output=True, check=False)
    answers = map(json.loads, re.split(rb"Content-Length: \d+\r\n(?:.+\r\n)?\r\n", done.stdout)[1:])
    return {answer["id"]: answer for answer in answers if "id" in answer}, done.returncode


@pytest.mark.parametrize(
    ("messages", "id", "code", "status"),
    [
        ([SYMBOLS, INITIALIZE, SHUTDOWN, EXIT], "asked", -32002, 0),
        ([SHUTDOWN, EXIT], "end", -32002, 1),
        ([INITIALIZE, SHUTDOWN, SYMBOLS, EXIT], "asked", -32600, 0),
        ([INITIALIZE, INITIALIZE | {"id": "again"}, EXIT], "again", -32600, 1),
        ([INITIALIZE, {"id": "asked", "method": "no/such", "params": {}}], "asked", -32601, 1),
        ([INITIALIZE, "{not json", SHUTDOWN], None, -32700, 0),
    ],
)
def test_errors_and_exit_statuses(folder, messages, id, code, status):
    answers, ended = exchange(*messages)
    assert (answers[id]["error"]["code"], ended) == (code, status)


def test_a_client_without_literals_is_offered_no_options_for_code_actions(folder):
    answers, _ = exchange(INITIALIZE)
    assert answers["start"]["result"]["capabilities"]["codeActionProvider"] is True


async def opened(start, capabilities):
    editor = await start({"a.nlu": WRONG + MOVIES}, capabilities, commands=[])
    editor.open("a.nlu")
    return editor, editor.range_of("a.nlu", "ENRE horror")


async def test_a_client_that_declares_nothing_gets_plain_forms(start):
    editor, where = await opened(start, {})
    (warning,) = await editor.diagnostics("a.nlu")
    assert "relatedInformation" not in warning
    assert re.search(r"\na\.nlu:\d+: ", warning["message"])

    hover = (await editor.request("textDocument/hover", "a.nlu", position=where["start"]))["contents"]
    assert hover["kind"] == "plaintext"
    assert hover["value"].startswith("Slot “GENRE”: 25 spans")
    assert not re.search(r"`|\*\*", hover["value"])

    with pytest.raises(JsonRpcException, match="does not let the server make changes"):
        await editor.command("rename", kind="slot", old="GENRE", new="KIND")
    edit = await editor.request("textDocument/rename", "a.nlu", position=where["start"], newName="KIND")
    assert list(edit) == ["changes"]


async def test_a_client_without_literals_gets_commands(start):
    editor, where = await opened(start, APPLIES)
    editor.client.protocol.get_result_type = lambda method: None  # So that the answer stays as it was sent.
    found = await editor.request("textDocument/codeAction", "a.nlu", range=where, context={"diagnostics": []})
    assert {tuple(action) for action in found} == {("title", "command", "arguments")}
    (argument,) = next(action["arguments"] for action in found if action["title"] == MOVE)
    await editor.command("applyAction", **argument)
    assert editor.texts["a.nlu"] == RIGHT + MOVIES


@pytest.mark.parametrize(("capabilities", "form"), [(LITERALS, "edit"), (LITERALS | APPLIES, "command")])
async def test_a_client_that_cannot_resolve_gets_a_fix_in_another_form(start, capabilities, form):
    editor, where = await opened(start, capabilities)
    action = (await editor.actions("a.nlu", where))[MOVE]
    assert set(action) == {"title", "kind", "diagnostics", form}
    await editor.run(action)
    assert editor.texts["a.nlu"] == RIGHT + MOVIES
