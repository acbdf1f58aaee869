import json
import random
import re

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from slotwise.errors import SlotwiseError
from slotwise.formats.base import Fields
from slotwise.formats.rasa.domain import read_domain
from slotwise.formats.rasa.reader import FORMAT
from slotwise.formats.registry import detect
from slotwise.text.ranges import Position
from tests.formats.export_support import samples_of, written
from tests.formats.rasa_support import EVERY_STYLE, PATH, WITH_ALIASES, block, rasa
from tests.support import contents, load, random_edit, reloaded, sample, samples, write


@pytest.mark.parametrize("saved", [str, "\ufeff{}".format, lambda text: text.replace("\n", "\r\n")])
def test_reads_every_style(saved):
    dataset = rasa(saved(EVERY_STYLE))
    assert dataset.problems() == []
    assert samples_of(dataset) == [
        sample('to { city Oslo } from { city(value="Rome") the capital } -> travel'),
        sample('{ city(role=to, group=1, value="53") Bonn } -> travel'),
        sample("via { city Kiel } -> travel"),
        sample("yes -> yes"),
        sample("one { city Ulm } -> list form"),
        sample("two { city Ulm } or { city Bern } -> list form"),
        sample("it's { city Köln } -> list form"),
        sample("é { city Ulm } and\\n{ city Graz } -> list form"),
        sample("folded { city Bad Ems } here -> list form"),
        sample("a { city Linz } -> strings"),
        sample("b -> strings"),
        sample("c { city Wels } -> flow"),
    ]


def test_layout_points_at_what_is_written():
    dataset = rasa(EVERY_STYLE)
    for row in dataset.index.rows().tolist():
        found, layout = dataset.index.sample(row), dataset.layout(row)
        assert written(dataset, layout.intents[0]) == found.intents[0]
        for slot, whole, (label,) in zip(found.slots, layout.slots, layout.labels, strict=True):
            assert written(dataset, label) == "city"
            assert written(dataset, layout.text(slot.start, slot.end)).split() == found.slot_text(slot).split()
            assert written(dataset, whole)[0] + written(dataset, whole)[-1] in ("[)", "[}", "[]")


def test_synonyms_and_what_is_left_behind():
    dataset = rasa(EVERY_STYLE)
    assert [(s.text, s.value, written(dataset, s.range)) for s in dataset.synonyms()] == [("roma", "Rome", "roma")]
    assert dataset.documents[0].reader.left_behind() == {
        "comment": 2,
        "`stories` section": 1,
        "synonym": 1,
        "regular expression": 1,
        "further entity label": 1,
    }


@pytest.mark.parametrize(
    "text",
    [
        "nlu:\n  - intent: ask\n    examples: |\n      - hi",
        "  nlu:\n  -\n    intent: ask\n    examples: |+ # note\n        - hi\n\n  rules: []\n",
        "%YAML 1.2\n---\nnlu:\n-   intent: &name !!str ask\n    examples: |1\n     - hi\n...\n",
        '{"version": "3.1",\n "nlu": [\n  {"intent": "ask", "examples": "- hi"}\n]}\n',
        "nlu:\n- intent: ask\n  examples:\n    |\n    - hi\n",
        "nlu:\n- intent: ask\n  metadata:\n    examples: |\n      - no\n  examples: >\n    - hi\n",
    ],
)
def test_other_layouts(text):
    dataset = rasa(text)
    assert (samples_of(dataset), dataset.problems()) == ([sample("hi -> ask")], [])
    assert written(dataset, dataset.layout(0).whole) == "hi"
    assert written(dataset, dataset.layout(0).intents[0]) == "ask"


def test_escapes_are_decoded_only_in_a_file_that_is_all_ascii():
    dataset = rasa("nlu:\n" + block(r"caf\u00e9 \ud83d\ude00 [x](y)"))
    assert samples_of(dataset) == [sample("café 😀 { y x } -> ask")]
    assert written(dataset, dataset.layout(0).labels[0][0]) == "y"
    dataset.edit(PATH, Position(4, 0), Position(4, 0), "# é")
    assert samples_of(dataset)[0].text == r"caf\u00e9 \ud83d\ude00 x"


@pytest.mark.parametrize(
    ("example", "expected"),
    [
        ("plan [b](plan). ok", "plan { plan b }. ok"),
        ("open [Mia](name)'s file", "open { name Mia }'s file"),
        ("[明天](date)去[杭州](city)", "{ date 明天 }去{ city 杭州 }"),
        ("at [noon](time:12:00)", 'at { time(value="12:00") noon }'),
        ("a [note] to [Oslo](city)", "a [note] to { city Oslo }"),
        ("a [note] (or two) # kept", "a [note] (or two) # kept"),
        ('[x]{"entity": "e", "confidence": 1}', "{ e x }"),
    ],
)
def test_sound_markup_has_no_finding(example, expected):
    dataset = rasa("nlu:\n" + block(example))
    assert (samples_of(dataset), dataset.problems()) == ([sample(expected + " -> ask")], [])


@pytest.mark.parametrize(
    ("example", "rasa_reads", "cause", "fixed"),
    [
        ('[Oslo]("city")', "Oslo", "quotes", "[Oslo](city)"),
        ("to [ Oslo ](city )", "to  Oslo ", "spaces", "to [ Oslo ](city)"),
        ("to [Oslo] (city)", "to [Oslo] (city)", "a space follows", "to [Oslo](city)"),
        ('[Oslo] {"entity": "c"}', '[Oslo] {"entity": "c"}', "a space follows", '[Oslo]{"entity": "c"}'),
        ("to [Oslo](city", "to [Oslo](city", "not closed", "to [Oslo](city)"),
        ("[Oslo](city or [Rome](city)", "Oslo", "not closed", "[Oslo](city) or [Rome](city)"),
        ('[Oslo]{"entity": "c" now', '[Oslo]{"entity": "c" now', "not closed", '[Oslo]{"entity": "c"} now'),
        ("to [Oslo(city)", "to [Oslo(city)", "not closed", "to [Oslo](city)"),
        ("to Oslo](city)", "to Oslo](city)", "no `[`", None),
        ("to (Oslo)[city]", "to (Oslo)[city]", "swapped", "to [Oslo](city)"),
        ("去[杭州]（city）", "去[杭州]（city）", "full-width", "去[杭州](city)"),
        ("[](x)", "[](x)", "no words", None),
        ("show grid[1][2] now", "show grid1 now", "into `1`", None),
        ("to [Oslo][city]", "to Oslo", "no entity", "to [Oslo](city)"),
        ("open [ the [door](thing)", "open  the [door", "earlier `[`", "open the [door](thing)"),
        ("[a [b](x)](y)", "a [b](y)", "cannot nest", None),
        ("[x](f:g(1))", "x)", "first `)`", '[x]{"entity": "f", "value": "g(1)"}'),
        ('[x]{"entity": "e", "rol": "a"}', "x", "Did you mean `role`", None),
        ('[hi]{"entity":"e","value":"a}b"}', None, "inside its string", None),
    ],
)
def test_misread_markup(example, rasa_reads, cause, fixed):
    dataset = rasa("nlu:\n" + block(example))
    (problem,) = dataset.problems()
    assert [found.text for found in samples_of(dataset)] == [rasa_reads] * (rasa_reads is not None)
    assert (problem.rule, problem.range.start.line) == ("misread-markup", 3)
    assert cause in problem.message
    assert (problem.fix and dataset.file(PATH).edited(problem.fix.edits).text) == (fixed and "nlu:\n" + block(fixed))


@pytest.mark.parametrize(
    ("broken", "line", "cause", "fixed"),
    [
        (block("a") + "    b\n", 3, "does not start with `-`", block("a", "b")),
        (block("a") + "      - b\n", 3, "indented more", block("a", "b")),
        (block("a") + "   - b\n", 3, "indented less", block("a", "b")),
        (block("a") + "\t- b\n", 3, "indented less", block("a", "b")),
        (block("a") + "# b\n    - c\n", 3, "indented less", block("a") + "    # b\n    - c\n"),
        (block("a").replace(" |", ""), 1, "bare strings", block("a")),
        (block("a", intent="404"), 0, "string", block("a", intent='"404"')),
        (block("a\u2028b"), 2, "U+2028", block("a b")),
        (block("[a]{'entity': 'b'}"), 2, "not valid JSON", block('[a]{"entity": "b"}')),
        (block('[a]{"entity": "b", "group": 1}'), 2, "string", None),
        (block("a", intent="a/b/c"), 0, "one `/`", None),
        (block("a", intent='"open'), 0, "not valid YAML", None),
        (block("a", intent=""), 0, "needs a name", None),
        (block("a").replace("examples", "exampels"), 1, "Did you mean `examples`", None),
        ("- intent: b\n  examples: *shared\n", 1, "No anchor `&shared`", None),
        ("- intent: b\n  examples:\n  - text: [a\n", 2, "not valid YAML", None),
        ("- intent: b\n  metadata: " + "[" * 500 + "\n", 1, "nested deeper", None),
        ("- intent: b\n\texamples: |\n", 1, "no tab", None),
        ("nlu:\n", 0, "second `nlu`", None),
        (block("a") + "      b\n", 3, "on one line", block("a b")),
        (block("a") + "    +49 b\n", 3, "does not start with `-`", block("a", "+49 b")),
        (block(r"open C:\users\me"), 2, "Unicode escape", block(r"open C:\u005Cusers\me")),
        (block("a", intent='" "'), 0, "needs a name", None),
        ("- intent: b\n  synonym: c\n", 1, "both `intent` and `synonym`", None),
        ("- intent: b\n  examples: 3\n", 1, "Expected `examples: |`", None),
        ("- intent: b\n  examples:\n  - text: a\n    id: 1\n", 3, "the key `id`", None),
        ("- regex: b\n  metadata: {}\n", 1, "only on an intent", None),
        ("- lookup: b\n  examples:\n  - text: a\n", 0, "a list of examples in a lookup table", None),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_a_fault_costs_only_its_own_item(broken, line, cause, fixed):
    before, after = "nlu:\n" + block("first"), block("last")
    dataset = rasa(before + broken + after)
    (problem,) = dataset.problems()
    assert problem.range.start.line == 4 + line
    assert cause in problem.message
    assert {"first", "last"} <= {found.text for found in samples_of(dataset)}
    assert (problem.fix and dataset.file(PATH).edited(problem.fix.edits).text) == (fixed and before + fixed + after)


@pytest.mark.parametrize(("version", "cause"), [('"3.10"', "skips"), ("3.1", "quotes"), ('"3.1.0"', ""), ("'2.0'", "")])
def test_version(version, cause):
    dataset = rasa(f"version: {version}\nnlu:\n" + block("a"))
    assert [cause in problem.message for problem in dataset.problems()] == [True] * bool(cause)
    assert (len(dataset.index), dataset.unreadable()) == (1, [])


@pytest.mark.parametrize(
    ("lines", "is_guess"),
    [
        ("      wrapped", True),
        ("    wrapped", True),
        ("   wrapped", True),
        ("      -5 degrees", True),
        ("      – or so", True),
        ("    - a [large] (optional) pizza", True),
        ("    - see [this](page and more", True),
        ("    - Stra\xc3\x9fe", True),
        ("    * bullet", False),
        ("      - indented", False),
        ("    - to [Rome] (city)", False),
    ],
)
def test_a_fix_that_may_split_a_sample_or_lose_a_word_is_a_guess(lines, is_guess):
    (problem,) = rasa("nlu:\n" + block("to [Oslo](city)") + lines + "\n").problems()
    assert problem.fix.is_guess == is_guess


def test_a_bulk_fix_leaves_a_wrapped_example(folder, slotwise):
    text = "nlu:\n" + block("book a table for") + "      two tonight\n"
    write(folder, {"nlu.yml": text})
    assert slotwise("check", "--fix", "--unsafe-fixes").exit_code == 1
    assert (folder / "nlu.yml").read_text() == text


@given(st.lists(st.sampled_from(["\\", "\\u", "\\U", "0000", "0011", "0001", "d83d", "de00", "e9", "x"])).map("".join))
def test_a_file_is_refused_if_its_escapes_cannot_be_decoded(text):
    assume(not re.search(r"(?i)U0000d", text))  # Half of a pair, written in the long form.
    try:
        text.encode().decode("raw_unicode_escape").encode("utf-16", "surrogatepass").decode("utf-16")
    except UnicodeError:
        faults = 1
    else:
        faults = 0
    source = f"# {text}\nnlu:\n" + block("a")
    assert len(rasa(source).problems()) == faults
    assert rasa(source + "# é").problems() == rasa("\ufeff" + source).problems() == []


@pytest.mark.parametrize(
    ("responses", "cause"),
    [
        ("", "requires names"),
        ("[a]", "requires names"),
        ("{u: hi}", "a list under `u`"),
        ("{u: [hi]}", "`text:` or `custom:`"),
        ("{u: [{image: a}]}", "`text:` or `custom:`"),
        ("{u: [{text: 42}]}", "a string for `text`"),
        ("{u: [{txt: a}]}", "Did you mean `text`"),
        ("{u: [{text: a, buttons: [{title: 1}]}]}", "a string for `title`"),
        ("{u: [{text: a, buttons: [b]}]}", "for `buttons`"),
        ("{u: [], u: []}", "a second `u`"),
        ("{u: []}\nresponses: {v: []}", "a second `responses`"),
        ("{u: [&a {text: '', buttons: [{x: 1}], translation: {de: b}}, *a, {custom: {a: b}}]}", None),
    ],
)
def test_responses_that_rasa_refuses(responses, cause):
    dataset = rasa(f"nlu:\n{block('a')}responses: {responses}\n")
    assert [cause in problem.message for problem in dataset.problems()] == [True] * bool(cause)
    assert (len(dataset.index), dataset.unreadable()) == (1, [])


def test_a_project_is_checked_with_its_responses_and_without_its_flows(folder, slotwise):
    flows = "flows:\n  nlu:\n    nlu_trigger:\n    - intent: ask\n    examples: []\n"
    nlu = "nlu:\n" + block("hi", intent='" ask "') + block("bye", intent="session_end")
    write(folder, {"domain.yml": "intents: [ask]\n", "data/nlu.yml": nlu, "data/flows.yml": flows})
    assert slotwise("check", "--select", "files,unknown-label").exit_code == 0
    write(folder, {"data/responses.yml": "responses:\n  utter_ask: Hello\n"})
    assert "data/responses.yml:2" in slotwise("check").stdout


def test_second_labels_are_unread():
    dataset = rasa(EVERY_STYLE)
    assert [written(dataset, where) for where in dataset.documents[0].reader.unread_labels()] == ["port"]


def test_metadata_gives_the_language_and_a_moved_example_keeps_it():
    german = block("a", "b", intent="x").replace("  examples", "  metadata: {language: de-AT}\n  examples")
    listed = "- intent: z\n  examples:\n  - text: d\n    metadata: {locale: pt_BR}\n"
    dataset = rasa("nlu:\n" + german + block("c", intent="y") + listed)
    dataset.set_file(dataset.file(PATH).edited(dataset.edits({0: sample("a -> y")})))
    languages = {
        dataset.index.texts[row]: dataset.index.scope_of(row).language for row in dataset.index.rows().tolist()
    }
    assert [languages[text] for text in "abd"] == ["de", "de", "pt"]


def test_aliases():
    dataset = rasa(WITH_ALIASES)
    lines = ["to { city Ulm } -> go", "to { city Ulm } -> fly", "hi -> go", "hi -> go", "hi -> go"]
    assert (samples_of(dataset), dataset.problems()) == (list(map(sample, lines)), [])
    assert [dataset.place(row)[1] for row in range(5)] == [3, 5, 8, 9, 10]
    assert written(dataset, dataset.layout(1).slots[0]) == "[Ulm](city)"


def test_an_alias_bomb_is_never_expanded():
    bomb = "a0: &a0 [{text: x}]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(60))
    dataset = rasa(bomb + "nlu:\n- intent: a\n  examples: *a60\n")
    assert ["limit" in problem.message for problem in dataset.problems()] == [True]


SNIPPETS = [
    *" \n-#:\"'[]|é\t",
    *("\n    - new [a](b)", "\n- intent: x\n  examples: |\n", "  - text: y\n", "\n\n", "    ", "nlu:\n", "rules:\n"),
    *("- synonym: s\n", "  examples:\n", "\\u00e9", "(c)", "\u2028", "  metadata: 1\n", "---\n", "*a", "{"),
    *("\\user", "\n      wrapped", " [a] (b)", "[a] (city)", "  metadata: {lang: de}\n", "responses:\n"),
]


@pytest.mark.parametrize("seed", range(60))
def test_editing_equals_reading_afresh(seed):
    chance = random.Random(seed)
    dataset = rasa([EVERY_STYLE, EVERY_STYLE.replace("ö", "o"), WITH_ALIASES][seed % 3])
    for _ in range(25):
        random_edit(chance, dataset, PATH, SNIPPETS)
        assert contents(dataset) == contents(reloaded(dataset))


@pytest.mark.parametrize("example", ["    - number {}\n", "  - text: number {}\n"])
def test_a_keystroke_rereads_only_its_own_example(example):
    heading = "nlu:\n- intent: a\n  examples:" + " |" * ("text" not in example)
    reader = rasa(heading + "\n" + "".join(map(example.format, range(500)))).documents[0].reader
    for line, text in [(3, "x"), (250, "x"), (250, "\n    "), (502, "\n"), (503, "-")]:
        end = reader.file.line_range(line).end
        assert len(reader.reread(reader.file, reader.file.replace(end, end, text)).entries) <= 2


@given(st.lists(samples(), max_size=4))
def test_what_fits_reads_back(drawn):
    fitted = [nearest for found in drawn if (nearest := FORMAT.writer.fit(found))]
    assert [FORMAT.writer.fit(found) for found in fitted] == fitted
    read = samples_of(rasa(FORMAT.writer.write(fitted, PATH)[PATH]))
    assert sorted(read, key=repr) == sorted(fitted, key=repr)


@pytest.mark.parametrize(
    ("line", "nearest"),
    [
        ("open { name Mia }'s [file] -> a", "open { name Mia }'s [file] -> a"),
        (r'a\nb \\u00e9 { x(value="\}") c } -> true', r'a\nb \\u00e9 { x(value="\}") c } -> true'),
        (r"\ grid[1][2] { x y }\  -> a, b", "grid(1)(2) { x y } -> a+b"),
        ("hello", "hello -> no_intent"),
    ],
)
def test_the_nearest_sample(line, nearest):
    assert FORMAT.writer.fit(sample(line)) == sample(nearest)
    assert samples_of(rasa(FORMAT.writer.write([sample(nearest)], PATH)[PATH])) == [sample(nearest)]


@pytest.mark.parametrize(
    "text",
    [
        "intents:\n- greet\nresponses:\n  utter_hi:\n  - text: hi\n",
        "stories:\n- story: s\n  steps:\n  - intent: greet\n",
        "nlu:\n  url: http://localhost\n",
        "kind: ConfigMap\ndata: |\n  nlu:\n  - intent: a\n    examples: '- b'\n",
        "jobs:\n  nlu:\n    steps:\n    - run: ls examples\n",
    ],
)
def test_other_yaml_is_left_alone(text):
    assert detect(PATH, Fields(), named=False, head=text) is None


def test_nlu_data_after_long_responses_is_found(folder):
    responses = "".join(f"  utter_{number}:\n  - text: hello\n" for number in range(4000))
    write(folder, {"faq.yml": f"responses:\n{responses}nlu:\n{block('hi')}"})
    assert samples_of(load(folder)) == [sample("hi -> ask")]


def test_domain(folder):
    first = "intents:\n- yes\n- ask:\n    use_entities: []\n"
    write(folder, {"domain/a.yml": first, "domain/b/c.yaml": "entities:\n- city:\n    roles: [to]\n- day\n"})
    schema = read_domain(folder / "domain")
    assert schema.intents >= {"yes", "ask", "nlu_fallback"}
    assert (schema.slots, schema.allows_subintents) == ({"city", "day"}, True)
    write(folder, {"domain.yml": "intents:\n- a\n b: [\n"})
    with pytest.raises(SlotwiseError, match=r"domain\.yml:3: This is not valid YAML"):
        read_domain(folder / "domain.yml")


def test_real_files_read_as_rasa_reads_them(data):
    dataset = load(data / "rasa-yaml")
    read = set()
    for row in dataset.index.rows().tolist():
        found, name = dataset.index.sample(row), dataset.place(row)[0].relative_to(data / "rasa-yaml").as_posix()
        read.add((name, found.text, *found.intents, *((slot.start, slot.end, slot.label) for slot in found.slots)))
    records = map(json.loads, (data / "rasa-yaml-as-rasa-reads-it.jsonl").read_bytes().splitlines())
    assert read == {(r["file"], r["text"], r["intent"], *map(tuple, r["slots"])) for r in records}
    assert len(dataset.index) == 4997 + 578 + 452 + 43 + 29 + 345
