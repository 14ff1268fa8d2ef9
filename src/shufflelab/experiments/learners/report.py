"""Figures and tables for a study of learners."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from shufflelab.analysis.results import Results
from shufflelab.analysis.sweep import Sweep, averages, axis_text, series_labels, sweeps
from shufflelab.common.numbers import number
from shufflelab.experiments.learners.growth import growth_table
from shufflelab.reporting.contents import Plot, Table, timing_warning
from shufflelab.reporting.options import PlotOptions

_MEASURES = ("test_error", "exact_error", "train_error", "fit_seconds", "predict_seconds")
_LABELLED = ("precision", "recall")
_MAX_LEARNER_COLUMNS = 10


def summary(results: Results) -> pd.DataFrame:
    swept = {axis for sweep in sweeps(results) for axis in sweep.axes}
    # A drawn target differs in every repeat, so it is a key only where the study lists targets.
    keys = [c for c in results.provenance["axis_columns"] if c != "target"]
    runs = results.runs
    if "target" in swept:
        runs = runs.assign(target=runs["target"].where(runs["target_kind"] == "given"))
        keys.append("target")
    return averages(runs, keys, [name for name in (*_MEASURES, *_LABELLED) if name in runs])


def figures(results: Results, options: PlotOptions) -> Iterator[Plot]:
    from shufflelab.reporting.curves import curve_plots

    options.check_learners({*results.runs["learner"], "majority"})
    for sweep in sweeps(results):
        yield from curve_plots(results, _sized(sweep), options)


def _sized(sweep: Sweep) -> Sweep:
    """Where a study trains on all of its labelled strings, their number is the training size."""
    sizes = sweep.runs.get("train_strings")
    if sizes is None or sizes.nunique() != 1 or sweep.runs["train_size"].notna().any():
        return sweep
    return replace(sweep, runs=sweep.runs.assign(train_size=int(sizes.max())))


def tables(results: Results) -> Iterator[Table]:
    for sweep in sweeps(results):
        yield _by_learner(sweep, "test_error", results.study["figures"]["average"])
    for sweep in sweeps(results):
        yield _by_learner(sweep, "fit_seconds", "median")
    yield from growth_table(sweeps(results))
    if results.ok["hypothesis"].notna().any():
        yield _patterns(results)
    rows = [
        {"alphabet": about["arguments"].get("alphabet")} | row
        for about in results.provenance["corpora"].values()
        for row in about["statistics"]
    ]
    if rows:
        described = "; ".join(results.provenance["notes"]["corpora"].values())
        frame = pd.DataFrame(rows, dtype=object).dropna(axis="columns", how="all")
        yield Table("corpus", "The corpus", f"Data: {described}.", frame)


def _by_learner(sweep: Sweep, measure: str, average: str) -> Table:
    """A row for each point of the grid and, where they fit, a column for each learner."""
    runs = sweep.runs.assign(learner=series_labels(sweep.runs, sweep.parameters))
    axes = sweep.axes or [name for name in ("n", "train_size", "noise") if name in runs][:1]
    data = averages(runs, [*axes, "learner"], [measure])
    data[axes] = data[axes].map(lambda value: "all" if pd.isna(value) else axis_text(value))
    data[measure] = [_cell(row, measure, average) for row in data.to_dict("records")]
    frame = data[[*axes, "learner", measure]]
    if data["learner"].nunique() <= _MAX_LEARNER_COLUMNS and not set(axes) & {*data["learner"]}:
        frame = data[axes].drop_duplicates()
        for learner, part in data.groupby("learner", sort=False):
            column = part[[*axes, measure]].rename(columns={measure: learner})
            frame = frame.merge(column, how="left", on=axes)
    what = "median (quartiles)" if average == "median" else "mean ± standard error"
    if measure == "test_error":
        caption = "The share of test strings labelled wrongly, over the repeats."
        return Table(sweep.file_name("error"), sweep.title(f"Test error, {what}"), caption, frame)
    caption = f"Taken in the process, after compilation. {timing_warning(runs)}".strip()
    return Table(sweep.file_name("time"), sweep.title(f"Seconds to fit, {what}"), caption, frame)


def _cell(row: dict[str, float], measure: str, average: str) -> str:
    missing = f"{row['missing']} of {row['runs']} missing"
    if row["missing"] == row["runs"]:
        return missing

    def shown(statistic: str) -> str:
        value = row[f"{measure}_{statistic}"]
        return number(value) if measure == "fit_seconds" else f"{value:.{3 + (average == 'mean')}f}"

    if average == "median":
        text = f"{shown('median')} ({shown('q1')}–{shown('q3')})"
    else:
        text = shown("mean") + f" ± {shown('sem')}" * (row["runs"] - row["missing"] > 1)
    return f"{text}, {missing}" if row["missing"] else text


def _patterns(results: Results) -> Table:
    runs = results.ok.dropna(subset="hypothesis")
    varying = [
        name
        for name in results.provenance["axis_columns"]
        if name not in ("target", "learner", "target_length") and runs[name].nunique() > 1
    ]
    shown = [*varying, "repeat", "learner", "target", "hypothesis", "positive_rate", "test_error"]
    # Repeat by repeat, so that the rows a report has room for cover the whole grid.
    frame = runs.sort_values("repeat", kind="stable")[[name for name in shown if name in runs]]
    caption = "λ is the empty pattern, which accepts every string, and ∅ accepts none."
    title = "Learned patterns" + " beside their targets" * ("target" in frame)
    return Table("patterns", title, caption, frame)
