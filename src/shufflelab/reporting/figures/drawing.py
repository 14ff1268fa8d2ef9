"""From a study's results and the user's options to finished figures."""

import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.container import BarContainer
from matplotlib.figure import Figure

from shufflelab.analysis.results import Results
from shufflelab.analysis.sweep import file_names
from shufflelab.common.errors import InputError
from shufflelab.common.words import number, sentence_case
from shufflelab.entries.figures import APPEARANCE, STYLES, PlotOptions, no_such, read_style
from shufflelab.reporting.contents import Plot, Reporter, study_missing_note
from shufflelab.reporting.figures import layout
from shufflelab.reporting.figures.crowding import relieve
from shufflelab.reporting.figures.kinds import NEW_FIGURE, custom_plot
from shufflelab.reporting.figures.marks import set_limits
from shufflelab.reporting.figures.style import TALL, UNLABELLED, footnote, rc_params

_LIMITS = ("x_limits", "y_limits")
_PANELS_DESCRIBED, _SERIES_DESCRIBED = 3, 10

Given = Mapping[str, Any]
"""Options as the user gave them, which may be incomplete without those of a custom figure."""
Styles = Mapping[str, Mapping[str, str]]
"""The settings of style files, by their names."""
_NO_STYLES: Styles = {}


@dataclass(frozen=True)
class Drawing:
    """A plot with the options, and matplotlib's settings, under which it was drawn."""

    plot: Plot
    options: PlotOptions
    settings: dict[Any, Any]
    given: Given
    """What the user asked for beyond the study file."""


def draw_all(results: Results, reporter: Reporter, given: Given) -> list[Drawing]:
    """The study's custom figures, then its standard ones. A custom one replaces its namesake."""
    standard = _standard(results, reporter, given)
    looks = {key: given[key] for key in given.keys() & {*APPEARANCE, "colors", "order"}}
    drawings = []
    for name, stored in _custom_options(results).items():
        suitable = {k: v for k, v in looks.items() if (k, stored["kind"]) != ("colors", "heatmap")}
        drawings.append(_custom(results, name, suitable, stored))
    taken = {drawing.plot.name.lower() for drawing in drawings}
    drawings += [drawing for drawing in standard if drawing.plot.name.lower() not in taken]
    _check_labels(results, given, drawings)
    done = []
    for drawing in drawings:
        try:
            done.append(finished(results, drawing))
        except InputError as error:
            raise InputError(f"{error} This is the figure {drawing.plot.name}.") from None
    return done


def draw_one(
    results: Results,
    reporter: Reporter,
    name: str | None,
    given: Given,
    styles: Styles = _NO_STYLES,
) -> Drawing:
    """The study's figure `name`, or a new one that the options describe.

    A study that does not compare learners has only its own figures; the first is the default.
    A style file that is `given` is read from the disk, unless `styles` has its settings.
    """
    if not len(results.ok):
        raise InputError(f"No run of {results.name} finished, so there is nothing to draw.")
    custom, written = _custom_options(results), results.study.figures.custom or ()
    spellings = dict(zip(written, custom, strict=True))
    spellings |= {spelt: spelt for spelt in custom}
    spelt = spellings.get(name or "") or file_names([name or "custom"])[0]
    if name and spelt in custom:
        drawing = _custom(results, spelt, given, custom[spelt], styles)
    elif results.kind.has_grids and (name is None or given.keys() & set(NEW_FIGURE)):
        drawing = _custom(results, spelt, given, {}, styles)
    else:
        standard = _standard(results, reporter, given, name)
        if not standard:
            raise InputError(f"{results.name} has no figures for these options.")
        if name not in (None, standard[-1].plot.name):
            names = [*custom, *(drawing.plot.name for drawing in standard)]
            new = " For a new figure, give kind or y." if results.kind.has_grids else ""
            raise InputError(f"name: {no_such(name, names)}{new}")
        drawing = standard[-1 if name else 0]
    _check_labels(results, given, [drawing])
    return finished(results, drawing)


def lay_out(figure: Figure, options: PlotOptions) -> bool:
    """Place the panels between their labels. False if the labels leave them no room."""
    layout.typeset(figure, [*options.labels.values(), options.title or ""])
    # The space between rows of panels is a share of the height, which a tall figure cannot spare.
    share = mpl.rcParams["figure.constrained_layout.hspace"]
    figure.set_layout_engine("constrained", hspace=share * min(1, TALL / figure.get_figheight()))
    engine: Any = figure.get_layout_engine()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        engine.execute(figure)
        relieve(figure)
    return not any("collapsed to zero" in str(warning.message) for warning in caught)


def _custom_options(results: Results) -> dict[str, Given]:
    custom = results.study.figures.custom or {}
    stored = (options.model_dump(exclude_none=True) for options in custom.values())
    return dict(zip(file_names(custom), stored, strict=True))


def _standard(
    results: Results, reporter: Reporter, given: Given, until: str | None = None
) -> list[Drawing]:
    """The figures of the study's kind, up to the one named `until`."""
    drawings = []
    for drawing in standard_drawings(results, reporter, given):
        drawings.append(drawing)
        if drawing.plot.name == until:
            break
    return drawings


def standard_drawings(results: Results, reporter: Reporter, given: Given) -> Iterator[Drawing]:
    """The figures of the study's kind, one at a time and not yet finished."""
    if not results.kind.has_grids:
        heeded = [*APPEARANCE, "title", *_LIMITS, *getattr(reporter, "FIGURE_OPTIONS", ())]
        if key := min(given.keys() & PlotOptions.model_fields.keys() - set(heeded), default=""):
            raise InputError(
                f"{key}: the figures of a {results.study.kind} study have a fixed layout. "
                f"Their options are: {', '.join(heeded)}."
            )
    options = PlotOptions.parse(given)
    settings = _settings(options, {})
    plots = iter(reporter.figures(results, options) if len(results.ok) else ())
    while True:
        # The settings must not outlast a step, since the caller may stop after any.
        with mpl.rc_context(settings):
            plot = next(plots, None)
        if plot is None:
            return
        yield Drawing(plot, options, settings, given)


def _custom(
    results: Results, name: str, given: Given, stored: Given, styles: Styles = _NO_STYLES
) -> Drawing:
    """A figure of the user's own: the options `stored` in the study, with those `given` on top."""
    try:
        keys = {**stored, **given}
        if stored and given.get("labels"):
            keys["labels"] = {**stored["labels"], **given["labels"]}
        options = PlotOptions.parse(keys)
        options.check_learners({*results.runs["learner"], "majority"})
        settings = _settings(options, styles if "style" in given else results.record.notes.styles)
        with mpl.rc_context(settings):
            plot = custom_plot(results, options)
        drawing = Drawing(replace(plot, name=name), options, settings, given)
        _check_labels(results, stored, [drawing])
    except InputError as error:
        raise InputError((f"figures.custom.{name}: " if stored else "") + str(error)) from None
    return drawing


def _settings(options: PlotOptions, stored: Styles) -> dict[Any, Any]:
    name = options.style
    style = name if name in STYLES else stored[name] if name in stored else read_style(name)
    return rc_params(style, options.font_size)


def _data_names(results: Results) -> list[str]:
    """The names that a figure of learners looks up in `labels` as it draws."""
    if not results.kind.has_grids:
        return []
    runs = results.runs
    # Random targets are no values of an axis, and there is one for each repeat.
    is_listed = "target_kind" in runs and runs["target_kind"].eq("given").any()
    axes = [name for name in results.record.axis_columns if name != "target" or is_listed]
    values = [value for name in axes for value in runs[name].unique() if isinstance(value, str)]
    return [*values, "majority", *runs.columns, *(name.removeprefix("param_") for name in axes)]


def _check_labels(results: Results, given: Given, drawings: Iterable[Drawing]) -> None:
    shown = [layout.one_line(text) for d in drawings for text in layout.texts(d.plot.figure)]
    known = [*_data_names(results), *shown]
    for key in given.get("labels", ()):
        if key not in known:
            raise InputError(f"labels: {no_such(key, known)}")


def finished(results: Results, drawing: Drawing) -> Drawing:
    """Apply the options that are the same for every figure."""
    plot, options = drawing.plot, drawing.options
    figure, done = plot.figure, set(_data_names(results))
    missing = study_missing_note(results.runs)
    with mpl.rc_context(drawing.settings):
        layout.rename(figure, {k: v for k, v in options.labels.items() if k not in done})
        if not results.kind.has_grids:
            # Where categories are rows, the measure, which the options call y, runs across.
            has_rows = figure.axes[0].yaxis_inverted()
            if has_rows and options.x_limits:
                raise InputError(f"x_limits: the figure {plot.name} has categories. Use y_limits.")
            for axes in figure.axes:
                set_limits(axes, "x", options.x_limits)
                set_limits(axes, "x" if has_rows else "y", options.y_limits, "y_limits")
        footnote(figure, missing)
        if not options.footer:
            layout.drop_footer(figure, plot.averaged)
        if options.title:
            layout.set_title(figure, options.title)
        width, height = options.width, options.height
        if "figure.figsize" in drawing.settings and not (width or height):
            width, height = mpl.rcParams["figure.figsize"]
        layout.resize(figure, figure.get_figheight(), width, height, options.columns)
        if not lay_out(figure, options) and (width or height):
            raise InputError(
                f"width and height: {figure.get_figwidth():.3g} by {figure.get_figheight():.3g} "
                "inches leave no room for the data. Raise them, or lower font_size."
            )
    finished = replace(
        plot,
        title=options.title or plot.title,
        caption=f"{plot.caption} {missing}".strip(),
        alt=plot.alt or _alt_text(figure) or plot.caption,
    )
    return replace(drawing, plot=finished)


def _alt_text(figure: Figure) -> str:
    """Each panel's axes, and the first and last value of each labelled line or set of bars."""
    sentences, said = [], ""
    for axes in figure.axes[:_PANELS_DESCRIBED]:
        # Panels above others may leave the x axis's label to the last one.
        below = (axes if axes.get_xlabel() else figure.axes[-1]).xaxis.label
        what = " against ".join(filter(None, map(layout.one_line, (axes.yaxis.label, below))))
        if what != said and axes.get_ylabel():
            sentences.append(f"{sentence_case(what)}.")
            said = what
        if courses := _courses(axes):
            title = layout.one_line(axes.title)
            where = f"Panel “{title}”" if title else "From left to right"
            sentences.append(f"{where}: {'; '.join(courses[:_SERIES_DESCRIBED])}.")
    if (more := len(figure.axes) - _PANELS_DESCRIBED) > 0:
        sentences.append(f"{more} more panel{'s follow' if more > 1 else ' follows'}.")
    return " ".join(sentences)


def _courses(axes: Axes) -> list[str]:
    series = {str(line.get_label()): np.asarray(line.get_ydata(), float) for line in axes.lines}
    for bars in axes.containers:
        if isinstance(bars, BarContainer):
            series[str(bars.get_label())] = np.asarray(bars.datavalues, float)
    courses = []
    for label, values in series.items():
        values = values[np.isfinite(values)]
        if len(values) and not label.startswith(UNLABELLED):
            first, last = number(values[0]), number(values[-1])
            is_level = values.min() == values.max()
            courses.append(
                f"{label} is at {first}" if is_level else f"{label} goes from {first} to {last}"
            )
    return courses
