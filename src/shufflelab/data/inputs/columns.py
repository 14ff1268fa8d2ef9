"""The columns of a table that the user names."""

from collections.abc import Iterable

from shufflelab.common.cells import unguard
from shufflelab.common.sheets import Sheet, parse_sheet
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
