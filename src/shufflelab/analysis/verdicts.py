"""Claims, and the rules that turn measurements into verdicts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import isfinite, isnan, nan
from operator import ge, gt, le, lt
from typing import Literal, NamedTuple

from shufflelab.analysis.estimates import ALPHA, LEAST_GAP, Estimate
from shufflelab.analysis.settling import Advice, to_settle, to_settle_share
from shufflelab.common.words import counted, number, sentences
from shufflelab.entries.claims import Group, StatedClaim

Verdict = Literal["holds", "fails", "undecided", "not tested"]
VERDICTS: tuple[Verdict, ...] = ("holds", "fails", "undecided", "not tested")
Relation = Literal["above", "below", "at_least", "at_most"]
RELATIONS = {"above": gt, "below": lt, "at_least": ge, "at_most": le}
GROUPS: dict[Group, str] = {
    "paper": "as the papers state it",
    "corrected": "with our corrections or baselines",
    "ours": "ours",
}
_NO_ADVICE = Advice()
# Why the units cannot bound a value, where it is not that most are equal.
_WEAKNESS = {
    "split": "with too few folds, groups or strings of a class",
    "group": "which are too few or too unequal in size",
    "test string": "which are too few",
}


@dataclass(frozen=True)
class Numbers:
    """A measured value and, where there is one, the interval around it."""

    value: float
    low: float = nan
    high: float = nan
    excludes_low: bool = False
    """Whether the interval reaches `low` but leaves it out. It is then printed as `>low`."""
    excludes_high: bool = False

    def texts(self) -> dict[str, str]:
        """As they are printed, by the names `value`, `low` and `high`. A NaN is left out."""
        parts = {
            "value": ("", self.value),
            "low": (">" if self.excludes_low else "", self.low),
            "high": ("<" if self.excludes_high else "", self.high),
        }
        return {name: sign + number(x) for name, (sign, x) in parts.items() if not isnan(x)}

    @property
    def interval(self) -> str:
        """In brackets or, if it has only one end, in words. Empty if it has none."""
        ends = self.texts()
        if "low" in ends and "high" in ends:
            return f"[{ends['low']}, {ends['high']}]"
        if "low" in ends:
            return f"({'above' if self.excludes_low else 'at least'} {number(self.low)})"
        if "high" in ends:
            return f"({'below' if self.excludes_high else 'at most'} {number(self.high)})"
        return ""


@dataclass(frozen=True)
class Finding:
    """A verdict, and the measurement behind it: in words, and as numbers where it has some."""

    verdict: Verdict
    measurement: str
    numbers: Numbers | None = None
    advice: Advice = _NO_ADVICE
    """What would settle it, if it is undecided."""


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
    entry: StatedClaim | None = None
    """The entry of the study file that states it, at this claim's own point if it has `each`."""


class Judged(NamedTuple):
    claim: Claim
    finding: Finding


def decide(claims: Sequence[Claim]) -> list[Judged]:
    """Each claim with its finding. The statistical ones share ALPHA equally (Bonferroni)."""
    family = sum(callable(claim.evidence) for claim in claims)
    return [Judged(claim, _finding(claim.evidence, family)) for claim in claims]


def _finding(evidence: Finding | Judge, family: int) -> Finding:
    """With a measurement that ends in what it was corrected over, and what would settle it."""
    found = evidence(ALPHA / family) if callable(evidence) else evidence
    parts = [found.measurement]
    is_tested = found.verdict != "undecided" or (found.numbers and found.numbers.interval)
    if callable(evidence) and family > 1 and is_tested:
        parts.append(f"corrected over the study's {family} tested claims")
    if found.verdict == "undecided" and found.advice.words:
        parts.append(found.advice.words)
    return replace(found, measurement="; ".join(parts))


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
        value = float(shown(estimate.value))
        measured = f"{what}: {number(value)}" if isfinite(value) else what
        if not estimate.test:
            advice = to_settle(estimate, bound, alpha)
            return Finding(
                "undecided", f"{measured}, but {estimate.obstacle}", Numbers(value), advice
            )
        is_clear = estimate.p_value(bound) < alpha
        is_met = estimate.is_above(bound) == (relation in ("above", "at_least"))
        low, high = estimate.shown_interval(alpha)
        excludes_low = is_clear and abs(low - bound) < 2 * LEAST_GAP
        excludes_high = is_clear and abs(high - bound) < 2 * LEAST_GAP
        low, high = bound if excludes_low else low, bound if excludes_high else high
        numbers = Numbers(value, shown(low), shown(high), excludes_low, excludes_high)
        basis = counted(estimate.count, estimate.unit)
        if estimate.unit == "data set":
            basis += ", as their Hodges-Lehmann median"
        if isnan(low) or isnan(high):
            lacking = "the other end of an interval" if numbers.interval else "an interval"
            basis += f", {_WEAKNESS.get(estimate.unit, 'too few of which differ')} for {lacking}"
        measured = f"{sentences(measured, numbers.interval)}, from {basis}"
        if is_clear:
            return Finding(_verdict(is_met, not is_met), measured, numbers)
        return Finding("undecided", measured, numbers, to_settle(estimate, bound, alpha))

    return judge


def share_at_least(
    met: int,
    tried: int,
    share: float,
    what: str,
    missing: int = 0,
    unit: str = "target",
    repeats: int = 0,
) -> Judge:
    """The claim that something is true of at least a share of independent targets.

    The interval is Clopper and Pearson's exact one. `missing` of those tried have no result.
    `repeats` is the number that gave the targets, and 0 where more would give no new ones.
    """

    def judge(alpha: float) -> Finding:
        measured = f"{what}: {met} of {counted(tried, unit)}"
        if missing:
            return Finding("undecided", f"{measured}; {missing} are missing, and must be run")
        found = _exact_share(met, tried, alpha)
        verdict = _verdict(found.low >= share, found.high < share)
        finding = Finding(verdict, f"{measured}, share {found.interval}", found)
        if verdict != "undecided":
            return finding
        return replace(finding, advice=to_settle_share(met, tried, share, repeats, alpha))

    return judge


def without_exception(failures: int, tried: int, what: str, missing: int = 0) -> Finding:
    """A universal claim: one counterexample refutes it."""
    if not tried:
        return Finding("undecided" if missing else "not tested", f"no {what} were tried")
    rate = _exact_share(failures, tried, ALPHA)
    measurement = f"{failures} of {tried} {what} fail, rate {rate.interval}"
    if missing:
        measurement += f"; {missing} more are missing"
    return Finding(_verdict(not failures and not missing, failures > 0), measurement, rate)


def _exact_share(count: int, tried: int, alpha: float) -> Numbers:
    from scipy import stats

    return Numbers(count / tried, *stats.binomtest(count, tried).proportion_ci(1 - alpha))


def _verdict(holds: bool, fails: bool) -> Verdict:
    return "holds" if holds else "fails" if fails else "undecided"
