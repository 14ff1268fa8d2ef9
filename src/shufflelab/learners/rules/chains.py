"""Patterns as the search handles them, their prices, and their near neighbours.

A chain is a tuple of steps `(distance, code)`. The distance is `LATER`, or the exact number of
places after the step before; a first step counts from just before the string.
"""

from collections.abc import Iterator, Sequence
from math import log

import numpy as np

from shufflelab.language.motif import Motif

Chain = tuple[tuple[int, int], ...]

LATER = 0
# The codes below FIRST_SYMBOL: the end of the string, any symbol, and a symbol too rare to use.
END, ANY, RARE, FIRST_SYMBOL = range(4)
MAX_DISTANCE = 3
MAX_PLACE = 64

# The nats that it takes to name a distance: between two steps, and from an end of the string.
TIE_PRICES = np.array([0.3, 1.3, 2.5, 2.5])
PLACE_PRICES = np.array([0.3, *(2.0 + log(place) for place in range(1, MAX_PLACE + 1))])
_TIE_PRICES, _PLACE_PRICES = TIE_PRICES.tolist(), PLACE_PRICES.tolist()


def price(chain: Chain, symbol_price: float) -> float:
    """The nats that it takes to write the chain down. It is the same for its reverse."""
    total = 0.0
    for index, (distance, code) in enumerate(chain):
        if code == END:
            total += _PLACE_PRICES[distance] - _PLACE_PRICES[LATER]
        else:
            total += symbol_price + (_TIE_PRICES if index else _PLACE_PRICES)[distance]
    return total


def reverse(chain: Chain) -> Chain:
    """The chain that matches the same strings read backwards."""
    codes = [code for _, code in chain if code != END]
    distances = [*(distance for distance, _ in chain), LATER][: len(codes) + 1]
    steps = tuple(zip(distances[::-1], [*codes[::-1], END], strict=True))
    return steps if distances[0] else steps[:-1]


def is_plain(chain: Chain) -> bool:
    return all(distance == LATER for distance, _ in chain)


def as_motif(chain: Chain, symbols: Sequence[str]) -> Motif:
    codes = [code for _, code in chain if code != END]
    steps = tuple(() if code == ANY else (symbols[code - FIRST_SYMBOL],) for code in codes)
    gaps = [distance - 1 if distance else None for distance, _ in chain]
    return Motif(steps, (*gaps, None)[: len(steps) + 1])


def neighbours(chain: Chain, ties: bool) -> Iterator[Chain]:
    """The chain with one or two steps fewer, or with one tie made or undone."""
    for index, (distance, code) in enumerate(chain):
        before, after = chain[:index], chain[index + 1 :]
        for rest in (after, after[1:]):
            if rest and rest[0][1] != END:
                yield (*before, (LATER, rest[0][1]), *rest[1:])
            elif before:
                yield before
        if after and distance and after[0][0]:
            joined = distance + after[0][0]
            if joined <= (MAX_DISTANCE if index else MAX_PLACE):
                yield (*before, (joined, after[0][1]), *after[1:])
        if code >= FIRST_SYMBOL and (distance or ties):
            yield (*before, (LATER if distance else 1, code), *after)
