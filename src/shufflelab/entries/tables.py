"""The entries of a study's `tables` key."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from shufflelab.common.sections import Axis, Section
from shufflelab.entries.claims import Filters
from shufflelab.entries.metrics import Direction

_TAKEN_NAMES = ("claims", "constant", "corpus", "failed", "growth", "index", "paired", "patterns")
MATHEMATICS = re.compile(r"\\\((.+?)\\\)", re.DOTALL)
"""How a label marks LaTeX mathematics. Dollar signs would not do, as they are often just text."""


def _closed(label: str) -> str:
    for formula in MATHEMATICS.findall(label):
        bare = re.sub(r"\\.", "", formula)
        if bare.count("{") != bare.count("}") or re.search(r"[$%#&]", bare):
            raise ValueError(
                f"in the mathematics of {label!r}, close each brace, and put a backslash before "
                "any of $ % # &"
            )
    return label


class TableOptions(Section):
    """A table of one metric: a row for each point of the grid, and a column for each learner."""

    kind: Literal["values", "ranks"] | None = None
    """`ranks` ranks the learners over the corpora, and draws a figure of the same name too."""
    metric: str = "test_error"
    learners: Axis[str] | None = None
    """Which to show, in order. By default all."""
    at: Filters = {}
    average: Literal["mean", "median"] = "mean"
    spread: bool = True
    """Show the standard error of a mean, or the quartiles of a median."""
    digits: Annotated[int, Field(ge=0, le=12)] | None = None
    """Decimal places. By default 3, and for times three significant digits."""
    bold: bool = True
    """Set the best entry of each row in bold."""
    stars: bool = True
    """Star the entries that differ significantly from the baseline's."""
    baseline: str | None = None
    """By default the study's if it is shown, and otherwise the first learner shown."""
    prefer: Direction | None = None
    """Which values are better, where the metric does not say."""
    labels: dict[str, Annotated[str, AfterValidator(_closed)]] = {}
    r"""Headings for learners and axes, in which \( and \) enclose LaTeX mathematics."""


def _file_name(name: str) -> str:
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,59}", name):
        raise ValueError(f"{name!r} names a file, so use lower-case letters, digits, - and _")
    if name in _TAKEN_NAMES:
        raise ValueError(f"the name {name!r} is taken by a table of shufflelab's; choose another")
    return name


Tables = dict[Annotated[str, AfterValidator(_file_name)], TableOptions]
