"""The strong baseline: a linear SVM on TF-IDF n-grams, with its length and penalty tuned."""

import warnings
from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize_scalar
from scipy.sparse import csr_matrix
from scipy.special import log_softmax, softmax
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.svm import LinearSVC
from threadpoolctl import threadpool_limits

from shufflelab.language.strings import EncodedStrings, Strings
from shufflelab.learners.base import Codes, StringClassifier, is_count, require
from shufflelab.learners.copies import first_copies
from shufflelab.learners.folds import Fold, Grouping, deal_folds, most_folds
from shufflelab.learners.ngrams import SharedNgramCounts

Floats = NDArray[np.float64]

# C is a power of 3, from 1/81 to 81.
_BASE, _LARGEST_POWER = 3.0, 4
# Longer n-grams are tried until this many lengths in a row have been no better.
_PATIENCE = 2
# The length, the power and the scale of scores where there are too few strings to make folds.
_UNTUNED = 3, 0, 2.0
_LARGEST_SCALE = 20.0
_TOLERANCE = 1e-2


class NgramTuned(StringClassifier):
    """A linear support vector machine on TF-IDF n-grams, tuned by inner cross-validation.

    Both ends of a string count as symbols, counts are damped by their logarithm, and an n-gram must
    be in two training strings. The longest n-gram and the penalty are those with the least log loss
    on held-out folds, which keep copies of a string together. The same folds calibrate the
    probabilities.

    Parameters
    ----------
    max_length : int, default=10
        The most that the longest n-gram may be. All shorter ones are counted too.
    cv : int, default=5
        The number of inner folds. There are fewer if a class is too small.
    class_weight : "balanced" or mapping, default=None
        The weight of the strings of each label.
    random_state : int, RandomState or None, default=0
        Seeds the folds.

    Attributes
    ----------
    classes_ : ndarray
        The labels, sorted.
    length_ : int
        The longest n-gram, as chosen.
    C_ : float
        The inverse strength of the penalty, as chosen.
    n_ngrams_ : int
        The number of n-grams in the model.

    Examples
    --------
    >>> strings = ["abx", "xab", "aby", "yab", "bax", "xba", "bay", "yba"]
    >>> model = NgramTuned().fit(strings, [1, 1, 1, 1, 0, 0, 0, 0])
    >>> model.predict(["xaby", "ybax"]).tolist()
    [1, 0]
    """

    takes_many_classes = True

    def __init__(
        self,
        *,
        max_length: int = 10,
        cv: int = 5,
        class_weight: Mapping[Any, float] | str | None = None,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.max_length = max_length
        self.cv = cv
        self.class_weight = class_weight
        self.random_state = random_state

    def predict_proba(self, X: Strings) -> Floats:
        """For each string, the probability of each of `classes_`."""
        strings = self._encode(X)
        if not len(strings):
            return np.empty((0, len(self.classes_)))
        return softmax(self._scale * self._machine.scores(self._features.of(strings)), axis=1)

    def result_columns(self) -> dict[str, int]:
        """The number of n-grams, which a study records as `model_size`."""
        return {"size": self.n_ngrams_}

    def _classify(self, strings: EncodedStrings) -> Codes:
        return self.predict_proba(strings).argmax(axis=1)

    def _check_parameters(self) -> None:
        super()._check_parameters()
        require(is_count(self.max_length), "max_length", self.max_length, "1 or more")
        require(is_count(self.cv, 2), "cv", self.cv, "2 or more")

    def _fit(self, strings: EncodedStrings, codes: Codes) -> None:
        weights = self._class_weights(codes)[codes]
        with threadpool_limits(1), warnings.catch_warnings():
            # A penalty far too weak converges slowly, and then loses on the held-out strings.
            warnings.simplefilter("ignore", ConvergenceWarning)
            length, power, self._scale = self._tuned(strings, codes, weights)
            self.length_, self.C_ = min(length, self.max_length), _BASE**power
            self._features = _Features(strings, self.length_)
            matrix = self._features.of(strings)
            self._machine = _Machine(matrix, codes, weights, len(self.classes_), self.C_)
        self.n_ngrams_ = matrix.shape[1]

    def _tuned(
        self, strings: EncodedStrings, codes: Codes, weights: Floats
    ) -> tuple[int, int, float]:
        copies = Grouping(first_copies(strings))
        count = min(self.cv, most_folds(codes, copies))
        if count < 2:
            return _UNTUNED
        folds = deal_folds(codes, count, int(self._generator().integers(2**31)), copies)
        best, least, power = _UNTUNED, np.inf, 0
        for length in range(1, self.max_length + 1):
            matrix = _Features(strings, length).of(strings)
            loss, power, scale = _best_penalty(matrix, codes, weights, folds, power)
            if loss < least:
                best, least = (length, power, scale), loss
            elif length - best[0] >= _PATIENCE:
                break
        return best


class _Features:
    """The TF-IDF of the n-grams that at least two of some strings hold."""

    def __init__(self, strings: EncodedStrings, longest: int) -> None:
        self._counts = SharedNgramCounts()
        counts = self._counts.fit(strings, longest)
        self._weighting = TfidfTransformer(sublinear_tf=True).fit(counts)

    def of(self, strings: EncodedStrings) -> csr_matrix:
        return self._weighting.transform(self._counts.of(strings))


class _Machine:
    """`LinearSVC` with a score for every class, whichever of them its strings have."""

    def __init__(
        self, matrix: csr_matrix, codes: Codes, weights: Floats, classes: int, C: float
    ) -> None:
        self._classes, self._present = classes, np.unique(codes[weights > 0])
        if len(self._present) > 1:
            kept = np.flatnonzero(weights)
            self._svm = LinearSVC(C=C, tol=_TOLERANCE, random_state=0)
            self._svm.fit(matrix[kept], codes[kept], weights[kept])

    def scores(self, matrix: csr_matrix) -> Floats:
        known = np.zeros((matrix.shape[0], 1))
        if len(self._present) > 1:
            known = self._svm.decision_function(matrix)
            known = known if known.ndim > 1 else np.column_stack([-known, known])
        scores = np.repeat(known.min(axis=1, keepdims=True) - 1, self._classes, axis=1)
        scores[:, self._present] = known
        return scores


def _best_penalty(
    matrix: csr_matrix, codes: Codes, weights: Floats, folds: list[Fold], power: int
) -> tuple[float, int, float]:
    """Move from a power to a better neighbour while there is one. The loss, power and scale."""
    classes = int(codes.max()) + 1

    @cache
    def held_out(power: int) -> tuple[float, int, float]:
        scores = np.empty((len(codes), classes))
        for train, test in folds:
            if len(test):
                machine = _Machine(
                    matrix[train], codes[train], weights[train], classes, _BASE**power
                )
                scores[test] = machine.scores(matrix[test])
        best = minimize_scalar(
            lambda scale: -weights @ log_softmax(scale * scores, 1)[np.arange(len(codes)), codes],
            bounds=(0.1, _LARGEST_SCALE),
        )
        return best.fun, power, best.x

    while True:
        nearby = range(max(power - 1, -_LARGEST_POWER), min(power + 1, _LARGEST_POWER) + 1)
        best = min(map(held_out, nearby))
        if best[1] == power:
            return best
        power = best[1]
