"""A measure over two axes or parameters, with a panel for each learner."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm, Normalize

from shufflelab.analysis.results import Results
from shufflelab.analysis.sweep import Sweep
from shufflelab.common.errors import InputError
from shufflelab.common.words import number, sentence_case
from shufflelab.entries.figures import ONE_PANEL, PlotOptions
from shufflelab.reporting.contents import Plot
from shufflelab.reporting.figures.crowding import IN_CELL
from shufflelab.reporting.figures.facets import facet_panels, facets_of, finish, within
from shufflelab.reporting.figures.marks import label_slots
from shufflelab.reporting.figures.selection import (
    Selection,
    axis_names,
    choose_axis,
    column,
    facet_axis,
    measure_names,
    select,
)
from shufflelab.reporting.figures.spread import Spread

_MOST_NUMBERED = (12, 7)
"""The rows and columns up to which the cells have room for their numbers."""


def heatmap_plot(results: Results, sweep: Sweep, options: PlotOptions) -> Plot:
    measures, typed = measure_names(results), options.y and options.y[0]
    if typed in measures or options.facet == ONE_PANEL:
        raise InputError(
            "A heat map has an axis as x and as y, a measure as value, and a panel for each "
            f"learner. Choose x and y from: {', '.join(axis_names(sweep))}."
        )
    measure = column("value", options.value or "test_error", measures)
    taken = facet_axis(sweep, options)
    named = [column("y", typed, axis_names(sweep))] if typed else []
    x = choose_axis("x", options.x, sweep, [*taken, *named])
    y = choose_axis("y", typed or None, sweep, [*taken, x])
    selection = select(results, _relevant(sweep, options, [x, y]), options, x, [y])
    spread = Spread.choose(results, measure, options)
    data = spread.table(results, selection)
    data = data.drop(columns=[f"{measure}_low", f"{measure}_high"])
    shown = f"{measure}_{spread.average}"
    values = data[shown].dropna()
    if values.empty:
        raise InputError(f"value: none of these runs has a {measure}.")
    if results.measure(measure).is_time and 0 < values.min() < values.max():
        scale: Normalize = LogNorm(values.min(), values.max())
    else:
        scale = Normalize(min(0, values.min()), values.max() or 1)
    facets = [
        {"series": label} | facet for label in selection.styles for facet in facets_of(selection)
    ]
    figure, grid = facet_panels(selection, facets, cells_by=y)
    for axes, facet in zip(grid, facets, strict=True):
        cells = within(data, facet).dropna(subset=y).pivot(index=y, columns=x, values=shown)
        mesh = _draw(axes, selection, cells, y, scale)
    words = selection.words
    # An inset stays with its panel when the panels are rearranged for a narrow page.
    key = figure.colorbar(mesh, grid[-1].inset_axes((1.04, 0, 0.05, 1)), format="%g")
    key.set_label(words.column(measure))
    key.ax.minorticks_off()
    key.ax.set_frame_on(False)
    cell_count = len(facets) * len(selection.ticks(x)) * len(selection.ticks(y))
    gaps = "A blank cell has no result." if len(values) < cell_count else ""
    explanation = [spread.sentence(data, ""), gaps]
    title = sentence_case(f"{words.column(measure)} by {words.column(x)} and {words.column(y)}")
    caption = f"{title}. {finish(results, selection, figure, explanation)}"
    ranges = [
        f"{label} from {number(part[shown].min())} to {number(part[shown].max())}"
        for label, part in selection.series(data.dropna(subset=shown))
    ]
    averaged = [(key.ax.yaxis.label, spread.average)] if data["runs"].max() > 1 else []
    alt = f"Heat map. {title}: {'; '.join(ranges)}."
    return Plot("", title, caption, figure, data, alt, averaged)


def _relevant(sweep: Sweep, options: PlotOptions, axes: list[str]) -> Sweep:
    """Unless they are asked for, leave out the majority and learners that lack the parameters."""
    runs = sweep.runs
    wanted = runs["learner"] != "majority"
    if parameters := [name for name in axes if name.startswith("param_")]:
        wanted &= runs[parameters].notna().any(axis="columns")
    if options.learners:
        wanted = runs["learner"].isin(options.learners)
    return replace(sweep, runs=runs[wanted]) if wanted.any() else sweep


def _draw(axes: Axes, selection: Selection, cells: pd.DataFrame, y: str, scale: Normalize) -> Any:
    rows, columns = selection.ticks(y), selection.ticks(selection.x)
    values = cells.reindex(index=rows, columns=columns).to_numpy(float)
    edges = (np.arange(len(ticks) + 1) - 0.5 for ticks in (columns, rows))
    mesh = axes.pcolormesh(*edges, values, cmap="YlGnBu", norm=scale, edgecolor="white", lw=0.6)
    if len(rows) <= _MOST_NUMBERED[0] and len(columns) <= _MOST_NUMBERED[1]:
        for (row, place), value in np.ndenumerate(values):
            if np.isfinite(value):
                is_share = not isinstance(scale, LogNorm) and abs(scale.vmax or 0) <= 1
                text = f"{value:.2f}" if is_share else number(float(f"{value:.2g}"))
                text = "<0.01" if value > 0 and text == "0.00" else text
                colour = "white" if scale(value) > 0.55 else "black"
                look: Any = {"ha": "center", "va": "center", "size": "small", "color": colour}
                axes.text(place, row, text, gid=IN_CELL, in_layout=False, **look)
    words = selection.words
    label_slots(axes, selection, selection.x)
    axes.set_yticks(range(len(rows)), map(words.category, rows))
    axes.set(xlabel=words.column(selection.x), ylabel=words.column(y), frame_on=False)
    axes.set_xlim(-0.5, len(columns) - 0.5)
    if selection.has_categories(y):
        axes.set_ylim(len(rows) - 0.5, -0.5)
    axes.tick_params(length=0)
    axes.grid(visible=False)
    return mesh
