"""Sorting rows by numbers or times, which people write in many ways.

Every reading that fits a whole column is tried, and they must agree on the order of the rows.
"""

import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from itertools import product
from typing import Any

from shufflelab.common.errors import InputError
from shufflelab.common.sheets import shorten
from shufflelab.data.inputs.layout import Layout

SortKeys = dict[str, Any]
"""One reading of a column: a key for each cell that it fits."""

RowError = Callable[[int, str], InputError]
"""Makes the error for a cause at a row, with the row's file and line."""

_CLOCK = re.compile(r"\d\d?:\d\d")


def in_order(
    cases: list[list[int]],
    columns: list[list[str]],
    error: RowError,
    layout: Layout,
    decimal_comma: bool = False,
) -> list[list[int]]:
    """Each case's rows, sorted by the `columns` in turn. Ties keep the order of the file.

    `decimal_comma` says that the file may come from where 1.234 is over a thousand.
    """
    columns = _dates_joined_to_times(columns)
    readings = [_readings(cells, error, layout, decimal_comma) for cells in columns]
    first, *others = (_sorted(cases, columns, keys) for keys in product(*readings))
    for other in others:
        for rows, other_rows in zip(first, other, strict=True):
            if rows != other_rows:
                row = next(a for a, b in zip(rows, other_rows, strict=True) if a != b)
                cell = next(c[row] for c, r in zip(columns, readings, strict=True) if len(r) > 1)
                raise error(row, _ambiguity(cell, layout))
    return first


def time_ranks(cells: list[str], error: RowError, layout: Layout, decimal_comma: bool) -> list[int]:
    """For each cell, how many distinct times are earlier."""
    rankings = []
    for keys in _readings(cells, error, layout, decimal_comma):
        ranks = {key: rank for rank, key in enumerate(sorted(set(keys.values())))}
        rankings.append([ranks[keys[cell]] for cell in cells])
    for row, ranks_of_row in enumerate(zip(*rankings, strict=True)):
        if len(set(ranks_of_row)) > 1:
            raise error(row, _ambiguity(cells[row], layout))
    return rankings[0]


def _ambiguity(cell: str, layout: Layout) -> str:
    remedy = f"Set {layout.option('date_order')} to dmy, mdy or ymd."
    if _numbers([cell], ".", ",") or _numbers([cell], ",", "."):
        remedy = "Remove any thousands marks, or write 1.250 as 1.2500."
    return (
        f"{shorten(cell)} or its neighbours can be read in two ways that order the rows "
        f"differently. {remedy}"
    )


def _dates_joined_to_times(columns: list[list[str]]) -> list[list[str]]:
    """A date and the time after it become one moment, since a time zone can move the day."""
    joined = columns[:1]
    for cells in columns[1:]:
        days = joined[-1]
        has_three_parts = re.fullmatch(r"\w+(?:[ /.,-]+\w+){2}", days[0])
        if has_three_parts and not _numbers(days[:1], ".", ",") and _CLOCK.match(cells[0]):
            joined[-1] = [f"{day} {time}" for day, time in zip(days, cells, strict=True)]
        else:
            joined.append(cells)
    return joined


def _readings(
    cells: list[str], error: RowError, layout: Layout, decimal_comma: bool
) -> list[SortKeys]:
    """All the readings of the first kind that fits the whole column."""
    distinct = list(dict.fromkeys(cells))
    furthest = 0
    for readings in _kinds(distinct, layout.date_order, decimal_comma):
        if fitting := [keys for keys in readings if len(keys) == len(distinct)]:
            return [keys for index, keys in enumerate(fitting) if keys not in fitting[:index]]
        for keys in readings:
            furthest = max(furthest, next(i for i, cell in enumerate(distinct) if cell not in keys))
    raise error(
        cells.index(distinct[furthest]),
        f"cannot order by {shorten(distinct[furthest])}. Write numbers, or times such as "
        "2024-01-31 09:30, in one way throughout, with a time zone on all or none.",
    )


def _kinds(
    cells: list[str], date_order: str | None, decimal_comma: bool
) -> Iterator[list[SortKeys]]:
    if not decimal_comma:
        yield [_numbers(cells, ".", " ")]
    yield number_readings(cells)
    from shufflelab.data.inputs.times import time_readings  # pandas takes long to load.

    yield from time_readings(cells, date_order)


def number_readings(cells: list[str]) -> list[SortKeys]:
    """With a decimal point, and with a decimal comma."""
    return [_numbers(cells, ".", ","), _numbers(cells, ",", ".")]


def _numbers(cells: list[str], point: str, thousands: str) -> SortKeys:
    """Decimals, since a float cannot tell apart the nanoseconds of a Unix time."""
    marks = rf"[{thousands}'\s]"
    whole = rf"(?:[1-9]\d{{0,2}}(?:{marks}\d{{3}})+|\d*)"
    number = re.compile(rf"[-+−]?(?=[{point}]?\d){whole}(?:[{point}]\d*)?(?:[eE][-+]?\d{{1,9}})?")
    keys = {}
    for cell in cells:
        if not number.fullmatch(cell):
            break
        keys[cell] = Decimal(re.sub(marks, "", cell).replace(point, ".").replace("−", "-"))
    return keys


def _sorted(
    cases: list[list[int]], columns: list[list[str]], readings: tuple[SortKeys, ...]
) -> list[list[int]]:
    by_column = (map(keys.get, cells) for cells, keys in zip(columns, readings, strict=True))
    by_row = list(zip(*by_column, strict=True))
    return [sorted(rows, key=by_row.__getitem__) for rows in cases]
