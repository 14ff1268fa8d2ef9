"""Starting points for patterns of dozens of steps: ever wider beams, from both ends."""

from collections.abc import Callable, Iterator
from typing import SupportsFloat

import numpy as np
from numpy.typing import NDArray

from shufflelab.learners.search.capacity import Link, Rooms
from shufflelab.learners.search.decoding import Decoder, Scored, narrowed
from shufflelab.learners.search.gaps import PackedStrings, Steps
from shufflelab.learners.search.objective import Objective, nats

# Each beam's width, and the share of the usual patience with which its patterns are refined.
_ROUNDS = ((16, 0.1), (128, 0.3), (1024, 1.0), (4096, 1.0))
# Strings are long if they have this many positions for each symbol of the alphabet.
_LONG = 20
# The decoder keeps four bytes for each position and symbol, so it leaves larger texts alone.
_MOST_CELLS = 1 << 26
# A beam keeps sixteen bytes for each prefix and string.
_MOST_STATES = 1 << 24
# The most that a beam's width times the text's size may be at effort 1: a few seconds.
_BUDGET = 1.1e9
_USUAL_WIDEST = 1024
# A search that has found nothing yet, where there is something to find, may go this much wider.
_WHEN_LOST = 4
# In nats: less gain than this from a smooth boundary means that the errors are noise.
_SETTLED = 4.0
# A wrong pattern can save about its own price by chance. One that saves this many times it is real.
_CONVINCING = 1.5


def long_patterns(
    text: PackedStrings, objective: Objective, effort: float, best: Callable[[], Steps]
) -> Iterator[tuple[Steps, float]]:
    """Patterns and the patience that each is worth, until the `best` so far leaves only noise."""
    alphabet, length = text.ahead.shape[1], np.median(text.stops - text.starts)
    if length < _LONG * alphabet or text.size * alphabet > _MOST_CELLS:
        return
    decoders = Decoder(text), Decoder(text.mirrored())

    def refill(prefix: Steps, suffix: Steps, width: int, backwards: bool) -> Scored:
        if not backwards:
            return decoders[0].complete(prefix, suffix, width, objective.symbol_cost)
        ends = suffix[::-1].copy(), prefix[::-1].copy()
        steps, total = decoders[1].complete(*ends, width, objective.symbol_cost)
        return steps[::-1].copy(), total

    nothing = np.zeros(0, np.uint64)
    widest = min(_BUDGET * effort / text.size, _USUAL_WIDEST)
    for width, patience in _ROUNDS:
        ends: list[Steps] = []
        for backwards in (False, True):
            if _is_lost(decoders[0], text, best(), objective.symbol_cost):
                allowed = _WHEN_LOST * widest
            elif _is_settled(decoders[0], text, best()):
                return
            else:
                allowed = widest
            if width > max(_ROUNDS[0][0], min(allowed, _MOST_STATES / len(text.starts))):
                return
            whole = refill(nothing, nothing, width, backwards)
            # A beam is most reliable where it starts. That part guides one from the other end.
            steps, half = whole[0], len(whole[0]) // 2
            prefix, suffix = (nothing, steps[half:]) if backwards else (steps[:half], nothing)
            options = [whole, refill(prefix, suffix, narrowed(width), not backwards)]
            third = len(steps) // 3
            ends.append(steps[len(steps) - third :] if backwards else steps[:third])
            if backwards:
                options += [refill(ends[0], ends[1], narrowed(width), way) for way in (False, True)]
            yield min(options, key=lambda option: option[1])[0], patience


def _is_lost(decoder: Decoder, text: PackedStrings, steps: Steps, price: float) -> bool:
    """Whether the labels go with the strings' capacity, yet the pattern may be a chance finding."""
    rooms, labels = _rooms_and_labels(decoder, text, steps)
    errors = np.count_nonzero((rooms >= 0) != labels)
    saved = _entropy(text.positives, len(labels)) - _entropy(errors, len(labels))
    has_signal = _trend(*_rooms_and_labels(decoder, text, steps[:0])) >= _SETTLED
    return has_signal and saved <= _CONVINCING * price * len(steps)


def _is_settled(decoder: Decoder, text: PackedStrings, steps: Steps) -> bool:
    """Whether errors are no commoner near the pattern's boundary than far from it."""
    rooms, labels = _rooms_and_labels(decoder, text, steps)
    accepted = rooms >= 0
    sharp = _entropy(np.count_nonzero(accepted != labels), len(labels))
    smooth = -Link.of(rooms, text.positives).log_likelihood(rooms, text.positives)
    # A wrong pattern that was fitted to the strings at its boundary looks sharp there, too.
    trends = [_trend(rooms[side], labels[side]) for side in (accepted, ~accepted)]
    return max(sharp - smooth, *trends) < _SETTLED


def _rooms_and_labels(
    decoder: Decoder, text: PackedStrings, steps: Steps
) -> tuple[Rooms, NDArray[np.bool_]]:
    rooms = decoder.rooms(steps[: len(steps) // 2], steps[len(steps) // 2 :])
    return rooms, np.arange(len(rooms)) < text.positives


def _entropy(some: SupportsFloat, size: int) -> float:
    return nats(float(some), size - float(some))


def _trend(rooms: Rooms, labels: NDArray[np.bool_]) -> float:
    """The nats gained by letting the chance of a label change with the capacity (a score test)."""
    if not len(rooms) or not rooms.std() or not labels.std():
        return 0.0
    return float(len(rooms) * np.corrcoef(rooms, labels)[0, 1] ** 2 / 2)
