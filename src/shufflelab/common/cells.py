"""CSV cells that a spreadsheet will not take for formulas."""

import csv
import io
import re
from collections.abc import Iterable

# Apostrophes are counted in so that the guard can be taken off again without ambiguity.
_FORMULA = re.compile(r"'*(?:\s*[=+\-@]|[\t\r])")
_NUMBER = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?")


def guard(cell: str) -> str:
    """Put an apostrophe before text that starts like a formula. Numbers stay as they are."""
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def unguard(cell: str) -> str:
    """The inverse of `guard`."""
    return cell[1:] if cell.startswith("'") and guard(cell[1:]) == cell else cell


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """Rows as guarded CSV. None and NaN become empty cells."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        ["" if cell is None or cell != cell else guard(str(cell)) for cell in row] for row in rows
    )
    return text.getvalue()
