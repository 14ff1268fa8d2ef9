"""Baselines that count a string's n-grams, its runs of n adjacent symbols."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.utils.validation import check_is_fitted
from threadpoolctl import threadpool_limits

from shufflelab.common.errors import InputError
from shufflelab.language.strings import EncodedStrings, Strings
from shufflelab.learners.base import (
    StringInputMixin,
    is_count,
    is_positive,
    require,
    unfitted_on_failure,
)

_MAX_ITERATIONS = 3000


class NgramCounts:
    """The n-grams of some strings, and how often other strings hold each of them.

    Parameters
    ----------
    strings : EncodedStrings
        Their n-grams are the columns, the shorter ones first and then in alphabetical order.
    longest : int
        The largest n.

    Attributes
    ----------
    size : int
        The number of columns.

    Examples
    --------
    >>> from shufflelab.language.strings import encode
    >>> counts = NgramCounts(encode(["aab"]), longest=2)  # a, b, aa, ab
    >>> counts.of(encode(["abab", "xa"])).toarray().tolist()
    [[2.0, 2.0, 0.0, 2.0], [1.0, 0.0, 0.0, 0.0]]
    """

    def __init__(self, strings: EncodedStrings, longest: int) -> None:
        self._alphabet, self._longest = strings.alphabet, longest
        self._keys: list[NDArray[np.int64]] = []
        self.size: int = self.of(strings).shape[1]

    def of(self, strings: EncodedStrings) -> csr_matrix:
        """A row of counts for each string. An n-gram that is no column is ignored."""
        strings = strings.over(self._alphabet)
        owner = np.repeat(np.arange(len(strings)), strings.lengths)
        starts = np.arange(len(owner))
        # An n-gram's key is the rank of its first n - 1 symbols, and its last symbol.
        ranks = np.zeros(len(owner), np.int64)
        rows, columns, width = [], [], 0
        for last in range(self._longest):
            fits = starts + last < strings.offsets[owner[starts] + 1]
            starts = starts[fits]
            keys = ranks[fits] * (len(self._alphabet) + 1) + strings.codes[starts + last]
            if last == len(self._keys):
                self._keys.append(np.unique(keys))
            known = np.isin(keys, self._keys[last])
            starts, ranks = starts[known], np.searchsorted(self._keys[last], keys[known])
            rows.append(owner[starts])
            columns.append(width + ranks)
            width += len(self._keys[last])
        cells = np.concatenate(rows), np.concatenate(columns)
        return csr_matrix((np.ones(len(cells[0])), cells), shape=(len(strings), max(width, 1)))


class _NgramClassifier(StringInputMixin, ClassifierMixin, BaseEstimator):
    max_length: int

    def fit(self, X: Strings, y: Iterable[Any]) -> Self:
        """Learn from strings `X` and their labels `y`, of any number of classes."""
        with unfitted_on_failure(self):
            self._check_parameters()
            strings, labels = self._encode_training(X), np.ravel(list(y))
            if len(strings) != len(labels):
                raise InputError(f"There are {len(strings)} strings but {len(labels)} labels.")
            if not len(labels):
                raise InputError("There are no strings to learn from.")
            counts = NgramCounts(strings, self.max_length)
            classifier = self._classifier() if len(np.unique(labels)) > 1 else DummyClassifier()
            with threadpool_limits(1):
                classifier.fit(counts.of(strings), labels)
            self._counts, self.classifier_, self.classes_ = counts, classifier, classifier.classes_
            self.n_ngrams_ = counts.size
        return self

    def predict_proba(self, X: Strings) -> NDArray[np.float64]:
        """For each string, the probability of each of `classes_`."""
        check_is_fitted(self)
        counts = self._counts.of(self._encode(X))
        if not counts.shape[0]:
            return np.empty((0, len(self.classes_)))
        return self.classifier_.predict_proba(counts)

    def predict(self, X: Strings) -> NDArray[Any]:
        """The most probable label of each string."""
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def result_columns(self) -> dict[str, int]:
        """The number of n-grams, which a study records as `model_size`."""
        return {"size": self.n_ngrams_}

    def _check_parameters(self) -> None:
        require(is_count(self.max_length), "max_length", self.max_length, "1 or more")

    def _classifier(self) -> Any:
        raise NotImplementedError

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags


class NgramLogistic(_NgramClassifier):
    """scikit-learn's logistic regression on counts of n-grams, untuned.

    Parameters
    ----------
    max_length : int, default=3
        The longest n-gram. All shorter ones are counted too.
    C : float, default=1.0
        The inverse strength of the L2 penalty.

    Attributes
    ----------
    classes_ : ndarray
        The labels, sorted.
    n_ngrams_ : int
        The number of distinct n-grams in the training strings.
    classifier_ : LogisticRegression
        The fitted model of the counts.

    Examples
    --------
    >>> model = NgramLogistic().fit(["abab", "abb", "bba", "baa"], [1, 1, 0, 0])
    >>> model.predict(["aab", "ba"]).tolist()
    [1, 0]
    """

    def __init__(self, max_length: int = 3, C: float = 1.0) -> None:
        self.max_length = max_length
        self.C = C

    def _check_parameters(self) -> None:
        super()._check_parameters()
        require(is_positive(self.C), "C", self.C, "a positive number")

    def _classifier(self) -> Any:
        return LogisticRegression(C=self.C, max_iter=_MAX_ITERATIONS)


class NgramForest(_NgramClassifier):
    """scikit-learn's random forest on counts of n-grams, untuned and on one thread.

    Parameters
    ----------
    max_length : int, default=3
        The longest n-gram. All shorter ones are counted too.
    n_estimators : int, default=100
        The number of trees.
    random_state : int, RandomState or None, default=0
        Seeds the forest.

    Attributes
    ----------
    classes_ : ndarray
        The labels, sorted.
    n_ngrams_ : int
        The number of distinct n-grams in the training strings.
    classifier_ : RandomForestClassifier
        The fitted model of the counts.

    Examples
    --------
    >>> model = NgramForest(n_estimators=20).fit(["ab", "ba", "cc"] * 3, ["x", "y", "z"] * 3)
    >>> model.predict(["ba", "cc"]).tolist()
    ['y', 'z']
    """

    def __init__(self, max_length: int = 3, n_estimators: int = 100, random_state: Any = 0) -> None:
        self.max_length = max_length
        self.n_estimators = n_estimators
        self.random_state = random_state

    def _check_parameters(self) -> None:
        super()._check_parameters()
        require(is_count(self.n_estimators), "n_estimators", self.n_estimators, "1 or more")

    def _classifier(self) -> Any:
        from sklearn.ensemble import RandomForestClassifier

        return RandomForestClassifier(self.n_estimators, random_state=self.random_state)
