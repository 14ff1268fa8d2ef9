"""Any number of classes, and what must not become one."""

import pytest

from shufflelab.common.errors import InputError
from shufflelab.data.inputs.labels import Classes
from shufflelab.data.inputs.layout import Layout
from shufflelab.data.reading import read_sample


@pytest.fixture
def read(write):
    def read_labels(labels, last_row="", **options):
        rows = "".join(f"ab;{label}\n" for label in labels.split())
        path = write("data.csv", f"string;label\n{rows}{last_row}")
        return read_sample(path, None, Layout(), **options)

    return read_labels


@pytest.mark.parametrize(
    ("labels", "names", "codes"),
    [
        ("10 9 2 2.0 9,0 +10", ("2", "9", "10"), [2, 1, 0, 0, 1, 2]),
        ("-1 0 1 1 0 -1", ("-1", "0", "1"), [0, 1, 2, 2, 1, 0]),
        ("Yes yes no NO maybe maybe", ("maybe", "no", "Yes"), [2, 2, 1, 1, 0, 0]),
        ("none dos scan none dos scan", ("dos", "none", "scan"), [1, 0, 2, 1, 0, 2]),
        ("caf\xe9 cafe\u0301 ｂ b c c", ("ｂ", "c", "caf\xe9"), [2, 2, 0, 0, 1, 1]),
        ("spam ham", ("ham", "spam"), [1, 0]),
    ],
)
def test_classes_are_sorted_and_spelt_one_way(read, labels, names, codes):
    sample = read(labels)
    assert (sample.classes, sample.codes, sample.warnings) == (Classes(names), codes, [])


def test_one_class_against_the_rest(read):
    train = read("a b c c b a", positive="B")
    assert train.classes == Classes(("not b", "b"), "b", ("a", "c"))
    assert train.labels[:3] == ["not b", "b", "not b"]
    assert read("c b", classes=train.classes).codes == [0, 1]
    with pytest.raises(InputError, match="line 2: the label is 'd', not"):
        read("d b", classes=train.classes)


@pytest.mark.parametrize(
    "marker", ["n/a", "NaN", "NA", "#DIV/0!", "#N/A", "NULL", "?", "-", "<NA>"]
)
@pytest.mark.parametrize(("labels", "positive"), [("a b c a b c", None), ("a b a b a b", "a")])
def test_a_missing_value_is_no_class(read, labels, positive, marker):
    with pytest.raises(InputError, match=r"line 8: .* marks a missing value"):
        read(f"{labels} {marker} {marker}", positive=positive)


@pytest.mark.parametrize("row", ["Total;6", "Grand total:;9", ";12", "6;6", ";Total"])
def test_a_row_of_totals_is_no_class(read, row):
    with pytest.raises(InputError, match="line 8: this looks like a row of totals"):
        read("1 2 3 1 2 3", row)


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        ("yes no yes no yess", "line 6: the label 'yess' makes a third class"),
        ("a b c a b c c.", "line 8: the label 'c.' makes one more class"),
        ("inf 1 0 0", "line 2: the label 'inf' makes a third class"),
        ("yes no yes no 1 1", "line 6: the label '1' makes a third class"),
        ("1 0 1 0 None None", "line 6: the label 'None' marks a missing value"),
        (" ".join(f"0.{i}5" for i in range(20)), "20 of 20 strings have a label of their own"),
    ],
)
def test_slips_are_no_classes(read, labels, cause):
    with pytest.raises(InputError, match=cause):
        read(labels)


def test_doubtful_classes_are_pointed_out(read):
    merged, lone = read("cat Cat dog dog cow").warnings
    assert "line 6: the row with 'Total'" in read("1 0 0 0", "Total;1").warnings[0]
    assert "'cat' and 'Cat' are read as one class" in merged
    assert "line 6: no other string has the label 'cow'" in lone
