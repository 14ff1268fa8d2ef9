"""The look of every figure."""

import io
import textwrap
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import count, cycle, islice, pairwise
from math import ceil
from typing import Any

import matplotlib as mpl
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from shufflelab.analysis.provenance import StoredLearner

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
    "rules": ("#AA4499", "p"),
    "scorecard": ("#222255", "d"),
    "ngram-logistic": ("#CC6677", "8"),
    "ngram-forest": ("#663333", "H"),
    "ngram-lasso": ("#44AA99", "P"),
    "ngram-tuned": ("#117733", "*"),
    "uniform": ("#999933", "v"),
    "iid": ("#882255", "P"),
    "product": ("#332288", "<"),
    "markov": ("#000000", ">"),
    "majority": (GREY, ""),
}
_SPARE = (
    *(("#AA4499", "p"), ("#663333", "v"), ("#999933", "P"), ("#332288", "<"), ("#CC6677", "d")),
    *(("#56B4E9", "h"), ("#000000", ">"), ("#E69F00", "D"), ("#117733", "*"), ("#882255", "X")),
    *(("#009E73", "^"), ("#D55E00", "s"), ("#0072B2", "o"), ("#CC79A7", "H")),
)
_DASHES = ("-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1)), (0, (1, 3)))
_MARKERS = "os^Dv<>PX*hp"
_POINTS_PER_INCH = 72
UNLABELLED = ("_child", "_container", "_nolegend")
"""How matplotlib's names for artists without a label begin. A user's may begin with _ too."""
TALL = 7.0
"""Inches beyond which a reader does not see a figure's top and foot at once."""


def rc_params(
    style: str | Mapping[str, str] = "paper", font_size: float | None = None
) -> dict[Any, Any]:
    """matplotlib's settings for `paper`, for `talk`, or for the settings of a style file."""
    size = font_size or (14 if style == "talk" else 9)
    ours = {
        "font.size": size,
        "axes.titlesize": "medium",
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.linewidth": size / 14,
        "axes.grid": True,
        "axes.grid.axis": "y",
        "axes.axisbelow": True,
        "axes.prop_cycle": cycler(color=PALETTE),
        "figure.constrained_layout.hspace": 0.06,
        "figure.constrained_layout.wspace": 0.04,
        "figure.titlesize": "medium",
        "grid.color": "#E6E6E6",
        "grid.linewidth": size / 14,
        "xtick.major.width": size / 14,
        "ytick.major.width": size / 14,
        "lines.linewidth": size / 6,
        "lines.markersize": size * 4 / 9,
        "legend.frameon": False,
        "legend.columnspacing": 1.2,
        "legend.handlelength": 1.8,
        "legend.handletextpad": 0.5,
        "legend.labelspacing": 0.3,
        "legend.borderpad": 0.1,
        "savefig.dpi": 170,
        "svg.hashsalt": "shufflelab",
        # A user's $x$ is text, not mathematics.
        "text.parse_math": False,
    }
    # Whatever a style file says: the size is exact, and fonts are embedded as TrueType.
    fixed: dict[str, Any] = {"savefig.bbox": "standard", "pdf.fonttype": 42, "ps.fonttype": 42}
    if font_size:
        sized = ("axes.label", "axes.title", "xtick.label", "ytick.label", "legend.font", "font.")
        fixed |= {f"{name}size": font_size for name in sized}
    return ours | ({} if isinstance(style, str) else dict(style)) | fixed


class StyledFigure(Figure):
    """A figure that is drawn and saved with the settings under which it was made."""

    def __init__(self, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._settings: Any = {k: mpl.rcParams[k] for k in mpl.rcParams if "backend" not in k}

    def draw(self, renderer: Any) -> None:
        with mpl.rc_context(self._settings):
            super().draw(renderer)

    def savefig(self, *arguments: Any, **keywords: Any) -> None:
        with mpl.rc_context(self._settings):
            super().savefig(*arguments, **keywords)

    def _repr_png_(self) -> bytes:
        """Lets a notebook show it, although pyplot knows nothing of it."""
        image = io.BytesIO()
        self.savefig(image, format="png")
        return image.getvalue()


def learner_styles(
    learners: Iterable[str], entries: Sequence[StoredLearner] = ()
) -> dict[str, dict[str, Any]]:
    """Keyword arguments for `plot`, for each learner. A built-in one looks alike in every study.

    With the study's `entries`, a look follows the learner's name and place, and not its id.
    """
    # Of several entries with one name, the plainest gets that name's look.
    by_changes = sorted(entries, key=lambda entry: bool(entry.params or entry.grid or entry.tune))
    names = {entry.label: entry.name for entry in by_changes}
    names |= {learner: learner for learner in learners if learner not in names}
    owners = {name: label for label, name in reversed(names.items())}
    looks = {label: _LEARNERS[name] for name, label in owners.items() if name in _LEARNERS}
    taken = {colour for colour, _ in looks.values()}
    free = [look for look in _SPARE if look[0] not in taken] or list(_SPARE)
    # Once the colours are used up, each comes again with another marker.
    spare = (
        (colour, free[(place + lap) % len(free)][1])
        for lap in count()
        for place, (colour, _) in enumerate(free)
    )
    styles = {}
    for label in dict.fromkeys([*(entry.label for entry in entries), *names]):
        colour, marker = looks.get(label) or next(spare)
        styles[label] = {"color": colour, "marker": marker, "linestyle": "-" if marker else "--"}
    return styles


def variant_styles(
    look: dict[str, Any], count: int, taken: Collection[str] | None = None
) -> list[dict[str, Any]]:
    """A look for each setting of one learner, with dashes and a marker of its own.

    Given the colours that are `taken`, the later ones get new colours too, while there are any.
    """
    if count == 1:
        return [look]
    markers = dict.fromkeys([look["marker"], *_MARKERS]) if look["marker"] else [""]
    colours = [look["color"]]
    if taken is not None:
        colours += [c for c in dict.fromkeys([*PALETTE, *dict(_SPARE)]) if c not in taken]
    looks = zip(cycle(colours), cycle(markers), cycle(_DASHES))
    return [
        {"color": colour, "marker": marker, "linestyle": dashes}
        for colour, marker, dashes in islice(looks, count)
    ]


def type_scale() -> float:
    """How much larger a figure must be for the current type than for 9-point type."""
    return float(mpl.rcParams["font.size"] / 9) ** 0.8


def blank_figure(width: float, height: float) -> Figure:
    """A figure for a layout of one's own. The size is in inches, for 9-point type."""
    return StyledFigure(figsize=(width * type_scale(), height * type_scale()), layout="constrained")


def panels(
    count: int, columns: int = 3, height: float = 2.4, least_width: float = 0, **sharing: Any
) -> tuple[Figure, list[Axes]]:
    """A figure with `count` panels of this height in inches, sized for the current style."""
    columns = min(count, columns)
    rows = ceil(count / columns)
    width = max({1: 5.0, 2: 7.2}.get(columns, 2.7 * columns), least_width)
    figure = blank_figure(width, 0.3 + height * rows)
    grid = list(figure.subplots(rows, columns, squeeze=False, **sharing).flat)
    for unused in grid[count:]:
        unused.remove()
    return figure, grid[:count]


def log_axis(axis: Any, ticks: Iterable[float] | None = None) -> None:
    """Make `axes.xaxis` or `axes.yaxis` logarithmic, with plain-text labels."""
    getattr(axis.axes, f"set_{axis.axis_name}scale")("log")
    if ticks is not None:
        axis.set_ticks(list(ticks))
    axis.set_major_formatter(_plain_number)
    axis.set_minor_locator(mpl.ticker.NullLocator())


def _plain_number(value: float, _position: int) -> str:
    return f"{value:,.0f}" if 1e3 <= value <= 1e6 else f"{value:g}"


def legend_above(figure: Figure, order: Sequence[str] = ()) -> None:
    """One legend for all panels, with each label once; those in `order` come first."""
    entries: dict[str, Any] = {}
    for axes in figure.axes:
        artists: list[Any] = [*axes.lines, *axes.collections, *axes.containers]
        for artist in artists:
            if not (label := str(artist.get_label())).startswith(UNLABELLED):
                entries.setdefault(label, artist)
    labels = [label for label in dict.fromkeys([*order, *entries]) if label in entries]
    place_legend(figure, [entries[label] for label in labels], labels)


def place_legend(figure: Figure, handles: Sequence[Any], labels: Sequence[str]) -> None:
    """Replace the figure's legend by one of as few rows as its width allows."""
    title = ""
    for old in figure.legends[:]:
        title = old.get_title().get_text()
        old.remove()
    if not labels:
        return
    font, key, spacing = _legend_sizes()
    room = figure.get_figwidth() * _POINTS_PER_INCH - spacing
    labels = [_wrapped(label, font, room - key) for label in labels]
    title = _wrapped(" ".join(title.split()), font, room)
    columns = legend_columns(figure, labels)
    figure.legend(handles, labels, loc="outside upper center", ncols=columns, title=title)


def legend_columns(figure: Figure, labels: Sequence[str]) -> int:
    """The columns that give a legend as few rows as the figure's width allows."""
    font, key, spacing = _legend_sizes()
    widths = [key + max(_width(line, font) for line in label.split("\n")) for label in labels]
    for columns in dict.fromkeys(ceil(len(labels) / rows) for rows in range(1, len(labels) + 1)):
        # matplotlib fills one column after the other, the first ones with one entry more.
        rows, longer = divmod(len(labels), columns)
        starts = [column * rows + min(column, longer) for column in range(columns + 1)]
        width = sum(max(widths[start:stop]) + spacing for start, stop in pairwise(starts))
        if width <= figure.get_figwidth() * _POINTS_PER_INCH:
            return columns
    return 1


def _legend_sizes() -> tuple[FontProperties, float, float]:
    """A legend's font and, in points, the width of an entry's key and the gap between columns."""
    font = FontProperties(size=mpl.rcParams["legend.fontsize"])
    size = font.get_size_in_points()
    key = mpl.rcParams["legend.handlelength"] + mpl.rcParams["legend.handletextpad"]
    return font, key * size, mpl.rcParams["legend.columnspacing"] * size


def footnote(figure: Figure, text: str) -> None:
    """Add to the small print under the figure, which travels with it."""
    if joined := " ".join(f"{figure.get_supxlabel()} {text}".split()):
        font = FontProperties(size="small")
        wrapped = _wrapped(joined, font, figure.get_figwidth() * _POINTS_PER_INCH - 8)
        figure.supxlabel(wrapped, fontsize="small", color="#555555")


def _wrapped(text: str, font: FontProperties, max_width: float) -> str:
    """The text in lines of at most `max_width` points."""
    if "\n" in text or (width := _width(text, font)) <= max_width:
        return text
    for characters in range(int(len(text) * max_width / width) + 1, 4, -2):
        lines = textwrap.wrap(text, characters, break_on_hyphens=False)
        if all(_width(line, font) <= max_width for line in lines):
            return "\n".join(lines)
    return text


def _width(text: str, font: FontProperties) -> float:
    # Hinting makes drawn text a little wider than its outline.
    return 1.03 * text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]
