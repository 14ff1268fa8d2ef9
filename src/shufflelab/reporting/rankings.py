"""Which rankings over several corpora a study gets. Each has two tables and a diagram."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import pandas as pd

from shufflelab.analysis.pairing import each_filtered, with_accuracy, with_series
from shufflelab.analysis.ranks import MIN_DATA_SETS, Ranking, data_set_count, ranking
from shufflelab.analysis.results import Results
from shufflelab.analysis.sweep import Sweep, file_names, sweeps
from shufflelab.common.errors import InputError
from shufflelab.common.words import counted
from shufflelab.entries.figures import PlotOptions
from shufflelab.entries.tables import TableOptions

NAME = "ranks"
TEST = "Wilcoxon's signed-rank test, with Holm's correction over all pairs"


class Ranked(NamedTuple):
    name: str
    title: str
    ranking: Ranking
    options: TableOptions


def by_columns(results: Results, options: TableOptions) -> TableOptions:
    """A table's options, with each parameter named by its column in these results."""
    learners = [entry.label for entry in results.study.learners]
    return options.with_columns(results.record.axis_columns, learners)


def rank_entries(results: Results) -> dict[str, TableOptions]:
    """The entries of the study's `tables` that rank. One that is called `ranks` need not say so."""
    implied = NAME if data_set_count(results.runs) >= MIN_DATA_SETS else None
    return {
        name: by_columns(results, options)
        for name, options in results.study.tables.items()
        if options.kind == NAME or (options.kind is None and name == implied)
    }


def by_measure(
    results: Results, name: str | None, given: Mapping[str, Any]
) -> tuple[Results, str | None, Mapping[str, Any]]:
    """Make a request for the figure `ranks` with a `y` into one for `ranks-Y`."""
    if name != NAME or not given.get("y") or data_set_count(results.runs) < MIN_DATA_SETS:
        return results, name, given
    measure, *more = PlotOptions.parse({"y": given["y"]}).y or [""]
    if more:
        raise InputError("y: the figure ranks takes one measure.")
    ranking(results, results.runs, measure)  # It refuses a measure that cannot be ranked.
    first, name = rank_entries(results).get(NAME, TableOptions()), _name_of(measure)
    entry = first.model_copy(update={"kind": NAME, "metric": measure, "prefer": None})
    results = results.with_study(tables=results.study.tables | {name: entry})
    return results, name, {key: value for key, value in given.items() if key != "y"}


def _name_of(measure: str) -> str:
    return f"{NAME}-{file_names([measure])[0]}"


def rankings(results: Results, runs: pd.DataFrame) -> Iterator[Ranked]:
    """By the error, by each metric and as the study asks: for each grid, or else for them all."""
    if data_set_count(runs) < MIN_DATA_SETS:
        return
    own = rank_entries(results)
    first = own.get(NAME, TableOptions())
    metrics = (metric.column for metric in results.study.metrics)
    entries = {NAME: first} | {
        _name_of(metric): first.model_copy(update={"metric": metric, "prefer": None})
        for metric in metrics
        if metric != first.metric
    }
    grids = [grid for grid in sweeps(results) if data_set_count(grid.runs) >= MIN_DATA_SETS]
    for grid in grids or [Sweep("", results.runs, [], [])]:
        for name, options in (entries | own).items():
            part = with_series(with_accuracy(runs[runs.index.isin(grid.runs.index)]))
            part = each_filtered(part, options.at) if len(part) else part
            present = {*part["learner"], *part["series"]}
            shown = [n for n in options.learners or part["learner"].unique() if n in present]
            part = part[part["learner"].isin(shown) | part["series"].isin(shown)]
            is_enough = data_set_count(part) >= MIN_DATA_SETS and part["series"].nunique() > 1
            has_direction = options.prefer or results.measure(options.metric).better
            if is_enough and has_direction and options.metric in part:
                baseline = options.baseline if options.baseline in present else None
                found = ranking(results, part, options.metric, shown, baseline, options.prefer)
                title = grid.title(f"Ranks by {results.kind.words(options.metric)}")
                yield Ranked(grid.file_name(name), title, found, options)


def what_is_ranked(results: Results, found: Ranking, metric: str) -> str:
    size = counted(len(found.values.dropna(how="all")), "data set")
    return f"Each learner's mean rank by {results.kind.words(metric)} over {size}, where 1 is best."
