"""Where patterns match, for many strings at once."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from shufflelab.language.motif import Motif, as_arrays, match_spans, tier_indices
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
            kept = tier_indices(strings, motif.ignored)
            codes, offsets = every[kept], np.searchsorted(kept, offsets)
        found = np.empty((len(rows), len(motif) * motif.times), np.int64)
        allowed, gaps = as_arrays(motif, code)
        spans, held = (offsets[rows], offsets[rows + 1]), np.empty(len(rows), np.bool_)
        match_spans(allowed, gaps, motif.times, codes, *spans, held, found)
        yield (found if kept is None else kept[found]) - strings.offsets[rows, None]
