"""Each test holds its level on learners of equal skill, and finds a gap that is real."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from shufflelab.analysis import estimates
from shufflelab.analysis.estimates import ALPHA
from shufflelab.analysis.holm import holm
from shufflelab.analysis.rank_tests import of_data_sets
from shufflelab.learners.folds import deal_folds, hold_out

TRIALS = 300
# 5%, and two and a half standard errors of a rate measured on this many trials.
HIGHEST_RATE = ALPHA + 2.5 * np.sqrt(ALPHA * (1 - ALPHA) / TRIALS)
SIZE = 200


def repeats(rng, gap):
    return estimates.of_repeats(rng.normal(gap, 0.15, 10))


def skewed_repeats(rng, gap):
    """Most targets are learned, and a few are missed badly. The mean error is 0.05."""
    return estimates.of_repeats(rng.beta(0.3, 5.7, 25) - 0.05 + gap)


def _resplit(rng, gap, folds_of):
    """Each learner votes by a feature of its own, and learns which way from its training set."""
    labels = rng.integers(2, size=SIZE)
    features = [labels ^ (rng.random(SIZE) < error) for error in (0.2 + gap, 0.2)]

    def error(feature, fold):
        is_reversed = (feature != labels)[fold.train].mean() > 0.5
        return ((feature ^ is_reversed) != labels)[fold.test].mean()

    folds = folds_of(labels)
    gaps = [error(features[0], fold) - error(features[1], fold) for fold in folds]
    return estimates.of_splits(gaps, len(folds[0].test) / len(folds[0].train))


def random_splits(rng, gap):
    return _resplit(rng, gap, lambda labels: [hold_out(labels, 40, rng) for _ in range(10)])


def repeated_folds(rng, gap):
    def folds_of(labels):
        seeds = rng.integers(2**31, size=6)
        return [fold for seed in seeds for fold in deal_folds(labels, 5, seed)]

    return _resplit(rng, gap, folds_of)


def _mistakes(rng, gap, size=SIZE):
    return (rng.random(size) < 0.2 + gap).astype(float) - (rng.random(size) < 0.2)


def fixed_file(rng, gap):
    return estimates.of_mistakes(_mistakes(rng, gap), range(SIZE), is_paired=True)


def grouped_test_file(rng, gap):
    """The five strings of a group are labelled rightly or wrongly together."""
    groups = np.repeat(np.arange(SIZE), 5)
    return estimates.of_mistakes(_mistakes(rng, gap)[groups], groups, is_paired=True)


def bootstrapped_test_file(rng, gap):
    gaps = _mistakes(rng, gap)
    resampled = gaps[rng.integers(SIZE, size=(200, SIZE))].mean(axis=1)
    return estimates.of_resamples(gaps.mean(), resampled, SIZE, "test string")


def data_sets(rng, gap):
    return of_data_sets(gap + rng.standard_t(2, 12) * rng.uniform(0.01, 0.1, 12))


DESIGNS = [
    *(repeats, skewed_repeats, random_splits, repeated_folds),
    *(fixed_file, grouped_test_file, bootstrapped_test_file, data_sets),
]
each_design = pytest.mark.parametrize("design", DESIGNS, ids=lambda design: design.__name__)


def rate(design, gap, trials):
    rng = np.random.default_rng(0)
    return np.mean([design(rng, gap).p_value() < ALPHA for _ in range(trials)])


@each_design
def test_equal_learners_seldom_raise_a_false_alarm(design):
    assert rate(design, 0, TRIALS) <= HIGHEST_RATE


@each_design
def test_a_gap_of_a_fifth_is_found(design):
    assert rate(design, 0.2, 100) >= 0.8


@given(st.sampled_from(DESIGNS), st.integers(0, 10**6), st.floats(-0.15, 0.15))
def test_p_is_below_five_percent_just_when_the_interval_leaves_out_zero(design, seed, gap):
    found = design(np.random.default_rng(seed), gap)
    low, high = found.interval()
    assert low <= found.value <= high
    assert (found.p_value() < ALPHA) == (not low <= 0 <= high)


@given(st.lists(st.integers(-3, 3), min_size=5, max_size=12).filter(lambda v: len(set(v)) > 1))
def test_that_holds_with_equal_values_and_zeros_too(values):
    for found in (
        estimates.of_repeats(values),
        estimates.of_splits(values, 0.25),
        of_data_sets(values),
        estimates.of_mistakes(np.sign(values), range(len(values)), is_paired=True),
    ):
        low, high = found.interval()
        assert (found.p_value() < ALPHA) == (not low <= 0 <= high)


def test_the_tests_agree_with_scipy():
    values = np.random.default_rng(0).normal(0.5, size=14)
    assert of_data_sets(values).p_value() == pytest.approx(stats.wilcoxon(values).pvalue)
    student = stats.ttest_1samp(values, 0)
    assert estimates.of_splits(values, 0).interval() == pytest.approx(student.confidence_interval())
    assert estimates.of_repeats(values).p_value() >= student.pvalue
    wilson = stats.binomtest(7, 50).proportion_ci(method="wilsoncc")
    one = estimates.of_mistakes([1] * 7 + [0] * 43, range(50), is_paired=False)
    assert one.interval() == pytest.approx(tuple(wilson))
    mcnemar = stats.chi2.sf((15 - 5 - 1) ** 2 / 20, 1)
    pair = estimates.of_mistakes([1] * 15 + [-1] * 5 + [0] * 80, range(100), is_paired=True)
    assert pair.p_value() == pytest.approx(mcnemar)


@pytest.mark.parametrize("values", [[], [0.1, 0.2, 0.3], [0.3 - 0.2, 0.1] * 9, [np.nan, 1, 2] * 3])
def test_too_few_equal_or_missing_values_give_no_test(values):
    found = estimates.of_repeats(values)
    assert found.obstacle
    assert np.isnan([found.p_value(), *found.interval()]).all()


def test_holm_leaves_out_what_was_not_tested():
    corrected = holm([0.03, np.nan, 0.01, 0.9, 0.02])
    assert corrected == pytest.approx([0.06, np.nan, 0.04, 0.9, 0.06], nan_ok=True)
