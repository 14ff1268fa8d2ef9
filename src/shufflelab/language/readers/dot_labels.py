"""The symbols in the label of a DOT edge, and the labels that can mean something else.

DOT only says how to draw a label, and each tool puts its own notation there.
"""

import html
import re

from shufflelab.language.readers.dot_syntax import Html

AS_ATT = "Give the automaton as AT&T text, from fstprint or foma's `write att`."

_OPENING, _CLOSING = "([{", ")]}"
_ESCAPE = re.compile(r"\\(.)", re.S)
_ENTITY = re.compile(r"&#?\w+;")
_LINE_BREAK_TAG = re.compile(r"<br\b[^<>]*>", re.I)
_FONT_TAG = re.compile(r"</?(?:b|i|u|font)\b[^<>]*>", re.I)
_SEPARATOR = re.compile(r",[ \n]*|\n+")
_PUSHDOWN = re.compile(r".+ / (?:push|pop)?\(.*\)")
_BRACKETED = re.compile(r"\([^()]*\)")
_LETTER = r"(?:\w|'.'|\\[ux][0-9a-fA-F]+)"
_EMPTY_STRING = r"(?i)λ|\$?\\?(?:lambda|eps|epsilon|varepsilon)\$?"
_ONE_EACH = "If so, write out each symbol."
_LONGEST_NOTATION = 200

# For a symbol that a pattern fits: what else it could be, and what to do about that.
_NOTATIONS = [
    (r".+/ ?(?:[-+]?[\d.]+(?:e[-+]?\d+)?|Infinity)", "fstdraw's symbol and weight", AS_ATT),
    (r".+:.+", "fstdraw's or foma's input and output", AS_ATT),
    (r".+(?:/|->|→).+", "an input and an output", "If so, keep only the input."),
    (_EMPTY_STRING, "the empty string", "If so, determinise the automaton."),
    (r"[Σ∑](?:\W.*)?|\$?\\Sigma.*|¬.+|otherwise|\.\.\.|…", "several symbols", _ONE_EACH),
    (rf"(?:{_LETTER} ?(?:[-–…]|\.\.\.?) ?{_LETTER} ?)+", "a range of symbols", _ONE_EACH),
    (r"\[.+\]|\{.+\}|.+\|.+", "a set of symbols", _ONE_EACH),
]


def plain_text(label: str) -> str:
    """The label with real line breaks. Entities stay, so that `&#44;` is no separator."""
    if isinstance(label, Html):
        return _FONT_TAG.sub("", _LINE_BREAK_TAG.sub("\n", label.replace("\n", "")))
    meanings = {"n": "\n", "l": "\n", "r": "\n", "\\": "\\"}
    return _ESCAPE.sub(lambda escape: meanings.get(escape[1], escape[0]), label)


def whole_symbol(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def listed_symbols(text: str, in_brackets_too: bool = False) -> list[str]:
    """Commas or line breaks part several symbols. A comma or space alone is a symbol."""
    parts = _SEPARATOR.split(text) if in_brackets_too else _parts_outside_brackets(text)
    symbols = [part.strip() for part in parts if part.strip()] or [text]
    return list(map(whole_symbol, symbols))


def _parts_outside_brackets(text: str) -> list[str]:
    parts: list[str] = []
    depth, start, counted_to = 0, 0, 0
    for separator in _SEPARATOR.finditer(text):
        depth += _opened(text[counted_to : separator.start()])
        counted_to = separator.start()
        if depth <= 0:
            parts.append(text[start : separator.start()])
            depth, start = 0, separator.end()
    # A bracket that never closes is a symbol like any other.
    is_closed = _opened(text[start:]) <= 0
    return parts + ([text[start:]] if is_closed else _SEPARATOR.split(text[start:]))


def _opened(text: str) -> int:
    return sum(map(text.count, _OPENING)) - sum(map(text.count, _CLOSING))


def refusal(label: str) -> str | None:
    """Why the label is no list of symbols, however it is read."""
    text = plain_text(label)
    if isinstance(label, Html) and "<" in text:
        return f"the label {label!r:.60} has markup that is no plain symbol. Write it as text."
    if len(text) <= _LONGEST_NOTATION and _PUSHDOWN.fullmatch(text):
        return (
            f"the label {text!r:.60} uses a stack, so this is a pushdown automaton. Only finite "
            "automata can be read."
        )
    return None


def doubt(text: str, alphabet: set[str], may_list: bool) -> str | None:
    """What else the label could mean than its `listed_symbols`, and what to do about it.

    `alphabet` has the symbols of all labels. `may_list` is false if the file's tool draws an edge
    for each symbol.
    """
    symbols = listed_symbols(text)
    as_whole = 'If each label is one symbol, add labels="whole" to the graph.'
    as_lists = 'If commas part symbols that are meant as they stand, add labels="lists".'
    if _is_unclear_list(text, symbols, may_list):
        return f"the label {text!r:.60} could be one symbol or several. {as_whole} {as_lists}"
    for symbol in symbols:
        if other := _other_meaning(symbol, text, alphabet):
            return f"{symbol!r:.60} could be {other} {as_whole} {as_lists}"
    return None


def _is_unclear_list(text: str, symbols: list[str], may_list: bool) -> bool:
    if len(symbols) > 1 and not may_list:
        return True
    parts = [part.strip() for part in _SEPARATOR.split(text.strip("\n"))]
    # Such as "a,," for a and the comma, or "(,)" for the two brackets.
    has_bare_comma = any(parts) and "," in text and not all(parts)
    has_lone_bracket = any(part in (*_OPENING, *_CLOSING) for part in parts)
    return has_bare_comma or (has_lone_bracket and len(symbols) < len(parts))


def _other_meaning(symbol: str, text: str, alphabet: set[str]) -> str | None:
    # What stands in round brackets is the argument of an event, as in get(a/b).
    outer = _BRACKETED.sub("()", symbol)[:_LONGEST_NOTATION]
    for pattern, meaning, remedy in _NOTATIONS:
        if re.fullmatch(pattern, outer):
            return f"{meaning}. {remedy}"
    # foma ends each symbol with a space or a line break.
    is_like_foma, words = text.endswith((" ", "\n")), outer.split()
    if is_like_foma and symbol in ("0", "?", "@"):
        return f"foma's empty string or wildcard. {AS_ATT}"
    are_symbols = all(len(word) == 1 or word in alphabet for word in words)
    if len(words) > 1 and (is_like_foma or are_symbols):
        return f"several symbols, as foma writes them. {AS_ATT}"
    return None
