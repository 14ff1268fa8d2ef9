"""How much of a long pattern fits in a string, and how that goes with its label.

A stretch of text's *capacity* is the number of steps of a random pattern that are expected to fit
in it. It is counted in ticks. Unlike a count of symbols, it allows for the stretch being rich or
poor in rare symbols, so a wrong step tells nothing about the labels on average.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.compiled import lean_loop
from shufflelab.learners.search.gaps import PackedStrings, Positions, lowest_bit

TICKS = 16
"""The ticks in one step."""
LONGEST_WAIT = 255
"""Moves are stored in bytes. The rare longer one is cut short, which only blurs a ranking."""

Rooms = NDArray[np.float64]


@dataclass(frozen=True)
class Link:
    """The chance of a positive label, as a logistic curve in the capacity, with labels flipped."""

    threshold: float
    scale: float
    noise: float

    @classmethod
    def of(cls, rooms: Rooms, positives: int) -> "Link":
        """The likeliest link, where the first `positives` strings are the positive ones."""
        threshold = float(np.quantile(rooms, 1 - positives / len(rooms)))
        return cls(threshold, rooms.std() / 3 + 1, 0.05).fitted(rooms, positives, rounds=10)

    def chances(self, rooms: Rooms) -> NDArray[np.float64]:
        return 0.5 + (0.5 - self.noise) * np.tanh((rooms - self.threshold) / (2 * self.scale))

    def log_likelihood(self, rooms: Rooms, positives: int) -> float:
        chances = self.chances(rooms)
        return float(np.log(chances[:positives]).sum() + np.log1p(-chances[positives:]).sum())

    def fitted(self, rooms: Rooms, positives: int, rounds: int) -> "Link":
        """After some rounds of Fisher scoring, with bounded steps."""
        link, labels = self, np.arange(len(rooms)) < positives
        for _ in range(rounds):
            scaled = (rooms - link.threshold) / link.scale
            curve, height = np.tanh(scaled / 2), 0.5 - link.noise
            chances, slope = 0.5 + height * curve, height * (1 - curve**2) / 2
            gradients = np.array([-slope, -slope * scaled, -curve * link.noise])
            weighted = gradients / (chances * (1 - chances))
            information = weighted @ gradients.T + np.eye(3)
            step = np.linalg.solve(information, weighted @ (labels - chances))
            shift, wider, noisier = np.clip(step, -0.5, 0.5).tolist()
            link = Link(
                link.threshold + shift * link.scale,
                max(link.scale * np.exp(wider), TICKS / 8),
                min(max(link.noise * np.exp(noisier), 0.002), 0.4),
            )
        return link


def clock_of(text: PackedStrings) -> Positions:
    """For each position, the capacity from there to the end of the text."""
    clock, after = np.zeros(text.size + 2, np.int64), np.zeros(text.ahead.shape[1])
    _fill_clock(text.ahead, clock, after, np.zeros(64, np.int64))
    return clock


def moves_of(text: PackedStrings, clock: Positions) -> NDArray[np.uint8]:
    """`[p, 0, c]` and `[p, 1, c]` are the positions and ticks used up by matching c from p on."""
    alphabet = text.ahead.shape[1]
    moves = np.empty((len(clock), 2, alphabet), np.uint8)
    _fill_moves(text.ahead, clock, np.full(alphabet, len(clock) - 1), moves)
    return moves


@lean_loop
def _fill_clock(
    bits: NDArray[np.uint64], clock: Positions, after: NDArray[np.float64], symbols: Positions
) -> None:
    size, capacity = len(clock) - 2, 0.0
    for word in range(size // 64, -1, -1):
        for symbol in range(len(after)):
            places = bits[word, symbol]
            while places:
                symbols[lowest_bit(places)] = symbol
                places &= places - np.uint64(1)
        for at in range(min(64 * word + 63, size - 1), 64 * word - 1, -1):
            # It is the mean, over the symbols, of one step plus the capacity after the next match.
            change = capacity + TICKS - after[symbols[at & 63]]
            after[symbols[at & 63]] += change
            capacity += change / len(after)
            clock[at] = int(capacity)


@lean_loop
def _fill_moves(
    bits: NDArray[np.uint64], clock: Positions, after: Positions, moves: NDArray[np.uint8]
) -> None:
    for at in range(len(clock) - 1, -1, -1):
        for symbol in range(len(after)):
            if bits[at >> 6, symbol] >> np.uint64(at & 63) & np.uint64(1):
                after[symbol] = at + 1
            moves[at, 0, symbol] = min(after[symbol] - at, LONGEST_WAIT)
            moves[at, 1, symbol] = min(clock[at] - clock[np.uint64(after[symbol])], LONGEST_WAIT)
