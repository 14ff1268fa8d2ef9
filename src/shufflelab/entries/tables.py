"""The entries of a study's `tables` key."""

import re
from collections.abc import Collection
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from shufflelab.common.sections import Axis, Section
from shufflelab.entries.claims import Filters
from shufflelab.entries.metrics import Direction

_TAKEN_NAMES = ("claims", "constant", "corpus", "failed", "growth", "index", "paired", "patterns")
LEARNER = "learner"
"""Stands for the learners under `rows` or `columns`."""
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
    """A table of one metric, by default with a row for each point and a column for each learner."""

    kind: Literal["values", "ranks"] | None = None
    """`ranks` ranks the learners over the corpora, and draws a figure of the same name too."""
    metric: str = "test_error"
    learners: Axis[str] | None = None
    """Which to show, in order. By default all."""
    at: Filters = {}
    pool: Axis[str] | None = None
    """The axes to average over."""
    rows: Axis[str] | None = None
    columns: Axis[str] | None = None
    """The axes, or `learner`, whose values run down the table and across it."""
    average: Literal["mean", "median"] | None = None
    """By default the study's `figures.average`, or else the mean."""
    spread: bool = True
    """Show the standard error of a mean, or the quartiles of a median."""
    digits: Annotated[int, Field(ge=0, le=12)] | None = None
    """Decimal places. By default 3, and for times three significant digits."""
    bold: bool = True
    """Set the best entry at each point in bold."""
    stars: bool = True
    """Star the entries that differ significantly from the baseline's."""
    baseline: str | None = None
    """By default the study's if it is shown, and otherwise the first learner shown."""
    prefer: Direction | None = None
    """Which values are better, where the metric does not say."""
    labels: dict[str, Annotated[str, AfterValidator(_closed)]] = {}
    r"""Headings for learners and axes, in which \( and \) enclose LaTeX mathematics."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        placed = [*(self.pool or ()), *(self.rows or ()), *(self.columns or ())]
        if placed and self.kind == "ranks":
            raise ValueError("a table of ranks takes no pool, rows or columns")
        if LEARNER in (self.pool or ()):
            raise ValueError("pool: learners are not averaged; choose some with learners")
        if twice := [name for name in placed if placed.count(name) > 1]:
            raise ValueError(f"{twice[0]!r} is in two of pool, rows and columns; keep it in one")
        return self

    def with_columns(self, axes: Collection[str], learners: Collection[str]) -> Self:
        """The same, with each parameter named by its column: `depth` becomes `param_depth`."""

        def column(name: str) -> str:
            return f"param_{name}" if name not in axes and f"param_{name}" in axes else name

        named: dict[str, object] = {
            key: list(map(column, names))
            for key in ("pool", "rows", "columns")
            if (names := getattr(self, key))
        }
        named["at"] = {column(name): values for name, values in self.at.items()}
        named["labels"] = {
            name if name in learners else column(name): text for name, text in self.labels.items()
        }
        return self.model_copy(update=named)


def _file_name(name: str) -> str:
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,59}", name):
        raise ValueError(f"{name!r} names a file, so use lower-case letters, digits, - and _")
    if name in _TAKEN_NAMES:
        raise ValueError(f"the name {name!r} is taken by a table of shufflelab's; choose another")
    return name


Tables = dict[Annotated[str, AfterValidator(_file_name)], TableOptions]
