"""The compiled loops that count distinct common subsequences.

K(i, j) counts those of x[:i] and y[:j]. With a = x_i, p the last place of a in x before i, and q
the last place of a in y up to j, K(i, j) = K(i-1, j) + K(i-1, q-1) - K(p-1, q-1), where a term
without its place is zero. Under a cap, level k counts up to length k, and takes its last two terms
from level k-1. A cap of 0 stands for no cap, and stands alone.

Each pair is counted in uint32, which fills twice the lanes, for as many columns as that can hold,
and in float64 for the rest.

Arrays are made by numpy and passed in, with one type each, so that little has to be compiled.
"""

from math import ceil
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.compiled import compiled
from shufflelab.language.strings import EncodedStrings
from shufflelab.learners.kernel.lanes import (
    MASK_BYTES,
    NARROW_STRIP,
    OVERFLOW,
    UNIT,
    VECTOR_BYTES,
    WIDE_STRIP,
    fill_float64,
    fill_float64_capped,
    fill_uint32,
    fill_uint32_capped,
    widen,
)

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

MAX_LENGTH = 2000
BLOCK_STRINGS = _INTEGERS = VECTOR_BYTES // 4
_FLOATS = VECTOR_BYTES // 8
# From here one more wide strip is likely to overflow. Up to here a narrow one cannot.
_NEARLY_FULL, _SAFE = 2**29, OVERFLOW >> NARROW_STRIP


class IndexedStrings(NamedTuple):
    codes: NDArray[np.int32]
    offsets: Integers
    previous: NDArray[np.int32]
    """For each symbol, the place from 1 of its previous copy in its string, or else 0."""
    own: Floats
    """K(x, x) by cap and string, in `UNIT`s: the number of distinct subsequences."""


def indexed(strings: EncodedStrings, caps: Integers) -> IndexedStrings:
    codes = strings.codes.astype(np.int32)
    own = np.empty((len(caps), len(strings)))
    index = IndexedStrings(codes, strings.offsets, np.empty_like(codes), own)
    table = np.zeros((strings.lengths.max() + 2, caps.max() + 1))
    table[1] = table[2:, 0] = UNIT
    _index(*index, caps, np.full(len(strings.alphabet) + 1, -1), table)
    return index


@compiled
def _index(
    codes: NDArray[np.int32],
    offsets: Integers,
    previous: NDArray[np.int32],
    own: Floats,
    caps: Integers,
    latest: Integers,
    table: Floats,
) -> None:
    """Fill `previous` and `own`. Row i + 1 of `table` counts the subsequences of x[:i]."""
    step = 1 if caps[0] else 0
    for string in range(len(offsets) - 1):
        start, length = offsets[string], offsets[string + 1] - offsets[string]
        for i in range(length):
            code = codes[start + i]
            p = previous[start + i] = max(latest[code] - start + 1, 0)
            latest[code] = start + i
            for level in range(step, table.shape[1]):
                new = table[i + 1, level - step] - table[p, level - step]
                table[i + 2, level] = table[i + 1, level] + new
        for which in range(len(caps)):
            own[which, string] = table[length + 1, caps[which]]


class Block(NamedTuple):
    """Up to sixteen strings y, one to a vector lane."""

    masks: NDArray[np.uint8]
    """From `mask_starts[symbol]` on, for each column, a byte for each y with the symbol there."""
    mask_starts: Integers
    columns: int


def make_block(ys: EncodedStrings, chosen: Integers) -> Block:
    starts = ys.offsets[chosen]
    lengths = ys.offsets[chosen + 1] - starts
    columns = max(ceil(lengths.max() / WIDE_STRIP), 1) * WIDE_STRIP
    lanes, places = np.nonzero(np.arange(columns) < lengths[:, None])
    codes = ys.codes[starts[lanes] + places]
    # The symbols that these strings lack all share the first masks, which stay empty.
    present = np.flatnonzero(np.bincount(codes))
    mask_starts = np.zeros(len(ys.alphabet) + 1, np.int64)
    mask_starts[present] = np.arange(1, len(present) + 1) * columns
    masks = np.zeros(((len(present) + 1) * columns, MASK_BYTES), np.uint8)
    masks[mask_starts[codes] + places, lanes] = 255
    return Block(masks.ravel(), mask_starts * MASK_BYTES, columns)


class Pool(NamedTuple):
    """Working memory: four tables, three sets of terms by level and row, and totals by level.

    A table's row 0 is zeros, for a missing term, and its row i + 1 is K(i, ·). The first two tables
    stay as level 0, in uint32 and in float64, and the other levels take turns at the other two.
    """

    floats: Floats
    integers: NDArray[np.uint32]
    """The same bytes."""
    width: int
    levels: int
    # These two count vectors.
    table_size: int
    terms_size: int


def make_pool(longest: int, caps: Integers) -> Pool:
    width, levels = NARROW_STRIP if caps[0] else WIDE_STRIP, max(int(caps.max()), 1)
    table, terms = (longest + 2) * width, levels * longest
    size = (4 * table + 3 * terms + levels) * VECTOR_BYTES
    memory = np.empty(size + VECTOR_BYTES, np.uint8)
    aligned = memory[-memory.ctypes.data % VECTOR_BYTES :][:size]
    tables = aligned[: 4 * table * VECTOR_BYTES].reshape(4, longest + 2, -1)
    tables[:, 0] = 0
    tables[0, 1:].view(np.uint32)[:], tables[1, 1:].view(np.float64)[:] = 1, UNIT
    return Pool(aligned.view(np.float64), aligned.view(np.uint32), width, levels, table, terms)


@compiled
def count_against_block(
    xs: IndexedStrings, rows: Integers, block: Block, caps: Integers, pool: Pool, counts: Floats
) -> None:
    """Write to `counts`, by cap, row and lane, the counts of x and y in `UNIT`s."""
    codes, offsets, previous, _ = xs
    masks, mask_starts, columns = block
    floats, integers, width, levels, table, terms_size = pool
    float_terms, totals = 4 * table + 2 * terms_size, 4 * table + 3 * terms_size
    is_wide = width == WIDE_STRIP
    for index in range(len(rows)):
        first, length = offsets[rows[index]], offsets[rows[index] + 1] - offsets[rows[index]]
        # A wide strip leaves its terms intact, so that it can be done again in float64.
        terms, spare = 4 * table, 4 * table + terms_size * is_wide
        for cell in range(np.uint64(levels * length * _FLOATS)):
            floats[np.uint64(terms * _FLOATS) + cell] = 0
        done = largest = 0
        while done < columns and largest < (_NEARLY_FULL if is_wide else _SAFE):
            source = 2 * table if is_wide else 0
            for level in range(levels):
                out, at, mask = table * (2 + level % 2), level * length, done * MASK_BYTES
                places = out, source, terms + at, spare + at, totals + level, mask, first, length
                if is_wide:
                    fill_uint32(floats, codes, previous, mask_starts, masks, places)
                else:
                    fill_uint32_capped(floats, codes, previous, mask_starts, masks, places)
                source = out
            for lane in range(_INTEGERS):
                largest |= integers[np.uint64((totals + levels - 1) * _INTEGERS + lane)]
            if largest < OVERFLOW:
                done, terms, spare = done + width, spare, terms
        if done == columns:
            for which in range(len(caps)):
                total = (totals + max(caps[which] - 1, 0)) * _INTEGERS
                for lane in range(_INTEGERS):
                    counts[which, index, lane] = integers[total + lane] * UNIT
            continue
        for half in range(2):
            widen(floats, (terms, half, float_terms, levels * length))
            for column in range(done, columns, width):
                source = 2 * table if is_wide else table
                mask = column * MASK_BYTES + half * _FLOATS
                for level in range(levels):
                    out, at = table * (2 + level % 2), float_terms + level * length
                    places = out, source, at, at, totals + level, mask, first, length
                    if is_wide:
                        fill_float64(floats, codes, previous, mask_starts, masks, places)
                    else:
                        fill_float64_capped(floats, codes, previous, mask_starts, masks, places)
                    source = out
            for which in range(len(caps)):
                total = (totals + max(caps[which] - 1, 0)) * _FLOATS
                for lane in range(_FLOATS):
                    counts[which, index, half * _FLOATS + lane] = floats[total + lane]
