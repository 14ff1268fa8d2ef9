"""Strings for the terminal, with the pattern's match marked."""

from collections.abc import Iterator, Sequence
from functools import singledispatch
from itertools import islice

import numpy as np

from shufflelab.common.words import printable
from shufflelab.data.inputs.records import Symbols
from shufflelab.data.reading import LabelledStrings
from shufflelab.language.hypotheses import Hypothesis
from shufflelab.language.models import PatternModel
from shufflelab.language.notation import format_symbol
from shufflelab.models.excerpts import excerpt
from shufflelab.models.model import Model

# What to call a string, whether it is positive and matched, and how many such to show.
_KINDS = (
    ("match", True, True, 3),
    ("no match", False, False, 1),
    ("missed", True, False, 1),
    ("false alarm", False, True, 1),
)
_RIGHT_SHOWN = 4
_WRONG_SHOWN = 2
_PATTERNS_MARKED = 3

_Example = tuple[str, int, Sequence[int]]
"""What to call a string, its index in the sample, and the symbols to mark."""


def example_lines(model: Model, sample: LabelledStrings) -> list[str]:
    """A few strings that the model labels rightly and wrongly, and where they are."""
    places, rows = sample.places, []
    truth = np.array(list(map(model.classes.names.index, sample.labels)))
    for kind, index, marks in _examples(model.hypothesis, sample.strings, truth):
        rows.append(
            (printable(kind), printable(places[index]), marked(sample.strings[index], marks))
        )
    kinds, names = (max(len(row[column]) for row in rows) for column in (0, 1))
    return [f"  {kind:{kinds}}  {place:{names}}  {text}" for kind, place, text in rows]


@singledispatch
def _examples(
    hypothesis: Hypothesis, strings: list[Symbols], truth: np.ndarray
) -> Iterator[_Example]:
    outcomes = list(zip(truth.tolist(), hypothesis.accepts(strings).tolist(), strict=True))
    for kind, positive, matched, count in _KINDS:
        found = (i for i, outcome in enumerate(outcomes) if outcome == (positive, matched))
        for index in islice(found, count):
            yield kind, index, hypothesis.embedding(strings[index]) or ()


@_examples.register
def _examples_by_class(
    model: PatternModel, strings: list[Symbols], truth: np.ndarray
) -> Iterator[_Example]:
    predicted = model.classify(strings)
    for rows, count in ((truth == predicted, _RIGHT_SHOWN), (truth != predicted, _WRONG_SHOWN)):
        _, first_of_class = np.unique(truth[rows], return_index=True)
        for index in np.flatnonzero(rows)[first_of_class][::-1][:count].tolist():
            label, given = model.classes[truth[index]], model.classes[predicted[index]]
            matches = model.explain(strings[index]).matches[:_PATTERNS_MARKED]
            marks = sorted({position for match in matches for position in match.positions})
            yield label if label == given else f"{label}, taken for {given}", index, marks


def marked(string: Symbols, indices: Sequence[int]) -> str:
    """The string with brackets round these symbols. A long one loses the middle of its gaps.

    >>> marked("dcac", (0, 2)), marked(["log in", "pay"], (1,))
    ('[d]c[a]c', '"log in" [pay]')
    """
    is_text = isinstance(string, str)

    def shown(symbol: str | None) -> str:
        if symbol is None:
            return "…"
        if is_text:
            return f"\\{symbol}" if symbol in "[]\\" else printable(symbol)
        is_word = symbol.isprintable() and not set(symbol) & set(' []"')
        return symbol if is_word else format_symbol(symbol)

    parts = (f"[{shown(s)}]" if mark else shown(s) for s, mark in excerpt(string, indices))
    return ("" if is_text else " ").join(parts) or "(the empty string)"
