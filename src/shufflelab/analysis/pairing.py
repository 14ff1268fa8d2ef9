"""Which runs of a result table were made on the same data."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from shufflelab.analysis.columns import is_of_learner, unseen_column
from shufflelab.analysis.designs import judged_values
from shufflelab.analysis.held_out import Contrast
from shufflelab.analysis.results import Results
from shufflelab.analysis.sweep import series_labels
from shufflelab.common.errors import InputError, suggestion
from shufflelab.entries.claims import Filters

_ACCURACIES = {
    "test_error": "test_accuracy",
    unseen_column("test_error"): unseen_column("test_accuracy"),
}


def parameter_columns(runs: pd.DataFrame) -> list[str]:
    """The columns of the learners' own grids, and the study where there are several."""
    return list(filter(is_of_learner, runs.columns))


def data_columns(results: Results) -> list[str]:
    """The axes that, with the repeat, fix a run's data."""
    others = {results.kind.method, *parameter_columns(results.runs)}
    return [name for name in results.record.axis_columns if name not in others]


def planned_runs(results: Results) -> pd.DataFrame:
    """The runs with `target` blank where it was drawn, so that it is an axis like the others."""
    runs = results.runs
    if "target_kind" not in runs or "target" not in runs:
        return runs
    return runs.assign(target=runs["target"].where(runs["target_kind"] == "given"))


def with_accuracy(runs: pd.DataFrame) -> pd.DataFrame:
    """The runs with `test_accuracy`, which follows from the error without being a listed metric."""
    for error, accuracy in _ACCURACIES.items():
        if error in runs and accuracy not in runs:
            runs = runs.assign(**{accuracy: 1 - runs[error]})
    return runs


def usual_baseline(results: Results) -> str:
    """The study's, or its first learner that has runs. With `up_to` that need not be in row 1."""
    present = list(results.runs["learner"].unique())
    named = (name for name in results.learner_entries if name in present)
    return results.study.baseline or next(named, present[0])


def with_series(runs: pd.DataFrame) -> pd.DataFrame:
    """The runs with a column `series`: the learner, with the values of its swept parameters."""
    return runs.assign(series=series_labels(runs, parameter_columns(runs)))


def series_of(runs: pd.DataFrame, names: Iterable[str], key: str) -> list[str]:
    """The series that these names stand for, in order. A learner's id stands for all of its own."""
    found: list[str] = []
    for name in names:
        chosen = runs.loc[(runs["series"] == name) | (runs["learner"] == name), "series"]
        if chosen.empty:
            hint = suggestion(name, {*runs["learner"], *runs["series"]})
            raise InputError(f"{key}: there is no learner {name!r}. {hint}")
        found += list(chosen.unique())
    return list(dict.fromkeys(found))


def check_measure(runs: pd.DataFrame, column: str) -> None:
    """Refuse a name that is not that of a column of numbers."""
    measures = runs.select_dtypes(["number", "bool"]).columns
    if column not in measures and not (column in runs and runs[column].isna().all()):
        raise InputError(f"metric: there is no measure {column!r}. {suggestion(column, measures)}")


def pair(
    results: Results,
    own: pd.DataFrame,
    rival: pd.DataFrame,
    metric: str,
    contrast: Contrast = np.subtract,
) -> pd.DataFrame:
    """Each of the `own` runs that the `rival` has a run for on the same data.

    The added columns are `rival_id`, and `value`: the contrast of their `judged_values`, own first.
    """
    # An axis that one side lacks, such as the steps of a toric chain, does not change its data.
    axes = [c for c in data_columns(results) if own[c].notna().any() and rival[c].notna().any()]
    keys = [*axes, "repeat"]
    theirs = rival[keys].assign(
        rival_id=rival["run_id"],
        rival_value=judged_values(results, rival, metric),
        rival_takes_seed=rival.get("takes_seed", 0),
    )
    pairs = own.merge(theirs, on=keys)
    return pairs.assign(value=contrast(judged_values(results, pairs, metric), pairs["rival_value"]))


def filtered(runs: pd.DataFrame, at: Filters) -> pd.DataFrame:
    """The runs of one learner at these values. An axis that does not apply to it is ignored."""
    for axis, values in at.items():
        runs = runs[runs[axis].isin(values) | runs[axis].isna()]
    for axis, values in at.items():
        if runs[axis].notna().any():
            runs = runs[runs[axis].isin(values)]
    return runs


def each_filtered(runs: pd.DataFrame, at: Filters) -> pd.DataFrame:
    """The same for runs of several learners, which have the column `series`."""
    return pd.concat(filtered(part, at) for _, part in runs.groupby("series")).sort_index()


def varying_axes(results: Results) -> list[str]:
    """The axes that tell a study's points apart."""
    if not (swept := results.record.notes.axes):
        counts = results.runs.filter(results.kind.table_axes).nunique()
        return list(counts.index[counts > 1])
    axes = dict.fromkeys(axis for names in swept.values() for axis in names)
    return [*(["grid"] if "grid" in results.runs else []), *axes]
