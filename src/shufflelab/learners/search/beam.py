"""Beam search for the steps that go between a prefix and a suffix."""

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.compiled import ZERO, inner_loop, lean_loop, popcount
from shufflelab.learners.search.gaps import SMALL_SET, Positions, Steps, consume, histograms
from shufflelab.learners.search.objective import Objective, cost

_BINS = 256
# Compiled code cannot be interrupted, so it returns after about so many strings times symbols.
_WORK_AT_ONCE = 50_000_000


def fill(
    bits: NDArray[np.uint64],
    first: Positions,
    limit: Positions,
    positives: int,
    objective: Objective,
    lost: int,
    symbols: int,
    avoid: Steps,
    shift: int,
    width: int,
    depth: int,
    sets: bool,
) -> tuple[Steps, float, int]:
    """The cheapest filling other than `avoid`, its cost, and the number of passes made.

    Partial fillings are ranked by how well the size of the remaining gap separates the labels.
    `lost` positives and `symbols` symbols are already owed to the prefix and the suffix.
    """
    size, alphabet = len(first), bits.shape[1]
    bins = min((int((limit - first).max(initial=0)) >> shift) + 3, _BINS)
    # Arrays are made out here, since each kind of allocation is slow to compile.
    states = np.empty((2 * width + 1, size), np.int64)
    paths = np.zeros((2 * width, depth), np.uint64)
    counts, best = np.empty((2, alphabet, bins), np.int32), np.zeros(depth, np.uint64)
    ranking = np.empty(width), np.empty(width, np.int64), np.empty(width, np.uint64)
    memory = states, paths, counts, np.empty(alphabet, np.int64), *ranking
    states[0] = first
    least = cost(objective, lost, size - positives, symbols) if len(avoid) else np.inf
    gaps = bits, limit, positives, objective, lost, symbols, avoid, shift, bool(sets)
    level, alive, length, passes = 0, 1, 0, 0
    while alive and level < depth:
        most = passes + _WORK_AT_ONCE // (size * alphabet + 1) + 1
        level, alive, length, least, passes = _grow(
            *gaps, *memory, best, level, alive, length, least, passes, most
        )
    return best[:length], least, passes


@lean_loop
def _grow(
    bits: NDArray[np.uint64],
    limit: Positions,
    positives: int,
    objective: Objective,
    lost: int,
    symbols: int,
    avoid: Steps,
    shift: int,
    sets: bool,
    states: Positions,
    paths: Steps,
    counts: NDArray[np.int32],
    bins: Positions,
    scores: NDArray[np.float64],
    parents: Positions,
    steps: Steps,
    best: Steps,
    level: int,
    alive: int,
    length: int,
    least: float,
    passes: int,
    most_passes: int,
) -> tuple[int, int, int, float, int]:
    """Add steps to the `alive` fillings. Levels use the halves of `states` and `paths` in turn."""
    width, negatives, found = len(scores), len(limit) - positives, states[-1]
    while alive and level < len(best) and passes < most_passes:
        old, new, kept = level % 2 * width, (level + 1) % 2 * width, ZERO
        for parent in range(old, old + alive):
            state, spent, is_avoided = states[parent], symbols, level + 1 == len(avoid)
            for index in range(level):
                spent += popcount(paths[parent, index])
                is_avoided = is_avoided and paths[parent, index] == avoid[index]
            base, base_score = np.uint64(0), -1.0
            while True:
                passes += 1
                consume(bits, base, state, limit, found)
                histograms(bits, state, found, limit, positives, shift, counts, bins)
                grown = base
                for symbol in range(bits.shape[1]):
                    step = base | np.uint64(1) << np.uint64(symbol)
                    if step == base:
                        continue
                    misses, alarms = lost + counts[1, symbol, 0], negatives - counts[0, symbol, 0]
                    size = spent + popcount(step)
                    total = cost(objective, misses, alarms, size)
                    if total < least and not (is_avoided and step == avoid[level]):
                        for index in range(level):
                            best[index] = paths[parent, index]
                        best[level], length, least = step, level + 1, total
                    score = _separation(counts, symbol)
                    if score > base_score:
                        grown, base_score = step, score
                    if alarms and cost(objective, misses, ZERO, size + 1) < least:
                        kept = _offer(scores, parents, steps, kept, score, parent, step)
                if not sets or grown == base or popcount(grown) == SMALL_SET:
                    break
                base = grown
        for rank in range(kept):
            consume(bits, steps[rank], states[parents[rank]], limit, states[new + rank])
            for index in range(level):
                paths[new + rank, index] = paths[parents[rank], index]
            paths[new + rank, level] = steps[rank]
        level, alive = level + 1, kept
    return level, alive, length, least, passes


@inner_loop
def _separation(counts: NDArray[np.int32], symbol: int) -> float:
    """Twice the pairs of a positive and a negative in which the positive has the larger gap."""
    pairs, below = 0, 0
    for size in range(counts.shape[2]):
        pairs += counts[1, symbol, size] * (2 * below + counts[0, symbol, size])
        below += counts[0, symbol, size]
    return float(pairs)


@inner_loop
def _offer(
    scores: NDArray[np.float64],
    parents: Positions,
    steps: Steps,
    kept: int,
    score: float,
    parent: int,
    step: np.uint64,
) -> int:
    """Put a candidate in its place in a ranking of `kept` entries, and return their new number."""
    if kept == len(scores):
        if score <= scores[-1]:
            return kept
        kept -= 1
    rank = kept
    while rank and scores[rank - 1] < score:
        scores[rank] = scores[rank - 1]
        parents[rank] = parents[rank - 1]
        steps[rank] = steps[rank - 1]
        rank -= 1
    scores[rank], parents[rank], steps[rank] = score, parent, step
    return kept + 1
