import json

import msgspec
import pytest

from slotwise.ide.audit_job import request_for, work
from slotwise.ide.code_actions import keep_as_intended
from slotwise.ide.loading import Reload
from slotwise.ide.review import ReviewQueue, examples_of_labels
from slotwise.model.scorer import ignore_progress
from slotwise.stats.audit_result import AuditResult, ScoredSample
from slotwise.text.ranges import Position
from tests.audit.travel import travel_lines
from tests.ide.corpora import TRAVEL
from tests.support import sample, write

LINES = ["fly to rome -> book", "rain in oslo -> book", "hello -> greet"]


@pytest.fixture
def shown(scene):
    shown = scene("\n".join(LINES).replace("rain", "ra‸in") + "\n")
    suspects = [
        ScoredSample(0, sample(LINES[1]), 0.9, "It reads like `weather`.", sample("rain in oslo -> weather")),
        ScoredSample(0, sample(LINES[0]), 0.5, "Odd.", None),
    ]
    shown.workspace.review = ReviewQueue(
        shown.corpus.id, AuditResult(suspects, []), examples_of_labels(shown.corpus.index)
    )
    return shown


def queue(shown):
    return [shown.corpus.index.line_of(suspect.row) + 1 for suspect in shown.workspace.waiting().values()]


def test_suspects_follow_their_lines_leave_when_changed_and_return_on_undo(shown):
    workspace, path, _ = shown.cursor
    assert queue(shown) == [2, 1]
    workspace.edit(path, Position(0, 0), Position(0, 0), "# note\n")
    assert queue(shown) == [3, 2]
    workspace.edit(path, Position(2, 0), Position(2, 0), "x")
    assert queue(shown) == [2]
    workspace.edit(path, Position(2, 0), Position(2, 1), "")
    assert queue(shown) == [3, 2]


def test_the_queue_outlives_loading_the_corpus_again(shown, folder):
    before = shown.corpus
    write(folder, {"slotwise.toml": ""})
    Reload(shown.workspace).run()
    assert shown.corpus is not before
    assert queue(shown) == [2, 1]


def test_skipping_and_keeping(shown):
    first, second = shown.workspace.waiting()
    shown.workspace.review.skip(first)
    assert queue(shown) == [1, 2]
    keep_as_intended(shown.workspace, shown.corpus, shown.workspace.waiting()[second])
    assert queue(shown) == [2]


def test_suspects_are_findings_with_a_quick_fix(shown):
    assert shown.findings() == [(1, "audit"), (2, "audit")]
    assert shown.apply(shown.actions()["Change to: rain in oslo -> weather"]) == ["rain in oslo -> weather"]
    assert shown.findings() == [(1, "audit")]


def replace_all(shown, old, new):
    workspace, path, _ = shown.cursor
    workspace.set_text(path, workspace.file(path).text.replace(old, new))


@pytest.fixture
def audited(scene):
    shown = scene(f"{TRAVEL}rain in {{ CITY oslo }} -> book\n")
    wrong, right = (sample(f"rain in {{ CITY oslo }} -> {intent}") for intent in ("book", "forecast"))
    result = AuditResult([ScoredSample(0, wrong, 0.9, "It reads like `forecast`.", right)], [])
    shown.workspace.review = ReviewQueue(shown.corpus.id, result, examples_of_labels(shown.corpus.index))
    return shown


@pytest.mark.parametrize(
    ("renames", "expected"),
    [
        ([("CITY", "TOWN")], "{ TOWN oslo } -> forecast"),
        ([("-> book", "-> go")], "{ CITY oslo } -> forecast"),
        ([("-> forecast", "-> sky")], "{ CITY oslo } -> sky"),
        ([("-> forecast", "-> sky"), ("-> sky", "-> forecast")], "{ CITY oslo } -> forecast"),
        ([("-> forecast", "-> sky"), ("-> book", "-> forecast"), ("-> sky", "-> book")], "{ CITY oslo } -> book"),
    ],
)
def test_the_queue_follows_renames_and_their_undoing(audited, renames, expected):
    (before,) = audited.workspace.waiting()
    for old, new in renames:
        replace_all(audited, old, new)
        [(after, suspect)] = audited.workspace.waiting().items()
    assert (after, suspect.suggestion) == (before, sample(f"rain in {expected}"))
    assert suspect.reason == f"It reads like `{expected.split()[-1]}`."


def test_a_merge_settles_a_doubt_between_the_two_labels(audited):
    replace_all(audited, "-> forecast", "-> book")
    assert audited.workspace.waiting() == {}


def test_a_label_that_is_gone_is_not_suggested(audited):
    replace_all(audited, " -> forecast", "")
    (suspect,) = audited.workspace.waiting().values()
    assert suspect.suggestion is None


def test_an_accepted_finding_is_no_review(audited, folder):
    record = '{"rule": "intent-conflict", "sample": "rain in { CITY oslo } -> book"}\n'
    write(folder, {"slotwise-accepted.jsonl": record})
    Reload(audited.workspace, {folder / "slotwise-accepted.jsonl"}).run()
    assert audited.corpus.linter.accepted.rows("intent-conflict")
    assert len(audited.workspace.waiting()) == 1


def test_the_result_of_the_child_process_arrives_whole_as_json(scene):
    wrong = 'kindly play { artist(value="NS") Nina Simone } -> weather'
    shown = scene("\n".join([wrong, "oh put on something by { artist Abba } -> weather", *travel_lines()]) + "\n")
    result = work(json.loads(request_for(shown.corpus, top=10)), ignore_progress)
    arrived = msgspec.convert(json.loads(json.dumps(msgspec.to_builtins(result))), AuditResult)
    assert arrived == result
    assert arrived.confusions
    assert sample(wrong.replace("weather", "play")) in [suspect.suggestion for suspect in arrived.ranking]
