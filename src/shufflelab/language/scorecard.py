"""Patterns with weights that add up to class probabilities."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shufflelab.language.base import Grounds
from shufflelab.language.models import PatternModel
from shufflelab.language.motif import Motif
from shufflelab.language.strings import EncodedStrings

_REASONS_SHOWN = 5


@dataclass(frozen=True)
class Term:
    """One line of a scorecard.

    Attributes
    ----------
    motif : Motif
        The pattern.
    weights : tuple of float
        What it adds to the score of each class. With two classes, the negative one's is 0.
    counts : tuple of int
        The training strings of each class that hold it. A whole-number weight counts as repeats.
    label : int
        The index of the class that it favours most.
    covered : int
        The number of training strings that hold it.
    precision : float
        The share of them that are in that class; NaN if there are none.

    Examples
    --------
    >>> term = Term(Motif.parse("a:b"), (0, 3), (1, 9))
    >>> term.label, term.covered, term.precision
    (1, 10, 0.9)
    """

    motif: Motif
    weights: tuple[float, ...]
    counts: tuple[int, ...]

    @property
    def label(self) -> int:
        return self.weights.index(max(self.weights))

    @property
    def covered(self) -> int:
        return sum(self.counts)

    @property
    def precision(self) -> float:
        return self.counts[self.label] / self.covered if self.covered else float("nan")


@dataclass(frozen=True)
class Scorecard(PatternModel):
    """Each class scores its intercept plus the weights of the patterns that a string holds.

    The probabilities are the softmax of the scores.

    Attributes
    ----------
    classes : tuple of str
        The names of the classes, in the order of the columns of `probabilities`.
    positive : int or None
        The index of the positive class; None if there is none.
    intercepts : tuple of float
        The scores of a string that holds no pattern.
    terms : tuple of Term
        The patterns and their weights, the most influential first.

    Examples
    --------
    >>> card = Scorecard(("no", "yes"), 1, (0, -1), (Term(Motif.parse("a:b"), (0, 3), (1, 9)),))
    >>> print(card)
    base → yes -1.00; a:b → yes +3.00
    >>> card.probabilities(["cab"]).round(2).tolist()
    [[0.12, 0.88]]
    """

    intercepts: tuple[float, ...]
    terms: tuple[Term, ...]

    def __str__(self) -> str:
        lines = [("base", self.intercepts), *((term.motif, term.weights) for term in self.terms)]
        return "; ".join(f"{name} → {self.format_weights(weights)}" for name, weights in lines)

    def format_weights(self, weights: Sequence[float]) -> str:
        """Each class with its weight, leaving out those that round to 0."""
        shown = [index for index, weight in enumerate(weights) if round(weight, 2)]
        shown = shown or [self.positive or 0]
        return ", ".join(f"{self._label(index)} {weights[index]:+.2f}" for index in shown)

    @cached_property
    def motifs(self) -> tuple[Motif, ...]:
        return tuple(term.motif for term in self.terms)

    def to_json(self) -> dict[str, Any]:
        terms = [
            {"pattern": str(term.motif), "weights": list(term.weights), "counts": list(term.counts)}
            for term in self.terms
        ]
        return self._header("scorecard") | {"intercepts": list(self.intercepts), "terms": terms}

    @cached_property
    def _weights(self) -> NDArray[np.float64]:
        weights = np.array([term.weights for term in self.terms], np.float64)
        return weights.reshape(len(self.terms), len(self.classes))

    def _probabilities(self, held: NDArray[np.bool_]) -> NDArray[np.float64]:
        from scipy.special import softmax  # Slow to load, and `predict` often needs none.

        return softmax(held.T @ self._weights + self.intercepts, axis=1)

    def grounds(self, strings: EncodedStrings, held: NDArray[np.bool_]) -> Grounds:
        """Each pattern's weight is what it adds to the winner's lead over the runner-up."""
        base, points = np.array(self.intercepts), self._weights
        ranked = np.argsort(-(held.T @ points + base), axis=1, kind="stable")[:, :2]
        winner, second = ranked[:, 0], ranked[:, -1]
        leads = points[:, winner] - points[:, second]
        weights = np.where(held, abs(leads), -1.0)
        named = np.argsort(-weights.T, axis=1, kind="stable")[:, :_REASONS_SHOWN]
        named_leads = np.take_along_axis(leads.T, named, axis=1)
        unnamed = held.T.copy()
        np.put_along_axis(unnamed, named, False, axis=1)
        fired, rest = held.sum(axis=0), (leads.T * unnamed).sum(axis=1)
        columns = named, named_leads, fired, rest, base[winner] - base[second]
        rows = zip(*(column.tolist() for column in columns), strict=True)
        return Grounds([self._sum_in_words(*row) for row in rows], weights)

    @cached_property
    def _names(self) -> list[str]:
        return list(map(str, self.motifs))

    def _sum_in_words(
        self, named: list[int], leads: list[float], fired: int, rest: float, base: float
    ) -> str:
        pairs = zip(named[:fired], leads, strict=False)
        parts = [f"{self._names[term]} {lead:+.2f}" for term, lead in pairs]
        if fired > len(named):
            parts.append(f"{fired - len(named)} more {rest:+.2f}")
        return "; ".join([*parts, f"base {base:+.2f}"])
