"""The text form of patterns: `(a|b)c`, `"log in" "pay"`, `ab + cd`, `{3: ab; 4: abc}`.

Ties are written with what would otherwise be errors: `a:b`, `a{2}b`, `(start):a`, `a:(end)`.
A `Motif` by itself may close with a count, `a:b (3 times)`, and then with the symbols that it does
not see: `a:b (ignoring c|d)` or `a:b (ignoring all but a|b)`.
"""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from shufflelab.common.errors import InputError

Pattern = tuple[tuple[str, ...], ...]
Gaps = tuple[int | None, ...]
Union = list[tuple[Pattern, Gaps]]
"""The steps of each member, and the gaps before, between and after them."""


class Ignored(NamedTuple):
    """The symbols that a pattern does not see: those listed or, with `all_but`, all others."""

    symbols: tuple[str, ...]
    all_but: bool = False

    def covers(self, symbol: str) -> bool:
        return (symbol in self.symbols) != self.all_but


EMPTY_PATTERN = "λ"
EMPTY_UNION = "∅"
_SYNTAX = f'()|+{{}}:;"{EMPTY_PATTERN}{EMPTY_UNION}'
# Quoted as well, so that no pattern starts like a spreadsheet formula.
_QUOTED = _SYNTAX + "=-@' "
MAX_DIGITS = 18
_START, _END, _ANY = "(start)", "(end)", "(any)"
_IGNORING, _ALL_BUT = "(ignoring ", "(ignoring all but "
_TIMES = re.compile(r"\(([0-9]{1,9}) times\)")
_LEXEME = re.compile(
    r"\((?:start|end|any|[0-9]{1,9} times)\)|\(ignoring (?:all but )?"
    r'|\{[0-9]{1,9}\}|"(?:[^"\\]|\\.)*"|\S',
    re.DOTALL,
)


def format_symbol(symbol: str) -> str:
    if len(symbol) == 1 and symbol.isprintable() and symbol not in _QUOTED:
        return symbol
    return json.dumps(symbol, ensure_ascii=not symbol.isprintable())


def format_label(label: str) -> str:
    """A class's name, quoted if it could be misread in a line of rules."""
    if label and label.isprintable() and label == label.strip() and not set(label) & set(';,"→'):
        return label
    return json.dumps(label, ensure_ascii=not label.isprintable())


def format_motif(
    pattern: Pattern, gaps: Gaps, times: int = 1, ignored: Ignored | None = None
) -> str:
    has_words = any(len(symbol) != 1 for step in pattern for symbol in step)
    free = " " if has_words or any(gap is not None for gap in gaps) else ""
    names = [_START, *map(_format_step, pattern), _END]
    parts = [] if gaps[0] is None else [_START]
    for gap, name in zip(gaps, names[1:], strict=True):
        if gap is not None:
            parts += [f"{{{gap}}}" if gap else ":", name]
        elif name != _END:
            parts += [free if parts else "", name]
    if times > 1:
        parts.append(f" ({times} times)")
    if ignored:
        listed = "|".join(map(format_symbol, ignored.symbols))
        parts.append(f" {_ALL_BUT if ignored.all_but else _IGNORING}{listed})")
    return "".join(parts) or EMPTY_PATTERN


def _format_step(step: tuple[str, ...]) -> str:
    if len(step) == 1:
        return format_symbol(step[0])
    return f"({'|'.join(map(format_symbol, step))})" if step else _ANY


def format_union(members: Union) -> str:
    return " + ".join(format_motif(*member) for member in members) or EMPTY_UNION


def parse_union(text: str) -> Union:
    """The patterns between plus signs. One pattern is a union of one."""
    return _union(_LEXEME.findall(text), text)


def parse_motif(text: str) -> tuple[Pattern, Gaps, int, Ignored | None]:
    """One pattern, with its count and what it ignores."""
    lexemes, times, ignored = _LEXEME.findall(text), 1, None
    if place := next((i for i, part in enumerate(lexemes) if part.startswith(_IGNORING)), 0):
        rest = iter(lexemes[place + 1 :])
        ignored = Ignored(_step("(", rest, text), lexemes[place] == _ALL_BUT)
        lexemes = lexemes[:place]
        if next(rest, None):
            raise _malformed(text, "the ignored symbols must come last")
    if lexemes[1:] and (count := _TIMES.fullmatch(lexemes[-1])):
        lexemes, times = lexemes[:-1], int(count[1])
    members = _union(lexemes, text)
    if len(members) != 1:
        raise InputError(f'{text!r} is a union, not one pattern. Write the symbol + as "+".')
    return *members[0], times, ignored


def _motif(lexemes: list[str], text: str) -> tuple[Pattern, Gaps]:
    if lexemes == [EMPTY_PATTERN]:
        return (), (None,)
    starts, ends = lexemes[:1] == [_START], lexemes[-1:] == [_END]
    steps: list[tuple[str, ...]] = []
    gaps: list[int | None] = [None]
    remaining = iter(lexemes[starts : len(lexemes) - ends])
    for lexeme in remaining:
        if not _is_tie(lexeme):
            steps.append(() if lexeme == _ANY else _step(lexeme, remaining, text))
            gaps.append(None)
        elif gaps[-1] is None:
            gaps[-1] = 0 if lexeme == ":" else int(lexeme[1:-1])
        else:
            raise _malformed(text, "two ties need a step between them")
    if (gaps[0] is not None, gaps[-1] is not None) != (starts, ends):
        raise _malformed(text, "a tie joins two steps, or reads (start):a or a:(end)")
    return tuple(steps), tuple(gaps)


def _is_tie(lexeme: str) -> bool:
    return lexeme == ":" or (lexeme[0] == "{" and len(lexeme) > 1)


def parse_by_length(text: str) -> dict[int, Union]:
    lexemes = _LEXEME.findall(text)
    if lexemes[:1] != ["{"] or lexemes[-1] != "}":
        raise _malformed(text, "the braces do not match")
    unions = {}
    for entry in filter(None, _split(lexemes[1:-1], ";")):
        length = _split(entry, ":")[0]
        if length == entry or not "".join(length).isdecimal() or len(length) > MAX_DIGITS:
            raise _malformed(text, "each entry must read LENGTH: PATTERN")
        if (size := int("".join(length))) in unions:
            raise _malformed(text, f"the length {size} has two entries; join them with +")
        unions[size] = _union(entry[len(length) + 1 :], text)
    return unions


def _union(lexemes: list[str], text: str) -> Union:
    if lexemes == [EMPTY_UNION]:
        return []
    parts = _split(lexemes, "+")
    if len(parts) > 1 and not all(parts):
        raise _malformed(text, "a plus sign needs a pattern on each side")
    return [_motif(part, text) for part in parts]


def _step(lexeme: str, remaining: Iterator[str], text: str) -> tuple[str, ...]:
    if lexeme != "(":
        return (_symbol(lexeme, text),)
    members, separator = set(), "|"
    while separator == "|":
        members.add(_symbol(next(remaining, "("), text))
        separator = next(remaining, "")
    if separator != ")":
        raise _malformed(text, "a set must read (a|b), with one symbol between the bars")
    return tuple(sorted(members))


def _symbol(lexeme: str, text: str) -> str:
    if lexeme.startswith(_IGNORING) or _TIMES.fullmatch(lexeme):
        raise _malformed(text, "a count or ignored symbols may only close a pattern of a model")
    if len(lexeme) > 1:
        if not lexeme.startswith('"'):
            raise _malformed(text, f"{lexeme} is out of place")
        try:
            return json.loads(lexeme, strict=False)
        except json.JSONDecodeError:
            raise _malformed(text, f"{lexeme} has an unknown escape") from None
    if lexeme in _SYNTAX:
        raise _malformed(text, f"unexpected {lexeme}; as a symbol it is {format_symbol(lexeme)}")
    return lexeme


def _split(lexemes: list[str], separator: str) -> list[list[str]]:
    parts: list[list[str]] = [[]]
    for lexeme in lexemes:
        if lexeme == separator:
            parts.append([])
        else:
            parts[-1].append(lexeme)
    return parts


def _malformed(text: str, cause: str) -> InputError:
    shown = text if len(text) <= 80 else f"{text[:79]}…"
    return InputError(f"Cannot read the pattern {shown!r}: {cause}.")
