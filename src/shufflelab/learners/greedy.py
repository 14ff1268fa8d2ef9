"""The greedy learner of section 5 of Chen (2014)."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from shufflelab.language.hypotheses import IdealUnion
from shufflelab.language.motif import ShuffleIdeal
from shufflelab.language.strings import EncodedStrings
from shufflelab.learners.base import PatternLearner, is_count, is_positive, require
from shufflelab.learners.greedy_loop import Remainders, whole_strings
from shufflelab.learners.greedy_steps import REWARDS_KEPT, GreedyStep, RawStep, explanation


class GreedyLearner(PatternLearner):
    """Grow a pattern by the symbol that consumes most of the negatives and least of the positives.

    A symbol *consumes* the stretch of a string from the end of the pattern's leftmost match to its
    own next occurrence. The learner stops when no negative string matches, or when a symbol loses
    a positive one.

    Parameters
    ----------
    ratio : float or None, default=None
        The paper's r+/r-: the penalty for an element consumed in a positive string over the reward
        for one in a negative string. None takes #(-)/#(+), the ratio of the classes' sizes.
    recount : bool, default=True
        Count #(-)/#(+) at each step, over the strings that still match. False counts it once, over
        the whole sample. It has no effect when `ratio` is given.
    drop : {1, 2}, default=1
        How many symbols to take off the end after one has lost a positive string: that symbol
        alone, or the one before it too. The paper can be read either way.
    keep_best_prefix : bool, default=False
        Go on past lost positives, and keep the shortest prefix with the fewest training errors.
        This is not in the paper. It tolerates wrong labels, and leaves `drop` without effect.
    positive_label : object, default=None
        The label of the strings that contain the pattern. By default both classes are tried.

    Attributes
    ----------
    hypothesis_ : ShuffleIdeal or IdealUnion
        The pattern, or the empty union if the sample has no positive string.
    steps_ : list of GreedyStep
        Each symbol tried, with its `symbol`, `ratio`, `rewards`, `positives`, `negatives`, `kept`.
    stop_reason_ : str
        "lost_positive", "no_negatives", "no_positives", "no_symbols" or "no_better_prefix".
    positive_label_ : label
        The label of the strings that `hypothesis_` accepts.
    classes_ : ndarray
        The labels seen in `fit`, sorted.

    Examples
    --------
    >>> model = GreedyLearner().fit(["abc", "acb", "cba", "bca"], [1, 1, 0, 0])
    >>> print(model.hypothesis_)
    ab
    >>> model.steps_[0].rewards, model.stop_reason_
    ({'a': 4.0, 'b': -2.0, 'c': -2.0}, 'no_negatives')
    """

    def __init__(
        self,
        *,
        ratio: float | None = None,
        positive_label: Any = None,
        recount: bool = True,
        drop: int = 1,
        keep_best_prefix: bool = False,
    ) -> None:
        self.ratio = ratio
        self.positive_label = positive_label
        self.recount = recount
        self.drop = drop
        self.keep_best_prefix = keep_best_prefix

    @property
    def steps_(self) -> list[GreedyStep]:
        """Each symbol tried, with the rewards that chose it."""
        self._check_fitted()
        return [
            step.spelt_out(self._alphabet, kept=index < self._length)
            for index, step in enumerate(self._steps)
        ]

    def explain(self) -> str:
        """Say how the pattern was grown, and why no further.

        Returns
        -------
        str
            A row for each step, with the training strings that still match after it.

        Examples
        --------
        >>> print(GreedyLearner().fit(["abc", "acb", "cba", "bca"], [1, 1, 0, 0]).explain())
        step  symbol  ratio  positives  negatives  best rewards
        1     a       1      2          2          a 4.0, b -2.0, c -2.0
        2     b       1      2          0          b -1.0, c -1.0, a -4.0
        Stopped because no negative string still matches. The pattern is ab.
        """
        return explanation(self.steps_, self.stop_reason_, str(self.hypothesis_))

    def _check_parameters(self) -> None:
        valid = self.ratio is None or is_positive(self.ratio)
        require(valid, "ratio", self.ratio, "a positive number or None")
        require(is_count(self.drop) and self.drop <= 2, "drop", self.drop, "1 or 2")
        self._require_flags("recount", "keep_best_prefix")

    def _outcomes(self, strings: EncodedStrings, positive: NDArray[np.bool_]) -> list[int]:
        # The steps hold these counts, which spares a pass over the strings.
        positives = int(np.count_nonzero(positive))
        negatives = len(positive) - positives
        hits, false_alarms = positives, negatives if positives else 0
        if self._length:
            last = self._steps[self._length - 1]
            hits, false_alarms = last.positives, last.negatives
        return [negatives - false_alarms, positives - hits, false_alarms, hits]

    def _learn(
        self, strings: EncodedStrings, positive: NDArray[np.bool_]
    ) -> ShuffleIdeal | IdealUnion:
        self._alphabet = strings.alphabet
        self._steps: list[RawStep] = []
        self._length, self.stop_reason_ = self._grow(*whole_strings(strings, positive, ~positive))
        if not positive.any():
            return IdealUnion()
        return ShuffleIdeal(strings.alphabet[step.code] for step in self._steps[: self._length])

    def _grow(self, positives: Remainders, negatives: Remainders) -> tuple[int, str]:
        """Fill `_steps`. Returns how many of them to keep, and why there are no more."""
        if not positives.matched:
            return 0, "no_positives"
        if not self._alphabet:
            return 0, "no_symbols"
        all_positives, all_negatives = positives.matched, negatives.matched
        fewest_errors, best_length = all_negatives, 0
        every_code = np.arange(len(self._alphabet))
        while negatives.matched:
            if self.recount:
                penalty, reward = weights(self.ratio, positives.matched, negatives.matched)
            else:
                penalty, reward = weights(self.ratio, all_positives, all_negatives)
            self._steps.append(_take_step(positives, negatives, penalty, reward, every_code))
            lost = all_positives - positives.matched
            if lost and not self.keep_best_prefix:
                return max(len(self._steps) - self.drop, 0), "lost_positive"
            if lost + negatives.matched < fewest_errors:
                fewest_errors, best_length = lost + negatives.matched, len(self._steps)
            if negatives.matched and (lost >= fewest_errors or not positives.matched):
                return best_length, "no_better_prefix"
        return best_length, "no_negatives"


def weights(ratio: float | None, positives: int, negatives: int) -> tuple[float, float]:
    """The paper's r+ and r-. Counts are left whole, so equal rewards stay equal."""
    return (float(ratio), 1.0) if ratio else (float(negatives), float(positives))


def _take_step(
    positives: Remainders,
    negatives: Remainders,
    penalty: float,
    reward: float,
    candidates: NDArray[np.intp],
) -> RawStep:
    # All symbols start from the same elements, so the best follows from what each would leave.
    gains = penalty * positives.left_by - reward * negatives.left_by
    offset = reward * negatives.elements - penalty * positives.elements
    code = int(gains.argmax())
    if len(gains) > REWARDS_KEPT:
        candidates = np.argpartition(gains, -REWARDS_KEPT)[-REWARDS_KEPT:].copy()
        if code not in candidates:  # More symbols than that share the best reward.
            candidates[0] = code
        gains = gains[candidates]
    positives.consume(code)
    negatives.consume(code)
    matched = positives.matched, negatives.matched
    return RawStep(code, penalty, reward, offset, candidates, gains, *matched)
