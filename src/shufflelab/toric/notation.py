"""The slides' bracket notation: `8 [5 ]5 too` is a piece of weight 8 and label 5."""

import re
from collections.abc import Iterator

from shufflelab.common.errors import InputError
from shufflelab.toric.text import numbered_lines, words_of

Body = tuple[str | int, ...]
"""Words, and slots given by their labels."""
Piece = tuple[int, Body]

_LINE = re.compile(r"\s*(?:(\S+?)\s*)??\[([0-9]{1,9})(?:\s+(.*))?", re.DOTALL)
_SLOT = re.compile(r"\]([0-9]{1,9})")
_WEIGHT = re.compile(r"[0-9]{1,18}")


def format_piece(piece: Piece) -> str:
    label, body = piece
    return " ".join([f"[{label}", *map(format_symbol, body)])


def format_symbol(symbol: str | int) -> str:
    """A word that would be read as something else gets a backslash."""
    if isinstance(symbol, int):
        return f"]{symbol}"
    is_plain = not symbol.startswith(("[", "]", "\\")) and words_of(symbol) == (symbol,)
    return symbol if is_plain else f"\\{symbol}"


def parse_pieces(text: str, source: str) -> Iterator[tuple[int, Piece, int]]:
    """Each line's number, piece and weight. Lines that start with # are comments."""
    for number, line in numbered_lines(text):
        if not line.lstrip().startswith("#"):
            try:
                yield number, *_parse_line(line)
            except InputError as error:
                raise InputError(f"{source}, line {number}: {error}") from None


def _parse_line(line: str) -> tuple[Piece, int]:
    match = _LINE.fullmatch(line)
    if not match:
        raise InputError(
            "expected a weight, a label and a body, as in `8 [5 ]5 too`. Start a comment with #."
        )
    weight, label, body = match[1] or "1", int(match[2]), match[3] or ""
    if not _WEIGHT.fullmatch(weight) or not int(weight):
        raise InputError(f"the weight {weight[:30]!r} is not a whole number from 1 to 10^18.")
    piece = label, tuple(symbol for token in body.split() for symbol in _parse_token(token))
    check_piece(piece)
    return piece, int(weight)


def _parse_token(token: str) -> Iterator[str | int]:
    if token.startswith("\\") and len(token) > 1:
        yield token[1:]
        return
    for word in words_of(token):
        if slot := _SLOT.fullmatch(word):
            yield int(slot[1])
        elif word.startswith(("[", "]")):
            raise InputError(
                f"{word[:30]!r} is not a slot such as ]5. Put each piece on a line of its own, "
                "and a backslash before a word that starts with a bracket."
            )
        else:
            yield word


def check_piece(piece: Piece) -> None:
    label, body = piece
    if not isinstance(body, tuple):
        raise InputError(f"the body {body!r} is not a tuple of words and labels.")
    if not body:
        raise InputError(f"the piece [{label} has no body.")
    if label < 0 or any(slot < 1 for slot in slots_of(body)):
        raise InputError("label 0 marks a whole sentence; the labels of slots start at 1.")
    if label and len(body) == 1 and slots_of(body):
        raise InputError(
            f"`{format_piece(piece)}` only renames a label. Use one label for both, or add a word."
        )


def slots_of(body: Body) -> list[int]:
    return [symbol for symbol in body if isinstance(symbol, int)]
