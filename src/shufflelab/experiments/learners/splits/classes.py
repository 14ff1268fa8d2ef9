"""The two classes of a planted target: whether both have strings, and drawing from each."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.errors import InputError
from shufflelab.distributions.conditional import StateChances
from shufflelab.distributions.sources import Source
from shufflelab.experiments.learners.settings import Point
from shufflelab.experiments.learners.splits.planted import Planted
from shufflelab.language.automaton import Automaton
from shufflelab.language.base import Hypothesis
from shufflelab.language.recognisers import TooLargeError


class Classes:
    """The strings of a source that a target accepts, and those that it rejects."""

    def __init__(self, target: Hypothesis, source: Source) -> None:
        if not isinstance(target, Automaton):
            target = Automaton.of(target, source.alphabet)
        table, self._accepting = target.table(source.alphabet)
        self._chances = StateChances(source, table)

    def exists(self, label: bool) -> bool:
        return len(self._chances.lengths_into(self._accepting == label)) > 0

    def draw(self, labels: NDArray[np.bool_], rng: np.random.Generator) -> list[Any]:
        return self._chances.draw(self._accepting, labels, rng)


def check_classes(point: Point, planted: Planted, source: Source) -> None:
    """Refuse a target that gives every string of the source the same label."""
    key = "n" if source.n == point.n else "test_n"
    try:
        classes = Classes(planted.target, source)
    except TooLargeError as error:
        raise InputError(
            f"The target {planted.name:.60} is too large at {key} = {source.n}. {error}"
        ) from None
    for label, verb in ((True, "accepts"), (False, "rejects")):
        if not classes.exists(label):
            is_regex_unmet = label and point.target_regex
            hint = " An expression must match the whole string, as .*ab.* does."
            raise InputError(
                f"The target {planted.name:.60} {verb} no string that the corpus can give at "
                f"{key} = {source.n}. Change {key} or the target.{hint if is_regex_unmet else ''}"
            )
