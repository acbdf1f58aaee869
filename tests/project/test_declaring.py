"""Adding a name to a schema. In these files, `‹ ›` marks what is added."""

import re
import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from slotwise.changing.draft import edited_files
from slotwise.formats.rasa.domain import read_domain
from slotwise.settings.file import settings_for
from slotwise.settings.toml_document import TomlDocument
from slotwise.settings.toml_places import toml_places
from slotwise.text.file import TextFile
from tests.support import MEMORY, write


def before(marked):
    return re.sub("‹[^›]*›", "", marked)


def after(marked):
    return re.sub("[‹›]", "", marked)


def declared(schema, kind, name, read=TextFile.read):
    return {new.path.name: new.text for _, new in edited_files(schema.declare(kind, name), read)}


@pytest.mark.parametrize(
    ("kind", "name", "marked"),
    [
        ("intent", "b", "intents:\n  - a  # first\n‹  - b\n›\n# Next\nentities: []\n"),
        ("intent", "b/c", "intents:\r\n- a:\r\n    use_entities: [\r\n      e\r\n    ]‹\r\n- b›"),
        ("intent", "404", 'intents: [a‹, "404"›]\n'),
        ("intent", "b", "intents: [\n  'a'‹,›  # first\n‹  'b'\n›]\n"),
        ("intent", "b", "intents:  # none yet\n‹- b\n›entities: [e]\n"),
        ("slot", "e", "intents: [a]\nentities: [‹e›]\n"),
        ("slot", "e", "intents:\n  - a\n‹entities:\n  - e\n›"),
        ("slot", "e", "intents:\n- a\n‹entities:\n- e\n›# Answers\nresponses:\n  utter_a:\n  - text: |\n      x\n"),
    ],
)
def test_a_domain_gets_the_name_in_its_own_style(folder, kind, name, marked):
    write(folder, {"domain.yml": before(marked)})
    assert declared(read_domain(folder / "domain.yml"), kind, name) == {"domain.yml": after(marked)}


def test_in_a_domain_folder_the_name_joins_the_longest_list(folder):
    write(folder, {"domain/a.yml": "intents: [a]\n", "domain/b.yml": "intents: [b, c]\n", "domain/c.yml": ""})
    assert declared(read_domain(folder / "domain"), "intent", "d") == {"b.yml": "intents: [b, c, d]\n"}


@pytest.mark.parametrize("text", ["intents: [a, b]\n", "intents: [a\n", "x: &x [a]\nintents: *x\n", "intents: a\n", ""])
def test_a_domain_is_left_alone_if_it_now_has_the_name_or_cannot_take_it(folder, text):
    texts = ["intents: [a]\n"]
    schema = read_domain(folder / "domain.yml", lambda path: TextFile.of(path, texts[-1]))
    texts.append(text)
    assert not schema.declare("intent", "b")


@pytest.mark.parametrize(
    ("name", "marked"),
    [
        ("slotwise.toml", "[schema]\nintents = ['a'‹, 'b'›]  # 'c'\n"),
        ("slotwise.toml", '[schema]\r\nintents = [\r\n  "a",  # first\r\n‹  "b",\r\n›]'),
        ("slotwise.toml", 'schema.intents = ["a"]\n[[corpus]]\n[lint]\n[[corpus]]\n[corpus.schema]\nintents = [‹"b"›]'),
        ("pyproject.toml", '[schema]\nintents = []\n[tool.slotwise]\nschema = { intents = ["c","a"‹,"b"›] }\n'),
    ],
)
def test_settings_get_the_name_in_their_own_style(folder, name, marked):
    write(folder, {name: before(marked)})
    found = settings_for(folder)
    schema = found.schema(found.values.corpus[-1] if found.values.corpus else None)
    assert declared(schema, "intent", "b") == {name: after(marked)}
    assert not schema.declare("slot", "b")
    write(folder, {name: "[tool.slotwise"})
    assert not schema.declare("intent", "b")


def test_every_toml_value_is_found_where_it_stands():
    text = '''\
a . "b.c" = 1979-05-27 07:32:00.5Z # ] "
s = """x "" \\""" # [
""""
t = \'\'\'a''b\'\'\'\'
[[u]]
n = [ -1.5e+3, [ 'x', ], # c
  { k.l = true, m = {} } ]
[[u.v]]
[[ u ]]
[u.w]
'' = "\\\\"
'''
    file = TextFile.of(MEMORY / "a.toml", text)
    document, places = TomlDocument(file), toml_places(file)
    assert {("u", 0, "n", 2, "k", "l"), ("u", 0, "v", 0), ("u", 1, "w", ""), ("a", "b.c"), ("t",)} <= places.keys()
    for keys, (name, value, _) in places.items():
        if name != value or not isinstance(document.get(keys), dict | list):
            assert tomllib.loads("x = " + file.slice(value.start, value.end))["x"] == document.get(keys)


@settings(derandomize=True)
@given(
    st.lists(st.text("ab'\"\\#,] é\n", max_size=3), min_size=4, max_size=4), st.sampled_from([",", ", ", ", # c\n "])
)
def test_a_toml_list_holds_what_it_was_given(names, separator):
    document = TomlDocument(TextFile.of(MEMORY / "a.toml", f"x = ['a'{separator}\"b\"{separator}'ab'{separator}]\n"))
    for name in names[:2]:
        document.add_item(("x",), name)
    expected = {"a", "b", "ab", *names[:2]}
    if names[2] != names[3] and names[2] in expected:
        document.rename_item(("x",), names[2], names[3])
        expected = expected - {names[2]} | {names[3]}
    assert sorted(document.get(("x",))) == sorted(expected)
