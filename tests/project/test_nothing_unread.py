"""A clean result means that everything was read, and that no guess switched a check off."""

import json
import os

import pytest

from slotwise import Corpus, SlotwiseError
from slotwise.loading import grouping
from slotwise.text.ranges import Position
from tests.lint.checking import numbered
from tests.support import contents, in_memory, load, reloaded, write

GOOD = "hello there -> greet\ngood morning -> greet\n"
RASA = "nlu:\n- intent: greet\n  examples: |\n    - hello there\n    - good morning\n"
GERMAN = "Äußerung;Absicht\nich möchte einen Flug;buchen\nwie wird das Wetter;wetter\n"
FILMS = numbered("# a { GENRE horror } movie -> find", 40) + numbered("# rate it -> rate", 40)


def found(slotwise, *arguments):
    run = slotwise("check", *arguments, "--format", "json")
    return [(each["rule"], each["path"]) for each in json.loads(run.stdout) if each["severity"] in ("error", "warning")]


@pytest.mark.parametrize(
    ("name", "files", "cause"),
    [
        ("mehr.csv", {"mehr.csv": GERMAN}, "which field holds the text"),
        ("chat.jsonl", {"chat.jsonl": '{"turns": [{"who": "me", "said": "how are you"}]}\n'}, "which field"),
        ("test.nlu", {"test.nlu": GOOD, ".gitignore": "test.nlu\n"}, "`.gitignore` hides it"),
        ("test", {"test/a.nlu": GOOD, ".gitignore": "test/\n"}, "`.gitignore` hides it"),
        ("train.arrow", {"train.arrow": b"ARROW1\0"}, "cannot open .arrow"),
        ("few.txt", {"few.txt": "see you -> bye\nbye now -> bye\n"}, "cannot tell its format"),
    ],
)
def test_what_looks_like_data_and_is_not_read_fails_the_check(folder, slotwise, name, files, cause):
    write(folder, {"a.nlu": GOOD} | files)
    run = slotwise("check")
    assert (run.exit_code, cause in run.stdout) == (1, True)
    assert found(slotwise) == [("unread-file", name)]
    assert cause in slotwise("stats", ".").stderr
    with pytest.warns(UserWarning, match="was not read"):
        assert [each.path.name for each in Corpus(".").skipped()] == [name]
    assert slotwise("check", "--ignore", "unread-file").exit_code == 0
    write(folder, {"slotwise.toml": f'exclude = ["{name}"]'})
    assert slotwise("check").exit_code == 0


def test_an_unread_file_can_be_accepted(folder, slotwise):
    write(folder, {"a.nlu": GOOD, "mehr.csv": GERMAN})
    assert slotwise("check", "--accept").exit_code == slotwise("check").exit_code == 0


def test_other_files_are_named_or_listed_on_request(folder, slotwise):
    write(folder, {"a.nlu": GOOD, "prices.csv": "sku,eur\n1,2\n", "README.md": "# A bot\n", "out/b.nlu": GOOD})
    write(folder, {".gitignore": "out/\n"})
    run = slotwise("check")
    assert (run.exit_code, "No problems found in the files that were read" in run.stderr) == (0, True)
    assert [name in run.stderr for name in ("prices.csv", "out was not read", "README.md")] == [True, True, False]
    listing = slotwise("check", "--verbose").stderr
    assert "a.nlu was read: 2 samples" in listing
    assert "README.md was not read" in listing


def test_a_link_to_a_folder_of_data_is_reported_unless_that_is_read(folder, slotwise):
    write(folder, {"bot/a.nlu": GOOD, "elsewhere/b.nlu": GOOD})
    (folder / "bot/more").symlink_to(folder / "elsewhere")
    assert found(slotwise, "bot") == [("unread-file", "bot/more")]
    assert found(slotwise) == []


def test_a_folder_that_cannot_be_opened_is_reported_and_stops_a_write(folder, slotwise, monkeypatch):
    write(folder, {"a.nlu": GOOD, "locked/b.nlu": GOOD})
    real = os.scandir

    def scandir(path):  # Permissions do not stop root, who runs the tests in containers.
        return real(path) if "locked" not in str(path) else real(folder / "missing")

    monkeypatch.setattr(os, "scandir", scandir)
    assert found(slotwise) == [("unread-file", "locked")]
    for command in (["rename", "intent", "greet", "hi", ".", "--write"], ["convert", ".", "-o", "all.jsonl"]):
        run = slotwise(*command)
        assert (run.exit_code, "Nothing was written" in run.stderr) == (2, True)
    assert (folder / "a.nlu").read_text() == GOOD


CONFLICTS = {
    "a.nlu": ("hi -> a\n", "one -> a\n", "two -> a\n"),
    "a.yml": ("nlu:\n- intent: a\n  examples: |\n    - hi\n", "    - one\n", "    - two\n"),
    "a.csv": ("text,intent\nhi,a\n", "one,a\n", "two,a\n"),
    "a.jsonl": ("", '{"text": "one", "intent": "a"}\n', '{"text": "two", "intent": "a"}\n'),
    "a.conll": ("hi O\n\n", "one B-x\n", "two B-x\n"),
    "a.json": ("[\n", '{"text": "one", "intent": "a"}]\n', '{"text": "two", "intent": "a"}]\n'),
    "a.lu": ("# a\n- hi\n", "- one\n", "- two\n"),
}


@pytest.mark.parametrize("name", CONFLICTS)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_merge_conflict_is_one_error_with_no_fix(folder, slotwise, name, newline):
    before, ours, theirs = CONFLICTS[name]
    text = f"{before}<<<<<<< HEAD\n{ours}=======\n{theirs}>>>>>>> topic\n".replace("\n", newline)
    write(folder, {name: text})
    for path in (name, "."):
        (error,) = json.loads(slotwise("check", path, "--fix", "--unsafe-fixes", "--format", "json").stdout)
        assert (error["severity"], error["line"], error["fix"]) == ("error", before.count("\n") + 1, None)
        assert "merge conflict" in error["message"]
    assert (folder / name).read_bytes() == text.encode()


def test_a_merge_conflict_stops_a_rename_of_the_other_files(folder, slotwise):
    write(folder, {"a.nlu": GOOD, "b.nlu": "hey -> greet\n>>>>>>> topic\n"})
    assert slotwise("rename", "intent", "greet", "hi", ".", "--write").exit_code == 2
    assert (folder / "a.nlu").read_text() == GOOD


def test_signs_that_are_words_are_no_conflict():
    assert not in_memory({"a.bio": "wow O\n>>>>>>> O\n"}, "bio").problems()
    assert not in_memory("<<<<<<< -> rewind\n").problems()


def test_a_conflict_comes_and_goes_with_edits():
    dataset = in_memory(GOOD)
    path = dataset.sources[0].path
    dataset.edit(path, Position(1, 0), Position(1, 0), "<<<<<<< HEAD\n")
    assert (len(dataset.index), contents(dataset)) == (0, contents(reloaded(dataset)))
    dataset.edit(path, Position(1, 0), Position(2, 0), "")
    assert (len(dataset.index), dataset.problems()) == (2, [])


def test_a_rasa_project_is_what_rasa_trains_on(folder, slotwise):
    errors = json.dumps([{"text": "hello there", "intent": "gone", "intent_prediction": {"name": "greet"}}] * 3)
    flows = "flows:\n  f:\n    description: d\n    steps:\n    - action: utter_hi\n"
    write(folder, {"domain.yml": "intents: [greet]\n", "data/nlu.yml": RASA, "data/flows/f.yml": flows})
    write(folder, {"results/intent_errors.json": errors, "results/run_1/train.yml": RASA, "actions/menu.csv": GERMAN})
    run = slotwise("check", ".")
    assert (run.exit_code, run.stdout) == (0, "")
    assert "2 samples in 1 rasa file" in run.stderr
    assert "No problems found." in run.stderr
    assert slotwise("rename", "intent", "greet", "hi", ".", "--write").exit_code == 0
    assert (folder / "results/intent_errors.json").read_text() == errors
    assert len(load("results/intent_errors.json").index) == 3


@pytest.mark.parametrize("domain", ["domain/d.yml", "domain/domain.yml", "domains/a/b.yml", "config/domain.yml"])
def test_a_domain_is_found_where_projects_keep_it(folder, slotwise, domain):
    write(folder, {domain: "intents:\n- greet\n", "config/config.yml": "language: en\n", "data/nlu.yml": RASA})
    assert slotwise("rename", "intent", "greet", "hi", "data", "--write").exit_code == 0
    assert (folder / domain).read_text() == "intents:\n- hi\n"


@pytest.mark.parametrize("path", [".", "test.nlu"])
def test_a_test_file_that_copies_the_data_is_a_leak(folder, slotwise, path):
    write(folder, {"data.nlu": FILMS, "test.nlu": FILMS})
    assert found(slotwise, path) == [("leak", "test.nlu")] * 80


def test_grouping_does_not_compare_every_pair_of_files(folder, monkeypatch, slotwise):
    write(folder, {f"train_{number}.nlu": f"say {number} -> i{number % 7}\n" for number in range(300)})
    calls, real = [], grouping._mostly_in
    monkeypatch.setattr(grouping, "_mostly_in", lambda *given: calls.append(1) or real(*given))
    assert "300 samples in 300 nlu files" in slotwise("check").stderr
    assert len(calls) <= 300


GERMAN_LINES = numbered("weck mich bitte um # uhr auf -> alarm", 40) + numbered("spiel das lied # -> play", 40)
TURKISH_LINES = numbered("beni saat # uyandır -> alarm", 40) + numbered("şarkıyı çal # -> play", 40)


@pytest.mark.parametrize(
    ("files", "languages"),
    [
        ({"de.nlu": GERMAN_LINES, "tr.nlu": "şarkıyı çal -> play\n"}, ["de", "tr"]),
        ({"bot_de-AT.nlu": GERMAN_LINES, "turkish.nlu": TURKISH_LINES}, ["de", "tr"]),
        ({"de.nlu": GERMAN_LINES, "test.nlu": "spiel das -> play\n", "tr.nlu": TURKISH_LINES}, ["de", "de", "tr"]),
        ({"it.nlu": "my laptop broke -> repair\n", "hr.nlu": "holiday request -> leave\n"}, ["", ""]),
        ({"a.nlu": GERMAN_LINES, "test.nlu": TURKISH_LINES}, ["", ""]),
    ],
)
def test_languages_are_told_by_names_and_words(folder, files, languages):
    write(folder, files)
    assert [file.language for file in Corpus(".").files()] == languages


def test_words_alone_tell_languages_apart(folder):
    def lines(*words):
        return "".join(f"{a} {b} {c} -> {i}\n" for a in words for b in words for c, i in zip(words, "xy", strict=False))

    write(folder, {"one.nlu": lines("ich", "du", "er", "wir"), "two.nlu": lines("ben", "sen", "biz", "siz")})
    assert len({file.language for file in Corpus(".").files()}) == 2


def test_saving_refuses_what_convert_refuses(folder):
    write(folder, {"a.nlu": GOOD + "{ broken\n"})
    with pytest.warns(UserWarning, match="Left out"):
        corpus = Corpus("a.nlu")
    with pytest.raises(SlotwiseError, match="Cannot read 1 place"):
        corpus.save("b.jsonl")
    with pytest.warns(UserWarning, match="Left out 1 place"):
        corpus.save("b.jsonl", lossy=True)


def test_saving_names_what_is_left_behind(folder):
    write(folder, {"a.yml": RASA + "- synonym: NY\n  examples: |\n    - big apple\n"})
    with pytest.warns(UserWarning, match="Left behind: 1 synonym"):
        Corpus("a.yml").save("b.nlu")


def test_errors_lead_the_report(folder, slotwise):
    write(folder, {"a.nlu": FILMS + "{ broken <b>\n" * 200})
    page = slotwise("report", "a.nlu", "--no-audit", "-o", "-").stdout
    assert page.index("200 errors") < page.index("80 samples")
    assert page.index("a.nlu:81") < page.index('id="fix"')


def test_names_that_look_like_languages_switch_no_check_off(folder, slotwise):
    it = "reset my password -> ask\nmy laptop is broken -> report\ncancel that -> cancel\n"
    write(
        folder, {"it.nlu": it, "hr.nlu": "how many holidays -> ask\nwrong payslip -> report\ncancel that -> report\n"}
    )
    assert [rule for rule, _ in found(slotwise)] == ["conflicting-intents"]


@pytest.mark.parametrize("domains", [["domain_files/a.yml"], ["domain_en.yml", "domain_de.yml"], ["bot.yml"]])
def test_a_rename_reaches_a_domain_with_any_name(folder, slotwise, domains):
    files = dict.fromkeys(domains, "intents:\n- greet\n") | {"config.yml": "language: en\n", "data/nlu.yml": RASA}
    files["data/stories.yml"] = "stories:\n- story: s\n  steps:\n  - intent: greet\n"
    write(folder, files | {"tests/old.md": "## story\n* greet\n"})
    assert "Markdown are not changed" in slotwise("rename", "intent", "greet", "hi", ".", "--write").stderr
    assert all((folder / name).read_text() == text.replace("greet", "hi") for name, text in files.items())


@pytest.mark.parametrize(
    ("name", "text", "is_data"),
    [
        ("more.yml", "- intent: book\n  examples: |\n    - fly me to Rome\n", True),
        ("intents.json", '{"intents": [{"tag": "a", "patterns": ["hi there", "good day to you"]}]}', True),
        ("train.json", '{"greet": ["hi there you", "hello my friend"]}', True),
        ("responses.csv", "intent,response\ngreet,Hello how can I help\n", False),
        ("package.json", '{"name": "bot", "description": "A bot that helps you", "files": ["a", "b"]}', False),
    ],
)
def test_data_is_told_from_other_files_by_its_shape(folder, slotwise, name, text, is_data):
    write(folder, {"a.nlu": GOOD, name: text})
    assert slotwise("check").exit_code == is_data
