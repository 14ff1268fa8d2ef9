"""Event logs as tables: a row for each event, where each case is a string."""

from collections import defaultdict
from collections.abc import Sequence
from unicodedata import normalize

from shufflelab.common.errors import InputError
from shufflelab.common.sheets import Sheet, shorten
from shufflelab.data.inputs.columns import cells_of, filled_column, locate, sheet_for, times_of
from shufflelab.data.inputs.labels import is_no_value, spell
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
    for row, case in enumerate(filled_column(sheet, layout.case_column, layout, "case")):
        rows_by_case[normalize("NFC", case)].append(row)
    events = filled_column(sheet, layout.event_column, layout, "event")
    cases = list(rows_by_case.values())
    first_lines = [sheet.lines[rows[0]] for rows in cases]
    columns: list[tuple[str, Sequence[str]]] = [(layout.case_column, list(rows_by_case))]
    labels = []
    if source.needs_labels:
        labels = _of_cases(sheet, "label", label_name, rows_by_case, layout)
    elif (index := sheet.find(label_name)) is not None:
        cells = cells_of(sheet, index)
        columns.append((label_name, [max(cells[row] for row in rows) for rows in cases]))
    has_decimal_comma, group_name = sheet.separator == ";", layout.group_column
    if order_names:
        keys = [filled_column(sheet, name, layout, "order") for name in order_names]
        cases = in_order(cases, keys, source.row_error(sheet.lines), layout, has_decimal_comma)
    times = times_of(sheet, layout)
    return Records(
        source.path,
        [[events[row] for row in rows] for rows in cases],
        first_lines,
        labels,
        columns,
        list(sheet.warnings),
        format="events",
        groups=_of_cases(sheet, "group", group_name, rows_by_case, layout) if group_name else [],
        times=[[times[row] for row in rows] for rows in cases] if times else [],
        has_decimal_comma=has_decimal_comma,
    )


def _of_cases(
    sheet: Sheet, role: str, name: str, rows_by_case: dict[str, list[int]], layout: Layout
) -> list[str]:
    """Each case's label or group, which may be on any of its rows."""
    cells = cells_of(sheet, locate(sheet, name, layout.option(f"{role}_column")), role)
    is_group, values = role == "group", []
    key = str.strip if is_group else spell
    for case, rows in rows_by_case.items():
        filled = [r for r in rows if cells[r].strip() and not (is_group and is_no_value(cells[r]))]
        if not filled:
            cause = f"the {role} is missing on every row of the case {shorten(case)}. Add it."
            raise sheet.error(sheet.row(rows[0]), cause)
        first = filled[0]
        for row in filled:
            if key(cells[row]) != key(cells[first]):
                raise sheet.error(
                    sheet.row(row),
                    f"the case {shorten(case)} has the {role} {shorten(cells[row])} here but "
                    f"{shorten(cells[first])} on line {sheet.lines[first]}. Give it one.",
                )
        values.append(cells[first].strip())
    return values
