"""Strings cut from a training and a test text."""

from shufflelab.common.errors import InputError
from shufflelab.experiments.learners.settings import Point
from shufflelab.experiments.learners.splits.base import Split, point_generator
from shufflelab.experiments.learners.splits.planted import planted_split


def check(point: Point, corpus: dict[str, str]) -> None:
    for part, wanted in zip(("train", "test"), point.sizes, strict=True):
        available = len(corpus[part]) // point.n
        if wanted > available:
            raise InputError(
                f"{part}_size: {wanted:,} strings of length {point.n} were asked for, but the "
                f"{part} text holds only {available:,} over the alphabet {point.alphabet!r}. "
                f"Lower {part}_size or n, or add text."
            )


def split(point: Point, corpus: dict[str, str]) -> Split:
    def first(part: str, count: int) -> list[str]:
        text, n = corpus[part], point.n
        pieces = point_generator(point, part).permutation(len(text) // n)[:count]
        return [text[start : start + n] for start in (pieces * n).tolist()]

    test = first("test", point.sizes[1])
    return planted_split(point, lambda count: first("train", count), test)
