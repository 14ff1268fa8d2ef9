import gc
import re
import tracemalloc
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shufflelab.common.cells import csv_text
from shufflelab.common.errors import InputError
from shufflelab.common.limits import MAX_STRING_LENGTH
from shufflelab.data.formats import table
from shufflelab.data.inputs.labels import Classes, spell
from shufflelab.data.inputs.layout import Layout
from shufflelab.data.inputs.source import Source
from shufflelab.data.reading import read_sample, read_strings

LOG = {"case_column": "case", "event_column": "event", "order_column": "time"}


def read(path, negatives=None, positive=None, **options):
    sample = read_sample(path, negatives, Layout(**options), positive)
    sample.require_positive_class()
    return list(zip(sample.strings, map(bool, sample.codes), strict=True))


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("string,label\n0011,1\nNA,0\nnull,1\n", {}),
        ("\ufeffMy data;;\r\n\r\nID;Label;STRING\r\n1;YES;0011\r\n;;\r\n2;no;NA\r\n3;Yes;null", {}),
        ("Version,1\nstring\tlabel\n0011\t+1\nNA\t-1\nnull\t1.0\n", {}),
        ("string;label\n0011;1,0\nNA;−1\nnull;1\n", {}),
        ("0011,True\nNA,FALSE\nnull,true\n", {}),
        ("1, 0011\n0, NA\n1, null\n", {}),
        ("0011\t,1\nNA\t,0\nnull\t,1\n", {}),
        ("1,\t0011\n0,\tNA\n1,\tnull\n", {}),
        (",0011,spam\n,NA,ham\n,null,Spam\n", {"positive": "SPAM"}),
        ("0011,0\nNA,1\nnull,0\n", {"positive": "0"}),
        ("Seq,Y\n0011,1\nNA,0\nnull,1\n", {"string_column": "seq", "label_column": "y"}),
        ("1,1,0011\n2,0,NA\n3,1,null\n", {"string_column": "3", "label_column": "2"}),
        ("string,label\n0011,1\nNA,0\nnull,1\n".encode("utf-16"), {"encoding": "utf-16"}),
    ],
)
@pytest.mark.parametrize("name", ["data.csv", "data.txt"])
def test_every_table_gives_the_same_strings_as_typed(write, name, content, options):
    assert read(write(name, content), **options) == [("0011", True), ("NA", False), ("null", True)]


def test_data_that_resembles_a_header_or_labels_is_data(write):
    words = write("words.csv", "rope,0\nstring,1\nlabel,0\n")
    assert read(words) == [("rope", False), ("string", True), ("label", False)]
    bits = write("bits.txt", "10\t1\n1\t0\n0\t0\n11\t1\n")
    assert read(bits) == [("10", True), ("1", False), ("0", False), ("11", True)]


@given(st.lists(st.text("ab=+-@' ,;\t\"\n\r", max_size=5), min_size=1, max_size=6))
def test_guarded_csv_reads_back_exactly(strings):
    text = csv_text([("string", "label"), *((string, 1) for string in strings)])
    assert table.read(Source(Path("train.csv"), text.encode(), Layout(), True)).strings == strings


@pytest.mark.parametrize(
    ("content", "separator"),
    [
        ("string,label\nin  pay,1\n,0\n", "space"),
        ("string,label\nin -> pay ->,1\n,0\n", "->"),
        ('string,label\n"in,pay",1\n,0\n', ","),
        ("string,label\nin\tpay,1\n,0\n", "\\t"),
    ],
)
def test_tokens(write, content, separator):
    path = write("data.csv", content)
    assert read(path, token_separator=separator) == [(["in", "pay"], True), ([], False)]


@pytest.mark.parametrize(
    "content",
    [
        "3 11\n1 2 10 0\n0 0\n0 1 7\n",
        "Training set\r\n3  11\r\n\r\n# first\r\n1\t2\t10 0 \r\n0 0\r\n0 1 7",
        "3 11\n1 2 10 0\n-1 0\n-1 1 7\n",
    ],
)
def test_abbadingo(write, content):
    assert read(write("train.a", content)) == [(["10", "0"], True), ([], False), (["7"], False)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("p.txt", "; made today\n>one, long\r\nAC\r\n\r\nG T\r\n>two\r\nNA"),
        ("p.fasta", "My sequences\n>one\nACGT\n>two\nNA\n"),
        ("p.txt", "\ufeffACGT \r\n\r\nNA\r\n"),
        ("p.csv", "id;String\n1;ACGT\n2;NA\n"),
    ],
)
def test_a_file_for_each_class(write, name, content):
    pairs = read(write(name, content), write("n.txt", "a,1\nstring\n"))
    assert pairs == [("ACGT", True), ("NA", True), ("a,1", False), ("string", False)]


@pytest.mark.parametrize(
    ("earlier", "later", "options"),
    [
        ("9", "10", {}),
        ("9,5", "10,25", {}),
        ("999.5", "1,000", {}),
        ("1700000000000000001", "1700000000000000002", {}),
        ("2024-01-02T10:00:00+02:00", "2024-01-02 09:00Z", {}),
        ("2024/01/02 9:00:00.5", "2024/01/02 10:00:00.25", {}),
        ("31.01.2024 09:00", "01.02.2024", {}),
        ("12/31/23 11:00 AM", "12/31/23 1:00 pm", {}),
        ("1/2/2024 12:30 AM", "1/2/2024 1:00 AM", {}),
        ("30-Sep-24", "1-Oct-24", {}),
        ("9:05", "10:00", {}),
        ("23:59:59", "25:00", {}),
        ("2024-01-02 10:00:00.000000100", "2024-01-02 10:00:00.0000009", {}),
        ("2024-01-02T10:00:00.1234567890123Z", "2024-01-02T10:00:00.1234567890124+00", {}),
        ("13/01/2024 10:00:00,000000001", "13/01/2024 10:00:00,000000002", {}),
        ("1600-01-01 00:00:00.000000001", "9999-12-31", {}),
        ("2024-01-02 09", "2024-01-02 1000", {}),
        ("20240102T0959", "20240102T100000.5", {}),
        ("2024-01-02T09", "2024-W01-2T10:00", {}),
        ("Wed, 31 Jan 2024 09:00:00 GMT", "Thu, 01 Feb 2024 08:00:00 -0100", {}),
        ("31/Jan/2024:09:00:00 +0000", "01/Feb/2024:08:00:00 +0000", {}),
        ("January 31, 2024 9 PM", "February 1, 2024 8 AM", {}),
        ("02/01/2024", "01/02/2024", {"date_order": "dmy"}),
        ("01/02/2024", "02/01/2024", {"date_order": "mdy"}),
    ],
)
def test_events_are_sorted_within_their_case(write, earlier, later, options):
    rows = [
        ("01", "pay", later, ""),
        ("1", "pay", earlier, "no"),
        ("01", "log in", earlier, "yes"),
        ("01", "leave", later, "YES"),
    ]
    log = write("log.csv", "".join(f"{';'.join(r)}\n" for r in [("Case;Event;Time;Label",), *rows]))
    assert read(log, **LOG, **options) == [(["log in", "pay", "leave"], True), (["pay"], False)]


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("2024-05-04,16:00", "2024-05-05,09:00"),
        ("31.01.2024,9:00", "31.01.2024,10:00"),
        ("2024-05-05,01:00+05:00", "2024-05-04,23:00Z"),
        ("2024-05-04 09:00,9", "2024-05-04 09:00,10"),
        ("9,23:00", "10,01:00"),
    ],
)
def test_several_columns_sort_together(write, earlier, later):
    log = write("log.csv", f"case,event,one,two\na,pack,{later}\na,scan,{earlier}\n")
    layout = Layout(**LOG | {"order_column": ["one", "two"]})
    assert read_strings(log, layout).strings == [["scan", "pack"]]


def test_events_without_an_order_keep_that_of_the_file(write):
    log = write("log.csv", "case,event,label\na,y,1\nb,z,0\na,x,1\n")
    assert read(log, case_column="case", event_column="event")[0] == (["y", "x"], True)


HEAD = "case,event,time,label\n"


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("string,label\na,1\n\nb,1\n", {}, "lines 2 to 4: every label is '1'"),
        ("string,label\na,1\nb,0\nc,2\nd,0\n", {}, "line 4: the label '2' makes a third class"),
        ("T\nstring,label\na,1\nb\nc,0\n", {}, "line 4: the label is missing"),
        ("Title\na,1\nc,0\n", {}, "line 1: the label is missing. If this is a title"),
        ("a,x\nb,y\nc,x\nd,y\n", {}, "the labels are 'x' and 'y'.* --positive"),
        (
            "a,x\nb,y\nc,x\nd,y\n",
            {"positive": "z"},
            "--positive is 'z', but the labels are 'x' and 'y'",
        ),
        ("a,x\nb,y\nc,x\nd,y\n", {"in_study": True}, r"with corpus\.positive"),
        ("seq,y\na,1\nb,0\n", {}, "line 1: no column is called 'string' .* --string-column"),
        ("string,y\na,1\nb,0\n", {}, "line 1: no column is called 'label' .* --label-column"),
        ("a,1\nb,0\n", {"string_column": "3"}, "the columns are 1 to 2"),
        ("s,y\na,p\nb,q\nc,p\nd,q\n", {"string_column": "1", "label_column": "2"}, "a header"),
        ("a,1\nb,0\nstring,label\nc,1\nd,0\n", {}, "line 1: this looks like data, but line 3"),
        ("a,1\nb,c,0\nd,0\n", {}, "line 2: the row has more cells"),
        ("string,label\n,1\n,0\n", {}, "line 2: the string is empty, and so are all"),
        ("abc\nabd\n", {}, "line 1: 'abc' is in one column, with no label"),
        (">one\nACGT\n", {}, "has no labels.* --negatives"),
        (" \n", {}, "is empty"),
        (b"PK\x03\x04\x14\x00\xff", {}, "is a zip file"),
        (b"\xd0\xcf\x11\xe0\xa1", {}, "is an xls or encrypted workbook"),
        (b"\x89PNG", {}, "line 1: the file is binary"),
        ("ab,1\ncd,0\nef,1\ngh,0\n", {"token_separator": ">"}, "line 1: .* --token-separator"),
        ("a,1\né,0\n".encode("cp1252"), {}, "line 2: .* --encoding"),
        ("3 2\n1 1 0\n0 1 1\n", {}, "line 1: the count is given as 3, but 2 strings"),
        ("2 2\n1 1 0\n0 3 101\n", {}, "line 3: the length is given as 3, but 1 symbols"),
        ("3 2\n1 1 0\n0 1 1\n-1 0\n", {}, "line 4: the label is missing"),
        (HEAD + "a,x,1,1\na,y,2,0\n", LOG, "line 3: the case 'a' has the label '0' here but '1'"),
        (HEAD + "a,x,1,1\nb,y,2,\n", LOG, "line 3: the label is missing on every row"),
        (HEAD + "a,x,1,1\nb,,2,0\n", LOG, "line 3: the event is missing"),
        (HEAD + "a,x,1,1\nb,#REF!,2,0\n", LOG, "line 3: the event is missing"),
        (HEAD + "a,x,2024-01-01,1\nb,y,now,0\n", LOG, "line 3: cannot order by 'now'"),
        (HEAD + "a,x,2024-01-01,1\nb,y,2024-02-30,0\n", LOG, "line 3: cannot order"),
        (HEAD + "a,x,13/01/2024,1\nb,y,01/13/2024,0\n", LOG, "line 3: cannot order"),
        (HEAD + "a,x,1,1\nb,y,NaN,0\n", LOG, "line 3: cannot order by 'NaN'"),
        (HEAD + "a,x,2024-01-01 09:00,1\nb,y,2024-01-01 09:00Z,0\n", LOG, "line 3: cannot order"),
        (HEAD + "a,x,01/02/2024,1\na,y,02/01/2024,1\n", LOG, "line 3: .* two ways.* --date-order"),
        ("case;event;time;label\na;x;999;1\na;y;1.000;1\n", LOG, "line 3: .* two ways"),
    ],
)
def test_one_line_names_the_file_the_row_and_the_cause(write, content, options, message):
    with pytest.raises(InputError) as raised:
        read(write("my data.txt", content), **options)
    assert re.fullmatch(f"my data.txt.*{message}.*", str(raised.value))


def test_a_test_set_takes_the_classes_of_training(write):
    def flags(content, *classes):
        return read_sample(write("t.csv", content), None, Layout(), classes=Classes.pair(*classes))

    assert flags("a,HAM\nb,ham\n", "ham", "spam").codes == [0, 0]
    assert flags("a,1\nb,0\n", "no", "yes").codes == [1, 0]
    assert flags("a,true\nb,false\n", "1", "0").codes == [0, 1]
    with pytest.raises(InputError, match="line 3: the label is 'egg', not 'spam' or 'ham'"):
        flags("string,label\na,ham\nb,egg\n", "ham", "spam")


@pytest.mark.parametrize(
    ("name", "content", "strings"),
    [
        ("x.txt", 'a, b\n"c\nstring\n', ["a, b", '"c', "string"]),
        ("x.txt", "a,b\nc,b\n", ["a,b", "c,b"]),
        ("x.txt", "a\tspam\nb\tham\n", ["a", "b"]),
        ("x.txt", "String\n007\n", ["007"]),
        ("x.csv", '007\n"a,b"\n', ["007", "a,b"]),
        ("x.csv", "string,label\na,\nb,egg\n", ["a", "b"]),
        ("x.csv", 'string\nab\n""\n\n \n" "\nb a\n', ["ab", "", " ", "b a"]),
        ("x.csv", '""\nab\n', ["", "ab"]),
        ("x.csv", 'string,note\nab,1\n""\n"",""\n', ["ab"]),
        ("x.a", "2 2\n-1 1 0\n-1 0\n", [["0"], []]),
    ],
)
def test_strings_without_labels(write, name, content, strings):
    assert read_strings(write(name, content), Layout(), ["ham", "spam"]).strings == strings


def test_a_string_over_the_limit_is_refused(write):
    path = write("data.csv", f"b,0\n{'a' * (MAX_STRING_LENGTH + 1)},1\n")
    with pytest.raises(InputError, match="line 2: 1,000,001 symbols are over the limit"):
        read(path)


def test_one_long_line_does_not_multiply_memory(write):
    path = write("data.txt", "a,b\n" * 2000 + "a," * 50_000 + "\n")
    tracemalloc.start()
    strings = read_strings(path, Layout(token_separator=","), ["0", "1"]).strings
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (len(strings), len(strings[-1])) == (2001, 50_000)
    assert peak < 10_000_000  # Rows padded to the longest would take 800 MB.


def test_a_carriage_return_or_a_blank_cell_does_not_change_the_rows_that_are_written():
    assert csv_text([("ab", "x\r=2+2"), ("",), (" ",)]) == 'ab,"x\r=2+2"\n""\n" "\n'


def test_prediction_reads_the_columns_of_training_where_the_file_has_them(write):
    def strings(content, **learned):
        return read_strings(
            write("x.txt", content), Layout(), ["+", "-"], Layout(**learned)
        ).strings

    assert strings("id,seq\n1,ab\n", string_column="seq") == ["ab"]
    assert strings("ab\n", string_column="seq") == ["ab"]
    assert strings("case,event,time\na,y,2\na,x,1\n", **LOG) == [["x", "y"]]
    assert strings("+,n1,\tab\n", string_column="3", label_column="1", strip=True) == ["ab"]


def test_a_column_of_strings_is_not_spelt_as_labels(write):
    path = write("a.tsv", "".join(f"{row % 2}\tab{row}\n" for row in range(1000)))
    spell.cache_clear()
    assert len(read(path)) == 1000
    assert spell.cache_info().misses < 100


@pytest.mark.parametrize("is_running", [True, False])
def test_the_garbage_collector_is_left_as_it_was(write, request, is_running):
    request.addfinalizer(gc.enable)
    if not is_running:
        gc.disable()
    read(write("good.csv", "a,1\nb,0\n"))
    with pytest.raises(InputError):
        read(write("bad.csv", "a,1\nb,1\n"))
    assert gc.isenabled() == is_running
