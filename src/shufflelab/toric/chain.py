"""The split and merge chain, and its estimate of a language."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.errors import InputError
from shufflelab.toric.coding import Vocabulary, code_pieces, from_array
from shufflelab.toric.grammar import Grammar
from shufflelab.toric.kernel import Seed, kernel_estimate
from shufflelab.toric.merge_loops import MAX_DRAWS, merge_pieces
from shufflelab.toric.notation import Piece
from shufflelab.toric.parser import Parser
from shufflelab.toric.text import MAX_WORDS, Sentence, Text, as_sentences

# Recursion can pile the words of many sentences into one, which the next step must parse.
MAX_MERGED_WORDS = 3 * MAX_WORDS
MAX_MERGED_SYMBOLS = 100_000_000


@dataclass(frozen=True)
class Estimate:
    """What `estimate_language` found. A sentence is a tuple of words.

    Attributes
    ----------
    probabilities : dict of tuple to float
        Every sentence that the chain visited, the most probable first.
    new : dict of tuple to float
        Those of them that are not in the text.
    unparsed : int
        How many sentences of the text have no parse. They stay as they are.
    steps_given_up : int
        How many steps kept the previous text, for cycles or for too long a sentence.
    acyclic_share : float
        The share of the merges of recursive labels that had no cycle; 1 if there were none.

    Examples
    --------
    >>> estimate = estimate_language(["Ann runs", "It rains"], Grammar.parse("S -> Ann runs"))
    >>> estimate.probabilities["It", "rains"], estimate.unparsed
    (0.5, 1)
    """

    probabilities: dict[Sentence, float]
    new: dict[Sentence, float]
    unparsed: int
    steps_given_up: int
    acyclic_share: float


class Chain:
    """The step on coded sentences, with a count of what it rejects."""

    def __init__(self, grammar: Grammar) -> None:
        self.parser = Parser(grammar)
        self.unparsed = self.steps_given_up = self.draws = self.cyclic_draws = 0

    def step(self, text: Sequence[str], rng: np.random.Generator) -> Sequence[str]:
        used, unparsed = self.parser.draw(text, rng)
        self.unparsed = len(unparsed)
        if not len(used):
            return text
        words, draws, cyclic_draws = merge_pieces(used, self.parser.pieces, rng)
        self.draws += draws
        self.cyclic_draws += cyclic_draws
        merged = from_array(words)
        if not merged or max(map(len, merged)) > MAX_MERGED_WORDS:
            self.steps_given_up += 1
            return text
        return merged + unparsed


def estimate_language(
    text: Text,
    grammar: Grammar,
    *,
    steps: int = 100,
    seed: Seed = 0,
    progress: Callable[[int], object] | None = None,
) -> Estimate:
    """Split and merge the text `steps` times, and average over the texts reached.

    Parameters
    ----------
    text : iterable of str or of sequences of str
        The sentences, each a line of text or its words.
    grammar : Grammar
        Says how sentences split. It stays fixed.
    steps : int, default=100
        The length of the chain.
    seed : int or numpy.random.Generator, default=0
        The source of every draw.
    progress : callable, default=None
        Called with the number of steps done.

    Returns
    -------
    Estimate

    Examples
    --------
    >>> grammar = Grammar.parse("[0 ]1 runs\\n [0 ]1 sleeps\\n [1 Ann\\n [1 Bob")
    >>> sorted(estimate_language(["Ann runs", "Bob sleeps"], grammar).new)
    [('Ann', 'sleeps'), ('Bob', 'runs')]
    """
    sentences, chain = as_sentences(text), Chain(grammar)
    vocabulary, known = chain.parser.vocabulary, set(sentences)
    start = list(map(vocabulary.encode, sentences))
    shares = kernel_estimate(start, chain.step, steps=steps, seed=seed, progress=progress)
    found = {vocabulary.decode(coded): share for coded, share in shares.items()}
    return Estimate(
        found,
        {sentence: share for sentence, share in found.items() if sentence not in known},
        chain.unparsed,
        chain.steps_given_up,
        1 - chain.cyclic_draws / max(chain.draws, 1),
    )


def split(text: Text, grammar: Grammar, *, seed: Seed = 0) -> Grammar:
    """Cut each sentence into pieces, by a parse drawn in proportion to its probability.

    Parameters
    ----------
    text : iterable of str or of sequences of str
        The sentences. One without a parse stays whole, as a frame.
    grammar : Grammar
        Gives the parses and their probabilities.
    seed : int or numpy.random.Generator, default=0
        The source of the draws.

    Returns
    -------
    Grammar
        The pieces, each with the number of its uses.

    Examples
    --------
    >>> print(split(["Ann runs", "Ann runs"], Grammar.parse("S -> N runs \\n N -> Ann | Bob")))
    2 [0 ]N runs
    2 [N Ann
    """
    parser = Parser(grammar)
    coded = list(map(parser.vocabulary.encode, as_sentences(text)))
    used, unparsed = parser.draw(coded, np.random.default_rng(seed))
    counts = np.bincount(used, minlength=len(grammar)).tolist()
    pieces: Counter[Piece] = Counter(dict(zip(grammar, counts, strict=True)))
    pieces.update((0, parser.vocabulary.decode(sentence)) for sentence in unparsed)
    return Grammar(+pieces, grammar.names)


def merge(pieces: Grammar, *, seed: Seed = 0) -> list[Sentence]:
    """Put pieces together into a text, uniformly over the ways that use them all.

    Parameters
    ----------
    pieces : Grammar
        Balanced. Each piece is used as often as its weight.
    seed : int or numpy.random.Generator, default=0
        The source of the draws.

    Returns
    -------
    list of tuple of str

    Examples
    --------
    >>> sorted(merge(Grammar.parse("2 [0 ]1 runs \\n [1 Ann \\n [1 Bob")))
    [('Ann', 'runs'), ('Bob', 'runs')]
    """
    if not pieces.is_balanced():
        raise InputError("Only a balanced grammar can be merged: every slot needs one piece.")
    if sum(len(body) * weight for (_, body), weight in pieces.items()) > MAX_MERGED_SYMBOLS:
        raise InputError(f"The pieces are over the limit of {MAX_MERGED_SYMBOLS:,} symbols.")
    vocabulary = Vocabulary()
    used = np.repeat(np.arange(len(pieces), dtype=np.int32), list(pieces.values()))
    words, _, _ = merge_pieces(used, code_pieces(pieces, vocabulary), np.random.default_rng(seed))
    if not len(words):
        raise InputError(f"Each of {MAX_DRAWS} merges of these pieces had a cycle.")
    return list(map(vocabulary.decode, from_array(words)))


def log_probabilities(text: Text, grammar: Grammar) -> NDArray[np.float64]:
    """Score sentences under the grammar, read as a probabilistic context-free grammar.

    Parameters
    ----------
    text : iterable of str or of sequences of str
        The sentences.
    grammar : Grammar
        A piece's probability is its share of its label's weight.

    Returns
    -------
    ndarray of float
        Natural logarithms, summed over all parses; -inf without one. `parse_sentences` says why.

    Examples
    --------
    >>> log_probabilities(["yes", "maybe"], Grammar.parse("S -> yes | no")).round(2).tolist()
    [-0.69, -inf]
    """
    return Parser(grammar).log_probabilities(as_sentences(text))
