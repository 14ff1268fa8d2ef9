"""Strings drawn from a distribution, under which errors can be computed exactly."""

from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from shufflelab.common.records import Row
from shufflelab.distributions.error import TooLargeError, exact_error
from shufflelab.distributions.sources import Source
from shufflelab.experiments.learners.settings import Point
from shufflelab.experiments.learners.splits.base import Split, point_generator
from shufflelab.experiments.learners.splits.planted import planted_split
from shufflelab.language.hypotheses import Hypothesis, parse_hypothesis


def check(point: Point, corpus: None) -> None:
    """A source serves any size, and planning has checked its probabilities."""


def split(point: Point, corpus: None) -> Split:
    source = source_of(point)
    points = np.array([ord(symbol) for symbol in source.alphabet], "<u4")

    def first(part: str, count: int) -> list[str]:
        drawn = source.sample(count, point_generator(point, part))
        text = points[drawn.codes].tobytes().decode("utf-32-le")
        return [text[start:end] for start, end in pairwise(drawn.offsets.tolist())]

    test = first("test", point.sizes[1])
    planted = planted_split(point, lambda count: first("train", count), test)
    target = parse_hypothesis(str(planted.columns["target"]))

    def measure(model: Any) -> Row:
        hypothesis = getattr(model, "hypothesis_", None)
        if isinstance(hypothesis, Hypothesis):
            with suppress(TooLargeError):
                return {"exact_error": float(f"{exact_error(source, hypothesis, target):.6g}")}
        return {"exact_error": None}

    return replace(planted, measure=measure)


def source_of(point: Point) -> Source:
    """The run's distribution. Probabilities that the study omits are drawn for the repeat."""
    given: dict[str, Any] = point.source
    alphabet, n = point.alphabet, point.n
    size, lengths = len(alphabet), given["lengths"]
    if isinstance(lengths, str):
        lengths = n if lengths == "fixed" else [1 / n] * n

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
