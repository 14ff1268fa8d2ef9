"""Figures and tables for a study of theory."""

import json
from collections.abc import Iterator

import numpy as np
import pandas as pd

from shufflelab.analysis.results import Results
from shufflelab.experiments.theory.attempts import KEYS, attempts
from shufflelab.experiments.theory.statements import EXAMPLE, STATEMENTS
from shufflelab.reporting.contents import Plot, Table
from shufflelab.reporting.options import PlotOptions

_SMALLEST_SHOWN = 2


def summary(results: Results) -> pd.DataFrame:
    frame = attempts(results)
    frame = frame.assign(
        query_share=frame["queries"] / frame["query_bound"],
        # An instance that never fails counts as the loosest.
        factor=2 ** frame["doublings_to_fail"].fillna(np.inf if results.study["sweep"] else np.nan),
    )
    grouped = frame.groupby(KEYS, sort=False).agg(
        instances=("error", "size"),
        failures=("too_wrong", "sum"),
        largest_error=("error", "max"),
        largest_query_share=("query_share", "max"),
        median_tolerance=("tolerance", "median"),
        least_failing_factor=("factor", "min"),
        median_failing_factor=("factor", lambda values: values.quantile(interpolation="lower")),
    )
    return grouped.reset_index()


def tables(results: Results) -> Iterator[Table]:
    totals = _titled(summary(results))
    caption = (
        "An instance fails if its exact error is above ε, or for a lemma above 0. The last column "
        "is the largest share of the explicit bound on queries that an instance used."
    )
    shown = totals[[*KEYS, "instances", "failures", "largest_error", "largest_query_share"]]
    yield Table("statements", "The statements against the adversary", caption, shown)
    if results.study["sweep"]:
        caption = (
            "The power of two by which the stated tolerance must grow before an instance fails."
        )
        factors = ["least_failing_factor", "median_failing_factor"]
        shown = totals.loc[totals["failures"] == 0, [*KEYS, "median_tolerance", *factors]]
        yield Table("looseness", "How loose the tolerances that hold are", caption, shown)
    frame = attempts(results)
    failed = frame[frame["too_wrong"]].drop_duplicates(["statement", "version", "repeat"])
    if len(failed):
        by_size = failed.sort_values(["n", "alphabet_size"], kind="stable")
        smallest = by_size.groupby(["statement", "version"]).head(_SMALLEST_SHOWN).sort_index()
        shown = _titled(smallest)[[*KEYS, "target", "allowed", "error", "failing_source"]]
        caption = "runs.csv holds every failing instance with its source."
        yield Table("counterexamples", "The smallest counterexamples", caption, shown)


def figures(results: Results, options: PlotOptions) -> Iterator[Plot]:
    from shufflelab.experiments.theory.figures import cluster_plot, tolerance_plot, unimodality_plot

    frame = attempts(results)
    if results.study["sweep"] and len(frame):
        yield tolerance_plot(frame)
    for _, run in results.ok[results.ok["statement"] == EXAMPLE].iterrows():
        example = json.loads(run["example"])
        yield cluster_plot(example)
        yield unimodality_plot(example)


def _titled(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.assign(statement=[STATEMENTS[name].title for name in frame["statement"]])
