"""Sorting a case's events by numbers or times, which people write in many ways.

Every reading that fits the whole column is tried. They must agree on the order of the events.
"""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from decimal import Decimal
from functools import lru_cache, partial
from typing import Any

from shufflelab.common.sheets import Sheet, shorten
from shufflelab.data.formats.records import Layout

Reading = Callable[[str], Any]
"""Gives a sort key, or raises ValueError."""

_DATE_FORMATS = {
    "dmy": [f"%d {month} {year}" for month in ("%m", "%b", "%B") for year in ("%Y", "%y")],
    "mdy": [f"{month} %d {year}" for month in ("%m", "%b", "%B") for year in ("%Y", "%y")],
    "ymd": ["%Y %m %d", "%y %m %d", "%Y %b %d"],
}
_MOMENT = re.compile(
    r"(?P<date>.{0,30}?)[ ,T]{0,3}"
    r"(?:(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:[.,]\d+)?))?\s?(?P<half>[AP]M)?"
    r" ?(?P<zone>Z|UTC|[+-]\d\d:?\d\d)?)?",
    re.IGNORECASE,
)


def in_order(
    cases: list[list[int]], cells: list[str], sheet: Sheet, layout: Layout
) -> list[list[int]]:
    """Each case's rows, sorted by `cells`. Ties keep the order of the file."""
    distinct = list(dict.fromkeys(cells))
    # Where semicolons divide the cells, 1.234 may well be over a thousand.
    numbers = [partial(_number, marks) for marks in (".,", ",.")]
    plain = [] if sheet.separator == ";" else [[partial(_number, ". ")]]
    orders = [layout.date_order] if layout.date_order else _DATE_FORMATS
    dates = [partial(_moment, order) for order in orders]
    kinds: list[Sequence[Reading]] = [*plain, numbers, [datetime.fromisoformat], dates]
    furthest = 0
    for readings in kinds:
        tables = [_keys(distinct, reading) for reading in readings]
        furthest = max(furthest, *map(len, tables))
        if fitting := [keys for keys in tables if len(keys) == len(distinct)]:
            break
    else:
        cell = distinct[furthest]
        raise sheet.error(
            sheet.rows[cells.index(cell)],
            f"cannot order by {shorten(cell)}. Write numbers, or times such as 2024-01-31 09:30, "
            "in one way throughout, with a time zone on all or none.",
        )
    first, *others = ([_sorted(rows, cells, keys) for rows in cases] for keys in fitting)
    for other in others:
        for rows, other_rows in zip(first, other, strict=True):
            if rows != other_rows:
                row = next(a for a, b in zip(rows, other_rows, strict=True) if a != b)
                remedy = f"Set {layout.option('date_order')} to dmy, mdy or ymd."
                if readings is not dates:
                    remedy = "Remove any thousands marks, or write 1.250 as 1.2500."
                raise sheet.error(
                    sheet.rows[row],
                    f"{shorten(cells[row])} or its neighbours can be read in two ways that order "
                    f"the events differently. {remedy}",
                )
    return first


def _sorted(rows: list[int], cells: list[str], keys: dict[str, Any]) -> list[int]:
    return sorted(rows, key=lambda row: keys[cells[row]])


def _keys(cells: list[str], reading: Reading) -> dict[str, Any]:
    """Sort keys for the cells up to the first that does not fit."""
    keys = {}
    with suppress(ValueError, TypeError, ArithmeticError):
        first = reading(cells[0])
        for cell in cells:
            key = reading(cell)
            min(first, key)  # A time with a zone has no order against one without.
            keys[cell] = key
    return keys


def _number(marks: str, cell: str) -> Decimal:
    """`marks` are the decimal and the thousands mark."""
    point, thousands = marks[0], marks[1]
    digits = rf"(?:[1-9]\d{{0,2}}(?:[{thousands}'\s]\d{{3}})+|\d*)"
    if not re.fullmatch(rf"[-+−]?{digits}(?:[{point}]\d*)?(?:[eE][-+]?\d+)?", cell):
        raise ValueError(cell)
    return Decimal(re.sub(rf"[{thousands}'\s]", "", cell).replace(point, ".").replace("−", "-"))


def _moment(order: str, cell: str) -> datetime:
    parts = _MOMENT.fullmatch(" ".join(cell.split()))
    if not parts:
        raise ValueError(cell)
    hour = int(parts["hour"] or 0)
    if parts["half"]:
        hour = hour % 12 + 12 * (parts["half"].upper() == "PM")
    seconds = float((parts["second"] or "0").replace(",", "."))
    moment = _day(order, parts["date"]) + timedelta(
        hours=hour, minutes=int(parts["minute"] or 0), seconds=seconds
    )
    if zone := parts["zone"]:
        offset = zone if zone[0] in "+-" else "Z"
        return moment.replace(tzinfo=datetime.strptime(offset, "%z").tzinfo)
    return moment


@lru_cache(maxsize=16_384)
def _day(order: str, text: str) -> datetime:
    if not text:
        return datetime.min
    spaced = " ".join(re.findall(r"[^\s/.,-]+", text))
    for form in _DATE_FORMATS[order]:
        with suppress(ValueError):
            return datetime.strptime(spaced, form)
    raise ValueError(text)
