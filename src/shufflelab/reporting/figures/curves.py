"""Measures against an axis of the study: the standard figures, and lines, bars or points."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import pandas as pd

from shufflelab.analysis.results import Results
from shufflelab.analysis.sweep import Sweep
from shufflelab.common.errors import InputError
from shufflelab.common.words import sentence_case, sentences
from shufflelab.entries.figures import PlotOptions
from shufflelab.reporting.contents import Plot, timing_warning
from shufflelab.reporting.figures import marks
from shufflelab.reporting.figures.facets import (
    Facet,
    facet_panels,
    facets_of,
    finish,
    ranges,
    within,
)
from shufflelab.reporting.figures.selection import (
    Selection,
    axis_names,
    choose_axis,
    chosen_sweeps,
    column,
    facet_axis,
    measure_names,
    narrowed,
    select,
    with_majority,
)
from shufflelab.reporting.figures.spread import Spread, explanation

_PANELS_PER_FIGURE = 12
_MAX_FIGURES = 4
_MAJORITY = "The majority always predicts the commoner training label."


def curve_plots(results: Results, sweep: Sweep, options: PlotOptions) -> Iterator[Plot]:
    """The figures that every grid of a study of learners gets: its error and its time."""
    if sweep.name not in [chosen.name for chosen in chosen_sweeps(results, options)]:
        return
    sweep = narrowed(sweep, options)
    if not (sweep.runs["status"] == "ok").any():
        return
    selection = _select(results, sweep, options, ["test_error"])
    if not selection.facets:
        time = results.study.figures.time or "line"
        kinds: dict[str, str] = {"test_error": "line", "fit_seconds": time}
        plot = _plot(results, selection, kinds, [{}])
        yield replace(plot, name=sweep.file_name("main"), title=sweep.title("Error and time"))
        return
    facets = facets_of(selection)
    shown = facets[: _PANELS_PER_FIGURE * _MAX_FIGURES]
    more = "" if shown == facets else f" Only {len(shown)} of {len(facets)} panels are drawn."
    for measure, stem in (("test_error", "error"), ("fit_seconds", "time")):
        for page, first in enumerate(range(0, len(shown), _PANELS_PER_FIGURE), 1):
            on_page = shown[first : first + _PANELS_PER_FIGURE]
            plot = _plot(results, selection, {measure: "line"}, on_page)
            name = sweep.file_name(stem + (f"-{page}" if page > 1 else ""))
            title = sweep.title(stem.capitalize())
            yield replace(plot, name=name, title=title, caption=plot.caption + more)


def measure_plot(results: Results, sweep: Sweep, options: PlotOptions) -> Plot:
    """A figure of the kind `line`, `bars` or `points`."""
    measures = [column("y", name, measure_names(results)) for name in options.y or ["test_error"]]
    selection = _select(results, sweep, options, measures)
    return _plot(results, selection, dict.fromkeys(measures, options.kind), facets_of(selection))


def _select(
    results: Results, sweep: Sweep, options: PlotOptions, measures: Sequence[str]
) -> Selection:
    if options.kind == "points" and options.x:
        if options.x in measure_names(results):
            return select(results, sweep, options, options.x)
        column("x", options.x, [*axis_names(sweep), *measure_names(results)])
    if options.x in measure_names(results):
        raise InputError(
            f"x: {options.x} is a measure. Join its averages along an axis, as in along: "
            f"{choose_axis('along', None, sweep, [])}, or show every run with kind: points."
        )
    liked = results.study.figures.x
    x = choose_axis("x", options.x, sweep, facet_axis(sweep, options), liked)
    if options.majority and "test_error" in measures and options.kind == "line":
        sweep = with_majority(results, sweep)
    return select(results, sweep, options, x)


def _plot(
    results: Results, selection: Selection, kinds: dict[str, str], facets: Sequence[Facet]
) -> Plot:
    """A panel for each measure in `kinds` and each facet."""
    figure, grid = facet_panels(selection, facets, len(kinds))
    options, words, runs = selection.options, selection.words, selection.runs
    overlay = pd.DataFrame(results.record.notes.overlay)
    is_scatter = selection.x in measure_names(results)
    tables, meanings, averages, notes, averaged = [], {}, {}, [], []
    for row, (measure, kind) in enumerate(kinds.items()):
        spread = Spread.choose(results, measure, options)
        x = marks.XAxis.of(selection, as_slots=kind != "line" and not is_scatter)
        if kind == "points":
            data = runs[list(dict.fromkeys([*selection.keys, "repeat", "run_id", measure]))]
            data = data.astype({measure: float})
            values = ends = data[measure]
            dashes = f", and a dash their {spread.average}" if not is_scatter else ""
            meanings[measure] = f"Each point is one run{dashes}."
        else:
            data = spread.table(results, selection)
            values = data[f"{measure}_{spread.average}"]
            ends = data[f"{measure}_high"].fillna(values)
            band = "bands" if marks.is_shaded(selection, x) else "error bars"
            meanings[measure] = spread.sentence(data, band)
        tables.append(data)
        averages[measure] = spread.average
        is_drawn = values.notna()
        if results.measure(measure).is_time and (data["learner"] != "majority").any():
            is_drawn &= data["learner"] != "majority"
        if not is_drawn.any() and options.y:
            raise InputError(f"y: none of these runs has a {measure}.")
        y = marks.YAxis.of(selection, measure, values[is_drawn])
        notes.append(y.note(values[is_drawn]))
        draw = {"line": marks.draw_lines, "bars": marks.draw_bars, "points": marks.draw_points}
        # A series with gaps keeps them, so that no line bridges runs that failed.
        drawn = data[data["series"].isin(data.loc[is_drawn, "series"])]
        own = grid[row * len(facets) :][: len(facets)]
        for axes, facet in zip(own, facets, strict=True):
            if len(part := within(drawn, facet)):
                draw[kind](axes, part, spread, x, y)
            marks.draw_overlay(axes, within(overlay, facet), x, y)
        for axes in own:
            x.label(axes)
            y.label(axes, ends[is_drawn].max(), x.across)
            label = getattr(axes, f"{x.across}axis").label
            if kind == "points" and not is_scatter:
                averaged.append((label, f"dashes: {spread.average}"))
            elif kind != "points" and data["runs"].max() > 1:
                averaged.append((label, spread.average))
        if results.measure(measure).is_time:
            notes.append(timing_warning(runs))
    title = x.title(" and ".join(map(words.column, kinds)))
    footer = finish(results, selection, figure, [explanation(meanings, words), *notes])
    has_majority = "test_error" in kinds and (runs["learner"] == "majority").any()
    caption = sentences(f"{title}.", _MAJORITY if has_majority else "", footer)
    data = tables[0]
    for table in tables[1:]:
        data = data.join(table.drop(columns=data.columns, errors="ignore"))
    first, alt = next(iter(kinds)), ""
    if options.kind == "points":
        alt = f"{title}, with a point for each run: {ranges(data, first)}."
    elif x.has_rows:
        spans = ranges(data, f"{first}_{averages[first]}")
        alt = f"{title}, with a row for each. {sentence_case(words.column(first))}: {spans}."
    return Plot("", title, caption, figure, data, alt, averaged)
