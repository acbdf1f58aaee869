"""Each feature's wiring, under both editors' capabilities. What the features say is tested in `tests/ide`."""

import asyncio

import pytest
from pygls.exceptions import JsonRpcException

from tests.ide.corpora import MOVIES

# One editor counts UTF-8 bytes and the other UTF-16 units, and neither ends a line at U+2028.
WRONG = "😀 明天\u2028get a { GENRE horror movie } -> find\n"
RIGHT = "😀 明天\u2028get a { GENRE horror } movie -> find\n"
A, B = "my data/a é.nlu", "my data/b.nlu"
FILES = {A: WRONG, B: MOVIES, "slotwise.toml": '[lint.rules.hygiene]\nallow = ["find", "rent"]\n'}
MOVE = "Move “movie” out of GENRE"


@pytest.fixture
async def editor(start, profile):
    editor = await start(FILES, profile)
    editor.open(A)
    return editor


async def test_the_main_job(editor):
    (warning,) = await editor.diagnostics(A)
    assert (warning["code"], warning["severity"]) == ("slot-boundary", 2)
    assert editor.text_at(A, warning["range"]) == "horror movie"
    assert warning["relatedInformation"][0]["location"]["uri"] == editor.uri(B)

    hover = await editor.request("textDocument/hover", A, position=editor.range_of(A, "ENRE")["start"])
    assert hover["contents"]["value"].startswith("Slot `GENRE`: 25 spans")
    assert editor.text_at(A, hover["range"]) == "GENRE"

    await editor.run((await editor.actions(A, warning["range"], only=["quickfix"]))[MOVE])
    assert editor.texts[A] == RIGHT
    assert await editor.diagnostics(A) == []

    editor.append(A, "🎬 an { GENRE unsaved } movie")
    found = await editor.command("query", query='{ GENRE "unsaved" }')
    (match,), (preview,) = found["matches"], found["previews"]
    assert (found["total"], found["truncated"], match["uri"]) == (1, False, editor.uri(A))
    assert editor.text_at(A, match["range"]) == "unsaved"
    start, end = (editor.unit * edge for edge in preview["highlights"][0])
    assert preview["text"].encode(editor.codec)[start:end].decode(editor.codec) == "unsaved"


async def test_navigation_and_editing(editor):
    position = editor.range_of(A, "ENRE")["start"]
    places = await editor.request("textDocument/references", A, position=position, context={"includeDeclaration": True})
    assert [place["uri"] for place in places] == [editor.uri(A), *[editor.uri(B)] * 24]
    (highlight,) = await editor.request("textDocument/documentHighlight", A, position=position)
    prepared = await editor.request("textDocument/prepareRename", A, position=position)
    assert highlight["range"] == prepared["range"] == editor.range_of(A, "GENRE")
    assert [symbol["name"] for symbol in await editor.request("textDocument/documentSymbol", A)] == ["find", "GENRE"]
    assert [symbol["name"] for symbol in await editor.request("workspace/symbol", query="gen")] == ["GENRE"]

    data = (await editor.request("textDocument/semanticTokens/full", A))["data"]
    brace = editor.range_of(A, "{")["start"]["character"]
    assert list(data[:10]) == [0, brace, 1, 4, 0, 0, 2, 5, 0, 0]

    editor.apply(await editor.request("textDocument/rename", A, position=position, newName="KIND"))
    assert (editor.texts[A], editor.texts[B]) == (WRONG.replace("GENRE", "KIND"), MOVIES.replace("GENRE", "KIND"))

    editor.append(A, "🎬 {K")
    completed = await editor.request("textDocument/completion", A, position=editor.position(A, len(editor.texts[A])))
    editor.apply_edits(A, [completed["items"][0]["textEdit"]])
    editor.append(A, " war}")
    options = {"tabSize": 2, "insertSpaces": True}
    editor.apply_edits(A, await editor.request("textDocument/formatting", A, options=options))
    assert editor.texts[A].endswith("\n🎬 { KIND war }")


async def test_actions_that_are_worked_out_when_chosen(editor):
    editor.append(A, "my { GENRE war movie } -> find\n")
    where = editor.range_of(A, "horror")
    await editor.run((await editor.actions(A, where))[f"{MOVE}, in all 2 places"])
    assert editor.texts[A] == RIGHT + "my { GENRE war } movie -> find\n"

    editor.append(A, "horror again, horror\n")
    stale = (await editor.actions(A, where))["Label “horror” as GENRE everywhere (2 unlabelled places)"]
    editor.replace(A, 0, 0, "\n")
    with pytest.raises(JsonRpcException, match="changed meanwhile"):
        await editor.run(stale)

    editor.append(A, "a { GENRE \\ war } movie\n")
    (fix_all,) = (await editor.actions(A, where, only=["source.fixAll"])).values()
    editor.apply(fix_all["edit"])
    assert editor.texts[A].endswith("{ GENRE war } movie\n")


async def test_commands(editor):
    uri, where = editor.uri(A), editor.range_of(A, "明天")
    (corpus,) = (await editor.command("overview"))["corpora"]
    assert (corpus["name"], corpus["slots"]) == ("my data", [{"name": "GENRE", "count": 25, "query": "{ GENRE * }"}])
    assert "**Samples** 25" in (await editor.command("stats", corpus=corpus["id"]))["markdown"]
    assert "<svg" in (await editor.command("report", uri=uri))["html"]

    await editor.run((await editor.actions(A, where))["This is intended: stop reporting slot-boundary here"])
    await editor.until(lambda: editor.uri(A) in editor.published and not editor.codes(A))

    assert (await editor.command("labels", uri=uri, range=where))["text"] == "明天"
    await editor.command("label", uri=uri, range=where, label="DAY")
    await editor.command("label", uri=uri, range=where, label="rent", kind="intent")
    await editor.command("rename", kind="slot", old="DAY", new="WHEN")
    assert editor.texts[A] == "😀 { WHEN 明天 }\u2028get a { GENRE horror movie } -> rent\n"

    with pytest.raises(JsonRpcException, match="Words go in double quotes") as refusal:
        await editor.command("query", query="horror")
    assert refusal.value.code == -32803
    with pytest.raises(JsonRpcException, match="missing required field `query`"):
        await editor.command("query")


async def test_a_lens_follows_the_corpus(editor):
    editor.open("q.nluq", "{ GENRE * }\n{ GENER * }\n")
    assert [item["code"] for item in await editor.diagnostics("q.nluq")] == ["suspect-query"]
    lens, _ = await editor.request("textDocument/codeLens", "q.nluq")
    assert (lens["command"]["title"], lens["command"]["command"]) == ("25 matches", "slotwise.showQuery")

    editor.append(A, "{ GENER a } { GENRE b }")
    await editor.until(lambda: not editor.codes("q.nluq") and editor.statuses[-1].samples == 26)
    assert (await editor.command("query", **lens["command"]["arguments"][0]))["total"] == 26


async def test_a_client_with_no_commands_of_its_own_is_sent_none(start):
    editor = await start(FILES, commands=[])
    editor.open(A)
    offered = (await editor.actions(A, editor.range_of(A, "horror"))).values()
    assert {action["command"]["command"] for action in offered if "command" in action} == {"slotwise.accept"}
    found = await editor.command("query", query="*", limit=3)
    assert (found["total"], found["truncated"], len(found["matches"])) == (25, True, 3)
    assert "previews" not in found
    assert editor.text_at(A, found["matches"][0]["range"]) == WRONG.strip()
    assert editor.statuses == []


async def test_a_large_load_shows_progress_and_holds_up_neither_answers_nor_cancelling(start):
    editor = await start({"large/a.nlu": MOVIES * 5_000}, "visual-studio-code")
    editor.open("large/a.nlu")
    waiting = asyncio.create_task(
        editor.request("workspace/executeCommand", id=7, command="slotwise.query", arguments=[{"query": "*"}])
    )
    hover = await editor.request("textDocument/hover", "large/a.nlu", position={"line": 0, "character": 0})
    assert hover["contents"]["value"] == "The corpus is loading…"
    editor.notify("$/cancelRequest", id=7)
    with pytest.raises(JsonRpcException, match="cancel"):
        await waiting
    assert (await editor.command("query", query="*", limit=0))["total"] == 120_000
    await editor.settle()
    (reports,) = editor.client.progress_reports.values()
    assert (reports[0].title, reports[-1].kind) == ("Loading corpora", "end")


async def test_malformed_requests_and_places_that_do_not_exist_are_answered(start, capfd):
    editor = await start(FILES)
    editor.client.protocol.get_message_type = lambda method: None  # So that anything can be sent.
    with pytest.raises(JsonRpcException, match="Invalid Params"):
        await editor.client.protocol.send_request_async("textDocument/hover", {"position": 1})
    del editor.client.protocol.get_message_type
    editor.open(A)
    far = {"line": 99, "character": 99}
    assert await editor.request("textDocument/hover", A, position=far) is None
    assert await editor.request("textDocument/hover", "missing.nlu", position=far) is None
    assert "Unable to deserialize" in capfd.readouterr().err


async def test_a_rename_reaches_the_open_and_closed_files_of_a_rasa_project(start, profile):
    stories = "stories:\n- steps:\n  - user: 😀 明天 [Oslo](city)\n"
    nlu = "nlu:\n- intent: book\n  examples: |\n    - to [Oslo](city)\n"
    files = {"domain.yml": "entities: [city]\n", "data/nlu.yml": nlu, "tests/a.yml": stories, "run.py": "'city'"}
    editor = await start(files, profile)
    editor.open("data/nlu.yml")
    editor.open("domain.yml", "entities: [unsaved, city]\n")
    await editor.settle()
    position = editor.range_of("data/nlu.yml", "ity")["start"]
    editor.apply(await editor.request("textDocument/rename", "data/nlu.yml", position=position, newName="town"))
    assert editor.texts["domain.yml"] == "entities: [unsaved, town]\n"
    assert editor.texts["tests/a.yml"] == stories.replace("city", "town")
    assert "run.py:1" in editor.client.messages[-1].message
