"""Error and time against whichever axis varies."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from shufflelab.analysis.results import Results
from shufflelab.analysis.sweep import Sweep, averages, axis_text, series_labels
from shufflelab.common.errors import InputError, suggestion
from shufflelab.reporting.contents import Plot, timing_warning
from shufflelab.reporting.options import PlotOptions
from shufflelab.reporting.style import footnote, learner_styles, legend_above, log_axis, panels

_AXIS_LABELS = {
    "n": "string length n",
    "train_size": "training strings",
    "noise": "share of training labels flipped",
    "target_length": "target length",
    "target_kind": "kind of target",
}
_MEASURE_LABELS = {"test_error": "test error", "fit_seconds": "time to fit (s)"}
_PANELS_PER_FIGURE = 12
_MAX_FIGURES = 4
_MAX_BARS = 60
_DASHES = ("-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1)), (0, (1, 3)))


@dataclass(frozen=True)
class _Layout:
    x: str
    ticks: list[Any]
    facets: list[str]
    average: str
    styles: dict[str, dict[str, Any]]
    overlay: pd.DataFrame

    @property
    def is_numeric(self) -> bool:
        return all(isinstance(t, int | float) and not isinstance(t, bool) for t in self.ticks)

    def positions(self, values: pd.Series, as_slots: bool = False) -> Any:
        if self.is_numeric and not as_slots:
            return values.to_numpy(float)
        return np.array([self.ticks.index(value) for value in values])


def curve_plots(results: Results, sweep: Sweep, options: PlotOptions) -> Iterator[Plot]:
    runs = _chosen(sweep.runs, options.learners)
    if not (runs["status"] == "ok").any():
        return
    x, facets = _choose_axes(sweep, runs, options, results.study["figures"].get("x"))
    data = _plotted(runs, x, facets, [name for name in sweep.parameters if name != x])
    ticks = data[x].drop_duplicates().tolist()
    layout = _Layout(
        x,
        ticks if any(isinstance(tick, str) for tick in ticks) else sorted(ticks),
        facets,
        results.study["figures"]["average"],
        _series_styles(results, data),
        pd.DataFrame(results.provenance["notes"].get("overlay", [])),
    )
    corpora = results.provenance["notes"]["corpora"]
    used = runs["corpus"].dropna().unique() if "corpus" in runs else []
    source = f"Data: {'; '.join(dict.fromkeys(corpora[name] for name in list(used) or corpora))}."
    spread = "quartiles" if layout.average == "median" else "± one standard error"
    over = f"{results.study['repeats']} repeats"
    captions = {
        "test_error": f"Test error: {layout.average} of {over}, with {spread}. "
        "The majority line always predicts the commoner training label.",
        "fit_seconds": f"Time to fit: median of {over} with quartiles, on a log scale.",
    }

    def finish(name: str, title: str, figure: Any, measures: list[str], more: str = "") -> Plot:
        legend_above(figure)
        warning = timing_warning(runs) if "fit_seconds" in measures else ""
        footnote(figure, f"{source} {warning}")
        caption = " ".join(filter(None, [*map(captions.get, measures), more, source, warning]))
        others = tuple(set(_MEASURE_LABELS) - set(measures))
        kept = [column for column in data.columns if not column.startswith(others)]
        return Plot(sweep.file_name(name), sweep.title(title), caption, figure, data[kept])

    if not facets:
        figure, (left, right) = panels(2)
        _draw(left, data, "test_error", layout)
        _draw(right, data, "fit_seconds", layout)
        yield finish("main", "Error and time", figure, list(_MEASURE_LABELS))
        return
    groups = list(data.groupby(facets, sort=False, dropna=False))
    across = data[facets[-1]].nunique()
    columns = across if 2 <= across <= 4 and len(facets) > 1 else 2 if len(groups) == 4 else 3
    shown = groups[: _PANELS_PER_FIGURE * _MAX_FIGURES]
    more = f"Only {len(shown)} of {len(groups)} panels are drawn." * (len(shown) < len(groups))
    for measure, stem, title in (("test_error", "error", "Error"), ("fit_seconds", "time", "Time")):
        for page, first in enumerate(range(0, len(shown), _PANELS_PER_FIGURE), 1):
            on_page = shown[first : first + _PANELS_PER_FIGURE]
            figure, grid = panels(len(on_page), columns, sharey=True)
            for index, (axes, (values, part)) in enumerate(zip(grid, on_page, strict=True)):
                _draw(axes, part, measure, layout)
                pairs = zip(facets, values, strict=True)
                axes.set_title("\n".join(f"{k} = {_short(v)}" for k, v in pairs))
                if index % columns:
                    axes.set_ylabel("")
            yield finish(stem + f"-{page}" * (page > 1), title, figure, [measure], more)


def _chosen(runs: pd.DataFrame, learners: tuple[str, ...]) -> pd.DataFrame:
    return runs[runs["learner"].isin([*learners, "majority"])] if learners else runs


def _choose_axes(
    sweep: Sweep, runs: pd.DataFrame, options: PlotOptions, default_x: str | None
) -> tuple[str, list[str]]:
    """The x axis, by default the one with most values, and the axes that get panels."""
    swept = [name for name in (*sweep.axes, *sweep.parameters) if runs[name].notna().any()]
    fixed = [
        name for name in ("n", "train_size", "noise") if name in runs and runs[name].notna().all()
    ]
    known = [*swept, *fixed]

    def column(flag: str, typed: str) -> str:
        for name in (typed, f"param_{typed}"):
            if name in known:
                return name
        raise InputError(f"{flag}: {typed!r} is not an axis here. {suggestion(typed, set(known))}")

    facet = options.facet and column("--facet", options.facet)
    free = [name for name in swept if name != facet] or [name for name in fixed if name != facet]
    if options.x:
        x = column("--x", options.x)
    else:
        preferred = [name for name in free if name in (default_x, f"param_{default_x}")]
        x = max(preferred or free, key=lambda c: (runs[c].dtype != object, runs[c].nunique()))
    if x == facet:
        raise InputError(f"--x and --facet are both {x!r}. Choose two different axes.")
    return x, [name for name in sweep.axes if name not in (x, facet)] + ([facet] if facet else [])


def _plotted(runs: pd.DataFrame, x: str, facets: list[str], parameters: list[str]) -> pd.DataFrame:
    parameters = [name for name in parameters if name not in facets]
    point = [name for name in (*facets, x) if not name.startswith("param_")]
    if "majority" not in set(runs["learner"]):
        finished = runs[runs["status"] == "ok"].drop_duplicates([*point, "repeat"])
        baseline = finished[[*point, "status"]].assign(
            learner="majority", test_error=finished["majority_error"]
        )
        runs = pd.concat([runs, baseline])
    keys = [*facets, x, "learner", *parameters]
    data = averages(runs, keys, list(_MEASURE_LABELS))
    for name in (*facets, x):
        if name.startswith("param_"):
            # A learner without this parameter is the same at each of its values.
            values = data[[name]].dropna().drop_duplicates()
            lacking = data[data[name].isna()].drop(columns=name)
            data = pd.concat([data.dropna(subset=name), lacking.merge(values, how="cross")])
    data = data.dropna(subset=x).reset_index(drop=True)
    data.insert(0, "series", series_labels(data, parameters))
    return data


def _series_styles(results: Results, data: pd.DataFrame) -> dict[str, dict[str, Any]]:
    by_learner = learner_styles(dict.fromkeys([*results.runs["learner"], "majority"]))
    styles = {}
    for learner, part in data.groupby("learner", sort=False):
        labels = part["series"].unique()
        for label, dashes in zip(labels, cycle(_DASHES)):
            styles[label] = by_learner[learner] | ({"linestyle": dashes} if len(labels) > 1 else {})
    return styles


def _draw(axes: Axes, data: pd.DataFrame, measure: str, layout: _Layout) -> None:
    is_time = measure == "fit_seconds"
    if is_time:
        data = data[(data["learner"] != "majority") | (data["learner"] == "majority").all()]
    series = list(data.groupby("series", sort=False))
    as_bars = is_time and len(data) <= _MAX_BARS and (layout.x == "n" or not layout.is_numeric)
    width = 0.8 / len(series)
    for index, (label, part) in enumerate(series):
        part = part.iloc[np.argsort(layout.positions(part[layout.x]))]
        at, style = layout.positions(part[layout.x], as_bars), layout.styles[label]
        middle, low, high = _band(part, measure, "median" if is_time else layout.average)
        offset = (index - (len(series) - 1) / 2) * width
        if as_bars:
            whiskers: Any = {"yerr": [middle - low, high - middle], "error_kw": {"elinewidth": 0.7}}
            axes.bar(at + offset, middle, width, color=style["color"], label=label, **whiskers)
        elif layout.is_numeric and len(layout.ticks) > 1:
            axes.plot(at, middle, label=label, markevery=1 + len(at) // 20, **style)
            axes.fill_between(at, low, high, color=style["color"], alpha=0.13, linewidth=0)
        else:
            dots: Any = style | {"linestyle": "", "marker": style["marker"] or "_"}
            axes.plot(at + offset / 2, middle, label=label, **dots)
            axes.vlines(at + offset / 2, low, high, color=style["color"], linewidth=1)
    _draw_overlay(axes, data, measure, layout, as_bars)
    _label_x(axes, layout, as_bars)
    axes.set_ylabel(_MEASURE_LABELS[measure])
    if not is_time:
        axes.update_datalim([(axes.get_xlim()[0], 0.0)], updatex=False)
        axes.autoscale_view()
    elif data["fit_seconds_median"].gt(0).any():
        log_axis(axes.yaxis)
        # Whole decades, so that even the shortest bar shows and the axis has labels.
        decades = np.log10([data["fit_seconds_q1"].min() / 1.5, data["fit_seconds_q3"].max()])
        span = 10 ** np.floor(decades[0]), 10 ** np.ceil(decades[1])
        axes.update_datalim([(1, span[0]), (1, span[1])], updatex=False)
        axes.set_ymargin(0)
        axes.autoscale_view()


def _band(part: pd.DataFrame, measure: str, average: str) -> tuple[Any, Any, Any]:
    middle = part[f"{measure}_{average}"].to_numpy(float)
    if average == "median":
        return middle, part[f"{measure}_q1"].to_numpy(float), part[f"{measure}_q3"].to_numpy(float)
    error = part[f"{measure}_sem"].fillna(0).to_numpy(float)
    return middle, middle - error, middle + error


def _draw_overlay(
    axes: Axes, data: pd.DataFrame, measure: str, layout: _Layout, as_slots: bool
) -> None:
    given = layout.overlay
    if measure not in given or layout.x not in given:
        return
    for facet in set(layout.facets) & set(given.columns):
        given = given[given[facet] == data[facet].iloc[0]]
    for learner, part in given.dropna(subset=measure).groupby("learner", sort=False):
        if layout.is_numeric and as_slots:
            part = part[part[layout.x].between(layout.ticks[0], layout.ticks[-1])]
            at = np.interp(part[layout.x], layout.ticks, range(len(layout.ticks)))
        else:
            part = part if layout.is_numeric else part[part[layout.x].isin(layout.ticks)]
            at = layout.positions(part[layout.x])
        colour = layout.styles.get(learner, {}).get("color", "black")
        look: Any = {"color": colour, "markeredgecolor": "black", "markeredgewidth": 0.5}
        label = f"{learner}, overlaid"
        axes.plot(at, part[measure], "*", markersize=10, clip_on=False, label=label, **look)


def _label_x(axes: Axes, layout: _Layout, as_slots: bool) -> None:
    ticks = layout.ticks
    axes.set_xlabel(_AXIS_LABELS.get(layout.x, layout.x.removeprefix("param_")))
    if as_slots or not layout.is_numeric:
        labels = list(map(_short, ticks))
        slanted: Any = {"rotation": 30, "ha": "right"} if sum(map(len, labels)) > 28 else {}
        axes.set_xticks(range(len(ticks)), labels, **slanted)
        axes.set_xlim(-0.6, len(ticks) - 0.4)
    elif ticks[0] > 0 and ticks[-1] / ticks[0] >= 16:
        most = 4 if ticks[-1] >= 10_000 else 6
        log_axis(axes.xaxis, ticks[:: -(-len(ticks) // most)])
    elif len(ticks) <= 8:
        axes.set_xticks(ticks, map(axis_text, ticks))


def _short(value: object) -> str:
    text = axis_text(value)
    return text if len(text) <= 18 else f"{text[:8]}…{text[-4:]} ({len(text)})"
