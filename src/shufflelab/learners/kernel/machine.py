"""What the kernel learners share: an SVM on a Gram matrix, tuned by cross-validation."""

from collections.abc import Iterator
from concurrent.futures import Future
from hashlib import sha256
from threading import Thread
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn import config_context
from sklearn.svm import SVC

from shufflelab.language.strings import Alphabet, EncodedStrings, Strings
from shufflelab.learners.base import Acceptor, is_count, is_positive, require
from shufflelab.learners.folds import held_out_masks
from shufflelab.learners.kernel.counting import Floats
from shufflelab.learners.kernel.gram import check_gram_size
from shufflelab.learners.kernel.held_out import held_out_errors

# From 1 outwards, since of equals the earlier one wins.
_COSTS = (1.0, 10.0, 0.1, 100.0, 1000.0)
_PREDICTED_AT_ONCE = 2048


class KernelMachine(Acceptor):
    """Subclasses offer one or more Gram matrices, and the kernel against the support vectors."""

    C: float | None
    cv: int
    _training: tuple[object, Floats] | None = None
    """The training set's fingerprint and margins, so that scoring it needs no second kernel."""

    def decision_function(self, X: Strings) -> Floats:
        """The SVM's margin for each string.

        Parameters
        ----------
        X : iterable of str or of token sequences
            The strings.

        Returns
        -------
        ndarray of shape (len(X),)
            As in scikit-learn, a margin is positive for `classes_[1]`.
        """
        return self._margins(self._encode(X)) * self._sign

    def _training_grams(self, strings: EncodedStrings) -> Iterator[tuple[dict[str, Any], Floats]]:
        """Each candidate kernel: the fitted attributes that define it, and its Gram matrix.

        Of equals, the later one wins.
        """
        raise NotImplementedError

    def _against_support(self, strings: EncodedStrings) -> Floats:
        """The chosen kernel, with a row for each string of `_support`."""
        raise NotImplementedError

    def _check_parameters(self) -> None:
        super()._check_parameters()
        require(self.C is None or is_positive(self.C), "C", self.C, "a positive number or None")
        require(is_count(self.cv, 2), "cv", self.cv, "a whole number of at least 2")

    def _fit_positives(self, strings: EncodedStrings, positive: NDArray[np.bool_]) -> None:
        check_gram_size(len(strings), len(strings))
        costs = _COSTS if self.C is None else (float(self.C),)
        folds = held_out_masks(positive, self.cv) if self._is_tuned() else []
        fewest = len(strings)
        for attributes, gram in self._training_grams(strings):
            errors = held_out_errors(gram, positive, folds, costs, fewest)
            if errors.min() <= fewest:
                fewest, self.C_, chosen = errors.min(), costs[errors.argmin()], gram
                for name, value in attributes.items():
                    setattr(self, name, value)
        support, self._weights, self._intercept = _solve(chosen, positive, self.C_)
        self._support = strings.take(support)
        weights = np.zeros(len(strings))
        weights[support] = self._weights
        self._training = _fingerprint(strings), weights @ chosen + self._intercept

    def _is_tuned(self) -> bool:
        return self.C is None

    def _accepts(self, strings: EncodedStrings) -> NDArray[np.bool_]:
        return self._margins(strings) > 0

    def _margins(self, strings: EncodedStrings) -> Floats:
        if self._training and self._training[0] == _fingerprint(strings):
            return self._training[1].copy()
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
    fitted: Future[SVC] = Future()

    def fit() -> None:
        try:
            with config_context(assume_finite=True):
                # The seed is unused, but without one SVC draws from numpy's global generator.
                machine = SVC(kernel="precomputed", C=cost, random_state=0)
                fitted.set_result(machine.fit(gram, positive))
        except Exception as error:
            fitted.set_exception(error)

    # libsvm does not see Ctrl-C. This thread does, and can leave a daemon behind.
    Thread(target=fit, daemon=True).start()
    machine = fitted.result()
    return machine.support_, machine.dual_coef_[0], machine.intercept_[0]


def _fingerprint(strings: EncodedStrings) -> tuple[Alphabet, bytes, bytes]:
    codes, offsets = (sha256(part.tobytes()).digest() for part in (strings.codes, strings.offsets))
    return strings.alphabet, codes, offsets
