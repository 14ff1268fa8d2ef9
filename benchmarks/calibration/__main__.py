"""python -m benchmarks.calibration [TRIALS [WORDS]]: print the tables of docs/comparing.md.

With WORDS, only the rows whose names hold them are run.
"""

import sys
from math import isnan

from benchmarks.calibration.cells import CHANCE_CELLS, CROSSED, HARD_CELLS, METRIC_NAMES, rates

_USUALLY_TESTED = 0.95


def entry(cell: str, trials: int) -> str:
    """False alarms, coverage and power in percent. A dagger says that many trials had no test."""
    found = rates(cell, trials)
    coverage = "–" if isnan(found.coverage) else f"{100 * found.coverage:.1f}"
    text = f"{100 * found.false_alarms:.1f}/{coverage}/{100 * found.power:.0f}"
    if found.tested < _USUALLY_TESTED:
        text += "†"
    return f"**{text} miss**" if found.is_miss else text


def print_row(*texts: str) -> None:
    print(f"| {' | '.join(texts)} |", flush=True)


def print_head(*headings: str) -> None:
    print_row(*headings)
    print("|" + "---|" * len(headings))


def print_tables(trials: int, words: str) -> None:
    print_head("design", *METRIC_NAMES.values())
    for name in CROSSED:
        if words in name:
            cells = [f"{name}: {metric}" for metric in METRIC_NAMES.values()]
            print_row(name, *(entry(cell, trials) for cell in cells))
    print()
    print_head("case", "rates")
    for name in (*HARD_CELLS, *CHANCE_CELLS):
        if words in name:
            print_row(name, entry(name, trials))


if __name__ == "__main__":
    print_tables(int(sys.argv[1]) if sys.argv[1:] else 1000, " ".join(sys.argv[2:]))
