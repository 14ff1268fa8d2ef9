"""A grammar's bodies as the trie that the chart loops read."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from shufflelab.common.errors import InputError
from shufflelab.toric.chart_loops import FRAME_ROOT, INNER_ROOT, Trie

MAX_UNIT_CHAINS = 1_000_000
# Raised to this power, the posterior has all its mass on the most probable derivations.
SHARPEST = 1e6

UnitChain = tuple[int, ...]
"""Pieces that derive one span: any unit pieces, outermost first, then one that is not."""


def make_trie(
    labels: Sequence[int], bodies: Sequence[Sequence[int]], log_probabilities: Sequence[float]
) -> tuple[Trie, list[UnitChain]]:
    """The trie, and the pieces that each of its rules stands for. A slot is minus its label.

    A chart cannot hold a unit piece, whose body is a lone slot, so each chain of them becomes
    one rule. They must form no cycle. Without any, rule p is piece p.
    """
    units: defaultdict[int, list[int]] = defaultdict(list)
    chains: list[UnitChain] = []
    for piece, (label, body) in enumerate(zip(labels, bodies, strict=True)):
        if label and len(body) == 1 and body[0] < 0:
            units[-body[0]].append(piece)
        else:
            chains.append((piece,))
    limit = len(chains) + MAX_UNIT_CHAINS
    for chain in chains if units else ():
        chains.extend((unit, *chain) for unit in units.get(labels[chain[0]], ()))
        if len(chains) > limit:
            raise InputError(
                f"The rules such as A -> B combine in over {MAX_UNIT_CHAINS:,} ways. Use fewer."
            )
    arcs: list[dict[int, int]] = [{}, {}]
    endings: list[list[int]] = [[], []]
    for rule, chain in enumerate(chains):
        node = INNER_ROOT if labels[chain[0]] else FRAME_ROOT
        for symbol in bodies[chain[-1]]:
            node = arcs[node].setdefault(symbol, len(arcs))
            if node == len(arcs):
                arcs.append({})
                endings.append([])
        endings[node].append(rule)
    trie = Trie(
        np.cumsum([0, *map(len, arcs)], dtype=np.int32),
        np.array([symbol for out in arcs for symbol in sorted(out)], np.int32),
        np.array([out[symbol] for out in arcs for symbol in sorted(out)], np.int32),
        np.cumsum([0, *map(len, endings)], dtype=np.int32),
        np.array([rule for ending in endings for rule in ending], np.int32),
        np.array([labels[chain[0]] for chain in chains], np.int32),
        np.array([sum(log_probabilities[piece] for piece in chain) for chain in chains]),
    )
    return trie, chains
