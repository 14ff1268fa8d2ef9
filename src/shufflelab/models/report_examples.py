"""The strings that the page of `learn --report` quotes, with the symbols that counted marked."""

import warnings
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from shufflelab.common.messages import warn
from shufflelab.data.inputs.records import Symbols
from shufflelab.evaluation.fitting import probabilities_of
from shufflelab.language.hypotheses import Hypothesis
from shufflelab.language.motif import match_all
from shufflelab.language.reasons import matches
from shufflelab.language.rule_list import RuleList
from shufflelab.language.scorecard import Scorecard
from shufflelab.models.excerpts import excerpt
from shufflelab.models.findings import whole_hypothesis
from shufflelab.models.scores import Scores
from shufflelab.reporting.pages.model_view import Clause, visible

_STRINGS_SHOWN = 12
_PATTERNS_MARKED = 3
_LONGEST_TOKEN = 60

Marked = list[tuple[str, bool]]
"""The pieces of a string, each with whether it is marked."""


class Reason(NamedTuple):
    """The tests that counted most, the symbols that passed them, and a scorecard's sum."""

    clauses: list[Clause]
    positions: set[int]
    points: str = ""


class Example(NamedTuple):
    place: str
    label: str
    predicted: str
    probability: float | None
    reason: Reason
    text: Marked


def marked(string: Symbols, indices: set[int]) -> Marked:
    def shown(symbol: str | None, is_marked: bool) -> str:
        if symbol is None or (symbol == " " and not is_marked):
            return symbol or "…"
        return visible(symbol if len(symbol) <= _LONGEST_TOKEN else f"{symbol[:_LONGEST_TOKEN]}…")

    pieces = [(shown(*piece), piece[1]) for piece in excerpt(string, sorted(indices), scale=3)]
    if isinstance(string, str):
        runs = groupby(pieces, key=lambda piece: piece[1])
        pieces = [("".join(text for text, _ in run), is_marked) for is_marked, run in runs]
    else:
        joint = " › " if any(" " in token for token in string) else " ", False
        pieces = [part for piece in pieces for part in (joint, piece)][1:]
    return pieces or [("(the empty string)", False)]


def examples(
    scores: Scores, has_model: bool, length: int | None
) -> tuple[list[Example], list[Example]]:
    """Each class's surest right answer, and the mistakes that gave the true class least.

    `length` is that of every string, if they have the same.
    """
    sample, own = scores.trial.scored, scores.own
    rows = np.concatenate([fit.rows for fit in scores.fits])
    fold_of = np.repeat(range(len(scores.fits)), [len(fit.rows) for fit in scores.fits])
    chances, places, names = _probabilities(scores), sample.places, sample.classes.names
    for_truth = np.zeros(len(rows)) if chances is None else chances[range(len(rows)), own.truth]

    order = np.argsort(for_truth, kind="stable")
    # A test string that training holds too would show nothing.
    order = order[np.isin(rows[order], scores.unseen_rows)]
    surest = {own.truth[index]: index for index in order[~own.mistakes[order]]}
    sizes = Counter(sample.codes)
    right = [surest[code] for code in sorted(surest, key=lambda c: -sizes[c])][:_STRINGS_SHOWN]
    # Copies of a string would fill the list with one mistake.
    wrong: dict[Any, int] = {}
    for index in order[own.mistakes[order]]:
        wrong.setdefault(tuple(sample.strings[rows[index]]), index)
        if len(wrong) == _STRINGS_SHOWN:
            break

    reasons: dict[int, Reason] = {}
    shown = [*right, *wrong.values()]
    for fold in set(fold_of[shown].tolist()) if has_model else ():
        indices = [index for index in shown if fold_of[index] == fold]
        strings = [sample.strings[row] for row in rows[indices]]
        found = _reasons(whole_hypothesis(scores.fits[fold].model), strings, length)
        reasons.update(zip(indices, found, strict=True))

    def example(index: int) -> Example:
        string, given = sample.strings[rows[index]], own.predicted[index]
        reason = reasons.get(index, Reason([], set()))
        chance = None if chances is None else float(chances[index, given])
        label, text = names[own.truth[index]], marked(string, reason.positions)
        return Example(places[rows[index]], label, names[given], chance, reason, text)

    return list(map(example, right)), list(map(example, wrong.values()))


def _probabilities(scores: Scores) -> np.ndarray | None:
    """None unless the model of every fold gives some."""
    strings, parts = scores.trial.scored.strings, []
    for fit in scores.fits:
        with warnings.catch_warnings(record=True, action="always") as caught:
            chances = probabilities_of(
                fit.model, [strings[r] for r in fit.rows], scores.own.classes
            )
        if chances is None:
            for warning in caught:
                warn(str(warning.message))
            return None
        parts.append(chances)
    return np.concatenate(parts)


def _reasons(
    hypothesis: Hypothesis, strings: list[Symbols], length: int | None
) -> Iterator[Reason]:
    for string, (text, found) in zip(strings, matches(hypothesis, strings), strict=True):
        if isinstance(hypothesis, RuleList):
            [first] = hypothesis.first_rules(match_all(hypothesis.motifs, [string]))
            conditions = hypothesis.rules[first].conditions
            clauses = [Clause(motif, has, length) for motif, has in conditions]
        else:
            found = found[:_PATTERNS_MARKED]
            clauses = [Clause(match.motif, True, length) for match in found]
        positions = {index for match in found for index in match.positions}
        yield Reason(clauses, positions, text if isinstance(hypothesis, Scorecard) else "")
