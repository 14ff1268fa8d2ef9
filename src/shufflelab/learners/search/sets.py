"""Polishing a pattern with sets: the best step at each place, given all the others."""

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.compiled import inner_loop, lean_loop, popcount
from shufflelab.learners.search.gaps import (
    SMALL_SET,
    PackedStrings,
    Positions,
    Steps,
    embed,
    lowest_bit,
    presence,
)
from shufflelab.learners.search.objective import Objective, cost

Bitsets = NDArray[np.uint64]


def polish(text: PackedStrings, steps: Steps, objective: Objective) -> tuple[Steps, float, int]:
    """Replace, delete and insert steps while that pays. Also the cost, and the passes made."""
    total, passes = np.inf, 0
    while True:
        limits = text.limits(steps)
        before, first, symbols = total, text.starts, size_of(steps)
        kept: list[np.uint64] = []
        for place in range(2 * len(steps) + 1):
            # Even places lie between steps, and have the empty step 0.
            old = steps[place // 2] if place % 2 else np.uint64(0)
            symbols -= int(old).bit_count()
            limit = limits[(place + 1) // 2]
            new, total = _best_step(text, first, limit, objective, symbols, old)
            if new:
                kept.append(np.uint64(new))
                first = embed(text.ahead, np.array(kept[-1:]), first, text.stops)
                symbols += int(new).bit_count()
            passes += 1
        steps = np.array(kept, np.uint64)
        if total > before - 1e-9:
            return steps, total, passes


def size_of(steps: Steps) -> int:
    """The number of symbols in the steps."""
    return sum(map(int.bit_count, steps.tolist()))


def _best_step(
    text: PackedStrings,
    first: Positions,
    limit: Positions,
    objective: Objective,
    symbols: int,
    old: np.uint64,
) -> tuple[np.uint64, float]:
    """The cheapest step found for the gaps, or 0 if none is cheaper; and the pattern's cost."""
    bits, positives, is_open = text.ahead, text.positives, first <= limit
    hits, accepted = int(np.count_nonzero(is_open[:positives])), int(np.count_nonzero(is_open))
    best, least = np.uint64(0), cost(objective, positives - hits, accepted - hits, symbols)
    ups = presence(bits, first[:positives], limit[:positives])
    downs = presence(bits, first[positives:], limit[positives:])
    counts = np.empty((2, bits.shape[1]), np.int64)
    for start in (old, np.uint64((1 << bits.shape[1]) - 1)):
        step, total = _descend(ups, downs, positives, objective, symbols, start, *counts)
        if total < least - 1e-9:
            best, least = np.uint64(step), total
    return best, least


@lean_loop
def _descend(
    ups: Bitsets,
    downs: Bitsets,
    positives: int,
    objective: Objective,
    symbols: int,
    step: np.uint64,
    hits: Positions,
    alarms: Positions,
) -> tuple[np.uint64, float]:
    """Add or drop one symbol of a set at a time, or failing that swap one, while that pays."""
    alphabet, one = ups.shape[1], np.uint64(1)
    best, least = step, np.inf
    if step:
        # Dropping a symbol and toggling it again gives the errors of the set as it is.
        lowest, rest = lowest_bit(step), step & step - one
        _count(ups, rest, hits)
        _count(downs, rest, alarms)
        least = cost(objective, positives - hits[lowest], alarms[lowest], symbols + popcount(step))
    while True:
        # Round -1 toggles a symbol of the set itself. Each later round first drops one.
        for dropped in range(-1, alphabet):
            rest = step if dropped < 0 else step & ~(one << np.uint64(dropped))
            if dropped >= 0 and rest == step:
                continue
            _count(ups, rest, hits)
            _count(downs, rest, alarms)
            for toggled in range(alphabet):
                option = rest ^ one << np.uint64(toggled)
                size = symbols + popcount(option)
                total = cost(objective, positives - hits[toggled], alarms[toggled], size)
                if option and total < least - 1e-9:
                    best, least = option, total
            # Swaps are quadratic in the alphabet, so a large set tries them only when it is stuck.
            if best != step and popcount(step) > SMALL_SET:
                break
        if best == step:
            return best, least
        step = best


@inner_loop
def _count(found: Bitsets, step: np.uint64, counts: Positions) -> None:
    """For each symbol, the number of gaps that match the step with that symbol added or dropped."""
    alphabet, one, none = np.uint64(found.shape[1]), np.uint64(1), np.uint64(0)
    for symbol in range(alphabet):
        counts[symbol] = 0
    for block in range(len(found)):
        once, twice, members = none, none, step
        while members:
            held = found[block, np.uint64(lowest_bit(members))]
            once, twice, members = once | held, twice | once & held, members & members - one
        for symbol in range(alphabet):
            held = found[block, symbol]
            counts[symbol] += popcount(
                once & ~held | twice if step >> symbol & one else once | held
            )
