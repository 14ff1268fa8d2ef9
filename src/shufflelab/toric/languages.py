"""Languages from the literature on grammar learning, on which to test the learner."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from shufflelab.toric.grammar import Grammar
from shufflelab.toric.known import draw_sentences, from_rules
from shufflelab.toric.text import Sentence

_TEST_SIZE = 1000
_DEEPEST = 19
_GRID_COPIES = 3
_SUBJECTS = ("Ann", "Bob", "Cy", "Dee", "Eve", "Flo", "Gus", "Hal")
_VERBS = ("runs", "sings", "reads", "swims", "paints", "cooks", "waits", "writes")

# The commands of Lake and Baroni (2018). Their unit rules are spelt out.
_ACTIONS = ("walk", "look", "run", "jump")
_SCAN = {
    "C": ("S", "S and S", "S after S"),
    "S": (*_ACTIONS, "W D", "W opposite D", "W around D", "V twice", "V thrice"),
    "V": (*_ACTIONS, "W D", "W opposite D", "W around D"),
    "W": (*_ACTIONS, "turn"),
    "D": ("left", "right"),
}
# After Langley and Stromsten (2000).
_ADJECTIVES = {
    "S": ("NP ate", "NP slept", "NP saw NP", "NP heard NP"),
    "NP": ("the N", "the AP N"),
    "AP": {"big": 1, "old": 1, "A AP": 2},
    "A": ("big", "old"),
    "N": ("cat", "dog"),
}


@dataclass(frozen=True)
class LanguageSample:
    """A text to learn from, and what to judge the learned grammar by."""

    text: list[Sentence]
    test: list[Sentence]
    """Sentences of the language that a grammar should parse."""
    truth: Grammar
    """It parses exactly the language."""


def draw_sample(language: str, size: int | None, rng: np.random.Generator) -> LanguageSample:
    """`size` sentences of `scan`, `adjectives` or `anbn`; or `grid-K`, which has a fixed text."""
    if language.startswith("grid-"):
        return _grid(int(language.removeprefix("grid-")))
    return {"scan": _scan, "adjectives": _adjectives, "anbn": _anbn}[language](size or 0, rng)


def _scan(size: int, rng: np.random.Generator) -> LanguageSample:
    """Uniform draws without replacement, tested on others. There are 20,910 in all."""
    truth = from_rules(_SCAN)
    commands = _derived(truth, 0)
    order = rng.permutation(len(commands)).tolist()
    text, test = ([commands[i] for i in part] for part in (order[:size], order[-_TEST_SIZE:]))
    return LanguageSample(text, test, truth)


def _derived(grammar: Grammar, symbol: str | int) -> list[Sentence]:
    """All that a symbol derives, in a grammar without recursion."""
    if isinstance(symbol, str):
        return [(symbol,)]
    return [
        sum(parts, ())
        for label, body in grammar
        if label == symbol
        for parts in product(*(_derived(grammar, each) for each in body))
    ]


def _adjectives(size: int, rng: np.random.Generator) -> LanguageSample:
    """Independent draws, tested on further draws that are not in the text."""
    truth = from_rules(_ADJECTIVES)
    text_rng, test_rng = rng.spawn(2)
    text = draw_sentences(truth, size, text_rng)
    seen = set(text)
    test: list[Sentence] = []
    # A very large text leaves few to find.
    for _ in range(20):
        if len(test) < _TEST_SIZE:
            test += [s for s in draw_sentences(truth, _TEST_SIZE, test_rng) if s not in seen]
    return LanguageSample(text, test[:_TEST_SIZE], truth)


def _anbn(size: int, rng: np.random.Generator) -> LanguageSample:
    """Each level goes deeper with probability 1/2. The test has every depth once."""
    truth = from_rules({"T": ("S",), "S": ("a S b", "a b")})
    test = [("a",) * depth + ("b",) * depth for depth in range(1, _DEEPEST + 1)]
    return LanguageSample(draw_sentences(truth, size, rng), test, truth)


def _grid(side: int) -> LanguageSample:
    """Every subject with every verb but its own, tested on those left out."""
    subjects, verbs = _SUBJECTS[:side], _VERBS[:side]
    test: list[Sentence] = [(*pair, ".") for pair in zip(subjects, verbs, strict=True)]
    text: list[Sentence] = [s for s in product(subjects, verbs, ".") if s not in test]
    truth = from_rules({"S": ("N V .",), "N": subjects, "V": verbs})
    return LanguageSample(text * _GRID_COPIES, test, truth)
