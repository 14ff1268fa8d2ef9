"""Figures and tables for a study on MLRegTest's languages."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from shufflelab.analysis.results import Results
from shufflelab.analysis.sweep import averages, series_labels
from shufflelab.reporting.contents import Plot, Table
from shufflelab.reporting.options import PlotOptions
from shufflelab.reporting.style import footnote, learner_styles, legend_above, panels

_TESTS = {
    "short_error": "short",
    "long_error": "long",
    "short_adversarial_error": "short adversarial",
    "long_adversarial_error": "long adversarial",
}
FIGURE_OPTIONS = ("learners",)
_SOURCE = "Languages from MLRegTest (van der Poel et al., 2024); the strings are drawn anew."


def summary(results: Results) -> pd.DataFrame:
    keys = ["family", "alphabet_size", "width", "train_size", "learner"]
    return averages(_labelled(results), keys, [*_TESTS, "train_error", "fit_seconds"])


def tables(results: Results) -> Iterator[Table]:
    runs = _labelled(results)
    caption = f"The share of test strings labelled wrongly; guessing gives 0.5. {_SOURCE}"
    yield Table("error", "Mean test error", caption, _means(runs, ["family"]))
    by_shape = _means(runs, ["alphabet_size", "width"])
    yield Table("error-by-shape", "Mean test error by alphabet and width", caption, by_shape)
    shown = ["language", "train_size", "learner", "target", "hypothesis", "long_error"]
    learned = runs.dropna(subset="hypothesis")[shown]
    if len(learned):
        caption = "An SP language holds the strings that contain none of the patterns."
        yield Table("patterns", "Learned patterns beside their targets", caption, learned)


def figures(results: Results, options: PlotOptions) -> Iterator[Plot]:
    known = set(results.runs["learner"])
    options.check_learners(known)
    runs = _labelled(results)[results.runs["learner"].isin(options.learners or known)]
    if runs["train_size"].nunique() > 1:
        runs = runs.assign(learner=runs["learner"] + ", " + runs["train_size"].astype(str))
    data = averages(runs, ["learner", "alphabet_size", "width"], list(_TESTS))
    data = data.filter(regex="(?<!_median)(?<!_q1)(?<!_q3)$")
    shapes = sorted(set(zip(data["alphabet_size"], data["width"], strict=True)))
    styles = learner_styles(data["learner"].unique())
    figure, grid = panels(len(_TESTS), 2, sharey=True)
    for axes, (measure, title) in zip(grid, _TESTS.items(), strict=True):
        for index, (learner, part) in enumerate(data.groupby("learner", sort=False)):
            pairs = zip(part["alphabet_size"], part["width"], strict=True)
            at = np.array(list(map(shapes.index, pairs))) + 0.4 * (
                (index + 0.5) / len(styles) - 0.5
            )
            look: Any = styles[learner] | {
                "linestyle": "",
                "marker": styles[learner]["marker"] or "_",
            }
            axes.errorbar(
                at, part[f"{measure}_mean"], part[f"{measure}_sem"], label=learner, **look
            )
        if "majority" not in styles:
            # Every test set is balanced, so a constant answer errs on half of it.
            axes.axhline(
                0.5, label="majority", zorder=1, **learner_styles(["majority"])["majority"]
            )
        axes.set_xticks(range(len(shapes)), [f"{size}\n{width}" for size, width in shapes])
        axes.set(title=f"{title} test", xlabel="alphabet size, and width below it")
    for axes in grid[::2]:
        axes.set_ylabel("test error")
    legend_above(figure)
    footnote(figure, _SOURCE)
    caption = f"Test error: mean over languages, ± one standard error. {_SOURCE}"
    yield Plot("error", "Error", caption, figure, data)


def _labelled(results: Results) -> pd.DataFrame:
    """The runs, with each learner named after its swept parameters too."""
    parameters = [name for name in results.runs.columns if name.startswith("param_")]
    return results.runs.assign(learner=series_labels(results.runs, parameters))


def _means(runs: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    keys = ["learner", *["train_size"] * (runs["train_size"].nunique() > 1), *keys]
    data = averages(runs, keys, list(_TESTS)).sort_values("learner", kind="stable")
    means = {
        title: data[f"{name}_mean"].map("{:.4f}".format, "ignore") for name, title in _TESTS.items()
    }
    return data[keys].assign(runs=data["runs"] - data["missing"], **means)
