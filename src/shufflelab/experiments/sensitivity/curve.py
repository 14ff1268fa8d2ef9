"""The specification curve: every reading's result, sorted, above the choices that it made."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from shufflelab.experiments.sensitivity.comparison import BETTER, IMPOSSIBLE, UNDECIDED, WORSE
from shufflelab.experiments.sensitivity.readings import HEADINGS, REFERENCE
from shufflelab.reporting.figures.style import (
    GREY,
    blank_figure,
    footnote,
    learner_styles,
    legend_above,
)

_COLOURS = {name: look["color"] for name, look in learner_styles(["greedy", "kernel"]).items()}
_LOOKS = {
    BETTER: ("greedy more accurate", _COLOURS["greedy"], "o"),
    UNDECIDED: ("undecided", GREY, "D"),
    WORSE: ("kernel machine more accurate", _COLOURS["kernel"], "s"),
    IMPOSSIBLE: ("impossible", "black", "x"),
}
# It fits the text of a page, so that print does not shrink its type.
_TEXT_WIDTH = 6.0
_CURVE_INCHES, _ROW_INCHES = 1.8, 0.14


def specification_curve(ranked: pd.DataFrame, options: dict[str, list[str]]) -> Figure:
    """`ranked` has a row for each reading, with its `rank`. `options` are in the order to show."""
    grid_inches = _ROW_INCHES * sum(len(labels) + 1 for labels in options.values())
    figure = blank_figure(_TEXT_WIDTH, _CURVE_INCHES + grid_inches + 0.6)
    heights = [_CURVE_INCHES, max(grid_inches, _ROW_INCHES)]
    curve, grid = figure.subplots(2, sharex=True, height_ratios=heights)
    _draw_curve(curve, ranked)
    _draw_grid(grid, ranked, options)
    for rank in ranked.loc[ranked["design"] == REFERENCE, "rank"]:
        for axes in curve, grid:
            axes.axvspan(rank - 0.5, rank + 0.5, color="#F7F0A0", lw=0, zorder=0)
    grid.set(xlim=(0, len(ranked) + 1), xlabel="readings, sorted by the difference")
    legend_above(figure, [label for label, _, _ in _LOOKS.values()])
    footnote(
        figure,
        "Each column is a reading, and the yellow one is the reference. Bars are 95% intervals of "
        "the mean paired difference, pooled over n; colours are the verdicts after Holm's "
        "correction. A hollow mark rests on fewer pairs, as some "
        "were impossible or failed; its bar may leave the panel.",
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
    # The bar of a reading with two or three pairs would flatten all the others.
    is_whole = ranked["impossible_pairs"] + ranked["failed_pairs"] == 0
    ends = np.r_[0, ranked["mean_difference"], ranked["low"][is_whole], ranked["high"][is_whole]]
    axes.set_ylim(max(np.nanmin(ends), -1) - 0.03, min(np.nanmax(ends), 1) + 0.03)


def _draw_grid(axes: Axes, ranked: pd.DataFrame, options: dict[str, list[str]]) -> None:
    colours = ranked["accuracy"].map(lambda verdict: _LOOKS[verdict][1])
    rows: list[str] = []
    headings: list[int] = []
    for choice, labels in options.items():
        if len(headings) % 2 == 0:
            ends = len(rows) - 0.5, len(rows) + len(labels) + 0.5
            axes.axhspan(*ends, color="#F2F2F2", lw=0, zorder=-1)
        headings.append(len(rows))
        rows.append(HEADINGS[choice])
        for label in labels:
            made = ranked[choice] == label
            at = ranked.loc[made, "rank"]
            axes.scatter(at, [len(rows)] * len(at), 22, list(colours[made]), marker="|", lw=1.8)
            rows.append(label)
    # Text grows a little between layout and print, so the longest label needs a margin.
    axes.set_yticks(range(len(rows)), [f"\N{EM SPACE}{row}" for row in rows])
    for row in headings:
        axes.get_yticklabels()[row].set_fontweight("bold")
    axes.set_ylim(max(len(rows), 1) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.grid(visible=False)
