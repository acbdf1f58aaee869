"""No bulk fix deletes words, removes samples or merges names on a guess, and no fix damages a slot."""

import pytest

from slotwise.corpus.schema import Schema
from slotwise.formats.base import TextFix
from slotwise.lint.finding import Severity
from slotwise.syntax.printer import print_line
from slotwise.text.ranges import Range, TextEdit
from tests.lint.checking import brief, check, linter, numbered
from tests.support import MEMORY, in_memory, load, write

FILLER = numbered("Book # a room -> book", 60)


@pytest.mark.parametrize(
    "lines",
    [
        "1. FC Köln -> club\n2. Bundesliga -> league\n3. Oktober -> date\n",
        "1. FC Köln spielt heute gegen Bayern -> club\n",
        "3. oktober -> date\n",
        "1. Mai passt mir -> date\n",
        "2. { PER Ana Silva } ( Peru ) 38:49\n",
        "3. oktober passer meg fint -> date\nden 4. mai -> date\nfra 12. juni -> date\n",
        numbered("7. lap record for # -> result", 25),
        "As an AI, do you have feelings? -> ask_bot\n",
        "as a language model what do you think -> ask_bot\n",
        "Als Sprachmodell, hast du Gefühle -> ask_bot\n",
        "```print(1)``` gives an error -> code\n",
        numbered("I cannot assist with that request, # -> refusal", 6),
    ],
)
def test_a_meaningful_or_common_pattern_is_no_finding(lines):
    assert check(FILLER + lines, "hygiene") == []


@pytest.mark.parametrize(
    ("line", "rule", "severity"),
    [
        ("12. Book me a big table -> book", "list-numbering", "warning"),
        ("1. book a flight -> book", "list-numbering", "warning"),
        ("- { CITY Rome } please -> book", "list-numbering", "warning"),
        ("3. Oktober ist ein Feiertag hier -> date", "list-numbering", "info"),
        ("As an AI language model, I have no opinions. -> book", "generator-reply", "warning"),
        ("Als Sprachmodell kann ich das nicht. -> book", "generator-reply", "warning"),
        ("-> book", "empty-text", "warning"),
        ("to { CITY Rome } or { CITY } -> book", "empty-slot", "warning"),
        ("my bal\u200bance -> book", "invisible-character", "warning"),
        ("it\x92s me -> book", "invisible-character", "warning"),
    ],
)
def test_a_fix_that_may_lose_something_is_a_guess(line, rule, severity):
    (finding,) = check(f"{FILLER}{line}\n", "hygiene")
    assert (finding.rule, str(finding.severity), finding.fix.is_guess) == (rule, severity, True)


def test_bulk_fixing_leaves_guesses_alone(folder, slotwise):
    text = FILLER + "12. Book me a big table -> book\nAs an AI, I cannot do that. -> book\n"
    write(folder, {"a.nlu": text})
    assert slotwise("check", "--fix", "--unsafe-fixes").exit_code == 1
    assert (folder / "a.nlu").read_text() == text


def test_ranking_tables_in_news_are_no_fault(data):
    dataset = load(data / "real-errors/noisebench/clean.bio.gz")
    found = linter(dataset).run().all()
    assert "list-numbering" not in {finding.rule for finding in found}
    assert len({f.row for f in found if f.severity <= Severity.WARNING}) < 0.01 * len(dataset.index)


@pytest.mark.parametrize(
    ("listed", "used", "uses", "is_guess"),
    [
        ("book_flight", "BookFlight", 9, False),
        ("book_flight", "book_fligth", 2, False),
        ("book_flight", "book_flights", 9, True),
        ("EXTERNAL_page_change", "EXTERNAL_pan", 1, True),
        ("set_alarm", "get_alarm", 1, True),
        ("step_1", "step_2", 1, True),
        ("plan_1.2", "plan_12", 1, True),
    ],
)
def test_only_a_slip_is_merged_with_a_listed_name(listed, used, uses, is_guess):
    found = check(numbered(f"# -> {used}", uses), "unknown-label", schema=Schema("s", frozenset({listed})))
    assert [finding.fix.is_guess for finding in found] == ([True] if is_guess else [False] * uses)


def test_an_unknown_name_can_be_declared_in_the_schema_as_it_now_is():
    calls = []

    def declare(kind, name):
        calls.append((kind, name))
        return [TextEdit(Range.on_line(MEMORY / "domain.yml", len(calls), 0, 0), f"- {name}\n")]

    schema = Schema("domain.yml", frozenset({"EXTERNAL_page_change"}), declare=declare)
    rules = linter(in_memory(numbered("# -> EXTERNAL_pan", 3)), schema, select=("unknown-label",))
    for run in (1, 2):
        results = rules.run()
        assert len(calls) == run - 1
        (finding,), _ = results.all(), results.all()
        edit = TextEdit(Range.on_line(MEMORY / "domain.yml", run, 0, 0), "- EXTERNAL_pan\n")
        assert finding.fix == TextFix("Add `EXTERNAL_pan` to domain.yml", (edit,), is_guess=True)
    assert calls == [("intent", "EXTERNAL_pan")] * 2


@pytest.mark.parametrize(
    ("rare", "uses", "is_guess"),
    [("SetAlarm", 5, False), ("set_alram", 1, False), ("get_alarm", 1, True), ("set_alarms", 3, True)],
)
def test_only_a_slip_is_merged_with_its_twin(rare, uses, is_guess):
    found = check(numbered("a # -> set_alarm", 80) + numbered(f"b # -> {rare}", uses), "label-twin")
    assert [finding.fix.is_guess for finding in found] == [is_guess] * uses


@pytest.mark.parametrize(
    ("peers", "wrong", "right"),
    [
        (['{ C(value="NYC") new york }'], "new york", '{ C(value="NYC") new york }'),
        (['{ C(value="NYC") new york }', '{ C(value="NY") new york }'], "new york", "{ C new york }"),
        (["{ C new york }"], '{ C(value="NYC") new } york', '{ C(value="NYC") new york }'),
        (
            ['{ C(value="NYC") new york }'],
            '{ C(group=1, value="N") new } { C york }',
            '{ C(group=1, value="NYC") new york }',
        ),
        (["{ C rome } { C now }"], '{ C(value="R") rome now }', '{ C(value="R") rome } { C now }'),
    ],
)
def test_attributes_stay_or_follow_the_peers(peers, wrong, right):
    text = "".join(numbered(f"# to {peer} please -> go", 9) for peer in peers)
    (finding,) = check(f"{text}to {wrong} please -> go\n", "slots")
    assert finding.fix.sample == in_memory(f"to {right} please -> go").index.samples()[0]


def test_pasted_markup_keeps_its_value():
    (finding,) = check("to { city Rome }\nto [LA](city:Los Angeles) now\n", "stray-markup")
    assert print_line(finding.fix.sample) == 'to { city(value="Los Angeles") LA } now'


def test_no_fix_draws_a_slot_into_broken_markup():
    found = check(numbered("# to { C rome } -> go", 30) + "to rome](C) -> go\n", "slots")
    assert [(line, rule) for line, rule, _ in brief(found)] == [(31, "missing-slot")]
    assert found[0].fix is None
