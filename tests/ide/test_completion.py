import pytest

from slotwise.ide.completion import completions
from slotwise.text.ranges import TextEdit
from tests.ide.corpora import MOVIES, TRAVEL

RASA = """
=== nlu.yml
version: "3.1"
nlu:
- intent: book
  examples: |
    - fly to [oslo](city) on [monday](day)
    - go to [rome](city)
    - {}
"""


@pytest.fixture
def completed(scene):
    """The line after the best completion is taken."""

    def check(text):
        shown = scene(text)
        found = completions(*shown.cursor)
        if not found or not found.items:
            return None
        file = shown.workspace.file(found.range.path)
        return file.edited([TextEdit(found.range, found.items[0].written)]).lines[found.range.start.line].strip()

    return check


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("fly to {‸", "fly to { CITY"),
        ("fly to { CITY lima } on { ‸", "fly to { CITY lima } on { DAY"),
        ("fly to { CITY lima } on { D‸", "fly to { CITY lima } on { DAY"),
        ("maybe {‸} then", "maybe { CITY } then"),
        ("maybe { ‸friday } then", "maybe { DAY friday } then"),
        ("maybe { CI‸TY comedy } -> find", "maybe { GENRE comedy } -> find"),
        ("maybe { ‸new york }", "maybe { CITY new york }"),
        ("maybe { D‸friday }", "maybe { DAY friday }"),
        ("😀 to { CITY new‸ tomorrow -> book", "😀 to { CITY new york tomorrow -> book"),
        ("to { CITY new y‸ } -> book", "to { CITY new york } -> book"),
        ("to { CITY(‸) rome }", "to { CITY(role=) rome }"),
        ("will it rain ->‸", "will it rain -> forecast"),
        ("a ticket to { CITY rome } -> ‸", "a ticket to { CITY rome } -> book"),
        ("a ticket to { CITY -> b‸", "a ticket to { CITY -> book"),
        ("a ticket and the weather -> book,‸", "a ticket and the weather -> book, forecast"),
        ("fly to ro‸", None),
        ("# a { ‸", None),
    ],
)
def test_half_typed_lines(completed, typed, expected):
    assert completed(TRAVEL + MOVIES + typed + "\n") == expected


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("{ ‸", "{ CITY"),
        ("{ CI‸TY * }", "{ CITY * }"),
        ("“to { C‸", "“to { CITY"),
        ('not ({ city "new‸', 'not ({ city "new york'),
        ("{ DAY f‸ }", "{ DAY friday }"),
        ("* -> not ‸", "* -> not book"),
        ("* sortby:‸", "* sortby:length"),
        ('"a" a‸', '"a" and'),
        ('"fly ‸', None),
    ],
)
def test_half_typed_queries(completed, typed, expected):
    assert completed(f"=== a.nlu\n{TRAVEL}=== q.nluq\n{typed}\n") == expected


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("leave on [friday](d‸)", "- leave on [friday](day)"),
        ("leave on [friday](‸)", "- leave on [friday](day)"),
        ("drive to [lima](‸", "- drive to [lima](city"),
        ('drive to [lima]{"entity": "‸', '- drive to [lima]{"entity": "city'),
        ("drive to [ro‸](city)", "- drive to [rome](city)"),
        ("drive, ‸", None),
    ],
)
def test_another_format_is_asked_through_its_reader(completed, typed, expected):
    assert completed(RASA.replace("{}", typed)) == expected


def test_asking_the_reader_leaves_the_corpus_as_it_was(scene):
    shown = scene(RASA.replace("{}", "drive to [lima](‸"))
    before = list(shown.corpus.index.samples()), shown.findings()
    assert completions(*shown.cursor).items
    assert (list(shown.corpus.index.samples()), shown.findings()) == before


def test_the_half_typed_name_is_not_offered_but_the_schema_is(scene):
    shown = scene('=== slotwise.toml\n[schema]\nslots = ["DAY"]\n=== a.nlu\n{ CITY rome }\n{ CI‸ oslo }\n')
    assert [(item.name, item.detail) for item in completions(*shown.cursor).items] == [
        ("CITY", "1 span"),
        ("DAY", "in slotwise.toml"),
    ]


def test_names_and_values_are_escaped(completed):
    assert completed("hi -> a\\, b\nhi -> ‸\n") == "hi -> a\\, b"
    assert completed("{ A x\\}y }\n{ A x‸ }\n") == "{ A x\\}y }"
