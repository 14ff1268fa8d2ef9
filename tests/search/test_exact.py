"""`exact=True` against exhaustive enumeration."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shufflelab import SearchLearner


def least_error(strings, labels, weight=1):
    """The minimum over every subsequence of every string, and over a pattern that none holds."""
    inside = [{c for k in range(len(x) + 1) for c in combinations(x, k)} for x in strings]
    weights = np.where(labels, weight, 1)
    errors = (
        weights[np.array([pattern in held for held in inside]) != labels].sum()
        for pattern in set().union(*inside, [None])
    )
    return min(errors) / weights.sum()


@settings(max_examples=200)
@given(
    st.lists(st.tuples(st.text("abc", max_size=7), st.booleans()), min_size=1, max_size=25),
    st.sampled_from([1, 3, 0.25]),
)
def test_it_proves_the_minimum(rows, weight):
    strings, labels = map(list, zip(*rows, strict=True))
    weights = {True: weight} if any(labels) else None
    model = SearchLearner(positive_label=1, exact=True, class_weight=weights).fit(strings, labels)
    wrong = model.predict(strings) != labels
    expected = pytest.approx(least_error(strings, labels, weight))
    assert model.optimal_
    assert np.average(wrong, weights=np.where(labels, weight, 1)) == expected
    assert model.training_error_ == expected
    assert model.lower_bound_ == expected


def test_out_of_budget_it_says_so_and_its_bounds_hold():
    rng = np.random.default_rng(0)
    strings = list(map("".join, rng.choice(list("abc"), (150, 9))))
    labels = rng.random(150) < 0.5
    least = least_error(strings, labels)
    fits = [
        SearchLearner(positive_label=1, exact=True, effort=e).fit(strings, labels)
        for e in (1e-6, 1e-5, 1)
    ]
    assert [fit.optimal_ for fit in fits] == [False, False, True]
    assert fits[0].lower_bound_ < fits[1].lower_bound_ < least <= fits[1].training_error_
    assert fits[2].training_error_ == pytest.approx(least)


def test_without_exact_only_a_consistent_pattern_is_called_optimal():
    assert SearchLearner().fit(["ab", "ba"], [1, 0]).optimal_
    assert not SearchLearner(positive_label=1).fit(["ab", "ba", "ab"], [1, 0, 0]).optimal_
