"""Polishing a pattern with sets: the best step at each place, given all the others."""

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.compiled import compiled, popcount
from shufflelab.learners.search.gaps import Positions, Steps, Text, embed, presence
from shufflelab.learners.search.objective import Objective, cost

Bitsets = NDArray[np.uint64]


def polish(text: Text, steps: Steps, objective: Objective) -> tuple[Steps, float, int]:
    """Replace, delete and insert steps while that pays. Also the cost, and the passes made."""
    mirror, total, passes = text.mirrored(), np.inf, 0
    while True:
        # limits[i] is where the gap before steps[i:] ends.
        ends = [mirror.starts]
        for index in reversed(range(len(steps))):
            ends.append(embed(text.behind, steps[index : index + 1], ends[-1], mirror.stops))
        limits = [text.size - end for end in reversed(ends)]
        before, first, symbols = total, text.starts, size_of(steps)
        kept: list[np.uint64] = []
        for place in range(2 * len(steps) + 1):
            # Even places lie between steps, and have the empty step 0.
            old = steps[place // 2] if place % 2 else np.uint64(0)
            symbols -= int(old).bit_count()
            limit = limits[(place + 1) // 2]
            new, total = best_step(
                text.ahead, first, limit, text.positives, objective, symbols, old
            )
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


@compiled
def best_step(
    bits: NDArray[np.uint64],
    first: Positions,
    limit: Positions,
    positives: int,
    objective: Objective,
    symbols: int,
    old: np.uint64,
) -> tuple[np.uint64, float]:
    """The cheapest step found for the gaps, or 0 if none is cheaper; and the pattern's cost."""
    hits, alarms = 0, 0
    for row in range(len(first)):
        hits += row < positives and first[row] <= limit[row]
        alarms += row >= positives and first[row] <= limit[row]
    best, least = np.uint64(0), cost(objective, positives - hits, alarms, symbols)
    ups = presence(bits, first[:positives], limit[:positives])
    downs = presence(bits, first[positives:], limit[positives:])
    everything = ~np.uint64(0) >> np.uint64(64 - bits.shape[1])
    for start in (old, everything):
        step, total = _descend(ups, downs, positives, objective, symbols, start)
        if total < least - 1e-9:
            best, least = step, total
    return best, least


@compiled
def _descend(
    ups: Bitsets,
    downs: Bitsets,
    positives: int,
    objective: Objective,
    symbols: int,
    step: np.uint64,
) -> tuple[np.uint64, float]:
    """Add, drop or swap one symbol of a set at a time, while that pays."""
    alphabet = ups.shape[1]
    hits, alarms = np.empty(alphabet, np.int64), np.empty(alphabet, np.int64)
    best, least = step, np.inf
    while True:
        # The last round drops nothing. Adding a symbol that is in the set adds nothing.
        for dropped in range(alphabet + 1):
            rest = step if dropped == alphabet else step & ~(np.uint64(1) << np.uint64(dropped))
            if rest == step and dropped < alphabet:
                continue
            _count(ups, rest, hits)
            _count(downs, rest, alarms)
            for added in range(alphabet):
                option = rest | np.uint64(1) << np.uint64(added)
                size = symbols + popcount(option)
                total = cost(objective, positives - hits[added], alarms[added], size)
                if total < least - 1e-9:
                    best, least = option, total
        if best == step:
            return best, least
        step = best


@compiled
def _count(found: Bitsets, step: np.uint64, counts: NDArray[np.int64]) -> None:
    """For each symbol, the number of gaps that hold it or one of the step's."""
    counts[:] = 0
    for block in range(len(found)):
        matched = np.uint64(0)
        for symbol in range(np.uint64(found.shape[1])):
            matched |= (
                found[block, symbol] if step >> np.uint64(symbol) & np.uint64(1) else np.uint64(0)
            )
        for symbol in range(np.uint64(found.shape[1])):
            counts[symbol] += popcount(matched | found[block, symbol])
