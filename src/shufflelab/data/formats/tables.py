"""Tables with a row for each string."""

from collections import Counter
from collections.abc import Collection
from pathlib import Path

from shufflelab.common.cells import unguard
from shufflelab.common.sheets import Sheet, parse_sheet, shorten
from shufflelab.data.formats.labels import KNOWN_LABELS, spell
from shufflelab.data.formats.records import Layout, Records

_MAX_TITLE_ROWS = 4


def sheet_for(text: str, path: Path, names: list[str | None]) -> Sheet:
    """A name of digits is a position, and no sign of a header."""
    return parse_sheet(text, path, [name for name in names if name and not name.isdecimal()])


def locate(sheet: Sheet, name: str, option: str) -> int:
    """The index of a column, by its name or its position from 1."""
    if not name.isdecimal() or sheet.find(name) is not None:
        return sheet.column(name, f"Name the right one, or give its number, with {option}.")
    width = len(sheet.rows[0].cells)
    if not 1 <= int(name) <= width:
        raise sheet.error(sheet.rows[0], f"{option} is {name}, but the columns are 1 to {width}.")
    return int(name) - 1


def cells_of(sheet: Sheet, index: int) -> list[str]:
    """A column, without the apostrophes that keep a spreadsheet from reading formulas."""
    return [unguard(row.cells[index]) for row in sheet.rows]


def read_table(
    text: str, path: Path, layout: Layout, classes: Collection[str], with_labels: bool
) -> Records:
    """`classes` are labels that the caller expects, besides those of the known pairs."""
    string_name, label_name = layout.string_column or "string", layout.label_column or "label"
    sheet = sheet_for(text, path, [string_name, label_name])
    expected = KNOWN_LABELS | set(map(spell, classes))
    if sheet.header and _is_data(sheet.header.cells, expected):
        sheet = parse_sheet(text, path, [])
    _refuse_data_above_header(sheet, expected)
    guess = None
    if not (sheet.header or layout.string_column or layout.label_column):
        guess = guess_columns(sheet, expected, with_labels)
    if guess:
        string, label = guess
        if with_labels and label is not None and not sheet.rows[0].cells[label].strip():
            cause = (
                "the label is missing. If this is a title, put the header string,label below it."
            )
            raise sheet.error(sheet.rows[0], cause)
    else:
        string, label = locate(sheet, string_name, layout.option("string_column")), None
        if with_labels:
            label = locate(sheet, label_name, layout.option("label_column"))
        if string == label:
            raise sheet.error(sheet.rows[0], "the strings and the labels need a column each.")
    cells = [cells_of(sheet, index) for index in range(len(sheet.rows[0].cells))]
    texts = cells[string] if sheet.header else _unpadded(cells[string])
    if sheet.header:
        names = [unguard(name.strip()) for name in sheet.header.cells]
    else:
        roles = {string: "string", label: "label"}
        names = [roles.get(i, f"column_{i + 1}" * any(cells[i])) for i in range(len(cells))]
    return Records(
        path,
        "table",
        list(map(layout.symbols, texts)),
        [row.line for row in sheet.rows],
        [] if label is None else cells[label],
        [(name, column) for name, column in zip(names, cells, strict=True) if name or any(column)],
    )


def guess_columns(
    sheet: Sheet, expected: Collection[str], with_labels: bool
) -> tuple[int, int | None] | None:
    """The strings' and the labels' columns in a table without a header, if that is clear."""
    width = len(sheet.rows[0].cells)
    used = [i for i in range(width) if any(row.cells[i].strip() for row in sheet.rows)]
    if len(used) == 1 and with_labels:
        cause = (
            f"{shorten(sheet.rows[0].cells[used[0]])} is in one column, with no label beside it."
        )
        remedy = "Separate them by a comma, semicolon or tab, or give a second file as negatives."
        raise sheet.error(sheet.rows[0], f"{cause} {remedy}")
    if len(used) != 2:
        return (used[0], None) if len(used) == 1 else None
    counts = {i: Counter(spell(c) for c in cells_of(sheet, i) if c.strip()) for i in used}

    def likeness_to_labels(index: int) -> tuple[int, ...]:
        commonest = sum(count for _, count in counts[index].most_common(2))
        return commonest, sum(counts[index][label] for label in expected), index

    string, label = sorted(used, key=likeness_to_labels)
    found = counts[label]
    if not with_labels:
        return (string, label) if found.keys() <= set(expected) else None
    first = next(iter(found))
    # A first label that fits none of the rest is a header with other names.
    is_odd = found[first] == 1 and first not in expected
    if is_odd and (len(found) > 2 or any(other in KNOWN_LABELS for other in found)):
        return None
    return string, label


def _refuse_data_above_header(sheet: Sheet, expected: Collection[str]) -> None:
    """What stands above a header is skipped as a title, so it must not look like strings."""
    if sheet.header is None:
        return
    if len(sheet.header.cells) == 1:
        doubtful = sheet.title if len(sheet.title) > _MAX_TITLE_ROWS else []
    else:
        doubtful = [row for row in sheet.title if any(spell(c) in expected for c in row.cells)]
    if len(doubtful) > 1:
        cause = f"this looks like data, but line {sheet.header.line} looks like the header."
        raise sheet.error(doubtful[0], f"{cause} Put the header first.")


def _is_data(header: list[str], expected: Collection[str]) -> bool:
    """Whether this is the word "string" or "label" with its label, in a list of words."""
    filled = [cell for cell in header if cell.strip()]
    return len(filled) == 2 and any(spell(cell) in expected for cell in filled)


def _unpadded(cells: list[str]) -> list[str]:
    """Without the space of `1, abc`, if every row has it."""
    return [cell.strip() for cell in cells] if all(c.startswith(" ") for c in cells) else cells
