"""The search for one pattern: beams from both ends, then annealing by refilling windows."""

import numpy as np

from shufflelab.learners.search.beam import fill
from shufflelab.learners.search.decoding import Scored
from shufflelab.learners.search.gaps import PackedStrings, Steps
from shufflelab.learners.search.long import long_patterns
from shufflelab.learners.search.objective import Objective, cost
from shufflelab.learners.search.sets import polish, size_of

_NO_STEPS = np.zeros(0, np.uint64)
_OPENING_WIDTHS = (4, 16)
_WINDOW_WIDTH = 4
_LONGEST_WINDOW = 7
# A window may grow by this many steps at once.
_GROWTH = 3
# Passes over the sample without a better pattern, for each step of the best, before giving up.
_PATIENCE = 300
# In nats: a refill that costs this much more is accepted once in e times.
_TEMPERATURE = 4.0


class PatternSearch:
    """`sets` allows steps of several symbols, and `decode` the wide beams for long patterns."""

    def __init__(
        self, text: PackedStrings, objective: Objective, sets: bool, decode: bool = False
    ) -> None:
        self._texts = text, text.mirrored()
        self._objective, self._sets, self._decode = objective, sets, decode
        lengths = text.stops - text.starts
        # Gaps are counted in 256 bins, scaled so that huge strings, mostly positive, blur nothing.
        usual = np.sort(np.append(lengths[text.positives :], 0))
        self._shift = (int(usual[len(usual) * 9 // 10]) // 257).bit_length()
        affordable = int(len(lengths) / objective.symbol_cost) + 1
        self._longest = max(1, min(int(lengths.max()), affordable))
        self._passes = 0
        self._best, self._least, self.is_perfect = _NO_STEPS, np.inf, False
        self._refills: dict[tuple[bytes, int, int, int, bool], tuple[Steps, float, int]] = {}
        self._polished: dict[tuple[bytes, bool], tuple[Steps, float, int]] = {}

    def run(self, start: Steps, effort: float, rng: np.random.Generator) -> Steps:
        """The cheapest pattern found, which is no worse than `start`."""
        for steps in (_NO_STEPS, start):
            self._note(steps, cost(self._objective, *self._errors(steps), size_of(steps)))
        for width in _OPENING_WIDTHS:
            for backwards in (False, True):
                if not self.is_perfect:
                    self._try(_NO_STEPS, 0, 0, width, backwards)
        if self._decode and not self.is_perfect:
            trials = long_patterns(self._texts[0], self._objective, effort, lambda: self._best)
            for steps, patience in trials:
                self._anneal(steps, effort * patience, rng)
                if self.is_perfect:
                    break
        self._anneal(self._best, effort, rng)
        return self._best

    def _anneal(self, current: Steps, effort: float, rng: np.random.Generator) -> None:
        """Refill random windows of the pattern, until that has long brought nothing."""
        total = cost(self._objective, *self._errors(current), size_of(current))
        self._note(current, total)
        least, deadline = total, self._deadline(current, effort)
        while not self.is_perfect and self._passes < deadline:
            size = min(len(current), int(rng.integers(_LONGEST_WINDOW)) + 1)
            at = int(rng.integers(len(current) - size + 1))
            steps, new = self._try(current, at, at + size, _WINDOW_WIDTH, rng.random() < 0.5)
            if new < total + _TEMPERATURE * rng.exponential():
                current, total = steps, new
            if new < least - 1e-9:
                least, deadline = new, self._deadline(steps, effort)

    def _deadline(self, steps: Steps, effort: float) -> float:
        return self._passes + effort * _PATIENCE * (len(steps) + 2)

    def _try(self, steps: Steps, start: int, stop: int, width: int, backwards: bool) -> Scored:
        """Refill a window, unless the answer is known. Either way it counts against the budget."""
        key = steps.tobytes(), start, stop, width, backwards
        if key not in self._refills:
            self._refills[key] = self._refill(steps, start, stop, width, backwards)
        steps, total, passes = self._refills[key]
        self._passes += passes
        self._note(steps, total)
        return steps, total

    def _refill(
        self, steps: Steps, start: int, stop: int, width: int, backwards: bool
    ) -> tuple[Steps, float, int]:
        """Put other steps in place of `steps[start:stop]`. Also the cost, and the passes made."""
        text, mirror = self._texts[backwards], self._texts[not backwards]
        if backwards:
            steps, start, stop = steps[::-1].copy(), len(steps) - stop, len(steps) - start
        prefix, suffix = steps[:start], steps[stop:]
        first, limit = text.ends(prefix), text.size - mirror.ends(suffix[::-1])
        rows = np.flatnonzero(first <= limit)
        positives = int(np.searchsorted(rows, text.positives))
        middle, total, passes = fill(
            text.ahead,
            first[rows],
            limit[rows],
            positives,
            self._objective,
            text.positives - positives,
            size_of(prefix) + size_of(suffix),
            steps[start:stop],
            self._shift,
            width,
            stop - start + _GROWTH if len(steps) else self._longest,
            self._sets,
        )
        steps = np.concatenate((prefix, middle, suffix))
        if self._sets:
            key = steps.tobytes(), backwards
            if key not in self._polished:
                self._polished[key] = polish(text, steps, self._objective)
            steps, total, more = self._polished[key]
            passes += more
        return steps[::-1].copy() if backwards else steps, total, passes + 1 + len(steps) // 8

    def _note(self, steps: Steps, total: float) -> None:
        if total < self._least - 1e-9:
            self._best, self._least = steps, total
            self.is_perfect = self._errors(steps) == (0, 0)

    def _errors(self, steps: Steps) -> tuple[int, int]:
        text = self._texts[0]
        accepted = text.ends(steps) <= text.stops
        hits = int(np.count_nonzero(accepted[: text.positives]))
        return text.positives - hits, int(np.count_nonzero(accepted)) - hits
