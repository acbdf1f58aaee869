import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from sarif_pydantic import Sarif

from tests.lint.checking import numbered
from tests.support import write

ROOT = Path(__file__).parents[2]
USUAL = numbered("# wants a { GENRE horror } movie -> find", 20)
ODD = "a { GENRE horror movie } -> find\n"


def findings(result):
    return [(item["path"], item["line"], item["rule"]) for item in json.loads(result.stdout)]


def test_the_example_corpus_has_exactly_its_planted_warnings(slotwise):
    planted = re.findall(r"\| `([a-z-]+)` \| `(.*)` \|", (ROOT / "corpora/README.md").read_text())
    found = json.loads(slotwise("check", ROOT / "corpora/example", "--format", "json").stdout)
    lines = {item["path"]: Path(item["path"]).read_text().split("\n") for item in found}
    assert [(f["rule"], lines[f["path"]][f["line"] - 1]) for f in found if f["severity"] == "warning"] == planted


def test_full_output_shows_the_line_the_evidence_and_the_fix(folder, slotwise):
    write(folder, {"a.nlu": USUAL + "東京 " + ODD})
    result = slotwise("check")
    assert result.exit_code == 1
    assert result.stdout == (
        "warning[slot-boundary]: “movie” is inside `GENRE` here, but just outside it in all 20 other samples.\n"
        "  --> a.nlu:21:14\n"
        "   |\n"
        "21 | 東京 a { GENRE horror movie } -> find\n"
        "   |                ^^^^^^^^^^^^\n"
        "   = compare: n0 wants a { GENRE horror } movie -> find  (a.nlu:1)\n"
        "   = unsafe fix: Move “movie” out of `GENRE`\n"
        "       東京 a { GENRE horror } movie -> find\n\n"
    )
    assert "Checking a.nlu: 21 samples in 1 nlu file." in result.stderr


def test_exit_statuses(folder, slotwise):
    write(folder, {"info.nlu": "a -> x\na -> x\n", "broken.nlu": "{ A x\n", "latin.nlu": b"caf\xe9\n"})
    statuses = [slotwise("check", name).exit_code for name in ("info.nlu", "broken.nlu", "latin.nlu", "none.nlu")]
    assert statuses == [0, 1, 2, 2]
    assert slotwise("check", "broken.nlu", "--ignore", "files").exit_code == 0
    assert slotwise("check", "broken.nlu", "--select", "nothing").exit_code == 2


def test_machine_formats_keep_text_as_text(folder, slotwise):
    write(
        folder, {"a,b c.nlu": "100% [x](1) \\{0\\}\\n::error::x -> a\n" * 2 + "100% [x](1) \\{0\\}\\n::error::x -> b\n"}
    )
    options = ("check", "--select", "conflicting-intents", "--format")
    (record,) = json.loads(slotwise(*options, "json").stdout)
    assert {"rule", "severity", "path", "line", "column", "message", "related", "fix"} <= record.keys()
    assert (record["line"], record["related"][0]["line"], record["fix"]["safe"]) == (3, 1, False)
    (line,) = slotwise(*options, "github").stdout.splitlines()
    assert line.startswith("::warning title=slotwise (conflicting-intents),file=a%2Cb c.nlu,line=3,")
    assert "100%25" in line
    assert slotwise(*options, "concise").stdout.startswith("a,b c.nlu:3:")
    (result,) = Sarif.model_validate_json(slotwise(*options, "sarif").stdout).runs[0].results
    assert result.locations[0].physical_location.artifact_location.uri == "a%2Cb%20c.nlu"
    assert "\\[x\\](1)" in result.message.text
    assert "{{0" in result.message.text


def test_only_unsafe_fixes_relabel_and_diff_writes_nothing(folder, slotwise):
    original = USUAL + ODD + "{ GENRE drama\\ }film -> find\n"
    write(folder, {"a.nlu": original})
    assert "+a { GENRE horror } movie" in slotwise("check", "--diff", "--unsafe-fixes").stdout
    slotwise("check", "--unsafe-fixes")
    assert (folder / "a.nlu").read_text() == original
    assert slotwise("check", "--fix").exit_code == 1
    assert (folder / "a.nlu").read_text() == USUAL + ODD + "{ GENRE drama } film -> find\n"
    assert slotwise("check", "--fix", "--unsafe-fixes").exit_code == 0
    assert "a { GENRE horror } movie -> find\n{" in (folder / "a.nlu").read_text()


def test_duplicates_go_only_when_the_rule_is_named(folder, slotwise):
    write(folder, {"a.nlu": "a -> x\nb -> x\na -> x\na -> x\n"})
    slotwise("check", "--fix", "--unsafe-fixes")
    assert (folder / "a.nlu").read_text().count("a") == 3
    slotwise("check", "--fix", "--unsafe-fixes", "--select", "duplicate")
    assert (folder / "a.nlu").read_text() == "a -> x\nb -> x\n"


def test_accepted_findings_follow_their_sample_across_lines_and_formats(folder, slotwise):
    write(folder, {"data/a.nlu": USUAL + ODD + "{ broken\n"})
    assert slotwise("check", "--accept").exit_code == 0
    assert [json.loads(line) for line in (folder / "data/slotwise-accepted.jsonl").read_text().splitlines()] == [
        {"rule": "slot-boundary", "sample": ODD.strip()},
        {"rule": "syntax-error", "markup": "{ broken"},
    ]
    write(
        folder,
        {"data/a.nlu": "{ broken\n" + ODD + USUAL + "new " + ODD + numbered("# { GENRE horror } movie -> find", 60)},
    )
    assert findings(slotwise("check", "--format", "json")) == [("data/a.nlu", 23, "slot-boundary")]
    slotwise("convert", "data/a.nlu", "-o", "data/a.jsonl", "--lossy")
    assert findings(slotwise("check", "data/a.jsonl", "--format", "json")) == [("data/a.jsonl", 22, "slot-boundary")]


def test_a_damaged_accepted_file_is_named(folder, slotwise):
    write(folder, {"a.nlu": "a\n", "slotwise-accepted.jsonl": '{"rule": "leak", "sample": "a"}\nleak\n'})
    assert "slotwise-accepted.jsonl:2: expected an accepted finding" in slotwise("check").stderr
    write(folder, {"slotwise-accepted.jsonl": "<<<<<<< HEAD\n"})
    assert "slotwise-accepted.jsonl:1: This file has an unresolved Git merge conflict" in slotwise("check").stderr


def test_format_changes_spacing_and_nothing_else(folder, slotwise):
    write(folder, {"a.nlu": "#  note\r\n  to {A  x }y->a,b\r\n{ broken\r\n"})
    assert (slotwise("format", "--check").stdout, slotwise("format", "--check").exit_code) == ("a.nlu\n", 1)
    slotwise("format")
    assert (folder / "a.nlu").read_bytes() == b"#  note\r\nto { A x }y -> a, b\r\n{ broken\r\n"
    assert slotwise("format", "--check").exit_code == 0


def test_split_is_stratified_and_leaves_no_leak(folder, slotwise):
    text = numbered("# is what i want from you now -> big", 160) + numbered("# { B y } -> small", 40)
    text += numbered("Please # is what I want from you now! -> big", 30) + "{ RARE z } -> once\n"
    write(folder, {"a.nlu": text})
    assert slotwise("split", "a.nlu", "-o", "out").exit_code == 0
    parts = {name: (folder / f"out/{name}.nlu").read_text() for name in ("train", "dev", "test")}
    assert sorted("".join(parts.values()).splitlines()) == sorted(text.splitlines())
    assert all(abs(parts[name].count("-> small") - 4) <= 1 for name in ("dev", "test"))
    assert all(abs(parts[name].count("\n") - 23) <= 1 for name in ("dev", "test"))
    assert findings(slotwise("check", "out", "--select", "splits", "--format", "json")) == []


@pytest.mark.parametrize(
    ("arguments", "absent"), [(["--help"], "numpy"), (["check", "a.nlu"], "pygls|torch|scipy|polars")]
)
def test_a_command_imports_only_what_it_needs(folder, arguments, absent):
    write(folder, {"a.nlu": "a\n"})
    run = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "slotwise", *arguments], capture_output=True, text=True
    )
    assert run.returncode == 0
    assert not re.search(rf"\| +({absent})\n", run.stderr)


def test_a_test_file_is_checked_against_the_training_file_beside_it(folder, slotwise):
    write(folder, {"train.nlu": "dim the lamp -> dim\n{ broken\n", "test.nlu": "Dim the lamp. -> dim\n"})
    assert findings(slotwise("check", "test.nlu", "--format", "json")) == [("test.nlu", 1, "leak")]


def test_split_says_what_it_leaves_behind(folder, slotwise):
    write(folder, {"a.csv": "text,intent,notes\n" + numbered("#,a,x", 3)})
    notes = slotwise("split", "a.csv", "-o", "out", "--to", "nlu").stderr
    assert "Left behind" in notes
    assert "too few samples" in notes


def test_renaming_an_intent_carries_its_unreadable_examples(folder, slotwise):
    text = "nlu:\n- intent: book\n  examples: |\n    - to [Lima]{city}\n    - fly home\n"
    write(folder, {"a.yml": text})
    slotwise("rename", "intent", "book", "fly", "a.yml", "--write")
    assert (folder / "a.yml").read_text() == text.replace("book", "fly")


def test_standard_input_is_read_with_a_named_format():
    command = [sys.executable, "-m", "slotwise", "query", "*", "-", "--count"]
    assert "--from" in subprocess.run(command, input="a\n", capture_output=True, text=True).stderr
    assert subprocess.run([*command, "--from", "nlu"], input="a\nb\n", capture_output=True, text=True).stdout == "2\n"


def test_a_file_of_queries_is_checked_but_is_no_corpus(folder, slotwise):
    write(folder, {"a.nluq": '# Saved\n"to" -> book\n{ city\n'})
    result = slotwise("check", "a.nluq")
    assert (result.exit_code, result.stdout.count("\n")) == (1, 1)
    assert re.match(r"a\.nluq:3:\d+: error\[syntax-error\]", result.stdout)
    assert "holds queries, not samples" in slotwise("stats", "a.nluq").stderr


@pytest.mark.parametrize("command", [["format"], ["check", "--fix"]])
def test_a_command_says_which_files_it_cannot_change(folder, slotwise, command):
    write(folder, {"nlu.md": "## intent:greet\n- hi\n", "a.nlu": "hello -> greet\n"})
    assert "Read-only, and so not changed: nlu.md." in slotwise(*command).stderr


def test_the_working_folder_goes_by_its_name(folder, slotwise):
    write(folder, {"a.nlu": "a -> x\n", "b.nlu": "b -> x\n"})
    assert f"Checking {folder.name}: 2 samples" in slotwise("check").stderr
