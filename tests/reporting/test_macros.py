"""The values and verdicts that a paper's text can quote."""

import re
import shutil
import subprocess
from math import inf

import pandas as pd
import pytest

from shufflelab.analysis.verdicts import Claim, Finding, Judged, Numbers
from shufflelab.common.bundle import BUNDLE, shipped_studies
from shufflelab.experiments.learners import report
from shufflelab.pipeline.experiments import EXPERIMENTS
from shufflelab.pipeline.opening import open_results
from shufflelab.reporting.contents import Table
from shufflelab.reporting.tables.claims import study_claims
from shufflelab.reporting.tables.files import render_tables, text_rows
from shufflelab.reporting.tables.macros import macros


def defined(text):
    return dict(re.findall(r"^\\definestudyresult\{(.*?)\}\{(.*)\}$", text, re.M))


def of_frame(**columns):
    frame = pd.DataFrame(columns)
    return macros("My study", [(Table("t", "T\n%", "", frame), text_rows(frame))])


def test_the_macros_hold_the_studys_values_and_verdicts(reference):
    results = open_results(reference("paper"))
    values = defined(render_tables(results, report)["tables/macros.tex"])
    errors = results.runs.pivot(index=["n", "repeat"], columns="learner", values="test_error")
    median = f"{errors.loc[32, 'kernel'].median():.3f}"
    assert values["paper/error/32/kernel"] == median
    assert values["paper/error/32/kernel/full"].startswith(f"{median} (")
    claim = "paper/claims/greedy-is-more-accurate-than-the-kernel-machine-pooled-over-n-16-to-56"
    low, value, high = (float(values[f"{claim}/{part}"]) for part in ("low", "value", "high"))
    assert value == pytest.approx((errors["kernel"] - errors["greedy"]).mean(), rel=0.01)
    assert values[f"{claim}/verdict"] == "holds"
    assert 0 < low < value < high


def test_a_key_names_its_row_whatever_other_rows_there_are():
    one = defined(of_frame(noise=[0.1], learner=["a"], p=[0.5]))
    more = defined(of_frame(noise=[0.2, 0.1, 0.1], learner=["a", "b", "a"], p=[0.1, 0.2, 0.5]))
    assert one == {"my-study/t/0.1/a/p": "0.5"}
    assert one.items() < more.items()


def test_names_that_are_spelt_alike_keep_their_own_values():
    values = defined(of_frame(task=["a b", "A_b", "日本", "中国"], p=[1, 2, 3, 4]))
    assert sorted(values.values()) == ["1", "2", "3", "4"]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
@pytest.mark.parametrize("key", ["x/value", "x/typo"])
def test_latex_prints_a_value_and_stops_at_an_unknown_key(tmp_path, key):
    text = of_frame(task=["x", "}%#\\"], value=[-2e-05, 1.0], note=[r"\input{y} 50%", "1 ± 2"])
    (tmp_path / "macros.tex").write_text(text)
    uses = rf"$d = \studyresult{{my-study/t/{key}}}$ \studyresult{{my-study/t/x/note}}"
    (tmp_path / "a.tex").write_text(
        r"\documentclass{article}\input{macros}\input{macros}"
        rf"\begin{{document}}{uses}\end{{document}}"
    )
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-draftmode", "a.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode != 0) == ("No result has the key" in done.stdout) == ("typo" in key)
    assert defined(text)["my-study/t/x/value"] == r"\ensuremath{-2\times10^{-5}}"


def test_an_end_that_is_no_plain_number_is_a_macro_too():
    finding = Finding("holds", "Its words play no part.", Numbers(1, 0, inf, excludes_low=True))
    values = defined(macros("s", [], [Judged(Claim("x", "ours", "s", finding), finding)]))
    parts = [values[f"s/claims/x/{part}"] for part in ("value", "low", "high")]
    assert parts == ["1", r"\ensuremath{>0}", r"\ensuremath{\infty}"]


def test_no_two_hyphens_join_into_a_dash():
    assert defined(of_frame(task=["x"], model=["a---b"]))["my-study/t/x/model"] == "a-{}-{}-b"


@pytest.mark.slow
@pytest.mark.parametrize("name", shipped_studies())
def test_every_claim_with_an_interval_has_its_numbers(name):
    results = open_results(BUNDLE / "results" / "reference" / name)
    for judged in study_claims(results, EXPERIMENTS[results.study.kind].reporter()):
        values = defined(macros("s", [], [judged]))
        parts = {key.rpartition("/")[2] for key in values}
        has_interval = bool(re.search(r"\[\S+, \S+\]", judged.finding.measurement))
        assert ({"value", "low", "high"} <= parts) == has_interval


def test_text_that_looks_like_a_spread_stays_whole():
    assert defined(of_frame(task=["x"], note=["1 [a]"])) == {"my-study/t/x/note": "1 {[}a{]}"}
