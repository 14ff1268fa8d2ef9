"""Ordered lists of rules about the patterns that a string has or lacks."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from shufflelab.language.base import Grounds
from shufflelab.language.models import PatternModel
from shufflelab.language.motif import Motif, ShuffleIdeal
from shufflelab.language.strings import EncodedStrings


class Condition(NamedTuple):
    """A test of a string: that it has the motif or, if `has` is false, that it lacks it."""

    motif: Motif
    has: bool

    def __str__(self) -> str:
        return f"{'has' if self.has else 'lacks'} {self.motif}"


@dataclass(frozen=True)
class Rule:
    """Tests that must all hold, and the training strings for which it was the first such rule.

    Attributes
    ----------
    conditions : tuple of Condition
        The tests. The last rule of a list has none.
    counts : tuple of int
        Its training strings in each class. A whole-number weight counts as repeats.
    probabilities : tuple of float
        What it predicts for each class.
    label : int
        The index of its likeliest class.
    covered : int
        The number of its training strings.
    precision : float
        The share of them that have its label; NaN if there are none.

    Examples
    --------
    >>> rule = Rule((Condition(Motif.parse("ab"), False),), (1, 9), (0.15, 0.85))
    >>> str(rule), rule.label, rule.covered, rule.precision
    ('lacks ab', 1, 10, 0.9)
    """

    conditions: tuple[Condition, ...]
    counts: tuple[int, ...]
    probabilities: tuple[float, ...]

    def __str__(self) -> str:
        return " and ".join(map(str, self.conditions)) or "otherwise"

    @property
    def label(self) -> int:
        return self.probabilities.index(max(self.probabilities))

    @property
    def covered(self) -> int:
        return sum(self.counts)

    @property
    def precision(self) -> float:
        return self.counts[self.label] / self.covered if self.covered else float("nan")


@dataclass(frozen=True)
class RuleList(PatternModel):
    """Rules in order. The first whose tests all hold gives a string its class.

    Attributes
    ----------
    classes : tuple of str
        The names of the classes, in the order of the columns of `probabilities`.
    positive : int or None
        The index of the positive class; None if there is none.
    rules : tuple of Rule
        The last has no tests, and takes the strings that are left.

    Examples
    --------
    >>> lacks = Rule((Condition(Motif.parse("ab"), False),), (0, 9), (0.05, 0.95))
    >>> rules = RuleList(("no", "yes"), 1, (lacks, Rule((), (9, 0), (0.95, 0.05))))
    >>> print(rules)
    lacks ab → yes; otherwise no
    >>> rules.explain("ba").reason
    'lacks ab'
    """

    rules: tuple[Rule, ...]

    def __str__(self) -> str:
        return "; ".join(
            f"{rule}{' →' if rule.conditions else ''} {self._label(rule.label)}"
            for rule in self.rules
        )

    @cached_property
    def motifs(self) -> tuple[Motif, ...]:
        return tuple(dict.fromkeys(test.motif for rule in self.rules for test in rule.conditions))

    def as_ideal(self) -> ShuffleIdeal | None:
        """The same language as one plain pattern, if the list says just that."""
        if len(self.classes) != 2 or [len(rule.conditions) for rule in self.rules] != [1, 0]:
            return None
        motif = self.motifs[0]
        is_ideal = motif.is_plain and self.verdict([True]) and not self.verdict([False])
        return motif if is_ideal else None

    def first_rules(self, held: NDArray[np.bool_]) -> NDArray[np.intp]:
        """The index of the rule that applies to each column of `held`, whose rows are `motifs`."""
        rows = dict(zip(self.motifs, held, strict=True))
        applies = np.ones((len(self.rules), held.shape[1]), np.bool_)
        for row, rule in zip(applies, self.rules, strict=True):
            for motif, has in rule.conditions:
                row &= rows[motif] == has
        return applies.argmax(axis=0)

    def is_settled(self, held: Sequence[bool]) -> bool:
        found = {motif for motif, flag in zip(self.motifs, held, strict=True) if flag}
        possible = set()
        for rule in self.rules:
            if not any(motif in found and not has for motif, has in rule.conditions):
                possible.add(rule.label)
                if all(motif in found for motif, _ in rule.conditions):
                    break
        return len(possible) == 1

    def to_json(self) -> dict[str, Any]:
        rules = [
            {
                "conditions": [{"pattern": str(m), "has": has} for m, has in rule.conditions],
                "counts": list(rule.counts),
                "probabilities": list(rule.probabilities),
            }
            for rule in self.rules
        ]
        return self._header("rule-list") | {"rules": rules}

    def _probabilities(self, held: NDArray[np.bool_]) -> NDArray[np.float64]:
        return np.array([rule.probabilities for rule in self.rules])[self.first_rules(held)]

    def grounds(self, strings: EncodedStrings, held: NDArray[np.bool_]) -> Grounds:
        first, texts = self.first_rules(held), list(map(str, self.rules))
        weights = np.full((len(held), len(texts)), -1.0)
        for column, rule in enumerate(self.rules):
            for weight, (motif, has) in enumerate(reversed(rule.conditions)):
                weights[self.motifs.index(motif), column] = weight if has else -1
        return Grounds([texts[rule] for rule in first.tolist()], weights[:, first])
