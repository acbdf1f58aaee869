import pytest

from slotwise.errors import SlotwiseError
from slotwise.ide.hover import hover
from slotwise.ide.live import ModelState
from slotwise.ide.suggestions import hints, tried
from slotwise.model.training import train
from slotwise.text.ranges import Position, Range, TextEdit
from tests.ide.corpora import TRAVEL
from tests.support import sample


@pytest.fixture(scope="module")
def tagger():
    return train(map(sample, TRAVEL.splitlines()))


@pytest.fixture
def tagged(scene, tagger):
    def build(text):
        shown = scene(text)
        shown.corpus.model = ModelState("ready", "", tagger)
        return shown

    return build


def hinted(shown):
    """The file with its hints written in."""
    file = shown.workspace.file(shown.selection.path)
    found = [hint for batch in hints(shown.workspace, Range(file.path, Position(0, 0), file.end)) for hint in batch]
    return file.edited(TextEdit(Range(file.path, h.position, h.position), f"⟦{h.text}⟧") for h in found).text


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("fly to oslo", "fly to ⟦{ CITY ⟧oslo⟦ }⟧⟦ -> book⟧"),
        ("fly to { TOWN oslo } on friday -> go", "fly to { TOWN oslo } on ⟦{ DAY ⟧friday⟦ }⟧ -> go"),
        ("fly to { CITY oslo } -> book", "fly to { CITY oslo } -> book"),
    ],
)
def test_hints_add_to_what_is_there(tagged, line, expected):
    assert hinted(tagged(line + "\n")) == expected + "\n"


def test_hints_and_accepting_in_rasa(tagged):
    shown = tagged("=== nlu.yml\nnlu:\n- intent: book\n  examples: |\n    - fly to os‸lo\n")
    assert hinted(shown).endswith("- fly to ⟦{ CITY ⟧oslo⟦ }⟧\n")
    assert shown.apply(next(iter(shown.actions("suggestion").values()))) == ["    - fly to [oslo](CITY)"]


def test_in_a_long_file_the_unannotated_line_gets_the_hints(tagged):
    assert hinted(tagged(TRAVEL * 5 + "fly to oslo\n")).endswith("⟦ -> book⟧\n")


def test_it_keeps_quiet_below_the_threshold(tagged):
    assert hinted(tagged("=== a.nlu\nfly to oslo\n=== slotwise.toml\n[model]\nthreshold = 1\n")) == "fly to oslo\n"


@pytest.mark.parametrize(
    ("text", "title", "count"),
    [
        ("fly to‸ oslo\nfly to rome\nfly to lima\n", "Accept the suggestion: fly to { CITY oslo } -> book", 1),
        ("fly to‸ oslo\nfly ‸to rome\nfly to lima\n", "Accept the suggestions in the selection", 2),
        ("fly to‸ oslo\nfly to rome\nfly to lima\n", "Accept all suggestions in this file", 3),
    ],
)
def test_accepting(tagged, text, title, count):
    shown = tagged(text)
    expected = [f"fly to {{ CITY {city} }} -> book" for city in ("oslo", "rome", "lima")]
    assert shown.apply(shown.actions()[title]) == expected[:count]


def test_hover_names_what_training_never_saw(tagged):
    text = hover(*tagged("please fl‸y quickly\n").cursor).markdown
    assert "**Words that are not in the training data (OOV)** `quickly`" in text
    assert "**Patterns that are not in the training data (OOD)** `please fly`" in text


def test_trying_an_utterance(tagged, scene):
    guess, _ = tried(tagged("a\n").corpus, "weather in rome")
    assert guess.sample == sample("weather in { CITY rome } -> forecast")
    with pytest.raises(SlotwiseError, match="no model yet"):
        tried(scene("a\n").corpus, "hello")
