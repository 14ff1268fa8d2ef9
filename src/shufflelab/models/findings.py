"""How far to trust a model, and each of its rules or patterns, by strings that were held out.

The final model has seen every training string. So under cross-validation each of its lines is
judged by its *twin* in each fold: the line of that fold's model which fits nearly the same strings.
The twin is counted on the strings that the fold held out.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shufflelab.analysis.estimates import ALPHA
from shufflelab.language.hypotheses import Hypothesis
from shufflelab.language.motif import Motif, match_all
from shufflelab.language.rule_list import RuleList
from shufflelab.language.scorecard import Scorecard
from shufflelab.language.strings import EncodedStrings, encode
from shufflelab.models.scores import MAJORITY, Scores
from shufflelab.reporting.pages.model_view import model_view

TWIN_CORRELATION = 0.8
_MOST_COMPARED = 20_000

Flags = NDArray[np.bool_]
"""A row for each line of a model, and a column for each string."""


@dataclass(frozen=True)
class Evidence:
    """Each array has a row for each line of the model's view. Some have a column for each class.

    Attributes
    ----------
    folds : ndarray
        In how many folds the line has a twin.
    fitting, held_out : ndarray
        The held-out strings of those folds that the twin fits, and all of them.
    """

    folds: NDArray[np.int64]
    fitting: NDArray[np.int64]
    held_out: NDArray[np.int64]


def whole_hypothesis(learner: Any) -> Hypothesis:
    return getattr(learner, "model_", learner.hypothesis_)


def beats_chance(scores: Scores) -> bool:
    """Whether the learner clearly beats the commonest label, in accuracy or balanced accuracy."""
    trial, majority = scores.trial, scores.predictions[MAJORITY]
    leads = trial.error(majority, scores.own), trial.balanced_error(majority, scores.own)
    # In a small or drifting sample, the commonest training label can do worse than a coin.
    is_above_guessing = scores.own.balanced_accuracy > 1 / len(np.unique(majority.truth))
    is_clear = any(lead.value > 0 and lead.p_value() < ALPHA / len(leads) for lead in leads)
    return trial.is_held_out and is_above_guessing and is_clear


def evidence(hypothesis: Hypothesis, scores: Scores) -> tuple[Evidence, Evidence | None]:
    """For the strings that each line fits; and for those that it decides, if it is a rule."""
    sample, has_folds = scores.trial.scored, bool(scores.trial.folds)
    strings, truth = encode(sample.strings), np.array(sample.codes)
    is_sampled = len(strings) > _MOST_COMPARED
    chosen = np.sort(np.random.default_rng(0).permutation(len(strings))[:_MOST_COMPARED])
    compared = strings.take(chosen)
    known: dict[Motif, NDArray[np.bool_]] = {}
    own = _flags(hypothesis, compared, known)
    shape = len(own[0]), len(sample.classes.names)
    found = [
        Evidence(*(np.zeros(size, np.int64) for size in (shape[0], shape, shape))) for _ in own
    ]
    for fit in scores.fits:
        theirs = whole_hypothesis(fit.model) if has_folds else hypothesis
        sizes = np.bincount(truth[fit.rows], minlength=shape[1])
        flags = _flags(theirs, compared, known) if has_folds else own
        counts = np.zeros((), np.int64)
        for rows in np.array_split(fit.rows, 1 + len(fit.rows) // _MOST_COMPARED):
            if is_sampled:
                of_rows = _flags(theirs, strings.take(rows), {})
            else:
                of_rows = [each[:, rows] for each in flags]
            counts = counts + _counts(of_rows, truth[rows], shape[1])
        for tally, ours, others, fitting in zip(found, own, flags, counts, strict=False):
            lines = twins = np.arange(shape[0])
            is_opposite = np.zeros(shape[0], np.bool_)
            if has_folds:
                lines, twins, is_opposite = _twins(ours, others)
            # A fold may say "lacks x" of one class, where the model says "has x" of the other.
            tally.fitting[lines] += np.where(
                is_opposite[:, None], sizes - fitting[twins], fitting[twins]
            )
            tally.held_out[lines] += sizes
            tally.folds[lines] += 1
    return found[0], found[1] if found[1:] else None


def _flags(
    hypothesis: Hypothesis, strings: EncodedStrings, known: dict[Motif, NDArray[np.bool_]]
) -> list[Flags]:
    """The strings that each line fits, and for a list of rules also those that each decides.

    `known` keeps each motif's matches in these strings, since the folds share many motifs.
    """
    new = [motif for motif in hypothesis.motifs if motif not in known]
    known |= zip(new, match_all(new, strings), strict=True)
    held = np.array([known[m] for m in hypothesis.motifs], np.bool_).reshape(-1, len(strings))
    if isinstance(hypothesis, Scorecard):
        # Its lines are its patterns and then the base. It may have thousands to put in words.
        return [np.vstack([held, np.ones(len(strings), np.bool_)])]
    lines = model_view(hypothesis).lines
    fits = np.ones((len(lines), len(strings)), np.bool_)
    for flags, line in zip(fits, lines, strict=True):
        for motif, has in line.clauses:
            flags &= known[motif] == has
    if not isinstance(hypothesis, RuleList):
        return [fits]
    return [fits, hypothesis.first_rules(held) == np.arange(len(lines))[:, None]]


def _counts(flags: list[Flags], truth: NDArray[Any], classes: int) -> NDArray[np.int64]:
    """For each of the flags, the number of strings by line and class."""
    by_class = [[own[:, truth == code].sum(axis=1) for code in range(classes)] for own in flags]
    return np.array(by_class, np.int64).swapaxes(1, 2)


def _twins(ours: Flags, theirs: Flags) -> tuple[NDArray[Any], NDArray[Any], NDArray[np.bool_]]:
    """Our lines that have a twin, their twins, and whether each fits just the other strings."""

    def standardised(flags: Flags) -> NDArray[np.float32]:
        centred = flags - flags.mean(axis=1, keepdims=True, dtype=np.float32)
        return centred / np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-6)

    # Most twins fit exactly the same strings, and are found without comparing all pairs.
    same = {row.tobytes(): line for line, row in enumerate(np.packbits(theirs, axis=1))}
    twins = np.array([same.get(row.tobytes(), -1) for row in np.packbits(ours, axis=1)])
    best, rest = np.ones(len(ours)), np.flatnonzero(twins < 0)
    correlations = standardised(ours[rest]) @ standardised(theirs).T
    twins[rest] = abs(correlations).argmax(axis=1)
    best[rest] = correlations[np.arange(len(rest)), twins[rest]]
    lines = np.flatnonzero(abs(best) >= TWIN_CORRELATION)
    return lines, twins[lines], best[lines] < 0
