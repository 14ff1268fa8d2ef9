"""Excel workbooks. One sheet is read as a table, with each formula's stored value."""

import io
import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, time, timedelta
from typing import Any, NamedTuple
from xml.etree.ElementTree import fromstring
from xml.parsers import expat

from shufflelab.common.cells import csv_text
from shufflelab.common.errors import InputError
from shufflelab.common.sheets import Flaw
from shufflelab.common.unpacking import check_size
from shufflelab.data.formats import table
from shufflelab.data.formats.xlsx_parts import set_shared_strings, xml_of
from shufflelab.data.inputs.labels import listed
from shufflelab.data.inputs.records import Records
from shufflelab.data.inputs.source import Source
from shufflelab.data.inputs.xml_safety import safe_parser

_MAX_ROWS = 1 << 20  # Excel's own limit.
_LEAST_ROUNDED = 10**15  # A workbook keeps 15 digits of a number.
_NEED_EVERY_DIGIT = ("string", "step", "label", "case", "event", "group")
_SHARED_STRINGS = "xl/sharedStrings.xml"
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_MERGED = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)""")
_FORMULA_WITHOUT_VALUE = re.compile(rb'<c (?![^>]*t="str")[^>]*><f>[^<]*</f>(<v ?/>|<v></v>)?</c>')


class _Inherited(NamedTuple):
    """A row's number, and the texts of its cells that are merged with those above."""

    row: int
    texts: set[str]


def recognises(source: Source) -> bool:
    return source.content.startswith(b"PK\x03\x04") and (
        source.suffix in (".xlsx", ".xlsm") or b"xl/workbook.xml" in source.content
    )


def read(source: Source) -> Records:
    try:
        import openpyxl
    except ImportError:
        raise source.missing_extra("an Excel workbook", "excel") from None
    flaws: dict[int, Flaw] = {}
    inherited: dict[int, _Inherited] = {}
    try:
        notes = _check_members(source)
        # openpyxl warns of styles and extensions that it drops, which hold no cells.
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(
                io.BytesIO(source.content), read_only=True, data_only=True
            )
            sheet, about_sheets = _choose(book.worksheets, source)
            notes += about_sheets
            _restore_escapes(sheet, source)
            text = "".join(_lines(sheet, source, flaws, inherited, notes))
    except InputError:
        raise
    except Exception as error:  # openpyxl has no error class of its own for a damaged file.
        cause = " ".join(str(error).split())
        raise InputError(f"{source.path} is damaged, or no xlsx workbook: {cause:.100}") from None
    if not text.strip():
        option = source.layout.option("sheet")
        raise InputError(
            f"{source.path}: the sheet {sheet.title!r} is empty. Name another with {option}."
        )
    try:
        records = table.read(source.as_csv(text, flaws))
    except InputError as error:
        raise InputError(" ".join([str(error), *notes])) from None
    _refuse_tall_records(records, inherited, source)
    about_file = [f"{source.path}: {note}" for note in notes]
    return replace(records, warnings=records.warnings + about_file)


def _check_members(source: Source) -> list[str]:
    """Refuse a workbook that is too large unpacked, or has XML entities for openpyxl to expand.

    Returns a note if the workbook was written by a program that does not compute formulas.
    """

    def stop(*_: object) -> None:
        raise StopIteration  # Entities are declared before the first element.

    with zipfile.ZipFile(io.BytesIO(source.content)) as archive:
        check_size(source.path, sum(member.file_size for member in archive.infolist()))
        for member in archive.infolist():
            parser = safe_parser(source.path)
            parser.StartElementHandler = stop
            with archive.open(member) as stream, suppress(StopIteration, expat.ExpatError):
                parser.ParseFile(stream)
        sheets = (name for name in archive.namelist() if name.startswith("xl/worksheets/"))
        if any(_FORMULA_WITHOUT_VALUE.search(archive.read(name)) for name in sheets):
            return [
                "Formulas without a stored value are read as empty. Save the workbook in Excel."
            ]
    return []


def _choose(sheets: list[Any], source: Source) -> tuple[Any, list[str]]:
    """The sheet to read, and a note if others are passed over unasked."""
    wanted, option = source.layout.sheet, source.layout.option("sheet")
    if wanted is None:
        first, *others = [sheet for sheet in sheets if sheet.sheet_state == "visible"] or sheets
        titles = [sheet.title for sheet in others if not all(map(_is_blank, _rows(sheet)))]
        if not titles:
            return first, []
        return first, [
            f"The sheet {first.title!r} is read; for {listed(titles, 'or')}, set {option}."
        ]
    by_name = {str(number): sheet for number, sheet in enumerate(sheets, 1)}
    by_name |= {sheet.title.strip().casefold(): sheet for sheet in sheets}
    if (chosen := by_name.get(wanted.strip().casefold())) is None:
        titles = [sheet.title for sheet in sheets]
        raise InputError(
            f"{source.path}: {option} is {wanted!r}, but the sheets are {listed(titles)}."
        )
    return chosen, []


def _rows(sheet: Any) -> Iterator[tuple[Any, ...]]:
    sheet.reset_dimensions()  # Some programs record a wrong size, which would hide rows.
    return sheet.iter_rows(max_row=_MAX_ROWS)


def _restore_escapes(sheet: Any, source: Source) -> None:
    """openpyxl undoes `_x005F_` alone, after which the text `_x000D_` looks like an escape."""
    from openpyxl.cell.text import Text

    with zipfile.ZipFile(io.BytesIO(source.content)) as archive:
        shared = archive.read(_SHARED_STRINGS) if _SHARED_STRINGS in archive.namelist() else b""
    if b"x005F_" in shared:
        items = fromstring(shared).iterfind("{*}si")
        set_shared_strings(sheet, [Text.from_tree(item).content for item in items])


def _lines(
    sheet: Any,
    source: Source,
    flaws: dict[int, Flaw],
    inherited: dict[int, _Inherited],
    notes: list[str],
) -> Iterator[str]:
    """The sheet as CSV.

    Each column's first rounded number is noted in `flaws`, and what a line has from the rows above
    in `inherited`.
    """
    size, line_number = 0, 1
    for number, row in enumerate(_unmerged_rows(sheet, source, notes), 1):
        from_above = [cell for cell in row if cell.value is not None and cell.row < number]
        if len(from_above) > 1:
            inherited[line_number] = _Inherited(number, {_text(c).strip() for c in from_above})
        for index, cell in enumerate(row):
            if type(cell.value) in (int, float) and abs(cell.value) >= _LEAST_ROUNDED:
                cause = (
                    f"{cell.coordinate} is a number of over 15 digits, and a workbook rounds "
                    "those. Store the column as text, and enter the digits again."
                )
                flaws.setdefault(index, Flaw(number, cause, _NEED_EVERY_DIGIT))
        line = "\n" if _is_blank(row) else csv_text([map(_text, row)])
        size += max(len(line), len(row))
        check_size(source.path, size)
        line_number += line.count("\n")
        yield line


def _refuse_tall_records(
    records: Records, inherited: dict[int, _Inherited], source: Source
) -> None:
    """Two notes beside one merged string and label could make one record, or two."""
    for line, string, label in zip(records.lines, records.strings, records.labels, strict=False):
        if line not in inherited or not isinstance(string, str):
            continue
        row, texts = inherited[line]
        if string.strip() in texts and label.strip() in texts:
            raise source.error(
                row,
                "the string and the label are merged with those above, but the row has other "
                "cells of its own. If it is a record, unmerge them; if not, clear those cells.",
            )


def _unmerged_rows(sheet: Any, source: Source, notes: list[str]) -> Iterator[Sequence[Any]]:
    """A merged cell holds its value in each row and column that it spans.

    A row with no value of its own is only the lower part of a tall one, and comes out empty.
    """
    from openpyxl.cell.read_only import EMPTY_CELL

    starting = _merged_ranges(sheet)
    has_steps = any(each and each.step_columns for each in (source.layout, source.learned_from))
    held: dict[int, tuple[Any, int]] = {}
    used_columns, columns_above, doubtful_rows = set[int](), set[int](), []
    for number, row in enumerate(_rows(sheet), 1):
        own = {index for index, cell in enumerate(row) if cell.value is not None}
        held = {index: entry for index, entry in held.items() if entry[1] >= number}
        for start, end, bottom in starting.get(number, ()):
            if start in own:
                # A title fills no columns, and a wide cell none that are there only for width.
                is_title = len(own) == 1 and not held
                filled = set() if is_title else used_columns
                spanned = [i for i in range(start, end) if has_steps or i == start or i in filled]
                held |= dict.fromkeys(spanned, (row[start], bottom))
        if not own:
            if held and not columns_above <= held.keys():
                doubtful_rows.append(number)
            yield ()
            continue
        used_columns |= own
        columns_above = own
        cells = [*row, *[EMPTY_CELL] * (max(held, default=-1) + 1 - len(row))]
        for index, (cell, _) in held.items():
            cells[index] = cell
        yield cells
    if doubtful_rows:
        notes.append(
            f"Row {doubtful_rows[0]} has only cells that are merged with those above, so it is "
            "read as part of that row. If it is a record, unmerge them."
        )


def _merged_ranges(sheet: Any) -> dict[int, list[tuple[int, int, int]]]:
    """By their top row: the first column's index, the index after the last, and the bottom row."""
    from openpyxl.utils import range_boundaries

    starting = defaultdict(list)
    for reference in _MERGED.findall(xml_of(sheet)):
        left, top, right, bottom = range_boundaries(reference.decode())
        starting[top].append((left - 1, right, bottom))
    return starting


def _is_blank(row: Sequence[Any]) -> bool:
    return all(cell.value is None for cell in row)


def _text(cell: Any) -> str:
    match value := cell.value:
        case None:
            return ""
        case str() if "_x" in value:
            units = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), value)
            return units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        case bool():
            return str(value).upper()
        case int() if set(cell.number_format) == {"0"}:
            return str(value).zfill(len(cell.number_format))  # Shown with leading zeros.
        case float() if value.is_integer() and abs(value) < _LEAST_ROUNDED:
            return str(int(value))
        case datetime() if value.time() == time():
            return str(value.date())
        case timedelta():
            return str(value.total_seconds())
    return str(value)
