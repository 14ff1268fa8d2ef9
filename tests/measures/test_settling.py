"""What a verdict says that it rests on, and what would settle it."""

import numpy as np
import pytest

from shufflelab.analysis import estimates
from shufflelab.analysis.paired import paired
from shufflelab.analysis.rank_tests import of_data_sets
from shufflelab.analysis.verdicts import share_at_least, within
from shufflelab.experiments.learners import report
from shufflelab.reporting.tables.claims import claims_table, study_claims
from shufflelab.reporting.tables.files import render_tables

BETTER = {"text": "So.", "better": "a", "than": "b"}
POINT = {"n": 8, "fit_seconds": 1.0}


def rows(gaps, **more):
    for repeat, gap in enumerate(gaps):
        for learner, error in (("a", 0.3), ("b", 0.3 + gap)):
            yield POINT | {"repeat": repeat, "learner": learner, "test_error": error} | more


def verdict(results):
    return claims_table(study_claims(results, report)).frame.iloc[0]


def test_the_advised_repeats_decide_the_claim_four_times_in_five(made_up):
    seen = np.random.default_rng(0).normal(size=10)
    seen = 0.02 + 0.05 * (seen - seen.mean()) / seen.std(ddof=1)
    results = made_up(rows(seen), claims=[BETTER])
    found = verdict(results)
    # The textbook's figure for an effect of 0.4 standard deviations is 52.
    assert (found.verdict, found.repeats_needed) == ("undecided", 60)
    assert found.measurement.endswith("; about 60 repeats would decide it")
    assert render_tables(results, report)["tables/claims.csv"].endswith(",60\n")
    assert verdict(made_up(rows(np.tile(seen, 6)), claims=[BETTER])).verdict == "holds"
    pooled = made_up([*rows(seen), *rows(seen, n=16)], claims=[BETTER])
    # Each repeat now gives two values, and the same gaps twice have a slightly smaller spread.
    assert verdict(pooled).repeats_needed == 25


def test_a_decided_claim_needs_nothing_and_says_what_it_was_corrected_over(made_up):
    results = made_up(rows(np.linspace(0.1, 0.2, 10)), claims=[BETTER] * 3)
    assert verdict(results).measurement.endswith("corrected over the study's 3 tested claims")
    assert render_tables(results, report)["tables/claims.csv"].endswith(",\n")


def test_more_splits_of_one_file_cannot_settle_a_small_gap(made_up):
    table = rows(np.tile([-0.03, 0.05], 5), train_strings=80, test_strings=20)
    found = verdict(made_up(table, claims=[BETTER], corpus={"kind": "labelled"}))
    assert found.isna()["repeats_needed"]
    assert "unlikely to decide it, but about 60 times the strings" in found.measurement


def test_too_few_data_sets_get_no_interval_and_the_number_that_it_takes():
    finding = within(of_data_sets([0.1, 0.2, 0.3, 0.4]), "gap")(0.05)
    assert "[" not in finding.measurement
    assert finding.advice == ("more repeats cannot decide it; it takes at least 6 data sets", None)


@pytest.mark.parametrize(("share", "needed"), [(0.8, 17), (0.9, 36)])
def test_a_share_with_no_miss_needs_the_targets_that_the_manual_lists(share, needed):
    assert share_at_least(10, 10, share, "", repeats=10)(0.05).advice.repeats == needed
    assert share_at_least(needed, needed, share, "")(0.05).verdict == "holds"


@pytest.mark.parametrize("ties", [15, 40])
@pytest.mark.parametrize(("sign", "expected"), [(1, "holds"), (-1, "fails")])
def test_wins_among_many_ties_point_the_right_way(ties, sign, expected):
    found = of_data_sets([*(sign * np.arange(1, 7) / 100), *[0] * ties])
    assert within(found, "gap")(0.05).verdict == expected
    low, high = found.shown_interval()
    assert not low <= 0 <= high
    assert not sign * (low + high) < 0


@pytest.mark.parametrize(
    "errors", [[0] * 23 + [0.01, 0.02, 0.004], [0.06, 0.06, 0.06, 0.1, 0.15]], ids=["3 of 26", "5"]
)
def test_an_end_that_says_nothing_is_not_printed(made_up, errors):
    table = [{"n": 8, "repeat": r, "learner": "a", "test_error": e} for r, e in enumerate(errors)]
    found = verdict(made_up(table, claims=[{"text": "So.", "learner": "a", "at_most": 0.2}]))
    assert "[" not in found.measurement
    assert "too few of which differ for" in found.measurement
    assert found.repeats_needed > len(errors)


def test_a_verdict_names_each_pooled_axis_with_the_values_that_ran(made_up):
    gaps = np.linspace(0.1, 0.2, 5)
    table = [
        row | ({"param_depth": depth} if row["learner"] == "a" else {})
        for n, length in ((8, 2), (8, 3), (16, 2))
        for depth in (1, 2)
        for row in rows(gaps, n=n, target_length=length)
        if row["learner"] == "a" or depth == 1
    ]
    table += [row for row in rows(gaps, n=24, target_length=2) if row["learner"] == "b"]
    found = verdict(made_up(table, ("n", "target_length"), claims=[BETTER]))
    assert (
        "pooled over n (8, 16), param_depth (1, 2) and target_length (2, 3):" in found.measurement
    )
    implied = [row for n in (8, 16) for row in rows(gaps, n=n, target_length=n // 4)]
    found = verdict(made_up(implied, ("n", "target_length"), claims=[BETTER]))
    assert "pooled over n (8, 16):" in found.measurement


def test_repeats_on_a_small_text_share_its_strings_if_the_target_is_given(made_up):
    def p_value(kind, available):
        sizes = {"target_kind": kind, "test_size": 1000, "test_available": available}
        return paired(made_up(rows(np.linspace(0, 0.02, 10), **sizes)))["p_value"][0]

    assert p_value("principal", 1500) < 0.01
    assert p_value("given", 10**6) < 0.01
    corrected = estimates.of_splits(np.linspace(0, 0.02, 10), 2).p_value()
    assert p_value("given", 1500) == pytest.approx(corrected, abs=0.02)
    assert np.isnan(p_value("given", 1000))


def one_large_group_and(others):
    """A gap of 0.4 in the error, where one group has 240 test strings and the others one each."""
    gaps = np.resize([1, 1, 0, 0, 0], 240 + others)
    return estimates.of_mistakes(gaps, [0] * 240 + [*range(1, others + 1)], is_paired=True)


def test_a_dominant_group_gives_no_interval_of_nearly_everything():
    found = within(one_large_group_and(60), "gap")(0.001)
    assert "[" not in found.measurement
    assert "too unequal in size" in found.measurement
    assert found.advice.repeats is None
    assert "about 2 times" not in found.advice.words


def test_repeats_are_not_advised_for_want_of_groups():
    gaps = np.resize([1, 1, 0, 0, 0, 0, 1], 300)
    found = within(estimates.of_mistakes(gaps, np.arange(300) % 3, is_paired=True), "gap")(0.001)
    assert (found.verdict, found.advice.repeats) == ("undecided", None)
    assert "times the groups" in found.advice.words


def test_two_periods_need_more_folds_and_not_more_strings():
    periods = estimates.of_splits([0.39, 0.43] * 3, 0.75, splits=[0, 1] * 3)
    assert "it takes more folds" in within(periods, "gap")(0.01).advice.words
