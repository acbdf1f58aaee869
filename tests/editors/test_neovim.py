import shutil

import pytest

from tests.editors.neovim import NO_MODEL
from tests.editors.support import FLAWED, MISLABELLED, REPOSITORY, SCRIPTS, environment, nlu_corpus

NO_SERVER = "vim.lsp.config('slotwise', { cmd = { 'no-such-slotwise', 'server' } })"


def apply_preferred_fix(nvim):
    nvim.lua("vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.isPreferred end })")


@pytest.mark.parametrize("format", FLAWED)
def test_warning_fix_hover_query_and_rename(edit, format):
    name, text, line, fixed = FLAWED[format]
    nvim = edit({name: text})

    (warning,) = nvim.until_warnings(line)
    assert "movie" in warning["message"]
    nvim.api.current.window.cursor = (line, warning["col"])
    apply_preferred_fix(nvim)
    nvim.until_line(line, fixed)
    nvim.until_warnings(line, lambda warnings: not warnings)

    nvim.keys("0/genre<CR>K")
    hover = nvim.read_float()
    assert "33" in hover
    assert "horror" in hover

    nvim.keys("G")
    nvim.command('Slotwise query "some { genre * }"')
    assert len(nvim.until_quickfix('"some { genre * }"')) == 1
    nvim.keys("<CR>")
    assert nvim.api.current.line == fixed

    nvim.keys("0/genre<CR>")
    nvim.lua("vim.lsp.buf.rename('kind')")
    nvim.until_line(line, fixed.replace("genre", "kind"))
    assert "\n".join(nvim.api.current.buffer[:]).count("kind") == 33


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_positions_after_emoji_cjk_and_a_line_separator(edit, encoding):
    capabilities = f"{{ capabilities = {{ general = {{ positionEncodings = {{ '{encoding}' }} }} }} }}"
    nvim = edit({"a.nlu": nlu_corpus()}, init=f"{NO_MODEL} vim.lsp.config('slotwise', {capabilities})")
    nvim.until_served()
    assert nvim.lua("vim.lsp.get_clients()[1].offset_encoding") == encoding
    start = "😀 明天\u2028 a "
    nvim.api.current.buffer[:0] = [start, f"{start}{{ genre horror movie }} -> find_film"]

    warnings = nvim.until_warnings(2, lambda warnings: len(warnings) == 2)
    underlined = [nvim.api.current.buffer[1].encode()[found["col"] : found["end_col"]].decode() for found in warnings]
    assert sorted(underlined) == ["horror movie", "\u2028"]
    nvim.keys("2G0fh")
    nvim.answer("Move")
    apply_preferred_fix(nvim)
    nvim.until_line(2, f"{start}{{ genre horror }} movie -> find_film")

    nvim.keys("1GA😀 杭州<Esc>vh:Slotwise label city<CR>")
    nvim.until_line(1, f"{start}😀 {{ city 杭州 }}")
    nvim.command('Slotwise query "horror movie" and "明天"')
    (match,) = nvim.until_quickfix('"horror movie"')
    assert nvim.api.current.buffer.options["buftype"] == "quickfix"
    nvim.keys("<CR>")
    assert nvim.api.current.line.encode()[match["col"] - 1 : match["end_col"] - 1] == "明天".encode()


def test_mit_movie(edit, data, slotwise, tmp_path):
    assert slotwise("convert", data / "mit-movie/engtrain.bio", "-o", tmp_path / "movie.nlu").exit_code == 0
    text = (tmp_path / "movie.nlu").read_text()
    line = next(number for number, text in enumerate(text.split("\n"), 1) if "{ GENRE horror movie }" in text)
    nvim = edit({"movie.nlu": text})
    flawed = nvim.api.current.buffer[line - 1]

    (warning,) = nvim.until_warnings(line)
    nvim.api.current.window.cursor = (line, warning["col"])
    apply_preferred_fix(nvim)
    nvim.until_line(line, flawed.replace("horror movie }", "horror } movie"))
    nvim.until_warnings(line, lambda warnings: not warnings)

    nvim.keys("0/GENRE<CR>K")
    assert "comedy" in nvim.read_float()

    nvim.api.current.buffer.append("a { GENRE zeppelin } movie")
    nvim.command('Slotwise query "{ GENRE * } movie"')
    matches = nvim.until_quickfix('"{ GENRE * } movie"')
    assert len(matches) == 1159 + 2
    assert matches[-1]["text"] == "a { GENRE zeppelin } movie"


def test_labelling_with_the_default_keys(edit):
    nvim = edit({"a.nlu": nlu_corpus("seats in San Jose now -> book_seat", "not in San Jose -> book_seat")})
    nvim.until_served()

    nvim.answer("^city")
    nvim.keys(r"0fSve\l")
    nvim.until_line(1, "seats in { city San } Jose now -> book_seat")
    assert nvim.lua("_G.offered")[0].startswith("city")

    nvim.answer("Jose")
    nvim.keys(r"0fS\g")
    nvim.until_line(1, "seats in { city San Jose } now -> book_seat")

    nvim.keys(r"0fS\u")
    nvim.until_line(1, "seats in San Jose now -> book_seat")

    nvim.answer("Another name", typed="town")
    nvim.keys(r"0fSvee\L")
    nvim.until_line(2, "not in { town San Jose } -> book_seat")

    nvim.answer("find_film")
    nvim.keys(r"ggVj\i")
    nvim.until_line(2, "not in { town San Jose } -> find_film")


def test_statistics_completion_and_mistakes(edit):
    nvim = edit({"a.nlu": nlu_corpus()})
    nvim.until_served()
    nvim.command("Slotwise stats slot city")
    nvim.until("vim.fn.search('Values')")
    assert "oslo" in str(nvim.api.current.buffer[:]).lower()
    nvim.keys("q")
    nvim.command("Slotwise stats")
    nvim.until("vim.fn.search('Samples.*64')")
    nvim.keys("q")

    assert nvim.api.funcs.getcompletion("Slotwise st", "cmdline") == ["stats", "status"]
    assert nvim.api.funcs.getcompletion("Slotwise rename intent f", "cmdline") == ["find_film"]

    nvim.command("Slotwise query { gnere * }")
    nvim.until_notice("`genre`")
    nvim.command("Slotwise rename genre")
    nvim.until_notice("rename slot|intent OLD NEW")


def test_a_query_file_has_lenses_that_fill_the_quickfix_list(edit):
    nvim = edit({"saved.nluq": '{ city "Oslo" }\n', "a.nlu": nlu_corpus()})
    nvim.until("vim.inspect(vim.lsp.codelens.get(0))", lambda lenses: "4 matches" in lenses)
    nvim.lua("vim.lsp.codelens.run()")
    assert len(nvim.until_quickfix('{ city "Oslo" }')) == 4


def test_a_suggestion_shows_and_is_accepted(edit):
    nvim = edit({"a.nlu": nlu_corpus("get me two seats in Lima")}, init="")
    nvim.until("require('slotwise').status()", lambda status: status.endswith("model ready"))
    nvim.until("vim.inspect(vim.lsp.inlay_hint.get({ bufnr = 0 }))", lambda hints: "city" in hints)
    nvim.keys(r"\a")
    nvim.until_line(1, "get me two seats in { city Lima } -> book_seat")

    nvim.command("Slotwise try show me a good crime movie")
    assert "{ genre crime }" in nvim.read_float()
    nvim.lua("require('table.clear')(_G.notices)")
    nvim.command("Slotwise train")
    nvim.until_notice("Training")


def test_an_audit_is_reviewed_with_single_keys(edit, tmp_path):
    nvim = edit({"a.nlu": nlu_corpus(*MISLABELLED)})
    nvim.until_served()
    corpus = nvim.api.current.buffer
    nvim.command("Slotwise audit 2")
    nvim.until_notice(":Slotwise review")
    corpus[:0] = ["# The suspects follow their lines."]

    nvim.command("Slotwise review")
    first = nvim.until("vim.fn.getline(2)")
    nvim.keys("s")
    second = nvim.until("vim.fn.getline(2)", lambda line: line != first)
    assert {first[2:], second[2:]} == set(MISLABELLED)
    suggestion = nvim.lua("vim.fn.getline(3)")[2:]
    nvim.keys("a")
    nvim.until_line(2, first)
    assert corpus[1 + MISLABELLED.index(second[2:])] == suggestion
    nvim.keys("i")
    nvim.until("vim.wo.winbar", lambda bar: bar.startswith("0 left"))
    assert first[2:] in corpus[:]
    assert (tmp_path / "project/slotwise-accepted.jsonl").exists()


def test_highlights_and_text_objects_need_no_server(edit):
    nvim = edit(
        {"a.nlu": "去 { city Oslo } or {city 杭州} -> book\nno slot\n", "b.nluq": '"a" or { city * }'}, NO_SERVER
    )
    nvim.until_highlighted()
    assert [nvim.captures(1, word) for word in ("city", "Oslo", "or", "book")] == [
        ["type"],
        ["string"],
        [],
        ["function"],
    ]
    nvim.keys("0cisRome<Esc>f杭yas")
    assert nvim.api.current.line == "去 { city Rome } or {city 杭州} -> book"
    assert nvim.api.funcs.getreg('"') == "{city 杭州}"
    nvim.keys("0visy")
    assert nvim.api.funcs.getreg("0") == "Rome"
    nvim.keys("jdas")
    assert nvim.api.current.line == "no slot"
    nvim.until_notice("pip install")

    nvim.command("edit b.nluq")
    nvim.until_highlighted()
    assert nvim.captures(1, "or") == ["keyword"]


def test_a_long_file_gets_colours_and_text_objects_with_no_tree(edit):
    nvim = edit({"a.nlu": "to { city Oslo }\n" * 3}, f"{NO_SERVER} require('slotwise').setup({{ max_tree_lines = 2 }})")
    nvim.until("vim.fn.maparg('as', 'o')")
    assert nvim.lua("vim.fn.synIDattr(vim.fn.synID(1, 7, true), 'name')") == "nluLabel"
    nvim.keys("das")
    assert nvim.api.current.line == "to "


def test_an_unrelated_file_is_served_only_on_request(edit):
    nvim = edit({"ci.yml": "jobs:\n  test: {}\n", "a.nlu": nlu_corpus()})
    nvim.command("edit a.nlu")
    nvim.until_served()
    assert nvim.lua("#vim.lsp.get_clients({ bufnr = vim.fn.bufnr('ci.yml') })") == 0
    nvim.command("edit ci.yml | Slotwise restart")
    nvim.until_served()


def test_the_active_environment_provides_the_server_and_it_restarts(edit, home):
    path = environment(home, server=False)["PATH"]
    nvim = edit({"a.nlu": nlu_corpus()}, PATH=path, VIRTUAL_ENV=SCRIPTS.parent)
    nvim.until_served()
    nvim.command("Slotwise restart")
    nvim.until("vim.tbl_map(function(client) return client.id end, vim.lsp.get_clients())", lambda ids: ids == [2])
    nvim.until_served()

    nvim.command("checkhealth slotwise")
    report = nvim.until("vim.fn.join(vim.fn.getline(1, '$'))", lambda report: "`nluq` parser" in report)
    assert "OK slotwise " in report
    assert "ERROR" not in report
    assert "WARNING" not in report


def test_it_installs_after_start_up_as_a_plugin_manager_does(edit):
    folder = str(REPOSITORY / "neovim")
    nvim = edit({"notes.txt": "", "a.nlu": nlu_corpus()}, f"vim.opt.runtimepath:remove({folder!r})")
    nvim.api.exec_lua("vim.opt.runtimepath:append(...) require('slotwise').setup()", folder)
    nvim.command("edit a.nlu")
    nvim.until_served()
    nvim.until_highlighted()
    assert nvim.captures(1, "genre") == ["type"]


def test_the_help_tags_are_current(edit, tmp_path):
    shutil.copytree(REPOSITORY / "neovim/doc", tmp_path / "doc")
    edit({"notes.txt": ""}).command(f"helptags {tmp_path / 'doc'}")
    assert (tmp_path / "doc/tags").read_text() == (REPOSITORY / "neovim/doc/tags").read_text()
