"""The rules of pre-commit, GitHub, Windows and terminals."""

import json
import re
import subprocess
from pathlib import Path

import click
import pytest
import yaml

from slotwise.cli import ci_findings
from slotwise.cli.main import main
from tests.support import write

HOOKS = {
    hook["id"]: hook for hook in yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())
}
BROKEN = "{ broken\n"


def git(*arguments):
    subprocess.run(["git", *arguments], check=True, capture_output=True)


def run_hook(slotwise, name, *files):
    return slotwise(*HOOKS[name]["entry"].split()[1:], *files)


def test_the_check_hook_runs_for_any_file_and_reads_only_what_git_tracks(folder, slotwise):
    assert all(re.search(HOOKS["slotwise-check"]["files"], name) for name in ("d/seq.out", "a.conllu", "a.bioes"))
    write(folder, {"a.nlu": "hi -> greet\n", "scratch.nlu": BROKEN})
    assert "needs a Git repository" in run_hook(slotwise, "slotwise-check").stderr
    git("init")
    git("add", "a.nlu")
    assert run_hook(slotwise, "slotwise-check").exit_code == 0
    git("add", "scratch.nlu")
    assert run_hook(slotwise, "slotwise-check").exit_code == 1


def test_the_format_hook_respects_exclude(folder, slotwise):
    write(folder, {"a.nlu": "{A x}\n", "old/b.nlu": "{A x}\n", "slotwise.toml": 'exclude = ["old/"]'})
    assert run_hook(slotwise, "slotwise-format", "old/b.nlu").exit_code == 0
    assert run_hook(slotwise, "slotwise-format", "a.nlu", "old/b.nlu").exit_code == 0
    assert [(folder / name).read_text() for name in ("a.nlu", "old/b.nlu")] == ["{ A x }\n", "{A x}\n"]


def sarif(slotwise):
    return json.loads(slotwise("check", "--format", "sarif").stdout)["runs"][0]


def test_github_gets_paths_from_the_repositorys_root(folder, slotwise, monkeypatch):
    write(folder, {".git/HEAD": "", "bot/data/a.nlu": BROKEN})
    monkeypatch.chdir(folder / "bot")
    assert ",file=bot/data/a.nlu," in slotwise("check", "--format", "github").stdout
    place = sarif(slotwise)["results"][0]["locations"][0]["physicalLocation"]
    assert place["artifactLocation"]["uri"] == "bot/data/a.nlu"


def test_sarif_has_descriptions_and_fingerprints_that_outlast_a_move(folder, slotwise):
    write(folder, {"a.nlu": BROKEN * 2})
    run = sarif(slotwise)
    assert all(0 < len(rule["fullDescription"]["text"]) <= 1024 for rule in run["tool"]["driver"]["rules"])
    first, second = (result["partialFingerprints"] for result in run["results"])
    write(folder, {"a.nlu": "new -> line\n" + BROKEN * 2})
    assert first != second
    assert [result["partialFingerprints"] for result in sarif(slotwise)["results"]] == [first, second]


def test_github_gets_the_most_severe_findings_up_to_its_limit(folder, slotwise, monkeypatch):
    monkeypatch.setattr(ci_findings, "_MOST_FOR_GITHUB", 2)
    write(folder, {"a.nlu": "hi -> a\n" * 4 + BROKEN})
    assert [result["level"] for result in sarif(slotwise)["results"]] == ["error", "note"]


def test_click_is_told_not_to_expand_queries_on_windows(monkeypatch):
    given = {}
    monkeypatch.setattr(click.Group, "main", lambda _, **options: given.update(options))
    main()
    assert given == {"windows_expand_args": False}


@pytest.mark.parametrize(
    "command",
    [
        ["check"],
        ["check", "--format", "concise"],
        ["check", "--verbose"],
        ["query", "*", "."],
        ["query", "*", ".", "--format", "concordance"],
        ["query", "*", ".", "--group-by", "intent"],
        ["stats", "."],
        ["format", "--check"],
        ["rename", "intent", "nope", "x", "."],
        ["rename", "intent", "b", "a\n::error::x", "."],
        ["convert", ".", "-o", "out.bio"],
    ],
)
def test_names_cannot_control_a_terminal_or_a_ci_log(folder, slotwise, command):
    lines = "{A x} -> a\\n::error::x\nyo -> ::warning::y\nho -> ##[error]z\nhey -> b\n" + BROKEN
    write(folder, {"a\x1b[2J\n::error::.nlu": lines})
    run = slotwise(*command)
    output = run.stderr + ("" if command[0] == "rename" else run.stdout)
    assert output
    assert not re.search(r"\x1b|^\s*::|##\[", output, re.MULTILINE)


def test_a_flood_of_errors_prints_a_few_screens(folder, slotwise):
    write(folder, {"a.nlu": BROKEN * 5000})
    run = slotwise("check")
    assert run.stdout.count("\n") < 500
    assert "4,950 more syntax-error findings" in run.stdout
    assert "Found 5,000 errors" in run.stderr
