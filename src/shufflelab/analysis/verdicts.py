"""Claims, and the rules that turn measurements into verdicts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shufflelab.analysis.claim_entries import Group
from shufflelab.common.numbers import number

Verdict = Literal["holds", "fails", "undecided", "not tested"]
VERDICTS: tuple[Verdict, ...] = ("holds", "fails", "undecided", "not tested")
GROUPS: dict[Group, str] = {
    "paper": "as the papers state it",
    "corrected": "with our corrections or baselines",
    "ours": "ours",
}
FAMILY_ALPHA = 0.05
# A bootstrap of fewer values has too few distinct resamples to reach a small alpha.
MIN_VALUES = 8
# A bootstrap of more values is slow, and agrees with Student's t.
_MAX_RESAMPLED = 2000


@dataclass(frozen=True)
class Finding:
    """A verdict, and the measurement behind it in words."""

    verdict: Verdict
    measurement: str


Judge = Callable[[float], Finding]
"""A finding that depends on the alpha left to it after the correction for many comparisons."""


@dataclass(frozen=True)
class Claim:
    """A statement, and the evidence that a study has on it."""

    statement: str
    source: str
    """Where it is made, as in `Chen, section 5`; `ours` for this project's own claims."""
    study: str
    evidence: Finding | Judge
    group: Group = "ours"
    see: str = "summary"
    """The figure or table behind it, as in `figures/main`."""


def decide(claims: Sequence[Claim]) -> list[Finding]:
    """Each claim's finding. The statistical ones share FAMILY_ALPHA equally (Bonferroni)."""
    alpha = FAMILY_ALPHA / max(1, sum(callable(claim.evidence) for claim in claims))
    return [c.evidence(alpha) if callable(c.evidence) else c.evidence for c in claims]


def mean_interval(values: NDArray[np.float64], alpha: float) -> tuple[float, float]:
    """The expanded percentile bootstrap interval for the mean.

    Plain percentiles are too narrow on small samples; the expansion (Hesterberg) moves them out
    to where Student's t would be.
    """
    from scipy import stats

    size, rng = len(values), np.random.default_rng(0)
    quantile = stats.t.ppf(alpha / 2, size - 1)
    if size > _MAX_RESAMPLED:
        reach = -quantile * stats.sem(values)
        return float(values.mean() - reach), float(values.mean() + reach)
    tail = stats.norm.cdf(np.sqrt(size / (size - 1)) * quantile)
    rounds = ceil(min(20 / max(tail, 1e-9) / 2000, 100))
    means = [values[rng.integers(size, size=(2000, size))].mean(axis=1) for _ in range(rounds)]
    low, high = np.quantile(np.concatenate(means), [tail, 1 - tail])
    return float(low), float(high)


def mean_within(
    values: ArrayLike,
    what: str,
    *,
    above: float | None = None,
    at_least: float | None = None,
    at_most: float | None = None,
    shown: Callable[[float], float] = float,
    overlap: float = 0.0,
) -> Judge:
    """The claim that the mean of independent values is above, at least or at most a bound.

    For a comparison, pass the differences of paired runs. A NaN stands for a missing run, and
    leaves the claim undecided. So do values that are all equal, as they say nothing of their
    spread. `shown` maps the mean to its printed scale, and `overlap` is `pairing.overlap`.
    """
    data = np.asarray(values, float)

    def judge(alpha: float) -> Finding:
        if missing := int((~np.isfinite(data)).sum()):
            return Finding("undecided", f"{what}: {missing} of {len(data)} values are missing")
        if not len(data):
            return Finding("not tested", f"{what}: there are no values")
        mean = data.mean()
        measured = f"{what}: {number(shown(mean))}"
        if len(data) < MIN_VALUES:
            count = f"only {len(data)} of the {MIN_VALUES} values that an interval needs"
            return Finding("undecided", f"{measured}, from {count}")
        if np.ptp(data) < 1e-12:
            count = f"all {len(data)} values, which gives no interval; a share can be judged"
            return Finding("undecided", f"{measured} in {count}")
        widening = np.sqrt(1 + len(data) * overlap)
        low, high = (mean + (end - mean) * widening for end in mean_interval(data, alpha))
        if above is not None:
            holds, fails = low > above, high < above
        elif at_least is not None:
            holds, fails = low >= at_least, high < at_least
        else:
            assert at_most is not None
            holds, fails = high <= at_most, low > at_most
        interval = f"[{number(shown(low))}, {number(shown(high))}]"
        note = ", widened as they share strings" * bool(overlap)
        count = f"from {len(data)} values{note}"
        return Finding(_verdict(holds, fails), f"{measured} {interval}, {count}")

    return judge


def share_at_least(met: int, tried: int, share: float, what: str, missing: int = 0) -> Judge:
    """The claim that something is true of at least a share of independent targets.

    The interval is Clopper and Pearson's exact one. `missing` of those tried have no result.
    """

    def judge(alpha: float) -> Finding:
        measured = f"{what}: {met} of {tried} targets"
        if missing:
            return Finding("undecided", f"{measured}; {missing} are missing")
        low, high = _exact_interval(met, tried, alpha)
        interval = f"share [{number(low)}, {number(high)}]"
        return Finding(_verdict(low >= share, high < share), f"{measured}, {interval}")

    return judge


def rate_interval(count: int, tried: int) -> str:
    """Clopper-Pearson's 95% interval, as text."""
    low, high = _exact_interval(count, tried, FAMILY_ALPHA)
    return f"rate [{number(low)}, {number(high)}]"


def without_exception(failures: int, tried: int, what: str, missing: int = 0) -> Finding:
    """A universal claim: one counterexample refutes it."""
    if not tried:
        return Finding("undecided" if missing else "not tested", f"no {what} were tried")
    measurement = f"{failures} of {tried} {what} fail, {rate_interval(failures, tried)}"
    if missing:
        measurement += f"; {missing} more are missing"
    return Finding("fails" if failures else "undecided" if missing else "holds", measurement)


def _exact_interval(count: int, tried: int, alpha: float) -> tuple[float, float]:
    from scipy import stats

    low, high = stats.binomtest(count, tried).proportion_ci(1 - alpha)
    return low, high


def _verdict(holds: bool, fails: bool) -> Verdict:
    return "holds" if holds else "fails" if fails else "undecided"
