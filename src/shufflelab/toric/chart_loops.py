"""Compiled loops that build charts and draw derivations from them.

A chart is a graph of items. An item is a label, or a prefix of some bodies, over a span of the
sentence. Each of its edges is one way to derive it: at most two smaller items, and for a label the
piece used. Only the items that take part in a whole parse are kept.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.compiled import compiled

NONE = -1
# Frames have a root of their own, since they start only at the first word.
INNER_ROOT, FRAME_ROOT = 0, 1


class Trie(NamedTuple):
    """The prefixes of the bodies. A node's arcs are sorted by symbol."""

    arc_start: NDArray[np.int32]
    arc_symbol: NDArray[np.int32]
    arc_target: NDArray[np.int32]
    ending_start: NDArray[np.int32]
    ending_piece: NDArray[np.int32]
    """The pieces whose whole body is the node's prefix."""
    label: NDArray[np.int32]
    log_probability: NDArray[np.float64]


@compiled
def build_charts(trie: Trie, words: Any, first_edge: int, max_edges: int) -> Any:
    """The charts of sentences that each end in 0.

    Returns whether they fit in `max_edges`, each sentence's top item and log probability, and the
    edges. A kept item is named by its first edge, counted from `first_edge`. An edge has links
    (left item, right item, piece) and the posterior probability of its item's edges up to it.
    """
    ends = np.flatnonzero(words == 0)
    tops, log_masses = np.full(len(ends), NONE, np.int32), np.full(len(ends), -np.inf)
    links, thresholds = [np.int32(x) for x in range(0)], [np.float64(x) for x in range(0)]
    item_of = np.zeros(len(trie.arc_start) + trie.label.max() + 1, np.int64)
    start, fits = 0, True
    for number, end in enumerate(ends):
        free_edges = max_edges - first_edge - len(thresholds)
        top, masses, latest, edges = _inside(trie, words[start:end], item_of, free_edges)
        if len(edges) > free_edges:
            fits = False
            break
        if top != NONE:
            tops[number] = _keep(top, masses, latest, edges, links, thresholds, first_edge)
            log_masses[number] = masses[top]
        start = int(end) + 1
    return fits, tops, log_masses, np.array(links).reshape(-1, 3), np.array(thresholds)


@compiled
def _inside(trie: Trie, words: Any, item_of: Any, max_edges: int) -> Any:
    """The top item, each item's log inside mass and latest edge, and the edges.

    An edge is (log mass, left, right, piece, the item's previous edge). An item's key is its node
    of the trie or, for a label, that many past the last node.
    """
    arc_start, arc_symbol, arc_target, ending_start, ending_piece, label, log_probability = trie
    n, nodes = len(words), len(arc_start) - 1
    keys, latest = [x for x in range(0)], [x for x in range(0)]  # noqa: C416
    masses, edges = [0.0 for _ in range(0)], [(0.0, 0, 0, 0, 0) for _ in range(0)]
    # A span's items: prefixes from [0], labels from [1], prefixes of one slot from [2] to [3].
    spans = np.zeros((n + 1, n + 1, 4), np.int32)

    def follow(node: int, symbol: int) -> int:
        low, high = np.int64(arc_start[node]), np.int64(arc_start[node + 1])
        while low < high:
            middle = (low + high) >> 1
            if arc_symbol[middle] < symbol:
                low = middle + 1
            else:
                high = middle
        is_there = low < arc_start[node + 1] and arc_symbol[low] == symbol
        return np.int64(arc_target[low]) if is_there else NONE  # type: ignore[return-value]

    def add(first: int, key: int, mass: float, left: int, right: int, piece: int) -> None:
        if key != NONE:
            # `item_of` is never cleared: an entry counts only if it points into this span.
            item = item_of[key]
            if first <= item < len(keys) and keys[item] == key:
                masses[item] = np.logaddexp(masses[item], mass)
                edges.append((mass, left, right, piece, latest[item]))
                latest[item] = len(edges) - 1
            else:
                item_of[key] = len(keys)
                keys.append(key)
                masses.append(mass)
                latest.append(len(edges))
                edges.append((mass, left, right, piece, NONE))

    def complete(first: int, are_frames: bool) -> None:
        for item in range(first, len(keys)):
            if keys[item] < nodes:
                for ending in range(ending_start[keys[item]], ending_start[keys[item] + 1]):
                    piece = int(ending_piece[ending])
                    if (label[piece] == 0) == are_frames:
                        mass = masses[item] + log_probability[piece]
                        add(first, nodes + label[piece], mass, item, NONE, np.int64(piece))  # type: ignore[arg-type]

    for i in range(n - 1, -1, -1):
        roots = FRAME_ROOT + 1 if i == 0 else INNER_ROOT + 1
        for j in range(i + 1, n + 1):
            first = len(keys)
            for root in range(roots if j == i + 1 else 0):
                add(first, follow(root, words[i]), 0.0, NONE, NONE, NONE)
            for k in range(i + 1, j):
                if k < j - 1 and spans[k, j, 1] == spans[k, j, 2]:
                    continue
                for left in range(np.int64(spans[i, k, 0]), np.int64(spans[i, k, 3])):
                    if keys[left] >= nodes:
                        continue
                    if k == j - 1:
                        add(first, follow(keys[left], words[k]), masses[left], left, NONE, NONE)
                    for right in range(np.int64(spans[k, j, 1]), np.int64(spans[k, j, 2])):
                        node = follow(keys[left], nodes - keys[right])
                        add(first, node, masses[left] + masses[right], left, right, NONE)
            first_label = len(keys)
            complete(first, False)
            last_label = len(keys)
            for right in range(first_label, last_label):
                for root in range(roots):
                    node = follow(root, nodes - keys[right])
                    add(first, node, masses[right], NONE, right, NONE)
            spans[i, j, 0], spans[i, j, 1] = first, first_label
            spans[i, j, 2], spans[i, j, 3] = last_label, len(keys)
            if len(edges) > max_edges:
                return NONE, masses, latest, edges
    top = len(keys)
    complete(np.int64(spans[0, n, 0]), True)  # type: ignore[arg-type]
    return top if len(keys) > top else NONE, masses, latest, edges


@compiled
def _keep(
    top: int, masses: Any, latest: Any, edges: Any, links: Any, thresholds: Any, first_edge: int
) -> int:
    """Append the items under `top` to `links` and `thresholds`, and return its new name."""
    # Both arrays have a last entry for NONE to index.
    is_used, name = np.zeros(top + 2, np.bool_), np.full(top + 2, NONE, np.int32)
    is_used[top] = True
    for item in range(top, -1, -1):
        edge = latest[item] if is_used[item] else NONE
        while edge != NONE:
            _, left, right, _, edge = edges[edge]
            is_used[left] = is_used[right] = True
    for item in range(top + 1):
        if not is_used[item]:
            continue
        _, left, right, piece, previous = edges[latest[item]]
        if previous == NONE and piece == NONE and min(name[left], name[right]) == NONE:
            # With no choice and no piece, the item only passes a draw on.
            name[item] = max(name[left], name[right])
            continue
        name[item] = first_edge + len(thresholds)
        edge, total = latest[item], 0.0
        while edge != NONE:
            mass, left, right, piece, edge = edges[edge]
            total += np.exp(mass - masses[item])
            links.append(name[left])
            links.append(name[right])
            links.append(np.int32(piece))
            thresholds.append(total if edge != NONE else 1.0)
    return name[top]


@compiled
def draw_pieces(tops: Any, links: Any, thresholds: Any, word_count: int, rng: Any) -> Any:
    """The pieces of one posterior draw for each top item."""
    # A piece has a word or two slots, or is a frame, so a sentence has at most twice its words.
    pieces, stack = np.empty(2 * word_count, np.int32), np.empty(2 * word_count + 2, np.int32)
    count = 0
    for top in tops:
        stack[0], depth = top, 1
        while depth:
            depth -= 1
            edge = stack[depth]
            if thresholds[edge] < 1.0:
                uniform = rng.random()
                while thresholds[edge] <= uniform:
                    edge += 1
            for side in range(2):
                if links[edge, side] != NONE:
                    stack[depth] = links[edge, side]
                    depth += 1
            if links[edge, 2] != NONE:
                pieces[count] = links[edge, 2]
                count += 1
    return pieces[:count]
