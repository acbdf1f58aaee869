import json
from html.parser import HTMLParser

import pytest

from slotwise.stats import summary
from slotwise.stats.report import page
from slotwise.text.display import width
from tests.support import write

TRAIN = """\
fly to { CITY Oslo } -> book
fly from { CITY Rome } to { CITY oslo } -> book
去{ CITY 杭州 } -> book
hello there -> greet
"""
MARKUP = "</script></svg><img src=x onerror=alert(1)>&amp; [red]x[/red] {{7}} \x1b[31m \ufffe"


@pytest.fixture(autouse=True)
def corpus(folder):
    write(folder, {"data/train.nlu": TRAIN, "data/test.nlu": "fly to { CITY Oslo } -> book\n"})


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = [], set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.attributes.update(name for name, value in attrs if not (name == "href" and value.startswith("#")))

    def handle_data(self, data):
        self.text += data


def as_json(slotwise, *options):
    return json.loads(slotwise("stats", "data", "--format", "json", *options).stdout)


def test_json_has_the_promised_numbers(slotwise):
    found = as_json(slotwise)
    assert [found[name] for name in ("samples", "intents", "slots", "vocabulary", "coverage")] == [5, 2, 1, 8, 1.0]
    assert found["ttr"] == pytest.approx((6 / 12 + 1) / 2)
    assert found["splits"] == {"train": 4, "test": 1}
    assert as_json(slotwise, "--intent", "GREET")["coverage"] is None


def test_options_narrow_the_samples(slotwise):
    assert as_json(slotwise, "--slot", "city")["by_slot"]["CITY"]["values"]["top"][0] == ["Oslo", 3]
    assert as_json(slotwise, "--query", '"from"', "--slot", "city")["samples"] == 1
    assert as_json(slotwise, "--query", '"nothing"')["diversity"] is None
    assert as_json(slotwise, "--intent", "greet", "--slot", "city")["samples"] == 0


def test_top_shortens_the_tables_and_hides_no_concern(folder, slotwise):
    write(folder, {"data/train.nlu": "".join(f"{{ CITY {city} }} -> book\n" for city in ["Oslo", "Rome", "Lima"] * 10)})
    short = as_json(slotwise, "--top", "1")
    assert short["by_slot"]["CITY"]["values"]["top"] == [["Oslo", 11]]
    assert short["concerns"] == as_json(slotwise)["concerns"]
    assert "“Lima”" in str(short["concerns"])


def test_bars_line_up_in_any_script(slotwise):
    values = slotwise("stats", "data", "--slot", "city").stdout.split("\n\n")[1].splitlines()
    assert [line.split()[:3] for line in values[1:]] == [
        ["Oslo", "3", "(60%)"],
        ["Rome", "1", "(20%)"],
        ["杭州", "1", "(20%)"],
    ]
    assert len({width(line.split("█")[0]) for line in values[1:]}) == 1


@pytest.mark.parametrize("options", [[], ["--intent", "book"], ["--query", '"nothing"', "--slot", "city"]])
def test_every_view_prints_the_figures(slotwise, options):
    assert "Diversity" in slotwise("stats", "data", *options).stdout


def test_an_unknown_name_gets_a_suggestion(slotwise):
    result = slotwise("stats", "data", "--intent", "bok")
    assert result.exit_code == 2
    assert "Did you mean `book`?" in result.stderr


def test_estimates_are_marked(slotwise, monkeypatch):
    monkeypatch.setattr(summary, "EXACT_PAIRS", 1)
    monkeypatch.setattr(summary, "SAMPLED_ROWS", 2)
    assert "≈ marks an estimate" in slotwise("stats", "data").stdout
    assert "≈ marks an estimate" in slotwise("report", "data", "-o", "-").stdout


@pytest.fixture
def marked_up(folder):
    record = {"text": MARKUP, "intents": [MARKUP], "slots": [{"label": MARKUP, "start": 0, "end": len(MARKUP)}]}
    odd = {"text": "\ud83d", "intents": ["\ud83d"], "slots": [{"label": "S", "start": 0, "end": 1}]}
    write(folder, {"odd.jsonl": "".join(json.dumps(each) + "\n" for each in [record, odd] * 25)})
    return "odd.jsonl"


def test_text_stays_text_in_the_terminal(slotwise, marked_up):
    printed = slotwise("stats", marked_up, "--slot", MARKUP).stdout
    assert "[red]x[/red]" in printed
    assert "\x1b" not in printed


def test_text_stays_text_in_the_page_and_it_loads_nothing(slotwise, folder, marked_up):
    assert slotwise("report", marked_up, "-o", "report.html", "--title", MARKUP).exit_code == 0
    parsed = Page((folder / "report.html").read_text("utf-8"))
    assert "<img src=x onerror=alert(1)>&amp;" in parsed.text
    assert {"script", "img", "link"}.isdisjoint(parsed.tags)
    assert {"src", "href", "onerror"}.isdisjoint(parsed.attributes)


def test_the_page_leads_with_what_to_fix_and_has_the_three_figures(slotwise):
    text = Page(slotwise("report", "data", "-o", "-").stdout).text
    parts = ["Intents with few samples", "Overview", "Oslo: 3 (60%)", "to: 3 (60%)", "Key words by tf-idf"]
    assert all(part in text for part in parts)
    assert text.index(parts[0]) < text.index(parts[1])


def test_past_the_limit_rows_keep_their_figures_and_lose_their_charts(slotwise, folder, monkeypatch):
    monkeypatch.setattr(page, "MOST_CHARTED", 2)
    write(folder, {"many.nlu": "".join(f"w{n} -> intent{n}\n" for n in range(30))})
    parsed = Page(slotwise("report", "many.nlu", "-o", "-").stdout)
    assert all(f"intent{n}" in parsed.text for n in range(30))
    assert parsed.tags.count("svg") == 6


def test_an_empty_corpus_gets_a_page(slotwise, folder):
    write(folder, {"empty.nlu": "# nothing yet\n"})
    assert "0 samples" in slotwise("report", "empty.nlu", "-o", "-").stdout


def test_the_page_never_replaces_a_corpus(slotwise, folder):
    assert slotwise("report", "-o", "data/train.nlu", "data/test.nlu").exit_code == 2
    assert (folder / "data/train.nlu").read_text("utf-8") == TRAIN
