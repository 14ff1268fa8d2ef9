"""Oracles that move each true answer by up to the tolerance."""

from copy import copy
from fractions import Fraction
from functools import cache

import numpy as np

from shufflelab.common.errors import InputError
from shufflelab.distributions.oracles import ExactOracle, Oracle
from shufflelab.distributions.queries import Contrast, Event, Query
from shufflelab.distributions.sources import Number, Source, rational
from shufflelab.language.motif import ShuffleIdeal
from shufflelab.language.notation import Pattern

_FINEST_IN_FLOATS = 1e-13


class _Adversary:
    """Knows the target, and which way each answer misleads a learner most.

    It lowers right symbols and raises wrong ones; makes the target's symbols and every length look
    rare; favours late embeddings, after which symbols differ least; and raises the stopping query
    until the pattern is complete, then lowers it.
    """

    def __init__(self, source: Source, target: ShuffleIdeal) -> None:
        self.source, self._steps = source, target.pattern
        self._truth = ExactOracle(source, target)
        self.judge = cache(self._judge)
        self._likeliest_end = cache(self._find_likeliest_end)

    def _judge(self, query: Query | Contrast) -> tuple[Number, int]:
        """The true answer, and the direction in which to move it."""
        return self._truth.ask(query), 1 if self._raises(query) else -1

    def _raises(self, query: Query | Contrast) -> bool:
        if isinstance(query, Contrast):
            return query.symbol not in self._next_step(query.pattern)
        if query.serves:
            return self._raises(query.serves) == (query.event == query.serves.event)
        event = query.event
        if event.followed_by:
            right = [self._next_step(event.contains)] if event.positive else self._steps
            return not any(event.followed_by[0] in step for step in right)
        if isinstance(event.ends_at, int):
            return event.ends_at > self._likeliest_end(event.contains)
        if not event.positive or not self._next_step(event.contains):
            return False
        # Pr[+] goes towards the nearer of the two shortcuts, rejecting or accepting everything.
        return bool(event.contains or event.ends_at) or 2 * self._truth.ask(query) >= 1

    def _next_step(self, pattern: Pattern) -> tuple[str, ...]:
        """The target's first step that the pattern does not ensure; empty if there is none."""
        remaining = [*self._steps, ()]
        for step in pattern:
            if set(step) <= set(remaining[0]):
                del remaining[0]
        return remaining[0]

    def _find_likeliest_end(self, pattern: Pattern) -> int:
        events = [Event(pattern, end, positive=True) for end in range(self.source.n + 1)]
        return max(range(len(events)), key=lambda end: self._truth.ask(Query(events[end])))


class PerturbedOracle(Oracle):
    """Moves each answer by the whole tolerance as an adversary likes or, given `rng`, at random.

    Parameters
    ----------
    source : Source
        The distribution of the strings.
    target : ShuffleIdeal
        The pattern that labels them.
    tolerance : float or Fraction
        How far an answer is moved, from 0 to 1.
    rng : numpy.random.Generator, default=None
        Move answers uniformly within the tolerance, and not as the adversary would.

    Attributes
    ----------
    queries : int
        How many queries it has answered.

    Examples
    --------
    >>> oracle = PerturbedOracle(Source.uniform("ab", 3, exact=True), ShuffleIdeal("ab"), 0.1)
    >>> oracle.ask(Query(Event(positive=True)))
    Fraction(3, 5)
    """

    def __init__(
        self,
        source: Source,
        target: ShuffleIdeal,
        tolerance: Number,
        *,
        rng: np.random.Generator | None = None,
    ) -> None:
        super().__init__(source.alphabet, source.n)
        self._adversary, self._rng = _Adversary(source, target), rng
        self._tolerance = _checked(tolerance, source)

    def at(self, tolerance: Number) -> "PerturbedOracle":
        """An oracle of another tolerance that reuses the true answers. Its count starts at 0."""
        other = copy(self)
        other._tolerance, other.queries = _checked(tolerance, self._adversary.source), 0
        return other

    def _answer(self, query: Query | Contrast) -> Number:
        truth, direction = self._adversary.judge(query)
        if self._rng is not None:
            return truth + self._tolerance * Fraction(self._rng.uniform(-1, 1))
        return truth + self._tolerance if direction > 0 else truth - self._tolerance


def _checked(tolerance: Number, source: Source) -> Fraction:
    if not 0 <= tolerance <= 1:
        raise InputError(f"The tolerance must be from 0 to 1, not {tolerance}.")
    if 0 < tolerance < _FINEST_IN_FLOATS and not source.is_exact:
        raise InputError(
            f"Rounding would swamp a tolerance of {float(tolerance):.3g}. "
            "Make the source with exact=True."
        )
    return rational(tolerance)
