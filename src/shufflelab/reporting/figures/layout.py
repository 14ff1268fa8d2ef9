"""Fitting any finished figure to a size and to the user's words."""

import re
from collections.abc import Iterable, Mapping
from math import ceil
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from matplotlib.figure import Figure
from matplotlib.mathtext import MathTextParser
from matplotlib.text import Text

from shufflelab.common.errors import InputError
from shufflelab.entries.tables import MATHEMATICS
from shufflelab.reporting.contents import Plot
from shufflelab.reporting.figures.style import footnote, legend_columns, place_legend, type_scale

PHONE_WIDTH = 3.6
"""Inches. On a screen 360 pixels wide, 9-point type is then 12 pixels high."""
_LEAST_PANEL_WIDTH = 2.2
_SENTENCE_END = re.compile(r"(?<=\.)\s+")
_PANEL_ASPECT = 1.5
_PANEL_HEIGHTS = (1.9, 2.7)


def texts(figure: Figure) -> list[Text]:
    """The legend's entries, and the titles and axis labels of the panels."""
    found = [text for legend in figure.legends for text in legend.get_texts()]
    for axes in figure.axes:
        found += [axes.title, axes.xaxis.label, axes.yaxis.label]
    return [text for text in found if text.get_text()]


def one_line(text: Text) -> str:
    return " ".join(text.get_text().split())


def rename(figure: Figure, labels: Mapping[str, str]) -> None:
    """Replace each text that is a key of `labels`."""
    for text in texts(figure):
        text.set_text(labels.get(one_line(text), text.get_text()))


def typeset(figure: Figure, labels: Iterable[str]) -> None:
    """Set the mathematics of these labels wherever a figure shows it. All else stays text.

    Call it before each layout, since a legend that is placed again forgets it.
    """
    formulas = {" ".join(f.split()) for label in labels for f in MATHEMATICS.findall(label)}
    if not formulas:
        return
    # The text may have been wrapped, or set before.
    spelt = "|".join(r"\s+".join(map(re.escape, formula.split())) for formula in formulas)
    pattern = re.compile(rf"(?:\\\(|\$)\s*({spelt})\s*(?:\\\)|\$)")
    for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)):
        for minor in (False, True):
            ticks = [tick.get_text() for tick in axis.get_ticklabels(minor=minor)]
            if any(map(pattern.search, ticks)):
                shown = [_mathtext(tick, pattern) for tick in ticks]
                axis.set_ticks(axis.get_ticklocs(minor=minor), shown, minor=minor)
    for text in figure.findobj(Text):
        if pattern.search(text.get_text()):
            text.set(text=_mathtext(text.get_text(), pattern), parse_math=True)


def _mathtext(text: str, pattern: re.Pattern[str]) -> str:
    parts = pattern.split(text)
    if len(parts) == 1:
        return text
    parts[::2] = [re.sub(r"(?<!\\)\$", r"\\$", part) for part in parts[::2]]
    parts[1::2] = [f"${' '.join(part.split())}$" for part in parts[1::2]]
    for formula in parts[1::2]:
        try:
            MathTextParser("path").parse(formula)
        except ValueError:
            raise InputError(f"labels: matplotlib cannot set the mathematics {formula}.") from None
    return "".join(parts)


def set_title(figure: Figure, title: str) -> None:
    # matplotlib would print a figure's own title across a legend that is above the panels.
    if figure.legends:
        figure.legends[0].set_title(title)
    else:
        figure.suptitle(title, wrap=True)


def footer_text(figure: Figure) -> str:
    return " ".join(figure.get_supxlabel().split())


def drop_footer(figure: Figure, averaged: Iterable[tuple[Text, str]]) -> None:
    """Remove the small print. The labels of the `averaged` axes then name their average."""
    if figure.get_supxlabel():
        figure.supxlabel("").set_in_layout(False)
    for label, average in averaged:
        words = label.get_text()
        if words and average not in re.findall(r"\w+", words.lower()):
            # A label that ends in a unit has its brackets already.
            label.set_text(f"{words}, {average}" if words.endswith(")") else f"{words} ({average})")


def beyond_footer(plot: Plot) -> str:
    """The sentences of a caption that neither its title nor the figure's footer says."""
    said = {f"{plot.title}.", *_SENTENCE_END.split(footer_text(plot.figure))}
    return " ".join(part for part in _SENTENCE_END.split(plot.caption) if part not in said)


def margins(figure: Figure) -> float:
    """About how many inches of the height go to the legend and the footer."""
    lines = 1.1 * len(figure.get_supxlabel().splitlines())
    for legend in figure.legends:
        lines += 1.5 * len(legend.get_title().get_text().splitlines())
        labels = [text.get_text() for text in legend.get_texts()]
        written = sum(len(label.splitlines()) for label in labels)
        lines += 0.8 + 1.35 * ceil(written / legend_columns(figure, labels))
    return float(lines * mpl.rcParams["font.size"] / 72)


def resize(
    figure: Figure,
    panel_height: float,
    width: float | None = None,
    height: float | None = None,
    columns: int | None = None,
) -> None:
    """Give the figure this size, with its panels in as many columns as suit it.

    Without a `height`, the panels take `panel_height` inches at the present width, and the legend
    and the footer come on top.
    """
    grid = _panels(figure)
    if width or columns:
        width = width or figure.get_figwidth()
        if grid:
            rows_before, before = _shape(grid)
            columns = min(columns or _columns(len(grid), before, width, height), len(grid))
            if columns != before:
                _rearrange(figure, grid, columns)
            if before > 1 or len(grid) == 1:
                least, most = (end * type_scale() for end in _PANEL_HEIGHTS)
                # Rows of categories or of cells need their height at any width.
                has_rows = grid[0].yaxis_inverted() or bool(grid[0].findobj(QuadMesh))
                was_tall = has_rows or panel_height / rows_before > 1.25 * most
                each = min(max(width / columns / _PANEL_ASPECT, least), most)
                panel_height = _shape(grid)[0] * (panel_height / rows_before if was_tall else each)
        figure.set_figwidth(width)
    for legend in figure.legends[:1]:
        place_legend(figure, legend.legend_handles, list(map(one_line, legend.get_texts())))
    footnote(figure, "")
    figure.set_figheight(height or panel_height + margins(figure))


def phone_width(figure: Figure) -> float:
    """The least width at which a figure that has been laid out still has room for its data."""
    labels = min(axes.get_position().x0 for axes in figure.axes) * figure.get_figwidth()
    upright = [text for text in figure.axes[0].get_xticklabels() if text.get_rotation() == 90]
    lines = len(upright) * max((text.get_text().count("\n") + 1 for text in upright), default=0)
    data = max(_LEAST_PANEL_WIDTH * type_scale(), 1.2 * lines * mpl.rcParams["font.size"] / 72)
    return max(PHONE_WIDTH * type_scale(), labels + data)


def _panels(figure: Figure) -> list[Axes]:
    """The panels, if they fill the cells of one plain grid, so that they can be moved."""
    cells: list[Any] = [axes.get_subplotspec() for axes in figure.axes]
    is_plain = all(
        cell and cell.get_gridspec() is cells[0].get_gridspec() and cell.num1 == cell.num2
        for cell in cells
    )
    return figure.axes if is_plain else []


def _shape(grid: list[Axes]) -> tuple[int, int]:
    cell: Any = grid[0].get_subplotspec()
    return cell.get_gridspec().get_geometry()


def _columns(count: int, most: int, width: float, height: float | None) -> int:
    if height:

        def panel_width(columns: int) -> float:
            return min(width / columns, _PANEL_ASPECT * height / ceil(count / columns))

        return max(range(1, count + 1), key=panel_width) if most > 1 else 1
    return max(1, min(most, int(width / (_LEAST_PANEL_WIDTH * type_scale()))))


def _rearrange(figure: Figure, grid: list[Axes], columns: int) -> None:
    """Move the panels. Each takes along the labels that it shared with its row or column."""
    before, after = _shape(grid)[1], figure.add_gridspec(ceil(len(grid) / columns), columns)
    labels = []
    for index, axes in enumerate(grid):
        row, column = grid[index - index % before :], grid[index % before :: before]
        title = axes.get_title() or column[0].get_title()
        xlabel = axes.get_xlabel() or column[-1].get_xlabel()
        ylabel = axes.get_ylabel() or row[0].get_ylabel()
        labels.append({"title": title, "xlabel": xlabel, "ylabel": ylabel})
    for index, (axes, own) in enumerate(zip(grid, labels, strict=True)):
        axes.set_subplotspec(after[index])
        is_repeated = index % columns and own["ylabel"] == labels[index - 1]["ylabel"]
        axes.set(**own | {"ylabel": "" if is_repeated else own["ylabel"]})
        is_shared = is_repeated and axes.get_shared_y_axes().joined(axes, grid[index - 1])
        axes.tick_params(labelleft=not is_shared, labelbottom=True)
