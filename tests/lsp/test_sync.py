"""Following documents, folders, settings and the disk."""

import asyncio
import json
import random
from pathlib import Path

import pytest

from slotwise.operations.convert import write_samples
from tests.ide.corpora import MOVIES, TRAVEL
from tests.support import sample, write

WRONG = "get a { GENRE horror movie } -> find\n"
FILES = {"a.nlu": WRONG, "b.nlu": MOVIES}
FLAGGED = ["slot-boundary"]


async def test_an_edit_reaches_closed_files_and_closing_takes_it_back(start):
    editor = await start(FILES)
    await editor.until(lambda: editor.codes("a.nlu") == FLAGGED)
    editor.open("b.nlu")
    editor.replace("b.nlu", 0, len(MOVIES), "")
    await editor.until(lambda: editor.codes("a.nlu") == [])
    editor.close("b.nlu")
    await editor.until(lambda: editor.codes("a.nlu") == FLAGGED)


async def test_the_disk_is_watched_without_the_editors_help(start, folder):
    editor = await start(FILES)
    await editor.until(lambda: editor.codes("a.nlu") == FLAGGED)
    (folder / "a.nlu").rename(folder / "c.nlu")
    await editor.until(lambda: (editor.codes("a.nlu"), editor.codes("c.nlu")) == ([], FLAGGED))
    write(folder, {"d.nlu": "hello -> find\n"})
    assert (await editor.command("query", query='"hello"'))["total"] == 1
    write(folder, {"slotwise.toml": "[lint]\nignore = 1\n"})
    await editor.until(lambda: editor.client.messages)
    assert "slotwise.toml:2: `lint.ignore` must be a list" in editor.client.messages[0].message
    write(folder, {"slotwise.toml": '[lint]\nignore = ["slots"]\n'})
    await editor.until(lambda: editor.codes("c.nlu") == [])


async def test_linting_on_save_and_changing_that_live(start, profile):
    editor = await start(FILES, profile, settings={"lintOn": "save", "suggestions": False})
    editor.open("a.nlu")
    await editor.settle()
    editor.append("a.nlu", "\n" * 100 + "{")
    await editor.settle()
    assert editor.codes("a.nlu") == FLAGGED
    editor.save("a.nlu")
    assert len(await editor.diagnostics("a.nlu")) == 2

    editor.client.set_configuration({"maxDiagnostics": 1, "suggestions": False}, section="slotwise")
    editor.notify("workspace/didChangeConfiguration", settings={})
    await editor.until(lambda: "capped" in editor.codes("a.nlu"))
    editor.notify("workspace/didChangeConfiguration", settings={"slotwise": {"lintOn": "never"}})
    await editor.until(lambda: editor.client.messages and "capped" not in editor.codes("a.nlu"))
    assert "Invalid enum value 'never' - at `slotwise.lintOn`" in editor.client.messages[0].message


async def test_other_folders_linked_folders_and_files_in_none(start, folder, tmp_path_factory):
    other, link = tmp_path_factory.mktemp("other"), tmp_path_factory.mktemp("links") / "link"
    write(other, FILES)
    link.symlink_to(other)
    editor = await start({})
    editor.open("untitled:Untitled-1", "{", "nlu")
    editor.open("git:/a.nlu", "{", "nlu")
    assert len(await editor.diagnostics("untitled:Untitled-1")) == 1

    event = {"added": [{"uri": link.as_uri(), "name": "other"}], "removed": []}
    editor.notify("workspace/didChangeWorkspaceFolders", event=event)
    real, linked = ((place / "a.nlu").as_uri() for place in (other, link))
    await editor.until(lambda: editor.codes(linked) == FLAGGED)
    editor.open(real, "\n" + WRONG + "hello -> find", "nlu")
    await editor.settle()
    assert (editor.codes(real), editor.codes(linked)) == (FLAGGED, [])
    assert (await editor.command("query", query="*"))["total"] == 26

    editor.close(real)
    editor.close("untitled:Untitled-1")
    editor.notify("workspace/didChangeWorkspaceFolders", event={"added": [], "removed": event["added"]})
    await editor.settle()
    assert not any(params["diagnostics"] for params in editor.published.values())
    assert "git:/a.nlu" not in editor.published


SNIPPETS = [
    "{ ",
    " }",
    "->",
    "\n",
    "\r\n",
    "\r",
    "😀",
    "明天",
    "\u2028",
    "\x85",
    " movie",
    "[",
    "](CITY)",
    '"',
    "- ",
    WRONG,
]
REQUESTS = ["hover", "completion", "codeAction", "references", "documentHighlight", "semanticTokens/range"]
CANCELLED, OUTDATED = -32800, -32801


@pytest.mark.parametrize(("name", "format"), [("a.nlu", "nlu"), ("a.yml", "rasa"), ("a.jsonl", "jsonl")])
async def test_after_random_edits_it_agrees_with_a_fresh_server_and_the_command_line(
    start, folder, slotwise, profile, name, format
):
    generator = random.Random(name + profile)
    write_samples(list(map(sample, (WRONG + MOVIES + TRAVEL).splitlines())), folder / name, format)
    settings = f'[[corpus]]\ninclude = ["{name}"]\nformat = "{format}"\n'
    editor = await start({"slotwise.toml": settings}, profile)
    editor.open(name)
    asked = []
    for number in range(400):
        text = editor.texts[name]
        edges = [at for at in range(len(text) + 1) if text[at - 1 : at + 1] != "\r\n"]
        first = generator.randrange(len(edges) // 10, len(edges))
        last = min(first + generator.choice([0, 0, 1, 5, 60]), len(edges) - 1)
        editor.replace(name, edges[first], edges[last], generator.choice(["", *SNIPPETS]))
        position = editor.position(name, edges[first])
        method = f"textDocument/{generator.choice(REQUESTS)}"
        where = {"position": position, "range": {"start": position, "end": position}}
        context = {"context": {"diagnostics": [], "includeDeclaration": True, "triggerKind": 1}}
        asked.append(asyncio.create_task(editor.request(method, name, id=number, **where, **context)))
        await asyncio.sleep(0)
        if generator.random() < 0.3:
            editor.notify("$/cancelRequest", id=number)
        elif generator.random() < 0.2:
            await asyncio.wait(asked[-1:])
    answers = await asyncio.gather(*asked, return_exceptions=True)
    assert {answer.code for answer in answers if isinstance(answer, Exception)} <= {CANCELLED, OUTDATED}
    edited = await editor.diagnostics(name)

    fresh = await start({name: editor.texts[name]}, profile)
    assert sorted(map(json.dumps, await fresh.diagnostics(name))) == sorted(map(json.dumps, edited))
    assert await fresh.command("query", query="{ * * }") == await editor.command("query", query="{ * * }")

    reported = json.loads(slotwise("check", ".", "--format", "json").stdout)
    assert reported
    assert sorted((Path(f["path"]).name, f["line"], f["rule"], f["message"]) for f in reported) == sorted(
        (name, item["range"]["start"]["line"] + 1, item["code"], item["message"]) for item in edited
    )
