"""Lists, padding and separators within cells."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shufflelab.common.cells import csv_text
from shufflelab.common.errors import InputError
from shufflelab.data.inputs.layout import Layout
from shufflelab.data.inputs.lists import list_items
from shufflelab.data.reading import read_sample, read_strings


@pytest.fixture
def read(write):
    def read_cells(cells, **options):
        rows = [("string", "label"), *((cell, index % 2) for index, cell in enumerate(cells))]
        return read_sample(write("data.csv", csv_text(rows)), None, Layout(**options))

    return read_cells


@pytest.mark.parametrize(
    "convert",
    [
        list,
        tuple,
        np.array,
        lambda x: np.array(x, float),
        lambda x: list(np.array(x)),
        lambda x: [*map(str, x)],
    ],
)
@pytest.mark.parametrize("separator", [None, ","])
def test_lists_as_pandas_writes_them(write, convert, separator):
    frame = pd.DataFrame({"string": map(convert, [[7, 12, 7], [5], []]), "label": [1, 0, 0]})
    sample = read_sample(write("a.csv", frame.to_csv()), None, Layout(token_separator=separator))
    assert (sample.strings, sample.warnings) == ([["7", "12", "7"], ["5"], []], [])


@given(st.lists(st.text("a ,'\"\\[]é\n\x00"), max_size=4))
def test_any_list_of_words_reads_back(words):
    assert list_items(repr(words)) == words


@pytest.mark.parametrize(
    "cells",
    [
        ["[]", "[[]]", "[][]"],
        ["[a]", "[b]"],
        ["(a)b", "[a,b]a", "ab"],
        ["(())", ")("],
        ["[,]", "[[,],]"],
    ],
)
def test_strings_of_brackets_stay_strings(read, cells):
    assert read(cells).strings == cells


def test_the_choice_can_be_made_and_is_kept_for_prediction(read, write):
    assert read(["[1,2]", "[2]"], lists=False).strings == ["[1,2]", "[2]"]
    new = write("new.txt", "[a]\n")
    as_lists, as_text = read(["[a, b]", "[b]"]).layout, read(["[[a]]", "[]"]).layout
    assert read_strings(new, Layout(), learned_from=as_lists).strings == [["a"]]
    assert read_strings(new, Layout(), learned_from=as_text).strings == ["[a]"]


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ("[[1, 2], [3]]", "several items at one step"),
        ("[1 2 ... 8 9]", "ellipsis"),
        ("[1, 2, 3", "not a whole list"),
    ],
)
def test_a_list_that_cannot_be_read_is_refused(read, cell, cause):
    with pytest.raises(InputError, match=f"line 3: .*{cause}.* --no-lists"):
        read(["[1, 2]", cell])


@pytest.mark.parametrize(
    "cells",
    [
        ["\t\tab", "\tba"],
        ["ab ", "ba"],
        [" a b", " b a"],
        ["a b     ", "b a b ab"],
        ["a b\xa0", "b"],
    ],
)
def test_padding_is_dropped_with_a_warning_unless_it_is_asked_for(read, cells):
    sample = read(cells)
    assert sample.strings == [cell.strip() for cell in cells]
    assert "line 2: white space round the string is dropped" in sample.warnings[0]
    assert read(cells, strip=False).strings == cells
    assert not any("white space" in warning for warning in read(cells, strip=True).warnings)


def test_spaces_that_are_symbols_are_kept_in_prediction_too(read, write):
    cells = ["   a b", "b a ", "ab"]
    sample = read(cells)
    assert sample.strings == cells
    new = write("new.csv", "string\n a\n")
    assert read_strings(new, Layout(), learned_from=sample.layout).strings == [" a"]


@pytest.mark.parametrize(
    ("cells", "hint"),
    [
        (["12 7", "5"], "--token-separator space"),
        (["12,7", "5,7"], "--token-separator ','"),
        (["in pay in", "pay in"], "--token-separator space"),
        (["#NAME?", "ab"], "spreadsheet's error"),
        (["['Pay', 'pay']", "[]"], "--upper-case"),
    ],
)
def test_a_likely_slip_is_pointed_out(read, cells, hint):
    (warning,) = read(cells).warnings
    assert hint in warning


def test_ordinary_strings_get_no_warning_and_decide_nothing(read):
    sample = read(["The cat sat", "on a mat", "0011"])
    assert (sample.warnings, sample.layout) == ([], Layout())
