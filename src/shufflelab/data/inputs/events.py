"""Event logs as tables: a row for each event, where each case is a string."""

from collections import defaultdict
from collections.abc import Sequence

from shufflelab.common.errors import InputError
from shufflelab.common.sheets import Sheet, shorten
from shufflelab.data.inputs.columns import cells_of, locate, sheet_for
from shufflelab.data.inputs.labels import is_spreadsheet_error, spell
from shufflelab.data.inputs.layout import Layout
from shufflelab.data.inputs.order import in_order
from shufflelab.data.inputs.records import Records
from shufflelab.data.inputs.source import Source


def read_events(source: Source, layout: Layout) -> Records:
    """The cases of a log, in the order of their first rows."""
    if not (layout.case_column and layout.event_column):
        needed = f"{layout.option('case_column')} and {layout.option('event_column')}"
        raise InputError(f"An event log needs both {needed}.")
    label_name, order_names = layout.label_column or "label", layout.order_column or ()
    sheet = sheet_for(source, [layout.case_column, layout.event_column, *order_names, label_name])
    rows_by_case = defaultdict(list)
    for row, case in enumerate(_filled_column(sheet, layout.case_column, layout, "case")):
        rows_by_case[case].append(row)
    events = _filled_column(sheet, layout.event_column, layout, "event")
    cases = list(rows_by_case.values())
    lines = [row.line for row in sheet.rows]
    first_lines = [lines[rows[0]] for rows in cases]
    columns: list[tuple[str, Sequence[str]]] = [(layout.case_column, list(rows_by_case))]
    labels = []
    if source.needs_labels:
        cells = cells_of(sheet, locate(sheet, label_name, layout.option("label_column")))
        labels = [_label(sheet, cells, case, rows) for case, rows in rows_by_case.items()]
    elif (index := sheet.find(label_name)) is not None:
        cells = cells_of(sheet, index)
        columns.append((label_name, [max(cells[row] for row in rows) for rows in cases]))
    if order_names:
        keys = [_filled_column(sheet, name, layout, "order") for name in order_names]
        cases = in_order(cases, keys, lines, source, decimal_comma=sheet.separator == ";")
    strings = [[events[row] for row in rows] for rows in cases]
    return Records(source.path, strings, first_lines, labels, columns, format="events")


def _filled_column(sheet: Sheet, name: str, layout: Layout, role: str) -> list[str]:
    index = locate(sheet, name, layout.option(f"{role}_column"))
    cells = list(map(str.strip, cells_of(sheet, index)))
    for cell in dict.fromkeys(cells):
        if not cell or is_spreadsheet_error(cell):
            row = sheet.rows[cells.index(cell)]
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
