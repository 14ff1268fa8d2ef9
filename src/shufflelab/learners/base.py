"""What all learners share: checks of input and parameters, labels, and prediction."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from math import isfinite, sqrt
from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError

from shufflelab.common.errors import InputError
from shufflelab.language.columns import has_one_token_each, is_column_of_strings
from shufflelab.language.hypotheses import Hypothesis
from shufflelab.language.strings import EncodedStrings, Strings, encode
from shufflelab.learners.labels import (
    class_weights,
    classes_of,
    known_positive,
    label_array,
    positive_class,
)

Codes = NDArray[np.intp]
"""For each string, the index of its class in `classes_`."""

_SCORED_STRINGS = 1000
# A lead in training errors is clear if it is this many standard errors of a sign test.
_CLEAR_LEAD = 2


class StringClassifier(ClassifierMixin, BaseEstimator):
    """The base of every learner. Subclasses see encoded strings and the indices of classes.

    Attributes
    ----------
    classes_ : ndarray
        The labels of the training sample, sorted.
    """

    takes_many_classes: ClassVar[bool] = False

    # `[["abc"], ["cab"]]` may be a column of strings or two strings of one token. What the learner
    # was fitted on tells which.
    _fitted_on_words: bool | None = None

    def fit(self, X: Strings, y: Iterable[Any]) -> Self:
        """Learn from labelled strings. A sample with one class predicts that class.

        Parameters
        ----------
        X : collection of str or of sequences of tokens
            The strings. An array or data frame with one column of strings will do too.
        y : array-like of shape (n_strings,)
            Their labels.

        Returns
        -------
        self
            The fitted learner. If fitting fails, the learner is left unfitted.
        """
        with self._fitting(X, y) as (strings, codes):
            self._fit(strings, codes)
        return self

    def predict(self, X: Strings) -> NDArray[Any]:
        """Label strings.

        Parameters
        ----------
        X : collection of str or of sequences of tokens
            The strings.

        Returns
        -------
        ndarray of shape (n_strings,)
            One of `classes_` for each string.
        """
        codes = self._classify(self._encode(X))
        return self.classes_[codes]

    def _fit(self, strings: EncodedStrings, codes: Codes) -> None:
        raise NotImplementedError

    def _classify(self, strings: EncodedStrings) -> Codes:
        raise NotImplementedError

    def _check_parameters(self) -> None:
        """Raise `InputError` for a bad parameter. Studies call this before any run."""
        seed, weights = getattr(self, "random_state", None), getattr(self, "class_weight", None)
        is_seed = seed is None or is_count(seed, 0) or isinstance(seed, np.random.RandomState)
        require(is_seed, "random_state", seed, "an integer from 0, a RandomState or None")
        if isinstance(weights, Mapping):
            valid = all(weight == 0 or is_positive(weight) for weight in weights.values())
        else:
            valid = weights is None or (isinstance(weights, str) and weights == "balanced")
        expected = 'None, "balanced" or a mapping from labels to numbers from 0'
        require(valid, "class_weight", weights, expected)

    def _require_flags(self, *names: str) -> None:
        for name in names:
            value = getattr(self, name)
            require(isinstance(value, bool | np.bool_), name, value, "True or False")

    @contextmanager
    def _fitting(self, X: Any, y: Any) -> Iterator[tuple[EncodedStrings, Codes]]:
        """The checked sample. A fit that fails or is interrupted leaves no half of a model."""
        try:
            self._check_parameters()
            strings = encode([row[0] for row in X] if is_column_of_strings(X) else X)
            self._fitted_on_words = any(len(symbol) > 1 for symbol in strings.alphabet)
            labels = label_array(y)
            if len(strings) != len(labels):
                raise InputError(f"There are {len(strings)} strings but {len(labels)} labels.")
            if not len(labels):
                raise InputError("There are no strings to learn from.")
            self.classes_ = classes_of(labels)
            if (count := len(self.classes_)) > 2 and not self.takes_many_classes:
                shown = ", ".join(map(repr, self.classes_[:5].tolist()))
                raise InputError(
                    f"Only binary classification is supported, but there are {count} labels: "
                    f"{shown}{', …' if count > 5 else ''}"
                )
            yield strings, np.searchsorted(self.classes_, labels)
        except BaseException:
            for name in [name for name in vars(self) if name.endswith("_")]:
                delattr(self, name)
            raise

    def _check_fitted(self) -> None:
        if not hasattr(self, "classes_"):
            raise NotFittedError(f"Call fit before using this {type(self).__name__}.")

    def _encode(self, X: Any) -> EncodedStrings:
        """Read the strings to label in the same way as those of training."""
        self._check_fitted()
        if self._fitted_on_words and isinstance(X, np.ndarray) and X.dtype.kind == "U":
            X = X.tolist()
        elif self._fitted_on_words is False and has_one_token_each(X):
            X = [row[0] for row in X]
        return encode(X)

    def _class_weights(self, codes: Codes, weights: Any = None) -> NDArray[np.float64]:
        """The weight of a string of each class. `weights` are the strings' own."""
        given = getattr(self, "class_weight", None)
        return class_weights(given, self.classes_.tolist(), np.bincount(codes, weights))

    def _generator(self) -> np.random.Generator:
        seed = self.random_state
        return np.random.default_rng(
            seed.randint(2**31) if isinstance(seed, np.random.RandomState) else seed
        )

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        tags.classifier_tags.multi_class = self.takes_many_classes
        return tags


class Acceptor(StringClassifier):
    """A classifier of two classes that accepts the strings of one, the positive class."""

    positive_label: Any

    def _fit(self, strings: EncodedStrings, codes: Codes) -> None:
        self._fit_for(strings, codes, positive_class(self.classes_.tolist(), self.positive_label))

    def _fit_for(self, strings: EncodedStrings, codes: Codes, positive: int | None) -> None:
        # The classes of rejected and of accepted strings.
        self._outputs = np.array([1, 0] if positive == 0 else [0, 1]) % len(self.classes_)
        self._fit_positives(strings, codes == positive)

    def _classify(self, strings: EncodedStrings) -> Codes:
        return self._outputs[self._accepts(strings).astype(np.intp)]

    @property
    def positive_label_(self) -> Any:
        self._check_fitted()
        return self.classes_.tolist()[self._outputs[1]]

    @property
    def _sign(self) -> int:
        """Turns a score for the positive class into one for `classes_[-1]`."""
        return 1 if self._outputs[1] == len(self.classes_) - 1 else -1

    def _fit_positives(self, strings: EncodedStrings, positive: NDArray[np.bool_]) -> None:
        raise NotImplementedError

    def _accepts(self, strings: EncodedStrings) -> NDArray[np.bool_]:
        raise NotImplementedError


class PatternLearner(Acceptor):
    """A classifier whose whole model is a pattern.

    Attributes
    ----------
    hypothesis_ : Hypothesis
        The pattern.
    positive_label_ : label
        The label of the strings that it accepts.
    """

    hypothesis_: Hypothesis
    _scores = (-1.0, 1.0)
    """For rejected and for accepted strings."""

    def decision_function(self, X: Strings) -> NDArray[np.float64]:
        """Score strings, for `roc_auc` and one-vs-rest.

        A pattern matches or does not, so there are two scores. The size of each is how often that
        verdict was right on up to 1,000 training strings. This lets one-vs-rest choose the most
        reliable of several patterns that match, and a class where none does.

        Parameters
        ----------
        X : collection of str or of sequences of tokens
            The strings.

        Returns
        -------
        ndarray of shape (n_strings,)
            Between -1 and 1, and positive where `predict` gives `classes_[1]`.

        Examples
        --------
        >>> from shufflelab import GreedyLearner
        >>> learner = GreedyLearner().fit(["ab", "ab", "ba", "ba"], [1, 1, 0, 0])
        >>> learner.decision_function(["cab", "ba"])
        array([ 0.75, -0.75])
        """
        accepted = self._accepts(self._encode(X))
        return self._sign * np.array(self._scores)[accepted.astype(np.intp)]

    def _fit(self, strings: EncodedStrings, codes: Codes) -> None:
        """Unless the class that holds the pattern is named, the other one is tried too."""
        super()._fit(strings, codes)
        if self.positive_label is not None or len(self.classes_) < 2:
            return
        weights = self._class_weights(codes)[codes]
        mistakes = weights * (self._classify(strings) != codes)
        if not mistakes.any():
            return
        other = copy(self)
        other._fit_for(strings, codes, self._outputs[0])
        gains = mistakes - weights * (other._classify(strings) != codes)
        # Labels such as yes and no say which class is meant, so only a clear lead overrules them.
        needed = _CLEAR_LEAD * sqrt(gains @ gains) if known_positive(self.classes_.tolist()) else 0
        if gains.sum() > 0 and gains.sum() >= needed:
            self.__dict__.update(other.__dict__)

    def _fit_positives(self, strings: EncodedStrings, positive: NDArray[np.bool_]) -> None:
        self.hypothesis_ = self._learn(strings, positive)
        rejections, misses, false_alarms, hits = self._outcomes(strings, positive)
        # Laplace's estimates, which are never 0 and so keep a score's sign.
        self._scores = (
            -(rejections + 1) / (rejections + misses + 2),
            (hits + 1) / (hits + false_alarms + 2),
        )

    def _outcomes(self, strings: EncodedStrings, positive: NDArray[np.bool_]) -> list[int]:
        """The counts of right rejections, misses, false alarms and hits in training."""
        rows = np.arange(len(strings))
        if len(rows) > _SCORED_STRINGS:
            rows = np.random.default_rng(0).integers(len(rows), size=_SCORED_STRINGS)
        accepted = self._accepts(strings.take(rows))
        return np.bincount(2 * accepted + positive[rows], minlength=4).tolist()

    def _accepts(self, strings: EncodedStrings) -> NDArray[np.bool_]:
        return self.hypothesis_.accepts(strings)

    def _learn(self, strings: EncodedStrings, positive: NDArray[np.bool_]) -> Hypothesis:
        raise NotImplementedError


def require(holds: bool, name: str, value: Any, expected: str) -> None:
    if not holds:
        raise InputError(f"{name} must be {expected}, not {value!r}.")


def is_count(value: Any, least: int = 1) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool) and int(value) >= least


def is_positive(value: Any) -> bool:
    return (
        isinstance(value, Real)
        and not isinstance(value, bool)
        and isfinite(value)
        and float(value) > 0
    )
