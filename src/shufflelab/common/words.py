"""Numbers, counts and lists as tables and messages show them."""

from collections.abc import Iterable


def number(value: float) -> str:
    """Three significant digits, and all the digits of a whole number."""
    return f"{value:.0f}" if 100 <= abs(value) < 1e9 else f"{value:.3g}"


def counted(count: int, noun: str) -> str:
    """A count with its noun, which takes an s unless the count is 1.

    >>> counted(1, "run"), counted(1200, "data file")
    ('1 run', '1,200 data files')
    """
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def in_a_row(words: Iterable[str], conjunction: str = "and") -> str:
    """Words as a sentence lists them.

    >>> in_a_row(["a", "b", "c"]), in_a_row(["a", "b"], "or"), in_a_row([])
    ('a, b and c', 'a or b', '')
    """
    listed = list(words)
    return f" {conjunction} ".join(filter(None, [", ".join(listed[:-1]), *listed[-1:]]))


def sentences(*parts: str) -> str:
    """The parts that are not empty, with spaces between them."""
    return " ".join(filter(None, parts))


def sentence_case(text: str) -> str:
    return text[:1].upper() + text[1:]


def printable(text: str) -> str:
    """Control characters as escapes, so that they show, and cannot steer a terminal."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
