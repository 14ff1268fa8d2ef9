"""The greedy learner of section 5 of Chen (2014)."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from shufflelab.language.hypotheses import IdealUnion
from shufflelab.language.ideal import ShuffleIdeal
from shufflelab.language.strings import Alphabet, EncodedStrings
from shufflelab.learners.base import PatternLearner, is_positive, require
from shufflelab.learners.bitsets import BitStrings, pack
from shufflelab.learners.greedy_loop import greedy_codes


class GreedyLearner(PatternLearner):
    """Grow a pattern by the symbol that consumes most of the negatives and least of the positives.

    Parameters
    ----------
    ratio
        The paper's r+/r-: the penalty for a symbol consumed in a positive string over the reward
        for one in a negative string. None recounts #(-)/#(+) over the strings still matched.
    positive_label
        The label of the strings that contain the pattern, unless the labels are a known pair.

    Examples
    --------
    >>> model = GreedyLearner().fit(["abc", "acb", "cba", "bca"], [1, 1, 0, 0])
    >>> print(model.hypothesis_)
    ab
    """

    def __init__(self, *, ratio: float | None = None, positive_label: Any = None) -> None:
        self.ratio = ratio
        self.positive_label = positive_label

    def _check_parameters(self) -> None:
        valid = self.ratio is None or is_positive(self.ratio)
        require(valid, "ratio", self.ratio, "a positive number or None")

    def _learn(
        self, strings: EncodedStrings, positive: NDArray[np.bool_]
    ) -> ShuffleIdeal | IdealUnion:
        positives, negatives = pack(strings, positive), pack(strings, ~positive)
        return greedy_pattern(positives, negatives, strings.alphabet, self.ratio)


def greedy_pattern(
    positives: BitStrings, negatives: BitStrings, alphabet: Alphabet, ratio: float | None
) -> ShuffleIdeal | IdealUnion:
    if not len(positives.empty_prefix):
        return IdealUnion()
    room = np.empty((2, len(positives.empty_prefix) + len(negatives.empty_prefix)), np.uint64)
    codes = greedy_codes(positives, negatives, len(alphabet), float(ratio or 0), room)
    return ShuffleIdeal(alphabet[code] for code in codes)
