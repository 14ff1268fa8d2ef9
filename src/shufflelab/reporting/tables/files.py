"""Tables as CSV, Markdown and LaTeX. A cell's text is only ever text."""

import json
import re
from functools import lru_cache
from typing import Any

import pandas as pd

from shufflelab.analysis.results import Results
from shufflelab.common.cells import csv_text
from shufflelab.common.words import number
from shufflelab.reporting.contents import Reporter, Table, study_missing_note
from shufflelab.reporting.tables import macros
from shufflelab.reporting.tables.claims import claims_table, study_claims
from shufflelab.reporting.tables.latex import latex_table


def cell_text(value: object) -> str:
    if isinstance(value, str):
        return value
    if pd.isna(value):
        return ""
    return number(value) if isinstance(value, float) else str(value)


def text_rows(frame: pd.DataFrame) -> list[list[str]]:
    columns = [list(map(cell_text, column.tolist())) for _, column in frame.items()]
    return list(map(list, zip(*columns, strict=True)))


def frame_csv(frame: pd.DataFrame) -> str:
    cells = frame.astype(object).where(frame.notna(), None)
    return csv_text([frame.columns, *cells.itertuples(index=False)])


def header_of(table: Table) -> list[str]:
    """The headings that readers see. The CSV file keeps the columns' names."""
    return [table.headings.get(name, name) for name in map(str, table.frame.columns)]


def markdown_table(table: Table) -> str:
    def cell(text: str, place: tuple[int, int]) -> str:
        text = f"**{_markdown(text)}**" if place in table.bold else _markdown(text)
        return text + (r"\*" if place in table.starred else "")

    header = list(map(_markdown, header_of(table)))
    rows = [
        [cell(text, (down, across)) for across, text in enumerate(row)]
        for down, row in enumerate(text_rows(table.frame))
    ]
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, ["---"] * len(header), *rows])


# Most cells of a long table repeat.
@lru_cache(maxsize=4096)
def _markdown(text: str) -> str:
    escaped = re.sub(r"([\\`*|<>&$~]|\](?=[(\[])|(?<!\w)_|_(?!\w)|(?<=_)_)", r"\\\1", text)
    return " ".join(escaped.splitlines())


def table_files(table: Table, note: str = "") -> dict[str, str]:
    """The table's three forms, by file name. `note` is added to its caption."""
    caption = f"{table.caption} {note}".strip()
    heading = f"{_markdown(table.title)}. {_markdown(caption)}".strip()
    return {
        f"{table.name}.csv": frame_csv(table.frame),
        f"{table.name}.md": f"{heading}\n\n{markdown_table(table)}",
        f"{table.name}.tex": latex_table(table, header_of(table), text_rows(table.frame), note),
    }


def _index_entry(table: Table, note: str) -> dict[str, Any]:
    """A table in `tables/index.json`, as text."""
    return {
        "name": table.name,
        "title": table.title,
        "caption": f"{table.caption} {note}".strip(),
        "header": header_of(table),
        "rows": text_rows(table.frame),
        "row_count": len(table.frame),
        "bold": sorted(table.bold),
        "starred": sorted(table.starred),
        "closing_rows": table.closing_rows,
    }


def render_tables(results: Results, reporter: Reporter) -> dict[str, str]:
    """`summary.csv` and the files of `tables/`, by their paths in a result folder."""
    missing = study_missing_note(results.runs)
    tables = list(reporter.tables(results)) if len(results.ok) else []
    if missing:
        shown = ["run_id", "status", "message", *results.record.axis_columns, "repeat"]
        frame = results.failed[shown].dropna(axis="columns", how="all")
        headings = results.kind.headings(frame)
        caption = "No average includes them."
        tables.append(Table("failed", "Failed runs", caption, frame, headings=headings))
    if claims := study_claims(results, reporter):
        tables.append(claims_table(claims))
    files = {
        f"tables/{name}": text
        for table in tables
        for name, text in table_files(table, missing).items()
    }
    counts = results.runs["status"].value_counts().reset_index()
    listed = [_index_entry(table, missing) for table in tables]
    cells = [(table, entry["rows"]) for table, entry in zip(tables, listed, strict=True)]
    # A table of the user's that is called macros keeps its file.
    files.setdefault(f"tables/{macros.FILE}", macros.macros(results.name, cells, claims))
    return files | {
        "summary.csv": frame_csv(reporter.summary(results) if len(results.ok) else counts),
        "tables/index.json": json.dumps(listed) + "\n",
    }
