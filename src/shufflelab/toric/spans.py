"""Which spans stand in the same contexts, kept up to date as pieces come and go."""

import heapq
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from itertools import count
from typing import Any

import numpy as np

from shufflelab.common.compiled import compiled
from shufflelab.toric.coding import Integers

FRAME = chr(0)

Pair = tuple[str, str]


class SharedContexts:
    """A piece is a `str` here: its label, then a character for each symbol."""

    def __init__(self, max_span: int, spellings: Mapping[str, str]) -> None:
        self._max_span = max_span
        in_order = sorted(spellings, key=spellings.__getitem__)
        self._sort_table = {ord(symbol): rank for rank, symbol in enumerate(in_order)}
        self._context_ids: defaultdict[str, int] = defaultdict(count().__next__)
        self._span_ids: defaultdict[str, int] = defaultdict(count().__next__)
        self._occurrences: dict[str, Integers] = {}

    def add(self, piece: str) -> None:
        bounds = _span_bounds(len(piece) - piece.startswith(FRAME), self._max_span)
        context_ids, span_ids = self._context_ids, self._span_ids
        # No slot has the frames' label, so that character can mark the gap.
        contexts = [context_ids[f"{piece[:start]}{FRAME}{piece[end:]}"] for start, end in bounds]
        spans = [span_ids[piece[start:end]] for start, end in bounds]
        self._occurrences[piece] = np.array([contexts, spans], np.int32)

    def remove(self, piece: str) -> None:
        del self._occurrences[piece]

    def best(self, wanted: int) -> list[Pair]:
        """Most common contexts first, then shortest, then in the order of their spellings."""
        contexts, spans = np.concatenate(list(self._occurrences.values()), axis=1)
        is_shared = np.bincount(contexts)[contexts] > 1
        if not is_shared.any():
            return []
        contexts = np.unique(contexts[is_shared], return_inverse=True)[1]
        ids, spans = np.unique(spans[is_shared], return_inverse=True)
        by_id = list(self._span_ids)
        keys = [by_id[each].translate(self._sort_table) for each in ids.tolist()]
        order = np.array(sorted(range(len(keys)), key=keys.__getitem__), np.int64)
        lengths = np.array(list(map(len, keys)), np.int64)[order]
        spans, ids = np.argsort(order)[spans], ids[order]
        by_promise = np.lexsort((lengths, -np.bincount(spans)))
        kept = _best_pairs(contexts, spans, lengths, by_promise, wanted)
        return [(by_id[ids[-a]], by_id[ids[-b]]) for _, _, a, b in sorted(kept, reverse=True)]


@cache
def _span_bounds(stop: int, max_span: int) -> list[tuple[int, int]]:
    """The spans within positions 1 to `stop`, except the whole of them."""
    return [
        (start, end)
        for start in range(1, stop)
        for end in range(start + 1, min(start + max_span, stop - (start == 1)) + 1)
    ]


@compiled
def _best_pairs(contexts: Any, spans: Any, lengths: Any, order: Any, wanted: int) -> Any:
    """The greatest `wanted` of (common contexts, -total length, -a, -b) over the spans a < b.

    `order` has the spans with most contexts first, then the shortest. A span shares no more
    contexts than it has, so the search ends early and most pairs are never counted.
    """
    span_start, contexts_of = _group(spans, contexts)
    context_start, spans_of = _group(contexts, spans)
    is_done, common = np.zeros(len(order), np.bool_), np.zeros(len(order), np.int64)
    # A heap, whose top is the worst pair kept.
    kept = [(0, 0, 0, 0) for _ in range(0)]
    for a in order:
        own = contexts_of[span_start[a] : span_start[a + 1]]
        if len(kept) == wanted and (len(own), -2 * lengths[a], -a, 0) < kept[0]:
            break
        is_done[a] = True
        for context in own:
            for b in spans_of[context_start[context] : context_start[context + 1]]:
                common[b] += not is_done[b]
        for context in own:
            for b in spans_of[context_start[context] : context_start[context + 1]]:
                if common[b]:
                    rank = common[b], -lengths[a] - lengths[b], -min(a, b), -max(a, b)
                    common[b] = 0
                    if len(kept) < wanted:
                        heapq.heappush(kept, rank)
                    elif rank > kept[0]:
                        heapq.heapreplace(kept, rank)
    return kept


@compiled
def _group(keys: Any, values: Any) -> Any:
    """Where each key's values start, and the values in the order of their keys."""
    start = np.cumsum(np.bincount(keys + 1))
    grouped, cursor = np.empty_like(values), start.copy()
    for index, key in enumerate(keys):
        grouped[cursor[key]] = values[index]
        cursor[key] += 1
    return start, grouped
