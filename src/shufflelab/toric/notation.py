"""The slides' bracket notation: `8 [5 ]5 too` is a piece of weight 8 and label 5."""

import re
import unicodedata
from collections.abc import Iterator, Mapping

from shufflelab.common.errors import InputError
from shufflelab.toric.text import numbered_lines, words_of

Body = tuple[str | int, ...]
"""Words, and slots given by their labels."""
Piece = tuple[int, Body]
Names = Mapping[int, str]
"""The labels that have a name."""

NAME = re.compile(r"[^\W\d][\w'/^<>-]*")

_LABEL = rf"[0-9]{{1,9}}|{NAME.pattern}"
_LINE = re.compile(r"\s*(?:([^\s\[]+)\s*)?\[(\S+)(?:\s+(.*))?", re.DOTALL)
_SLOT = re.compile(rf"\]({_LABEL})")
_NUMBERED = re.compile(r"(?<!\\)[\[\]]([0-9]{1,9})(?![0-9])")
_WEIGHT = re.compile(r"[0-9]{1,18}")
_EXPECTED = (
    "expected a weight, a label and a body, as in `8 [5 ]5 too`, or else only rules, as in "
    "`S -> NP VP`. Start a comment with #."
)


class Labels(dict[str, int]):
    """The number of each label as written. Names get the numbers from `first` on."""

    def __init__(self, first: int) -> None:
        self._first = first
        self.names: dict[int, str] = {}

    def __missing__(self, written: str) -> int:
        if written.isdecimal():
            return int(written)
        number = self[written] = self._first + len(self.names)
        self.names[number] = written
        return number


def format_piece(piece: Piece, names: Names | None = None) -> str:
    label, body = piece
    symbols = (format_symbol(symbol, names) for symbol in body)
    return " ".join([f"[{name_of(label, names) if label else 0}", *symbols])


def name_of(label: int, names: Names | None) -> str:
    return (names or {}).get(label, str(label))


def format_symbol(symbol: str | int, names: Names | None = None) -> str:
    """A word that would be read as something else gets a backslash."""
    if isinstance(symbol, int):
        return f"]{name_of(symbol, names)}"
    is_plain = not symbol.startswith(("[", "]", "\\")) and words_of(symbol) == (symbol,)
    return symbol if is_plain else f"\\{symbol}"


def content_lines(text: str) -> list[tuple[int, str]]:
    """The numbered lines, but for comments, which start with #."""
    return [(n, line) for n, line in numbered_lines(text) if not line.lstrip().startswith("#")]


def is_piece(line: str) -> bool:
    """Whether a line starts as a piece does, whatever follows."""
    return bool(re.match(r"\s*[-+0-9.]*\s*\[", line))


def parse_pieces(text: str, source: str) -> tuple[list[tuple[int, Piece, int]], Names]:
    """Each line's number, piece and weight; and the names of labels."""
    lines, found = content_lines(text), []
    numbers = [int(number) for _, line in lines for number in _NUMBERED.findall(line)]
    labels = Labels(max(numbers, default=0) + 1)
    for number, line in lines:
        try:
            found.append((number, *_parse_line(line, labels)))
        except InputError as error:
            raise InputError(f"{source}, line {number}: {error}") from None
    slots = {slot for _, (_, body), _ in found for slot in slots_of(body)}
    for number, (label, _), _ in found:
        if labels.names.get(label) == "O" and label not in slots:
            raise InputError(
                f"{source}, line {number}: expected a weight, a label and a body, and the label "
                "of a sentence is the digit 0, not the letter O."
            )
    return found, labels.names


def _parse_line(line: str, labels: Labels) -> tuple[Piece, int]:
    match = _LINE.fullmatch(line)
    if not match or not re.fullmatch(_LABEL, name := unicodedata.normalize("NFC", match[2])):
        raise InputError(_EXPECTED)
    weight, label, body = match[1] or "1", labels[name], match[3] or ""
    if not _WEIGHT.fullmatch(weight) or not int(weight):
        raise InputError(f"the weight {weight[:30]!r} is not a whole number from 1 to 10^18.")
    piece = label, tuple(s for token in body.split() for s in _parse_token(token, labels))
    check_piece(piece, labels.names)
    return piece, int(weight)


def _parse_token(token: str, labels: Labels) -> Iterator[str | int]:
    if token.startswith("\\") and len(token) > 1:
        yield token[1:]
        return
    for word in words_of(token):
        if slot := _SLOT.fullmatch(word):
            yield labels[slot[1]]
        elif word.startswith(("[", "]")):
            raise InputError(
                f"{word[:30]!r} is not a slot such as ]5 or ]NP. Put each piece on a line of its "
                "own, and a backslash before a word that starts with a bracket."
            )
        else:
            yield word


def check_piece(piece: Piece, names: Names) -> None:
    label, body = piece
    if not isinstance(body, tuple):
        raise InputError(f"the body {body!r} is not a tuple of words and labels.")
    if not body:
        raise InputError(f"the piece [{name_of(label, names)} has no body.")
    if label < 0 or any(slot < 1 for slot in slots_of(body)):
        raise InputError("label 0 marks a whole sentence; the labels of slots start at 1.")
    if is_unit(piece) and label not in names:
        raise InputError(
            f"`{format_piece(piece, names)}` only renames a label. Use one label for both, add a "
            "word or, if it is meant, give the label a name."
        )


def is_unit(piece: Piece) -> bool:
    """Whether it is a lone slot, as in the rule `NP -> N`, and no frame."""
    label, body = piece
    return bool(label) and len(body) == 1 and isinstance(body[0], int)


def slots_of(body: Body) -> list[int]:
    return [symbol for symbol in body if isinstance(symbol, int)]
