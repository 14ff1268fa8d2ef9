"""Claims, and the rules that turn measurements into verdicts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import isfinite
from operator import ge, gt, le, lt
from typing import Literal

from shufflelab.analysis.claim_entries import Group
from shufflelab.analysis.estimates import ALPHA, LEAST_GAP, Estimate
from shufflelab.common.words import counted, number

Verdict = Literal["holds", "fails", "undecided", "not tested"]
VERDICTS: tuple[Verdict, ...] = ("holds", "fails", "undecided", "not tested")
Relation = Literal["above", "below", "at_least", "at_most"]
RELATIONS = {"above": gt, "below": lt, "at_least": ge, "at_most": le}
GROUPS: dict[Group, str] = {
    "paper": "as the papers state it",
    "corrected": "with our corrections or baselines",
    "ours": "ours",
}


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
    """Each claim's finding. The statistical ones share ALPHA equally (Bonferroni)."""
    alpha = ALPHA / max(1, sum(callable(claim.evidence) for claim in claims))
    return [c.evidence(alpha) if callable(c.evidence) else c.evidence for c in claims]


def within(
    estimate: Estimate,
    what: str,
    relation: Relation = "above",
    bound: float = 0.0,
    shown: Callable[[float], float] = float,
) -> Judge:
    """The claim that a true value is above, below, at least or at most a bound.

    `shown` maps the value to its printed scale. An interval that reaches the bound but leaves it
    out has an end such as `>0`.
    """

    def judge(alpha: float) -> Finding:
        measured = f"{what}: {number(shown(estimate.value))}" if isfinite(estimate.value) else what
        if not estimate.test:
            return Finding("undecided", f"{measured}, but {estimate.obstacle}")
        is_clear = estimate.p_value(bound) < alpha
        is_met = RELATIONS[relation](estimate.value, bound)
        low, high = (
            sign + number(shown(bound))
            if is_clear and abs(end - bound) < 2 * LEAST_GAP
            else number(shown(end))
            for sign, end in zip("><", estimate.interval(alpha), strict=True)
        )
        basis = counted(estimate.count, estimate.unit)
        if estimate.unit == "data set":
            basis += ", as their Hodges-Lehmann median"
        verdict = _verdict(is_clear and is_met, is_clear and not is_met)
        return Finding(verdict, f"{measured} [{low}, {high}], from {basis}")

    return judge


def share_at_least(
    met: int, tried: int, share: float, what: str, missing: int = 0, unit: str = "target"
) -> Judge:
    """The claim that something is true of at least a share of independent targets.

    The interval is Clopper and Pearson's exact one. `missing` of those tried have no result.
    """

    def judge(alpha: float) -> Finding:
        measured = f"{what}: {met} of {counted(tried, unit)}"
        if missing:
            return Finding("undecided", f"{measured}; {missing} are missing")
        low, high = _exact_interval(met, tried, alpha)
        interval = f"share [{number(low)}, {number(high)}]"
        return Finding(_verdict(low >= share, high < share), f"{measured}, {interval}")

    return judge


def without_exception(failures: int, tried: int, what: str, missing: int = 0) -> Finding:
    """A universal claim: one counterexample refutes it."""
    if not tried:
        return Finding("undecided" if missing else "not tested", f"no {what} were tried")
    low, high = map(number, _exact_interval(failures, tried, ALPHA))
    measurement = f"{failures} of {tried} {what} fail, rate [{low}, {high}]"
    if missing:
        measurement += f"; {missing} more are missing"
    return Finding("fails" if failures else "undecided" if missing else "holds", measurement)


def _exact_interval(count: int, tried: int, alpha: float) -> tuple[float, float]:
    from scipy import stats

    return stats.binomtest(count, tried).proportion_ci(1 - alpha)


def _verdict(holds: bool, fails: bool) -> Verdict:
    return "holds" if holds else "fails" if fails else "undecided"
