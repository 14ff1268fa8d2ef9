"""The most probable parse of each sentence, or why there is none."""

from dataclasses import dataclass
from math import inf

from shufflelab.toric.grammar import Grammar
from shufflelab.toric.parser import Parser
from shufflelab.toric.rules import label_names, sentence_label
from shufflelab.toric.text import Sentence, Text, as_sentences

# As the Penn Treebank writes them, so that other programs can read the tree.
_BRACKETS = str.maketrans({"(": "-LRB-", ")": "-RRB-"})


@dataclass(frozen=True)
class Tree:
    """A parse tree. `str` writes it in round brackets, as treebanks do.

    Attributes
    ----------
    label : str
        The label's name. Without one, the frames' is S, and that of label 5 is X5.
    children : tuple of Tree or str
        The trees and words under it, from the left.

    Examples
    --------
    >>> print(Tree("S", (Tree("NP", ("Ann",)), "runs")))
    (S (NP Ann) runs)
    """

    label: str
    children: tuple["Tree | str", ...]

    def __str__(self) -> str:
        parts: list[str] = []
        # None closes a bracket. A long sentence's tree can be too deep for recursion.
        pending: list[Tree | str | None] = [self]
        while pending:
            if isinstance(node := pending.pop(), Tree):
                parts.append(f" ({node.label}")
                pending += [None, *reversed(node.children)]
            else:
                parts.append(")" if node is None else f" {node.translate(_BRACKETS)}")
        return "".join(parts).lstrip()


@dataclass(frozen=True)
class Parse:
    """What a grammar makes of one sentence.

    Attributes
    ----------
    words : tuple of str
        The sentence.
    log_probability : float
        The natural logarithm of its probability, summed over all parses; -inf without one.
    tree : Tree or None
        Its most probable parse.
    unknown_words : tuple of str
        Its words that the grammar lacks. If there are none and no tree, their order is at fault.

    Examples
    --------
    >>> (parse,) = parse_sentences(["Eve runs"], Grammar.parse("S -> Ann runs"))
    >>> parse.tree, parse.unknown_words
    (None, ('Eve',))
    """

    words: Sentence
    log_probability: float
    tree: Tree | None
    unknown_words: tuple[str, ...]


def parse_sentences(text: Text, grammar: Grammar) -> list[Parse]:
    """Score and parse sentences, and tell an unknown word from a sentence with no parse.

    Parameters
    ----------
    text : iterable of str or of sequences of str
        The sentences, each a line of text or its words.
    grammar : Grammar
        It is read as a probabilistic context-free grammar.

    Returns
    -------
    list of Parse
        One for each sentence, in order.

    Examples
    --------
    >>> grammar = Grammar.parse("S -> NP runs \\n NP -> Ann | Bob")
    >>> for parse in parse_sentences(["Bob runs", "runs Bob"], grammar):
    ...     print(round(parse.log_probability, 2), parse.tree)
    -0.69 (S (NP Bob) runs)
    -inf None
    """
    sentences, parser = as_sentences(text), Parser(grammar)
    distinct = list(dict.fromkeys(sentences))
    logs = dict(zip(distinct, parser.log_probabilities(distinct).tolist(), strict=True))
    parsed = [words for words in distinct if logs[words] > -inf]
    trees = dict(zip(parsed, _trees(parser, parsed), strict=True))
    known = grammar.word_counts()
    return [
        Parse(s, logs[s], trees.get(s), tuple(dict.fromkeys(w for w in s if w not in known)))
        for s in sentences
    ]


def _trees(parser: Parser, sentences: list[Sentence]) -> list[Tree]:
    grammar = parser.grammar
    pieces, names = list(grammar), label_names(grammar, grammar.names)
    is_wrapped = bool(sentence_label(grammar, grammar.names))
    done: list[Tree] = []
    for number in parser.best_pieces(sentences)[::-1].tolist():
        label, body = pieces[number]
        if label or not is_wrapped:
            children = [done.pop() if isinstance(s, int) else s for s in reversed(body)]
            done.append(Tree(names[label], tuple(reversed(children))))
    return done[::-1]
