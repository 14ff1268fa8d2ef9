"""Patterns as features for any scikit-learn model."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.utils.validation import check_is_fitted

from shufflelab.common.errors import InputError
from shufflelab.language.motif import Motif, match_all
from shufflelab.language.strings import Strings
from shufflelab.learners.rules.scorecard import ScorecardLearner
from shufflelab.models.model import Model


class PatternFeatures(TransformerMixin, BaseEstimator):
    """A transformer that gives a column for each pattern: 1 if a string holds it, and else 0.

    Parameters
    ----------
    source : learner or Model, default=None
        A pattern learner, by default a `ScorecardLearner`, is fitted anew by each `fit`, so it is
        safe in cross-validation. A model from `load_model` keeps its patterns, so test the
        pipeline on strings that the model has not seen.

    Attributes
    ----------
    motifs_ : tuple of Motif
        The patterns, in the order of the columns. If none is found, there is one constant column,
        for the empty pattern λ, because scikit-learn's models refuse a table without columns.

    Examples
    --------
    >>> from shufflelab import GreedyLearner
    >>> features = PatternFeatures(GreedyLearner()).fit(["ab", "cab", "ba", "bca"], [1, 1, 0, 0])
    >>> features.get_feature_names_out().tolist(), features.transform(["acb", "ba"]).tolist()
    (['ab'], [[1.0], [0.0]])
    """

    def __init__(self, source: Any = None) -> None:
        self.source = source

    def fit(self, X: Strings, y: Iterable[Any] | None = None) -> Self:
        """Learn the patterns, unless they are those of a saved model.

        Parameters
        ----------
        X : iterable of str or of token sequences
            The strings.
        y : array-like of shape (n_strings,), default=None
            Their labels.
        """
        if isinstance(self.source, Model):
            hypothesis = self.source.hypothesis
        else:
            learner: Any = ScorecardLearner() if self.source is None else clone(self.source)
            if not hasattr(learner.fit(X, y), "hypothesis_"):
                raise InputError(f"{type(learner).__name__} learns no patterns to use as features.")
            hypothesis = learner.hypothesis_
        self.motifs_ = tuple(dict.fromkeys(hypothesis.motifs)) or (Motif(),)
        return self

    def transform(self, X: Strings) -> NDArray[np.float64]:
        """A row for each string, and a column for each of `motifs_`.

        Parameters
        ----------
        X : iterable of str or of token sequences
            The strings.
        """
        check_is_fitted(self)
        strings = self.source.encode(X) if isinstance(self.source, Model) else X
        return match_all(self.motifs_, strings).T.astype(np.float64)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        check_is_fitted(self)
        return np.array(list(map(str, self.motifs_)), object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags
