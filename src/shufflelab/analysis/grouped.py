"""How much a mean over test strings can be trusted, where strings of one group may be alike."""

from dataclasses import dataclass
from functools import cached_property
from math import inf
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

# Rounding leaves about this much variance in values that are all equal.
_NO_VARIANCE = 1e-20


@dataclass(frozen=True)
class GroupedValues:
    """A value for each string, its group from 0 with no gaps, and its share of the mean."""

    values: NDArray[np.float64]
    members: NDArray[Any]
    weights: NDArray[np.float64]

    @classmethod
    def of(cls, values: ArrayLike, groups: ArrayLike, weights: ArrayLike | None = None) -> Self:
        data = np.asarray(values, float)
        shares = np.ones(len(data)) if weights is None else np.asarray(weights, float)
        members = np.unique(np.asarray(groups), return_inverse=True)[1]
        return cls(data, members, shares / shares.sum())

    def take(self, chosen: NDArray[np.bool_]) -> Self:
        return self.of(self.values[chosen], self.members[chosen], self.weights[chosen])

    @cached_property
    def mean(self) -> float:
        return float(self.weights @ self.values)

    @property
    def count(self) -> int:
        """The number of groups."""
        return len(self._shares)

    @property
    def has_groups(self) -> bool:
        return self.count < len(self.values)

    @property
    def unit(self) -> str:
        return "group" if self.has_groups else "test string"

    @cached_property
    def size(self) -> float:
        """How many strings of equal weight would give as sure a mean (Kish, 1965)."""
        return 1 / float(self.weights @ self.weights)

    @cached_property
    def effective_groups(self) -> float:
        """The same for groups. It is small where a few groups hold most of the strings."""
        return 1 / float(self._shares @ self._shares)

    @property
    def freedom(self) -> float:
        """The degrees of freedom of `variance`."""
        return max(self.effective_groups - 1, 1) if self.has_groups else inf

    @cached_property
    def variance(self) -> float:
        """That of the mean: by the jackknife over groups, or by their likeness if that is more.

        The jackknife alone is too low whenever the largest groups happen to be ordinary.
        """
        sums = np.bincount(self.members, self.weights * (self.values - self.mean))
        if not self.has_groups or self.count == 1:
            return float(sums @ sums)
        shifts = sums / (1 - self._shares)
        jackknife = float(shifts @ shifts) * (self.count - 1) / self.count
        within_groups = 1 / self.effective_groups - 1 / self.size
        by_likeness = self._spread * (1 / self.size + self._likeness * within_groups)
        return max(jackknife, by_likeness)

    @property
    def effective_size(self) -> float:
        """How many independent strings would give as sure a mean."""
        if self._spread < _NO_VARIANCE or self.count == 1:
            return self.effective_groups
        return self._spread / max(self.variance, self._spread / self.size)

    @cached_property
    def _shares(self) -> NDArray[Any]:
        return np.bincount(self.members, self.weights)

    @cached_property
    def _spread(self) -> float:
        """The variance of one string's value."""
        return float(self.weights @ (self.values - self.mean) ** 2)

    @property
    def _likeness(self) -> float:
        """The correlation of two strings of one group. It is 1 for copies."""
        if self._spread < _NO_VARIANCE:
            return 1.0
        means = np.bincount(self.members, self.weights * self.values) / self._shares
        within = self.weights @ (self.values - means[self.members]) ** 2
        freedom = 1 - (np.bincount(self.members, self.weights**2) / self._shares).sum()
        return max(1 - float(within / freedom) / self._spread, 0.0)
