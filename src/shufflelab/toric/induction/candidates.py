"""Which spans are worth a move: those in the same contexts, whole or partial."""

from collections import Counter, defaultdict
from functools import cache, cached_property
from heapq import nlargest
from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln

from shufflelab.toric.induction.draft import FRAME, Draft

Pair = tuple[str, str]

# These bound the work on a large text. Only the most frequent count.
_SPANS_A_CONTEXT, _SPANS_COMPARED, _NEIGHBOURS = 10, 200, 200
# The weight of the prior on a span's neighbours, in occurrences.
_PRIOR = 2.0


class Spans:
    """The spans of up to `longest` symbols in a draft's pieces."""

    def __init__(self, draft: Draft, longest: int) -> None:
        self._draft = draft
        self._places = [
            (piece, start, end)
            for piece in draft.weights
            if piece[0] != FRAME
            for start, end in _bounds(len(piece), longest)
        ]
        self._spans = [piece[start:end] for piece, start, end in self._places]
        self.counts = Counter(self._spans)
        draft.budget.steps -= 200 + len(self._spans)

    @cached_property
    def _by_context(self) -> dict[str, list[str]]:
        """The contexts that hold several spans. A context is all the rest of a piece."""
        contexts = [f"{piece[:start]}\0{piece[end:]}" for piece, start, end in self._places]
        sizes = Counter(contexts)
        groups = defaultdict(list)
        for context, span in zip(contexts, self._spans, strict=True):
            if sizes[context] > 1:
                groups[context].append(span)
        return groups

    def rich_contexts(self, wanted: int) -> list[list[str]]:
        """What stands before and after the gap, in the contexts that hold most spans."""
        saved = {c: (len(spans) - 2) * len(c) for c, spans in self._by_context.items() if spans[2:]}
        return [context.split("\0") for context in nlargest(wanted, saved, key=saved.__getitem__)]

    def in_same_contexts(self, wanted: int) -> list[Pair]:
        """The pairs whose common contexts have most symbols."""
        saved: defaultdict[Pair, int] = defaultdict(int)
        for context, spans in self._by_context.items():
            if len(spans) > _SPANS_A_CONTEXT:
                spans = nlargest(_SPANS_A_CONTEXT, spans, key=self.counts.__getitem__)
            self._draft.budget.steps -= len(spans) ** 2 / 8
            for pair in combinations(sorted(spans), 2):
                saved[pair] += len(context)
        pairs = filter(_is_minimal, saved)
        return nlargest(wanted, pairs, key=lambda pair: (saved[pair], -len(pair[0] + pair[1])))

    def with_same_neighbours(self, wanted: int, by_weight: bool) -> list[tuple[float, Pair]]:
        """The pairs whose neighbours follow one law on each side, with the log odds that they do.

        A piece counts once or, with `by_weight`, as often as the text uses it.
        """
        spans = [span for span, _ in self.counts.most_common(_SPANS_COMPARED)]
        row_of, weights = {span: row for row, span in enumerate(spans)}, self._draft.weights
        found = [
            (
                row_of[span],
                ord(piece[start - 1]),
                ord(piece[end] if end < len(piece) else piece[0]),
                weights[piece] if by_weight else 1,
            )
            for span, (piece, start, end) in zip(self._spans, self._places, strict=True)
            if span in row_of
        ]
        if len(spans) < 2:
            return []
        rows, lefts, rights, copies = np.array(found).T
        tables = [_table(rows, side, copies) for side in (lefts, rights)]
        # The overlap of two laws is one matrix product, and picks the pairs for the exact odds.
        totals = tables[0].sum(axis=1)
        left, right = (np.sqrt(table / totals[:, None]) for table in tables)
        overlap = (left @ left.T) * (right @ right.T) * np.log1p(np.minimum.outer(totals, totals))
        first, second = np.nonzero(np.triu(overlap, 1))
        best = np.argsort(-overlap[first, second].round(9), kind="stable")[: 8 * wanted]
        first, second = first[best], second[best]
        odds = np.array([_log_odds(table, first, second) for table in tables]).round(6)
        self._draft.budget.steps -= 300 + 2 * len(best)
        ranked = [
            (on_left + on_right, (spans[a], spans[b]))
            for on_left, on_right, a, b in zip(*odds.tolist(), first, second, strict=True)
            if min(on_left, on_right) > 0 and _is_minimal((spans[a], spans[b]))
        ]
        return nlargest(wanted, ranked)

    def repeated(self, wanted: int) -> list[str]:
        """The spans that would save most symbols as chunks."""
        saved = {span: (n - 1) * (len(span) - 1) for span, n in self.counts.items() if n > 1}
        return nlargest(wanted, filter(saved.get, saved), key=saved.__getitem__)

    def known_bodies(self, wanted: int) -> list[Pair]:
        """Slots, each with a body of its own that is also spelt out inside other pieces."""
        pairs = [
            (slot, body)
            for slot, bodies in self._draft.bodies.items()
            for body in bodies
            if body in self.counts
        ]
        return nlargest(wanted, pairs, key=lambda pair: self.counts[pair[1]] * len(pair[1]))


def overlapping_labels(draft: Draft, wanted: int) -> list[Pair]:
    """The pairs of slots with most bodies in common."""
    owners = defaultdict(list)
    for slot, bodies in draft.bodies.items():
        for body in (slot, *bodies):
            owners[body].append(slot)
    common = Counter(pair for slots in owners.values() for pair in combinations(slots, 2))
    return [pair for pair, _ in common.most_common(wanted)]


@cache
def _bounds(length: int, longest: int) -> list[tuple[int, int]]:
    """The spans of a piece of this length, but for its whole body."""
    return [
        (start, end)
        for start in range(1, length)
        for end in range(start + 1, min(start + longest, length - (start == 1)) + 1)
    ]


def _is_minimal(pair: Pair) -> bool:
    """Whether the spans are more than a shorter pair with one symbol added to both."""
    first, second = pair
    return (
        len(first) == 1 or len(second) == 1 or (first[0] != second[0] and first[-1] != second[-1])
    )


def _table(
    rows: NDArray[np.int64], neighbours: NDArray[np.int64], copies: NDArray[np.int64]
) -> NDArray[np.float64]:
    """Counts by span and neighbour. The rarest neighbours share the last column."""
    _, columns, counts = np.unique(neighbours, return_inverse=True, return_counts=True)
    rank = np.argsort(np.argsort(-counts, kind="stable"))
    columns = np.minimum(rank, _NEIGHBOURS)[columns]
    height, width = rows.max() + 1, columns.max() + 1
    counted = np.bincount(rows * width + columns, copies, height * width)
    return counted.reshape(height, width).astype(float)


def _log_odds(
    table: NDArray[np.float64], first: NDArray[np.intp], second: NDArray[np.intp]
) -> NDArray[np.float64]:
    """The log Bayes factor of one law for two rows against a law each, with a Dirichlet prior."""
    prior = _PRIOR * table.sum(axis=0) / table.sum()

    def evidence(counts: NDArray[np.float64]) -> NDArray[np.float64]:
        rows, columns = np.nonzero(counts)
        terms = gammaln(counts[rows, columns] + prior[columns]) - gammaln(prior)[columns]
        seen = np.bincount(rows, terms, len(counts))
        return seen - gammaln(counts.sum(axis=1) + _PRIOR) + gammaln(_PRIOR)

    alone = evidence(table)
    return evidence(table[first] + table[second]) - alone[first] - alone[second]
