"""Baselines that count a string's n-grams, its runs of n adjacent symbols."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from shufflelab.language.strings import EncodedStrings, Strings
from shufflelab.learners.base import Codes, StringClassifier, is_count, is_positive, require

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


class SharedNgramCounts:
    """Counts of the n-grams that two or more training strings hold. Both ends count as symbols."""

    def fit(self, strings: EncodedStrings, longest: int) -> csr_matrix:
        """Choose the n-grams, and return their counts in these strings."""
        self._alphabet = strings.alphabet
        self._counts = NgramCounts(self._marked(strings), longest)
        counts = self._counts.of(self._marked(strings))
        holders = counts.getnnz(axis=0)
        self._columns = np.flatnonzero(holders >= min(2, holders.max()))
        return counts[:, self._columns]

    def of(self, strings: EncodedStrings) -> csr_matrix:
        return self._counts.of(self._marked(strings))[:, self._columns]

    def _marked(self, strings: EncodedStrings) -> EncodedStrings:
        """Each string between two marks. A mark has code 0, and is longer than any symbol."""
        strings, mark = strings.over(self._alphabet), "#" * (1 + sum(map(len, self._alphabet)))
        ends = np.repeat(strings.offsets, 2)[1:-1]
        codes = np.insert(strings.codes.astype(np.uint32) + 1, ends, 0)
        offsets = strings.offsets + 2 * np.arange(len(strings) + 1)
        return EncodedStrings(codes, offsets, (mark, *self._alphabet))


class _NgramClassifier(StringClassifier):
    takes_many_classes = True

    max_length: int

    def predict_proba(self, X: Strings) -> NDArray[np.float64]:
        """For each string, the probability of each of `classes_`."""
        strings = self._encode(X)
        if not len(strings):
            return np.empty((0, len(self.classes_)))
        return self.classifier_.predict_proba(self._counts.of(strings))

    def _fit(self, strings: EncodedStrings, codes: Codes) -> None:
        self._counts = NgramCounts(strings, self.max_length)
        classifier = self._classifier() if len(self.classes_) > 1 else DummyClassifier()
        weights = None if self.class_weight is None else self._class_weights(codes)[codes]
        with threadpool_limits(1):
            self.classifier_ = classifier.fit(self._counts.of(strings), codes, weights)
        self.n_ngrams_ = self._counts.size

    def _classify(self, strings: EncodedStrings) -> Codes:
        return self.predict_proba(strings).argmax(axis=1)

    def result_columns(self) -> dict[str, int]:
        """The number of n-grams, which a study records as `model_size`."""
        return {"size": self.n_ngrams_}

    def _check_parameters(self) -> None:
        super()._check_parameters()
        require(is_count(self.max_length), "max_length", self.max_length, "1 or more")

    def _classifier(self) -> Any:
        raise NotImplementedError


class NgramLogistic(_NgramClassifier):
    """scikit-learn's logistic regression on counts of n-grams, untuned.

    Parameters
    ----------
    max_length : int, default=3
        The longest n-gram. All shorter ones are counted too.
    C : float, default=1.0
        The inverse strength of the L2 penalty.
    class_weight : "balanced" or mapping, default=None
        The weight of the strings of each label.

    Attributes
    ----------
    classes_ : ndarray
        The labels, sorted.
    n_ngrams_ : int
        The number of distinct n-grams in the training strings.
    classifier_ : LogisticRegression
        The fitted model of the counts. Its classes are indices into `classes_`.

    Examples
    --------
    >>> model = NgramLogistic().fit(["abab", "abb", "bba", "baa"], [1, 1, 0, 0])
    >>> model.predict(["aab", "ba"]).tolist()
    [1, 0]
    """

    def __init__(
        self,
        max_length: int = 3,
        C: float = 1.0,
        class_weight: Mapping[Any, float] | str | None = None,
    ) -> None:
        self.max_length = max_length
        self.C = C
        self.class_weight = class_weight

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
    class_weight : "balanced" or mapping, default=None
        The weight of the strings of each label.

    Attributes
    ----------
    classes_ : ndarray
        The labels, sorted.
    n_ngrams_ : int
        The number of distinct n-grams in the training strings.
    classifier_ : RandomForestClassifier
        The fitted model of the counts. Its classes are indices into `classes_`.

    Examples
    --------
    >>> model = NgramForest(n_estimators=20).fit(["ab", "ba", "cc"] * 3, ["x", "y", "z"] * 3)
    >>> model.predict(["ba", "cc"]).tolist()
    ['y', 'z']
    """

    def __init__(
        self,
        max_length: int = 3,
        n_estimators: int = 100,
        random_state: Any = 0,
        class_weight: Mapping[Any, float] | str | None = None,
    ) -> None:
        self.max_length = max_length
        self.n_estimators = n_estimators
        self.random_state = random_state
        self.class_weight = class_weight

    def _check_parameters(self) -> None:
        super()._check_parameters()
        require(is_count(self.n_estimators), "n_estimators", self.n_estimators, "1 or more")

    def _classifier(self) -> Any:
        from sklearn.ensemble import RandomForestClassifier

        return RandomForestClassifier(self.n_estimators, random_state=self.random_state)
