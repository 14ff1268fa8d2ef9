"""One fit of a scorecard: search for patterns that explain what is left, refit, and repeat."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from math import ceil

import numpy as np

from shufflelab.learners.rules.chains import LATER, Chain
from shufflelab.learners.rules.logistic import Columns, Regression
from shufflelab.learners.rules.pool import Pool
from shufflelab.learners.rules.text import Floats
from shufflelab.learners.rules.weights import inclusion_chances

_WIDTH, _SEEDS, _KEEP = 6, 6, 60
# A search looks at about this many strings at most. What it finds is judged on all.
_SEARCHED_STRINGS = 3400
_SYMBOLS, _REPEATS = 2000, 8
_COMMON_SEEDS = 8
_RUNS_KEPT, _RUNS_EVERY = 100, 3
# Candidates are ranked by their gain, with this ridge, less this share of their complexity.
_SEARCH_RIDGE, _SEARCH_SHARE = 2.0, 0.3
# The penalties of a weight: a constant, and an amount for each nat of its pattern's complexity.
_RIDGE, _RIDGE_PER_NAT = 1.5, 0.4
_LASSO, _LASSO_PER_NAT = 0.3, 0.02
# They are scaled by twice the share of the loss that is still unexplained, but by this at least.
_MIN_PENALTY_SCALE = 0.35
_ROUNDS_TO_FILL = 5
# Up to this many members, trimming allows for how they overlap.
_FEW = 40
# So few must carry the whole model: they are chosen more strictly, and shrunk less.
_FEW_SHARE, _SMALL_CARD_PENALTY_SCALE = 0.9, 0.15


class CardSearch:
    """`members` index the pool, and `coefficients` has a column for each."""

    def __init__(
        self, pool: Pool, regression: Regression, most: int, rng: np.random.Generator
    ) -> None:
        self._most, self._share = most, _FEW_SHARE if most <= _FEW else _SEARCH_SHARE
        self.pool, self.regression, self._rng = pool, regression, rng
        self.members: list[int] = []
        self.coefficients = np.zeros((regression.outputs, 0))
        self._first_loss = regression.loss()
        self._complexities: list[float] = []

    def wide_pairs(self, least_saving: float) -> list[Chain]:
        """Pairs of symbols with a wide gap that save so many nats more than without the gap."""
        sample = self.pool.sample

        def saving(chain: Chain) -> float:
            return sample.information(sample.rows(sample.state(chain))) - sample.price(chain)

        goal = self.pool.goal(*self.regression.derivatives(), _SEARCH_RIDGE, self._share)
        clear: list[Chain] = []
        for first, second in self.pool.wide_pairs(goal, _SEEDS):
            untied = (first, (LATER, second[1]))
            if saving((first, second)) > least_saving + max(saving(untied), 0):
                clear.append((first, second))
        return clear

    def open(self, given: Sequence[Chain]) -> float:
        """Fill the pool. Returns the most nats that one pattern saves beyond its price."""
        for chain in given:
            self.pool.add(chain)
        self.pool.add_symbols(_SYMBOLS, _REPEATS)
        # A symbol that every string has gains nothing by itself, so no beam would go on from it.
        self._search(False, self.pool.commonest(_COMMON_SEEDS))
        self._search(True)
        self._add_runs()
        gains = self.regression.gains(Columns(self.pool.rows), _SEARCH_RIDGE)
        # A Newton step overrates a pattern that is rare in a rare class, so the best are recounted.
        best = np.argsort(self.pool.prices - gains.sum(axis=0), kind="stable")[:_KEEP]
        sample = self.pool.sample
        return max(sample.information(self.pool.rows[i]) - self.pool.prices[i] for i in best)

    def run(self, rounds: int, progress: Callable[[str], object]) -> None:
        """After `open`, find up to `most` members and their coefficients."""
        most = self._most
        batch = ceil(most / (min(_ROUNDS_TO_FILL, rounds) if most > _FEW else rounds / 2))
        for done in range(rounds):
            progress(f"round {done + 1} of {rounds}, {len(self.members)} patterns")
            if done:
                self._search(backwards=bool(done % 2))
                if done % (_RUNS_EVERY if most > _FEW else rounds // 2) == 0:
                    self._add_runs()
            self._admit(batch)
            self._refit(2)
            if self.trim():
                self._refit(2)
        for _ in range(3):
            self._refit(2)

    def trim(self) -> bool:
        """Drop the members that matter least until few enough are left. Whether any was dropped."""
        excess = len(self.members) - self._most
        if excess <= 0:
            return False
        order = np.argsort(self.importances(), kind="stable").tolist()
        for index in order[:excess]:
            rows = self.pool.rows[self.members[index]]
            self.regression.remove(rows, self.coefficients[:, index])
        self._keep(sorted(order[excess:]))
        return True

    def importances(self) -> Floats:
        """About twice the loss that dropping each member would add."""
        _, curves = self.regression.derivatives()
        rows = [self.pool.rows[member] for member in self.members]
        if len(rows) > _FEW:
            inside = np.array([curves[:, held].sum(axis=1) for held in rows]).T
            spreads = inside * (1 - inside / curves.sum(axis=1, keepdims=True)) + _RIDGE
            return (self.coefficients**2 * spreads).sum(axis=0)
        # The last row is the intercept's.
        design = np.zeros((len(rows) + 1, curves.shape[1]))
        design[-1] = 1
        for index, held in enumerate(rows):
            design[index, held] = 1
        ridge = _RIDGE * np.eye(len(design))
        variances = [np.linalg.inv(design * c @ design.T + ridge).diagonal()[:-1] for c in curves]
        return (self.coefficients**2 / variances).sum(axis=0)

    def columns(self) -> Columns:
        return Columns([self.pool.rows[member] for member in self.members])

    def _add_runs(self) -> None:
        if self.pool.ties:
            goal = self.pool.goal(*self.regression.derivatives(), _SEARCH_RIDGE, self._share)
            self.pool.add_runs(goal, self.pool.sample.counted_runs, _RUNS_KEPT)

    def _search(self, backwards: bool, seeds: Sequence[Chain] = ()) -> None:
        """Members have nothing left to gain, so a beam would pass them by; some seed it instead."""
        pool = self.pool
        if self.members:
            odds = np.array([len(pool.rows[member]) for member in self.members], float)
            count = min(_SEEDS, len(odds))
            chosen = self._rng.choice(self.members, count, replace=False, p=odds / odds.sum())
            seeds = [pool.chains[member] for member in chosen]
        slopes, curves = self.regression.derivatives()
        if np.count_nonzero(slopes[0]) > _SEARCHED_STRINGS:
            # Badly fitted strings are drawn more often, and weigh less in return.
            sizes = np.abs(slopes).max(axis=0) + curves.max(axis=0)
            chances = inclusion_chances(sizes, _SEARCHED_STRINGS)
            factors = (self._rng.random(len(sizes)) < chances) / chances
            slopes, curves = slopes * factors, curves * factors
        goal = pool.goal(slopes, curves, _SEARCH_RIDGE, self._share)
        pool.search(goal, backwards, _WIDTH, _KEEP, seeds)

    def _admit(self, count: int) -> None:
        gains = self.regression.gains(Columns(self.pool.rows), _SEARCH_RIDGE)
        complexities = self._complexity()
        worth = gains.sum(axis=0) - self._share * complexities
        hopeless = gains.max(axis=0) <= _LASSO / 4 + _LASSO_PER_NAT * complexities
        worth[hopeless] = worth[self.members] = -np.inf
        best = np.argsort(-worth, kind="stable")[:count]
        best = best[np.isfinite(worth[best])]
        self.members += best.tolist()
        self.coefficients = np.pad(self.coefficients, ((0, 0), (0, len(best))))

    def _refit(self, steps: int) -> None:
        complexities = self._complexity()[self.members]
        scale = max(2 * self.regression.loss() / self._first_loss, _MIN_PENALTY_SCALE)
        scale = _SMALL_CARD_PENALTY_SCALE if self._most <= _FEW else scale
        ridges = scale * (_RIDGE + _RIDGE_PER_NAT * complexities)
        prices = scale * _LASSO + _LASSO_PER_NAT * complexities
        self.regression.improve(self.columns(), ridges, prices, self.coefficients, steps)
        self._keep(np.flatnonzero(self.coefficients.any(axis=0)).tolist())

    def _complexity(self) -> Floats:
        """Each pattern's price, without its first symbol and without repeats, which are counts."""
        pool, known = self.pool, len(self._complexities)
        for chain, price in zip(pool.chains[known:], pool.prices[known:], strict=True):
            repeats = sum(one == other and one[0] == LATER for one, other in pairwise(chain))
            self._complexities.append(max(price - pool.sample.symbol_price * (1 + repeats), 0))
        return np.array(self._complexities)

    def _keep(self, indices: list[int]) -> None:
        self.members = [self.members[index] for index in indices]
        self.coefficients = np.ascontiguousarray(self.coefficients[:, indices])
