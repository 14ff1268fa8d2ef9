"""Abbadingo: `COUNT ALPHABET_SIZE`, then `LABEL LENGTH SYMBOL ...` for each string.

FlexFringe allows any label, and writes a symbol as `SYMBOL:ATTRIBUTES/DATA`, of which the last two
are optional. PAutomaC leaves the labels out.
"""

import re
from itertools import islice

from shufflelab.common.sheets import shorten
from shufflelab.data.inputs.records import Records
from shufflelab.data.inputs.source import Source

_TITLE_LINES = 10
_COUNTS = re.compile(r"([0-9]{1,18})(?::\S+)?\s+[0-9]{1,18}(:\S+)?")
_LENGTH = re.compile(r"([0-9]{1,18})(?:[:/]\S*)?")
_NUMERIC_ATTRIBUTES = re.compile(r"[^:]+:-?\d*\.\d+(?:[,/|].*)?")


def recognises(source: Source) -> bool:
    lines = [line for _, line in source.first_lines if not line.startswith("#")]
    head = next((i for i, line in enumerate(lines[:_TITLE_LINES]) if _COUNTS.fullmatch(line)), None)
    if head is None:
        return False
    count, rows = int(re.split(r"\D", lines[head])[0]), [line.split() for line in lines[head + 1 :]]
    # Strings of digits beside their labels start the same way, but never have a third cell.
    if not count or not any(len(row) > 2 for row in rows):
        return False
    labelled = _fitting(rows, 1)
    if labelled == len(rows) or (head == 0 and 2 * labelled > len(rows)):
        return True
    if _fitting(rows, 0) == len(rows):
        return True
    # With wrong lengths it is still better refused as Abbadingo than read as something else.
    is_binary = all(row[0] in ("1", "0", "-1") and _length_at(row, 1) is not None for row in rows)
    is_likely = is_binary or 2 * labelled > len(rows)
    return is_likely and count > 1 and count == len(_rows(source)) - head - 1


def read(source: Source) -> Records:
    lines = _rows(source)
    heads = (_COUNTS.fullmatch(line) for line in islice(lines.values(), _TITLE_LINES))
    head, counts = next((entry for entry in enumerate(heads) if entry[1]), (0, None))
    if counts is None:
        raise source.error(1, "an Abbadingo file starts with COUNT ALPHABET_SIZE.")
    head_number, *numbers = list(lines)[head:]
    rows = [lines[number].split() for number in numbers]
    labels, strings = [], [row[1:] for row in rows]
    lacks_labels = _fitting(rows, 1) < _fitting(rows, 0) == len(rows)
    if not lacks_labels:
        for number, row in zip(numbers, rows, strict=True):
            _check_length(row, number, source)
        labels, strings = [row[0] for row in rows], [row[2:] for row in rows]
    if len(strings) != int(counts[1]) or not strings:
        cause = f"the count is given as {counts[1]}, but {len(strings)} strings follow."
        raise source.error(head_number, f"{cause} Is the file whole?")
    # In this format -1 marks a string without a label, unless it stands in for 0.
    if "0" in labels or set(labels) == {"-1"}:
        labels = ["" if label == "-1" else label for label in labels]
    warnings = []
    symbols = {symbol for string in strings for symbol in string}
    if counts[2] or (symbols and all(map(_NUMERIC_ATTRIBUTES.fullmatch, symbols))):
        strings = [[symbol.partition(":")[0] for symbol in string] for string in strings]
        warnings.append(f"{source.path}: the symbols' attributes, after the colons, are not used.")
    has_data = _has_data(set().union(*strings), source)
    if has_data:
        strings = [[symbol.partition("/")[0] for symbol in string] for string in strings]
        warnings.append(
            f"{source.path}: the symbols' data, after the slashes, are not used. If they are part "
            "of the symbols, write another sign for the slash."
        )
    settled = {} if has_data is None else {"symbol_data": has_data}
    columns = [("string", list(map(" ".join, strings))), *([("label", labels)] if labels else [])]
    return Records(source.path, strings, numbers, labels, list(columns), warnings, settled=settled)


def _has_data(symbols: set[str], source: Source) -> bool | None:
    """Whether a slash starts a symbol's data. None if there is no slash."""
    if not any("/" in symbol for symbol in symbols):
        return None
    if source.layout.symbol_data is not None:
        return source.layout.symbol_data
    # FlexFringe always cuts at the slash, so it never has a symbol that starts with one.
    return not any(symbol.startswith("/") for symbol in symbols)


def _rows(source: Source) -> dict[int, str]:
    return {number: line for number, line in source.lines() if not line.startswith("#")}


def _length_at(row: list[str], index: int) -> int | None:
    match = _LENGTH.fullmatch(row[index]) if index < len(row) else None
    return int(match[1]) if match else None


def _fitting(rows: list[list[str]], index: int) -> int:
    """How many rows have, at this index, the number of the symbols that follow it."""
    return sum(_length_at(row, index) == len(row) - index - 1 for row in rows)


def _check_length(row: list[str], number: int, source: Source) -> None:
    length = _length_at(row, 1)
    if length is None:
        cause = f"expected a label, a length and the symbols, not {shorten(' '.join(row))}."
        raise source.error(number, cause)
    if length != len(row) - 2:
        cause = f"the length is given as {length}, but {len(row) - 2} symbols follow it."
        raise source.error(number, f"{cause} Put spaces between symbols.")
