"""An edit is applied only to the text that it was worked out on, whatever the client."""

import os

import pytest
from pygls.exceptions import JsonRpcException

from tests.editors.support import rasa_corpus
from tests.ide.corpora import MOVIES, TRAVEL
from tests.support import write

BIO = {"seq.in": "to oslo\nfares\n", "seq.out": "O B-city\nO\n", "label": "a_flight#a_fare\na_fare\n"}
WRONG = "get a { GENRE horror movie } -> find\n"
MOVE = "Move “movie” out of GENRE"
NLU = "nlu:\n- intent: book\n  examples: |\n    - to [Oslo](city)\n"


@pytest.fixture
async def hiding(start):
    """An editor that changes closed files in buffers which it does not report."""
    editor = await start(BIO)
    editor.hidden = {}
    editor.open("seq.in", language="text")
    await editor.command("rename", kind="intent", old="a_flight", new="flight")
    assert editor.hidden == {"label": "flight#a_fare\na_fare\n"}
    return editor


@pytest.mark.parametrize("old", ["a_fare", "flight"])
async def test_a_file_with_an_unreported_change_gets_no_second_edit(hiding, old):
    with pytest.raises(JsonRpcException, match="change to label is not saved"):
        await hiding.command("rename", kind="intent", old=old, new="other")
    with pytest.raises(JsonRpcException, match="change to label is not saved"):
        await hiding.command("label", uri=hiding.uri("seq.in"), range=hiding.range_of("seq.in", "to"), label="x")
    assert hiding.hidden == {"label": "flight#a_fare\na_fare\n"}


async def test_it_does_once_it_is_saved(hiding, folder):
    write(folder, hiding.hidden)
    await hiding.command("rename", kind="intent", old="a_fare", new="fare")
    assert hiding.hidden["label"] == "flight#fare\nfare\n"


async def test_or_opened(hiding):
    hiding.open("label", hiding.hidden.pop("label"), "text")
    await hiding.command("rename", kind="intent", old="a_fare", new="fare")
    assert hiding.texts["label"] == "flight#fare\nfare\n"


async def test_the_same_holds_for_a_file_outside_the_corpus(start):
    editor = await start({"domain.yml": "intents: [book]\nentities: [city]\n", "data/nlu.yml": NLU})
    editor.hidden = {}
    editor.open("data/nlu.yml")
    position = editor.range_of("data/nlu.yml", "ook")["start"]
    editor.apply(await editor.request("textDocument/rename", "data/nlu.yml", position=position, newName="go"))
    with pytest.raises(JsonRpcException, match=r"change to domain\.yml is not saved"):
        await editor.command("rename", kind="slot", old="city", new="town")
    assert "city" in editor.texts["data/nlu.yml"]


async def test_a_closed_file_is_compared_with_the_disk_even_if_its_time_and_size_are_the_same(start, folder):
    editor = await start({"a.nlu": "hi -> greet\n", "b.nlu": "yo -> greet\n\n", "slotwise.toml": ""})
    await editor.settle()
    before = (folder / "b.nlu").stat()
    (folder / "b.nlu").write_text("\nyo -> greet\n")
    os.utime(folder / "b.nlu", ns=(before.st_atime_ns, before.st_mtime_ns))
    with pytest.raises(JsonRpcException, match="changed meanwhile"):
        await editor.command("rename", kind="intent", old="greet", new="hello")
    await editor.command("rename", kind="intent", old="greet", new="hello")
    assert editor.texts == {"a.nlu": "hi -> hello\n", "b.nlu": "\nyo -> hello\n"}


@pytest.mark.parametrize("reopened", [False, True])
async def test_an_action_from_before_a_change_is_refused(start, profile, reopened):
    editor = await start({"a.nlu": WRONG + MOVIES}, profile)
    editor.open("a.nlu")
    action = (await editor.actions("a.nlu", editor.range_of("a.nlu", "horror")))[MOVE]
    if reopened:  # With the same version, as Neovim does.
        document = {"uri": editor.uri("a.nlu"), "version": editor.versions["a.nlu"], "languageId": "nlu"}
        editor.notify("textDocument/didClose", textDocument={"uri": document["uri"]})
        editor.notify("textDocument/didOpen", textDocument=document | {"text": "so " + WRONG + MOVIES})
    else:
        editor.replace("a.nlu", 0, 0, "so ")
    with pytest.raises(JsonRpcException, match="changed meanwhile"):
        await editor.run(action)


async def test_an_action_can_be_resolved_for_a_preview_and_another_one_chosen(start, profile):
    editor = await start({"a.nlu": WRONG + MOVIES}, profile)
    editor.open("a.nlu")
    actions = await editor.actions("a.nlu", editor.range_of("a.nlu", "horror movie"))
    await editor.request("codeAction/resolve", **actions["Remove the GENRE slot"])
    await editor.run(actions[MOVE])
    assert editor.texts["a.nlu"] == "get a { GENRE horror } movie -> find\n" + MOVIES


async def test_a_hint_gets_its_edit_only_while_its_text_stands(start):
    editor = await start({"a.nlu": TRAVEL + "fly to oslo\n"}, settings={"suggestions": True})
    editor.open("a.nlu")
    await editor.until(lambda: editor.statuses and editor.statuses[-1].model.state == "ready")
    hint, *_ = await editor.request("textDocument/inlayHint", "a.nlu", range=editor.range_of("a.nlu", TRAVEL + "fly"))
    editor.apply_edits("a.nlu", (await editor.request("inlayHint/resolve", **hint))["textEdits"])
    assert editor.texts["a.nlu"] == TRAVEL + "fly to { CITY oslo } -> book\n"
    assert "textEdits" not in await editor.request("inlayHint/resolve", **hint)


async def test_an_open_queue_follows_a_rename_on_the_command_line(start, slotwise):
    editor = await start({"a.nlu": TRAVEL + "weather in { CITY bern } today -> book\n"})
    await editor.command("audit")
    await editor.until(lambda: editor.statuses and editor.statuses[-1].audit.state in ("done", "failed"))
    suspect, *_ = (await editor.command("review"))["suspects"]
    for names in (["intent", "forecast", "weather"], ["slot", "CITY", "TOWN"]):
        assert slotwise("rename", *names, "a.nlu", "--write").exit_code == 0
    await editor.command("review", id=suspect["id"], verdict="accept")
    assert editor.texts["a.nlu"].endswith("weather in { TOWN bern } today -> weather\n")


async def test_findings_do_not_come_or_come_back_while_a_rename_is_unsaved(start, folder, slotwise):
    examples = rasa_corpus("play some [horror movie](genre) now")
    domain = "intents: [find_film, book_seat]\nentities: [genre, city]\n"
    write(folder, {"data/nlu.yml": examples, "domain.yml": domain, "saved.nluq": "{ genre * }\n"})
    slotwise("check", ".", "--accept")
    editor = await start({})
    editor.open("data/nlu.yml")
    editor.open("saved.nluq", "# Unsaved\n{ genre * }\n")
    await editor.command("rename", kind="slot", old="genre", new="kind")
    await editor.settle()
    assert await editor.diagnostics("data/nlu.yml") == []
    assert editor.texts["saved.nluq"] == "# Unsaved\n{ kind * }\n"

    # A further record goes to the unsaved text too, as saving that would otherwise lose it.
    (accepted,) = folder.rglob("slotwise-accepted.jsonl")
    on_disk = accepted.read_text()
    at = editor.texts["data/nlu.yml"].index("    - play")
    editor.replace("data/nlu.yml", at, at, "    - see one [war movie](kind)\n")
    assert await editor.diagnostics("data/nlu.yml")
    await editor.command("accept", uri=editor.uri("data/nlu.yml"))
    await editor.settle()
    assert editor.codes("data/nlu.yml") == []
    assert accepted.read_text() == on_disk
    write(folder, editor.texts)
    assert slotwise("check", ".").exit_code == 0


async def test_a_rename_from_outside_the_corpora_does_not_guess_between_them(start):
    files = {"a/data.nlu": "hi -> greet\nbye -> leave\n", "b/data.nlu": "yo -> greet\n"}
    editor = await start(files | {"a/slotwise.toml": "", "b/slotwise.toml": ""})
    editor.open("b/data.nlu")
    with pytest.raises(JsonRpcException, match="Several corpora have the intent `greet`"):
        await editor.command("rename", kind="intent", old="greet", new="hello")
    await editor.command("rename", kind="intent", old="leave", new="go")
    assert editor.texts == files | {"a/data.nlu": "hi -> greet\nbye -> go\n"}


@pytest.mark.parametrize("unsaved", ["", "# Unsaved\n"])
async def test_a_fix_declares_labels_in_the_domain_as_the_editor_has_it(start, unsaved):
    domain = "intents: [greet]\nentities: []\n"
    editor = await start({"domain.yml": domain, "data/nlu.yml": NLU})
    editor.open("data/nlu.yml")
    if unsaved:
        editor.open("domain.yml", unsaved + domain)
    await editor.settle()
    for name in ("book", "city"):
        actions = await editor.actions("data/nlu.yml", editor.range_of("data/nlu.yml", name))
        await editor.run(actions[f"Add {name} to domain.yml"])
    assert editor.texts["domain.yml"] == unsaved + "intents: [greet, book]\nentities: [city]\n"
    await editor.settle()
    assert "unknown-label" not in editor.codes("data/nlu.yml")


async def test_a_fix_declares_labels_in_the_settings_with_no_saving_between(start):
    editor = await start({"slotwise.toml": '[schema]\nintents = ["greet"]\n', "a.nlu": "fly -> book\nbye -> leave\n"})
    editor.open("a.nlu")
    for name in ("book", "leave"):
        await editor.run(
            (await editor.actions("a.nlu", editor.range_of("a.nlu", name)))[f"Add {name} to slotwise.toml"]
        )
    assert editor.texts["slotwise.toml"] == '[schema]\nintents = ["greet", "book", "leave"]\n'


async def test_a_rename_outside_the_folders_says_what_it_searched(start, tmp_path_factory):
    other = tmp_path_factory.mktemp("other")
    write(other, {"a.nlu": "hi -> greet\n", "b.nlu": "yo -> greet\n"})
    editor, uri = await start({}), (other / "a.nlu").as_uri()
    editor.open(uri, "hi -> greet\n", "nlu")
    await editor.request("textDocument/rename", uri, position={"line": 0, "character": 8}, newName="hello")
    assert "only open files were searched" in editor.client.messages[-1].message
