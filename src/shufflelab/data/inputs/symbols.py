"""From the text of each string to its symbols: characters, tokens or the items of a list."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import Literal

from shufflelab.common.limits import MAX_STRING_LENGTH
from shufflelab.common.sheets import shorten
from shufflelab.data.inputs.labels import is_spreadsheet_error
from shufflelab.data.inputs.layout import Layout
from shufflelab.data.inputs.lists import list_items, resembles_list
from shufflelab.data.inputs.records import Records, Symbols

LIKELY_SEPARATORS = {" ": "space", ",": ",", ";": ";", "|": "|", "\t": "tab"}
_HINTED_FROM = 1000
_FEWEST_MEASUREMENTS = 8
_NUMBER = re.compile(r"[-+−]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d+)?")
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?[Ee]\+[1-9]\d+")


def settle(files: Sequence[Records], layout: Layout) -> tuple[Layout, list[str]]:
    """The layout with `lists` and `strip` as the files' strings suggest, and warnings about that.

    The files of one sample are judged together, so that a difference in reading cannot stand in
    for the label. What the strings give no sign of stays None.
    """
    texts = [text for file in files for text in file.strings if isinstance(text, str) and text]
    filled = [text for text in texts if not text.isspace()]
    if layout.lists is None and any(text.lstrip().startswith(("[", "(")) for text in filled):
        layout = replace(layout, lists=_are_lists(filled))
    if layout.strip is not None or layout.separator or layout.lists:
        return layout, []
    padded = [text for text in texts if text != text.strip()]
    if not padded:
        return layout, []
    strip = _is_padding(padded, filled)
    file = next(file for file in files if padded[0] in file.strings)
    done, other = ("dropped as padding", "keep") if strip else ("kept as symbols", "drop")
    cause = (
        f"white space round the string is {done}, here and wherever it occurs "
        f"({len(padded):,} of {len(texts):,} strings). Set {layout.switch('strip', strip)} to "
        f"confirm that, or {layout.switch('strip', not strip)} to {other} it."
    )
    warning = str(file.error(file.strings.index(padded[0]), cause))
    return replace(layout, strip=strip), [warning]


def with_symbols(records: Records, layout: Layout) -> Records:
    """The records with each string split as the settled layout says."""
    strings = list(records.strings)
    if isinstance(strings[0], str):
        texts = list(map(str, strings))
        _refuse_rounded(records, texts)
        if layout.lists and any(text.lstrip().startswith(("[", "(")) for text in texts):
            strings = [_items(records, index, text, layout) for index, text in enumerate(texts)]
        elif separator := layout.separator:
            parts = (text.split(None if separator == " " else separator) for text in texts)
            strings = [list(filter(None, map(str.strip, tokens))) for tokens in parts]
        elif layout.strip:
            strings = [text.strip() for text in texts]
    if layout.upper_case:
        strings = list(map(_upper, strings))
    for index, string in enumerate(strings):
        if len(string) > MAX_STRING_LENGTH:
            cause = f"{len(string):,} symbols are over the limit of {MAX_STRING_LENGTH:,} a string."
            raise records.error(index, f"{cause} Cut it into pieces.")
    return replace(records, strings=strings, warnings=records.warnings + _damaged_cells(records))


def normalised(string: Symbols, form: Literal["NFC", "NFD"] = "NFC") -> Symbols:
    """One spelling for text that Unicode holds to be the same, such as é and e with an accent."""
    if isinstance(string, str):
        return unicodedata.normalize(form, string)
    return string if "".join(string).isascii() else [unicodedata.normalize(form, s) for s in string]


def separator_hint(records: Records, layout: Layout) -> list[str]:
    """A warning if the strings are read as characters, but look like tokens."""
    texts = [text.strip() for text in records.strings[:_HINTED_FROM] if isinstance(text, str)]
    texts = list(filter(None, texts))
    for separator, name in LIKELY_SEPARATORS.items():
        divided = [text for text in texts if separator in text]
        if 2 * len(divided) < len(texts) or not divided:
            continue
        tokens = [token.strip() for text in texts for token in text.split(separator)]
        are_numbers = all(re.fullmatch(r"(-?\d+(\.\d+)?)?", token) for token in set(tokens))
        are_names = all(re.fullmatch(r"[\w.:/ -]+", token) for token in set(tokens))
        if any(tokens) and (are_numbers or (are_names and 2 * len(set(tokens)) <= len(tokens))):
            setting = layout.setting("token_separator", name)
            return [
                f"{records.path}: each character of {shorten(divided[0])} is read as a symbol. "
                f"If these are tokens, set {setting}."
            ]
    return []


def case_hint(files: Sequence[Records], layout: Layout) -> list[str]:
    """A warning if two tokens, or two letters of a biological sequence, differ only in case."""
    is_biological = any(file.format in ("fasta", "fastq") for file in files)
    if not is_biological and all(isinstance(file.strings[0], str) for file in files):
        return []
    first_spelling: dict[str, str] = {}
    for symbol in sorted(set().union(*(string for file in files for string in file.strings))):
        other = first_spelling.setdefault(symbol.upper(), symbol)
        if other != symbol and (is_biological or len(symbol) > 1):
            switch = layout.switch("upper_case", True)
            return [
                f"{shorten(other)} and {shorten(symbol)} are two symbols; {switch} merges them."
            ]
    return []


def binning_hint(files: Sequence[Records]) -> list[str]:
    """A warning if the tokens are measurements, of which nearly each is a symbol of its own."""
    strings = [string for file in files for string in file.strings if not isinstance(string, str)]
    counts = Counter(chain.from_iterable(strings))
    single = [symbol for symbol, count in counts.items() if count == 1]
    numbers = list(filter(_NUMBER.fullmatch, single))
    if len(numbers) < _FEWEST_MEASUREMENTS or 2 * len(numbers) <= counts.total():
        return []
    return [
        f"{files[0].path}: hardly any symbol recurs. Each number, such as {shorten(numbers[0])}, "
        f"is a symbol of its own, and {len(numbers):,} of {counts.total():,} occur only once. "
        "Numbers need binning first, as into low, middle and high."
    ]


def _are_lists(texts: list[str]) -> bool | None:
    resembling = sum(map(resembles_list, texts))
    if 2 * resembling >= len(texts):
        return True
    if all(list_items(text) is not None for text in texts):
        # Lists of one item, such as [a], could be either. Of numbers they are lists.
        return bool(resembling) or any(re.fullmatch(r"\[\d+\]", text) for text in texts)
    return False


def _items(records: Records, index: int, text: str, layout: Layout) -> list[str]:
    items = list_items(text) if text.strip() else []
    if items is not None:
        return items
    cause = "is not a whole list, though other cells are lists"
    if re.search(r"[\[(,]\s*[\[({]", text):
        cause = "has a list inside a list, but several items at one step are not supported"
    elif "..." in text:
        cause = "lost items when it was printed with an ellipsis"
    remedy = f"To read brackets as symbols, set {layout.switch('lists', False)}."
    raise records.error(index, f"{shorten(text)} {cause}. {remedy}")


def _is_padding(padded: list[str], filled: list[str]) -> bool:
    """White space is padding if all strings have it at one end, or none has its like inside."""
    if all(text[0].isspace() for text in filled) or all(text[-1].isspace() for text in filled):
        return True
    runs = {run for text in padded for run in _edges(text) if run}
    inside = "\0".join(text.strip() for text in filled)
    if set("".join(runs)).isdisjoint(inside):
        return True
    # A column of fixed width pads one side with long runs, which words do not have between them.
    starts, ends = zip(*map(_edges, padded), strict=True)
    is_aligned = len(set(map(len, filled))) == 1 and not (any(starts) and any(ends))
    return is_aligned and max(map(len, runs)) > 2 and not re.search(r"\s\s", inside)


def _edges(text: str) -> tuple[str, str]:
    return text[: len(text) - len(text.lstrip())], text[len(text.rstrip()) :]


def _refuse_rounded(records: Records, texts: list[str]) -> None:
    """A spreadsheet that takes strings of digits for numbers saves the long ones as 1.01E+19."""
    if all(not text or text.isdecimal() or _ROUNDED.fullmatch(text) for text in texts):
        for index, text in enumerate(texts):
            if "+" in text:
                cause = f"{shorten(text)} is a number whose digits a spreadsheet has rounded."
                raise records.error(
                    index, f"{cause} Store the column as text, and enter them again."
                )


def _damaged_cells(records: Records) -> list[str]:
    for index, text in enumerate(records.strings):
        if isinstance(text, str) and text.startswith("#") and is_spreadsheet_error(text):
            cause = f"{shorten(text)} is read as a string, but looks like a spreadsheet's error."
            return [str(records.error(index, cause))]
    return []


def _upper(string: Symbols) -> Symbols:
    return string.upper() if isinstance(string, str) else list(map(str.upper, string))
