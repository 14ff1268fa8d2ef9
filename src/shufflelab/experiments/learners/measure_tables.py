"""The tables of one measure: the standard ones of each grid, and those that a user shapes."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from shufflelab.analysis.columns import unseen_column
from shufflelab.analysis.constant import constant_note
from shufflelab.analysis.designs import rests_on_unseen
from shufflelab.analysis.one_class import one_class_note
from shufflelab.analysis.pairing import each_filtered, with_accuracy, with_series
from shufflelab.analysis.results import Results
from shufflelab.analysis.sweep import Sweep, axis_text, sweeps
from shufflelab.common.words import sentences
from shufflelab.entries.tables import TableOptions
from shufflelab.experiments.learners.columns import KIND
from shufflelab.reporting.contents import Table, timing_warning
from shufflelab.reporting.rankings import by_columns, rank_entries
from shufflelab.reporting.tables.comparisons import learner_table

_UNSEEN = (
    "Without the test strings that training held. Only a corpus with a test file of its own has "
    "this measure."
)


def standard_tables(results: Results) -> Iterator[Table]:
    """The error, each metric and the time, for every grid."""
    average = results.study.figures.average or "median"
    digits = 4 if average == "mean" else 3
    plain = TableOptions(average=average, bold=False, stars=False, digits=digits)
    for sweep in sweeps(results):
        caption = "The share of test strings labelled wrongly, over the repeats."
        seen = _seen_note(sweep.runs)
        caption = sentences(caption, constant_note(sweep.runs), seen, _left_out_note(sweep.runs))
        yield _table(results, sweep, "error", plain, caption)
        if seen:
            options = plain.model_copy(update={"metric": "unseen_error"})
            yield _table(results, sweep, "unseen", options, _UNSEEN)
    for sweep in sweeps(results):
        for column in metric_columns(results):
            options = plain.model_copy(update={"metric": column})
            yield _table(results, sweep, column, options, "On the test strings, over the repeats.")
    for sweep in sweeps(results):
        options = TableOptions(metric="fit_seconds", average=average, bold=False, stars=False)
        caption = f"Taken in the process, after compilation. {timing_warning(sweep.runs)}"
        yield _table(results, sweep, "time", options, caption)


def metric_columns(results: Results) -> list[str]:
    return [metric.column for metric in results.study.metrics if metric.column in results.runs]


def _seen_note(runs: pd.DataFrame) -> str:
    """How many strings of a test file the learners were trained on, if any."""
    if "seen_strings" not in runs or not runs["seen_strings"].fillna(0).any():
        return ""
    most = runs.loc[runs["seen_strings"].idxmax()]
    return (
        f"{'Up to ' if runs['seen_strings'].nunique() > 1 else ''}{most['seen_strings']:,.0f} of "
        f"the {most['test_strings']:,.0f} test strings, or their groups, are in the training set "
        "too. The table of the error on unseen strings leaves them out."
    )


def _left_out_note(runs: pd.DataFrame) -> str:
    if "left_out_strings" not in runs or not runs["left_out_strings"].fillna(0).any():
        return ""
    return (
        f"Up to {runs['left_out_strings'].max():,.0f} later strings are left out of a test, as "
        "they or their groups are in its training set."
    )


def own_tables(results: Results) -> Iterator[Table]:
    """Those under the study's `tables` key, but for rankings."""
    for name, options in results.study.tables.items():
        if name not in rank_entries(results):
            yield from shaped_tables(results, name, options)
            yield from _unseen_twins(results, name, options)


def _unseen_twins(results: Results, name: str, options: TableOptions) -> Iterator[Table]:
    """The same tables with the values that their stars rest on, where those are others."""
    runs, twin = with_accuracy(results.runs), unseen_column(options.metric)
    at = {axis: values for axis, values in by_columns(results, options).at.items() if axis in runs}
    chosen = each_filtered(with_series(runs), at)
    is_taken = f"{name}-unseen" in results.study.tables
    if twin in runs and not is_taken and rests_on_unseen(results, chosen, options.metric):
        # Without a test file, no test string is in training.
        values = runs[twin].mask(runs["seen_strings"].isna(), runs[options.metric])
        filled = replace(results, runs=runs.assign(**{twin: values}))
        of_twin = options.model_copy(update={"metric": twin})
        yield from shaped_tables(filled, f"{name}-unseen", of_twin)


def shaped_tables(results: Results, name: str, options: TableOptions) -> list[Table]:
    """The table that the options describe, for every grid that has some of its runs."""
    options = by_columns(results, options)
    grids = sweeps(results) if options.at.keys() <= {*results.runs} else []
    made = [_own_table(results, sweep, name, options) for sweep in grids]
    if not any(made):
        caption = f"No run has a value of {options.metric} for these learners at these points."
        return [Table(name, name, caption, pd.DataFrame(columns=["learner"]))]
    return list(filter(None, made))


def _own_table(results: Results, sweep: Sweep, name: str, options: TableOptions) -> Table | None:
    runs = each_filtered(with_series(with_accuracy(sweep.runs)), options.at)
    present = {*runs["learner"], *runs["series"]}
    wanted = options.learners or runs["learner"].unique()
    shown = [learner for learner in wanted if learner in present]
    if not shown or options.metric not in runs:
        return None
    stars = options.stars and options.baseline in (None, *present)
    options = options.model_copy(update={"learners": shown, "stars": stars})
    sweep = replace(sweep, runs=runs.drop(columns="series"))
    caption = sentences(absent_note(results, options), constant_note(runs, shown))
    return _table(results, sweep, name, options, caption)


def absent_note(results: Results, options: TableOptions) -> str:
    """The values under `at` that no run has. A table would just lack their rows or learners."""
    absent = [
        f"{KIND.words(axis)} = {axis_text(value)}"
        for axis, values in by_columns(results, options).at.items()
        for value in values
        if axis not in results.runs or not results.runs[axis].isin([value]).any()
    ]
    return f"No run has {' or '.join(absent)}." if absent else ""


def _table(results: Results, sweep: Sweep, name: str, options: TableOptions, caption: str) -> Table:
    runs = sweep.runs
    options = options.model_copy(update={"labels": sweep.labels | options.labels})
    fixed = {axis: values[0] for axis, values in options.at.items() if len(values) == 1}
    axes = [axis for axis in sweep.axes if axis not in fixed]
    if not (axes or options.pool or options.rows or options.columns):
        # The one row needs a name.
        usual = [axis for axis in ("n", "train_size", "noise") if axis in runs]
        axes = [*sweep.axes, *usual][:1]
    table = learner_table(sweep.file_name(name), replace(results, runs=runs), axes, options)
    unshown = [axis for axis in fixed if axis not in (*axes, "grid")]
    place = ", ".join(f"{KIND.words(axis)} = {axis_text(fixed[axis])}" for axis in unshown)
    is_of_tests = results.measure(options.metric).is_of_test_strings
    lopsided = one_class_note(runs) if is_of_tests else ""
    caption = sentences(place and f"At {place}.", table.caption, caption.strip(), lopsided)
    return replace(table, title=sweep.title(table.title), caption=caption)
