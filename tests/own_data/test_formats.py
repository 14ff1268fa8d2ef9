"""Each format's reader, on sound files, on damaged ones and on the public ones."""

import bz2
import gzip
import io
import lzma
import random
import re
import sys
import zipfile
from contextlib import suppress
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from shufflelab.cli.reading import FORMAT_NAMES
from shufflelab.common import unpacking
from shufflelab.common.errors import InputError
from shufflelab.data.formats import FORMATS
from shufflelab.data.inputs.layout import Layout
from shufflelab.data.reading import read_sample, read_strings
from shufflelab.pipeline.study_files import load_study

TOKENS, CODES = [["12", "7"], ["7"], []], [1, 0, 0]
XES = """<?xml version="1.0" encoding="UTF-8"?>
<log xmlns="http://www.xes-standard.org/">
<global scope="event"><string key="concept:name" value="DEFAULT"/></global>
<trace><string key="concept:name" value="A"/><boolean key="label" value="true"/>
  <event><string key="concept:name" value="12"/><date key="at" value="2024-01-01T10:00:00+00:00"/>
    <string key="by" value="Ann"><string key="concept:name" value="nested"/></string></event>
  <event><string key="concept:name" value="7"/><date key="at" value="2024-01-01T11:00:00+02:00"/>
    <string key="by" value="Bo"/></event></trace>
<trace><event><string key="concept:name" value="7"/><date key="at" value="2024-01-01T09:00:00Z"/>
  <string key="by" value="Bo"/></event><boolean key="label" value="false"/></trace>
<trace><boolean key="label" value="false"/></trace>
</log>"""
FASTQ = "@r1\nACGT\n+\n@III\n@r2 long\nTT\nG\n+r2 long\n+I\n@\n@empty\n\n+\n\n"
LABELLED = [
    ("spmf", "1 12 -1 7 -1 -2\n0 7 -1 -2\n0 -2\n"),
    ("spmf", "% note\n@ITEM=1=12\n@ITEM=2=7\n1\t1 -1 2 -1 -2\r\n-1\t2 -1 -2\r\n-1\t-2"),
    ("stamina", "+ 12 7\n- 7\n-\n"),
    ("abbadingo", "3 2\nyes 2 12 7\nno 1 7\nno 0\n"),
    ("abbadingo", "3:d/age 2:d/size\n1 2:4.0 12:0.5 7:1.5/x\n0 1:3.0 7:2.0\n0 0:1.0\n"),
    ("table", 'string,label\n"[12, 7]",1\n[7],0\n[],0\n'),
    ("xes", XES),
]


def workbook(**sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return without_clock_times(content)


def without_clock_times(content):
    """The same bytes whenever the workbook was saved, so that seeded damage repeats."""
    timeless = io.BytesIO()
    with zipfile.ZipFile(content) as saved, zipfile.ZipFile(timeless, "w") as book:
        for name in saved.namelist():
            part = saved.read(name)
            if name == "docProps/core.xml":
                part = re.sub(rb"[\d-]{10}T[\d:]{8}", b"2020-01-01T00:00:00", part)
            book.writestr(zipfile.ZipInfo(name), part, zipfile.ZIP_DEFLATED)
    return timeless.getvalue()


def test_the_help_lists_every_format():
    assert set(FORMAT_NAMES.replace(" or ", ", ").split(", ")) == set(FORMATS)


def test_an_unknown_format_is_refused(write):
    with pytest.raises(InputError, match=r"corpus\.format: .* Did you mean 'fastq'"):
        read_strings(write("data", "ab"), Layout(format="fasq", in_study=True))


@pytest.mark.parametrize(("name", "text"), LABELLED)
@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress, lzma.compress])
def test_a_format_is_known_by_its_content_and_may_be_compressed(write, name, text, pack):
    path = write("data", pack(text.encode()))
    sample = read_sample(path, None, Layout())
    assert (sample.files[0].format, sample.strings, sample.codes) == (name, TOKENS, CODES)
    assert read_strings(path, Layout()).strings == TOKENS


@pytest.mark.parametrize(
    ("text", "strings"),
    [
        ("12 -1 7 -1 -2\n7 -1 -2\n-2\n", TOKENS),
        ("? 12 7\n? 7\n?\n", TOKENS),
        ("3 2\n2 12 7\n1 7\n0\n", TOKENS),
        (FASTQ, ["ACGT", "TTG", ""]),
        (">a\n    1 acgtacgtac gt\n   13 tt\n>b\nacgtacgtac10\n", ["acgtacgtacgttt", "acgtacgtac"]),
        (">a\n0110\n>b\n1 0\n", ["0110", "10"]),
        (">a\nAC\n\ufeff>b\nx1y\n", ["AC", "x1y"]),
        ("@home\n+1\n", ["@home", "+1"]),
        ("<a><b>\n<b>\n", ["<a><b>", "<b>"]),
    ],
)
def test_files_without_labels(write, text, strings):
    assert read_strings(write("data", text), Layout()).strings == strings


def test_a_table_of_numbers_is_not_taken_for_abbadingo(write):
    path = write("data.txt", "1\t4\n0\t1 2 3\n1\t5 6\n0\t2 2\n")
    assert read_sample(path, None, Layout(token_separator="space")).strings[1] == ["1", "2", "3"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1 12 -1 -2\n0 7 5 -1 -2\n", "line 2: there are several items at one step"),
        ("1 12 -1 -2\n0 7 -1 -2\n0 7 -1\n", "line 3: .* ends with -2"),
        ("<0> 12 -1 <1> 7 -1 -2\n", "line 1: SPMF with times"),
        ("1[5] -1 2[3] -1 -2 SUtility:8\n", "line 1: SPMF with utilities"),
        (">a\nAC>b\nGT\n", "line 2: there is a > inside a sequence"),
        (FASTQ + "@r3\nACGT\n+\nII", "line 15: the record has 4 letters"),
        (FASTQ + "@r3\nACGT\n", "line 15: the record has no line that starts with"),
        ("+ 1 2\n- 2\n+ 1\n3 4\n", "line 4: a StaMinA line is"),
        (XES[:-3], "line 12: the XML is damaged"),
        ("\n\r\n" + XES[:-3], "line 14: the XML is damaged"),
        ("\n" + XES.replace('key="concept:name" value="12"', ""), "line 6: the event lacks"),
        (XES.replace('key="concept:name" value="12"', ""), "line 5: the event lacks"),
        ('<?xml version="1.0"?><html/>', "line 1: this is XML, but not XES"),
        (gzip.compress(b"ab\n" * 50, mtime=0)[:-9], "damaged or cut off"),
    ],
)
def test_what_cannot_be_read_is_refused_by_name(write, text, cause):
    with pytest.raises(InputError, match=cause):
        read_strings(write("data", text), Layout())


def test_xes_attributes_are_chosen_by_name_and_kept_for_prediction(write):
    path = write("log.xes", XES.replace('"label"', '"late"'))
    layout = Layout(label_column="late", event_column="by", order_column="at")
    sample = read_sample(path, None, layout)
    assert (sample.strings, sample.codes) == ([["Bo", "Ann"], ["Bo"], []], CODES)
    assert read_strings(path, Layout(), learned_from=layout).strings == sample.strings
    with pytest.raises(InputError, match=r"no case has the attribute 'label'.* --label-column"):
        read_sample(path, None, Layout())


@pytest.mark.parametrize(
    "doctype", ['[<!ENTITY x "7">]', '[<!ENTITY x SYSTEM "own.txt">]', 'SYSTEM "own.txt"']
)
def test_xml_entities_are_refused(write, doctype):
    write("own.txt", '<!ENTITY x "7">')
    log = XES.replace("<log ", f"<!DOCTYPE log {doctype}><log ").replace('"7"', '"&x;"')
    content = io.BytesIO()
    sound = zipfile.ZipFile(io.BytesIO(workbook(a=[["string"], ["ab"]])))
    with zipfile.ZipFile(content, "w") as book:
        for name in sound.namelist():
            declared = f"<!DOCTYPE worksheet {doctype}><worksheet".encode()
            book.writestr(name, sound.read(name).replace(b"<worksheet", declared))
    for path in write("log.xes", log), write("book.xlsx", content.getvalue()):
        with pytest.raises(InputError, match="never expanded or fetched"):
            read_strings(path, Layout())


def test_the_size_limit_counts_unpacked_bytes(write, monkeypatch):
    cells = ["a" * 30_000] * 9
    files = [
        write("a.gz", gzip.compress("\n".join(cells).encode())),
        write("a.xlsx", workbook(a=[[cell] for cell in cells])),
        write("a.parquet", pd.DataFrame({"string": cells}).to_parquet()),
    ]
    monkeypatch.setattr(unpacking, "MAX_FILE_BYTES", 100_000)
    for path in files:
        assert path.stat().st_size < 100_000
        with pytest.raises(InputError, match="over the limit"):
            read_strings(path, Layout())


def test_a_workbook_is_read_as_it_is_shown(write):
    rows = [["My data"], [], ["String", "Label"], ["0011", True], [12, False], ["-a,\nb", True]]
    path = write("book.xlsx", workbook(Data=rows, Bad=[*rows[:5], ["ab", "#DIV/0!"]], Empty=[]))
    sample = read_sample(path, None, Layout())
    assert (sample.strings, sample.labels) == (["0011", "12", "-a,\nb"], ["TRUE", "FALSE", "TRUE"])
    assert sample.warnings == ["book.xlsx: The sheet 'Data' is read; for 'Bad', set --sheet."]
    for sheet in ("bad", "2"):
        with pytest.raises(InputError, match="line 6: the label '#DIV/0!'"):
            read_sample(path, None, Layout(sheet=sheet))
    with pytest.raises(InputError, match="the sheets are 'Data', 'Bad' and 'Empty'"):
        read_sample(path, None, Layout(sheet="Date"))


def test_leading_zeros_that_a_workbook_shows_count_and_an_uncomputed_formula_is_named(write):
    path = write("book.xlsx", workbook(a=[["string"], [11], ['="a"&"b"']]))
    book = openpyxl.load_workbook(path)
    book.active["A2"].number_format = "0000"
    book.save(path)
    records = read_strings(path, Layout())
    assert records.strings == ["0011"]
    assert "Formulas without a stored value" in records.warnings[0]


def test_event_logs_and_lists_in_binary_tables(write):
    start = pd.Timestamp("2024-01-01")
    log = pd.DataFrame({"case": [1, 1], "event": pd.Categorical(["pack", "scan"])})
    times = pd.to_datetime([start.value + 900, start.value + 100], utc=True)
    rows = [[*log.columns, "time"], [1, "pack", start.replace(hour=9)], [1, "scan", start]]
    layout = Layout(case_column="case", event_column="event", order_column="time")
    for content in log.assign(time=times).to_parquet(), workbook(a=rows):
        assert read_strings(write("log", content), layout).strings == [["scan", "pack"]]
    lists = pd.DataFrame({"string": [[12, 7], [7], []], "label": [1.0, 0.0, 0.0]})
    sample = read_sample(write("lists", lists.to_parquet()), None, Layout())
    assert (sample.strings, sample.codes) == (TOKENS, CODES)


@pytest.mark.parametrize(
    ("name", "module", "extra"),
    [("xlsx", "openpyxl", "excel"), ("parquet", "pyarrow.parquet", "parquet")],
)
def test_a_missing_extra_is_named(write, monkeypatch, name, module, extra):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(InputError, match=rf"shufflelab\[{extra}\]"):
        read_strings(write("data", "x"), Layout(format=name))


PADDED = {"label_column": "1", "string_column": "3", "strip": True}
SPACED = {"token_separator": "space"}
CASES = {"case_column": "Case ID", "event_column": "Activity"}


@pytest.mark.parametrize(
    ("names", "options", "strings", "classes", "symbols"),
    [
        (["promoters.data"], PADDED, 106, 2, 4),
        (["splice.data"], PADDED, 3190, 3, 8),
        (["AMP.tr.fa", "DECOY.tr.fa"], {}, 1424, 2, 20),
        (["sample_data.csv"], {"string_column": "event_sequence"}, 2000, 2, 5),
        (["hdfs_test_abnormal", "hdfs_train"], SPACED, 21693, 2, 28),
        (["sepsis_cases_2.csv"], CASES | {"order_column": "time:timestamp"}, 782, 2, 15),
        (["Production.csv"], CASES | {"order_column": "Complete Timestamp"}, 220, 2, 26),
        (["aslbu.txt"], SPACED, 424, 7, 250),
        (["context.data"], {}, 240, 5, 47),
        (["unix.txt"], SPACED, 5472, 4, 1697),
    ],
)
def test_public_files_are_read_unchanged(shared, names, options, strings, classes, symbols):
    path, negatives, *_ = *(shared(f"real/{name}") for name in names), None
    sample = read_sample(path, negatives, Layout(**options))
    found = len(sample.strings), len(sample.classes.names), len(set().union(*sample.strings))
    assert (found, sample.warnings) == ((strings, classes, symbols), [])


def test_a_public_xes_log(shared):
    strings = read_strings(shared("real/Sepsis Cases.xes.gz"), Layout()).strings
    assert (len(strings), sum(map(len, strings))) == (1050, 15214)


SCRAPS = [
    *(bytes([byte]) for byte in b"\0\t\n\r \"',;-+#@>[](){}:&*!<=.019\\\xff"),
    *(text.encode() for text in ["-1", "-2", "9" * 5000, "\ufeff", "²", "٣", "\u2028", "1e999"]),
    *(b"!!" + tag + b" " for tag in [b"int", b"float", b"bool", b"timestamp", b"set", b"binary"]),
]


def mutations(content, count):
    """Seeded damage: scraps put in, pieces cut out or repeated, and the end cut off."""
    rng = random.Random(len(content))
    for _ in range(count):
        changed = bytearray(content)
        for _ in range(rng.randint(1, 3)):
            start = rng.randrange(len(changed) + 1)
            end = start + rng.choice([0, 0, 1, 1, 2, 8, 10**6])
            changed[start:end] = rng.choice(
                [b"", changed[start:end] * 2, *rng.choices(SCRAPS, k=4)]
            )
        yield bytes(changed)


LOG = {"case_column": "c", "event_column": "e", "order_column": ["d", "t"]}
SOUND = [
    *((text.encode(), {}) for _, text in LABELLED),
    (XES.encode(), {"order_column": "at"}),
    (FASTQ.encode(), {}),
    (b">a\n1 acgt\n>b\nTT\n", {}),
    (b"Title\nid;string;label\n1;\"['a\\n', 'b']\";x\n2;[np.int64(1)];y\n3;[];2\n", {}),
    (b"1, ab\t,x\n0, ba,y\n", {"label_column": "1", "string_column": "2"}),
    (b"c,e,d,t,label\na,x,13/1/24,9:30:00.5 PM +01,1\nb,y,14/1/24,25:00Z,0\n", LOG),
    (b"c;e;d;t;label\na;x;1,5;1.000;1\na;y;2e3;7;1\nb;y;1;1;0\n", LOG),
    (gzip.compress(b"ab,1\nba,0\n", mtime=0), {}),
    (lzma.compress(b"ab,1\nba,0\n"), {}),
]


def read_every_way(path, options):
    """How many ways of reading succeed. Any exception but `InputError` escapes."""
    layout, read = Layout(**options), 0
    with suppress(InputError):
        sample = read_sample(path, None, layout)
        assert len(sample.strings) == len(sample.labels) == len(sample.files[0].lines)
        read += 1
    with suppress(InputError):
        records = read_strings(path, layout, ["x", "y"], layout)
        assert {len(cells) for _, cells in records.columns} <= {len(records.strings)}
        read += 1
    return read


@pytest.mark.parametrize("index", range(len(SOUND)))
def test_a_damaged_file_is_read_or_refused_cleanly(write, index):
    content, options = SOUND[index]
    assert read_every_way(write("data", content), options)
    for changed in mutations(content, 60):
        read_every_way(write("data", changed), options)


def test_a_damaged_workbook_or_parquet_file_is_read_or_refused_cleanly(write):
    frame = pd.DataFrame({"string": [["a"], ["b", "a"]], "label": [1, 0]})
    for content in workbook(a=[["ab", 1], ["ba", 0]]), frame.to_parquet():
        assert read_every_way(write("data", content), {})
        for changed in mutations(content, 30):
            read_every_way(write("data", changed), {})


STUDY = b"""description: "a \\u00e9"
corpus: &c {kind: uniform, alphabet: abcd}
grid: {<<: {n: [010, 12]}, noise: 1e-2, corpus: [*c]}
learners:
  - {name: greedy, params: {ratio: 2}}
"""


def test_a_damaged_study_is_read_or_refused_cleanly(write):
    assert load_study(Path(write("study.yaml", STUDY))).grid.n == [10, 12]
    for changed in mutations(STUDY, 200):
        with suppress(InputError):
            load_study(write("study.yaml", changed))
