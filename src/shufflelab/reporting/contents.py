"""The figures and tables that a kind of study reports."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

import pandas as pd

from shufflelab.analysis.results import Results
from shufflelab.reporting.options import PlotOptions

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Plot:
    name: str
    title: str
    caption: str
    figure: "Figure"
    data: pd.DataFrame
    """The plotted values, written beside the figure."""


@dataclass(frozen=True)
class Table:
    name: str
    title: str
    caption: str
    frame: pd.DataFrame
    """As shown. Floats get three significant digits; the index is dropped."""


class Reporter(Protocol):
    """The module `report` of a kind of study. It works from the result tables alone."""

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


def timing_warning(runs: pd.DataFrame) -> str:
    names = {"machine": "machines", "threads": "thread counts"}
    mixed = [plural for column, plural in names.items() if runs[column].nunique() > 1]
    return f"The times mix runs on different {' and '.join(mixed)}." if mixed else ""
