"""How far to trust each rule or pattern of a model, by strings that were held out.

The final model was chosen to fit every training string, so its counts there prove nothing. A test
file can judge its lines directly. Under cross-validation, each line is judged by its *twin* in each
fold: the line of that fold's model which fits nearly the same strings.

Each line of each fold's model is tested on the strings that this fold held out, and Holm's
correction covers all these tests. The folds are not pooled for this: a fold has a twin because of
the strings that the other folds hold out, so a pooled test would confirm chance patterns.
"""

from math import nan
from typing import Any, NamedTuple

import numpy as np

from shufflelab.analysis.estimates import ALPHA
from shufflelab.analysis.holm import holm
from shufflelab.language.hypotheses import Hypothesis
from shufflelab.language.scorecard import Scorecard
from shufflelab.language.strings import encode
from shufflelab.learners.folds import Rows
from shufflelab.models.line_counts import Counted, Flags, ModelLines, Split, correlations, sampled
from shufflelab.models.scores import Scores

TWIN_CORRELATION = 0.8


class Evidence(NamedTuple):
    """What held-out strings say of one line."""

    folds: int
    """In how many it has a twin."""
    held_out: Split
    """Summed over those folds. A rule divides only the strings that no earlier rule took."""
    is_confirmed: bool


def whole_hypothesis(learner: Any) -> Hypothesis:
    return getattr(learner, "model_", learner.hypothesis_)


def is_swapped(learner: Any) -> bool:
    """Whether a learner of bare patterns found them in the strings of class 0."""
    return not hasattr(learner, "model_") and getattr(learner, "positive_label_", 1) == 0


def evidence(final: ModelLines, scores: Scores) -> list[Evidence]:
    """For each line of the final model."""
    trial = scores.trial
    strings, truth = encode(trial.scored.strings), np.array(trial.scored.codes)
    compared = sampled(encode(trial.train.strings))
    final_fits = final.fits(compared)
    # For each line: its twins' splits, and their places among all the p-values.
    splits: list[list[Split]] = [[] for _ in final.labels]
    places: list[list[int]] = [[] for _ in final.labels]
    p_values: list[float] = []
    weights: list[float] = []
    for fit in scores.fits:
        own, own_fits = final, final_fits
        twins = [_Twin(line, line, False) for line in range(len(final.labels))]
        if trial.folds:
            own = ModelLines.of(whole_hypothesis(fit.model), is_swapped(fit.model))
            own_fits = own.fits(compared)
            twins = _twins(final_fits, own_fits)
        rows = _independent(fit.rows, scores)
        counts = own.count(strings.take(rows), truth[rows], scores.own.classes)
        for line, twin, is_opposite in twins:
            label, theirs = final.labels[line], own.labels[twin]
            # A fold may say "lacks x" of one class, where the model says "has x" of another.
            if label is not None and theirs is not None and (label != theirs) == is_opposite:
                reaching, decided = counts.reaching[twin], counts.decided[twin]
                fitting = reaching - decided if is_opposite else decided
                splits[line].append(Split.of(fitting, reaching, label))
                places[line].append(len(p_values) + twin)
        p_values += _p_values(own.labels, counts, own.broader(own_fits))
        weights += _weights(own)
    passes = holm(p_values, weights) < ALPHA
    totals = [Split(*map(sum, zip(Split(0, 0, 0, 0), *own, strict=True))) for own in splits]
    return [
        Evidence(len(own), total, total.favours_label and bool(passes[own].any()))
        for own, total in zip(places, totals, strict=True)
    ]


def _weights(lines: ModelLines) -> list[float]:
    """Each line's share of the level. A scorecard's order of influence comes from training alone.

    With equal shares, its thousands of faint patterns would keep the strong ones unconfirmed.
    """
    if not isinstance(lines.hypothesis, Scorecard):
        return [1.0] * len(lines.labels)
    return [1 / rank for rank in range(1, len(lines.labels) + 1)]


def _independent(rows: Rows, scores: Scores) -> Rows:
    """Those of the rows that training did not hold, with one string of each group or of copies."""
    trial = scores.trial
    unseen = np.intersect1d(rows, scores.unseen_rows)
    shuffled = np.random.default_rng(0).permutation(unseen)
    groups = trial.grouping.members(len(trial.scored.codes))
    return shuffled[np.unique(groups[shuffled], return_index=True)[1]]


def _p_values(
    labels: list[int | None], counts: Counted, broader: dict[int, list[int]]
) -> list[float]:
    """NaN for a line that tests nothing. One that narrows others must also add to each of them."""
    p_values = []
    for line, label in enumerate(labels):
        if label is None:
            p_values.append(nan)
            continue
        decided = counts.decided[line]
        p_value = Split.of(decided, counts.reaching[line], label).p_value
        for other in broader.get(line, []):
            if p_value >= ALPHA:
                break
            among = np.maximum(counts.decided[other], decided)
            p_value = max(p_value, Split.of(decided, among, label).p_value)
        p_values.append(p_value)
    return p_values


class _Twin(NamedTuple):
    line: int
    twin: int
    is_opposite: bool
    """Whether the twin fits just the strings that the line does not."""


def _twins(ours: Flags, theirs: Flags) -> list[_Twin]:
    """The most alike are paired first, and no line twice.

    Otherwise a needless variant of a strong pattern would borrow that pattern's twins.
    """
    signed = correlations(ours, theirs)
    lines, others = np.nonzero(abs(signed) >= TWIN_CORRELATION)
    order = np.argsort(-abs(signed[lines, others]).round(5), kind="stable")
    twins: dict[int, _Twin] = {}
    taken = set()
    for line, other in zip(lines[order].tolist(), others[order].tolist(), strict=True):
        if line not in twins and other not in taken:
            twins[line] = _Twin(line, other, bool(signed[line, other] < 0))
            taken.add(other)
    return list(twins.values())
