"""One measure against another, with a line that joins the values of an axis."""

from dataclasses import replace
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator

from shufflelab.analysis.results import Results
from shufflelab.analysis.sweep import Sweep
from shufflelab.common.errors import InputError
from shufflelab.common.words import sentence_case, sentences
from shufflelab.entries.figures import PlotOptions
from shufflelab.reporting.contents import Plot, timing_warning
from shufflelab.reporting.figures.crowding import OPTIONAL
from shufflelab.reporting.figures.facets import (
    facet_panels,
    facets_of,
    finish,
    ranges,
    within,
)
from shufflelab.reporting.figures.marks import YAxis
from shufflelab.reporting.figures.selection import (
    Selection,
    axis_names,
    choose_axis,
    column,
    facet_axis,
    measure_names,
    select,
)
from shufflelab.reporting.figures.spread import Spread, explanation

_FEW_DECADES = 100


def tradeoff_plot(results: Results, sweep: Sweep, options: PlotOptions) -> Plot:
    measures = measure_names(results)
    if options.x not in measures and {options.x, f"param_{options.x}"} & {*axis_names(sweep)}:
        raise InputError(f"x: {options.x} is an axis. Give a measure as x, or remove along.")
    x = column("x", str(options.x), measures)
    y = column("y", (options.y or ["test_error"])[0], measures)
    if x == y:
        raise InputError(f"y: {y!r} is x already. Choose another measure.")
    along = choose_axis("along", options.along, sweep, facet_axis(sweep, options))
    runs = sweep.runs
    # The majority costs nothing, and would stretch the axis of cost.
    if "majority" not in (options.learners or ()) and (runs["learner"] != "majority").any():
        runs = runs[runs["learner"] != "majority"]
    selection = select(results, replace(sweep, runs=runs), options, along)
    spreads = [Spread.choose(results, measure, options) for measure in (x, y)]
    tables = [spread.table(results, selection) for spread in spreads]
    data = tables[0].join(tables[1].drop(columns=tables[0].columns, errors="ignore"))
    # A learner without this parameter is one point.
    is_lacking = ~data["learner"].isin(runs.loc[runs[along].notna(), "learner"])
    data = data.assign(**{along: data[along].mask(is_lacking)}).drop_duplicates(selection.keys)
    middles = [f"{spread.measure}_{spread.average}" for spread in spreads]
    is_placed = data[middles].notna().all(axis="columns")
    if not is_placed.any():
        raise InputError(f"x and y: none of these runs has both {x} and {y}.")
    drawn = data[data["series"].isin(data.loc[is_placed, "series"])]
    scales = [
        YAxis.of(selection, spread.measure, drawn[middle], name)
        for spread, middle, name in zip(spreads, middles, "xy", strict=True)
    ]

    # The axis is not drawn, so that the panels need no room for its values.
    unranged = replace(selection, x=x)
    facets, words = facets_of(selection), selection.words
    figure, grid = facet_panels(unranged, facets)
    for axes, facet in zip(grid, facets, strict=True):
        _draw(axes, selection, within(drawn, facet), spreads, scales)
        if axes is not grid[0]:
            axes.sharex(grid[0])
    averaged, meanings, notes = [], {}, []
    for spread, scale, middle in zip(spreads, scales, middles, strict=True):
        highest = drawn[f"{spread.measure}_high"].fillna(drawn[middle]).max()
        for axes in grid:
            scale.label(axes, highest, scale.name)
            if drawn["runs"].max() > 1:
                averaged.append((getattr(axes, f"{scale.name}axis").label, spread.average))
        meanings[spread.measure] = spread.sentence(drawn, "error bars")
        notes.append(scale.note(drawn[middle]))
        if results.measure(spread.measure).is_time:
            notes.append(timing_warning(runs))
    if scales[0].foot and not options.x_limits:
        _narrow(grid[0], np.concatenate(scales[0].band(drawn, spreads[0])))
    joined = f"The labels give the {words.column(along)}, where there is room."
    title = sentence_case(
        f"{words.column(y)} against {words.column(x)}, along {words.column(along)}"
    )
    said = [explanation(meanings, words), joined, *dict.fromkeys(notes)]
    caption = sentences(f"{title}.", finish(results, selection, figure, said))
    spans = (
        f"{sentence_case(words.column(spread.measure))}: {ranges(drawn, middle)}."
        for spread, middle in zip(spreads, middles, strict=True)
    )
    return Plot("", title, caption, figure, data, sentences(f"{title}.", *spans), averaged)


def _narrow(axes: Axes, places: np.ndarray) -> None:
    """Fit a logarithmic x axis to its values, as whole decades would crowd the points."""
    least, most = np.nanmin(places), np.nanmax(places)
    margin = max((most / least) ** 0.08, 1.6)
    axes.set_xlim(least / margin, most * margin)
    if most / least < _FEW_DECADES:
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 3) if most / least > 5 else (1, 2, 5)))


def _draw(
    axes: Axes, selection: Selection, data: pd.DataFrame, spreads: list[Spread], scales: list[YAxis]
) -> None:
    along, ticks = selection.x, selection.ticks(selection.x)
    thin = 0.5 * mpl.rcParams["lines.linewidth"]
    for label, part in selection.series(data):
        values = part[along].dropna().tolist()
        if values:
            part = part.sort_values(along, key=lambda column: column.map(ticks.index))
        (x, left, right), (y, low, high) = (
            scale.band(part, spread) for scale, spread in zip(scales, spreads, strict=True)
        )
        style: Any = selection.styles[label]
        style = style | {"marker": style["marker"] or "o"} | ({} if values else {"linestyle": ""})
        axes.plot(x, y, label=label, **style)
        axes.hlines(y, left, right, color=style["color"], linewidth=thin, alpha=0.6)
        axes.vlines(x, low, high, color=style["color"], linewidth=thin, alpha=0.6)
        # The ends come first, since a label gives way to those before it.
        last = len(values) - 1
        for place in sorted(range(len(values)), key=lambda place: 0 < place < last):
            text = axes.annotate(
                selection.words.value(part[along].tolist()[place]),
                (x[place], y[place]),
                xytext=(3, 3),
                textcoords="offset points",
                color=style["color"],
                size="small",
            )
            text.set_gid(OPTIONAL)
