"""Strings cut from a training and a test text, or from the start of each of their documents."""

from collections.abc import Mapping, Sequence

from shufflelab.common.errors import InputError
from shufflelab.experiments.learners.settings import Point
from shufflelab.experiments.learners.splits.base import Split, point_generator
from shufflelab.experiments.learners.splits.planted import planted_split

Text = str | Sequence[str]
"""Running text, or documents."""


def capacity(text: Text, n: int) -> int:
    """How many strings of length n the text gives."""
    return len(text) // n if isinstance(text, str) else sum(len(each) >= n for each in text)


def check(point: Point, corpus: Mapping[str, Text]) -> None:
    for part, wanted in zip(("train", "test"), point.sizes, strict=True):
        available = capacity(corpus[part], point.n)
        if wanted > available:
            raise InputError(
                f"{part}_size: {wanted:,} strings of length {point.n} were asked for, but the "
                f"{part} text holds only {available:,} over the alphabet {point.alphabet!r}. "
                f"Lower {part}_size or n, or add text."
            )


def split(point: Point, corpus: Mapping[str, Text]) -> Split:
    def first(part: str, count: int) -> list[str]:
        text, n = corpus[part], point.n
        pieces = point_generator(point, part).permutation(capacity(text, n))[:count]
        if isinstance(text, str):
            return [text[start : start + n] for start in (pieces * n).tolist()]
        long_enough = [document for document in text if len(document) >= n]
        return [long_enough[index][:n] for index in pieces.tolist()]

    test = first("test", point.sizes[1])
    return planted_split(point, lambda count: first("train", count), test)
