"""Strings drawn from a distribution, under which errors can be computed exactly."""

from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from shufflelab.distributions.error import exact_error
from shufflelab.distributions.sources import Source
from shufflelab.experiments.learners.recovery import exact_error_of
from shufflelab.experiments.learners.settings import Point
from shufflelab.experiments.learners.splits.base import Split, point_generator
from shufflelab.experiments.learners.splits.planted import planted_split

# The automaton of a rule list or scorecard with more patterns is seldom small enough to build.
_MAX_MODEL_SIZE = 12


def split(point: Point, corpus: None) -> Split:
    source, test_source = _source(point, point.n), _source(point, point.test_length)
    points = np.array([ord(symbol) for symbol in source.alphabet], "<u4")

    def first(part: str, count: int) -> list[str]:
        drawn = (test_source if part == "test" else source).sample(
            count, point_generator(point, part)
        )
        text = points[drawn.codes].tobytes().decode("utf-32-le")
        return [text[start:end] for start, end in pairwise(drawn.offsets.tolist())]

    test = first("test", point.sizes[1])
    planted = planted_split(point, lambda count: first("train", count), test)
    target = planted.target
    assert target is not None
    error_of = partial(exact_error, test_source, target=target)
    return replace(
        planted, exact_error=lambda model: exact_error_of(model, error_of, _MAX_MODEL_SIZE)
    )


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
