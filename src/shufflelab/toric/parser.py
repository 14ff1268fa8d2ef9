"""Parsing by a draw from the posterior. Each distinct sentence's chart is built once."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, repeat
from math import log
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.errors import InputError
from shufflelab.toric.chart_loops import (
    FRAME_ROOT,
    INNER_ROOT,
    NONE,
    Trie,
    build_charts,
    draw_pieces,
)
from shufflelab.toric.coding import Integers, Vocabulary, code_pieces, to_array
from shufflelab.toric.grammar import Grammar
from shufflelab.toric.text import Sentence

# A kept edge takes 20 bytes.
MAX_EDGES = 20_000_000
_NO_CHART = NONE - 1
# A chart's work is at worst the cube of its sentence's length.
_BATCH_WORK = 300_000
MAX_UNIT_CHAINS = 1_000_000
# Raised to this power, the posterior has all its mass on the most probable derivations.
_SHARPEST = 1e6

UnitChain = tuple[int, ...]
"""Pieces that derive one span: any unit pieces, outermost first, then one that is not."""


class Parser:
    """Reads a grammar as a PCFG. Its methods take sentences coded by `vocabulary`."""

    def __init__(self, grammar: Grammar) -> None:
        self.grammar, self.vocabulary = grammar, Vocabulary()
        self.pieces = code_pieces(grammar, self.vocabulary)
        symbols, totals = self.pieces.symbols.tolist(), grammar.label_totals()
        self._trie, self._chains = make_trie(
            self.pieces.label.tolist(),
            [symbols[start:end] for start, end in pairwise(self.pieces.start.tolist())],
            [log(weight) - log(totals[label]) for (label, _), weight in grammar.items()],
        )
        self.charts_built = 0
        self._forget()

    def _forget(self) -> None:
        self._tops: dict[str, int] = {}
        self._links, self._thresholds, self._size = np.empty((0, 3), np.int32), np.empty(0), 0

    def draw(self, text: Sequence[str], rng: np.random.Generator) -> tuple[Integers, list[str]]:
        """The pieces of an independent draw for each sentence, and the sentences without one."""
        tops = np.fromiter(map(self._tops.get, text, repeat(_NO_CHART)), np.int32, len(text))
        missing = np.flatnonzero(tops == _NO_CHART)
        new = [text[index] for index in missing.tolist()]
        if self._chart(new):
            tops[missing] = [self._tops[sentence] for sentence in new]
        elif self._tops:
            self._forget()
            return self.draw(text, rng)
        else:
            raise _too_ambiguous()
        words = sum(map(len, text))
        rules = draw_pieces(tops[tops != NONE], self._links, self._thresholds, words, rng)
        unparsed = [text[index] for index in np.flatnonzero(tops == NONE).tolist()]
        return self._pieces_of(rules), unparsed

    def best_pieces(self, sentences: Iterable[Sentence]) -> Integers:
        """Those of each parsed sentence's most probable derivation, in `best_rules`' order."""
        coded = list(map(self.vocabulary.encode, sentences))
        return self._pieces_of(best_rules(self._trie, coded)[0])

    def _pieces_of(self, rules: Integers) -> Integers:
        if len(self._chains[-1]) == 1:
            return rules
        return np.array([p for rule in rules.tolist() for p in self._chains[rule]], np.int32)

    def log_probabilities(self, sentences: Iterable[Sentence]) -> NDArray[np.float64]:
        """Of sentences as words, summed over all derivations; -inf where there is none."""
        coded = list(map(self.vocabulary.encode, sentences))
        found = (log_masses for _, _, log_masses, _, _ in _charts_in_batches(self._trie, coded))
        return np.concatenate([np.empty(0), *found])

    def _chart(self, text: Sequence[str]) -> bool:
        """Add the sentences' charts, unless they do not fit."""
        new = list(dict.fromkeys(text))
        if not new:
            return True
        fits, tops, _, links, thresholds = build_charts(
            self._trie, to_array(new), self._size, MAX_EDGES
        )
        if fits:
            start, self._size = self._size, self._size + len(links)
            if self._size > len(self._links):
                capacity = min(2 * self._size, MAX_EDGES)
                self._links = np.resize(self._links, (capacity, 3))
                self._thresholds = np.resize(self._thresholds, capacity)
            self._links[start : self._size] = links
            self._thresholds[start : self._size] = thresholds
            self._tops.update(zip(new, tops.tolist(), strict=True))
            self.charts_built += len(new)
        return fits


def _too_ambiguous() -> InputError:
    return InputError(
        f"The charts of the text are over the limit of {MAX_EDGES:,} edges. "
        "Use fewer or shorter sentences, or a less ambiguous grammar."
    )


def best_rules(trie: Trie, text: Sequence[str]) -> tuple[Integers, int]:
    """The rules of each coded sentence's most probable derivation, and the edges that it took.

    A rule comes before those that fill its slots, and they come from the right.
    """
    sharp = trie._replace(log_probability=trie.log_probability * _SHARPEST)
    # The draw only chooses among equals.
    rng, found, edges = np.random.default_rng(0), [np.empty(0, np.int32)], 0
    for words, tops, _, links, thresholds in _charts_in_batches(sharp, text):
        found.append(draw_pieces(tops[tops != NONE], links, thresholds, len(words), rng))
        edges += len(links)
    return np.concatenate(found), edges


def _charts_in_batches(trie: Trie, text: Sequence[str]) -> Iterator[tuple[NDArray[Any], ...]]:
    """Each batch's words and charts. Small batches bound the memory and let Ctrl-C through."""
    start = work = 0
    for end, sentence in enumerate(text, 1):
        work += len(sentence) ** 3
        if work > _BATCH_WORK or end == len(text):
            words = to_array(text[start:end])
            fits, *charts = build_charts(trie, words, 0, MAX_EDGES)
            if not fits:
                raise _too_ambiguous()
            yield words, *charts
            start, work = end, 0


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
