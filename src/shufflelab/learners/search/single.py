"""The search for one pattern."""

import numpy as np

from shufflelab.learners.search.beam import fill
from shufflelab.learners.search.gaps import Steps, Text, embed
from shufflelab.learners.search.objective import Objective, cost

NO_STEPS = np.zeros(0, np.uint64)


class PatternSearch:
    def __init__(self, text, objective, sets, rng):
        self.texts = text, text.mirrored()
        self.objective, self.sets, self.rng = objective, sets, rng
        lengths = np.sort(text.stops - text.starts)
        typical = int(lengths[len(lengths) * 9 // 10])
        self.shift = (typical // 257).bit_length()
        self.longest = max(1, min(int(lengths[-1]), int(len(lengths) / objective.symbol_cost) + 1))
        self.passes = 0
        self.best, self.best_cost = NO_STEPS, self.cost(NO_STEPS)

    def errors(self, steps):
        text = self.texts[0]
        accepted = embed(text.ahead, steps, text.starts, text.stops) <= text.stops
        hits = np.count_nonzero(accepted[: text.positives])
        return text.positives - hits, np.count_nonzero(accepted) - hits

    def cost(self, steps):
        return cost(self.objective, *self.errors(steps), _size(steps))

    def note(self, steps, total):
        if total < self.best_cost - 1e-9:
            self.best, self.best_cost, self.improved_at = steps, total, self.passes
            self.perfect = self.errors(steps) == (0, 0)

    perfect = False
    improved_at = 0

    def refill(self, steps, start, stop, width, backwards, depth=None):
        text = self.texts[backwards]
        if backwards:
            steps, start, stop = steps[::-1].copy(), len(steps) - stop, len(steps) - start
        prefix, suffix = steps[:start], steps[stop:]
        other = self.texts[not backwards]
        limit = text.size - embed(text.behind, suffix[::-1].copy(), other.starts, other.stops)
        first = embed(text.ahead, prefix, text.starts, text.stops)
        rows = np.flatnonzero(first <= limit)
        positives = int(np.searchsorted(rows, text.positives))
        middle, total, passes = fill(
            text.ahead,
            first[rows],
            limit[rows],
            positives,
            self.objective,
            text.positives - positives,
            _size(prefix) + _size(suffix),
            steps[start:stop],
            self.shift,
            width,
            depth or self.longest,
            self.sets,
        )
        self.passes += passes + 1 + len(steps) // 8
        joined = np.concatenate((prefix, middle, suffix))
        joined = joined[::-1].copy() if backwards else joined
        self.note(joined, total)
        return joined, total

    def run(self, effort, start=NO_STEPS):
        self.note(start, self.cost(start))
        for width in (4, 16):
            for backwards in (False, True):
                if not self.perfect:
                    self.refill(NO_STEPS, 0, 0, width, backwards)
        current, total = self.best, self.best_cost
        while not self.perfect and self.passes - self.improved_at < effort * 300 * (
            len(self.best) + 2
        ):
            size = min(len(current), self.rng.integers(1, 8))
            start = self.rng.integers(len(current) - size + 1)
            steps, new = self.refill(
                current, start, start + size, 4, self.rng.random() < 0.5, size + 3
            )
            if new < total + 10 * self.rng.exponential():
                current, total = steps, new
        return self.best


def _size(steps: Steps) -> int:
    return sum(map(int.bit_count, steps.tolist()))
