import pytest

from slotwise.ide.hover import hover
from tests.ide.corpora import MOVIES


@pytest.fixture
def hovered(scene):
    def check(text):
        found = hover(*(shown := scene(text)).cursor)
        return found and (shown.text_at(found.range), found.markdown)

    return check


def test_a_slot_label_counts_every_file(hovered):
    assert hovered(
        """
        === a.nlu
        fly to { CI‸TY paris } -> book
        === b.nlu
        leave { CITY rome } for { CITY paris } -> book
        """
    ) == (
        "CITY",
        "Slot `CITY`: 3 spans in 2 samples, 2 values\n\n"
        "```text\n"
        "████████████ 2 (67%)  paris\n"
        "██████       1 (33%)  rome\n"
        "```\n\n"
        "**Words before** `to` 1, `leave` 1, `for` 1\n\n"
        "**Words after** `(end)` 2, `for` 1\n\n"
        "**Intents** `book` 2",
    )


def test_narrow_values_and_contexts_get_a_note(hovered):
    _, text = hovered(MOVIES + "a { G‸ENRE war } movie -> find\n")
    assert "⚠ Only 3 values in 25 spans: `war`, `horror`, `comedy`." in text
    assert "⚠ 100% of 25 spans come before `movie`." in text


def test_an_intent_has_its_size_words_slots_and_measures(hovered):
    where, text = hovered("fly to { CITY rome } -> bo‸ok\nfly home -> book\nrain in rome -> weather\n")
    assert where == "book"
    assert text.startswith("Intent `book`: 2 samples, 67% of the corpus\n\n**Key words** `fly`, ")
    assert "1 (100%)  CITY" in text
    assert "TTR 0.800, diversity 0." in text


def test_a_value_shows_how_it_is_labelled_elsewhere(hovered):
    where, text = hovered(
        "to { CITY new y‸ork }\nin { STATE New York }\nthe { PAPER new york times }\nnew york\nnew { X york }"
    )
    assert where == "new york"
    assert [line.split("  ")[-1] for line in text.split("\n")[3:-1]] == [
        "as CITY",
        "as STATE",
        "in no slot",
        "inside PAPER",
        "partly in X",
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("fl‸y to { CITY rome }\nfly home\n", ("fly", "`fly` occurs 2 times, never in a slot.")),
        ("fly ho‸me\n", ("home", "`home` occurs only here.")),
        ("# a com‸ment\nfly\n", None),
        ("fly { CI‸TY rome\n", None),
    ],
)
def test_plain_words_comments_and_broken_lines(hovered, text, expected):
    assert hovered(text) == expected


def test_markup_in_the_corpus_stays_text(hovered):
    _, text = hovered("<b>[x](y)</b>` { L‸`<i> ``` [a](b) } -> **x**\n")
    assert text.startswith("Slot `` L`<i> ``: ")
    assert "````text\n" in text
    assert "**Intents** `**x**` 1" in text


def test_names_in_a_query_are_looked_up_without_case(hovered):
    _, text = hovered("=== a.nlu\nto { CITY rome } -> book\n=== q.nluq\n{ ci‸ty * } -> book\n")
    assert text.startswith("Slot `CITY`: 1 span")
