"""The part of each string that lies between a prefix and a suffix of a pattern.

A prefix is embedded leftmost and a suffix rightmost. What is left between them is the string's
*gap*, `first` to `limit`; a string with `first > limit` is rejected whatever goes in between. A
*step* of a pattern is a bit mask over at most 64 symbols.
"""

from typing import Any, NamedTuple

import numba
import numpy as np
from numba.extending import intrinsic
from numpy.typing import NDArray

from shufflelab.common.compiled import inner_loop, lean_loop

MAX_SYMBOLS = 64
# Sets of up to this many symbols are searched thoroughly, and larger ones a symbol at a time.
SMALL_SET = 8
Steps = NDArray[np.uint64]
Positions = NDArray[np.int64]


class PackedStrings(NamedTuple):
    """Strings end to end. Bit p of `ahead[w, c]` says that symbol c is at position 64w + p."""

    ahead: NDArray[np.uint64]
    behind: NDArray[np.uint64]
    """The same for the text read backwards."""
    size: int
    starts: Positions
    stops: Positions
    positives: int
    """The positive strings come first, and there are this many."""

    def mirrored(self) -> "PackedStrings":
        starts, stops = self.size - self.stops, self.size - self.starts
        return PackedStrings(self.behind, self.ahead, self.size, starts, stops, self.positives)

    def ends(self, steps: Steps) -> Positions:
        """Where the steps' leftmost match ends in each string; past its stop if there is none."""
        return embed(self.ahead, steps, self.starts, self.stops)

    def limits(self, steps: Steps) -> list[Positions]:
        """For each i up to `len(steps)`, where the gap before `steps[i:]` ends."""
        mirror = self.mirrored()
        ends = [mirror.starts]
        for step in steps[::-1, None].copy():
            ends.append(embed(mirror.ahead, step, ends[-1], mirror.stops))
        return [self.size - end for end in reversed(ends)]


def index_text(
    codes: NDArray[Any], offsets: Positions, renamed: Positions
) -> tuple[NDArray[np.uint64], NDArray[np.uint64], Positions]:
    """Both bitmaps and the new offsets, without the symbols that are renamed to -1."""
    is_kept = renamed >= 0
    keeps_all = is_kept[: int(codes.max(initial=0)) + 1].all()
    size = len(codes) if keeps_all else np.count_nonzero(is_kept[codes])
    # Windows are two words wide, and a rejected string's starts just past the end.
    ahead, behind = np.zeros((2, size // 64 + 3, renamed.max() + 1), np.uint64)
    kept = np.zeros(len(offsets), np.int64)
    _mark(codes, offsets, renamed, int(size), ahead, behind, kept)
    return ahead, behind, kept


@lean_loop
def _mark(
    codes: NDArray[Any],
    offsets: Positions,
    renamed: Positions,
    size: int,
    ahead: NDArray[np.uint64],
    behind: NDArray[np.uint64],
    kept: Positions,
) -> None:
    at = 0
    for row in range(1, len(offsets)):
        for index in range(offsets[row - 1], offsets[row]):
            symbol, back = renamed[codes[index]], size - 1 - at
            if symbol >= 0:
                ahead[at >> 6, symbol] |= np.uint64(1) << np.uint64(at & 63)
                behind[back >> 6, symbol] |= np.uint64(1) << np.uint64(back & 63)
                at += 1
        kept[row] = at


@intrinsic
def lowest_bit(_context: Any, word: Any) -> Any:
    """The index of the lowest set bit of a uint64, or 64."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], context.get_constant(numba.boolean, False))

    return numba.int64(numba.uint64), generate


@inner_loop
def _window(bits: NDArray[np.uint64], symbol: int, first: int) -> np.uint64:
    """A bit for each copy of the symbol in the 64 positions from `first` on."""
    word, offset, column = np.uint64(first >> 6), np.uint64(first & 63), np.uint64(symbol)
    above = bits[word + np.uint64(1), column]
    return bits[word, column] >> offset | above << np.uint64(1) << (np.uint64(63) - offset)


@inner_loop
def _find(bits: NDArray[np.uint64], symbol: int, first: int, limit: int) -> int:
    """The symbol's next position from `first` on; `limit` or more if it is not in the gap."""
    window = _window(bits, symbol, first)
    if window:
        return first + lowest_bit(window)
    at, column = (first | 63) + 1, np.uint64(symbol)
    while at < limit and not bits[np.uint64(at >> 6), column]:
        at += 64
    return at + lowest_bit(bits[np.uint64(at >> 6), column]) if at < limit else limit


@lean_loop
def consume(
    bits: NDArray[np.uint64], step: np.uint64, first: Positions, limit: Positions, moved: Positions
) -> None:
    """Write to `moved` where each gap starts once the step is matched in it."""
    for row in range(len(first)):
        moved[row] = limit[row] + 1
    while step:
        symbol = lowest_bit(step)
        step &= step - np.uint64(1)
        for row in range(len(first)):
            moved[row] = min(moved[row], _find(bits, symbol, first[row], limit[row]) + 1)


def embed(bits: NDArray[np.uint64], steps: Steps, first: Positions, limit: Positions) -> Positions:
    """Where each gap starts once all the steps are matched in it."""
    current, spare = first.copy(), np.empty_like(first)
    for step in steps:
        consume(bits, step, current, limit, spare)
        current, spare = spare, current
    return current


@lean_loop
def histograms(
    bits: NDArray[np.uint64],
    first: Positions,
    found: Positions,
    limit: Positions,
    positives: int,
    shift: int,
    counts: NDArray[np.int32],
    bins: Positions,
) -> None:
    """By label and symbol, count the gaps left after the symbol by size. Bin 0 is for no match.

    A gap starts at `found` at the latest, which lets the symbol join a step already matched.
    `bins` is working memory, with an entry for each symbol.
    """
    last, rounding = counts.shape[2] - 1, (1 << shift) - 1
    for label in range(2):
        table, rejected = counts[label], 0
        for symbol in range(bits.shape[1]):
            for size in range(last + 1):
                table[symbol, size] = 0
        for row in range(0 if label else positives, positives if label else len(first)):
            start, stop = first[row], limit[row]
            if start >= stop:
                rejected += 1
                continue
            least, unseen = stop + 1 - found[row], 0
            # This loop has no branch, so it is vectorised. It looks 64 positions ahead.
            for symbol in range(bits.shape[1]):
                window = _window(bits, symbol, start)
                unseen += window == 0
                left = max(stop - start - lowest_bit(window), least)
                bins[symbol] = min((left + rounding) >> shift, last)
            if unseen and stop - start > 64:
                for symbol in range(bits.shape[1]):
                    left = max(stop - _find(bits, symbol, start, stop), least)
                    bins[symbol] = min((left + rounding) >> shift, last)
            for symbol in range(bits.shape[1]):
                table[symbol, np.uint64(bins[symbol])] += 1
        for symbol in range(bits.shape[1]):
            table[symbol, 0] += rejected


def presence(bits: NDArray[np.uint64], first: Positions, limit: Positions) -> NDArray[np.uint64]:
    """For each symbol, a bitset of the strings that have it in their gap."""
    found = np.zeros(((len(first) + 63) // 64, bits.shape[1]), np.uint64)
    _mark_present(bits, first, limit, found)
    return found


@lean_loop
def _mark_present(
    bits: NDArray[np.uint64], first: Positions, limit: Positions, found: NDArray[np.uint64]
) -> None:
    alphabet = bits.shape[1]
    for row in range(len(first)):
        start, stop = first[row], limit[row]
        block, lane = np.uint64(row >> 6), np.uint64(row & 63)
        while start < stop:
            word, width = np.uint64(start >> 6), min(stop - start, 64 - (start & 63))
            inside = ~np.uint64(0) >> np.uint64(64 - width) << np.uint64(start & 63)
            for symbol in range(np.uint64(alphabet)):
                found[block, symbol] |= np.uint64(bits[word, symbol] & inside != 0) << lane
            start += width
