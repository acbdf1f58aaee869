"""What must hold for every way of writing the same three samples as columns, records or rows."""

import json
import re
from contextlib import suppress
from random import Random

import pytest
from hypothesis import given, settings

from slotwise.changing.draft import Draft
from slotwise.corpus.sample import Slot
from slotwise.formats.base import CannotEditError, Fields
from slotwise.formats.registry import format_named
from slotwise.text.file import TextFile
from tests.support import MEMORY, contents, in_memory, random_edit, reloaded, sample, samples

SAMPLES = [
    sample("fly to { city São Paulo } { day today } -> book"),
    sample('😀 # " { city Oslo } , please -> book, polite'),
    sample("hello -> greet"),
]
WORDS = [sample.text.split() for sample in SAMPLES]
INTENTS = ["book", "book#polite", "greet"]
IOB2 = ["O O B-city I-city B-day", "O O O B-city O O", "O"]
IOB1 = ["O O I-city I-city I-day", "O O O I-city O O", "O"]
BIOES = ["O O B-city E-city S-day", "O O O S-city O O", "O"]
BILOU = ["O O B_city L_city U_day", "O O O U_city O O", "O"]
BARE = ["O O city city day", "O O O city O O", "O"]
MARKED = ["fly to [city : São Paulo] [day : today]", '😀 # " [city : Oslo] , please', "hello"]


def columns(row, tags=IOB2, above="# intent = {}\n", below=""):
    return "\n".join(
        above.format(intent)
        + "".join(
            row.format(word=word, tag=tag, n=n + 1) + "\n"
            for n, (word, tag) in enumerate(zip(words, line.split(), strict=True))
        )
        + below.format(intent)
        for words, line, intent in zip(WORDS, tags, INTENTS, strict=True)
    )


def records(make, **style):
    return "".join(json.dumps(make(n, sample), **style) + "\n" for n, sample in enumerate(SAMPLES))


def triples(sample):
    return [[slot.start, slot.end, slot.label] for slot in sample.slots]


def stated(sample):
    return [{"text": sample.slot_text(s), "start": s.start, "end": s.end, "label": s.label} for s in sample.slots[::-1]]


def seq(tags, gap=" "):
    files = {"seq.in": [gap.join(words) for words in WORDS], "seq.out": [row + " " for row in tags], "label": INTENTS}
    return {name: "\n".join(lines) + "\n" for name, lines in files.items()}


CASES = {
    "bio-tabs": ("bio", columns("{word}\t{tag}")),
    "bio-tag-first": ("bio", columns("{tag}  {word}", BIOES, "#intent:{}\n# id = 1\n")),
    "bio-conll": ("bio", "-DOCSTART- -X- -X- O\n\n" + columns("{word} NN B-NP {tag}", IOB1)),
    "bio-numbered": ("bio", columns("{n}\t{word}\t_\t{tag}", BILOU)),
    "bio-intent-last": ("bio", columns("{word} {tag}", IOB2, "", "{}\n")),
    "bio-intent-first": ("bio", columns("{word}|{tag}", IOB2, "{}\n")),
    "bio-commas": ("bio", "Token,Tag\n" + columns("{word},{tag}").replace("\n\n", "\n,\n")),
    "bio-bare": ("bio", columns("{word}\t{tag}", BARE)),
    "seq": ("seq", seq(IOB2, "  ")),
    "seq-bioes": ("seq", seq(BIOES)),
    "jsonl-native": ("jsonl", records(lambda n, s: s.to_json(), ensure_ascii=False)),
    "jsonl-massive": ("jsonl", records(lambda n, s: {"intent": INTENTS[n], "utt": s.text, "annot_utt": MARKED[n]})),
    "jsonl-tokens": ("jsonl", records(lambda n, s: {"tokens": WORDS[n], "tags": IOB1[n].split(), "label": INTENTS[n]})),
    "jsonl-strings": ("jsonl", records(lambda n, s: {"Text": s.text, "slots": IOB2[n], "intent": INTENTS[n]})),
    "jsonl-spacy": ("jsonl", records(lambda n, s: [s.text, {"entities": triples(s), "intents": s.intents}])),
    "jsonl-prodigy": (
        "jsonl",
        records(lambda n, s: {"text": s.text, "spans": stated(s), "accept": s.intents}, separators=(",", ":")),
    ),
    "csv": ("csv", f'text,intent\n{MARKED[0]},book\n"😀 # "" [city : Oslo] , please",book#polite\nhello,greet\n'),
    "csv-rasa": (
        "csv",
        'Exported today;;\n\nID;Intent;Utterance\n1;"book";"fly to [São Paulo](city) [today]{""entity"": ""day""}"\n'
        '2;"book # polite";"😀 # "" [Oslo](city) , please"\n;;\n3;"greet";"hello"\n',
    ),
    "tsv-braces": (
        "csv",
        'book\tfly to { city São Paulo } {day today}\nbook#polite\t😀 # " { city Oslo } , please\ngreet\thello\n',
    ),
    "tsv-spans": (
        "csv",
        "text\tintent\tentities\n"
        + "".join(
            f"{s.text}\t{intent}\t{json.dumps(triples(s))}\n" for s, intent in zip(SAMPLES, INTENTS, strict=True)
        ),
    ),
    "tsv-tags": (
        "csv",
        "utterance\tslot_labels\tintent\n"
        + "".join(f"{s.text}\t{tags}\t{intent}\n" for s, tags, intent in zip(SAMPLES, IOB2, INTENTS, strict=True)),
    ),
}
SAVINGS = {
    "clean": lambda text: text,
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "no-last-line-end": lambda text: text.removesuffix("\n"),
}
SNIPPETS = [
    *'\n\n\t ,;"#[]{}:\\Ox',
    "\r\n",
    "\n\n",
    " B-city",
    "\tI-day",
    "# intent = a\n",
    '""',
    "[a : b]",
    "9",
    "-DOCSTART-",
]

each_case = pytest.mark.parametrize("case", CASES)
each_saving = pytest.mark.parametrize("saving", SAVINGS)


def opened(case, saving="clean", times=1):
    format, files = CASES[case]
    files = files if isinstance(files, dict) else {"a.txt": files}
    return in_memory({name: SAVINGS[saving](repeated(text, format, times)) for name, text in files.items()}, format)


def repeated(text, format, times):
    body = text[re.match(r"(?is)((Token|text|Exported.*Utterance|utterance)[^\n]*\n)?", text).end() :]
    return text + ("\n" * (format == "bio") + body) * (times - 1)


def rows_of(dataset):
    return dataset.documents[0].rows.tolist()


def samples_of(dataset):
    return list(map(dataset.index.sample, rows_of(dataset)))


def file_bytes(dataset):
    return [dataset.file(path).to_bytes() for path in dataset.by_path]


def written_at(dataset, where):
    return dataset.file(where.path).slice(where.start, where.end)


@each_case
@each_saving
def test_reads_the_same_samples(case, saving):
    dataset = opened(case, saving)
    assert (samples_of(dataset), dataset.problems()) == (SAMPLES, [])


@each_case
def test_layout_finds_words_labels_and_intents(case):
    dataset = opened(case, "windows")
    for row, expected in zip(rows_of(dataset), SAMPLES, strict=True):
        layout = dataset.layout(row)
        for word in {"Paulo", "today", "Oslo", "please", "hello", "ell"}:
            if (start := expected.text.find(word)) >= 0:
                assert written_at(dataset, layout.text(start, start + len(word))) == word
        labels = [{written_at(dataset, where) for where in spelled} for spelled in layout.labels]
        assert labels == [{slot.label} for slot in expected.slots]
        assert tuple(written_at(dataset, where) for where in layout.intents) == expected.intents
        assert all(
            s.text[slot.end - 4 : slot.end] in written_at(dataset, where)
            for s in [expected]
            for slot, where in zip(s.slots, layout.slots, strict=True)
        )


@each_case
@each_saving
@pytest.mark.parametrize("name", ["town", "città.now"])
def test_renaming_and_back_leaves_every_byte(case, saving, name):
    dataset = opened(case, saving, times=2)
    before = file_bytes(dataset)
    for names in ({"city": name, "book": name + ", too"}, {name: "city", name + ", too": "book"}):
        renamed = [
            old.replace(
                intents=tuple(names.get(intent, intent) for intent in old.intents),
                slots=tuple(slot._replace(label=names.get(slot.label, slot.label)) for slot in old.slots),
            )
            for old in samples_of(dataset)
        ]
        Draft(dataset).change(dict(zip(rows_of(dataset), renamed, strict=True)))
        assert samples_of(reloaded(dataset)) == renamed
    assert file_bytes(dataset) == before


@each_case
@each_saving
@pytest.mark.parametrize(
    ("number", "line"),
    [
        (0, "fly { city to São } Paulo { day today } -> book"),
        (0, "fly to São Paulo { day today } -> book"),
        (0, "please fly to { city Rio } { day today } or never -> book, polite"),
        (1, "{ city Oslo } please -> polite"),
        (2, "{ word hello } there -> greet, chat"),
        (2, "hello"),
        *[(number, None) for number in range(3)],
    ],
)
def test_changes_read_back(case, saving, number, line):
    dataset = opened(case, saving, times=1 if number == 2 else 2)
    expected = samples_of(dataset)
    expected[number] = line and sample(line)
    Draft(dataset).change({rows_of(dataset)[number]: expected[number]})
    assert samples_of(reloaded(dataset)) == list(filter(None, expected))
    assert dataset.problems() == []


@each_case
def test_an_odd_change_is_made_rightly_or_refused(case):
    random = Random(case)
    for _ in range(60):
        dataset = opened(case, times=3)
        expected, number = samples_of(dataset), random.randrange(3)
        text = expected[number].text + random.choice(["", "", " ", "  x", "\n", "]", "\tx", '"', " [a : b]"])
        start, end = sorted(random.sample(range(len(text) + 1), 2))
        slot = Slot(random.choice(["a", "a b", "a]", "é", 'a"']), start, end, random.choice([None, None, "role"]))
        intents = tuple(random.sample(["x", "a#b", "=1", "a b", "a\nb", '"'], random.randrange(3)))
        new = expected[number].replace(text=text, intents=intents).relabelled(start, end, [slot] * random.randrange(2))
        with suppress(CannotEditError):
            edits = dataset.edits({rows_of(dataset)[number]: new})
            Draft(dataset).apply(edits)
            expected[number] = new
        assert samples_of(reloaded(dataset)) == expected


@each_case
@pytest.mark.parametrize("times", [1, 40])
def test_any_edits_equal_a_fresh_read(case, times, monkeypatch):
    monkeypatch.setattr("slotwise.formats.records.csv_table.MAX_ROW_LINES", 8)
    random = Random(case)
    for _ in range(12 if times == 1 else 1):
        dataset = opened(case, times=times)
        for step in range(20):
            random_edit(random, dataset, random.choice(list(dataset.by_path)), SNIPPETS)
            if times == 1 or step % 4 == 3:
                assert contents(dataset) == contents(reloaded(dataset))


@pytest.mark.parametrize(
    ("name", "path"), [("bio", "a.bio"), ("seq", "a"), ("jsonl", "a"), ("csv", "a.csv"), ("csv", "a.tsv")]
)
@settings(max_examples=120)
@given(first=samples(), second=samples())
def test_whatever_fits_reads_back(name, path, first, second):
    format = format_named(name)
    fitted = [fit for fit in map(format.writer.fit, [first, second]) if fit]
    assert list(map(format.writer.fit, fitted)) == fitted
    files = [TextFile.of(*file) for file in format.writer.write(fitted, MEMORY / path).items()]
    assert [entry.sample for entry in format.reader(files, Fields()).entries()] == fitted
