"""CSV cells that a spreadsheet will not take for formulas."""

import re
from collections.abc import Iterable

# Apostrophes are counted in so that the guard can be taken off again without ambiguity.
_FORMULA = re.compile(r"'*(?:\s*[=+\-@]|[\t\r])")
_NUMBER = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?")
_NEEDS_QUOTES = re.compile(r'[,"\r\n]')


def guard(cell: str) -> str:
    """Put an apostrophe before text that starts like a formula. A number or lone sign is none."""
    return f"'{cell}" if _starts_like_formula(cell) and cell not in ("+", "-") else cell


def unguard(cell: str) -> str:
    """The inverse of `guard`."""
    return cell[1:] if cell.startswith("'") and _starts_like_formula(cell[1:]) else cell


def _starts_like_formula(cell: str) -> bool:
    return bool(_FORMULA.match(cell)) and not _NUMBER.fullmatch(cell)


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """Rows as guarded CSV. None and NaN become empty cells."""
    return "".join(map(_line, rows))


def _line(row: Iterable[object]) -> str:
    # Python 3.11's csv module would leave a carriage return bare, which splits the row.
    cells = ["" if cell is None or cell != cell else guard(str(cell)) for cell in row]
    is_blank = len(cells) == 1 and not cells[0].strip()
    quoted = (_quote(cell) if is_blank or _NEEDS_QUOTES.search(cell) else cell for cell in cells)
    return ",".join(quoted) + "\n"


def _quote(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"'
