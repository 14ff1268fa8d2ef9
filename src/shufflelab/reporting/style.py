"""The look of every figure."""

import textwrap
from collections.abc import Iterable
from math import ceil
from typing import Any

import matplotlib as mpl
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.figure import Figure

# The colour-blind safe schemes of Okabe and Ito, and of Paul Tol.
PALETTE = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#332288", "#882255")
GREY = "#777777"
_LEARNERS = {
    "greedy": ("#0072B2", "o"),
    "greedy-cv": ("#56B4E9", "h"),
    "kernel": ("#D55E00", "s"),
    "kernel-capped": ("#E69F00", "D"),
    "kernel-universal": ("#CC79A7", "X"),
    "search": ("#009E73", "^"),
    "uniform": ("#999933", "v"),
    "iid": ("#882255", "P"),
    "product": ("#332288", "<"),
    "markov": ("#000000", ">"),
    "majority": (GREY, ""),
}
_SPARE_COLOURS = ("#AA4499", "#117733", "#CC6677", "#44AA99", "#663333", "#DDCC77", "#222255")
_SPARE_MARKERS = "*pd8H"


def rc_params(style: str) -> Any:
    is_talk = style == "talk"
    return {
        "font.size": 14 if is_talk else 9,
        "axes.titlesize": "medium",
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.grid": True,
        "axes.grid.axis": "y",
        "axes.axisbelow": True,
        "axes.prop_cycle": cycler(color=PALETTE),
        "grid.color": "#E6E6E6",
        "lines.linewidth": 2.6 if is_talk else 1.5,
        "lines.markersize": 7 if is_talk else 4,
        "legend.frameon": False,
        "savefig.dpi": 170,
        "pdf.fonttype": 42,
        "svg.hashsalt": "shufflelab",
        # A user's $x$ is text, not mathematics.
        "text.parse_math": False,
    }


def learner_styles(learners: Iterable[str]) -> dict[str, dict[str, Any]]:
    """Keyword arguments for `plot`. A built-in learner has the same look in every study."""
    styles, spare = {}, 0
    for learner in learners:
        if learner in _LEARNERS:
            colour, marker = _LEARNERS[learner]
        else:
            colour = _SPARE_COLOURS[spare % len(_SPARE_COLOURS)]
            marker = _SPARE_MARKERS[spare % len(_SPARE_MARKERS)]
            spare += 1
        line = "--" if learner == "majority" else "-"
        styles[learner] = {"color": colour, "marker": marker, "linestyle": line}
    return styles


def blank_figure(width: float, height: float) -> Figure:
    """A figure for a layout of one's own. The size is in inches, for 9-point type."""
    scale = (mpl.rcParams["font.size"] / 9) ** 0.8
    return Figure(figsize=(width * scale, height * scale), layout="constrained")


def panels(count: int, columns: int = 3, **sharing: Any) -> tuple[Figure, list[Axes]]:
    """A figure with `count` panels, sized for the current style."""
    columns = min(count, columns)
    rows = ceil(count / columns)
    scale = mpl.rcParams["font.size"] / 9
    width = {1: 5.0, 2: 7.2}.get(columns, 2.7 * columns)
    figure = Figure(
        figsize=(width * scale**0.8, (0.8 + 2.4 * rows) * scale**0.8), layout="constrained"
    )
    grid = list(figure.subplots(rows, columns, squeeze=False, **sharing).flat)
    for unused in grid[count:]:
        unused.remove()
    return figure, grid[:count]


def log_axis(axis: Any, ticks: Iterable[float] | None = None) -> None:
    """Make `axes.xaxis` or `axes.yaxis` logarithmic, with plain-text labels."""
    getattr(axis.axes, f"set_{axis.axis_name}scale")("log")
    if ticks is not None:
        axis.set_ticks(list(ticks))
        axis.set_minor_locator(mpl.ticker.NullLocator())
    axis.set_major_formatter(
        lambda value, _: f"{value:,.0f}" if 1e3 <= value <= 1e6 else f"{value:g}"
    )
    axis.set_minor_formatter(mpl.ticker.NullFormatter())


def legend_above(figure: Figure) -> None:
    """One legend for all panels, with each label once."""
    entries: dict[str, Any] = {}
    for axes in figure.axes:
        artists: list[Any] = [*axes.lines, *axes.collections, *axes.containers]
        for artist in artists:
            # matplotlib names unlabelled artists _child0 and so on; a user's _name must stay.
            label = str(artist.get_label())
            if not label.startswith(("_child", "_container", "_nolegend")):
                entries.setdefault(f" {label}", artist)
    if entries:
        fitting = max(1, int(_characters(figure) // (max(map(len, entries)) + 7)))
        columns = ceil(len(entries) / ceil(len(entries) / fitting))
        figure.legend(entries.values(), entries, loc="outside upper center", ncols=columns)


def footnote(figure: Figure, text: str) -> None:
    """Add to the small print under the figure, which travels with it."""
    joined = " ".join(f"{figure.get_supxlabel()} {text}".split())
    if joined:
        wrapped = textwrap.fill(joined, int(_characters(figure) * 1.1))
        figure.supxlabel(wrapped, fontsize="small", color="#555555")


def _characters(figure: Figure) -> float:
    return figure.get_figwidth() * 72 / (0.56 * mpl.rcParams["font.size"])
