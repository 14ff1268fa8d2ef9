"""How well learners label strings that they have not seen.

The folds, the fits in them and the tests are those of a study with one corpus and the same seed.
"""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np

from shufflelab.analysis import estimates
from shufflelab.analysis.columns import TEST_ERROR, Measure
from shufflelab.analysis.estimates import Floats
from shufflelab.analysis.held_out import HeldOut, Sides, estimate_held_out, with_bootstrap
from shufflelab.analysis.predictions import Predictions
from shufflelab.common.errors import InputError
from shufflelab.data.grouping import grouping_of, refuse_few_groups
from shufflelab.data.reading import LabelledStrings
from shufflelab.evaluation.fitting import Examples, learner_seed, predict, training_order
from shufflelab.learners.folds import (
    TEST_SHARE,
    Fold,
    Grouping,
    Rows,
    deal_folds,
    hold_out,
    most_folds,
    seen_in_training,
)
from shufflelab.models.chosen_learner import ChosenLearner

_USUAL_FOLDS = 5
_SCORE = "the score"
_BALANCED_ERROR = replace(TEST_ERROR, counts_mistakes=False)
# A smaller lead in accuracy is not worth changing the learner for, however sure it is.
_WORTHWHILE_LEAD = 0.01


class FoldFit(NamedTuple):
    """A fitted learner, and the scored strings that it labels."""

    model: Any
    rows: Rows


def examples(sample: LabelledStrings) -> Examples:
    return Examples(sample.strings, np.array(sample.codes), len(sample.classes.names))


@dataclass(frozen=True)
class Evaluation:
    """What to train on and what to label: a test file, folds, or the training strings again."""

    train: LabelledStrings
    test: LabelledStrings | None
    grouping: Grouping
    """Of the scored strings."""
    folds: list[Fold]

    @classmethod
    def plan(
        cls,
        train: LabelledStrings,
        test: LabelledStrings | None,
        folds: int | None,
        seed: int,
        split_copies: bool,
    ) -> Self:
        """Without a number of `folds` there are five or, in order of time, one split."""
        grouping = grouping_of(test or train, split_copies)
        dealt = [] if test or folds == 0 else _deal(train, grouping, folds, seed)
        return cls(train, test, grouping, dealt)

    @property
    def scored(self) -> LabelledStrings:
        return self.test or self.train

    @property
    def warnings(self) -> list[str]:
        return self.train.warnings + (self.test.warnings if self.test else [])

    @property
    def is_held_out(self) -> bool:
        return bool(self.test or self.folds)

    def fits(self, learner: ChosenLearner, fitted: object = None) -> list[FoldFit]:
        """A model for each fold or, without folds, one for all the scored strings.

        `fitted` is the learner's model of all the training strings, if there is one already.
        """
        training, count = examples(self.train), len(self.folds)
        if not self.folds:
            model = learner.fit(training) if fitted is None else fitted
            return [FoldFit(model, np.arange(len(self.scored.codes)))]
        fits = []
        for repeat, fold in enumerate(self.folds):
            rows = fold.train[training_order(training.labels[fold.train], learner.seed, repeat)]
            stage, seed = f"fold {repeat + 1} of {count}", learner_seed(learner.seed, repeat)
            fits.append(FoldFit(learner.fit(training.take(rows), stage, seed), fold.test))
        return fits

    def predictions(self, fits: list[FoldFit]) -> Predictions:
        """Labels for the scored strings, fold by fold."""
        training, scored = examples(self.train), examples(self.scored)
        rows = np.concatenate([fit.rows for fit in fits])
        parts = [predict(fit.model, scored.take(fit.rows)).predicted for fit in fits]
        found = Predictions(scored.labels[rows], np.concatenate(parts), scored.classes)
        seen = None
        if self.test:
            names = self.train.groups, self.test.groups
            seen = seen_in_training(training.strings, scored.strings, *names)
        groups = self.grouping.members(len(scored.labels))[rows]
        return replace(found, rows=rows, groups=groups, seen=seen)

    def error(self, own: Predictions, rival: Predictions | None = None) -> estimates.Estimate:
        """A learner's error, less the rival's if there is one, by the test that fits the data."""
        sides = [own, rival] if rival else [own]
        return self._estimate(_mistakes(own, rival), TEST_ERROR, lambda: [sides])

    def balanced_error(
        self, own: Predictions, rival: Predictions | None = None
    ) -> estimates.Estimate:
        """Like `error`, where each class counts equally, whatever its size."""
        sizes = np.bincount(own.truth)
        weights = len(own.truth) / np.count_nonzero(sizes) / sizes[own.truth]

        def resampled() -> list[Sides]:
            scores = {_SCORE: lambda each: 1 - each.balanced_accuracy}
            return [[with_bootstrap(side, scores) for side in (own, rival) if side]]

        return self._estimate(weights * _mistakes(own, rival), _BALANCED_ERROR, resampled)

    def _estimate(
        self, by_string: Floats, measure: Measure, predictions: Callable[[], list[Sides]]
    ) -> estimates.Estimate:
        ends = np.cumsum([len(fold.test) for fold in self.folds[:-1]], dtype=int)
        ratios = [len(fold.test) / len(fold.train) for fold in self.folds]
        scores = HeldOut(
            np.array([part.mean() for part in np.split(by_string, ends)]),
            has_fixed_test_set=len(self.folds) < 2,
            test_strings=len(by_string),
            test_per_training=float(np.mean(ratios or [0])),
            predictions=predictions,
        )
        return estimate_held_out(scores, _SCORE, measure)

    def is_clearly_better(self, first: Predictions, second: Predictions) -> bool:
        lead = self.error(second, first)
        is_sure = self.is_held_out and lead.p_value() < estimates.ALPHA
        return is_sure and lead.value > _WORTHWHILE_LEAD


def _mistakes(own: Predictions, rival: Predictions | None) -> Floats:
    """For each string: whether the learner erred, less whether its rival did."""
    return own.mistakes.astype(float) - (rival.mistakes if rival else 0)


def _deal(sample: LabelledStrings, grouping: Grouping, asked: int | None, seed: int) -> list[Fold]:
    """Few enough folds that each can have the two largest classes; none if that is under two."""
    codes = np.array(sample.codes)
    refuse_few_groups(sample, grouping, asked or 2)
    if grouping.times is None:
        count = min(asked or _USUAL_FOLDS, most_folds(codes, grouping))
        # scikit-learn warns of a class with fewer strings than folds, which does no harm here.
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            return deal_folds(codes, count, seed, grouping) if count > 1 else []
    if asked:
        folds = deal_folds(codes, asked, seed, grouping)
    else:
        size = max(1, round(TEST_SHARE * len(codes)))
        folds = [hold_out(codes, size, np.random.default_rng(seed), grouping)]
    if not all(len(fold.test) and len(set(codes[fold.train])) > 1 for fold in folds):
        raise InputError(
            "--time-column: no time parts the strings into earlier ones of two classes and later "
            "ones. Use finer times, or fewer folds."
        )
    return folds
