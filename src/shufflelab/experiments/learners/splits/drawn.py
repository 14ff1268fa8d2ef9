"""Strings drawn from a distribution, under which errors can be computed exactly."""

from dataclasses import replace
from functools import cache, partial
from itertools import pairwise
from typing import Any

import numpy as np

from shufflelab.distributions.error import balanced_error, exact_error
from shufflelab.distributions.sources import Source
from shufflelab.experiments.learners.recovery import exact_error_of
from shufflelab.experiments.learners.settings import Point
from shufflelab.experiments.learners.splits.base import Split, point_generator
from shufflelab.experiments.learners.splits.classes import Classes, check_classes
from shufflelab.experiments.learners.splits.planted import (
    Planted,
    balanced_labels,
    plant,
    planted_split,
)

# The automaton of a rule list or scorecard with more patterns is seldom small enough to build.
_MAX_MODEL_SIZE = 12


def check(point: Point, corpus: dict[str, Any] | None) -> None:
    if point.balanced or point.has_regular_target:
        planted = _planted(point, corpus)
        for n in dict.fromkeys((point.n, point.test_length)):
            check_classes(point, planted, _source(point, n))


def split(point: Point, corpus: dict[str, Any] | None) -> Split:
    planted = _planted(point, corpus)
    sources = {"train": _source(point, point.n), "test": _source(point, point.test_length)}

    def first(part: str, count: int) -> list[str]:
        if not point.balanced:
            return _sample(sources[part], count, point_generator(point, part))
        labels = balanced_labels(point, part, count)
        return Classes(planted.target, sources[part]).draw(labels, point_generator(point, part))

    drawn = planted_split(point, partial(first, "train"), first("test", point.sizes[1]), planted)
    error = balanced_error if point.balanced else exact_error
    error_of = partial(error, sources["test"], target=planted.target)
    return replace(
        drawn, exact_error=lambda model: exact_error_of(model, error_of, _MAX_MODEL_SIZE)
    )


def _planted(point: Point, corpus: dict[str, Any] | None) -> Planted:
    source = _source(point, point.n)

    def first_training(count: int) -> list[str]:
        return _sample(source, count, point_generator(point, "train"))

    # Balanced strings can be drawn however rare a class is, so long as it is possible.
    has_both = cache(lambda target: all(map(Classes(target, source).exists, (False, True))))
    return plant(point, corpus, first_training, has_both if point.balanced else None)


def _sample(source: Source, count: int, rng: np.random.Generator) -> list[str]:
    points = np.array([ord(symbol) for symbol in source.alphabet], "<u4")
    drawn = source.sample(count, rng)
    text = points[drawn.codes].tobytes().decode("utf-32-le")
    return [text[start:end] for start, end in pairwise(drawn.offsets.tolist())]


def lengths_of(point: Point, n: int) -> int | list[float]:
    """The corpus's `lengths`, as a `Source` takes them."""
    given: Any = point.source["lengths"]
    return n if given == "fixed" else [1 / n] * n if given == "uniform" else given


def _source(point: Point, n: int) -> Source:
    """The run's distribution. Probabilities that the study omits are drawn for the repeat."""
    given: dict[str, Any] = point.source
    alphabet, size, lengths = point.alphabet, len(point.alphabet), lengths_of(point, n)

    def random_rows(count: int) -> list[list[float]]:
        least = given["min_probability"]
        shares = point_generator(point, "source").dirichlet(np.ones(size), count)
        return (least + (1 - least * size) * shares).tolist()

    match given["kind"]:
        case "uniform":
            return Source.uniform(alphabet, lengths)
        case "iid":
            return Source.iid(alphabet, given["probabilities"] or random_rows(1)[0], lengths)
        case "product":
            return Source.product(alphabet, given["probabilities"] or random_rows(n), lengths)
    if given["transitions"]:
        initial, transitions = given["initial"] or [1 / size] * size, given["transitions"]
    else:
        initial, *transitions = random_rows(size + 1)
    return Source.markov(alphabet, initial, transitions, lengths)
