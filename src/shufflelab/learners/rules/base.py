"""What the rule list and the scorecard share as scikit-learn classifiers."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shufflelab.language.base import Hypothesis
from shufflelab.language.models import Explanation, PatternModel
from shufflelab.language.strings import EncodedStrings, Strings
from shufflelab.learners.base import Codes, StringClassifier, is_positive, require
from shufflelab.learners.labels import positive_class
from shufflelab.learners.rules.sample import WeightedSample
from shufflelab.learners.rules.weights import merged, read_weights, reweighted

ProgressNote = Callable[[str], object]


class PatternModelLearner(StringClassifier):
    """A classifier of any number of classes, whose whole model is `model_`."""

    takes_many_classes = True

    ties: bool
    class_weight: Mapping[Any, float] | str | None
    effort: float
    positive_label: Any
    model_: PatternModel
    hypothesis_: Hypothesis

    def fit(
        self,
        X: Strings,
        y: Iterable[Any],
        sample_weight: ArrayLike | None = None,
        *,
        progress: ProgressNote | None = None,
    ) -> Self:
        """Learn from strings and their labels.

        Parameters
        ----------
        X : iterable of str, or of sequences of tokens
            The strings.
        y : array-like of shape (n_strings,)
            Their labels.
        sample_weight : array-like of shape (n_strings,), default=None
            How much each string matters. Whole numbers up to a million act as repeats. Of other
            weights, only the ratios count.
        progress : callable, default=None
            Called now and then with a few words on how far the fit has come.
        """
        with self._fitting(X, y) as (strings, codes):
            classes = self.classes_.tolist()
            weights, repeats = read_weights(sample_weight, len(codes))
            sample = merged(strings, codes, weights, repeats, len(classes))
            if self.class_weight is not None:
                factors = self._class_weights(codes, weights)[sample.labels]
                sample = sample.with_weights(reweighted(sample.weights, factors))
            names, positive = tuple(map(str, classes)), positive_class(classes, self.positive_label)
            self.model_ = self._learn_model(sample, names, positive, progress or (lambda _: None))
            self.hypothesis_ = self._simplest()
        return self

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
        strings = self._encode(X)
        return self.model_.probabilities(strings)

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
        strings = self._encode(X)
        return self.model_.explain_all(strings)

    def result_columns(self) -> dict[str, int]:
        """What a study records of the model: its number of distinct patterns."""
        return {"size": self.model_.size}

    def _learn_model(
        self,
        sample: WeightedSample,
        classes: tuple[str, ...],
        positive: int | None,
        progress: ProgressNote,
    ) -> PatternModel:
        raise NotImplementedError

    def _simplest(self) -> Hypothesis:
        return self.model_

    def _classify(self, strings: EncodedStrings) -> Codes:
        return self.model_.classify(strings)

    def _check_parameters(self) -> None:
        super()._check_parameters()
        self._require_flags("ties")
        require(is_positive(self.effort), "effort", self.effort, "a positive number")
