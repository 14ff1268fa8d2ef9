"""Labelling strings by a planted target."""

from collections.abc import Callable

import numpy as np

from shufflelab.common.errors import InputError
from shufflelab.common.records import Row
from shufflelab.experiments.learners.settings import Point
from shufflelab.experiments.learners.splits.base import Split, point_generator, with_noise
from shufflelab.language.hypotheses import Hypothesis, parse_hypothesis
from shufflelab.language.ideal import ShuffleIdeal
from shufflelab.language.strings import encode

# Targets are judged on the first this many training strings, whatever the training size, so that
# all sizes share their target.
PROBE_SIZE = 1024
_MAX_DRAWS = 20_000
_LARGEST_SET = 3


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
    train = strings[: point.train_size]
    labels = target.accepts(train)
    columns: Row = {
        "target": str(target),
        "target_redraws": redraws,
        "positive_rate": labels.mean(),
    }
    return Split(train, with_noise(labels, point), test, target.accepts(test), columns)


def _draw_target(point: Point, probe: list[str]) -> tuple[Hypothesis, int]:
    symbols, length = sorted(point.alphabet), point.target_length
    rng = point_generator(point, "target", symbols=symbols, length=length)
    least, most = point.positive_rate or (0, 1)
    encoded = encode(probe)
    refused: set[ShuffleIdeal] = set()
    for redraws in range(_MAX_DRAWS):
        target = _random_ideal(rng, symbols, length, point.target_kind == "extended")
        if target not in refused:
            rate = target.accepts(encoded).mean()
            if 0 < rate < 1 and least <= rate <= most:
                return target, redraws
            refused.add(target)
    wanted = f"a positive_rate of {least:g} to {most:g}" if point.positive_rate else "two classes"
    raise NoTargetError(
        f"None of {_MAX_DRAWS:,} targets of length {length} gave {wanted} at n = {point.n}. "
        "Change target_length or n."
    )


def _random_ideal(
    rng: np.random.Generator, symbols: list[str], length: int, with_sets: bool
) -> ShuffleIdeal:
    if not with_sets:
        return ShuffleIdeal(symbols[code] for code in rng.integers(len(symbols), size=length))
    largest = max(1, min(_LARGEST_SET, len(symbols) - 1))
    sizes = rng.integers(1, largest + 1, size=length)
    return ShuffleIdeal([symbols[c] for c in rng.permutation(len(symbols))[:k]] for k in sizes)
