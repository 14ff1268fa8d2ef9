"""Grammars of our own with which to draw texts from a known law."""

from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate

import numpy as np

from shufflelab.common.errors import InputError
from shufflelab.toric.grammar import Grammar
from shufflelab.toric.notation import Body, Piece
from shufflelab.toric.text import MAX_WORDS, Sentence

_PLAIN = {
    "S": {"NP VP .": 6, "often NP VP .": 1},
    "NP": {"D N": 6, "D A N": 1, "Ann": 2, "Bob": 1},
    "VP": {"V NP": 9, "runs": 4, "sleeps": 2, "VP Adv": 3},
    "D": {"the": 2, "a": 1},
    "N": {"dog": 4, "cat": 3, "bird": 2, "fox": 1},
    "A": {"big": 2, "old": 1},
    "V": {"sees": 3, "likes": 2, "hears": 1},
    "Adv": {"today": 2, "again": 1},
}
_AMBIGUOUS = _PLAIN | {"N": _PLAIN["N"] | {"likes": 2, "runs": 2}, "V": _PLAIN["V"] | {"fox": 2}}


def from_rules(rules: Mapping[str, Iterable[str]]) -> Grammar:
    """From each label's bodies, with weights or without. The first label is the frames'."""
    label = {name: number for number, name in enumerate(rules)}
    return Grammar(
        {
            (label[name], tuple(label.get(symbol, symbol) for symbol in body.split())): weight
            for name, bodies in rules.items()
            for body, weight in Counter(bodies).items()
        }
    )


NAMED = {"plain": from_rules(_PLAIN), "ambiguous": from_rules(_AMBIGUOUS)}


def random_grammar(rng: np.random.Generator) -> Grammar:
    """4-7 classes of 2-6 words, 2-4 kinds of phrase and 2-4 frames, with weights from 1 to 9.

    A class has a word of another with probability 0.3, and a phrase is recursive with the same.
    It is drawn again until the mean sentence has 5 to 10 words.
    """
    while True:
        weights, mean_length = _draw_rules(rng)
        if 5 <= mean_length <= 10:
            return Grammar(weights)


def _draw_rules(rng: np.random.Generator) -> tuple[dict[Piece, int], float]:
    def between(low: int, high: int) -> int:
        return int(rng.integers(low, high + 1))

    def body(length: int, labels: int) -> Body:
        is_word = [length == 1 or rng.random() < 0.2 for _ in range(length)]
        return tuple(f"f{between(1, 12)}" if word else between(1, labels) for word in is_word)

    classes, phrases = between(4, 7), between(2, 4)
    weights: dict[Piece, int] = {}
    mean: dict[str | int, float] = {}
    for label in [*range(1, classes + phrases + 1), 0]:
        bodies: list[Body]
        if label == 0:
            bodies = [(*body(between(2, 4), classes + phrases), ".") for _ in range(between(2, 4))]
        elif label <= classes:
            bodies = [(f"w{label}_{k}",) for k in range(between(2, 6))]
            bodies += [(f"w{label % classes + 1}_0",)] if rng.random() < 0.3 else []
        else:
            bodies = [body(between(1, 3), label - 1) for _ in range(between(2, 4))]
        rules = {each: between(1, 9) for each in bodies}
        total = sum(rules.values())
        mean[label] = sum(w * mean.get(s, 1) for each, w in rules.items() for s in each) / total
        if label > classes and rng.random() < 0.3:
            weight = rules[label, between(1, classes)] = max(total // 4, 1)
            mean[label] += weight / total
        weights |= {(label, each): weight for each, weight in rules.items()}
    return weights, mean[0]


def draw_sentences(grammar: Grammar, count: int, rng: np.random.Generator) -> list[Sentence]:
    """Independent sentences of the grammar as a PCFG. A smaller count gives a prefix."""
    bodies: dict[int, list[Body]] = {}
    weights: dict[int, list[int]] = {}
    for (label, body), weight in grammar.items():
        bodies.setdefault(label, []).append(body[::-1])
        weights.setdefault(label, []).append(weight)
    bounds = {label: [w / sum(each) for w in accumulate(each)] for label, each in weights.items()}
    uniforms, sentences = _uniforms(rng), []
    for _ in range(count):
        words: list[str] = []
        pending: list[str | int] = [0]
        while pending:
            symbol = pending.pop()
            if isinstance(symbol, str):
                words.append(symbol)
                continue
            pending += bodies[symbol][bisect(bounds[symbol], next(uniforms))]
            if len(words) + len(pending) > MAX_WORDS:
                raise InputError(
                    f"The grammar drew a sentence over the limit of {MAX_WORDS} words. "
                    "Give its recursive pieces less weight."
                )
        sentences.append(tuple(words))
    return sentences


def _uniforms(rng: np.random.Generator) -> Iterator[float]:
    while True:
        yield from rng.random(4096).tolist()
