"""What the kernel learners share: an SVM on a Gram matrix, tuned by cross-validation."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn import config_context
from sklearn.svm import SVC

from shufflelab.language.strings import EncodedStrings, Strings, encode
from shufflelab.learners.base import StringClassifier, is_count, is_positive, require
from shufflelab.learners.folds import held_out_masks
from shufflelab.learners.kernel.counting import Floats
from shufflelab.learners.kernel.gram import check_gram_size

# From 1 outwards, since a tie goes to the earlier one.
_COSTS = (1.0, 10.0, 0.1, 100.0, 1000.0)
_PREDICTED_AT_ONCE = 2048


class KernelMachine(StringClassifier):
    """Subclasses offer one or more Gram matrices, and the kernel against the support vectors."""

    C: float | None
    cv: int

    def decision_function(self, X: Strings) -> Floats:
        """The SVM's margin. As in scikit-learn, it is positive for `classes_[1]`."""
        self._check_fitted()
        return self._margins(encode(X)) * (1 if self._outputs[1] == self.classes_[-1] else -1)

    def _training_grams(self, strings: EncodedStrings) -> Iterator[tuple[dict[str, Any], Floats]]:
        """Each candidate kernel: the fitted attributes that define it, and its Gram matrix.

        A tie goes to the later one.
        """
        raise NotImplementedError

    def _against_support(self, strings: EncodedStrings) -> Floats:
        """The chosen kernel, with a row for each string of `_support`."""
        raise NotImplementedError

    def _check_parameters(self) -> None:
        require(self.C is None or is_positive(self.C), "C", self.C, "a positive number or None")
        require(is_count(self.cv, 2), "cv", self.cv, "a whole number of at least 2")

    def _fit(self, strings: EncodedStrings, positive: NDArray[np.bool_]) -> None:
        check_gram_size(len(strings), len(strings))
        costs = _COSTS if self.C is None else (float(self.C),)
        folds = held_out_masks(positive, self.cv) if self._is_tuned() else []
        fewest = len(strings)
        for attributes, gram in self._training_grams(strings):
            errors = _held_out_errors(gram, positive, folds, costs, fewest)
            if errors.min() <= fewest:
                fewest, self.C_ = errors.min(), costs[errors.argmin()]
                for name, value in attributes.items():
                    setattr(self, name, value)
                support, self._weights, self._intercept = _solve(gram, positive, self.C_)
        self._support = strings.take(support)

    def _is_tuned(self) -> bool:
        return self.C is None

    def _accepts(self, strings: EncodedStrings) -> NDArray[np.bool_]:
        return self._margins(strings) > 0

    def _margins(self, strings: EncodedStrings) -> Floats:
        margins = np.full(len(strings), self._intercept)
        for first in range(0, len(strings), _PREDICTED_AT_ONCE):
            rows = np.arange(first, min(first + _PREDICTED_AT_ONCE, len(strings)))
            margins[rows] += self._weights @ self._against_support(strings.take(rows))
        return margins


def _solve(
    gram: Floats, positive: NDArray[np.bool_], cost: float
) -> tuple[NDArray[np.intp], Floats, float]:
    """The support vectors' rows, their signed weights, and the intercept."""
    if positive.all() or not positive.any():
        return np.empty(0, np.intp), np.empty(0), 1.0 if positive.any() else -1.0
    with config_context(assume_finite=True):
        # The seed is unused, but without one SVC draws from numpy's global generator.
        machine = SVC(kernel="precomputed", C=cost, random_state=0).fit(gram, positive)
    return machine.support_, machine.dual_coef_[0], machine.intercept_[0]


def _held_out_errors(
    gram: Floats,
    positive: NDArray[np.bool_],
    folds: list[NDArray[np.bool_]],
    costs: Sequence[float],
    to_beat: int,
) -> NDArray[np.int64]:
    """The errors of each cost. Counting stops for a cost once it is past `to_beat`."""
    errors = np.zeros(len(costs), np.int64)
    for held_out in folds:
        if errors.min() > to_beat:
            break
        kept = ~held_out
        inner, across = gram[np.ix_(kept, kept)], gram[np.ix_(kept, held_out)]
        is_hard_margin = False
        for index in np.argsort(costs):
            if errors[index] > to_beat:
                continue
            # Once no weight is held down by C, a larger C gives the same machine.
            if not is_hard_margin:
                support, weights, intercept = _solve(inner, positive[kept], costs[index])
                wrong = ((weights @ across[support] + intercept > 0) != positive[held_out]).sum()
                is_hard_margin = abs(weights).max() < costs[index]
            errors[index] += wrong
    return errors
