"""The built-in corpus: synthetic text from a Markov chain over the letters a-z."""

from collections.abc import Iterable
from string import ascii_lowercase

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.compiled import compiled
from shufflelab.common.files import read_json
from shufflelab.data.corpus import Corpus, CorpusSources, keep_letters, text_corpus

# About one year of abstracts.
_LETTERS = 10_000_000


def count_pairs(documents: Iterable[str]) -> dict[str, list[int]]:
    """For each letter, how often each letter follows it once all other symbols are removed."""
    counts = np.zeros(26 * 26, np.int64)
    for document in documents:
        letters = keep_letters(document, ascii_lowercase).encode()
        codes = np.frombuffer(letters, np.uint8).astype(np.int64) - ord("a")
        counts += np.bincount(26 * codes[:-1] + codes[1:], minlength=26 * 26)
    return dict(zip(ascii_lowercase, counts.reshape(26, 26).tolist(), strict=True))


def builtin_text(sources: CorpusSources, alphabet: str) -> Corpus:
    """A training and a test text, drawn from the counts in the one file of `sources`."""
    follows = read_json(sources.files[0])["follows"]
    counts = np.array([follows[letter] for letter in ascii_lowercase])
    cumulative = counts.cumsum(axis=1) / counts.sum(axis=1, keepdims=True)
    walks = (walk(cumulative, np.random.default_rng(seed).random(_LETTERS)) for seed in (0, 1))
    train, test = (keep_letters((codes + ord("a")).tobytes().decode(), alphabet) for codes in walks)
    return text_corpus(train, test)


@compiled
def walk(cumulative: NDArray[np.float64], draws: NDArray[np.float64]) -> NDArray[np.uint8]:
    """The states visited from state 0, one for each uniform draw."""
    states = np.empty(len(draws), np.uint8)
    state = 0
    for index in range(len(draws)):
        row, state = cumulative[state], 0
        for column in range(len(row)):
            state += row[column] <= draws[index]
        states[index] = state
    return states
