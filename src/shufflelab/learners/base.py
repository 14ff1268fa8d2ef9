"""What all learners share: input checks, labels and prediction."""

from collections.abc import Iterable
from math import isfinite
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError

from shufflelab.common.errors import InputError
from shufflelab.language.hypotheses import Hypothesis
from shufflelab.language.strings import EncodedStrings, Strings, encode
from shufflelab.learners.labels import positive_flags


class StringClassifier(ClassifierMixin, BaseEstimator):
    """A binary classifier over strings. Subclasses see encoded strings and Boolean labels."""

    positive_label: Any

    def fit(self, X: Strings, y: Iterable[Any]) -> Self:
        """Learn from strings `X` and labels `y`. A sample with one class predicts that class."""
        self._check_parameters()
        strings, labels = encode(X), _label_array(y)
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
        """The label of each string."""
        self._check_fitted()
        accepted = self._accepts(encode(X))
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
    """A classifier whose whole model is the pattern in `hypothesis_`."""

    hypothesis_: Hypothesis

    def _fit(self, strings: EncodedStrings, positive: NDArray[np.bool_]) -> None:
        self.hypothesis_ = self._learn(strings, positive)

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
