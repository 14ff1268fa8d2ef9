"""Strings drawn from a distribution, under which errors can be computed exactly."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from typing import Any, cast

import numpy as np

from shufflelab.common.records import Record, Row
from shufflelab.distributions.error import TooLargeError, exact_error
from shufflelab.distributions.sources import Source
from shufflelab.experiments.learners.settings import Point
from shufflelab.experiments.learners.splits.base import Split, point_generator
from shufflelab.experiments.learners.splits.planted import planted_split
from shufflelab.language.hypotheses import Hypothesis, parse_hypothesis
from shufflelab.language.models import PatternModel
from shufflelab.language.strings import String

# The automaton of a rule list or scorecard with more patterns is seldom small enough to build.
_MAX_MODEL_SIZE = 12


class _SourceKeys(Record):
    """The keys of a drawn corpus, as `corpora.drawn` resolved them. Each kind has only some."""

    kind: str
    lengths: str | list[float]
    min_probability: float = 0
    probabilities: list[float] | list[list[float]] | None = None
    initial: list[float] | None = None
    transitions: list[list[float]] | None = None


def check(point: Point, corpus: None) -> None:
    """A source serves any size, and planning has checked its probabilities."""


def split(point: Point, corpus: None) -> Split:
    source, test_source = source_of(point), source_of(point, point.test_length)
    points = np.array([ord(symbol) for symbol in source.alphabet], "<u4")

    def first(part: str, count: int) -> list[str]:
        drawn = (test_source if part == "test" else source).sample(
            count, point_generator(point, part)
        )
        text = points[drawn.codes].tobytes().decode("utf-32-le")
        return [text[start:end] for start, end in pairwise(drawn.offsets.tolist())]

    test = first("test", point.sizes[1])
    planted = planted_split(point, lambda count: first("train", count), test)
    target = parse_hypothesis(str(planted.columns["target"]))

    def measure(model: Any) -> Row:
        hypothesis = getattr(model, "hypothesis_", None)
        is_too_large = isinstance(hypothesis, PatternModel) and hypothesis.size > _MAX_MODEL_SIZE
        if isinstance(hypothesis, Hypothesis) and not is_too_large:
            with suppress(TooLargeError):
                return {"exact_error": float(f"{exact_error(test_source, hypothesis, target):.6g}")}
        return {"exact_error": None}

    return replace(planted, measure=measure)


def all_strings(point: Point, corpus: None) -> list[Sequence[String]]:
    """Each repeat draws new strings, so these are one repeat's."""
    drawn = split(point, corpus)
    return [drawn.train, drawn.test]


def source_of(point: Point, n: int | None = None) -> Source:
    """The run's distribution, or the same for strings of another length n.

    Probabilities that the study omits are drawn for the repeat.
    """
    given = _SourceKeys.model_validate(point.source)
    alphabet, n = point.alphabet, n or point.n
    size = len(alphabet)
    named: dict[str, int | list[float]] = {"fixed": n, "uniform": [1 / n] * n}
    lengths = named[given.lengths] if isinstance(given.lengths, str) else given.lengths

    def random_rows(count: int) -> list[list[float]]:
        least = given.min_probability
        shares = point_generator(point, "source").dirichlet(np.ones(size), count)
        return (least + (1 - least * size) * shares).tolist()

    match given.kind:
        case "uniform":
            return Source.uniform(alphabet, lengths)
        case "iid":
            chances = cast(list[float], given.probabilities)
            return Source.iid(alphabet, chances or random_rows(1)[0], lengths)
        case "product":
            rows = cast(list[list[float]], given.probabilities)
            return Source.product(alphabet, rows or random_rows(n), lengths)
    if given.transitions:
        initial, transitions = given.initial or [1 / size] * size, given.transitions
    else:
        initial, *transitions = random_rows(size + 1)
    return Source.markov(alphabet, initial, transitions, lengths)
