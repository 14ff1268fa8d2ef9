"""From a row for each cell of a table to its rows and columns as they are printed.

The cells have their axes, `series`, `learner` and its parameters, and then `text`, `value`, `bold`
and `starred`. A layout only moves them, so it changes no number, no bold and no star.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import pandas as pd

from shufflelab.analysis.columns import Kind
from shufflelab.analysis.pairing import parameter_columns
from shufflelab.analysis.sweep import axis_text, series_labels
from shufflelab.common.words import sentences
from shufflelab.entries.tables import LEARNER, MATHEMATICS, TableOptions
from shufflelab.reporting.contents import Table
from shufflelab.reporting.tables.latex import marked

_MAX_LEARNER_COLUMNS = 10
_MEASURE = "measure"
_REPEATED = "A learner that lacks a parameter has the same entry at each of its values."


def by_points(
    table: Table, axes: list[str], shown: list[str], options: TableOptions, kind: Kind
) -> Table:
    """A row for each point and a column for each series or, for many series, a row for each."""
    cells = table.frame
    points = cells[axes].map(axis_text)
    headings = kind.headings(axes)
    if len(shown) <= _MAX_LEARNER_COLUMNS and not set(axes) & set(shown):
        texts = cells.pivot(index="point", columns="series", values="text")[shown]
        frame = points.groupby(cells["point"]).first().join(texts)
        rows, places = cells["point"], cells["series"].map(shown.index) + len(axes)
    else:
        names = cells["series"].replace(options.labels)
        frame = points.assign(learner=names, **{options.metric: cells["text"]})
        headings[options.metric] = kind.words(options.metric)
        rows, places = pd.Series(cells.index), pd.Series(len(axes) + 1, index=cells.index)
    table = replace(table, frame=frame, headings=headings | marked(options.labels))
    return _with_marks(table, cells, rows, places)


def pivoted(
    table: Table, axes: list[str], shown: list[str], options: TableOptions, kind: Kind
) -> Table:
    """The layout that `rows` and `columns` ask for. An axis that does not vary gets no place."""
    cells = table.frame.sort_values(
        "series", key=lambda names: names.map(shown.index), kind="stable"
    )
    cells = cells.assign(**{_MEASURE: options.metric})
    named = [*(options.rows or ()), *(options.columns or ())]
    # The other parameters stay with their learner, as in `net (depth = 2)`.
    unnamed = [p for p in parameter_columns(cells) if p not in named and cells[p].nunique() > 1]
    words = _Words(kind, options.labels, unnamed)
    cells = cells.assign(variant=series_labels(cells, unnamed))
    down, across = _sides(cells, axes, options)
    notes = (
        []
        if LEARNER in (*down, *across)
        else [f"The learner is {words.value(LEARNER, cells.iloc[0])}."]
    )
    opposite = across if LEARNER in down else down
    for name in parameter_columns(cells[opposite]):
        if cells[name].hasnans:
            cells = _at_each_value(cells, name)
            notes.append(_REPEATED)
    cells = cells.reset_index(drop=True)
    rows, places = _numbered(cells, down), _numbered(cells, across)
    row_starts = [part.iloc[0] for _, part in cells.groupby(rows)]
    column_starts = [part.iloc[0] for _, part in cells.groupby(places)]

    plain = _Words(kind, {}, unnamed)
    names = [plain.heading(across, cell) for cell in column_starts]
    body = [[words.value(name, cell) for name in down] + [""] * len(names) for cell in row_starts]
    places += len(down)
    for row, place, text in zip(rows, places, cells["text"], strict=True):
        body[row][place] = text
    headings = {name: words.axis(name) for name in down}
    for name, cell in zip(names, column_starts, strict=True):
        headings[name] = words.heading(across, cell)
    # LaTeX sets the mathematics of a cell only if it finds the cell's text among the headings.
    tiers = _tiers(words, down, across, column_starts)
    texts = {text: text for row in body for text in row[: len(down)]}
    texts |= {text: text for tier in tiers for text in tier} | headings
    table = replace(
        table,
        frame=pd.DataFrame(body, columns=[*down, *names]),
        headings=headings | marked({k: v for k, v in texts.items() if words.has_formulas(v)}),
        caption=sentences(*dict.fromkeys(notes), table.caption),
        tiers=tiers,
    )
    return _with_marks(table, cells, rows, places)


def _tiers(
    words: "_Words", down: list[str], across: list[str], starts: list[pd.Series]
) -> list[list[str]]:
    """With several axes across, a row of headings for each. Joined, they would fit no page."""
    *outer, inner = across
    if not outer:
        return []
    tiers = [[words.heading([name], cell) for cell in starts] for name in outer]
    if inner != LEARNER:
        tiers.append([words.axis(inner) if pd.notna(cell[inner]) else "" for cell in starts])
    lowest = [*map(words.axis, down), *(words.value(inner, cell) for cell in starts)]
    return [*([""] * len(down) + tier for tier in tiers), lowest]


def _sides(
    cells: pd.DataFrame, axes: list[str], options: TableOptions
) -> tuple[list[str], list[str]]:
    """What runs down the table, and what across it. Whatever is not named finds a place too."""
    down, across = (
        [name for name in side or () if name in cells and cells[name].notna().any()]
        for side in (options.rows, options.columns)
    )
    rest = [a for a in axes if a not in (*down, *across) and cells[a].nunique(dropna=False) > 1]
    if LEARNER in down and not across:
        across = rest
    else:
        down += rest
    if LEARNER not in (*down, *across):
        if not across:
            across = [LEARNER]
        elif cells["variant"].nunique() > 1 or not down:
            down = [LEARNER, *down]
    return down or [_MEASURE], across or [_MEASURE]


def _at_each_value(cells: pd.DataFrame, parameter: str) -> pd.DataFrame:
    values = cells[parameter].dropna().unique().tolist()
    spread = [values if pd.isna(value) else [value] for value in cells[parameter]]
    return cells.assign(**{parameter: spread}).explode(parameter)


def _numbered(cells: pd.DataFrame, side: list[str]) -> pd.Series:
    """Each cell's row or column. The first name varies slowest, and values keep their order."""
    keys = ["variant" if name == LEARNER else name for name in side]
    codes = [pd.factorize(cells[key], use_na_sentinel=False)[0] for key in keys]
    return cells.groupby([pd.Series(code) for code in codes]).ngroup()


class _Words:
    """How a pivoted table names axes and their values, with the user's `labels`."""

    def __init__(self, kind: Kind, labels: Mapping[str, str], of_learner: list[str]) -> None:
        self._kind, self._labels, self._of_learner = kind, labels, of_learner

    def axis(self, name: str) -> str:
        return self._labels.get(name, self._kind.words(name))

    def value(self, name: str, cell: pd.Series) -> str:
        if name == _MEASURE:
            return self._kind.words(cell[name])
        if name != LEARNER:
            return "" if pd.isna(cell[name]) else axis_text(cell[name])
        learner = self._labels.get(cell[LEARNER], cell[LEARNER])
        settings = self.heading(self._of_learner, cell)
        return self._labels.get(cell["variant"], f"{learner} ({settings})" if settings else learner)

    def heading(self, names: Sequence[str], cell: pd.Series) -> str:
        return ", ".join(
            self.value(name, cell)
            if name in (LEARNER, _MEASURE)
            else f"{self.axis(name)} = {self.value(name, cell)}"
            for name in names
            if pd.notna(cell[name])
        )

    def has_formulas(self, text: str) -> bool:
        """Whether it has mathematics, and only that of the labels. Data stay text."""
        own = {formula for label in self._labels.values() for formula in MATHEMATICS.findall(label)}
        found = set(MATHEMATICS.findall(text))
        return bool(found) and found <= own


def _with_marks(table: Table, cells: pd.DataFrame, rows: pd.Series, places: pd.Series) -> Table:
    def where(flag: str) -> frozenset[tuple[int, int]]:
        return frozenset(zip(rows[cells[flag]], places[cells[flag]], strict=True))

    values = dict(zip(zip(rows, places, strict=True), cells["value"], strict=True))
    return replace(table, bold=where("bold"), starred=where("starred"), values=values)
