"""Starting points for patterns of dozens of steps: ever wider beams, from both ends."""

from collections.abc import Callable, Iterator

import numpy as np

from shufflelab.learners.search.capacity import Link
from shufflelab.learners.search.decoding import Decoder, Scored, narrowed
from shufflelab.learners.search.gaps import Steps, Text
from shufflelab.learners.search.objective import Objective, nats

_WIDTHS = (16, 128, 1024)
# Strings are long if they have this many positions for each symbol of the alphabet.
_LONG = 20
# The decoder keeps four bytes for each position and symbol, so it leaves larger texts alone.
_MOST_CELLS = 1 << 26
# A beam keeps sixteen bytes for each prefix and string.
_MOST_STATES = 1 << 24
# The most that a beam's width times the text's size may be at effort 1: a few seconds.
_BUDGET = 1.1e9
# In nats: less gain than this from a smooth boundary means that the errors are noise.
_SETTLED = 4.0


def long_patterns(
    text: Text, objective: Objective, effort: float, best: Callable[[], Steps]
) -> Iterator[Steps]:
    """Patterns worth refining, until the errors of the `best` so far look like noise."""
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
    for width in _WIDTHS:
        is_dear = width * text.size > _BUDGET * effort or width * len(text.starts) > _MOST_STATES
        if width > _WIDTHS[0] and is_dear:
            return
        ends: list[Steps] = []
        for backwards in (False, True):
            if _is_settled(decoders[0], text, best()):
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
            yield min(options, key=lambda option: option[1])[0]


def _is_settled(decoder: Decoder, text: Text, steps: Steps) -> bool:
    """Whether errors are no commoner near the pattern's boundary than far from it."""
    rooms = decoder.rooms(steps[: len(steps) // 2], steps[len(steps) // 2 :])
    errors = np.count_nonzero((rooms >= 0) != (np.arange(len(rooms)) < text.positives))
    smooth = Link.of(rooms, text.positives).log_likelihood(rooms, text.positives)
    return smooth + nats(float(errors), float(len(rooms) - errors)) < _SETTLED
