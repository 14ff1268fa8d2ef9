"""Strings labelled by the user's automaton. The corpus is its smallest form, as JSON."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from shufflelab.common.errors import InputError
from shufflelab.common.records import Row
from shufflelab.distributions.error import TooLargeError, balanced_error, exact_error
from shufflelab.distributions.paths import LabelSampler, spell
from shufflelab.distributions.sources import Source
from shufflelab.experiments.learners.recovery import AutomatonSplit, is_reversed
from shufflelab.experiments.learners.settings import Point
from shufflelab.experiments.learners.splits.base import Split, point_generator, with_noise
from shufflelab.language.automaton import Automaton, automaton_from_json
from shufflelab.language.base import Hypothesis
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
    source, labels = _source(point, target, point.test_length), target.accepts(train)
    error_of = balanced_error if point.source["balanced"] else exact_error

    def measure(model: Any) -> Row:
        if isinstance(hypothesis := getattr(model, "hypothesis_", None), Hypothesis):
            with suppress(TooLargeError):
                error = error_of(source, hypothesis, target)
                return {"exact_error": float(f"{1 - error if is_reversed(model) else error:.6g}")}
        return {"exact_error": None}

    columns: Row = {"target": point.target, "positive_rate": labels.mean()}
    noisy, test_labels = with_noise(labels, point), target.accepts(test)
    return AutomatonSplit(train, noisy, test, test_labels, columns, measure, target=target)


def all_strings(point: Point, corpus: dict[str, Any]) -> list[Sequence[String]]:
    """Each repeat draws new strings, so these are one repeat's. Spaces part words."""
    drawn = split(point, corpus)
    parts = (drawn.train, drawn.test)
    return [[x if isinstance(x, str) else " ".join(x) for x in part] for part in parts]


def _source(point: Point, target: Automaton, n: int) -> Source:
    given: Any = point.source["lengths"]
    lengths = n if given == "fixed" else [1 / n] * n if given == "uniform" else given
    return Source.uniform(target.alphabet, lengths)


def _first(count: int, n: int, draw: _Draw, rng: np.random.Generator) -> list[String]:
    """Strings come in blocks of one even size, so a smaller sample is the start of a larger one."""
    block = min(_STRINGS_AT_ONCE, 2 * max(1, _SYMBOLS_AT_ONCE // (2 * n)))
    return [string for _ in range(0, count, block) for string in draw(block, rng)][:count]


def _drawing(point: Point, target: Automaton, n: int) -> _Draw:
    chances, symbols = _source(point, target, n).lengths, target.alphabet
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
