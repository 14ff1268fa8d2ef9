"""The search learner, which is not in the paper."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.errors import InputError
from shufflelab.language.hypotheses import IdealUnion, union_of
from shufflelab.language.motif import ShuffleIdeal
from shufflelab.language.strings import EncodedStrings
from shufflelab.learners.base import PatternLearner, is_count, is_positive, require
from shufflelab.learners.search.exact import branch_and_bound
from shufflelab.learners.search.objective import objective_of
from shufflelab.learners.search.tighten import tighten
from shufflelab.learners.search.union import UnionSearch

# Machine words that branch and bound may visit at effort 1: some ten seconds.
_EXACT_BUDGET = 2e10


class SearchLearner(PatternLearner):
    """Search for the pattern that describes the labels most briefly, errors included.

    It needs neither the pattern's length nor the share of wrong labels.

    Parameters
    ----------
    symbol_sets : bool, default=False
        Let a step be a set of symbols, as in `(a|b|d)a(b|c)`.
    max_patterns : int, default=1
        Learn a union of up to this many patterns; fewer if the sample needs fewer.
    exact : bool, default=False
        Minimise the training error over all single patterns without sets, however long, and prove
        the minimum if the budget allows.
    tighten : bool, default=False
        Among the hypotheses that get the same training strings right, prefer the one under which
        the strings of each class are likeliest. It helps where one class is far rarer among random
        strings than in the sample, and assumes that symbols are otherwise independent.
    class_weight : "balanced", mapping or None, default=None
        The weight of the strings of each label.
    effort : float, default=1.0
        Scales the budgets, which count steps and never time.
    random_state : int, RandomState or None, default=0
        The seed. None draws a new one for each fit.
    positive_label : object, default=None
        The label of the strings that contain the pattern. By default both classes are tried.

    Attributes
    ----------
    hypothesis_ : ShuffleIdeal or IdealUnion
        The pattern, or a union of patterns. The empty union rejects everything.
    positive_label_ : label
        The label of the strings that `hypothesis_` accepts.
    classes_ : ndarray
        The labels seen in `fit`, sorted.
    training_error_ : float
        The share of the training strings, by weight, that it labels wrongly.
    lower_bound_ : float
        No pattern has a lower training error than this. It is 0 unless `exact` is set.
    optimal_ : bool
        Whether `training_error_` is proved to be the minimum.

    Examples
    --------
    >>> model = SearchLearner().fit(["abc", "acb", "cba", "bca"], [1, 1, 0, 0])
    >>> print(model.hypothesis_, model.training_error_)
    ab 0.0
    >>> model.predict(["cab", "ba"]).tolist()
    [1, 0]
    """

    def __init__(
        self,
        *,
        symbol_sets: bool = False,
        max_patterns: int = 1,
        exact: bool = False,
        tighten: bool = False,
        class_weight: Mapping[Any, float] | str | None = None,
        effort: float = 1.0,
        random_state: int | np.random.RandomState | None = 0,
        positive_label: Any = None,
    ) -> None:
        self.symbol_sets = symbol_sets
        self.max_patterns = max_patterns
        self.exact = exact
        self.tighten = tighten
        self.class_weight = class_weight
        self.effort = effort
        self.random_state = random_state
        self.positive_label = positive_label

    def _check_parameters(self) -> None:
        super()._check_parameters()
        self._require_flags("symbol_sets", "exact", "tighten")
        require(is_count(self.max_patterns), "max_patterns", self.max_patterns, "1 or more")
        require(is_positive(self.effort), "effort", self.effort, "a positive number")
        if self.exact and self.tighten:
            raise InputError("exact=True judges by training errors alone. Drop exact or tighten.")
        if self.exact and (self.symbol_sets or self.max_patterns > 1):
            raise InputError(
                "exact=True covers single patterns without sets. "
                "Drop exact, or drop symbol_sets and max_patterns."
            )

    def _learn(
        self, strings: EncodedStrings, positive: NDArray[np.bool_]
    ) -> ShuffleIdeal | IdealUnion:
        sizes = np.bincount(positive, minlength=2)
        alarm, miss = self._class_weights(self._outputs[positive.astype(np.intp)])[self._outputs]
        if not (alarm * sizes[0] and miss * sizes[1]):
            self.training_error_, self.lower_bound_, self.optimal_ = 0.0, 0.0, True
            return ShuffleIdeal() if miss * sizes[1] else IdealUnion()
        objective = objective_of(int(sizes[0]), int(sizes[1]), alarm, miss, len(strings.alphabet))
        rng = self._generator()
        search = UnionSearch(strings, positive, objective, bool(self.symbol_sets), self.effort, rng)
        members = search.run(self.max_patterns)
        if self.tighten:
            members = tighten(search, members, self.max_patterns)
        hypothesis = union_of(members)
        misses, alarms = search.errors(hypothesis.accepts(strings))
        errors, bound = objective.miss_weight * misses + objective.alarm_weight * alarms, 0.0
        if self.exact:
            if objective.alarm_weight * objective.negatives < errors:
                hypothesis, errors = ShuffleIdeal(), objective.alarm_weight * objective.negatives
            budget = _EXACT_BUDGET * self.effort
            codes, errors, bound = branch_and_bound(strings, positive, objective, errors, budget)
            if len(codes):
                hypothesis = ShuffleIdeal(strings.alphabet[code] for code in codes)
        self.training_error_, self.lower_bound_ = errors / len(strings), bound / len(strings)
        self.optimal_ = bool(bound >= errors)
        return hypothesis
