"""Tables that set learners side by side."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import floor, log10
from typing import NamedTuple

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
from shufflelab.common.words import number, sentence_case, sentences
from shufflelab.entries.metrics import Direction
from shufflelab.entries.tables import TableOptions
from shufflelab.reporting.contents import Table
from shufflelab.reporting.tables.latex import marked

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
        f"Each learner's {results.kind.words(metric)} minus the baseline's on the same data, with "
        "a 95% interval and the p-value of the same test. Holm's correction is over all rows. "
        f"A win is a pair in which the learner is better. {unit_note(frame['unit'])}"
    )
    if frame.empty:
        caption = "No other learner ran on the same data as the baseline."
    elif frame["p_value"].isna().any():
        caption += f" {_NO_TEST}"
    headings = {"low": "interval from", "high": "interval to", "p_value": "p", "p_holm": "p (Holm)"}
    headings = results.kind.headings(frame) | headings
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
        headings = results.kind.headings(frame) | {"constant": "constant runs"}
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
    measure = results.measure(metric)
    cells = [_cell(row, options, measure) for row in data.to_dict("records")]
    data["text"], data["value"] = [cell.text for cell in cells], [cell.value for cell in cells]
    data["point"] = data.groupby(axes, sort=False, dropna=False).ngroup()

    title = f"{sentence_case(results.kind.words(metric))}, {options.average}"
    if options.spread:
        title += " ± standard error" if options.average == "mean" else " (quartiles)"
    notes = []
    better = options.prefer or measure.better
    data["bold"] = data["starred"] = False
    if options.bold and better and len(shown) > 1:
        data["bold"] = _is_best(data, options, measure, better)
        is_whole = not data[f"{metric}_missing"].any()
        notes.append(f"The best at each point is in bold{'' if is_whole else _OF_WHOLE}.")
    if options.stars and (len(shown) > 1 or options.baseline):
        default = results.study.baseline or ""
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
    return _laid_out(table, axes, shown, options, results.kind)


def _laid_out(
    table: Table, axes: list[str], shown: list[str], options: TableOptions, kind: columns.Kind
) -> Table:
    """From a row for each cell to the table as it is printed."""
    data = table.frame
    points = data[axes].map(axis_text)
    headings = kind.headings(axes)
    if len(shown) <= _MAX_LEARNER_COLUMNS and not set(axes) & set(shown):
        cells = data.pivot(index="point", columns="series", values="text")[shown]
        frame = points.groupby(data["point"]).first().join(cells)
        rows, places = data["point"], data["series"].map(shown.index) + len(axes)
    else:
        names = data["series"].replace(options.labels)
        frame = points.assign(learner=names, **{options.metric: data["text"]})
        headings[options.metric] = kind.words(options.metric)
        rows, places = pd.Series(data.index), pd.Series(len(axes) + 1, index=data.index)

    def where(flag: str) -> frozenset[tuple[int, int]]:
        return frozenset(zip(rows[data[flag]], places[data[flag]], strict=True))

    headings |= marked(options.labels)
    values = dict(zip(zip(rows, places, strict=True), data["value"], strict=True))
    bold, starred = where("bold"), where("starred")
    return replace(table, frame=frame, headings=headings, bold=bold, starred=starred, values=values)


def _is_best(
    data: pd.DataFrame, options: TableOptions, measure: columns.Measure, better: Direction
) -> pd.Series:
    """Entries that are printed alike are equally good. Missing values may be the worst ones."""
    values = data[f"{options.metric}_{options.average}"].mask(data[f"{options.metric}_missing"] > 0)
    printed = values.map(lambda value: float(_number(value, options.digits, measure)))
    return printed == printed.groupby(data["point"]).transform(
        "min" if better == "lower" else "max"
    )


def _differs(data: pd.DataFrame, tests: pd.DataFrame, axes: list[str]) -> np.ndarray:
    if tests.empty:
        return np.zeros(len(data), bool)
    tests = tests.rename(columns={"learner": "series"}).astype(data[axes].dtypes.to_dict())
    joined = data[[*axes, "series"]].merge(tests, how="left", on=[*axes, "series"])
    return (joined["p_holm"] < ALPHA).to_numpy()


def _number(value: float, digits: int | None, measure: columns.Measure) -> str:
    if digits is None and measure.is_time:
        return number(value)
    return f"{value:.{3 if digits is None else digits}f}"


class _Cell(NamedTuple):
    text: str
    value: str
    """Without its spread. Where runs are missing it is the whole text, which says so."""


def _cell(row: dict[str, float], options: TableOptions, measure: columns.Measure) -> _Cell:
    count, digits = row[f"{options.metric}_missing"], options.digits
    missing = f"{count} of {row['runs']} missing"
    if count == row["runs"]:
        return _Cell(missing, missing)
    average, first, third, error = (
        row[f"{options.metric}_{statistic}"] for statistic in (options.average, "q1", "q3", "sem")
    )
    has_standard_error = options.spread and options.average == "mean"
    if digits is None and measure.is_time and has_standard_error and average > 0:
        # A time and its standard error get the same decimal places.
        digits = max(0, 2 - floor(log10(average)))
    text = value = _number(average, digits, measure)
    if has_standard_error and pd.notna(error):
        text += f" ± {_number(error, digits, measure)}"
    elif options.spread and options.average == "median":
        text += f" ({_number(first, digits, measure)}–{_number(third, digits, measure)})"
    if count:
        text = value = f"{text}, {missing}"
    return _Cell(text, value)
