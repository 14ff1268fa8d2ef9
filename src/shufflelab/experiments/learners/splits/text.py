"""Strings cut from a training and a test text, or from the start of each of their documents."""

from collections.abc import Iterable, Mapping, Sequence

from shufflelab.common.errors import InputError
from shufflelab.experiments.learners.settings import Point
from shufflelab.experiments.learners.splits.base import Split, point_generator, training_count
from shufflelab.experiments.learners.splits.planted import planted_split

Prose = str | Sequence[str]
"""Running text, or documents."""


def capacity(text: Prose, n: int) -> int:
    """How many strings of length n the text gives."""
    return len(text) // n if isinstance(text, str) else sum(len(each) >= n for each in text)


def check(point: Point, corpus: Mapping[str, Prose]) -> None:
    point = _with_count(point, corpus)
    lengths = point.n, point.test_length
    for part, wanted, n in zip(("train", "test"), point.sizes, lengths, strict=True):
        available = capacity(corpus[part], n)
        if wanted > available:
            raise InputError(
                f"{part}_size: {wanted:,} strings of length {n} were asked for, but the "
                f"{part} text holds only {available:,} over the alphabet {point.alphabet!r}. "
                f"Lower {part}_size or {'n' if n == point.n else 'test_n'}, or add text."
            )


def split(point: Point, corpus: Mapping[str, Prose]) -> Split:
    def first(part: str, n: int, count: int) -> list[str]:
        order = point_generator(point, part).permutation(capacity(corpus[part], n))
        return _cut(corpus[part], n, order[:count].tolist())

    test = first("test", point.test_length, point.sizes[1])
    counted = _with_count(point, corpus)
    planted = planted_split(counted, lambda count: first("train", point.n, count), test)
    if isinstance(point.train_size, float):
        planted.columns["train_strings"] = len(planted.train)
    planted.columns["test_size"] = len(test)
    planted.columns["test_available"] = capacity(corpus["test"], point.test_length)
    return planted


def _with_count(point: Point, corpus: Mapping[str, Prose]) -> Point:
    """The point with a number of strings in place of a share of those that the text gives."""
    count = training_count(point, capacity(corpus["train"], point.n))
    return point.model_copy(update={"train_size": count})


def all_strings(point: Point, corpus: Mapping[str, Prose]) -> list[list[str]]:
    """The training and the test strings of which each repeat takes a sample."""
    texts = corpus["train"], corpus["test"]
    return [_cut(text, point.n, range(capacity(text, point.n))) for text in texts]


def _cut(text: Prose, n: int, places: Iterable[int]) -> list[str]:
    """The strings of length n at these places among all that the text gives."""
    if isinstance(text, str):
        return [text[place * n : place * n + n] for place in places]
    long_enough = [document for document in text if len(document) >= n]
    return [long_enough[place][:n] for place in places]
