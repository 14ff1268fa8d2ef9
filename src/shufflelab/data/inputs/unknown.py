"""New strings beside the symbols of training: other spellings of them, and unknown ones."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence, Set
from itertools import groupby
from typing import Literal

from shufflelab.common.sheets import shorten
from shufflelab.common.words import counted
from shufflelab.data.inputs.layout import Layout
from shufflelab.data.inputs.records import Records, Symbols
from shufflelab.data.inputs.symbols import LIKELY_SEPARATORS, normalised

_SEPARATORS = LIKELY_SEPARATORS | {"->": "->", ">": ">"}
_LISTED = 5


def respelt(strings: Sequence[Symbols], known: Set[str], is_normalised: bool) -> list[Symbols]:
    """The strings in the Unicode form of the `known` symbols.

    Unless training `is_normalised` to NFC, it saw its text as typed, and these symbols tell how.
    """
    if any(map(_is_variant, set("".join(known)))):
        return list(strings)
    if is_normalised and all(normalised(symbol) == symbol for symbol in known):
        return list(map(normalised, strings))
    if not isinstance(strings[0], str):
        spelling = {_in_form(symbol, "NFC"): symbol for symbol in known}
        others = {s: spelling.get(_in_form(s, "NFC"), s) for s in set().union(*strings) - known}
        return [[others.get(symbol, symbol) for symbol in string] for string in strings]
    text = "".join(known)
    has_accents = any(map(unicodedata.combining, text))
    if has_accents != any(normalised(letter, "NFD") != letter for letter in text):
        return [_in_form(str(string), "NFD" if has_accents else "NFC") for string in strings]
    return list(strings)


def _is_variant(letter: str) -> bool:
    """Whether NFC would replace this character, as it does the ångström sign by the letter Å."""
    return not unicodedata.is_normalized("NFC", letter)


def _in_form(text: str, form: Literal["NFC", "NFD"]) -> str:
    """With accents joined or parted. Variants stay, since training may have told them apart."""
    if unicodedata.is_normalized(form, text):
        return text
    runs = ((stays, "".join(run)) for stays, run in groupby(text, _is_variant))
    return "".join(run if stays else unicodedata.normalize(form, run) for stays, run in runs)


def refuse_misspelt(records: Records, alphabet: Set[str], layout: Layout) -> None:
    """Refuse unknown symbols that are known ones in another case or spacing, or badly split."""
    unknown = set().union(*records.strings) - alphabet
    if not unknown:
        return
    rows = [row for row, string in enumerate(records.strings) if not unknown.isdisjoint(string)]
    anyway = f"To label the strings as they are, set {layout.switch('allow_unknown', True)}."
    alike = _lookalikes(unknown, alphabet)
    misspelt = [row for row in rows if not alike.keys().isdisjoint(records.strings[row])]
    if len(alike) == len(unknown) or 2 * len(misspelt) > len(records.strings):
        symbol = next(symbol for symbol in records.strings[misspelt[0]] if symbol in alike)
        remedy = "kind of space. Correct the spaces."
        if _spaced(symbol) != _spaced(alike[symbol]):
            switch = layout.switch("upper_case", True)
            remedy = f"letter case. Correct the case, or learn again with {switch}."
        cause = f"the model never saw {shorten(symbol)}, but it knows {shorten(alike[symbol])}"
        raise records.error(misspelt[0], f"{cause}, which differs only in {remedy} {anyway}")
    sound = sum(len(string) > 1 and unknown.isdisjoint(string) for string in records.strings)
    for separator, name in _SEPARATORS.items():
        parted = [row for row in rows if _is_parted(records.strings[row], separator, alphabet)]
        if len(parted) > sound:
            cause = f"the model's symbols are parted by {separator!r} here, unlike in training."
            remedy = f"Set {layout.setting('token_separator', name)}."
            raise records.error(parted[0], f"{cause} {remedy} {anyway}")
    letters = (records.strings[row] for row in rows)
    if not sound and all(
        len(string) == 1 < len(string[0]) and set(string[0]) <= alphabet for string in letters
    ):
        cause = "the model's symbols stand here with nothing between them, unlike in training."
        raise records.error(rows[0], f"{cause} Put the separator between them. {anyway}")


def unknown_warning(records: Records, alphabet: Set[str]) -> list[str]:
    """How many strings hold symbols that training did not, and the commonest with a line each."""
    unknown = set().union(*records.strings) - alphabet
    holders, first_lines, count = Counter[str](), dict[str, int](), 0
    for string, line in zip(records.strings, records.lines, strict=True) if unknown else ():
        count += bool(own := unknown.intersection(string))
        for symbol in sorted(own):
            holders[symbol] += 1
            first_lines.setdefault(symbol, line)
    if not count:
        return []
    listed = [
        f"{shorten(symbol)} ({counted(strings, 'string')}, line {first_lines[symbol]})"
        for symbol, strings in holders.most_common(_LISTED)
    ]
    more = f", and {len(unknown) - _LISTED:,} more" if len(unknown) > _LISTED else ""
    return [
        f"{records.path}: there are symbols that the model never saw in {count:,} of "
        f"{counted(len(records.strings), 'string')}: {', '.join(listed)}{more}."
    ]


def absence_warning(records: Records, needed: Set[str]) -> list[str]:
    """For a model that knows only the symbols of its patterns, and not all those of training."""
    present, advice = set[str]().union(*records.strings), "Check its letter case and separators."
    if needed and needed.isdisjoint(present):
        return [f"No symbol of the pattern occurs in {records.path}. {advice}"]
    return [
        f"{records.path} has {shorten(symbol)}, but never the model's {shorten(known)}. {advice}"
        for symbol, known in sorted(_lookalikes(present - needed, needed - present).items())[:1]
    ]


def confusable(symbols: Set[str], known: Set[str]) -> set[str]:
    """The symbols that look like known ones in another spelling, or like several badly split."""

    def plainest(symbol: str) -> str:
        return _spaced(unicodedata.normalize("NFC", symbol)).casefold()

    spellings = set(map(plainest, known))
    return {
        symbol
        for symbol in symbols
        if plainest(symbol) in spellings
        or any(_is_parted(symbol, separator, known) for separator in _SEPARATORS)
    }


def _spaced(symbol: str) -> str:
    return re.sub(r"\s+", " ", symbol)


def _lookalikes(unknown: Set[str], known: Set[str]) -> dict[str, str]:
    """The known symbol for each that differs from it only in letter case or kind of space."""
    folded = {_spaced(symbol).casefold(): symbol for symbol in sorted(known)}
    spaced = {_spaced(symbol): symbol for symbol in sorted(known)}
    # Where training has both a and A, case has a meaning, and a rare capital is simply new.
    if len(folded) < len(spaced):
        return {s: spaced[key] for s in unknown if (key := _spaced(s)) in spaced}
    return {s: folded[key] for s in unknown if (key := _spaced(s).casefold()) in folded}


def _is_parted(string: Symbols, separator: str, alphabet: Set[str]) -> bool:
    """Whether the separator is in the string, and cutting there leaves only known symbols."""
    texts = [string] if isinstance(string, str) else [s for s in string if s not in alphabet]
    return all(
        separator in text and {part.strip() for part in text.split(separator)} - {""} <= alphabet
        for text in texts
    )
