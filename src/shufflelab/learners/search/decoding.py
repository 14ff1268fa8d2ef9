"""A wide beam for long patterns, which judges a prefix by how likely it makes the labels.

Half of a long pattern labels no better than a constant, so counting errors cannot guide the search.
But the more capacity a right prefix leaves in a string, the likelier it is to hold the rest.
Each prefix has a *threshold*: the capacity at which the rest is as likely to fit as not.
"""

from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.compiled import lean_loop
from shufflelab.learners.search.capacity import LONGEST_WAIT, TICKS, Link, Rooms, clock_of, moves_of
from shufflelab.learners.search.gaps import PackedStrings, Positions, Steps, embed

# The likelihood is tabulated for so many ticks either side of the threshold.
_REACH = 1024
_OFFSETS = np.arange(-_REACH - LONGEST_WAIT, _REACH + LONGEST_WAIT + 1)
# A table entry packs a log likelihood and its slope into one integer, in these units.
_LIKELIHOOD_UNIT, _SLOPE_UNIT = 2.0**-10, 2.0**-14
_BLOCK = 16
# In nats: a prefix this far behind the best is dropped.
_MARGIN = 20.0
# A prefix that has used less capacity has more to gain yet. It gets half of that as credit, within
# these bounds in nats a step.
_CREDIT = 0.5, 1.2
# Once a step gains this many times its price, a narrow beam will do.
_EASY = 2.5

Scored = tuple[Steps, float]


def narrowed(width: int) -> int:
    return min(width, max(width // 8, 16))


class Decoder:
    """Grows patterns from the left end of `text`; give it the mirrored text for the right end."""

    def __init__(self, text: PackedStrings) -> None:
        self._text, self._clock = text, clock_of(text)

    @cached_property
    def _moves(self) -> NDArray[np.uint8]:
        return moves_of(self._text, self._clock)

    def rooms(self, prefix: Steps, suffix: Steps) -> Rooms:
        """The ticks between the two in each string; negative where they overlap."""
        first = _ends(self._text, prefix)
        limit = self._text.size - _ends(self._text.mirrored(), suffix[::-1])
        return (self._clock[first] - self._clock[np.maximum(limit, 0)]).astype(float)

    def complete(self, prefix: Steps, suffix: Steps, width: int, price: float) -> Scored:
        """The best pattern found with these two ends, and its cost at `price` nats a step."""
        moves, positives, rooms = self._moves, self._text.positives, self.rooms(prefix, suffix)
        link, waits = Link.of(rooms, positives), moves[:: len(moves) // 4096 + 1, 1]
        mean_waits, spread = waits.mean(axis=0).round().astype(np.int64), waits.var(axis=0).mean()
        states, spare = np.empty((2, width, 2, len(rooms)), np.int32)
        states[0] = _ends(self._text, prefix), rooms
        parents, symbols = np.array([0]), np.array([-1])
        thresholds, paths = np.array([round(link.threshold)]), prefix[None]
        best, least, buffers = prefix, np.inf, np.empty((2, _BLOCK), np.uint64)
        for _ in range(int(2 * link.threshold / TICKS) + 5):
            table, information = _table(link, rooms)
            sums = np.zeros((len(parents), len(mean_waits)), np.int64)
            beam = states, spare, parents, symbols, thresholds
            _extend(moves.ravel(), *beam, positives, mean_waits, table, buffers, sums)
            states, spare = spare, states
            scores, shifts = _newton_step(sums, information, link.scale)
            left = thresholds[:, None] - mean_waits + shifts

            # A pattern is complete when no capacity is needed for any rest.
            costs = np.where(abs(left) < TICKS, information * left**2 / 2 - scores, np.inf)
            costs += price * (paths.shape[1] + 1 + len(suffix))
            if costs.min() < least:
                parent, symbol = divmod(int(costs.argmin()), len(mean_waits))
                best, least = np.append(paths[parent], np.uint64(1 << symbol)), costs.min()

            gain = information * spread / 2
            credit = np.clip(gain / 2, *_CREDIT) * left / TICKS
            ranks = np.where(left > 0, scores + credit, -np.inf).ravel()
            kept = np.argsort(-ranks, kind="stable")
            kept = kept[: width if gain < _EASY * price else narrowed(width)]
            kept = kept[ranks[kept] > ranks.max() - _MARGIN]
            if not len(kept):
                break
            parents, symbols = np.divmod(kept, len(mean_waits))
            paths = np.column_stack((paths[parents], np.uint64(1) << symbols.astype(np.uint64)))
            thresholds = left.ravel()[kept].round().astype(np.int64)
            places, before = states[parents[0]]
            rooms = (before - moves[places, 1, symbols[0]]).astype(float)
            link = replace(link, threshold=thresholds[0]).fitted(rooms, positives, rounds=1)
        return np.concatenate((best, suffix)), least


def _ends(text: PackedStrings, steps: Steps) -> Positions:
    """Where the steps end. They may run on into the next string, to tell near misses from far."""
    overrun = np.minimum(text.stops + (text.stops - text.starts) // 2, text.size)
    return embed(text.ahead, steps, text.starts, overrun)


def _table(link: Link, rooms: Rooms) -> tuple[NDArray[np.int64], float]:
    """Packed entries by label and offset, and the Fisher information about the threshold."""
    chances = link.chances(_OFFSETS.astype(float) + link.threshold)
    logs = np.log([1 - chances, chances])
    slopes = np.gradient(logs, axis=1)
    places = np.clip(rooms - link.threshold, -_REACH, _REACH).astype(np.intp) - _OFFSETS[0]
    information = float(-(slopes[0] * slopes[1])[places].sum()) + 1e-6
    high, low = np.rint([logs / _LIKELIHOOD_UNIT, slopes / _SLOPE_UNIT]).astype(np.int64)
    return ((high << 32) + low).ravel(), information


def _newton_step(sums: NDArray[np.int64], information: float, most: float) -> tuple[Rooms, Rooms]:
    """Each extension's log likelihood at its own best threshold, and the shift to get there."""
    likelihoods = (sums + 2**31) >> 32
    slopes = (sums - (likelihoods << 32)) * _SLOPE_UNIT
    shifts = np.clip(-slopes / information, -most, most)
    return likelihoods * _LIKELIHOOD_UNIT - shifts * (slopes + information * shifts / 2), shifts


@lean_loop
def _extend(
    moves: NDArray[np.uint8],
    old: NDArray[np.int32],
    new: NDArray[np.int32],
    parents: Positions,
    symbols: Positions,
    thresholds: Positions,
    positives: int,
    mean_waits: Positions,
    table: NDArray[np.int64],
    buffers: NDArray[np.uint64],
    sums: NDArray[np.int64],
) -> None:
    """Extend each parent by its symbol (-1 for none), and sum `table` for each symbol after that.

    A prefix's state is its position and its capacity in each string. `moves` is flattened.
    """
    size, alphabet = old.shape[2], len(mean_waits)
    cells, entries = buffers[0], buffers[1]
    for block in range(0, size, _BLOCK):
        # Prefixes end near each other, so a block of strings stays in the cache for all of them.
        rows = np.uint64(min(_BLOCK, size - block))
        for prefix in range(len(parents)):
            parent, last = np.uint64(parents[prefix]), symbols[prefix]
            threshold = thresholds[prefix]
            for index in range(rows):
                row = np.uint64(block) + index
                at, capacity = np.int64(old[parent, 0, row]), np.int64(old[parent, 1, row])
                if last >= 0:
                    cell = 2 * alphabet * at + last
                    at += moves[np.uint64(cell)]
                    capacity -= moves[np.uint64(cell + alphabet)]
                new[np.uint64(prefix), 0, row], new[np.uint64(prefix), 1, row] = at, capacity
                offset = min(max(capacity - threshold, -_REACH), _REACH) + _REACH + LONGEST_WAIT
                entries[index] = offset + (len(table) // 2 if np.int64(row) < positives else 0)
                cells[index] = (2 * at + 1) * alphabet
            for symbol in range(np.uint64(alphabet)):
                total, mean = 0, np.uint64(mean_waits[symbol])
                # A fixed count is unrolled. The vectoriser's gathers take twice as long.
                for index in range(np.uint64(_BLOCK)):
                    if index == rows:
                        break
                    total += table[entries[index] + mean - np.uint64(moves[cells[index] + symbol])]
                sums[np.uint64(prefix), symbol] += total
