"""Files as other programs write them: each is read rightly, or refused with a line and a fix."""

import gzip
import io
import re
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from shufflelab.common.cells import guard, unguard
from shufflelab.common.errors import InputError
from shufflelab.data.corpus import CorpusSources
from shufflelab.data.inputs.layout import Layout
from shufflelab.data.labelled_corpus import labelled_strings
from shufflelab.data.reading import read_sample, read_strings
from shufflelab.experiments.learners.corpora.labelled import LabelledCorpus
from shufflelab.toric import Grammar

SPACE = {"token_separator": "space"}
STRAY = 'label\tstring\nyes\tcall\nno\t"see you\nyes\tnow\nno\tthe 12"\n'
STEPS = "id,label,Jan,Feb,Mar\n0,yes,school,work,work\n1,no,work,school,\n"
CAREERS = [(["school", "work", "work"], "yes"), (["work", "school"], "no")]
EIGHT_CLASSES = "".join(f"{label}\t1 8 {row % 3}\n" for label in range(8) for row in range(3))
QUOTED = [("call", "yes"), ('"see you', "no"), ("now", "yes"), ('the 12"', "no")]


def pairs(path, negatives=None, positive=None, **options):
    sample = read_sample(path, negatives, Layout(**options), positive)
    return list(zip(sample.strings, sample.labels, strict=True))


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        (STRAY, {"quotes": False}, QUOTED),
        ('"a" b\t1\n"c"\t0\n', {"quotes": False}, [('"a" b', "1"), ('"c"', "0")]),
        (STEPS, {"step_columns": "Jan:Mar"}, CAREERS),
        (STEPS.replace(",", ";"), {"step_columns": "3:5"}, CAREERS),
        (STEPS.replace("Jan,Feb,Mar", "8:00,9:00,10:00"), {"step_columns": "8:00:10:00"}, CAREERS),
        (STEPS.replace("Jan,Feb,Mar", "1,2,3"), {"step_columns": "1:3"}, CAREERS),
        (STEPS.partition("\n")[2], {"step_columns": "3:5", "label_column": "2"}, CAREERS),
        (">1\nAC\nG\n>0\nTT\n", {}, [("ACG", "1"), ("TT", "0")]),
        (">a|hot x\nAC\n>b cold\nT\n", {"label_column": "2"}, [("AC", "hot"), ("T", "cold")]),
        (">hot\nAC\n>cold\nT\n", {"positive": "hot"}, [("AC", "hot"), ("T", "cold")]),
        ("@yes\nAC\n+\nII\n@no\nT\n+\nI\n", {}, [("AC", "yes"), ("T", "no")]),
        ("2 2\n1 2 a/0.1 b/x\n0 1 a/0.2\n", {}, [(["a", "b"], "1"), (["a"], "0")]),
        ("2 2\n1 2 I/O I/I\n0 1 I/O\n", {}, [(["I", "I"], "1"), (["I"], "0")]),
        ("2 2\n1 2 / a/b\n0 1 /\n", {}, [(["/", "a/b"], "1"), (["/"], "0")]),
        (">1\n(ac)P\nE\n>0\nK\n", {}, [("(ac)PE", "1"), ("K", "0")]),
        ("2 4\n1 2 a/x b/y\n0 2 b/x a/y\n", {}, [(["a", "b"], "1"), (["b", "a"], "0")]),
        (">1\nA(#N)\n>0\nC=C\n", {}, [("A(#N)", "1"), ("C=C", "0")]),
        ('1\t"Later" b\n0\ta\n', {"quotes": False}, [('"Later" b', "1"), ("a", "0")]),
        ("caf\xe9,1\ncafe\u0301,0\n", {}, [("caf\xe9", "1"), ("caf\xe9", "0")]),
    ],
)
def test_the_right_value(write, content, options, expected, line_end):
    assert pairs(write("data.txt", content.replace("\n", line_end)), **options) == expected


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (STRAY, {}, "line 3: a quote opens a cell .* --no-quotes"),
        (STRAY, {"in_study": True}, "line 3: .* corpus.quotes: false"),
        ('label\tstring\n1\ta\n0\t"Later" b\n', {}, "line 3: .* --no-quotes"),
        (EIGHT_CLASSES.replace(" ", ""), {}, "line 1: .* --string-column.* --label-column"),
        ("1,0\n0,1\n1,1\n", {}, "--string-column"),
        ("string,label\n[1 2 ... 9],1\n[2 1 ... 9],0\n", {}, "line 2: .* ellipsis"),
        ("string,label\n['a' 'b' 'c' ...],1\n[2 1 3...,0\n", {}, "line 2: .* ellipsis"),
        ("string,label\n[[1 2] [3 4]],1\n[[2 1] [3 4]],0\n", {}, "line 2: .* inside a list"),
        ("string,label\n0110,1\n1.01101E+19,0\n", {}, "line 3: .* rounded"),
        (STEPS.replace("school,work", ",work"), {"step_columns": "Jan:Mar"}, "line 2: step 1 is"),
        (STEPS.replace("l,\n", "l,NA\n"), {"step_columns": "Jan:Mar"}, "line 3: .*-label NA"),
        (STEPS, {"step_columns": "Mar:Jan"}, "stands after the last"),
        (STEPS, {"step_columns": "id:Mar"}, "need a column each"),
        (STEPS, {"step_columns": "Jan"}, "Write FIRST:LAST"),
        (">1\nAC\n!NOTE\nG\n>0\nT\n", {}, "line 3: '!' in '!NOTE' could start a remark"),
        (">1\nA(C)\n!NOTE\n>0\nT\n", {}, "line 3: '!'"),
        (">1\nAC ; note\n>0\nT\n", {}, "line 2: ';'"),
        (">1\nAC\nNOTE: bad read\nG\n>0\nT\n", {}, "line 3: ':'"),
        (">1\nAC\n@r1\nG\n>0\nT\n", {}, "line 3: '@'"),
        (">1\nAC\n//\n>0\nT\n", {}, "line 3: '//'"),
        (">a\nAC\n>b\nT\n", {}, "has no labels.* --label-column"),
        (">a 1\nAC\n>b\nT\n", {"label_column": "2"}, "line 3: .* fewer fields"),
        ("string,label\na,-\nb,disk\nc,net\n", {}, "line 2: .* --keep-label=-"),
    ],
)
def test_a_refusal_names_the_line_and_the_fix(write, content, options, message):
    with pytest.raises(InputError, match=message):
        pairs(write("data.txt", content), **options)


def test_a_tsv_cell_of_several_lines_is_read_but_never_in_silence(write):
    path = write("a.tsv", 'string\tlabel\n"a\nb"\t1\nc\t0\n')
    sample = read_sample(path, None, Layout())
    assert (sample.strings, "line 2: a quote opens" in sample.warnings[0]) == (["a\nb", "c"], True)
    assert not read_sample(path, None, Layout(quotes=True)).warnings


def test_labels_may_come_first_however_many_classes_there_are(write):
    found = pairs(write("data.txt", EIGHT_CLASSES), **SPACE)
    assert (found[0], len({label for _, label in found})) == ((["1", "8", "0"], "0"), 8)


@pytest.mark.parametrize("separator", ",;\t")
def test_an_id_is_never_fused_with_the_first_token(write, separator):
    files = [
        write(name, "".join(f"{name}{row}{separator}1 2\n" for row in range(3))) for name in "ab"
    ]
    with pytest.raises(InputError, match=r"a, line 1: .* --string-column.* --format lines"):
        pairs(*files, **SPACE)
    assert pairs(*files, string_column="2", **SPACE)[0] == (["1", "2"], "1")
    assert pairs(*files, format="lines")[0] == (f"a0{separator}1 2", "1")


@pytest.mark.parametrize(("name", "records"), [("fasta", ">a\nAC\n"), ("fastq", "@a\nAC\n+\nII\n")])
def test_a_title_does_not_turn_headers_into_strings(write, name, records):
    path = write("data.txt", f"My screen\n{records * 2}")
    with pytest.raises(InputError, match=f"line 1: 'My screen' .* --format {name}"):
        read_strings(path, Layout())
    assert read_strings(path, Layout(format=name)).strings == ["AC", "AC"]


def test_a_group_typed_in_two_ways_is_one(write):
    path = write("a.csv", "string,label,who\na,1,Jos\xe9\nb,0,Jose\u0301\nc,1,Al\nd,0,AL\n")
    sample = read_sample(path, None, Layout(group_column="who"))
    assert sample.groups == ["Jos\xe9", "Jos\xe9", "Al", "Al"]
    assert sample.warnings == ["a.csv, line 5: the groups 'Al' and 'AL' are read as one."]


def test_a_dash_is_a_class_when_the_user_says_so(write):
    path = write("data.csv", "string,label\n" + "a,-\nb,disk\nc,net\n" * 2)
    assert [label for _, label in pairs(path, keep_label="-")[:3]] == ["-", "disk", "net"]
    assert [label for _, label in pairs(path, positive="-")[:3]] == ["-", "not -", "not -"]


def test_a_folder_has_a_file_for_each_class_in_any_format(write):
    write("kinds/null.txt.gz", gzip.compress(b"ab\n"))
    write("kinds/North.fasta", ">x\nba\n>y\nbb\n")
    write("kinds/west.csv", "id,string\n1,c\n")
    for hidden in (".DS_Store", "Thumbs.db", "~$west.xlsx", ".git/config"):
        write(f"kinds/{hidden}", b"\0")
    assert pairs(Path("kinds")) == [("ba", "North"), ("bb", "North"), ("ab", "null"), ("c", "west")]
    write("test/west.txt", "cc\n")
    for file in ("kinds", ["kinds/North.fasta", "kinds/null.txt.gz", "kinds/west.csv"]):
        recipe = LabelledCorpus(kind="labelled", file=file, test_file="test").recipe("", Path())
        content = labelled_strings(CorpusSources({}, recipe.files), **recipe.arguments).content
        assert (content["train"]["classes"], content["test"]["classes"]) == ([0, 0, 1, 2], [2])


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("README.md", "would be read as a class"),
        ("A.csv", "name one class"),
        ("more/b.txt", "is a folder"),
        (".hidden", "only file"),
    ],
)
def test_what_a_folder_must_not_hold(write, name, message):
    write("kinds/a.txt", "ab\n")
    write(f"kinds/{name}", "ba\n")
    with pytest.raises(InputError, match=message):
        pairs(Path("kinds"))


def workbook(rows, merged=()):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    book.save(content)
    return content.getvalue()


def test_a_merged_cell_holds_its_value_in_each_row_and_step(write):
    rows = [["My log"], ["case", "event", "label"], ["a", "x", 1], [None, "y"], ["b", "y", 0]]
    log = write("log.xlsx", workbook(rows, ["A1:C1", "A3:A4", "C3:C4"]))
    assert pairs(log, case_column="case", event_column="event") == [(["x", "y"], "1"), (["y"], "0")]
    rows = [["label", "Jan", "Feb"], [1, "x"], [0, "y"]]
    spells = write("spells.xlsx", workbook(rows, ["B2:C2"]))
    assert pairs(spells, step_columns="Jan:Feb") == [(["x", "x"], "1"), (["y"], "0")]


def test_a_record_merged_over_two_rows_counts_once(write):
    rows = [["string", "label"], [], ["ab", "yes"], [], ["ba", "no"], [], ["ab", "yes"]]
    tall = [f"{column}{top}:{column}{top + 1}" for column in "AB" for top in (1, 3, 5, 7)]
    sample = read_sample(write("a.xlsx", workbook(rows, tall)), None, Layout())
    assert (sample.strings, sample.warnings) == (["ab", "ba", "ab"], [])
    rows = [["case", "event", "label"], ["a", "x", 1], [], [None, "y"], ["b", "y", 0]]
    log = write("log.xlsx", workbook(rows, ["A2:A4", "B2:B3", "C2:C4"]))
    assert pairs(log, case_column="case", event_column="event") == [(["x", "y"], "1"), (["y"], "0")]


def test_two_notes_beside_a_merged_record_do_not_double_it(write):
    rows = [["string", "label", "note"], ["ab", "yes", "x\ny"], [None, None, "z"], ["ba", "no"]]
    with pytest.raises(InputError, match="line 3: the string and the label are merged"):
        pairs(write("a.xlsx", workbook(rows, ["A2:A3", "B2:B3"])))
    rows[2] = ["ab"]
    copies = write("b.xlsx", workbook(rows, ["B2:B3", "C2:C3"]))
    assert pairs(copies) == [("ab", "yes"), ("ab", "yes"), ("ba", "no")]


def test_a_row_with_only_a_merged_label_is_not_dropped_in_silence(write):
    rows = [["string", "label"], ["ab", "yes"], [], ["ba", "no"]]
    sample = read_sample(write("a.xlsx", workbook(rows, ["B2:B3"])), None, Layout())
    assert sample.strings == ["ab", "ba"]
    assert "Row 3 has only cells that are merged" in sample.warnings[0]


def test_a_cell_merged_across_fills_the_columns_that_are_in_use(write):
    rows = [["string", None, "note", "label"], ["ab", None, "x", "yes"], ["ba", None, "no"]]
    path = write("a.xlsx", workbook(rows, ["A1:B1", "A2:B2", "A3:B3", "C3:D3"]))
    assert pairs(path) == [("ab", "yes"), ("ba", "no")]
    heading = write("b.xlsx", workbook([["string", "label"], ["ab", 1], ["Part 2"]], ["A3:B3"]))
    with pytest.raises(InputError, match="line 3: the label is missing"):
        pairs(heading)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_empty_lines_are_counted_and_can_be_kept(write, line_end):
    files = write("yes", "a b\n\nb\n \n".replace("\n", line_end)), write("no", "a")
    (warning,) = read_sample(*files, Layout(**SPACE)).warnings
    assert re.match("yes, line 2: skipped 2 empty lines.* --empty-lines", warning)
    skipped = read_sample(*files, Layout(empty_lines=False, **SPACE))
    assert (len(skipped.strings), skipped.warnings) == (3, [])
    kept = read_sample(*files, Layout(empty_lines=True, **SPACE))
    assert (kept.strings, kept.warnings) == ([["a", "b"], [], ["b"], [], ["a"]], [])
    assert read_strings(files[0], Layout(), learned_from=kept.layout).lines == [1, 2, 3, 4]


@pytest.mark.parametrize(("values", "is_warned"), [(12, True), (3, False)])
def test_measurements_need_binning(write, values, is_warned):
    numbers = [f"0.{10 + step % values}" for step in range(12)]
    text = f"yes,{','.join(numbers[:6])}\nno,{','.join(numbers[6:])}\n"
    sample = read_sample(write("a.csv", text), None, Layout(step_columns="2:7", label_column="1"))
    assert bool(re.search("hardly any symbol recurs.* binning", str(sample.warnings))) == is_warned


def test_a_long_number_is_refused_only_where_its_digits_matter(write):
    path = write("a.xlsx", workbook([["string", "label", "id"], [101, 1, 10**17], [11, 0, 2]]))
    assert pairs(path) == [("101", "1"), ("11", "0")]
    for options in ({"string_column": "id"}, {"group_column": "id"}):
        with pytest.raises(InputError, match=r"line 2: C2 is a number of over 15 .* as text"):
            pairs(path, **options)


def test_escapes_in_a_workbook_are_undone_once(write):
    texts = ["a_x000D_b", "_x005F_x000D_", "_xD83D__xDE00_"]
    inline = workbook([["string"], *([text] for text in texts)])
    shared, original = io.BytesIO(), zipfile.ZipFile(io.BytesIO(inline))
    kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
    with zipfile.ZipFile(shared, "w") as book:
        for name in set(original.namelist()) - {"xl/sharedStrings.xml"}:
            part = original.read(name).decode()
            for index, text in enumerate(texts):
                part = part.replace(f'"inlineStr"><is><t>{text}</t></is>', f'"s"><v>{index}</v>')
            listed = f'<Override PartName="/xl/sharedStrings.xml" ContentType="{kind}"/></Types>'
            book.writestr(name, part.replace("</Types>", listed))
        items = "".join(f"<si><t>{text}</t></si>" for text in texts)
        space = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
        book.writestr("xl/sharedStrings.xml", f'<sst xmlns="{space}">{items}</sst>')
    for content in (inline, shared.getvalue()):
        assert read_strings(write("a.xlsx", content), Layout()).strings == ["a\rb", "_x000D_", "😀"]


@pytest.mark.parametrize("strings", [["a", None, ""], [["a"], None, []], [["a"], ["a", None], []]])
def test_a_null_is_no_string(write, strings):
    frame = pd.DataFrame({"string": strings, "label": [1, 0, 0], "note": [None, "a", "b"]})
    with pytest.raises(InputError, match="line 3: the string in row 2 is null"):
        pairs(write("a.parquet", frame.to_parquet()))
    assert len(pairs(write("a.parquet", frame.drop(index=1).to_parquet()))) == 2


def xes(classifiers):
    event = (
        '<event><string key="concept:name" value="Q"/><string key="life cycle" value="{}"/></event>'
    )
    traces = "".join(
        f'<trace><int key="label" value="{label}"/>{"".join(map(event.format, states))}</trace>'
        for label, states in enumerate(["ab", "ba"])
    )
    return f'<?xml version="1.0"?><log>{classifiers}{traces}</log>'


CLASSIFIERS = (
    '<classifier name="Of cases" scope="trace" keys="label"/>'
    """<classifier name="Both" keys="concept:name 'life cycle'"/>"""
    '<classifier name="State" keys="life cycle"/>'
)


@pytest.mark.parametrize(
    ("named", "symbols"),
    [(None, ["Q+a", "Q+b"]), ("concept:name", ["Q", "Q"]), ("State", ["a", "b"])],
)
def test_a_log_s_first_classifier_gives_the_symbols(write, named, symbols):
    assert pairs(write("a.xes", xes(CLASSIFIERS)), event_column=named)[0][0] == symbols


def test_a_lone_sign_needs_no_guard_and_a_formula_does():
    cells = ["+", "-", "-1", "+2.5", "-a", "+1+1", "=", "'+"]
    assert list(map(guard, cells)) == ["+", "-", "-1", "+2.5", "'-a", "'+1+1", "'=", "''+"]
    assert [unguard(guard(cell)) for cell in cells] == cells
    assert unguard("'+") == "+"


def test_a_grammar_s_escapes_and_start():
    words = Grammar.parse(r"""S -> 'it\'s' "a\"b" 'c\\' '\'""").word_counts()
    assert set(words) == {"it's", 'a"b', "c\\", "\\"}
    rules = "NP -> birds\nS -> NP sing"
    with pytest.raises(InputError, match=r"line 2: no sentence can reach S.*% start S"):
        Grammar.parse(rules)
    for text in (f"% start S\n{rules}", f"{rules}\n%start S"):
        assert Grammar.parse(text) == Grammar.parse("S -> NP sing\nNP -> birds")
    with pytest.raises(InputError, match="line 1: no rule has T"):
        Grammar.parse(f"% start T\n{rules}")
    with_unused = Grammar.parse(f"% start NP\n{rules}")
    assert Grammar.parse(with_unused.as_rules()) == with_unused


@pytest.mark.parametrize(
    ("name", "options", "sizes"),
    [
        ("real/CTCF.train.fasta", {"upper_case": True}, (2000, 2, 4)),
        ("real/SIN3A.test.fasta", {"upper_case": True}, (2000, 2)),
        ("real/BBBP.csv", {"string_column": "smiles", "label_column": "p_np"}, (2050, 2)),
        ("real/sms.tsv", {"quotes": False}, (5574, 2)),
        ("real/aslgt.txt", SPACE, (3464, 40)),
        ("real/webkb.txt", SPACE, (4199, 4)),
        ("real/names", {}, (20050, 18)),
    ],
)
def test_public_files_have_their_strings_classes_and_symbols(shared, name, options, sizes):
    strings, labels = zip(*pairs(shared(name), **options), strict=True)
    assert (len(strings), len(set(labels)), len(set().union(*strings)))[: len(sizes)] == sizes
