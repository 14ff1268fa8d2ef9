"""A study's tables and runs, as its page shows them."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd
from pandas.api.types import is_numeric_dtype

from shufflelab.analysis.columns import Kind
from shufflelab.analysis.results import Results
from shufflelab.common.cells import unguard
from shufflelab.common.files import read_json
from shufflelab.reporting.contents import Table
from shufflelab.reporting.pages.downloads import Download, download, downloads
from shufflelab.reporting.tables.files import cell_text, header_of, text_rows
from shufflelab.reporting.tables.latex import latex_table

ROWS_AT_FIRST = 200
LONG_CELL = 32
_LONGEST_MODEL, _LONG_MODEL = 160, "(too long for a cell)"
_MOST_TARGETS = 100


@dataclass(frozen=True)
class PageTable:
    """A table as text. The page's markup holds its first rows, and its script all of them."""

    name: str
    title: str
    caption: str
    header: list[str]
    rows: list[list[str]]
    downloads: list[Download]
    bold: Collection[tuple[int, int]] = ()
    descending: int | None = None
    """The column by which the rows come sorted, largest first."""
    choices: dict[int, list[str]] = field(default_factory=dict)
    """The values of each column that a reader can narrow the table to."""
    closing_rows: int = 0
    records: list[int] | None = None
    """Each row's place in the CSV file, if that has another order."""
    models_column: int | None = None
    """A row with an entry here has a model, which its first cell opens."""

    @property
    def anchor(self) -> str:
        return f"table-{self.name}"

    @cached_property
    def printed_width(self) -> int:
        """The characters that a row needs if lines break between words, and in long cells."""

        def width(cell: str) -> int:
            return 16 if len(cell) > LONG_CELL else max(map(len, cell.split()), default=0)

        columns = zip(self.header, *self.rows, strict=True)
        return sum(2 + max(map(width, set(column))) for column in columns)


def listed_tables(index: Path) -> dict[str, PageTable]:
    """The tables that the result folder lists, by name."""
    return {entry["name"]: _listed(entry, index.parent) for entry in read_json(index)}


def _listed(entry: dict[str, Any], folder: Path) -> PageTable:
    name, rows, caption = entry["name"], entry["rows"], entry["caption"]
    for down, across in entry["starred"]:
        rows[down][across] += "*"
    files = downloads({"CSV": folder / f"{name}.csv", "LaTeX": folder / f"{name}.tex"})
    bold = {(down, across) for down, across in entry["bold"]}
    table = PageTable(name, entry["title"], caption, entry["header"], rows, files, bold)
    return replace(table, closing_rows=entry["closing_rows"])


def summary_table(results: Results, folder: Path) -> PageTable:
    """`summary.csv`, which stands behind the claims that name no other figure or table."""
    text = dict.fromkeys(results.record.text_columns, object)
    frame = pd.read_csv(folder / "summary.csv", dtype=text, keep_default_na=False, na_values=[""])
    frame = frame.map(lambda cell: unguard(cell) if isinstance(cell, str) else cell)
    # With three more columns for each measure, the table would be too wide to read or print.
    spreads = [name for name in frame if name.endswith(("_q1", "_q3", "_sem"))]
    caption = "The measurements at each point of the study."
    caption += " The CSV file adds quartiles and standard errors." if spreads else ""
    table = Table("summary", "Summary", caption, frame.drop(columns=spreads))
    return _from_frame(table, folder / "summary.csv", results.kind)


def runs_table(results: Results, patterns: PageTable | None) -> PageTable:
    """The finished runs, worst first. It stands in for `patterns`, which has part of the same."""
    runs = results.ok.dropna(axis="columns", how="all")
    measures = [name for name in runs.select_dtypes("number") if not results.measure(name).is_minor]
    main = [name for name in measures if name == results.kind.main_measure]
    axes = [name for name in results.record.axis_columns if name in runs]
    varying = [name for name in axes if runs[name].nunique(dropna=False) > 1]
    names = ["run_id", *main, "learner", "target", "hypothesis", *varying, "repeat", *measures]
    frame = runs[[name for name in dict.fromkeys(names) if name in runs]]
    frame = frame.sort_values(main, ascending=False, kind="stable")
    notes = [f"The run with the largest {results.kind.words(name)} comes first." for name in main]
    is_long = frame.get("hypothesis", pd.Series()).fillna("").astype(str).str.len() > _LONGEST_MODEL
    if "hypothesis" in frame:
        frame = frame.assign(hypothesis=frame["hypothesis"].mask(is_long, _LONG_MODEL))
        notes.append("Choose a run's id to read its hypothesis in words, below the table.")
    # The caption of a table that cuts long models short would not be true of this one.
    notes += [patterns.caption] if patterns and not is_long.any() else []
    notes.append("The CSV file has more columns, and the runs that failed.")
    table = Table("runs", "Finished runs", " ".join(notes), frame)
    shown = _from_frame(table, results.folder / "runs.csv", results.kind)
    # Where each repeat draws its own target, there are too many for a menu.
    menus = [name for name in varying if name != "target" or runs[name].nunique() <= _MOST_TARGETS]
    return replace(
        shown,
        descending=1 if main else None,
        choices={list(frame).index(name): _values(frame[name].sort_index()) for name in menus},
        models_column=list(frame).index("hypothesis") if "hypothesis" in frame else None,
        records=results.runs.index.get_indexer(frame.index).tolist(),
    )


def _values(column: pd.Series) -> list[str]:
    """As the cells show them: numbers in ascending order, and text in the study's."""
    values = column.dropna().drop_duplicates()
    values = values.sort_values() if is_numeric_dtype(values) else values
    return list(filter(None, dict.fromkeys(map(cell_text, values.tolist()))))


def _from_frame(table: Table, csv: Path, kind: Kind) -> PageTable:
    """A table that has no LaTeX file of its own gets one here."""
    table = replace(table, headings={name: _heading(name, kind) for name in table.frame})
    header, rows = header_of(table), text_rows(table.frame)
    latex = latex_table(table, header, rows, "").encode()
    files = [*downloads({"CSV": csv}), download("LaTeX", f"{table.name}.tex", latex)]
    return PageTable(table.name, table.title, table.caption, header, rows, files)


def _heading(column: str, kind: Kind) -> str:
    measure, _, average = column.rpartition("_")
    is_average = measure and average in ("mean", "median")
    return f"{average} {kind.words(measure)}" if is_average else kind.words(column)
