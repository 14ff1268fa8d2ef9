"""Statistical tests on arrays, one for each way in which data are drawn.

Each gives an `Estimate`. Its interval is the set of values that its test does not reject, so an
interval and a p-value cannot disagree.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from math import inf, nan, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shufflelab.analysis.grouped import GroupedValues

ALPHA = 0.05
# Values are rounded, so that 0.3 - 0.2 equals 0.2 - 0.1.
DECIMALS = 12
LEAST_GAP = 10.0**-DECIMALS
MIN_REPEATS = 5
MIN_GROUPS = 3
# Past this many splits, the corrected t grows surer than a learner that is unstable allows.
MOST_SPLITS = 20

Floats = NDArray[np.float64]

_RESAMPLES = 20_000
# A bootstrap of more values is slow, and agrees with Student's t.
_MAX_RESAMPLED = 2000
_FURTHEST = 1e9
_BISECTIONS = 75
# An interval that runs to a limit this many standard errors away has not found an end.
_OPEN_END = 10
# An interval that holds this share of all possible values says nothing.
_NEARLY_ALL = 0.99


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
    lean : callable or None
        Positive if the test points above a supposed value. None if `value` tells that.
    repeats, least_repeats, most_repeats : number
        Those that were run, if not `count`; that a test needs, if it lacks them; and that can help.
    lasting_error : float
        The standard error that would be left after any number of repeats.
    is_blind : callable or None
        Whether only equal values keep the test from rejecting a supposed value: it would accept
        any other on that side too, so its p-value says nothing of the gap.
    """

    value: float
    standard_error: float
    count: int
    unit: str
    test: Callable[[float], float] | None = None
    obstacle: str = ""
    limits: tuple[float, float] = (-inf, inf)
    lean: Callable[[float], float] | None = None
    repeats: int = 0
    least_repeats: int = 0
    most_repeats: float = inf
    lasting_error: float = 0.0
    is_blind: Callable[[float], bool] | None = None

    def is_above(self, supposed: float) -> bool:
        """Whether the test points to a true value above the supposed one."""
        return self.lean(supposed) > 0 if self.lean else self.value > supposed

    def p_value(self, supposed: float = 0.0) -> float:
        """How likely so large a gap from the `supposed` true value is. NaN if there is no test."""
        return min(self.test(supposed), 1.0) if self.test else nan

    def is_blind_to(self, supposed: float = 0.0) -> bool:
        """Whether the p-value is large only because most values are equal. It is not shown."""
        return bool(self.test and self.is_blind and self.is_blind(supposed))

    def interval(self, alpha: float = ALPHA) -> tuple[float, float]:
        """The least and the most supposed value whose p-value is at least `alpha`.

        A rank test can reject 0 and accept every value beyond it, as where two learners are equal
        on one data set. That end is then `LEAST_GAP` away from 0.
        """
        if not self.test:
            return nan, nan
        low, high = (float(self._end(alpha, limit)) for limit in self.limits)
        return low, high

    def shown_interval(self, alpha: float = ALPHA) -> tuple[float, float]:
        """The interval as it is printed, with NaN for an end that says nothing.

        Such an end is a limit of the measure that the test was too weak to move away from.
        """
        low, high = self.interval(alpha)
        is_empty = high - low < 3 * LEAST_GAP and self.p_value(self.value) < alpha
        span = self.limits[1] - self.limits[0]
        is_nearly_all = span < inf and high - low >= _NEARLY_ALL * span
        if is_empty or is_nearly_all or (low, high) == self.limits:
            return nan, nan
        far = _OPEN_END * self.standard_error if self.standard_error > 0 else inf
        is_open = [end in self.limits and abs(end - self.value) >= far for end in (low, high)]
        return nan if is_open[0] else low, nan if is_open[1] else high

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
        if self.p_value(0) >= alpha:
            return 0.0
        return LEAST_GAP if self.is_above(0) else -LEAST_GAP


class Seeds(NamedTuple):
    """The variance that the learner's seed adds to a mean of this many repeats."""

    variance: float = 0.0
    repeats: int = 1

    def joint_freedom(self, variance: float, freedom: float) -> float:
        """Satterthwaite's degrees of freedom for the sum of this variance and another."""
        if not self.variance:
            return freedom
        parts = variance**2 / freedom + self.variance**2 / (self.repeats - 1)
        return (variance + self.variance) ** 2 / parts


NO_SEEDS = Seeds()


def of_repeats(values: ArrayLike, overlap: float = 0.0) -> Estimate:
    """The mean of independent values, which may be skewed.

    A value is rejected only if both Student's t and the bootstrap-t reject it. Student's t alone
    misses far too often on the side of a long tail, which test errors have.

    Where all repeats draw their test strings from one text, `overlap` is the number that each takes
    over the number that it leaves. It widens the error as in `of_splits`.

    >>> estimate = of_repeats([0.1, 0.3, 0.2, 0.25, 0.15, 0.2])
    >>> [round(end, 2) for end in estimate.interval()], estimate.p_value() < 0.05
    ([0.12, 0.28], True)
    """
    data = rounded(values)
    if (missing := int(np.isnan(data).sum())) or not len(data):
        obstacle = f"{missing} of {len(data)} values are missing" if missing else "there are none"
        return Estimate(nan, nan, len(data), "repeat", obstacle=obstacle)
    size, mean, error = len(data), float(data.mean()), error_of_mean(data)
    lasting = error * sqrt(size * overlap)
    error = sqrt(error**2 + lasting**2)
    if size < MIN_REPEATS:
        obstacle = f"an interval needs {MIN_REPEATS} repeats, and there are only {size}"
        return Estimate(mean, error, size, "repeat", obstacle=obstacle, least_repeats=MIN_REPEATS)
    if not error:
        return without_spread(mean, size, "repeat")
    resampled = cache(lambda: _resampled_t(data - mean))

    def test(supposed: float) -> float:
        t = (mean - supposed) / error
        student = two_tails(t, size - 1)
        if size > _MAX_RESAMPLED:
            return student
        below = int(np.searchsorted(resampled(), t, "left" if t > 0 else "right"))
        return max(student, 2 * (_RESAMPLES - below if t > 0 else below) / _RESAMPLES)

    def is_blind(supposed: float) -> bool:
        t = (mean - supposed) / error
        if size > _MAX_RESAMPLED or two_tails(t, size - 1) >= ALPHA:
            return False
        without_spread = np.sign(t) * resampled() > _FURTHEST
        return 2 * float(without_spread.mean()) >= ALPHA

    return Estimate(mean, error, size, "repeat", test, lasting_error=lasting, is_blind=is_blind)


def of_splits(
    values: ArrayLike,
    test_per_training: float,
    splits: Sequence[int] | None = None,
    freedom: float = inf,
) -> Estimate:
    """The mean over splits of one set of strings, by the corrected t of Nadeau and Bengio (2003).

    The splits share strings, so the variance of a mean of J of them is not s²/J, but about
    s²(1/J + r), where r is the number of test strings per training string. Values with the same
    number in `splits` are of one split, and count once. `freedom` is the most that groups allow.
    """
    data = rounded(values)
    numbers = np.arange(len(data)) if splits is None else np.asarray(splits)
    copies, mean = np.bincount(numbers), float(data.mean())
    count = len(copies)
    if len(data) < 2:
        obstacle = "an interval needs 2 splits"
        return Estimate(mean, nan, 1, "split", obstacle=obstacle, least_repeats=MIN_REPEATS)
    if count < 2:
        obstacle = "all repeats test on the same strings, and an interval needs more groups"
        return Estimate(mean, nan, 1, "split", obstacle=obstacle)
    spread = error_of_mean(rounded(np.bincount(numbers, data) / copies)) * sqrt(count)
    effective = min(len(data) ** 2 / float(copies @ copies), MOST_SPLITS)
    error = spread * sqrt(1 / effective + test_per_training)
    found = _by_student(mean, error, count, "split", min(count - 1, MOST_SPLITS - 1, freedom))
    return replace(
        found,
        repeats=len(data),
        most_repeats=MOST_SPLITS if count == len(data) else count,
        lasting_error=spread * sqrt(test_per_training),
    )


def of_mistakes(
    per_string: ArrayLike,
    groups: ArrayLike,
    is_paired: bool,
    seeds: Seeds = NO_SEEDS,
    weights: ArrayLike | None = None,
) -> Estimate:
    """An error on fixed test strings, or the difference of two learners' errors on them.

    `per_string` is 1 for a mistake and 0 otherwise, or one learner's such value minus the other's,
    averaged over the repeats. The test of a difference is Tango's (1998) score test, which at 0 is
    McNemar's. That of one error is Wilson's. Both are corrected for continuity.

    Strings of one group may err together, and a learner's `seeds` add variance. The counts
    are divided by the factor by which these raise the variance (Rao and Scott, 1992).

    >>> estimate = of_mistakes([1] * 15 + [-1] * 5 + [0] * 80, range(100), is_paired=True)
    >>> estimate.value, round(estimate.p_value(), 4)
    (0.1, 0.0442)
    """
    strings = GroupedValues.of(rounded(per_string), groups, weights)
    mean = round(strings.mean, DECIMALS)
    if obstacle := lack_of_groups(strings):
        return Estimate(mean, nan, strings.count, strings.unit, obstacle=obstacle)
    more = float(strings.weights @ strings.values.clip(min=0))
    fewer = float(strings.weights @ -strings.values.clip(max=0))
    variance = strings.variance + seeds.variance
    freedom = seeds.joint_freedom(strings.variance, strings.freedom)
    if_independent = round(more + fewer - mean**2, DECIMALS) / strings.size
    effective = strings.effective_groups
    if if_independent > 0:
        effective = strings.size / max(1, variance / if_independent)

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
        return two_tails(gap / sqrt(spread / effective), freedom) if spread > 0 else 0.0

    return Estimate(
        mean,
        round(sqrt(variance), DECIMALS),
        strings.count,
        strings.unit,
        test,
        limits=(-1.0 if is_paired else 0.0, 1.0),
        repeats=seeds.repeats,
        lasting_error=sqrt(strings.variance),
    )


def lack_of_groups(strings: GroupedValues) -> str:
    """Why these test strings can bear no test. Empty if they can."""
    if strings.count >= MIN_GROUPS:
        return ""
    return f"an interval needs at least {MIN_GROUPS} {strings.unit}s and not {strings.count}"


def of_resamples(
    value: float,
    resampled: ArrayLike,
    count: int,
    unit: str,
    seeds: Seeds = NO_SEEDS,
    freedom: float = inf,
) -> Estimate:
    """A score on fixed test strings, with the standard error of a bootstrap of `count` units.

    For a difference, both learners must have been scored on the same resamples. A resample on
    which the score is undefined, as for want of a class, is left out. `freedom` is the most that
    groups allow.
    """
    data = rounded(resampled)
    defined = data[np.isfinite(data)]
    if count < 2 or len(defined) < 0.9 * len(data):
        obstacle = f"there are too few {unit}s of some class for an interval"
        return Estimate(value, nan, count, unit, obstacle=obstacle)
    variance = float(defined.var(ddof=1)) * (1 + 1 / min(count - 1, freedom))
    freedom = min(count - 1, len(defined) - 1, freedom)
    error = round(sqrt(variance + seeds.variance), DECIMALS)
    found = _by_student(value, error, count, unit, seeds.joint_freedom(variance, freedom))
    return replace(found, repeats=seeds.repeats, lasting_error=sqrt(variance))


def by_both(first: Estimate, second: Estimate) -> Estimate:
    """The first estimate, where a value is rejected only if the second's test rejects it too."""

    def test(supposed: float) -> float:
        return max(first.p_value(supposed), second.p_value(supposed))

    return replace(
        first,
        test=test,
        standard_error=max(first.standard_error, second.standard_error),
        lasting_error=max(first.lasting_error, second.lasting_error),
        limits=second.limits,
    )


def with_step(found: Estimate, step: float, is_paired: bool) -> Estimate:
    """The estimate of a score that one more mistake can move by `step`.

    A count's variance grows with its mean. So, as in Wilson's interval, a supposed value is judged
    by the variance that it would bring, and a class with no mistake still leaves some doubt.
    A difference of two scores brings more variance only where it is supposed to be larger.
    """

    def test(supposed: float) -> float:
        if not (gap := abs(found.value - supposed)):
            return 1.0
        unobserved = gap
        if is_paired and found.test:
            unobserved = max(abs(supposed) - abs(found.value), 0)
        p_value = two_tails(gap / sqrt(found.standard_error**2 + step * unobserved), inf)
        return max(p_value, found.p_value(supposed)) if found.test else p_value

    return replace(found, test=test, obstacle="")


def _by_student(value: float, error: float, count: int, unit: str, freedom: float) -> Estimate:
    if not error:
        return without_spread(value, count, unit)
    return Estimate(value, error, count, unit, lambda at: two_tails((value - at) / error, freedom))


def without_spread(value: float, count: int, unit: str) -> Estimate:
    obstacle = f"all {count:,} {unit}s agree, which gives no interval"
    if unit in ("repeat", "data set"):
        obstacle += "; a claim of a share needs none"
    return Estimate(value, 0.0, count, unit, obstacle=obstacle)


def rounded(values: ArrayLike) -> Floats:
    return np.asarray(values, float).round(DECIMALS)


def error_of_mean(data: Floats) -> float:
    if len(data) < 2:
        return nan
    return float(data.std(ddof=1)) / sqrt(len(data)) if np.ptp(data) else 0.0


def two_tails(t: float, freedom: float) -> float:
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
