"""Paired statistics against scipy, the tables that show them, and `compare`."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from shufflelab.analysis.differences import differences, uncompared
from shufflelab.analysis.paired import holm, paired, summarise
from shufflelab.common.errors import InputError
from shufflelab.experiments.learners import report
from shufflelab.reporting.tables import render_tables


def rows(repeats=10):
    """`b` is steadily worse than `a` at n = 8 and better at n = 16. `c` is as good as `a`."""
    for n, gap in ((8, 0.1), (16, -0.1)):
        for repeat in range(repeats):
            shared = 0.2 + 0.02 * repeat
            errors = {"a": 0, "b": gap + repeat / 1000, "c": 0.001 * (-1) ** repeat}
            for learner, error in errors.items():
                point = {"n": n, "repeat": repeat, "learner": learner, "fit_seconds": 1.0}
                yield point | {"test_error": shared + error, "test_f1": 1 - shared - error}


@pytest.mark.parametrize("size", [3, 7, 14, 60])
@pytest.mark.parametrize("levels", [4, 2**20])
def test_the_summary_agrees_with_scipy(size, levels):
    values = np.random.default_rng(size).integers(-levels // 2, levels, size) / 4
    summary = summarise(values)
    assert summary.p_value == pytest.approx(stats.wilcoxon([v for v in values if v]).pvalue)
    interval = stats.ttest_1samp(values, 0).confidence_interval()
    assert (summary.low, summary.high) == pytest.approx(tuple(interval))


def test_ties_and_missing_pairs():
    assert summarise([0.3 - 0.2 - 0.1, 0, np.nan]) == (2, 0, 0, 0, 0, 2, 0, 1)
    assert np.isnan(summarise([0.5]).low)
    assert holm([0.03, np.nan, 0.01, 0.9, 0.02]) == pytest.approx(
        [0.06, np.nan, 0.04, 0.9, 0.06], nan_ok=True
    )


def test_runs_are_paired_by_their_data_and_not_by_their_order(made_up):
    table = list(rows())
    table[1] |= {"status": "error", "test_error": np.nan}
    results = made_up(table[:3] + table[:2:-1], metrics=[{"name": "f1"}])
    frame = paired(results).set_index(["n", "learner"])
    assert " ".join(frame.columns) == (
        "baseline pairs mean_difference low high wins ties losses p_value p_holm"
    )
    counts = ["pairs", "wins", "losses"]
    assert frame.loc[(8, "b"), counts].tolist() == [9, 0, 9]
    assert frame.loc[(16, "b"), counts].tolist() == [10, 10, 0]
    assert frame.loc[(16, "b"), "mean_difference"] == pytest.approx(-0.0955)
    assert frame.loc[(16, "b"), "p_holm"] == pytest.approx(4 * 2 / 2**10)
    scores = paired(results, "b", "test_f1").set_index(["n", "learner"])
    assert scores.loc[(16, "a"), counts].tolist() == [10, 0, 10]
    with pytest.raises(InputError, match="no learner 'd'"):
        paired(results, "d")
    with pytest.raises(InputError, match="Did you mean 'test_f1'"):
        paired(results, metric="test_f2")


def test_the_interval_is_widened_where_repeats_share_strings(made_up):
    plain = paired(made_up(rows()))
    resplit = made_up(row | {"train_strings": 80, "test_strings": 20} for row in rows())
    widened = paired(resplit)
    ratio = (widened["high"] - widened["low"]) / (plain["high"] - plain["low"])
    assert ratio.tolist() == pytest.approx([np.sqrt(1 + 10 / 4)] * 4)
    assert "optimistic" in render_tables(resplit, report)["tables/paired.md"]


def test_a_table_marks_the_best_and_the_significant(made_up):
    keys = {"metric": "test_f1", "learners": ["b", "a"], "baseline": "a", "spread": False}
    keys |= {"digits": 2, "labels": {"a": "Ours & co"}}
    files = render_tables(made_up(rows(), tables={"mine": keys}), report)
    assert files["tables/mine.md"].splitlines()[2:] == [
        r"| n | b | Ours \& co |",
        "| --- | --- | --- |",
        r"| 8 | 0.61\* | **0.71** |",
        r"| 16 | **0.81**\* | 0.71 |",
    ]
    assert r"16 & \textbf{0.81}\rlap{$^{*}$} & 0.71 \\" in files["tables/mine.tex"]
    assert files["tables/mine.csv"] == "n,b,a\n8,0.61,0.71\n16,0.81,0.71\n"


def test_equal_entries_are_both_bold_and_few_repeats_earn_no_star(made_up):
    files = render_tables(made_up(rows(4), tables={"mine": {"at": {"n": 8}}}), report)
    assert files["tables/mine.md"].splitlines()[4:] == [
        "| 8 | **0.230 ± 0.013** | 0.332 ± 0.014 | **0.230 ± 0.013** |"
    ]


def test_a_table_without_runs_says_so(made_up):
    files = render_tables(made_up(rows(2), tables={"mine": {"at": {"n": 99}}}), report)
    assert "No run has a value of test_error" in files["tables/mine.md"]


def test_constant_predictors_are_reported_where_they_are_common(made_up):
    def is_constant(row):
        return int(row["learner"] == "b" and row["n"] == 8 and row["repeat"] > 0)

    files = render_tables(
        made_up(r | {"predicts_one_class": is_constant(r)} for r in rows()), report
    )
    assert files["tables/constant.csv"] == "n,learner,constant,runs,share\n8,b,9,10,0.9\n"
    assert "b predicts only one class in 9 of 20 runs." in files["tables/error.md"]


def test_compare_says_by_how_much_and_which_is_better(made_up):
    first = made_up(rows())
    errors = first.runs["test_error"] + 0.05 * (first.runs["learner"] == "c")
    second = replace(first, runs=first.runs.assign(test_error=errors, fit_seconds=9.0))
    line, means = differences(first, second)
    assert line.startswith("test_error differs in 20 runs, by up to 0.05")
    assert means == "  c: mean 0.29 against 0.34, so the first is better by 0.05"


def test_compare_shows_long_text_on_one_line_where_it_differs(made_up):
    first = made_up(rows(repeats=1))
    a, b = (
        replace(first, runs=first.runs.assign(grammar="x y\n" * 99 + word + "\nz" * 99))
        for word in ("cat", "dog")
    )
    [line] = differences(a, b)
    assert ["y cat z" in line, "y dog z" in line, "\n" in line] == [True, True, False]
    assert len(line) < 200


def test_a_lost_column_is_a_difference_and_a_new_one_is_not(made_up):
    first = made_up(rows())
    lost, older = (
        replace(first, runs=first.runs.drop(columns=c)) for c in ("test_error", "test_f1")
    )
    assert differences(lost, first) == ["test_error is only in the second results"]
    assert differences(first, older) == []
    assert uncompared(first, older) == [
        "Not compared, as only the first results have them: test_f1"
    ]


def test_a_repeated_row_is_refused(made_up):
    first = made_up(rows())
    with pytest.raises(InputError, match="more than one row for the run r0"):
        differences(first, replace(first, runs=pd.concat([first.runs, first.runs.head(1)])))


def test_ties_do_not_make_a_difference_significant():
    assert summarise([-0.1] * 4 + [0] * 16).p_value == pytest.approx(2 / 2**4)
