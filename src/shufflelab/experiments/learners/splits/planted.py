"""Labelling strings by a planted target."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.errors import InputError
from shufflelab.common.records import Row
from shufflelab.experiments.learners.settings import Point
from shufflelab.experiments.learners.splits.base import Split, point_generator, with_noise
from shufflelab.language.automaton import automaton_from_json
from shufflelab.language.hypotheses import Hypothesis, parse_hypothesis
from shufflelab.language.motif import ShuffleIdeal
from shufflelab.language.strings import EncodedStrings, encode

# Targets are judged on the first this many training strings, whatever the training size, so that
# all sizes share their target.
PROBE_SIZE = 1024
_MAX_DRAWS = 20_000
_LARGEST_SET = 3
_MAX_TABLE_ENTRIES = 2_000_000

_FirstStrings = Callable[[int], list[str]]
"""Gives so many strings from the start of one fixed sequence, so that training sets are nested."""


class NoTargetError(InputError):
    """No random target divides the strings as was asked."""


class Planted(NamedTuple):
    """A run's target."""

    target: Hypothesis
    name: str
    redraws: int = 0


def plant(
    point: Point,
    corpus: Mapping[str, Any] | None,
    first_training: _FirstStrings,
    has_both_classes: Callable[[Hypothesis], bool] | None = None,
) -> Planted:
    """The target that the study gives, or a random one that divides the first training strings.

    A random one that does not divide them is kept if `has_both_classes` says so.
    """
    if point.target is None:
        target, redraws = _draw_target(point, first_training(PROBE_SIZE), has_both_classes)
        return Planted(target, str(target), redraws)
    if point.target_in_corpus:
        assert corpus is not None
        return Planted(automaton_from_json(corpus["target"]), point.target)
    if point.target_regex:
        from shufflelab.language.regex_automaton import automaton_of_regex  # Few runs need it.

        return Planted(automaton_of_regex(point.target_regex, point.alphabet), point.target)
    pattern = parse_hypothesis(point.target)
    return Planted(pattern, str(pattern))


def planted_split(
    point: Point, first_training: _FirstStrings, test: list[str], planted: Planted | None = None
) -> Split:
    """The strings with the target's labels. By default it is planted on these training strings."""
    target, name, redraws = planted or plant(point, None, first_training)
    train = first_training(point.sizes[0])
    labels = target.accepts(train)
    columns: Row = {"target": name, "target_redraws": redraws, "positive_rate": labels.mean()}
    noisy = with_noise(labels, point)
    return Split(train, noisy, test, target.accepts(test), columns, target, point.alphabet)


def balanced_labels(point: Point, part: str, count: int) -> NDArray[np.bool_]:
    """Each pair has both labels, in an order that tells a learner nothing. Fewer are the first."""
    firsts = point_generator(point, f"{part} labels").random((count + 1) // 2) < 0.5
    return np.column_stack([firsts, ~firsts]).ravel()[:count]


def _draw_target(
    point: Point, probe: list[str], has_both_classes: Callable[[Hypothesis], bool] | None
) -> tuple[Hypothesis, int]:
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
        if least <= rate <= most and (0 < rate < 1 or has_both_classes):
            target = ShuffleIdeal(steps)
            if 0 < rate < 1 or (has_both_classes and has_both_classes(target)):
                return target, redraws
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
