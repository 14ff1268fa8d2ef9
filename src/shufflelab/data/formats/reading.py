"""Reading a user's file, whichever format it has."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from shufflelab.common.errors import InputError
from shufflelab.common.limits import MAX_STRING_LENGTH
from shufflelab.common.sheets import read_text
from shufflelab.data.formats import plain
from shufflelab.data.formats.events import read_events
from shufflelab.data.formats.labels import (
    KNOWN_LABELS,
    Classes,
    find_classes,
    positive_flags,
    spell,
)
from shufflelab.data.formats.records import COLUMNS, Layout, Records, Symbols
from shufflelab.data.formats.tables import guess_columns, read_table, sheet_for

_TABLE_SUFFIXES = (".csv", ".tsv", ".tab")
_FASTA_SUFFIXES = (".fa", ".faa", ".fas", ".fasta", ".fna")
_PAIR_CLASSES = Classes("0", "1")


@dataclass(frozen=True)
class LabelledStrings:
    """Strings in two classes."""

    strings: list[Symbols]
    positive: list[bool]
    classes: Classes
    files: list[Records]


def read_sample(
    path: Path,
    negatives: Path | None,
    layout: Layout,
    positive: str | None = None,
    classes: Classes | None = None,
) -> LabelledStrings:
    """A labelled file, or a file for each class. A test set gets the training set's `classes`."""
    if negatives is None:
        expected = classes or ([positive] if positive else [])
        records = _read(_text(path, layout), path, layout, expected, with_labels=True)
        classes = classes or find_classes(records, positive, layout)
        return LabelledStrings(
            list(records.strings), positive_flags(records, classes), classes, [records]
        )
    if positive is not None:
        raise InputError(f"The first file holds the positives; remove {layout.option('positive')}.")
    if path.samefile(negatives):
        raise InputError(f"{path} is given for both classes; each needs a file of its own.")
    first, second = files = [read_strings(file, layout) for file in (path, negatives)]
    flags = [True] * len(first.strings) + [False] * len(second.strings)
    return LabelledStrings(
        [*first.strings, *second.strings], flags, classes or _PAIR_CLASSES, files
    )


def read_strings(
    path: Path, layout: Layout, classes: Collection[str] = (), learned_from: Layout | None = None
) -> Records:
    """Strings that need no labels. The columns of `learned_from` serve if the file has them."""
    text = _text(path, layout)
    if learned_from and not (layout.string_column or layout.is_event_log):
        names = [learned_from.string_column, learned_from.case_column, learned_from.event_column]
        if any(names) and _sniff(text, path, layout, names):
            layout = replace(layout, **{key: getattr(learned_from, key) for key in COLUMNS})
    return _read(text, path, layout, classes, with_labels=False)


def _sniff(text: str, path: Path, layout: Layout, names: list[str | None]) -> bool:
    """Whether the file is a table with a column of one of these names."""
    if layout.format in (None, "table") and not plain.is_fasta(text):
        with suppress(InputError):
            return sheet_for(text, path, names).header is not None
    return False


def _text(path: Path, layout: Layout) -> str:
    return read_text(path, layout.encoding, layout.option("encoding"))


def _read(
    text: str, path: Path, layout: Layout, classes: Collection[str], with_labels: bool
) -> Records:
    match layout.format or _format(text, path, layout, classes, with_labels):
        case "table" if layout.is_event_log:
            records = read_events(text, path, layout, with_labels)
        case "table":
            records = read_table(text, path, layout, classes, with_labels)
        case "abbadingo":
            records = plain.read_abbadingo(text, path, layout)
        case _ if with_labels:
            option = layout.option("test_negatives" if len(classes) == 2 else "negatives")
            raise InputError(f"{path} has no labels. Give the other class's file with {option}.")
        case "fasta":
            records = plain.read_fasta(text, path, layout)
        case _:
            records = plain.read_lines(text, path, layout)
    if layout.upper_case:
        records = replace(records, strings=list(map(_upper, records.strings)))
    if with_labels and not any(records.strings):
        raise records.error(0, "the string is empty, and so are all the others.")
    for index, string in enumerate(records.strings):
        if len(string) > MAX_STRING_LENGTH:
            cause = f"{len(string):,} symbols are over the limit of {MAX_STRING_LENGTH:,} a string."
            raise records.error(index, f"{cause} Cut it into pieces.")
    return records


def _format(
    text: str, path: Path, layout: Layout, classes: Collection[str], with_labels: bool
) -> str:
    suffix = path.suffix.lower()
    if any(getattr(layout, key) for key in COLUMNS):
        return "table"
    if plain.is_abbadingo(text):
        return "abbadingo"
    if suffix in _TABLE_SUFFIXES:
        return "table"
    if suffix in _FASTA_SUFFIXES or plain.is_fasta(text):
        return "fasta"
    return "table" if with_labels or _is_table(text, path, layout, classes) else "lines"


def _is_table(text: str, path: Path, layout: Layout, classes: Collection[str]) -> bool:
    """Any text is a valid list of strings, so a table must leave no doubt."""
    try:
        sheet = sheet_for(text, path, ["string", "label"])
    except InputError:
        return next(plain.filled_lines(text))[1].lower().startswith(("string,", "string;"))
    if sheet.header:
        is_first = sheet.header.line == next(plain.filled_lines(text))[0]
        return sheet.find("string") is not None and (is_first or sheet.find("label") is not None)
    if not classes or sheet.separator == layout.separator:
        return False
    guess = guess_columns(sheet, KNOWN_LABELS | set(map(spell, classes)), with_labels=False)
    return guess is not None and guess[1] is not None


def _upper(string: Symbols) -> Symbols:
    return string.upper() if isinstance(string, str) else list(map(str.upper, string))
