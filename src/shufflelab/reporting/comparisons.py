"""Tables that set learners side by side."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import floor, log10

import numpy as np
import pandas as pd

from shufflelab.analysis import columns
from shufflelab.analysis.constant import LARGE_SHARE, informative_runs
from shufflelab.analysis.designs import unit_note, units_of
from shufflelab.analysis.estimates import ALPHA
from shufflelab.analysis.paired import paired
from shufflelab.analysis.pairing import (
    check_measure,
    planned_runs,
    series_of,
    varying_axes,
    with_accuracy,
    with_series,
)
from shufflelab.analysis.results import Results
from shufflelab.analysis.sweep import averages, axis_text
from shufflelab.common.words import number, sentences
from shufflelab.reporting.contents import Table
from shufflelab.reporting.latex import marked
from shufflelab.reporting.table_options import TableOptions
from shufflelab.reporting.words import sentence_case

_MAX_LEARNER_COLUMNS = 10
_OF_WHOLE = ", of those with no missing value"
_NO_TEST = (
    "A row has no test if values are missing, if there are too few or they are all equal, or if "
    "the predictions on a fixed test set were not kept."
)


def paired_table(
    results: Results,
    metric: str = "test_error",
    by: Sequence[str] | None = None,
    baseline: str | None = None,
) -> Iterator[Table]:
    """`tables/paired`, if the study has several learners."""
    if with_series(results.runs)["series"].nunique() < 2:
        return
    frame = paired(results, baseline, metric, by=by)
    caption = (
        f"Each learner's {columns.in_words(metric)} minus the baseline's on the same data, with a "
        "95% interval and the p-value of the same test. Holm's correction is over all rows. A win "
        f"is a pair in which the learner is better. {unit_note(frame['unit'])}"
    )
    if frame.empty:
        caption = "No other learner ran on the same data as the baseline."
    elif frame["p_value"].isna().any():
        caption += f" {_NO_TEST}"
    headings = {"low": "interval from", "high": "interval to", "p_value": "p", "p_holm": "p (Holm)"}
    headings = {name: columns.in_words(name) for name in frame} | headings
    yield Table("paired", "Paired differences from the baseline", caption, frame, headings=headings)


def variants_table(results: Results) -> Iterator[Table]:
    """`tables/variants`, if there are several studies and the first shares a learner with one."""
    if columns.STUDY in results.runs:
        first = results.runs[columns.STUDY].iloc[0]
        title = f"Paired differences of each learner from itself in {first}"
        for table in paired_table(results, baseline=first):
            if len(table.frame):
                yield replace(table, name="variants", title=title)


def constant_table(results: Results) -> Iterator[Table]:
    """`tables/constant`, if some learner often predicts one class at some point of the grid."""
    runs, axes = with_series(informative_runs(planned_runs(results))), varying_axes(results)
    flags = runs.groupby([*axes, "series"], sort=False, dropna=False)["predicts_one_class"]
    frame = flags.agg(constant="sum", runs="size", share="mean").astype({"constant": int})
    frame = frame[frame["share"] >= LARGE_SHARE].reset_index().rename(columns={"series": "learner"})
    if len(frame):
        caption = (
            f"The points at which a learner gave every test string the same label in at least "
            f"{LARGE_SHARE:.0%} of its runs. Such a run's error is only the share of the other "
            "classes."
        )
        headings = {name: columns.in_words(name) for name in frame} | {"constant": "constant runs"}
        yield Table("constant", "Constant predictors", caption, frame, headings=headings)


def learner_table(name: str, results: Results, axes: list[str], options: TableOptions) -> Table:
    """A row for each point of the grid and, where they fit, a column for each learner.

    The caller has applied `options.at` to the results.
    """
    runs, metric = with_series(with_accuracy(results.runs)), options.metric
    check_measure(runs, metric)
    shown = series_of(runs, options.learners or runs["learner"].unique(), f"tables.{name}")
    runs = runs[runs["series"].isin(shown)].astype({metric: float})
    data = averages(results, runs, [*axes, "series"], [metric])
    data["text"] = [_cell(row, options) for row in data.to_dict("records")]
    data["point"] = data.groupby(axes, sort=False, dropna=False).ngroup()

    title = f"{sentence_case(columns.in_words(metric))}, {options.average}"
    if options.spread:
        title += " ± standard error" if options.average == "mean" else " (quartiles)"
    notes = []
    lower = columns.lower_is_better(metric, results.study, options.prefer)
    data["bold"] = data["starred"] = False
    if options.bold and lower is not None and len(shown) > 1:
        data["bold"] = _is_best(data, options, lower)
        is_whole = not data[f"{metric}_missing"].any()
        notes.append(f"The best at each point is in bold{'' if is_whole else _OF_WHOLE}.")
    if options.stars and (len(shown) > 1 or options.baseline):
        default: str = results.study.get("baseline", "")
        is_shown = default in {*runs["learner"], *shown}
        baseline = options.baseline or (default if is_shown else shown[0])
        tests = paired(results, baseline, metric, by=axes, learners=shown)
        data["starred"] = _differs(data, tests, axes)
        notes.append(
            f"A star marks a difference from {options.labels.get(baseline, baseline)} with "
            f"p < {ALPHA}, after Holm's correction over the table."
        )
    if options.stars or (options.spread and options.average == "mean"):
        notes.append(unit_note(units_of(results, runs, [*axes, "series"], metric)))
    table = Table(name, title, sentences(*notes), data)
    return _laid_out(table, axes, shown, options)


def _laid_out(table: Table, axes: list[str], shown: list[str], options: TableOptions) -> Table:
    """From a row for each cell to the table as it is printed."""
    data = table.frame
    points = data[axes].map(axis_text)
    headings = {axis: columns.in_words(axis) for axis in axes}
    if len(shown) <= _MAX_LEARNER_COLUMNS and not set(axes) & set(shown):
        cells = data.pivot(index="point", columns="series", values="text")[shown]
        frame = points.groupby(data["point"]).first().join(cells)
        rows, places = data["point"], data["series"].map(shown.index) + len(axes)
    else:
        names = data["series"].replace(options.labels)
        frame = points.assign(learner=names, **{options.metric: data["text"]})
        headings[options.metric] = columns.in_words(options.metric)
        rows, places = pd.Series(data.index), pd.Series(len(axes) + 1, index=data.index)

    def where(flag: str) -> frozenset[tuple[int, int]]:
        return frozenset(zip(rows[data[flag]], places[data[flag]], strict=True))

    headings |= marked(options.labels)
    return replace(
        table, frame=frame, headings=headings, bold=where("bold"), starred=where("starred")
    )


def _is_best(data: pd.DataFrame, options: TableOptions, lower_is_better: bool) -> pd.Series:
    """Entries that are printed alike are equally good. Missing values may be the worst ones."""
    values = data[f"{options.metric}_{options.average}"].mask(data[f"{options.metric}_missing"] > 0)
    printed = values.map(lambda value: float(_number(value, options)))
    return printed == printed.groupby(data["point"]).transform("min" if lower_is_better else "max")


def _differs(data: pd.DataFrame, tests: pd.DataFrame, axes: list[str]) -> np.ndarray:
    if tests.empty:
        return np.zeros(len(data), bool)
    tests = tests.rename(columns={"learner": "series"}).astype(data[axes].dtypes.to_dict())
    joined = data[[*axes, "series"]].merge(tests, how="left", on=[*axes, "series"])
    return (joined["p_holm"] < ALPHA).to_numpy()


def _number(value: float, options: TableOptions) -> str:
    if options.digits is None and options.metric.endswith("seconds"):
        return number(value)
    return f"{value:.{3 if options.digits is None else options.digits}f}"


def _cell(row: dict[str, float], options: TableOptions) -> str:
    count = row[f"{options.metric}_missing"]
    missing = f"{count} of {row['runs']} missing"
    if count == row["runs"]:
        return missing
    average, first, third, error = (
        row[f"{options.metric}_{statistic}"] for statistic in (options.average, "q1", "q3", "sem")
    )
    if options.digits is None and options.spread and options.average == "mean" and average > 0:
        # A time and its standard error get the same decimal places.
        digits = max(0, 2 - floor(log10(average))) if options.metric.endswith("seconds") else None
        options = options.model_copy(update={"digits": digits})
    text = _number(average, options)
    if options.spread and options.average == "median":
        text += f" ({_number(first, options)}–{_number(third, options)})"
    elif options.spread and pd.notna(error):
        text += f" ± {_number(error, options)}"
    return f"{text}, {missing}" if count else text
