"""The columns of a table that the user names."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from shufflelab.common.cells import unguard
from shufflelab.common.errors import InputError
from shufflelab.common.sheets import QuoteError, Sheet, line_error, parse_sheet
from shufflelab.data.inputs.labels import is_no_value, is_spreadsheet_error
from shufflelab.data.inputs.layout import Layout
from shufflelab.data.inputs.records import Time
from shufflelab.data.inputs.source import Source

TSV = (".tsv", ".tab")


def sheet_for(source: Source, names: Iterable[str | None]) -> Sheet:
    """The source as a table. A name of digits is a position, and no sign of a header."""
    return sheet_with_header(source, [name for name in names if name and not name.isdecimal()])


def sheet_with_header(source: Source, names: list[str]) -> Sheet:
    """The source as a table, whose header is the early row that has most of these names."""
    layout, learned = source.layout, source.learned_from

    def parsed(quotes: bool) -> Sheet:
        sheet = parse_sheet(source.text, source.path, names, source.separators, quotes)
        return replace(sheet, flaws=source.flaws)

    if layout.quotes is not None:
        return parsed(layout.quotes)
    if learned and learned.quotes is False:
        # Training says how this user's TSV files are written, and nothing of a CSV file.
        with suppress(InputError):
            if _is_tab_separated(sheet := parsed(False), source):
                return sheet
    try:
        sheet = parsed(True)
    except QuoteError as error:
        remedy = f"If quotes are only text in this file, set {layout.switch('quotes', False)}."
        raise QuoteError(f"{error} {remedy}") from None
    return _without_joined_rows(sheet, layout) if _is_tab_separated(sheet, source) else sheet


def _is_tab_separated(sheet: Sheet, source: Source) -> bool:
    return sheet.separator == "\t" and (len(sheet.columns) > 1 or source.suffix in TSV)


def _without_joined_rows(sheet: Sheet, layout: Layout) -> Sheet:
    """Many programs write TSV with no quoting, so two stray quotes may enclose whole rows."""
    cells = (entry for column in sheet.columns for entry in zip(sheet.lines, column, strict=True))
    broken = sorted((line, cell) for line, cell in cells if "\n" in cell or "\r" in cell)
    if not broken:
        return sheet
    cause = (
        "a quote opens a cell that runs on over the next line. If quotes are only text in this "
        f"file, set {layout.switch('quotes', False)}; if the cell is meant, "
        f"{layout.switch('quotes', True)}."
    )
    for line, cell in broken:
        if "\t" in cell or len(sheet.columns) == 1:
            raise QuoteError(line_error(sheet.path, line, cause))
    return replace(sheet, warnings=[str(line_error(sheet.path, broken[0][0], cause))])


def locate(sheet: Sheet, name: str, option: str) -> int:
    """The index of a column, by its name or its position from 1."""
    if not name.isdecimal() or sheet.find(name) is not None:
        return sheet.column(name, f"Name the right one, or give its number, with {option}.")
    width = len(sheet.columns)
    if len(name) > 9 or not 1 <= int(name) <= width:
        raise sheet.error(sheet.row(0), f"{option} is {name}, but the columns are 1 to {width}.")
    return int(name) - 1


def cells_of(sheet: Sheet, index: int, role: str = "") -> list[str]:
    """A column, without the apostrophes that keep a spreadsheet from reading formulas.

    It is refused if one of its cells is spoilt for this `role`, such as "string".
    """
    if (flaw := sheet.flaws.get(index)) and role in flaw.roles:
        raise line_error(sheet.path, flaw.line, flaw.cause)
    cells = sheet.columns[index]
    return list(map(unguard, cells)) if "'" in "".join(cells) else cells


def filled_column(sheet: Sheet, name: str, layout: Layout, role: str) -> list[str]:
    """A column that needs a value in every row. `role` is the word before `_column` in its flag."""
    index = locate(sheet, name, layout.option(f"{role}_column"))
    cells = list(map(str.strip, cells_of(sheet, index, role)))
    for cell in dict.fromkeys(cells):
        if not cell or is_spreadsheet_error(cell) or (role == "group" and is_no_value(cell)):
            row = sheet.row(cells.index(cell))
            raise sheet.error(row, f"the {role} is missing. Add it, or remove the row.")
    return cells


def times_of(sheet: Sheet, layout: Layout) -> list[Time]:
    """The cells of the time column. There are none if no column is named."""
    if not layout.time_column:
        return []
    return list(map(Time, sheet.lines, filled_column(sheet, layout.time_column, layout, "time")))
