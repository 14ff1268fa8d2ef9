"""CSV and TSV as people and spreadsheets save them. Cells stay text, as typed."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, islice, pairwise, takewhile
from pathlib import Path
from statistics import median_high
from typing import NamedTuple

from shufflelab.common.errors import InputError
from shufflelab.common.unpacking import MAX_FILE_BYTES, read_bytes

DEFAULT_ENCODING = "utf-8-sig"
MAX_CELLS = 100_000_000
SEPARATORS = "\t,;"
_ROWS_SEARCHED = 50
_DECLARATION = re.compile(r'"?sep=([^\r\n])"?[\t,; ]*(?=[\r\n])', re.IGNORECASE)


class SheetRow(NamedTuple):
    line: int
    """Where the row starts in the file, from 1."""
    cells: list[str]


class Flaw(NamedTuple):
    """A cell that a workbook or Parquet file has spoilt for some uses of its column."""

    line: int
    cause: str
    roles: tuple[str, ...]


class QuoteError(InputError):
    """The text does not follow CSV's rules for quotes."""


@dataclass(frozen=True)
class Sheet:
    """A table, kept by column. An object for each row would keep the garbage collector busy."""

    path: Path
    separator: str
    header: SheetRow | None
    lines: list[int]
    """Where each row starts. The rows are those below the header that are not empty."""
    columns: list[list[str]]
    title: Sequence[SheetRow] = ()
    """The rows above the header."""
    flaws: Mapping[int, Flaw] = field(default_factory=dict)
    """The first of each column that has one."""
    warnings: Sequence[str] = ()

    @property
    def rows(self) -> Iterator[SheetRow]:
        return map(self.row, range(len(self.lines)))

    def row(self, index: int) -> SheetRow:
        return SheetRow(self.lines[index], [column[index] for column in self.columns])

    def find(self, name: str) -> int | None:
        """The index of the column of this name, in any case, if there is one."""
        if self.header is None:
            return None
        found = [i for i, cell in enumerate(self.header.cells) if _key(cell) == _key(name)]
        if len(found) > 1:
            raise self.error(self.header, f"{len(found)} columns are called {name!r}; keep one.")
        return found[0] if found else None

    def column(self, name: str, remedy: str = "") -> int:
        """Like `find`, for a column that must be there. `remedy` ends the message."""
        index = self.find(name)
        if index is None:
            first = self.header or next((r for r in self.rows if _filled(r) > 1), self.row(0))
            cells = ", ".join(shorten(cell) for cell in first.cells[:12] if cell.strip())
            raise self.error(first, f"no column is called {name!r} among {cells}. {remedy}".strip())
        return index

    def error(self, row: SheetRow, cause: str) -> InputError:
        return line_error(self.path, row.line, cause)


def line_error(path: Path, line: int, cause: str) -> InputError:
    return InputError(f"{path}, line {line}: {cause}")


def shorten(cell: str) -> str:
    """A cell for a one-line message."""
    return repr(cell if len(cell) <= 40 else cell[:39] + "…")


def read_text(path: Path, encoding: str = DEFAULT_ENCODING, option: str = "--encoding") -> str:
    """The file's text, which is not blank. `option` is how the user names another encoding."""
    return decode(read_bytes(path), path, encoding, option)


def decode(content: bytes, path: Path, encoding: str, option: str) -> str:
    """Like `read_text`, for bytes that are already read."""
    remedy = f"Save it as UTF-8 text or CSV, or set {option}, such as cp1252 or utf-16."
    try:
        text = content.decode(encoding).removeprefix("\ufeff")
    except LookupError:
        raise InputError(f"{option}: {encoding!r} is unknown; try cp1252 or utf-16.") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        cause = f"the file is binary, or its encoding is not {encoding.removesuffix('-sig')}."
        raise line_error(path, line, f"{cause} {remedy}") from None
    except UnicodeError:
        raise InputError(f"{path} is not in the encoding {encoding}. {remedy}") from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        cause = "there is a NUL byte, so the file is binary or in another encoding."
        raise line_error(path, line, f"{cause} {remedy}")
    if not text.strip():
        raise InputError(f"{path} is empty.")
    return text


def parse_sheet(
    text: str, path: Path, wanted: Sequence[str], separators: str = SEPARATORS, quotes: bool = True
) -> Sheet:
    """The header is the early row that has most of the `wanted` names, if any row has one.

    Without `quotes`, a quote is a character like any other.
    """
    csv.field_size_limit(MAX_FILE_BYTES)
    if (declared := _DECLARATION.match(text)) and declared[1] != '"':
        separators, text = declared[1], text[declared.end() :]
    layouts = [_layout(text, path, separator, wanted, quotes) for separator in separators]
    _, separator, header = max(layouts, key=lambda layout: layout[0])
    # Spaces round the header's names show that spaces round cells are only for the eye.
    names = header.cells if header else []
    is_spaced = any(name.startswith(" ") for name in names[1:])
    first_line = header.line if header else 0
    records = _records(text, path, separator, quotes, first_line, is_spaced, keep_quoted=True)
    rows = {line: tuple(cells) for line, cells in records}
    if any(len(cells) > 1 for cells in rows.values()):
        rows = {line: cells for line, cells in rows.items() if len(cells) > 1 or cells[0].strip()}
    if header:
        heading = rows.pop(header.line)
        header = SheetRow(header.line, list(heading))
        if _filled(header) > 1:  # Files joined end to end repeat their header.
            rows = {line: cells for line, cells in rows.items() if cells != heading}
    if not rows:
        raise InputError(f"{path} has no rows{' below its header' if header else ''}.")
    width = len(header.cells) if header else median_high(map(len, rows.values()))
    if width * len(rows) > MAX_CELLS:
        raise InputError(f"{path} is over the limit of {MAX_CELLS:,} cells a table.")
    for line, cells in rows.items():
        if len(cells) != width:
            if _extent(cells) > width:
                others = "the header" if header else "the other rows"
                cause = f"the row has more cells than the {width} of {others}."
                remedy = f"Put quotes round a cell that holds {separator!r}."
                raise line_error(path, line, f"{cause} {remedy}")
            rows[line] = cells[:width] + ("",) * (width - len(cells))
    all_cells = list(chain.from_iterable(rows.values()))
    columns = [all_cells[index::width] for index in range(width)]
    for index, name in enumerate(names[:width]):
        if name.strip() and name != name.strip():
            columns[index] = list(map(str.strip, columns[index]))
    early = _records(text, path, separator, quotes) if first_line > 1 else ()
    title = list(takewhile(lambda row: row.line < first_line, early))
    return Sheet(path, separator, header, list(rows), columns, title)


def _layout(
    text: str, path: Path, separator: str, columns: Sequence[str], quotes: bool
) -> tuple[tuple[float, ...], str, SheetRow | None]:
    """How well the first rows fit this separator, and their header."""
    rows: list[SheetRow] = []
    with suppress(InputError):
        for row in islice(_records(text, path, separator, quotes), _ROWS_SEARCHED):
            rows.append(row)
    wanted = set(map(_key, columns))

    def named(row: SheetRow) -> int:
        return len(wanted.intersection(map(_key, row.cells)))

    header = max(rows, key=lambda row: (named(row), _filled(row) > 1), default=None)
    if header and named(header):
        below = (row.cells for row in rows if row.line > header.line)
        fitting = sum(_extent(cells) <= len(header.cells) for cells in below)
        return (named(header), len(header.cells), fitting), separator, header
    widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    width, count = widths.most_common(1)[0] if widths else (1, 0)
    # Tabs that only pad the cells between commas lose to those commas.
    is_padding = separator == "\t" and not any(map(_is_divided_by_tabs, rows))
    # Of two separators in every row, the rarer one divides the columns and the other the symbols.
    return (0, count - 0.5 * is_padding * bool(count), -width, len(rows)), separator, None


def _is_divided_by_tabs(row: SheetRow) -> bool:
    pairs = pairwise(filter(None, map(str.strip, row.cells)))
    return any(left[-1] not in ",;" and right[0] not in ",;" for left, right in pairs)


def _records(
    text: str,
    path: Path,
    separator: str,
    quotes: bool,
    first_line: int = 0,
    is_spaced: bool = False,
    keep_quoted: bool = False,
) -> Iterator[SheetRow]:
    """The rows that are not empty, from `first_line` on.

    With `keep_quoted`, a row of only `""` or `" "` counts: it is how one column holds a blank cell.
    """
    latest = ""

    def lines() -> Iterator[str]:
        nonlocal latest
        for match in re.finditer(r"[^\r\n]+(?:\r\n|\r|\n)?|\r\n|\r|\n", text):
            yield (latest := match[0])

    skipped = max(first_line - 1, 0)
    reader = csv.reader(
        islice(lines(), skipped, None),
        delimiter=separator,
        skipinitialspace=is_spaced,
        strict=True,
        quoting=csv.QUOTE_MINIMAL if quotes else csv.QUOTE_NONE,
    )
    line = skipped + 1
    try:
        for cells in reader:
            if "".join(cells).strip() or (keep_quoted and len(cells) == 1 and '"' in latest):
                yield SheetRow(line, cells)
            line = skipped + reader.line_num + 1
    except csv.Error:
        cause = 'a quoted cell does not end properly. Write a quote in a cell twice: "a""b".'
        raise QuoteError(line_error(path, line, cause)) from None


def _key(name: str) -> str:
    return " ".join(name.casefold().replace("_", " ").replace("-", " ").strip(' #"').split())


def _filled(row: SheetRow) -> int:
    return sum(bool(cell.strip()) for cell in row.cells)


def _extent(cells: Sequence[str]) -> int:
    """The number of cells, less the empty ones at the end."""
    return max((index for index, cell in enumerate(cells, 1) if cell.strip()), default=0)
