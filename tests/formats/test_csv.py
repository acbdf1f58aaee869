import csv
import io

import pytest

from slotwise.corpus.sample import Sample
from slotwise.errors import SlotwiseError
from slotwise.formats.base import CannotEditError
from slotwise.formats.records.csv import FORMAT
from slotwise.operations.convert import write_samples
from slotwise.text.ranges import Position
from tests.formats.reading import changed, faults, lines, opened
from tests.support import MEMORY, load, write

LINES = ["book a table -> book", "hi -> greet"]
HWU = """status;scenario;intent;answer_annotation
;alarm;set;"wake me at [time : six]"
IRR_XL;alarm;set;"nonsense"
"""


def table(text, /, **fields):
    return opened("csv", text, **fields)


@pytest.mark.parametrize(
    "text",
    [
        "text,intent\nbook a table,book\nhi,greet\n",
        " Intent Name | UTTERANCE \nbook|book a table\ngreet|hi\n",
        'text , label\n"book a table" , book\nhi, greet \n',
        "sep=;\nText;Category\nbook a table;book\nhi;greet\n",
        "Examples\nExported, by the tool\n,,\n\n,text,intent,\n0,book a table,book,\n,,,\n1,hi,greet,,\n\n",
        "text,intent,note\nbook a table,book\ntext,intent,note\nhi,greet,x\n",
        "book a table\tbook\nhi\tgreet\n",
        "book,book a table\ngreet,hi\n",
        "text,label,label_text\nbook a table,0,book\nhi,1,greet\n",
    ],
)
def test_tables_as_people_save_them(text):
    dataset = table(text)
    assert (lines(dataset), faults(dataset)) == (LINES, [])


def test_space_in_a_cell_is_text():
    assert lines(table("text,intent\n hi ,greet\n")) == ["\\ hi\\  -> greet"]


def test_columns_that_cannot_be_told_are_asked_for():
    text = "Frage,Ziel\nbook a table,book\nhi,greet\n"
    assert lines(table(text)) == []
    assert "`Frage`, `Ziel`" in table(text).problems()[0].message
    assert lines(table(text, text="frage", intent="Ziel")) == LINES
    assert "`Zeil`" in table(text, text="frage", intent="Zeil").problems()[0].message
    assert lines(table("1,book,book a table\n2,greet,hi\n", text="3", intent="2")) == LINES


def test_a_cell_may_span_lines():
    dataset = table('text,intent\r\n"to\r\n""the"" [city : Oslo]",book\r\nhi,greet\r\n')
    assert lines(dataset) == ['to\\n"the" { city Oslo } -> book', "hi -> greet"]
    assert dataset.layout(0).labels[0][0].start == Position(2, 9)
    assert dataset.place(1)[1] == 3
    assert changed(dataset, None) == "text,intent\r\nhi,greet\r\n"


def test_bad_rows_cost_only_themselves():
    dataset = table('text,intent\n"open,x\nbook a table,book\nyes, please,agree\nalone\n"hi",greet\n')
    assert lines(dataset) == LINES
    assert [line for _, line, _ in faults(dataset)] == [2, 4, 5]


def test_lists_in_cells_are_json_or_as_pandas_saves_them():
    rows = ['"[""Oslo""]","[""B-city""]"', """"['to', ""it's"", '\\xe9']","['O', 'B-city', 'O']\"""", "['a' 'b'],['O']"]
    dataset = table("\n".join(["tokens,tags", *rows]))
    assert lines(dataset) == ["{ city Oslo }", "to { city it's } é"]
    assert "`tokens` is neither JSON" in dataset.problems()[0].message
    assert dataset.file(MEMORY / "a").slice(*dataset.layout(1).labels[0][0][1:]) == "city"
    assert "['O', 'B-town', 'O']" in changed(dataset, "to { town it's } é", 1)


def test_spans_and_named_values_as_pandas_saves_them():
    dataset = table("""text,entities\nto Oslo,"[(3, 7, 'city')]"\nto Rome,{'city': 'Rome'}\n""")
    assert lines(dataset) == ["to { city Oslo }", "to { city Rome }"]
    assert changed(dataset, "to { town Rome }", 1).endswith("to Rome,{'town': 'Rome'}\n")


def test_the_answer_to_a_question_is_no_verdict():
    assert lines(table("question,intent,answer\nshould I reply,spam,ignore\n")) == ["should I reply -> spam"]


def test_doubtful_markup_counts_only_where_it_is_usual():
    rows = "to { city Oslo },a\nto { city Rome },a\nat [time: six],a\n{ CITY Bern },a\n"
    slots = ["to { city Oslo } -> a", "to { city Rome } -> a", "at [time: six] -> a", "{ CITY Bern } -> a"]
    assert lines(table("text,intent\n" + rows)) == slots
    assert lines(table("text,intent\n" + "hi,b\n" * 40 + rows))[-3:] == ["to \\{ city Rome \\} -> a", *slots[2:]]


def test_closing_a_quote_joins_the_lines_above():
    dataset = table('text,intent\n"a\nb\nc,x\n')
    dataset.edit(MEMORY / "a", Position(3, 1), Position(3, 1), '"')
    assert (lines(dataset), faults(dataset)) == (["a\\nb\\nc -> x"], [])


def test_quotes_in_tab_separated_text_may_be_plain():
    dataset = table('text\tintent\n"hi" she said\ta\n"open\tb\n')
    assert lines(dataset) == ['"hi" she said -> a', '"open -> b']
    assert '\n"hi" [who : she] said\ta\n' in changed(dataset, '"hi" { who she } said -> a')


def test_an_intent_in_two_columns():
    dataset = table(HWU)
    assert lines(dataset) == ["wake me at { time six } -> alarm_set"]
    assert "\n;;wake;" in changed(dataset, "wake me at { time six } -> wake")
    assert changed(dataset, "wake me at { time six } -> alarm_set") == HWU


def test_no_cell_is_written_as_a_formula(folder):
    samples = [Sample(text, ("=x",)) for text in ["=1+1", "+49 30", "-5", "@me", "'=quoted", "'plain", "\t=1", " =1"]]
    write_samples(samples, folder / "a.csv")
    cells = [cell for row in csv.reader(io.StringIO((folder / "a.csv").read_text())) for cell in row]
    assert not any(cell.lstrip(" ").startswith(tuple("=+-@\t")) for cell in cells)
    assert list(load("a.csv").index.samples(load("a.csv").index.rows())) == samples
    assert changed(table("text,intent\nhi,a\n"), "hi -> =1") == "text,intent\nhi,'=1\n"


def test_other_tables_are_not_corpora(folder):
    write(folder, {"sales.csv": "region,total\nnorth,7\n", "people.csv": "Ann Lee,ann\nBo van Dam,bo\n"})
    with pytest.raises(SlotwiseError, match="no corpus files"):
        load(folder)


def test_the_writer_says_how_many_cells_got_an_apostrophe():
    assert "2 cells" in FORMAT.writer.notes([Sample("-5 degrees", ("=x",)), Sample("hi", ("greet",))])[0]
    assert FORMAT.writer.notes([Sample("hi")]) == []


def test_only_prodigys_own_rows_are_skipped():
    assert lines(table("text,intent,answer\nno,deny,reject\n")) == ["no -> deny"]
    dataset = table("text,label,answer,_task_hash\nno,deny,reject,1\nhi,greet,accept,2\n")
    assert lines(dataset) == ["hi -> greet"]
    assert dataset.documents[0].reader.left_behind()["rejected record"] == 1


def test_a_column_for_each_intent():
    text = "id,text,book,greet\n1,hi,0,1\n2,hi book it,1,1\n3,hm,0,0\n"
    assert lines(table(text)) == ["hi -> greet", "hi book it -> book, greet", "hm"]
    assert changed(table(text), "hi -> book") == text.replace("hi,0,1", "hi,1,0")
    with pytest.raises(CannotEditError, match="by hand"):
        changed(table(text), "hi -> hello")
    assert lines(table("text,a,b,mood\nhi,0,1,fine\n", intent="a,b")) == ["hi -> b"]


@pytest.mark.parametrize("header", ["id,words,labels\n", "id,text,label\n", "id,tokens,tags\n"])
def test_rows_of_single_words_are_not_samples(header):
    dataset = table(header + "1,go,O\n1,to,O\n1,Bern,B-city\n2,stop,O\n")
    assert lines(dataset) == []
    assert "one word" in dataset.unreadable()[0].message
