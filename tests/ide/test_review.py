import pytest

from slotwise.ide.fixes import keep_as_intended
from slotwise.ide.loading import Reload
from slotwise.ide.review import Outcome, Review, Suspect
from slotwise.text.ranges import Position
from tests.support import sample, write

LINES = ["fly to rome -> book", "rain in oslo -> book", "hello -> greet"]


@pytest.fixture
def shown(scene):
    shown = scene("\n".join(LINES).replace("rain", "ra‸in") + "\n")
    suspects = [
        Suspect(sample(LINES[1]), 0.9, "It reads like `weather`.", sample("rain in oslo -> weather")),
        Suspect(sample(LINES[0]), 0.5, "Odd.", None),
    ]
    shown.workspace.review = Review(shown.corpus.id, Outcome(suspects, []))
    return shown


def queue(shown):
    return [shown.corpus.index.line[row] + 1 for row, _ in shown.workspace.waiting()]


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
    shown.workspace.review.skip(first.suspect)
    assert queue(shown) == [1, 2]
    keep_as_intended(shown.corpus, second)
    assert queue(shown) == [2]


def test_suspects_are_findings_with_a_quick_fix(shown):
    assert shown.findings() == [(1, "audit"), (2, "audit")]
    assert shown.apply(shown.actions()["Change to: rain in oslo -> weather"]) == ["rain in oslo -> weather"]
    assert shown.findings() == [(1, "audit")]
