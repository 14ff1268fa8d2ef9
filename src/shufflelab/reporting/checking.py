"""Whether a result folder's tables, verdicts and figures' data follow from its runs."""

import re
from collections.abc import Iterator
from importlib.metadata import version
from itertools import zip_longest
from math import isclose

from shufflelab.analysis.results import Results
from shufflelab.common.errors import InputError
from shufflelab.common.sheets import shorten
from shufflelab.reporting.contents import Reporter
from shufflelab.reporting.figures.drawing import draw_one
from shufflelab.reporting.figures.listing import listed_figures
from shufflelab.reporting.tables.files import frame_csv, render_tables

_NUMBER = re.compile(r"(\d+\.\d+(?:e[-+]?\d+)?|\d+e[-+]?\d+)")


def altered_files(results: Results, reporter: Reporter) -> list[str]:
    """A line for each stored file that is not what the folder's own runs give.

    They are made again from the stored runs, not from new ones, so that times agree too.
    """
    expected = render_tables(results, reporter) | dict(_figure_data(results, reporter))
    # Another release may word a caption differently.
    is_ours = results.record.packages["shufflelab"] == version("shufflelab")
    found = []
    for name, text in expected.items():
        if (path := results.folder / name).is_file() and (is_ours or path.suffix == ".csv"):
            lines = zip_longest(
                path.read_text("utf-8", "replace").splitlines(), text.splitlines(), fillvalue=""
            )
            differing = ((n, pair) for n, pair in enumerate(lines, 1) if not _are_alike(*pair))
            if first := next(differing, None):
                stored, right = (shorten(part) for part in _from_first_difference(*first[1]))
                found.append(f"{name}, line {first[0]}, has {stored} where its runs give {right}")
    return found


def _figure_data(results: Results, reporter: Reporter) -> Iterator[tuple[str, str]]:
    options = {entry["name"]: entry.get("options", {}) for entry in listed_figures(results.folder)}
    for path in sorted(results.folder.glob("figures/*.csv")):
        try:
            plot = draw_one(results, reporter, path.stem, options.get(path.stem, {})).plot
        except InputError:
            continue  # The file is the user's own.
        yield f"figures/{path.name}", frame_csv(plot.data)


def _are_alike(stored: str, right: str) -> bool:
    """The last digits of a number may depend on the processor."""
    parts = zip_longest(_NUMBER.split(stored), _NUMBER.split(right), fillvalue="nan")
    return all(
        a == b or (place % 2 and isclose(float(a), float(b), rel_tol=1e-7, abs_tol=1e-10))
        for place, (a, b) in enumerate(parts)
    )


def _from_first_difference(stored: str, right: str) -> tuple[str, str]:
    first = next(at for at, (a, b) in enumerate(zip_longest(stored, right)) if a != b)
    start = max(first - 8, 0)
    return stored[start:], right[start:]
