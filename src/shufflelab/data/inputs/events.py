"""Event logs as tables: a row for each event, where each case is a string."""

from collections import defaultdict
from collections.abc import Sequence
from unicodedata import normalize

from shufflelab.common.errors import InputError
from shufflelab.common.sheets import Sheet, shorten
from shufflelab.data.inputs.chronology import contradiction
from shufflelab.data.inputs.columns import cells_of, filled_column, locate, sheet_for, times_of
from shufflelab.data.inputs.labels import is_no_value, spell
from shufflelab.data.inputs.layout import Layout
from shufflelab.data.inputs.lifecycle import TRANSITION, chosen_events, repetition_warning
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
    # A case's rows tie in the case column, so to sort by it is to keep the order of the file.
    sorting = [name for name in order_names if name.casefold() != layout.case_column.casefold()]
    if sorting:
        keys = [filled_column(sheet, name, layout, "order") for name in sorting]
        cases = in_order(cases, keys, source.row_error(sheet.lines), layout, has_decimal_comma)
    warnings, kept = list(sheet.warnings), cases
    if (index := sheet.find(TRANSITION)) is not None:
        kept = chosen_events(cases, cells_of(sheet, index), source)
        warnings += repetition_warning(cells_of(sheet, index), source)
    elif source.layout.lifecycle:
        sheet.column(TRANSITION, f"Rename the right one, or remove {layout.option('lifecycle')}.")
    if not order_names:
        _refuse_disorder(sheet, kept, layout.case_column, layout)
    times = times_of(sheet, layout)
    return Records(
        source.path,
        [[events[row] for row in rows] for rows in kept],
        first_lines,
        labels,
        columns,
        warnings,
        format="events",
        groups=_of_cases(sheet, "group", group_name, rows_by_case, layout) if group_name else [],
        times=[[times[row] for row in rows] for rows in cases] if times else [],
        has_decimal_comma=has_decimal_comma,
    )


def _refuse_disorder(
    sheet: Sheet, cases: list[list[int]], case_column: str, layout: Layout
) -> None:
    """Rows that are not in the order of their times could be meant in either order."""
    names = sheet.header.cells if sheet.header else map(str, range(1, len(sheet.columns) + 1))
    columns = [
        (name.strip() or str(number), list(map(str.strip, cells)))
        for number, (name, cells) in enumerate(zip(names, sheet.columns, strict=True), 1)
    ]
    if found := contradiction(cases, columns, layout):
        raise sheet.error(
            sheet.row(found.row),
            f"by the column {shorten(found.column)}, this event came before the one on line "
            f"{sheet.lines[found.previous_row]}. To sort each case by its times, set "
            f"{layout.setting('order_column', found.column)}, with both columns if the day and "
            f"the clock stand apart. To keep the order of the file, set "
            f"{layout.setting('order_column', case_column)}.",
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
