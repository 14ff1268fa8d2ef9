"""Strings labelled by the user's automaton. The corpus is its smallest form, as JSON."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from shufflelab.common.errors import InputError
from shufflelab.distributions.error import balanced_error, exact_error
from shufflelab.distributions.paths import LabelSampler, spell
from shufflelab.distributions.sources import Source
from shufflelab.experiments.learners.recovery import exact_error_of
from shufflelab.experiments.learners.settings import Point
from shufflelab.experiments.learners.splits.base import Split, point_generator, with_noise
from shufflelab.experiments.learners.splits.drawn import lengths_of
from shufflelab.language.automaton import Automaton, automaton_from_json
from shufflelab.language.strings import String

_STRINGS_AT_ONCE = 256
_SYMBOLS_AT_ONCE = 1 << 20

_Draw = Callable[[int, np.random.Generator], list[String]]
_checked: tuple[Any, set[str]] = None, set()


def check(point: Point, corpus: dict[str, Any]) -> None:
    """Each label must have strings. Runs that differ in nothing that matters are checked once."""
    global _checked
    if _checked[0] is not corpus:
        _checked = corpus, set()
    for n in (point.n, point.test_length):
        if (key := repr([point.source, n])) not in _checked[1]:
            _drawing(point, automaton_from_json(corpus), n)
            _checked[1].add(key)


def split(point: Point, corpus: dict[str, Any]) -> Split:
    target = automaton_from_json(corpus)
    train, test = (
        _first(count, n, _drawing(point, target, n), point_generator(point, part))
        for part, n, count in zip(
            ("train", "test"), (point.n, point.test_length), point.sizes, strict=True
        )
    )
    source = Source.uniform(target.alphabet, lengths_of(point, point.test_length))
    error_of = partial(
        balanced_error if point.source["balanced"] else exact_error, source, target=target
    )
    labels = target.accepts(train)
    return Split(
        train,
        with_noise(labels, point),
        test,
        target.accepts(test),
        {"target": point.target, "positive_rate": labels.mean()},
        target,
        target.alphabet,
        lambda model: exact_error_of(model, error_of),
    )


def _first(count: int, n: int, draw: _Draw, rng: np.random.Generator) -> list[String]:
    """Strings come in blocks of one even size, so a smaller sample is the start of a larger one."""
    block = min(_STRINGS_AT_ONCE, 2 * max(1, _SYMBOLS_AT_ONCE // (2 * n)))
    return [string for _ in range(0, count, block) for string in draw(block, rng)][:count]


def _drawing(point: Point, target: Automaton, n: int) -> _Draw:
    symbols = target.alphabet
    chances = Source.uniform(symbols, lengths_of(point, n)).lengths
    table, accepting = target.table(symbols)
    sampler = LabelSampler(table[:-1], accepting[:-1], symbols, n)
    by_label = [chances * sampler.counts.exists(label) for label in (0, 1)]
    for verb, weights in zip(("rejects", "accepts"), by_label, strict=True):
        if not weights.any():
            raise InputError(
                f"{point.target} {verb} no string of the lengths drawn at n = {n}. "
                "Change n, or set corpus.lengths to uniform."
            )

    def uniform(count: int, rng: np.random.Generator) -> list[String]:
        lengths = rng.choice(n + 1, count, p=chances)
        return spell(rng.integers(len(symbols), size=(count, n)), lengths, symbols)

    def balanced(count: int, rng: np.random.Generator) -> list[String]:
        # Each pair has both labels, in an order that tells a learner nothing.
        labels = (rng.integers(2, size=(count // 2, 1)) ^ [0, 1]).ravel()
        lengths = [rng.choice(n + 1, count, p=weights / weights.sum()) for weights in by_label]
        return sampler.draw(np.choose(labels, lengths), labels, rng)

    return balanced if point.source["balanced"] else uniform
