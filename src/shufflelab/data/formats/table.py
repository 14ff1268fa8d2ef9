"""CSV and TSV, with a row for each string or, in an event log, for each event."""

from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

from shufflelab.common.cells import unguard
from shufflelab.common.errors import InputError
from shufflelab.common.sheets import Sheet, shorten
from shufflelab.data.inputs.columns import cells_of, filled_column, locate, sheet_for, times_of
from shufflelab.data.inputs.events import read_events
from shufflelab.data.inputs.labels import KNOWN_LABELS, spell
from shufflelab.data.inputs.layout import COLUMNS, Layout
from shufflelab.data.inputs.records import Records
from shufflelab.data.inputs.source import Source

SUFFIXES = (".csv", ".tsv", ".tab")
_MAX_TITLE_ROWS = 4


def recognises(source: Source) -> bool:
    """Any text is a valid list of strings, so a table without labels must leave no doubt."""
    if source.needs_labels or source.suffix in SUFFIXES or _has_learned_columns(source):
        return True
    first_number, first_line = source.first_lines[0]
    try:
        sheet = sheet_for(source, ["string", "label"])
    except InputError:
        return first_line.lower().startswith(("string,", "string;"))
    if sheet.header:
        is_first = sheet.header.line == first_number
        return sheet.find("string") is not None and (is_first or sheet.find("label") is not None)
    if not source.classes or sheet.separator == source.layout.separator:
        return False
    guess = _guess_columns(sheet, source.expected_labels, with_labels=False)
    return guess is not None and guess[1] is not None


def read(source: Source) -> Records:
    layout = source.layout
    if source.learned_from and _has_learned_columns(source):
        columns = {key: getattr(source.learned_from, key) for key in COLUMNS}
        layout = replace(layout, **columns)
    return read_events(source, layout) if layout.is_event_log else _read_rows(source, layout)


def _has_learned_columns(source: Source) -> bool:
    """Whether no flag names the columns, and the header has those that a model was learned from."""
    learned, layout = source.learned_from, source.layout
    if learned is None or layout.string_column or layout.is_event_log:
        return False
    if learned.string_column or learned.case_column:
        names = [learned.string_column, learned.case_column, learned.event_column]
        with suppress(InputError):
            sheet = sheet_for(source, names)
            if all(name is None or name.isdecimal() for name in names):
                return _fits_positions(sheet, learned, source)
            return sheet.header is not None
    return False


def _fits_positions(sheet: Sheet, learned: Layout, source: Source) -> bool:
    """Numbered columns serve again if the labels stand where they stood, with no usual header."""
    if not (learned.label_column or "").isdecimal() or sheet_for(source, ["string"]).header:
        return False
    labels = cells_of(sheet, locate(sheet, str(learned.label_column), ""))
    return set(map(spell, labels)) <= set(map(spell, source.classes))


def _read_rows(source: Source, layout: Layout) -> Records:
    string_name, label_name = layout.string_column or "string", layout.label_column or "label"
    group_name, expected = layout.group_column, source.expected_labels
    sheet = sheet_for(source, [string_name, label_name, group_name, layout.time_column])
    if sheet.header and _is_data(sheet.header.cells, expected):
        sheet = sheet_for(source, [])
    _refuse_data_above_header(sheet, expected)
    string, label = _string_and_label(sheet, layout, source)
    cells = [cells_of(sheet, index) for index in range(len(sheet.rows[0].cells))]
    if sheet.header:
        names = [unguard(name.strip()) for name in sheet.header.cells]
    else:
        roles = {string: "string", label: "label"}
        names = [roles.get(i, f"column_{i + 1}" * any(cells[i])) for i in range(len(cells))]
    return Records(
        source.path,
        cells[string] if sheet.header or layout.strip is False else _unpadded(cells[string]),
        [row.line for row in sheet.rows],
        [] if label is None else cells[label],
        [(name, column) for name, column in zip(names, cells, strict=True) if name or any(column)],
        groups=filled_column(sheet, group_name, layout, "group") if group_name else [],
        times=[[time] for time in times_of(sheet, layout)],
        has_decimal_comma=sheet.separator == ";",
    )


def _string_and_label(sheet: Sheet, layout: Layout, source: Source) -> tuple[int, int | None]:
    is_named = sheet.header or layout.string_column or layout.label_column
    guess = None if is_named else _guess_columns(sheet, source.expected_labels, source.needs_labels)
    if guess:
        string, label = guess
        if source.needs_labels and label is not None and not sheet.rows[0].cells[label].strip():
            remedy = "If this is a title, put the header string,label below it."
            raise sheet.error(sheet.rows[0], f"the label is missing. {remedy}")
        return guess
    string = locate(sheet, layout.string_column or "string", layout.option("string_column"))
    if not source.needs_labels:
        return string, None
    label = locate(sheet, layout.label_column or "label", layout.option("label_column"))
    if string == label:
        raise sheet.error(sheet.rows[0], "the strings and the labels need a column each.")
    if sheet.header is None:
        _refuse_header_as_data(sheet, label, source.expected_labels)
    return string, label


def _refuse_header_as_data(sheet: Sheet, label: int, expected: Collection[str]) -> None:
    """Where columns are given by number, a header must not become a class of its own."""
    first, *rest = map(spell, cells_of(sheet, label))
    counts = Counter(rest)
    if first not in {"", *counts, *expected} and len(counts) > 1 and min(counts.values()) > 1:
        cause = f"only this row has the label {shorten(first)}, so it looks like a header."
        raise sheet.error(sheet.rows[0], f"{cause} Give the columns by name, not by number.")


def _guess_columns(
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
