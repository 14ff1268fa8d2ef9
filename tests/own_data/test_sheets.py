import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shufflelab.common import sheets
from shufflelab.common.errors import InputError
from shufflelab.common.sheets import parse_sheet, read_text


def read_sheet(path, columns, **options):
    return parse_sheet(read_text(path, **options), path, columns)


def read(tmp_path, content, **options):
    path = tmp_path / "data.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    sheet = read_sheet(path, ["name", "test_error"], **options)
    name, error = sheet.column("name"), sheet.column("test_error")
    return [(row.line, row.cells[name], row.cells[error]) for row in sheet.rows]


@pytest.mark.parametrize(
    ("content", "lines"),
    [
        ("name,test_error\n0011,NA\nb c,1\n", (2, 3)),
        ("\ufeffname;test_error\r\n0011;NA\r\nb c;1", (2, 3)),
        ("name\ttest_error\r0011\tNA\rb c\t1\r", (2, 3)),
        ("Errors, by name;;\n\nTest Error;x;NAME\n;;\nNA;1,5;0011\n \n1;2,5;b c\n;;\n", (5, 7)),
        ("Name\nname,test_error\n0011,NA\nb c,1\n", (3, 4)),
        ("sep=|\nname|test_error\n0011|NA\nb c|1\n", (3, 4)),
        (",name,test_error,,\n,0011,NA,,\n,b c,1,,,,\n", (2, 3)),
        ('"test_error", "name"\n"NA", "0011"\n"1", "b c"\n', (2, 3)),
        ("name  , test_error\n0011  , NA\nb c   , 1\n", (2, 3)),
        ('name,test_error,note\n0011,NA,"two\nlines"\nb c,1\n', (2, 4)),
        ("name,test_error\n0011,NA\nname,test_error\nb c,1\n", (2, 4)),
    ],
)
def test_every_form_gives_the_same_cells_and_true_line_numbers(tmp_path, content, lines):
    assert read(tmp_path, content) == [(lines[0], "0011", "NA"), (lines[1], "b c", "1")]


@given(
    st.lists(st.text('ab ,;\t"\n\r\u2028', max_size=6), min_size=1, max_size=5),
    st.sampled_from(",;\t"),
)
def test_cells_stay_as_typed(cells, separator):
    text = io.StringIO()
    rows = [[cell, "1"] for cell in cells]
    csv.writer(text, delimiter=separator).writerows([["name", "label"], *rows])
    sheet = sheets.parse_sheet(text.getvalue(), "data.csv", ["name", "label"])
    assert [row.cells for row in sheet.rows] == rows


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "data.csv is empty"),
        ("name,test_error\n,\n", "no rows below its header"),
        ("Title\nname,error\na,1\n", "line 2: no column is called 'test_error' among 'name', "),
        ("Title\nx;y\na;1\n", "line 2: no column is called 'name' among 'x', 'y'"),
        ("name,Name,test_error\na,b,1\n", "line 1: 2 columns are called 'name'"),
        ("name,test_error\na,1\nb,0,5\n", "line 3: the row has more cells"),
        ('name,test_error\na,1\n"b,0\nc,1\n', "line 3: a quoted cell does not end"),
        ("name,test_error\né,1\n".encode("cp1252"), "line 2: .* not utf-8.* --encoding"),
        ("name,test_error\na,1\n".encode("utf-16-le"), "line 1: there is a NUL byte"),
    ],
)
def test_errors_name_the_line_and_the_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)


def test_another_encoding_is_read_when_named(tmp_path):
    content = "name,test_error\né,1\n".encode("utf-16")
    assert read(tmp_path, content, encoding="utf-16") == [(2, "é", "1")]
    with pytest.raises(InputError, match="'klingon' is unknown"):
        read(tmp_path, content, encoding="klingon")


def test_a_file_over_the_limit_is_refused_unread(tmp_path):
    path = tmp_path / "huge.csv"
    with path.open("wb") as stream:
        stream.truncate(sheets.MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="over the limit of 500 MB"):
        read_sheet(path, ["name"])
