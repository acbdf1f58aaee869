"""The manual's links lead somewhere, and its examples work."""

import re
import shlex
import shutil
from os.path import normpath
from pathlib import Path

import pytest

from slotwise import Corpus
from slotwise.settings.file import settings_for
from tests.support import in_memory

ROOT = Path(__file__).parents[1]
PAGES = ["README.md", "corpora/README.md", *sorted(f"docs/{page.name}" for page in ROOT.glob("docs/*.md"))]

# A part of the output of each command that the README shows without it, by the name of the command.
README_OUTPUT = {
    "check": "+how much have I spent on { CATEGORY groceries } { DATE this year } -> spending",
    "audit": "+ send { AMOUNT 40 dollars } to { PERSON Mia } { DATE tomorrow } -> pay_person",
    "query": "from { SOURCE checking } to { TARGET savings } -> transfer",
    "rewrite": "+I need to pay my { BILL water } bill { DATE today } -> pay_bill",
    "stats": "100 dollars",
    "train": "Saved in model",
}

# A sample before and after each rewrite in the table of docs/queries.md, by its query.
REWRITES = {
    '{ GENRE "* movie" }': ("a { GENRE horror movie } -> find", "a { GENRE horror } movie -> find"),
    '~"ubuntu { VERSION * }"': ("on ubunto { VERSION 14 } -> help", "on { VERSION ubunto 14 } -> help"),
    '{ TIME "at *" or "by *" }': ("come { TIME by six pm } -> book", "come by { TIME six pm } -> book"),
    '"from { CITY * }"': ("from { CITY Oslo } to { CITY Rome } -> go", "from { ORIGIN Oslo } to { CITY Rome } -> go"),
    '"{ A * } to { B * }"': ("{ A Oslo } to { B Rome } -> go", "{ B Oslo } to { A Rome } -> go"),
    '"new york"': ("to New York today -> go", "to { CITY New York } today -> go"),
    "{ NOISE * }": ("{ NOISE um } to { CITY Rome } -> go", "um to { CITY Rome } -> go"),
    '"to { * * }"': ("{ CITY Oslo } to { CITY Rome } -> go", "{ CITY Oslo } to { CITY(role=to) Rome } -> go"),
    '"my balance" -> transfer': ("show my balance -> transfer", "show my balance -> balance"),
    '"^ hello"': ("hello, a table -> book", "hello, a table -> book, greet"),
}


def text_of(page):
    return (ROOT / page).read_text("utf-8")


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", text_of(page), re.DOTALL)


def prose(page):
    return re.sub(r"^ *```.*?^ *```", "", text_of(page), flags=re.DOTALL | re.MULTILINE)


def links(page):
    """The path from the repository's root, and the anchor, of each link or image that is not on the web."""
    outside_code = re.sub(r"`[^`]*`", "code", prose(page))
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)", outside_code):
        path = (ROOT / page).parent / target if target else ROOT / page
        yield Path(normpath(path)).relative_to(ROOT).as_posix(), anchor


def anchors(page):
    """GitHub's anchors for the headings of a page."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def transcript(page):
    """Each command in a page's `console` blocks, with the output that is shown for it."""
    return re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", "".join(blocks(page, "console")), re.MULTILINE)


def example_commands(page):
    return [(command, shown) for command, shown in transcript(page) if re.match("slotwise .*corpora/example", command)]


def check_command(slotwise, command, shown):
    """The command must print the shown parts, in their order. A `…` stands between two parts."""
    words, stdin = shlex.split(command, comments=True), None
    if words[0] == "echo":
        stdin, words = words[1], words[3:]
    assert words[0] == "slotwise"
    result = slotwise(*words[1:], stdin=stdin)
    assert result.exit_code in ((0, 1) if words[1] == "check" else (0,)), result.output
    parts = [part.strip() for part in shown.split("…") if part.strip()]
    assert parts, f"show some output of `{command}`"
    pattern = ".*".join(map(re.escape, parts))
    assert re.search(pattern, result.output, re.DOTALL), f"$ {command}\n{result.output}"


@pytest.mark.parametrize("page", [*PAGES, "CHANGELOG.md"])
def test_every_link_and_anchor_leads_somewhere(page):
    for target, anchor in links(page):
        assert (ROOT / target).exists(), target
        assert not anchor or anchor in anchors(target), f"{target}#{anchor}"


def test_the_readme_or_the_contributors_page_lists_every_page():
    listed = {target for target, _ in links("README.md")}
    listed |= {target for target, _ in links("docs/contributing.md") if target.startswith("docs/writing-")}
    assert [page for page in PAGES if page.startswith("docs/") and page not in listed] == []


@pytest.mark.parametrize("page", [page for page in PAGES if example_commands(page)])
def test_commands_on_the_example_corpus_print_what_is_shown(page, folder, slotwise):
    shutil.copytree(ROOT / "corpora/example", folder / "corpora/example")
    for command, shown in example_commands(page):
        if page == "README.md" and not shown:
            shown = README_OUTPUT[command.split()[1]]
        check_command(slotwise, command, shown)


def test_the_tutorial_prints_what_is_shown_and_leaves_a_clean_bot(folder, slotwise):
    shutil.copytree(ROOT / "corpora/tutorial-bot", folder, dirs_exist_ok=True)
    for command, shown in transcript("docs/tutorial.md"):
        check_command(slotwise, command, shown)
    before = text_of("corpora/tutorial-bot/data/nlu.yml").splitlines()
    after = (folder / "data/nlu.yml").read_text().splitlines()
    assert len(after) == len(before)
    assert [line.strip() for line in after if line not in before] == [
        "- please book a table for [4](guests) people on [Monday](day)",
        "- can we get a table [tomorrow](day) at [7 pm](time)?",
        "- can I book a table outside for [Friday](day)?",
        "- intent: cancel_booking",
    ]
    assert all("cancel_booking" in (folder / name).read_text() for name in ("domain.yml", "data/stories.yml"))
    assert slotwise("check").exit_code == 0


def test_each_documented_rewrite_does_what_its_row_says():
    rows = re.findall(r"^\| [A-Z][^|]* \| `(.*)` \| `(.*)` \|$", text_of("docs/queries.md"), re.MULTILINE)
    assert [query for query, _ in rows] == list(REWRITES)
    for query, replacement in rows:
        before, after = REWRITES[query]
        corpus = Corpus.from_samples([before])
        corpus.rewrite(query, replacement)
        assert str(corpus[0]) == after


def test_the_example_of_settings_is_read(folder):
    (folder / "slotwise.toml").write_text(blocks("docs/settings.md", "toml")[0])
    assert settings_for(folder).values.corpus[0].fields.text == "utterance"


def test_every_line_in_the_example_of_the_one_line_format_is_a_sample_or_a_comment():
    example = blocks("docs/nlu-format.md", "nlu")[0]
    dataset = in_memory(example)
    assert not dataset.problems()
    assert len(dataset.index) == sum(bool(line) and not line.startswith("#") for line in example.splitlines()) > 0
