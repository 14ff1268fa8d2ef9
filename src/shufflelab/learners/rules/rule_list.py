"""The rule-list learner."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.errors import InputError
from shufflelab.language.base import Hypothesis
from shufflelab.language.motif import match_all
from shufflelab.language.rule_list import Rule, RuleList
from shufflelab.learners.base import is_count, require
from shufflelab.learners.rules.base import PatternModelLearner, ProgressNote
from shufflelab.learners.rules.class_groups import MOST_CLASSES_AT_ONCE, fit_in_groups
from shufflelab.learners.rules.imitation import enlarged
from shufflelab.learners.rules.list_cost import Rules
from shufflelab.learners.rules.list_fit import fit_rules, is_complete
from shufflelab.learners.rules.list_search import ListSearch
from shufflelab.learners.rules.pool import Pool
from shufflelab.learners.rules.sample import WeightedSample
from shufflelab.learners.rules.second_look import second_look, symbols_with
from shufflelab.learners.rules.tighten import tighten
from shufflelab.learners.rules.weights import thinned

_RULES, _RULES_PER_CLASS = 16, 2
_MOST_CLASSES = 250
# A larger sample gains nothing from a few more strings that a scorecard labels.
_SMALL_SAMPLE = 20_000
# Patterns are sought in this many strings at a time.
_MOST_STRINGS = 50_000
# After one look at the errors in a larger sample, the next can correct the rules that it added.
_SECOND_LOOKS = 2


class RuleListLearner(PatternModelLearner):
    """Learn an ordered list of rules about the patterns that a string has or lacks.

    It seeks the list that describes the labels most briefly, errors included. So it needs neither
    the number of rules, nor which class holds the patterns, nor the share of wrong labels. It
    takes up to 250 classes.

    Parameters
    ----------
    max_rules : int, default=None
        The most rules that the list may have before its closing "otherwise". None allows 16, or two
        for each class if that is more.
    max_conditions : int, default=3
        The most tests that one rule may join with "and".
    ties : bool, default=True
        Let a step of a pattern be tied to the step before, or to an end of the string. With False,
        every pattern is a plain subsequence, and the model is piecewise-testable.
    tighten : bool, default=False
        Among lists with no more training errors, prefer the one under which the strings of each
        class are likeliest. It assumes that symbols are otherwise independent. With `ties`, the
        patterns may then also count a run, and ignore some symbols.
    class_weight : "balanced" or mapping, default=None
        The weights of the strings of each label. "balanced" gives every class the same total.
    effort : float, default=1.0
        Scales the budgets of the search, which count steps and never time.
    random_state : int, RandomState or None, default=0
        The seed. None draws a new one for each fit.
    positive_label : label, default=None
        With two classes, the one whose strings `hypothesis_` accepts. By default it is the positive
        of a known pair such as yes and no, or else the second of `classes_`.

    Attributes
    ----------
    classes_ : ndarray
        The labels, sorted.
    model_ : RuleList
        The rules, each with its coverage and precision.
    hypothesis_ : RuleList or ShuffleIdeal
        `model_`, or just a pattern if the list says that the positive strings hold that pattern.

    Examples
    --------
    >>> from itertools import product
    >>> strings = ["".join(letters) for letters in product("abc", repeat=5)]
    >>> labels = ["yes" if "ab" in string or "c" not in string else "no" for string in strings]
    >>> print(RuleListLearner().fit(strings, labels).model_)
    has a:b → yes; has c → no; otherwise yes
    """

    model_: RuleList

    def __init__(
        self,
        *,
        max_rules: int | None = None,
        max_conditions: int = 3,
        ties: bool = True,
        tighten: bool = False,
        class_weight: Mapping[Any, float] | str | None = None,
        effort: float = 1.0,
        random_state: int | np.random.RandomState | None = 0,
        positive_label: Any = None,
    ) -> None:
        self.max_rules = max_rules
        self.max_conditions = max_conditions
        self.ties = ties
        self.tighten = tighten
        self.class_weight = class_weight
        self.effort = effort
        self.random_state = random_state
        self.positive_label = positive_label

    def _check_parameters(self) -> None:
        most = self.max_rules
        require(most is None or is_count(most), "max_rules", most, "1 or more, or None")
        require(is_count(self.max_conditions), "max_conditions", self.max_conditions, "1 or more")
        self._require_flags("tighten")
        super()._check_parameters()

    def _learn_model(
        self,
        sample: WeightedSample,
        classes: tuple[str, ...],
        positive: int | None,
        progress: ProgressNote,
    ) -> RuleList:
        if len(classes) > _MOST_CLASSES:
            raise InputError(
                f"A rule list takes at most {_MOST_CLASSES} classes, but there are "
                f"{len(classes):,}. Check that the labels are the right ones. If so, merge "
                "some classes, or use the learner scorecard or ngram-tuned."
            )
        rng = self._generator()
        seed = int(rng.integers(2**31))
        most = self.max_rules or max(_RULES, _RULES_PER_CLASS * len(classes))
        part = thinned(sample, _MOST_STRINGS, rng)
        search = ListSearch(Pool(part, bool(self.ties)), most, self.max_conditions, progress)
        model = self._fit_list(search, RuleList(classes, positive, ()), seed)
        if part is not sample:
            first = _counted(model, sample)
            model = self._with_rare_rules(first, sample, search, rng)
            if self.tighten and model != first:
                # Tightening must see the strings of the new rules, or it would drop those rules.
                mended = _is_wrong(first, sample) & ~_is_wrong(model, sample)
                part = thinned(sample, _MOST_STRINGS, rng, mended)
                search = search.in_sample(part.with_symbols(symbols_with(model, part)))
        if self.tighten:
            tight = tighten(model, search, self.effort, seed)
            if tight != model:
                model = min(_counted(tight, sample), model, key=lambda each: _errors(each, sample))
        return model

    def _fit_list(self, search: ListSearch, empty: RuleList, seed: int) -> RuleList:
        """A list for the strings of the search. `empty` has the classes."""
        sample, effort = search.pool.sample, self.effort
        has_many_classes = sample.classes > MOST_CLASSES_AT_ONCE

        def as_model(search: ListSearch, found: Rules) -> RuleList:
            return _counted(replace(empty, rules=search.as_rules(found)), sample)

        if has_many_classes:
            found = fit_in_groups(search, effort, seed)
            is_done = not found or is_complete(search, found)
        else:
            found, is_done = fit_rules(search, effort, seed)
        model = as_model(search, found)
        if is_done or len(sample) > _SMALL_SAMPLE:
            return model
        search = search.in_sample(enlarged(sample, bool(self.ties), effort, seed, search.progress))
        found = fit_in_groups(search, effort, seed) if has_many_classes else search.run((), effort)
        imitation = _pruned(as_model(search, found), sample)
        return min(model, imitation, key=lambda option: _errors(option, sample))

    def _with_rare_rules(
        self, model: RuleList, sample: WeightedSample, search: ListSearch, rng: np.random.Generator
    ) -> RuleList:
        """The list with any rules that the strings which were searched were too few to show."""
        for _ in range(_SECOND_LOOKS):
            rules = second_look(model, sample, search, _MOST_STRINGS, self.effort, rng)
            if rules is None:
                break
            model = _counted(replace(model, rules=rules), sample)
        return model

    def _simplest(self) -> Hypothesis:
        pattern = self.model_.as_ideal()
        return self.model_ if pattern is None else pattern


def _counted(model: RuleList, sample: WeightedSample) -> RuleList:
    """The list with each rule's counts and probabilities taken from the sample.

    Each rule starts with one string, half of it spread evenly and half as the rule had it. So a
    rule keeps its label where the sample favours none.
    """
    takers, rules = model.first_rules(match_all(model.motifs, sample.strings)), []
    for place, rule in enumerate(model.rules):
        taken = takers == place
        weights = np.bincount(sample.labels[taken], sample.weights[taken], sample.classes)
        weights = weights + (np.array(rule.probabilities) + 1 / sample.classes) / 2
        probabilities = tuple((weights / weights.sum()).tolist())
        rules.append(Rule(rule.conditions, sample.counts(taken), probabilities))
    return replace(model, rules=tuple(rules))


def _pruned(model: RuleList, sample: WeightedSample) -> RuleList:
    """The list without the rules that change the label of no training string."""
    held = dict(zip(model.motifs, match_all(model.motifs, sample.strings), strict=True))

    def labels(option: RuleList) -> list[int]:
        table = np.array([held[motif] for motif in option.motifs], np.bool_)
        takers = option.first_rules(table.reshape(-1, len(sample)))
        return np.array([rule.label for rule in option.rules])[takers].tolist()

    expected = labels(model)
    for place in reversed(range(len(model.rules) - 1)):
        shorter = replace(model, rules=model.rules[:place] + model.rules[place + 1 :])
        model = shorter if labels(shorter) == expected else model
    return _counted(model, sample)


def _is_wrong(model: RuleList, sample: WeightedSample) -> NDArray[np.bool_]:
    return model.classify(sample.strings) != sample.labels


def _errors(model: RuleList, sample: WeightedSample) -> float:
    return float(sample.weights @ _is_wrong(model, sample))
