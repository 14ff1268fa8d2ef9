"""Which part of the NSF archive holds which years. Planning reads this, so it imports nothing."""

PART_YEARS = {
    "Part1.zip": range(1990, 1995),
    "Part2.zip": range(1995, 2000),
    "Part3.zip": range(2000, 2004),
}


def part_of(year: int) -> str:
    """The name of the part that holds the year, without `.zip`."""
    return next(part for part, years in PART_YEARS.items() if year in years).removesuffix(".zip")
