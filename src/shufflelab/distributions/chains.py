"""Dynamic programming over the states of an automaton that reads a random string."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shufflelab.distributions.sources import Source
from shufflelab.language.notation import Pattern
from shufflelab.language.strings import Alphabet

Transitions = NDArray[np.intp]
"""The next state, by state and symbol. State 0 is the start."""


def progress(pattern: Pattern, alphabet: Alphabet) -> Transitions:
    """The automaton whose state is the number of the pattern's steps matched so far."""
    return np.array(
        [
            [state + (symbol in step) for symbol in alphabet]
            for state, step in enumerate((*pattern, ()))
        ],
        np.intp,
    )


def walk(
    source: Source, transitions: Transitions, symbols: int, context: int = 0
) -> Iterator[NDArray[Any]]:
    """The weight of each state and context after 0, 1, … `symbols` symbols.

    After i symbols, a weight over `source.scale ** i` is a probability.
    """
    shape = (len(transitions), source.steps.shape[1])
    destinations = (transitions * shape[1] + source.contexts).ravel()
    weights = np.zeros(shape, source.steps.dtype)
    weights[0, context] = 1
    yield weights
    for position in range(symbols):
        moved = np.zeros(weights.size, weights.dtype)
        np.add.at(moved, destinations, (weights @ source.step(position)).ravel())
        weights = moved.reshape(shape)
        yield weights


def stopping_weights(source: Source) -> NDArray[Any]:
    """For each length, the factor that puts `walk`'s weights over `total_weight`."""
    padding = [source.scale ** (source.n - length) for length in range(source.n + 1)]
    return source.lengths * np.array(padding, source.lengths.dtype)


def total_weight(source: Source) -> Any:
    return source.lengths.sum() * source.scale**source.n
