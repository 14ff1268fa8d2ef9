"""The evidence that a result table has on the claims that its study file states."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from math import inf, log

import numpy as np
import pandas as pd

from shufflelab.analysis import columns
from shufflelab.analysis.constant import constant_note
from shufflelab.analysis.designs import (
    estimate,
    independent_values,
    judged_values,
    log_ratio,
    rests_on_unseen,
)
from shufflelab.analysis.estimates import DECIMALS, Estimate
from shufflelab.analysis.exponents import POINTS, exponents, largest_sizes
from shufflelab.analysis.held_out import Contrast
from shufflelab.analysis.pairing import (
    filtered,
    pair,
    planned_runs,
    with_accuracy,
)
from shufflelab.analysis.pooling import pooled_axes
from shufflelab.analysis.results import Results
from shufflelab.analysis.sweep import axis_text
from shufflelab.analysis.verdicts import (
    RELATIONS,
    Claim,
    Finding,
    Judge,
    Numbers,
    Relation,
    share_at_least,
    within,
)
from shufflelab.common.errors import InputError, suggestion
from shufflelab.common.words import counted, number
from shufflelab.entries.claims import StatedClaim

# The units that are independent, so that a share of them can be judged, and what each is called.
_INDEPENDENT_UNITS = {"repeat": "target", "data set": "data set"}


class _UntestableError(Exception):
    """The results lack what a claim is about."""


@dataclass(frozen=True)
class _Sample:
    """Independent values, and the bound that a claim sets them."""

    values: pd.Series
    estimate: Estimate
    what: str
    relation: Relation
    bound: float
    shown: Callable[[float], float] = float
    note: str = ""

    @property
    def met(self) -> int:
        return int(RELATIONS[self.relation](self.values.round(DECIMALS), self.bound).sum())

    @property
    def slack(self) -> float:
        """How far the mean is on the claimed side of the bound."""
        return (self.values.mean() - self.bound) * (-1 if self.relation == "at_most" else 1)


def stated_claims(results: Results) -> Iterator[Claim]:
    """The claims under the study's `claims` key; one with `each` gives several."""
    runs = with_accuracy(planned_runs(results))
    for claim in results.study.claims:
        is_in_paired = claim.better and results.measure(claim.metric).counts_mistakes
        see = claim.see or ("tables/paired" if is_in_paired else "summary")
        for text, entry, evidence in _cases(claim, runs, results):
            yield Claim(text, claim.source, results.name, evidence, claim.group, see, entry)


def _cases(
    claim: StatedClaim, runs: pd.DataFrame, results: Results
) -> Iterator[tuple[str, StatedClaim, Finding | Judge]]:
    """For each point of `each`: the claim's text there, its entry there, and the evidence."""
    if claim.not_tested is not None:
        yield claim.text, claim, Finding("not tested", claim.not_tested)
        return
    if claim.metric not in runs and len(results.failed):
        yield claim.text, claim, Finding("undecided", f"no run that finished has {claim.metric}")
        return
    if claim.metric not in runs and claim.metric.startswith(columns.OWN_PREFIX):
        known = [name for name in runs if name.startswith(columns.OWN_PREFIX)]
        hint = suggestion(claim.metric, known) if known else "No learner has result_columns."
        raise InputError(f"claims: no run has the column {claim.metric!r}. {hint}")
    try:
        for name in (claim.metric, *claim.axes):
            if name not in runs:
                raise _UntestableError(f"there is no column {name!r}. {suggestion(name, runs)}")
        if pd.to_numeric(runs[claim.metric], errors="coerce").count() < runs[claim.metric].count():
            raise _UntestableError(f"{claim.metric} is not a column of numbers")
        own = _runs_of(claim.better or claim.learner, claim, runs, results)
        points = _points(own, claim.each or [])
    except _UntestableError as reason:
        yield claim.text, claim, Finding("not tested", str(reason))
        return
    for point in points:
        text, unnamed = claim.text, {}
        for axis, value in point.items():
            if f"{{{axis}}}" not in text:
                unnamed[axis] = value
            text = text.replace(f"{{{axis}}}", _value_text(value))
        if unnamed:
            text = f"{text.removesuffix('.')} ({_place(unnamed)})."
        there = _narrowed(claim, point)
        try:
            yield text, there, _evidence(there, runs, results)
        except _UntestableError as reason:
            yield text, there, Finding("not tested", str(reason))


def _evidence(claim: StatedClaim, runs: pd.DataFrame, results: Results) -> Finding | Judge:
    """The claim must hold at each point of `every`, and there against each rival."""
    samples, own = [], _runs_of(claim.better or claim.learner, claim, runs, results)
    for point in _points(own, claim.every or []):
        there, prefix = _narrowed(claim, point), f"at {_place(point)}, " if point else ""
        if claim.than:
            samples += [_margins(there, rival, runs, results, prefix) for rival in claim.than]
        else:
            samples.append(_bounded(there, runs, results, prefix))
    samples.sort(key=lambda s: s.met / len(s.values) if claim.share else s.slack)
    if not claim.interval:
        return _weakest([_as_measured(sample, claim.share) for sample in samples], samples)
    judges = [_judge(sample, claim.share) for sample in samples]

    def judge(alpha: float) -> Finding:
        findings = [part(alpha) for part in judges]
        # Holding needs every part, so it needs no correction. Failing has as many chances as parts.
        if len(judges) > 1 and any(finding.verdict == "fails" for finding in findings):
            findings = [part(alpha / len(judges)) for part in judges]
        return _weakest(findings, samples)

    return judge


def _weakest(findings: Sequence[Finding], samples: Sequence[_Sample]) -> Finding:
    """The first of those with the worst verdict."""
    order = ["fails", "undecided", "not tested", "holds"]
    worst = min(findings, key=lambda finding: order.index(finding.verdict))
    note = samples[findings.index(worst)].note.removesuffix(".").replace("runs. ", "runs; ")
    held = sum(finding.verdict == "holds" for finding in findings)
    measurement = f"{worst.measurement}; {note}" if note else worst.measurement
    if len(findings) > 1:
        measurement = f"holds in {held} of {len(findings)} cases; the weakest is {measurement}"
    # The claim needs every case, so it is settled when the slowest of them is.
    open_cases = [finding.advice for finding in findings if finding.verdict == worst.verdict]
    advice = max(open_cases, key=lambda advice: advice.repeats or inf)
    return replace(worst, measurement=measurement, advice=advice)


def _judge(sample: _Sample, share: float | None) -> Judge:
    values, unit = sample.values, sample.estimate.unit
    if not share:
        return within(sample.estimate, sample.what, sample.relation, sample.bound, sample.shown)
    if unit in _INDEPENDENT_UNITS:
        missing = int(values.isna().sum())
        what, name = _condition(sample), _INDEPENDENT_UNITS[unit]
        repeats = sample.estimate.repeats
        return share_at_least(sample.met, len(values), share, what, missing, name, repeats)
    measured = f"{_condition(sample)}: {sample.met} of {counted(len(values), 'repeat')}"
    return lambda _: Finding("undecided", f"{measured}, but they share strings; claim a mean")


def _as_measured(sample: _Sample, share: float | None) -> Finding:
    values, unit = sample.values, sample.estimate.unit
    if missing := values.isna().sum():
        return Finding("undecided", f"{sample.what}: {missing} of {len(values)} values are missing")
    basis = counted(len(values), "data set" if unit == "data set" else "value")
    if share:
        value = sample.met / len(values)
        holds = value >= share
        measured = f"{_condition(sample)}: {sample.met} of {basis}"
    else:
        holds = RELATIONS[sample.relation](round(values.mean(), DECIMALS), sample.bound)
        value = sample.shown(values.mean())
        measured = f"{sample.what}: {number(value)} from {basis}"
    measured += ", as measured, with no interval"
    return Finding("holds" if holds else "fails", measured, Numbers(value))


def _condition(sample: _Sample) -> str:
    return f"{sample.what}, {sample.relation.replace('_', ' ')} {sample.shown(sample.bound):g}"


def _bounded(claim: StatedClaim, runs: pd.DataFrame, results: Results, prefix: str) -> _Sample:
    relation: Relation = "at_least" if claim.at_most is None else "at_most"
    bound, own = getattr(claim, relation), _runs_of(claim.learner, claim, runs, results)
    what = results.kind.words(claim.metric)
    if claim.learner:
        what = f"{claim.learner}'s {what}"
    if claim.growth_in:
        table = largest_sizes(own, claim.growth_in, claim.metric)
        if table is None:
            raise _UntestableError(
                f"an exponent needs {POINTS} values of {claim.growth_in}, and one of other axes"
            )
        span = f"{claim.growth_in} = {table.columns[0]:,.0f} to {table.columns[-1]:,.0f}"
        own = own.drop_duplicates("repeat").set_index("repeat", drop=False).loc[table.index]
        own = own.reset_index(drop=True).assign(value=exponents(table).to_numpy())
        what = f"{prefix}exponent of {what} over {span}"
        return _Sample(own["value"], estimate(results, own, "exponent"), what, relation, bound)
    own = own.assign(value=judged_values(results, own, claim.metric))
    found = estimate(results, own, claim.metric, claim.draws)
    values = _independent(results, own, claim, relation)
    what = f"{prefix}{what}{_scope(claim, own, results)}"
    return _Sample(values, found, what, relation, bound, note=constant_note(own))


def _margins(
    claim: StatedClaim, rival: str, runs: pd.DataFrame, results: Results, prefix: str
) -> _Sample:
    """By how much `claim.better` is better than its rival, on the data that both were run on."""
    measure = results.measure(claim.metric)
    if not (direction := claim.prefer or measure.better):
        raise _UntestableError(columns.no_direction(claim.metric))
    names = (rival, claim.better) if direction == "lower" else (claim.better, rival)
    larger, smaller = (_runs_of(name, claim, runs, results) for name in names)
    contrast: Contrast
    shown: Callable[[float], float]
    if claim.factor:
        contrast, word, bound, shown = log_ratio, "divided by", log(claim.factor), np.exp
    else:
        contrast, word, bound, shown = np.subtract, "minus", claim.margin or 0.0, float
    pairs = pair(results, larger, smaller, claim.metric, contrast)
    if pairs.empty:
        raise _UntestableError(f"{claim.better} and {rival} share no point of the grid")
    what = f"{prefix}{names[0]}'s {results.kind.words(claim.metric)} {word} {names[1]}'s"
    # A margin may be met exactly, but an equal score is no win.
    relation: Relation = "at_least" if bound else "above"
    found = estimate(results, pairs, claim.metric, claim.draws, contrast)
    values, both = _independent(results, pairs, claim, relation), pd.concat([smaller, larger])
    note = "" if measure.is_time else constant_note(both)
    compared = both[both["run_id"].isin({*pairs["run_id"], *pairs["rival_id"]})]
    what += _scope(claim, compared, results)
    return _Sample(values, found, what, relation, bound, shown, note)


def _independent(
    results: Results, runs: pd.DataFrame, claim: StatedClaim, relation: Relation
) -> pd.Series:
    """One `value` for each draw: the mean of the runs that share it or, for a share, the worst."""
    worst = "max" if relation == "at_most" else "min"
    return independent_values(results, runs, claim.draws, worst if claim.share else "mean")


def _runs_of(
    name: str | None, claim: StatedClaim, runs: pd.DataFrame, results: Results
) -> pd.DataFrame:
    """A learner's runs at the claim's points."""
    method, own = results.kind.method, runs
    if method and name:
        own = runs[runs[method] == name]
        if own.empty:
            hint = suggestion(name, runs[method].dropna().unique())
            raise _UntestableError(f"there is no {method} {name!r}. {hint}")
    elif method and filtered(runs, claim.at)[method].nunique() > 1:
        raise _UntestableError(f"say with `learner` which {method} the bound is for")
    own = filtered(own, claim.at)
    for axis, values in claim.at.items():
        present = own if own[axis].notna().any() or own.empty else runs
        if absent := [value for value in values if not present[axis].eq(value).any()]:
            place = _place({axis: absent[0]}) if len(own) else _place(claim.at)
            raise _UntestableError(f"{name or 'the study'} has no runs at {place}")
    return own


def _points(runs: pd.DataFrame, axes: list[str]) -> list[dict[str, object]]:
    """The combinations of these axes' values that were run. With no axes there is one."""
    if not axes:
        return [{}]
    return runs[axes].drop_duplicates().to_dict("records")


def _narrowed(claim: StatedClaim, point: dict[str, object]) -> StatedClaim:
    chosen = {axis: [value] for axis, value in point.items()}
    return claim.model_copy(update={"at": claim.at | chosen})


def _scope(claim: StatedClaim, runs: pd.DataFrame, results: Results) -> str:
    """Which strings and which points of the grid a measurement is of, where that needs saying."""
    has_twin = columns.unseen_column(claim.metric) in runs
    is_unseen = has_twin and rests_on_unseen(results, runs, claim.metric)
    strings = " on unseen strings" if is_unseen else ""
    pooled = pooled_axes(results, runs)
    return f"{strings}, pooled over {pooled}" if pooled else strings


def _place(point: dict) -> str:
    return ", ".join(f"{axis} = {_value_text(value)}" for axis, value in point.items())


def _value_text(value: object) -> str:
    if isinstance(value, list):
        return " or ".join(map(_value_text, value))
    return axis_text(value)
