"""The columns of a table that the user names."""

from collections.abc import Iterable

from shufflelab.common.cells import unguard
from shufflelab.common.sheets import Sheet, parse_sheet
from shufflelab.data.inputs.labels import is_no_value, is_spreadsheet_error
from shufflelab.data.inputs.layout import Layout
from shufflelab.data.inputs.records import Time
from shufflelab.data.inputs.source import Source


def sheet_for(source: Source, names: Iterable[str | None]) -> Sheet:
    """The source as a table. A name of digits is a position, and no sign of a header."""
    wanted = [name for name in names if name and not name.isdecimal()]
    return parse_sheet(source.text, source.path, wanted, source.separators)


def locate(sheet: Sheet, name: str, option: str) -> int:
    """The index of a column, by its name or its position from 1."""
    if not name.isdecimal() or sheet.find(name) is not None:
        return sheet.column(name, f"Name the right one, or give its number, with {option}.")
    width = len(sheet.rows[0].cells)
    if len(name) > 9 or not 1 <= int(name) <= width:
        raise sheet.error(sheet.rows[0], f"{option} is {name}, but the columns are 1 to {width}.")
    return int(name) - 1


def cells_of(sheet: Sheet, index: int) -> list[str]:
    """A column, without the apostrophes that keep a spreadsheet from reading formulas."""
    return [unguard(row.cells[index]) for row in sheet.rows]


def filled_column(sheet: Sheet, name: str, layout: Layout, role: str) -> list[str]:
    """A column that needs a value in every row. `role` is the word before `_column` in its flag."""
    index = locate(sheet, name, layout.option(f"{role}_column"))
    cells = list(map(str.strip, cells_of(sheet, index)))
    for cell in dict.fromkeys(cells):
        if not cell or is_spreadsheet_error(cell) or (role == "group" and is_no_value(cell)):
            row = sheet.rows[cells.index(cell)]
            raise sheet.error(row, f"the {role} is missing. Add it, or remove the row.")
    return cells


def times_of(sheet: Sheet, layout: Layout) -> list[Time]:
    """The cells of the time column. There are none if no column is named."""
    if not layout.time_column:
        return []
    cells = filled_column(sheet, layout.time_column, layout, "time")
    return [Time(row.line, cell) for row, cell in zip(sheet.rows, cells, strict=True)]
