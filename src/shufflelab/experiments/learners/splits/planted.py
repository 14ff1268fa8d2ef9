"""Labelling strings by a planted target."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.errors import InputError
from shufflelab.common.records import Row
from shufflelab.experiments.learners.settings import Point
from shufflelab.experiments.learners.splits.base import Split, point_generator, with_noise
from shufflelab.language.hypotheses import Hypothesis, parse_hypothesis
from shufflelab.language.motif import ShuffleIdeal
from shufflelab.language.strings import EncodedStrings, encode

# Targets are judged on the first this many training strings, whatever the training size, so that
# all sizes share their target.
PROBE_SIZE = 1024
_MAX_DRAWS = 20_000
_LARGEST_SET = 3
_MAX_TABLE_ENTRIES = 2_000_000


class NoTargetError(InputError):
    """No random target divides the strings as was asked."""


def planted_split(
    point: Point, first_training: Callable[[int], list[str]], test: list[str]
) -> Split:
    """`first_training(count)` gives a prefix of one fixed sequence, so training sets are nested."""
    strings = first_training(max(point.sizes[0], PROBE_SIZE))
    if point.target:
        target, redraws = parse_hypothesis(point.target), 0
    else:
        target, redraws = _draw_target(point, strings[:PROBE_SIZE])
    train = strings[: point.sizes[0]]
    labels = target.accepts(train)
    columns: Row = {
        "target": str(target),
        "target_redraws": redraws,
        "positive_rate": labels.mean(),
    }
    noisy = with_noise(labels, point)
    return Split(train, noisy, test, target.accepts(test), columns, target, point.alphabet)


def _draw_target(point: Point, probe: list[str]) -> tuple[Hypothesis, int]:
    symbols, length = sorted(point.alphabet), point.target_length
    rng = point_generator(point, "target", symbols=symbols, length=length)
    least, most = point.positive_rate or (0, 1)
    encoded = encode(probe, tuple(symbols))
    positive_rate = _rate_finder(encoded)
    for redraws in range(_MAX_DRAWS):
        if point.target_kind == "extended":
            steps: Iterable[Any] = _random_sets(rng, symbols, length)
            rate = ShuffleIdeal(steps).accepts(encoded).mean()
        else:
            codes = tuple(rng.integers(len(symbols), size=length).tolist())
            steps, rate = (symbols[code] for code in codes), positive_rate(codes)
        if 0 < rate < 1 and least <= rate <= most:
            return ShuffleIdeal(steps), redraws
    wanted = f"a positive_rate of {least:g} to {most:g}" if point.positive_rate else "two classes"
    raise NoTargetError(
        f"None of {_MAX_DRAWS:,} targets of length {length} gave {wanted} at n = {point.n}. "
        "Change target_length or n."
    )


def _random_sets(rng: np.random.Generator, symbols: list[str], length: int) -> list[list[str]]:
    largest = max(1, min(_LARGEST_SET, len(symbols) - 1))
    sizes = rng.integers(1, largest + 1, size=length)
    return [[symbols[code] for code in rng.permutation(len(symbols))[:size]] for size in sizes]


def _rate_finder(strings: EncodedStrings) -> Callable[[tuple[int, ...]], float]:
    """A function from a pattern's codes to the share of the strings that hold it.

    A hopeless search tries thousands of patterns, so short strings get tables to jump by.
    """
    total = len(strings.codes)

    @cache
    def past_next(code: int) -> NDArray[np.intp]:
        """From each place in the joined strings, the place just past the symbol's next copy."""
        places = np.full(total + 2, total + 1)
        copies = np.flatnonzero(strings.codes == code)
        places[copies] = copies + 1
        return np.minimum.accumulate(places[::-1])[::-1].copy()

    @cache
    def rate(codes: tuple[int, ...]) -> float:
        if total * len(strings.alphabet) > _MAX_TABLE_ENTRIES:
            return ShuffleIdeal(strings.alphabet[code] for code in codes).accepts(strings).mean()
        places = strings.offsets[:-1]
        for code in codes:
            places = past_next(code).take(places)
        return np.count_nonzero(places <= strings.offsets[1:]) / len(strings)

    return rate
