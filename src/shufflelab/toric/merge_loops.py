"""Compiled loops that merge pieces into sentences by uniform permutations.

The pieces are sorted by label. The slots of each label are numbered over the same range as its
pieces, so a merge is a permutation `filler` that keeps each label's range.
"""

from typing import Any

import numpy as np

from shufflelab.common.compiled import compiled
from shufflelab.toric.coding import Pieces

MAX_DRAWS = 100


@compiled
def merge_pieces(used: Any, pieces: Pieces, rng: Any) -> Any:
    """Merge a balanced list of pieces.

    Returns the words, with 0 after each sentence, or none if a component gave MAX_DRAWS cycles;
    and how many draws of recursive components there were, and how many of them had a cycle.
    """
    label, start, symbols, component_start, is_recursive = pieces
    pool_start = np.zeros(component_start[-1] + 1, np.int64)
    length = 0
    for piece in used:
        pool_start[label[piece] + 1] += 1
        length += start[piece + 1] - start[piece]
    pool_start = np.cumsum(pool_start)
    pool, cursor = np.empty_like(used), pool_start.copy()
    for piece in used:
        pool[cursor[label[piece]]] = piece
        cursor[label[piece]] += 1

    # Each copy of a piece gets its own body, in which a slot is minus its number.
    bodies, body_start = np.empty(length, np.int32), np.zeros(len(pool) + 1, np.int32)
    owner, cursor, end = np.empty_like(pool), pool_start.copy(), 0
    for copy, piece in enumerate(pool):
        for position in range(start[piece], start[piece + 1]):
            symbol = symbols[position]
            bodies[end] = symbol
            if symbol < 0:
                bodies[end], owner[cursor[-symbol]] = -cursor[-symbol], copy
                cursor[-symbol] += 1
            end += 1
        body_start[copy + 1] = end

    # A cycle stays within one component, so redrawing each by itself is exact.
    filler = np.arange(len(pool), dtype=np.int32)
    draws = cyclic = 0
    for component in range(1, len(is_recursive)):
        starts = pool_start[component_start[component] : component_start[component + 1] + 1]
        for attempt in range(MAX_DRAWS + 1):
            if attempt == MAX_DRAWS:
                return np.empty(0, np.int32), draws, cyclic
            for index in range(len(starts) - 1):
                _shuffle(filler[starts[index] : starts[index + 1]], rng)
            if not is_recursive[component]:
                break
            draws += 1
            if not _has_cycle(filler, owner, starts[0], starts[-1]):
                break
            cyclic += 1
    return _expand(pool_start[1], bodies, body_start, filler), draws, cyclic


@compiled
def _shuffle(values: Any, rng: Any) -> None:
    # numba's own Generator.shuffle is many times slower.
    for last in range(len(values) - 1, 0, -1):
        other = int(rng.random() * (last + 1))
        values[last], values[other] = values[other], values[last]


@compiled
def _has_cycle(filler: Any, owner: Any, low: int, high: int) -> bool:
    """Whether some piece from `low` to `high` lies, at any depth, in one of its own slots."""
    parent, reached_from = np.empty(high - low, np.int32), np.full(high - low, -1, np.int32)
    for slot in range(low, high):
        parent[filler[slot] - low] = owner[slot] - low
    for origin in range(high - low):
        copy = origin
        while 0 <= copy < high - low and reached_from[copy] < 0:
            reached_from[copy] = origin
            copy = parent[copy]
        if 0 <= copy < high - low and reached_from[copy] == origin:
            return True
    return False


@compiled
def _expand(frames: int, bodies: Any, body_start: Any, filler: Any) -> Any:
    # Every piece but a frame fills one slot.
    words = np.empty(len(bodies) - len(filler) + 2 * frames, np.int32)
    stack = np.empty((len(filler), 2), np.int32)
    count = 0
    for frame in range(frames):
        position, end, depth = body_start[frame], body_start[frame + 1], 0
        while position < end or depth:
            if position == end:
                depth -= 1
                position, end = stack[depth, 0], stack[depth, 1]
            elif bodies[position] < 0:
                stack[depth, 0], stack[depth, 1] = position + 1, end
                depth += 1
                copy = filler[-bodies[position]]
                position, end = body_start[copy], body_start[copy + 1]
            else:
                words[count] = bodies[position]
                position, count = position + 1, count + 1
        words[count] = 0
        count += 1
    return words
