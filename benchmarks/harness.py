"""Timers, sample data and the row that a benchmark reports."""

import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from time import perf_counter

import numpy as np

from shufflelab.data.builtin import builtin_text
from shufflelab.data.corpus import CorpusSources
from shufflelab.experiments.learners.corpora.text import BuiltinCorpus
from shufflelab.experiments.learners.settings import Point
from shufflelab.experiments.learners.splits.planted import planted_split

ALPHABET = "abcdefgh"


@dataclass(frozen=True)
class Ratio:
    what: str
    numerator: float
    denominator: float
    at_least: float | None = None
    at_most: float | None = None
    unit: str = "s"

    @property
    def value(self) -> float:
        return self.numerator / self.denominator

    @property
    def is_met(self) -> bool:
        return (self.at_least or 0) <= self.value <= (self.at_most or np.inf)


def seconds(action: Callable[[], object], rounds: int = 5) -> float:
    """The best of `rounds` times, after one call that pays for compilation."""
    action()
    return min(seconds_once(action) for _ in range(rounds))


def seconds_once(action: Callable[[], object]) -> float:
    start = perf_counter()
    action()
    return perf_counter() - start


def growth_seconds(
    large: Callable[[], object], small: Callable[[], object], factor: int = 10, rounds: int = 9
) -> tuple[float, float]:
    """The times of a job and of one about `factor` times shorter, from the median round.

    A round has `factor` small jobs, so that a busy spell is as likely to hit each side.
    """
    small()
    pairs = [
        (seconds_once(large), sum(seconds_once(small) for _ in range(factor)) / factor)
        for _ in range(rounds)
    ]
    return sorted(pairs, key=lambda pair: pair[0] / pair[1])[rounds // 2]


def peak_megabytes(action: Callable[[], object]) -> float:
    """The most that the action holds at once, compiled loops' arrays included."""
    action()
    tracemalloc.start()
    action()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


@cache
def _text() -> str:
    recipe = BuiltinCorpus(kind="builtin").recipe(ALPHABET, None)
    return builtin_text(CorpusSources({}, list(recipe.files)), ALPHABET).content["train"]


def sample(size: int, n: int = 56, repeat: int = 0) -> tuple[list[str], np.ndarray]:
    """Windows of the built-in corpus, labelled by a random target with 10-90% positives.

    The target depends on n and `repeat` alone, and smaller samples are prefixes of larger ones.
    """

    def first(count: int) -> list[str]:
        text = _text()
        starts = np.random.default_rng(repeat).integers(len(text) - n, size=count)
        return [text[start : start + n] for start in starts.tolist()]

    point = {
        **{"seed": 2014, "repeat": repeat, "n": n, "train_size": size, "noise": 0},
        **{"alphabet": ALPHABET, "target": None, "target_kind": "principal"},
        **{"target_length": -(-n // len(ALPHABET)), "positive_rate": [0.1, 0.9]},
    }
    split = planted_split(Point(**point, test_size=0), first, [])
    return list(split.train), split.train_labels.astype(int)
