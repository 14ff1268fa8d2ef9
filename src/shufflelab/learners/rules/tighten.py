"""Among the rule lists that keep a list's right labels, the one that makes the strings likeliest.

The score is that of `SearchLearner(tighten=True)`: the nats that it takes to write the patterns
down, plus the log-probability of each training string's class under a background model.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache

import numpy as np
from numpy.typing import NDArray

from shufflelab.language.motif import Motif
from shufflelab.language.rule_list import Condition, Rule, RuleList
from shufflelab.learners.rules.sample import WeightedSample
from shufflelab.learners.search.background import Background, Partition
from shufflelab.learners.search.estimator import SearchLearner
from shufflelab.learners.search.tightening import Descent

# Lists that may be scored at effort 1.
_BUDGET = 1000
_UNION_MEMBERS, _UNION_EFFORT = 8, 0.3


def tighten(
    model: RuleList,
    sample: WeightedSample,
    most_rules: int,
    effort: float,
    seed: int,
    progress: Callable[[str], object],
) -> RuleList:
    """A list with no more training errors. Its counts and probabilities are still to be set."""
    if len(model.rules) == 1:
        return model
    search = _Tightening(model, sample, effort, progress)
    starts = [model]
    if sample.classes == 2:
        # Edits cannot split one pattern into several, so unions are sought anew: in place of the
        # whole list, and of its last run of rules for one class.
        labels = [rule.label for rule in model.rules[:-1]]
        run = max(
            (place + 1 for place, label in enumerate(labels) if label != labels[-1]), default=0
        )
        # A class can be a union only if a string with every pattern is in it, and a bare one not.
        bare, full = _classify(model, np.tile([False, True], (len(model.motifs), 1))).tolist()
        for kept, label in dict.fromkeys(
            ([(0, full)] if bare != full else []) + [(run, labels[-1])]
        ):
            progress("tightening")
            most, share = min(most_rules - kept, _UNION_MEMBERS), effort * _UNION_EFFORT
            starts.append(_ending_in_union(model, kept, label, sample, most, share, seed))
    errors = search.errors(model)
    starts = [start for start in dict.fromkeys(starts) if search.errors(start) <= errors + 1e-9]
    start = min(starts, key=search.descent.score)
    if np.isinf(search.descent.score(start)):
        return start
    return search.descent.run(start, lambda _: [search.harmless_edits])


def _ending_in_union(
    model: RuleList,
    kept: int,
    label: int,
    sample: WeightedSample,
    most: int,
    effort: float,
    seed: int,
) -> RuleList:
    """The first `kept` rules, and then a tightened union of patterns for the strings left."""
    head = model.rules[:kept]
    taken = replace(model, rules=(*(_rule(r.conditions, 1, 2) for r in head), _rule((), 0, 2)))
    left = taken.classify(sample.strings) == 0
    learner = SearchLearner(
        max_patterns=most, tighten=True, effort=effort, random_state=seed, positive_label=True
    )
    if not left.any():
        return model
    union = learner.fit(sample.strings.take(left), sample.labels[left] == label).hypothesis_
    members = (_rule((Condition(motif, True),), label, 2) for motif in union.motifs if motif.steps)
    return replace(model, rules=(*head, *members, _rule((), 1 - label, 2)))


def _rule(conditions: tuple[Condition, ...], label: int, classes: int) -> Rule:
    return Rule(conditions, (0,) * classes, tuple(float(c == label) for c in range(classes)))


class _Tightening:
    def __init__(
        self,
        model: RuleList,
        sample: WeightedSample,
        effort: float,
        progress: Callable[[str], object],
    ) -> None:
        self._sample, self._progress = sample, progress
        self._held = cache(lambda motif: motif.accepts(sample.strings))
        self._background = Background(sample.strings, sample.classes)
        if _is_plain(model):
            self._background.refit(_partition(model), self._predicted(model))
        self.descent = Descent(self._score, _BUDGET * effort)

    def errors(self, model: RuleList) -> float:
        return float(self._sample.weights @ (self._predicted(model) != self._sample.labels))

    def harmless_edits(self, model: RuleList) -> Iterator[RuleList]:
        """Those that keep every right label."""
        labels = self._sample.labels
        right = self._predicted(model) == labels
        return (each for each in _edits(model) if (self._predicted(each) == labels)[right].all())

    def _predicted(self, model: RuleList) -> NDArray[np.intp]:
        self._progress("tightening")
        held = np.array([self._held(motif) for motif in model.motifs], np.bool_)
        return _classify(model, held.reshape(len(model.motifs), len(self._sample)))

    def _score(self, model: RuleList) -> float:
        if not _is_plain(model):
            return np.inf
        symbols = sum(len(motif.steps) + 1 for rule in model.rules for motif, _ in rule.conditions)
        likelihood = self._background.score(_partition(model), self._predicted(model))
        return self._sample.symbol_price * symbols + likelihood


def _is_plain(model: RuleList) -> bool:
    return all(motif.is_plain for motif in model.motifs)


def _classify(model: RuleList, held: NDArray[np.bool_]) -> NDArray[np.intp]:
    return np.array([rule.label for rule in model.rules])[model.first_rules(held)]


def _partition(model: RuleList) -> Partition:
    """A pattern that settles the class by itself makes all the others irrelevant."""
    alone = np.eye(len(model.motifs), dtype=np.bool_)
    labels = _classify(model, alone)
    settles = np.array([model.is_settled(row) for row in alone.tolist()], np.bool_)
    settles &= labels == _classify(model, np.ones((len(alone), 1), np.bool_))
    return Partition(model.motifs, lambda held: _classify(model, held.T), settles[:, None] | alone)


def _edits(model: RuleList) -> Iterator[RuleList]:
    """The list without a rule or a test, or with one symbol of one pattern changed."""
    for place, rule in enumerate(model.rules[:-1]):
        before, after = model.rules[:place], model.rules[place + 1 :]
        yield replace(model, rules=before + after)
        for index, (motif, has) in enumerate(rule.conditions):
            others = rule.conditions[:index] + rule.conditions[index + 1 :]
            edited = [(*others, Condition(near, has)) for near in _near(motif, model.symbols)]
            for conditions in filter(None, [others, *edited]):
                yield replace(model, rules=(*before, replace(rule, conditions=conditions), *after))


def _near(motif: Motif, symbols: Iterable[str]) -> Iterator[Motif]:
    """The plain patterns one insertion, substitution or deletion away."""
    steps, middles = motif.steps, [(), *(((symbol,),) for symbol in sorted(symbols))]
    edits = (
        steps[:cut] + middle + steps[cut + dropped :]
        for cut in range(len(steps) + 1)
        for dropped in (0, 1)
        for middle in middles
    )
    return (Motif(edit) for edit in dict.fromkeys(edits) if edit and edit != steps)
