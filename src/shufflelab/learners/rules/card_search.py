"""Fitting a scorecard: search for patterns that explain what is left, refit, and repeat."""

from collections.abc import Callable
from math import ceil

import numpy as np

from shufflelab.learners.rules.logistic import Columns, Regression
from shufflelab.learners.rules.pool import Pool
from shufflelab.learners.rules.text import Floats

_ROUNDS = 20
_WIDTH = 6
_SEEDS = 6
_KEEP = 60
_SYMBOLS = 500
_RIDGE = 2.0
# The share of its price in nats that a pattern must save. Faint cues add up, so it is small.
_PRICE_SHARE = 0.03
_SEARCH_SHARE = 0.3
_BATCH = 0.1


class CardSearch:
    """`members` index the pool, and `coefficients` has a column for each."""

    def __init__(self, pool: Pool, most: int, rng: np.random.Generator) -> None:
        self._pool, self._most, self._rng = pool, most, rng
        self.regression = Regression(pool.sample, _RIDGE)
        self.members: list[int] = []
        self.coefficients = np.zeros((self.regression.outputs, 0))

    def run(self, effort: float, progress: Callable[[str], object]) -> None:
        self._pool.add_symbols(_SYMBOLS)
        rounds = max(ceil(_ROUNDS * effort), 2)
        batch = ceil(self._most * _BATCH / min(effort, 1))
        for done in range(rounds):
            progress(f"round {done + 1} of {rounds}, {len(self.members)} patterns")
            self._search(backwards=bool(done % 2))
            if not done:
                self._search(backwards=True)
            self._admit(batch)
            self._refit(2)
            self._trim()
        self._refit(10)

    def influences(self) -> Floats:
        """How far each member moves the scores: their spread over the training strings."""
        shares = np.array([len(self._pool.rows[m]) for m in self.members]) / len(self._pool.sample)
        return np.sqrt((self.coefficients**2).sum(axis=0) * shares * (1 - shares))

    def _search(self, backwards: bool) -> None:
        """Members have nothing left to gain, so a beam would pass them by; some seed it instead."""
        pool, seeds = self._pool, []
        if self.members:
            odds = np.array([len(pool.rows[member]) for member in self.members], float)
            count = min(_SEEDS, len(odds))
            chosen = self._rng.choice(self.members, count, replace=False, p=odds / odds.sum())
            seeds = [pool.chains[member] for member in chosen]
        goal = pool.goal(*self.regression.derivatives(), _RIDGE, _SEARCH_SHARE)
        pool.search(goal, backwards, _WIDTH, _KEEP, seeds)

    def _admit(self, count: int) -> None:
        pool = self._pool
        gains, prices = self.regression.gains(Columns(pool.rows)), np.array(pool.prices)
        worth = gains.sum(axis=0) - _SEARCH_SHARE * prices
        worth[gains.max(axis=0) <= _PRICE_SHARE * prices] = worth[self.members] = -np.inf
        best = np.argsort(-worth, kind="stable")[:count]
        best = best[np.isfinite(worth[best])]
        self.members += best.tolist()
        self.coefficients = np.pad(self.coefficients, ((0, 0), (0, len(best))))

    def _refit(self, steps: int) -> None:
        columns = Columns([self._pool.rows[member] for member in self.members])
        prices = _PRICE_SHARE * np.array([self._pool.prices[member] for member in self.members])
        self.regression.improve(columns, prices, self.coefficients, steps)
        self._keep(np.flatnonzero(self.coefficients.any(axis=0)).tolist())

    def _trim(self) -> None:
        """Drop the members that the others can best stand in for, until few enough are left."""
        if len(self.members) <= self._most:
            return
        order = np.argsort(self._losses(), kind="stable").tolist()
        excess = len(self.members) - self._most
        for index in order[:excess]:
            rows = self._pool.rows[self.members[index]]
            self.regression.remove(rows, self.coefficients[:, index])
        self._keep(sorted(order[excess:]))
        self._refit(2)

    def _losses(self) -> Floats:
        """Twice the loss that dropping each member would add."""
        _, curves = self.regression.derivatives()
        rows = [self._pool.rows[member] for member in self.members]
        if len(rows) > 40:
            inside = np.array([curves[:, held].sum(axis=1) for held in rows]).T
            spreads = inside * (1 - inside / curves.sum(axis=1, keepdims=True)) + _RIDGE
            return (self.coefficients**2 * spreads).sum(axis=0)
        design = np.zeros((len(rows) + 1, curves.shape[1]))
        design[-1] = 1
        for column, held in zip(design, rows, strict=False):
            column[held] = 1
        ridge = _RIDGE * np.eye(len(design))
        variances = [np.linalg.inv(design * c @ design.T + ridge).diagonal()[:-1] for c in curves]
        return (self.coefficients**2 / variances).sum(axis=0)

    def _keep(self, indices: list[int]) -> None:
        self.members = [self.members[index] for index in indices]
        self.coefficients = np.ascontiguousarray(self.coefficients[:, indices])
