"""Tables that set learners side by side."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import floor, log10
from typing import NamedTuple

import numpy as np
import pandas as pd

from shufflelab.analysis import columns
from shufflelab.analysis.constant import LARGE_SHARE, informative_runs
from shufflelab.analysis.designs import rests_on_unseen, unit_note, units_of, unseen_note
from shufflelab.analysis.estimates import ALPHA, MIN_REPEATS
from shufflelab.analysis.paired import comparisons_made, paired
from shufflelab.analysis.pairing import (
    check_measure,
    parameter_columns,
    planned_runs,
    series_of,
    varying_axes,
    with_accuracy,
    with_series,
)
from shufflelab.analysis.pooled_grids import compare
from shufflelab.analysis.results import Results
from shufflelab.analysis.sweep import Sweep, averages, pooled_averages
from shufflelab.common.words import counted, in_a_row, number, sentence_case, sentences
from shufflelab.entries.metrics import Direction
from shufflelab.entries.tables import TableOptions
from shufflelab.reporting.contents import Table
from shufflelab.reporting.tables.layouts import by_points, pivoted

_UNDEFINED = "n/a"
_OF_WHOLE = ", of those with no missing value"
_NO_TEST = (
    "Where a row has no p-value, its note says why; that is no sign of equal learners. "
    "A blank end of an interval is one that the data cannot set."
)
_WITH_SEEN = "The values shown include test strings that were trained on, which rewards memory."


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
        "a 95% interval and the p-value of the same test. The interval and p are not corrected; "
        f"p (Holm) is corrected over the {counted(comparisons_made(frame), 'comparison')} "
        "of this table alone. "
        f"A win is a pair in which the learner is better. {unit_note(frame['unit'])}"
    )
    caption = sentences(caption, seen_caveat(results, results.runs, metric))
    if frame.empty:
        caption = "No other learner ran on the same data as the baseline."
    elif frame["p_value"].isna().any():
        caption += f" {_NO_TEST}"
    headings = {"low": "interval from", "high": "interval to", "p_value": "p", "p_holm": "p (Holm)"}
    headings = results.kind.headings(frame) | headings
    yield Table("paired", "Paired differences from the baseline", caption, frame, headings=headings)


def seen_caveat(results: Results, runs: pd.DataFrame, metric: str) -> str:
    """A sentence if comparisons by this measure leave out some of these runs' test strings."""
    return unseen_note(results, runs) if rests_on_unseen(results, runs, metric) else ""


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
    """An average for each point of these axes and each learner, laid out as the options say.

    The caller has applied `options.at` to the results, and named each parameter by its column.
    """
    runs, metric = with_accuracy(results.runs), options.metric
    check_measure(runs, metric)
    measure = results.measure(metric)
    usual = "mean" if measure.is_flag else results.study.figures.average or "mean"
    options = options.model_copy(update={"average": options.average or usual})
    whole = Sweep("", runs.astype({metric: float}), axes, parameter_columns(runs))
    learners = options.learners or list(runs["learner"].unique())
    baseline = _baseline(results, learners, options)
    sweep, runs, shown, baseline = compare(
        results.kind, whole, learners, baseline, options.pool or ()
    )
    statistic = str(options.average)
    if options.spread:
        statistic += " ± standard error" if options.average == "mean" else " (quartiles)"
    title = f"{sentence_case(results.kind.words(metric))}, {statistic}"
    if runs.empty:
        return Table(name, title, sweep.note, pd.DataFrame(columns=["learner"]))

    cells = _cells(results, sweep, runs, options)
    notes = [sweep.note]
    if (cells["text"] == _UNDEFINED).any():
        notes.append(f"{_UNDEFINED} means that the runs finished, but have no such measure.")
    better = options.prefer or measure.better
    if options.bold and better and len(shown) > 1:
        cells["bold"] = _is_best(cells, options, measure, better)
        notes.append(_bold_note(cells, sweep.axes, options, results.kind))
    if baseline and (len(shown) > 1 or options.baseline):
        tested = replace(results, runs=sweep.runs)
        tests = paired(tested, baseline, metric, by=sweep.axes, learners=shown)
        cells["starred"] = _differs(cells, tests, sweep.axes)
        notes.append(_stars_note(tests, options.labels.get(baseline, baseline)))
        notes.append(seen_caveat(results, runs, metric))
    if rests_on_unseen(results, runs, metric):
        notes.append(_WITH_SEEN)
    if options.stars or (options.spread and options.average == "mean"):
        notes.append(unit_note(units_of(results, runs, [*sweep.axes, "series"], metric)))
    table = Table(name, title, sentences(*notes), cells, footer=f"{sentence_case(statistic)}.")
    layout = pivoted if options.rows or options.columns or not sweep.axes else by_points
    return layout(table, sweep.axes, shown, options, results.kind)


def _stars_note(tests: pd.DataFrame, baseline: str) -> str:
    """It counts the untested too, as a reader takes no star for a test that found nothing."""
    untested = tests[tests["p_value"].isna()]
    count, why = comparisons_made(tests), why_untested(untested)
    if not why and untested["note"].nunique() == 1:
        why = f", as {untested['note'].iloc[0]}"
    if len(untested) == len(tests):
        return f"No difference from {baseline} could be tested{why}."
    note = (
        f"A star marks a difference from {baseline} with p < {ALPHA}, after Holm's correction over "
        f"the {counted(count, 'comparison')} of this table alone."
    )
    if untested.empty:
        return note
    which = "more" if count + len(untested) == len(tests) else "of the differences"
    return f"{note} {len(untested):,} {which} could not be tested{why}."


def why_untested(tests: pd.DataFrame) -> str:
    """The end of a sentence on these rows of `paired`; empty unless it explains them all."""
    has_gaps = tests["missing"] > 0
    is_short = (tests["unit"] == "repeat") & (tests["pairs"] < MIN_REPEATS) & ~has_gaps
    if tests.empty or not (has_gaps | is_short).all():
        return ""
    reasons = [f"that takes {MIN_REPEATS} repeats"] if is_short.any() else []
    if has_gaps.any():
        reasons.append("values are missing")
    return f", as {' or '.join(reasons)}"


def _baseline(results: Results, learners: list[str], options: TableOptions) -> str | None:
    """Whom the stars compare with: by default the study's baseline, if it is shown."""
    if not options.stars:
        return None
    runs = with_series(results.runs)
    shown = series_of(runs, learners, "learners")
    names = {*shown, *runs.loc[runs["series"].isin(shown), "learner"]}
    usual = results.study.baseline
    return options.baseline or (usual if usual in names else shown[0])


def _cells(
    results: Results, sweep: Sweep, runs: pd.DataFrame, options: TableOptions
) -> pd.DataFrame:
    """A row for each point and series, with its statistics and its text."""
    keys = [*sweep.axes, "series", "learner", *sweep.parameters]
    if sweep.pooled:
        data = pooled_averages(results, runs, keys, options.metric)
    else:
        data = averages(results, runs, keys, [options.metric])
    measure = results.measure(options.metric)
    cells = [_cell(row, options, measure) for row in data.to_dict("records")]
    return data.assign(
        text=[cell.text for cell in cells],
        value=[cell.value for cell in cells],
        point=data.groupby(sweep.axes, sort=False, dropna=False).ngroup() if sweep.axes else 0,
        bold=False,
        starred=False,
    )


def _bold_note(
    cells: pd.DataFrame, axes: list[str], options: TableOptions, kind: columns.Kind
) -> str:
    among = " at each point" if axes else ""
    if options.rows or options.columns:
        varying = [options.labels.get(a, kind.words(a)) for a in axes if cells[a].nunique() > 1]
        each = "combination" if len(varying) > 1 else "value"
        among = f" for each {each} of {in_a_row(varying)}" if varying else " of all entries"
    is_whole = not cells.loc[cells["text"] != _UNDEFINED, f"{options.metric}_missing"].any()
    return f"The best{among} is in bold{'' if is_whole else _OF_WHOLE}."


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
        return _Cell(missing, missing) if row["missing"] else _Cell(_UNDEFINED, _UNDEFINED)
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
