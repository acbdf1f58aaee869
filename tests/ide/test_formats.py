"""Every feature gives the same samples in every format that can be edited in place."""

import pytest

from slotwise.formats.base import Part
from slotwise.formats.registry import all_formats
from slotwise.ide.completion import completions
from slotwise.ide.hover import hover
from slotwise.ide.references import references
from slotwise.ide.rename import rename
from slotwise.operations.convert import write_samples
from slotwise.text.ranges import Range
from tests.ide.corpora import MOVIES
from tests.support import sample

NAMES = {"nlu": "a.nlu", "rasa": "nlu.yml", "jsonl": "a.jsonl", "csv": "a.csv", "bio": "a.bio", "seq": "a"}
WRONG = "get 😀 { GENRE horror movie } -> find"


@pytest.fixture(params=NAMES)
def shown(request, scene, tmp_path_factory):
    """The corpus in one format, with the cursor on the first value."""
    assert all_formats()[request.param].in_place
    source = tmp_path_factory.mktemp("written")
    write_samples(
        [*map(sample, [WRONG, *MOVIES.splitlines()])], source / NAMES[request.param], request.param, lossy=True
    )
    files = sorted(path for path in source.rglob("*") if path.is_file())
    shown = scene("".join(f"=== {path.relative_to(source)}\n{path.read_text('utf-8')}" for path in files))
    move_to(shown, Part("text", 7, 7))
    return shown


def move_to(shown, part):
    (corpus,) = shown.workspace.corpora
    path, start, _ = corpus.dataset.locate(corpus.index.rows()[0], part)
    shown.selection = Range(path, start, start)


def first_slots(shown):
    first = shown.corpus.index.samples()[0]
    return [(slot.label, first.slot_text(slot)) for slot in first.slots]


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Move “movie” out of GENRE", [("GENRE", "horror")]),
        ("Grow GENRE to include “😀”", [("GENRE", "😀 horror movie")]),
        ("Shrink GENRE to leave out “horror”", [("GENRE", "movie")]),
        ("Remove the GENRE slot", []),
    ],
)
def test_actions(shown, title, expected):
    shown.apply(shown.actions()[title])
    assert first_slots(shown) == expected


def test_the_finding_is_shown_once(shown):
    found = [rule for path in shown.corpus.dataset.by_path for _, rule in shown.findings(path)]
    assert found == ["slot-boundary"]


def test_a_value_has_a_hover(shown):
    assert hover(*shown.cursor).markdown.startswith("`horror movie` occurs 9 times:")


def test_a_label_has_a_hover_completions_references_and_a_new_name(shown):
    move_to(shown, Part("label", 0))
    assert hover(*shown.cursor).markdown.startswith("Slot `GENRE`: 25 spans")
    assert [item.name for item in completions(*shown.cursor).items] == ["GENRE"]
    assert {shown.text_at(where) for where in references(*shown.cursor).places} == {"GENRE"}
    shown.apply(*rename(shown.workspace, shown.corpus.id, "slot", "GENRE", "KIND"))
    assert shown.corpus.counts("slot") == {"KIND": 25}
