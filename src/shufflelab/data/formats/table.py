"""CSV and TSV, with a row for each string or, in an event log, for each event."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from shufflelab.common.cells import unguard
from shufflelab.common.errors import InputError
from shufflelab.common.sheets import QuoteError, Sheet, shorten
from shufflelab.data.inputs.columns import TSV, cells_of, filled_column, locate, sheet_for, times_of
from shufflelab.data.inputs.events import read_events
from shufflelab.data.inputs.labels import KNOWN_LABELS, spell
from shufflelab.data.inputs.layout import COLUMNS, Layout
from shufflelab.data.inputs.records import Records, Symbols
from shufflelab.data.inputs.source import Source
from shufflelab.data.inputs.steps import (
    named_steps,
    read_steps,
    step_ends,
    step_range,
    with_numbered_header,
)

SUFFIXES = (".csv", *TSV)
_MAX_TITLE_ROWS = 4


def recognises(source: Source) -> bool:
    """Any text is a valid list of strings, so a table without labels must leave no doubt."""
    if source.needs_labels or source.suffix in SUFFIXES or _has_learned_columns(source):
        return True
    first_number, first_line = source.first_lines[0]
    try:
        sheet = sheet_for(source, ["string", "label"])
    except InputError as error:
        first_cells = set(re.split("[\t,;]", first_line.lower()))
        is_header = "string" in first_cells and len(first_cells) > 1
        # Stray quotes must not turn a labelled TSV file into lines of plain text.
        return is_header or (isinstance(error, QuoteError) and _is_labelled_tsv(source))
    if sheet.header:
        is_first = sheet.header.line == first_number
        return sheet.find("string") is not None and (is_first or sheet.find("label") is not None)
    if not source.classes or sheet.separator == source.layout.separator:
        return False
    evident = _evident_columns(sheet, source)
    return evident is not None and evident[1] is not None


def _is_labelled_tsv(source: Source) -> bool:
    rows = (line.split("\t") for _, line in source.first_lines)
    return all(row[1:] and not source.expected_labels.isdisjoint(map(spell, row)) for row in rows)


def read(source: Source) -> Records:
    layout = source.layout
    if source.learned_from and _has_learned_columns(source):
        columns = {key: getattr(source.learned_from, key) for key in COLUMNS}
        layout = replace(layout, **columns, keep_label=source.learned_from.keep_label)
    return read_events(source, layout) if layout.is_event_log else _read_rows(source, layout)


def _has_learned_columns(source: Source) -> bool:
    """Whether no flag names the columns, and the header has those that a model was learned from."""
    learned, layout = source.learned_from, source.layout
    if learned is None or layout.string_column or layout.step_columns or layout.is_event_log:
        return False
    if learned.string_column or learned.case_column or learned.step_columns:
        names = [learned.string_column, learned.case_column, learned.event_column]
        with suppress(InputError):
            names += _step_names(learned)
            sheet = sheet_for(source, names)
            if learned.step_columns and with_numbered_header(sheet, source, learned).header:
                return True
            if all(name is None or name.isdecimal() for name in names):
                return _fits_positions(sheet, learned, source)
            return sheet.header is not None
    return False


def _step_names(layout: Layout) -> list[str]:
    return [name for ends in step_ends(layout) for name in ends] if layout.step_columns else []


def _fits_positions(sheet: Sheet, learned: Layout, source: Source) -> bool:
    """Numbered columns serve again if the labels stand where they stood, with no usual header."""
    if not (learned.label_column or "").isdecimal() or sheet_for(source, ["string"]).header:
        return False
    labels = cells_of(sheet, locate(sheet, str(learned.label_column), ""))
    return set(map(spell, labels)) <= set(map(spell, source.classes))


def _read_rows(source: Source, layout: Layout) -> Records:
    names = _step_names(layout) or [layout.string_column or "string"]
    others = layout.label_column or "label", layout.group_column, layout.time_column
    sheet = sheet_for(source, [*names, *others])
    if sheet.header and _is_data(sheet.header.cells, source.expected_labels):
        sheet = sheet_for(source, [])
    _refuse_data_above_header(sheet, source.expected_labels)
    strings: Sequence[Symbols]
    if layout.step_columns:
        sheet = with_numbered_header(sheet, source, layout)
        steps = step_range(sheet, layout)
        label = _label_column(sheet, steps, layout, source)
        strings, settled = read_steps(sheet, steps, layout), named_steps(sheet, steps)
        roles = {label: "label"}
    else:
        string, label = _string_and_label(sheet, layout, source)
        texts, settled = cells_of(sheet, string, "string"), {}
        strings = texts if sheet.header or layout.strip is False else _unpadded(texts)
        roles = {string: "string", label: "label"}
    group_name = layout.group_column
    return Records(
        source.path,
        strings,
        sheet.lines,
        [] if label is None else cells_of(sheet, label, "label"),
        _named_columns(sheet, roles),
        list(sheet.warnings),
        groups=filled_column(sheet, group_name, layout, "group") if group_name else [],
        times=[[time] for time in times_of(sheet, layout)],
        has_decimal_comma=sheet.separator == ";",
        settled=settled,
    )


def _named_columns(sheet: Sheet, roles: dict[int | None, str]) -> list[tuple[str, Sequence[str]]]:
    """All but the empty, nameless columns. Without a header they are named for their roles."""
    cells = [cells_of(sheet, index) for index in range(len(sheet.columns))]
    if sheet.header:
        names = [unguard(name.strip()) for name in sheet.header.cells]
    else:
        names = [roles.get(i, f"column_{i + 1}" if any(c) else "") for i, c in enumerate(cells)]
    return [
        (name, column) for name, column in zip(names, cells, strict=True) if name or any(column)
    ]


def _string_and_label(sheet: Sheet, layout: Layout, source: Source) -> tuple[int, int | None]:
    if sheet.header or layout.string_column or layout.label_column:
        string = locate(sheet, layout.string_column or "string", layout.option("string_column"))
        return string, _label_column(sheet, [string], layout, source)
    if (evident := _evident_columns(sheet, source)) is None:
        options = layout.option("string_column")
        if source.needs_labels:
            options += f", and that of the labels with {layout.option('label_column')}"
        remedy = f"Give the name or number of the strings' column with {options}."
        return sheet.column("string", remedy), None
    label = evident[1]
    if source.needs_labels and label is not None and not sheet.columns[label][0].strip():
        remedy = "If this is a title, put the header string,label below it."
        raise sheet.error(sheet.row(0), f"the label is missing. {remedy}")
    return evident


def _label_column(
    sheet: Sheet, taken: Collection[int], layout: Layout, source: Source
) -> int | None:
    if not source.needs_labels:
        return None
    label = locate(sheet, layout.label_column or "label", layout.option("label_column"))
    if label in taken:
        raise sheet.error(sheet.row(0), "the strings and the labels need a column each.")
    if sheet.header is None:
        _refuse_header_as_data(sheet, label, source.expected_labels)
    return label


def _refuse_header_as_data(sheet: Sheet, label: int, expected: Collection[str]) -> None:
    """Where columns are given by number, a header must not become a class of its own."""
    first, *rest = map(spell, cells_of(sheet, label))
    counts = Counter(rest)
    if first not in {"", *counts, *expected} and len(counts) > 1 and min(counts.values()) > 1:
        cause = f"only this row has the label {shorten(first)}, so it looks like a header."
        raise sheet.error(sheet.row(0), f"{cause} Give the columns by name, not by number.")


def _evident_columns(sheet: Sheet, source: Source) -> tuple[int, int | None] | None:
    """The strings' and the labels' columns in a table without a header, if there is no doubt."""
    expected = source.expected_labels
    used = [index for index, cells in enumerate(sheet.columns) if any(map(str.strip, cells))]
    if len(used) == 1 and source.needs_labels:
        cause = f"{shorten(sheet.columns[used[0]][0])} is in one column, with no label beside it."
        remedy = "Separate them by a comma, semicolon or tab, or give a second file as negatives."
        raise sheet.error(sheet.row(0), f"{cause} {remedy}")
    if len(used) != 2:
        return (used[0], None) if len(used) == 1 else None

    def spelt(index: int) -> Iterator[str]:
        """One by one, since the first cell usually shows that a column holds no labels."""
        return map(spell, filter(str.strip, cells_of(sheet, index)))

    named, separator = set(map(spell, source.classes)), source.layout.separator
    # Each of these is true of labels. The first that is true of just one column decides.
    signs: list[Callable[[Iterator[str]], bool]] = [expected.issuperset]
    if source.needs_labels:
        signs += [
            lambda cells: not (separator and any(separator.lower() in cell for cell in cells)),
            lambda cells: not all(cell[:1] + cell[-1:] == "[]" for cell in cells),
            lambda cells: bool(named) and not named.isdisjoint(cells),
            _mostly_repeat,
        ]
    fitting = ([i for i in used if sign(spelt(i))] for sign in signs)
    if (label := next((columns[0] for columns in fitting if len(columns) == 1), None)) is None:
        return None
    found = Counter(spelt(label))
    first = next(iter(found))
    # A first label that fits none of the rest is a header with other names.
    is_odd = found[first] == 1 and first not in expected
    if is_odd and (len(found) > 2 or any(other in KNOWN_LABELS for other in found)):
        return None
    used.remove(label)
    return used[0], label


def _mostly_repeat(cells: Iterator[str]) -> bool:
    counts = Counter(cells)
    return 2 * list(counts.values()).count(1) <= counts.total()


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
