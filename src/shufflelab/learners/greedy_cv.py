"""The greedy learner with its ratio chosen by cross-validation."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shufflelab.language.hypotheses import Hypothesis
from shufflelab.language.strings import EncodedStrings
from shufflelab.learners.base import PatternLearner, is_count, is_positive, require
from shufflelab.learners.bitsets import pack
from shufflelab.learners.folds import held_out_masks
from shufflelab.learners.greedy import greedy_pattern

# The recounted ratio, then 1/64 to 64 in steps of √2, from 1 outwards.
_RATIOS = (None, *(2 ** (step / 2) for step in sorted(range(-12, 13), key=abs)))


class GreedyLearnerCV(PatternLearner):
    """`GreedyLearner` with the ratio that makes the fewest held-out errors, kept in `ratio_`.

    Parameters
    ----------
    ratios
        The candidates; a tie goes to the earlier one. By default the recounted #(-)/#(+), written
        None, and 25 fixed ratios from 1/64 to 64.
    cv
        The number of stratified folds.
    positive_label
        The label of the strings that contain the pattern, unless the labels are a known pair.

    Examples
    --------
    >>> model = GreedyLearnerCV().fit(["abc", "acb", "cba", "bca"], [1, 1, 0, 0])
    >>> model.predict(["cab", "ba"])
    array([1, 0])
    """

    def __init__(
        self,
        *,
        ratios: Sequence[float | None] | None = None,
        cv: int = 5,
        positive_label: Any = None,
    ) -> None:
        self.ratios = ratios
        self.cv = cv
        self.positive_label = positive_label

    def _check_parameters(self) -> None:
        require(is_count(self.cv, 2), "cv", self.cv, "a whole number of at least 2")
        valid = self.ratios is None or (
            np.ndim(np.array(self.ratios, object)) == 1
            and len(self.ratios) > 0
            and all(ratio is None or is_positive(ratio) for ratio in self.ratios)
        )
        require(valid, "ratios", self.ratios, "a list of positive numbers")

    def _learn(self, strings: EncodedStrings, positive: NDArray[np.bool_]) -> Hypothesis:
        ratios = _RATIOS if self.ratios is None else tuple(self.ratios)
        errors = np.zeros(len(ratios), np.int64)
        for held_out in held_out_masks(positive, self.cv):
            classes = pack(strings, positive & ~held_out), pack(strings, ~positive & ~held_out)
            patterns = [greedy_pattern(*classes, strings.alphabet, ratio) for ratio in ratios]
            test, truth = strings.take(held_out), positive[held_out]
            wrong = {pattern: (pattern.accepts(test) != truth).sum() for pattern in set(patterns)}
            errors += [wrong[pattern] for pattern in patterns]
        self.ratio_ = ratios[errors.argmin()]
        classes = pack(strings, positive), pack(strings, ~positive)
        return greedy_pattern(*classes, strings.alphabet, self.ratio_)
