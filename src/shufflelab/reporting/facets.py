"""What every kind of figure of learners shares: a panel for each facet, a legend and a footer."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from shufflelab.analysis.results import Results
from shufflelab.analysis.sweep import describe_data
from shufflelab.common.errors import InputError
from shufflelab.reporting.selection import Selection
from shufflelab.reporting.style import footnote, legend_above, panels

MAX_PANELS = 36

Facet = dict[str, Any]
"""The value of each faceted axis in one panel."""


def facets_of(selection: Selection, axes: Sequence[str] | None = None) -> list[Facet]:
    """The combinations that occur, in the study's order."""
    axes = selection.facets if axes is None else axes
    return selection.runs[list(axes)].drop_duplicates().to_dict("records") if axes else [{}]


def within(data: pd.DataFrame, facet: Facet) -> pd.DataFrame:
    for name in facet.keys() & set(data.columns):
        data = data[data[name].isna() if pd.isna(facet[name]) else data[name] == facet[name]]
    return data


def facet_panels(
    selection: Selection, facets: Sequence[Facet], measures: int = 1
) -> tuple[Figure, list[Axes]]:
    """A titled panel for each facet, repeated for each measure; a measure's panels share y."""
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
    figure, grid = panels(count, columns)
    for index, axes in enumerate(grid):
        facet = facets[index % len(facets)]
        titles = [v if k == "series" else selection.words.setting(k, v) for k, v in facet.items()]
        axes.set_title("\n".join(titles))
        if index % len(facets):
            axes.sharey(grid[index - index % len(facets)])
    return figure, grid


def finish(
    results: Results, selection: Selection, figure: Figure, explanation: Sequence[str]
) -> str:
    """Add the legend and the footer, drop repeated labels, and return the footer's text."""
    for before, axes in zip(figure.axes, figure.axes[1:], strict=False):
        cell: Any = axes.get_subplotspec()
        if not cell.is_first_col() and axes.get_shared_y_axes().joined(axes, before):
            axes.set_ylabel("")
            axes.tick_params(labelleft=False)
    legend_above(figure, list(selection.styles))
    runs = selection.runs
    source = f"Data: {describe_data(results, runs)}."
    fixed = selection.words.fixed(runs, [key for key in selection.keys if runs[key].nunique() > 1])
    footer = " ".join(filter(None, [*explanation, fixed, source]))
    footnote(figure, footer)
    return footer
