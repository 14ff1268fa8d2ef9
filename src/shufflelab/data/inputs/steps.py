"""Tables with a column for each step of the string, as social scientists keep sequences."""

from shufflelab.common.errors import InputError
from shufflelab.common.sheets import Sheet, shorten
from shufflelab.data.inputs.columns import cells_of, locate, sheet_with_header
from shufflelab.data.inputs.labels import is_no_value, is_spreadsheet_error, spell
from shufflelab.data.inputs.layout import Layout
from shufflelab.data.inputs.source import Source


def step_ends(layout: Layout) -> list[tuple[str, str]]:
    """Each way to read `FIRST:LAST`. There are several if a name has a colon, as 08:00 does."""
    text = layout.step_columns or ""
    ends = [(text[:i].strip(), text[i + 1 :].strip()) for i, c in enumerate(text) if c == ":"]
    if not (ends := list(filter(all, ends))):
        option = layout.option("step_columns")
        raise InputError(f"{option} is {text!r}. Write FIRST:LAST, such as Jan:Dec or 3:14.")
    return ends


def with_numbered_header(sheet: Sheet, source: Source, layout: Layout) -> Sheet:
    """Steps may be named by numbers, such as years, which alone are no sign of a header."""
    first, last = step_ends(layout)[0]
    cells = [cell.strip() for cell in sheet.row(0).cells]
    if sheet.header or not (first + last).isdecimal() or len(first + last) > 18:
        return sheet
    numbers = range(int(first), int(last) + 1)
    start = cells.index(first) if first in cells else len(cells)
    if len(numbers) > len(cells) or cells[start:][: len(numbers)] != list(map(str, numbers)):
        return sheet
    if int(last) <= len(cells):
        cause = f"this row could be a string, or a header that names the steps {first} to {last}."
        raise sheet.error(sheet.row(0), f"{cause} Give the table a header with a column label.")
    return sheet_with_header(source, [first, last])


def step_range(sheet: Sheet, layout: Layout) -> range:
    """The indices of the steps' columns."""
    ends, option = step_ends(layout), layout.option("step_columns")
    named = (pair for pair in ends if None not in map(sheet.find, pair))
    first, last = (locate(sheet, name, option) for name in next(named, ends[0]))
    if first > last:
        cause = f"{option} is {layout.step_columns}, but the first of these stands after the last."
        raise sheet.error(sheet.header or sheet.row(0), cause)
    return range(first, last + 1)


def read_steps(sheet: Sheet, steps: range, layout: Layout) -> list[list[str]]:
    """Each row's symbols. Empty cells at its end shorten the string."""
    columns = [cells_of(sheet, index, "step") for index in steps]
    # One object for each distinct symbol, however many cells hold it.
    symbols = {cell: cell.strip() for cell in set().union(*columns)}
    kept = set(map(spell, layout.keep_label or ()))
    marks = {
        symbol
        for symbol in symbols.values()
        if (is_no_value(symbol) or is_spreadsheet_error(symbol)) and spell(symbol) not in kept
    }
    by_step = (map(symbols.__getitem__, column) for column in columns)
    strings = list(map(list, zip(*by_step, strict=True)))
    for row, string in enumerate(strings):
        while string and not string[-1]:
            string.pop()
        if "" in string:
            cause = f"step {string.index('') + 1} is empty, but a later one is not."
            raise sheet.error(
                sheet.row(row), f"{cause} Write a symbol for the gap, such as missing."
            )
        if not marks.isdisjoint(string):
            mark = next(cell for cell in string if cell in marks)
            raise sheet.error(
                sheet.row(row),
                f"the step {shorten(mark)} marks a missing value. Empty the cell or, to learn "
                f"from it as a symbol, set {layout.setting('keep_label', mark)}.",
            )
    return strings


def named_steps(sheet: Sheet, steps: range) -> dict[str, str]:
    """The steps by the header's names, which fit another file wherever its columns stand."""
    names = [cell.strip() for cell in sheet.header.cells] if sheet.header else []
    ends = [names[steps[0]], names[steps[-1]]] if names else [""]
    is_clear = all(name and names.count(name) == 1 for name in ends)
    return {"step_columns": ":".join(ends)} if is_clear else {}
