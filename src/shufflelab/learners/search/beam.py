"""Beam search for the steps that go between a prefix and a suffix."""

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.compiled import compiled, popcount
from shufflelab.learners.search.gaps import Positions, Steps, consume, histograms
from shufflelab.learners.search.objective import Objective, cost

_BINS = 256


@compiled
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
    longest = 0
    for row in range(size):
        longest = max(longest, limit[row] - first[row])
    bins = min((longest >> shift) + 3, _BINS)
    ups, downs = np.empty((alphabet, bins), np.int32), np.empty((alphabet, bins), np.int32)
    states, spare = np.empty((width, size), np.int64), np.empty((width, size), np.int64)
    paths, spare_paths = np.zeros((width, depth), np.uint64), np.zeros((width, depth), np.uint64)
    scores, parents = np.empty(width), np.zeros(width, np.int64)
    steps, found = np.zeros(width, np.uint64), np.empty(size, np.int64)
    for row in range(size):
        states[0, row] = first[row]
    best, best_length = np.zeros(depth, np.uint64), 0
    best_cost = cost(objective, lost, size - positives, symbols) if len(avoid) else np.inf
    alive, passes = 1, 0
    for level in range(depth):
        kept = 0
        for parent in range(alive):
            state, spent, is_avoided = states[parent], symbols, level + 1 == len(avoid)
            for index in range(level):
                spent += popcount(paths[parent, index])
                is_avoided = is_avoided and paths[parent, index] == avoid[index]
            base, base_score = np.uint64(0), -1.0
            while True:
                passes += 1
                consume(bits, base, state, limit, found)
                cut = positives
                histograms(bits, state[:cut], found[:cut], limit[:cut], shift, ups)
                histograms(bits, state[cut:], found[cut:], limit[cut:], shift, downs)
                grown = base
                for symbol in range(alphabet):
                    step = base | np.uint64(1) << np.uint64(symbol)
                    if step == base:
                        continue
                    misses, alarms = lost + ups[symbol, 0], size - positives - downs[symbol, 0]
                    total = cost(objective, misses, alarms, spent + popcount(step))
                    if total < best_cost and not (is_avoided and step == avoid[level]):
                        for index in range(level):
                            best[index] = paths[parent, index]
                        best[level], best_length, best_cost = step, level + 1, total
                    score = _separation(ups[symbol], downs[symbol])
                    if score > base_score:
                        grown, base_score = step, score
                    if (
                        alarms
                        and cost(objective, misses, 0, spent + popcount(step) + 1) < best_cost
                    ):
                        kept = _offer(scores, parents, steps, kept, score, parent, step)
                if not sets or grown == base:
                    break
                base = grown
        for rank in range(kept):
            consume(bits, steps[rank], states[parents[rank]], limit, spare[rank])
            for index in range(level):
                spare_paths[rank, index] = paths[parents[rank], index]
            spare_paths[rank, level] = steps[rank]
        states, spare, paths, spare_paths, alive = spare, states, spare_paths, paths, kept
        if not alive:
            break
    return best[:best_length], best_cost, passes


@compiled
def _separation(ups: NDArray[np.int32], downs: NDArray[np.int32]) -> float:
    """Twice the pairs of a positive and a negative in which the positive has the larger gap."""
    pairs, below = 0, 0
    for index in range(len(ups)):
        pairs += ups[index] * (2 * below + downs[index])
        below += downs[index]
    return float(pairs)


@compiled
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
        scores[rank], parents[rank], steps[rank] = (
            scores[rank - 1],
            parents[rank - 1],
            steps[rank - 1],
        )
        rank -= 1
    scores[rank], parents[rank], steps[rank] = score, parent, step
    return kept + 1
