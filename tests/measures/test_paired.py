"""Paired runs, the tables that show them, and `compare`."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from shufflelab.analysis.differences import differences, uncompared
from shufflelab.analysis.paired import paired
from shufflelab.common.errors import InputError
from shufflelab.experiments.learners import report
from shufflelab.reporting.tables.comparisons import paired_table
from shufflelab.reporting.tables.files import render_tables


def rows(repeats=10):
    """`b` is steadily worse than `a` at n = 8 and better at n = 16. `c` is as good as `a`."""
    for n, gap in ((8, 0.1), (16, -0.1)):
        for repeat in range(repeats):
            shared = 0.2 + 0.02 * repeat
            errors = {"a": 0, "b": gap + repeat / 1000, "c": 0.001 * (-1) ** repeat}
            for learner, error in errors.items():
                point = {"n": n, "repeat": repeat, "learner": learner, "fit_seconds": 1.0}
                yield point | {"test_error": shared + error, "test_f1": 1 - shared - error}


def test_runs_are_paired_by_their_data_and_not_by_their_order(made_up):
    table = list(rows())
    table[1] |= {"status": "error", "test_error": np.nan}
    results = made_up(table[:3] + table[:2:-1], metrics=[{"name": "f1"}])
    frame = paired(results).set_index(["n", "learner"])
    assert " ".join(frame.columns) == (
        "baseline pairs mean_difference low high wins ties losses p_value p_holm missing unit note"
    )
    counts = ["pairs", "wins", "losses"]
    assert frame.loc[(8, "b"), counts].tolist() == [9, 0, 9]
    assert frame.loc[(16, "b"), counts].tolist() == [10, 10, 0]
    assert frame.loc[(16, "b"), "mean_difference"] == pytest.approx(-0.0955)
    assert frame.loc[(16, "b"), "p_holm"] == 3 * frame.loc[(16, "b"), "p_value"] < 0.001
    # The run that failed may have been the one that would tell against the others.
    assert frame.loc[(8, "b"), "missing"] == 1
    assert frame.loc[(8, "b"), ["low", "high", "p_value"]].isna().all()
    scores = paired(results, "b", "test_f1").set_index(["n", "learner"])
    assert scores.loc[(16, "a"), counts].tolist() == [10, 0, 10]
    with pytest.raises(InputError, match="no learner 'd'"):
        paired(results, "d")
    with pytest.raises(InputError, match="Did you mean 'test_f1'"):
        paired(results, metric="test_f2")


def test_splits_of_one_file_widen_the_interval_and_the_standard_error(made_up):
    table = [row | {"train_strings": 80, "test_strings": 20} for row in rows()]
    results = made_up(table, corpus={"kind": "labelled"})
    row = paired(results).iloc[0]
    error = stats.sem(0.1 + np.arange(10) / 1000) * np.sqrt(1 + 10 / 4)
    assert row["high"] - row["mean_difference"] == pytest.approx(stats.t.ppf(0.975, 9) * error)
    files = render_tables(results, report)
    assert "The unit is a split" in files["tables/paired.md"]
    assert "The unit is a split" in files["tables/error.md"]
    assert "0.2900 ± 0.0358" in files["tables/error.md"]
    assert "0.2900 ± 0.0191" in render_tables(made_up(table), report)["tables/error.md"]


def test_a_fixed_test_set_without_its_predictions_gets_no_p_value(made_up):
    frame = paired(made_up(rows(), corpus={"kind": "labelled", "test_file": "test.csv"}))
    assert frame[["low", "high", "p_value"]].isna().all(axis=None)
    assert frame["mean_difference"].notna().all()


def test_a_metric_that_is_undefined_on_some_runs_is_counted_and_never_best(made_up):
    table = [row for row in rows() if row["n"] == 8]
    for row in table:
        if row["learner"] == "b":
            row["test_f1"] = np.nan if row["repeat"] < 4 else 1.0
    keys = {"metric": "test_f1", "learners": ["a", "b"], "spread": False}
    files = render_tables(made_up(table, tables={"mine": keys}), report)
    assert files["tables/mine.md"].splitlines()[-1] == "| 8 | **0.710** | 1.000, 4 of 10 missing |"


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


def test_mlregtest_results_from_before_their_exact_error_still_agree(made_up):
    for kind, lost in (("mlregtest", 0), ("learners", 1)):
        older = made_up(rows(), kind=kind)
        newer = replace(older, runs=older.runs.assign(exact_error=0.1))
        assert len(differences(older, newer)) == lost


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


def with_gaps(made_up, **gaps):
    """Results in which each named learner errs by these amounts more than `a`."""
    gaps = {"a": [0] * len(gaps["b"])} | gaps
    return made_up(
        [
            {"n": 8, "repeat": repeat, "learner": learner, "test_error": error}
            for learner, errors in gaps.items()
            for repeat, error in enumerate(errors)
        ]
    )


@pytest.mark.parametrize("gaps", [[1, 1, 1, 1, 0.99], [0.5] * 8 + [0.4, 0.45], [0.3] * 29 + [0.1]])
def test_a_p_value_that_equal_repeats_decide_is_withheld_but_still_corrected_for(made_up, gaps):
    results = with_gaps(made_up, b=gaps, c=np.linspace(0.1, 0.12, len(gaps)))
    (table,) = paired_table(results)
    alike, ordinary = table.frame.to_dict("records")
    assert np.isnan([alike["p_value"], alike["p_holm"]]).all()
    assert "too few repeats differ" in alike["note"]
    assert (ordinary["note"], ordinary["p_holm"]) == ("", 2 * ordinary["p_value"])
    assert "over the 2 comparisons" in table.caption


@pytest.mark.parametrize(
    ("gaps", "differs"), [([0, 0, 0, 0, 0.01], False), ([0.5] * 6 + [0.4, 0.45, 0.6, 0.48], True)]
)
def test_equal_repeats_keep_a_p_value_that_they_do_not_decide(made_up, gaps, differs):
    (row,) = paired(with_gaps(made_up, b=gaps)).to_dict("records")
    assert (row["note"], row["p_value"] < 0.05, row["p_value"] >= 0) == ("", differs, True)


def test_a_row_without_a_test_says_why(made_up):
    assert "needs 5 repeats" in paired(with_gaps(made_up, b=[0.1, 0.2]))["note"][0]
