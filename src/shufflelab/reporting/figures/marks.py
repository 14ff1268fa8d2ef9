"""Drawing one panel: lines, bars or single runs, against an axis of the study."""

from dataclasses import dataclass
from math import ceil
from typing import Any, Self

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.container import BarContainer
from matplotlib.transforms import ScaledTranslation

from shufflelab.common.errors import InputError
from shufflelab.common.words import sentence_case
from shufflelab.reporting.figures.selection import Selection
from shufflelab.reporting.figures.spread import Spread
from shufflelab.reporting.figures.style import TALL, log_axis, type_scale

_MOST_SHADED = 3
_WIDE_RANGE = 16
_MOST_TICKS = 8
# The characters that fit side by side under a panel.
_LEVEL_TEXT = 28
_STRIPE = "#F3F4F6"
_HATCHES = ("", "////", "....", "xxxx", "\\" * 4, "----", "++++", "oo", "||||")


@dataclass(frozen=True)
class XAxis:
    """Where the values of x go: at their number, or in evenly spaced slots.

    Categories, such as data sets, are rows. Then x runs down the panel, and the measure across it.
    """

    selection: Selection
    ticks: list[Any]
    has_slots: bool
    is_log: bool
    has_rows: bool

    @classmethod
    def of(cls, selection: Selection, as_slots: bool = False) -> Self:
        ticks, options = selection.ticks(selection.x), selection.options
        has_rows = selection.has_categories(selection.x)
        has_slots = as_slots or has_rows or len(ticks) == 1
        if has_slots and (options.log_x or options.x_limits):
            name = "log_x" if options.log_x else "x_limits"
            raise InputError(f"{name}: {selection.x} is not drawn as a range of numbers here.")
        if options.log_x and ticks[0] <= 0:
            raise InputError(f"log_x: {selection.x} has the value {ticks[0]:g}, with no logarithm.")
        is_wide = not has_slots and ticks[0] > 0 and ticks[-1] / ticks[0] >= _WIDE_RANGE
        is_wide &= len(ticks) < len(selection.runs) / 2 or selection.measure(selection.x).is_time
        is_log = is_wide if options.log_x is None else options.log_x
        return cls(selection, ticks, has_slots, is_log, has_rows)

    @property
    def across(self) -> str:
        """matplotlib's name for the axis of the measure."""
        return "x" if self.has_rows else "y"

    @property
    def is_idle(self) -> bool:
        """Whether `pool` has left nothing to draw against, so that x is just some fixed setting."""
        selection = self.selection
        return bool(selection.sweep.pooled) and len(self.ticks) == 1 and not selection.options.x

    def title(self, what: str) -> str:
        """The title of a figure that shows `what` against this axis."""
        if self.is_idle:
            return sentence_case(what)
        name = self.selection.words.column(self.selection.x)
        return sentence_case(f"{what} {'by' if self.has_rows else 'against'} {name}")

    def point(self, at: Any, values: Any) -> tuple[Any, Any]:
        return (values, at) if self.has_rows else (at, values)

    def intervals(self, axes: Axes, at: Any, low: Any, high: Any, **look: Any) -> Any:
        return (axes.hlines if self.has_rows else axes.vlines)(at, low, high, **look)

    def positions(self, values: pd.Series) -> np.ndarray:
        if self.has_slots:
            return np.array([self.ticks.index(value) for value in values], float)
        return values.to_numpy(float)

    def in_order(self, part: pd.DataFrame) -> tuple[np.ndarray, pd.DataFrame]:
        at = self.positions(part[self.selection.x])
        return np.sort(at), part.iloc[np.argsort(at)]

    def dodged(self, at: np.ndarray, index: int, count: int) -> np.ndarray:
        """In a slot, each of `count` series has a place of its own."""
        return at + self.has_slots * (index - (count - 1) / 2) * min(0.3, 0.8 / count)

    def label(self, axes: Axes) -> None:
        ticks, words = self.ticks, self.selection.words
        name = words.column(self.selection.x)
        if self.has_rows:
            axes.set_ylabel(name)
            _label_rows(axes, list(map(words.category, ticks)))
            return
        if self.is_idle:
            axes.set(xticks=[], xlim=(-0.6, 0.6))
            return
        axes.set_xlabel(name)
        if self.has_slots:
            label_slots(axes, self.selection, self.selection.x)
        elif self.is_log:
            most = 4 if ticks[-1] >= 10_000 else 6
            # Measured values, such as sizes of models, would make odd ticks.
            are_settings = len(ticks) <= 24 and "repeat" in self.selection.runs
            log_axis(axes.xaxis, ticks[:: -(-len(ticks) // most)] if are_settings else None)
        elif len(ticks) <= _MOST_TICKS and np.diff(ticks).min() >= np.ptp(ticks) / 12:
            axes.set_xticks(ticks, map(words.value, ticks))
        set_limits(axes, "x", self.selection.options.x_limits)


@dataclass(frozen=True)
class YAxis:
    """A measure's axis, alike in every panel."""

    selection: Selection
    measure: str
    foot: float | None
    """The low end of a logarithmic axis, where zeros are drawn; None on a linear one."""
    name: str = "y"
    """What the options call it: x, if it is the first of two measures."""

    @classmethod
    def of(cls, selection: Selection, measure: str, values: pd.Series, name: str = "y") -> Self:
        wants_log, positive = getattr(selection.options, f"log_{name}"), values[values > 0]
        if wants_log and ((values < 0).any() or positive.empty):
            raise InputError(f"log_{name}: {measure} has negative values or only zeros.")
        suits_logarithm = selection.measure(measure).is_time and len(positive) > 0
        is_log = suits_logarithm if wants_log is None else wants_log
        if not is_log:
            return cls(selection, measure, None, name)
        # A whole decade, so that even the shortest bar shows and the axis has labels.
        foot = 10 ** np.floor(np.log10(positive.min() / 1.5))
        limits = getattr(selection.options, f"{name}_limits") or [None]
        return cls(selection, measure, limits[0] or float(foot), name)

    def note(self, values: pd.Series) -> str:
        """Where the zeros among these values are, if they have no place of their own."""
        if self.foot and (values == 0).any():
            return f"Zero is drawn at {self.foot:g}, the foot of the logarithmic axis."
        return ""

    def band(self, data: pd.DataFrame, spread: Spread) -> list[np.ndarray]:
        """The places of the averages, and of the low and the high ends around them."""
        ends = (spread.average, "low", "high")
        return [self.placed(data[f"{spread.measure}_{end}"]) for end in ends]

    def placed(self, values: pd.Series) -> np.ndarray:
        numbers = values.to_numpy(float)
        return numbers if self.foot is None else np.where(numbers <= 0, self.foot, numbers)

    def label(self, axes: Axes, highest: float, name: str, text: str = "") -> None:
        """`name` is matplotlib's for this axis. Its `text` is by default the measure's words."""
        axis, meaning = getattr(axes, f"{name}axis"), self.selection.measure(self.measure)
        axis.set_label_text(text or self.selection.words.column(self.measure))
        if name == "x":
            _repeat_on_top(axes)
        if self.foot:
            log_axis(axis)
            top = max(10 ** np.ceil(np.log10(max(highest, self.foot))), 10 * self.foot)
            has_bars = any(isinstance(each, BarContainer) for each in axes.containers)
            margin = (top / self.foot) ** 0.03
            axes.set(**{f"{name}lim": (self.foot / (1 if has_bars else margin), top * margin)})
        elif meaning.better == "lower" and meaning.limits[0] == 0:
            # Zero is the ideal, so the axis shows it.
            axes.update_datalim([(0, 0)], updatex=name == "x", updatey=name == "y")
            axes.autoscale_view(scalex=name == "x", scaley=name == "y")
        option = f"{self.name}_limits"
        set_limits(axes, name, getattr(self.selection.options, option), option)


def _label_rows(axes: Axes, labels: list[str]) -> None:
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.grid(visible=False, axis="y")
    axes.grid(visible=mpl.rcParams["axes.grid"], axis="x")
    for row in range(1, len(labels), 2):
        axes.axhspan(row - 0.5, row + 0.5, color=_STRIPE, linewidth=0, zorder=0)


def _repeat_on_top(axes: Axes) -> None:
    """Give a tall panel its scale above the rows too."""
    cell: Any = axes.get_subplotspec()
    if axes.figure.bbox.height / axes.figure.dpi / cell.get_gridspec().nrows > TALL * type_scale():
        axes.tick_params(axis="x", top=True, labeltop=True)
        axes.set_title(axes.get_title() or axes.get_xlabel())


def label_slots(axes: Axes, selection: Selection, name: str) -> None:
    """Label evenly spaced values along the foot: every category, or as many numbers as fit."""
    ticks, words = selection.ticks(name), selection.words
    labels, places, turned = list(map(words.value, ticks)), range(len(ticks)), {}
    if sum(map(len, labels)) > _LEVEL_TEXT and selection.has_categories(name):
        labels, turned = list(map(words.category, ticks)), {"rotation": 90}
    elif sum(map(len, labels)) > _LEVEL_TEXT:
        places = places[:: ceil(len(labels) * (1 + max(map(len, labels))) / _LEVEL_TEXT)]
    axes.set_xticks(places, [labels[place] for place in places], minor=False, **turned)
    axes.set_xlim(-0.6, len(ticks) - 0.4)


def set_limits(axes: Axes, axis: str, limits: list[float | None] | None, option: str = "") -> None:
    if not limits:
        return
    is_log = getattr(axes, f"get_{axis}scale")() == "log"
    if is_log and any(end is not None and end <= 0 for end in limits):
        raise InputError(f"{option or f'{axis}_limits'}: a logarithmic axis needs limits above 0.")
    getattr(axes, f"set_{axis}lim")(*limits)


def is_shaded(selection: Selection, x: XAxis) -> bool:
    """Whether the spread is shaded. Many bands would run together, so those become error bars."""
    if x.has_slots:
        return False
    if selection.options.error_bars is not None:
        return not selection.options.error_bars
    runs = selection.runs
    return runs.loc[runs["learner"] != "majority", "series"].nunique() <= _MOST_SHADED


def side_by_side(axes: Axes, artists: list[Any], index: int, count: int, gap: float) -> None:
    """Move a series sideways by some marker widths, so that equal values hide nothing."""
    step = min(gap, 4 * gap / count) * mpl.rcParams["lines.markersize"] / 72
    figure: Any = axes.figure
    shift = ScaledTranslation((index - (count - 1) / 2) * step, 0, figure.dpi_scale_trans)
    for artist in artists:
        artist.set_transform(axes.transData + shift)


def draw_lines(axes: Axes, data: pd.DataFrame, spread: Spread, x: XAxis, y: YAxis) -> None:
    series, shaded = x.selection.series(data), is_shaded(x.selection, x)
    for index, (label, part) in enumerate(series):
        at, part = x.in_order(part)
        middle, low, high = y.band(part, spread)
        style = x.selection.styles[label]
        # The majority is a line to compare with. Its band would only cover the others.
        is_reference = part["learner"].iloc[0] == "majority" and len(series) > 1
        is_reference &= x.selection.options.kind != "difference"
        if x.has_slots:
            size = 2 * mpl.rcParams["lines.markersize"]
            dash = {"marker": "|" if x.has_rows else "_", "ms": size}
            style = style | {"linestyle": ""} | ({} if style["marker"] else dash)
        else:
            style = style | {"markevery": 1 + len(at) // 20}
        at = x.dodged(at, index, len(series))
        drawn: list[Any] = axes.plot(*x.point(at, middle), label=label, **style)
        if spread.band == "none" or (is_reference and not x.has_slots):
            continue
        if shaded:
            axes.fill_between(at, low, high, color=style["color"], alpha=0.15, linewidth=0)
            continue
        width = 0.6 * mpl.rcParams["lines.linewidth"]
        drawn.append(x.intervals(axes, at, low, high, color=style["color"], lw=width, alpha=0.8))
        if not x.has_slots:
            axes.autoscale_view()
            side_by_side(axes, drawn, index, len(series), 0.55)


def draw_bars(axes: Axes, data: pd.DataFrame, spread: Spread, x: XAxis, y: YAxis) -> None:
    series = x.selection.series(data)
    width = 0.8 / len(series)
    for index, (label, part) in enumerate(series):
        at, part = x.in_order(part)
        at = at + (index - (len(series) - 1) / 2) * width
        middle, low, high = y.band(part, spread)
        bars: Any = axes.barh if x.has_rows else axes.bar
        colour = x.selection.styles[label]["color"]
        # Where series share a colour, the later ones are hatched.
        earlier = [x.selection.styles[name]["color"] for name, _ in series[:index]]
        hatch = _HATCHES[earlier.count(colour) % len(_HATCHES)]
        look = {"hatch": hatch, "edgecolor": "white", "linewidth": 0} if hatch else {}
        bars(at, middle, width, color=colour, label=label, **look)
        x.intervals(axes, at, low, high, color="black", linewidth=0.7)


def draw_points(axes: Axes, runs: pd.DataFrame, spread: Spread, x: XAxis, y: YAxis) -> None:
    """Every run, and over an axis of the study a dash at each average."""
    series, name = x.selection.series(runs), x.selection.x
    size = mpl.rcParams["lines.markersize"]
    for index, (label, part) in enumerate(series):
        style, at = x.selection.styles[label], x.positions(part[name])
        look: Any = {"color": style["color"], "linestyle": ""}
        if x.has_slots:
            slot_width = 0.8 / len(series)
            offset = (index - (len(series) - 1) / 2) * slot_width
            middles = part.groupby(name, sort=False)[spread.measure].agg(spread.average)
            centres = x.positions(middles.index.to_series()) + offset
            ends = centres - 0.45 * slot_width, centres + 0.45 * slot_width
            dashes = axes.vlines if x.has_rows else axes.hlines
            dashes(y.placed(middles), *ends, color=style["color"], linewidth=size / 2.5)
            # Steps of the golden ratio scatter the repeats evenly, and alike in every drawing.
            scatter = (part["repeat"].to_numpy() * 0.618 + 0.5) % 1 - 0.5
            at = at + offset + 0.6 * slot_width * scatter
        look |= {"marker": style["marker"] or "o", "markersize": 0.85 * size, "mec": "none"}
        axes.plot(*x.point(at, y.placed(part[spread.measure])), label=label, alpha=0.6, **look)


def draw_overlay(axes: Axes, given: pd.DataFrame, x: XAxis, y: YAxis) -> None:
    """Stars for the values that a study quotes from elsewhere."""
    selection = x.selection
    if y.measure not in given or selection.x not in given:
        return
    series = selection.runs.drop_duplicates("learner").set_index("learner")["series"]
    for learner, part in given.dropna(subset=y.measure).groupby("learner", sort=False):
        if x.has_slots and not x.has_rows:
            part = part[part[selection.x].between(x.ticks[0], x.ticks[-1])]
            at = np.interp(part[selection.x], x.ticks, range(len(x.ticks)))
        else:
            part = part[part[selection.x].isin(x.ticks)] if x.has_slots else part
            at = x.positions(part[selection.x])
        colour = selection.styles.get(series.get(learner), {}).get("color", "black")
        look: Any = {"color": colour, "markeredgecolor": "black", "markeredgewidth": 0.5}
        label = f"{selection.options.labels.get(learner, learner)}, overlaid"
        axes.plot(*x.point(at, y.placed(part[y.measure])), "*", markersize=10, label=label, **look)
