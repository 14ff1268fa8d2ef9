"""Verdicts on made-up result tables for which the right one is known."""

import numpy as np
import pytest

from shufflelab.analysis.estimates import of_repeats
from shufflelab.analysis.rank_tests import of_data_sets
from shufflelab.analysis.verdicts import (
    Claim,
    decide,
    within,
    without_exception,
)
from shufflelab.common.bundle import BUNDLE, shipped_studies
from shufflelab.common.errors import InputError
from shufflelab.experiments.claims import all_claims
from shufflelab.experiments.learners import report
from shufflelab.pipeline.opening import open_results
from shufflelab.pipeline.study_files import load_study
from shufflelab.reporting.tables.claims import claims_table, study_claims
from tests.invented import with_record


def rows(margins, repeats=30, **more):
    """Targets differ far more than learners do, so only a paired comparison sees the margin."""
    rng = np.random.default_rng(0)
    for n, margin in margins.items():
        for repeat in range(repeats):
            shared, wobble = rng.uniform(0.1, 0.4), 0.005 * (-1) ** repeat
            errors = {"a": 0, "b": margin + wobble, "c": 0.05 + wobble}
            for learner, error in errors.items():
                point = {"n": n, "repeat": repeat, "learner": learner, **more}
                yield point | {"test_error": shared + error}


def errors_of(values, **more):
    return [
        {"n": 8, "repeat": repeat, "learner": "a", "test_error": value, **more}
        for repeat, value in enumerate(values)
    ]


@pytest.fixture
def judged(made_up):
    def judge(table, axes=("n",), study=(), **claim):
        results = made_up(table, axes, claims=[{"text": "It holds."} | claim], **dict(study))
        frame = claims_table(study_claims(results, report)).frame
        return frame if "each" in claim else frame.iloc[0]

    return judge


def test_a_comparison_is_judged_at_each_point_pooled_or_at_every_point(judged):
    table = list(rows({16: 0.1, 24: -0.01, 32: 0}))
    each = judged(table, better="a", than="b", each="n", text="At {n}.")
    assert each["claim"].tolist() == ["At 16.", "At 24.", "At 32."]
    assert each["verdict"].tolist() == ["holds", "fails", "undecided"]
    pooled = judged(table, better="a", than="b")
    assert pooled.verdict == "holds"
    assert "pooled over n (16, 24, 32): 0.03 " in pooled.measurement
    every = judged(table, better="a", than="b", every="n")
    assert every.verdict == "fails"
    assert every.measurement.startswith("holds in 1 of 3 cases; the weakest is at n = 24")
    assert judged(table, better="a", than="b", at={"n": 24}).verdict == "fails"
    assert judged(table, better="a", than="b", at={"n": [16, 32]}, every="n").verdict == "undecided"


def test_a_margin_is_against_the_better_baseline_of_every_task(judged):
    table = list(rows({16: 0.1, 24: -0.01}))
    claim = {"better": "a", "than": ["c", "b"], "every": "n"}
    assert judged(table, **claim, margin=-0.02).verdict == "holds"
    assert judged(table, **claim, margin=-0.002).verdict == "fails"
    assert judged(table, **claim, margin=0.04, at={"n": 16}).verdict == "holds"
    assert judged(table, **claim, margin=0.07, at={"n": 16}).verdict == "fails"


def test_higher_is_better_for_a_score_and_times_are_compared_by_a_factor(judged):
    table = [row | {"test_f1": row["test_error"]} for row in rows({16: 0.1})]
    assert judged(table, better="b", than="a", metric="test_f1").verdict == "holds"
    assert judged(table, better="b", than="a", metric="test_f1", prefer="lower").verdict == "fails"
    seconds = {"a": 1, "b": 20, "c": 1}
    table = [row | {"fit_seconds": row["test_error"] * seconds[row["learner"]]} for row in table]
    claim = {"better": "a", "than": "b", "metric": "fit_seconds"}
    assert [judged(table, **claim, factor=f).verdict for f in (10, 100)] == ["holds", "fails"]


def test_runs_that_share_a_target_count_once(judged):
    table = [row for noise in (0, 0.1, 0.2) for row in rows({16: 0.1}, 4, noise=noise)]
    found = judged(table, ("n", "noise"), better="a", than="b")
    assert found.verdict == "undecided"
    assert (
        "noise (0, 0.1, 0.2): 0.1, but an interval needs 5 repeats, and there are only 4"
        in found.measurement
    )


def test_only_the_points_of_both_learners_are_compared(judged):
    table = [row for row in rows({16: 0.1, 24: -0.5}) if (row["n"], row["learner"]) != (24, "b")]
    assert judged(table, better="a", than="b").verdict == "holds"
    assert judged(table, better="a", than="b", at={"n": 24}).verdict == "not tested"


def test_an_axis_that_one_side_lacks_filters_only_the_other(judged):
    table = [row for row in rows({16: 0.1}) if row["learner"] == "a"]
    for ratio, margin in ((1, 0.1), (2, -0.1)):
        table += [row for row in rows({16: margin}, param_ratio=ratio) if row["learner"] == "b"]
    verdicts = [
        judged(table, better="a", than="b", at={"param_ratio": r}).verdict for r in (1, 2, 3)
    ]
    assert verdicts == ["holds", "fails", "not tested"]


def test_no_verdict_rests_on_an_interval_of_no_width(judged):
    assert judged(errors_of([0] * 200), learner="a", at_most=0.01).verdict == "undecided"
    steady = errors_of([0.1] * 30) + errors_of([0.3] * 30, learner="b")
    assert judged(steady, better="a", than="b").verdict == "undecided"
    assert judged(steady, better="a", than="b", share=0.8).verdict == "holds"


@pytest.mark.parametrize(
    ("clean", "missed", "verdict"),
    [(20, 0, "undecided"), (35, 0, "undecided"), (36, 0, "holds"), (20, 10, "fails")],
)
def test_a_share_is_judged_by_its_exact_interval(judged, clean, missed, verdict):
    # 0.025 ** (1 / 36) is the first such root above 0.9.
    table = errors_of([0.01] * clean + [0.02] * missed)
    assert judged(table, learner="a", at_most=0.01, share=0.9).verdict == verdict


def test_a_target_is_within_a_bound_only_if_all_its_runs_are(judged):
    table = errors_of([0] * 40, noise=0) + errors_of([0.015] * 40, noise=0.1)
    found = judged(table, ("n", "noise"), learner="a", at_most=0.01, share=0.9)
    assert "0 of 40 targets" in found.measurement


def test_a_fixed_set_of_tasks_is_judged_as_measured(judged):
    table = errors_of([0, 0, 0.024])
    assert judged(table, learner="a", at_most=0.008, interval=False).verdict == "holds"
    assert judged(table, learner="a", at_least=0.009, interval=False).verdict == "fails"


def test_repeats_that_share_strings_need_more_evidence(judged):
    values = [0.07, 0.11] * 15
    assert judged(errors_of(values), learner="a", at_most=0.1).verdict == "holds"
    resplit = errors_of(values, train_strings=80, test_strings=20)
    study = {"corpus": {"kind": "labelled"}}
    assert judged(resplit, study=study, learner="a", at_most=0.1).verdict == "undecided"


@pytest.mark.parametrize(("tasks", "verdict"), [(3, "undecided"), (8, "holds")])
def test_a_claim_over_data_sets_counts_them_and_not_their_folds(judged, tasks, verdict):
    corpora = [{"kind": "labelled", "name": f"task {k}"} for k in range(tasks)]
    table = [
        row
        for k, corpus in enumerate(corpora)
        for row in rows({16: 0.1 + k / 100}, corpus=corpus["name"])
    ]
    found = judged(table, ["corpus"], {"grid": {"corpus": corpora}}, better="a", than="b")
    assert found.verdict == verdict
    assert f"from {tasks} data sets" in found.measurement


def test_a_claim_on_a_column_of_a_model_that_no_run_has_is_an_error(judged):
    with pytest.raises(InputError, match="Did you mean 'model_size'"):
        judged(errors_of([0.1] * 9, model_size=3), learner="a", at_most=4, metric="model_sise")


@pytest.mark.parametrize("more", [{}, {"share": 0.5}, {"interval": False}])
def test_a_missing_run_leaves_its_claim_undecided(judged, more):
    table = list(rows({16: 0.1}))
    table[1] |= {"status": "timeout", "test_error": np.nan}
    assert judged(table, better="a", than="b", **more).verdict == "undecided"
    assert judged(table, better="a", than="c", **more).verdict == "holds"


def test_what_a_study_cannot_test_is_kept_apart(judged):
    table = list(rows({16: 0.1}))
    found = judged(table, not_tested="it needs a proof", group="paper")
    assert (found.verdict, found.group) == ("not tested", "as the papers state it")
    for claim in ({"at": {"n": 56}}, {"metric": "exact_error"}, {"metric": "learner"}):
        assert judged(table, learner="a", at_most=1, **claim).verdict == "not tested"


def test_a_verdict_names_a_learner_that_is_often_constant(judged):
    table = [row | {"predicts_one_class": int(row["learner"] == "b")} for row in rows({16: 0.1})]
    assert (
        "b predicts only one class in 30 of 30" in judged(table, better="a", than="b").measurement
    )
    assert "one class" not in judged(table, better="a", than="c").measurement


@pytest.mark.parametrize(
    ("exponents", "verdict"), [([1, 1.05], "holds"), ([2, 2.1], "fails"), ([0.7, 1.7], "undecided")]
)
def test_growth_is_judged_by_the_fitted_exponent(judged, exponents, verdict):
    table = [
        {"learner": "a", "repeat": repeat, "train_size": size}
        | {"fit_seconds": 1e-6 * size ** exponents[repeat % 2]}
        for repeat in range(10)
        for size in (100, 200, 400, 800)
    ]
    claim = {"metric": "fit_seconds", "growth_in": "train_size", "at_most": 1.2}
    assert judged(table, ["train_size"], **claim).verdict == verdict


def test_the_index_repeats_the_verdicts_of_each_study():
    studies = []
    for name in ("scaling", "baselines", "paper"):
        results = open_results(BUNDLE / "results" / "reference" / name)
        stated = load_study(shipped_studies()[name]).model_dump(mode="json", exclude_none=True)
        studies.append(with_record(results, study=stated))
    index = claims_table(all_claims(studies)).frame
    assert index["study"].iloc[0] == "paper"
    assert index["group"].iloc[-1] == "with our corrections or baselines"
    assert "not tested" not in set(index["verdict"])
    own = claims_table(study_claims(studies[1], report)).frame
    assert index[index["study"] == "baselines"].to_numpy().tolist() == own.to_numpy().tolist()


def test_more_comparisons_need_more_evidence():
    claim = Claim("", "", "", within(of_repeats(np.tile([-0.55, 1.45], 15)), "margin"))
    assert decide([claim])[0].finding.verdict == "holds"
    assert decide([claim] * 20)[0].finding.verdict == "undecided"


def test_one_counterexample_refutes_a_theorem():
    found = [without_exception(*counts, "cases", missing) for *counts, missing in
             [(0, 200, 0), (1, 200, 5), (0, 200, 5), (0, 0, 0)]]  # fmt: skip
    assert [finding.verdict for finding in found] == ["holds", "fails", "undecided", "not tested"]


@pytest.mark.parametrize(
    ("sign", "bound", "interval"),
    [(1, 0, "[>0, 0.06]"), (-1, 0, "[-0.06, <0]"), (1, 0.25, "[>0.25, 0.31]")],
)
def test_an_end_that_is_the_bound_and_leaves_it_out_says_so(sign, bound, interval):
    """The learners are equal on one data set, which counts as a loss at any larger margin."""
    found = of_data_sets(bound + sign * np.array([-2, 0, 1, 3, 4, 5, 6, 7]) / 100)
    finding = within(found, "gap", "above" if sign > 0 else "below", bound)(0.05)
    assert finding.verdict == "holds"
    assert interval in finding.measurement


def test_an_end_that_takes_in_zero_is_zero():
    found = of_data_sets([0, 0.01, 0.02, 0.03, 0.04, 0.05])
    assert found.interval()[0] == 0
    assert "[0, 0.05]" in within(found, "gap")(0.05).measurement
