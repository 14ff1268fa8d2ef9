"""The compiled loops that count distinct common subsequences.

K(i, j) counts those of x[:i] and y[:j]. With a = x_i, p the last place of a in x before i, and q
the last place of a in y up to j, K(i, j) = K(i-1, j) + K(i-1, q-1) - K(p-1, q-1), where a term
without its place is zero. Under a cap, level k counts up to length k, and takes its last two terms
from level k-1. A cap of 0 in `caps` stands for no cap, and stands alone.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.compiled import compiled
from shufflelab.learners.kernel.lanes import VECTOR_BYTES, add_row

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

# A string of length n has up to 2^n subsequences. Counting in this unit, which is exact, uses the
# lower half of float64's range too.
UNIT = 2.0**-1000
MAX_LENGTH = 2000
_ZEROS, _UNITS = 0, 1


@compiled
def count_against_block(
    x_codes: NDArray[Any],
    x_offsets: Integers,
    x_rows: Integers,
    symbols: int,
    block: NDArray[np.int32],
    caps: Integers,
    unit: Any,
) -> Floats:
    """Counts by cap, x and lane, in `UNIT`s; they are worked out in the type and size of `unit`.

    `block[j]` holds symbol j, from 1, of each y, or else -1.
    """
    (columns, lanes), levels = block.shape, caps.max() + 1
    row = columns * lanes
    size = levels * row
    # A slot is a row of K at every level. Two are constant; the rest hold the current row and,
    # for each symbol seen, row p-1.
    slots = 3 + min(symbols, (x_offsets[x_rows + 1] - x_offsets[x_rows]).max())
    memory = np.full(slots * size + lanes, unit)
    pool = memory[lanes - np.int64(memory.ctypes.data % VECTOR_BYTES) // memory.itemsize :]
    pool[:size] = 0
    kept = np.full(symbols, _ZEROS)
    counts = np.empty((len(caps), len(x_rows), lanes))
    for index in range(len(x_rows)):
        x = x_codes[x_offsets[x_rows[index]] : x_offsets[x_rows[index] + 1]]
        current, used = _UNITS, _UNITS
        for symbol in x:
            earlier = out = kept[symbol]
            if earlier <= _UNITS:
                out = used = used + 1
            new, old, older = out * size, current * size, earlier * size
            if levels == 1:
                add_row(pool, (new, old, old, older), columns, block, symbol)
            # Downwards, since a level overwrites what the one above it reads.
            for level in range(levels - 1, 0, -1):
                here, below = level * row, (level - 1) * row
                rows = new + here, old + here, old + below, older + below
                add_row(pool, rows, columns, block, symbol)
            kept[symbol], current = current, out
        for symbol in x:
            kept[symbol] = _ZEROS
        for which in range(len(caps)):
            last = current * size + (caps[which] + 1) * row - lanes
            for lane in range(lanes):
                counts[which, index, lane] = pool[last + lane] * (UNIT / unit)
    return counts


@compiled
def count_own(codes: NDArray[Any], offsets: Integers, symbols: int, caps: Integers) -> Floats:
    """K(x, x) by cap and string: the number of distinct subsequences."""
    levels = caps.max() + 1
    counts = np.empty((len(caps), len(offsets) - 1))
    ending_in, total = np.zeros((symbols, levels)), np.empty(levels)
    for index in range(len(offsets) - 1):
        string = codes[offsets[index] : offsets[index + 1]]
        total[:] = UNIT
        for symbol in string:
            for level in range(levels - 1, 0 if levels > 1 else -1, -1):
                extended = total[max(level - 1, 0)]
                total[level] += extended - ending_in[symbol, level]
                ending_in[symbol, level] = extended
        for symbol in string:
            ending_in[symbol] = 0
        for which in range(len(caps)):
            counts[which, index] = total[caps[which]]
    return counts
