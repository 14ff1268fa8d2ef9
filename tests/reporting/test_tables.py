"""Users' text stays text in every form of table."""

import csv
import shutil
import subprocess

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shufflelab.common.bundle import shipped_studies
from shufflelab.common.cells import guard, unguard
from shufflelab.common.outputs import write_files
from shufflelab.pipeline.experiments import EXPERIMENTS
from shufflelab.pipeline.opening import open_results
from shufflelab.reporting.contents import Table
from shufflelab.reporting.tables.files import render_tables, table_files

AWKWARD = ["=1+1", "@a", r"\input{x} & 50% #_$^~", "[1] a|b <i>", "*é 日本 λ", "two\nlines", "-0.5"]


@pytest.fixture
def awkward(tmp_path):
    write_files(
        tmp_path, table_files(Table("awkward", "50%\n}", "", pd.DataFrame({"[a_b": AWKWARD})))
    )
    return tmp_path / "awkward"


@given(st.text("'=+-@ \t1a"))
def test_the_formula_guard_comes_off_again(cell):
    assert unguard(guard(cell)) == cell


def test_csv_holds_no_formula_and_markdown_no_markup(awkward):
    with awkward.with_suffix(".csv").open(encoding="utf-8") as stream:
        cells = [row[0] for row in csv.reader(stream)]
    assert cells[1:] == ["'=1+1", "'@a", *AWKWARD[2:]]
    assert r"| [1] a\|b \<i\> |" in awkward.with_suffix(".md").read_text(encoding="utf-8")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
@pytest.mark.slow
def test_every_latex_table_compiles(awkward, reference, tmp_path):
    for name in shipped_studies():
        folder = reference(name)
        results = open_results(folder)
        write_files(folder, render_tables(results, EXPERIMENTS[results.study.kind].reporter()))
    tables = [path.relative_to(tmp_path) for path in tmp_path.rglob("*.tex")]
    assert len(tables) > 2 * len(shipped_studies())
    body = "".join(rf"\input{{{path}}}\clearpage" + "\n" for path in tables)
    (tmp_path / "all.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{body}\end{{document}}"
    )
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-draftmode", "all.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-2000:]
