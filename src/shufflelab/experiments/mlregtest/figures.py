"""The figures of a study on MLRegTest: a dot for each learner in each group of languages."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from shufflelab.analysis.results import Results
from shufflelab.analysis.sweep import averages
from shufflelab.common.words import number
from shufflelab.reporting.contents import Plot
from shufflelab.reporting.options import PlotOptions
from shufflelab.reporting.style import GREY, footnote, learner_styles, panels, place_legend

Styles = dict[str, dict[str, Any]]


def series_styles(
    runs: pd.DataFrame, entries: Sequence[Mapping[str, Any]], options: PlotOptions
) -> Styles:
    """The look of each series to draw: its learner's colour, and a marker for each variant."""
    looks, styles = learner_styles(runs["learner"].unique(), entries), {}
    for learner in dict.fromkeys([*(options.order or ()), *(options.learners or looks)]):
        if learner in (options.learners or looks):
            colour = options.colors.get(learner, looks[learner]["color"])
            markers = cycle(dict.fromkeys([looks[learner]["marker"] or "o", *"osD^v"]))
            for series in runs.loc[runs["learner"] == learner, "series"].unique():
                styles[series] = {"color": colour, "marker": next(markers), "linestyle": ""}
    return styles


def dot_plot(
    results: Results,
    name: str,
    title: str,
    runs: pd.DataFrame,
    keys: list[str],
    measures: dict[str, str],
    styles: Styles,
    source: str,
) -> Plot:
    """A panel for each of the `measures`, with the groups of languages that `keys` make as x."""
    is_error = "recovered" not in measures
    totals = runs.groupby(keys, sort=keys != ["family"])["language"].nunique()
    data = averages(results, runs, ["series", *keys], list(measures))
    data = data.filter(regex="(?<!_median)(?<!_q1)(?<!_q3)$")
    data["languages"] = runs.groupby(["series", *keys], sort=False)["language"].nunique().to_numpy()
    data["slot"] = totals.index.get_indexer(data.set_index(keys).index)
    data["is_subset"] = data["languages"] < totals.to_numpy()[data["slot"]]
    data = data[data["series"].isin(styles)]
    data = data.dropna(subset=[f"{measure}_mean" for measure in measures], how="all")
    styles = {series: look for series, look in styles.items() if series in set(data["series"])}
    figure, grid = panels(len(measures), 2, sharey=True)
    for axes, (measure, heading) in zip(grid, measures.items(), strict=True):
        handles = _draw(axes, data, measure, styles)
        if is_error and "majority" not in styles:
            # Every test set is balanced, so a constant answer errs on half of it.
            handles["majority"] = axes.axhline(0.5, label="majority", color=GREY, ls="--", zorder=1)
        groups = totals.index.to_frame().astype(str).agg("\n".join, axis="columns")
        axes.set_xticks(range(len(groups)), groups)
        below = "family of languages" if keys == ["family"] else "alphabet size, and width below it"
        axes.set(title=heading, xlabel=below, xlim=(-0.5, len(groups) - 0.5))
        for slot in range(1, len(groups), 2):
            axes.axvspan(slot - 0.5, slot + 0.5, color=GREY, alpha=0.07, linewidth=0, zorder=0)
    for axes in grid[::2]:
        axes.set_ylabel("test error" if is_error else "share of targets recovered")
    if not is_error:
        grid[0].set_ylim(-0.05, 1.05)
    place_legend(figure, list(handles.values()), list(handles))
    notes = ["Means over the languages; error bars span ± one standard error."]
    if data["is_subset"].any():
        notes.append("A hollow marker covers only some of its group's languages.")
    footnote(figure, caption := " ".join([*notes, source]))
    last, heading = list(measures.items())[-1]
    means = runs.groupby("series")[last].mean()
    overall = "; ".join(f"{series} {number(means[series])}" for series in styles)
    alt = (
        f"{title}, with a dot for each learner. Means{heading and f' on the {heading}'}: {overall}."
    )
    shown = data.drop(columns="slot").rename(columns={"series": "learner"})
    return Plot(name, title, caption, figure, shown, alt)


def _draw(axes: Axes, data: pd.DataFrame, measure: str, styles: Styles) -> dict[str, Any]:
    """Draw each series, and return its key for the legend."""
    handles = {}
    for index, (series, look) in enumerate(styles.items()):
        part = data[data["series"] == series]
        at = part["slot"].to_numpy() + 0.8 * ((index + 0.5) / len(styles) - 0.5)
        mean, error = part[f"{measure}_mean"].to_numpy(), part[f"{measure}_sem"].to_numpy()
        axes.vlines(at, mean - error, mean + error, color=look["color"], linewidth=0.9)
        is_subset = part["is_subset"].to_numpy()
        (full,) = axes.plot(at, np.where(is_subset, np.nan, mean), **look)
        (hollow,) = axes.plot(at[is_subset], mean[is_subset], markerfacecolor="white", **look)
        handles[series] = hollow if is_subset.all() else full
    return handles
