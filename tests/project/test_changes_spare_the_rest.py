"""After any fix, rename or rewrite, in any format that is edited in place, all that was not its target is as before."""

import random
from collections import Counter

import pytest

from slotwise.changing.draft import Draft, write_drafts
from slotwise.changing.fixing import fix_all, is_fixable
from slotwise.corpus.sample import Sample, Slot
from slotwise.corpus.tokens import tokenize
from slotwise.formats.base import TextFix
from slotwise.formats.registry import all_formats
from slotwise.lint.finding import Finding, Severity
from slotwise.operations.checking import linter_for
from slotwise.operations.convert import export
from slotwise.text.ranges import Range, TextEdit
from tests.support import in_memory, load, write

IN_PLACE = [name for name, format in all_formats().items() if format.in_place and format.writer]
CITIES = ["Oslo", "New York", "Rome", "São Paulo"]
JUNK = ['{"', "[x](", "{ ", '"', "<", " B-", ",,", "\t", "1. ", "]"]


def random_lines(chance):
    """A repetitive corpus with slips of several kinds."""
    for number in range(60):
        city, day = chance.choice(CITIES), chance.choice(["today", "tomorrow"])
        usual = [f"fly to {{ city {city} }} {{ day {day} }} -> book", f"rain in {{ city {city} }} {number} -> weather"]
        slips = [
            f"fly to {city} {{ day {day} }} -> book",
            f"fly {{ city to {city} }} {{ day {day} }} -> book",
            f"fly to {{ day {city} }} {{ day {day} }} -> weather",
            f"{number}. FC {city} tickets -> book",
            "As an AI, do you have feelings? -> Weather",
        ]
        yield chance.choice(slips if chance.random() < 0.15 else usual)


def write_damaged(folder, format, chance):
    source = in_memory("\n".join(random_lines(chance)))
    path = folder / ("a" + all_formats()[format].suffixes[0])
    newline = chance.choice(["\n", "\r\n"])
    for name, data in export(source, {path: source.index.rows()}, format, lossy=True).contents.items():
        lines = data.decode().split("\n")
        for number in chance.sample(range(4, len(lines) - 1), 3):
            at = chance.randint(0, len(lines[number]))
            lines[number] = lines[number][:at] + chance.choice(JUNK) + lines[number][at:]
        write(folder, {name: newline.join(lines)})
    return path.name


def unreadable_lines(dataset, with_fixes=True):
    problems = (problem for problem in dataset.unreadable() if with_fixes or not problem.fix)
    return Counter(dataset.file(each.range.path).lines[each.range.start.line] for each in problems)


def words(dataset):
    tokens = (token.text for sample in dataset.index.samples() for token in tokenize(sample.text))
    return Counter(token for token in tokens if token.isalnum())


def without_days(sample):
    return sample.with_slots(s for s in sample.slots if (s.label, sample.slot_text(s)) != ("day", "today"))


CHANGES = {
    "slot": (["rename", "slot", "city", "place"], lambda sample: sample.renamed("slot", "city", "place")),
    "merge": (["rename", "slot", "day", "city"], lambda sample: sample.renamed("slot", "day", "city")),
    "intent": (["rename", "intent", "book", "weather"], lambda sample: sample.renamed("intent", "book", "weather")),
    "rewrite": (["rewrite", '{ day "today" }', "today"], without_days),
}


@pytest.mark.parametrize("format", IN_PLACE)
@pytest.mark.parametrize("change", CHANGES)
def test_a_rename_or_a_rewrite_changes_only_its_targets(folder, slotwise, format, change):
    arguments, changed = CHANGES[change]
    made = 0
    for seed in range(6):
        path = write_damaged(folder, format, random.Random(f"{format} {change} {seed}"))
        before = load(path)
        was_made = slotwise(*arguments, path, "--write").exit_code != 2
        after = load(path)
        expected = map(changed, before.index.samples()) if was_made else before.index.samples()
        assert Counter(after.index.samples()) == Counter(expected)
        assert unreadable_lines(after) == unreadable_lines(before)
        made += was_made and Counter(after.index.samples()) != Counter(before.index.samples())
    assert made


def fix_on_disk(path):
    """As `check --fix --unsafe-fixes` does. Gives the samples that a fix was for, in any round."""
    dataset, targets = load(path), set()
    linter, draft = linter_for(dataset), Draft(dataset)

    def fixable():
        findings = [finding for finding in linter.run().all() if is_fixable(dataset, finding, unsafe=True)]
        for finding in findings:
            near = dataset.by_path[finding.range.path].rows_around(finding.range.start)[:1]
            targets.update(map(dataset.index.sample, near if finding.row is None else [finding.row]))
        return findings

    fix_all(draft, fixable)
    write_drafts([draft])
    return targets


@pytest.mark.parametrize("format", IN_PLACE)
def test_a_bulk_fix_changes_only_flagged_samples_and_deletes_no_word(folder, format):
    made = 0
    for seed in range(12):
        path = write_damaged(folder, format, random.Random(f"{format} {seed}"))
        before = load(path)
        targets = fix_on_disk(path)
        after = load(path)
        spared = Counter(sample for sample in before.index.samples() if sample not in targets)
        assert spared <= Counter(after.index.samples())
        assert len(after.index) >= len(before.index)
        assert words(before) - Counter(city=999, day=999) <= words(after)
        assert unreadable_lines(before, with_fixes=False) <= unreadable_lines(after)
        made += Counter(after.index.samples()) != Counter(before.index.samples())
    assert made


def test_a_repair_that_would_harm_other_samples_is_left_out():
    dataset = in_memory("a -> x\nb -> x\nc -> x\nd -> x\n")
    path = dataset.sources[0].path

    def finding(line, end_line, text):
        where = Range(path, *Range.on_line(path, line, 0, 0)[1:2], Range.on_line(path, end_line, 0, 0).end)
        return Finding("syntax-error", Severity.ERROR, where, "", fix=TextFix("", (TextEdit(where, text),)))

    harmful, sound = finding(0, 2, "a b -> x\n"), finding(3, 3, "{ S e } ")
    rounds = [[harmful, sound], [harmful, sound], []]
    assert fix_all(Draft(dataset), lambda: rounds.pop(0)) == 1
    assert list(dataset.index.samples())[2:] == [Sample("c", ("x",)), Sample("e d", ("x",), (Slot("S", 0, 1),))]


def test_a_copy_is_removed_only_where_the_original_surely_stays(folder, slotwise):
    write(folder, {"a.nlu": "hi -> a\nhi -> a\n", "b.nlu": "hi -> a\n"})
    slotwise("check", "--select", "duplicate", "--fix", "--unsafe-fixes")
    assert [(folder / name).read_text() for name in ("a.nlu", "b.nlu")] == ["hi -> a\n"] * 2


def test_a_row_that_differs_in_another_field_is_no_copy(folder, slotwise):
    rows = "id,text,intent,response\n1,hello there,greet,Hi\n2,hello there,greet,Welcome\n"
    write(folder, {"a.csv": rows + "3,hello there,greet,Hi\n"})
    slotwise("check", "--select", "duplicate", "--fix", "--unsafe-fixes")
    assert (folder / "a.csv").read_text() == rows
