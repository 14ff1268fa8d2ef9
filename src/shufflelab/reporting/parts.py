"""What a kind's reporting module returns.

The module has `summary(results)`, a frame for `summary.csv`; `tables(results)`, of which the first
is printed after a run; and `figures(results, options)`.
"""

from dataclasses import dataclass
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

import pandas as pd

from shufflelab.common.errors import InputError, suggestion
from shufflelab.studies.results import Results

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class PlotOptions:
    x: str | None = None
    facet: str | None = None
    learners: tuple[str, ...] = ()
    style: str = "paper"
    formats: tuple[str, ...] = ("pdf", "png")

    def check_learners(self, known: set[str]) -> None:
        for learner in set(self.learners) - known:
            raise InputError(f"--learners: there is no {learner!r}. {suggestion(learner, known)}")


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


def reporter_of(results: Results) -> ModuleType:
    return import_module(f"shufflelab.reporting.kinds.{results.study['kind']}")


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
