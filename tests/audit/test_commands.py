import json

import pytest

from slotwise import Corpus
from slotwise.operations import auditing
from slotwise.stats.audit_result import SUSPECT
from tests.audit.travel import travel_lines
from tests.support import sample, write

WRONG = "kindly play { artist Nina Simone } -> weather"
RIGHT = "kindly play { artist Nina Simone } -> play"
LINES = travel_lines(80)


def text(*lines):
    return "".join(f"{line}\n" for line in lines)


@pytest.fixture
def corpus(folder):
    write(folder, {"a.nlu": text("# a comment", WRONG, *LINES)})
    return folder / "a.nlu"


def records(slotwise, *arguments):
    return json.loads(slotwise("audit", "--format", "json", *arguments).stdout)


def test_text(slotwise, corpus):
    result = slotwise("audit", "a.nlu", "--top", 1)
    heading, *diff = result.stdout.splitlines()[:3]
    assert result.exit_code == 0
    assert " a.nlu:2: " in heading
    assert diff == [f"   - {WRONG}", f"   + {RIGHT}"]
    assert "of 81 samples scored" in result.stderr
    assert slotwise("audit", "--top", 1).stdout == result.stdout


def test_json_has_every_sample_in_order_and_is_repeatable(slotwise, corpus):
    found = records(slotwise, "a.nlu", "--seed", 5)
    assert sorted(record["line"] for record in found) == list(range(2, 83))
    assert found == sorted(found, key=lambda record: -record["score"])
    assert (found[0]["path"], found[0]["suggestion"]) == ("a.nlu", sample(RIGHT).to_json())
    assert all(record["reason"] for record in found)
    assert records(slotwise, "a.nlu", "--seed", 5, "--top", 3) == found[:3]


@pytest.mark.parametrize("name", ["b.yml", "b.jsonl"])
def test_other_formats(slotwise, corpus, name):
    slotwise("convert", "a.nlu", "-o", name)
    first = records(slotwise, name)[0]
    assert "kindly" in corpus.with_name(name).read_text().splitlines()[first["line"] - 1]


def test_a_sample_that_is_kept_as_intended_comes_last(slotwise, corpus, folder):
    write(folder, {"slotwise.toml": '[lint]\naccepted = "kept.jsonl"\n'})
    write(folder, {"kept.jsonl": json.dumps({"rule": "audit", "sample": WRONG})})
    kept = next(record for record in records(slotwise, "a.nlu") if record["line"] == 2)
    assert (kept["score"], kept["reason"], kept["suggestion"]) == (0, "Recorded as intended.", None)


def test_a_baseline_changes_no_score(slotwise, folder):
    unlabelled = "oh will it rain in Oslo -> weather"
    write(folder, {"a.nlu": text(unlabelled, *travel_lines())})
    before = records(slotwise, "a.nlu")
    slotwise("check", "a.nlu", "--accept")
    assert unlabelled in (folder / "slotwise-accepted.jsonl").read_text()
    assert before[0]["line"] == 1
    assert records(slotwise, "a.nlu") == before


def test_entries_below_the_threshold_are_marked_as_weak(slotwise, corpus):
    headings = [line for line in slotwise("audit", "a.nlu", "--top", 3).stdout.splitlines() if " a.nlu:" in line]
    assert ["(weak)" in heading for heading in headings] == [False, True, True]
    assert [record["weak"] for record in records(slotwise, "a.nlu", "--top", 3)] == [False, True, True]
    assert "(weak)" not in slotwise("audit", "a.nlu").stdout


def test_two_samples_that_conflict_are_one_entry(slotwise, folder):
    write(folder, {"a.nlu": text("surprise me -> play", "surprise me -> weather", *LINES)})
    listed = slotwise("audit", "a.nlu", "--top", 100).stdout.splitlines()
    places = [line for line in listed if " a.nlu:1: " in line or " a.nlu:2: " in line]
    assert ["It conflicts with" in line for line in places] == [False, True]
    conflicts = {each["line"]: each["conflict"]["line"] for each in records(slotwise, "a.nlu") if each["conflict"]}
    assert conflicts == {1: 2, 2: 1}


def test_corpora_are_audited_apart_and_a_small_one_stops_nothing(slotwise, folder):
    other = [line.replace("-> play", "-> music").replace("artist", "singer") for line in LINES]
    files = {"one/a.nlu": text(WRONG, *LINES), "two/a.nlu": text(*other), "three/a.nlu": "hi -> greet\n"}
    write(folder, files | {f"{name}/slotwise.toml": "" for name in ("one", "two", "three")})
    result = slotwise("audit", ".", "--format", "json")
    found = json.loads(result.stdout)
    assert len(found) == 162
    assert [(record["path"], record["line"]) for record in found if record["score"] > SUSPECT] == [("one/a.nlu", 1)]
    assert "warning: three/a.nlu: An audit needs at least 20" in result.stderr


def test_the_rest_of_a_declared_corpus_is_only_evidence(slotwise, folder):
    settings = '[[corpus]]\ninclude = ["*.nlu"]\n'
    write(folder, {"slotwise.toml": settings, "a.nlu": text(*LINES), "b.nlu": text(WRONG)})
    [record] = records(slotwise, "b.nlu")
    assert record["suggestion"] == sample(RIGHT).to_json()


def test_too_small(slotwise, folder):
    write(folder, {"a.nlu": text(*LINES[:3])})
    result = slotwise("audit", "a.nlu")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "the corpus has 3 such samples" in result.stderr


def test_library(corpus):
    loaded = Corpus(corpus)
    reviews = loaded.audit()
    assert (len(reviews), reviews[0].sample.line, str(reviews[0].suggestion)) == (81, 2, RIGHT)
    reviews[0].accept()
    loaded[5].intents = "play" if loaded[5].intents != ("play",) else "fly"
    assert [review.sample.line for review in loaded[3:8].audit() if review.score > SUSPECT] == [7]
    loaded.save()
    assert corpus.read_text().splitlines()[1] == RIGHT


def test_the_report_shows_suspects_and_pairs_as_text(slotwise, folder):
    hostile = ["play { artist <script> } -> weather", "hey put on something by { artist Abba } please -> weather"]
    write(folder, {"a.nlu": text(*hostile, *LINES)})
    page = slotwise("report", "a.nlu", "-o", "-").stdout
    assert "Top suspects" in page and "a.nlu:1" in page and "Confused intents" in page
    assert "&lt;script&gt;" in page and "<script" not in page
    assert "Possible label errors" not in slotwise("report", "a.nlu", "-o", "-", "--no-audit").stdout


def test_the_report_of_a_large_corpus_audits_a_part_and_says_so(corpus, monkeypatch):
    monkeypatch.setattr(auditing, "QUICK_SAMPLES", 30)
    assert "a random 30 of the 81 samples" in Corpus(corpus).report()
    assert "a random" not in Corpus(corpus).report(audit=True)
    assert "An audit needs at least" in Corpus(corpus)[:0].report()
