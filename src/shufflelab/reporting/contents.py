"""The figures and tables that a kind of study reports."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol

import pandas as pd

from shufflelab.analysis.results import Results
from shufflelab.entries.figures import PlotOptions

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from matplotlib.text import Text


@dataclass(frozen=True)
class Plot:
    """A figure of a report, with what is written beside it."""

    name: str
    title: str
    caption: str
    figure: "Figure"
    data: pd.DataFrame
    """The plotted values, written beside the figure."""
    alt: str = ""
    """What it shows, for a reader who cannot see it. If empty, it is read off the panels."""
    averaged: Sequence[tuple["Text", str]] = ()
    """The labels of axes that show averages, each with which. Without a footer, they say so."""


@dataclass(frozen=True)
class Table:
    name: str
    title: str
    caption: str
    frame: pd.DataFrame
    """As shown. Floats get three significant digits; the index is dropped."""
    headings: Mapping[str, str] = field(default_factory=dict)
    """The words that readers see for a column. The CSV file keeps the column's name."""
    bold: frozenset[tuple[int, int]] = frozenset()
    """The (row, column) positions of the best entries."""
    starred: frozenset[tuple[int, int]] = frozenset()
    """The positions of significant differences."""
    closing_rows: int = 0
    """How many of the last rows sum up the others, and so stay last when a reader sorts them."""
    values: Mapping[tuple[int, int], str] = field(default_factory=dict)
    """For each position whose entry has a spread or an interval, its value alone."""
    footer: str = ""
    """What its entries are, in a few words. LaTeX prints this, but no title or caption."""
    tiers: Sequence[Sequence[str]] = ()
    """Rows of short headings, from the top, that LaTeX prints in place of the long ones.

    Each has a text for every column. Neighbours share one if all texts above them agree too.
    """


@dataclass(frozen=True)
class Introduction:
    """What a newcomer needs to know before reading a study's figures. All of it is plain text."""

    text: str
    """A few sentences on what the study compares."""
    glossary: dict[str, str]
    """The terms that its figures and tables use, each with a definition, in reading order."""


class Reporter(Protocol):
    """The module `report` of a kind of study. It works from the result tables alone.

    The options of size, font and wording are applied to its figures for it. If `figures` heeds
    others, such as `learners`, the module lists them in `FIGURE_OPTIONS`; the rest are refused.
    """

    def introduction(self, results: Results) -> Introduction:
        """The opening of the study's report."""

    def summary(self, results: Results) -> pd.DataFrame:
        """The content of `summary.csv`."""

    def tables(self, results: Results) -> Iterator[Table]:
        """The first of them is printed after a run."""

    def figures(self, results: Results, options: PlotOptions) -> Iterator[Plot]:
        """Drawn one at a time, as they are asked for."""


def missing_note(runs: pd.DataFrame) -> str:
    """How many of these runs have no result; empty if all have one."""
    counts = runs.loc[runs["status"] != "ok", "status"].value_counts()
    if counts.empty:
        return ""
    causes = ", ".join(f"{count:,} {status}" for status, count in counts.items())
    return f"{counts.sum():,} of {len(runs):,} runs are missing ({causes})."


def study_missing_note(runs: pd.DataFrame) -> str:
    """The same under a table or figure, which may show none of the missing runs."""
    return f"In the whole study, {note}" if (note := missing_note(runs)) else ""


def timing_warning(runs: pd.DataFrame) -> str:
    names = {"machine": "machines", "threads": "thread counts"}
    mixed = [plural for column, plural in names.items() if runs[column].nunique() > 1]
    return f"The times mix runs on different {' and '.join(mixed)}." if mixed else ""
