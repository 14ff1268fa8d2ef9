"""Grammars written as ordinary rules: `S -> NP VP [3] | often NP VP`."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from math import lcm
from typing import NamedTuple

from shufflelab.common.errors import InputError
from shufflelab.toric.notation import NAME, Names, Piece, content_lines, is_piece, slots_of
from shufflelab.toric.text import words_of

_ARROW = re.compile(r"-{1,2}>|→")
# A quoted word, an escaped one, a bar, a weight, a comment, or anything else up to a space or bar.
_TOKEN = re.compile(
    r"""(?P<quoted>"(?:[^"\\]|\\.)+"|'(?:[^'\\]|\\.)+'|"[^"]+"|'[^']+'|“[^”]+”|‘[^’]+’)"""
    r"(?![^\s|\[])|\\(?P<escaped>\S+)|(?P<bar>\|)"
    r"|(?P<weight>\[\s*[-+]?[0-9.][^\]\s]*\s*\]|\([0-9.]*[0-9]\))"
    r"|(?P<comment>#.*)|(?P<bare>\[|[^\s|\[]+)"
)
_ESCAPE = re.compile(r"""\\(['"\\])""")
_START = re.compile(rf"\s*%\s*start\s+({NAME.pattern})\s*(?:#.*)?")
_WEIGHT = re.compile(r"[0-9]{0,18}\.?[0-9]{0,17}(?:[eE]-?[01]?[0-9])?")
_SPECIAL = re.compile(r"^[\"'“‘#\\]|[|\[]|^[(){}*+].|.[(){}*+]$")
_EMPTY = ("ε", "''", '""')


class _Symbol(NamedTuple):
    text: str
    is_literal: bool


class _Rule(NamedTuple):
    line: int
    name: str
    body: list[_Symbol]
    weight: Fraction | None


def are_rules(text: str) -> bool:
    """The first line decides."""
    first = next((line for _, line in content_lines(text)), "")
    return first.lstrip().startswith("%") or bool(_ARROW.search(first) and not is_piece(first))


def parse_rules(text: str, source: str) -> tuple[list[tuple[int, Piece, int]], Names]:
    """Each alternative's line, piece and whole weight; and the names of labels.

    A symbol is a label if it stands left of an arrow. That of sentences is the first, unless a line
    such as `% start S` names it, as in NLTK's grammars.
    """
    rules: list[_Rule] = []
    declared: tuple[int, str] | None = None
    for number, line in content_lines(unicodedata.normalize("NFC", text)):
        try:
            if not line.lstrip().startswith("%"):
                rules += _parse_line(number, line, rules[-1].name if rules else "")
            elif (directive := _START.fullmatch(line)) and not declared:
                declared = number, directive[1]
            else:
                raise InputError("only one line may start with %, and it reads `% start S`.")
        except InputError as error:
            raise InputError(f"{source}, line {number}: {error}") from None
    line_of_start, start = declared or (rules[0].line, rules[0].name)
    if all(rule.name != start for rule in rules):
        raise InputError(f"{source}, line {line_of_start}: no rule has {start} left of its arrow.")
    rules.sort(key=lambda rule: rule.name != start)
    # A frame fills no slot, so sentences that recur inside others get a label besides.
    recurs = any(_Symbol(start, False) in rule.body for rule in rules)
    labels = {name: n for n, name in enumerate(dict.fromkeys(r.name for r in rules), int(recurs))}
    found: list[tuple[int, Piece, int]] = [(rules[0].line, (0, (1,)), 1)] if recurs else []
    for rule, weight in zip(rules, _whole_weights(rules, source), strict=True):
        for symbol in rule.body:
            if (
                not symbol.is_literal
                and symbol.text not in labels
                and symbol.text.strip("(){}*+") in labels
            ):
                raise InputError(
                    f"{source}, line {rule.line}: {symbol.text} is a shorthand that is not read. "
                    "Write out the alternatives, parted by |, or put a space beside a bracket."
                )
        body = tuple(s.text if s.is_literal else labels.get(s.text, s.text) for s in rule.body)
        found.append((rule.line, (labels[rule.name], body), weight))
    reached = _reached(piece for _, piece, _ in found)
    # In a file that shufflelab saved, the first rule is known to be that of sentences.
    for rule in () if declared or text.startswith("# Saved by shufflelab") else rules:
        if labels[rule.name] not in reached:
            raise InputError(
                f"{source}, line {rule.line}: no sentence can reach {rule.name}, since sentences "
                f"start from {start}, the first name. Use or remove the rule, or name the start "
                f"on a line of its own, as in `% start {rule.name}`."
            )
    return found, {number: name for name, number in labels.items()}


def _reached(pieces: Iterable[Piece]) -> set[int]:
    """The labels that a sentence can use."""
    slots: dict[int, set[int]] = {}
    for label, body in pieces:
        slots.setdefault(label, set()).update(slots_of(body))
    reached = [0]
    for label in reached:
        reached += slots.pop(label, ())
    return set(reached)


def _parse_line(number: int, line: str, previous: str) -> Iterator[_Rule]:
    if line.lstrip().startswith("|"):
        name, rest = previous, line.lstrip()[1:]
    else:
        sides = _ARROW.split(line, maxsplit=1)
        name, rest = sides[0].strip(), sides[-1]
        if len(sides) < 2 or not NAME.fullmatch(name):
            raise InputError(
                "expected a rule: one name that starts with a letter, an arrow and a body, as in "
                "`S -> NP VP [2]`. A file has rules or pieces in brackets, not both."
            )
    body: list[_Symbol] = []
    weight = None
    for token in (*_TOKEN.finditer(rest), None):
        kind, text = (token.lastgroup, token[token.lastgroup or 0]) if token else ("bar", "")
        if kind == "bar":
            if not body or (len(body) == 1 and body[0].text in _EMPTY and not body[0].is_literal):
                raise InputError(
                    f"{name} has an empty alternative, and a piece cannot be empty. Write the "
                    f"rules that use {name} both with it and without."
                )
            yield _Rule(number, name, body, weight)
            body, weight = [], None
        elif kind == "comment":
            continue
        elif weight is not None:
            raise InputError(f"{text[:30]!r} follows a weight. Put | between alternatives.")
        elif kind == "weight":
            weight = _parse_weight(text[1:-1].strip())
        elif kind == "bare" and _ARROW.fullmatch(text):
            raise InputError("there are two arrows. Put each rule on a line of its own.")
        elif kind == "escaped":
            body.append(_Symbol(text, True))
        else:
            words = _ESCAPE.sub(r"\1", text[1:-1]).split() if kind == "quoted" else words_of(text)
            body += [_Symbol(word, kind == "quoted") for word in words]


def _parse_weight(text: str) -> Fraction:
    if not (_WEIGHT.fullmatch(text) and re.match(r"[0.]*[1-9]", text)):
        raise InputError(f"the weight {text[:30]!r} is not a number above 0, such as 3 or 0.25.")
    return Fraction(text)


def _whole_weights(rules: list[_Rule], source: str) -> list[int]:
    """A label's weights, scaled together. A missing one is 1, which is no probability."""
    scales: dict[str, int] = {}
    for rule in rules:
        scales[rule.name] = lcm(scales.get(rule.name, 1), (rule.weight or 1).denominator)
    for rule in rules:
        if rule.weight is None and scales[rule.name] > 1:
            raise InputError(
                f"{source}, line {rule.line}: some alternatives of {rule.name} have a fraction as "
                "their weight, and this one has none. Give it one too."
            )
    return [int((rule.weight or 1) * scales[rule.name]) for rule in rules]


def label_names(pieces: Mapping[Piece, int], names: Names) -> dict[int, str]:
    """A name for every label: its own, or else S for the frames and X5 for label 5."""
    full, taken = dict(names), set(names.values())
    for label, _ in pieces:
        if label not in full:
            name = f"X{label}" if label else "S"
            while name in taken:
                name += "'"
            full[label] = name
    return full


def sentence_label(pieces: Mapping[Piece, int], names: Names) -> int:
    """0, or the named label that is all that the one frame holds."""
    frames = [body for label, body in pieces if not label]
    only = frames[0][0] if len(frames) == len(frames[0]) == 1 else 0
    return only if isinstance(only, int) and only in names and 0 not in names else 0


def format_rules(pieces: Mapping[Piece, int], names: Names) -> str:
    full, top = label_names(pieces, names), sentence_label(pieces, names)
    taken = {*full.values(), *_EMPTY}

    def written(symbol: str | int) -> str:
        if isinstance(symbol, int):
            return full[symbol]
        is_special = symbol in taken or _ARROW.search(symbol) or _SPECIAL.search(symbol)
        return f"\\{symbol}" if is_special or words_of(symbol) != (symbol,) else symbol

    alternatives: dict[int, list[str]] = {top: []}
    for (label, body), weight in pieces.items():
        if label or not top:
            alternatives.setdefault(label, []).append(f"{' '.join(map(written, body))} [{weight}]")
    # Rules that no sentence can reach are read back only if the start is named.
    lines = [] if alternatives.keys() <= _reached(pieces) else [f"% start {full[top]}"]
    for label, each in alternatives.items():
        is_short = sum(map(len, each)) + 3 * len(each) < 80
        bar = " | " if is_short else f"\n{' ' * len(full[label])}  | "
        lines.append(f"{full[label]} -> {bar.join(each)}")
    return "\n".join(lines)
