"""Tables as CSV, Markdown and LaTeX. A cell's text is only ever text."""

import json
import re
from typing import Any

import pandas as pd

from shufflelab.analysis.results import Results
from shufflelab.common.cells import csv_text
from shufflelab.common.numbers import number
from shufflelab.reporting.contents import Reporter, Table, missing_note
from shufflelab.reporting.latex import latex_table

_ROWS_IN_REPORT = 200


def cell_text(value: Any) -> str:
    if pd.isna(value):
        return ""
    return number(value) if isinstance(value, float) else str(value)


def text_rows(frame: pd.DataFrame) -> list[list[str]]:
    return [list(map(cell_text, row)) for row in frame.itertuples(index=False)]


def frame_csv(frame: pd.DataFrame) -> str:
    cells = frame.astype(object).where(frame.notna(), None)
    return csv_text([frame.columns, *cells.itertuples(index=False)])


def markdown_table(frame: pd.DataFrame) -> str:
    header, *rows = (
        [_markdown(cell) for cell in row] for row in [map(str, frame.columns), *text_rows(frame)]
    )
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, ["---"] * len(header), *rows])


def _markdown(text: str) -> str:
    escaped = re.sub(r"([\\`*|<>&$~]|\](?=[(\[])|(?<!\w)_|_(?!\w)|(?<=_)_)", r"\\\1", text)
    return " ".join(escaped.splitlines())


def table_files(table: Table, note: str = "") -> dict[str, str]:
    """The table's three forms, by file name. `note` is added to its caption."""
    caption = f"{table.caption} {note}".strip()
    header, rows = list(map(str, table.frame.columns)), text_rows(table.frame)
    markdown = f"{_markdown(table.title)}. {_markdown(caption)}\n\n{markdown_table(table.frame)}"
    return {
        f"{table.name}.csv": frame_csv(table.frame),
        f"{table.name}.md": markdown,
        f"{table.name}.tex": latex_table(header, rows, table.title, note),
    }


def _index_entry(table: Table, note: str) -> dict[str, Any]:
    return {
        "name": table.name,
        "title": table.title,
        "caption": f"{table.caption} {note}".strip(),
        "header": list(map(str, table.frame.columns)),
        "rows": text_rows(table.frame.head(_ROWS_IN_REPORT)),
        "row_count": len(table.frame),
    }


def render_tables(results: Results, reporter: Reporter) -> dict[str, str]:
    """`summary.csv` and the files of `tables/`, by their paths in a result folder."""
    missing = missing_note(results.runs)
    tables = list(reporter.tables(results)) if len(results.ok) else []
    if missing:
        shown = ["run_id", *results.provenance["axis_columns"], "repeat", "status", "message"]
        frame = results.failed[shown].dropna(axis="columns", how="all")
        tables.append(Table("failed", "Failed runs", "No average includes them.", frame))
    files = {
        f"tables/{name}": text
        for table in tables
        for name, text in table_files(table, missing).items()
    }
    counts = results.runs["status"].value_counts().reset_index()
    return files | {
        "summary.csv": frame_csv(reporter.summary(results) if len(results.ok) else counts),
        "tables/index.json": json.dumps([_index_entry(table, missing) for table in tables]) + "\n",
    }
