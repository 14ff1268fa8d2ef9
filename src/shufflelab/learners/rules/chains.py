"""Patterns as the search handles them, their prices, and their near neighbours.

A chain is a tuple of steps `(distance, code)`. The distance is `LATER`, or the exact number of
places after the step before; a first step counts from just before the string. A run may close
with `(n, TIMES)`, and must then match in n places.
"""

from collections.abc import Iterator, Sequence
from math import log

import numpy as np

from shufflelab.language.motif import Motif
from shufflelab.language.notation import Ignored

Chain = tuple[tuple[int, int], ...]

LATER = 0
# The codes below FIRST_SYMBOL: the end of the string, any symbol, and a symbol too rare to use.
END, ANY, RARE, FIRST_SYMBOL = range(4)
TIMES = -1
# A search ties steps at up to the first distance, and at up to the second if that proves to pay.
MAX_DISTANCE, MAX_WIDE_DISTANCE = 3, 11
MAX_PLACE = 64

# The nats that it takes to name a distance: between two steps, and from an end of the string.
TIE_PRICES = np.array([0.3, 1.3, 2.5, 2.5, *[4.5] * (MAX_WIDE_DISTANCE - MAX_DISTANCE)])
PLACE_PRICES = np.array([0.3, *(2.0 + log(place) for place in range(1, MAX_PLACE + 1))])
_TIE_PRICES, _PLACE_PRICES = TIE_PRICES.tolist(), PLACE_PRICES.tolist()


def price(chain: Chain, symbol_price: float) -> float:
    """The nats that it takes to write the chain down. It is the same for its reverse."""
    total = 0.0
    for index, (distance, code) in enumerate(chain):
        if code == TIMES:
            total += 1 + log(distance)
        elif code == END:
            total += _PLACE_PRICES[distance] - _PLACE_PRICES[LATER]
        else:
            total += symbol_price + (_TIE_PRICES if index else _PLACE_PRICES)[distance]
    return total


def split_times(chain: Chain) -> tuple[Chain, int]:
    """The chain without its count, and the count."""
    return (chain[:-1], chain[-1][0]) if chain and chain[-1][1] == TIMES else (chain, 1)


def with_times(chain: Chain, times: int) -> Chain:
    """The chain with a count, if it is a run. One symbol is counted by repeating it."""
    if times == 1 or chain[0][0] != LATER or chain[-1][1] == END:
        return chain
    if len(chain) == 1:
        return chain * times
    return (*chain, (times, TIMES)) if all(distance for distance, _ in chain[1:]) else chain


def reverse(chain: Chain) -> Chain:
    """The chain, which has no count, that matches the same strings read backwards."""
    codes = [code for _, code in chain if code != END]
    distances = [*(distance for distance, _ in chain), LATER][: len(codes) + 1]
    steps = tuple(zip(distances[::-1], [*codes[::-1], END], strict=True))
    return steps if distances[0] else steps[:-1]


def is_plain(chain: Chain) -> bool:
    return all(distance == LATER for distance, _ in chain)


def widest_tie(chain: Chain) -> int:
    """The largest exact distance between two symbols of the chain, or 0."""
    return max((distance for distance, code in chain[1:] if code not in (END, TIMES)), default=0)


def is_wide(chain: Chain) -> bool:
    return widest_tie(chain) > MAX_DISTANCE


def as_motif(chain: Chain, symbols: Sequence[str], ignored: Ignored | None = None) -> Motif:
    chain, times = split_times(chain)
    codes = [code for _, code in chain if code != END]
    steps = tuple(() if code == ANY else (symbols[code - FIRST_SYMBOL],) for code in codes)
    gaps = [distance - 1 if distance else None for distance, _ in chain]
    return Motif(steps, (*gaps, None)[: len(steps) + 1], times, ignored)


def as_chain(motif: Motif, symbols: Sequence[str]) -> Chain:
    """The inverse of `as_motif`."""
    codes = [symbols.index(step[0]) + FIRST_SYMBOL if step else ANY for step in motif.steps]
    distances = [LATER if gap is None else gap + 1 for gap in motif.gaps]
    steps = tuple(zip(distances, [*codes, END], strict=True))
    return with_times(steps if distances[-1] else steps[:-1], motif.times)


def neighbours(chain: Chain, ties: bool, reach: int = MAX_DISTANCE) -> Iterator[Chain]:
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
            if joined <= (reach if index else MAX_PLACE):
                yield (*before, (joined, after[0][1]), *after[1:])
        if code >= FIRST_SYMBOL and (distance or ties):
            yield (*before, (LATER if distance else 1, code), *after)
