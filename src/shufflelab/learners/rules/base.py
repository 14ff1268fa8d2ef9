"""What the rule list and the scorecard share as scikit-learn classifiers."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shufflelab.common.errors import InputError
from shufflelab.language.base import Hypothesis
from shufflelab.language.models import Explanation, PatternModel
from shufflelab.language.strings import EncodedStrings, Strings
from shufflelab.learners.base import (
    StringClassifier,
    _classes,
    _label_array,
    is_count,
    is_positive,
    require,
    unfitted_on_failure,
)
from shufflelab.learners.labels import known_positive, spelling
from shufflelab.learners.rules.sample import WeightedSample

Progress = Callable[[str], object]

# Positions in the index are 32-bit.
_MAX_CELLS = 2**31 - 1024


class PatternModelLearner(StringClassifier):
    """A classifier of any number of classes, whose whole model is `model_`."""

    ties: bool
    class_weight: Mapping[Any, float] | str | None
    effort: float
    random_state: int | None
    model_: PatternModel
    hypothesis_: Hypothesis

    def fit(
        self,
        X: Strings,
        y: Iterable[Any],
        sample_weight: ArrayLike | None = None,
        *,
        progress: Progress | None = None,
    ) -> Self:
        """Learn from strings and their labels.

        Parameters
        ----------
        X : iterable of str, or of sequences of tokens
            The strings.
        y : array-like of shape (n_strings,)
            Their labels.
        sample_weight : array-like of shape (n_strings,), default=None
            How much each string matters. Only the ratios count; 0 leaves a string out.
        progress : callable, default=None
            Called now and then with a few words on how far the fit has come.
        """
        with unfitted_on_failure(self):
            self._check_parameters()
            strings, given = self._encode_training(X), _label_array(y)
            self._fit_model(strings, given, sample_weight, progress or (lambda _: None))
        return self

    def _fit_model(
        self,
        strings: EncodedStrings,
        given: NDArray[Any],
        sample_weight: ArrayLike | None,
        progress: Progress,
    ) -> None:
        if len(strings) != len(given):
            raise InputError(f"There are {len(strings)} strings but {len(given)} labels.")
        if not len(given):
            raise InputError("There are no strings to learn from.")
        if len(strings.codes) + 2 * len(strings) > _MAX_CELLS:
            raise InputError("The strings have over two billion symbols in all; use a sample.")
        classes = _classes(given)
        labels, positive = np.searchsorted(classes, given), self._positive(classes.tolist())
        weights = _sample_weights(sample_weight, len(labels))
        weights *= self._class_weights(classes.tolist(), np.bincount(labels, weights))[labels]
        kept = weights > 0
        sample = WeightedSample(strings.take(kept), labels[kept], weights[kept], len(classes))
        names = tuple(map(str, classes.tolist()))
        self.model_ = self._learn_model(sample, names, positive, progress)
        self.hypothesis_, self.classes_ = self._simplest(), classes

    def predict(self, X: Strings) -> NDArray[Any]:
        """The likeliest label of each string.

        Parameters
        ----------
        X : iterable of str or of token sequences
            The strings.

        Returns
        -------
        ndarray of shape (n_strings,)
        """
        self._check_fitted()
        return self.classes_[self.model_.classify(self._encode(X))]

    def predict_proba(self, X: Strings) -> NDArray[np.float64]:
        """For each string, the probability of each of `classes_`.

        Parameters
        ----------
        X : iterable of str or of token sequences
            The strings.

        Returns
        -------
        ndarray of shape (n_strings, n_classes)
        """
        self._check_fitted()
        return self.model_.probabilities(self._encode(X))

    def decision_function(self, X: Strings) -> NDArray[np.float64]:
        """The log-odds of `classes_[1]` or, with more classes, the log-probability of each.

        Parameters
        ----------
        X : iterable of str or of token sequences
            The strings.

        Returns
        -------
        ndarray of shape (n_strings,) or (n_strings, n_classes)
        """
        logs = np.log(np.maximum(self.predict_proba(X), np.finfo(float).tiny))
        return logs if logs.shape[1] > 2 else logs[:, -1] - logs[:, 0]

    def explain(self, X: Strings) -> list[Explanation]:
        """For each string: its label, the reason, and which patterns fired where.

        Parameters
        ----------
        X : iterable of str or of token sequences
            The strings.

        Returns
        -------
        list of Explanation
        """
        self._check_fitted()
        return [self.model_.explain(string) for string in _decoded(self._encode(X))]

    def result_columns(self) -> dict[str, int]:
        """What a study records of the model: its number of distinct patterns."""
        return {"size": self.model_.size}

    def _learn_model(
        self,
        sample: WeightedSample,
        classes: tuple[str, ...],
        positive: int | None,
        progress: Progress,
    ) -> PatternModel:
        raise NotImplementedError

    def _simplest(self) -> Hypothesis:
        return self.model_

    def _check_parameters(self) -> None:
        require(isinstance(self.ties, bool | np.bool_), "ties", self.ties, "True or False")
        require(is_positive(self.effort), "effort", self.effort, "a positive number")
        seed, weights = self.random_state, self.class_weight
        is_seed = seed is None or is_count(seed, 0)
        require(is_seed, "random_state", seed, "an integer from 0, or None")
        if isinstance(weights, Mapping):
            valid = all(map(is_positive, weights.values()))
        else:
            valid = weights is None or (isinstance(weights, str) and weights == "balanced")
        expected = 'None, "balanced" or a mapping from labels to positive numbers'
        require(valid, "class_weight", weights, expected)

    def _positive(self, classes: list[Any]) -> int | None:
        if self.positive_label is None:
            flags = known_positive(classes) or [False, True]
            return flags.index(True) if len(flags) == len(classes) and any(flags) else None
        if len(classes) > 2:
            raise InputError(f"positive_label needs two classes, but there are {len(classes)}.")
        if self.positive_label in classes:
            return classes.index(self.positive_label)
        if len(classes) == 2:
            label = self.positive_label
            raise InputError(f"positive_label is {label!r}, but the labels are {classes}.")
        return None

    def _class_weights(self, classes: list[Any], totals: NDArray[Any]) -> NDArray[np.float64]:
        if isinstance(self.class_weight, str):
            return 1 / np.where(totals > 0, totals, 1)
        weights, spelt = np.ones(len(classes)), list(map(spelling, classes))
        for key, weight in (self.class_weight or {}).items():
            # A study file can only have text as keys, so the same spelling counts as a match.
            if key not in classes and spelling(key) not in spelt:
                raise InputError(f"class_weight has {key!r}, but the labels are {classes}.")
            weights[classes.index(key) if key in classes else spelt.index(spelling(key))] = weight
        return weights

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = True
        return tags


def _sample_weights(given: ArrayLike | None, count: int) -> NDArray[np.float64]:
    if given is None:
        return np.ones(count)
    try:
        weights = np.array(given, np.float64)
    except (TypeError, ValueError):
        raise InputError("sample_weight must hold numbers.") from None
    if weights.shape != (count,):
        raise InputError(f"sample_weight needs one number for each of the {count} strings.")
    if not np.isfinite(weights).all() or weights.min() < 0 or not weights.any():
        raise InputError("sample_weight must be finite, never negative, and not all zero.")
    return weights / weights.max()


def _decoded(strings: EncodedStrings) -> list[list[str]]:
    symbols = np.array([*strings.alphabet, "\N{REPLACEMENT CHARACTER}"], object)[strings.codes]
    return [part.tolist() for part in np.split(symbols, strings.offsets[1:])[:-1]]
