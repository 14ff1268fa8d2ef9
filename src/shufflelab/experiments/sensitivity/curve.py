"""The specification curve: every reading's result, sorted, above the choices that it made."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from shufflelab.experiments.sensitivity.comparison import BETTER, IMPOSSIBLE, UNDECIDED, WORSE
from shufflelab.experiments.sensitivity.readings import HEADINGS, REFERENCE
from shufflelab.reporting.style import GREY, blank_figure, footnote, learner_styles, legend_above

_COLOURS = {name: look["color"] for name, look in learner_styles(["greedy", "kernel"]).items()}
_LOOKS = {
    BETTER: ("greedy more accurate", _COLOURS["greedy"], "o"),
    UNDECIDED: ("undecided", GREY, "D"),
    WORSE: ("kernel machine more accurate", _COLOURS["kernel"], "s"),
    IMPOSSIBLE: ("impossible", "black", "x"),
}
_CURVE_INCHES, _ROW_INCHES = 2.3, 0.135


def specification_curve(ranked: pd.DataFrame, options: dict[str, list[str]]) -> Figure:
    """`ranked` has a row for each reading, with its `rank`. `options` are in the order to show."""
    grid_inches = _ROW_INCHES * sum(len(labels) + 0.5 for labels in options.values())
    figure = blank_figure(7.2, _CURVE_INCHES + grid_inches + 0.8)
    heights = [_CURVE_INCHES, max(grid_inches, _ROW_INCHES)]
    curve, grid = figure.subplots(2, sharex=True, height_ratios=heights)
    _draw_curve(curve, ranked)
    _draw_grid(grid, ranked, options)
    for rank in ranked.loc[ranked["design"] == REFERENCE, "rank"]:
        for axes, label in (curve, "reference reading"), (grid, None):
            axes.axvspan(rank - 0.5, rank + 0.5, color="#F0E442", lw=0, zorder=0, label=label)
    grid.set(xlim=(0, len(ranked) + 1), xlabel="readings, sorted by the difference")
    legend_above(figure, [label for label, _, _ in _LOOKS.values()])
    footnote(
        figure,
        "Each column is one reading. Bars are 95% intervals of the mean paired difference, pooled "
        "over n. A hollow mark lacks some pairs, as its data could not be drawn or a run failed.",
    )
    return figure


def _draw_curve(axes: Axes, ranked: pd.DataFrame) -> None:
    axes.axhline(0, color="black", linewidth=0.6)
    for verdict, (label, colour, marker) in _LOOKS.items():
        part = ranked[ranked["accuracy"] == verdict]
        if part.empty:
            continue
        at, means = part["rank"].to_numpy(), part["mean_difference"].to_numpy()
        if verdict == IMPOSSIBLE:
            means = np.zeros(len(part))
        axes.vlines(at, part["low"], part["high"], color=colour, linewidth=0.9)
        look: dict[str, Any] = {
            "linestyle": "",
            "marker": marker,
            "color": colour,
            "markersize": 3.2,
        }
        axes.plot(at, means, label=label, **look)
        lacks = (part["impossible_pairs"] + part["failed_pairs"] > 0).to_numpy()
        axes.plot(at[lacks], means[lacks], markerfacecolor="white", **look)
    axes.set_ylabel("test error,\ngreedy − kernel")


def _draw_grid(axes: Axes, ranked: pd.DataFrame, options: dict[str, list[str]]) -> None:
    colours = ranked["accuracy"].map(lambda verdict: _LOOKS[verdict][1])
    ticks: dict[float, str] = {}
    row = 0.0
    for index, (choice, labels) in enumerate(options.items()):
        if index % 2 == 0:
            axes.axhspan(row - 0.75, row + len(labels) - 0.25, color="#F2F2F2", lw=0, zorder=-1)
        for label in labels:
            made = ranked[choice] == label
            at = ranked.loc[made, "rank"]
            axes.scatter(at, [row] * len(at), s=22, c=list(colours[made]), marker="|", lw=1.8)
            ticks[row] = f"{HEADINGS[choice]}: {label}"
            row += 1
        row += 0.5
    axes.set_yticks(list(ticks), list(ticks.values()), fontsize="small")
    axes.set_ylim(max(row, 1) - 0.75, -0.75)
    axes.tick_params(axis="y", length=0)
    axes.grid(visible=False)
