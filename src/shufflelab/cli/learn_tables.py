"""The tables that `shufflelab learn` prints: the model, and its scores."""

from collections.abc import Callable, Mapping, Sequence
from functools import singledispatch

import numpy as np

from shufflelab.analysis.predictions import Predictions
from shufflelab.common.words import printable
from shufflelab.data.inputs.labels import Classes
from shufflelab.language.automaton import Automaton
from shufflelab.language.hypotheses import Hypothesis
from shufflelab.language.rule_list import RuleList
from shufflelab.language.scorecard import Scorecard

_SCORE_WIDTH = 9
_WIDEST_TEXT = 50
_TERMS_SHOWN = 15
_CLASSES_SHOWN = 20
_NOTATION = [
    "  In a pattern, ab is a and later b, a:b is a and next b, and a{2}b has two symbols between.",
    "  (start) and (end) are the ends of the string, and (any) is any symbol.",
]


@singledispatch
def model_lines(hypothesis: Hypothesis) -> list[str]:
    """A learned model, for the terminal."""
    return [f"Pattern: {hypothesis}"]


@model_lines.register
def _automaton_lines(model: Automaton) -> list[str]:
    return [f"Automaton of {model}", "  It starts in state 0, and accepts in a state with a star."]


@model_lines.register
def _rule_lines(model: RuleList) -> list[str]:
    labels = [f"→ {printable(name)}" for name in model.classes]
    rows = [(str(r), labels[r.label], *_cover(r.covered, r.precision)) for r in model.rules]
    table = _aligned([("", "", "strings", "precision"), *rows], text_columns=2)
    return ["Rules, of which the first that applies gives the label:", *table, *_remarks(model)]


@model_lines.register
def _scorecard_lines(model: Scorecard) -> list[str]:
    rows = [
        (str(term.motif), model.format_weights(term.weights), *_cover(term.covered, term.precision))
        for term in model.terms[:_TERMS_SHOWN]
    ]
    base = ("every string", model.format_weights(model.intercepts), "", "")
    table = _aligned([("pattern", "adds to", "strings", "precision"), base, *rows], text_columns=2)
    if hidden := len(model.terms) - len(rows):
        table.append(f"  … and {hidden:,} more of less influence, which --output saves too.")
    return ["Scorecard, on which the class with the highest sum wins:", *table, *_remarks(model)]


def score_lines(predictions: Mapping[str, Predictions], classes: Classes) -> list[str]:
    """A row for each learner. Precision and recall are those of the positive class, if any."""
    measures: dict[str, Callable[[Predictions], float | None]] = {"accuracy": lambda p: 1 - p.error}
    if classes.positive is not None:
        measures |= {"precision": Predictions.precision, "recall": Predictions.recall}
    measures["balanced accuracy"] = lambda p: p.balanced_accuracy
    if any(p.seen is not None and 0 < p.seen.mean() < 1 for p in predictions.values()):
        measures["accuracy on unseen"] = lambda p: 1 - (p.unseen_error or 0)
    rows = [[name, *(_share(of(p)) for of in measures.values())] for name, p in predictions.items()]
    return _aligned([["", *measures], *rows], text_columns=1)


def class_lines(predictions: Predictions, classes: Classes) -> list[str]:
    """A row for each of the largest classes."""
    sizes = predictions.confusion.sum(axis=1)
    rows = [["", "strings", "precision", "recall"]]
    for code in np.argsort(-sizes, kind="stable")[:_CLASSES_SHOWN].tolist():
        shares = map(_share, (predictions.precision(code), predictions.recall(code)))
        rows.append([printable(classes.names[code]), f"{sizes[code]:,}", *shares])
    lines, hidden = _aligned(rows, text_columns=1), len(sizes) - _CLASSES_SHOWN
    return [*lines, f"  … and {hidden:,} smaller ones."] if hidden > 0 else lines


def _remarks(model: Hypothesis) -> list[str]:
    if not model.motifs:
        return ["  No pattern tells the classes apart by more than chance could."]
    return [] if all(motif.is_plain for motif in model.motifs) else _NOTATION


def _cover(covered: int, precision: float) -> tuple[str, str]:
    return f"{covered:,}", _share(precision if covered else None)


def _share(value: float | None) -> str:
    if value is None:
        return "n/a"
    # 1.000 is kept for no error at all.
    return f"{value if value == 1 else min(value, 0.999):.3f}"


def _aligned(rows: Sequence[Sequence[str]], text_columns: int) -> list[str]:
    """The first columns are set to the left, and the numbers after them to the right.

    A first cell that is too wide gets a line to itself, so that it does not widen the rest.
    """
    rows = [
        part
        for first, *rest in rows
        for part in ([[first, *rest]] if len(first) <= _WIDEST_TEXT else [[first], ["", *rest]])
    ]
    widths = [
        max(map(len, column)) for column in zip(*(r for r in rows if len(r) > 1), strict=True)
    ]

    def padded(index: int, cell: str) -> str:
        if index < text_columns:
            return cell.ljust(widths[index])
        return cell.rjust(max(widths[index], _SCORE_WIDTH))

    return ["".join(f"  {padded(*cell)}" for cell in enumerate(row)).rstrip() for row in rows]
