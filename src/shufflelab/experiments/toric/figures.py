"""The figures of a toric study."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from shufflelab.analysis.results import Results
from shufflelab.experiments.toric.selection import runs_of_part, with_baselines
from shufflelab.reporting.contents import Plot
from shufflelab.reporting.options import PlotOptions

TITLES = {"total_variation": "Total variation", "missing_mass": "Missing mass"}
ESTIMATORS = ("empirical", "ngram", "pcfg-refitted", "pcfg-learned", "chain-true", "chain-learned")
MONTE_CARLO = "The n-gram model and the PCFGs are scored on 20,000 draws from the true law."
_AXES = {"train_size": "sentences in the text", "steps": "steps of the chain"}
_GIVEN_RULES = "pcfg-refitted and chain-true are given the true rules."


def figures(results: Results, options: PlotOptions) -> Iterator[Plot]:
    from shufflelab.reporting.presets import preset_plot

    def draw(runs: pd.DataFrame, x: str, fixed: str, name: str, title: str, **more: Any) -> Plot:
        labels = _AXES | {source: source for source in runs["source"].unique()}
        data = f"sentences drawn from known grammars, with {runs[fixed].iloc[0]:,} {_AXES[fixed]}"
        runs = runs.drop(columns=fixed).astype({x: int}).rename(columns={"estimator": "learner"})
        shared: dict[str, Any] = {
            "x": x,
            "facet": "source",
            "labels": labels,
            "log_x": True,
            "band": "quartiles",
        }
        return preset_plot(
            results, runs, options, name, title, data, average="mean", **shared, **more
        )

    if len(runs := runs_of_part(results, "known")):
        paired = with_baselines(runs)
        for x, fixed, name in (
            ("train_size", "steps", "sample-size"),
            ("steps", "train_size", "chain-length"),
        ):
            if len(sweep := _longest_sweep(paired, x, fixed)):
                title = f"Distance from the true law against the {_AXES[x]}"
                order = [each for each in ESTIMATORS if each in set(sweep["estimator"])]
                note = f"{_GIVEN_RULES} {MONTE_CARLO}"
                yield draw(sweep, x, fixed, name, title, y=list(TITLES), order=order, note=note)
    runs = runs_of_part(results, "language")
    if len(runs) and len(sweep := _longest_sweep(runs, "train_size", "steps")):
        title = "Recall and precision against the size of the text"
        shares = [y for y in ("recall", "precision") if y in sweep and sweep[y].notna().any()]
        note = (
            "Recall is the share of test sentences that the learned grammar parses. Precision is "
            "the share of the chain's new sentences that are in the language."
        )
        yield draw(sweep, "train_size", "steps", "languages", title, y=shares, note=note)


def _longest_sweep(runs: pd.DataFrame, x: str, fixed: str) -> pd.DataFrame:
    """The runs at the value of `fixed` with most values of `x`, of the grammars that vary there."""
    at_value = runs[runs[fixed] == runs.groupby(fixed)[x].nunique().idxmax()]
    return at_value[at_value.groupby("source")[x].transform("nunique") > 1]
