"""Sample complexity: how many training strings each learner needs."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from shufflelab.analysis.results import Results
from shufflelab.analysis.sweep import Sweep, sample_complexity
from shufflelab.common.errors import InputError
from shufflelab.entries.figures import PlotOptions
from shufflelab.reporting.contents import Plot
from shufflelab.reporting.figures.facets import facet_panels, facets_of, finish, within
from shufflelab.reporting.figures.marks import XAxis, set_limits, side_by_side
from shufflelab.reporting.figures.selection import (
    Selection,
    choose_axis,
    column,
    facet_axis,
    measure_names,
    select,
)
from shufflelab.reporting.figures.style import GREY, log_axis

_MOST_TICKS = 8


def complexity_plot(results: Results, sweep: Sweep, options: PlotOptions) -> Plot:
    if "train_size" not in sweep.axes:
        raise InputError("kind: sample-complexity needs several values of grid.train_size.")
    meanings = {name: results.measure(name) for name in measure_names(results)}
    errors = [name for name, of in meanings.items() if of.better == "lower" and not of.is_time]
    measure = column("y", (options.y or ["test_error"])[0], errors)
    x = choose_axis("x", options.x, sweep, ["train_size", *facet_axis(sweep, options)])
    runs = sweep.runs.dropna(subset="train_size")
    # A run for which the measure is not defined has not failed to reach it.
    runs = runs[runs[measure].notna() | (runs["status"] != "ok")]
    if runs.empty:
        raise InputError(f"y: none of these runs has a {measure}.")
    if "majority" not in (options.learners or ()) and (runs["learner"] != "majority").any():
        runs = runs[runs["learner"] != "majority"]
    selection = select(results, replace(sweep, runs=runs), options, x, ["train_size"])
    keys = [key for key in selection.keys if key != "train_size"]
    data = sample_complexity(selection.runs, keys, measure, options.error, options.share)
    facets = facets_of(selection)
    figure, grid = facet_panels(selection, facets)
    for axes, facet in zip(grid, facets, strict=True):
        _draw(axes, selection, within(data, facet), has_misses=not data["reached"].all())
    goal = (
        f"{options.share:.0%} of {selection.runs['repeat'].nunique():,} repeats have "
        f"{'an' if measure[0] in 'aeiou' else 'a'} {selection.words.column(measure)} "
        f"of at most {options.error:g}"
    )
    explanation = [f"The smallest size tried at which {goal}.", _misses(selection, data)]
    caption = finish(results, selection, figure, explanation)
    alt = f"Training strings needed until {goal}. {_describe(selection, within(data, facets[0]))}"
    return Plot("", "Sample complexity", caption, figure, data, alt)


def _draw(axes: Axes, selection: Selection, data: pd.DataFrame, has_misses: bool) -> None:
    x, sizes = XAxis.of(selection), selection.ticks("train_size")
    is_log = selection.options.log_y is not False
    forward, back = (np.log, np.exp) if is_log else (np.asarray, np.asarray)
    least, most = forward(sizes[0]), forward(sizes[-1])
    bottom, fence, beyond, top = back(least + (most - least) * np.array([-0.06, 1.08, 1.17, 1.26]))
    series = selection.series(data)
    for index, (label, part) in enumerate(series):
        at, part = x.in_order(part)
        style: Any = selection.styles[label] | ({"linestyle": ""} if x.has_slots else {})
        at = x.dodged(at, index, len(series))
        drawn = axes.plot(*x.point(at, part["train_size"].to_numpy(float)), label=label, **style)
        missed = at[~part["reached"].to_numpy()]
        hollow: Any = style | {"linestyle": "", "markerfacecolor": "white"}
        drawn += axes.plot(*x.point(missed, np.full(len(missed), beyond)), **hollow)
        axes.update_datalim([x.point(at[0], sizes[0]), x.point(at[-1], sizes[0])])
        axes.autoscale_view()
        if not x.has_slots:
            side_by_side(axes, drawn, index, len(series), 1.3)
    x.label(axes)
    axis = getattr(axes, f"{x.across}axis")
    # Side by side, labels need more room than one above the other.
    ticks = sizes[:: -(-len(sizes) // (_MOST_TICKS // 2 if x.has_rows else _MOST_TICKS))]
    if is_log:
        log_axis(axis)
    labels = list(map(selection.words.value, ticks))
    if has_misses:
        ticks.append(beyond)
        labels.append("\nnot reached" if x.has_rows else "not\nreached")
        (axes.axvspan if x.has_rows else axes.axhspan)(fence, top, color=GREY, alpha=0.12, lw=0)
    axis.set_ticks(ticks, labels)
    axes.set(**{f"{x.across}lim": (bottom, top if has_misses else fence)})
    set_limits(axes, x.across, selection.options.y_limits, "y_limits")
    axis.set_label_text(selection.options.labels.get("train_size", "training strings needed"))


def _misses(selection: Selection, data: pd.DataFrame) -> str:
    """How far each learner was tried where it fell short."""
    tried = data[~data["reached"]].groupby("series", sort=False)["largest_tried"].min()
    if tried.empty:
        return ""
    if tried.nunique() == 1:
        return f"“Not reached”: {tried.iloc[0]:,.0f} strings, the most tried, were too few."
    limits = ", ".join(f"{size:,.0f} for {label}" for label, size in tried.items())
    return f"“Not reached”: the most strings tried were too few ({limits})."


def _describe(selection: Selection, data: pd.DataFrame) -> str:
    sentences = []
    for label, part in selection.series(data):
        needs = [
            f"{f'{size:,.0f}' if pd.notna(size) else 'not reached'} at "
            + selection.words.setting(selection.x, value)
            for value, size in zip(part[selection.x].tolist(), part["train_size"], strict=True)
        ]
        sentences.append(f"{label}: {', '.join(dict.fromkeys([needs[0], needs[-1]]))}.")
    return " ".join(sentences)
