import random

import pytest

from slotwise.changing.draft import Draft
from slotwise.corpus.sample import Slot
from slotwise.formats.base import CannotEditError
from tests.formats.export_support import samples_of
from tests.formats.rasa_support import EVERY_STYLE, PATH, WITH_ALIASES, block, rasa
from tests.support import contents, load, reloaded, sample


def changed(text, changes):
    dataset = rasa(text)
    Draft(dataset).change({row: line and sample(line) for row, line in changes.items()})
    assert dataset.problems() == []
    return dataset.file(PATH).text


def rename_all(dataset, renamed):
    changes = {}
    for row in dataset.index.rows().tolist():
        old = dataset.index.sample(row)
        slots = tuple(slot._replace(label=renamed(slot.label)) for slot in old.slots)
        changes[row] = old.replace(intents=tuple(map(renamed, old.intents)), slots=slots)
    Draft(dataset).change(changes)


def check_renaming_and_back(dataset):
    def contents_of_files():
        return [dataset.file(path).to_bytes() for path in dataset.by_path]

    before = contents_of_files()
    rename_all(dataset, lambda name: f"new_{name}_x")
    assert contents_of_files() != before
    rename_all(dataset, lambda name: name[4:-2])
    assert contents_of_files() == before


@pytest.mark.parametrize(
    "text", [EVERY_STYLE, WITH_ALIASES, "\ufeff" + EVERY_STYLE.replace("\n", "\r\n"), "\ufeffnlu:\n" + block("a")]
)
def test_renaming_and_back_keeps_every_byte(text):
    check_renaming_and_back(rasa(text))


def test_renaming_and_back_in_real_files(data):
    check_renaming_and_back(load(data / "rasa-yaml"))


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("to [Oslo ](city)now", "to { city Oslo } now", "to [Oslo](city) now"),
        ('a [b c]{ "entity":"x" }', "a b { x c }", 'a b [c]{ "entity":"x" }'),
        ("[a](x) b [c](y:z)", '{ x a b } { w(value="z") c }', "[a b](x) [c](w:z)"),
        ("[a](x)[b](x)", "{ x ab }", "[ab](x)"),
        ("[ab](x)", "{ x a }{ y b }", "[a](x)[b](y)"),
        ("[a](x) b", "a { x(role=to) b }", 'a [b]{"entity": "x", "role": "to"}'),
        ("[a](x)", "{ x:y a }", '[a]{"entity": "x:y"}'),
        ('[a]{"role":"r","entity":"x","n":1}', "{ x(group=g) a }", '[a]{"entity":"x","n":1,"group":"g"}'),
        ('[a][{"entity": "x"}, {"entity": "y"}]', "{ z a }", '[a][{"entity": "z"}, {"entity": "y"}]'),
        ('to  [a]{"entity":"x"}', "to { x a }", 'to [a]{"entity":"x"}'),
    ],
)
def test_markup_keeps_its_style(old, new, expected):
    assert changed("nlu:\n" + block(old), {0: new + " -> ask"}) == "nlu:\n" + block(expected)


def test_a_plain_scalar_gets_quotes_when_it_needs_them():
    text = "nlu:\n- intent: ask\n  examples:\n  - text: Oslo now # note\n"
    expected = 'nlu:\n- intent: "true"\n  examples:\n  - text: "[Oslo](city) now" # note\n'
    assert changed(text, {0: "{ city Oslo } now -> true"}) == expected


TWO = "nlu:\n" + block("a", "b") + "\n# Others\n" + block("c", intent="other")


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({0: "a -> new", 1: "b -> new"}, TWO.replace("ask", "new")),
        ({0: "{ x a } -> other"}, block("b") + "\n# Others\n" + block("c", "[a](x)", intent="other")),
        ({0: "a -> new"}, block("b") + block("a", intent="new") + "\n# Others\n" + block("c", intent="other")),
        ({0: None}, block("b") + "\n# Others\n" + block("c", intent="other")),
        ({2: None}, block("a", "b") + "\n# Others\n"),
        ({0: "a -> other", 2: "c -> ask"}, block("b") + block("a", intent="other") + "\n# Others\n" + block("c")),
    ],
)
def test_intents_change_by_heading_or_by_moving(changes, expected):
    assert changed(TWO, changes) == "nlu:\n" + expected.removeprefix("nlu:\n")


def test_a_moved_example_keeps_its_metadata_and_the_files_line_ends():
    text = "nlu:\r\n- intent: ask\r\n  examples:\r\n  - text: a\r\n    metadata: 1\r\n  - text: b"
    expected = "nlu:\n- intent: ask\n  examples:\n  - text: b\n- intent: new\n  examples:\n  - text: a\n    metadata: 1"
    assert changed(text, {0: "a -> new"}) == expected.replace("\n", "\r\n")


@pytest.mark.parametrize("line", ["a -> ask, other", "a", "{ x a] } -> ask", "a\\nb -> ask", "[a](b) -> ask"])
def test_what_rasa_cannot_hold_is_refused(line):
    with pytest.raises(CannotEditError, match=r"nlu\.yml:4: "):
        rasa(TWO).edits({0: sample(line)})


@pytest.mark.parametrize("seed", range(60))
def test_random_changes_read_back(seed):
    chance = random.Random(seed)
    dataset = rasa(
        EVERY_STYLE.replace(',{"entity":"port"}', "").replace("- {intent: flow", "# ").replace("\\n[Graz]", " [Graz]")
    )
    for _ in range(4):
        changes = {}
        for row in dataset.index.rows().tolist():
            old = dataset.index.sample(row)
            start = chance.randrange(len(old.text))
            end = chance.randint(start + 1, len(old.text))
            relabelled = old.relabelled(start, end, [Slot("it's", start, end, chance.choice([None, "to"]))])
            moved = chance.choice([old, relabelled]).replace(intents=(chance.choice(["yes", "travel", "a: b"]),))
            changes[row] = chance.choices([old, relabelled, moved, None], [3, 3, 3, 1])[0]
        Draft(dataset).change(changes)
        assert sorted(samples_of(dataset), key=repr) == sorted(filter(None, changes.values()), key=repr)
        assert dataset.problems() == []
        assert contents(dataset) == contents(reloaded(dataset))


def test_formatting():
    reader = rasa("nlu:\n" + block("a") + "    -b \n    -   c\n").documents[0].reader
    assert reader.file.edited(reader.formatting()).text == "nlu:\n" + block("a", "b", "c")


@pytest.mark.parametrize("new", [None, sample("to Kiel -> ask")])
def test_no_edit_drops_a_second_label(new):
    dataset = rasa("nlu:\n" + block('to [Kiel][{"entity": "city"}, {"entity": "port"}]'))
    with pytest.raises(CannotEditError, match="second label would be lost"):
        dataset.edits({0: new})
