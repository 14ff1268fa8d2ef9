"""The compiled loops that count distinct common subsequences.

K(i, j) counts those of x[:i] and y[:j]. With a = x_i, p the last place of a in x before i, and q
the last place of a in y up to j, K(i, j) = K(i-1, j) + K(i-1, q-1) - K(p-1, q-1), where a term
without its place is zero. Under a cap, level k counts up to length k, and takes its last two terms
from level k-1. A cap of 0 stands for no cap, and stands alone.

Arrays are made by numpy and passed in, with one type each, so that little has to be compiled.
"""

from math import ceil
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.compiled import compiled
from shufflelab.language.strings import EncodedStrings
from shufflelab.learners.kernel.lanes import (
    NARROW_STRIP,
    VECTOR_BYTES,
    WIDE_STRIP,
    fill_float64,
    fill_float64_capped,
    fill_uint32,
    fill_uint32_capped,
)

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

# A string of length n has up to 2^n subsequences. Counting in this unit, which is exact, uses the
# lower half of float64's range too.
UNIT = 2.0**-1000
MAX_LENGTH = 2000
_FLOATS_PER_VECTOR = VECTOR_BYTES // 8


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
    """Some strings y, one to a vector lane."""

    masks: NDArray[np.uint16]
    """From `mask_starts[symbol]` on, for each column, a bit for each y with the symbol there."""
    mask_starts: Integers
    columns: int


def make_block(ys: EncodedStrings, chosen: Integers) -> Block:
    strings = [ys.codes[ys.offsets[y] : ys.offsets[y + 1]] for y in chosen.tolist()]
    columns = max(ceil(max(map(len, strings)) / WIDE_STRIP), 1) * WIDE_STRIP
    # The symbols that these strings lack all share the first masks, which stay empty.
    present = np.flatnonzero(np.bincount(np.concatenate(strings)))
    mask_starts = np.zeros(len(ys.alphabet) + 1, np.int64)
    mask_starts[present] = np.arange(1, len(present) + 1) * columns
    masks = np.zeros((len(present) + 1) * columns, np.uint16)
    for lane, string in enumerate(strings):
        masks[mask_starts[string] + np.arange(len(string))] |= 1 << lane
    return Block(masks, mask_starts, columns)


def make_pool(longest: int, caps: Integers, unit: np.number) -> Floats:
    """Aligned working memory for `count_against_block`, counting in the type and size of `unit`.

    It holds three tables, then for each level a term for each row, then a total for each level. A
    table's row 0 is zeros, for a missing term, and its row i + 1 is K(i, ·). The first table stays
    as level 0, and the other levels take turns at the other two.
    """
    table = (longest + 2) * (NARROW_STRIP if caps[0] else WIDE_STRIP)
    size = (3 * table + max(caps.max(), 1) * (longest + 1)) * VECTOR_BYTES
    memory = np.empty(size + VECTOR_BYTES, np.uint8)
    pool = memory[-memory.ctypes.data % VECTOR_BYTES :][:size]
    tables: NDArray[Any] = pool[: 3 * table * VECTOR_BYTES].view(unit.dtype)
    tables = tables.reshape(3, longest + 2, -1)
    tables[:, 0], tables[:, 1:] = 0, unit
    return pool.view(np.float64)


@compiled
def count_against_block(
    xs: IndexedStrings,
    rows: Integers,
    block: Block,
    caps: Integers,
    levels: int,
    longest: int,
    is_float: bool,
    pool: Floats,
    counts: Floats,
) -> None:
    """Write to `counts`, by cap and row, the vector of that x's counts against the block.

    Unless `is_float`, a vector's bytes hold sixteen counts of type uint32.
    """
    codes, offsets, previous, _ = xs
    masks, mask_starts, columns = block
    is_capped = caps[0] > 0
    width = NARROW_STRIP if is_capped else WIDE_STRIP
    table = (longest + 2) * width
    terms, totals = 3 * table, 3 * table + levels * longest
    for index in range(len(rows)):
        first, length = offsets[rows[index]], offsets[rows[index] + 1] - offsets[rows[index]]
        for cell in range(np.uint64(levels * length * _FLOATS_PER_VECTOR)):
            pool[np.uint64(terms * _FLOATS_PER_VECTOR) + cell] = 0
        for column in range(0, columns, width):
            source = 0 if is_capped else table
            for level in range(levels):
                out = table * (1 + level % 2)
                places = out, source, terms + level * length, totals + level, column, first, length
                if is_float and is_capped:
                    fill_float64_capped(pool, codes, previous, mask_starts, masks, places)
                elif is_float:
                    fill_float64(pool, codes, previous, mask_starts, masks, places)
                elif is_capped:
                    fill_uint32_capped(pool, codes, previous, mask_starts, masks, places)
                else:
                    fill_uint32(pool, codes, previous, mask_starts, masks, places)
                source = out
        for which in range(len(caps)):
            total = (totals + max(caps[which] - 1, 0)) * _FLOATS_PER_VECTOR
            for lane in range(_FLOATS_PER_VECTOR):
                counts[which, index, lane] = pool[total + lane]
