"""The text form of patterns: `(a|b)c`, `"log in" "pay"`, `ab + cd`, `{3: ab; 4: abc}`."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence

from shufflelab.common.errors import InputError

Pattern = tuple[tuple[str, ...], ...]

EMPTY_PATTERN = "λ"
EMPTY_UNION = "∅"
_SYNTAX = f'()|+{{}}:;"{EMPTY_PATTERN}{EMPTY_UNION}'
# Quoted as well, so that no pattern starts like a spreadsheet formula.
_QUOTED = _SYNTAX + "=-@' "
_LEXEME = re.compile(r'"(?:[^"\\]|\\.)*"|\S', re.DOTALL)


def format_symbol(symbol: str) -> str:
    if len(symbol) == 1 and symbol.isprintable() and symbol not in _QUOTED:
        return symbol
    return json.dumps(symbol, ensure_ascii=not symbol.isprintable())


def format_pattern(pattern: Pattern) -> str:
    steps = [
        format_symbol(step[0]) if len(step) == 1 else f"({'|'.join(map(format_symbol, step))})"
        for step in pattern
    ]
    has_words = any(len(symbol) != 1 for step in pattern for symbol in step)
    return (" " if has_words else "").join(steps) or EMPTY_PATTERN


def format_union(patterns: Sequence[Pattern]) -> str:
    return " + ".join(map(format_pattern, patterns)) or EMPTY_UNION


def format_by_length(texts: Mapping[int, str]) -> str:
    return "{" + "; ".join(f"{length}: {text}" for length, text in texts.items()) + "}"


def parse_union(text: str) -> list[Pattern]:
    """The patterns between plus signs. One pattern is a union of one."""
    return _union(_LEXEME.findall(text), text)


def parse_by_length(text: str) -> dict[int, list[Pattern]]:
    lexemes = _LEXEME.findall(text)
    if lexemes[:1] != ["{"] or lexemes[-1] != "}":
        raise _malformed(text, "the braces do not match")
    unions = {}
    for entry in filter(None, _split(lexemes[1:-1], ";")):
        length, *rest = _split(entry, ":")
        if len(rest) != 1 or not "".join(length).isdecimal():
            raise _malformed(text, "each entry must read LENGTH: PATTERN")
        unions[int("".join(length))] = _union(rest[0], text)
    return unions


def _union(lexemes: list[str], text: str) -> list[Pattern]:
    if lexemes == [EMPTY_UNION]:
        return []
    parts = _split(lexemes, "+")
    if len(parts) > 1 and not all(parts):
        raise _malformed(text, "a plus sign needs a pattern on each side")
    return [() if part == [EMPTY_PATTERN] else tuple(_steps(part, text)) for part in parts]


def _steps(lexemes: list[str], text: str) -> Iterator[tuple[str, ...]]:
    remaining = iter(lexemes)
    for lexeme in remaining:
        if lexeme != "(":
            yield (_symbol(lexeme, text),)
            continue
        members, separator = set(), "|"
        while separator == "|":
            members.add(_symbol(next(remaining, "("), text))
            separator = next(remaining, "")
        if separator != ")":
            raise _malformed(text, "a set must read (a|b), with one symbol between the bars")
        yield tuple(sorted(members))


def _symbol(lexeme: str, text: str) -> str:
    if len(lexeme) > 1:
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
    return InputError(f"Cannot read the pattern {text!r}: {cause}.")
