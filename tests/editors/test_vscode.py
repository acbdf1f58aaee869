import json
import re

import pytest
from playwright.sync_api import expect

from tests.editors.support import FLAWED, MISLABELLED, SCRIPTS, nlu_corpus
from tests.editors.workbench import install_extension, open_browser, open_workbench
from tests.support import write

# Each folder is a corpus of its own, so the tests can share a workbench in any order.
FILES = {
    **{f"{format}/{name}": text for format, (name, text, _, _) in FLAWED.items()},
    "labels/towns.nlu": nlu_corpus("seats in San Jose now -> book_seat"),
    "labels/tidy.nlu": "stay in {city Oslo} -> book_seat\n",
    "labels/other.json": '{"private":true}',
    "audit/doubtful.nlu": nlu_corpus(*MISLABELLED),
    "model/plain.nlu": nlu_corpus("get me two seats in Lima"),
    "views/browse.nlu": nlu_corpus("good morning -> greet"),
    "project/data/trips.yml": "nlu:\n- intent: go\n  examples: |\n    - to [Oslo](city)\n",
    "project/domain.yml": "intents: [go]\nentities: [city]\n",
    "views/saved.nluq": '{ city "Oslo" }\n',
}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    install_extension(home)
    return home


@pytest.fixture(scope="module")
def browser():
    with open_browser() as browser:
        yield browser


@pytest.fixture(scope="module")
def shared(browser, home, tmp_path_factory):
    folder = tmp_path_factory.mktemp("workspace")
    write(folder, {**FILES, **{f"{name.split('/')[0]}/slotwise.toml": "" for name in FILES}})
    with open_workbench(browser, folder, home) as workbench:
        expect(workbench.status).to_contain_text("samples")
        yield workbench


@pytest.fixture
def code(shared, tmp_path):
    yield shared
    shared.page.screenshot(path=tmp_path / "last.png")
    shared.press("Escape")


@pytest.mark.parametrize("format", FLAWED)
def test_warning_fix_hover_and_query(code, format):
    name, text, line, fixed = FLAWED[format]
    code.open(f"{format}/{name}")
    warnings = code.editor.locator(".squiggly-warning")
    expect(warnings).to_have_count(1)

    code.go_to(line, text.split("\n")[line - 1].index("movie") + 2)
    expect(code.hover()).to_contain_text("slot-boundary")
    code.press("Escape")
    code.show_code_actions("Control+.")
    code.press("Enter")
    expect(code.line(fixed)).to_be_visible()
    expect(warnings).to_have_count(0)

    code.go_to(line, fixed.index("genre") + 2)
    expect(code.hover()).to_contain_text(re.compile("33.*horror", re.DOTALL))

    code.go_to(20, 1)
    code.press("Alt+Q")
    code.fill_box('"some { genre * }"')
    expect(code.choices.nth(1)).to_contain_text("play some { genre horror } movie now")
    code.press("Enter")
    code.expect_results('"some { genre * }"')
    expect(code.rows("Query Results")).to_have_count(1)
    code.rows("Query Results").filter(has_text=name).click()
    code.expect_cursor(f"Ln {line},")


def test_labelling_with_the_keys(code):
    code.open("labels/towns.nlu")
    code.go_to(1, 10)
    code.press("Alt+L")
    expect(code.choices.first).to_contain_text("city")
    code.press("Enter")
    expect(code.line("seats in { city San } Jose now")).to_be_visible()

    code.go_to(1, 18)
    code.show_code_actions("Alt+=")
    code.page.locator(".action-widget .monaco-list-row.action", has_text="Jose").wait_for()
    code.press("ArrowDown")
    code.press("Enter")
    expect(code.line("seats in { city San Jose } now")).to_be_visible()

    code.go_to(1, 18)
    code.press("Alt+U")
    expect(code.line("seats in San Jose now")).to_be_visible()

    code.go_to(1, 10)
    code.press("Control+Shift+ArrowRight")
    code.press("Control+Shift+ArrowRight")
    code.press("Alt+L")
    code.fill_box("town")
    code.choose("new label")
    expect(code.line("seats in { town San Jose } now")).to_be_visible()


def test_a_rename_reaches_unsaved_text_in_any_language(code):
    code.open("project/domain.yml")
    code.run("Change Language Mode")
    code.fill_box("Ini")
    code.choose("Ini")
    code.go_to(1, 1)
    code.page.keyboard.insert_text("# Unsaved\n")
    code.open("project/data/trips.yml")
    code.go_to(4, 18)
    code.press("F2")
    code.page.locator(".rename-input:visible").fill("town")
    code.press("Enter")
    expect(code.line("[Oslo](town)")).to_be_visible()
    code.open("project/domain.yml")
    expect(code.line("entities:")).to_have_text("entities: [town]")


def test_only_our_own_languages_get_our_formatter(code):
    code.open("labels/tidy.nlu")
    code.run("Format Document")
    expect(code.line("{ city Oslo }")).to_be_visible()
    code.open("labels/other.json")
    code.run("Format Document")
    expect(code.line('"private": true')).to_be_visible()


def test_a_lens_lists_results_that_follow_edits(code):
    code.open("views/saved.nluq")
    code.editor.locator(".codelens-decoration a", has_text="4 matches").click()
    code.expect_results('{ city "Oslo" }')
    expect(code.rows("Query Results")).to_have_count(4)
    code.open("views/browse.nlu")
    code.go_to(1, 1)
    code.page.keyboard.insert_text("fly to { city Oslo } -> book_seat\n")
    expect(code.rows("Query Results")).to_have_count(5)


def test_the_side_bar_history_and_report(code):
    code.open("views/browse.nlu")
    code.press("Alt+Q")
    code.fill_box("-> gret")
    expect(code.choices.nth(1)).to_contain_text("greet")
    code.press("Enter")
    code.expect_results("-> gret")
    code.run("Slotwise: Run Query")
    expect(code.choices.first).to_contain_text("-> gret")
    code.press("Escape")

    code.rows("Intents").filter(has_text="greet").click()
    code.expect_results("greet")
    expect(code.rows("Query Results")).to_contain_text(["good morning"])

    code.run("Slotwise: Show Report")
    report = code.page.frame_locator("iframe.webview").frame_locator("#active-frame")
    expect(report.locator("body")).to_contain_text("find_film")
    code.run("View: Close Editor")


def test_a_suggestion_shows_and_is_accepted(code):
    code.open("model/plain.nlu")
    code.go_to(1, 1)
    expect(code.line("get me two seats")).to_contain_text("book_seat")
    expect(code.status).to_contain_text("model ready")
    code.press("Alt+Enter")
    expect(code.page.locator(".tab.active.dirty")).to_be_visible()
    expect(code.line("get me two seats")).to_have_text("get me two seats in { city Lima } -> book_seat")

    code.run("Slotwise: Try an Utterance")
    code.fill_box("show me a good crime movie")
    expect(code.choices.first).to_contain_text("show me a good { genre crime } movie -> find_film")
    code.press("Escape")
    code.run("Slotwise: Train Model")
    expect(code.page.locator(".statusbar")).to_contain_text("Training")


def test_an_audit_is_reviewed_with_single_keys(code):
    code.open("audit/doubtful.nlu")
    code.run("Slotwise: Audit Labels")
    queue, view = code.rows("Review Queue"), code.page.locator(".pane:focus-within", has_text="Review Queue")
    queue.filter(has_text=MISLABELLED[0]).click()
    expect(view).to_contain_text("Suggested: book me two seats in { city Lima } -> book_seat")
    code.press("a")
    expect(code.line("book me two seats in { city Lima } -> book_seat")).to_be_visible()
    expect(queue.filter(has_text=MISLABELLED[0])).to_have_count(0)

    queue.filter(has_text=MISLABELLED[1]).click()
    expect(view).to_contain_text("Suggested: show me a good")
    code.expect_cursor("Ln 2,")
    code.press("k")
    expect(queue.filter(has_text=MISLABELLED[1])).to_have_count(0)
    expect(code.line(MISLABELLED[1])).to_be_visible()
    code.run("Slotwise: Stop or Clear the Audit")
    expect(code.page.locator(".pane", has_text="Review Queue")).to_be_hidden()


def test_restricted_mode_runs_no_program_that_the_workspace_names(browser, home, tmp_path):
    name, text, _, _ = FLAWED["nlu"]
    folder, mark = tmp_path / "workspace", tmp_path / "ran"
    settings = json.dumps({"slotwise.serverPath": str(folder / "slotwise")})
    write(folder, {name: text, "slotwise": f"#!/bin/sh\n: > {mark}\n", ".vscode/settings.json": settings})
    (folder / "slotwise").chmod(0o755)

    with open_workbench(browser, folder, home, trusted=False, server=False) as code:
        code.open(name)
        expect(code.notifications).to_contain_text("pip install")
        code.configure({"slotwise.serverPath": str(SCRIPTS / "slotwise")})
        expect(code.editor.locator(".squiggly-warning")).to_have_count(1)
    assert not mark.exists()
