import pytest

from slotwise.formats.base import CannotEditError
from slotwise.ide.code_actions import accept_findings
from slotwise.ide.labelling import choices_for, set_intent, set_label
from slotwise.ide.proposal import AcceptFinding, PickLabel, Proposal, ShowQuery, read_back
from slotwise.ide.queries import answer
from slotwise.lint.linter import Results
from slotwise.text.ranges import TextEdit
from tests.ide.corpora import MOVIES, TRAVEL
from tests.support import sample

WRONG = "get a { GENRE hor‸ror movie } -> find\n"
MOVE = "Move “movie” out of GENRE"


def test_the_fix_clears_the_finding(scene):
    shown = scene(WRONG + MOVIES)
    assert shown.findings() == [(1, "slot-boundary")]
    assert list(shown.actions("fix")) == [MOVE, "This is intended: stop reporting slot-boundary here"]
    assert shown.apply(shown.actions()[MOVE]) == ["get a { GENRE horror } movie -> find"]
    assert shown.findings() == []


def test_the_same_fix_for_the_whole_pattern_crosses_files(scene):
    shown = scene(f"=== a.nlu\n{WRONG}{MOVIES}=== b.nlu\nmy {{GENRE war movie}} -> find\n")
    assert shown.apply(shown.actions()[f"{MOVE}, in all 2 places"]) == [
        "get a { GENRE horror } movie -> find",
        "my { GENRE war } movie -> find",
    ]


def test_an_intended_finding_is_gone_for_the_command_line_too(scene, slotwise):
    shown = scene(WRONG + MOVIES)
    (effect,) = [effect for effect in shown.actions().values() if isinstance(effect, AcceptFinding)]
    assert slotwise("check", ".").exit_code == 1
    assert (
        accept_findings(shown.workspace, *effect).message
        == "Recorded 1 finding as intended in slotwise-accepted.jsonl."
    )
    assert shown.findings() == []
    assert slotwise("check", ".").exit_code == 0


def test_fix_all_makes_the_safe_fixes_alone_and_only_through_the_editor(scene):
    shown = scene(WRONG + MOVIES + "my { GENRE war\\  }movie -> find\n")
    before = shown.corpus.dataset.file(shown.selection.path).text, shown.findings()
    (fix_all,) = shown.actions("fix all").values()
    (proposal,) = fix_all()
    assert (shown.corpus.dataset.file(shown.selection.path).text, shown.findings()) == before
    assert list(map(sample, shown.apply(proposal))) == [sample("my { GENRE war } movie -> find")]


@pytest.mark.parametrize(
    ("line", "title", "expected"),
    [
        ("go to ‸new yo‸rk", "Label “new york” as CITY", "go to { CITY new york }"),
        ("go to os‸lo!", "Label “oslo” as CITY", "go to { CITY oslo }!"),
        ("on { CI‸TY(role=a) monday }", "Relabel “monday” as DAY", "on { DAY(role=a) monday }"),
        ("to { CITY yo‸rk } city", "Grow CITY to include “city”", "to { CITY york city }"),
        ("new { CITY yo‸rk }", "Grow CITY to include “new”", "{ CITY new york }"),
        ("{ CITY to ‸oslo }", "Shrink CITY to leave out “to”", "to { CITY oslo }"),
        ("{ CITY ‸oslo? }", "Shrink CITY to leave out “?”", "{ CITY oslo }?"),
        ("go {‸ CITY oslo } -> book", "Remove the CITY slot", "go oslo -> book"),
    ],
)
def test_labelling(scene, line, title, expected):
    shown = scene(f"{line}\n{TRAVEL}")
    assert shown.apply(shown.actions("label", "grow", "shrink")[title]) == [expected]


def test_an_edit_that_a_fix_makes_is_not_offered_twice(scene):
    assert [title for title in scene(WRONG + MOVIES).actions() if "Shrink" in title] == [
        "Shrink GENRE to leave out “horror”"
    ]


def test_a_slot_does_not_grow_into_its_neighbour(scene):
    assert list(scene("{ A x‸ } { B y }\n").actions("grow", "shrink")) == []


def test_a_word_that_is_never_a_value_gets_no_label_unless_it_is_selected(scene):
    (effect,) = scene(f"go ho‸me\n{TRAVEL}").actions("label").values()
    assert isinstance(effect, PickLabel)


def test_labelling_everywhere_leaves_other_slots_alone(scene):
    shown = scene("to { CITY Ro‸me }\nrome or ROME?\nthe { FILM rome story }\nromeo\n")
    assert shown.apply(shown.actions()["Label “Rome” as CITY everywhere (2 unlabelled places)"]) == [
        "{ CITY rome } or { CITY ROME }?"
    ]


def test_any_label_can_be_typed_and_the_known_ones_are_ranked(scene):
    shown = scene(f"leave on ‸sunday‸ -> book\n{TRAVEL}")
    text, choices = choices_for(shown.workspace, shown.selection, "slot")
    assert (text, [choice.text for choice in choices]) == ("sunday", ["DAY", "CITY"])
    assert shown.apply(set_label(shown.workspace, shown.selection, "a b")) == ["leave on { a\\ b sunday } -> book"]


def test_the_intent_is_set_for_each_selected_sample(scene):
    shown = scene("one\ntw‸o -> a\n# note\nthree\n‸four\n")
    assert shown.apply(set_intent(shown.workspace, shown.selection, "b")) == ["two -> b", "three -> b"]


def test_samples_like_this_one_are_a_query_that_finds_it_and_a_few_more(scene):
    shown = scene(f"will it rain in {{ CITY bern }} ple‸ase\n{TRAVEL}")
    query = shown.actions("similar")["Find samples like this one"]
    assert isinstance(query, ShowQuery)
    found = [match.text for match in answer([shown.corpus], query.query).previews(100)]
    assert len(found) == 9
    assert all("will it rain in" in line and "please" in line for line in found)


def test_an_edit_that_would_not_read_back_is_refused_and_leaves_no_trace(scene, monkeypatch):
    shown = scene(WRONG + MOVIES)
    fix, file = shown.actions()[MOVE], shown.corpus.dataset.file(shown.selection.path)
    before = file.text, shown.findings()
    reader = type(shown.corpus.dataset.documents[0].reader)
    monkeypatch.setattr(reader, "edits", lambda *_: [TextEdit(file.whole_lines(0, 2), "get a movie -> find\n")])
    with pytest.raises(CannotEditError, match=r"a\.nlu:1: "):
        read_back(fix)
    with pytest.raises(CannotEditError, match=r"a\.nlu:2: "):
        read_back(Proposal(shown.corpus, other_edits=[TextEdit(file.whole_lines(1, 2), "")]))
    assert (file.text, shown.findings()) == before


@pytest.mark.parametrize(("guessed_line", "bulk"), [(0, []), (1, [f"{MOVE}, in all 2 places"])])
def test_a_guess_is_offered_singly_and_left_out_of_a_pattern(scene, monkeypatch, guessed_line, bulk):
    shown = scene(WRONG + "my { GENRE war movie } -> find\nthe { GENRE comedy movie } -> find\n" + MOVIES * 3)
    findings = Results.findings

    def with_a_guess(*arguments):
        return [
            f._replace(fix=f.fix._replace(is_guess=True)) if f.fix and f.range.start.line == guessed_line else f
            for f in findings(*arguments)
        ]

    monkeypatch.setattr(Results, "findings", with_a_guess)
    actions = shown.actions("fix")
    assert [title for title in actions if title.startswith(MOVE)] == [MOVE, *bulk]
    for title in bulk:
        assert shown.apply(actions[title]) == [
            "get a { GENRE horror } movie -> find",
            "the { GENRE comedy } movie -> find",
        ]
