"""Tables as CSV, Markdown and LaTeX. A cell's text is only ever text."""

import re
from pathlib import Path
from typing import Any

import pandas as pd

from shufflelab.common.cells import csv_text
from shufflelab.common.files import write_json, write_text
from shufflelab.reporting.latex import latex_table
from shufflelab.reporting.parts import Table, missing_note, reporter_of
from shufflelab.studies.results import Results

_ROWS_IN_REPORT = 200


def number(value: float) -> str:
    """Three significant digits, and all the digits of a whole number."""
    return f"{value:.0f}" if 100 <= abs(value) < 1e9 else f"{value:.3g}"


def cell_text(value: Any) -> str:
    if pd.isna(value):
        return ""
    return number(value) if isinstance(value, float) else str(value)


def text_rows(frame: pd.DataFrame) -> list[list[str]]:
    return [list(map(cell_text, row)) for row in frame.itertuples(index=False)]


def write_csv(frame: pd.DataFrame, path: Path) -> None:
    cells = frame.astype(object).where(frame.notna(), None)
    write_text(path, csv_text([frame.columns, *cells.itertuples(index=False)]))


def markdown_table(frame: pd.DataFrame) -> str:
    header, *rows = (
        [_markdown(cell) for cell in row] for row in [map(str, frame.columns), *text_rows(frame)]
    )
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, ["---"] * len(header), *rows])


def _markdown(text: str) -> str:
    escaped = re.sub(r"([\\`*|<>&$~]|\](?=[(\[])|(?<!\w)_|_(?!\w)|(?<=_)_)", r"\\\1", text)
    return " ".join(escaped.splitlines())


def write_table(table: Table, folder: Path, note: str = "") -> dict[str, Any]:
    """Write the three forms, and return the entry for the folder's index."""
    caption = f"{table.caption} {note}".strip()
    header, rows = list(map(str, table.frame.columns)), text_rows(table.frame)
    write_csv(table.frame, folder / f"{table.name}.csv")
    markdown = f"{_markdown(table.title)}. {_markdown(caption)}\n\n{markdown_table(table.frame)}"
    write_text(folder / f"{table.name}.md", markdown)
    write_text(folder / f"{table.name}.tex", latex_table(header, rows, table.title, note))
    return {
        "name": table.name,
        "title": table.title,
        "caption": caption,
        "header": header,
        "rows": rows[:_ROWS_IN_REPORT],
        "row_count": len(rows),
    }


def write_tables(results: Results, folder: Path) -> None:
    reporter, missing = reporter_of(results), missing_note(results.runs)
    tables = list(reporter.tables(results)) if len(results.ok) else []
    if missing:
        shown = ["run_id", *results.provenance["axis_columns"], "repeat", "status", "message"]
        frame = results.failed[shown].dropna(axis="columns", how="all")
        tables.append(Table("failed", "Failed runs", "No average includes them.", frame))
    index = [write_table(table, folder / "tables", missing) for table in tables]
    write_json(folder / "tables" / "index.json", index)
    counts = results.runs["status"].value_counts().reset_index()
    write_csv(reporter.summary(results) if len(results.ok) else counts, folder / "summary.csv")
