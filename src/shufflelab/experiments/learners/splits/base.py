"""A run's data.

A splitter is a module with `split(point, corpus)`, and with `check(point, corpus)`, which refuses
a point that the corpus cannot serve.
Its test strings have the length `point.test_length`, on which nothing else may depend.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import floor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.errors import InputError
from shufflelab.common.records import Row
from shufflelab.common.seeds import generator
from shufflelab.experiments.learners.settings import Point
from shufflelab.language.base import Hypothesis
from shufflelab.language.strings import String
from shufflelab.learners.folds import NO_GROUPING, Grouping


@dataclass(frozen=True)
class Split:
    """Labels are Booleans for two classes, and the numbers 0, 1, 2 and so on for more."""

    train: Sequence[String]
    train_labels: NDArray[Any]
    """As the learner sees them, with any noise."""
    test: Sequence[String]
    test_labels: NDArray[Any]
    columns: Row = field(default_factory=dict)
    """Facts for the result table, such as `target` and `positive_rate`."""
    target: Hypothesis | None = None
    """What labelled the strings, unless they came with their labels."""
    alphabet: Sequence[str] = ()
    """The symbols of the strings that the target labelled."""
    exact_error: Callable[[Any], float | None] | None = None
    """That of a fitted model, where the test strings come from a known distribution."""
    classes: int = 2
    grouping: Grouping = NO_GROUPING
    """Of the training strings, for tuning."""
    about_test: dict[str, Any] = field(default_factory=dict)
    """Where the test strings are the user's: the `rows`, `groups` and `seen` of `Predictions`."""
    class_names: Sequence[str] = ()
    """The user's name for each class, in the order of their numbers. Empty if they gave none."""

    @property
    def names(self) -> list[str]:
        """What each class is called, if only by its number."""
        return [*self.class_names] or list(map(str, range(self.classes)))


def point_generator(point: Point, purpose: str, **axes: Any) -> np.random.Generator:
    """Draws that depend on the repeat, n and `axes`, and never on training size or noise."""
    return generator(point.seed, purpose, repeat=point.repeat, n=point.n or None, **axes)


def training_count(point: Point, available: int) -> int:
    """The strings to train on. A fraction is a share of those available, rounded down."""
    if not isinstance(point.train_size, float):
        return point.train_size or available
    if not (count := floor(round(point.train_size * available, 6))):
        raise InputError(
            f"train_size: a share of {point.train_size:g} of the {available:,} training "
            "strings is less than one string. Raise it."
        )
    return count


def with_noise(labels: NDArray[Any], point: Point, classes: int = 2) -> NDArray[Any]:
    """Change each label with probability `noise`, to another of the classes at random.

    More noise or more strings only add changes.
    """
    changed = point_generator(point, "noise").random(len(labels)) < point.noise
    if classes == 2:
        return labels ^ changed
    shifts = point_generator(point, "noisy class").integers(1, classes, len(labels))
    return (labels + changed * shifts) % classes
