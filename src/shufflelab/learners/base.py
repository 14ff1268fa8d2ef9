"""What all learners share: input checks, labels and prediction."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from math import isfinite
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError

from shufflelab.common.errors import InputError
from shufflelab.language.columns import has_one_token_each, is_column_of_strings
from shufflelab.language.hypotheses import Hypothesis
from shufflelab.language.strings import EncodedStrings, Strings, encode
from shufflelab.learners.labels import positive_flags

_SCORED_STRINGS = 1000


class StringInputMixin:
    """Reads `X` in the same way for prediction as for fitting.

    `[["abc"], ["cab"]]` may be a column of strings or two strings of one token. What the learner
    was fitted on tells which.
    """

    _fitted_on_words: bool | None = None

    def _encode_training(self, X: Any) -> EncodedStrings:
        if is_column_of_strings(X):
            X = [row[0] for row in X]
        strings = encode(X)
        self._fitted_on_words = any(len(symbol) > 1 for symbol in strings.alphabet)
        return strings

    def _encode(self, X: Any) -> EncodedStrings:
        if self._fitted_on_words and isinstance(X, np.ndarray) and X.dtype.kind == "U":
            X = X.tolist()
        elif self._fitted_on_words is False and has_one_token_each(X):
            X = [row[0] for row in X]
        return encode(X)


@contextmanager
def unfitted_on_failure(learner: object) -> Iterator[None]:
    """Wrap a fit in this, so that one that fails or is interrupted leaves no half of a model."""
    try:
        yield
    except BaseException:
        for name in [name for name in vars(learner) if name.endswith("_")]:
            delattr(learner, name)
        raise


class StringClassifier(StringInputMixin, ClassifierMixin, BaseEstimator):
    """A binary classifier over strings. Subclasses see encoded strings and Boolean labels.

    Attributes
    ----------
    classes_ : ndarray
        The one or two labels of the training sample, sorted.

    Notes
    -----
    The positive class is the one whose strings hold the pattern. Of 1 and 0, 1 and -1, true and
    false, yes and no, and + and -, it is the first; for other labels set `positive_label`.

    `VotingClassifier` and `StackingClassifier` recode the labels as 0 and 1 in sorted order before
    a learner sees them, so the label that sorts last becomes the positive one. Where the other
    should be, give the learner `positive_label=0`, or fit on `y == your_positive_label`.
    """

    positive_label: Any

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
        with unfitted_on_failure(self):
            self._check_parameters()
            strings, labels = self._encode_training(X), _label_array(y)
            if len(strings) != len(labels):
                raise InputError(f"There are {len(strings)} strings but {len(labels)} labels.")
            if not len(labels):
                raise InputError("There are no strings to learn from.")
            self.classes_ = _classes(labels)
            flags = np.array(positive_flags(self.classes_.tolist(), self.positive_label))
            # The labels to predict for rejected and for accepted strings.
            self._outputs = self.classes_[[flags.argmin(), flags.argmax()]]
            self._fit(strings, (labels == self._outputs[1]) & flags.any())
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
        self._check_fitted()
        accepted = self._accepts(self._encode(X))
        return self._outputs[accepted.astype(np.intp)]

    def _check_fitted(self) -> None:
        if not hasattr(self, "classes_"):
            raise NotFittedError(f"Call fit before using this {type(self).__name__}.")

    def _check_parameters(self) -> None:
        """Raise `InputError` for a bad parameter. Studies call this before any run."""

    def _fit(self, strings: EncodedStrings, positive: NDArray[np.bool_]) -> None:
        raise NotImplementedError

    def _accepts(self, strings: EncodedStrings) -> NDArray[np.bool_]:
        raise NotImplementedError

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        tags.classifier_tags.multi_class = False
        return tags


class PatternLearner(StringClassifier):
    """A classifier whose whole model is a pattern.

    Attributes
    ----------
    hypothesis_ : Hypothesis
        The pattern. Strings that it accepts get the positive label.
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
        self._check_fitted()
        scores = np.array(self._scores) * (1 if self._outputs[1] == self.classes_[-1] else -1)
        return scores[self._accepts(self._encode(X)).astype(np.intp)]

    def _fit(self, strings: EncodedStrings, positive: NDArray[np.bool_]) -> None:
        self.hypothesis_ = self._learn(strings, positive)
        rows = np.arange(len(strings))
        if len(rows) > _SCORED_STRINGS:
            rows = np.random.default_rng(0).integers(len(rows), size=_SCORED_STRINGS)
        accepted, positive = self._accepts(strings.take(rows)), positive[rows]
        self._scores = (-_share(~positive[~accepted]), _share(positive[accepted]))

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


def _share(is_right: NDArray[np.bool_]) -> float:
    """Laplace's estimate, which is never 0 and so keeps a score's sign."""
    return (np.count_nonzero(is_right) + 1) / (len(is_right) + 2)


def _label_array(y: Any) -> NDArray[Any]:
    labels = np.asarray(y if hasattr(y, "__len__") or y is None else list(y))
    if labels.ndim == 2 and labels.shape[1] == 1:
        return labels[:, 0]
    if labels.ndim != 1:
        raise InputError("Expected one label for each string, in a flat collection.")
    return labels


def _classes(labels: NDArray[Any]) -> NDArray[Any]:
    try:
        classes = np.unique(labels)
    except TypeError:
        raise InputError("Some labels are missing, or of another type than the rest.") from None
    if any(label is None or label != label for label in classes.tolist()):
        raise InputError("Some labels are missing.")
    return classes
