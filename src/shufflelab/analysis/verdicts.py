"""Claims, and the rules that turn measurements into verdicts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import stats

from shufflelab.common.numbers import number

Verdict = Literal["holds", "fails", "undecided"]
FAMILY_ALPHA = 0.05
# A bootstrap of fewer values has too few distinct resamples to reach a small alpha.
_MIN_VALUES = 8


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    measurement: str


Judge = Callable[[float], Finding]
"""A finding that depends on the alpha left to it after the correction for many comparisons."""


@dataclass(frozen=True)
class Claim:
    statement: str
    source: str
    """Where it is made, as in `Chen, section 5`; `ours` for this project's own claims."""
    study: str
    evidence: Finding | Judge


def decide(claims: Sequence[Claim]) -> list[Finding]:
    """Each claim's finding. The statistical ones share FAMILY_ALPHA equally (Bonferroni)."""
    alpha = FAMILY_ALPHA / max(1, sum(callable(claim.evidence) for claim in claims))
    return [c.evidence(alpha) if callable(c.evidence) else c.evidence for c in claims]


def mean_interval(values: NDArray[np.float64], alpha: float) -> tuple[float, float]:
    """The expanded percentile bootstrap interval for the mean.

    Plain percentiles are too narrow on small samples; the expansion (Hesterberg) moves them out
    to where Student's t would be.
    """
    size, rng = len(values), np.random.default_rng(0)
    tail = stats.norm.cdf(np.sqrt(size / (size - 1)) * stats.t.ppf(alpha / 2, size - 1))
    rounds = min(ceil(20 / tail / 2000), 100)
    means = [values[rng.integers(size, size=(2000, size))].mean(axis=1) for _ in range(rounds)]
    low, high = np.quantile(np.concatenate(means), [tail, 1 - tail])
    return float(low), float(high)


def mean_within(
    values: ArrayLike,
    what: str,
    *,
    above: float | None = None,
    at_most: float | None = None,
    shown: Callable[[float], float] = float,
) -> Judge:
    """The claim that the mean of independent values is above, or at most, a bound.

    For a comparison, pass the differences of paired runs. A NaN stands for a missing run, and
    leaves the claim undecided. `shown` maps the mean to its printed scale.
    """
    data = np.asarray(values, float)

    def judge(alpha: float) -> Finding:
        if missing := int(np.isnan(data).sum()):
            return Finding("undecided", f"{missing} of {len(data)} values are missing")
        if len(data) < _MIN_VALUES:
            return Finding("undecided", f"only {len(data)} values")
        low, high = mean_interval(data, alpha)
        if above is not None:
            holds, fails = low > above, high < above
        else:
            assert at_most is not None
            holds, fails = high <= at_most, low > at_most
        mean, first, last = (number(shown(value)) for value in (data.mean(), low, high))
        verdict: Verdict = "holds" if holds else "fails" if fails else "undecided"
        return Finding(verdict, f"{what}: {mean} [{first}, {last}], from {len(data)} values")

    return judge


def rate_interval(count: int, tried: int) -> str:
    """Clopper-Pearson's 95% interval, as text."""
    low, high = stats.binomtest(count, tried).proportion_ci()
    return f"rate [{number(low)}, {number(high)}]"


def without_exception(failures: int, tried: int, what: str, missing: int = 0) -> Finding:
    """A universal claim: one counterexample refutes it."""
    if not tried:
        return Finding("undecided", f"no {what} were tried")
    measurement = f"{failures} of {tried} {what} fail, {rate_interval(failures, tried)}"
    if missing:
        measurement += f"; {missing} more are missing"
    return Finding("fails" if failures else "undecided" if missing else "holds", measurement)
