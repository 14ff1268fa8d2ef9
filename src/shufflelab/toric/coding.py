"""Sentences and grammars in the forms that the fast code reads."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from shufflelab.common.errors import InputError
from shufflelab.toric.grammar import Grammar
from shufflelab.toric.notation import slots_of
from shufflelab.toric.text import Sentence

Integers = NDArray[np.int32]

# Words start above the surrogates, which cannot be encoded. Code 0 ends a sentence.
FIRST_WORD = 0xE000
MAX_VOCABULARY = 1_000_000


class Vocabulary(dict[str, str]):
    """A character for each word. A sentence is then a `str`, which is quick to hash and search."""

    def __init__(self) -> None:
        self._words: dict[str, str] = {}

    def __missing__(self, word: str) -> str:
        if len(self) == MAX_VOCABULARY:
            raise InputError(f"The text is over the limit of {MAX_VOCABULARY:,} distinct words.")
        character = self[word] = chr(FIRST_WORD + len(self))
        self._words[character] = word
        return character

    def encode(self, sentence: Sentence) -> str:
        return "".join(map(self.__getitem__, sentence))

    def decode(self, coded: str) -> Sentence:
        return tuple(map(self._words.__getitem__, coded))


def to_array(coded: Iterable[str]) -> Integers:
    return np.frombuffer("\0".join([*coded, ""]).encode("utf-32-le"), np.int32)


def from_array(words: Integers) -> list[str]:
    return words.tobytes().decode("utf-32-le").split("\0")[:-1]


class Pieces(NamedTuple):
    """A grammar's pieces, in its order. Labels are renumbered, component by component."""

    label: Integers
    start: Integers
    """Piece p has the body `symbols[start[p] : start[p + 1]]`."""
    symbols: Integers
    """A word's code, or minus a slot's label."""
    component_start: Integers
    """The first label of each strongly connected component, then the number of labels."""
    is_recursive: NDArray[np.bool_]
    """For each component."""


def code_pieces(grammar: Grammar, vocabulary: Vocabulary) -> Pieces:
    index = {label: number for number, label in enumerate(grammar.label_totals())}
    arcs = [(index[label], index[slot]) for label, body in grammar for slot in slots_of(body)]
    tails, heads = np.array(arcs, np.int32).reshape(-1, 2).T
    graph = coo_array((np.ones(len(arcs)), (tails, heads)), shape=(len(index),) * 2)
    # Named by their first label, so that the frames come first and scipy's order plays no part.
    found = connected_components(graph, connection="strong")[1]
    component = np.unique(found, return_index=True)[1][found]
    order = np.argsort(component, kind="stable")
    number = dict(zip(index, np.argsort(order).tolist(), strict=True))
    names, starts = np.unique(component[order], return_index=True)
    symbols = [
        -number[symbol] if isinstance(symbol, int) else ord(vocabulary[symbol])
        for _, body in grammar
        for symbol in body
    ]
    return Pieces(
        np.array([number[label] for label, _ in grammar], np.int32),
        np.cumsum([0, *(len(body) for _, body in grammar)], dtype=np.int32),
        np.array(symbols, np.int32),
        np.array([*starts, len(index)], np.int32),
        np.isin(names, component[tails][component[tails] == component[heads]]),
    )
