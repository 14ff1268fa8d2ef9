"""The pattern search that both learners use, and the pool of candidates that it fills."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from shufflelab.learners.rules import chains
from shufflelab.learners.rules.chains import END, FIRST_SYMBOL, LATER, Chain, reverse, split_times
from shufflelab.learners.rules.logistic import newton_gains
from shufflelab.learners.rules.runs import Runs
from shufflelab.learners.rules.sample import WeightedSample
from shufflelab.learners.rules.text import (
    Floats,
    Indices,
    advance,
    best_extensions,
    earliest,
    sum_extensions,
)

_MAX_STEPS = 16
# A beam goes on for this many steps past its best chain.
_PATIENCE = 2
_CHILDREN = 4
_REPEATED_SYMBOLS = 32
# A pair with a wide gap starts with one of this many of the commonest symbols.
_WIDE_OPENERS = 64


class Goal(NamedTuple):
    """What a pattern should tell apart."""

    values: Floats
    """For each string, pairs of a gradient and a curvature of the loss."""
    totals: Floats
    start: Indices
    """The opening cells of the strings that matter."""
    ridge: float
    price_share: float
    """How much of its price a pattern is charged."""


class _Node(NamedTuple):
    score: float
    chain: Chain
    """In the direction of the search."""
    parent_state: Indices


class Pool:
    """Candidate chains, each the cheapest known that matches its set of training strings."""

    def __init__(self, sample: WeightedSample, ties: bool) -> None:
        self.sample, self.ties = sample, ties
        self.reach = chains.MAX_DISTANCE
        """The largest distance at which a search ties a step to the one before."""
        self.chains: list[Chain] = []
        self.rows: list[Indices] = []
        self.prices: list[float] = []
        self._by_chain: dict[Chain, int] = {}
        self._by_rows: dict[bytes, int] = {}
        slots = (chains.MAX_PLACE + 1) * sample.code_count
        self._stamps, self._touched = np.zeros(slots, np.int32), np.empty(slots, np.int32)
        self._sums: dict[int, Floats] = {}

    @cached_property
    def _no_limits(self) -> Indices:
        return self.sample.texts[0].ends + 1

    def __len__(self) -> int:
        return len(self.chains)

    def add(self, chain: Chain, state: Indices | None = None, rows: Indices | None = None) -> int:
        """The index of the chain, or of a cheaper one that matches the same strings."""
        if chain not in self._by_chain:
            if rows is None:
                rows = self.sample.rows(self.sample.state(chain) if state is None else state)
            key, price = rows.tobytes(), self.sample.price(chain)
            index = self._by_chain[chain] = self._by_rows.setdefault(key, len(self))
            if index == len(self):
                self.chains.append(chain)
                self.rows.append(np.frombuffer(key, np.int32))
                self.prices.append(price)
            elif price < self.prices[index] - 1e-9:
                self.chains[index], self.prices[index] = chain, price
        return self._by_chain[chain]

    def add_symbols(self, most: int, repeats: int = 1) -> None:
        """Add the commonest symbols, and the very commonest also up to `repeats` times over."""
        for rank, (step,) in enumerate(self.commonest(most)):
            state = self.sample.starts
            for times in range(1, 1 + (repeats if rank < _REPEATED_SYMBOLS else 1)):
                state = advance(self.sample.texts[0], state, *step)
                self.add((step,) * times, state)

    def add_runs(self, goal: Goal, runs: Runs, keep: int) -> None:
        """Add the runs that serve the goal best."""
        step_price = self.sample.symbol_price + chains.TIE_PRICES[1]
        scores = -goal.price_share * (step_price * runs.lengths + np.log(runs.times))
        for slopes, curves in zip(goal.values.T[0::2], goal.values.T[1::2], strict=True):
            scores += newton_gains(
                runs.rows, runs.offsets, slopes.copy(), curves.copy(), goal.ridge
            )
        best = np.argpartition(-scores, keep)[:keep] if keep < len(scores) else range(len(scores))
        for column in sorted(best):
            self.add(runs.chain(column), rows=runs.holders(column))

    def wide_pairs(self, goal: Goal, keep: int) -> list[Chain]:
        """The best chains of a common symbol and one more, tied further apart than is usual."""
        if not self.ties:
            return []
        only_wide = chains.TIE_PRICES.copy()
        only_wide[: chains.MAX_DISTANCE + 1] = np.inf
        nodes = []
        for first in self.commonest(_WIDE_OPENERS):
            state = self.sample.state(first, start=goal.start)
            nodes += self._extend(goal, False, first, state, 2, prices=only_wide)
        nodes.sort(key=itemgetter(0), reverse=True)
        return [node.chain for node in nodes if chains.is_wide(node.chain)][:keep]

    def commonest(self, most: int) -> list[Chain]:
        """The commonest symbols, as chains."""
        counts = np.diff(self.sample.texts[0].code_starts)[FIRST_SYMBOL:]
        order = np.argsort(-counts, kind="stable")[:most]
        return [((LATER, symbol + FIRST_SYMBOL),) for symbol in order.tolist()]

    def goal(self, slopes: Floats, curves: Floats, ridge: float, price_share: float) -> Goal:
        """A goal from gradients and curvatures, with a row for each output."""
        values = np.empty((len(self.sample), 2 * len(slopes)))
        values[:, 0::2], values[:, 1::2] = slopes.T, curves.T
        start = self.sample.starts[curves.any(axis=0)]
        return Goal(values, values.sum(axis=0), start, ridge, price_share)

    def search(
        self, goal: Goal, backwards: bool, width: int, keep: int, seeds: Iterable[Chain] = ()
    ) -> None:
        """Grow chains a step at a time, from nothing and from `seeds`, and add the best seen."""
        sample, text = self.sample, self.sample.texts[backwards]
        beam: list[tuple[Chain, Indices]] = [((), goal.start)]
        for seed, _ in map(split_times, seeds):
            chain = reverse(seed) if backwards else seed
            beam.append((chain, sample.state(chain, backwards, goal.start)))
        found: dict[Chain, _Node] = {}
        best, stalled = -np.inf, 0
        for _ in range(_MAX_STEPS):
            level = [
                node
                for chain, state in beam
                for node in self._extend(
                    goal, backwards, chain, state, _CHILDREN if chain else keep
                )
                if found.setdefault(node.chain, node) is node
            ]
            level.sort(key=itemgetter(0), reverse=True)
            stalled = 0 if level and level[0].score > best else stalled + 1
            if not level or stalled == _PATIENCE:
                break
            best = max(best, level[0].score)
            beam = [
                (node.chain, advance(text, node.parent_state, *node.chain[-1]))
                for node in _varied(level, width)
            ]
        is_whole = len(goal.start) == len(sample)
        for node in sorted(found.values(), key=itemgetter(0), reverse=True)[:keep]:
            chain = reverse(node.chain) if backwards else node.chain
            if chain not in self._by_chain:
                state = advance(text, node.parent_state, *node.chain[-1]) if is_whole else None
                self.add(chain, state)

    def edit(self, goal: Goal, chain: Chain, keep: int) -> None:
        """Add the chain's neighbours, and the best chains with one step inserted or replaced."""
        chain, _ = split_times(chain)
        for neighbour in chains.neighbours(chain, self.ties, self.reach):
            self.add(neighbour)
        found: dict[Chain, float] = {}
        for backwards in (False, True):
            steps, state = reverse(chain) if backwards else chain, goal.start
            limits = dict(self._limits(steps, backwards))
            for cut in range(len(steps) + 1):
                # Backwards, only what cannot be done forwards: changes at the front of the chain.
                for resume in (cut, cut + 1):
                    if resume in limits and (resume == len(steps) or not backwards):
                        suffix = steps[resume:]
                        for node in self._extend(
                            goal, backwards, steps[:cut], state, 2, limits[resume]
                        ):
                            edited = node.chain + suffix
                            score = node.score - goal.price_share * self.sample.price(suffix)
                            found[reverse(edited) if backwards else edited] = score
                if cut < len(steps):
                    state = advance(self.sample.texts[backwards], state, *steps[cut])
        for edited in sorted(found, key=found.__getitem__, reverse=True)[:keep]:
            self.add(edited)

    def _limits(self, chain: Chain, backwards: bool) -> Iterator[tuple[int, Indices]]:
        """For each free step: its last position, in each string, from which the rest matches."""
        yield len(chain), self._no_limits
        if backwards:
            return
        sample, mirror = self.sample, self.sample.texts[True]
        state, index = sample.starts, len(chain) - (chain[-1][1] == END)
        for step in reverse(chain)[:index]:
            state, index = advance(mirror, state, *step), index - 1
            if chain[index][0] == LATER:
                rows, firsts = earliest(mirror.rows, state)
                limits = np.zeros(len(sample), np.int32)
                limits[rows] = sample.starts[rows] + mirror.ends[rows] - firsts
                yield index, limits

    def _extend(
        self,
        goal: Goal,
        backwards: bool,
        chain: Chain,
        state: Indices,
        count: int,
        limits: Indices | None = None,
        prices: Floats | None = None,
    ) -> list[_Node]:
        """The best `count` chains with one more free step, and as many with one more tied step.

        `prices` has the price of each distance to try, if they are not the usual ones.
        """
        sample, columns = self.sample, len(goal.totals)
        if columns not in self._sums:
            self._sums[columns] = np.zeros((len(self._stamps), columns))
        sums = self._sums[columns]
        if prices is None:
            prices = chains.TIE_PRICES[: self.reach + 1] if chain else chains.PLACE_PRICES
        used = sum_extensions(
            sample.texts[backwards],
            state,
            self._no_limits if limits is None else limits,
            len(prices) - 1 if self.ties else 0,
            not chain,
            goal.values,
            sums,
            self._stamps,
            self._touched,
        )
        prices = goal.price_share * (prices + (sample.price(chain) + sample.symbol_price))
        scores, slots = best_extensions(
            sums, self._touched[:used], goal.totals, goal.ridge, prices, sample.code_count, count
        )
        return [
            _Node(score, (*chain, divmod(slot, sample.code_count)), state)
            for score, slot in zip(scores.tolist(), slots.tolist(), strict=True)
            if slot >= 0
        ]


def _varied(ranked: list[_Node], width: int) -> list[_Node]:
    """The best nodes to grow. Places from an end are many, so they may fill a third at most."""
    chosen, places_left = [], -(-width // 3)
    for node in ranked:
        is_placed = node.chain[0][0] != LATER
        if node.chain[-1][1] != END and (places_left or not is_placed):
            chosen.append(node)
            places_left -= is_placed
            if len(chosen) == width:
                break
    return chosen
