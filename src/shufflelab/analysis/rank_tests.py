"""Tests by ranks, for values that are of different data sets and so have no common scale."""

from math import inf, sqrt

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shufflelab.analysis.estimates import (
    Estimate,
    Floats,
    error_of_mean,
    rounded,
    two_tails,
    without_spread,
)

_MAX_EXACT_RANKS = 200


def of_data_sets(values: ArrayLike) -> Estimate:
    """The typical value over data sets, by Wilcoxon's signed-rank test (Demšar, 2006).

    The value is the one that this test is about: the median of the means of all pairs of values,
    known as the Hodges-Lehmann estimate.

    >>> of_data_sets([0.01, 0.02, 0.03, 0.05, 0.08, 0.9]).p_value()
    0.03125
    """
    data = rounded(values)
    typical = float(np.median(np.add.outer(data, data)[np.triu_indices(len(data))]) / 2)

    def test(supposed: float) -> float:
        return signed_rank_test(data - supposed)

    def lean(supposed: float) -> float:
        # Where most values are equal, the typical one is theirs, whatever the others say.
        gaps = rounded(data - supposed)
        return float(_doubled_ranks(gaps) @ np.sign(gaps))

    if np.ptp(data) == 0:
        return without_spread(typical, len(data), "data set")
    return Estimate(typical, error_of_mean(data), len(data), "data set", test, lean=lean)


def signed_rank_test(differences: ArrayLike) -> float:
    """Wilcoxon's two-sided p-value, exact even with equal ranks. Zeros are ranked as by Pratt.

    Dropping the zeros first would let a value be rejected while both its neighbours are accepted.
    """
    data = rounded(differences)
    ranks = _doubled_ranks(data)
    smaller = min(ranks[data > 0].sum(), ranks[data < 0].sum())
    ranks = ranks[data != 0]
    if len(ranks) > _MAX_EXACT_RANKS:
        return two_tails((ranks.sum() - 2 * smaller) / sqrt(ranks @ ranks), inf)
    chances = np.zeros(smaller + 1)
    chances[0] = 1
    for rank in ranks:
        chances[rank:] += chances[:-rank].copy()
        chances /= 2
    return min(2 * float(chances.sum()), 1.0)


def friedman_test(ranks: ArrayLike) -> tuple[float, float]:
    """Friedman's chi-square, corrected for equal ranks, and its p-value.

    There is a row for each data set and a column for each learner. Unlike scipy's, it takes a
    table in which all are equal.

    >>> [round(value, 3) for value in friedman_test([[1, 2, 3]] * 4)]
    [8.0, 0.018]
    """
    from scipy.special import chdtrc

    centred = np.asarray(ranks, float) - np.mean(np.asarray(ranks))
    freedom, spread = centred.shape[1] - 1, float((centred**2).sum())
    statistic = freedom * float((centred.sum(axis=0) ** 2).sum()) / spread if spread else 0.0
    return statistic, float(chdtrc(freedom, statistic))


def _doubled_ranks(data: Floats) -> NDArray[np.int64]:
    """The ranks of the absolute values, doubled so that shared ranks are whole numbers too."""
    # scipy's rankdata does this too, but takes most of a second to import.
    sizes = np.abs(data)
    ordered = np.sort(sizes)
    return ordered.searchsorted(sizes, "left") + ordered.searchsorted(sizes, "right") + 1
