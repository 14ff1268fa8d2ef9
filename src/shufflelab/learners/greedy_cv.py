"""The greedy learner with its ratio chosen by cross-validation."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shufflelab.language.hypotheses import Hypothesis
from shufflelab.language.motif import ShuffleIdeal
from shufflelab.language.strings import EncodedStrings
from shufflelab.learners.base import PatternLearner, is_count, is_positive, require
from shufflelab.learners.folds import held_out_masks
from shufflelab.learners.greedy import GreedyLearner, weights
from shufflelab.learners.greedy_loop import Remainders, whole_strings

# The recounted ratio, then 1/64 to 64 in steps of √2, from 1 outwards.
_RATIOS = (None, *(2 ** (step / 2) for step in sorted(range(-12, 13), key=abs)))


class GreedyLearnerCV(PatternLearner):
    """`GreedyLearner` with the ratio that makes the fewest errors in cross-validation.

    Parameters
    ----------
    ratios : sequence of float or None, default=None
        The candidates; of equals, the first wins. By default the recounted #(-)/#(+), written
        None, and 25 fixed ratios from 1/64 to 64.
    cv : int, default=5
        The number of stratified folds.
    positive_label : object, default=None
        The label of the strings that contain the pattern. By default both classes are tried.

    Attributes
    ----------
    hypothesis_ : ShuffleIdeal or IdealUnion
        The pattern learned from the whole sample with `ratio_`.
    ratio_ : float or None
        The chosen ratio.
    positive_label_ : label
        The label of the strings that `hypothesis_` accepts.
    classes_ : ndarray
        The labels seen in `fit`, sorted.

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
            classes = whole_strings(strings, positive & ~held_out, ~positive & ~held_out)
            test, truth = strings.take(held_out), positive[held_out]
            for codes, users in _patterns(classes[0], classes[1], ratios):
                pattern = ShuffleIdeal(strings.alphabet[code] for code in codes)
                errors[users] += (pattern.accepts(test) != truth).sum()
        self.ratio_ = ratios[errors.argmin()]
        return GreedyLearner(ratio=self.ratio_)._learn(strings, positive)


def _patterns(
    positives: Remainders, negatives: Remainders, ratios: Sequence[float | None]
) -> Iterator[tuple[list[int], list[int]]]:
    """Greedy's patterns, each with the indices of the ratios that lead to it.

    Most ratios agree on most symbols, so they grow one pattern together until they part.
    """
    all_positives = positives.matched
    branches: list[tuple[list[int], list[int], Remainders, Remainders]]
    branches = [([], list(range(len(ratios))), positives, negatives)]
    while branches:
        codes, users, positives, negatives = branches.pop()
        if positives.matched < all_positives:
            yield codes[:-1], users
            continue
        if not negatives.matched or not len(positives.left_by):
            yield codes, users
            continue
        choices: dict[int, list[int]] = {}
        pairs = np.array(
            [weights(ratios[user], all_positives, negatives.matched) for user in users]
        )
        gains = pairs[:, :1] * positives.left_by - pairs[:, 1:] * negatives.left_by
        for user, code in zip(users, gains.argmax(axis=1).tolist(), strict=True):
            choices.setdefault(code, []).append(user)
        # The first choice takes over this branch's state, once the others have copied it.
        states = [(codes, positives, negatives)]
        states += [(codes.copy(), positives.copy(), negatives.copy()) for _ in list(choices)[1:]]
        for code, (codes, positives, negatives) in zip(choices, states, strict=True):
            codes.append(code)
            positives.consume(code)
            negatives.consume(code)
            branches.append((codes, choices[code], positives, negatives))
