"""The small baseline: logistic regression on a few n-grams, which a lasso chooses."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.dummy import DummyClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC
from threadpoolctl import threadpool_limits

from shufflelab.language.strings import EncodedStrings, Strings
from shufflelab.learners.base import Codes, StringClassifier, is_count, require
from shufflelab.learners.ngrams import SharedNgramCounts

Floats = NDArray[np.float64]
Columns = NDArray[np.intp]

# The lasso lists this many n-grams for each that the model may keep, and at least so many in all.
_SHORTLIST, _SHORTEST_LIST = 2, 40
# Its C starts at 1 / strings, and doubles until the list is full or C passes this.
_LARGEST_C = 10.0
# Each refit keeps this share of the n-grams.
_KEPT = 0.85
_TOLERANCE, _MAX_ITERATIONS = 1e-2, 300


class NgramLasso(StringClassifier):
    """Logistic regression on a few n-grams: the peer of a scorecard with as many patterns.

    A linear model with a lasso (L1) penalty lists more n-grams than may be kept. Its
    first choices tend to overlap, so the list is then cut down by refitting, and dropping the
    n-grams that the others can best replace. Each n-gram has a weight for every class. Both ends of
    a string count as symbols, and counts are damped by their logarithm.

    Parameters
    ----------
    max_ngrams : int, default=30
        The most n-grams that the model may have.
    max_length : int, default=6
        The longest n-gram. All shorter ones are counted too.
    class_weight : "balanced" or mapping, default=None
        The weight of the strings of each label.

    Attributes
    ----------
    classes_ : ndarray
        The labels, sorted.
    n_ngrams_ : int
        The number of n-grams in the model.

    Examples
    --------
    >>> strings = ["abx", "xab", "aby", "yab", "bax", "xba", "bay", "yba"]
    >>> model = NgramLasso(max_ngrams=1).fit(strings, [1, 1, 1, 1, 0, 0, 0, 0])
    >>> model.predict(["xaby", "ybax"]).tolist()
    [1, 0]
    """

    takes_many_classes = True

    def __init__(
        self,
        *,
        max_ngrams: int = 30,
        max_length: int = 6,
        class_weight: Mapping[Any, float] | str | None = None,
    ) -> None:
        self.max_ngrams = max_ngrams
        self.max_length = max_length
        self.class_weight = class_weight

    def predict_proba(self, X: Strings) -> Floats:
        """For each string, the probability of each of `classes_`."""
        strings = self._encode(X)
        if not len(strings):
            return np.empty((0, len(self.classes_)))
        features = self._counts.of(strings)[:, self._columns].log1p()
        return self._classifier.predict_proba(features.toarray())

    def result_columns(self) -> dict[str, int]:
        """The number of n-grams, which a study records as `model_size`."""
        return {"size": self.n_ngrams_}

    def _classify(self, strings: EncodedStrings) -> Codes:
        return self.predict_proba(strings).argmax(axis=1)

    def _check_parameters(self) -> None:
        super()._check_parameters()
        require(is_count(self.max_ngrams), "max_ngrams", self.max_ngrams, "1 or more")
        require(is_count(self.max_length), "max_length", self.max_length, "1 or more")

    def _fit(self, strings: EncodedStrings, codes: Codes) -> None:
        weights = self._class_weights(codes)[codes]
        self._counts = SharedNgramCounts()
        features = self._counts.fit(strings, self.max_length).log1p()
        with threadpool_limits(1), warnings.catch_warnings():
            # Rough fits are enough to rank n-grams.
            warnings.simplefilter("ignore", ConvergenceWarning)
            wanted = max(_SHORTLIST * self.max_ngrams, _SHORTEST_LIST)
            columns = _shortlist(features, codes, weights, wanted)
            while True:
                chosen = features[:, columns].toarray()
                self._classifier = _fitted(chosen, codes, weights)
                if len(columns) <= self.max_ngrams:
                    break
                order = np.argsort(-_importances(chosen, weights, self._classifier), kind="stable")
                columns = columns[order[: max(int(_KEPT * len(columns)), self.max_ngrams)]]
        self._columns, self.n_ngrams_ = columns, len(columns)


def _shortlist(features: csr_matrix, codes: Codes, weights: Floats, count: int) -> Columns:
    """Up to `count` columns that a lasso uses, under the strongest penalty that leaves so many."""
    rows = np.flatnonzero(weights)
    features, codes, weights = features[rows], codes[rows], weights[rows]
    sizes, C = np.zeros(features.shape[1]), 1 / weights.sum()
    while len(set(codes)) > 1 and np.count_nonzero(sizes) < count and C <= _LARGEST_C:
        lasso = LinearSVC(penalty="l1", dual=False, C=C, tol=_TOLERANCE, random_state=0)
        sizes = np.linalg.norm(lasso.fit(features, codes, weights).coef_, axis=0)
        C *= 2
    used = np.flatnonzero(sizes)
    effects = sizes[used] * features[:, used].toarray().std(axis=0)
    return used[np.argsort(-effects, kind="stable")[:count]]


def _fitted(features: Floats, codes: Codes, weights: Floats) -> Any:
    if not features.shape[1]:
        return DummyClassifier().fit(features, codes, weights)
    return LogisticRegression(max_iter=_MAX_ITERATIONS).fit(features, codes, weights)


def _importances(features: Floats, weights: Floats, model: LogisticRegression) -> Floats:
    """For each column, about twice the loss that dropping it would add: its Wald statistic."""
    design = np.column_stack([features, np.ones(len(features))])
    # Two classes have only the coefficients of the second.
    shares = model.predict_proba(features).T[-len(model.coef_) :]
    importances = np.zeros(features.shape[1])
    for coefficients, share in zip(model.coef_, shares, strict=True):
        curvature = design.T * (weights * share * (1 - share)) @ design + np.eye(design.shape[1])
        importances += coefficients**2 / np.linalg.inv(curvature).diagonal()[:-1]
    return importances
