import pytest

from tests.formats.export_support import problems, read, samples_of, written
from tests.support import load, sample

DECLARATIONS = """
@ ml city hasRoles to, tea usesFeature places
@ ml tea
$day:simple Roles=until
@ list size =
  - large :
    - big
# ? A question
- its other wording
```
# An answer
- with a list
```
"""


def luis(folder, *lines):
    return read(folder, "a.lu", "> Note\n# Ask\n" + "\n".join(lines) + DECLARATIONS, "luis")


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (r"- type \{ {@key==} \}", r"type \{ { key = } \}"),
        ("- {city:from=Oslo}", "{ city(role=from) Oslo }"),
        ("* a { @tea = chai } {@to=Rome} {until=May}", "a { tea chai } { city(role=to) Rome } { day(role=until) May }"),
        ("+ {@order={@size=large} {@tea=chai}} ", "{ size large } { tea chai }"),
        ('-at {"the time"=12:30} (or so)', r"at { the\ time 12:30 } (or so)"),
    ],
)
def test_labels(folder, line, expected):
    dataset = luis(folder, line)
    (found,) = samples_of(dataset)
    assert (found, dataset.problems()) == (sample(expected + " -> Ask"), [])
    for slot in found.slots:
        assert written(dataset, dataset.layout(0).text(slot.start, slot.end)) == found.slot_text(slot)


def test_a_repeated_utterance_adds_its_labels(folder):
    dataset = luis(folder, "- {a=x} y", "- x {b=y}", "- {c=x y}")
    assert samples_of(dataset) == [sample("{ a x } { b y } -> Ask"), sample("{ c x y } -> Ask")]
    assert [written(dataset, where) for where in dataset.layout(0).slots] == ["{a=x}", "y"]


def test_patterns_are_left_behind_and_faults_cost_their_line(folder):
    dataset = luis(folder, "- a {tea}", "- (a|b) [c]", "- {a=b", "- a}", "- {a=b} {c}", "bare", "- fine")
    assert samples_of(dataset) == [sample("fine -> Ask")]
    assert problems(dataset) == [(line, "syntax-error") for line in (5, 6, 7, 8)]
    assert dataset.documents[0].reader.left_behind()["pattern"] == 2


def test_a_role_survives_conversion(folder, slotwise):
    luis(folder, "- {city:from=Oslo}")
    assert slotwise("convert", "a.lu", "-o", "out.yml").exit_code == 0
    assert '- [Oslo]{"entity": "city", "role": "from"}\n' in (folder / "out.yml").read_text()


def test_each_line_of_real_files_is_a_sample_or_a_pattern(data):
    dataset = load(data / "luis")
    counts = [(len(document.rows), document.reader.left_behind()["pattern"]) for document in dataset.documents]
    assert (list(map(sum, counts)), dataset.problems()) == ([1288, 620], [])
    assert all(patterns < 20 for _, patterns in counts)


@pytest.mark.parametrize(
    ("settings", "intents"),
    [
        ("", ["Add", "Drop", "Help", "More"]),
        ("> !# @enableSections = true", ["Trip", "Trip", "Help", "More"]),
        ("> !# @enableSections = true\n> !# @enableMergeIntents = false", ["Trip.Add", "Trip.Drop", "Help", "More"]),
    ],
)
def test_sections(folder, settings, intents):
    dataset = read(
        folder, "a.lu", settings + "\n# Trip\n## Add\n- a\n## Drop\n- b\n# Help\n- c\n## More\n- d\n", "luis"
    )
    assert [found.intents[0] for found in samples_of(dataset)] == intents


def test_an_outer_label_is_reported_as_unread(folder):
    dataset = luis(folder, "- {a=x}", "- {order={size=big} tea}")
    assert [where.start.line for where in dataset.documents[0].reader.unread_labels()] == [3]


@pytest.mark.parametrize("is_child", [False, True])
def test_json_keeps_the_innermost_labels(folder, is_child):
    size = {"entityName": "size", "startCharIndex": 2, "endCharIndex": 4, "role": ""}
    order = {"entityName": "order", "startCharIndex": 2, "endCharIndex": 8}
    labels = [order | {"children": [size]}] if is_child else [size, order]
    dataset = read(folder, "a.json", [{"text": "a big tea", "intentName": "Ask", "entityLabels": labels}], "json")
    assert samples_of(dataset) == [sample("a { size big } tea -> Ask")]
    assert len(dataset.documents[0].reader.unread_labels()) == 1
