"""An index of the training strings, and the compiled loops that match and extend chains on it.

The state of a chain is the sorted array of all the positions at which a match of it can end.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.compiled import compiled_with, lean_loop
from shufflelab.learners.rules.chains import ANY, END, FIRST_SYMBOL, LATER, TIMES

Indices = NDArray[np.int32]
Floats = NDArray[np.float64]


class SymbolIndex(NamedTuple):
    """Strings end to end, each between two cells that hold `END`."""

    codes: Indices
    rows: Indices
    """The string that each position belongs to."""
    ends: Indices
    """The position of each string's closing cell."""
    occurrences: Indices
    """All positions, by code and then in order. Code c's start at `code_starts[c]`."""
    code_starts: Indices
    lasts: Indices
    """Each symbol's last position in each string, in order. String i's end at `last_stops[i]`."""
    last_stops: Indices

    @property
    def starts(self) -> Indices:
        """The position of each string's opening cell: the state of the empty chain."""
        return np.append(0, self.ends[:-1] + 1).astype(np.int32)


def index_text(
    codes: NDArray[np.uint16], lengths: NDArray[np.int64], code_count: int
) -> SymbolIndex:
    """Index strings whose codes are given end to end."""
    rows = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths + 2)
    ends = np.cumsum(lengths + 2) - 1
    inside = np.ones(len(rows), np.bool_)
    inside[ends] = inside[ends - lengths - 1] = False
    cells = np.full(len(rows), END, np.uint16)
    cells[inside] = codes
    occurrences = np.argsort(cells, kind="stable")
    code_starts = np.append(0, np.cumsum(np.bincount(cells, minlength=code_count)))
    is_last = np.append(np.diff(rows[occurrences]) != 0, True)
    is_last[code_starts[1:] - 1] = True
    is_last[: code_starts[FIRST_SYMBOL]] = False
    lasts = np.sort(occurrences[is_last])
    arrays = cells, rows, ends, occurrences, code_starts, lasts, np.searchsorted(lasts, ends)
    return SymbolIndex(*(array.astype(np.int32, copy=False) for array in arrays))


def advance(text: SymbolIndex, state: Indices, distance: int, code: int) -> Indices:
    """The state after one more step."""
    if code == TIMES:
        rows = text.rows[state]
        return state[distance - 1 :][rows[distance - 1 :] == rows[: 1 - distance]]
    if distance != LATER:
        moved = np.empty(len(state), np.int32)
        return moved[: _step_tied(text.codes, text.rows, text.ends, state, distance, code, moved)]
    occurrences = text.occurrences[text.code_starts[code] : text.code_starts[code + 1]]
    moved = np.empty(len(occurrences), np.int32)
    return moved[: _step_later(text.rows, state, occurrences, text.ends.copy(), moved)]


@lean_loop
def _step_tied(
    codes: Indices,
    rows: Indices,
    ends: Indices,
    state: Indices,
    distance: int,
    code: int,
    moved: Indices,
) -> int:
    size = 0
    for position in state:
        at, end = position + distance, ends[np.uint32(rows[np.uint32(position)])]
        if at <= end:
            moved[np.uint32(size)] = at
            size += (codes[np.uint32(at)] == code) | ((code == ANY) & (at < end))
    return size


@lean_loop
def _step_later(
    rows: Indices, state: Indices, occurrences: Indices, first: Indices, moved: Indices
) -> int:
    """Keep the occurrences after their string's first match. `first` is a copy of `ends`."""
    size = 0
    for index in range(len(state) - 1, -1, -1):
        first[np.uint32(rows[np.uint32(state[index])])] = state[index]
    for position in occurrences:
        moved[np.uint32(size)] = position
        size += position > first[np.uint32(rows[np.uint32(position)])]
    return size


def earliest(rows: Indices, state: Indices) -> tuple[Indices, Indices]:
    """The strings that hold a match, and where the first match ends in each."""
    matched, firsts = np.empty(len(state) + 1, np.int32), np.empty(len(state) + 1, np.int32)
    size = _list_earliest(rows, state, matched, firsts)
    return matched[:size], firsts[:size]


@lean_loop
def _list_earliest(rows: Indices, state: Indices, matched: Indices, firsts: Indices) -> int:
    size, previous = 0, -1
    for position in state:
        row = rows[np.uint32(position)]
        matched[np.uint32(size)], firsts[np.uint32(size)] = row, position
        size += row != previous
        previous = row
    return size


@lean_loop
def sum_extensions(
    text: SymbolIndex,
    state: Indices,
    limits: Indices,
    reach: int,
    at_start: bool,
    values: Floats,
    sums: Floats,
    stamps: Indices,
    touched: Indices,
) -> int:
    """For every next step, sum the `values` of the strings that it would still match.

    The step must lie before its string's limit, and at a distance of at most `reach`. Its slot in
    `sums` is `distance * number of codes + code`. The slots in use are listed in `touched`, and
    their number is returned. `stamps` must be all 0, and is left so.
    """
    codes, rows, lasts = text.codes, text.rows, text.lasts
    width, pairs, count, index = len(text.code_starts) - 1, values.shape[1] // 2, 0, 0

    def add(slot: int, row: int, count: int) -> int:
        """Count a string towards a slot, once. Unsigned indices spare numba a test of the sign."""
        place, source = np.uint64(slot), np.uint64(row)
        if stamps[place] != row + 1:
            if not stamps[place]:
                touched[np.uint64(count)] = slot
                count += 1
            stamps[place] = row + 1
            sums[place, 0] += values[source, 0]
            sums[place, 1] += values[source, 1]
            for pair in range(1, pairs):
                left, right = np.uint64(2 * pair), np.uint64(2 * pair + 1)
                sums[place, left] += values[source, left]
                sums[place, right] += values[source, right]
        return count

    while index < len(state):
        first, row = state[index], rows[state[index]]
        end, limit = text.ends[row], limits[row]
        if limit > end:
            at = text.last_stops[row] - 1
            while at >= 0 and lasts[np.uint32(at)] > first:
                count = add(codes[np.uint32(lasts[np.uint32(at)])], row, count)
                at -= 1
        else:
            for at in range(first + 1, limit):
                count = add(codes[np.uint32(at)], row, count)
        while index < len(state) and state[np.uint32(index)] <= end:
            position = state[np.uint32(index)]
            for distance in range(1, min(reach + 1, limit - position)):
                count = add(distance * width + codes[np.uint32(position + distance)], row, count)
                if at_start and position + distance < end:
                    count = add(distance * width + ANY, row, count)
            index += 1
    for index in range(count):
        stamps[touched[index]] = 0
    return count


@compiled_with(error_model="numpy")
def best_extensions(
    sums: Floats,
    touched: Indices,
    totals: Floats,
    ridge: float,
    prices: Floats,
    width: int,
    count: int,
) -> tuple[Floats, Indices]:
    """The scores and slots of the `count` best free steps, and then of the best tied ones.

    The columns of `sums` are pairs of a gradient and a curvature. A score is the loss saved by one
    Newton step on each side of the split, less the price of the distance. `sums` is left all 0.
    """
    scores, slots = np.empty(2 * count), np.empty(2 * count, np.int32)
    for rank in range(2 * count):
        scores[rank], slots[rank] = -np.inf, -1
    for slot in touched:
        gain = 0.0
        for column in range(0, len(totals), 2):
            slope, curve = sums[slot, column], sums[slot, column + 1]
            all_slope, all_curve = totals[column], totals[column + 1]
            gain += slope**2 / (curve + ridge) - all_slope**2 / (all_curve + ridge)
            gain += (all_slope - slope) ** 2 / (all_curve - curve + ridge)
            sums[slot, column] = sums[slot, column + 1] = 0.0
        distance, code = slot // width, slot % width
        if code < FIRST_SYMBOL and (code > ANY or distance == LATER):
            continue
        score, top = gain / 2 - prices[distance], 0 if distance == LATER else count
        rank = top + count - 1
        if score > scores[rank]:
            while rank > top and scores[rank - 1] < score:
                scores[rank], slots[rank] = scores[rank - 1], slots[rank - 1]
                rank -= 1
            scores[rank], slots[rank] = score, slot
    return scores, slots
