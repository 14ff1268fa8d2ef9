"""What would decide a claim that is undecided, if the effect is as it was measured."""

from math import ceil, inf, isnan, log, sqrt
from typing import NamedTuple

from shufflelab.analysis.estimates import LEAST_GAP, MIN_REPEATS, Estimate

POWER = 0.8
"""The chance that the study, made as large as advised, decides the claim."""

# The advice is rough, so it is given in round numbers.
_ROUND_NUMBERS = [
    *range(2, 10),
    *(step * 10**power for power in range(5) for step in (10, 12, 15, 20, 25, 30, 40, 50, 60, 80)),
]
# For each unit, what there must be more of where repeats cannot help.
_DATA = {
    "repeat": "test text",
    "split": "strings or groups",
    "test string": "test strings",
    "group": "groups of test strings",
}
_OF_A_REPEAT = ("repeat", "split")


class Advice(NamedTuple):
    words: str = ""
    repeats: int | None = None
    """How many repeats in all, if those can do it."""


_AT_THE_BOUND = Advice("it is too near the bound for more data to decide it; claim another bound")


def to_settle(estimate: Estimate, bound: float, alpha: float) -> Advice:
    """For the claim that a true value is on one side of the bound."""
    gap = abs(estimate.value - bound)
    if not estimate.test:
        return _without_test(estimate, gap, alpha)
    p_value = estimate.p_value(bound)
    if estimate.unit == "data set":
        return _of_data_sets(estimate.count, p_value, alpha)
    if gap < LEAST_GAP:
        return _AT_THE_BOUND
    if estimate.unit == "reading":
        needed = _scaled(estimate.count, p_value, alpha)
        return Advice(f"about {needed:,} readings would decide it") if needed else _AT_THE_BOUND
    if repeats := _repeats(estimate, gap, p_value, alpha):
        return _by_repeats(repeats)
    if estimate.unit == "repeat" and not estimate.lasting_error:
        return _AT_THE_BOUND
    if estimate.unit == "split" and estimate.most_repeats < MIN_REPEATS:
        return Advice("more repeats only make the same splits again; it takes more folds or groups")
    errors = gap / estimate.standard_error if estimate.standard_error else inf
    if estimate.unit != "repeat" and p_value < 1:
        # With few groups or a rare class, the test is more cautious than its standard error.
        errors = min(errors, -_quantile(p_value / 2))
    if not (times := _rounded_up((_needed_errors(alpha, inf) / errors) ** 2)):
        return _AT_THE_BOUND
    more = f"about {times:,} times the {_DATA[estimate.unit]}"
    return Advice(f"more repeats are unlikely to decide it, but {more} would")


def to_settle_test(p_value: float, repeats: int, alpha: float) -> Advice:
    """For a test on independent repeats of which only the p-value is at hand."""
    needed = _scaled(repeats, p_value, alpha)
    return _by_repeats(needed) if needed else Advice()


def to_settle_share(met: int, tried: int, share: float, repeats: int, alpha: float) -> Advice:
    """For the claim of a share. `repeats` gave the `tried` targets; it is 0 for data sets."""
    seen = met / tried
    if seen in (0, 1):
        # With no exception, the exact interval clears the bound once their chance is this small.
        needed = log(alpha / 2) / log(share if seen else 1 - share)
    elif abs(seen - share) < LEAST_GAP:
        return _AT_THE_BOUND
    else:
        margin = _quantile(1 - alpha / 2) * sqrt(share * (1 - share))
        margin += _quantile(POWER) * sqrt(seen * (1 - seen))
        # The second term is what an exact interval takes beyond a normal one.
        needed = (margin / (seen - share)) ** 2 + 1 / abs(seen - share)
    if not repeats:
        return _by_data_sets(f"about {max(ceil(needed), tried + 1):,}")
    exact = max(ceil(needed * repeats / tried), repeats + 1)
    return _by_repeats(exact if seen in (0, 1) else _rounded_up(exact) or exact)


def _without_test(estimate: Estimate, gap: float, alpha: float) -> Advice:
    if not estimate.least_repeats:
        return Advice()
    has_spread = estimate.standard_error > 0 and gap >= LEAST_GAP
    repeats = _repeats(estimate, gap, None, alpha) if has_spread else None
    if repeats and repeats >= estimate.least_repeats:
        return _by_repeats(repeats)
    return Advice(f"run at least {estimate.least_repeats} repeats", estimate.least_repeats)


def _repeats(estimate: Estimate, gap: float, p_value: float | None, alpha: float) -> int | None:
    """The fewest that are enough. None if repeats cannot make the error small enough."""
    done, lasting = estimate.repeats or estimate.count, estimate.lasting_error**2
    shrinking = max(estimate.standard_error**2 - lasting, 0)
    least: float = done + 1
    if p_value is not None and p_value < 1 and (lasting or estimate.unit != "repeat"):
        # Where the test is more cautious than its standard error says, the strings are too few.
        implied_error = gap / -_quantile(p_value / 2, estimate.count - 1)
        lasting = max(lasting, implied_error**2 - shrinking)
    elif p_value is not None and p_value < 1:
        # Where few values differ from the rest, the p-value falls only geometrically.
        least = max(least, done * log(alpha / 2) / log(p_value / 2))
    for repeats in _ROUND_NUMBERS:
        if least <= repeats <= estimate.most_repeats:
            error = sqrt(lasting + shrinking * done / repeats)
            # Further repeats bring no new test strings or groups.
            units = estimate.count * (repeats / done if estimate.unit in _OF_A_REPEAT else 1)
            if 0 < _needed_errors(alpha, units - 1) * error <= gap:
                return repeats
    return None


def _of_data_sets(count: int, p_value: float, alpha: float) -> Advice:
    # A win on every data set gives the least p-value that there is.
    least = int(log(2 / alpha, 2)) + 1
    if count < least:
        return _by_data_sets(f"at least {least}")
    needed = _scaled(count, p_value, alpha)
    return _by_data_sets(f"about {needed:,}") if needed else _AT_THE_BOUND


def _scaled(count: int, p_value: float, alpha: float) -> int | None:
    """How many units it takes, if this many gave this p-value."""
    if isnan(p_value) or p_value >= 1:
        return None
    factor = (_needed_errors(alpha, inf) / _quantile(p_value / 2)) ** 2
    return _rounded_up(max(count * factor, count + 1))


def _by_repeats(repeats: int) -> Advice:
    return Advice(f"about {repeats:,} repeats would decide it", repeats)


def _by_data_sets(how_many: str) -> Advice:
    return Advice(f"more repeats cannot decide it; it takes {how_many} data sets")


def _needed_errors(alpha: float, freedom: float) -> float:
    """How many standard errors from the bound a true value must be, to be told from it."""
    return _quantile(1 - alpha / 2, freedom) + _quantile(POWER, freedom)


def _rounded_up(count: float) -> int | None:
    return next((number for number in _ROUND_NUMBERS if number >= count), None)


def _quantile(share: float, freedom: float = inf) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(freedom, share))
