"""Each learner's paired difference from the baseline, with its interval."""

from dataclasses import replace

import matplotlib as mpl
import numpy as np
import pandas as pd

from shufflelab.analysis.designs import unit_note
from shufflelab.analysis.paired import paired
from shufflelab.analysis.pairing import usual_baseline
from shufflelab.analysis.pooled_grids import compare
from shufflelab.analysis.results import Results
from shufflelab.analysis.sweep import Sweep
from shufflelab.common.errors import InputError
from shufflelab.common.words import counted, sentences
from shufflelab.entries.figures import PlotOptions
from shufflelab.reporting.contents import Plot, timing_warning
from shufflelab.reporting.figures import marks
from shufflelab.reporting.figures.facets import (
    facet_panels,
    facets_of,
    finish,
    ranges,
    within,
)
from shufflelab.reporting.figures.selection import (
    Selection,
    choose_axis,
    column,
    facet_axis,
    measure_names,
    narrowed,
    pooled_axes,
    select,
    with_runs,
)
from shufflelab.reporting.figures.spread import Spread
from shufflelab.reporting.tables.comparisons import seen_caveat, why_untested

_OF_TESTS = ("pairs", "missing", "mean_difference", "low", "high", "p_value", "unit")


def difference_plot(results: Results, whole: Sweep, options: PlotOptions) -> Plot:
    """`whole` is the grid before `at` and `learners`, which may leave the baseline out."""
    measure = column("y", (options.y or ["test_error"])[0], measure_names(results))
    sweep, baseline = _paired_runs(results, whole, options, measure)
    liked = results.study.figures.x
    x = choose_axis("x", options.x, sweep, facet_axis(sweep, options), liked)
    # A band would hide an interval whose neighbours have none.
    options = options.model_copy(update={"error_bars": options.error_bars is not False})
    selection = select(results, sweep, options, x)
    names = {"mean_difference": "difference", "low": "low", "high": "high"}
    data = selection.runs.drop_duplicates(selection.keys)[[*selection.keys, *_OF_TESTS]]
    data = data.rename(columns={old: f"{measure}_{new}" for old, new in names.items()})
    data = data.assign(baseline=baseline).reset_index(drop=True)

    words, rival = selection.words, options.labels.get(baseline, baseline)
    what = f"{words.column(measure)} minus {rival}'s"
    facets = facets_of(selection)
    figure, grid = facet_panels(selection, facets)
    x_axis, y_axis = marks.XAxis.of(selection), marks.YAxis(selection, measure, None)
    for axes, facet in zip(grid, facets, strict=True):
        zero = axes.axvline if x_axis.has_rows else axes.axhline
        zero(0, color="black", linewidth=0.5 * mpl.rcParams["lines.linewidth"], zorder=1.5)
        spread = Spread(measure, "difference", "ci")
        marks.draw_lines(axes, within(data, facet), spread, x_axis, y_axis)
    for axes in grid:
        x_axis.label(axes)
        y_axis.label(axes, 0, x_axis.across, what)
    title = x_axis.title(f"difference from {rival} in {words.column(measure)}")
    explanation = _explanation(selection, data, measure, rival, marks.is_shaded(selection, x_axis))
    explanation.append(seen_caveat(results, selection.runs, measure))
    if results.measure(measure).is_time:
        explanation.append(timing_warning(selection.runs))
    footer = finish(results, selection, figure, explanation)
    caption = sentences(f"{title}.", footer, unit_note(data["unit"]))
    average = "typical" if (data["unit"] == "data set").any() else "mean"
    averaged = [(getattr(axes, f"{x_axis.across}axis").label, average) for axes in grid]
    alt = f"{title}: {ranges(data, f'{measure}_difference')}."
    return Plot("", title, caption, figure, data, alt, averaged)


def _paired_runs(
    results: Results, whole: Sweep, options: PlotOptions, measure: str
) -> tuple[Sweep, str]:
    """The runs to draw, each with the test at its point, and the baseline's series."""
    named = options.baseline or usual_baseline(results)
    sweep = narrowed(whole, options.model_copy(update={"learners": None, "majority": True}))
    present = sweep.runs["learner"].unique()
    learners = [name for name in options.learners or present if name in present]
    if not options.majority:
        learners = [name for name in learners if name != "majority"]
    names = pooled_axes(sweep, options)
    sweep, shown, series, baseline = compare(results.kind, sweep, learners, named, names)
    tests = paired(
        replace(results, runs=with_runs(sweep).runs),
        baseline,
        measure,
        by=sweep.axes,
        learners=series,
    )
    if not series or tests["mean_difference"].isna().all():
        raise InputError(f"kind: no other learner has a {measure} on the same data as {named}.")
    tests = tests.rename(columns={"learner": "series"}).astype(shown[sweep.axes].dtypes.to_dict())
    # Where the data cannot set an end, it is infinite or missing.
    tests[["low", "high"]] = tests[["low", "high"]].replace([-np.inf, np.inf], np.nan)
    keys = [*sweep.axes, "series"]
    runs = shown.merge(tests[[*keys, *_OF_TESTS]], on=keys).drop(columns="series")
    parameters = [name for name in sweep.parameters if runs[name].notna().any()]
    return replace(sweep, runs=runs, parameters=parameters), str(baseline)


def _explanation(
    selection: Selection, data: pd.DataFrame, measure: str, rival: str, is_shaded: bool
) -> list[str]:
    most = int(data["pairs"].max())
    up_to = "up to " if data["pairs"].nunique() > 1 else ""
    what = f"Mean differences in {up_to}{counted(most, 'pair')} of runs on the same data"
    if selection.sweep.pooled:
        what = f"Mean differences on the same data, from {up_to}{counted(most, 'draw')}"
    if (data["unit"] == "data set").any():
        what = f"Typical differences (Hodges–Lehmann) over {up_to}{counted(most, 'data set')}"
    side = {"lower": "Below", "higher": "Above", None: ""}[selection.measure(measure).better]
    drawn = data.dropna(subset=f"{measure}_difference")
    lacking = drawn[drawn[[f"{measure}_low", f"{measure}_high"]].isna().any(axis="columns")]
    where = f"at {counted(len(lacking), 'point')}{why_untested(lacking)}"
    return [
        f"{what}; {'bands' if is_shaded else 'error bars'} are 95% confidence intervals, not "
        "corrected for their number.",
        f"{side} 0 is better than {rival}." if side else "",
        f"The data give no interval {where}." if len(lacking) else "",
    ]
