"""Files that are not tables: a string a line, FASTA and Abbadingo."""

import io
import re
from collections.abc import Iterator
from itertools import islice, pairwise
from pathlib import Path

from shufflelab.common.errors import InputError
from shufflelab.common.sheets import line_error, shorten
from shufflelab.data.formats.records import Layout, Records

_TITLE_LINES = 10
_COUNTS = re.compile(r"([0-9]{1,18})\s+[0-9]+")
_LABEL_AND_LENGTH = re.compile(r"(?:[+-]?1|0)\s+[0-9]+(?:\s|$)")


def filled_lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, numbered and stripped."""
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if stripped := line.strip():
            yield number, stripped


def read_lines(text: str, path: Path, layout: Layout) -> Records:
    numbers, lines = zip(*filled_lines(text), strict=True)
    strings = list(map(layout.symbols, lines))
    return Records(path, "lines", strings, list(numbers), columns=[("string", lines)])


def is_fasta(text: str) -> bool:
    first = next((line for _, line in filled_lines(text) if line[0] not in ";#"), "")
    return first.startswith(">")


def read_fasta(text: str, path: Path, layout: Layout) -> Records:
    numbers, names = [], []
    parts: list[list[str]] = []
    for number, line in filled_lines(text):
        if line.startswith(">"):
            numbers.append(number)
            names.append(line[1:].strip())
            parts.append([])
        elif parts and line[0] not in ";#":
            parts[-1] += line.split()
    if not parts:
        raise InputError(f"{path} has no line that starts with >, so it is not FASTA.")
    texts = [(" " if layout.separator == " " else "").join(part) for part in parts]
    strings = list(map(layout.symbols, texts))
    return Records(path, "fasta", strings, numbers, columns=[("id", names), ("string", texts)])


def is_abbadingo(text: str) -> bool:
    lines = [line for _, line in islice(filled_lines(text), _TITLE_LINES) if line[0] != "#"]
    for first, second in pairwise(lines):
        if _COUNTS.fullmatch(first):
            # Strings of digits beside their labels start the same way, but never have a third cell.
            has_symbols = any(_LABEL_AND_LENGTH.match(x) and len(x.split()) > 2 for x in lines)
            return has_symbols and bool(_LABEL_AND_LENGTH.match(second))
    return False


def read_abbadingo(text: str, path: Path, layout: Layout) -> Records:
    """`COUNT ALPHABET_SIZE`, then `LABEL LENGTH SYMBOL ...` for each string."""
    lines = (entry for entry in filled_lines(text) if not entry[1].startswith("#"))
    heads = ((number, _COUNTS.fullmatch(line)) for number, line in islice(lines, _TITLE_LINES))
    head, counts = next((entry for entry in heads if entry[1]), (1, None))
    if counts is None:
        raise line_error(path, head, "an Abbadingo file starts with COUNT ALPHABET_SIZE.")
    numbers, labels, strings = [], [], []
    for number, line in lines:
        if not _LABEL_AND_LENGTH.match(line):
            cause = f"expected a label of 1 or 0, a length and the symbols, not {shorten(line)}."
            raise line_error(path, number, cause)
        label, length, *symbols = line.split()
        if length.lstrip("0") != str(len(symbols)).lstrip("0"):
            cause = f"the length is given as {length}, but {len(symbols)} symbols follow it."
            raise line_error(path, number, f"{cause} Put spaces between symbols.")
        numbers.append(number)
        labels.append(label)
        strings.append(symbols)
    if len(strings) != int(counts[1]) or not strings:
        cause = f"the count is given as {counts[1]}, but {len(strings)} strings follow."
        raise line_error(path, head, f"{cause} Is the file whole?")
    # In this format -1 marks a string without a label, unless it stands in for 0.
    if "0" in labels or set(labels) == {"-1"}:
        labels = ["" if label == "-1" else label for label in labels]
    columns = [("string", list(map(" ".join, strings))), ("label", labels)]
    return Records(path, "abbadingo", strings, numbers, labels, list(columns))
