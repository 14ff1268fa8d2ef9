"""Paired statistics: how a learner differs from a baseline on the same data."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from shufflelab.analysis import columns
from shufflelab.analysis.pairing import (
    check_measure,
    data_columns,
    overlap,
    planned_runs,
    series_of,
    varying_axes,
    with_series,
)
from shufflelab.analysis.results import Results
from shufflelab.common.errors import InputError

# Differences are rounded, so that 0.3 - 0.2 ties with 0.2 - 0.1.
DECIMALS = 12
# Up to this many pairs scipy tries every choice of signs.
_MAX_ENUMERATED = 13


class PairedSummary(NamedTuple):
    """The differences of a learner from a baseline.

    Attributes
    ----------
    pairs : int
        The pairs in which both have a value.
    mean_difference, low, high : float
        The mean and its 95% interval, by Student's t. One pair has no interval.
    wins, ties, losses : int
        The pairs in which the learner is better, equal and worse.
    p_value : float
        Of Wilcoxon's two-sided signed-rank test. It is 1 if all pairs tie.
    """

    pairs: int
    mean_difference: float
    low: float
    high: float
    wins: int
    ties: int
    losses: int
    p_value: float


def summarise(
    differences: ArrayLike, lower_is_better: bool = True, overlap: float = 0.0
) -> PairedSummary:
    """Summarise paired differences.

    Parameters
    ----------
    differences : array-like of float
        The learner's values minus the baseline's. A NaN is left out.
    lower_is_better : bool, default=True
        Whether a negative difference is a win.
    overlap : float, default=0
        Widens the interval for pairs that share strings; see `pairing.overlap`.

    Examples
    --------
    >>> summary = summarise([-0.1, -0.2, 0.0, -0.1, -0.3, -0.2, -0.1])
    >>> summary.wins, summary.ties, summary.losses, summary.p_value
    (6, 1, 0, 0.03125)
    """
    from scipy import stats

    values = np.asarray(differences, float).round(DECIMALS)
    values = values[np.isfinite(values)]
    size = len(values)
    if not size:
        return PairedSummary(0, np.nan, np.nan, np.nan, 0, 0, 0, np.nan)
    mean, reach = float(values.mean()), np.nan
    if size > 1:
        spread = values.std(ddof=1) * np.sqrt(1 / size + overlap)
        reach = float(stats.t.ppf(0.975, size - 1) * spread)
    below, above = int((values < 0).sum()), int((values > 0).sum())
    wins, losses = (below, above) if lower_is_better else (above, below)
    ties = size - wins - losses
    return PairedSummary(size, mean, mean - reach, mean + reach, wins, ties, losses, _test(values))


def _test(differences: NDArray[np.float64]) -> float:
    from scipy import stats

    unequal = differences[differences != 0]
    if len(unequal) < 2:
        return 1.0
    # Ties are no evidence, but scipy would count them towards using its normal approximation.
    if len(unequal) > _MAX_ENUMERATED:
        return float(stats.wilcoxon(unequal).pvalue)
    return _enumerated_test(tuple(np.sort(np.sign(unequal) * stats.rankdata(np.abs(unequal)))))


@cache
def _enumerated_test(signed_ranks: tuple[float, ...]) -> float:
    """What `stats.wilcoxon` returns. With ties it ranks each resample again, which takes 1 s."""
    from scipy import stats

    test = stats.permutation_test(
        (signed_ranks,), np.sum, permutation_type="samples", vectorized=True
    )
    return float(test.pvalue)


def holm(p_values: ArrayLike) -> NDArray[np.float64]:
    """Correct p-values for their number by Holm's method.

    Parameters
    ----------
    p_values : array-like of float
        A NaN stays, and does not count as a test.

    Examples
    --------
    >>> holm([0.01, 0.04, 0.03]).tolist()
    [0.03, 0.06, 0.06]
    """
    corrected = np.array(p_values, float)
    order = np.argsort(corrected)[: np.count_nonzero(~np.isnan(corrected))]
    scaled = corrected[order] * np.arange(len(order), 0, -1)
    corrected[order] = np.minimum(np.maximum.accumulate(scaled), 1)
    return corrected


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
    runs = with_series(planned_runs(results))
    check_measure(runs, metric)
    named = baseline or results.study.get("baseline") or _first_learner(results)
    reference = series_of(runs, [named], "baseline")[0]
    rivals = series_of(runs, learners, "learners") or list(runs["series"].unique())
    rivals = [name for name in rivals if name != reference]
    axes = varying_axes(results) if by is None else list(by)

    keys = [*data_columns(results), "repeat"]
    value = runs[metric].astype(float).where(runs["status"] == "ok")
    draw = runs.groupby(keys, sort=False, dropna=False).ngroup()
    is_reference = runs["series"] == reference
    theirs = pd.Series(value[is_reference].to_numpy(), index=draw[is_reference])
    runs = runs.assign(difference=value - draw.map(theirs))
    runs = runs[runs["series"].isin(rivals) & draw.isin(theirs.index)]

    lower = columns.lower_is_better(metric, results.study) is not False
    rows = [
        (*key, reference, *summarise(part["difference"], lower, overlap(part)))
        for key, part in runs.groupby([*axes, "series"], sort=False, dropna=False)
    ]
    frame = pd.DataFrame(rows, columns=[*axes, "learner", "baseline", *PairedSummary._fields])
    return frame.assign(p_holm=holm(frame["p_value"]))


def _first_learner(results: Results) -> str:
    """The first listed that has runs. With `up_to`, it need not be that of the first row."""
    present = list(results.runs["learner"].unique())
    listed = (entry.get("id") or entry["name"] for entry in results.study.get("learners", ()))
    return next((name for name in listed if name in present), present[0])
