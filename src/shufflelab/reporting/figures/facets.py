"""What every kind of figure of learners shares: a panel for each facet, a legend and a footer."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from shufflelab.analysis.results import Results
from shufflelab.analysis.sweep import describe_data
from shufflelab.common.errors import InputError
from shufflelab.common.words import number, sentences
from shufflelab.entries.figures import MAX_PANELS
from shufflelab.reporting.figures.selection import Selection
from shufflelab.reporting.figures.style import footnote, legend_above, panels
from shufflelab.reporting.figures.words import in_lines

_LONGEST_SOURCE = 240
# Inches, for 9-point type: a line of text, a character, a mark, and an axis with its labels.
_LINE, _CHARACTER, _MARK, _AXIS = 0.16, 0.07, 0.06, 0.7
_PANEL_HEIGHT, _PANEL_WIDTH, _LEAST, _WIDEST, _TALLEST = 2.4, 3.6, 2.2, 12.0, 24.0

Facet = dict[str, Any]
"""The value of each faceted axis in one panel."""


def facets_of(selection: Selection) -> list[Facet]:
    """The combinations that occur, in the study's order."""
    axes = selection.facets
    return selection.runs[axes].drop_duplicates().to_dict("records") if axes else [{}]


def within(data: pd.DataFrame, facet: Facet) -> pd.DataFrame:
    for name in facet.keys() & set(data.columns):
        data = data[data[name].isna() if pd.isna(facet[name]) else data[name] == facet[name]]
    return data


def facet_panels(
    selection: Selection, facets: Sequence[Facet], measures: int = 1, cells_by: str | None = None
) -> tuple[Figure, list[Axes]]:
    """A titled panel for each facet, repeated for each measure, whose panels share its axis.

    They grow with the categories that they show. `cells_by` is the y axis of a heat map.
    """
    count = measures * len(facets)
    if count > MAX_PANELS:
        raise InputError(
            f"facet: that makes {count} panels, and the limit is {MAX_PANELS}. "
            "Choose values with `at`."
        )
    names = list(facets[0])
    across = len({facet[names[-1]] for facet in facets}) if len(names) > 1 else len(facets)
    is_table = 2 <= across <= 4 and (len(names) > 1 or measures > 1)
    columns = selection.options.columns or (across if is_table else 2 if count == 4 else 3)
    has_rows = not cells_by and selection.has_categories(selection.x)
    titles = [_title(selection, facet) for facet in facets]
    height, labels, width = _room(selection, cells_by or (selection.x if has_rows else None))
    height += _LINE * max(title.count("\n") for title in titles)
    if width > _PANEL_WIDTH:
        columns = selection.options.columns or 1
    least_width = labels + width * min(columns, count)
    figure, grid = panels(count, columns, height, least_width, sharey=has_rows)
    for index, axes in enumerate(grid):
        axes.set_title(titles[index % len(facets)])
        if index % len(facets):
            (axes.sharex if has_rows else axes.sharey)(grid[index - index % len(facets)])
    return figure, grid


def _title(selection: Selection, facet: Facet) -> str:
    settings = (v if k == "series" else selection.words.setting(k, v) for k, v in facet.items())
    return "\n".join(map(in_lines, settings))


def _room(selection: Selection, down: str | None) -> tuple[float, float, float]:
    """In inches: a panel's height, the width of its rows' labels, and its own least width."""

    def extent(axis: str) -> tuple[int, float, float]:
        """The number of the axis's labels, and the height and width of the largest."""
        labels = [selection.words.category(tick).split("\n") for tick in selection.ticks(axis)]
        longest = max(len(line) for label in labels for line in label)
        return len(labels), _LINE * max(map(len, labels)) + 0.04, _CHARACTER * longest

    if down is None:
        marks = len(selection.ticks(selection.x)) * len(selection.styles)
        is_crowded = selection.options.kind in ("bars", "points") and marks < len(selection.runs)
        return _PANEL_HEIGHT, 0, min(_MARK * marks, _WIDEST) if is_crowded else 0
    rows, text_height, text_width = extent(down)
    if down == selection.x:
        # With very many marks they overlap a little, rather than fill pages.
        marks_height = min(_MARK * len(selection.styles) + 0.08, _TALLEST / rows)
        return _AXIS + max(rows * max(marks_height, text_height), 0.7), text_width, _LEAST
    height, width = max(_AXIS + rows * text_height, _PANEL_HEIGHT), _LEAST
    if selection.has_categories(selection.x):
        across, thickness, length = extent(selection.x)
        # The key to the colours takes a tenth of the width.
        height, width = height + length, max(1.1 * across * thickness + _AXIS, width)
    return height, text_width + _AXIS, width


def finish(
    results: Results, selection: Selection, figure: Figure, explanation: Sequence[str]
) -> str:
    """Add the legend and the footer, drop repeated labels, and return the caption.

    That is the footer's text, and the data's sources if they are too many for it or have credits.
    """
    for before, axes in zip(figure.axes, figure.axes[1:], strict=False):
        cell: Any = axes.get_subplotspec()
        if not cell.is_first_col() and axes.get_shared_y_axes().joined(axes, before):
            axes.set_ylabel("")
            axes.tick_params(labelleft=False)
    legend_above(figure, list(selection.styles))
    runs = selection.runs
    source = f"Data: {describe_data(results, runs)}."
    fixed = selection.words.fixed(runs, [key for key in selection.keys if runs[key].nunique() > 1])
    explanation = [*explanation, selection.sweep.note]
    has_credits = any(entry.credit for entry in results.corpus_entries)
    is_brief = len(source) <= _LONGEST_SOURCE and not has_credits
    footnote(figure, sentences(*explanation, fixed, source if is_brief else ""))
    return sentences(*explanation, fixed, source)


def ranges(data: pd.DataFrame, name: str) -> str:
    """The least and the most of a column for each series, for an alt text."""
    return "; ".join(
        f"{label} from {number(values.min())} to {number(values.max())}"
        for label, values in data.dropna(subset=name).groupby("series")[name]
    )
