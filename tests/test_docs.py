"""The manual's links lead somewhere, and its examples work."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from slotwise.query.rewrite import parse_replacement
from slotwise.settings.file import settings_for
from slotwise.syntax.query import parse_query
from tests.support import in_memory

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "corpora/README.md", *sorted(ROOT.glob("docs/*.md"))]


def prose(page):
    return re.sub(
        r"```.*?```|`[^`\n]*`",
        lambda code: code[0] * (code[0][:3] != "```" and "](" not in code[0]),
        page.read_text(),
        flags=re.DOTALL,
    )


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / name).read_text(), re.DOTALL)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)", prose(page)):
        other = page.parent / target if target else page
        assert other.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", prose(other), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_readme_lists_every_page():
    assert all(f"(docs/{page.name})" in (ROOT / "README.md").read_text() for page in ROOT.glob("docs/*.md"))


def transcript(name):
    """Each command in a page's `console` blocks, with the output that is shown for it."""
    return re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", "".join(blocks(name, "console")), re.MULTILINE)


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
    assert re.search(".*".join(map(re.escape, parts)), result.output, re.DOTALL), f"$ {command}\n{result.output}"


def test_the_tutorial_prints_what_is_shown_and_leaves_a_clean_bot(folder, slotwise):
    shutil.copytree(ROOT / "corpora/tutorial-bot", folder, dirs_exist_ok=True)
    for command, shown in transcript("docs/tutorial.md"):
        check_command(slotwise, command, shown)
    before = (ROOT / "corpora/tutorial-bot/data/nlu.yml").read_text().splitlines()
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


@pytest.mark.parametrize("name", ["README.md", "docs/queries.md"])
def test_commands_on_the_example_corpus_print_what_is_shown(name, folder, slotwise):
    shutil.copytree(ROOT / "corpora/example", folder / "corpora/example")
    runs = re.findall(
        r"^\$ slotwise (.*corpora/example.*)\n((?:[^$].*\n)*)", "".join(blocks(name, "console")), re.MULTILINE
    )
    assert runs
    for command, shown in runs:
        result = slotwise(*shlex.split(command, comments=True))
        assert result.exit_code == command.startswith("check"), command
        assert shown in result.stdout


def test_the_examples_of_settings_lines_and_rewrites_are_sound(folder):
    (folder / "slotwise.toml").write_text(blocks("docs/settings.md", "toml")[0])
    assert settings_for(folder).values.corpus[0].fields.text == "utterance"
    assert not in_memory(blocks("docs/nlu-format.md", "nlu")[0]).problems()
    rewrites = re.findall(
        r"^\| [A-Z][^|]* \| `(.*)` \| `(.*)` \|$", (ROOT / "docs/queries.md").read_text(), re.MULTILINE
    )
    assert len([(parse_query(query), parse_replacement(replacement)) for query, replacement in rewrites]) == 10
