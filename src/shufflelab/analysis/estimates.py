"""Statistical tests on arrays, one for each way in which data are drawn.

Each gives an `Estimate`. Its interval is the set of values that its test does not reject, so an
interval and a p-value cannot disagree.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from math import copysign, inf, nan, sqrt

import numpy as np
from numpy.typing import ArrayLike, NDArray

ALPHA = 0.05
# Values are rounded, so that 0.3 - 0.2 equals 0.2 - 0.1.
DECIMALS = 12
LEAST_GAP = 10.0**-DECIMALS
MIN_REPEATS = 5

Floats = NDArray[np.float64]

_RESAMPLES = 20_000
# A bootstrap of more values is slow, and agrees with Student's t.
_MAX_RESAMPLED = 2000
_MAX_EXACT_RANKS = 200
_FURTHEST = 1e9
_BISECTIONS = 75


@dataclass(frozen=True)
class Estimate:
    """A measured value, and the test of what the true one may be.

    Attributes
    ----------
    value, standard_error : float
        The standard error is NaN where the data cannot give one.
    count : int
        The number of units, such as repeats or test strings, that the value rests on.
    unit : str
        What one of them is called.
    test : callable or None
        The two-sided p-value of a supposed true value. None if no test would be honest.
    obstacle : str
        Why there is no test.
    limits : tuple of float
        The least and the most that the true value can be.
    """

    value: float
    standard_error: float
    count: int
    unit: str
    test: Callable[[float], float] | None = None
    obstacle: str = ""
    limits: tuple[float, float] = (-inf, inf)

    def p_value(self, supposed: float = 0.0) -> float:
        """How likely so large a gap from the `supposed` true value is. NaN if there is no test."""
        return min(self.test(supposed), 1.0) if self.test else nan

    def interval(self, alpha: float = ALPHA) -> tuple[float, float]:
        """The least and the most supposed value whose p-value is at least `alpha`.

        A rank test can reject 0 and accept every value beyond it, as where two learners are equal
        on one data set. That end is then `LEAST_GAP` away from 0.
        """
        if not self.test:
            return nan, nan
        low, high = (float(self._end(alpha, limit)) for limit in self.limits)
        return low, high

    def _end(self, alpha: float, limit: float) -> float:
        scale = self.standard_error if self.standard_error > 0 else 1 / self.count
        inside = self.value
        furthest = inside + np.clip(limit - inside, -_FURTHEST * scale, _FURTHEST * scale)
        if self.p_value(furthest) >= alpha:
            return limit
        outside = furthest
        for _ in range(_BISECTIONS):
            middle = (inside + outside) / 2
            if self.p_value(middle) >= alpha:
                inside = middle
            else:
                outside = middle
        if abs(end := round(inside, DECIMALS)) > LEAST_GAP:
            return end
        return 0.0 if self.p_value(0) >= alpha else copysign(LEAST_GAP, self.value)


def of_repeats(values: ArrayLike) -> Estimate:
    """The mean of independent values, which may be skewed.

    A value is rejected only if both Student's t and the bootstrap-t reject it. Student's t alone
    misses far too often on the side of a long tail, which test errors have.

    >>> estimate = of_repeats([0.1, 0.3, 0.2, 0.25, 0.15, 0.2])
    >>> [round(end, 2) for end in estimate.interval()], estimate.p_value() < 0.05
    ([0.12, 0.28], True)
    """
    data = _rounded(values)
    if (missing := int(np.isnan(data).sum())) or not len(data):
        obstacle = f"{missing} of {len(data)} values are missing" if missing else "there are none"
        return Estimate(nan, nan, len(data), "repeat", obstacle=obstacle)
    size, mean, error = len(data), float(data.mean()), _standard_error(data)
    if size < MIN_REPEATS:
        obstacle = f"an interval needs {MIN_REPEATS} repeats, and there are only {size}"
        return Estimate(mean, error, size, "repeat", obstacle=obstacle)
    if not error:
        return _without_spread(mean, size, "repeat")
    resampled = cache(lambda: _resampled_t(data - mean))

    def test(supposed: float) -> float:
        t = (mean - supposed) / error
        student = _two_tails(t, size - 1)
        if size > _MAX_RESAMPLED:
            return student
        below = int(np.searchsorted(resampled(), t, "left" if t > 0 else "right"))
        return max(student, 2 * (_RESAMPLES - below if t > 0 else below) / _RESAMPLES)

    return Estimate(mean, error, size, "repeat", test)


def of_splits(values: ArrayLike, test_per_training: float) -> Estimate:
    """The mean over splits of one set of strings, by the corrected t of Nadeau and Bengio (2003).

    The splits share strings, so the variance of a mean of J of them is not s²/J, but about
    s²(1/J + r), where r is the number of test strings per training string.
    """
    data = _rounded(values)
    size, mean = len(data), float(data.mean())
    if size < 2:
        return Estimate(mean, nan, size, "split", obstacle="an interval needs 2 splits")
    error = _standard_error(data) * sqrt(1 + size * test_per_training)
    return _by_student(mean, error, size, "split", size - 1)


def of_mistakes(
    per_string: ArrayLike, groups: ArrayLike, is_paired: bool, seed_variance: float = 0.0
) -> Estimate:
    """An error on fixed test strings, or the difference of two learners' errors on them.

    `per_string` is 1 for a mistake and 0 otherwise, or one learner's such value minus the other's,
    averaged over the repeats. The test of a difference is Tango's (1998) score test, which at 0 is
    McNemar's. That of one error is Wilson's. Both are corrected for continuity.

    Strings of one group may err together, and a learner's seed adds `seed_variance`. The counts
    are divided by the factor by which these raise the variance (Rao and Scott, 1992).

    >>> estimate = of_mistakes([1] * 15 + [-1] * 5 + [0] * 80, range(100), is_paired=True)
    >>> estimate.value, round(estimate.p_value(), 4)
    (0.1, 0.0442)
    """
    data, members = _rounded(per_string), np.unique(np.asarray(groups), return_inverse=True)[1]
    size, count, mean = len(data), int(members.max()) + 1, float(data.mean())
    unit, freedom = ("group", count - 1) if count < size else ("test string", inf)
    if count < 2:
        return Estimate(mean, nan, count, unit, obstacle=f"an interval needs 2 {unit}s")
    more, fewer = float(data.clip(min=0).mean()), float(-data.clip(max=0).mean())
    sums = np.bincount(members, data - mean)
    variance = float(sums @ sums) / size**2 * (1 + 1 / freedom) + seed_variance
    if_independent = (more + fewer - mean**2) / size
    effective = size / max(1, variance / if_independent) if if_independent > 0 else count

    def test(supposed: float) -> float:
        if is_paired:
            # The share of `fewer` that fits the data best if the difference is as supposed.
            slope = supposed * (2 - more + fewer) - more - fewer
            root = sqrt(max(slope**2 + 8 * fewer * supposed * (1 - supposed), 0))
            spread, step = (root - slope) / 2 + supposed * (1 - supposed), 1.0
        else:
            spread, step = supposed * (1 - supposed), 0.5
        if (gap := abs(mean - supposed) - step / effective) <= 0:
            return 1.0
        return _two_tails(gap / sqrt(spread / effective), freedom) if spread > 0 else 0.0

    limits = (-1.0 if is_paired else 0.0, 1.0)
    return Estimate(mean, sqrt(variance), count, unit, test, limits=limits)


def of_resamples(
    value: float, resampled: ArrayLike, count: int, unit: str, seed_variance: float = 0.0
) -> Estimate:
    """A score on fixed test strings, with the standard error of a bootstrap of `count` units.

    For a difference, both learners must have been scored on the same resamples. A resample on
    which the score is undefined, as for want of a class, is left out.
    """
    data = _rounded(resampled)
    defined = data[np.isfinite(data)]
    if count < 2 or len(defined) < 0.9 * len(data):
        obstacle = f"there are too few {unit}s of some class for an interval"
        return Estimate(value, nan, count, unit, obstacle=obstacle)
    error = sqrt(defined.var(ddof=1) * count / (count - 1) + seed_variance)
    return _by_student(value, round(error, DECIMALS), count, unit, min(count, len(defined)) - 1)


def of_data_sets(values: ArrayLike) -> Estimate:
    """The typical value over data sets, by Wilcoxon's signed-rank test (Demšar, 2006).

    The value is the one that this test is about: the median of the means of all pairs of values,
    known as the Hodges-Lehmann estimate.

    >>> of_data_sets([0.01, 0.02, 0.03, 0.05, 0.08, 0.9]).p_value()
    0.03125
    """
    data = _rounded(values)
    typical = float(np.median(np.add.outer(data, data)[np.triu_indices(len(data))]) / 2)

    def test(supposed: float) -> float:
        return signed_rank_test(data - supposed)

    if np.ptp(data) == 0:
        return _without_spread(typical, len(data), "data set")
    return Estimate(typical, _standard_error(data), len(data), "data set", test)


def signed_rank_test(differences: ArrayLike) -> float:
    """Wilcoxon's two-sided p-value, exact even with equal ranks. Zeros are ranked as by Pratt.

    Dropping the zeros first would let a value be rejected while both its neighbours are accepted.
    """
    from scipy import stats

    data = _rounded(differences)
    ranks = (2 * stats.rankdata(np.abs(data))).astype(int)
    smaller = min(ranks[data > 0].sum(), ranks[data < 0].sum())
    ranks = ranks[data != 0]
    if len(ranks) > _MAX_EXACT_RANKS:
        return _two_tails((ranks.sum() - 2 * smaller) / sqrt(ranks @ ranks), inf)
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


def holm(p_values: ArrayLike) -> Floats:
    """Correct p-values for their number by Holm's method. A NaN stays, and counts as no test.

    >>> holm([0.01, 0.04, 0.03]).tolist()
    [0.03, 0.06, 0.06]
    """
    corrected = np.array(p_values, float)
    order = np.argsort(corrected)[: np.count_nonzero(~np.isnan(corrected))]
    scaled = corrected[order] * np.arange(len(order), 0, -1)
    corrected[order] = np.minimum(np.maximum.accumulate(scaled), 1)
    return corrected


def _by_student(value: float, error: float, count: int, unit: str, freedom: int) -> Estimate:
    if not error:
        return _without_spread(value, count, unit)
    return Estimate(value, error, count, unit, lambda at: _two_tails((value - at) / error, freedom))


def _without_spread(value: float, count: int, unit: str) -> Estimate:
    obstacle = f"all {count:,} {unit}s agree, which gives no interval"
    return Estimate(value, 0.0, count, unit, obstacle=obstacle)


def _rounded(values: ArrayLike) -> Floats:
    return np.asarray(values, float).round(DECIMALS)


def _standard_error(data: Floats) -> float:
    if len(data) < 2:
        return nan
    return float(data.std(ddof=1)) / sqrt(len(data)) if np.ptp(data) else 0.0


def _two_tails(t: float, freedom: float) -> float:
    from scipy.special import stdtr

    return 2 * float(stdtr(freedom, -abs(t)))


def _resampled_t(centred: Floats) -> Floats:
    """Student's statistic on each resample, sorted. It is infinite where all values are equal."""
    size, rng, parts = len(centred), np.random.default_rng(0), []
    # Sorted, so that the order of the runs plays no part.
    centred = np.sort(centred)
    for _ in range(10):
        drawn = centred[rng.integers(size, size=(_RESAMPLES // 10, size))]
        with np.errstate(divide="ignore", invalid="ignore"):
            parts.append(drawn.mean(axis=1) / drawn.std(axis=1, ddof=1) * sqrt(size))
    return np.sort(np.nan_to_num(np.concatenate(parts), nan=0, posinf=inf, neginf=-inf))
