"""Dates and times as sort keys. pandas reads the day and the clock, each distinct one once."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import pandas as pd

_ISO_DAYS = ["%Y %m %d", "%Y%m%d", "%G W%V %u", "%GW%V%u"]
_DAYS = {
    "dmy": [f"%d {month} {year}" for month in ("%m", "%b", "%B") for year in ("%Y", "%y")],
    "mdy": [f"{month} %d {year}" for month in ("%m", "%b", "%B") for year in ("%Y", "%y")],
    "ymd": ["%Y %m %d", "%y %m %d", "%Y %b %d"],
}
_CLOCKS = ["%H:%M:%S", "%H:%M", "%I:%M:%S%p", "%I:%M%p", "%I%p", "%H%M%S"]
_MOMENT = re.compile(
    r"(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? )?(?P<day>.{0,30}?)"
    r"(?:(?:^|[ ,T_]{1,3}|(?<=/\d{4}):)"
    r"(?P<clock>\d\d?:\d\d(?::\d\d)?|\d\d?(?= ?[AP]M)"
    # ISO 8601 may leave the colons out.
    r"|(?:(?<=\dT)|(?<=-\d\d-\d\d )|(?<=\d{8} )|(?<=W\d\d-\d )|(?<=W\d{3} ))"
    r"\d\d(?:\d\d){0,2})"
    r"(?:(?:(?<=:\d\d:\d\d)|(?<=[T ]\d{6}))[.,](?P<fraction>\d+))?"
    r" ?(?P<half>[AP]M)? ?(?P<zone>Z|UTC|GMT|[+-]\d\d(?::?\d\d){0,2})?)?",
    re.IGNORECASE | re.ASCII,
)


class _Moment(NamedTuple):
    day: str
    clock: str
    fraction: str
    """The digits after the second's point, which sort as text however many there are."""
    zone: str


def time_readings(
    cells: Sequence[str], date_order: str | None
) -> Iterator[list[dict[str, tuple[int, str]]]]:
    """Keys for the cells that fit: first as ISO 8601, then in each order of day, month and year."""
    moments = {cell: moment for cell in cells if (moment := _split(cell))}
    # A time with a zone has no order against one without, nor one with a day against one without.
    kinds = {cell: (bool(moment.day), bool(moment.zone)) for cell, moment in moments.items()}
    moments = {cell: m for cell, m in moments.items() if kinds[cell] == kinds.get(cells[0])}
    clocks = _clock_seconds({moment.clock for moment in moments.values()})
    zones = _seconds({f"0:00{moment.zone}" for moment in moments.values()}, ["%H:%M%z", "%H:%M"])

    def keys(formats: list[str]) -> dict[str, tuple[int, str]]:
        days = _seconds({moment.day for moment in moments.values()}, formats) | {"": 0}
        return {
            cell: (days[day] + clocks[clock] + zones[f"0:00{zone}"], fraction)
            for cell, (day, clock, fraction, zone) in moments.items()
            if day in days and clock in clocks and f"0:00{zone}" in zones
        }

    yield [keys(_ISO_DAYS)]
    yield [keys(_DAYS[order]) for order in ([date_order] if date_order else _DAYS)]


def _split(cell: str) -> _Moment | None:
    if not (match := _MOMENT.fullmatch(" ".join(cell.split()))):
        return None
    day, clock, fraction, half, zone = match.groups("")
    if clock.isdecimal() and not half:
        clock = clock.ljust(6, "0")
    zone = "Z" if zone.isalpha() else zone.ljust(5 * bool(zone), "0")
    spaced = " ".join(re.findall(r"[^\s/.,-]+", day))
    if not (spaced or clock):
        return None
    return _Moment(spaced, (clock or "0:00") + half.upper(), fraction.rstrip("0"), zone)


def _clock_seconds(clocks: set[str]) -> dict[str, int]:
    seconds = _seconds(clocks, _CLOCKS)
    # Time since the start of a case may pass 24 hours.
    midnight = _seconds({"0:00"}, _CLOCKS)["0:00"]
    for clock in clocks - seconds.keys():
        if re.fullmatch(r"\d+(:[0-5]\d){1,2}", clock):
            span = pd.Timedelta(clock + (":00" if clock.count(":") == 1 else ""))
            seconds[clock] = midnight + int(span.total_seconds())
    return seconds


def _seconds(texts: set[str], formats: list[str]) -> dict[str, int]:
    """Seconds from a fixed moment, for the texts that fit one of the formats."""
    # pandas would take words such as "now" for times.
    left = [text for text in texts if re.search(r"\d", text)]
    seconds: dict[str, int] = {}
    for form in formats:
        if not left:
            break
        times = pd.to_datetime(left, format=form, errors="coerce", utc=True).as_unit("s")
        found = zip(left, times.asi8.tolist(), times.notna(), strict=True)
        seconds |= {text: value for text, value, fits in found if fits}
        left = [text for text in left if text not in seconds]
    return seconds
