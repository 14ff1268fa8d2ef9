"""How each learner differs from a baseline on the same data."""

from collections.abc import Sequence
from math import nan
from typing import NamedTuple

import pandas as pd

from shufflelab.analysis import columns
from shufflelab.analysis.designs import estimate, independent_values
from shufflelab.analysis.estimates import DECIMALS, Estimate
from shufflelab.analysis.holm import holm
from shufflelab.analysis.pairing import (
    check_measure,
    pair,
    planned_runs,
    series_of,
    usual_baseline,
    varying_axes,
    with_accuracy,
    with_series,
)
from shufflelab.analysis.results import Results
from shufflelab.common.errors import InputError

_TOO_ALIKE = "too few repeats differ to test a gap of any size; add repeats, or claim a share"


class PairedSummary(NamedTuple):
    """The differences of a learner from a baseline. docs/comparing.md describes each field."""

    pairs: int
    mean_difference: float
    low: float
    high: float
    wins: int | None
    ties: int
    losses: int | None
    p_value: float
    missing: int
    unit: str
    note: str


def summarise(results: Results, pairs: pd.DataFrame, metric: str) -> PairedSummary:
    """Summarise pairs of runs as `pairing.pair` makes them."""
    found = estimate(results, pairs, metric)
    values = independent_values(results, pairs).dropna().round(DECIMALS)
    below, above = int((values < 0).sum()), int((values > 0).sum())
    records = {"lower": (below, above), "higher": (above, below), None: (None, None)}
    wins, losses = records[results.measure(metric).better]
    ties, missing = len(values) - below - above, int(pairs["value"].isna().sum())
    low, high = found.shown_interval()
    return PairedSummary(
        len(values),
        found.value,
        low,
        high,
        wins,
        ties,
        losses,
        found.p_value(),
        missing,
        found.unit,
        _note(found),
    )


def _note(found: Estimate) -> str:
    """Why there is no p-value to show. Empty if there is one."""
    if not found.test:
        return found.obstacle
    return _TOO_ALIKE if found.is_blind_to(0) else ""


def paired(
    results: Results,
    baseline: str | None = None,
    metric: str = "test_error",
    *,
    by: Sequence[str] | None = None,
    learners: Sequence[str] = (),
) -> pd.DataFrame:
    """Compare each learner with a baseline on the runs that share their data.

    Parameters
    ----------
    results : Results
        Of a study with learners.
    baseline : str, optional
        A learner's id. By default it is the study's `baseline`, or else its first learner. Of a
        learner with a grid, the first setting serves, unless one is named as tables show it.
        Among several studies, a study's name compares each learner with itself in that study.
    metric : str, default="test_error"
        Any column of numbers.
    by : sequence of str, optional
        The axes that get a row for each value; the others are pooled. By default, those that vary.
    learners : sequence of str, optional
        The learners to compare, by default all.

    Returns
    -------
    DataFrame
        The axes, `learner`, `baseline`, the fields of `PairedSummary`, and `p_holm`, which is
        corrected over all rows.
    """
    if "learner" not in results.runs:
        raise InputError(f"The study {results.name} has no learners to compare.")
    runs = with_series(with_accuracy(planned_runs(results)))
    check_measure(runs, metric)
    named = baseline or usual_baseline(results)
    if named in {*runs.get(columns.STUDY, ())} - {*runs["learner"]}:
        references = with_series(runs.assign(**{columns.STUDY: named}))["series"]
    else:
        references = pd.Series(series_of(runs, [named], "baseline")[0], runs.index)
    rivals = series_of(runs, learners, "learners") or list(runs["series"].unique())
    others = runs[runs["series"].isin(rivals) & (runs["series"] != references)]
    axes = varying_axes(results) if by is None else list(by)
    rows = []
    for reference, own in others.groupby(references, sort=False):
        pairs = pair(results, own, runs[runs["series"] == reference], metric)
        for key, part in pairs.groupby([*axes, "series"], sort=False, dropna=False):
            rows.append((*key, reference, *summarise(results, part, metric)))
    return with_holm(
        pd.DataFrame(rows, columns=[*axes, "learner", "baseline", *PairedSummary._fields])
    )


def with_holm(frame: pd.DataFrame) -> pd.DataFrame:
    """The frame with the column `p_holm` after `p_value`, and neither in a row with a `note`.

    A p-value that is withheld still counts, or the others' correction would depend on the results.
    """
    frame.insert(list(frame).index("p_value") + 1, "p_holm", holm(frame["p_value"]))
    frame.loc[frame["note"] != "", ["p_value", "p_holm"]] = nan
    return frame


def comparisons_made(frame: pd.DataFrame) -> int:
    """How many tests the `p_holm` of such a frame is corrected over."""
    return int((frame["p_value"].notna() | (frame["note"] == _TOO_ALIKE)).sum())
