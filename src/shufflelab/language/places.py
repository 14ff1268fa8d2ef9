"""Where patterns match, for many strings at once."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.compiled import lean_loop
from shufflelab.language.motif import FREE, Motif
from shufflelab.language.strings import EncodedStrings


def places(
    motifs: Sequence[Motif], strings: EncodedStrings, holders: NDArray[np.bool_]
) -> Iterator[NDArray[np.int64]]:
    """For each motif, a row for each of its `holders`, with the indices that `embedding` gives.

    A row of `holders` marks strings that are known to hold that motif. An index stands twice where
    the places of a counted run overlap.
    """
    code = {symbol: index for index, symbol in enumerate(strings.alphabet)}
    every = strings.codes.astype(np.uint32, copy=False)
    for motif, flags in zip(motifs, holders, strict=True):
        rows, codes, offsets, kept = np.flatnonzero(flags), every, strings.offsets, None
        if not len(rows):
            yield np.empty((0, 0), np.int64)
            continue
        if motif.ignored:
            seen = [not motif.ignored.covers(symbol) for symbol in strings.alphabet]
            kept = np.flatnonzero(np.array([*seen, not motif.ignored.all_but])[every])
            codes, offsets = every[kept], np.searchsorted(kept, offsets)
        allowed = np.zeros((len(motif), len(code) + 1), np.bool_)
        for index, step in enumerate(motif.steps):
            allowed[index, [code[s] for s in step if s in code] if step else slice(None)] = True
        gaps = np.array([FREE if gap is None else gap for gap in motif.gaps], np.int64)
        found = np.empty((len(rows), len(motif) * motif.times), np.int64)
        _leftmost(allowed, gaps, codes, offsets[rows], offsets[rows + 1], found)
        yield (found if kept is None else kept[found]) - strings.offsets[rows, None]


@lean_loop
def _leftmost(
    allowed: NDArray[np.bool_],
    gaps: NDArray[np.int64],
    codes: NDArray[np.uint32],
    starts: NDArray[np.int64],
    stops: NDArray[np.int64],
    found: NDArray[np.int64],
) -> None:
    """Each string holds the pattern, so every block of tied steps is sure to find a place."""
    steps = len(allowed)
    for row in range(len(found)):
        low, done = starts[row], 0
        while done < found.shape[1]:
            first = done % steps
            last, span = first + 1, 0
            while last < steps and gaps[last] != FREE:
                span += gaps[last] + 1
                last += 1
            if gaps[first] != FREE:
                low = starts[row] + gaps[first]
            elif gaps[last] != FREE:
                low = stops[row] - 1 - span - gaps[last]
            at, step = low, first
            while step < last and allowed[step, codes[at]]:
                found[row, done + step - first] = at
                step += 1
                at += gaps[step] + 1
            if step == last:
                done += last - first
            # The next block starts after this one, but the places of a counted run may overlap.
            low += span + 1 if step == last and last < steps else 1
