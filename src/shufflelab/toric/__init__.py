"""Catoni and Mainguy's toric grammars: estimating a language by splitting and merging sentences."""

from shufflelab.toric.chain import Estimate, estimate_language, log_probabilities, merge, split
from shufflelab.toric.grammar import Grammar, substitute
from shufflelab.toric.kernel import kernel_estimate, shuffle_pairs
from shufflelab.toric.learner import learn_grammar
from shufflelab.toric.trees import Parse, Tree, parse_sentences

__all__ = [
    "Estimate",
    "Grammar",
    "Parse",
    "Tree",
    "estimate_language",
    "kernel_estimate",
    "learn_grammar",
    "log_probabilities",
    "merge",
    "parse_sentences",
    "shuffle_pairs",
    "split",
    "substitute",
]
