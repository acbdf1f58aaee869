"""In real Neovim, an edit is applied only to the text that it was worked out on."""

import pytest

from tests.editors.neovim import NO_MODEL
from tests.editors.support import FLAWED, REPOSITORY
from tests.support import write

BIO = {
    "train/seq.in": "fares to oslo\nflights to rome\n",
    "train/seq.out": "O O B-toloc.city_name\nO O B-toloc.city_name\n",
    "train/label": "atis_flight#atis_airfare\natis_flight\n",
}
RESPONSES = """responses:
  utter_ask:
  - text: Where to?
    buttons:
    - title: Oslo
      payload: '/book_flight{"city": "Oslo"}'
"""
RASA = {
    "data/nlu.yml": "nlu:\n- intent: book_flight\n  examples: |\n    - to [Oslo](city)\n",
    "domain.yml": "intents: [book_flight]\nentities: [city]\n",
    "data/responses.yml": RESPONSES,
}
WITHOUT_PLUGIN = f"""
vim.opt.runtimepath:remove({str(REPOSITORY / "neovim")!r})
vim.filetype.add({{ filename = {{ ["seq.in"] = "text" }} }})
vim.lsp.config("plain", {{ cmd = {{ "slotwise", "server" }}, filetypes = {{ "text" }}, root_dir = vim.fn.getcwd() }})
vim.lsp.enable("plain")
"""
# Runs `_G.meanwhile` between the server's sending of an edit and its arrival.
DELAYED = """
vim.lsp.config("slotwise", { handlers = { ["workspace/applyEdit"] = function(...)
  vim.cmd(_G.meanwhile or "")
  _G.meanwhile = nil
  return require("slotwise.edits").on_apply_edit(...)
end } })
"""


@pytest.fixture
def served(edit):
    def start(files, init=NO_MODEL):
        nvim = edit(files, init)
        nvim.until_served()
        return nvim

    return start


def rename(nvim, kind, old, new):
    nvim.command(f"Slotwise rename {kind} {old} {new}")
    nvim.until_notice(f"to `{new}`")


def saved(nvim, tmp_path, name):
    nvim.command("wall")
    return (tmp_path / "project" / name).read_text()


def change_by_hand(nvim, name, command):
    """Without entering the buffer, as a script or a plugin would."""
    nvim.api.exec_lua(
        "local name, command = ... local buffer = vim.fn.bufadd(name) vim.fn.bufload(buffer)"
        " vim.api.nvim_buf_call(buffer, function() vim.cmd(command) end)",
        name,
        command,
    )


def test_several_renames_in_hidden_bio_files(served, tmp_path):
    nvim = served(BIO)
    rename(nvim, "intent", "atis_flight", "flight")
    rename(nvim, "intent", "atis_airfare", "airfare")
    rename(nvim, "slot", "toloc.city_name", "city")
    rename(nvim, "intent", "flight", "trip")
    assert saved(nvim, tmp_path, "train/label") == "trip#airfare\ntrip\n"
    assert saved(nvim, tmp_path, "train/seq.out") == "O O B-city\nO O B-city\n"


def test_an_intent_and_an_entity_that_share_a_payload(served, tmp_path):
    nvim = served(RASA)
    nvim.keys("/book_flight<CR>")
    nvim.lua("vim.lsp.buf.rename('book')")
    nvim.until_line(2, "- intent: book")
    nvim.keys("/city<CR>")
    nvim.lua("vim.lsp.buf.rename('destination')")
    nvim.until_line(4, "    - to [Oslo](destination)")
    assert saved(nvim, tmp_path, "data/responses.yml").endswith("""'/book{"destination": "Oslo"}'\n""")
    assert saved(nvim, tmp_path, "domain.yml") == "intents: [book]\nentities: [destination]\n"


def test_a_hidden_buffer_that_was_changed_by_hand_or_on_disk(served, tmp_path):
    nvim = served(RASA)
    change_by_hand(nvim, "data/responses.yml", "normal! ggO# Answers")
    change_by_hand(nvim, "domain.yml", "")
    write(tmp_path / "project", {"domain.yml": "# Names\n" + RASA["domain.yml"]})
    rename(nvim, "slot", "city", "town")
    assert saved(nvim, tmp_path, "data/responses.yml") == "# Answers\n" + RESPONSES.replace("city", "town")
    assert saved(nvim, tmp_path, "domain.yml") == "# Names\nintents: [book_flight]\nentities: [town]\n"


def test_an_edit_that_was_undone_in_a_hidden_buffer(served, tmp_path):
    nvim = served(BIO)
    rename(nvim, "intent", "atis_flight", "flight")
    change_by_hand(nvim, "train/label", "undo")
    rename(nvim, "intent", "atis_airfare", "airfare")
    assert saved(nvim, tmp_path, "train/label") == "atis_flight#airfare\natis_flight\n"


@pytest.mark.parametrize("name", RASA)
def test_an_edit_that_is_overtaken_is_refused_whole(served, tmp_path, name):
    nvim = served(RASA, NO_MODEL + DELAYED)
    change_by_hand(nvim, name, "")
    nvim.api.exec_lua("_G.meanwhile = ...", f"call appendbufline(bufnr('{name}'), 0, '# Note')")
    nvim.command("Slotwise rename slot city town")
    nvim.until_notice(f"{name} changed meanwhile")
    assert {each: saved(nvim, tmp_path, each) for each in RASA} == RASA | {name: "# Note\n" + RASA[name]}
    rename(nvim, "slot", "city", "town")
    assert all("city" not in saved(nvim, tmp_path, each) for each in RASA)


def test_a_buffer_that_cannot_be_modified_stops_the_whole_edit(served, tmp_path):
    nvim = served(RASA)
    change_by_hand(nvim, "domain.yml", "setlocal nomodifiable")
    nvim.command("Slotwise rename slot city town")
    nvim.until_notice("domain.yml cannot be modified")
    assert {each: saved(nvim, tmp_path, each) for each in RASA} == RASA


def test_a_fix_that_is_chosen_after_the_text_has_changed(served):
    name, text, _, _ = FLAWED["nlu"]
    nvim = served({name: text})
    nvim.until_warnings(1)
    nvim.api.exec_lua("vim.ui.select = function(items, _, reply) _G.choose = function() reply(items[1]) end end")
    nvim.lua("vim.lsp.buf.code_action()")
    nvim.until("_G.choose ~= nil")
    nvim.keys("Iplease <Esc>")
    nvim.lua("_G.choose()")
    nvim.until_notice("changed meanwhile")
    assert nvim.api.current.line == "please " + text.split("\n")[0]


def test_without_the_plugin_the_second_rename_waits_for_saving(edit, tmp_path):
    nvim = edit(BIO, WITHOUT_PLUGIN)
    nvim.until("#vim.lsp.get_clients({ bufnr = 0 })")

    def refusal(old, new):
        command = {"command": "slotwise.rename", "arguments": [{"kind": "intent", "old": old, "new": new}]}
        return nvim.lua("vim.lsp.get_clients()[1]:request_sync('workspace/executeCommand', ..., 60000).err", command)

    assert refusal("atis_flight", "flight") is None
    assert "train/label is not saved" in refusal("atis_airfare", "airfare")["message"]
    assert saved(nvim, tmp_path, "train/label") == "flight#atis_airfare\nflight\n"
    assert refusal("atis_airfare", "airfare") is None
    assert saved(nvim, tmp_path, "train/label") == "flight#airfare\nflight\n"


def test_a_rename_reaches_the_unsaved_text_of_slotwises_own_files(served, tmp_path):
    own = {
        "slotwise.toml": '[schema]\nslots = ["city"]\n',
        "saved.nluq": "{ city * }\n",
        "slotwise-accepted.jsonl": '{"rule": "audit", "sample": "to { city Oslo } -> go"}\n',
    }
    nvim = served({"a.nlu": "to { city Oslo } -> go\n"} | own)
    for name in own:
        change_by_hand(nvim, name, "normal! ggO")
    rename(nvim, "slot", "city", "town")
    for name, text in own.items():
        assert saved(nvim, tmp_path, name) == "\n" + text.replace("city", "town")
