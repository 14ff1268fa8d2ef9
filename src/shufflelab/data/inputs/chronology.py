"""Whether a log's times contradict the order of its events, as when the newest stands first."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from shufflelab.data.inputs.layout import Layout
from shufflelab.data.inputs.order import SortKeys, number_readings

_DATE_OR_CLOCK = re.compile(r"\d:\d\d|\d{8}T\d|\w[-/. ]\w+[-/., ]+\d")
# Only its name shows that a column of plain numbers holds times.
_NAME_OF_TIMES = re.compile(
    r".*time[ _]?stamp.*|ts|(?:(?:start|end|event|complete|unix|date)[ _]?)?(?:time|date)",
    re.IGNORECASE,
)
_CELLS_TO_JUDGE_BY = 20

_Step = tuple[int, int]
"""The rows of two events that follow each other in a case."""


class Contradiction(NamedTuple):
    column: str
    row: int
    previous_row: int


class _Course(NamedTuple):
    """The steps at which a column's time goes back, and those at which it goes on."""

    falls: list[_Step]
    rises: set[_Step]


def contradiction(
    cases: list[list[int]], columns: Iterable[tuple[str, Sequence[str]]], layout: Layout
) -> Contradiction | None:
    """The first event whose time is before that of the event above it in its case.

    A column that is in order throughout can account for that: the day does for the clock, and the
    start of an activity for its end.
    """
    courses = []
    for name, cells in columns:
        if readings := _readings(name, cells, layout):
            each = (_course(cases, cells, keys) for keys in readings)
            courses.append((name, min(each, key=lambda course: len(course.falls))))
    explained = set[_Step]().union(*(course.rises for _, course in courses if not course.falls))
    for name, course in courses:
        for previous, row in course.falls:
            if (previous, row) not in explained:
                return Contradiction(name, row, previous)
    return None


def _readings(name: str, cells: Sequence[str], layout: Layout) -> list[SortKeys]:
    """The readings as times that fit most cells. A few gaps or marks such as NA do not matter."""
    distinct = [cell for cell in dict.fromkeys(cells) if re.search(r"\d", cell)]
    readings: list[SortKeys] = []
    if any(map(_DATE_OR_CLOCK.search, distinct[:_CELLS_TO_JUDGE_BY])):
        from shufflelab.data.inputs.times import time_readings  # pandas takes long to load.

        for kind in time_readings(distinct, layout.date_order):
            readings += kind
            if any(len(keys) == len(distinct) for keys in kind):
                break
    elif _NAME_OF_TIMES.fullmatch(name):
        readings = number_readings(distinct)
    most = max(map(len, readings), default=0)
    return [keys for keys in readings if len(keys) == most and 2 * most > len(distinct)]


def _course(cases: list[list[int]], cells: Sequence[str], keys: SortKeys) -> _Course:
    course = _Course([], set())
    for rows in cases:
        for step in pairwise(row for row in rows if cells[row] in keys):
            before, after = (keys[cells[row]] for row in step)
            if after < before:
                course.falls.append(step)
            elif after > before:
                course.rises.add(step)
    return course
