"""Figures and tables for a study of learners."""

import json
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from shufflelab.analysis.columns import CONFUSION_COUNTS
from shufflelab.analysis.exponents import exponents, largest_sizes
from shufflelab.analysis.one_class import one_class_note
from shufflelab.analysis.pairing import varying_axes, with_series
from shufflelab.analysis.results import Results
from shufflelab.analysis.sweep import (
    Sweep,
    averages,
    describe_data,
    series_labels,
    sweeps,
)
from shufflelab.common.words import sentences
from shufflelab.entries.figures import PlotOptions
from shufflelab.experiments.learners import introduction as opening
from shufflelab.experiments.learners import tasks_report
from shufflelab.experiments.learners.columns import KIND
from shufflelab.experiments.learners.measure_tables import (
    metric_columns,
    own_tables,
    standard_tables,
)
from shufflelab.reporting.contents import Introduction, Plot, Table
from shufflelab.reporting.tables.comparisons import (
    constant_table,
    paired_table,
    variants_table,
)
from shufflelab.reporting.tables.ranks import rank_tables

_MEASURES = ("test_error", "exact_error", "train_error")
_TIMES = ("fit_seconds", "fit_cpu_seconds", "predict_seconds")
_LABELLED = ("precision", "recall", "seen_strings", "unseen_error")
_LONGEST_HYPOTHESIS = 400
_SYMBOLS = {"train_size": "N", "n": "n", "alphabet": "s", "alphabet_size": "s"}
_GROWTH_COLUMNS = ["learner", "along", "exponent", "repeats"]
_FLAGS = ("recovered", "predicts_one_class")


def introduction(results: Results) -> Introduction:
    found = opening.introduction(results)
    return replace(found, text=sentences(found.text, tasks_report.best_note(results)))


def summary(results: Results) -> pd.DataFrame:
    swept = {axis for sweep in sweeps(results) for axis in sweep.axes}
    # A drawn target differs in every repeat, so it is a key only where the study lists targets.
    keys = [c for c in results.record.axis_columns if c != "target"]
    runs = results.runs
    if "target" in swept:
        runs = runs.assign(target=runs["target"].where(runs["target_kind"] == "given"))
        keys.append("target")
    measures = [*_MEASURES, *_TIMES, *_LABELLED, *metric_columns(results), *_FLAGS]
    return averages(results, runs, keys, [name for name in measures if name in runs])


def figures(results: Results, options: PlotOptions) -> Iterator[Plot]:
    from shufflelab.reporting.figures.curves import curve_plots
    from shufflelab.reporting.figures.ranks import rank_plots

    options.check_learners({*results.runs["learner"], "majority"})
    yield from rank_plots(results, options)
    yield from tasks_report.figures(results, options)
    for sweep in sweeps(results):
        worded = options.model_copy(update={"labels": sweep.labels | options.labels})
        yield from curve_plots(results, sweep, worded)


def tables(results: Results) -> Iterator[Table]:
    own = {table.name: table for table in own_tables(results)}
    # An own table takes the place of a standard one of its name.
    for table in (
        *tasks_report.tables(results),
        *standard_tables(results),
        *rank_tables(results),
        *variants_table(results),
        *_confusion_table(results),
    ):
        yield own.pop(table.name, table)
    yield from own.values()
    for table in paired_table(results):
        yield replace(table, caption=sentences(table.caption, one_class_note(results.runs)))
    yield from constant_table(results)
    yield from _growth_table(sweeps(results))
    if results.ok["hypothesis"].notna().any():
        yield _patterns(results)
    rows = [
        {"alphabet": about.arguments.get("alphabet")} | row
        for about in results.record.corpora.values()
        for row in about.statistics
    ]
    if rows:
        described = describe_data(results, results.runs)
        frame = pd.DataFrame(rows, dtype=object).dropna(axis="columns", how="all")
        yield Table(
            "corpus", "The corpus", f"Data: {described}.", frame, headings=KIND.headings(frame)
        )


def _patterns(results: Results) -> Table:
    runs = results.ok.dropna(subset="hypothesis")
    varying = [
        name
        for name in results.record.axis_columns
        if name not in ("target", "learner", "target_length") and runs[name].nunique() > 1
    ]
    shown = [*varying, "repeat", "learner", "target", "hypothesis", "positive_rate", "test_error"]
    # Repeat by repeat, so that the rows a report has room for cover the whole grid.
    frame = runs.sort_values("repeat", kind="stable")[[name for name in shown if name in runs]]
    is_long = frame["hypothesis"].str.len() > _LONGEST_HYPOTHESIS
    cut_short = frame["hypothesis"].str[:_LONGEST_HYPOTHESIS] + "…"
    frame = frame.assign(hypothesis=frame["hypothesis"].mask(is_long, cut_short))
    caption = "λ is the empty pattern, which accepts every string, and ∅ accepts none."
    if is_long.any():
        caption += (
            " A hypothesis that is cut short is whole in the study's report, and from model_of in "
            "Python."
        )
    title = "Learned patterns" + (" beside their targets" if "target" in frame else "")
    return Table("patterns", title, caption, frame, headings=KIND.headings(frame))


def _confusion_table(results: Results) -> Iterator[Table]:
    """`tables/confusion`. It has a row for each class, as a matrix of 40 would fit no page."""
    if "test_strings" not in results.ok:
        return
    runs, rows = with_series(results.ok.dropna(subset="test_strings")), []
    axes = varying_axes(results)
    for key, part in runs.groupby([*axes, "series"], sort=False, dropna=False):
        if (matrix := _summed_confusion(part)) is None:
            continue
        names = results.class_names(part["run_id"].iloc[0]) or list(map(str, range(len(matrix))))
        for code, counts in enumerate(matrix):
            wrong = [c for c in np.argsort(-counts, kind="stable") if counts[c] and c != code]
            taken_for = ", ".join(f"{names[other]} ({counts[other]:,})" for other in wrong)
            rows.append((*key, names[code], counts.sum(), counts[code], taken_for))
    if rows:
        header = [*axes, "learner", "class", "strings", "right", "taken_for"]
        frame = pd.DataFrame(rows, columns=header)
        caption = (
            "For each true class: its test strings, summed over the repeats; how many got their "
            "own label; and the labels that the others got."
        )
        yield Table("confusion", "Confusion of classes", caption, frame, KIND.headings(frame))


def _summed_confusion(runs: pd.DataFrame) -> np.ndarray | None:
    """None for runs of the first release, which counted no confusions."""
    if "confusion" in runs and runs["confusion"].notna().all():
        return np.sum(list(map(json.loads, runs["confusion"])), axis=0)
    counts = runs.reindex(columns=list(CONFUSION_COUNTS))
    return None if counts.isna().any(axis=None) else counts.sum().to_numpy(int).reshape(2, 2)


def _growth_table(sweeps: list[Sweep]) -> Iterator[Table]:
    """`tables/growth`, if an axis has enough values."""
    if rows := [row for sweep in sweeps for row in _exponents(sweep)]:
        frame = pd.DataFrame([row for row, _ in rows], columns=_GROWTH_COLUMNS)
        values = {(down, 2): mean for down, (_, mean) in enumerate(rows)}
        caption = (
            "The slope of log time against log size, mean ± standard error, for N strings of "
            "length n over s symbols. The target grows with n unless target_length is fixed."
        )
        yield Table("growth", "Growth of the time to fit", caption, frame, values=values)


def _exponents(sweep: Sweep) -> Iterator[tuple[list[object], str]]:
    """Along each axis with enough values, at the largest training size that a learner has.

    Each row comes with its mean alone.
    """
    for axis in (name for name in _SYMBOLS if name in sweep.axes):
        if set(sweep.axes) - {axis, "train_size"}:
            continue
        labels = series_labels(sweep.runs, sweep.parameters)
        for learner, runs in sweep.runs.groupby(labels, sort=False):
            if axis != "train_size":
                runs = runs[runs["train_size"] == runs["train_size"].max()]
            times = largest_sizes(runs, axis, "fit_seconds")
            if learner == "majority" or times is None:
                continue
            if len(fitted := exponents(times).dropna()):
                span = f"{_SYMBOLS[axis]} = {times.columns[0]:,.12g} to {times.columns[-1]:,.12g}"
                spread = f" ± {fitted.sem():.2f}" if len(fitted) > 1 else ""
                mean = f"{fitted.mean():.2f}"
                yield [learner, span, mean + spread, len(fitted)], mean
