"""The scorecard learner."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from shufflelab.language.scorecard import Scorecard
from shufflelab.learners.base import is_count, require
from shufflelab.learners.rules.base import PatternModelLearner, ProgressNote
from shufflelab.learners.rules.card_fit import fit_scorecard
from shufflelab.learners.rules.sample import WeightedSample
from shufflelab.learners.rules.weights import thinned

_MOST_STRINGS = 100_000


class ScorecardLearner(PatternModelLearner):
    """Learn patterns with weights that add up to class probabilities.

    It suits labels that depend on many cues at once. The model is a logistic regression on which
    patterns a string holds.

    Parameters
    ----------
    max_patterns : int, default=2000
        The most patterns that the scorecard may have.
    ties : bool, default=True
        Let a step of a pattern be tied to the step before, or to an end of the string. With False,
        every pattern is a plain subsequence, and the model is piecewise-testable.
    class_weight : "balanced" or mapping, default=None
        The weights of the strings of each label. "balanced" gives every class the same total.
    effort : float, default=1.0
        Scales the number of rounds of search.
    random_state : int, RandomState or None, default=0
        The seed. None draws a new one for each fit.
    positive_label : label, default=None
        With two classes, the one that the weights speak for. By default it is the positive of a
        known pair such as yes and no, or else the second of `classes_`.

    Attributes
    ----------
    classes_ : ndarray
        The labels, sorted.
    model_ : Scorecard
        The patterns and their weights. `hypothesis_` is the same object.

    Examples
    --------
    >>> strings = ["xaby", "abyx", "yxab", "xbay", "bayx", "ayxb"] * 10
    >>> model = ScorecardLearner(max_patterns=1).fit(strings, [1, 1, 1, 0, 0, 0] * 10)
    >>> print(model.model_.terms[0].motif)
    a:b
    >>> model.predict(["yab", "yba"]).tolist()
    [1, 0]
    """

    model_: Scorecard

    def __init__(
        self,
        *,
        max_patterns: int = 2000,
        ties: bool = True,
        class_weight: Mapping[Any, float] | str | None = None,
        effort: float = 1.0,
        random_state: int | np.random.RandomState | None = 0,
        positive_label: Any = None,
    ) -> None:
        self.max_patterns = max_patterns
        self.ties = ties
        self.class_weight = class_weight
        self.effort = effort
        self.random_state = random_state
        self.positive_label = positive_label

    def _check_parameters(self) -> None:
        require(is_count(self.max_patterns), "max_patterns", self.max_patterns, "1 or more")
        super()._check_parameters()

    def _learn_model(
        self,
        sample: WeightedSample,
        classes: tuple[str, ...],
        positive: int | None,
        progress: ProgressNote,
    ) -> Scorecard:
        rng, most = self._generator(), int(self.max_patterns)
        ties = bool(self.ties)
        part = thinned(sample, _MOST_STRINGS, rng)
        card = fit_scorecard(part, classes, positive, most, ties, self.effort, rng, progress)
        if part is sample:
            return card
        progress("counting")
        strings, terms = sample.strings, card.terms
        counted = (replace(t, counts=sample.counts(t.motif.accepts(strings))) for t in terms)
        return replace(card, terms=tuple(counted))
