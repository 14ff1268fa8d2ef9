"""Strings cut from a training and a test text, or from the start of each of their documents."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.errors import InputError
from shufflelab.experiments.learners.settings import Point
from shufflelab.experiments.learners.splits.base import Split, point_generator, training_count
from shufflelab.experiments.learners.splits.planted import (
    Planted,
    balanced_labels,
    plant,
    planted_split,
)
from shufflelab.language.base import Hypothesis
from shufflelab.language.strings import EncodedStrings, encode

Prose = str | Sequence[str]
"""Running text, or documents."""


def capacity(text: Prose, n: int) -> int:
    """How many strings of length n the text gives."""
    return len(text) // n if isinstance(text, str) else sum(len(each) >= n for each in text)


class _Part:
    """The strings that the training or the test text gives at a point."""

    def __init__(self, name: str, point: Point, corpus: Mapping[str, Any]) -> None:
        self.name, self._point, self._text = name, point, corpus[name]
        self.n = point.n if name == "train" else point.test_length
        self.capacity = capacity(self._text, self.n)

    def labels(self, target: Hypothesis) -> NDArray[np.bool_]:
        text = self._text if isinstance(self._text, str) else tuple(self._text)
        return _labels(text, self.n, target)

    def available(self, target: Hypothesis) -> int:
        """The size of the largest sample. The rarer class limits a balanced one."""
        if not self._point.balanced:
            return self.capacity
        return 2 * int(np.bincount(self.labels(target), minlength=2).min())

    def first(self, count: int) -> list[str]:
        """The start of the repeat's shuffle."""
        return _cut(self._text, self.n, self._order()[:count].tolist())

    def sample(self, count: int, target: Hypothesis) -> list[str]:
        """A balanced sample takes the first strings of each class from the same shuffle."""
        if not self._point.balanced:
            return self.first(count)
        order, wanted = self._order(), balanced_labels(self._point, self.name, count)
        labels, places = self.labels(target)[order], np.empty(count, np.int64)
        for label in (False, True):
            rows = np.flatnonzero(wanted == label)
            places[rows] = order[labels == label][: len(rows)]
        return _cut(self._text, self.n, places.tolist())

    def _order(self) -> NDArray[np.int64]:
        return point_generator(self._point, self.name).permutation(self.capacity)


def check(point: Point, corpus: Mapping[str, Any]) -> None:
    train, test = _Part("train", point, corpus), _Part("test", point, corpus)
    for part, wanted in ((train, training_count(point, train.capacity)), (test, point.sizes[1])):
        if wanted > part.capacity:
            raise InputError(
                f"{part.name}_size: {wanted:,} strings of length {part.n} were asked for, but the "
                f"{part.name} text holds only {part.capacity:,} over the alphabet "
                f"{point.alphabet!r}. Lower {part.name}_size or "
                f"{'n' if part.n == point.n else 'test_n'}, or add text."
            )
    if not (point.balanced or point.has_regular_target):
        return
    planted = plant(point, corpus, train.first)
    if point.has_regular_target:
        # They are loaded late, so that an edit to them discards no runs on a text.
        from shufflelab.distributions.sources import Source
        from shufflelab.experiments.learners.splits.classes import check_classes

        for n in (train.n, test.n):
            check_classes(point, planted, Source.uniform(point.alphabet, n))
    if point.balanced:
        # A share is taken of the balanced strings, which need one of each class at least.
        is_share = isinstance(point.train_size, float)
        _check_balance(point, planted, train, 2 if is_share else point.sizes[0])
        _check_balance(point, planted, test, point.sizes[1])
        training_count(point, train.available(planted.target))


def _check_balance(point: Point, planted: Planted, part: _Part, wanted: int) -> None:
    if wanted <= part.available(planted.target):
        return
    positives = int(part.labels(planted.target).sum())
    target = f"the target {planted.name:.60}"
    advice = (
        f"Lower {part.name}_size, change {'n' if part.n == point.n else 'test_n'}, or add text."
    )
    if not point.target:
        target += f" of repeat {point.repeat}"
        if part.n == point.n:
            advice += " With positive_rate, such as [0.1, 0.9], more even targets are drawn."
        else:
            advice += " Or choose a target_length that suits both n and test_n."
    raise InputError(
        f"balanced: {(wanted + 1) // 2:,} strings of each class are needed, but for {target} the "
        f"{part.name} text has {positives:,} positive and {part.capacity - positives:,} negative "
        f"strings of length {part.n}. {advice}"
    )


def split(point: Point, corpus: Mapping[str, Any]) -> Split:
    train, test = _Part("train", point, corpus), _Part("test", point, corpus)
    planted = plant(point, corpus, train.first)
    target = planted.target
    size = training_count(point, train.available(target))
    drawn = planted_split(
        point.model_copy(update={"train_size": size}),
        lambda count: train.sample(count, target),
        test.sample(point.sizes[1], target),
        planted,
    )
    if isinstance(point.train_size, float):
        drawn.columns["train_strings"] = len(drawn.train)
    drawn.columns["test_size"] = len(drawn.test)
    drawn.columns["test_available"] = test.available(target)
    return drawn


def all_strings(point: Point, corpus: Mapping[str, Prose]) -> list[list[str]]:
    """The training and the test strings of which each repeat takes a sample."""
    texts = corpus["train"], corpus["test"]
    return [_cut(text, point.n, range(capacity(text, point.n))) for text in texts]


@lru_cache(maxsize=32)
def _labels(text: Prose, n: int, target: Hypothesis) -> NDArray[np.bool_]:
    """Of every string of length n that the text gives."""
    count = capacity(text, n)
    # One long string is encoded much faster than its many pieces.
    joined = text[: count * n] if isinstance(text, str) else "".join(_cut(text, n, range(count)))
    whole = encode([joined])
    return target.accepts(EncodedStrings(whole.codes, n * np.arange(count + 1), whole.alphabet))


def _cut(text: Prose, n: int, places: Iterable[int]) -> list[str]:
    """The strings of length n at these places among all that the text gives."""
    if isinstance(text, str):
        return [text[place * n : place * n + n] for place in places]
    long_enough = [document for document in text if len(document) >= n]
    return [long_enough[place][:n] for place in places]
