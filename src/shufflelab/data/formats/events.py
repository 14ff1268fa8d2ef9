"""Event logs: tables with a row for each event, where each case is a string."""

from collections import defaultdict
from pathlib import Path

from shufflelab.common.sheets import Sheet, shorten
from shufflelab.data.formats.labels import spell
from shufflelab.data.formats.order import in_order
from shufflelab.data.formats.records import Layout, Records
from shufflelab.data.formats.tables import cells_of, locate, sheet_for


def read_events(text: str, path: Path, layout: Layout, with_labels: bool) -> Records:
    label_name = layout.label_column or "label"
    names = [layout.case_column, layout.event_column, layout.order_column, label_name]
    sheet = sheet_for(text, path, names)
    rows_by_case = defaultdict(list)
    for row, case in enumerate(_filled_column(sheet, layout, "case")):
        rows_by_case[case].append(row)
    events = _filled_column(sheet, layout, "event")
    cases = list(rows_by_case.values())
    lines = [sheet.rows[rows[0]].line for rows in cases]
    columns = [(str(layout.case_column), list(rows_by_case))]
    labels = []
    if with_labels:
        cells = cells_of(sheet, locate(sheet, label_name, layout.option("label_column")))
        labels = [_label(sheet, cells, case, rows) for case, rows in rows_by_case.items()]
    elif (index := sheet.find(label_name)) is not None:
        cells = cells_of(sheet, index)
        columns.append((label_name, [max(cells[row] for row in rows) for rows in cases]))
    if layout.order_column:
        cases = in_order(cases, _filled_column(sheet, layout, "order"), sheet, layout)
    strings = [[events[row] for row in rows] for rows in cases]
    return Records(path, "events", strings, lines, labels, list(columns))


def _filled_column(sheet: Sheet, layout: Layout, role: str) -> list[str]:
    key = f"{role}_column"
    index = locate(sheet, getattr(layout, key), layout.option(key))
    cells = list(map(str.strip, cells_of(sheet, index)))
    if "" in cells:
        row = sheet.rows[cells.index("")]
        raise sheet.error(row, f"the {role} is missing. Add it, or remove the row.")
    return cells


def _label(sheet: Sheet, cells: list[str], case: str, rows: list[int]) -> str:
    """A case's label may be on any of its rows."""
    labelled = [row for row in rows if cells[row].strip()]
    if not labelled:
        cause = f"the label is missing on every row of the case {shorten(case)}."
        raise sheet.error(sheet.rows[rows[0]], cause)
    first = labelled[0]
    for row in labelled:
        if spell(cells[row]) != spell(cells[first]):
            raise sheet.error(
                sheet.rows[row],
                f"the case {shorten(case)} has the label {shorten(cells[row])} here but "
                f"{shorten(cells[first])} on line {sheet.rows[first].line}. Give it one.",
            )
    return cells[first]
