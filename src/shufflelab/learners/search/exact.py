"""Branch and bound for the principal ideal with the least weight of training errors.

A positive string that lacks a prefix lacks all its extensions, so a prefix's false negatives bound
their errors. Prefixes are expanded in order of that bound, which makes it a bound on the optimum.
"""

from concurrent.futures import ThreadPoolExecutor
from heapq import heappop, heappush

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.compiled import ZERO, compiled
from shufflelab.language.strings import EncodedStrings
from shufflelab.learners.bitsets import BitStrings, Words, advance, pack
from shufflelab.learners.search.objective import Objective

# Work is counted in words visited. A row and a queued prefix count for about what they cost.
_ROW_WORK = 12
_PREFIX_WORK = 4000


def branch_and_bound(
    strings: EncodedStrings,
    positive: NDArray[np.bool_],
    objective: Objective,
    least: float,
    budget: float,
) -> tuple[NDArray[np.int64], float, float]:
    """Look for a non-empty pattern with errors below `least`.

    Returns its codes (none if there is no such pattern), its errors and a bound on the optimum.
    """
    classes = pack(strings, positive), pack(strings, ~positive)
    problem = *classes, len(strings.alphabet), objective, float(least)
    # Compiled code does not see Ctrl-C, so it runs in a thread, and this one tells it to stop.
    stop = np.zeros(1, np.bool_)
    # A call that stops at once compiles the loop here, where that can be interrupted.
    _expand(*problem, 0.0, stop)
    with ThreadPoolExecutor(1) as thread:
        try:
            return thread.submit(_expand, *problem, float(budget), stop).result()
        finally:
            stop[0] = True


@compiled
def _expand(
    positives: BitStrings,
    negatives: BitStrings,
    alphabet: int,
    objective: Objective,
    least: float,
    budget: float,
    stop: NDArray[np.bool_],
) -> tuple[NDArray[np.int64], float, float]:
    rows = len(positives.row_starts) + len(negatives.row_starts)
    split, counts = len(positives.empty_prefix), np.empty(rows, np.int64)
    words = split + len(negatives.empty_prefix)
    state = np.empty(words, np.uint64)
    other, spare = np.empty_like(state), np.empty_like(state)
    parents, codes, best = [0], [0], ZERO
    queue = [(0.0, 0, 0)]
    seen = {0: 0}
    useful = np.ones(alphabet, np.bool_)
    while queue and queue[0][0] < least and budget > 0 and not stop[0]:
        _, _, node = heappop(queue)
        path = _path(parents, codes, node)
        _replay(positives, negatives, path, state, spare, counts)
        passes, key = len(path), _digest(state)
        is_new = True
        if node and key in seen:
            # Prefixes that end at the same places in all strings have the same futures.
            _replay(positives, negatives, _path(parents, codes, seen[key]), other, spare, counts)
            passes, is_new = 2 * passes, not _same(state, other)
        else:
            seen[key] = node
        for code in range(alphabet * is_new):
            if not useful[code]:
                continue
            passes += 1
            hits = advance(positives, state[:split], code, spare[:split], counts)
            bound = objective.miss_weight * (objective.positives - hits)
            if bound >= least:
                useful[code] = node > 0
                continue
            alarms = advance(negatives, state[split:], code, spare[split:], counts)
            parents.append(node)
            codes.append(code)
            budget -= _PREFIX_WORK
            errors = bound + objective.alarm_weight * alarms
            if errors < least:
                best, least = len(codes) - 1, errors
            if alarms:
                heappush(queue, (bound, alarms, len(codes) - 1))
        budget -= passes * (words + _ROW_WORK * rows)
    return _path(parents, codes, best), least, min(least, queue[0][0]) if queue else least


@compiled
def _path(parents: list[int], codes: list[int], node: int) -> NDArray[np.int64]:
    length, above = 0, node
    while above:
        length, above = length + 1, parents[above]
    path = np.empty(length, np.int64)
    for index in range(length - 1, -1, -1):
        path[index], node = codes[node], parents[node]
    return path


@compiled
def _replay(
    positives: BitStrings,
    negatives: BitStrings,
    path: NDArray[np.int64],
    state: Words,
    spare: Words,
    counts: NDArray[np.int64],
) -> None:
    """Write the prefix's state, positives first. Storing every state would take too much memory."""
    split = len(positives.empty_prefix)
    ups, downs = positives.empty_prefix, negatives.empty_prefix
    if not len(path):
        for word in range(len(state)):
            state[word] = ups[word] if word < split else downs[word - split]
    for index in range(len(path)):
        target = state if (len(path) - index) % 2 else spare
        advance(positives, ups, path[index], target[:split], counts)
        advance(negatives, downs, path[index], target[split:], counts)
        ups, downs = target[:split], target[split:]


@compiled
def _digest(state: Words) -> int:
    total = np.uint64(0)
    for index in range(len(state)):
        mixed = (state[index] + np.uint64(index)) * np.uint64(0x9E3779B97F4A7C15)
        total += (mixed ^ mixed >> np.uint64(29)) * np.uint64(2 * index + 1)
    return np.int64(total >> np.uint64(1))  # type: ignore[return-value]


@compiled
def _same(state: Words, other: Words) -> bool:
    differences = np.uint64(0)
    for index in range(len(state)):
        differences |= state[index] ^ other[index]
    return not differences
